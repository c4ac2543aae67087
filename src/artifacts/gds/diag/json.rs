//! gds-diag's `--json`. Each subcommand nests its checks in its own way, so they are found by their keys.

use jsonc_parser::ast::{Object, StringLit, Value};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::{DiagStatus, GdsDiag, Subcommand};
use crate::artifacts::Reader;
use crate::artifacts::tokens::around;
use crate::sections::Line;
use crate::source::Span;

/// Whether a line has the name that every document gives under its key `tool`.
pub fn names_tool(text: &str) -> bool {
    around(text, "\"gds-diag\"")
        .is_some_and(|(before, _)| before.trim_end_matches([' ', ':']).ends_with("\"name\""))
}

/// Reads the document that the first line opens. Returns its length, and whether it is gds-diag's.
pub fn read(lines: &[Line], out: &mut Reader) -> (usize, bool) {
    let lines = &lines[..length(lines)];
    let has = |key: &str| lines.iter().any(|line| line.text.contains(key));
    if !lines.iter().any(|line| names_tool(&line.text)) || !has("\"tool\"") {
        return (lines.len(), false);
    }
    let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
    let parsed = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default());
    let Some(Value::Object(root)) = parsed.ok().and_then(|parsed| parsed.value) else {
        out.problem(lines[0].number, "a report of gds-diag is not valid JSON, and was passed over");
        return (lines.len(), true);
    };
    let ends = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut document = Document { text: &text, ends, lines, out };
    match root.get_array("steps") {
        Some(steps) => {
            let results = steps.elements.iter().filter_map(|step| step.as_object()?.get_object("result"));
            results.for_each(|result| document.read_result(result));
        }
        None => document.read_result(&root),
    }
    (lines.len(), true)
}

/// The lines through the closing brace, or those that can be JSON where the document was cut off.
fn length(lines: &[Line]) -> usize {
    let mut depth = 0usize;
    for (at, line) in lines.iter().enumerate() {
        let text = line.trimmed();
        let is_scalar = ["true", "false", "null"].contains(&text.trim_end_matches(','))
            || text.trim_end_matches(',').parse::<f64>().is_ok();
        let is_bracket = text.starts_with(['{', '}', ']']) || text.starts_with('[') && text.len() <= 3;
        if !(text.is_empty() || text.starts_with('"') || is_bracket || is_scalar) {
            return at;
        }
        let unescaped = text.replace("\\\\", "").replace("\\\"", "");
        let outside: String = unescaped.split('"').step_by(2).collect();
        depth = (depth + outside.matches('{').count()).saturating_sub(outside.matches('}').count());
        if depth == 0 {
            return at + 1;
        }
    }
    lines.len()
}

struct Document<'a, 'r> {
    text: &'a str,
    /// The offset of each line feed in `text`.
    ends: Vec<usize>,
    lines: &'a [Line<'a>],
    out: &'a mut Reader<'r>,
}

impl Document<'_, '_> {
    fn read_result(&mut self, result: &Object) {
        let named = result.get_string("mode").or(result.get_string("command"));
        let subcommand = match named.map(|name| &*name.value) {
            Some("pre-install") => Some(Subcommand::PreInstall),
            Some("post-install") => Some(Subcommand::PostInstall),
            Some("mount-check") => Some(Subcommand::MountCheck),
            Some("container-check") => Some(Subcommand::ContainerCheck),
            _ => result.get("entries").map(|_| Subcommand::ConfigAudit),
        };
        let path = result.get_string("path").map(|path| path.value.to_string());
        let mut report = GdsDiag { subcommand, path, ..GdsDiag::default() };
        if let Some(name) = result.get_object("tool").and_then(|tool| tool.get_string("name")) {
            self.cite(name);
        }
        if let Some(error) = result.get_string("parse_error") {
            let span = self.out.quote(self.line_at(error.range.start), "…\"parse_error\"…");
            report.complain("cufile.json", DiagStatus::Fail, "It could not be parsed.", &span);
        }
        result.properties.iter().for_each(|property| self.visit(&property.value, &mut report));
        self.out.emit(report);
    }

    fn visit(&mut self, value: &Value, report: &mut GdsDiag) {
        match value {
            Value::Array(list) => list.elements.iter().for_each(|item| self.visit(item, report)),
            Value::Object(object) if self.read_row(object, report).is_none() => {
                object.properties.iter().for_each(|property| self.visit(&property.value, report));
            }
            _ => {}
        }
    }

    /// Reads a version, a check or an audited setting. `None` for any other object.
    fn read_row(&mut self, row: &Object, report: &mut GdsDiag) -> Option<()> {
        if let (Some(component), Some(version)) = (row.get_string("component"), row.get_string("version")) {
            report.note_version(&component.value, &version.value, || self.cite(version));
            return Some(());
        }
        let (name, status) = (row.get_string("check").or(row.get_string("path"))?, row.get_string("status")?);
        if let Some(status) = DiagStatus::parse(&status.value) {
            let is_excused = row.get_boolean("exempted").is_some_and(|flag| flag.value);
            let status = if is_excused { DiagStatus::Warn } else { status };
            let finding = ["finding", "why", "risk"].into_iter().find_map(|key| row.get_string(key));
            report.complain(&name.value, status, finding.map_or("", |text| &text.value), &self.cite(name));
        }
        Some(())
    }

    /// Cites one string alone. The whole document can be on its line, with the kernel's command line in it.
    fn cite(&mut self, string: &StringLit) -> Span {
        let words = self.text.get(string.range.start..string.range.end).unwrap_or_default();
        self.out.quote(self.line_at(string.range.start), &format!("…{words}…"))
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.lines[self.ends.partition_point(|end| *end < offset)].number
    }
}
