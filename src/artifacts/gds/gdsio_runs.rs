//! Cuts one command's output into the runs of gdsio that it holds.

use std::sync::LazyLock;

use super::Direction;
use crate::artifacts::literals::Literals;
use crate::sections::{Command, Line, MAX_OPENING_LINES, Section, Step};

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

/// Nobody writes notes on more runs than this.
const MAX_NOTED_TURNS: usize = 8;

static FAILURE: LazyLock<Literals> = LazyLock::new(|| Literals::new(FAILURES));

/// Whether a line may say that a run failed. Other programs print some of the same.
pub fn is_failure(text: &str) -> bool {
    !FAILURE.find(text).is_empty()
}

fn is_result(line: &Line) -> bool {
    line.text.contains("IoType:")
}

/// The direction whose counters a line shows.
fn counted_by(line: &Line) -> Option<Direction> {
    let labels = [("Reads", Direction::Read), ("Writes", Direction::Write)];
    let (_, direction) = labels.into_iter().find(|(label, _)| line.trimmed().starts_with(label))?;
    line.text.contains("err=").then_some(direction)
}

/// A section for each turn, where a script or a loop printed results and readings of the counters in turn, so
/// that each is held against its own rise. `None` unless it is plain which readings and which command are whose.
pub(super) fn each_turn<'a>(section: &Section<'a>) -> Option<Vec<Section<'a>>> {
    (section.lines.iter().any(|line| counted_by(line).is_some()) && section.lines.iter().any(is_result))
        .then_some(())?;
    // `gaps` has the directions that were read before each turn, and after the last.
    let (mut turns, mut gaps) = (Vec::new(), vec![Vec::new()]);
    for piece in section.lines.split_inclusive(|line| counted_by(line).is_some()) {
        if piece.iter().any(|line| is_result(line) || is_failure(&line.text)) {
            turns.push(section.with_only(piece.to_vec()));
            gaps.push(Vec::new());
        }
        gaps.last_mut()?.extend(piece.last().and_then(counted_by));
    }
    let readings = |gap: &Vec<Direction>| {
        Direction::BOTH
            .map(|direction| gap.iter().filter(|read| **read == direction).count())
            .into_iter()
            .max()
    };
    let counts = Vec::from_iter(gaps.iter().filter_map(readings));
    is_regular(&counts).then_some(())?;
    // The exit status is that of the last turn alone.
    turns.iter_mut().rev().skip(1).for_each(|turn| turn.exit = None);
    with_own_steps(turns, section)
}

/// Whether so many readings before, between and after some turns are a loop's: one each time, or one before
/// and one after each turn. People also note a result ahead of its two readings, or behind them.
fn is_regular(readings: &[usize]) -> bool {
    let [before, between @ .., after] = readings else { return false };
    let Some(each) = between.first().filter(|each| between.iter().all(|count| count == *each)) else {
        return false;
    };
    let are_ends_right = match each {
        1 => *before <= 1 && *after <= 1,
        _ => *before == 1 && *after <= 1,
    };
    *each <= 2 && (are_ends_right || between.len() >= MAX_NOTED_TURNS)
}

/// Gives each turn the step that ran it, where the command has several. `None` if turns may have tested different
/// places, and nothing shows which tested which.
fn with_own_steps<'a>(mut turns: Vec<Section<'a>>, whole: &Section) -> Option<Vec<Section<'a>>> {
    let (Some(command), Some(prompt)) = (&whole.command, &whole.prompt) else { return Some(turns) };
    let steps = gdsio_steps(command);
    let is_looped = |folder: &str| command.loop_variables().any(|name| folder.contains(&format!("${name}")));
    if steps.iter().filter_map(|step| folder_of(step)).any(is_looped) {
        return None;
    }
    let is_from_start =
        whole.lines.first().is_some_and(|line| line.number <= prompt.number + MAX_OPENING_LINES as u64);
    let is_one_run = |turn: &Section| turn.lines.iter().filter(|line| is_result(line)).count() <= 1;
    if steps.len() > 1
        && is_from_start
        && turns.len().is_multiple_of(steps.len())
        && turns.iter().all(is_one_run)
    {
        for (turn, step) in turns.iter_mut().zip(steps.iter().cycle()) {
            turn.command = Some(command.with_only(step));
        }
        return Some(turns);
    }
    let setting = |step: &Step| {
        (
            folder_of(step).map(str::to_owned),
            ["-x", "-m"].map(|flag| step.option(flag).map(str::to_owned)),
            step.env.clone(),
        )
    };
    steps.iter().all(|step| setting(step) == setting(steps[0])).then_some(turns)
}

fn gdsio_steps(command: &Command) -> Vec<&Step> {
    command.steps.iter().filter(|step| step.program() == "gdsio").collect()
}

/// The folder that a step tests, as it was typed. For a job file, that is its name.
fn folder_of(step: &Step) -> Option<&str> {
    let of_file = step.option("-f").map(|file| file.rsplit_once('/').map_or(file, |(folder, _)| folder));
    of_file.or(step.option("-D")).or(step.args().first().map(String::as_str))
}

/// A section for each run, where one command line ran gdsio several times and each run printed its result.
pub(super) fn each_run<'a>(section: &Section<'a>) -> Option<Vec<Section<'a>>> {
    let command = section.command.as_ref()?;
    let steps = gdsio_steps(command);
    let is_whole_result =
        |line: &&Line| line.trimmed().starts_with("IoType:") && line.trimmed().ends_with(" secs");
    let results = Vec::from_iter(section.content().filter(is_whole_result));
    let has_failure = || section.content().any(|line| is_failure(&line.text));
    (steps.len() > 1 && steps.len() == results.len() && !has_failure()).then_some(())?;
    let run = |(step, line): (&Step, &Line<'a>)| Section {
        command: Some(command.with_only(step)),
        ..section.with_only(vec![line.clone()])
    };
    Some(steps.into_iter().zip(results).map(run).collect())
}
