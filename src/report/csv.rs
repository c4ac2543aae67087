//! One row for each scope and target, for a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};

use csv::{Terminator, WriterBuilder};

use crate::model::{Change, ChangeState, Changes, DataPath, Report};
use crate::rules::Severity;

const COLUMNS: [&str; 9] =
    ["scope", "target", "storage", "verdict", "route", "cause", "of_interest", "gib_per_second", "warnings"];
/// The columns that a baseline adds.
const CHANGES: [&str; 4] = ["fixed", "new", "still_open", "baseline_gib_per_second"];

pub fn render(report: &Report) -> String {
    let mut warnings: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for finding in report.findings.iter().filter(|finding| finding.severity == Severity::Warning) {
        for scope in finding.scopes() {
            warnings.entry(scope).or_default().insert(&finding.rule);
        }
    }
    let changes = report.changes.as_ref().filter(|changes| changes.of_baseline).map(by_scope);
    let heads = COLUMNS.into_iter().chain(changes.iter().flat_map(|_| CHANGES));
    let rows = report.paths.iter().map(|path| {
        let name = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let cells = [
            path.scope.clone(),
            path.target.clone().unwrap_or_default(),
            name(serde_json::json!(path.storage)),
            path.verdict.to_string(),
            name(serde_json::json!(path.route)),
            path.cause.clone().unwrap_or_default(),
            path.of_interest.to_string(),
            path.measured.map(|rate| format!("{rate:.3}")).unwrap_or_default(),
            warnings
                .get(&path.scope[..])
                .map(|rules| Vec::from_iter(rules.iter().copied()).join(" "))
                .unwrap_or_default(),
        ];
        cells.into_iter().chain(changes.iter().flat_map(|changes| changed(path, changes))).collect()
    });
    table(std::iter::once(heads.map(str::to_owned).collect()).chain(rows))
}

/// Rows of equal length as CSV, in which no cell is a formula.
fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // The writer quotes any cell that holds its comment character. Some locales split at this one.
    let mut writer =
        WriterBuilder::new().terminator(Terminator::CRLF).comment(Some(b';')).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| defused(cell))).expect("the rows are of one length");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory does not fail")).into_owned()
}

/// Each scope's changes, and each path's throughput in the baseline.
struct ByScope<'a> {
    findings: BTreeMap<&'a str, Vec<&'a Change>>,
    measured: BTreeMap<(&'a str, Option<&'a str>), f64>,
}

fn by_scope(changes: &Changes) -> ByScope<'_> {
    let mut findings: BTreeMap<&str, Vec<&Change>> = BTreeMap::new();
    for change in &changes.findings {
        findings.entry(&change.scope).or_default().push(change);
    }
    let measured =
        changes.measured.iter().map(|(scope, target, rate)| ((&scope[..], target.as_deref()), *rate));
    ByScope { findings, measured: measured.collect() }
}

/// The cells that a baseline adds to a path's row.
fn changed(path: &DataPath, changes: &ByScope) -> [String; 4] {
    let rules = |state| {
        let of_scope = changes.findings.get(&path.scope[..]).into_iter().flatten();
        let of_path = of_scope.filter(|change| {
            change.state == state && (change.target.is_none() || change.target == path.target)
        });
        Vec::from_iter(BTreeSet::from_iter(of_path.map(|change| &change.rule[..]))).join(" ")
    };
    let before = changes.measured.get(&(&path.scope[..], path.target.as_deref()));
    [
        rules(ChangeState::Fixed),
        rules(ChangeState::New),
        rules(ChangeState::Open),
        before.map(|rate| format!("{rate:.3}")).unwrap_or_default(),
    ]
}

/// A spreadsheet runs a cell that starts with one of `=+-@`. In locales that split at `;`, a cell
/// can also start in the middle of a value.
fn defused(text: &str) -> String {
    let disarmed = |part: &str| {
        if part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    text.replace(char::is_control, " ").split(';').map(disarmed).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_is_a_formula_or_splits_at_a_semicolon() {
        let row = ["=1+1", "/a;@SUM(\"x\")", "/b;c", "", "d,e"].map(str::to_owned).to_vec();
        assert_eq!(super::table([row]), "'=1+1,\"/a;'@SUM(\"\"x\"\")\",\"/b;c\",,\"d,e\"\r\n");
    }
}
