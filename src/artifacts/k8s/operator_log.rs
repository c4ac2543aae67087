//! The logs of the NVIDIA device plugin and of the driver pod's nvidia-fs-ctr container.

use serde::Serialize;

use crate::artifacts::tokens::{after, switch};
use crate::artifacts::{Checked, Format, Info, Probe, Reader};
use crate::sections::{Place, Section};
use crate::source::{Seen, Span};

const SIDECAR_FAILURES: [(&str, &str); 4] = [
    ("nvidia-gds-driver: command not found", "its image lacks nvidia-gds-driver"),
    ("gcc-12: not found", "the compiler is not on its PATH"),
    ("Could not resolve Linux kernel version", "it cannot find the kernel's packages"),
    ("could not insert 'nvidia_fs'", "the module does not load"),
];

#[derive(Debug, Clone, Default, Serialize)]
pub struct OperatorLog {
    /// The plugin's effective `gdsEnabled`.
    pub plugin_gds: Option<Seen<bool>>,
    /// The plugin found no nvidia-fs nodes when it started, and so hands out none.
    pub empty_cdi_spec: Option<Span>,
    pub sidecar_failure: Option<Seen<&'static str>>,
}

impl Format for OperatorLog {
    const INFO: &'static Info = &Info {
        name: "operator-log",
        title: "Logs of the device plugin and of nvidia-fs-ctr",
        markers: &[
            "gdsEnabled",
            "Ignoring empty CDI",
            "nvidia-gds-driver",
            "gcc-12: not",
            "Could not resolve Linux",
            "could not insert 'nvidia_fs'",
        ],
        probes: &[Probe::by_hand(
            "kubectl -n OPERATOR_NAMESPACE logs -l app=nvidia-device-plugin-daemonset --tail=-1",
        )],
        checked: Checked::SyntheticOnly,
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let named = matches!(&section.place, Some(Place::Pod(pod)) if pod.container.as_deref() == Some("nvidia-fs-ctr"));
        let is_sidecar = (named
            || out.file().contains("nvidia-fs-ctr")
            || section.content().any(|line| line.text.contains("nvidia-gds-driver")))
            && !out.file().contains("previous");
        let mut log = OperatorLog::default();
        for line in section.content() {
            if let Some(on) = after(&line.text, "\"gdsEnabled\":").and_then(switch) {
                log.plugin_gds = Some(out.seen(line, on));
            } else if line.text.contains("Ignoring empty CDI specs") && line.text.contains("gds") {
                log.empty_cdi_spec = Some(out.span(line));
            } else if let Some((_, reason)) =
                SIDECAR_FAILURES.iter().find(|(text, _)| is_sidecar && line.text.contains(text))
            {
                log.sidecar_failure = Some(out.seen(line, *reason));
            } else if line.text.contains("Done, now waiting for signal") {
                log.sidecar_failure = None;
            }
        }
        out.emit(log);
    }
}
