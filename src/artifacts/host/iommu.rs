//! The IOMMU as sysfs shows it, which is what the kernel did and not what it was asked to do.

use serde::Serialize;

use crate::artifacts::{Format, Info, Probe, Reader, attributes};
use crate::sections::Section;
use crate::source::Seen;

/// How Intel's, AMD's, Arm's and virtio's units are named in /sys/class/iommu.
const UNITS: [&str; 4] = ["dmar", "ivhd", "smmu", "virtio"];

#[derive(Debug, Clone, Default, Serialize)]
pub struct IommuState {
    /// Whether one is at work. The kernel lists a unit or a group only then.
    pub active: Option<Seen<bool>>,
    /// Each kind of domain that some group has.
    pub domains: Vec<Seen<Domain>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Domain {
    Passthrough,
    Translated,
}

impl Format for IommuState {
    const INFO: &'static Info = &Info {
        name: "iommu-state",
        title: "/sys/class/iommu and /sys/kernel/iommu_groups",
        markers: &["/iommu_groups/"],
        asked_by: &["*/sys/class/iommu", "*/sys/kernel/iommu_groups"],
        probes: &[
            Probe::node("ls /sys/class/iommu"),
            Probe::node("grep -sH . /sys/kernel/iommu_groups/*/type"),
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut state = IommuState { active: listed(section, out), ..IommuState::default() };
        let file = out.file().clone();
        let types = attributes::read(section, &file).filter(|one| one.path.contains("/iommu_groups/"));
        for attribute in types.filter(|one| one.name() == "type") {
            // `uniq -c` puts a count in front.
            let domain = match attribute.value.rsplit(' ').next() {
                Some("identity") => Domain::Passthrough,
                Some("DMA" | "DMA-FQ") => Domain::Translated,
                _ => continue,
            };
            if state.domains.iter().all(|known| known.value != domain) {
                state.domains.push(out.seen(attribute.line, domain));
            }
        }
        state.active = state.domains.first().map(|domain| domain.with(true)).or(state.active);
        out.emit(state);
    }
}

/// What a listing of the units or of the groups shows. A folder that is missing shows nothing, since
/// a sandbox may have no such part of /sys.
fn listed(section: &Section, out: &mut Reader) -> Option<Seen<bool>> {
    let is_folder = |arg: &String| {
        ["/class/iommu", "/iommu_groups"].iter().any(|end| arg.trim_end_matches('/').ends_with(end))
    };
    let step = section.step("ls").filter(|step| step.args().iter().any(is_folder) && !step.is_filtered())?;
    section.command.as_ref().filter(|command| command.steps.len() == 1)?;
    let is_remark = |text: &str| text.starts_with("total ") || text.ends_with(['.', ':']);
    let Some(line) = section.content().find(|line| !is_remark(line.trimmed())) else {
        let has_succeeded = matches!(section.exit, Some((0, _))) && step.output.is_none();
        let is_empty = has_succeeded || section.would_show(step, "dmar0") && !step.quiet;
        return Some(out.seen(section.prompt.as_ref().filter(|_| is_empty)?, false));
    };
    let is_entry =
        |word: &str| UNITS.iter().any(|unit| word.starts_with(unit)) || word.parse::<u32>().is_ok();
    line.text.split_whitespace().any(is_entry).then(|| out.seen(line, true))
}
