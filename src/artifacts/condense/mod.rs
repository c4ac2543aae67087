//! Bounds what is kept of a large file in which a loop prints the same things over and over. Where that leaves
//! too much, [`room`] and [`forget`] take over.
//!
//! Invariant: of what is alike the first and the last stay, and each test that stays keeps the readings, settings
//! and logs that stand around it. The counters are never held against less I/O than the tests between them did.

mod forget;
mod keys;
mod room;
mod turns;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::gds::{Gdsio, NvfsStats};
use super::likeness::hash;
use super::log::Log;
use super::{Artifact, Format, Origin, Parsed, Reader};
use crate::source::{ArtifactKind, Problem};
use keys::{Key, Keys, is_change, is_event, is_reading, is_test, prompt_of, source_of};

/// How many of some like things stay at each end. Only a loop makes more than twice as many.
const AT_EACH_END: usize = 8;
/// An artifact of more lines holds many turns of a loop by itself, so one at each end is enough.
const MANY_LINES: u64 = 2000;
/// While more artifacts of one format than this stay, or different ones of more weight, they are compared more coarsely.
const MAX_OF_FORMAT: usize = 2048;
const MAX_WEIGHT_OF_FORMAT: usize = room::ROOM / 2;
/// Each pass goes over all that has stayed. To make one for every part would be quadratic in a file that holds a
/// fleet, so it waits until that has grown by one part in this many.
const GROWTH_OF_ONE_IN: usize = 8;
const REPEATS: &str = "output repeats many times with only its numbers changed, so of what is alike the first \
                       and the last were kept";
const FLOOD: &str = "thousands of commands print one format, so of those that differ only in a name the first and \
                     the last were kept";
const FORGOTTEN: &str = "it tells of too many tests, changes, hosts or pods, so of the earlier ones only the last \
                         of each kind was kept. Send the part that matters";

/// An artifact with its key.
type Keyed = (Artifact, Option<Key>);
/// Each format of which an artifact was dropped, with the line of one.
type Dropped = BTreeMap<ArtifactKind, u64>;

/// What is known of the artifacts that one file has given so far.
#[derive(Default)]
pub(super) struct Condenser {
    keys: Keys,
    /// The key of each. One with none stays.
    known: Vec<Option<Key>>,
    /// The weight of those that stayed when the repeats were last dropped, and of those that have come since.
    kept_weight: usize,
    new_weight: usize,
}

impl Condenser {
    /// Takes in what was read from some numbered lines, and drops the repeats if enough has come.
    pub fn add<'t>(&mut self, lines: impl Iterator<Item = (u64, &'t str)>, out: &mut Reader) {
        let new = &out.parsed.artifacts[self.known.len()..];
        self.known.extend(self.keys.of_all(new, lines));
        self.new_weight += new.iter().map(room::weight).sum::<usize>();
        drop_repeated_problems(&mut out.parsed.problems);
        if self.new_weight * GROWTH_OF_ONE_IN >= self.kept_weight {
            self.condense(out);
            (self.kept_weight, self.new_weight) = (out.emitted().iter().map(room::weight).sum(), 0);
        }
    }

    fn condense(&mut self, out: &mut Reader) {
        let parsed = &mut out.parsed;
        let mut all = Vec::from_iter(parsed.artifacts.drain(..).zip(self.known.drain(..)));
        let mut dropped = shorten(&mut all);
        room::compact(&mut all);
        while let Some(kind) = self.coarsen_one(&all) {
            for (artifact, key) in all.iter_mut().filter(|(artifact, _)| artifact.info.kind() == kind) {
                *key = self.keys.of(artifact, None);
            }
            dropped.extend(shorten(&mut all));
            room::compact(&mut all);
        }
        let forgotten = remove(forget::older_parts(&mut all), &mut all);
        (parsed.artifacts, self.known) = all.into_iter().unzip();
        for (kind, line) in dropped {
            note_once(line, if self.keys.ignores_names(kind) { FLOOD } else { REPEATS }, out);
        }
        forgotten.into_values().min().into_iter().for_each(|line| note_once(line, FORGOTTEN, out));
    }

    /// Has less tell apart the artifacts of one format of which too much stays, and returns that format.
    /// Tests and changes lose their names only when the room is full.
    fn coarsen_one(&mut self, all: &[Keyed]) -> Option<ArtifactKind> {
        let flooding = flooding(all).into_iter().find(|kind| self.keys.coarsen_short_of_events(*kind, all));
        flooding
            .or_else(|| room::heaviest_formats(all).into_iter().find(|kind| self.keys.coarsen(*kind, all)))
    }

    /// Joins each run of gdsio that was just read to its beginning, which lies in an earlier part of the same
    /// output with no reading since. That output follows `lines_before` lines.
    pub fn join_runs(&self, lines_before: u64, parsed: &mut Parsed) {
        let mut fresh = parsed.artifacts.split_off(self.known.len());
        let readings = parsed.artifacts.iter().chain(&fresh).filter(|one| is_reading(one));
        let readings =
            Vec::from_iter(readings.map(|reading| (reading.origin.place.clone(), reading.origin.first_line)));
        fresh.retain(|rest| {
            let is_start = |start: &&mut Artifact| {
                start.origin.last_line > lines_before
                    && prompt_of(start) == prompt_of(rest)
                    && source_of(start) == source_of(rest)
            };
            let Some(more) = rest.model::<Gdsio>() else { return true };
            let Some(start) = parsed.artifacts.iter_mut().rfind(is_start) else { return true };
            let between = start.origin.last_line..rest.origin.last_line;
            let is_next_turn =
                readings.iter().any(|(place, line)| between.contains(line) && *place == rest.origin.place);
            let Some(run) = start.model::<Gdsio>().filter(|_| !is_next_turn) else { return true };
            let origin = Origin { last_line: rest.origin.last_line, ..start.origin.clone() };
            *start = Artifact::new(run.clone().followed_by(more), origin);
            false
        });
        parsed.artifacts.append(&mut fresh);
    }
}

fn note_once(line: u64, message: &str, out: &mut Reader) {
    if out.parsed.problems.iter().all(|problem| problem.message != message) {
        if message == REPEATS { out.problem(line, message) } else { out.limit(line, message) }
    }
}

/// Drops the repeats. Tests go first and changes next, since each keeps what stands around it.
fn shorten(all: &mut Vec<Keyed>) -> Dropped {
    let mut dropped = remove(turns::middle_turns(all), all);
    dropped.extend(remove(middle_changes(all), all));
    dropped.extend(remove(turns::sum_like_tests(all), all));
    dropped.extend(remove(middle_outputs(all), all));
    dropped
}

/// The formats of which too many artifacts are of one place.
fn flooding(all: &[Keyed]) -> Vec<ArtifactKind> {
    let mut sizes: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for ((artifact, _), is_history) in
        all.iter().zip(room::are_history(all)).filter(|((_, key), _)| key.is_some())
    {
        let (count, weight) = sizes.entry((artifact.info.kind(), &artifact.origin.place)).or_default();
        *count += 1;
        *weight += if is_history { 0 } else { room::weight(artifact) };
    }
    sizes.retain(|_, (count, weight)| {
        *count > MAX_OF_FORMAT || *count > 2 * AT_EACH_END && *weight > MAX_WEIGHT_OF_FORMAT
    });
    sizes.into_keys().map(|(kind, _)| kind).collect()
}

/// All but the first and the last of some like things.
fn middle<T>(alike: &[T], at_each_end: usize) -> &[T] {
    alike.get(at_each_end..alike.len().saturating_sub(at_each_end)).unwrap_or_default()
}

/// The indices of the artifacts with the same key, for each stretch between two lines that `divides` picks.
fn alike_between(
    all: &[Keyed],
    is_wanted: fn(&Artifact) -> bool,
    divides: fn(&Artifact) -> bool,
) -> Vec<Vec<usize>> {
    let dividers = all.iter().map(|(artifact, _)| artifact).filter(|artifact| divides(artifact));
    let mut dividers = Vec::from_iter(dividers.map(|divider| divider.origin.first_line));
    dividers.sort_unstable();
    let mut alike: HashMap<(Key, usize), Vec<usize>> = HashMap::new();
    for (at, (artifact, key)) in all.iter().enumerate().filter(|(_, (artifact, _))| is_wanted(artifact)) {
        let stretch = dividers.partition_point(|line| *line < artifact.origin.first_line);
        key.iter().for_each(|key| alike.entry((*key, stretch)).or_default().push(at));
    }
    alike.into_values().collect()
}

/// The changes to the machine that stand among like ones, with no test in between.
fn middle_changes(all: &[Keyed]) -> BTreeSet<usize> {
    let alike = alike_between(all, is_change, is_test);
    alike.iter().flat_map(|changes| middle(changes, AT_EACH_END)).copied().collect()
}

/// The outputs that stand among like ones, with no test and no change to the machine in between.
fn middle_outputs(all: &[Keyed]) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for alike in alike_between(all, |artifact| !is_event(artifact), is_event) {
        let (first, _) = &all[alike[0]];
        let is_long =
            Log::of(first).is_none() && first.origin.last_line > first.origin.first_line + MANY_LINES;
        let steepest = turns::around_largest_rises(&alike, all);
        found.extend(
            middle(&alike, if is_long { 1 } else { AT_EACH_END }).iter().filter(|at| !steepest.contains(at)),
        );
    }
    found
}

/// Removes the artifacts at some indices.
fn remove(indices: BTreeSet<usize>, all: &mut Vec<Keyed>) -> Dropped {
    let artifacts = indices.iter().rev().map(|at| &all[*at].0);
    let dropped: Dropped =
        artifacts.map(|artifact| (artifact.info.kind(), artifact.origin.first_line)).collect();
    if dropped.contains_key(&NvfsStats::KIND) {
        mark_gaps(&indices, all);
    }
    let mut next = 0..;
    all.retain(|_| next.next().is_some_and(|at| !indices.contains(&at)));
    dropped
}

/// Marks each reading that comes next after one of those which are about to be removed.
fn mark_gaps(removed: &BTreeSet<usize>, all: &mut [Keyed]) {
    let mut gaps = BTreeSet::new();
    for (at, (artifact, _)) in all.iter_mut().enumerate() {
        let Some(reading) = artifact.model::<NvfsStats>() else { continue };
        let counters = reading.directions().map(|direction| (artifact.origin.place.clone(), direction));
        if removed.contains(&at) {
            gaps.extend(counters);
        } else if counters.filter(|counter| gaps.remove(counter)).count() > 0 {
            *artifact =
                Artifact::new(NvfsStats { follows_gap: true, ..reading.clone() }, artifact.origin.clone());
        }
    }
}

fn drop_repeated_problems(problems: &mut Vec<Problem>) {
    let mut counts: HashMap<u64, usize> = HashMap::new();
    problems.retain(|problem| {
        let count = counts.entry(hash(&problem.message)).or_default();
        *count += 1;
        *count <= 2 * AT_EACH_END
    });
}
