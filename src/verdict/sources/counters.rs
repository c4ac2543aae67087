//! Evidence from the nvidia-fs counters, which count every job on the node.

use std::collections::BTreeMap;

use super::accounts_for;
use crate::artifacts::gds::{Direction, GdsioResult};
use crate::facts::targets::holder_of;
use crate::facts::{Age, CountedFault, GdsTest, Moment, Order, Rise, Survey, TestPlace, Window, stack};
use crate::source::{Fact, Route};
use crate::verdict::evidence::{Basis, Evidence, Flaw, Shows, Source};

/// A rise below one part in this many of what a test moved is some other job's.
const FLAT_BELOW_ONE_IN: u64 = 10;
const PAGES_PER_MIB: u64 = 256;

pub fn evidence(survey: &Survey, windows: &[Window]) -> Vec<Evidence> {
    let last_pair = windows
        .iter()
        .filter(|window| window.age != Age::Unknown)
        .map(|window| window.end.moment.round)
        .max();
    let mut all = Vec::new();
    for (at, window) in windows.iter().enumerate() {
        let mut found: Vec<Evidence> =
            Direction::BOTH.into_iter().flat_map(|direction| traffic(survey, window, direction)).collect();
        found.extend(sparse_reads(window));
        found.extend(CountedFault::ALL.into_iter().filter_map(|fault| failures(window, at, fault)));
        if window.age == Age::Unknown && !window.has_tests() && last_pair >= Some(window.end.moment.round) {
            found.iter_mut().for_each(|evidence| evidence.flaw = Some(Flaw::DifferenceAvailable));
        }
        if window.end.is_of_any_host {
            let traffic = found.iter_mut().filter(|evidence| !matches!(evidence.shows, Shows::Counted(..)));
            traffic.for_each(|evidence| evidence.flaw = Some(Flaw::SeveralMachines));
        }
        all.extend(found);
    }
    all
}

fn count(rise: Option<Fact<Rise>>) -> Option<u64> {
    Some(rise?.value()?.count)
}

/// Evidence of one rise in a window, with the lines of both readings.
fn of_rise(window: &Window, shows: Shows, direction: Option<Direction>, rise: &Fact<Rise>) -> Evidence {
    let is_fresh = rise.value().is_some_and(|rise| rise.fresh);
    let basis = if is_fresh && window.age == Age::Dated { Basis::Counters } else { Basis::LoneCounters };
    let mut evidence = Evidence::new(Source::Measured(basis), shows, direction, window.end.moment.clone());
    evidence.since = Vec::from_iter(window.opened().filter(|_| is_fresh));
    evidence.counts.is_dated = is_fresh;
    evidence.lines = rise.spans().to_vec();
    evidence
}

/// Ties the evidence of a rise to the tests that it measures.
fn measuring(evidence: Evidence, window: &Window, tests: &[&GdsTest]) -> Evidence {
    let mut evidence = evidence.of_tests(tests);
    evidence.lines.sort();
    if let (TestPlace::InSession, Some(first)) = (window.place_of_tests, tests.first()) {
        evidence.since = vec![first.moment.clone()];
        evidence.counts.is_dated = true;
    }
    evidence
}

/// What the `ok` counts show in one direction: one piece of evidence for each target that was
/// tested, or one for I/O that no test accounts for.
fn traffic(survey: &Survey, window: &Window, direction: Direction) -> Vec<Evidence> {
    let (Some(line), Some(ok)) =
        (window.end.stats.line(direction), window.rise(|stats| stats.line(direction), |line| line.ok))
    else {
        return Vec::new();
    };
    let requests = ok.value().map_or(0, |rise| rise.count);
    let mut rise = of_rise(window, Shows::Direct, Some(direction), &ok);
    (rise.route, rise.counts.direct) = (Some(Route::Nvfs), Some(requests));
    rise.counts.mib = count(window.rise(|stats| stats.line(direction), |line| line.mib));
    rise.counts.is_summed = window.end.stats.follows_gap;
    if window.start_is_cut(direction) {
        rise.flaw = Some(Flaw::CutReading);
    } else if direction == Direction::Read
        && requests > 0
        && is_mostly_holes(window, rise.counts.mib.unwrap_or(0))
    {
        rise.flaw = Some(Flaw::Holes);
    }

    let tests = window.tests(direction);
    let mut found: Vec<Evidence> = Vec::new();
    if tests.is_empty() && requests > 0 {
        rise.flaw =
            rise.flaw.or(is_beside_the_tests(survey, window, direction).then_some(Flaw::NotOfTheTest));
        let is_too_small = rise.counts.mib.is_some_and(|mib| is_dwarfed(mib, survey, direction));
        found.push(Evidence {
            shows: if is_too_small { Shows::Submitted } else { Shows::Direct },
            ..rise.clone()
        });
    }
    // `io_state_err` follows the MiB, so without it their last digits may be missing.
    let counted = Moved { mib: rise.counts.mib, is_mib_whole: line.io_state_err.is_some(), requests };
    for group in by_target(survey, &tests).values() {
        let mut evidence = measuring(rise.clone(), window, group);
        evidence.shows = counted.against(direction, group, &tests);
        // A reading that holds just what the test moved was likelier taken after the test than by
        // coincidence before it.
        let holds_the_test = line.ok > Some(0) && line.mib == evidence.counts.expected_mib;
        if evidence.shows == Shows::Flat && holds_the_test && window.start_may_be_late() {
            evidence.flaw = Some(Flaw::NoEarlierReading);
        } else if evidence.shows == Shows::Flat && holds_the_test && may_be_preparation(window, direction) {
            evidence.shows = Shows::Short;
        } else if evidence.shows == Shows::Direct && window.ends_with_repeat {
            evidence.shows = Shows::Submitted;
        }
        found.push(evidence);
    }
    // A line that was cut before `err=` shows neither that there were no errors, nor all of its counts.
    for evidence in found.iter_mut().filter(|_| line.err.is_none()) {
        match evidence.shows {
            Shows::Direct => evidence.shows = Shows::Submitted,
            _ if line.n == Some(0) => {}
            _ => evidence.flaw = Some(Flaw::CutReading),
        }
    }
    found
}

/// Whether a write may have made the file for a read test, before the first reading was taken.
fn may_be_preparation(window: &Window, direction: Direction) -> bool {
    direction == Direction::Write
        && window.place_of_tests == TestPlace::Assumed
        && !window.tests(Direction::Read).is_empty()
}

/// Whether a rise that no test accounts for would be mistaken for that of a test: one in the other
/// direction ran in the window, one ran after the counters were read, or they were read while one ran.
fn is_beside_the_tests(survey: &Survey, window: &Window, direction: Direction) -> bool {
    let (end, start) = (&window.end.moment, window.last_read(direction));
    let is_read_during = |Moment { file, lines: (first, last), .. }: &Moment| {
        *file == end.file && [start, end.lines.0].iter().any(|line| first < line && line < last)
    };
    let mut tests = survey.tests.iter().filter(|test| !test.successes(None).is_empty());
    window.has_tests()
        || tests.any(|test| end.order(&test.moment) == Order::Before || is_read_during(&test.moment))
}

/// Whether a rise is next to nothing beside each run that the counters are not set against: a
/// gdsio whose result is not shown, or another benchmark that used cuFile.
fn is_dwarfed(mib: u64, survey: &Survey, direction: Direction) -> bool {
    let unreported =
        survey.tests.iter().filter(|test| test.run.results.is_empty() && test.run.failure.is_none());
    let asked = unreported.filter_map(|test| Some(test.run.asked_kib? / 1024));
    let smallest = asked.chain(stack::cufile_mib(survey.located.local, direction)).min();
    smallest.is_some_and(|size| mib.saturating_mul(FLAT_BELOW_ONE_IN) < size)
}

/// Tests grouped by the targets that hold their files.
fn by_target<'a>(
    survey: &Survey,
    tests: &[&'a GdsTest<'a>],
) -> BTreeMap<Vec<Option<usize>>, Vec<&'a GdsTest<'a>>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for test in tests {
        let mut holders: Vec<_> = test.targets.iter().map(|file| holder_of(file, &survey.targets)).collect();
        holders.dedup();
        groups.entry(holders).or_default().push(*test);
    }
    groups
}

/// What the counters rose by in one direction.
struct Moved {
    mib: Option<u64>,
    is_mib_whole: bool,
    requests: u64,
}

impl Moved {
    /// What the rise shows of the tests on one target, given `all` the tests that share it.
    fn against(&self, direction: Direction, tests: &[&GdsTest], all: &[&GdsTest]) -> Shows {
        let compare = |counted, size: fn(&GdsioResult) -> Option<u64>| {
            Some(share(counted, &sizes(tests, direction, size)?, &sizes(all, direction, size)?))
        };
        let by_mib = self
            .mib
            .and_then(|mib| compare(mib, whole_mib))
            .filter(|shows| self.is_mib_whole || *shows == Shows::Direct);
        match by_mib.or_else(|| compare(self.requests, requests_of)) {
            _ if self.requests == 0 => Shows::Flat,
            Some(shows) => shows,
            // Neither the bytes nor the requests of the test are known, as with gdsio_verify.
            None if self.mib.is_none_or(|mib| compare(mib, whole_mib).is_none()) => Shows::Direct,
            None => Shows::Submitted,
        }
    }
}

/// The size of each result of some tests, if all show one.
fn sizes(
    tests: &[&GdsTest],
    direction: Direction,
    size: fn(&GdsioResult) -> Option<u64>,
) -> Option<Vec<u64>> {
    tests.iter().flat_map(|test| test.successes(Some(direction))).map(|result| size(result)).collect()
}

/// nvidia-fs rounds its MiB down, so a smaller test can leave them as they were.
fn whole_mib(result: &GdsioResult) -> Option<u64> {
    result.done_kib.map(|kib| kib / 1024).filter(|mib| *mib > 0)
}

/// The driver splits large requests and never joins small ones, so it counts at least this many.
pub(super) fn requests_of(result: &GdsioResult) -> Option<u64> {
    result.ops.or_else(|| result.done_kib?.checked_div(result.io_kib?)).filter(|requests| *requests > 0)
}

/// What a count shows of some results, given `all` that it should hold. Whatever is missing is
/// charged to these, since the counters do not say whose it is, and a large test that was direct
/// must not cover for a small one that was not.
fn share(counted: u64, results: &[u64], all: &[u64]) -> Shows {
    let sum = |sizes: &[u64]| sizes.iter().copied().fold(0, u64::saturating_add);
    let (expected, missing) = (sum(results), sum(all).saturating_sub(counted));
    let smallest = results.iter().copied().min().unwrap_or(0);
    if counted.saturating_mul(FLAT_BELOW_ONE_IN) < expected {
        Shows::Flat
    } else if accounts_for(expected.saturating_sub(missing), expected) && missing.saturating_mul(2) < smallest
    {
        Shows::Direct
    } else {
        Shows::Short
    }
}

/// A driver without the hooks leaves every page unmapped, and nvidia-fs counts such a read as a
/// successful one of holes.
fn is_mostly_holes(window: &Window, read_mib: u64) -> bool {
    let pages = count(window.rise(|stats| &stats.sparse, |sparse| sparse.hole_pages)).unwrap_or(0);
    pages > 0 && pages / PAGES_PER_MIB >= read_mib / 2
}

/// `Sparse Reads` counts even with statistics off. It counts submissions, and only those for some
/// files, so it needs the test's success, and too small a rise shows nothing against the test.
fn sparse_reads(window: &Window) -> Option<Evidence> {
    if window.end.stats.reads.as_ref().is_some_and(|line| line.ok.is_some()) {
        return None;
    }
    let rise = window.rise(|stats| &stats.sparse, |sparse| Some(sparse.n))?;
    let Rise { count, fresh } = rise.value().filter(|rise| rise.count > 0)?.clone();
    let tests = window.tests(Direction::Read);
    let mut evidence =
        measuring(of_rise(window, Shows::Submitted, Some(Direction::Read), &rise), window, &tests);
    (evidence.source, evidence.route, evidence.counts.direct) =
        (Source::Measured(Basis::SparseReads), Some(Route::Nvfs), Some(count));
    let requests = sizes(&tests, Direction::Read, requests_of).filter(|requests| !requests.is_empty());
    if window.sparse_start_is_cut() {
        evidence.flaw = Some(Flaw::CutReading);
    } else if is_mostly_holes(window, evidence.counts.expected_mib.unwrap_or(count)) {
        evidence.flaw = Some(Flaw::Holes);
    } else if fresh && requests.is_some_and(|requests| share(count, &requests, &requests) == Shows::Direct) {
        evidence.shows = Shows::Direct;
    }
    Some(evidence)
}

fn failures(window: &Window, at: usize, fault: CountedFault) -> Option<Evidence> {
    let rise = window.faults(fault)?;
    let errors = rise.value().map(|rise| rise.count).filter(|count| *count > 0)?;
    let direction = if let CountedFault::Io(direction) = fault { Some(direction) } else { None };
    let mut evidence = of_rise(window, Shows::Counted(fault, at), direction, &rise);
    evidence.counts.errors = errors;
    Some(evidence)
}
