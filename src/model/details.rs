//! The parts of a report that support its findings.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Evidence;
use crate::facts::stack::TreeRow;
use crate::source::{HopKind, Route};
use crate::verdict::Verdict;

/// A node or a container.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ScopeSummary {
    /// Its name, in the form that a path has.
    pub scope: String,
    /// The node that a container runs on.
    pub node: Option<String>,
    /// That of its worst path of interest.
    pub verdict: Verdict,
    /// Whether its verdict counts towards the summary's.
    pub counts: bool,
    /// Whether anything but a failed command came from it.
    #[serde(default = "super::yes")]
    pub was_read: bool,
    /// Names and values, such as the kernel and the driver versions.
    pub environment: Vec<(String, String)>,
    /// The error and warning rules that were checked and did not fire.
    pub passed: Arc<[String]>,
    /// The rules that lacked input, each with the artifacts that would supply it, and a team's broken rules.
    pub not_checked: Arc<BTreeMap<String, Vec<String>>>,
    /// Its PCIe tree, a device to a row.
    pub pcie: Vec<TreeRow>,
    /// For one of the many hosts in a central log, the scope that logged the same and whose result it takes.
    /// Its checks are listed there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub like: Option<String>,
}

/// One direction of a test: what it should have moved, against what was counted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SignOff {
    /// `writes`, `reads` or `requests`.
    pub direction: String,
    /// Who counted.
    pub source: String,
    /// What the test should have moved, in MiB.
    pub expected_mib: Option<u64>,
    /// What was counted, in MiB.
    pub counted_mib: Option<u64>,
    /// The requests that took a direct route.
    pub direct_requests: Option<u64>,
    /// The requests that went through the CPU.
    pub posix_requests: u64,
    /// The requests that failed.
    pub errors: u64,
    /// The route that the I/O took.
    pub route: Option<Route>,
    /// Whether the counts show direct I/O.
    pub passed: bool,
}

/// A station of a path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hop {
    /// Which station it is.
    pub kind: HopKind,
    /// Null for a hop that was not collected.
    pub label: Option<String>,
    /// In GiB/s.
    pub ceiling: Option<f64>,
    /// Whether its ceiling is the lowest of the path.
    pub narrowest: bool,
    /// Whether the cause of a blocked path lies here.
    pub broken: bool,
}

/// One result of a benchmark.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Benchmark {
    /// Where it ran.
    pub scope: String,
    /// The program that ran it.
    pub tool: String,
    /// What was measured.
    pub test: String,
    /// The storage that it ran on.
    pub target: Option<String>,
    /// The throughput, where the test measures that.
    pub gib_per_second: Option<f64>,
    /// The rate of operations, where the test measures that.
    pub ops_per_second: Option<f64>,
    /// What the links in the bundle allow, in GiB/s.
    pub ceiling: Option<f64>,
    /// What the config file expects of one node, in GiB/s, where this run is held to it.
    #[serde(default)]
    pub expected: Option<f64>,
    /// The line with the result.
    pub evidence: Evidence,
}

/// An entry of the timeline.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Event {
    /// Where it happened.
    pub scope: String,
    /// As the log has it, without a zone. Null where it has only an order.
    pub time: Option<String>,
    /// What happened.
    pub what: String,
    /// Whether something later takes its place.
    pub superseded: bool,
    /// The line that shows it.
    pub evidence: Evidence,
}

/// An archive, a folder or a file that was given to the analysis.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Input {
    /// Its name, without the folders above it.
    pub name: String,
    /// The files in it that were opened.
    pub files: usize,
    /// Computed only for formats that show it.
    pub sha256: Option<String>,
}

/// What a consultant puts at the top of a report.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Letterhead {
    /// The report's title.
    pub title: Option<String>,
    /// Who the report is for.
    pub client: Option<String>,
    /// Who it is by.
    pub author: Option<String>,
    /// Its date, in any form.
    pub date: Option<String>,
    /// The author's own summary, for the first page of an audit.
    #[serde(default)]
    pub summary: Option<String>,
    /// The author's notes, a paragraph each.
    #[serde(default)]
    pub notes: Vec<String>,
}
