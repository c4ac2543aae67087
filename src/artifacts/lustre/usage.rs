//! `lfs df` and `lfs df -i`.

use serde::Serialize;

use super::{Reach, TargetState, TargetStates, target_in};
use crate::artifacts::mounts::{Form, Mount, MountTable};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct LfsDf {
    pub targets: Vec<Seen<Usage>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Usage {
    pub target: String,
    pub mount: String,
    pub resource: Resource,
    pub percent: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Resource {
    Space,
    Inodes,
}

impl Format for LfsDf {
    const INFO: &'static Info = &Info {
        name: "lfs-df",
        title: "lfs df and lfs df -i",
        markers: &["[OST:", "[MDT:"],
        asked_by: &["lfs df"],
        probes: &[Probe::node("lfs df"), Probe::node("lfs df -i")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let asks_inodes = Self::INFO
            .asking(section)
            .is_some_and(|step| step.args().iter().any(|arg| arg.starts_with('-') && arg.contains('i')));
        let mut resource = if asks_inodes { Resource::Inodes } else { Resource::Space };
        let mut targets = Vec::new();
        let mut first_rows = Vec::new();
        for line in section.content() {
            if line.trimmed().starts_with("UUID") {
                resource = if line.text.contains("Inodes") { Resource::Inodes } else { Resource::Space };
            } else if let Some(usage) = usage(line.trimmed(), resource) {
                if targets.last().is_none_or(|last: &Seen<Usage>| last.mount != usage.mount) {
                    first_rows.push((line, mount_of(&usage)));
                }
                targets.push(out.seen(line, usage));
            }
        }
        out.emit(LfsDf { targets });
        let mounts = first_rows.into_iter().map(|(line, mount)| out.seen(line, mount)).collect();
        out.emit(MountTable {
            form: Form::Df,
            mounts,
            whole: false,
            has_all_storage: false,
            asked_path: None,
        });
        let silent = section.content().filter_map(|line| Some(out.seen(line, silent(line.trimmed())?)));
        let targets = silent.collect();
        out.emit(TargetStates { targets, ..TargetStates::default() });
    }
}

fn usage(text: &str, resource: Resource) -> Option<Usage> {
    let (head, rest) = text.split_once("% ")?;
    let (mount, _) = rest.trim().split_once('[')?;
    mount.starts_with('/').then_some(Usage {
        target: target_in(head)?.to_owned(),
        mount: mount.to_owned(),
        resource,
        percent: head.split_whitespace().last()?.parse().ok()?,
    })
}

fn mount_of(usage: &Usage) -> Mount {
    let name = usage.target.rsplit_once('-').map_or("", |(name, _)| name);
    Mount {
        source: format!("/{name}"),
        target: usage.mount.clone(),
        fstype: "lustre".into(),
        ..Mount::default()
    }
}

/// `NAME : inactive device`, or an error in the place of the numbers.
fn silent(text: &str) -> Option<TargetState> {
    let (name, reason) = text.split_once(": ")?;
    let name = name.trim();
    let is_short = name.len() == 7 && (name.starts_with("OST") || name.starts_with("MDT"));
    let target = if is_short { name } else { target_in(name).filter(|_| name.ends_with("_UUID"))? };
    let reach = if reason.contains("inactive") { Reach::Inactive } else { Reach::Unreachable };
    Some(TargetState { target: target.to_owned(), reach, state: reason.trim().chars().take(60).collect() })
}
