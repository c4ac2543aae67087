//! The line from a mount to a GPU, with what each hop can carry.

use super::Hop;
use super::nfs::{Nfs, Spread};
use super::ports::{Ports, is_down, name_of, uses_rdma};
use super::tree::Tree;
use crate::artifacts::mounts::Transport;
use crate::artifacts::net::RdmaPort;
use crate::artifacts::pci::{Device, Kind, Link, NvidiaSmi};
use crate::artifacts::units::GIB;
use crate::facts::path::PathFacts;
use crate::placement::Observations;
use crate::source::{HopKind, Span, Storage};

/// What the links under one path allow, in GiB/s.
#[derive(Debug, Clone, Default)]
pub struct Limits {
    /// No transfer from storage can be faster.
    pub at_most: Option<f64>,
    /// What the path has for certain: less than that where its ports are not known.
    pub at_least: Option<f64>,
    /// One GPU's link.
    pub gpu: Option<f64>,
    /// The lines that give the rates.
    pub spans: Vec<Span>,
}

pub struct Below<'a> {
    pub ports: &'a Ports,
    pub tree: &'a Tree,
    pub host: &'a Observations<'a>,
}

/// The cards that hold some ports, or every RDMA card if the address of one is not shown.
pub fn cards<'a>(ports: &[&RdmaPort], tree: &'a Tree) -> Vec<&'a Device> {
    let holders: Option<Vec<&Device>> = ports.iter().map(|port| tree.get(&port.pci?)).collect();
    let mut holders =
        holders.filter(|holders| !holders.is_empty()).unwrap_or_else(|| tree.cards(Kind::RdmaNic));
    holders.sort_by_key(|card| card.address.value);
    holders.dedup_by_key(|card| (card.address.domain, card.address.bus));
    holders
}

impl Below<'_> {
    pub fn line(&self, path: &PathFacts, tie: &[usize], nfs: Option<&Nfs>) -> (Vec<Hop>, Limits) {
        let hop = |kind, label, ceiling| Hop { kind, label, ceiling };
        let mount = path.mount.value();
        let mut hops = vec![hop(HopKind::Mount, mount.map(|mount| mount.source.clone()), None)];
        let mut limits = Limits::default();
        let is_local = path.storage.is(Storage::Nvme);
        let devices = if is_local {
            self.tree.cards(Kind::Nvme)
        } else if path.storage.is(Storage::Nfs) || uses_rdma(path) {
            let tied: Vec<&RdmaPort> = tie.iter().filter_map(|at| self.ports.all.get(*at)).collect();
            hops.push(hop(HopKind::Transport, transport(path), None));
            hops.extend(nfs.map(|nfs| hop(HopKind::Connections, connections(nfs), None)));
            hops.push(self.network(path, &tied, &mut limits));
            if uses_rdma(path) { cards(&tied, self.tree) } else { Vec::new() }
        } else {
            return (Vec::new(), limits);
        };
        // Several cards add up, and it is not always shown how many of them are used.
        let links: Vec<Link> = devices.iter().filter_map(|device| self.narrowest(device)).collect();
        let rates = || links.iter().map(|link| link.gib_per_second());
        let total = (!links.is_empty() && links.len() == devices.len()).then(|| rates().sum::<f64>());
        let label = links.first().map(|first| match links.len() {
            1 => first.to_string(),
            count if links.iter().all(|link| link == first) => format!("up to {count} × {first}"),
            count => format!("up to {count} links"),
        });
        hops.push(hop(HopKind::Pcie, label, total));
        if total.is_some() {
            limits.at_most = least(limits.at_most, total);
            limits
                .spans
                .extend(devices.iter().find_map(|device| Some(device.current.as_ref()?.span.clone())));
        }
        // A drive or an unknown port is slower than its PCIe link, so that alone promises nothing.
        limits.at_least = limits.at_least.and_then(|rate| least(Some(rate), total));
        let gpu = self.gpu();
        limits.gpu = gpu.ceiling;
        hops.push(gpu);
        let is_collected = hops
            .iter()
            .any(|hop| matches!(hop.kind, HopKind::Nic | HopKind::Pcie) && hop.label.is_some())
            || nfs.is_some_and(|nfs| nfs.requests.value().is_some() || nfs.connections.value() > Some(&1));
        (if is_collected { hops } else { Vec::new() }, limits)
    }

    fn network(&self, path: &PathFacts, tied: &[&RdmaPort], limits: &mut Limits) -> Hop {
        let is_exact =
            !tied.is_empty() && tied.iter().all(|port| port.gbps.is_some() || !port.device.is_empty());
        let is_possible = |port: &&RdmaPort| {
            uses_rdma(path) && !port.device.is_empty() && (tied.is_empty() || port.netdev.is_none())
        };
        let mut used: Vec<&RdmaPort> =
            if is_exact { tied.to_vec() } else { self.ports.all.iter().filter(is_possible).collect() };
        used.retain(|port| !is_down(port));
        let rates: Option<Vec<_>> = used.iter().map(|port| port.gbps.as_ref()).collect();
        let Some(rates) = rates.filter(|rates| !rates.is_empty()) else {
            let names: Vec<String> = tied.iter().take(4).map(|port| name_of(port)).collect();
            return Hop {
                kind: HopKind::Nic,
                label: (!names.is_empty()).then(|| names.join(", ")),
                ceiling: None,
            };
        };
        let gib = |gbps: f64| gbps * 1e9 / 8.0 / GIB;
        let total: f64 = rates.iter().map(|rate| rate.value).sum();
        limits.at_most = Some(gib(total));
        limits.at_least =
            if is_exact { limits.at_most } else { rates.iter().map(|rate| gib(rate.value)).reduce(f64::min) };
        limits.spans.extend(rates.iter().take(2).map(|rate| rate.span.clone()));
        let label = match used[..] {
            [only] => format!("{}, {total} Gb/s", name_of(only)),
            _ => format!("{}{} ports, {total} Gb/s", if is_exact { "" } else { "up to " }, used.len()),
        };
        Hop { kind: HopKind::Nic, label: Some(label), ceiling: limits.at_most }
    }

    /// The narrowest link between a device and the point where it meets its nearest GPU.
    fn narrowest(&self, device: &Device) -> Option<Link> {
        let gpus = self.tree.cards(Kind::Gpu);
        let route = self.tree.nearest(device, &gpus);
        let is_passed = |above: &&Device| {
            route
                .as_ref()
                .is_none_or(|route| route.bridges.iter().any(|one| one.address.value == above.address.value))
        };
        let above =
            self.tree.lineage(device).skip(1).filter(is_passed).filter_map(|above| self.tree.working(above));
        let nearest = self.tree.working(device)?;
        Some(above.fold(nearest, |a, b| if b.gib_per_second() < a.gib_per_second() { b } else { a }))
    }

    /// The GPU with the widest link.
    fn gpu(&self) -> Hop {
        let queried = || self.host.all::<NvidiaSmi>().flat_map(|smi| &smi.model.gpus);
        let cards = self.tree.cards(Kind::Gpu);
        let from_smi =
            queried().filter_map(|gpu| Some(Link { lanes: gpu.current.as_ref()?.lanes, ..gpu.capable? }));
        let links = cards.iter().filter_map(|gpu| self.tree.working(gpu)).chain(from_smi);
        let link = links.max_by(|a, b| a.gib_per_second().total_cmp(&b.gib_per_second()));
        let name =
            queried().map(|gpu| gpu.name.value.clone()).next().or(cards.first().map(|gpu| gpu.name.clone()));
        let label = name.map(|name| link.map_or(name.clone(), |link| format!("{name}, {link}")));
        Hop { kind: HopKind::Gpu, label, ceiling: link.map(Link::gib_per_second) }
    }
}

pub fn least(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::min)
}

fn transport(path: &PathFacts) -> Option<String> {
    let mount = path.mount.value()?;
    let network = mount.source.split([':', ',']).find_map(|nid| Some(nid.split_once('@')?.1));
    match mount.transport.value() {
        Some(Transport::Rdma) => Some("NFS over RDMA".to_owned()),
        Some(Transport::Tcp) => Some("NFS over TCP".to_owned()),
        Some(Transport::Udp) => Some("NFS over UDP".to_owned()),
        None if mount.storage == Some(Storage::Nfs) => None,
        None => network.map(|network| format!("LNet {network}")).or(Some(mount.storage?.label().to_owned())),
    }
}

fn connections(nfs: &Nfs) -> Option<String> {
    let count = nfs.connections.value()?;
    Some(match nfs.mode.value() {
        Some(Spread::Multipath) => format!("{count} connections, multipath"),
        Some(Spread::Nconnect) => format!("{count} connections, nconnect"),
        _ => format!("{count} connection{}", if *count == 1 { "" } else { "s" }),
    })
}
