//! A PCI function, as far as it bears on the path from storage to a GPU.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::PciAddress;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Device {
    pub address: Seen<PciAddress>,
    pub kind: Kind,
    pub name: String,
    /// The first and the last bus below a bridge.
    pub buses: Option<(u8, u8)>,
    /// Whether its link registers describe the link below it, as a root or downstream port's do.
    pub faces_down: bool,
    pub capable: Option<Seen<Link>>,
    pub current: Option<Seen<Link>>,
    /// Whether ACS sends peer-to-peer traffic upwards.
    pub redirects: Option<Seen<bool>>,
    pub numa_node: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Bridge,
    Gpu,
    RdmaNic,
    Nic,
    Nvme,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Link {
    pub gigatransfers: f64,
    pub lanes: u64,
}

impl Device {
    pub(super) fn new(address: Seen<PciAddress>, kind: Kind, name: &str) -> Device {
        // The marketing name stands in the last brackets that do not hold ids.
        let name = name.split(" (rev ").next().unwrap_or(name).split(" (prog-if").next().unwrap_or(name);
        let is_ids = |text: &str| text.len() == 9 && text.contains(':');
        let bracketed =
            name.rsplit('[').filter_map(|part| Some(part.split_once(']')?.0)).find(|t| !is_ids(t));
        let name = bracketed.filter(|_| kind != Kind::Nvme).unwrap_or(name).chars().take(80).collect();
        Device {
            address,
            kind,
            name,
            buses: None,
            faces_down: false,
            capable: None,
            current: None,
            redirects: None,
            numa_node: None,
        }
    }
}

impl Kind {
    pub(super) fn of_class(class: &str, name: &str) -> Option<Kind> {
        let is = |starts: &[&str]| starts.iter().any(|start| class.starts_with(start));
        if is(&["PCI bridge"]) {
            Some(Kind::Bridge)
        } else if is(&["3D controller", "VGA compatible"]) {
            (name.contains("NVIDIA") || name.contains("10de:")).then_some(Kind::Gpu)
        } else if is(&["Non-Volatile memory"]) {
            Some(Kind::Nvme)
        } else if is(&["Infiniband controller", "Ethernet controller"]) {
            Some(if is(&["Infiniband"]) || does_rdma(name) { Kind::RdmaNic } else { Kind::Nic })
        } else {
            None
        }
    }

    /// `lspci -tv` prints no class, so the name has to tell.
    pub(super) fn of_name(name: &str) -> Option<Kind> {
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if name.starts_with("NVIDIA") {
            // NVSwitches are 1af1 and 22a3.
            (!has(&["Audio", "USB", "Switch", "1af1", "22a3"])).then_some(Kind::Gpu)
        } else if has(&["NVMe", "SSD"]) && !has(&["RAID"]) {
            Some(Kind::Nvme)
        } else if does_rdma(name) && !has(&["Management", "Bridge"]) {
            Some(Kind::RdmaNic)
        } else {
            has(&["Ethernet", "network"]).then_some(Kind::Nic)
        }
    }
}

fn does_rdma(name: &str) -> bool {
    ["Mellanox", "15b3:", "RDMA", "Elastic Fabric"].iter().any(|word| name.contains(word))
}

impl Link {
    pub fn of_generation(generation: u64, lanes: u64) -> Option<Link> {
        let speeds = [2.5, 5.0, 8.0, 16.0, 32.0, 64.0];
        let gigatransfers = *speeds.get(usize::try_from(generation).ok()?.checked_sub(1)?)?;
        Some(Link { gigatransfers, lanes })
    }

    /// The best that two ends can agree on.
    pub fn meet(self, other: Link) -> Link {
        Link {
            gigatransfers: self.gigatransfers.min(other.gigatransfers),
            lanes: self.lanes.min(other.lanes),
        }
    }

    /// One direction, after line coding and before packet overhead.
    pub fn gib_per_second(self) -> f64 {
        let coding = if self.gigatransfers < 8.0 { 0.8 } else { 128.0 / 130.0 };
        self.gigatransfers * 1e9 * coding * self.lanes as f64 / 8.0 / crate::artifacts::units::GIB
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} GT/s x{}", self.gigatransfers, self.lanes)
    }
}
