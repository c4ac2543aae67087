//! `nvidia-smi topo -m`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Topology {
    /// RDMA device names, where the legend gives them.
    pub nics: Vec<String>,
    /// Each GPU with its distance to each of the NICs.
    pub gpus: Vec<Seen<(String, Vec<Distance>)>>,
}

/// Nearest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Distance {
    /// PIX or PXB: traffic need not reach the CPU.
    Switch,
    /// PHB or NODE.
    Socket,
    /// SYS.
    OtherSocket,
}

impl Format for Topology {
    const INFO: &'static Info = &Info {
        name: "gpu-topology",
        title: "nvidia-smi topo -m",
        markers: &["CPU Affinity"],
        asked_by: &["nvidia-smi topo"],
        probes: &[Probe::node("nvidia-smi topo -m")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut lines = section.content().skip_while(|line| !line.text.contains("CPU Affinity"));
        let Some(header) = lines.next() else { return };
        let columns: Vec<&str> =
            header.text.split_whitespace().take_while(|title| *title != "CPU").take(256).collect();
        let gpu_count = columns.iter().take_while(|title| title.contains("GPU")).count();
        let legend: BTreeMap<&str, &str> = section
            .content()
            .filter_map(|line| line.key_value())
            .filter(|(key, _)| key.starts_with("NIC"))
            .collect();
        let nics: Vec<String> = columns
            .iter()
            .skip(gpu_count)
            .map(|title| (*legend.get(title).unwrap_or(title)).to_owned())
            .collect();
        let row = |text: &str| {
            let mut cells = text.split_whitespace();
            let gpu = cells.next().filter(|name| name.starts_with("GPU"))?;
            let distances: Vec<_> = cells.skip(gpu_count).take(nics.len()).map_while(distance).collect();
            (distances.len() == nics.len()).then(|| (gpu.to_owned(), distances))
        };
        let gpus = lines.map_while(|line| Some(out.seen(line, row(&line.text)?))).collect();
        out.emit(Topology { nics, gpus });
    }
}

fn distance(cell: &str) -> Option<Distance> {
    Some(match cell {
        "PIX" | "PXB" => Distance::Switch,
        "PHB" | "NODE" | "C2C" => Distance::Socket,
        "SYS" | "SOC" => Distance::OtherSocket,
        _ => return None,
    })
}
