//! Storage Scale's configuration: the cluster's in mmlsconfig, and one daemon's in mmdiag.

use serde::Serialize;

use crate::artifacts::{Checked, Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct ScaleSetting {
    pub key: ScaleKey,
    pub value: String,
    /// Whether it holds for every node. Which nodes are in a class is not shown.
    pub common: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScaleKey {
    Gds,
    Rdma,
    RdmaSend,
    Ports,
    Pagepool,
    Release,
}

impl ScaleKey {
    const ALL: [ScaleKey; 6] = [
        ScaleKey::Gds,
        ScaleKey::Rdma,
        ScaleKey::RdmaSend,
        ScaleKey::Ports,
        ScaleKey::Pagepool,
        ScaleKey::Release,
    ];

    pub fn name(self) -> &'static str {
        match self {
            ScaleKey::Gds => "verbsGPUDirectStorage",
            ScaleKey::Rdma => "verbsRdma",
            ScaleKey::RdmaSend => "verbsRdmaSend",
            ScaleKey::Ports => "verbsPorts",
            ScaleKey::Pagepool => "pagepool",
            ScaleKey::Release => "minReleaseLevel",
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Mmlsconfig {
    pub settings: Vec<Seen<ScaleSetting>>,
    /// The heading of a listing that is all there, in which an absent key has its default.
    pub whole: Option<Seen<bool>>,
}

impl Format for Mmlsconfig {
    const INFO: &'static Info = &Info {
        name: "mmlsconfig",
        title: "mmlsconfig",
        markers: &["Configuration data for cluster", "verbsRdma", "verbsGPUDirect"],
        asked_by: &["mmlsconfig"],
        probes: &[Probe::node("/usr/lpp/mmfs/bin/mmlsconfig").as_root()],
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        if is_mmdiag(section) {
            return;
        }
        let find = |start| section.content().find(|line| line.trimmed().starts_with(start));
        // `adminMode` is the last setting, and the file systems follow it.
        let has_end = find("adminMode").or(find("File systems in cluster")).is_some();
        let is_whole = has_end && !section.is_elided() && !section.is_filtered();
        let whole = find("Configuration data for").filter(|_| is_whole).map(|line| out.seen(line, true));
        let settings = settings(section, out);
        out.emit(Mmlsconfig { settings, whole });
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Mmdiag {
    pub settings: Vec<Seen<ScaleSetting>>,
}

impl Format for Mmdiag {
    const INFO: &'static Info = &Info {
        name: "mmdiag",
        title: "mmdiag --config",
        markers: &["mmdiag: config", "! verbs"],
        asked_by: &["mmdiag"],
        probes: &[
            Probe::node("/usr/lpp/mmfs/bin/mmdiag --config | grep -E 'mmdiag|verbs|pagepool'").as_root()
        ],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        if is_mmdiag(section) {
            let settings = settings(section, out);
            out.emit(Mmdiag { settings });
        }
    }
}

fn is_mmdiag(section: &Section) -> bool {
    Mmdiag::INFO.asking(section).is_some()
        || section.content().any(|line| line.text.contains("mmdiag: config") || line.text.contains("! verbs"))
}

fn settings(section: &Section, out: &mut Reader) -> Vec<Seen<ScaleSetting>> {
    let mut settings = Vec::new();
    let mut common = true;
    for line in section.content().filter(|line| !line.unterminated) {
        let text = line.trimmed().trim_start_matches(['!', '*', ' ']);
        if text.starts_with('[') {
            common = text == "[common]";
        } else if let Some((name, value)) = text.split_once([' ', '\t'])
            && let Some(key) = ScaleKey::ALL.into_iter().find(|key| key.name() == name)
        {
            // Asked for one key, mmlsconfig names the nodes after the value.
            let (value, common) = value.split_once('[').map_or((value, common), |(value, _)| (value, false));
            settings.push(out.seen(line, ScaleSetting { key, value: value.trim().to_owned(), common }));
        }
    }
    settings
}
