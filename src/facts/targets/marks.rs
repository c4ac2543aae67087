//! Raises the interest of the targets that the user, a test or a log points to.

use std::collections::BTreeSet;

use super::{Clues, Interest, Target, storage_meant};
use crate::artifacts::gds::Gdscheck;
use crate::artifacts::host::{Access, Obstacle};
use crate::facts::gds_tests::Memory;
use crate::source::{Standing, Storage, few_above};

/// So many logged folders whose mount is not known are each a target. A tested one always is, since a test
/// of its neighbour would otherwise take the place of its own.
const MAX_FOLDERS: usize = 32;

/// Raises the interest of the target that holds `path`, adding one if there is none.
pub fn mark(targets: &mut Vec<Target>, clues: &Clues, path: &str, interest: Interest) {
    let mount = clues.mounts.resolve(path);
    let holders = targets.iter_mut().filter(|target| {
        target.holds(path) && mount.is_none_or(|mount| target.depth() >= mount.target.len())
    });
    match (holders.max_by_key(|target| target.depth()), mount) {
        (Some(target), _) => target.interest = target.interest.min(interest),
        (None, Some(mount)) => targets.push(Target::of_mount(mount, interest)),
        (None, None) if interest == Interest::Given => {
            targets.push(Target { point: Some(path.to_owned()), ..Target::of_type(None, interest) })
        }
        (None, None) => {
            // Files in one folder are on one mount, even where that is not known.
            let folder = path
                .rsplit_once('/')
                .map(|(folder, name)| if name.contains('.') && !folder.is_empty() { folder } else { path });
            // /dev/shm is a tmpfs on every system, so it needs no mount table.
            let storage = path.starts_with("/dev/shm/").then_some(Storage::Other);
            targets.push(Target { file: folder.map(str::to_owned), ..Target::of_type(storage, interest) });
        }
    }
}

/// Where a log names files in very many folders whose mount is not known, takes those out and gives the
/// few folders above them instead. Each would be a target, and they are likely all on one mount.
fn split_off_crowd<'a>(files: BTreeSet<&'a str>, clues: &Clues) -> (BTreeSet<&'a str>, BTreeSet<&'a str>) {
    let (placed, loose): (BTreeSet<&str>, _) =
        files.iter().partition(|file| clues.mounts.resolve(file).is_some());
    let folders: BTreeSet<&str> =
        loose.iter().filter_map(|file| file.rfind('/').map(|end| &file[..end.max(1)])).collect();
    if folders.len() <= MAX_FOLDERS {
        return (files, BTreeSet::new());
    }
    (placed, few_above(folders, MAX_FOLDERS))
}

/// Marks what tests ran on, or were meant to, and what cuFile's messages name.
pub fn mark_touched(targets: &mut Vec<Target>, clues: &Clues) {
    let round = clues.tests.iter().map(|test| test.run.round).max();
    let tests = || clues.tests.iter().filter(|test| Some(test.run.round) == round);
    let has_gds_test = tests().any(|test| test.memory != Memory::NotGds);
    let used = tests()
        .filter(|test| test.memory != Memory::NotGds || !has_gds_test)
        .flat_map(|test| test.targets.iter().copied());
    let checked = clues.local.all::<Gdscheck>().filter_map(|report| report.model.file.as_ref());
    let logged = || {
        clues
            .occurrences
            .iter()
            .map(|occurrence| &occurrence.logged)
            .filter(|logged| logged.standing != Standing::Superseded)
    };
    // A test that could not begin was still meant for that folder.
    let meant = clues.local.all::<Access>().filter(|access| {
        access.begins_test && access.obstacle.value != Obstacle::Missing && Some(access.round) >= round
    });
    let paths = used
        .clone()
        .chain(checked)
        .chain(clues.directories)
        .map(|path| &path.value)
        .chain(meant.map(|access| &access.model.path));
    let files = logged().filter_map(|logged| logged.file.as_deref()).filter(|file| file.starts_with('/'));
    let (files, crowd) = split_off_crowd(files.collect(), clues);
    let paths: BTreeSet<&str> =
        paths.map(String::as_str).filter(|path| path.starts_with('/')).chain(files).collect();
    // The crowd comes last, so that a folder that a test used stays a target of its own.
    for path in paths.into_iter().chain(crowd) {
        mark(targets, clues, path, Interest::Touched);
    }
    // Where the path alone tells the storage, the command that names it is the evidence.
    for target in targets.iter_mut().filter(|target| target.storage.is_some() && target.spans.is_empty()) {
        target.spans = Vec::from_iter(
            used.clone()
                .chain(clues.directories)
                .find(|path| target.holds(path))
                .map(|path| path.span.clone()),
        );
    }
    for logged in logged() {
        if let Some(mount) = logged.device.as_ref().and_then(|device| clues.mounts.of_device(device)) {
            mark(targets, clues, &mount.target, Interest::Touched);
        }
    }
    for logged in logged() {
        let Some(storage) = storage_meant(logged, targets) else { continue };
        let is_touched = |target: &Target| target.interest <= Interest::Touched;
        if targets.iter().any(|target| is_touched(target) && target.storage == Some(storage)) {
            continue;
        }
        let spans = logged.spans[..1].to_vec();
        if let Some(unknown) =
            targets.iter_mut().find(|target| is_touched(target) && target.storage.is_none())
        {
            (unknown.storage, unknown.spans) = (Some(storage), spans);
        } else if targets.iter().any(|target| target.storage == Some(storage)) {
            targets
                .iter_mut()
                .filter(|target| target.storage == Some(storage))
                .for_each(|target| target.interest = Interest::Touched);
        } else {
            targets.push(Target { spans, ..Target::of_type(Some(storage), Interest::Touched) });
        }
    }
    // With no route for any storage the path is blocked whatever it is on, so a guess from
    // its name can only sharpen the cause.
    for target in
        targets.iter_mut().filter(|target| target.storage.is_none() && clues.rows.offered(None).is(false))
    {
        let name =
            target.point.as_ref().or(target.file.as_ref()).map_or(String::new(), |name| name.to_lowercase());
        target.storage = [("nvme", Storage::Nvme), ("nfs", Storage::Nfs), ("lustre", Storage::Lustre)]
            .into_iter()
            .find(|(word, _)| name.contains(word))
            .map(|(_, storage)| storage);
    }
}
