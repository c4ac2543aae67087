//! ofed_info. Only its first line is the installed release: later ones name source packages.

use serde::Serialize;

use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Ofed {
    pub release: Seen<String>,
}

impl Format for Ofed {
    const INFO: &'static Info = &Info {
        name: "ofed-info",
        title: "ofed_info",
        markers: &["MLNX_OFED_LINUX-", "OFED-internal-"],
        asked_by: &["ofed_info"],
        probes: &[Probe::node("ofed_info -s")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let release = |text: &str| {
            let rest = Self::INFO.markers.iter().find_map(|start| text.strip_prefix(start))?;
            Some(rest.strip_suffix(':')?.split(' ').next()?.to_owned())
        };
        if let Some(release) =
            section.content().find_map(|line| Some(out.seen(line, release(line.trimmed())?)))
        {
            out.emit(Ofed { release });
        }
    }
}
