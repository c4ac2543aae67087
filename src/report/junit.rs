//! JUnit XML: a suite for each scope, and a test for each data path and each rule.

use std::collections::BTreeMap;

use minijinja::value::{Serde, Value};
use serde::Serialize;

use super::{html, render_built_in};
use crate::model::{Finding, Report};
use crate::rules::Severity;
use crate::verdict::Verdict;

#[derive(Serialize)]
struct TestCase {
    name: String,
    /// `failure`, `error` or `skipped`. A test that passed has none.
    outcome: Option<&'static str>,
    message: String,
    body: String,
}

fn case(name: impl Into<String>, outcome: Option<&'static str>, message: impl Into<String>) -> TestCase {
    TestCase { name: name.into(), outcome, message: message.into(), body: String::new() }
}

/// `failing` is the least severity that fails a test, as with `--fail-on`.
pub fn render(report: &Report, failing: Option<Severity>) -> String {
    let fails = |severity| failing.is_some_and(|least| severity <= least);
    let mut suites: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
    for path in report.paths.iter().filter(|path| path.of_interest) {
        // A blocked path fails through its cause, so that a waiver holds here too.
        let outcome = (path.verdict <= Verdict::Unknown).then_some("skipped");
        suites.entry(&path.scope).or_default().push(case(
            format!("path {}", path.label),
            outcome,
            format!("{}: {}", path.verdict, path.basis),
        ));
    }
    for finding in report.findings.iter().filter(|finding| finding.severity <= Severity::Warning) {
        let name = finding
            .subject
            .as_ref()
            .map_or(finding.rule.clone(), |subject| format!("{} {subject}", finding.rule));
        let (outcome, message) = match &finding.waived {
            Some(reason) => (Some("skipped"), format!("waived: {reason}")),
            None => (
                fails(finding.severity).then_some("failure"),
                format!("{}: {}", finding.severity, finding.message),
            ),
        };
        suites
            .entry(&finding.scope)
            .or_default()
            .push(TestCase { body: body(finding), ..case(name, outcome, message) });
    }
    for scope in &report.scopes {
        let cases = suites.entry(&scope.scope).or_default();
        cases.extend(scope.passed.iter().map(|rule| case(rule, None, "")));
        let needs = |needs: &Vec<String>| {
            if needs.is_empty() {
                "not checked".to_owned()
            } else {
                format!("not checked; needs {}", needs.join(" or "))
            }
        };
        cases.extend(
            scope.not_checked.iter().map(|(rule, lacking)| case(rule, Some("skipped"), needs(lacking))),
        );
    }
    for problem in report.problems.iter().filter(|problem| problem.partial) {
        suites.entry("input").or_default().push(case(&problem.file, Some("error"), &problem.message));
    }
    for (at, regression) in report.summary.regressions.iter().flatten().enumerate() {
        suites.entry("baseline").or_default().push(case(
            format!("regression {}", at + 1),
            Some("failure"),
            regression,
        ));
    }
    render_built_in(
        &html::environment(),
        "junit.xml",
        minijinja::context! { suites => Value::from(Serde(suites)) },
    )
}

fn body(finding: &Finding) -> String {
    let quotes = finding.evidence.iter().map(|line| format!("{}:{}  {}", line.file, line.line, line.text));
    std::iter::once(finding.message.clone())
        .chain(quotes)
        .chain(finding.fix.clone())
        .collect::<Vec<_>>()
        .join("\n")
}
