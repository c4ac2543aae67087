//! Bounds what is kept of a large file in which a loop prints the same things over and over.
//!
//! Invariant: of what is alike the first and the last stay, and each test that stays keeps the readings, settings
//! and logs that stand around it. The counters are never held against less I/O than the tests between them did.

mod keys;
mod turns;

use std::collections::{BTreeSet, HashMap};

use super::gds::Gdsio;
use super::likeness::hash;
use super::log::Log;
use super::{Artifact, Origin, Parsed};
use crate::source::Problem;
use keys::{Key, Keys, is_event, prompt_of, source_of};

/// How many of some like things stay at each end. Only a loop makes more than twice as many.
const AT_EACH_END: usize = 8;
/// An artifact of more lines holds many turns of a loop by itself, so one at each end is enough.
const MANY_LINES: u64 = 2000;
/// While more logs than this stay, they are compared more coarsely.
const MAX_LOGS: usize = 2048;
const REPEATS: &str = "output repeats many times with only its numbers changed, so of what is alike the first \
                       and the last were kept";

/// An artifact with its key.
type Keyed = (Artifact, Option<Key>);

/// What is known of the artifacts that one file has given so far.
#[derive(Default)]
pub(super) struct Condenser {
    keys: Keys,
    /// The key of each. One with none stays.
    known: Vec<Option<Key>>,
}

impl Condenser {
    /// Takes in what was read from `text`, which follows `lines_before` lines, and drops the repeats.
    pub fn add(&mut self, text: &str, lines_before: u64, parsed: &mut Parsed) {
        self.known.extend(self.keys.of_all(&parsed.artifacts[self.known.len()..], text, lines_before));
        let mut all = Vec::from_iter(parsed.artifacts.drain(..).zip(self.known.drain(..)));
        let dropped_from = self.shorten(&mut all);
        (parsed.artifacts, self.known) = all.into_iter().unzip();
        if let (Some(line), Some(any)) = (dropped_from, parsed.artifacts.first())
            && parsed.problems.iter().all(|problem| problem.message != REPEATS)
        {
            parsed
                .problems
                .push(Problem { line: Some(line), ..Problem::noted(any.origin.file.clone(), REPEATS) });
        }
        drop_repeated_problems(&mut parsed.problems);
    }

    /// Drops the repeats, and returns the line of the first. Tests go first, since each keeps what stands around it.
    fn shorten(&mut self, all: &mut Vec<Keyed>) -> Option<u64> {
        let mut lines = vec![remove(turns::middle_turns(all), all)];
        lines.push(remove(turns::sum_like_tests(all), all));
        lines.push(remove(middle_outputs(all), all));
        while all.iter().filter_map(|(artifact, _)| Log::of(artifact)).count() > MAX_LOGS
            && self.keys.coarsen()
        {
            all.iter_mut().for_each(|(artifact, key)| *key = self.keys.of_log(artifact).or(*key));
            lines.push(remove(middle_outputs(all), all));
        }
        lines.into_iter().flatten().min()
    }

    /// Joins each run of gdsio that was just read to its beginning, which lies in an earlier part of the same
    /// output. That output follows `lines_before` lines.
    pub fn join_runs(&self, lines_before: u64, parsed: &mut Parsed) {
        let mut fresh = parsed.artifacts.split_off(self.known.len());
        fresh.retain(|rest| {
            let is_start = |start: &&mut Artifact| {
                start.origin.last_line > lines_before
                    && prompt_of(start) == prompt_of(rest)
                    && source_of(start) == source_of(rest)
            };
            let Some(more) = rest.model::<Gdsio>() else { return true };
            let Some(start) = parsed.artifacts.iter_mut().rfind(is_start) else { return true };
            let Some(run) = start.model::<Gdsio>() else { return true };
            let origin = Origin { last_line: rest.origin.last_line, ..start.origin.clone() };
            *start = Artifact::new(run.clone().followed_by(more), origin);
            false
        });
        parsed.artifacts.append(&mut fresh);
    }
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

/// The outputs that stand among like ones, with no test and no change to the machine in between.
fn middle_outputs(all: &[Keyed]) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for alike in alike_between(all, |artifact| !is_event(artifact), is_event) {
        let (first, _) = &all[alike[0]];
        let is_long =
            Log::of(first).is_none() && first.origin.last_line > first.origin.first_line + MANY_LINES;
        found.extend(middle(&alike, if is_long { 1 } else { AT_EACH_END }));
    }
    found
}

/// Removes some artifacts, and returns the line of the first.
fn remove(indices: BTreeSet<usize>, all: &mut Vec<Keyed>) -> Option<u64> {
    let line = all[*indices.first()?].0.origin.first_line;
    let mut next = 0..;
    all.retain(|_| next.next().is_some_and(|at| !indices.contains(&at)));
    Some(line)
}

fn drop_repeated_problems(problems: &mut Vec<Problem>) {
    let mut counts: HashMap<u64, usize> = HashMap::new();
    problems.retain(|problem| {
        let count = counts.entry(hash(&problem.message)).or_default();
        *count += 1;
        *count <= 2 * AT_EACH_END
    });
}
