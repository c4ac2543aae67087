//! Shortens a loop that runs the same tests again and again.

use std::collections::{BTreeSet, HashMap};

use super::keys::{Key, is_change, is_event, is_reading, is_test};
use super::{AT_EACH_END, Keyed, alike_between, middle};
use crate::artifacts::Artifact;
use crate::artifacts::gds::{Direction, Gdsio, IoCounters, NvfsStats};
use crate::sections::Place;

/// Two readings of one machine's counters, and the tests and changes between them, by their indices.
pub(super) struct Turn {
    pub readings: [usize; 2],
    pub events: Vec<usize>,
}

/// How far the counters of one direction rose, as far as both readings show.
struct Rise {
    direction: Direction,
    requests: Option<u64>,
    mib: Option<u64>,
    errors: Option<u64>,
}

/// What a turn did and what came of it: the keys of its events, and how far the counters rose, to a power of two.
type Outcome = (Vec<Key>, Vec<Option<u32>>);

/// The turns of all machines, in the order in which they ended.
pub(super) fn all_turns(all: &[Keyed]) -> Vec<Turn> {
    let mut order = Vec::from_iter(0..all.len());
    order.sort_by_key(|at| all[*at].0.origin.first_line);
    let mut open: HashMap<&Option<Place>, (usize, Vec<usize>)> = HashMap::new();
    let mut turns = Vec::new();
    for at in order {
        let (artifact, _) = &all[at];
        if is_reading(artifact) {
            let ended = open.insert(&artifact.origin.place, (at, Vec::new()));
            turns.extend(ended.map(|(start, events)| Turn { readings: [start, at], events }));
        } else if let Some((_, events)) = open.get_mut(&artifact.origin.place).filter(|_| is_event(artifact))
        {
            events.push(at);
        }
    }
    turns
}

/// The events of the turns that stand among like ones. A turn has a reading at each end, so no other test is
/// measured by its rise, and the later ones that went the same way take its place in any case.
pub(super) fn middle_turns(all: &[Keyed]) -> BTreeSet<usize> {
    let mut alike: HashMap<Outcome, Vec<Vec<usize>>> = HashMap::new();
    for turn in all_turns(all) {
        if let Some(outcome) = turn.outcome(all) {
            alike.entry(outcome).or_default().push(turn.events);
        }
    }
    alike.values().flat_map(|turns| middle(turns, AT_EACH_END)).flatten().copied().collect()
}

impl Turn {
    pub fn tests<'a>(&self, all: &'a [Keyed]) -> impl Iterator<Item = &'a Gdsio> {
        self.events.iter().filter_map(|at| all[*at].0.model::<Gdsio>())
    }

    /// Whether the counters rose by less than its tests moved, or counted an error. `None` as for [`Turn::rises`].
    pub fn falls_short(&self, all: &[Keyed]) -> Option<bool> {
        let is_short = |rise: &Rise| {
            let results = self.tests(all).flat_map(|test| &test.results);
            let sizes = results
                .filter(|result| result.direction == rise.direction)
                .filter_map(|result| result.done_kib);
            let moved = sizes.fold(0, u64::saturating_add) / 1024;
            rise.requests == Some(0) || rise.errors > Some(0) || rise.mib.is_some_and(|mib| mib < moved)
        };
        Some(self.rises(all)?.iter().any(is_short))
    }

    fn outcome(&self, all: &[Keyed]) -> Option<Outcome> {
        let counts = self.rises(all)?.into_iter().flat_map(|rise| [rise.requests, rise.mib, rise.errors]);
        let keys = self.events.iter().map(|at| all[*at].1).collect::<Option<_>>()?;
        Some((keys, counts.map(|count| count?.checked_ilog2()).collect()))
    }

    /// The rise in each direction that was tested. `None` if none was, or one that its readings do not both show.
    fn rises(&self, all: &[Keyed]) -> Option<Vec<Rise>> {
        let results = self.tests(all).flat_map(|test| &test.results);
        let directions = BTreeSet::from_iter(results.map(|result| result.direction));
        directions.first()?;
        // A counter that fell was reset.
        let by = |then: Option<u64>, now: Option<u64>| now?.checked_sub(then?).or(now);
        let rise = |direction| {
            let [then, now] = self.readings.map(|at| counters(all[at].0.model()?, direction));
            let (then, now) = (then?, now?);
            Some(Rise {
                direction,
                requests: by(then.ok, now.ok),
                mib: by(then.mib, now.mib),
                errors: by(then.err, now.err),
            })
        };
        directions.into_iter().map(rise).collect()
    }
}

/// Of some like readings, the two around the largest single rise in each direction. That rise is the one that
/// may be as large as a test, and clear it. Other artifacts have none.
pub(super) fn around_largest_rises(alike: &[usize], all: &[Keyed]) -> Vec<usize> {
    let largest = |direction| {
        let rises = alike.array_windows().filter_map(|pair: &[usize; 2]| {
            let [then, now] = pair.map(|at| all[at].0.model::<NvfsStats>());
            let now = now.filter(|reading| !reading.follows_gap)?;
            Some((counters(now, direction)?.mib?.checked_sub(counters(then?, direction)?.mib?)?, *pair))
        });
        Some(rises.max()?.1)
    };
    Direction::BOTH.into_iter().filter_map(largest).flatten().collect()
}

fn counters(reading: &NvfsStats, direction: Direction) -> Option<IoCounters> {
    Some(reading.line(direction).as_ref()?.value)
}

/// Adds the results of the tests that stand among like ones to the last of them, where no reading and no change lies
/// between. Returns those that it now stands for.
pub(super) fn sum_like_tests(all: &mut [Keyed]) -> BTreeSet<usize> {
    let divides = |artifact: &Artifact| is_reading(artifact) || is_change(artifact);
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
