//! Mounts that fstab lists and that are not there. Their folders exist, on the disk above them.

use std::collections::BTreeSet;

use super::{Interest, Target};
use crate::artifacts::host::{Action, Change};
use crate::artifacts::mounts::{Fstab, Mount, MountTable, Transport};
use crate::facts::mounted::is_system;
use crate::facts::mounts::Mounts;
use crate::placement::Observations;
use crate::source::{Fact, Seen, Storage};

/// A target for each. One that the machine may be meant to run without is of no interest by itself.
pub fn targets(local: &Observations, mounts: &Mounts) -> Vec<Target> {
    // A container's table says nothing about the fstab of its image or of its node.
    let is_container = mounts.by_target.get("/").is_some_and(|root| root.fstype == "overlay");
    if is_container || has_mounted_since(local) {
        return Vec::new();
    }
    let rows = local.current::<Fstab>().into_iter().flat_map(|fstab| &fstab.model.mounts);
    // The table has the real path of a mount point that fstab reaches through a symbolic link.
    let sources =
        BTreeSet::from_iter(mounts.by_target.values().map(|mount| mount.source.trim_end_matches('/')));
    let rows = rows.filter(|row| !sources.contains(row.source.trim_end_matches('/')));
    let mut targets: Vec<Target> = rows.filter_map(|row| target(row, mounts)).collect();
    targets.sort_by(|a, b| a.point.cmp(&b.point));
    targets.dedup_by(|a, b| a.point == b.point);
    targets
}

/// Whether a session mounts something after the last of its mount tables.
fn has_mounted_since(local: &Observations) -> bool {
    let mut mountings = local.all::<Action>().filter(|action| action.change.value == Change::Mounted);
    mountings.any(|action| !local.all::<MountTable>().any(|table| action.moment().is_before(&table.moment())))
}

fn target(row: &Seen<Mount>, mounts: &Mounts) -> Option<Target> {
    let point = row.target.trim_end_matches('/');
    if point.is_empty() || row.fstype == "swap" || !mounts.lacks(point) {
        return None;
    }
    let storage = row.storage();
    let is_high_speed = row.transport() == Some(Transport::Rdma) || storage.is_some_and(Storage::is_parallel);
    let is_data = matches!(storage, Some(Storage::Nfs | Storage::Nvme)) && !is_system(point);
    let interest = match () {
        () if row.options.has("noauto") || row.options.has("x-systemd.automount") => Interest::Other,
        () if is_high_speed => Interest::Likely,
        () if is_data && !row.options.has("nofail") => Interest::Candidate,
        () => Interest::Other,
    };
    let holder = mounts.resolve(point);
    let lines = holder.into_iter().flat_map(|mount| mount.spans.iter().cloned());
    let unmounted = Fact::from(row.with(row.source.clone())).citing(lines);
    Some(Target {
        point: Some(point.to_owned()),
        unmounted: Some(unmounted),
        spans: vec![row.span.clone()],
        ..Target::of_type(storage.filter(|storage| *storage != Storage::Other), interest)
    })
}
