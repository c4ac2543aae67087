//! WEKA's processes, and the huge pages that its client needs.

use serde::Serialize;

use crate::artifacts::tokens::number;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct WekaProcesses {
    /// Only these serve a client's I/O. Management processes always say UDP.
    pub frontends: Vec<Seen<Frontend>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Frontend {
    pub host: String,
    pub rdma: bool,
}

impl Format for WekaProcesses {
    const INFO: &'static Info = &Info {
        name: "weka-processes",
        title: "weka cluster processes",
        markers: &["  FRONTEND "],
        probes: &[Probe::by_hand("weka cluster processes")],
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut lines = section.content().skip_while(|line| !line.text.contains("HOSTNAME"));
        // Titles hold single spaces, and two or more part the columns.
        let titles =
            lines.next().map(|header| header.text.split("  ").map(str::trim).filter(|t| !t.is_empty()));
        let Some(column) = titles.and_then(|mut titles| titles.position(|title| title == "HOSTNAME")) else {
            return;
        };
        let frontend = |text: &str| {
            let host = text.split_whitespace().nth(column)?.to_owned();
            text.contains("FRONTEND").then(|| Frontend { host, rdma: text.contains("RDMA") })
        };
        let frontends = lines.filter_map(|line| Some(out.seen(line, frontend(&line.text)?))).collect();
        out.emit(WekaProcesses { frontends });
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct HugePages {
    pub total: Seen<u64>,
}

impl Format for HugePages {
    const INFO: &'static Info = &Info {
        name: "huge-pages",
        title: "Huge pages in /proc/meminfo",
        markers: &["HugePages_Total:"],
        probes: &[Probe::node("grep Huge /proc/meminfo")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let count = |text: &str| number(text.strip_prefix("HugePages_Total:")?);
        if let Some(total) = section.content().find_map(|line| Some(out.seen(line, count(line.trimmed())?))) {
            out.emit(HugePages { total });
        }
    }
}
