//! Block devices and what they are stacked on, from lsblk and /proc/mdstat.

use serde::Serialize;

use super::lsblk;
use crate::artifacts::clients::NvmeTransport;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Default, Serialize)]
pub struct BlockDevices {
    pub devices: Vec<Seen<BlockDevice>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BlockDevice {
    pub name: String,
    pub kind: DeviceKind,
    /// The devices directly under it. lsblk gives one in each row and repeats the row.
    pub members: Vec<String>,
    pub fstype: Option<String>,
    pub mount_point: Option<String>,
    /// The fabric over which an NVMe namespace is reached. Most releases of lsblk print `nvme` for
    /// every transport, so its absence does not show that a drive is local.
    pub fabric: Option<NvmeTransport>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeviceKind {
    Disk,
    Partition,
    Raid(u8),
    DeviceMapper,
}

impl DeviceKind {
    /// Reads lsblk's TYPE, or a level in mdstat.
    pub(super) fn parse(word: &str) -> Option<DeviceKind> {
        match word {
            "disk" | "loop" | "rom" => Some(DeviceKind::Disk),
            "part" | "md" => Some(DeviceKind::Partition),
            "lvm" | "crypt" | "mpath" | "dm" => Some(DeviceKind::DeviceMapper),
            _ => Some(DeviceKind::Raid(word.strip_prefix("raid")?.parse().ok()?)),
        }
    }
}

impl Format for BlockDevices {
    const INFO: &'static Info = &Info {
        name: "block-devices",
        title: "lsblk, also with -J, -l, -P and -s, and /proc/mdstat",
        markers: &["MOUNTPOINT", "MAJ:MIN", "\"blockdevices\"", " : active ", "Personalities"],
        asked_by: &["lsblk", "/mdstat"],
        probes: &[
            Probe::node("lsblk -o NAME,TYPE,TRAN,FSTYPE,SIZE,MOUNTPOINT"),
            Probe::node("cat /proc/mdstat"),
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut devices = lsblk::devices(section, out);
        for line in section.content() {
            if line.trimmed().starts_with("Personalities") {
                out.span(line);
            }
            devices.extend(mdstat_row(line.trimmed()).map(|array| out.seen(line, array)));
        }
        out.emit(BlockDevices { devices });
    }
}

/// `md0 : active raid0 nvme1n1[1] nvme0n1[0]`. An array that has lost a member may be `broken`.
fn mdstat_row(text: &str) -> Option<BlockDevice> {
    let (name, rest) = text.split_once(" : active ").or_else(|| text.split_once(" : broken "))?;
    let members = rest.split(' ').filter_map(|word| Some(word.split_once('[')?.0.to_owned()));
    Some(BlockDevice {
        name: name.starts_with("md").then(|| name.to_owned())?,
        kind: rest.split(' ').find_map(DeviceKind::parse)?,
        members: members.collect(),
        fstype: None,
        mount_point: None,
        fabric: None,
    })
}
