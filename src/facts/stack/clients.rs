//! What decides GDS on WEKA, Storage Scale and BeeGFS, and what an NFS array offers.

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::Format;
use crate::artifacts::clients::{
    Beegfs, HugePages, Mmdiag, Mmlsconfig, ScaleKey, ScaleSetting, WekaProcesses,
};
use crate::artifacts::nfs::OneFs;
use crate::artifacts::units::{GIB, bytes};
use crate::placement::Observations;
use crate::source::{Fact, Seen, Version};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Clients {
    /// Whether there is output of Storage Scale's mmdiag or mmlsconfig.
    pub has_scale: bool,
    /// The first of the settings that GDS needs which is off for this node, or for every node.
    pub scale_off: Fact<Option<&'static str>>,
    /// Storage Scale's `minReleaseLevel`.
    pub scale_release: Fact<Version>,
    /// The node's page pool, or else the largest that any node is given.
    pub pagepool_gib: Fact<f64>,
    /// How many huge pages the node has.
    pub huge_pages: Fact<u64>,
    /// Whether any WEKA frontend process uses RDMA.
    pub weka_rdma: Fact<bool>,
    /// Whether the BeeGFS client is set to use RDMA.
    pub beegfs_allows_rdma: Fact<bool>,
    /// One item for each BeeGFS server that is not reached over RDMA. Each is false.
    pub beegfs_servers_on_tcp: Fact<Vec<Seen<bool>>>,
    /// Whether a PowerScale array has NFS over RDMA on.
    pub array_rdma_enabled: Fact<bool>,
    /// Whether any of the array's listed interfaces can do RDMA.
    pub array_rdma_capable: Fact<bool>,
}

/// The running daemon's values where mmdiag shows them, or else each that some node may have.
pub fn scale_values<'a>(
    key: ScaleKey,
    host: &Observations<'a>,
    site: &Observations<'a>,
) -> Vec<&'a Seen<ScaleSetting>> {
    let for_node = |settings: &'a [Seen<ScaleSetting>]| {
        Some(settings.iter().filter(|setting| setting.key == key).collect::<Vec<_>>())
            .filter(|for_node| !for_node.is_empty())
    };
    let running = host.all::<Mmdiag>().rev().find_map(|config| for_node(&config.model.settings));
    running
        .or_else(|| site.all::<Mmlsconfig>().rev().find_map(|config| for_node(&config.model.settings)))
        .unwrap_or_default()
}

impl Clients {
    pub fn new(host: &Observations, site: &Observations) -> Clients {
        let values = |key| scale_values(key, host, site);
        let pools = values(ScaleKey::Pagepool)
            .into_iter()
            .filter_map(|pool| Some(pool.with(bytes(&pool.value.value)? / GIB)));
        let release = values(ScaleKey::Release).into_iter().find_map(|level| {
            Some(level.with(Version::parse(&level.value.value).filter(|version| version.precision() > 2)?))
        });
        let servers = host.all::<Beegfs>().rfind(|client| !client.servers.is_empty());
        let frontends = site.all::<WekaProcesses>().flat_map(|list| &list.model.frontends);
        let interfaces = site.all::<OneFs>().flat_map(|array| &array.model.interfaces);
        let capable = interfaces.filter_map(|interface| interface.rdma_capable.clone());
        Clients {
            has_scale: host.has::<Mmdiag>() || site.has::<Mmlsconfig>(),
            scale_off: scale_off(host, site),
            scale_release: Fact::of(release, Mmlsconfig::KIND),
            pagepool_gib: Fact::of(pools.max_by(|a, b| a.total_cmp(b)), Mmlsconfig::KIND),
            huge_pages: host.latest(|pages: &HugePages| Some(pages.total.clone())),
            weka_rdma: Fact::of(
                frontends.max_by_key(|one| one.rdma).map(|one| one.with(one.rdma)),
                WekaProcesses::KIND,
            ),
            beegfs_allows_rdma: host.latest(|client: &Beegfs| client.use_rdma.clone()),
            beegfs_servers_on_tcp: servers.map_or(Fact::Unknown(Beegfs::KIND), |client| {
                Fact::plain(client.servers.iter().filter(|rdma| !rdma.value).cloned().collect())
            }),
            array_rdma_enabled: site.latest(|array: &OneFs| array.rdma_enabled.clone()),
            array_rdma_capable: Fact::of(capable.max_by_key(|capable| capable.value), OneFs::KIND),
        }
    }
}

fn scale_off(host: &Observations, site: &Observations) -> Fact<Option<&'static str>> {
    let whole = site.all::<Mmlsconfig>().rev().find_map(|config| config.whole.clone());
    let is_off = |setting: &&Seen<ScaleSetting>| {
        matches!(&setting.value.value[..], "disable" | "disabled" | "no" | "0")
    };
    let mut known = Fact::plain(None);
    for key in [ScaleKey::Rdma, ScaleKey::Gds, ScaleKey::RdmaSend] {
        let values = scale_values(key, host, site);
        match (values.first(), &whole) {
            (Some(first), _)
                if values.iter().all(is_off) && (whole.is_some() || values.iter().any(|one| one.common)) =>
            {
                return first.with(Some(key.name())).into();
            }
            // The first two are off by default.
            (None, Some(listing)) if key != ScaleKey::RdmaSend => {
                return listing.with(Some(key.name())).into();
            }
            (None, None) if key != ScaleKey::RdmaSend => known = Fact::Unknown(Mmlsconfig::KIND),
            _ => {}
        }
    }
    known
}
