//! All that is known of one node or container. Rules read this as `scope`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::config::Config;
use super::container::{self, ContainerFacts};
use super::counters::{self, Counters};
use super::driver::Driver;
use super::fleet::Oddity;
use super::history::{self, Logged};
use super::injection::Operators;
use super::mounts::Mounts;
use super::path::{self, PathFacts};
use super::platform::Platform;
use super::routes::{GdscheckFacts, Rows};
use super::stack::{self, Stack};
use super::{measure, proof, targets, volumes};
use crate::artifacts::gds::{Gdscheck, Gdsio, NvfsStats};
use crate::artifacts::host::{CommandFailure, DeviceListing, FailedCommand};
use crate::artifacts::k8s::Workload;
use crate::artifacts::log::{ConsoleLog, CufileLog, KernelLog, Known, MessageSet};
use crate::artifacts::{Format, info_of};
use crate::placement::{Located, Observations, Observed, ScopeId};
use crate::sections::Runtime;
use crate::source::{ArtifactKind, Fact, LogSource, Seen, Standing, Storage};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Scope {
    pub id: ScopeId,
    /// The node that a container runs on.
    pub node: Option<ScopeId>,
    pub is_container: bool,
    /// The words that run a command here from outside, such as `kubectl exec POD --`.
    pub exec: String,
    /// Whether any of NVIDIA's GDS tools or its library left output here.
    pub uses_gds: bool,
    pub platform: Platform,
    pub driver: Driver,
    pub gdscheck: GdscheckFacts,
    pub config: Config,
    pub counters: Counters,
    pub devices: Devices,
    pub container: Fact<Option<ContainerFacts>>,
    pub operators: Operators,
    pub stack: Stack,
    /// How it is unlike the other nodes. Filled in once all scopes are built.
    pub oddities: Vec<Fact<Oddity>>,
    /// The kinds of storage that it mounts or uses.
    pub storages: BTreeSet<Storage>,
    /// Whether each of its targets of interest has a route that needs no nvidia-fs.
    pub bypasses_module: bool,
    /// A result of a benchmark or sample that went through cuFile.
    pub cufile_run: Fact<bool>,
    /// ERROR lines of cufile.log that match no known message, each with how often it occurs.
    pub other_errors: Vec<Fact<u64>>,

    #[serde(skip)]
    pub paths: Vec<PathFacts>,
    #[serde(skip)]
    pub logged: Vec<Logged>,
    #[serde(skip)]
    pub logs: BTreeSet<LogSource>,
    /// The artifacts that are here, and those that were tried for in vain.
    pub collected: BTreeSet<ArtifactKind>,
    #[serde(skip)]
    pub failed: Vec<(Option<ArtifactKind>, Seen<CommandFailure>)>,
    /// The latest gdsio run had to be ended.
    pub test_timed_out: Option<Seen<bool>>,
    /// Whether its verdict counts towards the bundle's even when it is not blocked.
    #[serde(skip)]
    pub counts: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Devices {
    /// Whether a listing shows /dev/nvidia-fs*.
    pub present: Fact<bool>,
    pub count: Fact<usize>,
    pub denied: Fact<bool>,
    pub in_driver_root: Fact<bool>,
    pub verbs: Fact<bool>,
    pub udev: Fact<bool>,
}

impl Scope {
    pub fn build(
        sources: &Located,
        given: &[String],
        rdma_points: &BTreeSet<String>,
        messages: &MessageSet,
    ) -> Scope {
        let Located { id, local, on_node, cluster, .. } = *sources;
        let is_container = !id.is_node();
        let host = local.and(on_node);
        let spec = container::spec(id, cluster);
        let this_node = sources.node.as_ref().unwrap_or(id);
        let operators =
            Operators::new(cluster, |name| name.is_none_or(|name| sources.names.node(name) == *this_node));
        let container = is_container.then(|| ContainerFacts::new(id, local, cluster, &operators));
        let platform = Platform::new(local);
        let config = Config::new(local, spec.map(|(_, container)| container), &platform.gds_release);
        let rows = Rows::new(local);
        let gdscheck = rows.report();
        let devices = Devices::new(local, &host);
        // The banner also lacks the module in a container without the devices, and under forced compat.
        let banner_tells = gdscheck.module_seen.is(true)
            || !is_container && !config.forced.is(true) && !devices.present.is(true);
        let banner = if banner_tells { gdscheck.module_seen.clone() } else { Fact::Unknown(Gdscheck::KIND) };
        let driver = Driver::new(&host, banner, &platform.kernel);
        let windows = counters::windows(local);
        let measurements = measure::all(local, &windows, messages);
        let logged = history::judge(local, messages, &measurements);
        let mounts = Mounts::new(local, &host);
        let volumes = spec.map_or(Vec::new(), |(workload, container)| {
            volumes::data_volumes(workload, container, cluster, &Mounts::new(on_node, on_node))
        });
        // A path inside a container is rarely the same path on its node.
        let given: Vec<String> = given
            .iter()
            .filter(|path| {
                !sources.hosts_containers || mounts.resolve(path).is_some_and(|mount| mount.target != "/")
            })
            .cloned()
            .collect();
        let targets = targets::choose(&targets::Clues {
            local,
            mounts: &mounts,
            volumes: &volumes,
            logged: &logged,
            rows: &rows,
            given: &given,
            rdma_points,
        });
        let mut paths = path::build(
            targets,
            &measurements,
            &proof::Inputs { local, host: &host, rows: &rows, config: &config, is_container },
        );
        let uses_gds = local.has::<Gdscheck>()
            || local.has::<CufileLog>()
            || local.has::<Gdsio>()
            || local.has::<ConsoleLog>()
            || !measurements.is_empty();
        let is_gpu_node = platform.has_gpu || local.has::<NvfsStats>() || sources.is_expected;
        let other_errors = logged.iter().filter(|logged| {
            logged.message == Known::OtherError.id() && logged.standing != Standing::Superseded
        });
        let disputes = [driver.loaded.map(|_| "module"), devices.present.map(|_| "devices")];
        for path in &mut paths {
            path.conflicts.extend(disputes.iter().filter(|fact| fact.is_disputed()).cloned());
        }
        let logs = [
            (LogSource::Cufile, local.has::<CufileLog>()),
            (LogSource::Kernel, local.has::<KernelLog>()),
            (LogSource::Console, true),
        ];
        let success =
            |run: Observed<Gdsio>| run.model.cufile_successes().last().map(|result| result.with(true));
        Scope {
            id: id.clone(),
            node: sources.node.clone(),
            is_container,
            exec: container.as_ref().map_or(String::new(), |container| exec(id, container)),
            counts: if is_container {
                !local.is_empty()
            } else {
                uses_gds || is_gpu_node && !sources.hosts_containers
            },
            uses_gds,
            stack: Stack::new(&stack::Inputs {
                local,
                on_node,
                site: &cluster.few,
                mounts: &mounts,
                paths: &paths,
            }),
            counters: Counters::new(local, &windows),
            container: Fact::plain(container),
            oddities: Vec::new(),
            storages: mounts
                .by_target
                .values()
                .filter_map(|mount| mount.storage)
                .chain(paths.iter().filter_map(|path| path.storage.value().copied()))
                .collect(),
            bypasses_module: bypasses_module(&paths),
            cufile_run: Fact::of(local.all::<Gdsio>().rev().find_map(success), Gdsio::KIND),
            other_errors: other_errors
                .map(|logged| Fact::known(logged.count, logged.spans[..1].to_vec()))
                .collect(),

            logs: logs.into_iter().filter(|(_, has)| *has).map(|(source, _)| source).collect(),
            collected: local
                .placed()
                .iter()
                .chain(cluster.few.placed())
                .map(|placed| placed.artifact.info.kind())
                .chain(spec.map(|_| Workload::KIND))
                .collect(),
            test_timed_out: local
                .all::<Gdsio>()
                .next_back()
                .and_then(|run| Some(Seen::new(true, run.model.timed_out.as_ref()?))),
            failed: local
                .all::<FailedCommand>()
                .map(|failed| (failed.artifact, failed.outcome.clone()))
                .collect(),
            platform,
            driver,
            gdscheck,
            config,
            devices,
            operators,
            paths,
            logged,
        }
    }

    /// Whether anything but a failed command came from it.
    pub fn was_read(&self) -> bool {
        self.collected
            .iter()
            .any(|kind| *kind != FailedCommand::KIND && info_of(*kind).is_some_and(|info| !info.site_wide))
    }

    pub fn container(&self) -> Option<&ContainerFacts> {
        self.container.value()?.as_ref()
    }
}

/// Of candidates the best decides, so one that needs no module is enough.
fn bypasses_module(paths: &[PathFacts]) -> bool {
    let mut deciding = paths.iter().filter(|path| path.interest != targets::Interest::Other);
    if paths.iter().any(|path| path.interest == targets::Interest::Candidate) {
        deciding.any(|path| path.bypasses_module)
    } else {
        deciding.all(|path| path.bypasses_module)
    }
}

impl Devices {
    fn new(local: &Observations, host: &Observations) -> Devices {
        Devices {
            present: local.latest(|listing: &DeviceListing| {
                listing.gds_nodes.as_ref().map(|count| count.with(count.value > 0))
            }),
            count: local.latest(|listing: &DeviceListing| listing.gds_nodes.clone()),
            denied: local.latest(|listing: &DeviceListing| Some(Seen::new(true, listing.denied.as_ref()?))),
            in_driver_root: host.latest(|listing: &DeviceListing| listing.in_driver_root.clone()),
            verbs: local.latest(|listing: &DeviceListing| listing.verbs.clone()),
            udev: local.latest(|listing: &DeviceListing| listing.udev.clone()),
        }
    }
}

fn exec(id: &ScopeId, container: &ContainerFacts) -> String {
    let quoted = |word: &Option<String>, default: &str| {
        shlex::try_quote(word.as_deref().unwrap_or(default)).unwrap_or_default().into_owned()
    };
    match id {
        ScopeId::Pod { namespace, name, container: part } => {
            let option = |flag, value: &Option<String>| {
                value.as_ref().map_or(String::new(), |_| format!(" {flag} {}", quoted(value, "")))
            };
            // A template has no pod to run in yet.
            let pod = name.clone().filter(|_| container.kind.as_deref().is_none_or(|kind| kind == "Pod"));
            format!(
                "{}{} exec {}{} --",
                container.client,
                option("-n", namespace),
                quoted(&pod, "POD"),
                option("-c", part)
            )
        }
        _ if container.runtime == Runtime::Docker => "docker exec CONTAINER".to_owned(),
        _ => String::new(),
    }
}
