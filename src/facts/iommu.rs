//! Whether an IOMMU is at work, and in which mode.

use schemars::JsonSchema;
use serde::Serialize;

use super::kernel_log::kernel_hits;
use crate::artifacts::Format;
use crate::artifacts::gds::Gdscheck;
use crate::artifacts::host::{Cmdline, Domain, IommuState};
use crate::artifacts::log::Known;
use crate::artifacts::pci::Lspci;
use crate::placement::Observations;
use crate::source::{Fact, Seen};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Iommu {
    Off,
    /// On, in a mode that is not shown.
    On,
    Passthrough,
    Translated,
}

/// The state of the IOMMU, and whether that rests on the kernel's command line alone.
pub fn state(local: &Observations) -> (Fact<Iommu>, bool) {
    let seen = is_seen_at_work(local);
    let is_assumed = seen.value().is_none();
    let on = seen.or(is_asked_for(local));
    // The kernel names a default domain even with no IOMMU, so the mode counts only where one is on.
    let state = match mode(local).filter(|_| on.is(true)) {
        Some(mode) => on.map(|_| mode.value).citing([mode.span]),
        None => on.map(|on| if *on { Iommu::On } else { Iommu::Off }),
    };
    (state, is_assumed)
}

fn is_seen_at_work(local: &Observations) -> Fact<bool> {
    let logged = |known, value| kernel_hits(local, known).pop().map(|hits| Seen::new(value, &hits.first));
    // A log that has all of the kernel's start would have had the line of an active IOMMU.
    let passed_over = logged(Known::IommuDomain, false)
        .filter(|_| [Known::Boot, Known::KernelStarted].iter().all(|end| logged(*end, true).is_some()));
    (local.latest(|state: &IommuState| state.active.clone()))
        .or(local.latest(|report: &Gdscheck| report.iommu.clone()))
        .or(Fact::of(logged(Known::IommuActive, true), IommuState::KIND))
        .or(local.latest(|listing: &Lspci| listing.iommu_group.as_ref().map(|group| group.with(true))))
        .or(Fact::of(passed_over, IommuState::KIND))
}

/// What the command line asks for. With VT-d off in the firmware, the kernel echoes `intel_iommu=on`
/// and finds nothing to turn on, so an echo that stands alone in the log leaves it in doubt. So do
/// details of PCI devices that name no group.
fn is_asked_for(local: &Observations) -> Fact<bool> {
    let has = |known| !kernel_hits(local, known).is_empty();
    let is_unmet = has(Known::IommuAsked) && !has(Known::IommuDescribed)
        || local.all::<Lspci>().any(|listing| listing.is_verbose);
    let asked = local.latest(|line: &Cmdline| {
        let switch = |wanted: &str| {
            line.last(|name, item| (name == wanted && matches!(item, "on" | "off")).then_some(item == "on"))
        };
        let off = |name| switch(name).filter(|on| !on.value);
        off("iommu").or(switch("intel_iommu")).or(off("amd_iommu")).filter(|on| !(on.value && is_unmet))
    });
    Fact::Unknown(IommuState::KIND).or(asked)
}

/// The mode by sysfs, or else by the kernel's log, or else by its command line.
fn mode(local: &Observations) -> Option<Seen<Iommu>> {
    let of = |is_passthrough| if is_passthrough { Iommu::Passthrough } else { Iommu::Translated };
    let grouped = local.all::<IommuState>().rev().find_map(|state| match &state.model.domains[..] {
        [] => None,
        [only] => Some(only.with(of(only.value == Domain::Passthrough))),
        [first, ..] => Some(first.with(Iommu::On)),
    });
    let logged = kernel_hits(local, Known::IommuDomain).pop().map(|hits| {
        Seen::new(of(hits.fields.get("domain").is_some_and(|domain| domain == "Passthrough")), &hits.last)
    });
    let asked = local.all::<Cmdline>().rev().find_map(|line| {
        line.last(|name, item| match (name, item) {
            ("iommu", "pt") | ("iommu.passthrough", "1" | "on") => Some(Iommu::Passthrough),
            ("iommu", "nopt") | ("iommu.passthrough", "0" | "off") => Some(Iommu::Translated),
            _ => None,
        })
    });
    grouped.or(logged).or(asked)
}
