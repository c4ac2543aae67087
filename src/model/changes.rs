//! What differs between a report and an earlier one: the last round of a case, or a baseline.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::rules::Severity;

/// Repeats of one test differ by a few percent, so a move is news only beyond this share.
pub const NOTABLE_MOVE: f64 = 0.15;

/// What differs between a report and an earlier one.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Changes {
    /// Whether the earlier report is a baseline, and not the last round.
    pub of_baseline: bool,
    /// Each error and warning of either report, in each scope.
    pub findings: Vec<Change>,
    /// The scopes that only the later report has.
    pub joined: Vec<String>,
    /// The scopes that only the earlier report has.
    pub left: Vec<String>,
    /// The versions and the hardware that are not what they were.
    pub environment: Vec<Update>,
    /// Each test that both reports have.
    pub throughput: Vec<Movement>,
    /// The scope, the target and the best result in GiB/s of each path that the earlier report measured.
    pub measured: Vec<(String, Option<String>, f64)>,
}

/// What became of an error or a warning.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// Whether it is gone, still there or new.
    pub state: ChangeState,
    /// The rule's id.
    pub rule: String,
    /// The rule's title.
    pub title: String,
    /// How much it matters.
    pub severity: Severity,
    /// For a pod that was replaced, that of the new pod.
    pub scope: String,
    /// What it is about, such as a mount point or a device.
    pub subject: Option<String>,
    /// The mount point that it is about.
    pub target: Option<String>,
}

/// Where a finding stands against an earlier report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeState {
    /// It was checked again, and is gone.
    Fixed,
    /// It is not found again, but the later evidence would not show it.
    Unconfirmed,
    /// Both reports have it.
    Open,
    /// Only the later report has it.
    New,
}

/// A part of the environment, such as the kernel, that has another value in some scopes.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Update {
    /// The part of the environment.
    pub name: String,
    /// The new value.
    pub value: String,
    /// The scopes in which it changed to that.
    pub scopes: Vec<String>,
}

/// How one test's result moved, over the scopes that ran it both times.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Movement {
    /// Where the test ran.
    pub target: Option<String>,
    /// The program that ran it.
    pub tool: String,
    /// What was measured.
    pub test: String,
    /// How many scopes ran it both times.
    pub scopes: usize,
    /// The median in GiB/s, in the earlier report.
    pub before: f64,
    /// The median in GiB/s, in the later report.
    pub now: f64,
    /// The scopes that moved otherwise than the median did, each with its earlier and its later result.
    pub apart: Vec<(String, f64, f64)>,
}

impl Change {
    pub(crate) fn is_about(&self, finding: &Finding) -> bool {
        (&self.rule, &self.subject) == (&finding.rule, &finding.subject)
            && finding.scopes().any(|scope| scope == self.scope)
    }
}

impl ChangeState {
    pub(crate) fn label(self) -> &'static str {
        match self {
            ChangeState::Fixed => "Fixed",
            ChangeState::Unconfirmed => "Not checked again",
            ChangeState::Open => "Still open",
            ChangeState::New => "New",
        }
    }
}

impl Movement {
    /// The change as a share of the earlier median. It is negative for a drop.
    pub(crate) fn share(&self) -> f64 {
        self.now / self.before - 1.0
    }
}
