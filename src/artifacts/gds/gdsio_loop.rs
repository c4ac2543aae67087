//! Joins the parts of a long loop of gdsio, and sums its older results.

use std::collections::BTreeMap;

use super::{Gdsio, GdsioResult};
use crate::source::Seen;

/// A parameter sweep prints thousands of results, and the last ones are what a report can use.
pub const LATEST_RESULTS: usize = 256;
/// Tests that are summed name no more folders than this.
const MAX_TARGETS: usize = 8;

impl Gdsio {
    /// The folders that it used, or that hold its file.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| match self.is_of_one_file {
            true => &target[..target.rfind('/').unwrap_or(0)],
            false => &target[..],
        })
    }

    /// The same run of any file in its file's folder.
    pub fn of_any_neighbour(&self) -> Gdsio {
        let mut run = self.clone();
        run.targets
            .iter_mut()
            .zip(self.folders())
            .for_each(|(target, folder)| target.value.truncate(folder.len()));
        run
    }

    /// This run, with what the same command went on to print, or with a run like it.
    pub fn followed_by(self, rest: &Gdsio) -> Gdsio {
        let mut run = self;
        run.failure = run.failure.or_else(|| rest.failure.clone());
        run.timed_out = run.timed_out.or_else(|| rest.timed_out.clone());
        run.uses_cufile = run.uses_cufile.into_iter().chain(rest.uses_cufile).min();
        let further = rest.targets.iter().filter(|new| run.targets.iter().all(|old| old.value != new.value));
        // One file of a folder stands for all.
        let room = if rest.is_of_one_file { 0 } else { MAX_TARGETS.saturating_sub(run.targets.len()) };
        run.targets.append(&mut further.take(room).cloned().collect());
        run.results.extend(rest.results.iter().cloned());
        if run.results.len() > 2 * LATEST_RESULTS {
            run.sum_all_but(LATEST_RESULTS);
        }
        run
    }

    /// This run with the older half of its results summed, if that makes them fewer.
    pub fn with_older_half_summed(&self) -> Option<Gdsio> {
        let mut run = self.clone();
        run.sum_all_but(self.results.len() / 2);
        (run.results.len() < self.results.len()).then_some(run)
    }

    fn sum_all_but(&mut self, latest: usize) {
        let latest = self.results.split_off(self.results.len() - latest);
        self.results = summed(std::mem::take(&mut self.results)).into_iter().chain(latest).collect();
    }
}

/// Two results for each kind: the smallest, and one for all the others together. The counters are held against
/// the total and against the smallest, so they come to the same as for every result.
fn summed(results: Vec<Seen<GdsioResult>>) -> Vec<Seen<GdsioResult>> {
    let mut kinds: BTreeMap<_, Vec<Seen<GdsioResult>>> = BTreeMap::new();
    for result in results {
        let shown = [result.done_kib, result.ops].map(|count| count.map(|count| count > 0));
        kinds.entry((result.direction, result.transfer, result.io_kib, shown)).or_default().push(result);
    }
    let mut kept = Vec::new();
    for mut alike in kinds.into_values() {
        alike.sort_by_key(|result| (result.done_kib, result.ops));
        let mut alike = alike.into_iter();
        kept.extend(alike.next());
        kept.extend(alike.reduce(sum));
    }
    kept.sort_by_key(|result| result.span.line());
    kept
}

/// A result for the I/O of two, at the line of the later. It has no rate, and so is no benchmark.
fn sum(a: Seen<GdsioResult>, b: Seen<GdsioResult>) -> Seen<GdsioResult> {
    let add = |a: Option<u64>, b: Option<u64>| Some(a?.saturating_add(b?));
    let (done_kib, ops) = (add(a.done_kib, b.done_kib), add(a.ops, b.ops));
    let value = GdsioResult { done_kib, ops, gib_per_second: None, seconds: None, ..a.value };
    Seen { value, span: a.span.max(b.span) }
}
