//! lspci at any verbosity, whole or grepped.

use serde::Serialize;

use super::{Device, Kind, Link, tree};
use crate::artifacts::tokens::{after, number};
use crate::artifacts::units::real;
use crate::artifacts::{Format, Info, PciAddress, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::{Seen, Span};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Lspci {
    /// Bridges, GPUs, NICs and NVMe drives.
    pub devices: Vec<Device>,
    /// Whether each `ACSCtl` line redirects, including those that grep parted from their device.
    pub acs: Vec<Seen<bool>>,
    /// A device's IOMMU group, which exists only while an IOMMU is active.
    pub iommu_group: Option<Seen<u64>>,
    /// Whether it has the details of devices, among which pciutils prints that group from release 3.7.
    pub is_verbose: bool,
    /// The command, where it listed every device of the machine.
    pub whole: Option<Span>,
}

impl Format for Lspci {
    const INFO: &'static Info = &Info {
        name: "lspci",
        title: "lspci: plain, -nn, -vvv, -t and -tv",
        markers: &[" controller: ", " controller [0", " bridge: ", " bridge [06", "ACSCtl:", "-[0000:"],
        asked_by: &["lspci"],
        probes: &[Probe::node("lspci -Dnnvvv").as_root(), Probe::node("lspci -tv")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut listing = Lspci { devices: tree::devices(&section.lines, out), ..Lspci::default() };
        let mut is_open = false;
        for line in section.content() {
            if let Some((address, class, name)) = heading(line.trimmed()) {
                let device =
                    Kind::of_class(class, name).map(|kind| Device::new(out.seen(line, address), kind, name));
                is_open = device.is_some();
                listing.devices.extend(device);
                continue;
            }
            let Some((key, value)) = line.key_value() else { continue };
            match (key, listing.devices.last_mut().filter(|_| is_open)) {
                ("IOMMU group", _) if listing.iommu_group.is_none() => {
                    listing.iommu_group = number(value).map(|group| out.seen(line, group));
                }
                ("Flags" | "Control", _) => listing.is_verbose = !section.is_filtered(),
                // Source validation alone, which the popular grep looks for, redirects nothing.
                ("ACSCtl", device) if value.contains("CmpltRedir") => {
                    let on =
                        ["ReqRedir+", "CmpltRedir+", "EgressCtrl+"].iter().any(|flag| value.contains(flag));
                    let redirects = out.seen(line, on);
                    if let Some(device) = device {
                        device.redirects.get_or_insert_with(|| redirects.clone());
                    }
                    listing.acs.push(redirects);
                }
                (_, Some(device)) if !line.unterminated => detail(device, (key, value), line, out),
                _ => {}
            }
        }
        listing.whole = lists_all(section).then(|| out.prompt(section)).flatten();
        out.emit(listing);
    }
}

/// Whether both ends of a listing are shown, and nothing chose among its devices.
fn lists_all(section: &Section) -> bool {
    let selects = |arg: &String| arg.starts_with('-') && arg.contains(['s', 'd']);
    section.step("lspci").is_some_and(|step| !step.is_filtered() && !step.args().iter().any(selects))
        && section.whole
        && !section.is_elided()
        && section.content().next().is_some_and(|line| heading(line.trimmed()).is_some())
}

/// `[DOMAIN:]BUS:DEVICE.FUNCTION CLASS: NAME`
fn heading(text: &str) -> Option<(PciAddress, &str, &str)> {
    let (address, rest) = text.split_once(' ').filter(|(address, _)| address.contains('.'))?;
    let address = PciAddress::parse(address)?;
    let (class, name) = rest.split_once(": ")?;
    Some((address, class, name))
}

fn detail(device: &mut Device, (key, value): (&str, &str), line: &Line, out: &mut Reader) {
    let bus = |name| u8::from_str_radix(after(value, name)?.get(..2)?, 16).ok();
    match key {
        "Bus" => device.buses = bus("secondary=").zip(bus("subordinate=")),
        "NUMA node" => device.numa_node = number(value),
        "Capabilities" => {
            device.faces_down |= value.contains("Root Port") || value.contains("Downstream Port")
        }
        "LnkCap" if device.capable.is_none() => device.capable = link(value).map(|link| out.seen(line, link)),
        "LnkSta" if device.current.is_none() => device.current = link(value).map(|link| out.seen(line, link)),
        _ => {}
    }
}

/// Empty slots and virtual functions report a width of 0, which is no link.
fn link(text: &str) -> Option<Link> {
    let lanes = number(after(text, "Width x")?).filter(|lanes| *lanes > 0)?;
    Some(Link { gigatransfers: real(after(text, "Speed ")?)?, lanes })
}
