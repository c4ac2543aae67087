//! Shortens a loop that runs the same tests again and again.

use std::collections::{BTreeSet, HashMap};

use super::keys::{Key, is_event, is_test};
use super::{AT_EACH_END, Keyed, alike_between, middle};
use crate::artifacts::gds::{Direction, Gdsio, IoCounters, NvfsStats};
use crate::artifacts::host::Action;
use crate::artifacts::{Artifact, Format};
use crate::sections::Place;

/// The tests and changes since a reading of the counters.
struct Turn<'a> {
    start: &'a NvfsStats,
    events: Vec<usize>,
}

/// What a turn did and what came of it: the keys of its events, and how far the counters rose, to a power of two.
type Outcome = (Vec<Key>, Vec<Option<u32>>);

/// The events of the turns that stand among like ones. A turn has a reading at each end, so no other test is
/// measured by its rise, and the later ones that went the same way take its place in any case.
pub(super) fn middle_turns(all: &[Keyed]) -> BTreeSet<usize> {
    let mut order = Vec::from_iter(0..all.len());
    order.sort_by_key(|at| all[*at].0.origin.first_line);
    let mut open: HashMap<&Option<Place>, Turn> = HashMap::new();
    let mut alike: HashMap<Outcome, Vec<Vec<usize>>> = HashMap::new();
    for at in order {
        let (artifact, _) = &all[at];
        if let Some(reading) = artifact.model::<NvfsStats>() {
            let ended = open.insert(&artifact.origin.place, Turn { start: reading, events: Vec::new() });
            if let Some((outcome, turn)) = ended.and_then(|turn| Some((turn.outcome(reading, all)?, turn))) {
                alike.entry(outcome).or_default().push(turn.events);
            }
        } else if let Some(turn) = open.get_mut(&artifact.origin.place).filter(|_| is_event(artifact)) {
            turn.events.push(at);
        }
    }
    alike.values().flat_map(|turns| middle(turns, AT_EACH_END)).flatten().copied().collect()
}

impl Turn<'_> {
    /// `None` for a turn with no test, or one in a direction that its readings do not both show.
    fn outcome(&self, end: &NvfsStats, all: &[Keyed]) -> Option<Outcome> {
        let tests = self.events.iter().filter_map(|at| all[*at].0.model::<Gdsio>());
        let directions =
            BTreeSet::from_iter(tests.flat_map(|test| &test.results).map(|result| result.direction));
        directions.first()?;
        let mut rises = Vec::new();
        for direction in directions {
            let (then, now) = (counters(self.start, direction)?, counters(end, direction)?);
            let pairs = [(then.ok, now.ok), (then.mib, now.mib), (then.err, now.err)];
            // A counter that fell was reset.
            let rise =
                |(then, now): (Option<u64>, Option<u64>)| now?.checked_sub(then?).or(now)?.checked_ilog2();
            rises.extend(pairs.map(rise));
        }
        Some((self.events.iter().map(|at| all[*at].1).collect::<Option<_>>()?, rises))
    }
}

fn counters(reading: &NvfsStats, direction: Direction) -> Option<IoCounters> {
    Some(reading.line(direction).as_ref()?.value)
}

/// Adds the results of the tests that stand among like ones to the last of them, where no reading and no change lies
/// between. Returns those that it now stands for.
pub(super) fn sum_like_tests(all: &mut [Keyed]) -> BTreeSet<usize> {
    let divides = |artifact: &Artifact| [NvfsStats::KIND, Action::KIND].contains(&artifact.info.kind());
    let mut summed = BTreeSet::new();
    for alike in alike_between(all, is_test, divides) {
        let tests = middle(&alike, AT_EACH_END);
        sum_into_last(tests, all);
        summed.extend(tests.iter().rev().skip(1));
    }
    summed
}

/// Has the last of some like tests stand for all of them.
pub(super) fn sum_into_last(tests: &[usize], all: &mut [Keyed]) {
    let [_, .., last] = tests else { return };
    let mut runs = tests.iter().filter_map(|at| all[*at].0.model::<Gdsio>());
    let Some(first) = runs.next().cloned() else { return };
    all[*last].0 = Artifact::new(runs.fold(first, Gdsio::followed_by), all[*last].0.origin.clone());
}
