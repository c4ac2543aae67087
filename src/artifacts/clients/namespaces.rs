//! The format of each NVMe namespace, from `nvme list`, `nvme id-ns` or sysfs.

use serde::Serialize;

use crate::artifacts::attributes::{self, Attribute};
use crate::artifacts::tokens::{after, number};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct NvmeNamespaces {
    pub namespaces: Vec<Seen<Namespace>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Namespace {
    /// The block device, such as `nvme0n1`.
    pub name: String,
    /// Whether each block has metadata beside its data.
    pub has_metadata: bool,
    /// Whether its model is `Linux`, the name that the kernel's own NVMe-oF target gives itself.
    pub is_linux_target: bool,
}

impl Format for NvmeNamespaces {
    const INFO: &'static Info = &Info {
        name: "nvme-namespaces",
        title: "NVMe namespaces: nvme list, nvme id-ns, and their metadata in sysfs",
        markers: &["B + ", "/metadata_bytes", "/integrity/"],
        asked_by: &["nvme id-ns", "/metadata_bytes", "*/integrity/"],
        // Older kernels have no metadata_bytes, and show only the integrity profile that goes with it.
        probes: &[Probe::node(
            "grep -sH . /sys/block/nvme*/metadata_bytes /sys/block/nvme*/integrity/format /sys/block/nvme*/integrity/device_is_integrity_capable",
        )],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let file = out.file().clone();
        let read = |one: Attribute| {
            let namespace =
                in_sysfs(&one).or_else(|| listed(one.line.trimmed())).or_else(|| identified(&one))?;
            Some(out.seen(one.line, namespace))
        };
        let namespaces = attributes::read(section, &file).filter_map(read).collect();
        out.emit(NvmeNamespaces { namespaces });
    }
}

/// `None` for a name that is no namespace's, such as that of one of its paths, `nvme0c1n1`.
fn namespace(name: &str, has_metadata: bool) -> Option<Namespace> {
    let name = name.trim_start_matches("/dev/");
    let (instance, index) = name.strip_prefix("nvme")?.split_once('n')?;
    instance.parse::<u32>().and(index.parse::<u32>()).ok()?;
    Some(Namespace { name: name.to_owned(), has_metadata, is_linux_target: false })
}

fn in_sysfs(attribute: &Attribute) -> Option<Namespace> {
    let has_metadata = match (attribute.name(), attribute.value) {
        ("metadata_bytes", bytes) => bytes.parse::<u32>().ok()? > 0,
        ("format", "none") => false,
        ("format", profile) if profile == "nop" || profile.contains("-DIF-") => true,
        // Metadata without protection information leaves this 0.
        ("device_is_integrity_capable", "1") => true,
        _ => return None,
    };
    namespace(attribute.below("block")?, has_metadata)
}

/// `/dev/nvme0n1 ... 512 B + 8 B FIRMWARE`
fn listed(text: &str) -> Option<Namespace> {
    let (head, rest) = text.split_once("B + ")?;
    let bytes: u32 = rest.split_once(" B")?.0.trim().parse().ok()?;
    let is_linux_target = head.split_whitespace().any(|word| word == "Linux");
    Some(Namespace { is_linux_target, ..namespace(head.split(' ').next()?, bytes > 0)? })
}

/// `lbaf 1 : ms:8 lbads:9 rp:0 (in use)`, or its long form with `-H`.
fn identified(row: &Attribute) -> Option<Namespace> {
    let text = row.value.strip_suffix("(in use)")?;
    namespace(row.path, number(after(text, "Metadata Size:").or(after(text, "ms:"))?)? > 0)
}
