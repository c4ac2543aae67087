//! A data path: one storage target in one scope, with its routes and what was measured on it.

use schemars::JsonSchema;
use serde::Serialize;

use super::history::Logged;
use super::measure::{Basis, Measurement, Outcome};
use super::mounts::Mounted;
use super::proof::{Inputs, owners, proof};
use super::targets::{Interest, Target};
use super::{config, driver};
use crate::artifacts::Format;
use crate::artifacts::gds::{DenyEntry, DenyKind, Direction, GdsStats, Gdscheck, NvfsStats};
use crate::artifacts::host::Modinfo;
use crate::artifacts::mounts::{MountTable, is_under};
use crate::source::{Fact, Route, Storage};

#[derive(Debug, Serialize, JsonSchema)]
pub struct PathFacts {
    /// The mount point.
    pub target: Option<String>,
    /// What to call it: the mount point, a folder on it, or its kind of storage.
    pub name: String,
    pub interest: Interest,
    pub storage: Fact<Storage>,
    pub mount: Fact<Mounted>,
    pub mount_failure: Fact<Option<String>>,
    /// The direct routes on offer, best first.
    pub routes: Fact<Vec<Route>>,
    /// Whether a route that needs no nvidia-fs is shown to serve it.
    pub bypasses_module: bool,
    /// Whether its storage driver has the nvidia-fs hooks.
    pub hooks: Fact<bool>,
    /// The file of that driver, where it is the kernel's stock one.
    pub stock_driver: Fact<String>,
    pub denied_by: Fact<Option<DenyEntry>>,
    pub direct_writes: Fact<bool>,
    pub posix_below_kib: Fact<u64>,
    /// For each direction, the strongest measurement that shows direct I/O.
    pub proof: Fact<Vec<Measurement>>,
    pub submitted: Fact<Option<Measurement>>,
    pub flat: Fact<Option<Measurement>>,
    /// A test of which nvidia-fs counted only a part, without an error.
    pub partial: Fact<Option<Measurement>>,
    /// cuFile's own counts, over both directions.
    pub requests: Fact<Requests>,
    /// Undated observations that contradict each other, by what they are about.
    pub conflicts: Vec<Fact<&'static str>>,
    #[serde(skip)]
    pub measurements: Vec<Measurement>,
    /// What the volume's definition asks for.
    #[serde(skip)]
    pub intent: Option<Mounted>,
    #[serde(skip)]
    place: Target,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Requests {
    pub total: u64,
    pub posix: u64,
    pub posix_percent: u64,
    pub unaligned_percent: u64,
    pub errors: u64,
}

/// Builds the paths, giving each measurement to the target that it is of.
pub fn build(mut targets: Vec<Target>, measurements: &[Measurement], inputs: &Inputs) -> Vec<PathFacts> {
    let mut owned: Vec<Vec<Measurement>> = vec![Vec::new(); targets.len()];
    for measurement in measurements {
        for owner in owners(&mut targets, measurement, inputs) {
            owned.resize(targets.len(), Vec::new());
            // Of two measurements of one kind, the later replaces the earlier.
            let is_same = |old: &Measurement| {
                old.direction == measurement.direction
                    && (old.basis == measurement.basis
                        || old.basis.is_node_wide() && measurement.basis.is_node_wide())
            };
            owned[owner].retain(|old| !is_same(old));
            owned[owner].push(measurement.clone());
        }
    }
    targets
        .into_iter()
        .zip(owned)
        .map(|(target, measurements)| PathFacts::new(target, measurements, inputs))
        .collect()
}

impl PathFacts {
    /// The name of a path of which nothing is known.
    pub const UNNAMED: &str = "the storage in use";

    fn new(target: Target, measurements: Vec<Measurement>, inputs: &Inputs) -> PathFacts {
        let Inputs { local, host, rows, config, .. } = inputs;
        let storage = target.storage;
        let for_storage =
            |fact: &dyn Fn(Storage) -> Fact<bool>| storage.map_or(Fact::Unknown(MountTable::KIND), fact);
        let direct_writes = for_storage(&|storage| {
            if storage.uses_userspace_rdma() {
                config::direct_writes(local, storage)
            } else {
                Fact::plain(true)
            }
        });
        let posix_below_kib = storage
            .map_or(Fact::Unknown(MountTable::KIND), |storage| config::posix_below_kib(local, storage));
        let mut routes = rows.routes(storage);
        let is_posix_by_design = |measurement: &Measurement| {
            measurement.direction == Some(Direction::Write)
                && storage.is_some_and(Storage::uses_userspace_rdma)
                && !direct_writes.is(true)
        };
        let counted: Vec<&Measurement> = measurements
            .iter()
            .filter(|measurement| {
                !is_posix_by_design(measurement)
                    || measurement.outcome == Outcome::Direct && measurement.basis != Basis::FallbackOff
            })
            .collect();
        let proof = proof(&counted, &target, &posix_below_kib, inputs);
        if routes.value().is_some_and(Vec::is_empty)
            && proof.iter().any(|proof| rows.is_denial_before(storage, &proof.moment))
        {
            routes = Fact::Unknown(Gdscheck::KIND);
        }
        let offered =
            routes.value().into_iter().flatten().copied().chain(proof.iter().filter_map(|proof| proof.route));
        let bypasses_module = offered.into_iter().any(|route| matches!(route, Route::P2pdma | Route::C2c));
        let first = |outcome: &dyn Fn(&Measurement) -> bool, need| match counted
            .iter()
            .find(|measurement| outcome(measurement))
        {
            Some(found) => Fact::known(Some((*found).clone()), found.spans.clone()),
            None if counted.is_empty() => Fact::Unknown(need),
            None => Fact::plain(None),
        };
        let driver_file = ["nvme", "rpcrdma"]
            .into_iter()
            .find(|name| Storage::of_driver(name) == storage)
            .and_then(|name| driver::module_file(host, name));
        let disputes = [
            Some(routes.map(|_| "routes")),
            target.mount.as_ref().map(|mount| mount.transport.map(|_| "transport")),
        ];
        PathFacts {
            target: target.point.clone(),
            name: target.point.clone().or(target.file.clone()).unwrap_or_else(|| {
                storage.filter(|s| *s != Storage::Other).map_or(PathFacts::UNNAMED, Storage::label).to_owned()
            }),
            interest: target.interest,
            storage: storage.map_or(Fact::Unknown(MountTable::KIND), |storage| {
                Fact::known(storage, target.spans.clone())
            }),
            mount: target
                .mount
                .clone()
                .map_or(Fact::Unknown(MountTable::KIND), |mount| Fact::known(mount, target.spans.clone())),
            mount_failure: target
                .failure
                .as_ref()
                .map_or(Fact::plain(None), |reason| reason.with(Some(reason.value.clone())).into()),
            bypasses_module,
            hooks: for_storage(&|storage| driver::hooks(host, storage)),
            stock_driver: Fact::of(
                driver_file.filter(|file| file.in_tree).map(|file| file.path.clone()),
                Modinfo::KIND,
            ),
            denied_by: match config
                .denylist
                .value()
                .and_then(|list| list.iter().find(|entry| is_denied(entry, &target)))
            {
                Some(entry) => {
                    Fact::known(Some(entry.value.clone()), [entry.span.clone()]).citing(target.spans.clone())
                }
                None => config.denylist.map(|_| None),
            },
            proof: if counted.is_empty() {
                Fact::Unknown(NvfsStats::KIND)
            } else {
                Fact::known(proof.clone(), proof.iter().flat_map(|proof| proof.spans.clone()))
            },
            submitted: first(
                &|found| {
                    found.outcome == Outcome::Submitted
                        || found.outcome == Outcome::Direct
                            && !(found.basis.is_node_wide() && inputs.is_container)
                            && found.basis != Basis::FallbackOff
                },
                NvfsStats::KIND,
            ),
            flat: first(
                &|found| {
                    found.outcome == Outcome::Flat
                        && !proof.iter().any(|proof| {
                            found.moment.is_before(&proof.moment)
                                || proof.basis == Basis::Statistics && proof.direction == found.direction
                        })
                },
                NvfsStats::KIND,
            ),
            partial: first(
                &|found| {
                    found.outcome == Outcome::Mixed
                        && found.basis.is_node_wide()
                        && found.errors == 0
                        && found.mib.zip(found.expected_mib).is_some_and(|(mib, expected)| mib < expected)
                        && !proof.iter().any(|proof| proof.direction == found.direction)
                },
                NvfsStats::KIND,
            ),
            requests: requests(&counted),
            conflicts: disputes.into_iter().flatten().filter(Fact::is_disputed).collect(),
            routes,
            direct_writes,
            posix_below_kib,
            measurements,
            intent: target.intent.clone(),
            place: target,
        }
    }

    /// Whether a logged message can be about this path. One that names no target is about
    /// whichever is of interest.
    pub fn is_concerned_by(&self, logged: &Logged, all: &[PathFacts]) -> bool {
        let is_named = |path: &PathFacts| {
            let is_device = |device: &String| {
                path.mount.value().is_some_and(|mount| {
                    mount.source.strip_prefix("/dev/") == Some(device.trim_start_matches("/dev/"))
                })
            };
            logged.file.as_ref().is_some_and(|file| path.place.holds(file))
                || logged.device.as_ref().is_some_and(is_device)
        };
        let fits_storage =
            logged.storage.zip(self.storage.value()).is_none_or(|(logged, local)| logged == *local);
        if all.iter().any(is_named) {
            is_named(self)
        } else {
            self.interest != Interest::Other && fits_storage
        }
    }

    /// The route that I/O took, or else the one that it would take.
    pub fn route(&self) -> Option<Route> {
        let measured = self
            .proof
            .value()
            .into_iter()
            .flatten()
            .chain(self.submitted.value().into_iter().flatten())
            .find_map(|found| found.route);
        let offered = self.routes.value().and_then(|routes| routes.first().copied());
        // Storage Scale registers through userspace RDMA, and nvidia-fs counts its I/O.
        offered
            .filter(|route| *route == Route::Rdma && self.storage.value().is_some())
            .or(measured)
            .or(offered)
    }
}

fn requests(measurements: &[&Measurement]) -> Fact<Requests> {
    let statistics: Vec<_> =
        measurements.iter().filter(|measurement| measurement.basis == Basis::Statistics).collect();
    let sum = |field: fn(&Measurement) -> u64| {
        statistics.iter().map(|measurement| field(measurement)).fold(0, u64::saturating_add)
    };
    let (posix, total) =
        (sum(|found| found.posix), sum(|found| found.posix.saturating_add(found.requests.unwrap_or(0))));
    let percent = |part: u64| part.saturating_mul(100) / total.max(1);
    let requests = Requests {
        total,
        posix,
        posix_percent: percent(posix),
        unaligned_percent: percent(sum(|found| found.unaligned)),
        errors: sum(|found| found.errors),
    };
    if statistics.is_empty() {
        Fact::Unknown(GdsStats::KIND)
    } else {
        Fact::known(requests, statistics.iter().flat_map(|found| found.spans.clone()))
    }
}

fn is_denied(entry: &DenyEntry, target: &Target) -> bool {
    let mount = target.mount.as_ref();
    match entry.kind {
        DenyKind::Mounts => {
            target.point.as_deref() == Some(entry.name.trim_end_matches('/'))
                || target.point.is_none()
                    && target.file.as_ref().is_some_and(|file| is_under(file, &entry.name))
        }
        DenyKind::Filesystems => {
            mount.is_some_and(|mount| mount.fstype.trim_end_matches('4') == entry.name.trim_end_matches('4'))
        }
        DenyKind::Devices => mount.is_some_and(|mount| {
            mount.source.trim_start_matches("/dev/") == entry.name.trim_start_matches("/dev/")
        }),
        DenyKind::Drivers => target.storage.is_some() && target.storage == Storage::of_driver(&entry.name),
    }
}
