//! One NFS mount: its mode, its connections and how its requests fare.

use schemars::JsonSchema;
use serde::Serialize;

use super::multipath::{self, Multipath};
use super::nfs_index::NfsIndex;
use crate::artifacts::Format;
use crate::artifacts::mounts::{MountTable, NFS_RDMA_PORT, Options, Transport};
use crate::artifacts::nfs::{Mountstats, NfsStats};
use crate::facts::mounted::Mounted;
use crate::facts::recipe::Recipe;
use crate::placement::Observations;
use crate::source::{Fact, Seen};

/// More than anyone would unmount by hand. A Kubernetes node can have thousands.
const MAX_PEERS: usize = 32;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Nfs {
    /// How the mount spreads its traffic. With one connection, that is its transport.
    pub mode: Fact<Spread>,
    /// For a writable soft mount, the seconds after which a stalled request fails.
    pub fails_after: Fact<Option<f64>>,
    /// The smaller of `rsize` and `wsize`.
    pub io_kib: Fact<u64>,
    /// How many connections it has: as mountstats counts them, or else by `nconnect`.
    pub connections: Fact<u64>,
    /// The largest `nconnect` in the mount's options or in what asked for the mount.
    pub asked_connections: Fact<Option<u64>>,
    /// Its RPCs, as mountstats counts them.
    pub requests: Fact<RpcCounts>,
    /// None unless it has `localports` or `remoteports`.
    pub multipath: Fact<Option<Multipath>>,
    /// For NFSv4 over TCP, the other mounts on the same session. While one of them is mounted, the
    /// kernel puts a new mount of that server on their connection, whatever its `proto`.
    pub session_peers: Vec<Seen<String>>,
    /// The recipes of the other mounts that share its connections, so that all can be made again. It is unknown
    /// if one of them has none.
    pub peer_recipes: Option<Vec<Recipe>>,
    /// Whether its definition, or the port in its options, shows that RDMA was asked for.
    pub asked_for_rdma: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spread {
    Tcp,
    Rdma,
    /// Several connections between one pair of addresses.
    Nconnect,
    Multipath,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RpcCounts {
    /// How many there were.
    pub count: u64,
    /// How many were sent again.
    pub retransmits: u64,
    /// The retransmits, as a share of the count.
    pub percent: f64,
    /// How many were reads or writes.
    pub transfers: u64,
    /// How many of those failed.
    pub failed_transfers: u64,
}

impl Nfs {
    pub fn new(
        mount: &Mounted,
        intents: &[Seen<Options>],
        index: &NfsIndex,
        host: &Observations,
        site: &Observations,
    ) -> Nfs {
        let options = &mount.options;
        let stats = index.stats_of(mount);
        let connections = match stats.and_then(|stats| stats.connections.clone()) {
            Some(counted) => counted.into(),
            None if mount.is_intent => Fact::Unknown(Mountstats::KIND),
            None => shown(mount, options.number("nconnect").or(options.whole.then_some(1))),
        };
        let asked = intents.last().and_then(|intent| Some(intent.with(intent.number("nconnect")?)));
        let asked_connections = match (asked, options.number("nconnect")) {
            (Some(asked), local) if Some(asked.value) > local => asked.with(Some(asked.value)).into(),
            (_, local) => Fact::known(local, mount.spans.clone()),
        };
        let multipath = multipath::of(mount, intents, host, site);
        let mode = mount.transport.map(|transport| match (connections.value(), transport) {
            (Some(2..), _) if multipath.is_some() => Spread::Multipath,
            (Some(2..), _) => Spread::Nconnect,
            (_, Transport::Rdma) => Spread::Rdma,
            _ => Spread::Tcp,
        });
        let is_soft = (options.has("soft") || options.has("softerr")) && !options.has("ro");
        // `timeo` is in tenths of a second, and TCP and RDMA back off linearly.
        let tries = options.number("retrans").unwrap_or(2) as f64 + 1.0;
        let seconds = options.number("timeo").unwrap_or(600) as f64 * tries / 10.0;
        let sizes = ["rsize", "wsize"].iter().filter_map(|key| options.number(key));
        Nfs {
            mode,
            fails_after: shown(mount, (is_soft || options.whole).then(|| is_soft.then_some(seconds))),
            io_kib: shown(mount, sizes.min().map(|bytes| bytes / 1024)),
            connections,
            asked_connections,
            requests: stats.and_then(requests).unwrap_or(Fact::Unknown(Mountstats::KIND)),
            multipath: Fact::plain(multipath),
            session_peers: session_peers(mount, index),
            peer_recipes: peer_recipes(mount, index),
            asked_for_rdma: options.number("port") == Some(NFS_RDMA_PORT)
                || intents.last().is_some_and(|intent| intent.transport() == Some(Transport::Rdma)),
        }
    }
}

fn session_peers(mount: &Mounted, index: &NfsIndex) -> Vec<Seen<String>> {
    let is_version_4 = mount.version.as_ref().is_some_and(|version| version.starts_with('4'));
    if !is_version_4 || !mount.transport.is(Transport::Tcp) {
        return Vec::new();
    }
    let peers = index.peers(mount).take(MAX_PEERS);
    peers.filter_map(|peer| Some(Seen::new(peer.target.clone(), peer.spans.first()?))).collect()
}

fn peer_recipes(mount: &Mounted, index: &NfsIndex) -> Option<Vec<Recipe>> {
    let peers: Vec<&Mounted> = index.peers(mount).take(MAX_PEERS + 1).collect();
    (peers.len() <= MAX_PEERS).then(|| peers.iter().map(|peer| peer.recipe.clone()).collect())?
}

fn shown<T>(mount: &Mounted, value: Option<T>) -> Fact<T> {
    value.map_or(Fact::Unknown(MountTable::KIND), |value| Fact::known(value, mount.spans.clone()))
}

fn requests(stats: &NfsStats) -> Option<Fact<RpcCounts>> {
    let operations = || stats.operations.iter();
    let worst = operations().max_by_key(|operation| operation.retransmits)?;
    let count = operations().map(|operation| operation.count).fold(0, u64::saturating_add);
    let retransmits = operations().map(|operation| operation.retransmits).fold(0, u64::saturating_add);
    let percent = 100.0 * retransmits as f64 / count.max(1) as f64;
    let moving = || operations().filter(|operation| matches!(&operation.name[..], "READ" | "WRITE"));
    let transfers = moving().map(|operation| operation.count).fold(0, u64::saturating_add);
    let failed_transfers = moving().map(|operation| operation.failures).fold(0, u64::saturating_add);
    Some(Fact::known(
        RpcCounts { count, retransmits, percent, transfers, failed_transfers },
        [worst.span.clone()],
    ))
}
