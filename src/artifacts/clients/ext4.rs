//! /proc/fs/ext4/DEVICE/options, which gives the journal mode even where the mount table does not.

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::{Format, Info, Probe, Reader, attributes};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Ext4Options {
    pub volumes: Vec<Seen<Volume>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Volume {
    /// The block device, such as `nvme0n1p1`, where the path of the file is shown.
    pub device: Option<String>,
    /// The mode in effect. cuFile does not read this file, and goes by the mount table.
    pub journal: Journal,
}

/// How ext4 orders data and its journal.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Journal {
    Ordered,
    Writeback,
    /// Data goes through the journal too.
    #[serde(rename = "journal")]
    Data,
    /// The file system has no journal.
    Absent,
}

impl Journal {
    /// Reads the value of `data=`, or the kernel log's word for it.
    pub fn parse(mode: &str) -> Option<Journal> {
        match mode {
            "ordered" => Some(Journal::Ordered),
            "writeback" => Some(Journal::Writeback),
            "journal" | "journalled" => Some(Journal::Data),
            _ => None,
        }
    }
}

impl Format for Ext4Options {
    const INFO: &'static Info = &Info {
        name: "ext4-options",
        title: "/proc/fs/ext4/DEVICE/options",
        markers: &["inode_readahead_blks=", "/options:data="],
        asked_by: &["*/proc/fs/ext4/"],
        probes: &[Probe::node("grep -sHE '^(stripe|data|inode_readahead_blks)=' /proc/fs/ext4/*/options")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let file = out.file().clone();
        let mut volumes = Vec::new();
        let mut previous = "";
        for option in attributes::read(section, &file) {
            let journal = match option.value.split_once('=') {
                Some(("data", mode)) => Journal::parse(mode),
                // The kernel prints the mode between these two, if there is a journal.
                Some(("inode_readahead_blks", _)) if previous.starts_with("stripe=") => Some(Journal::Absent),
                _ => None,
            };
            let device = option.below("ext4").map(str::to_owned);
            volumes.extend(journal.map(|journal| out.seen(option.line, Volume { device, journal })));
            previous = option.value;
        }
        out.emit(Ext4Options { volumes });
    }
}
