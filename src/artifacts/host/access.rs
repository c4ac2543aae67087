//! A plain command on a file or folder that hung or failed, such as the mkdir with which the
//! collector's test begins.

use schemars::JsonSchema;
use serde::Serialize;

use super::CommandFailure;
use crate::artifacts::{Format, Info, Reader};
use crate::sections::{Line, Section, Step};
use crate::source::Seen;

/// How the name of the folder for the collector's test begins.
const TEST_FOLDER: &str = "/gdsdoctor-";
/// What the kernel answers for storage that it cannot reach.
const IO_ERRORS: [&str; 5] = [
    "Input/output error",
    "I/O error",
    "Stale file handle",
    "Connection timed out",
    "endpoint is not connected",
];

#[derive(Debug, Clone, Serialize)]
pub struct Access {
    pub path: String,
    /// Whether it was the first step of the collector's test, whose place the user chose.
    pub begins_test: bool,
    pub obstacle: Seen<Obstacle>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// It was still running at a time limit.
    Hung,
    /// The storage gave an error.
    Failed,
    /// The user may not write there, or there is no room.
    Refused,
    /// There is no such folder.
    Missing,
}

impl Format for Access {
    const INFO: &'static Info = &Info {
        name: "file-access",
        title: "mkdir, touch, dd, ls, stat or df that timed out, and a test of the collector's that could not begin",
        asked_by: &["mkdir", "touch", "dd", "ls", "stat", "df"],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let (Some(command), Some(prompt)) = (&section.command, &section.prompt) else { return };
        let [step] = &command.steps[..] else { return };
        let Some(path) = only_path(step) else { return };
        let begins_test = step.program() == "mkdir" && path.contains(TEST_FOLDER);
        let found = hang(section, step).or_else(|| section.content().find_map(error).filter(|_| begins_test));
        if let Some((line, obstacle)) = found {
            out.span(prompt);
            let obstacle = out.seen(line, obstacle);
            out.emit(Access { path: path.to_owned(), begins_test, obstacle });
        }
    }
}

/// The one path on storage that a command names.
fn only_path(step: &Step) -> Option<&str> {
    let words = step.args().iter().map(|arg| arg.trim_start_matches("if=").trim_start_matches("of="));
    let is_kernels = |path: &str| ["/dev/", "/proc/", "/sys/"].iter().any(|folder| path.starts_with(folder));
    let mut paths = words.filter(|word| word.starts_with('/') && !is_kernels(word));
    paths.next().filter(|_| paths.next().is_none())
}

/// A command that printed something before its limit was working, and so did not hang.
fn hang<'a>(section: &'a Section, step: &Step) -> Option<(&'a Line<'a>, Obstacle)> {
    let line = match section.content().find(|line| !line.is_elision()) {
        Some(note) => {
            Some(note).filter(|note| CommandFailure::of(note.trimmed()) == Some(CommandFailure::TimedOut))
        }
        // dd is silent while it works, and people end it with a time limit on purpose.
        None if step.program() == "dd" => None,
        None => section.exit.as_ref().filter(|(status, _)| *status == 124).map(|(_, line)| line),
    };
    Some((line?, Obstacle::Hung))
}

fn error<'a>(line: &'a Line<'a>) -> Option<(&'a Line<'a>, Obstacle)> {
    let text = line.trimmed().strip_prefix("mkdir: ")?;
    let obstacle = if IO_ERRORS.iter().any(|error| text.ends_with(error)) {
        Obstacle::Failed
    } else if text.ends_with("No such file or directory") || text.ends_with("Not a directory") {
        Obstacle::Missing
    } else {
        Obstacle::Refused
    };
    Some((line, obstacle))
}
