//! The node's ports, merged from every tool, and the ones that carry a given mount.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use super::routing::{self, Basis, Way};
use super::{clients, lustre, multipath};
use crate::artifacts::clients::ScaleKey;
use crate::artifacts::gds::CufileJson;
use crate::artifacts::mounts::Transport;
use crate::artifacts::net::{Interface, Interfaces, NicDetails, PortState, RdmaPort, RdmaPorts};
use crate::facts::path::PathFacts;
use crate::placement::Observations;
use crate::source::{Seen, Storage};

/// Several times what the largest server has with all its virtual functions.
const MAX_PORTS: usize = 1024;

pub struct Ports {
    pub all: Vec<RdmaPort>,
    interfaces: BTreeMap<String, Interface>,
    /// Why a port is taken to carry a mount, where routes or subnets decided it.
    ways: BTreeMap<usize, Way>,
    /// Whether some listing has every RDMA device.
    is_whole: bool,
}

pub fn is_down(port: &RdmaPort) -> bool {
    port.state.as_ref().is_some_and(|state| state.value != PortState::Active)
}

pub fn name_of(port: &RdmaPort) -> String {
    let device =
        if port.number > 1 { format!("{}/{}", port.device, port.number) } else { port.device.clone() };
    match &port.netdev {
        Some(netdev) if device.is_empty() => netdev.clone(),
        Some(netdev) => format!("{device} ({netdev})"),
        None => device,
    }
}

/// Whether a path's data could travel over RDMA.
pub fn uses_rdma(path: &PathFacts) -> bool {
    match path.storage.value() {
        Some(Storage::Nfs) => path
            .mount
            .value()
            .and_then(|mount| mount.transport.value())
            .is_none_or(|over| *over == Transport::Rdma),
        Some(Storage::Nvmeof) => path.mount.value().is_none_or(|mount| mount.may_be_nvme_over_rdma()),
        Some(storage) => storage.is_parallel(),
        None => true,
    }
}

impl Ports {
    pub fn new(host: &Observations) -> Ports {
        let mut merged: BTreeMap<(&str, u64), RdmaPort> = BTreeMap::new();
        for new in host.all::<RdmaPorts>().flat_map(|list| &list.model.ports) {
            let old = merged.entry((&new.device, new.number)).or_insert_with(|| new.clone());
            old.state = new.state.clone().or(old.state.take());
            old.link_layer = new.link_layer.or(old.link_layer);
            old.gbps = new.gbps.clone().or(old.gbps.take());
            old.active_mtu = new.active_mtu.clone().or(old.active_mtu.take());
            old.netdev = new.netdev.clone().or(old.netdev.take());
            old.firmware = new.firmware.clone().or(old.firmware.take());
            old.pci = new.pci.or(old.pci);
        }
        let mut interfaces: BTreeMap<String, Interface> = BTreeMap::new();
        for new in host.all::<Interfaces>().flat_map(|list| &list.model.interfaces) {
            let old = interfaces.entry(new.name.clone()).or_insert_with(|| new.clone());
            old.mtu = new.mtu.clone().or(old.mtu.take());
            old.lost_carrier = if new.up.is_some() { new.lost_carrier } else { old.lost_carrier };
            old.up = new.up.or(old.up);
            old.link_layer = new.link_layer.or(old.link_layer);
            old.master = new.master.clone().or(old.master.take());
            old.parent = new.parent.clone().or(old.parent.take());
            if !new.addresses.is_empty() {
                old.addresses.clone_from(&new.addresses);
            }
        }
        let is_whole = host.all::<RdmaPorts>().any(|list| list.whole);
        let mut ports = Ports {
            all: merged.into_values().take(MAX_PORTS).collect(),
            interfaces,
            ways: BTreeMap::new(),
            is_whole,
        };
        (0..ports.all.len()).for_each(|at| ports.complete(at, host));
        ports
    }

    /// Adds what `ip` and `ethtool` show of a port's interface.
    fn complete(&mut self, at: usize, host: &Observations) {
        let Some(port) = self.all.get_mut(at) else { return };
        let Some(netdev) = port.netdev.clone() else { return };
        port.link_layer = port.link_layer.or_else(|| self.interfaces.get(&netdev)?.link_layer);
        for details in host.all::<NicDetails>().filter(|details| details.netdev.as_ref() == Some(&netdev)) {
            port.gbps = port.gbps.take().or(details.gbps.clone());
            port.pci = port.pci.or(details.pci.as_deref().copied());
        }
    }

    pub fn mtu(&self, port: &RdmaPort) -> Option<Seen<u64>> {
        self.interfaces.get(port.netdev.as_ref()?)?.mtu.clone()
    }

    /// Whether `ip address` shows that a port's interface cannot be in use.
    pub fn has_no_address(&self, port: &RdmaPort) -> bool {
        let interface = port.netdev.as_ref().and_then(|netdev| self.interfaces.get(netdev));
        self.interfaces.values().any(|interface| !interface.addresses.is_empty())
            && interface.is_some_and(|interface| interface.addresses.is_empty() && interface.master.is_none())
    }

    /// The ports that carry a path. An interface that no RDMA listing names is added as a port.
    pub fn tie(&mut self, path: &PathFacts, host: &Observations, site: &Observations) -> Vec<usize> {
        let mut tied = BTreeSet::new();
        let (named, ways) = (self.netdevs(path, host), self.ways_to_servers(path, host));
        // The address that a mount began with gives way only to the kernel's own answer, and a list
        // of local ports to nothing.
        let is_bound = path.mount.value().is_some_and(|mount| mount.options.has("localports"));
        let is_routed = named.is_empty() || !is_bound && ways.iter().any(|way| way.basis == Basis::Lookup);
        let chosen: Vec<(String, Option<Way>)> = if is_routed {
            ways.into_iter().map(|way| (way.netdev.clone(), Some(way))).collect()
        } else {
            named.into_iter().map(|netdev| (netdev, None)).collect()
        };
        for (netdev, way) in chosen {
            for netdev in self.physical(&netdev) {
                let at = self.port_of(&netdev, uses_rdma(path), host);
                self.ways.extend(way.clone().map(|way| (at, way)));
                tied.insert(at);
            }
        }
        if tied.is_empty() && path.storage.is(Storage::Gpfs) {
            // Where classes of nodes differ, which of the lists is this node's is not shown.
            if let [only] = clients::scale_values(ScaleKey::Ports, host, site)[..] {
                let devices: Vec<_> =
                    only.value.value.split(' ').filter_map(|item| item.split('/').next()).collect();
                tied.extend(self.indices(|port| devices.contains(&&port.device[..])));
            }
        }
        let is_rdma_mount = path
            .mount
            .value()
            .is_some_and(|mount| mount.transport.is(Transport::Rdma) || mount.source.contains("@o2ib"));
        let has_no_choice = self.all.len() == 1 || self.all.iter().all(is_down);
        if tied.is_empty() && is_rdma_mount && self.is_whole && has_no_choice {
            tied.extend(0..self.all.len());
        }
        tied.into_iter().collect()
    }

    pub fn way_through(&self, port: usize) -> Option<&Way> {
        self.ways.get(&port)
    }

    pub fn indices(&self, wanted: impl Fn(&RdmaPort) -> bool) -> Vec<usize> {
        self.all.iter().enumerate().filter(|(_, port)| wanted(port)).map(|(at, _)| at).collect()
    }

    fn port_of(&mut self, netdev: &str, is_rdma: bool, host: &Observations) -> usize {
        if let Some(at) = self.all.iter().position(|port| port.netdev.as_deref() == Some(netdev)) {
            return at;
        }
        // ibstat names no interfaces, and with one port there is no choice.
        let at = match &mut self.all[..] {
            [only] if is_rdma && self.is_whole && only.netdev.is_none() => {
                only.netdev = Some(netdev.to_owned());
                0
            }
            _ => {
                self.all.push(RdmaPort { netdev: Some(netdev.to_owned()), ..RdmaPort::default() });
                self.all.len() - 1
            }
        };
        self.complete(at, host);
        at
    }

    /// Looks through a VLAN and a bond. A bond's dead members are left out while one lives.
    fn physical(&self, netdev: &str) -> Vec<String> {
        let parent = self.interfaces.get(netdev).and_then(|interface| interface.parent.as_deref());
        let base = parent.filter(|parent| self.interfaces.contains_key(*parent)).unwrap_or(netdev);
        let members = self.interfaces.values().filter(|interface| interface.master.as_deref() == Some(base));
        let members = working(members.collect());
        let is_port = self.all.iter().any(|port| port.netdev.as_deref() == Some(base));
        if is_port || members.is_empty() { vec![base.to_owned()] } else { members }
    }

    fn netdevs(&self, path: &PathFacts, host: &Observations) -> Vec<String> {
        let option = |key| path.mount.value().and_then(|mount| mount.options.get(key));
        match path.storage.value() {
            Some(Storage::Nfs) => {
                let listed = option("localports").unwrap_or_default();
                let mut multipath = self.holding(&multipath::addresses(listed));
                multipath.extend(
                    listed.split('~').filter(|name| self.interfaces.contains_key(*name)).map(str::to_owned),
                );
                let client = self.holding(&multipath::addresses(option("clientaddr").unwrap_or_default()));
                if multipath.is_empty() { client } else { multipath }
            }
            Some(Storage::Lustre) => {
                let all = lustre::interfaces(host).map_or(Vec::new(), |(_, all)| all);
                let has_rdma = all.iter().any(|interface| interface.network.is_rdma());
                let rails = all.iter().filter(|interface| interface.network.is_rdma() == has_rdma);
                let address = |nid: &str| self.holding(&multipath::addresses(nid.split('@').next()?)).pop();
                rails
                    .filter_map(|rail| rail.netdev.clone().or_else(|| address(&rail.nid)))
                    .take(MAX_PORTS)
                    .collect()
            }
            Some(Storage::Weka | Storage::Gpfs) => {
                let lists =
                    host.all::<CufileJson>().filter_map(|json| json.model.settings.rdma_addresses.as_ref());
                self.holding(
                    &lists
                        .flat_map(|list| list.iter())
                        .filter_map(|one| one.parse().ok())
                        .collect::<Vec<_>>(),
                )
            }
            _ => Vec::new(),
        }
    }

    fn holding(&self, addresses: &[IpAddr]) -> Vec<String> {
        let holds =
            |interface: &&Interface| interface.addresses.iter().any(|item| addresses.contains(&item.0));
        self.interfaces.values().filter(holds).map(|interface| interface.name.clone()).collect()
    }

    /// The way to an NFS mount's server, or to each target of a drive on a fabric.
    fn ways_to_servers(&self, path: &PathFacts, host: &Observations) -> Vec<Way> {
        let Some(mount) = path.mount.value() else { return Vec::new() };
        let named =
            mount.options.get("addr").or(mount.options.get("mountaddr")).or(mount.source.split(":/").next());
        let nfs = named.filter(|_| path.storage.is(Storage::Nfs)).and_then(|text| text.parse().ok());
        let targets = mount.nvme.iter().flat_map(|nvme| &nvme.attachments).filter_map(|way| way.target);
        // With its RDMA interface switched off, a server is routed through whatever is left.
        let can_carry = |server, way: &Way| {
            !uses_rdma(path)
                || routing::on_subnet(server, &self.interfaces)
                    .any(|(interface, _)| interface.name == way.netdev)
                || self
                    .physical(&way.netdev)
                    .iter()
                    .any(|name| self.all.iter().any(|port| port.netdev.as_ref() == Some(name)))
        };
        let way_to = |server| {
            let routed = routing::routed(server, &self.interfaces, host).filter(|way| can_carry(server, way));
            routed.or_else(|| routing::assumed(server, &self.interfaces))
        };
        let mut ways: Vec<Way> = nfs.into_iter().chain(targets).filter_map(way_to).collect();
        // NVMe multipath fails over, so a dead way counts only when no other is left.
        let is_up =
            |way: &Way| self.interfaces.get(&way.netdev).is_none_or(|interface| interface.up != Some(false));
        if ways.iter().any(is_up) {
            ways.retain(is_up);
        }
        ways
    }
}

/// The names of those that are not down, or of all if all are.
fn working(mut interfaces: Vec<&Interface>) -> Vec<String> {
    if interfaces.iter().any(|interface| interface.up != Some(false)) {
        interfaces.retain(|interface| interface.up != Some(false));
    }
    interfaces.into_iter().map(|interface| interface.name.clone()).collect()
}
