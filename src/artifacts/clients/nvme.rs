//! How each NVMe controller is attached, from `nvme list-subsys`, `nvme list -v` or sysfs.

use std::collections::BTreeMap;
use std::net::IpAddr;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::artifacts::attributes::{self, Attribute};
use crate::artifacts::json::{self, Places};
use crate::artifacts::tokens::number;
use crate::artifacts::{Format, Info, PciAddress, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct NvmeSubsystems {
    pub controllers: Vec<Seen<Controller>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Controller {
    /// The N of `nvme-subsysN`, which names the block devices under native multipath.
    pub subsystem: Option<u64>,
    pub number: u64,
    pub state: Option<ControllerState>,
    #[serde(flatten)]
    pub attachment: Attachment,
}

/// The way from the host to one controller.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Attachment {
    pub transport: NvmeTransport,
    pub pci: Option<PciAddress>,
    /// The address of the target on an IP fabric.
    pub target: Option<IpAddr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NvmeTransport {
    Pcie,
    Rdma,
    Tcp,
    Fc,
    /// A target in the same kernel.
    Loop,
}

/// Whether a controller takes requests. The best comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ControllerState {
    Live,
    /// It is being connected or reset, and requests wait meanwhile.
    Recovering,
    /// The kernel has given it up.
    Dead,
}

impl ControllerState {
    fn parse(word: &str) -> Option<ControllerState> {
        match word {
            "live" => Some(ControllerState::Live),
            "connecting" | "resetting" => Some(ControllerState::Recovering),
            "dead" | "deleting" => Some(ControllerState::Dead),
            _ => None,
        }
    }
}

impl NvmeTransport {
    fn parse(word: &str) -> Option<NvmeTransport> {
        if word == "pcie" { Some(NvmeTransport::Pcie) } else { NvmeTransport::of_fabric(word) }
    }

    pub(in crate::artifacts) fn of_fabric(word: &str) -> Option<NvmeTransport> {
        match word {
            "rdma" => Some(NvmeTransport::Rdma),
            "tcp" => Some(NvmeTransport::Tcp),
            "fc" => Some(NvmeTransport::Fc),
            "loop" => Some(NvmeTransport::Loop),
            _ => None,
        }
    }

    /// Whether its driver can move data to a GPU.
    pub fn can_be_direct(self) -> bool {
        matches!(self, NvmeTransport::Pcie | NvmeTransport::Rdma)
    }
}

impl Attachment {
    /// `address` is a PCI address, or a list such as `traddr=192.0.2.8,trsvcid=4420`.
    fn new(transport: NvmeTransport, address: &str) -> Attachment {
        let words = || address.split([' ', ',']);
        Attachment {
            transport,
            pci: words().find_map(|word| PciAddress::parse(word.trim_start_matches("traddr="))),
            target: words().find_map(|word| word.strip_prefix("traddr=")?.parse().ok()),
        }
    }
}

impl Format for NvmeSubsystems {
    const INFO: &'static Info = &Info {
        name: "nvme-subsystems",
        title: "NVMe controllers: nvme list-subsys, nvme list -v, and their transport in sysfs",
        markers: &["- NQN=", " TxPort ", "/transport", "\"Subsystems\""],
        asked_by: &["nvme list-subsys", "/transport"],
        probes: &[
            Probe::node("nvme list-subsys"),
            Probe::node(
                "grep -sH . /sys/block/nvme*/device/transport /sys/block/nvme*/device/address /sys/block/nvme*/device/state",
            ),
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut controllers = in_sysfs(section, out);
        let mut places = Places::of("Transport", &section.lines);
        let mut in_document = Vec::new();
        if let Some(document) = json::document(&section.lines, "Subsystems") {
            in_json(&document, None, &mut in_document);
        }
        for (transport, controller) in in_document {
            controllers.extend(places.take(&transport).map(|line| out.seen(line, controller)));
        }
        let mut subsystem = None;
        for line in section.content() {
            match line.trimmed().strip_prefix("nvme-subsys") {
                Some(rest) => subsystem = number(rest),
                None => controllers.extend(listed(line.trimmed(), subsystem).map(|one| out.seen(line, one))),
            }
        }
        out.emit(NvmeSubsystems { controllers });
    }
}

/// `+- nvme5 rdma ADDRESS live`, or `nvme5 SERIAL MODEL FIRMWARE rdma ADDRESS nvme-subsys5 ...`
fn listed(text: &str, heading: Option<u64>) -> Option<Controller> {
    let own = text.split_once(" nvme-subsys").and_then(|(_, rest)| number(rest));
    let row = text.strip_prefix("+- ").or(own.map(|_| text))?;
    let (name, rest) = row.split_once(' ')?;
    Some(Controller {
        subsystem: own.or(heading),
        number: name.strip_prefix("nvme")?.parse().ok()?,
        state: rest.split(' ').find_map(ControllerState::parse).filter(|_| own.is_none()),
        // A serial number or a model comes first, and can be any word.
        attachment: Attachment::new(rest.rsplit(' ').find_map(NvmeTransport::parse)?, rest),
    })
}

/// Adds the controllers at any depth of nvme-cli's JSON, each with its transport as it is written.
fn in_json(value: &Value, subsystem: Option<u64>, found: &mut Vec<(String, Controller)>) {
    let text = |key: &str| value.get(key)?.as_str();
    let name = text("Name").or(text("Controller")).or(text("Subsystem")).unwrap_or_default();
    let subsystem = name.strip_prefix("nvme-subsys").and_then(number).or(subsystem);
    let controller = || {
        let attachment =
            Attachment::new(NvmeTransport::parse(text("Transport")?)?, text("Address").unwrap_or_default());
        let state = text("State").and_then(ControllerState::parse);
        Some(Controller { subsystem, number: name.strip_prefix("nvme")?.parse().ok()?, state, attachment })
    };
    found.extend(text("Transport").map(str::to_owned).zip(controller()));
    let fields = value.as_object().into_iter().flat_map(|object| object.values());
    fields.chain(value.as_array().into_iter().flatten()).for_each(|child| in_json(child, subsystem, found));
}

/// The `transport`, `address` and `state` files of controllers, by whichever link they were reached.
fn in_sysfs(section: &Section, out: &mut Reader) -> Vec<Seen<Controller>> {
    let file = out.file().clone();
    let files: BTreeMap<_, Attribute> =
        attributes::read(section, &file).filter_map(|one| Some(((owner(&one)?, one.name()), one))).collect();
    let mut controllers = Vec::new();
    for ((owner, _), one) in files.iter().filter(|((_, name), _)| *name == "transport") {
        let Some(transport) = NvmeTransport::parse(one.value) else { continue };
        let mut beside = |name| files.get(&(*owner, name)).map(|other| out.seen(other.line, other.value));
        let attachment = Attachment::new(transport, beside("address").map_or("", |address| address.value));
        let state = beside("state").and_then(|word| Some(word.with(ControllerState::parse(word.value)?)));
        let controller =
            Controller { subsystem: owner.0, number: owner.1, state: state.as_deref().copied(), attachment };
        let listed = out.seen(one.line, controller.clone());
        // What is wrong with a controller that is not live is its state.
        let ailing = state.filter(|state| state.value != ControllerState::Live);
        controllers.push(ailing.map_or(listed, |state| state.with(controller)));
    }
    controllers
}

/// The subsystem and the controller in a path. A folder is `nvme5` for a controller, `nvme5n1` for
/// its namespace, and `nvme5c6n1` for the way to a namespace of subsystem 5 through controller 6.
fn owner(attribute: &Attribute) -> Option<(Option<u64>, u64)> {
    let name = attribute.below("block").or(attribute.below("nvme"))?.strip_prefix("nvme")?;
    match name.split_once('c') {
        Some((subsystem, rest)) => Some((number(subsystem), number(rest)?)),
        None => Some((None, number(name)?)),
    }
}
