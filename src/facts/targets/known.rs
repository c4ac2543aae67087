//! The targets that a scope has before anything points to one.

use std::collections::BTreeSet;

use super::{Clues, Interest, Target, failed, unmounted};
use crate::artifacts::mounts::{Fstab, NFS_RDMA_PORT, Transport};
use crate::facts::mounted::Mounted;
use crate::source::Storage;

/// The data mounts, the container's volumes, and the mounts that failed or are missing.
pub fn known_targets(clues: &Clues) -> Vec<Target> {
    let mut data: Vec<&Mounted> = clues
        .mounts
        .by_target
        .values()
        .filter(|mount| mount.is_data() || mount.storage == Some(Storage::Nfs))
        .collect();
    // Container runtimes bind one file system at dozens of places.
    data.sort_by_key(|mount| mount.target.len());
    let mut sources = BTreeSet::new();
    data.retain(|mount| {
        sources.insert((&mount.source, mount.options.get("proto")))
            || clues.volumes.iter().any(|volume| volume.path == mount.target)
    });
    data.sort_by_key(|mount| &mount.target);
    let in_fstab = rdma_points_in_fstab(clues);
    let is_likely = |mount: &Mounted| mount.is_high_speed() || is_meant_for_rdma(mount, &in_fstab, clues);
    let interest = |mount: &Mounted| if is_likely(mount) { Interest::Likely } else { Interest::Candidate };
    let (data, others): (Vec<_>, Vec<_>) =
        data.into_iter().partition(|mount| mount.is_data() || is_likely(mount));
    let mut targets: Vec<Target> =
        data.into_iter().map(|mount| Target::of_mount(mount, interest(mount))).collect();
    for volume in clues.volumes {
        targets.retain(|target| target.point.as_ref() != Some(&volume.path));
        let typed = Target::of_type(volume.storage.as_deref().copied(), Interest::Likely);
        let spans = volume.storage.iter().map(|storage| storage.span.clone()).collect();
        let mounted = clues.mounts.by_target.get(&volume.path).or(volume.mount.as_ref());
        let target = mounted.map_or(Target { point: Some(volume.path.clone()), spans, ..typed }, |mount| {
            Target::of_mount(mount, Interest::Likely)
        });
        targets.push(Target { intent: volume.intent.clone(), ..target });
    }
    failed::add(&mut targets, clues);
    let mut absent = unmounted::targets(clues.local, clues.mounts);
    absent.retain(|new| targets.iter().all(|known| known.point != new.point));
    targets.append(&mut absent);
    // Home directories and the like are worth a note, and must not stand in for data.
    if targets.iter().any(|target| target.interest != Interest::Other) {
        let is_new = |mount: &&Mounted| clues.volumes.iter().all(|volume| volume.path != mount.target);
        targets
            .extend(others.into_iter().filter(is_new).map(|mount| Target::of_mount(mount, Interest::Other)));
    }
    targets
}

/// Whether fstab or another node has an NFS mount on RDMA, or it names RDMA's port, which shows that
/// it is meant for data even where it has come up on TCP.
fn is_meant_for_rdma(mount: &Mounted, in_fstab: &BTreeSet<&str>, clues: &Clues) -> bool {
    mount.storage == Some(Storage::Nfs)
        && (mount.options.number("port") == Some(NFS_RDMA_PORT)
            || clues.rdma_points.contains(&mount.target)
            || in_fstab.contains(&mount.target[..]))
}

fn rdma_points_in_fstab<'a>(clues: &Clues<'a>) -> BTreeSet<&'a str> {
    let rows = clues.local.all::<Fstab>().flat_map(|fstab| &fstab.model.mounts);
    rows.filter(|row| row.transport() == Some(Transport::Rdma))
        .map(|row| row.target.trim_end_matches('/'))
        .collect()
}
