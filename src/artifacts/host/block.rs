//! Block devices and what they are stacked on, from lsblk and /proc/mdstat.

use serde::Serialize;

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
    pub mount_point: Option<String>,
    /// Whether it is an NVMe namespace reached over a fabric.
    pub remote: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeviceKind {
    Plain,
    Raid(u8),
    DeviceMapper,
}

impl Format for BlockDevices {
    const INFO: &'static Info = &Info {
        name: "block-devices",
        title: "lsblk and /proc/mdstat",
        markers: &["MOUNTPOINT", "MAJ:MIN", " : active ", "Personalities"],
        asked_by: &["lsblk", "/mdstat"],
        probes: &[
            Probe::node("lsblk -o NAME,TYPE,TRAN,FSTYPE,SIZE,MOUNTPOINT"),
            Probe::node("cat /proc/mdstat"),
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut devices = Vec::new();
        let mut in_table = false;
        let mut parents: Vec<(usize, String)> = Vec::new();
        for line in section.content() {
            let text = line.trimmed();
            if text.starts_with("NAME") || text.starts_with("Personalities") {
                in_table = text.contains("TYPE") && (text.contains("MOUNTPOINT") || text.contains("MAJ:MIN"));
                (in_table || text.starts_with('P')).then(|| out.span(line));
            } else if let Some(array) = mdstat_row(text) {
                devices.push(out.seen(line, array));
            } else if let Some((depth, mut device)) = lsblk_row(&line.text).filter(|_| in_table) {
                parents.retain(|(above, _)| *above < depth);
                device.members.extend(parents.last().map(|(_, name)| name.clone()));
                parents.push((depth, device.name.clone()));
                devices.push(out.seen(line, device));
            }
        }
        out.emit(BlockDevices { devices });
    }
}

fn kind(word: &str) -> Option<DeviceKind> {
    match word {
        "disk" | "part" | "loop" | "rom" => Some(DeviceKind::Plain),
        "lvm" | "crypt" | "mpath" | "dm" => Some(DeviceKind::DeviceMapper),
        _ => Some(DeviceKind::Raid(word.strip_prefix("raid")?.parse().ok()?)),
    }
}

/// A row, with the column at which its name starts in the tree.
fn lsblk_row(text: &str) -> Option<(usize, BlockDevice)> {
    let named = text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<&str> = named.split_whitespace().collect();
    let device = BlockDevice {
        name: words.first()?.trim_start_matches("dev/").to_owned(),
        kind: words[1..].iter().find_map(|word| kind(word))?,
        members: Vec::new(),
        mount_point: words.last().filter(|word| word.starts_with('/')).map(|word| (*word).to_owned()),
        remote: words[1..].iter().any(|word| matches!(*word, "rdma" | "tcp" | "fc"))
            && words[0].contains("nvme"),
    };
    Some((text.chars().count() - named.chars().count(), device))
}

/// `md0 : active raid0 nvme1n1[1] nvme0n1[0]`
fn mdstat_row(text: &str) -> Option<BlockDevice> {
    let (name, rest) = text.split_once(" : active ").filter(|(name, _)| name.starts_with("md"))?;
    let members = rest.split(' ').filter_map(|word| Some(word.split_once('[')?.0.to_owned()));
    Some(BlockDevice {
        name: name.to_owned(),
        kind: rest.split(' ').find_map(kind)?,
        members: members.collect(),
        mount_point: None,
        remote: false,
    })
}
