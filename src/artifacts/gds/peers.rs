//! /proc/driver/nvidia-fs/peer_affinity and peer_distance: how far each GPU is from its peers.

use serde::Serialize;

use crate::artifacts::{Checked, Format, Info, PciAddress, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct PeerAffinity {
    pub gpus: Vec<Seen<Affinity>>,
}

/// A GPU's DMA mappings, counted while peer statistics were on.
#[derive(Debug, Clone, Serialize)]
pub struct Affinity {
    pub gpu: PciAddress,
    pub total: u64,
    pub cross_root_port: u64,
}

impl Format for PeerAffinity {
    const INFO: &'static Info = &Info {
        name: "peer-affinity",
        title: "/proc/driver/nvidia-fs/peer_affinity",
        markers: &["GPU :"],
        asked_by: &["nvidia-fs/peer_affinity"],
        probes: &[Probe::node("cat /proc/driver/nvidia-fs/peer_affinity")],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let affinity = |text: &str| {
            let (gpu, columns) = text.strip_prefix("GPU :")?.rsplit_once(':')?;
            let columns: Vec<u64> =
                columns.split_whitespace().map(|n| n.parse().ok()).collect::<Option<_>>()?;
            // The width is a build option, and only the last column has a fixed meaning.
            let cross_root_port = *columns.last().filter(|_| columns.len() > 8)?;
            let total = columns.into_iter().fold(0, u64::saturating_add);
            Some(Affinity { gpu: PciAddress::parse(gpu.trim())?, total, cross_root_port })
        };
        let whole = section.content().filter(|line| !line.unterminated || line.text.split(' ').count() > 34);
        let gpus = whole.filter_map(|line| Some(out.seen(line, affinity(line.trimmed())?))).collect();
        out.emit(PeerAffinity { gpus });
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct PeerDistance {
    pub pairs: Vec<Seen<Pair>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Pair {
    pub gpu: PciAddress,
    pub peer: PciAddress,
    /// Under 127 the two share a root port. From 255 they are on different NUMA nodes.
    pub distance: u64,
    pub class: PeerClass,
    /// DMA mappings, counted while peer statistics were on.
    pub mappings: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PeerClass {
    Network,
    Nvme,
    Other,
}

impl Format for PeerDistance {
    const INFO: &'static Info = &Info {
        name: "peer-distance",
        title: "/proc/driver/nvidia-fs/peer_distance",
        markers: &["p2pdist"],
        asked_by: &["nvidia-fs/peer_distance"],
        probes: &[Probe::node("cat /proc/driver/nvidia-fs/peer_distance")],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut lines = section.content().skip_while(|line| !line.text.contains("p2pdist"));
        let Some(header) = lines.next() else { return };
        // The columns differ between releases.
        let header: Vec<&str> = header.text.split_whitespace().collect();
        let pair = |text: &str| {
            let cell = |name| text.split_whitespace().nth(header.iter().position(|title| *title == name)?);
            let count = |name| match cell(name)?.strip_prefix("0x") {
                Some(hex) => u64::from_str_radix(hex, 16).ok(),
                None => cell(name)?.parse().ok(),
            };
            let class = match cell("class")? {
                "network" => PeerClass::Network,
                "nvme" => PeerClass::Nvme,
                _ => PeerClass::Other,
            };
            let (gpu, peer) = (PciAddress::parse(cell("gpu")?)?, PciAddress::parse(cell("peer")?)?);
            Some(Pair { gpu, peer, distance: count("p2pdist")?, class, mappings: count("np2p") })
        };
        let pairs = lines.filter_map(|line| Some(out.seen(line, pair(&line.text)?))).collect();
        out.emit(PeerDistance { pairs });
    }
}
