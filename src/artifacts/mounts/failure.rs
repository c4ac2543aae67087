//! A mount command that failed.

use serde::Serialize;

use crate::artifacts::{Format, Info, Reader};
use crate::sections::{Line, Section};
use crate::source::{Seen, Storage};

/// The first thing that `mount.nfs -v` prints for a mount.
const OPENING: &str = "timeout set";
/// What `mount.nfs -v` says of attempts that a later one may make good.
const NARRATION: [&str; 6] = [OPENING, "trying", "prog ", "mount(2)", "portmap query", "busy or already"];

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
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let Some((line, helper, text)) = last_failure(section) else { return };
        let asked =
            section.step("mount").and_then(|step| step.args().iter().rfind(|arg| arg.starts_with('/')));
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

/// The error with which the last mount in a section ended, as its line, its helper and its text.
///
/// Through a pipe the narration is buffered and the errors are not, so a mount's opening line can
/// follow its own error. It belongs to another mount only if this one has had its own, or may not
/// have been verbose.
fn last_failure<'a>(section: &'a Section) -> Option<(&'a Line<'a>, &'a str, &'a str)> {
    let pairs =
        section.content().filter_map(|line| line.key_value().map(|(helper, text)| (line, helper, text)));
    let said: Vec<_> = pairs.filter(|(_, helper, _)| helper.starts_with("mount.")).collect();
    let at = said.iter().rposition(|(.., text)| !NARRATION.iter().any(|word| text.contains(word)))?;
    let opens = |lines: &[(&Line, &str, &str)]| lines.iter().any(|(.., text)| text.contains(OPENING));
    let is_verbose = at > 0 || section.step("mount").is_some();
    let is_retried = opens(&said[at..]) && (opens(&said[..at]) || !is_verbose);
    (!is_retried).then_some(said[at])
}
