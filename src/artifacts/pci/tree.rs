//! `lspci -t`, in which a device's bus is that of the nearest bracket to its left.

use super::{Device, Kind};
use crate::artifacts::{PciAddress, Reader};
use crate::sections::Line;

/// Deeper than any real tree, and a bound on the work for one line.
const MAX_DEPTH: usize = 32;

/// A bus whose devices are being listed.
struct Branch {
    column: usize,
    domain: u32,
    bus: u8,
}

pub(super) fn devices(lines: &[Line], out: &mut Reader) -> Vec<Device> {
    let mut devices = Vec::new();
    let mut branches: Vec<Branch> = Vec::new();
    for line in lines.iter().filter(|line| line.trimmed().starts_with(['-', '+', '|', '\\'])) {
        let mut rest = &*line.text;
        for _ in 0..MAX_DEPTH {
            rest = rest.trim_start_matches([' ', '-', '+', '|', '\\']);
            let column = line.text.len() - rest.len();
            while branches.last().is_some_and(|branch| branch.column >= column) {
                branches.pop();
            }
            if let Some((root, after)) = bracket(rest) {
                let Some((domain, bus)) = root.split_once(':') else { break };
                let Some((domain, bus)) = u32::from_str_radix(domain, 16).ok().zip(hex(bus)) else { break };
                branches.push(Branch { column, domain, bus });
                rest = after;
                continue;
            }
            let Some((address, after)) = branches.last().and_then(|branch| function(rest, branch)) else {
                break;
            };
            let Some((range, after)) = after.strip_prefix('-').and_then(bracket) else {
                let name = after.trim();
                devices
                    .extend(Kind::of_name(name).map(|kind| Device::new(out.seen(line, address), kind, name)));
                break;
            };
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let Some(buses) = hex(first).zip(hex(last)) else { break };
            devices.push(Device {
                buses: Some(buses),
                ..Device::new(out.seen(line, address), Kind::Bridge, "")
            });
            branches.push(Branch { column, domain: address.domain, bus: buses.0 });
            rest = after;
        }
    }
    devices
}

fn bracket(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('[')?.split_once(']')
}

fn hex(text: &str) -> Option<u8> {
    u8::from_str_radix(text, 16).ok()
}

fn function<'a>(text: &'a str, on: &Branch) -> Option<(PciAddress, &'a str)> {
    let (slot, rest) = text.split_at_checked(4)?;
    let (device, function) = slot.split_once('.')?;
    Some((
        PciAddress { domain: on.domain, bus: on.bus, device: hex(device)?, function: hex(function)? },
        rest,
    ))
}

#[cfg(test)]
mod tests {
    use crate::artifacts::parse_all;
    use crate::artifacts::pci::Lspci;

    #[test]
    fn a_leaf_takes_the_bus_of_its_column() {
        let text = r"-[0000:40]-+-01.0-[41-44]----00.0-[42-44]--+-00.0-[43]----00.0  NVIDIA Corporation GA100 [A100]
           |                               \-04.0-[44]----00.0  Mellanox Technologies MT28908 Family [ConnectX-6]
           \-02.0  Acme NVMe Controller
";
        let found: Vec<_> =
            parse_all::<Lspci>(text)[0].devices.iter().map(|d| d.address.to_string()).collect();
        let expected = ["40:01.0", "41:00.0", "42:00.0", "43:00.0", "42:04.0", "44:00.0", "40:02.0"];
        assert_eq!(found, expected.map(|address| format!("0000:{address}")));
    }
}
