//! One NFS mount: its mode, its connections and how its requests fare.

use schemars::JsonSchema;
use serde::Serialize;

use super::multipath::{self, Multipath};
use crate::artifacts::Format;
use crate::artifacts::mounts::{MountTable, Options, Transport};
use crate::artifacts::nfs::{Mountstats, NfsStats};
use crate::facts::mounts::Mounted;
use crate::placement::Observations;
use crate::source::{Fact, Seen};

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
}

impl Nfs {
    pub fn new(mount: &Mounted, intents: &[Seen<Options>], host: &Observations, site: &Observations) -> Nfs {
        let options = &mount.options;
        let stats = stats_of(mount, host);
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
        }
    }
}

fn shown<T>(mount: &Mounted, value: Option<T>) -> Fact<T> {
    value.map_or(Fact::Unknown(MountTable::KIND), |value| Fact::known(value, mount.spans.clone()))
}

/// A container sees the node's mount at another place, so the source decides where the target cannot.
fn stats_of<'a>(mount: &Mounted, host: &Observations<'a>) -> Option<&'a NfsStats> {
    let all: Vec<&NfsStats> =
        host.current::<Mountstats>().iter().flat_map(|list| &list.model.mounts).collect();
    let fits = |stats: &&&NfsStats| stats.mount.options.transport() == mount.options.transport();
    let exact = all.iter().filter(fits).rfind(|stats| stats.mount.target == mount.target);
    exact.or_else(|| all.iter().filter(fits).find(|stats| stats.mount.source == mount.source)).copied()
}

fn requests(stats: &NfsStats) -> Option<Fact<RpcCounts>> {
    let operations = || stats.operations.iter();
    let worst = operations().max_by_key(|operation| operation.retransmits)?;
    let count = operations().map(|operation| operation.count).fold(0, u64::saturating_add);
    let retransmits = operations().map(|operation| operation.retransmits).fold(0, u64::saturating_add);
    let percent = 100.0 * retransmits as f64 / count.max(1) as f64;
    Some(Fact::known(RpcCounts { count, retransmits, percent }, [worst.span.clone()]))
}
