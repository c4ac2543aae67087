//! modinfo, which describes a module's file on disk. The loaded module can be another build.

use serde::Serialize;

use super::modules::WATCHED;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::{Seen, Version};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Modinfo {
    pub files: Vec<ModuleFile>,
    /// Modules that modinfo or modprobe could not find for the running kernel.
    pub not_found: Vec<Seen<String>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ModuleFile {
    pub name: String,
    pub path: Seen<String>,
    pub version: Option<Seen<Version>>,
    pub license: Option<Seen<String>>,
    /// The kernel release that it was built for.
    pub kernel: Option<Seen<String>>,
    /// Whether it is the kernel's own, rather than a vendor's replacement.
    pub in_tree: bool,
}

impl Format for Modinfo {
    const INFO: &'static Info = &Info {
        name: "modinfo",
        title: "modinfo",
        markers: &["filename:", "ERROR: Module ", "FATAL: Module "],
        asked_by: &["modinfo"],
        probes: &[Probe::node("modinfo nvidia_fs nvidia nvme nvme_rdma rpcrdma lustre lnet beegfs")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut modinfo = Modinfo::default();
        let is_start = |line: &Line| line.trimmed().starts_with("filename:");
        for record in section.lines.chunk_by(|_, next| !is_start(next)) {
            modinfo.files.extend(module_file(record, out));
        }
        for line in section
            .content()
            .filter(|line| line.trimmed().starts_with("mod") && line.text.contains(" not found"))
        {
            if line.trimmed().starts_with("modinfo: ") {
                out.span(line);
            }
            let name = line.text.split_once(": Module ").and_then(|(_, rest)| rest.split(' ').next());
            let name = name.map(|name| name.replace('-', "_")).filter(|name| WATCHED.contains(&&name[..]));
            modinfo.not_found.extend(name.map(|name| out.seen(line, name)));
        }
        out.emit(modinfo);
    }
}

fn module_file(record: &[Line], out: &mut Reader) -> Option<ModuleFile> {
    let field = |name| {
        record.iter().find_map(|line| Some((line, line.key_value().filter(|(key, _)| *key == name)?.1)))
    };
    let (line, path) = field("filename")?;
    let name = path.rsplit('/').next()?.split_once(".ko")?.0.replace('-', "_");
    // A module that is of no interest still shows what the text is.
    out.span(line);
    WATCHED.contains(&&name[..]).then(|| ModuleFile {
        name,
        path: out.seen(line, path.to_owned()),
        version: field("version").and_then(|(line, value)| {
            Some(out.seen(line, Version::parse(value).filter(|_| !line.unterminated)?))
        }),
        license: field("license").map(|(line, value)| out.seen(line, value.to_owned())),
        kernel: field("vermagic")
            .and_then(|(line, value)| Some(out.seen(line, value.split_once(' ')?.0.to_owned()))),
        in_tree: path.contains("/kernel/") && !path.contains("/updates/") && !path.contains("/extra/"),
    })
}
