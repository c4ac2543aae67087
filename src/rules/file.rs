//! What a rule file holds. These comments are also the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::source::{HopKind, MessageSpec, Route, RuleText};

/// One rule: its logic, its words and its tests.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleFile {
    /// The public name: lower-case words joined by dashes.
    pub id: String,
    /// A few words that name the problem.
    #[serde(default)]
    pub title: String,
    pub severity: Severity,
    /// What is at stake, which ranks its action in an audit. The default is `blocked` for a rule that
    /// can block or doubt a path or explains another, and otherwise `slow`.
    pub harm: Option<Harm>,
    /// What a finding does to the verdict. An error always blocks.
    pub effect: Option<Effect>,
    /// The routes that a blocking finding closes. Without this it closes all.
    #[serde(default)]
    pub closes: Vec<Route>,
    /// Whether it is the cause only when nothing deeper is seen.
    #[serde(default)]
    pub symptom: bool,
    /// Whether a finding shows I/O going through the CPU, which makes the path's route `compat`.
    #[serde(default)]
    pub shows_fallback: bool,
    /// Of two independent causes, the one with the greater depth leads the report.
    #[serde(default)]
    pub depth: u8,
    /// Where on the way from storage to GPU the fault lies. The default is `route`.
    pub hop: Option<HopKind>,
    /// Whether a finding on a node holds for the containers on it too.
    #[serde(default)]
    pub host_wide: bool,
    /// The rules whose findings this one can produce, and through them theirs.
    #[serde(default)]
    pub explains: Vec<String>,
    /// How the names begin of the differences from a node's peers that are this very fault, such as `mount option soft`.
    #[serde(default)]
    pub shows_as: Vec<String>,
    /// Variables to repeat the rule over: `path: paths`, and at most one other list.
    #[serde(default)]
    pub for_each: BTreeMap<String, String>,
    /// Log messages, which clauses read as `log.NAME`.
    #[serde(default)]
    pub messages: BTreeMap<String, MessageSpec>,
    /// Numbers that clauses read as `thresholds.NAME`, and that the config file can change.
    #[serde(default)]
    pub thresholds: BTreeMap<String, f64>,
    /// Clauses without which the rule is beside the point, rather than passed.
    #[serde(default)]
    pub applies: Vec<Condition>,
    /// Clauses that must all be true.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// Alternatives, of which one must hold as well. The first that does supplies the words.
    #[serde(default)]
    pub cases: Vec<Case>,
    #[serde(default)]
    pub confidence: Confidence,
    /// A template for what the finding is about. It defaults to the path's name.
    pub subject: Option<RuleText>,
    /// A template for the mount point that it is about, in a rule that is not repeated over the paths.
    pub target: Option<RuleText>,
    /// A template for the finding, in a sentence or two. The lines that it reads are cited too.
    pub message: Option<RuleText>,
    /// A template for the table of data paths. It defaults to the title.
    pub basis: Option<RuleText>,
    /// Why it matters, or why it does not.
    pub why: RuleText,
    /// A template for who has to act.
    pub who: Option<RuleText>,
    /// A template for what to do.
    pub fix: Option<RuleText>,
    /// A template for the commands or the configuration that do it.
    pub run: Option<RuleText>,
    /// A template for what the fix can disrupt, and how to undo it.
    pub caution: Option<RuleText>,
    /// A template for how to see that the fix worked.
    pub check: Option<RuleText>,
    /// The addresses of the pages or the source that the rule rests on. Reports link to them.
    #[serde(default)]
    pub references: Vec<RuleText>,
    /// Keep this last: the tests of built-in rules are cut off when the program is built.
    #[serde(default)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub tests: Vec<RuleTest>,
}

/// One way in which a rule can fire. Each field replaces the rule's own.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(default)]
    pub when: Vec<Condition>,
    /// Whether it is only a guess at the cause, which becomes a note beside any error that its
    /// rule does not explain.
    #[serde(default)]
    pub yields: bool,
    /// A template, unlike the rule's own.
    pub title: Option<String>,
    pub harm: Option<Harm>,
    pub severity: Option<Severity>,
    pub effect: Option<Effect>,
    pub confidence: Option<Confidence>,
    pub message: Option<RuleText>,
    pub fix: Option<RuleText>,
    pub run: Option<RuleText>,
    pub caution: Option<RuleText>,
    pub check: Option<RuleText>,
}

/// A minijinja expression, or several of which one is enough.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an expression, or `any:` with a list of expressions")]
pub enum Condition {
    Clause(String),
    /// Unlike `or`, this is true when one side is true and the other is unknown.
    Any {
        any: Vec<String>,
    },
}

impl Condition {
    pub fn clauses(&self) -> &[String] {
        match self {
            Condition::Clause(clause) => std::slice::from_ref(clause),
            Condition::Any { any } => any,
        }
    }
}

/// What is at stake in an error or a warning. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Harm {
    /// Data can be lost or damaged.
    Data,
    /// The direct path is blocked, or may be.
    Blocked,
    /// A fault or a setting that costs throughput.
    Slow,
    /// A measurement that is too low. It is shown under its node's fault, where one is found.
    Shortfall,
    /// A difference from what was meant, or from like nodes.
    Drift,
}

/// How much a finding matters. The most severe comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The direct path is blocked, or I/O or hardware is failing now.
    Error,
    /// A risk to performance or data, or a likely blocker that the evidence does not confirm.
    Warning,
    /// Worth knowing. No action is owed.
    Info,
    /// It looks alarming and is fine here.
    Expected,
    /// A route is available, or I/O used it.
    Pass,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How sure a finding or a verdict is. The surest comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// The evidence shows it.
    #[default]
    High,
    /// It is inferred, or the evidence is of unknown age.
    Medium,
    /// It rests on an assumption.
    Low,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// The path is blocked, if the finding is an error.
    Blocks,
    /// The path is unknown, unless it is blocked.
    Doubts,
    /// The path is at least ready.
    Supports,
    /// The same as `supports`, since only a measurement can prove a path. The built-in rule with
    /// this effect words the proof where there is one.
    Proves,
}

/// A miniature bundle, and what the rule should make of it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct RuleTest {
    pub name: String,
    /// The text of a bundle of one file.
    pub input: Option<String>,
    /// The texts of several files, by path.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// Targets of interest, as with `--path`.
    #[serde(default)]
    pub paths: Vec<String>,
    #[serde(default)]
    pub thresholds: BTreeMap<String, f64>,
    pub expect: Expectation,
    /// Text that the finding's message or fix must hold.
    pub says: Option<String>,
    /// The verdict that the bundle must get.
    pub verdict: Option<String>,
}

/// The severity of the rule's worst finding, or that it has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    Error,
    Warning,
    Info,
    Expected,
    Pass,
    /// No finding.
    Quiet,
}
