//! `nvme list-subsys`: how each NVMe controller is attached.

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::tokens::number;
use crate::artifacts::{Checked, Format, Info, PciAddress, Probe, Reader};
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
    pub transport: NvmeTransport,
    pub pci: Option<PciAddress>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NvmeTransport {
    Pcie,
    Rdma,
    Tcp,
    Fc,
}

impl Format for NvmeSubsystems {
    const INFO: &'static Info = &Info {
        name: "nvme-subsystems",
        title: "nvme list-subsys",
        markers: &["- NQN="],
        asked_by: &["nvme list-subsys"],
        probes: &[Probe::node("nvme list-subsys")],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut controllers = Vec::new();
        let mut subsystem = None;
        for line in section.content() {
            match line.trimmed().strip_prefix("nvme-subsys") {
                Some(rest) => subsystem = number(rest),
                None => controllers.extend(controller(line.trimmed(), subsystem).map(|c| out.seen(line, c))),
            }
        }
        out.emit(NvmeSubsystems { controllers });
    }
}

fn controller(text: &str, subsystem: Option<u64>) -> Option<Controller> {
    let mut words = text.strip_prefix("+- nvme")?.split_whitespace();
    let number = number(words.next()?)?;
    let transport = match words.next()? {
        "pcie" => NvmeTransport::Pcie,
        "rdma" => NvmeTransport::Rdma,
        "tcp" => NvmeTransport::Tcp,
        "fc" => NvmeTransport::Fc,
        _ => return None,
    };
    Some(Controller { subsystem, number, transport, pci: words.next().and_then(PciAddress::parse) })
}
