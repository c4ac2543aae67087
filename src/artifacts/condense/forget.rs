//! Drops the older part of a history that is too large even without its repeats.
//!
//! Invariant: what stays reads as the end of the file would by itself, with the last of each thing that only
//! the older part shows, such as the last test of a folder. The first rise of the counters in it is held
//! against every test since their last reading.

use std::collections::{BTreeMap, BTreeSet};

use super::Keyed;
use super::keys::{Key, is_event};
use super::room::{self, History};
use super::turns::{Turn, all_turns, sum_into_last};
use crate::artifacts::Artifact;
use crate::artifacts::gds::{Direction, Gdsio, NvfsStats};
use crate::artifacts::host::{Action, Change};
use crate::artifacts::log::Log;
use crate::source::MessageId;

/// Of the turns that are a folder's last, so many stay that fell short, and so many that did not.
const LAST_TURNS: usize = 16;
/// A turn of more tests and changes does not stay, since it may be most of the file.
const MAX_EVENTS: usize = 32;

/// The artifacts to drop from the histories that are too large. Tests that stay take in the results of those
/// that the counters have yet to show.
pub(super) fn older_parts(all: &mut [Keyed]) -> BTreeSet<usize> {
    let mut dropped = BTreeSet::new();
    let histories = room::overfull(all);
    let turns = if histories.is_empty() { Vec::new() } else { all_turns(all) };
    let turns = BTreeMap::from_iter(turns.iter().map(|turn| (turn.readings[1], turn)));
    for history in histories {
        let (older, latest) = history.indices.split_at(start_of_latest(&history, all));
        let mut later = Later::default();
        later.messages.extend(latest.iter().flat_map(|at| messages_in(&all[*at].0)));
        let spared = last_turns(older.iter().rev().filter_map(|at| turns.get(at).copied()), latest, all);
        let unwanted = older.iter().rev().filter(|at| !later.keeps(**at, &all[**at], spared.contains(at)));
        dropped.extend(unwanted);
        for mut tests in later.unmeasured.into_values() {
            tests.reverse();
            sum_into_last(&tests, all);
        }
    }
    dropped
}

/// Where the part begins that stays whole. It leaves a quarter of the share for what stays of the rest.
fn start_of_latest(history: &History, all: &[Keyed]) -> usize {
    let mut weight = 0;
    let is_beyond = |at: &usize| {
        weight += room::weight(&all[*at].0);
        weight > history.share / 4 * 3
    };
    history.indices.iter().rposition(is_beyond).map_or(0, |at| at + 1)
}

/// The readings and events of each turn that is the last to test some folder in some direction, since that turn
/// decides its path. `older` has the turns before the `latest` part, from the last to the first.
fn last_turns<'t>(older: impl Iterator<Item = &'t Turn>, latest: &[usize], all: &[Keyed]) -> BTreeSet<usize> {
    let mut tested =
        BTreeSet::from_iter(latest.iter().filter_map(|at| all[*at].0.model()).flat_map(tested_by));
    let (mut spared, mut short, mut whole) = (BTreeSet::new(), 0, 0);
    for turn in older.filter(|turn| turn.events.len() <= MAX_EVENTS) {
        let Some(falls_short) = turn.falls_short(all) else { continue };
        let count = if falls_short { &mut short } else { &mut whole };
        if adds(turn.tests(all).flat_map(tested_by), &mut tested) && *count < LAST_TURNS {
            *count += 1;
            spared.extend(turn.readings.iter().chain(&turn.events));
        }
    }
    spared
}

/// Each folder of a test, with each direction in which it went through cuFile.
fn tested_by(test: &Gdsio) -> impl Iterator<Item = (&str, Direction)> {
    test.folders().flat_map(|folder| test.cufile_successes().map(move |result| (folder, result.direction)))
}

/// What is known to follow an artifact of the older part, which is gone through from its end.
#[derive(Default)]
struct Later {
    messages: BTreeSet<MessageId>,
    events: BTreeSet<Key>,
    /// The directions whose counters are read or reset later in the older part.
    baselines: BTreeSet<Direction>,
    /// The like tests that have no such baseline after them, the latest first.
    unmeasured: BTreeMap<Key, Vec<usize>>,
}

impl Later {
    /// Whether an artifact stays. One that `is_spared` does in any case.
    fn keeps(&mut self, at: usize, (artifact, key): &Keyed, is_spared: bool) -> bool {
        let Some(key) = *key else { return true };
        if Log::of(artifact).is_some() {
            return adds(messages_in(artifact), &mut self.messages);
        }
        let baselines = baselines_of(artifact);
        if !baselines.is_empty() {
            return adds(baselines, &mut self.baselines) || is_spared;
        }
        if is_spared {
            return true;
        }
        let is_unmeasured =
            |test: &Gdsio| test.results.iter().any(|result| !self.baselines.contains(&result.direction));
        match artifact.model::<Gdsio>() {
            Some(test) if is_unmeasured(test) => self.unmeasured.entry(key).or_default().push(at),
            // Its readings are gone, and the one that stays would be taken for its own.
            Some(test) if !test.results.is_empty() && test.failure.is_none() && test.timed_out.is_none() => {
                return false;
            }
            _ => {}
        }
        is_event(artifact) && self.events.insert(key)
    }
}

/// The directions in which a later rise of the counters can be measured from an artifact.
fn baselines_of(artifact: &Artifact) -> Vec<Direction> {
    if artifact.model::<Action>().is_some_and(|action| action.change.value == Change::CountersReset) {
        return Direction::BOTH.into();
    }
    artifact.model().into_iter().flat_map(NvfsStats::directions).collect()
}

/// Adds some items to a set, and returns whether any was new.
fn adds<T: Ord>(items: impl IntoIterator<Item = T>, set: &mut BTreeSet<T>) -> bool {
    let known = set.len();
    set.extend(items);
    set.len() > known
}

fn messages_in(artifact: &Artifact) -> impl Iterator<Item = MessageId> {
    let runs = Log::of(artifact).into_iter().flat_map(|log| &log.runs);
    runs.flat_map(|run| &run.hits).map(|hits| hits.message)
}
