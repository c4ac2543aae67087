//! What the readings of the node-wide counters show, for a proof and against one.

use super::grounds::Ground;
use super::proven::is_meant_for_the_cpu;
use super::risk::AcceptedRisk;
use super::shown::{Shown, Sighting};
use crate::render::{Mark, Row, Sign, State};
use crate::world::{Count, Direction, Fate, Reading, Run};

/// One row of a reading, and the reading or reset before it in a known order.
struct Window<'a> {
    row: Row,
    /// `None` for the first reading of its timeline.
    opening: Option<&'a Sighting>,
    closing: &'a Sighting,
    /// What was truly counted in between.
    rise: Count,
    /// Whether both ends are whole, and the counters ran undisturbed from one to the other.
    exact: bool,
}

impl Window<'_> {
    fn contains(&self, run: &Run) -> bool {
        self.opening.is_none_or(|opening| opening.tick < run.tick) && run.tick < self.closing.tick
    }
}

/// The contract's share of a test that the counters must account for.
fn accounts_for(counted: u64, mib: u64) -> bool {
    counted * 10 >= mib * 9
}

fn count(reading: &Reading, row: Row) -> Count {
    match row {
        Row::Io(direction) => reading.io[direction as usize],
        Row::Batches => reading.batches,
        Row::Sparse => Count { ok: reading.sparse_reads, err: 0 },
    }
}

/// Whether a sighting can be recognised as this row of some reading.
fn is_row(sighting: &Sighting, row: Row) -> bool {
    sighting.state != State::Scrap && matches!(sighting.mark, Mark::Counts(_, seen) if seen == row)
}

/// A window for each row of each reading that arrived.
fn windows<'a>(shown: &'a Shown) -> Vec<Window<'a>> {
    let mut windows = Vec::new();
    for (at, closing) in shown.sightings.iter().enumerate() {
        let Mark::Counts(id, row) = closing.mark else { continue };
        let mut earlier = shown.sightings[..at].iter().filter(|seen| seen.timeline == closing.timeline);
        let opening = earlier.rfind(|seen| seen.mark == Mark::Reset || is_row(seen, row));
        let reading = &shown.node.readings[id];
        let start = match opening.map(|opening| opening.mark) {
            Some(Mark::Counts(first, _)) if shown.node.readings[first].epoch == reading.epoch => {
                count(&shown.node.readings[first], row)
            }
            _ => Count::default(),
        };
        let end = count(reading, row);
        let exact = opening.is_some_and(|opening| {
            let disturbed =
                shown.node.counter_changes.iter().any(|&tick| opening.tick < tick && tick < closing.tick);
            opening.state == State::Whole && closing.state == State::Whole && !disturbed
        });
        windows.push(Window {
            row,
            opening,
            closing,
            rise: Count { ok: end.ok - start.ok, err: end.err - start.err },
            exact,
        });
    }
    windows
}

/// How the counters give away that a run was not direct, if they do.
pub fn telltale(shown: &Shown, run: &Run) -> Option<Sign> {
    let own_row = Row::Io(run.job.direction);
    let error_row = if run.job.uses_batches() { Row::Batches } else { own_row };
    for window in windows(shown).iter().filter(|window| window.exact && window.contains(run)) {
        if window.row == error_row && window.rise.err > 0 && matches!(run.fate, Fate::Failed(_)) {
            return Some(Sign::ErrorCount);
        }
        let short = window.row == own_row && !accounts_for(window.rise.ok, run.job.mib);
        if short && is_test_in(shown, run, window) && is_bound_to_count(shown, run) {
            return Some(Sign::Shortfall);
        }
    }
    None
}

/// Whether a run is shown as a successful test, of a known size, inside the window.
fn is_test_in(shown: &Shown, run: &Run, window: &Window) -> bool {
    let result = shown.whole(Mark::Result(run.id));
    window.contains(run) && result.is_some_and(|result| result.timeline == window.closing.timeline)
}

/// Whether the bundle shows that the run would have moved the counters had it been direct: it used GPU
/// memory, on a mount that neither WEKA nor P2PDMA serves.
fn is_bound_to_count(shown: &Shown, run: &Run) -> bool {
    let mount = shown.mount_of(run);
    let route_known = shown.places(run) && (!mount.is_nvme() || shown.has(Mark::Route(run.job.mount)));
    mount.uses_nvfs() && route_known && shown.has_beside_launch(Mark::Memory(run.id), run)
}

/// Every proof that the contract lets the counters give.
pub fn grounds(shown: &Shown) -> Vec<Ground> {
    let windows = windows(shown);
    let mut grounds = Vec::new();
    for window in windows.iter().filter(|window| window.rise.ok > 0 && !shows_errors(window, &windows)) {
        match (window.row, window.opening) {
            (Row::Io(direction), None) => grounds.extend(lone(shown, window, direction)),
            (Row::Io(direction), Some(_)) => grounds.extend(rise(shown, window, direction)),
            (Row::Sparse, Some(_)) => grounds.extend(rise(shown, window, Direction::Read)),
            (Row::Sparse, None) if has_unordered_partner(shown, window) => {
                grounds.extend(lone(shown, window, Direction::Read))
            }
            (Row::Sparse, None) | (Row::Batches, _) => {}
        }
    }
    grounds
}

/// Whether a reading in no known order with this one can be taken for its start.
fn has_unordered_partner(shown: &Shown, window: &Window) -> bool {
    shown.sightings.iter().any(|seen| seen.timeline != window.closing.timeline && is_row(seen, window.row))
}

/// Whether errors are plain to see in the window's own row, or in the batches of the same reading.
fn shows_errors(window: &Window, all: &[Window]) -> bool {
    all.iter().any(|other| {
        let same_span =
            other.closing.tick == window.closing.tick && other.opening.is_some() == window.opening.is_some();
        let legible = other.exact || (other.opening.is_none() && other.closing.state == State::Whole);
        same_span && legible && other.rise.err > 0 && (other.row == window.row || other.row == Row::Batches)
    })
}

/// Whether a reading is only the "before" of a pair, in which case only the difference counts. One
/// that follows a test speaks for that test, whatever is read later.
fn only_opens_a_pair(shown: &Shown, window: &Window) -> bool {
    let reading = window.closing;
    let timeline = || shown.sightings.iter().filter(|seen| seen.timeline == reading.timeline);
    timeline().any(|seen| seen.tick > reading.tick && is_row(seen, window.row))
        && !timeline()
            .any(|seen| seen.tick < reading.tick && matches!(seen.mark, Mark::Launch(_) | Mark::Result(_)))
}

/// The proof by a reading with no reading and no reset before it.
fn lone(shown: &Shown, window: &Window, direction: Direction) -> Option<Ground> {
    let reading = window.closing;
    if only_opens_a_pair(shown, window) {
        return None;
    }
    let mut sizes = Vec::new();
    for run in
        shown.gds_runs().filter(|run| run.job.direction == direction && shown.mount_of(run).uses_nvfs())
    {
        // A test asks nothing of the reading if it is known to come after, or was forced for comparison.
        let result = shown.whole(Mark::Result(run.id)).filter(|_| !is_meant_for_the_cpu(shown, run));
        if result.is_some_and(|result| result.timeline != reading.timeline || result.tick < reading.tick) {
            sizes.push(run.job.mib);
        }
    }
    let enough = sizes.iter().min().is_none_or(|&mib| accounts_for(window.rise.ok, mib));
    // Of unknown age, it is later than nothing, and so supersedes nothing.
    enough.then_some(Ground {
        risk: AcceptedRisk::LoneCounters,
        direction,
        tick: 0,
        run: None,
        by_counters: true,
    })
}

/// The proofs by a rise: of each test in the window if it accounts for them all, or of unseen I/O.
fn rise(shown: &Shown, window: &Window, direction: Direction) -> Vec<Ground> {
    let inside =
        shown.node.runs.iter().filter(|run| run.job.direction == direction && run.job.calls_cufile());
    let inside: Vec<&Run> =
        inside.filter(|run| window.contains(run) && shown.remnant(Mark::Result(run.id)).is_some()).collect();
    let expected: u64 = inside
        .iter()
        .filter(|run| {
            run.fate != Fate::NotGds && shown.mount_of(run).uses_nvfs() && is_test_in(shown, run, window)
        })
        .map(|run| run.job.mib)
        .sum();
    if !accounts_for(window.rise.ok, expected) {
        return Vec::new();
    }
    let mut grounds = Vec::new();
    for run in inside
        .into_iter()
        .filter(|run| accounts_for(window.rise.ok, run.job.mib) || !is_test_in(shown, run, window))
    {
        let risk = if run.fate == Fate::Direct {
            AcceptedRisk::UnmeasuredRun
        } else {
            AcceptedRisk::OtherJobInWindow
        };
        // A test in host memory passes for a test of GDS unless the bundle shows its memory.
        if run.fate != Fate::NotGds || !shown.has_beside_launch(Mark::Memory(run.id), run) {
            grounds.push(Ground { by_counters: true, ..Ground::of(run, risk) });
        }
    }
    // Sparse reads are only submissions, which prove nothing without a run that succeeded.
    if expected == 0 && window.row != Row::Sparse {
        let tick = window.opening.map_or(0, |opening| opening.tick);
        grounds.push(Ground {
            risk: AcceptedRisk::CountsOfUnseenJob,
            direction,
            tick,
            run: None,
            by_counters: true,
        });
    }
    grounds
}
