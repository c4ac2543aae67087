//! What rules read of the nvidia-fs counters, apart from the route that I/O took.

use schemars::JsonSchema;
use serde::Serialize;

use super::window::{CountedFault, Rise, Window, larger};
use crate::artifacts::Format;
use crate::artifacts::gds::{Direction, IoCounters, NvfsStats};
use crate::placement::Observations;
use crate::source::{Fact, Seen};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Counters {
    /// Whether nvidia-fs has its I/O statistics on.
    pub counting: Fact<bool>,
    /// Failed reads and writes. `err` and `io_state_err` overlap, so this is the larger.
    pub io_errors: Fact<Rise>,
    /// Failed reads and writes without those that only `io_state_err` counts.
    pub rejected: Fact<Rise>,
    /// Batches that failed.
    pub batch_errors: Fact<Rise>,
    /// Failures to map for DMA.
    pub dma_errors: Fact<Rise>,
    /// Failures to map or pin a buffer.
    pub pin_errors: Fact<Rise>,
    /// `pg-cache-fail` plus `pg-cache-eio`, of writes.
    pub flush_failures: Fact<Rise>,
    /// The reads and writes under way at the latest reading.
    pub in_flight: Fact<u64>,
    /// Whether a bandwidth line reads 0 although requests were counted.
    pub rate_is_zero: Fact<bool>,
    /// Whether no read or write has been counted.
    pub idle: Fact<bool>,
}

impl Counters {
    /// `history` lists the failures that later I/O has superseded, each by its window's index.
    pub fn new(local: &Observations, windows: &[Window], history: &[(usize, CountedFault)]) -> Counters {
        let standing = |fault| {
            windows
                .iter()
                .enumerate()
                .filter(move |(at, _)| !history.contains(&(*at, fault)))
                .map(|(_, window)| window)
        };
        let worst = |faults: &[CountedFault]| {
            known(faults.iter().flat_map(|fault| standing(*fault).map(|window| window.faults(*fault))))
        };
        let rejected = Direction::BOTH.into_iter().flat_map(|direction| {
            standing(CountedFault::Io(direction))
                .map(move |window| window.rise(|stats| stats.line(direction), |line| line.err))
        });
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
            io_errors: worst(&Direction::BOTH.map(CountedFault::Io)),
            rejected: known(rejected),
            batch_errors: worst(&[CountedFault::Batch]),
            dma_errors: worst(&[CountedFault::Dma]),
            pin_errors: worst(&[CountedFault::Pin]),
            flush_failures: known(
                standing(CountedFault::Io(Direction::Write))
                    .map(|window| window.rise(|stats| &stats.writes, |line| line.flush_failures)),
            ),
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

fn known(rises: impl Iterator<Item = Option<Fact<Rise>>>) -> Fact<Rise> {
    larger(rises).unwrap_or(Fact::Unknown(NvfsStats::KIND))
}
