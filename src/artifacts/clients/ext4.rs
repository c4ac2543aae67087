//! /proc/fs/ext4/DEVICE/options, which gives the journal mode even where the mount table does not.

use serde::Serialize;

use crate::artifacts::{Format, Info, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Ext4Options {
    /// The mode in effect. cuFile does not read this file, and goes by the mount table.
    pub journal: Seen<String>,
}

impl Format for Ext4Options {
    const INFO: &'static Info = &Info {
        name: "ext4-options",
        title: "/proc/fs/ext4/DEVICE/options",
        markers: &["inode_readahead_blks="],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mode = |text: &str| {
            let mode = text.strip_prefix("data=")?;
            ["ordered", "journal", "writeback"].contains(&mode).then(|| mode.to_owned())
        };
        if let Some(journal) = section.content().find_map(|line| Some(out.seen(line, mode(line.trimmed())?)))
        {
            out.emit(Ext4Options { journal });
        }
    }
}
