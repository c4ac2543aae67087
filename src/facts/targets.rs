//! Chooses the storage targets that a scope's verdict is about.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::gds_tests::{GdsTest, Memory};
use super::history::{Logged, Occurrence};
use super::mounts::{Mounted, Mounts};
use super::routes::Rows;
use super::unmounted;
use super::volumes::DataVolume;
use crate::artifacts::gds::Gdscheck;
use crate::artifacts::host::{Access, Modinfo, Modules, Obstacle};
use crate::artifacts::mounts::{Fstab, MountFailure, MountTable, NFS_RDMA_PORT, Transport, is_under};
use crate::placement::{Located, Observations};
use crate::source::{Fact, Seen, Span, Standing, Storage};

/// Why a target matters. A scope's targets of interest all have the first reason that any has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Interest {
    /// Named by `--path`.
    Given,
    /// cuFile or gdsio used it.
    Touched,
    /// An RDMA or parallel file system mount, or a GPU container's data volume.
    Likely,
    /// Another data mount or storage type. Only the best of these decides.
    Candidate,
    /// It does not decide the verdict.
    Other,
}

#[derive(Debug, Clone)]
pub struct Target {
    /// The mount point.
    pub point: Option<String>,
    /// A path that was used or asked for, whose mount is not known.
    pub file: Option<String>,
    pub storage: Option<Storage>,
    pub mount: Option<Mounted>,
    pub intent: Option<Mounted>,
    /// Why mounting it failed.
    pub failure: Option<Seen<String>>,
    /// What fstab says should be mounted here, where nothing is.
    pub unmounted: Option<Fact<String>>,
    pub interest: Interest,
    /// The lines that show its storage.
    pub spans: Vec<Span>,
}

impl Target {
    pub fn of_type(storage: Option<Storage>, interest: Interest) -> Target {
        Target {
            point: None,
            file: None,
            storage,
            mount: None,
            intent: None,
            failure: None,
            unmounted: None,
            interest,
            spans: Vec::new(),
        }
    }

    fn of_mount(mount: &Mounted, interest: Interest) -> Target {
        Target {
            point: Some(mount.target.clone()),
            mount: Some(mount.clone()),
            spans: mount.spans.clone(),
            ..Target::of_type(mount.storage, interest)
        }
    }

    fn depth(&self) -> usize {
        self.point.as_ref().or(self.file.as_ref()).map_or(0, String::len)
    }

    /// Whether a path is on this target, as far as its own mount point tells.
    pub fn holds(&self, path: &str) -> bool {
        self.point.as_ref().or(self.file.as_ref()).is_some_and(|folder| is_under(path, folder))
    }
}

/// The index of the target that holds a path. Of nested ones that is the deepest.
pub fn holder_of(path: &str, targets: &[Target]) -> Option<usize> {
    (0..targets.len()).filter(|at| targets[*at].holds(path)).max_by_key(|at| targets[*at].depth())
}

/// The indices of the targets that a logged message can be about, with whether it names them. One
/// that names no target is about whichever are of interest.
pub fn concerned_by(logged: &Logged, targets: &[Target]) -> (Vec<usize>, bool) {
    let device = logged.device.as_ref().map(|device| device.trim_start_matches("/dev/"));
    let is_on_device = |at: &usize| {
        device.is_some()
            && targets[*at].mount.as_ref().and_then(|mount| mount.source.strip_prefix("/dev/")) == device
    };
    let mut named: Vec<usize> = (0..targets.len()).filter(is_on_device).collect();
    named.extend(
        logged.file.as_ref().and_then(|file| holder_of(file, targets)).filter(|at| !is_on_device(at)),
    );
    if !named.is_empty() {
        return (named, true);
    }
    let storage = storage_meant(logged, targets);
    let fits = |target: &Target| {
        target.interest != Interest::Other && storage.zip(target.storage).is_none_or(|(a, b)| a == b)
    };
    ((0..targets.len()).filter(|at| fits(&targets[*at])).collect(), false)
}

/// The storage that a message is about. A namespace on a fabric has the name of a local drive, and
/// the same messages.
fn storage_meant(logged: &Logged, targets: &[Target]) -> Option<Storage> {
    let has = |storage| targets.iter().any(|target| target.storage == Some(storage));
    let is_remote = logged.storage == Some(Storage::Nvme) && has(Storage::Nvmeof) && !has(Storage::Nvme);
    if is_remote { Some(Storage::Nvmeof) } else { logged.storage }
}

pub struct Clues<'a> {
    pub local: &'a Observations<'a>,
    pub mounts: &'a Mounts,
    pub volumes: &'a [DataVolume],
    pub tests: &'a [GdsTest<'a>],
    pub occurrences: &'a [Occurrence<'a>],
    pub rows: &'a Rows,
    pub given: &'a [String],
    /// The directories that an application is set to give to cuFile.
    pub directories: &'a [Seen<String>],
    /// The mount points that some node of the site mounts over RDMA.
    pub rdma_points: &'a BTreeSet<String>,
}

/// The targets of a scope, of interest or not. There is always at least one of interest.
pub fn choose(clues: &Clues) -> Vec<Target> {
    let mut targets = known_targets(clues);
    for path in clues.given {
        mark(&mut targets, clues, path, Interest::Given);
    }
    mark_touched(&mut targets, clues);
    targets.retain(|target| target.unmounted.is_none() || target.interest != Interest::Other);
    if targets.is_empty() {
        targets.extend(clues.mounts.only_disks().map(|mount| Target::of_mount(mount, Interest::Candidate)));
    }
    if targets.is_empty() {
        targets = storage_types(clues);
    }
    let deciding = targets.iter().map(|target| target.interest).min();
    for target in targets.iter_mut().filter(|target| Some(target.interest) != deciding) {
        target.interest = Interest::Other;
    }
    targets
}

/// The data mounts, the container's volumes, and the mounts that failed.
fn known_targets(clues: &Clues) -> Vec<Target> {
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
    let is_likely = |mount: &Mounted| mount.is_high_speed() || is_meant_for_rdma(mount, clues);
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
    for failed in clues.local.current::<MountFailure>() {
        let is_mounted = |mount: &Mounted| {
            failed
                .target
                .as_ref()
                .map_or(mount.storage == Some(failed.storage), |target| *target == mount.target)
        };
        if !clues.mounts.by_target.values().any(is_mounted) {
            let typed = Target::of_type(Some(failed.storage), Interest::Likely);
            targets.push(Target {
                point: failed.target.clone(),
                failure: Some(failed.reason.clone()),
                spans: vec![failed.reason.span.clone()],
                ..typed
            });
        }
    }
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
fn is_meant_for_rdma(mount: &Mounted, clues: &Clues) -> bool {
    let mut in_fstab = clues.local.all::<Fstab>().flat_map(|fstab| &fstab.model.mounts);
    mount.storage == Some(Storage::Nfs)
        && (mount.options.number("port") == Some(NFS_RDMA_PORT)
            || clues.rdma_points.contains(&mount.target)
            || in_fstab.any(|row| {
                row.target.trim_end_matches('/') == mount.target && row.transport() == Some(Transport::Rdma)
            }))
}

/// The mount points that any of some nodes mounts over RDMA.
pub fn rdma_points(scopes: &[Located]) -> BTreeSet<String> {
    let tables =
        scopes.iter().filter(|scope| scope.id.is_node()).flat_map(|node| node.local.all::<MountTable>());
    let rows = tables.flat_map(|table| &table.model.mounts);
    rows.filter(|row| row.transport() == Some(Transport::Rdma)).map(|row| row.target.clone()).collect()
}

/// Raises the interest of the target that holds `path`, adding one if there is none.
fn mark(targets: &mut Vec<Target>, clues: &Clues, path: &str, interest: Interest) {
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

fn mark_touched(targets: &mut Vec<Target>, clues: &Clues) {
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
        .chain(meant.map(|access| &access.model.path))
        .chain(logged().filter_map(|logged| logged.file.as_ref()));
    for path in paths.filter(|path| path.starts_with('/')).collect::<BTreeSet<_>>() {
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

/// With no mount known, each storage type that has a route is a candidate.
fn storage_types(clues: &Clues) -> Vec<Target> {
    let offered: Vec<Target> = clues
        .rows
        .storages_offered()
        .map(|storage| Target::of_type(Some(storage), Interest::Candidate))
        .collect();
    if !offered.is_empty() {
        return offered;
    }
    // A person who greps for one driver has that storage in mind.
    let listed = clues
        .local
        .all::<Modules>()
        .filter(|modules| modules.absent.len() < 4)
        .flat_map(|modules| modules.model.loaded.iter().map(|name| name.value));
    let asked = clues
        .local
        .all::<Modinfo>()
        .filter(|modinfo| modinfo.files.len() == 1 && clues.local.all::<Modinfo>().count() < 4)
        .map(|modinfo| &modinfo.model.files[0].name[..]);
    let hinted: BTreeSet<Storage> = listed.chain(asked).filter_map(Storage::of_driver).collect();
    let only = |storages: BTreeSet<Storage>| storages.first().copied().filter(|_| storages.len() == 1);
    let storage = only(hinted).filter(|_| clues.rows.offered(None).is(false));
    vec![Target::of_type(storage, Interest::Candidate)]
}
