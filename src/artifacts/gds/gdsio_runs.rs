//! Cuts one command's output into the runs of gdsio that it holds.

use crate::sections::{Command, Line, Section, Step};

const FAILURES: [&str; 11] = [
    "io failed",
    "failed to submit io",
    "IO failed stopping",
    "exiting gdsio",
    "unable to open file",
    "cannot open directory",
    "register error",
    "returned error",
    "incomplete Write",
    "Verification Failed",
    "Data verification failed",
];

/// A section for each turn, where a script or a loop printed results and readings of the counters in turn.
/// As one run they would lie between no two readings, and any rise would pass for a proof.
pub(super) fn each_turn<'a>(section: &Section<'a>) -> Option<Vec<Section<'a>>> {
    let is_result = |line: &Line| line.text.contains("IoType:");
    let is_outcome = |line: &Line| is_result(line) || is_failure(&line.text);
    let is_reading = |line: &Line| {
        ["Reads", "Writes"].iter().any(|label| line.trimmed().starts_with(label))
            && line.text.contains("err=")
    };
    (section.lines.iter().any(is_reading) && section.lines.iter().any(is_result)).then_some(())?;
    let turns = Vec::from_iter(section.lines.split(is_reading).filter(|turn| turn.iter().any(is_outcome)));
    // The exit status is that of the last turn alone.
    let turn = |(at, lines): (usize, &&[Line<'a>])| Section {
        exit: section.exit.clone().filter(|_| at + 1 == turns.len()),
        ..section.with_only(lines.to_vec())
    };
    (turns.len() > 1).then(|| turns.iter().enumerate().map(turn).collect())
}

pub(super) fn is_failure(text: &str) -> bool {
    FAILURES.iter().any(|failure| text.contains(failure))
}

/// A section for each run, where one command line ran gdsio several times and each run printed its result.
pub(super) fn each_run<'a>(section: &Section<'a>) -> Option<Vec<Section<'a>>> {
    let command = section.command.as_ref()?;
    let steps = Vec::from_iter(command.steps.iter().filter(|step| step.program() == "gdsio"));
    let is_result = |line: &&Line| line.trimmed().starts_with("IoType:") && line.trimmed().ends_with(" secs");
    let results = Vec::from_iter(section.content().filter(is_result));
    let has_failure = || section.content().any(|line| is_failure(&line.text));
    (steps.len() > 1 && steps.len() == results.len() && !has_failure()).then_some(())?;
    let run = |(step, line): (&Step, &Line<'a>)| Section {
        command: Some(Command { steps: vec![step.clone()], ..command.clone() }),
        ..section.with_only(vec![line.clone()])
    };
    Some(steps.into_iter().zip(results).map(run).collect())
}
