//! Bounds the history that a large file keeps: its logs, tests, changes and readings, and outputs that come again.
//!
//! Invariant: the latest output of each kind that describes a machine is no history, so a file that holds a fleet
//! is read whole. Each such machine has room of its own, and those that only logs tell of share one.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Keyed;
use super::keys::{is_event, is_reading};
use crate::artifacts::Artifact;
use crate::artifacts::gds::Gdsio;
use crate::artifacts::log::{Log, with_older_runs_merged};
use crate::sections::Place;
use crate::source::ArtifactKind;

/// How much history a file keeps, by [`weight`]. It is enough for the most hosts that a streamed log keeps.
pub(super) const ROOM: usize = 18_000;
/// However many machines share the room, each has this much, and enough to print all its outputs several times.
const MIN_SHARE: usize = 1024;
const COPIES: usize = 4;
/// A message costs as much again when it is judged. Most hosts that log this few only take another's result.
const FEW_HITS: usize = 16;
/// What a test costs in evidence, ledger entries and findings, and each of its results as a benchmark.
const WEIGHT_OF_TEST: usize = 3;
const WEIGHT_OF_RESULT: usize = 2;
/// A folder that a test used is a path of its own, unless its mount is known.
const WEIGHT_OF_FOLDER: usize = 8;
/// A reading cites a dozen lines, and the verdict uses few of them.
const WEIGHT_OF_READING: usize = 2;

/// The history of one machine, or that of all which only logs tell of.
#[derive(Default)]
pub(super) struct History {
    /// Its artifacts, oldest first.
    pub indices: Vec<usize>,
    pub weight: usize,
    /// The weight that there is room for.
    pub share: usize,
}

/// About how many kilobytes an artifact costs by the time that it is judged.
pub(super) fn weight(artifact: &Artifact) -> usize {
    if let Some(log) = Log::of(artifact) {
        let hits: usize = log.runs.iter().map(|run| run.hits.len()).sum();
        1 + log.runs.len() + hits + hits.saturating_sub(FEW_HITS)
    } else if let Some(test) = artifact.model::<Gdsio>() {
        WEIGHT_OF_TEST + WEIGHT_OF_RESULT * test.results.len()
    } else if is_reading(artifact) {
        WEIGHT_OF_READING
    } else {
        1 + artifact.origin.cited_lines as usize
    }
}

/// For each artifact, whether it is history.
pub(super) fn are_history(all: &[Keyed]) -> Vec<bool> {
    let mut later = HashSet::new();
    let is_history = |(artifact, key): &Keyed| {
        let is_passing = Log::of(artifact).is_some() || is_event(artifact) || is_reading(artifact);
        key.is_some_and(|key| is_passing || !later.insert(key))
    };
    let mut flags = Vec::from_iter(all.iter().rev().map(is_history));
    flags.reverse();
    flags
}

/// The histories that take more than their share, if the room is full.
pub(super) fn overfull(all: &[Keyed]) -> Vec<History> {
    let mut histories = histories(all);
    if histories.iter().map(|history| history.weight).sum::<usize>() <= ROOM {
        return Vec::new();
    }
    histories.retain(|history| history.weight > history.share);
    for history in &mut histories {
        history.indices.sort_by_key(|at| all[*at].0.origin.last_line);
    }
    histories
}

fn histories(all: &[Keyed]) -> Vec<History> {
    let artifacts = || all.iter().map(|(artifact, _)| artifact);
    let described: BTreeSet<&Option<Place>> =
        artifacts().filter(|artifact| Log::of(artifact).is_none()).map(|one| &one.origin.place).collect();
    let mut by_machine: BTreeMap<Option<&Option<Place>>, History> = BTreeMap::new();
    let mut tested = HashSet::new();
    for (at, (artifact, is_history)) in artifacts().zip(are_history(all)).enumerate() {
        let history = by_machine.entry(described.get(&artifact.origin.place).copied()).or_default();
        if is_history {
            history.indices.push(at);
            let folders = artifact.model::<Gdsio>().into_iter().flat_map(Gdsio::folders);
            let new = folders.filter(|folder| tested.insert((&artifact.origin.place, *folder))).count();
            history.weight += weight(artifact) + WEIGHT_OF_FOLDER * new;
        } else {
            // The floor of its share, until the room is divided below.
            history.share += COPIES * weight(artifact);
        }
    }
    // Those that need little leave the rest of the room to the others.
    let large = by_machine.values().filter(|history| history.weight > MIN_SHARE).count();
    let even_share = ROOM / large.max(1);
    let with_share = |one: History| History { share: even_share.max(MIN_SHARE + one.share), ..one };
    by_machine.into_values().map(with_share).collect()
}

/// Merges the older runs of logs and sums the older results of tests in each history that is too large,
/// beginning with the oldest.
pub(super) fn compact(all: &mut [Keyed]) {
    for History { indices, weight: mut total, share } in overfull(all) {
        for at in indices {
            let artifact = &mut all[at].0;
            while total > share
                && let Some(merged) = compacted(artifact)
            {
                total -= weight(artifact).saturating_sub(weight(&merged));
                *artifact = merged;
            }
        }
    }
}

fn compacted(artifact: &Artifact) -> Option<Artifact> {
    match artifact.model::<Gdsio>() {
        Some(test) => Some(Artifact::new(test.with_older_half_summed()?, artifact.origin.clone())),
        None => with_older_runs_merged(artifact),
    }
}

/// The formats of the logs, tests and changes in the histories that are too large, the heaviest first.
pub(super) fn heaviest_formats(all: &[Keyed]) -> Vec<ArtifactKind> {
    let mut weights: BTreeMap<ArtifactKind, usize> = BTreeMap::new();
    let artifacts = overfull(all).into_iter().flat_map(|history| history.indices).map(|at| &all[at].0);
    for artifact in artifacts.filter(|artifact| Log::of(artifact).is_some() || is_event(artifact)) {
        *weights.entry(artifact.info.kind()).or_default() += weight(artifact);
    }
    let mut formats = Vec::from_iter(weights.keys().copied());
    formats.sort_by_key(|kind| std::cmp::Reverse(weights[kind]));
    formats
}
