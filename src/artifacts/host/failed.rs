//! A command that was tried and gave nothing to read, which is not the same as never collected.

use serde::Serialize;

use crate::artifacts::{Format, Info, Reader};
use crate::sections::{Line, Section, ansible_result};
use crate::source::{ArtifactKind, Seen};

#[derive(Debug, Clone, Serialize)]
pub struct FailedCommand {
    /// The artifact that it was meant to produce, where the command is shown.
    pub artifact: Option<ArtifactKind>,
    pub outcome: Seen<CommandFailure>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommandFailure {
    Empty,
    Denied,
    NotFound,
    Unreachable,
    TimedOut,
    Other,
}

impl CommandFailure {
    pub fn describe(self) -> &'static str {
        match self {
            CommandFailure::Empty => "it printed nothing",
            CommandFailure::Denied => "permission was denied",
            CommandFailure::NotFound => "the command or file was not found",
            CommandFailure::Unreachable => "the machine could not be reached",
            CommandFailure::TimedOut => "it timed out",
            CommandFailure::Other => "it ended in an error",
        }
    }

    /// The failure that a line of a shell, of ssh or of a fan-out tool reports.
    pub(in crate::artifacts) fn of(text: &str) -> Option<CommandFailure> {
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        if text.starts_with("ssh: ")
            || has(&[
                "ssh exited with",
                "exited with exit code 255",
                "Connection closed by",
                "unable to upgrade connection",
            ])
        {
            Some(CommandFailure::Unreachable)
        } else if !text.contains(": ") {
            None
        } else if has(&["Permission denied", "Operation not permitted", "(Forbidden)"]) {
            Some(CommandFailure::Denied)
        } else if has(&[
            ": command not found",
            ": not found",
            ": No such file or directory",
            "executable file not found",
        ]) {
            Some(CommandFailure::NotFound)
        } else if has(&[": timed out after", ": command timeout"]) {
            Some(CommandFailure::TimedOut)
        } else {
            (text.starts_with("pdsh@") || text.starts_with("clush: ")).then_some(CommandFailure::Other)
        }
    }
}

impl Format for FailedCommand {
    const INFO: &'static Info =
        &Info { name: "failed-command", title: "A command that failed or printed nothing", ..Info::DEFAULT };
}

impl FailedCommand {
    /// Notes a section that gave no artifact. Those that it gave start at index `before`.
    pub(in crate::artifacts) fn note(
        section: &Section,
        before: usize,
        mut formats: impl Iterator<Item = &'static Info>,
        out: &mut Reader,
    ) {
        let announced = section.prompt.as_ref().and_then(|header| Some((header, ansible_failure(header)?)));
        if out.emitted().len() > before || section.content().count() > 4 && announced.is_none() {
            return;
        }
        let is_meant = |info: &&Info| {
            !info.probes.is_empty()
                && info.kind() != super::Environment::KIND
                && info.asking(section).is_some()
        };
        let artifact = formats.find(is_meant).map(|info| info.kind());
        let error = section.content().find_map(|line| Some((line, CommandFailure::of(line.trimmed())?)));
        let is_silent = section.content().next().is_none()
            && section.command.iter().flat_map(|c| &c.steps).all(|step| step.output.is_none());
        let silence = section
            .prompt
            .as_ref()
            .filter(|_| artifact.is_some() && is_silent)
            .map(|prompt| (prompt, CommandFailure::Empty));
        if let Some((line, outcome)) = error.or(announced).or(silence) {
            let outcome = out.seen(line, outcome);
            out.emit(FailedCommand { artifact, outcome });
        }
    }
}

/// The failure that Ansible's header announces for a host.
fn ansible_failure(header: &Line) -> Option<CommandFailure> {
    match ansible_result(header.trimmed())?.1 {
        "UNREACHABLE" => Some(CommandFailure::Unreachable),
        "FAILED" => Some(CommandFailure::Other),
        _ => None,
    }
}
