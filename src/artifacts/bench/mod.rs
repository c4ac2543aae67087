//! fio, IOR, mdtest and elbencho, all read into one shape.

mod elbencho;
mod fio;
mod fio_json;
mod ior;
mod mdtest;

use schemars::JsonSchema;
use serde::Serialize;

pub use elbencho::Elbencho;
pub use fio::Fio;
pub use ior::Ior;
pub use mdtest::Mdtest;

use super::Reader;
use super::gds::Direction;
use crate::sections::Section;
use crate::source::Seen;

/// Enough to show what went wrong. A failing MPI job repeats its error for every rank.
const MAX_ERRORS: usize = 3;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Results {
    pub runs: Vec<Seen<Run>>,
    /// Lines that report a failure.
    pub errors: Vec<Seen<bool>>,
}

/// One phase of a benchmark. What its output does not show is `None`.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Run {
    /// `None` for a metadata test.
    pub direction: Option<Direction>,
    /// The name of a metadata test.
    pub operation: Option<String>,
    /// The file or folder that it used.
    pub path: Option<String>,
    /// Its throughput.
    pub gib_per_second: Option<f64>,
    /// Its rate of operations.
    pub ops_per_second: Option<f64>,
    /// How many nodes ran it.
    pub nodes: Option<u64>,
    /// Threads or tasks, over all nodes.
    pub threads: Option<u64>,
    /// Requests that each thread keeps in flight.
    pub depth: Option<u64>,
    /// The size of one request.
    pub io_kib: Option<f64>,
    /// How much it moved.
    pub gib: Option<f64>,
    /// How long it ran.
    pub seconds: Option<f64>,
    /// Whether it bypassed the page cache.
    pub direct: Option<bool>,
    /// Whether it went through cuFile.
    pub cufile: bool,
    /// Whether reads and writes shared the run.
    pub mixed: bool,
    /// Whether each node read back what it had just written itself.
    pub rereads_own: bool,
    /// The 99th percentile of latency, as a multiple of the median.
    pub tail: Option<f64>,
    /// The 99.99th percentile of latency, as a multiple of the median.
    pub far_tail: Option<f64>,
    /// How much repetitions or threads differ, as a percentage.
    pub spread: Option<f64>,
}

fn errors(section: &Section, is_error: impl Fn(&str) -> bool, out: &mut Reader) -> Vec<Seen<bool>> {
    let lines = section.content().filter(|line| is_error(line.trimmed()));
    lines.take(MAX_ERRORS).map(|line| out.seen(line, true)).collect()
}

fn ratio(part: Option<f64>, whole: Option<f64>) -> Option<f64> {
    Some(part? / whole.filter(|whole| *whole > 0.0)?)
}

fn direction(word: &str) -> Option<Direction> {
    match word {
        "read" | "READ" => Some(Direction::Read),
        "write" | "WRITE" => Some(Direction::Write),
        _ => None,
    }
}
