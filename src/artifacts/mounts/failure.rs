//! A mount command that failed.

use serde::Serialize;

use crate::artifacts::{Checked, Format, Info, Reader};
use crate::sections::Section;
use crate::source::{Seen, Storage};

#[derive(Debug, Clone, Serialize)]
pub struct MountFailure {
    pub storage: Storage,
    pub target: Option<String>,
    pub reason: Seen<String>,
}

impl Format for MountFailure {
    const INFO: &'static Info = &Info {
        name: "mount-failure",
        title: "Errors of mount.nfs and mount.lustre",
        markers: &["mount.lustre: ", "mount.nfs: ", "mount.nfs4: "],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        // With -v, mount.nfs also narrates attempts that a later one may make good.
        let is_narration = |text: &str| {
            ["timeout set", "trying", "prog ", "mount(2)", "busy or already"]
                .iter()
                .any(|word| text.contains(word))
        };
        let pairs = section.content().filter_map(|line| Some((line, line.key_value()?)));
        let failure = pairs.filter(|(_, (key, _))| key.starts_with("mount.")).last();
        let Some((line, (helper, text))) = failure.filter(|(_, (_, text))| !is_narration(text)) else {
            return;
        };
        let asked =
            section.step("mount").and_then(|step| step.args().last()).filter(|arg| arg.starts_with('/'));
        let named = text.split_once(" at ").and_then(|(_, rest)| rest.split(' ').next());
        let failure = MountFailure {
            storage: if helper == "mount.lustre" { Storage::Lustre } else { Storage::Nfs },
            target: named.map(str::to_owned).or(asked.cloned()),
            reason: out
                .seen(line, crate::source::mask(text.rsplit("failed: ").next().unwrap_or(text)).into_owned()),
        };
        out.emit(failure);
    }
}
