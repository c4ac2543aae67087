//! The parts of a report that treat its input as a case: what was asked, and what to run next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::verdict::Verdict;

/// Something that the customer says is failing, where the summary's verdict is about more or other things.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Question {
    /// Such as `in pod ml/train-0` or `for /scratch`.
    pub place: String,
    /// What the evidence says of it.
    pub verdict: Verdict,
    /// For `blocked`, the id of the rule that explains it.
    pub cause: Option<String>,
    /// The mount point, where the bundle has it.
    pub target: Option<String>,
}

/// A run of the collection script that gathers what is missing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Collection {
    /// The scopes that it is for.
    pub scopes: Vec<String>,
    /// With the script saved as `collect.sh`.
    pub command: String,
    /// Whether it tests the path, and so writes a file.
    pub proves: bool,
}
