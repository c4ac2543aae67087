//! What is wrong between each GPU and its storage devices: redirection, lost lanes and distance.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::tree::{PciRoute, Tree};
use crate::artifacts::gds::{PeerClass, PeerDistance};
use crate::artifacts::pci::{Device, Distance, Kind, Link, Lspci, NvidiaSmi, Topology};
use crate::artifacts::{Format, PciAddress};
use crate::placement::Observations;
use crate::source::{Fact, Seen};

/// nvidia-fs adds this to a distance that crosses NUMA nodes, and half of it for a root port.
const OTHER_NODE: u64 = 255;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Pcie {
    /// Bridges that turn back traffic which a switch could have passed directly.
    pub redirecting: Fact<Vec<Seen<PciAddress>>>,
    /// Bridges that redirect, on routes that pass through the CPU in any case.
    pub redirecting_at_root: Vec<Seen<PciAddress>>,
    /// Every `ACSCtl` line that redirects, for a listing that does not show the routes.
    pub redirecting_anywhere: Fact<Vec<Seen<bool>>>,
    /// The links on the data path that run narrower or slower than they can.
    pub degraded: Fact<Vec<Seen<Degraded>>>,
    /// Each GPU's distance from its nearest storage device.
    pub distances: Fact<Vec<Seen<GpuDistance>>>,
    /// `BUS:DEVICE` of the GPUs, the storage devices and the bridges above them, as logs name them.
    pub slots: BTreeSet<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Degraded {
    /// The PCI address of the device at the link's lower end.
    pub address: PciAddress,
    /// What that device is.
    pub kind: Kind,
    /// The link's speed and width now.
    pub current: String,
    /// The speed and width that it should reach.
    pub expected: Fact<String>,
    /// Whether it is narrower than it should be, and not just slower.
    pub lost_lanes: bool,
    /// Whether the port above it is shown, so that the slot cannot be the reason.
    pub both_ends: bool,
    #[serde(skip)]
    pub best: Link,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct GpuDistance {
    /// The GPU's name in the topology matrix, or its PCI address.
    pub gpu: String,
    /// How far its nearest storage device is.
    pub distance: Distance,
}

/// The devices that the targets of interest use, or may use.
pub struct StorageDevices<'a> {
    pub nics: Vec<&'a Device>,
    pub drives: Vec<&'a Device>,
    pub uses_network: bool,
    pub uses_drives: bool,
    /// The RDMA devices that are shown to carry a target.
    pub tied: Vec<&'a str>,
}

impl Pcie {
    pub fn new(tree: &Tree, storage: &StorageDevices, host: &Observations) -> Pcie {
        let gpus = tree.cards(Kind::Gpu);
        let nearest =
            |gpu| [&storage.nics, &storage.drives].into_iter().filter_map(move |all| tree.nearest(gpu, all));
        let routes: Vec<PciRoute> = gpus.iter().copied().flat_map(nearest).collect();
        let redirecting = |via_root: bool| {
            let bridges =
                routes.iter().filter(|route| route.via_root == via_root).flat_map(PciRoute::redirecting);
            bridges
                .map(|bridge| (bridge.value, bridge))
                .collect::<BTreeMap<_, _>>()
                .into_values()
                .collect::<Vec<_>>()
        };
        // Without root, or without -vv, a bridge shows neither its link nor its ACS state.
        let is_shown = |route: &PciRoute| {
            tree.parent(route.gpu).is_some()
                && route.bridges.iter().all(|bridge| bridge.capable.is_some() || bridge.redirects.is_some())
        };
        let direct = redirecting(false);
        let is_decided = !direct.is_empty() || !routes.is_empty() && routes.iter().all(is_shown);
        let leaves = || gpus.iter().chain(&storage.nics).chain(&storage.drives);
        let on_paths: BTreeMap<PciAddress, &Device> =
            leaves().flat_map(|leaf| tree.lineage(leaf)).map(|device| (*device.address, device)).collect();
        let acs: Vec<_> = host
            .all::<Lspci>()
            .rfind(|listing| !listing.acs.is_empty())
            .map_or(Vec::new(), |l| l.acs.clone());
        let listed = || host.all::<Lspci>().flat_map(|listing| &listing.model.devices);
        let is_loose =
            listed().all(|one| one.buses.is_none()) || listed().all(|one| one.kind == Kind::Bridge);
        let anywhere: Vec<_> = acs.iter().filter(|on| on.value).cloned().collect();
        Pcie {
            redirecting: if is_decided { Fact::plain(direct) } else { Fact::Unknown(Lspci::KIND) },
            redirecting_at_root: redirecting(true),
            redirecting_anywhere: if !acs.is_empty() && (is_loose || anywhere.is_empty()) {
                Fact::plain(anywhere)
            } else {
                Fact::Unknown(Lspci::KIND)
            },
            degraded: degraded(tree, &on_paths, host),
            distances: (from_topology(storage, host).or_else(|| from_peers(storage, host)))
                .or_else(|| from_routes(tree, &routes))
                .map_or(Fact::Unknown(Topology::KIND), Fact::plain),
            slots: on_paths
                .keys()
                .map(|address| format!("{:02x}:{:02x}", address.bus, address.device))
                .collect(),
        }
    }
}

fn degraded(
    tree: &Tree,
    devices: &BTreeMap<PciAddress, &Device>,
    host: &Observations,
) -> Fact<Vec<Seen<Degraded>>> {
    let queried: Vec<_> = host.current::<NvidiaSmi>().iter().flat_map(|smi| &smi.model.gpus).collect();
    // A switch that serves only GPUs may slow its own link along with theirs.
    let to_storage: BTreeSet<PciAddress> =
        (devices.values().filter(|one| !matches!(one.kind, Kind::Gpu | Kind::Bridge)))
            .flat_map(|device| tree.lineage(device).map(|above| *above.address))
            .collect();
    let mut found = BTreeMap::new();
    let mut is_shown = false;
    let mut judge = |address, kind, current: &Seen<Link>, best: Seen<Link>, speed_counts: bool, both_ends| {
        is_shown = true;
        let lost_lanes = current.lanes < best.lanes;
        if lost_lanes || speed_counts && current.gigatransfers < best.gigatransfers {
            let (now, expected) = (current.to_string(), best.with(best.to_string()).into());
            let link =
                Degraded { address, kind, current: now, expected, lost_lanes, both_ends, best: best.value };
            found.entry(address).or_insert(current.with(link));
        }
    };
    for device in devices.values().filter(|device| !device.faces_down) {
        let (Some(current), Some(link)) = (&device.current, &device.capable) else { continue };
        let expected = tree.expected(device);
        if expected.is_some() || device.kind != Kind::Bridge {
            let speed_counts = expected.is_some() && to_storage.contains(&device.address);
            let best = link.with(expected.unwrap_or(link.value));
            judge(*device.address, device.kind, current, best, speed_counts, expected.is_some());
        }
    }
    for gpu in queried {
        let (Some(address), Some(current), Some(link)) = (gpu.address, &gpu.current, gpu.capable) else {
            continue;
        };
        let expected = tree.get(&address).and_then(|device| tree.expected(device));
        judge(
            address,
            Kind::Gpu,
            current,
            current.with(expected.unwrap_or(link)),
            gpu.busy,
            expected.is_some(),
        );
    }
    if is_shown { Fact::plain(found.into_values().collect()) } else { Fact::Unknown(Lspci::KIND) }
}

fn from_topology(storage: &StorageDevices, host: &Observations) -> Option<Vec<Seen<GpuDistance>>> {
    // The matrix lists no drives.
    let matrix = host.all::<Topology>().next_back().filter(|_| storage.uses_network)?;
    let knows_tied = matrix.nics.iter().any(|nic| storage.tied.contains(&&nic[..]));
    let nearest = |row: &Seen<(String, Vec<Distance>)>| {
        let used =
            matrix.nics.iter().zip(&row.1).filter(|(nic, _)| !knows_tied || storage.tied.contains(&&nic[..]));
        Some(
            row.with(GpuDistance {
                gpu: row.0.clone(),
                distance: used.map(|(_, distance)| *distance).min()?,
            }),
        )
    };
    matrix.gpus.iter().map(nearest).collect()
}

fn from_peers(storage: &StorageDevices, host: &Observations) -> Option<Vec<Seen<GpuDistance>>> {
    let mut nearest = BTreeMap::new();
    for pair in &host.all::<PeerDistance>().next_back()?.model.pairs {
        let is_used = match pair.class {
            PeerClass::Network => storage.uses_network,
            PeerClass::Nvme => storage.uses_drives,
            PeerClass::Other => false,
        };
        if is_used {
            let best = nearest.entry(pair.gpu).or_insert(pair);
            *best = if pair.distance < best.distance { pair } else { best };
        }
    }
    let distances = nearest.values().map(|pair| {
        let distance = match pair.distance {
            OTHER_NODE.. => Distance::OtherSocket,
            steps if steps >= OTHER_NODE / 2 => Distance::Socket,
            _ => Distance::Switch,
        };
        pair.with(GpuDistance { gpu: pair.gpu.to_string(), distance })
    });
    (!nearest.is_empty()).then(|| distances.collect())
}

fn from_routes(tree: &Tree, routes: &[PciRoute]) -> Option<Vec<Seen<GpuDistance>>> {
    let distance = |route: &PciRoute| match route.via_root {
        false => Distance::Switch,
        true if route.crosses_sockets() => Distance::OtherSocket,
        true => Distance::Socket,
    };
    let nearest =
        |routes: &[PciRoute]| {
            let gpu = routes.first().filter(|route| tree.parent(route.gpu).is_some())?.gpu;
            Some(gpu.address.with(GpuDistance {
                gpu: gpu.address.to_string(),
                distance: routes.iter().map(distance).min()?,
            }))
        };
    let each_gpu = routes.chunk_by(|a, b| a.gpu.address.value == b.gpu.address.value);
    each_gpu.map(nearest).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}
