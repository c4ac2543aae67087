//! PCIe errors that the kernel logged, whether it recovered from them, and whose path they are on.

use schemars::JsonSchema;
use serde::Serialize;

use super::fabric::Role;
use super::ports::{Ports, uses_rdma};
use super::tree::Tree;
use crate::artifacts::log::{KernelLog, Known};
use crate::artifacts::pci::Kind;
use crate::artifacts::{Format, PciAddress};
use crate::facts::kernel_log::{Event, events};
use crate::facts::path::PathFacts;
use crate::facts::targets::Interest;
use crate::placement::Observations;
use crate::source::{Fact, Storage};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PcieError {
    /// The device that reported it.
    pub address: PciAddress,
    /// That device's driver.
    pub driver: String,
    /// How bad the hardware says that it is.
    pub gravity: Gravity,
    /// How often it was logged.
    pub count: u64,
    /// Whether the kernel logged a successful recovery after the last time, and lost no drive in it.
    pub is_recovered: bool,
    /// Whether the device, or one below it, carries this path's data.
    pub role: Role,
    /// Whether it is a port of which the bundle does not show what lies below.
    pub is_unplaced: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Gravity {
    Corrected,
    NonFatal,
    Fatal,
}

/// A card that an error affects.
type Card = (PciAddress, Kind);

/// The errors of each path. One that may still block is listed with every path of interest that it may
/// be on, and any other once, with the path at `first`.
pub fn errors(
    (paths, ties, first): (&[PathFacts], &[Vec<usize>], Option<usize>),
    ports: &Ports,
    tree: &Tree,
    host: &Observations,
) -> Vec<Fact<Vec<Fact<PcieError>>>> {
    if !host.has::<KernelLog>() {
        return vec![Fact::Unknown(KernelLog::KIND); paths.len()];
    }
    let mut lists = vec![Vec::new(); paths.len()];
    let (recoveries, losses) = (events(host, Known::PcieRecovery), events(host, Known::NvmeLost));
    for event in events(host, Known::PcieError) {
        let Some(address) = PciAddress::parse(event.field("address")) else { continue };
        let cards = cards_at(address, event.field("driver"), tree);
        let deciding = (0..paths.len()).filter(|at| paths[*at].interest != Interest::Other);
        let role_on = |at: usize| match &cards {
            Some(cards) => {
                cards.iter().filter_map(|card| role(*card, &paths[at], &ties[at], ports, tree)).min()
            }
            None => Some(Role::Unknown),
        };
        let roles: Vec<(usize, Role)> = deciding.filter_map(|at| Some((at, role_on(at)?))).collect();
        let Some(nearest) = roles.iter().map(|(_, role)| *role).min() else { continue };
        let recovery = recovery(&event, address, &recoveries, tree);
        // The kernel calls a recovery successful even if it gave a drive up along the way.
        let loss = losses
            .iter()
            .find(|loss| event.is_before(loss) && recovery.is_some_and(|end| loss.is_before(end)));
        let error = PcieError {
            address,
            driver: event.field("driver").to_owned(),
            gravity: gravity(event.field("severity")),
            count: event.hits.count,
            is_recovered: loss.is_none() && recovery.is_some_and(|one| one.field("outcome") == "successful"),
            role: nearest,
            is_unplaced: cards.is_none(),
        };
        let may_block = error.gravity == Gravity::Fatal && !error.is_recovered && cards.is_some();
        let listed: Vec<(usize, Role)> = if may_block && nearest != Role::Unused {
            roles.into_iter().filter(|(_, role)| *role != Role::Unused).collect()
        } else {
            Vec::from_iter(first.map(|at| (at, nearest)))
        };
        for (at, role) in listed {
            let outcome = loss.or(recovery).map(|one| one.hits.last.clone());
            lists[at].push(event.shows(PcieError { role, ..error.clone() }).citing(outcome));
        }
    }
    lists.into_iter().map(Fact::plain).collect()
}

/// `Corrected` or `Correctable`, `Uncorrected (Non-Fatal)`, or `Uncorrectable (Fatal)`.
fn gravity(severity: &str) -> Gravity {
    match severity {
        _ if severity.contains("(Fatal") => Gravity::Fatal,
        _ if severity.starts_with("Uncorrect") => Gravity::NonFatal,
        _ => Gravity::Corrected,
    }
}

/// The last word on recovery after an error. It is logged by the port above the device, or by the
/// device itself if that is a port.
fn recovery<'a>(
    error: &Event,
    address: PciAddress,
    all: &'a [Event<'a>],
    tree: &Tree,
) -> Option<&'a Event<'a>> {
    let above: Vec<PciAddress> = tree
        .get(&address)
        .into_iter()
        .flat_map(|device| tree.lineage(device))
        .map(|one| *one.address)
        .collect();
    let is_own = |event: &&Event| {
        PciAddress::parse(event.field("address")).is_some_and(|port| above.contains(&port) || port == address)
    };
    let later = || all.iter().filter(|event| error.is_before(event));
    // Where the ports above are not shown, the first outcome after the error is taken for its own.
    let next = later().min_by_key(|event| event.hits.last.line()).filter(|_| above.len() < 2);
    later().filter(is_own).max_by_key(|event| event.hits.last.line()).or(next)
}

/// The cards at or below an address. `None` for a port whose devices are not shown.
fn cards_at(address: PciAddress, driver: &str, tree: &Tree) -> Option<Vec<Card>> {
    let listed = tree.get(&address);
    let kind = match driver {
        "nvidia" => Kind::Gpu,
        "mlx5_core" => Kind::RdmaNic,
        "nvme" => Kind::Nvme,
        "pcieport" => Kind::Bridge,
        _ => return Some(Vec::from_iter(listed.map(|device| (address, device.kind)))),
    };
    if kind != Kind::Bridge {
        return Some(vec![(address, kind)]);
    }
    listed?.buses?;
    let cards =
        [Kind::Gpu, Kind::RdmaNic, Kind::Nic, Kind::Nvme].into_iter().flat_map(|kind| tree.cards(kind));
    let below = cards.filter(|card| tree.lineage(card).any(|above| *above.address == address));
    Some(below.map(|card| (*card.address, card.kind)).collect())
}

/// Whether a card carries a path's data. `None` for one that could carry no storage traffic.
fn role((address, kind): Card, path: &PathFacts, tie: &[usize], ports: &Ports, tree: &Tree) -> Option<Role> {
    let (is_used, own): (bool, Option<Vec<PciAddress>>) = match kind {
        Kind::Gpu => return Some(Role::Carries),
        Kind::Bridge => return None,
        Kind::Nvme => {
            let drives = path.mount.value().and_then(|mount| mount.nvme.as_ref());
            let ways = drives.into_iter().flat_map(|drives| &drives.attachments);
            (
                path.storage.value().is_none_or(|kind| *kind == Storage::Nvme),
                ways.map(|way| way.pci).collect(),
            )
        }
        Kind::RdmaNic | Kind::Nic => {
            (uses_rdma(path), tie.iter().map(|at| ports.all.get(*at)?.pci).collect())
        }
    };
    let is_same_card = |other: &PciAddress| PciAddress { function: address.function, ..*other } == address;
    Some(match own.filter(|own| !own.is_empty()) {
        Some(own) if is_used && own.iter().any(is_same_card) => Role::Carries,
        _ if kind == Kind::Nic => return None,
        None if is_used && tree.cards(kind).len() > 1 => Role::Unknown,
        None if is_used => Role::Carries,
        _ => Role::Unused,
    })
}
