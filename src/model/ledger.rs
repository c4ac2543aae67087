//! The ledger as a report lists it: each piece of evidence about I/O, with why it counted or did not.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Evidence;
use crate::source::Route;
use crate::verdict::Flaw;

/// A measurement, a test or a logged failure, and the ruling on it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LedgerEntry {
    /// Where it was observed.
    pub scope: String,
    /// Counts from 1 within its scope.
    pub number: usize,
    /// The paths that it is about: mount points, folders or kinds of storage.
    pub targets: Vec<String>,
    /// Who counted or reported it.
    pub source: String,
    /// `writes`, `reads`, or `requests` where the source does not tell them apart.
    pub direction: String,
    /// What it shows.
    pub shows: Showing,
    /// What it shows, in words and with its figures.
    pub what: String,
    /// The route that it is about.
    pub route: Option<Route>,
    /// Whether it counts.
    pub ruling: RulingKind,
    /// The number of the entry that superseded, outweighed or contradicted it.
    pub by: Option<usize>,
    /// For an inadmissible entry, the reason.
    pub flaw: Option<Flaw>,
    /// Why it counted or did not, in a sentence.
    pub why: String,
    /// The lines that decide what it shows.
    pub evidence: Vec<Evidence>,
}

/// What an entry shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Showing {
    /// I/O completed through a direct route.
    Direct,
    /// Requests were handed to a direct route.
    Submitted,
    /// A test succeeded, by whatever route.
    Succeeded,
    /// I/O went through the CPU.
    FellBack,
    /// The counts cover only a part of the I/O, or were cut off.
    Incomplete,
    /// I/O failed or hung.
    Failed,
    /// There is no direct route.
    NoRoute,
    /// A message that a rule reports.
    Reported,
    /// A failure that no rule explains.
    Unexplained,
}

/// Whether an entry counts. Only an accepted one does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RulingKind {
    /// It counts.
    Accepted,
    /// Something later takes its place.
    Superseded,
    /// Something that counts for more says otherwise.
    Outweighed,
    /// Something of equal weight says otherwise, and their order is not known.
    Contradicted,
    /// It shows nothing about any path.
    Inadmissible,
}

impl std::fmt::Display for RulingKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
