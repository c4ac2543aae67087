//! The observations that show which route I/O took. This is where `proven` comes from, so each
//! function here errs towards showing nothing.

use schemars::JsonSchema;
use serde::Serialize;

use super::config;
use super::counters::{Rise, Window, line_of};
use super::moment::{Moment, without_outdated};
use crate::artifacts::gds::{Direction, GdsStats, Gdsio, GpuRequests};
use crate::artifacts::log::{CufileLog, Hits, Known, MessageSet};
use crate::placement::{Observations, Observed};
use crate::source::{Fact, Route, Span, Stage};

/// A rise below this share of what a test moved is some other job's.
const MATCHES_PERCENT: u64 = 90;
const FLAT_PERCENT: u64 = 10;

/// What one source shows about I/O in one direction.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Measurement {
    pub basis: Basis,
    pub outcome: Outcome,
    /// `None` where the source does not tell reads from writes.
    pub direction: Option<Direction>,
    pub route: Option<Route>,
    /// The requests that took the direct route, and those that went through the CPU.
    pub requests: Option<u64>,
    pub posix: u64,
    pub unaligned: u64,
    pub errors: u64,
    pub mib: Option<u64>,
    /// What the test says that it moved.
    pub expected_mib: Option<u64>,
    /// The size of the test's requests.
    pub io_kib: Option<u64>,
    /// Whether the test is known to have run between the two readings.
    pub bracketed: bool,
    /// The files that the I/O is known to have used.
    pub targets: Vec<String>,
    #[serde(skip)]
    pub spans: Vec<Span>,
    #[serde(skip)]
    pub moment: Moment,
}

/// Stronger bases come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// cuFile's per-GPU counts for one process.
    Statistics,
    /// The rise of the nvidia-fs counters since a reset or an earlier reading.
    Counters,
    /// I/O that succeeded with fallback off.
    FallbackOff,
    SparseReads,
    /// Submissions in cufile.log.
    Submissions,
    /// nvidia-fs counters of unknown age.
    LoneCounters,
}

impl Basis {
    /// Whether it counts all of a node's I/O, and so cannot prove a container.
    pub fn is_node_wide(self) -> bool {
        matches!(self, Basis::Counters | Basis::SparseReads | Basis::LoneCounters)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Direct,
    /// Requests were handed to nvidia-fs, and nothing shows that they completed.
    Submitted,
    /// A test ran, and the counters did not move.
    Flat,
    /// Errors, fallback or too small a rise.
    Mixed,
}

impl Measurement {
    fn new(basis: Basis, outcome: Outcome, direction: Option<Direction>, moment: Moment) -> Measurement {
        let (targets, spans) = Default::default();
        Measurement {
            basis,
            outcome,
            direction,
            route: None,
            requests: None,
            posix: 0,
            unaligned: 0,
            errors: 0,
            mib: None,
            expected_mib: None,
            io_kib: None,
            bracketed: false,
            targets,
            spans,
            moment,
        }
    }

    /// Notes the tests that the measurement is of.
    fn of_runs(mut self, runs: &[Observed<Gdsio>]) -> Measurement {
        for run in runs {
            let results: Vec<_> = run
                .model
                .cufile_successes()
                .filter(|result| self.direction.is_none_or(|value| value == result.direction))
                .collect();
            self.targets.extend(
                run.targets.iter().filter(|_| !results.is_empty()).map(|target| target.value.clone()),
            );
            for result in results {
                self.expected_mib =
                    Some(self.expected_mib.unwrap_or(0).saturating_add(result.done_kib.unwrap_or(0) / 1024));
                self.io_kib = result.io_kib.or(self.io_kib);
                self.spans.push(result.span.clone());
            }
        }
        self
    }
}

/// All measurements in a scope, with the older of one basis first.
pub fn all(local: &Observations, windows: &[Window], messages: &MessageSet) -> Vec<Measurement> {
    let of_window = |window| {
        [counted(window, Direction::Write), counted(window, Direction::Read).or_else(|| sparse(window))]
    };
    let counted = windows.iter().flat_map(of_window).flatten();
    counted.chain(statistics(local)).chain(submissions(local, messages)).chain(fallback_off(local)).collect()
}

fn count(rise: &Option<Fact<Rise>>) -> Option<u64> {
    Some(rise.as_ref()?.value()?.count)
}

/// Errors in either direction, and holes that account for most of what was read, spoil a window.
fn faults(window: &Window, read_mib: u64) -> (u64, bool) {
    let errors = [Direction::Read, Direction::Write].map(|direction| {
        count(&window.rise(|stats| line_of(stats, direction), |line| line.err.max(line.io_state_err)))
    });
    let dma = count(&window.rise(|stats| &stats.dma_errors, |count| Some(*count)));
    let holes = count(&window.rise(|stats| &stats.sparse, |sparse| Some(sparse.hole_pages))).unwrap_or(0);
    (
        errors.into_iter().chain([dma]).flatten().fold(0, u64::saturating_add),
        holes > 0 && holes / 256 >= read_mib / 2,
    )
}

fn counted(window: &Window, direction: Direction) -> Option<Measurement> {
    let rise = |field: fn(&_) -> Option<u64>| window.rise(|stats| line_of(stats, direction), field);
    let ok = rise(|line| line.ok)?;
    let (requests, fresh) = ok.value().map(|rise| (rise.count, rise.fresh))?;
    let total = line_of(&window.after, direction).as_ref()?;
    let basis = if fresh && window.ordered { Basis::Counters } else { Basis::LoneCounters };
    let mut found =
        Measurement::new(basis, Outcome::Mixed, Some(direction), window.after.moment()).of_runs(&window.runs);
    found.spans.extend(ok.spans().iter().cloned());
    found.spans.sort();
    (found.route, found.requests, found.mib) =
        (Some(Route::Nvfs), Some(requests), count(&rise(|line| line.mib)));
    found.bracketed = window.brackets_runs || fresh;
    let has_holes;
    (found.errors, has_holes) = faults(window, found.mib.unwrap_or(0));
    let share = found
        .mib
        .zip(found.expected_mib)
        .and_then(|(mib, expected)| mib.saturating_mul(100).checked_div(expected));
    let is_tied = window.brackets_runs || basis == Basis::Counters;
    // The same reading sent twice is no before and after, if it holds just what the test moved.
    let is_copy = requests == 0
        && !window.ordered
        && total.ok.is_some_and(|ok| ok > 0)
        && total.mib.is_some()
        && total.mib == found.expected_mib;
    if is_copy {
        (found.requests, found.mib) = (total.ok, total.mib);
    }
    found.outcome = match share.filter(|_| is_tied) {
        _ if found.errors > 0 || has_holes && direction == Direction::Read && requests > 0 => Outcome::Mixed,
        _ if requests == 0 && !is_copy => found.expected_mib.map(|_| Outcome::Flat)?,
        Some(share) if share < FLAT_PERCENT => Outcome::Flat,
        Some(share) if share < MATCHES_PERCENT => Outcome::Mixed,
        // A line that was cut before `err=` does not show that there were none.
        _ if total.err.is_none() => Outcome::Submitted,
        _ => Outcome::Direct,
    };
    Some(found)
}

/// `Sparse Reads` counts even with statistics off, but it counts submissions.
fn sparse(window: &Window) -> Option<Measurement> {
    let rise = window.rise(|stats| &stats.sparse, |sparse| Some(sparse.n))?;
    let Rise { count, fresh } = rise.value().filter(|rise| rise.count > 0)?.clone();
    let mut found = Measurement::new(
        Basis::SparseReads,
        Outcome::Submitted,
        Some(Direction::Read),
        window.after.moment(),
    )
    .of_runs(&window.runs);
    let has_holes;
    (found.errors, has_holes) = faults(window, count);
    if fresh && found.expected_mib.is_some() && found.errors == 0 && !has_holes {
        found.outcome = Outcome::Direct;
    }
    found.spans.extend(rise.spans().iter().cloned());
    Some(Measurement { route: Some(Route::Nvfs), requests: Some(count), ..found })
}

fn statistics(local: &Observations) -> Vec<Measurement> {
    let has_io = |stats: &Observed<GdsStats>| stats.per_gpu.iter().any(|row| row.n > 0);
    let all: Vec<_> = local.all::<GdsStats>().filter(has_io).collect();
    let measure = |direction| {
        let dated = all
            .iter()
            .filter(|stats| stats.per_gpu.iter().any(|row| row.direction == direction && row.n > 0));
        let current = without_outdated(dated.map(|stats| (stats.moment(), stats)).collect());
        let rows: Vec<_> = current
            .iter()
            .flat_map(|stats| &stats.model.per_gpu)
            .filter(|row| row.direction == direction && row.n > 0)
            .collect();
        let sum = |field: &dyn Fn(&GpuRequests) -> Option<u64>| {
            rows.iter().filter_map(|row| field(row)).fold(0, u64::saturating_add)
        };
        let failed = current
            .iter()
            .flat_map(|stats| &stats.errors)
            .filter(|errors| errors.0 == direction)
            .map(|errors| errors.1)
            .max();
        let mut found =
            Measurement::new(Basis::Statistics, Outcome::Mixed, Some(direction), current.last()?.moment());
        (found.posix, found.unaligned, found.errors) = (
            sum(&|row| Some(row.posix)),
            sum(&|row| row.unaligned),
            sum(&|row| row.err).max(failed.unwrap_or(0)),
        );
        (found.requests, found.mib) = (
            Some(sum(&|row| Some(row.n)).saturating_sub(found.posix)),
            Some(sum(&|row| row.mib)).filter(|mib| *mib > 0),
        );
        found.route = [(Route::P2pdma, sum(&|row| row.p2pdma)), (Route::Nvfs, sum(&|row| row.nvfs))]
            .into_iter()
            .find(|(_, count)| *count > 0)
            .map(|(route, _)| route);
        found.spans = rows.iter().map(|row| row.span.clone()).collect();
        if found.posix == 0 && found.errors == 0 {
            found.outcome =
                if rows.iter().all(|row| row.err.is_some()) { Outcome::Direct } else { Outcome::Submitted };
        }
        Some(found)
    };
    [Direction::Write, Direction::Read].into_iter().filter_map(measure).collect()
}

/// Submissions in the latest run that touched a file. A benchmark's result shows its success.
fn submissions(local: &Observations, messages: &MessageSet) -> Option<Measurement> {
    let past_startup = |hits: &&Hits| messages.spec(hits.message).stage > Stage::Startup;
    let runs = local.all::<CufileLog>().flat_map(|log| log.model.0.runs.iter().map(move |run| (log, run)));
    let (log, run) = runs
        .filter(|(_, run)| run.hits.iter().any(|hits| past_startup(&hits)))
        .max_by_key(|(log, run)| (log.round, run.end))?;
    let hits = run.known(Known::Submission).next()?;
    let is_clean = run
        .hits
        .iter()
        .filter(past_startup)
        .all(|item| item.message == hits.message || item.message == Known::Volume.id())
        && !run.has(Known::OtherError);
    let tests: Vec<Observed<Gdsio>> = local
        .all::<Gdsio>()
        .filter(|test| test.round == log.round && test.uses_cufile != Some(false))
        .collect();
    let moment = Moment { period: run.start.zip(run.end), in_sequence: false, ..log.moment() };
    let mut found = Measurement::new(Basis::Submissions, Outcome::Submitted, None, moment).of_runs(&tests);
    let mut targets = found.targets.iter().map(|target| target.rsplit_once('/').map(|(folder, _)| folder));
    let is_one_place = targets.next().is_none_or(|first| targets.all(|other| other == first));
    if is_clean
        && is_one_place
        && found.expected_mib.is_some()
        && tests.iter().all(|test| test.failure.is_none())
    {
        found.outcome = Outcome::Direct;
    }
    found.spans.extend([hits.first.clone(), hits.last.clone()]);
    Some(Measurement { route: Some(Route::Nvfs), requests: Some(hits.count), ..found })
}

fn fallback_off(local: &Observations) -> Vec<Measurement> {
    let mut found = Vec::new();
    for run in local.all::<Gdsio>() {
        let Some(setting) = config::fallback_off_for(local, &run.moment(), run.config_path.as_deref()) else {
            continue;
        };
        for direction in [Direction::Write, Direction::Read] {
            let mut one =
                Measurement::new(Basis::FallbackOff, Outcome::Direct, Some(direction), run.moment())
                    .of_runs(&[run]);
            one.spans.insert(0, setting.span.clone());
            found.extend(
                one.expected_mib
                    .is_some()
                    .then_some(Measurement { mib: one.expected_mib.filter(|mib| *mib > 0), ..one }),
            );
        }
    }
    found
}
