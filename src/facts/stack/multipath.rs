//! The VAST and Dell multipath clients: which of the listed addresses are really used.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::Format;
use crate::artifacts::host::{CommandFailure, FailedCommand, Packages};
use crate::artifacts::mounts::{Mount, Options};
use crate::artifacts::nfs::{Connection, Connections, MultipathClient, OneFs};
use crate::facts::driver;
use crate::facts::mounted::Mounted;
use crate::facts::mounts::Mounts;
use crate::placement::Observations;
use crate::source::{Fact, Seen, Storage, Version};

/// The client's own limit on one list.
const MAX_ADDRESSES: usize = 2048;
/// The most that the stock client accepts.
const STOCK_NCONNECT: u64 = 16;
/// Connections are made on first use, so on a new mount an unconnected one means nothing.
const SENDS_OF_A_USED_MOUNT: u64 = 10_000;
const VENDOR_OPTIONS: [&str; 6] =
    ["remoteports", "localports", "spread_reads", "spread_writes", "mdconnect", "pconnect"];

#[derive(Debug, Serialize, JsonSchema)]
pub struct Multipath {
    /// The addresses of `localports`.
    pub local: Fact<Vec<IpAddr>>,
    /// The addresses of `remoteports`.
    pub remote: Fact<Vec<IpAddr>>,
    /// Listed addresses that carry no connection.
    pub idle: Fact<Vec<IpAddr>>,
    /// Listed local addresses that the array does not show, where it shows another of them.
    pub unseen_by_array: Fact<Vec<IpAddr>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Client {
    /// The client's version.
    pub version: Fact<Version>,
    /// Whether a vendor's client is there.
    pub present: Fact<bool>,
    /// Mounts that ask for what only such a client has.
    pub wanted_by: Vec<Seen<Wanted>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Wanted {
    /// The mount point.
    pub target: String,
    /// The option that needs a vendor's client.
    pub option: String,
    /// Whether the mount exists and shows no sign of a vendor's client.
    pub mounted_without: Fact<bool>,
}

/// The addresses of a list such as `A-B~C`. Interface names and `dns` give none.
pub fn addresses(list: &str) -> Vec<IpAddr> {
    let range = |item: &str| -> Option<Box<dyn Iterator<Item = IpAddr>>> {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        Some(match (first.parse().ok()?, last.parse().ok()?) {
            (IpAddr::V4(a), IpAddr::V4(b)) => {
                Box::new((a.to_bits()..=b.to_bits()).map(|n| Ipv4Addr::from(n).into()))
            }
            (IpAddr::V6(a), IpAddr::V6(b)) => {
                Box::new((a.to_bits()..=b.to_bits()).map(|n| Ipv6Addr::from(n).into()))
            }
            _ => return None,
        })
    };
    list.split('~').filter_map(range).flatten().take(MAX_ADDRESSES).collect()
}

pub fn of(
    mount: &Mounted,
    intents: &[Seen<Options>],
    host: &Observations,
    site: &Observations,
) -> Option<Multipath> {
    // Older clients use these options without printing them.
    let may_hide =
        vendor_option(&mount.options).is_some() || host.has::<MultipathClient>() || host.has::<Connections>();
    let list = |key: &str| {
        let mounted = mount.options.get(key).map(|list| Fact::known(addresses(list), mount.spans.clone()));
        let asked = intents.last().filter(|_| may_hide);
        mounted.or_else(|| Some(asked?.with(addresses(asked?.get(key)?)).into()))
    };
    let (local, remote) = match (list("localports"), list("remoteports")) {
        (None, None) => return None,
        (local, remote) => {
            (local.unwrap_or(Fact::plain(Vec::new())), remote.unwrap_or(Fact::plain(Vec::new())))
        }
    };
    let (locals, remotes) = (local.value()?, remote.value()?);
    let clients: Vec<_> = site.all::<OneFs>().flat_map(|array| &array.model.clients).collect();
    let seen: BTreeSet<IpAddr> = clients.iter().map(|client| client.address).collect();
    let unseen_by_array = match clients.iter().find(|client| locals.contains(&client.address)) {
        Some(one) => {
            one.with(locals.iter().filter(|local| !seen.contains(local)).copied().collect::<Vec<_>>()).into()
        }
        None => Fact::Unknown(OneFs::KIND),
    };
    Some(Multipath { idle: idle(mount, locals, remotes, host), unseen_by_array, local, remote })
}

fn idle(mount: &Mounted, locals: &[IpAddr], remotes: &[IpAddr], host: &Observations) -> Fact<Vec<IpAddr>> {
    let server = mount.options.get("addr").and_then(|address| address.parse().ok());
    let servers: BTreeSet<IpAddr> = remotes.iter().copied().chain(server).collect();
    let lists = host.all::<Connections>().filter(|list| list.whole);
    let of_mount: Vec<&Seen<Connection>> = lists
        .flat_map(|list| &list.model.connections)
        .filter(|connection| remotes.is_empty() || servers.contains(&connection.remote))
        .collect();
    // Fewer rows than the mount has connections is an excerpt.
    let Some(first) =
        of_mount.first().filter(|_| of_mount.len() as u64 >= mount.options.number("nconnect").unwrap_or(1))
    else {
        return Fact::Unknown(Connections::KIND);
    };
    let is_used =
        of_mount.iter().filter_map(|one| one.sends).fold(0, u64::saturating_add) >= SENDS_OF_A_USED_MOUNT;
    let working =
        of_mount.iter().filter(|one| one.connected || !is_used || one.sends.is_none_or(|sends| sends > 0));
    let used: BTreeSet<IpAddr> = working.flat_map(|one| [one.local, Some(one.remote)]).flatten().collect();
    // Several RPC clients can list one connection, so the rows may outnumber the connections.
    let count = mount.options.number("nconnect").unwrap_or(of_mount.len() as u64);
    // With fewer connections than addresses, the client picks a subset by design.
    let listed = [locals, remotes].into_iter().filter(|list| list.len() as u64 <= count).flatten();
    first.with(listed.filter(|address| !used.contains(address)).copied().collect::<Vec<_>>()).into()
}

fn vendor_option(options: &Options) -> Option<String> {
    let named = VENDOR_OPTIONS.iter().find(|key| options.has(key)).map(|key| (*key).to_owned());
    named.or(options
        .number("nconnect")
        .filter(|count| *count > STOCK_NCONNECT)
        .map(|n| format!("nconnect={n}")))
}

impl Client {
    pub fn new(host: &Observations, mounts: &Mounts, declared: &[&Seen<Mount>]) -> Client {
        let version = host.latest(|client: &MultipathClient| Some(client.version.clone()));
        let in_use = mounts.by_target.values().find(|mount| vendor_option(&mount.options).is_some());
        let file = ["rpcrdma", "sunrpc", "nfs"].iter().find_map(|name| driver::module_file(host, name));
        let is_missing = |failed: &FailedCommand| {
            let is_it = failed.artifact == Some(MultipathClient::KIND)
                && failed.outcome.value == CommandFailure::NotFound;
            is_it.then(|| failed.outcome.with(false))
        };
        let packaged = host.latest(|list: &Packages| {
            let mut installed = list.installed.iter();
            Some(
                installed
                    .find(|one| one.name.contains("vastnfs") || one.name.contains("dellnfs"))?
                    .with(true),
            )
        });
        let need = MultipathClient::KIND;
        let present = (version.map(|_| true))
            .or(in_use.map_or(Fact::Unknown(need), |mount| Fact::known(true, mount.spans.clone())))
            .or(Fact::of(file.map(|file| file.path.with(file.path.contains("/bundle/"))), need))
            .or(packaged)
            .or(host.latest(is_missing));
        let wanted = |mount: &&Seen<Mount>| {
            let option = vendor_option(&mount.options).filter(|_| mount.storage() == Some(Storage::Nfs))?;
            let mounted = mounts.by_target.get(&mount.target).filter(|mounted| mounted.options.whole);
            let mounted_without = mounted.map_or(Fact::plain(false), |mounted| {
                Fact::known(vendor_option(&mounted.options).is_none(), mounted.spans.clone())
            });
            Some(mount.with(Wanted { target: mount.target.clone(), option, mounted_without }))
        };
        let mut wanted_by: Vec<_> = declared.iter().filter_map(wanted).collect();
        wanted_by.dedup_by(|a, b| a.target == b.target);
        Client { version, present, wanted_by }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_expand_within_the_limit() {
        assert_eq!(addresses("192.0.2.254-192.0.3.1~192.0.2.9~eth0").len(), 5);
        assert_eq!(addresses("::-ffff::").len(), MAX_ADDRESSES);
    }
}
