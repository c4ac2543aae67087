//! The MTU and flow-control lines of a switch's running configuration.

use serde::Serialize;

use crate::artifacts::tokens::number;
use crate::artifacts::{Checked, Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Switch {
    pub ports: Vec<SwitchPort>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct SwitchPort {
    pub name: String,
    pub mtu: Option<Seen<u64>>,
    /// Whether pause or PFC is on.
    pub flow_control: Option<Seen<bool>>,
}

impl Format for Switch {
    const INFO: &'static Info = &Info {
        name: "switch-config",
        title: "A switch's interface configuration: MTU and flow control",
        markers: &["flowcontrol ", "priority-flow-control ", "no shutdown", "switchport"],
        probes: &[Probe::by_hand("show running-config interface")],
        checked: Checked::SyntheticOnly,
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut ports = Vec::new();
        let is_boundary = |text: &str| text.starts_with("interface ") || text == "!";
        for record in section.lines.chunk_by(|_, next| !is_boundary(next.trimmed())) {
            let name = record.first().and_then(|line| line.trimmed().strip_prefix("interface "));
            let Some(name) = name.filter(|name| is_data_port(name)) else { continue };
            let mut port = SwitchPort { name: name.to_owned(), ..SwitchPort::default() };
            for line in record.iter().filter(|line| !line.unterminated) {
                let text = line.trimmed();
                let is_on = port.flow_control.as_ref().is_some_and(|on| on.value);
                if let Some(mtu) = text.strip_prefix("mtu ").and_then(number) {
                    port.mtu = Some(out.seen(line, mtu));
                } else if !is_on
                    && (text.contains("flowcontrol") || text.contains("priority-flow-control mode"))
                {
                    port.flow_control = Some(out.seen(line, text.split(' ').any(|word| word == "on")));
                }
            }
            ports.push(port);
        }
        out.emit(Switch { ports });
    }
}

fn is_data_port(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.len() < 40 && !["mgmt", "management", "vlan", "loopback"].iter().any(|kind| name.starts_with(kind))
}
