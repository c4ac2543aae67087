//! One row for each scope and target, for a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::Report;
use crate::rules::Severity;

pub fn render(report: &Report) -> String {
    let mut warnings: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for finding in report.findings.iter().filter(|finding| finding.severity == Severity::Warning) {
        for scope in finding.scopes() {
            warnings.entry(scope).or_default().insert(&finding.rule);
        }
    }
    let mut out =
        "scope,target,storage,verdict,route,cause,of_interest,gib_per_second,warnings\r\n".to_owned();
    for path in &report.paths {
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
        out += &(cells.map(|text| cell(&text)).join(",") + "\r\n");
    }
    out
}

/// A spreadsheet runs a cell that starts with one of `=+-@`. In locales that split at `;`, a cell
/// can also start in the middle of a value.
fn cell(text: &str) -> String {
    let disarmed = |part: &str| {
        if part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    let text = text.replace(char::is_control, " ").split(';').map(disarmed).collect::<Vec<_>>().join(";");
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_is_a_formula() {
        assert_eq!(super::cell("=1+1"), "'=1+1");
        assert_eq!(super::cell("/a;@SUM(\"x\")"), "\"/a;'@SUM(\"\"x\"\")\"");
    }
}
