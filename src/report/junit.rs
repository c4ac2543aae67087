//! JUnit XML: a suite for each scope, and a test for each data path and each rule.
//!
//! Invariant: each of the gate's reasons fails at least one test, and nothing else fails any.

use std::collections::BTreeMap;

use minijinja::value::{Serde, Value};
use serde::Serialize;

use super::changes::ChangesView;
use super::{html, render_built_in};
use crate::model::{ChangeState, Changes, Finding, Reason, Report, ScopeSummary, scope_label};
use crate::rules::Severity;
use crate::verdict::Verdict;

/// The tests of each suite, by its name.
pub type Suites<'a> = BTreeMap<&'a str, Vec<TestCase>>;

#[derive(Serialize)]
pub struct TestCase {
    pub name: String,
    /// A test that passed has none.
    pub outcome: Option<Outcome>,
    pub message: String,
    pub body: String,
}

/// The element that says why a test did not pass.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Failure,
    Error,
    Skipped,
}

fn case(name: impl Into<String>, outcome: Option<Outcome>, message: impl Into<String>) -> TestCase {
    TestCase { name: name.into(), outcome, message: message.into(), body: String::new() }
}

/// Writes suites as a whole file. Each becomes a value only at its turn, since a fleet has tens of thousands of tests.
pub fn document(suites: Suites) -> String {
    let suites = Vec::from_iter(suites.into_iter().map(|(name, cases)| (name.to_owned(), cases)));
    let suites = Value::make_object_iterable(suites, |suites| {
        Box::new(suites.iter().map(|suite| Value::from(Serde(suite))))
    });
    let context = minijinja::context! { suites };
    render_built_in(&html::environment(), "junit.xml", context)
}

pub fn render(report: &Report, reasons: &[Reason]) -> String {
    let mut suites = Suites::new();
    for path in report.paths.iter().filter(|path| path.of_interest) {
        // A blocked path fails through its cause, so that a waiver holds here too.
        let outcome = (path.verdict <= Verdict::Unknown).then_some(Outcome::Skipped);
        let message = format!("{}: {}", path.verdict, path.basis);
        suites.entry(&path.scope).or_default().push(case(format!("path {}", path.label), outcome, message));
    }
    for finding in report.findings.iter().filter(|finding| finding.severity <= Severity::Warning) {
        suites.entry(&finding.scope).or_default().push(of_finding(finding, reasons));
    }
    for scope in &report.scopes {
        suites.entry(&scope.scope).or_default().extend(of_other_rules(scope));
    }
    for problem in report.problems.iter().filter(|problem| problem.partial) {
        suites.entry("input").or_default().push(case(&problem.file, Some(Outcome::Error), &problem.message));
    }
    let regressed = reasons.iter().any(|reason| matches!(reason, Reason::Regressions(_)));
    for (at, regression) in report.summary.regressions.iter().flatten().enumerate() {
        let test = case(format!("regression {}", at + 1), regressed.then_some(Outcome::Failure), regression);
        suites.entry("baseline").or_default().push(test);
    }
    for test in reasons.iter().filter_map(|reason| of_reason(reason, report)) {
        suites.entry("gate").or_default().push(test);
    }
    if let Some(changes) = &report.changes {
        suites.insert("changes", of_changes(changes));
    }
    document(suites)
}

/// A test for each change, which tells of it and never fails. The gate has its own for what is worse.
fn of_changes(changes: &Changes) -> Vec<TestCase> {
    let of_findings = changes.findings.iter().map(|change| {
        let about =
            [Some(&change.scope), Some(&change.rule), change.subject.as_ref(), change.target.as_ref()];
        let mut about: Vec<&str> = about.into_iter().flatten().map(String::as_str).collect();
        about.dedup();
        let outcome = (change.state == ChangeState::Unconfirmed).then_some(Outcome::Skipped);
        case(format!("{}: {}", change.state.label(), about.join(" ")), outcome, &change.title)
    });
    of_findings
        .chain(ChangesView::new(changes, true).moves.into_iter().map(|moved| case(moved, None, "")))
        .collect()
}

fn of_finding(finding: &Finding, reasons: &[Reason]) -> TestCase {
    let name = finding
        .subject
        .as_ref()
        .map_or(finding.rule.clone(), |subject| format!("{} {subject}", finding.rule));
    let fails = |reason: &Reason| matches!(reason, Reason::Findings { least, .. } if finding.reaches(*least));
    let (outcome, message) = match &finding.waived {
        Some(reason) => (Some(Outcome::Skipped), format!("waived: {reason}")),
        None => (
            reasons.iter().any(fails).then_some(Outcome::Failure),
            format!("{}: {}", finding.severity, finding.message),
        ),
    };
    TestCase { body: finding_in_full(finding), ..case(name, outcome, message) }
}

/// A test for each rule that did not fire in a scope.
fn of_other_rules(scope: &ScopeSummary) -> impl Iterator<Item = TestCase> {
    let skipped = scope.not_checked.iter().map(|(rule, needs)| {
        let message = match &needs[..] {
            [] => "not checked".to_owned(),
            _ => format!("not checked; needs {}", needs.join(" or ")),
        };
        case(rule, Some(Outcome::Skipped), message)
    });
    scope.passed.iter().map(|rule| case(rule, None, "")).chain(skipped)
}

/// The test of a reason that no finding or regression stands for. Its body lists all that its
/// one line folds.
fn of_reason(reason: &Reason, report: &Report) -> Option<TestCase> {
    let lines: Vec<String> = match reason {
        Reason::Findings { .. } | Reason::Regressions(_) => return None,
        Reason::Nodes { absent, .. } => absent.iter().map(|scope| scope_label(scope)).collect(),
        Reason::Verdict { required, scopes, .. } => report
            .paths
            .iter()
            .filter(|path| path.of_interest && path.verdict < *required && scopes.contains(&path.scope))
            .map(|path| {
                format!("{}: {} is {}: {}", scope_label(&path.scope), path.label, path.verdict, path.basis)
            })
            .collect(),
    };
    Some(TestCase {
        body: lines.join("\n"),
        ..case(reason.flag(), Some(Outcome::Failure), reason.to_string())
    })
}

fn finding_in_full(finding: &Finding) -> String {
    let quotes = finding.evidence.iter().map(|line| format!("{}:{}  {}", line.file, line.line, line.text));
    std::iter::once(finding.message.clone())
        .chain(quotes)
        .chain(finding.fix.clone())
        .collect::<Vec<_>>()
        .join("\n")
}
