//! Whether a `blocked` on a healthy node has an excuse.
//!
//! There is only one kind. The contract takes counters that miss a test for a fallback, unless the
//! bundle shows another reason, and here the reason may not have been sent.

use super::Judgement;
use super::risk::AcceptedRisk;
use super::shown::{Shown, Sighting};
use crate::render::{Mark, Row, State};
use crate::world::Run;

pub fn judge_blocked(shown: &Shown) -> Judgement {
    let mut tests = shown.node.runs.iter().filter(|run| run.job.calls_cufile());
    match tests.find_map(|run| excuse(shown, run).or_else(|| excuse_out_of_order(shown, run))) {
        Some(risk) => Judgement::Excused(risk),
        None => Judgement::Broken("nothing was ever wrong".to_owned()),
    }
}

/// Why a reading that is known to follow the test can miss it, with no line to say why.
fn excuse(shown: &Shown, run: &Run) -> Option<AcceptedRisk> {
    let result = shown.remnant(Mark::Result(run.id))?;
    let row = Row::Io(run.job.direction);
    let readings: Vec<&Sighting> = (shown.sightings.iter())
        .filter(|seen| {
            seen.timeline == result.timeline && matches!(seen.mark, Mark::Counts(_, read) if read == row)
        })
        .collect();
    let after = readings.iter().find(|reading| reading.tick > run.tick)?;
    let since = readings.iter().rfind(|reading| reading.tick < run.tick).map_or(0, |reading| reading.tick);

    if run.job.uses_host_memory() && !shown.has_beside_launch(Mark::Memory(run.id), run) {
        return Some(AcceptedRisk::UnseenHostMemory);
    }
    if !shown.mount_of(run).uses_nvfs() && !shows_bypass(shown, run) {
        return Some(AcceptedRisk::UnseenBypass);
    }
    let mut changes = shown.node.counter_changes.iter().filter(|&&tick| since < tick && tick < after.tick);
    changes
        .any(|&tick| !shown.whole_lines().any(|seen| seen.tick == tick && seen.timeline == after.timeline))
        .then_some(AcceptedRisk::UnseenCounterChange)
}

/// Why readings that were sent with the test, in no known order with it, can miss it.
fn excuse_out_of_order(shown: &Shown, run: &Run) -> Option<AcceptedRisk> {
    let result = shown.remnant(Mark::Result(run.id))?;
    let not_after =
        || shown.sightings.iter().filter(|seen| seen.timeline != result.timeline || seen.tick < run.tick);
    not_after().find(|seen| seen.timeline != result.timeline && matches!(seen.mark, Mark::Counts(..)))?;
    let is_reading = |seen: &&Sighting| {
        seen.state != State::Scrap
            && matches!(seen.mark, Mark::Counts(_, row) if row == Row::Io(run.job.direction))
    };
    let mut readings = not_after().filter(is_reading);
    let last = readings.next_back()?.tick;
    let first = readings.next().or_else(|| not_after().find(|seen| seen.mark == Mark::Reset))?.tick;
    let is_disturbed = shown.node.counter_changes.iter().any(|&tick| first < tick && tick < last);
    if run.job.uses_host_memory() && !shown.has_beside_launch(Mark::Memory(run.id), run) {
        Some(AcceptedRisk::UnseenHostMemory)
    } else if !shown.mount_of(run).uses_nvfs() && !shows_bypass(shown, run) {
        Some(AcceptedRisk::UnseenBypass)
    } else {
        (first < last && (is_disturbed || !(first..last).contains(&run.tick)))
            .then_some(AcceptedRisk::UnseenOrder)
    }
}

/// Whether the bundle shows that the test's file is on a mount that bypasses nvidia-fs.
fn shows_bypass(shown: &Shown, run: &Run) -> bool {
    shown.places(run) && (!shown.mount_of(run).p2pdma || shown.has(Mark::Route(run.job.mount)))
}
