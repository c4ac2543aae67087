//! What lies under GDS: the storage client, the fabric and PCIe, and benchmarks of them.

mod access;
mod aer;
mod benchmarks;
mod clients;
mod fabric;
mod hops;
mod intent;
mod lustre;
mod lustre_tuning;
mod multipath;
mod nfs;
mod nfs_index;
mod outages;
mod pcie;
mod ports;
mod routing;
mod traits;
mod tree;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::drives::without_partition;
use super::gds_tests::GdsTest;
use super::mounts::Mounts;
use super::path::PathFacts;
use super::targets::Interest;
use crate::artifacts::Format;
use crate::artifacts::clients::{ControllerState, NvmeSubsystems, NvmeTransport, NvmeTunables};
use crate::artifacts::mounts::MountTable;
use crate::artifacts::pci::{Device, Kind, Lspci};
use crate::placement::Observations;
use crate::source::{Fact, HopKind, Seen, Span, Storage};
pub use benchmarks::{Benchmark, cufile_mib};
use fabric::{DownPort, Fabric};
use pcie::{Pcie, StorageDevices};
use ports::Ports;
use tree::Tree;

pub struct Inputs<'a> {
    pub local: &'a Observations<'a>,
    /// What was observed on a container's node. Empty for a node.
    pub on_node: &'a Observations<'a>,
    /// Output of storage arrays and switches, and other site-wide artifacts.
    pub site: &'a Observations<'a>,
    pub mounts: &'a Mounts,
    pub paths: &'a [PathFacts],
    pub tests: &'a [GdsTest<'a>],
}

/// Rules read this as `scope.stack`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Stack {
    /// The results of benchmarks, up to the last 256.
    pub benchmarks: Vec<Benchmark>,
    /// The benchmarks that reported errors, apart from gdsio.
    pub benchmark_failures: Vec<benchmarks::Failure>,
    /// The multipath NFS client of VAST or Dell.
    pub multipath_client: multipath::Client,
    /// The Lustre client's tuning, and how full its targets are.
    pub lustre: lustre_tuning::LustreTuning,
    /// The clients of WEKA, Storage Scale and BeeGFS, and what an NFS array offers.
    pub clients: clients::Clients,
    /// The network ports that carry, or may carry, storage traffic.
    pub fabric: Fabric,
    /// The links between the GPUs and their storage devices.
    pub pcie: Pcie,
    /// The GPUs and storage devices with the bridges above them, each parent before its children.
    #[serde(skip)]
    pub tree: Vec<TreeRow>,
    /// Versions and settings that like nodes should share, by name, such as NIC firmware.
    #[serde(skip)]
    pub traits: Vec<(String, String, Span)>,
    /// One for each of the scope's paths.
    #[serde(skip)]
    pub paths: Vec<PathStack>,
}

/// Rules read this as `path.stack`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct PathStack {
    /// From the storage to the GPU. Empty where nothing below the mount was collected.
    pub hops: Vec<Hop>,
    /// The best result of a benchmark on this path, in GiB/s.
    pub measured: Option<f64>,
    /// Unknown unless the path is an NFS mount.
    pub nfs: Fact<nfs::Nfs>,
    /// None unless the path is on Lustre, or is of unknown storage on a Lustre client.
    pub lustre: Fact<Option<lustre::Lustre>>,
    /// How the NVMe drive under the mount is attached.
    pub nvme_transport: Fact<NvmeTransport>,
    /// Whether that drive takes requests. Of an array, it is the drive that fares worst.
    pub nvme_state: Fact<ControllerState>,
    /// The `nr_requests` of the NVMe namespace that is mounted.
    pub nvme_queue_depth: Fact<u64>,
    /// Each option that was asked for, with the one in effect.
    pub differences: Fact<Vec<Seen<(String, String)>>>,
    /// Its own ports that are down. Ports that carry no path are listed once, with the first path.
    pub down_ports: Fact<Vec<Fact<DownPort>>>,
    /// The times that its NFS server did not answer. Other servers' are listed once, with the first path.
    pub outages: Fact<Vec<Fact<outages::Outage>>>,
    /// The PCIe errors that may block it. All others are listed once, with the first path.
    pub pcie_errors: Fact<Vec<Fact<aer::PcieError>>>,
    /// The commands on it that hung, and the collector's tests of it that could not begin.
    pub obstacles: Vec<Seen<access::Obstructed>>,
    /// The cores that a WEKA mount dedicates to its client.
    pub weka_cores: Fact<u64>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Hop {
    /// Which station it is.
    pub kind: HopKind,
    /// What it is, in a few words. Unknown for a hop that was not collected.
    pub label: Option<String>,
    /// The most that it can carry, in GiB/s.
    pub ceiling: Option<f64>,
}

// The JSON report holds these as they are, so the fields are stable.
/// A device in the PCIe tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TreeRow {
    /// How far it is indented under its root.
    pub depth: usize,
    /// Its bus address.
    pub address: String,
    /// Such as `GPU H100` or `switch port`.
    pub label: String,
    /// Such as `16 GT/s x8`.
    pub link: Option<String>,
    /// Such as `ACS redirects` or `can do 16 GT/s x16`.
    pub flaw: Option<String>,
}

impl Stack {
    pub fn new(inputs: &Inputs) -> Stack {
        let Inputs { local, on_node, site, mounts, paths, .. } = *inputs;
        // The container's own view comes last, so that it is the one that stands.
        let host = &on_node.and(local);
        let declared = intent::declared(local, site);
        let declared_at = intent::by_point(&declared);
        let tree = Tree::new(host);
        let mut ports = Ports::new(host);
        let ties: Vec<Vec<usize>> = paths.iter().map(|path| ports.tie(path, host, site)).collect();
        let deciding = || paths.iter().zip(&ties).filter(|(path, _)| path.interest != Interest::Other);
        let rdma_ties: Vec<&[usize]> =
            deciding().filter(|(path, _)| ports::uses_rdma(path)).map(|(_, tie)| &tie[..]).collect();
        let roles = fabric::roles(&ports, &rdma_ties);
        let uses_drives =
            deciding().any(|(path, _)| path.storage.value().is_none_or(|value| *value == Storage::Nvme));
        let storage = storage_devices(&tree, &ports, &rdma_ties, uses_drives);
        let pcie = Pcie::new(&tree, &storage, host);
        let lustre =
            lustre_tuning::LustreTuning::new(host, paths.iter().any(|path| path.storage.is(Storage::Lustre)));
        let kernel = super::platform::kernel(host);
        let below = hops::Below { ports: &ports, tree: &tree, host };
        let first = first_path(paths);
        let outages = outages::Outages::new(inputs, host);
        let pcie_errors = aer::errors((paths, &ties, first), &ports, &tree, host);
        let nfs_index = nfs_index::NfsIndex::new(mounts, host);
        let build = |(at, (path, tie)): (usize, (&PathFacts, &Vec<usize>))| {
            let (mount, intents) = (path.mount.value(), intent::of(path, &declared_at));
            let nfs = mount
                .filter(|_| path.storage.is(Storage::Nfs))
                .map(|mount| nfs::Nfs::new(mount, &intents, &nfs_index, host, site));
            let (hops, limits) = below.line(path, tie, nfs.as_ref());
            let is_lustre = path.storage.value().map_or(lustre.in_use, |storage| *storage == Storage::Lustre);
            let cores = mount
                .and_then(|mount| Some(Fact::known(mount.options.number("num_cores")?, mount.spans.clone())));
            let drives = mount.and_then(|mount| mount.nvme.as_ref());
            let own_ports = if ports::uses_rdma(path) { &tie[..] } else { &[] };
            let stack = PathStack {
                hops,
                measured: None,
                nfs: nfs.map_or(Fact::Unknown(MountTable::KIND), Fact::plain),
                lustre: Fact::plain(is_lustre.then(|| lustre::Lustre::new(path, host, &kernel))),
                nvme_transport: drives
                    .map_or(Fact::Unknown(NvmeSubsystems::KIND), |nvme| nvme.transport.clone()),
                nvme_state: drives.map_or(Fact::Unknown(NvmeSubsystems::KIND), |nvme| nvme.state.clone()),
                nvme_queue_depth: host.latest(|nvme: &NvmeTunables| {
                    let device = without_partition(mount?.source.strip_prefix("/dev/")?);
                    let queue = nvme.queues.iter().find(|queue| queue.device == device)?;
                    Some(queue.with(queue.depth))
                }),
                differences: intent::differences(mount, &intents),
                down_ports: fabric::down_ports(
                    &ports,
                    own_ports,
                    Some(&roles[..]).filter(|_| first == Some(at)),
                ),
                outages: outages.of(at, first == Some(at)),
                pcie_errors: pcie_errors[at].clone(),
                obstacles: access::obstacles(inputs, at, first == Some(at)),
                weka_cores: cores.unwrap_or(Fact::Unknown(MountTable::KIND)),
            };
            (stack, limits)
        };
        let (mut stacks, limits): (Vec<_>, Vec<_>) = paths.iter().zip(&ties).enumerate().map(build).unzip();
        let benchmarks = benchmarks::all(local, paths, &limits);
        for (at, stack) in stacks.iter_mut().enumerate() {
            let credible = benchmarks.iter().filter(|run| run.path == Some(at) && run.is_best);
            stack.measured = credible.filter_map(|run| run.per_node).reduce(f64::max);
        }
        let leaves: Vec<&Device> = [tree.cards(Kind::Gpu), storage.nics, storage.drives].concat();
        let degraded =
            pcie.degraded.value().into_iter().flatten().map(|link| (link.address, link.best)).collect();
        Stack {
            benchmarks,
            benchmark_failures: benchmarks::failures(local),
            multipath_client: multipath::Client::new(host, mounts, &declared),
            clients: clients::Clients::new(host, site),
            fabric: Fabric::new(&ports, &roles, !rdma_ties.is_empty(), host, site),
            tree: if local.has::<Lspci>() { tree.rows(&leaves, &degraded) } else { Vec::new() },
            traits: traits::all(local, &ports),
            paths: stacks,
            lustre,
            pcie,
        }
    }
}

/// The path with which to list what belongs to none. Of candidates one with a route is likeliest to
/// decide, and a finding on a path that does not is lowered.
fn first_path(paths: &[PathFacts]) -> Option<usize> {
    let has_route = |at: &usize| paths[*at].routes.value().is_some_and(|routes| !routes.is_empty());
    (0..paths.len()).filter(|at| paths[*at].interest != Interest::Other).min_by_key(|at| !has_route(at))
}

fn storage_devices<'a>(
    tree: &'a Tree,
    ports: &'a Ports,
    ties: &[&[usize]],
    uses_drives: bool,
) -> StorageDevices<'a> {
    let is_known = ties.iter().all(|tie| !tie.is_empty());
    let tied: Vec<_> =
        ties.iter().flat_map(|tie| *tie).filter_map(|at| ports.all.get(*at)).filter(|_| is_known).collect();
    StorageDevices {
        nics: if ties.is_empty() { Vec::new() } else { hops::cards(&tied, tree) },
        drives: if uses_drives { tree.cards(Kind::Nvme) } else { Vec::new() },
        uses_network: !ties.is_empty(),
        uses_drives,
        tied: tied.iter().map(|port| &port.device[..]).collect(),
    }
}
