//! The report as data. Its JSON form is a contract: fields may be added, and none changes meaning.
//!
//! Everything that a format shows is in here as plain text, already decided and worded. Backticks
//! mark code, and nothing else is markup.

mod case;
mod changes;
mod comparison;
mod details;
mod hosts;
mod ledger;
mod reason;
mod results;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use case::{Collection, Question};
pub(crate) use changes::NOTABLE_MOVE;
pub use changes::{Change, ChangeState, Changes, Movement, Update};
pub use comparison::{Comparison, Difference, Side};
pub use details::{Benchmark, Event, Hop, Input, Letterhead, ScopeSummary, SignOff};
pub(crate) use hosts::{fold_scopes, fold_wholly, scope_label};
pub use ledger::{LedgerEntry, RulingKind, Showing};
pub use reason::Reason;
pub(crate) use results::{Rates, by_test, is_read, median, prominence};

pub use crate::facts::stack::TreeRow;
pub use crate::rules::Harm;
use crate::rules::{Confidence, Severity};
pub use crate::source::HopKind;
use crate::source::{Route, Span, Storage};
pub use crate::verdict::Flaw;
use crate::verdict::Verdict;

pub(crate) const SCHEMA_VERSION: u32 = 1;
/// Of fewer nodes, none can differ from a majority.
const MIN_FLEET: usize = 3;

/// The diagnosis of one or more bundles.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub schema_version: u32,
    /// The verdict on everything that was read.
    pub summary: Summary,
    /// Each storage target in each scope.
    pub paths: Vec<DataPath>,
    /// What the rules found, causes first.
    pub findings: Vec<Finding>,
    /// What was not collected and could change a verdict.
    pub missing: Vec<Missing>,
    /// What was recognised, and where.
    pub artifacts: Vec<Artifact>,
    /// What could not be read.
    pub problems: Vec<Problem>,
    /// Each piece of evidence about I/O, with why it counted or did not.
    #[serde(default)]
    pub ledger: Vec<LedgerEntry>,
    /// What changed since the baseline where one was given, or else since the last round.
    #[serde(default)]
    pub changes: Option<Changes>,
    /// For a fleet, the title of each rule that a scope passed or could not check.
    #[serde(default)]
    pub titles: BTreeMap<String, String>,
    /// What the case's prose says is failing, where the verdict is not about that.
    #[serde(default)]
    pub questions: Vec<Question>,
    /// The runs of the collection script that gather what is missing.
    #[serde(default)]
    pub collector: Vec<Collection>,
    /// Screenshots and documents that only a person can read.
    #[serde(default)]
    pub unreadable: Vec<String>,
    /// Files in which nothing was recognised.
    #[serde(default)]
    pub unrecognised: Vec<String>,
    /// Each node and container, with its verdict and the rules that it passed.
    #[serde(default)]
    pub scopes: Vec<ScopeSummary>,
    /// The scopes of the nodes that `--expect-nodes` asked for and that sent nothing.
    #[serde(default)]
    pub absent_nodes: Vec<String>,
    /// How files were told to belong to one scope or another.
    #[serde(default)]
    pub assumptions: Vec<String>,
    /// Those of the assumptions by which a pod is history. A verdict rests on them, so every format has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replacements: Vec<String>,
    /// What the logs show happening, in order.
    #[serde(default)]
    pub timeline: Vec<Event>,
    /// Each result of a benchmark.
    #[serde(default)]
    pub benchmarks: Vec<Benchmark>,
    /// A working and a failing container on one node, where there are both.
    #[serde(default)]
    pub comparison: Option<Comparison>,
    /// What was given to the analysis.
    #[serde(default)]
    pub inputs: Vec<Input>,
    /// What stands at the top of the report.
    #[serde(default)]
    pub letterhead: Letterhead,
    /// The version of gdsdoctor that wrote it.
    #[serde(default)]
    pub tool_version: String,
    /// Why it fails the gate of its analysis, where that had one.
    #[serde(skip)]
    pub(crate) gated: Option<Vec<Reason>>,
}

/// The verdict on everything that was read.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// That of the worst scope.
    pub verdict: Verdict,
    /// For `blocked`, the id of the rule that explains it.
    pub cause: Option<String>,
    /// The verdict and its reason, in a sentence or two.
    pub headline: String,
    /// Whether input was lost to damage or to a limit.
    #[serde(default)]
    pub partial: bool,
    /// Sentences that go on from the headline.
    #[serde(default)]
    pub details: Vec<String>,
    /// How many of those, from the first, are about the cause.
    #[serde(default)]
    pub details_of_cause: usize,
    /// How this run is worse than the baseline, where one was given.
    #[serde(default)]
    pub regressions: Option<Vec<String>>,
}

impl Summary {
    /// Whether it names a warning as the likely reason for the cause.
    pub(crate) fn gives_as_reason(&self, finding: &Finding) -> bool {
        finding.severity == Severity::Warning
            && self.details.iter().any(|detail| detail.ends_with(&finding.message))
    }
}

/// A storage target in a scope.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DataPath {
    /// `node/NAME`, `pod/NAMESPACE/NAME/CONTAINER` or `container/NAME`, less the parts that are not known.
    pub scope: String,
    /// The mount point in that scope.
    pub target: Option<String>,
    /// The kind of storage.
    pub storage: Option<Storage>,
    /// Whether GDS is moving data on it.
    pub verdict: Verdict,
    /// The route that I/O took, or would take.
    pub route: Option<Route>,
    /// For `blocked`, the id of the rule that explains it.
    pub cause: Option<String>,
    /// Whether it decides its scope's verdict.
    #[serde(default = "yes")]
    pub of_interest: bool,
    /// How sure the verdict is.
    #[serde(default)]
    pub confidence: Option<Confidence>,
    /// The target with its storage and transport, such as `/data, NFS/RDMA`.
    #[serde(default)]
    pub label: String,
    /// What the verdict rests on, in a few words.
    #[serde(default)]
    pub basis: String,
    /// What a test should have moved, against what was counted.
    #[serde(default)]
    pub sign_off: Vec<SignOff>,
    /// From the storage to the GPU.
    #[serde(default)]
    pub hops: Vec<Hop>,
    /// The best benchmark result on it, in GiB/s.
    #[serde(default)]
    pub measured: Option<f64>,
}

fn yes() -> bool {
    true
}

/// A rule that fired.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// How much it matters here.
    pub severity: Severity,
    /// How sure it is.
    pub confidence: Confidence,
    /// Where it was found.
    pub scope: String,
    /// What it is about, such as a mount point or a device.
    pub subject: Option<String>,
    /// What was found.
    pub message: String,
    /// Who should do what, and how to check it.
    pub fix: Option<String>,
    /// The id of the rule whose finding this is a symptom of.
    pub explained_by: Option<String>,
    /// The lines that show it.
    pub evidence: Vec<Evidence>,
    /// The reason given by the waiver that covers it.
    #[serde(default)]
    pub waived: Option<String>,
    /// The addresses of the pages or the source that its rule rests on.
    #[serde(default)]
    pub references: Vec<String>,
    /// Its rule's title.
    #[serde(default)]
    pub title: String,
    /// Why its rule matters.
    #[serde(default)]
    pub why: String,
    /// For an error or a warning, what is at stake.
    #[serde(default)]
    pub harm: Option<Harm>,
    /// The mount point that it is about.
    #[serde(default)]
    pub target: Option<String>,
    /// For a measurement or a difference, the id of the rule whose finding on the same node accounts for it.
    /// Unlike a symptom, it is not waived with that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accounted_for_by: Option<String>,
    /// What the config file's `[notes]` says of its rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// Why it is less severe than its rule usually is.
    #[serde(default)]
    pub note: Option<String>,
    /// Whether it proves a path.
    #[serde(default)]
    pub is_proof: bool,
    /// Whether it is the likely reason for the cause, and its fix goes before the cause's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub comes_first: bool,
    /// The parts of `fix`.
    #[serde(default)]
    pub action: Option<Action>,
    /// Replicas of the same workload that have the same finding, or hosts of a central log that logged the same.
    #[serde(default)]
    pub also_in: Vec<String>,
}

/// What to do about a finding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Action {
    /// Who should act.
    pub who: Option<String>,
    /// What to do, in words.
    pub what: String,
    /// Commands or configuration.
    pub run: Option<String>,
    /// What can go wrong in doing it.
    pub caution: Option<String>,
    /// How to tell that it worked.
    pub check: Option<String>,
}

/// A quoted line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// Relative to the input. A nested archive reads `outer.tar.gz!/inner/file`.
    pub file: String,
    /// Counts from 1 in the file as supplied.
    pub line: u64,
    /// The line or a part of it. `…` stands for anything cut or masked.
    pub text: String,
    /// The lines around it. JSON reports leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<(u64, String)>,
}

impl Evidence {
    /// A line that no format shows among its neighbours.
    pub(crate) fn without_context(span: &Span) -> Evidence {
        Evidence {
            file: span.file().to_string(),
            line: span.line(),
            text: span.text().to_owned(),
            context: Vec::new(),
        }
    }
}

impl From<&Span> for Evidence {
    fn from(span: &Span) -> Evidence {
        let context = span.around().iter().map(|(line, text)| (*line, text.to_string())).collect();
        Evidence { context, ..Evidence::without_context(span) }
    }
}

/// An artifact that was not collected and could change a verdict.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Missing {
    /// The artifact's name.
    pub artifact: String,
    /// Where to collect it.
    pub scope: String,
    /// The command, or the lines of commands, that collect it.
    pub command: String,
    /// What it would settle.
    #[serde(default)]
    pub purpose: String,
    /// What became of an earlier attempt to collect it.
    #[serde(default)]
    pub tried: Option<String>,
    /// The scope whose verdict or fix waits for it. A container's can wait for its node's artifact.
    #[serde(default)]
    pub settles: String,
    /// Whether one of the report's runs of the collection script gathers it.
    #[serde(default)]
    pub by_collector: bool,
}

/// A part of a file that was recognised.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Artifact {
    /// The file that holds it.
    pub file: String,
    /// The artifact's name.
    pub kind: String,
    /// The scope that it was assigned to. Cluster objects have none.
    pub scope: Option<String>,
    /// The first line that was read.
    pub first_line: u64,
    /// The last line that was read.
    pub last_line: u64,
}

/// Something that could not be read.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// The file or archive.
    pub file: String,
    /// What is wrong with it.
    pub message: String,
    /// Whether input was lost to it.
    #[serde(default)]
    pub partial: bool,
}

impl Finding {
    /// The id of the rule whose finding it is shown under.
    pub(crate) fn cause(&self) -> Option<&String> {
        self.explained_by.as_ref().or(self.accounted_for_by.as_ref())
    }

    /// Its scope, and those of the replicas that have it too.
    pub(crate) fn scopes(&self) -> impl Iterator<Item = &str> + Clone {
        std::iter::once(&self.scope).chain(&self.also_in).map(String::as_str)
    }
}

impl Report {
    /// Whether it is about enough nodes to be laid out as an audit.
    pub(crate) fn is_fleet(&self) -> bool {
        let counted = || self.scopes.iter().filter(|scope| scope.counts);
        let nodes = counted().filter(|scope| scope.scope.starts_with("node/")).count();
        nodes >= MIN_FLEET && nodes * 2 > counted().count()
    }

    /// The most severe finding that no waiver covers.
    pub fn worst_severity(&self) -> Option<Severity> {
        self.findings.iter().filter(|finding| finding.waived.is_none()).map(|finding| finding.severity).min()
    }
}
