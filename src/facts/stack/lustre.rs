//! Whether the Lustre client can reach its servers, and over what.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::Format;
use crate::artifacts::host::{Modinfo, Packages};
use crate::artifacts::lustre::{Lnet, LnetInterface, LnetPeers, Network, Reach, TargetState, TargetStates};
use crate::facts::driver;
use crate::facts::moment::{Moment, without_outdated};
use crate::facts::path::PathFacts;
use crate::placement::Observations;
use crate::source::{Fact, Seen};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Lustre {
    /// Whether LNet has any network but the loopback.
    pub has_network: Fact<bool>,
    /// Whether LNet has a network that does RDMA.
    pub has_rdma: Fact<bool>,
    /// Whether LNet has an EFA network.
    pub has_efa: bool,
    /// Whether every server in the mount's source is named by a TCP address.
    pub mounted_by_tcp: Fact<bool>,
    /// Whether every OST is connected over TCP.
    pub data_over_tcp: Fact<bool>,
    /// Interfaces that are down, of the kind that would carry the data.
    pub down: Fact<Vec<Seen<String>>>,
    /// Whether an interface of the kind that would carry the data is up.
    pub has_other_rail: bool,
    /// The LNet peers that are shown not to answer.
    pub unreachable_peers: Fact<Vec<Seen<String>>>,
    /// The targets that the client is not connected to.
    pub unreachable: Fact<Vec<Seen<TargetState>>>,
    /// The targets that are deactivated.
    pub inactive: Fact<Vec<Seen<TargetState>>>,
    /// Whether the lustre module is loaded.
    pub loaded: Fact<bool>,
    /// The kernel that the client is built for, where none of its builds is for the running one.
    pub built_for_other_kernel: Fact<Option<String>>,
}

/// LNet's interfaces other than the loopback, from the latest listing with the most detail.
pub fn interfaces<'a>(host: &Observations<'a>) -> Option<(&'a Lnet, Vec<&'a LnetInterface>)> {
    let listings = host.all::<Lnet>().filter(|lnet| !lnet.interfaces.is_empty());
    let has_status = |lnet: &Lnet| lnet.interfaces.iter().any(|interface| interface.up.is_some());
    let is_detailed = host.all::<Lnet>().any(|lnet| has_status(&lnet));
    let listings =
        listings.filter(|lnet| has_status(lnet) == is_detailed).map(|lnet| (lnet.moment(), lnet.model));
    let lnet = without_outdated(listings.collect()).into_iter().max_by_key(|lnet| lnet.whole)?;
    Some((lnet, lnet.interfaces.iter().filter(|interface| interface.network != Network::Lo).collect()))
}

/// The latest observations of each name.
fn latest_each<'a, T>(items: impl Iterator<Item = (&'a str, Moment, T)>) -> Vec<Vec<T>> {
    let mut by_name: BTreeMap<&str, Vec<(Moment, T)>> = BTreeMap::new();
    for (name, moment, item) in items {
        by_name.entry(name).or_default().push((moment, item));
    }
    by_name.into_values().map(without_outdated).collect()
}

impl Lustre {
    pub fn new(path: &PathFacts, host: &Observations, kernel: &Fact<String>) -> Lustre {
        let listing = interfaces(host);
        let all = listing.as_ref().map_or(&[][..], |(_, interfaces)| interfaces);
        let has = |wanted: &dyn Fn(Network) -> bool| match &listing {
            Some((lnet, _)) => match all.iter().find(|interface| wanted(interface.network)) {
                Some(found) => found.nid.with(true).into(),
                None if lnet.whole => {
                    Fact::known(false, lnet.interfaces.iter().rev().take(2).map(|one| one.nid.span.clone()))
                }
                None => Fact::Unknown(Lnet::KIND),
            },
            None => Fact::Unknown(Lnet::KIND),
        };
        let has_rdma = has(&Network::is_rdma);
        let rails = || all.iter().filter(|interface| interface.network.is_rdma() == has_rdma.is(true));
        let down = rails()
            .filter_map(|one| Some(one.up.as_ref().filter(|up| !up.value)?.with(one.nid.value.clone())));
        let source = path.mount.value().map_or("", |mount| &mount.source);
        let name = source.split('/').nth(1);
        // A name without a dash is `OST0003`, the management server, or not shown at all.
        let is_own =
            |target: &str| name.zip(target.rsplit_once('-')).is_none_or(|(name, (local, _))| local == name);
        let with_reach = |reach| targets(host, reach, &is_own);
        let networks: Vec<Network> = source.split([':', ',']).filter_map(Network::of_nid).collect();
        Lustre {
            has_network: has(&|_| true),
            has_efa: all.iter().any(|interface| interface.network == Network::Efa),
            mounted_by_tcp: path
                .mount
                .map(|_| !networks.is_empty() && networks.iter().all(|n| *n == Network::Tcp)),
            data_over_tcp: data_over_tcp(host, &is_own),
            down: if listing.is_some() { Fact::plain(down.collect()) } else { Fact::Unknown(Lnet::KIND) },
            has_other_rail: rails().any(|interface| interface.up.as_ref().is_some_and(|up| up.value)),
            has_rdma: has_rdma.clone(),
            unreachable_peers: unreachable_peers(host),
            unreachable: with_reach(Reach::Unreachable),
            inactive: with_reach(Reach::Inactive),
            loaded: driver::module(host, "lustre"),
            built_for_other_kernel: other_kernel(host, kernel),
        }
    }
}

fn targets(host: &Observations, reach: Reach, is_own: &dyn Fn(&str) -> bool) -> Fact<Vec<Seen<TargetState>>> {
    let all = host.all::<TargetStates>().flat_map(|list| {
        list.model.targets.iter().map(move |state| (&state.value.target[..], list.moment(), state))
    });
    let latest = latest_each(all.filter(|(target, ..)| is_own(target)));
    let found = latest.iter().filter_map(|states| states.iter().find(|state| state.reach == reach));
    if latest.is_empty() {
        Fact::Unknown(TargetStates::KIND)
    } else {
        Fact::plain(found.map(|s| (*s).clone()).collect())
    }
}

fn unreachable_peers(host: &Observations) -> Fact<Vec<Seen<String>>> {
    let all = host.all::<LnetPeers>().flat_map(|list| {
        list.model
            .peers
            .iter()
            .filter(|peer| peer.1.is_some())
            .map(move |peer| (&peer.value.0[..], list.moment(), peer))
    });
    let silent = latest_each(all).into_iter().filter_map(|answers| {
        answers.iter().find(|peer| peer.1 == Some(false)).map(|peer| peer.with(peer.0.clone()))
    });
    if host.has::<LnetPeers>() { Fact::plain(silent.collect()) } else { Fact::Unknown(LnetPeers::KIND) }
}

fn data_over_tcp(host: &Observations, is_own: &dyn Fn(&str) -> bool) -> Fact<bool> {
    let all = host.all::<TargetStates>().flat_map(|list| &list.model.connections);
    let osts: Vec<_> = all.filter(|one| one.0.contains("-OST") && is_own(&one.0)).collect();
    Fact::of(
        osts.first().map(|one| one.with(osts.iter().all(|ost| ost.1 == Network::Tcp))),
        TargetStates::KIND,
    )
}

fn other_kernel(host: &Observations, kernel: &Fact<String>) -> Fact<Option<String>> {
    let files = host.all::<Modinfo>().flat_map(|modinfo| &modinfo.model.files);
    let files: Vec<_> =
        files.filter(|file| matches!(&file.name[..], "lustre" | "lnet" | "ko2iblnd")).collect();
    let mut builds: Vec<Seen<String>> = files.iter().filter_map(|file| file.kernel.clone()).collect();
    for package in host.all::<Packages>().flat_map(|list| &list.model.installed) {
        let named = package
            .name
            .strip_prefix("lustre-client-modules-")
            .filter(|rest| rest.starts_with(char::is_numeric));
        let built = package.kernel.as_deref().filter(|_| package.name.contains("lustre")).or(named);
        builds.extend(built.map(|kernel| package.with(kernel.to_owned())));
    }
    // Red Hat links a module that fits the running kernel's ABI under weak-updates.
    let is_linked = files.iter().any(|file| file.path.contains("/weak-updates/"));
    match (kernel.value(), builds.first()) {
        (Some(running), Some(first)) => {
            let is_other = !is_linked && builds.iter().all(|built| built.value != *running);
            Fact::known(is_other.then(|| first.value.clone()), [first.span.clone()])
                .citing(kernel.spans().to_vec())
        }
        _ => Fact::Unknown(Modinfo::KIND),
    }
}
