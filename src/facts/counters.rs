//! Turns readings of the nvidia-fs counters into differences.
//!
//! The counters are node-wide and carry no date. Only a reset or an earlier reading ties them
//! to a test, and then only the difference counts.

use schemars::JsonSchema;
use serde::Serialize;

use super::moment::Moment;
use crate::artifacts::Format;
use crate::artifacts::gds::{Direction, Gdsio, IoCounters, NvfsStats};
use crate::artifacts::host::{Action, Change};
use crate::placement::{Observations, Observed};
use crate::source::{Fact, Seen, Span};

/// The stretch between a reading and the reset or reading before it.
pub struct Window<'a> {
    /// The latest earlier value of each line. Readings are often grepped.
    before: NvfsStats,
    reset: Option<Span>,
    pub after: Observed<'a, NvfsStats>,
    /// Whether the order of the two ends is known, rather than taken from their values.
    pub ordered: bool,
    /// Whether `runs` are known to have happened inside the window.
    pub brackets_runs: bool,
    pub runs: Vec<Observed<'a, Gdsio>>,
}

/// How much a counter grew.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Rise {
    pub count: u64,
    /// Whether it grew during a known window. Otherwise it is of unknown age.
    pub fresh: bool,
}

/// What rules read of the counters, apart from proof.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Counters {
    pub counting: Fact<bool>,
    /// Failed reads and writes. `err` and `io_state_err` overlap, so this is the larger.
    pub io_errors: Fact<Rise>,
    /// Failed reads and writes without those that only `io_state_err` counts.
    pub rejected: Fact<Rise>,
    pub dma_errors: Fact<Rise>,
    pub pin_errors: Fact<Rise>,
    pub flush_failures: Fact<Rise>,
    pub in_flight: Fact<u64>,
    /// Whether a bandwidth line reads 0 although requests were counted.
    pub rate_is_zero: Fact<bool>,
    /// Whether no read or write has been counted.
    pub idle: Fact<bool>,
}

pub fn line_of(stats: &NvfsStats, direction: Direction) -> &Option<Seen<IoCounters>> {
    if direction == Direction::Read { &stats.reads } else { &stats.writes }
}

impl Window<'_> {
    /// The rise of one field of one line, with the lines that show it.
    pub fn rise<T>(
        &self,
        line: impl Fn(&NvfsStats) -> &Option<Seen<T>>,
        field: impl Fn(&T) -> Option<u64>,
    ) -> Option<Fact<Rise>> {
        let after = line(&self.after).as_ref()?;
        let now = field(after)?;
        let earlier = line(&self.before).as_ref().and_then(|before| Some((field(before)?, &before.span)));
        let (count, start) = match earlier {
            // A counter that fell was reset in between.
            Some((then, span)) => (now.checked_sub(then).unwrap_or(now), Some(span)),
            None => (now, self.reset.as_ref()),
        };
        Some(Fact::known(
            Rise { count, fresh: start.is_some() },
            start.into_iter().chain([&after.span]).cloned(),
        ))
    }

    fn is_active(&self) -> bool {
        let rose = |direction| {
            self.rise(|stats| line_of(stats, direction), |line| line.n.or(line.err))
                .is_some_and(|rise| rise.value().is_some_and(|rise| rise.count > 0))
        };
        !self.runs.is_empty() || rose(Direction::Read) || rose(Direction::Write)
    }
}

fn activity(stats: &NvfsStats) -> u64 {
    let lines = [&stats.reads, &stats.writes, &stats.mmap, &stats.bar1].into_iter().flatten();
    lines
        .flat_map(|line| [line.n, line.err])
        .flatten()
        .chain(stats.sparse.as_ref().map(|sparse| sparse.n))
        .fold(0, u64::saturating_add)
}

/// The windows of a scope, oldest first.
pub fn windows<'a>(local: &Observations<'a>) -> Vec<Window<'a>> {
    let has_counters = |stats: &Observed<NvfsStats>| {
        stats.reads.is_some()
            || stats.writes.is_some()
            || stats.sparse.is_some()
            || stats.dma_errors.is_some()
            || stats.bar1.is_some()
    };
    let mut readings: Vec<Observed<NvfsStats>> = local.all().filter(has_counters).collect();
    let actions: Vec<Observed<Action>> = local.all().collect();
    let is_reset = |action: &&Observed<Action>| matches!(action.change.value, Change::CountersReset);
    let is_in_series = |reading: &Observed<NvfsStats>| {
        readings.iter().filter(|other| other.origin.file == reading.origin.file).count() > 1
            || actions.iter().filter(is_reset).any(|reset| reset.origin.file == reading.origin.file)
    };
    // A transcript with its own series is not mixed with readings of unknown order.
    let series: Vec<bool> = readings.iter().map(is_in_series).collect();
    let has_series: Vec<u32> =
        readings.iter().zip(&series).filter(|(_, is)| **is).map(|(reading, _)| reading.round).collect();
    let mut flags = series.iter();
    readings.retain(|reading| flags.next() == Some(&true) || !has_series.contains(&reading.round));
    readings.sort_by_key(|reading| {
        (
            reading.round,
            reading.moment().named_order(),
            if has_series.contains(&reading.round) { 0 } else { activity(reading) },
        )
    });
    let mut windows: Vec<Window> = Vec::new();
    for after in readings.iter().copied() {
        let (file, line) = (&after.origin.file, after.origin.first_line);
        let previous = windows
            .last()
            .filter(|previous| previous.after.origin.file == *file || !has_series.contains(&after.round));
        let same_file = previous.filter(|previous| previous.after.origin.file == *file);
        let from = same_file.map_or(0, |previous| previous.after.origin.first_line);
        let is_inside =
            |moment: &Moment, from| moment.file == *file && moment.lines.0 > from && moment.lines.0 < line;
        let reset = actions.iter().filter(is_reset).rfind(|action| is_inside(&action.moment(), from));
        let switched_on = actions
            .iter()
            .rfind(|action| action.change.value == Change::CountingOn && is_inside(&action.moment(), from));
        let from =
            reset.into_iter().chain(switched_on).map(|action| action.origin.first_line).fold(from, u64::max);
        let inside: Vec<_> = local.all::<Gdsio>().filter(|run| is_inside(&run.moment(), from)).collect();
        let is_loose = |run: &Observed<Gdsio>| {
            run.round == after.round && readings.iter().all(|reading| reading.origin.file != run.origin.file)
        };
        let has_own_runs = local.all::<Gdsio>().any(|run| run.origin.file == *file);
        windows.push(Window {
            before: previous
                .filter(|_| reset.is_none())
                .map(|previous| carry_forward(&previous.before, &previous.after))
                .unwrap_or_default(),
            reset: reset
                .map(|action| action.change.span.clone())
                .or(previous.and_then(|previous| previous.reset.clone())),
            ordered: reset.is_some()
                || previous.is_some_and(|previous| {
                    same_file.is_some() || previous.after.moment().is_before(&after.moment())
                }),
            brackets_runs: has_own_runs && after.origin.in_session,
            runs: if has_own_runs { inside } else { local.all::<Gdsio>().filter(is_loose).collect() },
            after,
        });
    }
    // The first of several readings is only the base for the next.
    let is_base = |at: usize| {
        windows[at].reset.is_none()
            && windows.len() > at + 1
            && (at == 0
                || windows[at - 1].after.origin.file != windows[at].after.origin.file
                    && has_series.contains(&windows[at].after.round))
    };
    let keep: Vec<bool> = (0..windows.len())
        .map(|at| !is_base(at) || windows[at].brackets_runs && !windows[at].runs.is_empty())
        .collect();
    windows.into_iter().zip(keep).filter(|(_, keep)| *keep).map(|(window, _)| window).collect()
}

fn carry_forward(older: &NvfsStats, newer: &NvfsStats) -> NvfsStats {
    NvfsStats {
        reads: newer.reads.clone().or(older.reads.clone()),
        writes: newer.writes.clone().or(older.writes.clone()),
        sparse: newer.sparse.clone().or(older.sparse.clone()),
        mmap: newer.mmap.clone().or(older.mmap.clone()),
        bar1: newer.bar1.clone().or(older.bar1.clone()),
        dma_errors: newer.dma_errors.clone().or(older.dma_errors.clone()),
        ..NvfsStats::default()
    }
}

impl Counters {
    pub fn new(local: &Observations, windows: &[Window]) -> Counters {
        let last_with = |rise: &dyn Fn(&Window) -> Option<Fact<Rise>>| {
            let active = windows.iter().rev().filter(|window| window.is_active()).find_map(rise);
            active.or_else(|| windows.iter().rev().find_map(rise)).unwrap_or(Fact::Unknown(NvfsStats::KIND))
        };
        let worst = |rises: [Fact<Rise>; 2]| {
            rises
                .into_iter()
                .max_by_key(|rise| rise.value().map(|rise| (rise.count > 0, rise.fresh, rise.count)))
                .unwrap_or(Fact::Unknown(NvfsStats::KIND))
        };
        let of_both =
            |field: fn(&IoCounters) -> Option<u64>| {
                worst([Direction::Read, Direction::Write].map(|direction| {
                    last_with(&|window| window.rise(|stats| line_of(stats, direction), field))
                }))
            };
        let latest = local.current::<NvfsStats>();
        let is_counted =
            |line: &Option<Seen<IoCounters>>| line.as_ref().is_some_and(|line| line.n.is_some_and(|n| n > 0));
        let zero_rate = |stats: &NvfsStats| {
            let rates = [(&stats.reads, &stats.read_bandwidth), (&stats.writes, &stats.write_bandwidth)];
            rates
                .into_iter()
                .filter(|(line, _)| is_counted(line))
                .find_map(|(_, rate)| rate.clone().filter(|rate| rate.value == 0))
        };
        Counters {
            counting: local.latest(|stats: &NvfsStats| stats.counting.clone()),
            io_errors: of_both(|line| line.err.max(line.io_state_err)),
            rejected: of_both(|line| line.err),
            dma_errors: last_with(&|window| window.rise(|stats| &stats.dma_errors, |count| Some(*count))),
            pin_errors: worst([
                last_with(&|window| window.rise(|stats| &stats.bar1, |line| line.err)),
                last_with(&|window| window.rise(|stats| &stats.mmap, |line| line.err)),
            ]),
            flush_failures: last_with(&|window| {
                window.rise(|stats| &stats.writes, |line| line.flush_failures)
            }),
            in_flight: Fact::of(
                latest.iter().rev().find_map(|stats| stats.in_flight.clone()),
                NvfsStats::KIND,
            ),
            rate_is_zero: Fact::of(
                latest.iter().find_map(|stats| zero_rate(stats)).map(|rate| rate.with(true)),
                NvfsStats::KIND,
            ),
            idle: Fact::of(
                latest.last().and_then(|stats| {
                    Some(stats.reads.as_ref()?.with(!is_counted(&stats.reads) && !is_counted(&stats.writes)))
                }),
                NvfsStats::KIND,
            ),
        }
    }
}
