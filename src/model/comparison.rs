//! The comparison of a working scope with a failing one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Changes, Evidence};
use crate::verdict::Verdict;

/// How a working scope differs from a failing one.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The one that works, or the one from before a change.
    pub working: Side,
    /// The one that fails, or the one from after.
    pub failing: Side,
    /// The differences that explain why the verdicts differ.
    pub explaining: Vec<Difference>,
    /// Others that bear on GDS.
    pub relevant: Vec<Difference>,
    /// What people suspect and is not a factor here, whether or not it differs.
    pub not_factors: Vec<Difference>,
    /// The names of the facts that differ and do not bear on GDS.
    pub other: Vec<String>,
    /// Names and values that are the same, which rules those causes out.
    pub same: Vec<(String, String)>,
    /// The names of the facts that only one side shows.
    pub one_sided: Vec<String>,
    /// The errors and warnings that only the first has, as rule id and title.
    pub gone: Vec<(String, String)>,
    /// The errors and warnings that only the second has, as rule id and title.
    pub new: Vec<(String, String)>,
    /// The errors and warnings that both have, as rule id and title.
    pub unchanged: Vec<(String, String)>,
    /// For two fleets, what changed on all their nodes. The other fields are then about one of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fleet: Option<Changes>,
}

/// One of the two scopes of a comparison.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Side {
    /// The node or the container.
    pub scope: String,
    /// Its verdict.
    pub verdict: Verdict,
    /// For `blocked`, the id of the rule that explains it.
    pub cause: Option<String>,
}

/// A fact with its value on each side of a comparison.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// The fact's name.
    pub fact: String,
    /// Its value on the working side.
    pub working: String,
    /// Its value on the failing side.
    pub failing: String,
    /// Why it matters, or why it does not.
    pub why: Option<String>,
    /// The lines that show it, the working side's first.
    pub evidence: Vec<Evidence>,
}
