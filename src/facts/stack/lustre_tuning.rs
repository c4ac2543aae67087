//! How full Lustre's targets are, and how the client and its files are laid out.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::lustre;
use crate::artifacts::Format;
use crate::artifacts::lustre::{
    LargeFiles, Layouts, LfsDf, Lnet, LnetPeers, LustreParams, Resource, TargetStates, Tunable,
};
use crate::placement::Observations;
use crate::source::{Fact, Seen, Version};

#[derive(Debug, Serialize, JsonSchema)]
pub struct LustreTuning {
    /// Whether anything shows a Lustre client.
    pub in_use: bool,
    /// The client's version.
    pub version: Fact<Version>,
    /// For each file system, its targets from the fullest down.
    pub space: Fact<Vec<Fullness>>,
    /// For each file system, its targets by their use of inodes.
    pub inodes: Fact<Vec<Fullness>>,
    /// The target of each eviction in a state history.
    pub evictions: Fact<Vec<Seen<String>>>,
    /// The files and default layouts that have one stripe.
    pub single_stripes: Fact<Vec<Seen<SingleStripe>>>,
    /// Directories that `lfs getdirstripe` shows on one MDT.
    pub single_mdt: Vec<Seen<String>>,
    /// The sizes of the client's RPCs.
    pub rpcs: Fact<Rpcs>,
    /// Tunables that are set below their defaults.
    pub low_tunables: Fact<Vec<Seen<LowTunable>>>,
    /// The client's metadata calls, against the data that it moved.
    pub calls: Fact<Calls>,
    /// How many LNet interfaces do RDMA.
    pub rdma_rails: Fact<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Fullness {
    /// The mount point.
    pub mount: String,
    /// The fullest targets, up to eight, from the fullest down.
    pub targets: Vec<Seen<TargetUse>>,
    /// The percentage in use of the fullest, for a rule to test without reading the rest.
    pub most: u64,
    /// The mean percentage in use of the OSTs.
    pub mean: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct TargetUse {
    /// The target's name.
    pub name: String,
    /// How much of it is in use.
    pub percent: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SingleStripe {
    /// The file or directory.
    pub path: String,
    /// Whether this is a directory's default layout.
    pub is_default: bool,
    /// The file's size, rounded, or none where no listing shows it.
    pub gib: Fact<Option<f64>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Rpcs {
    /// How many were counted.
    pub count: u64,
    /// The share with fewer than 256 pages.
    pub small_percent: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LowTunable {
    /// The parameter's name.
    pub name: &'static str,
    /// What it is set to.
    pub value: u64,
    /// Its default in the client's release.
    pub default: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Calls {
    /// How many metadata calls were counted.
    pub metadata: u64,
    /// The data moved for each of them.
    pub kib_each: u64,
}

/// More than a report would name.
const MAX_TARGETS: usize = 8;

impl LustreTuning {
    pub fn new(host: &Observations, is_mounted: bool) -> LustreTuning {
        let version = host.latest(|params: &LustreParams| params.version.clone());
        let layouts = || host.all::<Layouts>().map(|layouts| layouts.model);
        let evictions = host.all::<TargetStates>().flat_map(|states| states.model.evictions.iter().cloned());
        let rails = lustre::interfaces(host).filter(|(lnet, _)| lnet.whole).map(|(_, all)| {
            let rdma: Vec<_> = all.into_iter().filter(|one| one.network.is_rdma()).collect();
            Fact::known(rdma.len(), rdma.iter().map(|one| one.nid.span.clone()))
        });
        LustreTuning {
            in_use: is_mounted
                || host.has::<Lnet>()
                || host.has::<LnetPeers>()
                || host.has::<TargetStates>()
                || host.has::<LustreParams>()
                || host.has::<Layouts>(),
            space: fullness(host, Resource::Space),
            inodes: fullness(host, Resource::Inodes),
            evictions: if host.has::<TargetStates>() {
                Fact::plain(evictions.collect())
            } else {
                Fact::Unknown(TargetStates::KIND)
            },
            single_stripes: single_stripes(host),
            single_mdt: layouts()
                .flat_map(|layouts| &layouts.directories)
                .filter(|directory| directory.1 < 2)
                .map(|directory| directory.with(directory.0.clone()))
                .collect(),
            rpcs: rpcs(host),
            low_tunables: low_tunables(host, version.value()),
            calls: calls(host),
            rdma_rails: rails.unwrap_or(Fact::Unknown(Lnet::KIND)),
            version,
        }
    }
}

fn fullness(host: &Observations, resource: Resource) -> Fact<Vec<Fullness>> {
    let mut mounts: BTreeMap<&str, BTreeMap<&str, Seen<u64>>> = BTreeMap::new();
    for usage in
        host.all::<LfsDf>().flat_map(|df| &df.model.targets).filter(|usage| usage.resource == resource)
    {
        mounts.entry(&usage.value.mount).or_default().insert(&usage.value.target, usage.with(usage.percent));
    }
    let summarise = |(mount, targets): (&&str, &BTreeMap<&str, Seen<u64>>)| {
        let each = targets
            .iter()
            .map(|(name, used)| used.with(TargetUse { name: (*name).into(), percent: used.value }));
        let mut targets: Vec<_> = each.collect();
        targets.sort_by_key(|target| std::cmp::Reverse(target.percent));
        let osts = || targets.iter().filter(|target| target.name.contains("-OST"));
        let mean =
            osts().map(|target| target.percent).fold(0, u64::saturating_add) / osts().count().max(1) as u64;
        targets.truncate(MAX_TARGETS);
        Fullness {
            mount: (*mount).to_owned(),
            most: targets.first().map_or(0, |target| target.percent),
            mean,
            targets,
        }
    };
    if mounts.is_empty() {
        Fact::Unknown(LfsDf::KIND)
    } else {
        Fact::plain(mounts.iter().map(summarise).collect())
    }
}

fn single_stripes(host: &Observations) -> Fact<Vec<Seen<SingleStripe>>> {
    let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
    let sizes: BTreeMap<String, _> = host
        .all::<LargeFiles>()
        .flat_map(|list| &list.model.files)
        .map(|file| (name(&file.0), file))
        .collect();
    let latest: BTreeMap<&str, _> = host
        .all::<Layouts>()
        .flat_map(|list| &list.model.files)
        .map(|file| (&file.value.path[..], file))
        .collect();
    let single = latest.values().filter(|file| file.stripes == 1).map(|file| {
        let size = sizes.get(&name(&file.path));
        let gib = size.map_or(Fact::plain(None), |size| size.with(Some(size.1.round())).into());
        file.with(SingleStripe { path: file.path.clone(), is_default: file.is_default, gib })
    });
    if latest.is_empty() { Fact::Unknown(Layouts::KIND) } else { Fact::plain(single.collect()) }
}

fn rpcs(host: &Observations) -> Fact<Rpcs> {
    let buckets = || host.all::<LustreParams>().flat_map(|params| &params.model.rpc_sizes);
    let below = |pages| {
        buckets().filter(|bucket| bucket.0 < pages).map(|bucket| bucket.1).fold(0, u64::saturating_add)
    };
    let count = below(u64::MAX);
    let rpcs = Rpcs { count, small_percent: below(256).saturating_mul(100) / count.max(1) };
    Fact::of(
        buckets().max_by_key(|bucket| bucket.1).map(|commonest| commonest.with(rpcs)),
        LustreParams::KIND,
    )
}

fn calls(host: &Observations) -> Fact<Calls> {
    let all = || host.all::<LustreParams>().map(|params| params.model);
    let counts = || all().flat_map(|params| &params.metadata_calls);
    let metadata = counts().map(|count| count.value).fold(0, u64::saturating_add);
    let bytes = all().flat_map(|params| &params.data_bytes).map(|sum| sum.value).fold(0, u64::saturating_add);
    let calls = Calls { metadata, kib_each: bytes / metadata.max(1) / 1024 };
    Fact::of(counts().max_by_key(|count| count.value).map(|most| most.with(calls)), LustreParams::KIND)
}

/// The default on a node with as much memory as a GPU server has. With no version shown the
/// release is taken to be one that can do GDS.
fn default_of(tunable: Tunable, version: Option<&Version>) -> u64 {
    let is_before = |minor| version.is_some_and(|version| version.is_before(&[2, minor]));
    match tunable {
        Tunable::RpcsInFlight => 8,
        Tunable::PagesPerRpc if is_before(10) => 256,
        Tunable::PagesPerRpc => 1024,
        Tunable::DirtyMb if is_before(12) => 32,
        Tunable::DirtyMb => 2000,
        Tunable::ReadAheadMb | Tunable::ReadAheadPerFileMb if is_before(14) => 64,
        Tunable::ReadAheadMb => 1024,
        Tunable::ReadAheadPerFileMb => 256,
    }
}

/// The last value shown of each tunable.
pub fn tunables(host: &Observations) -> BTreeMap<Tunable, Seen<u64>> {
    let all = host.all::<LustreParams>().flat_map(|params| &params.model.tunables);
    all.map(|set| (set.0, set.with(set.1))).collect()
}

fn low_tunables(host: &Observations, version: Option<&Version>) -> Fact<Vec<Seen<LowTunable>>> {
    let all = tunables(host);
    let judged = all.iter().map(|(tunable, set)| {
        set.with(LowTunable {
            name: tunable.parameter(),
            value: set.value,
            default: default_of(*tunable, version),
        })
    });
    let low = judged.filter(|tunable| tunable.value.value < tunable.default).collect();
    if all.is_empty() { Fact::Unknown(LustreParams::KIND) } else { Fact::plain(low) }
}
