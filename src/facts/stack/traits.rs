//! Versions and settings below GDS that like nodes should share.

use std::collections::BTreeSet;

use super::lustre_tuning;
use super::ports::{Ports, is_down};
use crate::artifacts::lustre::LustreParams;
use crate::artifacts::net::{Ofed, RdmaPort, RdmaPorts};
use crate::artifacts::nfs::MultipathClient;
use crate::placement::Observations;
use crate::source::{Seen, Span};

fn text(seen: &Seen<impl ToString>) -> Seen<String> {
    seen.with(seen.value.to_string())
}

pub fn all(local: &Observations, ports: &Ports) -> Vec<(String, String, Span)> {
    // Device names differ between like nodes, so each is the set of values over the working ports.
    let of_ports = |pick: &dyn Fn(&RdmaPort) -> Option<Seen<String>>| {
        let working = ports.all.iter().filter(|port| local.has::<RdmaPorts>() && !is_down(port));
        let values: Vec<Seen<String>> = working.filter_map(pick).collect();
        let distinct: BTreeSet<&str> = values.iter().map(|value| &value.value[..]).collect();
        Some(values.first()?.with(Vec::from_iter(distinct).join(", ")))
    };
    let tunables = lustre_tuning::tunables(local);
    let named = [
        ("NIC firmware", of_ports(&|port| port.firmware.clone())),
        ("RDMA port rate (Gb/s)", of_ports(&|port| port.gbps.as_ref().map(text))),
        ("RDMA MTU", of_ports(&|port| port.active_mtu.as_ref().map(text))),
        ("OFED release", local.all::<Ofed>().next_back().map(|ofed| ofed.release.clone())),
        (
            "multipath NFS client",
            local.all::<MultipathClient>().next_back().map(|client| text(&client.version)),
        ),
        (
            "Lustre version",
            local.all::<LustreParams>().rev().find_map(|params| params.version.as_ref().map(text)),
        ),
    ];
    let tunables = tunables.iter().map(|(tunable, value)| (tunable.parameter(), Some(text(value))));
    let shown = named.into_iter().chain(tunables).filter_map(|(name, seen)| Some((name, seen?)));
    shown.map(|(name, seen)| (name.to_owned(), seen.value, seen.span)).collect()
}
