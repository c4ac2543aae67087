//! How much the nvidia-fs counters rose between two moments.

use schemars::JsonSchema;
use serde::Serialize;

use super::gds_tests::GdsTest;
use super::moment::{Moment, Timing};
use super::readings::{Reading, activity};
use crate::artifacts::gds::{Direction, IoCounters, NvfsStats};
use crate::source::{Fact, Seen, Span};

/// The stretch between a reading of the counters and the reset or reading before it.
pub struct Window<'a> {
    start: Option<Reading>,
    /// The line that shows the counters being reset, or shows that they must have been.
    reset: Option<Span>,
    pub end: Reading,
    pub age: Age,
    /// The tests since its counters were last read, or those that the bundle has no other place for.
    tests: Vec<&'a GdsTest<'a>>,
    pub place_of_tests: TestPlace,
    /// Whether another reading equals its last. The tests may then have run between those two, and
    /// moved nothing.
    pub ends_with_repeat: bool,
}

/// How a window's tests are known to belong to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestPlace {
    /// A session shows that they ran before its end, and after any start.
    InSession,
    /// They stand between its two readings, in a file that shows no commands.
    Between,
    /// They were sent with its readings, and nothing shows when they ran.
    Assumed,
}

/// How well the start of a window is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Age {
    /// A reset, or a reading that is known to be the earlier.
    Dated,
    /// Another reading, which is taken for the earlier because of its values or its position.
    Inferred,
    /// There is none, so the counts may be months old.
    Unknown,
}

/// How much a counter grew.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Rise {
    /// By how much it grew.
    pub count: u64,
    /// Whether it grew during a known window. Otherwise it is of unknown age.
    pub fresh: bool,
}

/// A kind of failure that nvidia-fs counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CountedFault {
    /// `err` or `io_state_err`. They overlap, so this is the larger.
    Io(Direction),
    /// A batch that fails as it is set up raises this counter alone.
    Batch,
    Dma,
    /// A GPU buffer could not be mapped or pinned.
    Pin,
}

impl CountedFault {
    pub const ALL: [CountedFault; 5] = [
        CountedFault::Io(Direction::Write),
        CountedFault::Io(Direction::Read),
        CountedFault::Batch,
        CountedFault::Dma,
        CountedFault::Pin,
    ];
}

impl<'a> Window<'a> {
    pub(super) fn new(start: Option<&Reading>, end: &Reading, reset: Option<&Span>) -> Window<'a> {
        let mut window = Window {
            start: start.cloned(),
            reset: reset.cloned(),
            end: end.clone(),
            age: Age::Unknown,
            tests: Vec::new(),
            place_of_tests: TestPlace::Assumed,
            ends_with_repeat: false,
        };
        let fell = start.and_then(|start| line_that_fell(&start.stats, &end.stats));
        window.age = match start {
            Some(start) if start.moment.is_before(&end.moment) => Age::Dated,
            Some(start) if start.moment.file == end.moment.file && fell.is_none() => Age::Dated,
            Some(_) => Age::Inferred,
            None if reset.is_some() => Age::Dated,
            None => Age::Unknown,
        };
        // A counter that fell was reset, and then so were all the others.
        if let Some(line) = fell.filter(|_| window.age == Age::Dated) {
            window.reset = Some(line);
            window.start.iter_mut().for_each(|start| start.stats = Default::default());
        }
        window
    }

    pub(super) fn with_tests(self, tests: Vec<&'a GdsTest<'a>>, place_of_tests: TestPlace) -> Window<'a> {
        Window { tests, place_of_tests, ..self }
    }

    /// The tests whose I/O in a direction the rise should hold: those since that line was last read.
    pub fn tests(&self, direction: Direction) -> Vec<&'a GdsTest<'a>> {
        let from = self.last_read(direction);
        let tests = self
            .tests
            .iter()
            .copied()
            .filter(|test| self.place_of_tests == TestPlace::Assumed || from < test.moment.lines.0);
        tests.filter(|test| !test.successes(Some(direction)).is_empty()).collect()
    }

    /// The line of its own file after which a direction's rise happened.
    pub fn last_read(&self, direction: Direction) -> u64 {
        let start = self.start.as_ref().filter(|start| start.moment.file == self.end.moment.file);
        start.map_or(0, |start| match start.stats.line(direction) {
            Some(line) => line.span.line(),
            None if self.reset.is_some() && activity(&start.stats) > 0 => 0,
            None => start.moment.lines.0,
        })
    }

    pub fn has_tests(&self) -> bool {
        Direction::BOTH.iter().any(|direction| !self.tests(*direction).is_empty())
    }

    /// The moment after which all of the rise happened, where that is known.
    pub fn opened(&self) -> Option<Moment> {
        let end = &self.end.moment;
        // The rise is later than an earlier file as a whole only if nothing follows the reading there.
        let goes_on = |start: &&Reading| start.is_followed && start.moment.file != end.file;
        if let Some(Reading { moment: start, .. }) = self.start.as_ref().filter(goes_on) {
            let next = start.lines.1 + 1;
            return (self.age == Age::Dated)
                .then(|| start.narrowed((next, next), None).with_timing(Timing::AtPosition));
        }
        let in_file = self
            .start
            .as_ref()
            .filter(|start| start.moment.file == end.file)
            .map(|start| start.moment.lines.1);
        let line = in_file.or(self.reset.as_ref().filter(|reset| *reset.file() == end.file).map(Span::line));
        let opened = match line {
            Some(line) => end.narrowed((line + 1, line + 1), None).with_timing(Timing::AtPosition),
            None => end.clone().with_timing(Timing::AtOrBefore),
        };
        (self.age == Age::Dated).then_some(opened)
    }

    /// The rise of one field of one line, with the lines that show it.
    pub fn rise<T>(
        &self,
        line: impl Fn(&NvfsStats) -> &Option<Seen<T>>,
        field: impl Fn(&T) -> Option<u64>,
    ) -> Option<Fact<Rise>> {
        let end = line(&self.end.stats).as_ref()?;
        let now = field(end)?;
        let start = self.start.as_ref().and_then(|start| line(&start.stats).as_ref());
        let (count, from) = match start.and_then(|start| Some((field(start)?, &start.span))) {
            // Of two readings in no known order, either the counter was reset or the later one was
            // pasted first. Only the smaller of the two rises is certain.
            Some((then, span)) if then > now => (now.min(then - now), Some(span)),
            Some((then, span)) => (now - then, Some(span)),
            None => (now, self.reset.as_ref()),
        };
        Some(Fact::known(Rise { count, fresh: from.is_some() }, from.into_iter().chain([&end.span]).cloned()))
    }

    pub fn faults(&self, fault: CountedFault) -> Option<Fact<Rise>> {
        match fault {
            CountedFault::Io(direction) => larger(
                [|line: &IoCounters| line.err, |line: &IoCounters| line.io_state_err]
                    .map(|field| self.rise(|stats| stats.line(direction), field)),
            ),
            CountedFault::Batch => self.rise(|stats| &stats.batches, |line| line.err),
            CountedFault::Dma => self.rise(|stats| &stats.dma_errors, |count| Some(*count)),
            CountedFault::Pin => larger([
                self.rise(|stats| &stats.bar1, |line| line.err),
                self.rise(|stats| &stats.mmap, |line| line.err),
            ]),
        }
    }

    /// Whether the earlier reading stops short of the later one's line for a direction, so that
    /// its last number may have lost digits, or the line has no earlier value at all.
    pub fn start_is_cut(&self, direction: Direction) -> bool {
        let Some(Reading { stats: start, .. }) = &self.start else { return false };
        let is_cut = |direction| {
            let lines = start.line(direction).as_ref().zip(self.end.stats.line(direction).as_ref());
            lines.is_some_and(|(then, now)| {
                then.n.is_some_and(|n| n > 0) && fields_shown(then) < fields_shown(now)
            })
        };
        // `Writes` comes after `Reads`, in a file whose header a grep for either would not show.
        let ends_early = start.writes.is_none()
            && (start.batches.is_some() || start.counting.is_some() || is_cut(Direction::Read));
        is_cut(direction) || start.line(direction).is_none() && ends_early && self.reset.is_none()
    }

    /// Whether the earlier reading's `Sparse Reads` line stops short of the later one's.
    pub fn sparse_start_is_cut(&self) -> bool {
        let start = self.start.as_ref().and_then(|start| start.stats.sparse.as_ref());
        start
            .zip(self.end.stats.sparse.as_ref())
            .is_some_and(|(then, now)| then.hole_pages.is_none() && now.hole_pages.is_some())
    }

    /// Whether the earlier reading may itself have been taken after the tests: nothing but its
    /// values makes it the earlier, a later round repeats it, or both are in a file without them.
    pub fn start_may_be_late(&self) -> bool {
        let is_repeated = |start: &Reading| {
            let is_apart =
                start.moment.file == self.end.moment.file && self.place_of_tests == TestPlace::Assumed;
            (is_apart || start.moment.round != self.end.moment.round)
                && activity(&start.stats) == activity(&self.end.stats)
        };
        self.age == Age::Inferred || self.start.as_ref().is_some_and(is_repeated)
    }
}

/// The worst of some rises: one that is not zero, and then one that is dated.
pub fn larger(rises: impl IntoIterator<Item = Option<Fact<Rise>>>) -> Option<Fact<Rise>> {
    rises
        .into_iter()
        .flatten()
        .max_by_key(|rise| rise.value().map(|rise| (rise.count > 0, rise.fresh, rise.count)))
}

fn fields_shown(line: &IoCounters) -> usize {
    [line.n, line.ok, line.err, line.mib, line.io_state_err].iter().flatten().count()
}

/// A line of `start` whose count is lower in `end`. A line that was cut in its count is no such line.
fn line_that_fell(start: &NvfsStats, end: &NvfsStats) -> Option<Span> {
    let pairs = [(&start.reads, &end.reads), (&start.writes, &end.writes), (&start.bar1, &end.bar1)];
    let mut pairs = pairs.into_iter().filter_map(|(then, now)| then.as_ref().zip(now.as_ref()));
    let fell = pairs
        .find(|(then, now)| now.err.is_some() && then.n.zip(now.n).is_some_and(|(then, now)| now < then));
    fell.map(|(then, _)| then.span.clone())
}
