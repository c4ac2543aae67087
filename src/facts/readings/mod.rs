//! Pairs readings of the nvidia-fs counters, and finds the tests that ran between them.
//!
//! The counters are node-wide and carry no date. Only a reset or an earlier reading ties them to
//! a test, and then only the difference counts.

mod lines;
mod loose;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use lines::activity;
use lines::{carry_forward, has_grown, lines_shown};
use loose::{across_files, named_pairs};

use super::gds_tests::GdsTest;
use super::moment::{Moment, Timing};
use super::window::{Age, TestPlace, Window};
use crate::artifacts::gds::{Direction, NvfsStats};
use crate::artifacts::host::{Action, Change};
use crate::placement::{Observations, Observed};

/// The counters at one moment.
#[derive(Clone)]
pub struct Reading {
    pub stats: Arc<NvfsStats>,
    pub moment: Moment,
    /// Whether it stands among other hosts' readings, with nothing to give each its own scope.
    pub is_of_any_host: bool,
    /// Whether its file goes on to show anything else.
    pub is_followed: bool,
}

/// What one file holds, each list in the order of its lines.
#[derive(Default)]
struct InFile<'a> {
    readings: Vec<Reading>,
    tests: Vec<&'a GdsTest<'a>>,
    actions: Vec<Observed<'a, Action>>,
}

/// The windows of a scope.
pub fn windows<'a>(local: &Observations<'a>, tests: &'a [GdsTest<'a>]) -> Vec<Window<'a>> {
    let mut rounds: BTreeMap<u32, BTreeMap<&str, InFile>> = BTreeMap::new();
    for test in tests {
        rounds.entry(test.run.round).or_default().entry(&test.run.origin.file).or_default().tests.push(test);
    }
    for action in local.all::<Action>() {
        rounds.entry(action.round).or_default().entry(&action.origin.file).or_default().actions.push(action);
    }
    let mut last_starts = BTreeMap::new();
    for origin in local.placed().iter().map(|placed| &placed.artifact.origin) {
        let line = last_starts.entry(&origin.file).or_insert(0);
        *line = origin.first_line.max(*line);
    }
    for stats in local.all::<NvfsStats>().filter(|stats| lines_shown(stats).contains(&true)) {
        let is_followed =
            last_starts.get(&stats.origin.file).is_some_and(|line| *line > stats.origin.last_line);
        let reading = Reading {
            stats: Arc::new(stats.model.clone()),
            moment: stats.moment(),
            is_of_any_host: false,
            is_followed,
        };
        rounds.entry(stats.round).or_default().entry(&stats.origin.file).or_default().add(reading);
    }
    let mut windows: Vec<Window> = Vec::new();
    for files in rounds.values() {
        let earlier = windows
            .iter()
            .map(|window| &window.end)
            .max_by_key(|end| (end.moment.round, activity(&end.stats)));
        windows.extend(of_round(files, earlier.cloned().as_ref()));
    }
    windows
}

/// `earlier` is the last reading of the round before.
fn of_round<'a>(files: &BTreeMap<&str, InFile<'a>>, earlier: Option<&Reading>) -> Vec<Window<'a>> {
    let (series, others): (Vec<_>, Vec<_>) = files.iter().partition(|(_, file)| file.is_series());
    let loose_tests: Vec<&GdsTest> = others.iter().flat_map(|(_, file)| file.unread_tests()).collect();
    let openers: Vec<&Reading> = others.iter().filter_map(|(_, file)| file.opener()).collect();
    let mut windows: Vec<Window> =
        series.iter().flat_map(|(_, file)| file.windows(&loose_tests, &openers)).collect();
    // Readings in files of their own pair up within a folder that has several, or else across folders.
    let single: Vec<_> = others.into_iter().filter(|(_, file)| !file.readings.is_empty()).collect();
    let mut pools: BTreeMap<Option<&str>, Vec<&InFile>> = BTreeMap::new();
    for (name, file) in &single {
        let shares_folder =
            single.iter().filter(|(other, _)| folder_of(other) == folder_of(name)).nth(1).is_some();
        pools.entry(shares_folder.then(|| folder_of(name))).or_default().push(file);
    }
    let is_one_pool = pools.len() == 1;
    for (folder, pool) in pools {
        let is_near = |test: &&GdsTest| {
            is_one_pool || folder.is_none_or(|folder| folder == folder_of(&test.moment.file))
        };
        let tests: Vec<&GdsTest> = loose_tests.iter().copied().filter(is_near).collect();
        match named_pairs(&pool, &tests) {
            Some(pairs) => {
                windows.extend(pairs.into_iter().flat_map(|(pair, tests)| across_files(pair, &tests, None)))
            }
            None => windows.extend(across_files(pool, &tests, earlier)),
        }
    }
    windows
}

fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl<'a> InFile<'a> {
    /// Adds a reading. One that shows other lines than the one just before it, as `grep Reads` and
    /// then `grep Writes` do, is the rest of that one.
    fn add(&mut self, reading: Reading) {
        let is_rest = self.readings.last().is_some_and(|last| {
            let (from, to) = (last.moment.lines.1, reading.moment.lines.0);
            let events = self
                .tests
                .iter()
                .map(|test| test.moment.lines.0)
                .chain(self.actions.iter().map(|action| action.origin.first_line));
            let overlaps =
                lines_shown(&last.stats).into_iter().zip(lines_shown(&reading.stats)).any(|(a, b)| a && b);
            !overlaps && !events.into_iter().any(|line| from < line && line < to)
        });
        match self.readings.last_mut() {
            Some(last) if is_rest => last.stats = carry_forward(&last.stats, &reading.stats),
            _ => self.readings.push(reading),
        }
    }

    /// Whether the file has both ends of a window.
    fn is_series(&self) -> bool {
        match &self.readings[..] {
            [only] => self.last_action(Change::CountersReset, 0, only).is_some(),
            readings => readings.len() > 1,
        }
    }

    /// The tests that no reading in this file is known to follow.
    fn unread_tests(&self) -> impl Iterator<Item = &'a GdsTest<'a>> {
        self.tests
            .iter()
            .copied()
            .filter(|test| !self.readings.iter().any(|reading| test.moment.is_before(&reading.moment)))
    }

    /// The file's one reading, if a test follows it whose rise has to be in some other file.
    fn opener(&self) -> Option<&Reading> {
        self.readings
            .first()
            .filter(|reading| self.tests.iter().any(|test| reading.moment.is_before(&test.moment)))
    }

    fn last_action(&self, change: Change, from: u64, end: &Reading) -> Option<&Observed<'a, Action>> {
        let is_inside = |line| from < line && line < end.moment.lines.0;
        self.actions
            .iter()
            .rfind(|action| action.change.value == change && is_inside(action.origin.first_line))
    }

    /// The line from which a reading has counted: the last reset, or the last time that counting
    /// was turned on or the module loaded, since what ran before that may not have been counted.
    fn counted_from(&self, end: &Reading) -> u64 {
        let starts = [Change::CountersReset, Change::CountingOn, Change::ModuleLoaded]
            .map(|change| self.last_action(change, 0, end));
        starts.into_iter().flatten().map(|action| action.origin.first_line).max().unwrap_or(0)
    }

    fn ran_uncounted(&self, test: &GdsTest, end: &Reading) -> bool {
        test.moment.file == end.moment.file && test.moment.lines.0 < self.counted_from(end)
    }

    /// The tests after a line, and known to be before a reading.
    fn tests_between(&self, from: u64, end: &Reading) -> Vec<&'a GdsTest<'a>> {
        let tests = self.tests.iter().copied();
        tests.filter(|test| from < test.moment.lines.0 && test.moment.is_before(&end.moment)).collect()
    }

    /// The readings without those that stand among the results of one run, where others enclose all of that run.
    fn readings_outside_tests(&self) -> impl Iterator<Item = &Reading> {
        let line_of = |reading: Option<&Reading>| reading.map_or(0, |reading| reading.moment.lines.0);
        let (first, last) = (line_of(self.readings.first()), line_of(self.readings.last()));
        let results = self.tests.iter().map(|test| &test.run.results[..]).filter(|results| results.len() > 1);
        let spans = results.map(|results| results[0].span.line()..results[results.len() - 1].span.line());
        let enclosed = Vec::from_iter(spans.filter(|span| first < span.start && span.end < last));
        self.readings
            .iter()
            .filter(move |reading| !enclosed.iter().any(|span| span.contains(&reading.moment.lines.0)))
    }

    /// The windows of a file with several readings, or with a reset. `openers` are the readings that
    /// stand before `loose_tests` in their own files.
    fn windows(&self, loose_tests: &[&'a GdsTest<'a>], openers: &[&Reading]) -> Vec<Window<'a>> {
        let (Some(first), Some(last)) = (self.readings.first(), self.readings.last()) else {
            return Vec::new();
        };
        let loose_tests: Vec<&GdsTest> = loose_tests
            .iter()
            .copied()
            .filter(|test| !last.moment.is_before(&test.moment) && !test.moment.is_before(&first.moment))
            .collect();
        let is_session = last.moment.timing != Timing::AtOrBefore;
        let is_between = |test: &&GdsTest| {
            first.moment.lines.1 < test.moment.lines.0 && test.moment.lines.1 < last.moment.lines.0
        };
        if self.tests.is_empty() && !loose_tests.is_empty()
            || !is_session && !self.tests.is_empty() && !self.tests.iter().all(is_between)
        {
            // The tests lie elsewhere, or in notes whose order need not be that of the events.
            let reset = self.last_action(Change::CountersReset, 0, last).map(|action| &action.change.span);
            let tests = if self.tests.is_empty() { &loose_tests } else { &self.tests };
            let mut openers = openers.iter().copied().filter(|_| self.tests.is_empty());
            let start = openers.find(|opener| has_grown(&opener.stats, &first.stats)).unwrap_or(first);
            return vec![
                Window::new(Some(start).filter(|_| reset.is_none()), last, reset)
                    .with_tests(tests.to_vec(), TestPlace::Assumed),
            ];
        }
        let mut in_order = self.tests.clone();
        in_order.sort_by_key(|test| test.moment.lines.0);
        let (mut windows, mut start, mut reset) = (Vec::new(), None::<Reading>, None);
        for end in self.readings_outside_tests() {
            let from = start.as_ref().map_or(0, |start| start.moment.lines.0);
            if let Some(action) = self.last_action(Change::CountersReset, from, end) {
                (start, reset) = (None, Some(&action.change.span));
            }
            let window = Window::new(start.as_ref(), end, reset);
            let [writes, reads] = Direction::BOTH.map(|direction| window.last_read(direction));
            let from = writes.min(reads).max(self.counted_from(end));
            let later = &in_order[in_order.partition_point(|test| test.moment.lines.0 <= from)..];
            let begun = later.iter().copied().take_while(|test| test.moment.lines.0 < end.moment.lines.0);
            let tests = begun.filter(|test| test.moment.lines.1 < end.moment.lines.0);
            let window = window.with_tests(
                tests.collect(),
                if is_session { TestPlace::InSession } else { TestPlace::Between },
            );
            // The first of several readings is only the start of the next window.
            if window.age != Age::Unknown || window.has_tests() {
                windows.push(window);
            }
            let known = start.map(|start| start.stats).unwrap_or_default();
            start = Some(Reading { stats: carry_forward(&known, &end.stats), ..end.clone() });
        }
        windows
    }
}
