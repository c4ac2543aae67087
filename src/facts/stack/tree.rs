//! The PCIe tree, merged from every listing, and the routes through it.

use std::collections::{BTreeMap, BTreeSet};

use super::TreeRow;
use crate::artifacts::PciAddress;
use crate::artifacts::pci::{Device, Kind, Link, Lspci};
use crate::placement::Observations;
use crate::source::Seen;

/// Bounds the pairing of GPUs with storage devices. A large server has some 300.
const MAX_DEVICES: usize = 4096;
const MAX_GPUS: usize = 64;
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Tree {
    devices: BTreeMap<PciAddress, Device>,
    parents: BTreeMap<PciAddress, PciAddress>,
}

/// The way from a GPU to a storage device.
pub struct PciRoute<'a> {
    pub gpu: &'a Device,
    pub storage: &'a Device,
    /// The bridges passed on either side, below the lowest that both share.
    pub bridges: Vec<&'a Device>,
    /// Whether the two share no switch, so that traffic passes through the CPU.
    pub via_root: bool,
}

impl PciRoute<'_> {
    pub fn redirecting(&self) -> impl Iterator<Item = Seen<PciAddress>> {
        let redirects =
            |bridge: &&Device| Some(bridge.redirects.as_ref().filter(|on| on.value)?.with(*bridge.address));
        self.bridges.iter().filter_map(redirects)
    }

    pub fn crosses_sockets(&self) -> bool {
        self.gpu.numa_node.zip(self.storage.numa_node).is_some_and(|(gpu, storage)| gpu != storage)
    }
}

impl Tree {
    pub fn new(host: &Observations) -> Tree {
        let mut tree = Tree::default();
        for new in host.all::<Lspci>().flat_map(|listing| &listing.model.devices) {
            let detail = |device: &Device| (device.current.is_some(), !device.name.is_empty());
            let old = tree.devices.remove(&new.address).unwrap_or_else(|| new.clone());
            let (mut best, other) =
                if detail(new) >= detail(&old) { (new.clone(), old) } else { (old, new.clone()) };
            best.buses = best.buses.or(other.buses);
            best.redirects = new.redirects.clone().or(best.redirects).or(other.redirects);
            best.numa_node = best.numa_node.or(other.numa_node);
            if tree.devices.len() < MAX_DEVICES {
                tree.devices.insert(*new.address, best);
            }
        }
        let below = |bridge: &Device| Some(((bridge.address.domain, bridge.buses?.0), *bridge.address));
        let above: BTreeMap<(u32, u8), PciAddress> = tree.devices.values().filter_map(below).collect();
        // A bridge that is not configured claims bus 0, which would make a loop.
        let parent = |child: &PciAddress| {
            Some((*child, *above.get(&(child.domain, child.bus)).filter(|up| up.bus < child.bus)?))
        };
        tree.parents = tree.devices.keys().filter_map(parent).collect();
        tree
    }

    pub fn get(&self, address: &PciAddress) -> Option<&Device> {
        self.devices.get(address)
    }

    /// One function of each card, since all share its link.
    pub fn cards(&self, kind: Kind) -> Vec<&Device> {
        let mut cards: Vec<&Device> = self.devices.values().filter(|device| device.kind == kind).collect();
        cards.dedup_by_key(|device| {
            let PciAddress { domain, bus, device: slot, .. } = *device.address;
            (domain, bus, if self.parent(device).is_some() { 0 } else { slot })
        });
        cards.truncate(if kind == Kind::Gpu { MAX_GPUS } else { 4 * MAX_GPUS });
        cards
    }

    pub fn parent(&self, device: &Device) -> Option<&Device> {
        self.get(self.parents.get(&device.address)?)
    }

    /// A device and the bridges above it, lowest first.
    pub fn lineage<'a>(&'a self, device: &'a Device) -> impl Iterator<Item = &'a Device> {
        std::iter::successors(Some(device), |device| self.parent(device)).take(MAX_DEPTH)
    }

    pub fn route<'a>(&'a self, gpu: &'a Device, storage: &'a Device) -> PciRoute<'a> {
        let bridges_above = |device| self.lineage(device).skip(1).collect::<Vec<_>>();
        let (mut above, mut other) = (bridges_above(gpu), bridges_above(storage));
        let mut via_root = true;
        while above.last().zip(other.last()).is_some_and(|(a, b)| a.address.value == b.address.value) {
            above.pop();
            other.pop();
            via_root = false;
        }
        above.append(&mut other);
        PciRoute { gpu, storage, bridges: above, via_root }
    }

    /// The best route from a GPU to any of some devices.
    pub fn nearest<'a>(&'a self, gpu: &'a Device, devices: &[&'a Device]) -> Option<PciRoute<'a>> {
        let routes = devices.iter().map(|device| self.route(gpu, device));
        routes.min_by_key(|route| {
            (route.via_root, route.crosses_sockets(), route.bridges.len(), route.redirecting().count())
        })
    }

    /// The best that the link above a device could do, where both its ends are shown.
    pub fn expected(&self, device: &Device) -> Option<Link> {
        Some(device.capable.as_ref()?.meet(**self.parent(device)?.capable.as_ref()?))
    }

    /// What the link above a device gives under load. An idle GPU slows its link to save power.
    pub fn working(&self, device: &Device) -> Option<Link> {
        let current = **device.current.as_ref().filter(|_| !device.faces_down)?;
        let best =
            self.expected(device).or(device.capable.as_deref().copied()).filter(|_| device.kind == Kind::Gpu);
        Some(best.map_or(current, |best| Link { lanes: current.lanes, ..best }))
    }

    /// The given devices with the bridges above them, each parent before its children.
    pub fn rows(&self, leaves: &[&Device], degraded: &BTreeMap<PciAddress, Link>) -> Vec<TreeRow> {
        let branch = |device| {
            let mut addresses: Vec<PciAddress> = self.lineage(device).map(|above| *above.address).collect();
            addresses.reverse();
            addresses
        };
        let branches: BTreeSet<Vec<PciAddress>> =
            leaves.iter().flat_map(|leaf| self.lineage(leaf)).map(branch).collect();
        let row = |branch: &Vec<PciAddress>| {
            let device = self.get(branch.last()?)?;
            let label = match device.kind {
                Kind::Bridge if branch.len() == 1 => "root port".to_owned(),
                Kind::Bridge => "switch port".to_owned(),
                Kind::Gpu => format!("GPU {}", device.name),
                Kind::RdmaNic | Kind::Nic => format!("NIC {}", device.name),
                Kind::Nvme => format!("NVMe {}", device.name),
            };
            let redirects =
                device.kind == Kind::Bridge && device.redirects.as_ref().is_some_and(|on| on.value);
            let narrow = degraded.get(&device.address).map(|expected| format!("can do {expected}"));
            Some(TreeRow {
                depth: branch.len() - 1,
                address: device.address.to_string(),
                label,
                link: device.current.as_ref().filter(|_| !device.faces_down).map(|link| link.to_string()),
                flaw: narrow.or(redirects.then(|| "ACS redirects".to_owned())),
            })
        };
        if self.parents.is_empty() { Vec::new() } else { branches.iter().filter_map(row).collect() }
    }
}
