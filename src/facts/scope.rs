//! All that is known of one node or container. Rules read this as `scope`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::applications::Applications;
use super::config::Config;
use super::container::{self, ContainerFacts};
use super::counters::Counters;
use super::devices::Devices;
use super::driver::Driver;
use super::fleet::Oddity;
use super::history::Logged;
use super::operators::Operators;
use super::path::{Disputed, PathFacts, RouteInUse};
use super::platform::Platform;
use super::routes::GdscheckFacts;
use super::stack::{self, Stack};
use super::survey::Survey;
use super::targets::{self, Target};
use crate::artifacts::gds::{Complaint, Gdscheck, Gdsio, NvfsStats};
use crate::artifacts::host::{CommandFailure, FailedCommand};
use crate::artifacts::k8s::Workload;
use crate::artifacts::log::{ConsoleLog, CufileLog, KernelLog, Known};
use crate::artifacts::net::RdmaPorts;
use crate::artifacts::pci::GpuFault;
use crate::artifacts::{Format, info_of};
use crate::placement::{Located, ScopeId, split_variant};
use crate::sections::Runtime;
use crate::source::{ArtifactKind, Fact, LogSource, Seen, Standing, Storage, shell};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Scope {
    /// Its name as the report gives it, such as `node/NAME`.
    pub id: ScopeId,
    /// The node that a container runs on.
    pub node: Option<ScopeId>,
    /// Whether it is a container, and not a node.
    pub is_container: bool,
    /// The words that run a command here from outside, such as `kubectl exec POD --`.
    pub exec: String,
    /// Whether any of NVIDIA's GDS tools or its library left output here.
    pub uses_gds: bool,
    /// The machine: its kernel, GPUs and IOMMU.
    pub platform: Platform,
    /// Why no program can use a GPU here, by nvidia-smi or lspci, or none.
    pub gpu_fault: Fact<Option<GpuFault>>,
    /// Whether libibverbs finds any RDMA device here.
    pub has_verbs_device: Fact<bool>,
    /// The state of nvidia-fs and of the GPU driver.
    pub driver: Driver,
    /// What gdscheck reports.
    pub gdscheck: GdscheckFacts,
    /// The checks that NVIDIA's gds-diag did not pass. They are its opinion, and no evidence of a route.
    pub gds_diag: Vec<Seen<Complaint>>,
    /// Whether the latest process in cufile.log started without nvidia-fs.
    pub started_without_module: Fact<bool>,
    /// Whether a process logged that a device node would not open, and no later one got past that.
    pub device_refused: bool,
    /// cuFile's effective settings.
    pub config: Config,
    /// The applications that may call cuFile.
    pub applications: Applications,
    /// The nvidia-fs counters, which are node-wide.
    pub counters: Counters,
    /// The device nodes that it can see.
    pub devices: Devices,
    /// What a container asks for and gets. It is none on a node.
    pub container: Fact<Option<ContainerFacts>>,
    /// What the GPU Operator and the Network Operator are set to do.
    pub operators: Operators,
    /// What lies under GDS: storage clients, the fabric and PCIe, and benchmarks of them.
    pub stack: Stack,
    /// How it is unlike the other nodes.
    pub oddities: Vec<Fact<Oddity>>,
    /// The kinds of storage that it mounts or uses.
    pub storages: BTreeSet<Storage>,
    /// Whether each of its targets of interest has a route that needs no nvidia-fs.
    pub bypasses_module: bool,
    /// A result of a benchmark or sample that went through cuFile.
    pub cufile_run: Fact<bool>,

    #[serde(skip)]
    pub paths: Vec<PathFacts>,
    #[serde(skip)]
    /// Sorted by message, each with the indices of the paths that it can be about.
    pub logged: Vec<(Logged, Vec<usize>)>,
    #[serde(skip)]
    pub logs: BTreeSet<LogSource>,
    /// The artifacts that are here, and those that were tried for in vain.
    pub collected: BTreeSet<ArtifactKind>,
    #[serde(skip)]
    pub failed: Vec<(Option<ArtifactKind>, Seen<CommandFailure>)>,
    /// Whether its verdict counts towards the bundle's even when it is not blocked.
    #[serde(skip)]
    pub counts: bool,
}

/// The facts that depend on what I/O has shown, and so wait for the ledger.
pub struct Weighed {
    /// Each target, with what I/O shows of its route.
    pub targets: Vec<(Target, RouteInUse)>,
    pub logged: Vec<Logged>,
    pub counters: Counters,
    /// Whether counters or statistics show any cuFile I/O.
    pub has_measurements: bool,
}

impl Scope {
    pub fn new(survey: Survey, weighed: Weighed) -> Scope {
        let Located { id, local, on_node, cluster, .. } = *survey.located;
        let is_container = !id.is_node();
        let host = local.and(on_node);
        let this_node = survey.located.node.as_ref().unwrap_or(id);
        let operators = Operators::new(cluster, cluster.workload(id), |name| {
            name.is_none_or(|name| survey.located.names.node(name) == *this_node)
        });
        let container = is_container.then(|| ContainerFacts::new(id, local, cluster, &operators));
        let gdscheck = survey.rows.report();
        let devices = Devices::new(local, &host);
        let driver = Driver::new(&host, banner(&gdscheck, &survey, &devices), &survey.platform.kernel);

        let (targets, in_use): (Vec<_>, Vec<_>) = weighed.targets.into_iter().unzip();
        let disputes = [driver.loaded.map(|_| Disputed::Module), devices.present.map(|_| Disputed::Devices)];
        let mut paths: Vec<PathFacts> = targets
            .iter()
            .zip(in_use)
            .map(|(target, in_use)| PathFacts::new(target, in_use, &disputes, &survey, &host))
            .collect();
        paths.shrink_to_fit();
        let logged = weighed.logged.into_iter().map(|logged| {
            let about = targets::concerned_by(&logged, &targets).0;
            (logged, about)
        });
        let of_mounts = targets
            .iter()
            .enumerate()
            .filter_map(|(at, target)| Some((Logged::of_mount(target.failure.as_ref()?)?, vec![at])));
        let mut logged: Vec<_> = logged.chain(of_mounts).collect();
        logged.sort_by_key(|(logged, _)| logged.message);

        let uses_gds = local.has::<Gdscheck>()
            || local.has::<CufileLog>()
            || local.has::<Gdsio>()
            || local.has::<ConsoleLog>()
            || weighed.has_measurements;
        let is_gpu_node = survey.platform.has_gpu || local.has::<NvfsStats>() || survey.located.is_expected;
        let logs = [
            (LogSource::Cufile, local.has::<CufileLog>()),
            (LogSource::Kernel, local.has::<KernelLog>()),
            (LogSource::Console, true),
            (LogSource::Mount, true),
        ];
        let mounted = survey.mounts.by_target.values().filter_map(|mount| mount.storage);
        let kinds =
            local.placed().iter().chain(cluster.few.placed()).map(|placed| placed.artifact.info.kind());
        let success =
            survey.tests.iter().rev().find_map(|test| Some(test.successes(None).last()?.with(true)));
        Scope {
            id: id.clone(),
            node: survey.located.node.clone(),
            is_container,
            exec: container.as_ref().map_or(String::new(), |container| exec(id, container)),
            counts: if is_container {
                local.has_output() || survey.located.is_expected
            } else {
                uses_gds || is_gpu_node && !survey.located.hosts_containers
            },
            uses_gds,
            gpu_fault: super::gpu_fault::latest(local, &survey.platform, &survey.tests),
            has_verbs_device: local.latest(|list: &RdmaPorts| list.has_verbs_device.clone()),
            gds_diag: super::gds_diag::complaints(local),
            started_without_module: Fact::of(
                survey.rows.failed_start.as_ref().map(|line| Seen::new(true, line)),
                CufileLog::KIND,
            ),
            device_refused: device_refusal(&survey).is_some(),
            stack: Stack::new(&stack::Inputs {
                local,
                on_node,
                site: &cluster.few,
                mounts: &survey.mounts,
                paths: &paths,
                tests: &survey.tests,
            }),
            applications: Applications::new(
                &survey.applications,
                &survey.occurrences,
                survey.messages,
                &devices.udev,
            ),
            counters: weighed.counters,
            container: Fact::plain(container),
            oddities: Vec::new(),
            storages: mounted.chain(targets.iter().filter_map(|target| target.storage)).collect(),
            bypasses_module: bypasses_module(&paths),
            cufile_run: Fact::of(success, Gdsio::KIND),
            logs: logs.into_iter().filter(|(_, has)| *has).map(|(source, _)| source).collect(),
            collected: kinds.chain(container::spec(id, cluster).map(|_| Workload::KIND)).collect(),
            failed: local
                .all::<FailedCommand>()
                .map(|failed| (failed.artifact, failed.outcome.clone()))
                .collect(),
            logged,
            platform: survey.platform,
            config: survey.config,
            driver,
            gdscheck,
            devices,
            operators,
            paths,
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

fn device_refusal<'a>(survey: &'a Survey) -> Option<&'a Logged> {
    let mut logged = survey.occurrences.iter().map(|occurrence| &occurrence.logged);
    logged.rfind(|logged| {
        logged.message == Known::DeviceRefused.id() && logged.standing != Standing::Superseded
    })
}

/// What gdscheck's banner shows of the module, where it can be believed. It also lacks the module
/// in a container without the devices, under forced compat, and where a device would not open. A log
/// of the last shows that the module is loaded.
fn banner(gdscheck: &GdscheckFacts, survey: &Survey, devices: &Devices) -> Fact<bool> {
    if let Some(refusal) = device_refusal(survey) {
        return Fact::known(true, refusal.spans[..1].to_vec());
    }
    let has_no_other_reason =
        survey.located.id.is_node() && !survey.config.forced.is(true) && !devices.present.is(true);
    if gdscheck.module_seen.is(true) || has_no_other_reason {
        gdscheck.module_seen.clone()
    } else {
        Fact::Unknown(Gdscheck::KIND)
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

fn exec(id: &ScopeId, container: &ContainerFacts) -> String {
    match id {
        ScopeId::Pod { namespace, name, container: part } => {
            // A template has no pod to run in yet.
            let pod = name.as_deref().filter(|_| container.kind.as_deref().is_none_or(|kind| kind == "Pod"));
            pod_exec(container.client, namespace.as_deref(), pod, part.as_deref())
        }
        _ if container.runtime == Runtime::Docker => "docker exec CONTAINER".to_owned(),
        _ => String::new(),
    }
}

/// The words that run a command in a pod, with a stand-in for a name that is not known.
pub fn pod_exec(client: &str, namespace: Option<&str>, pod: Option<&str>, container: Option<&str>) -> String {
    let option = |flag, value: Option<&str>| {
        value.map_or(String::new(), |value| format!(" {flag} {}", shell::word(value)))
    };
    format!(
        "{client}{} exec {}{} --",
        option("-n", namespace),
        shell::word(pod.map_or("POD", |pod| split_variant(pod).0)),
        option("-c", container)
    )
}
