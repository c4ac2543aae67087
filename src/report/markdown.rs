//! Markdown that is safe to paste into a ticket and easy to read as it is.
//!
//! A word that Markdown could take for markup, a link or HTML is put in a code span rather than
//! escaped, because backslashes spoil the plain text. Quoted lines go in indented blocks, which
//! nothing inside them can end.

use std::sync::LazyLock;

use minijinja::value::{Serde, Value};
use minijinja::{Environment, context};
use unicode_width::UnicodeWidthStr;

use super::changes::ChangesView;
use super::quote::{short_name, shortened};
use super::{base_environment, is_address, render_built_in};
use crate::model::{Comparison, Report};

const WIDTH: usize = 100;

/// It keeps each built-in template that it has compiled.
static BUILT_IN: LazyLock<Environment> = LazyLock::new(environment);

/// Compiles the templates of one machine's report, which takes as long as to render them.
#[cfg(feature = "cli")]
pub fn prepare() {
    for name in ["report.md", "parts.md"] {
        // A template's fault is shown when it is rendered.
        let _ = BUILT_IN.get_template(name);
    }
}

pub fn render(report: &Report) -> String {
    tidy(&render_built_in(
        &BUILT_IN,
        if report.is_fleet() { "audit.md" } else { "report.md" },
        super::built_in_context(report),
    ))
}

pub fn comparison(comparison: &Comparison) -> String {
    let fleet = comparison.fleet.as_ref().map(|changes| ChangesView::new(changes, true));
    tidy(&render_built_in(
        &BUILT_IN,
        "diff.md",
        context! { comparison => Value::from(Serde(comparison)), fleet => Value::from(Serde(fleet)) },
    ))
}

/// A rule's page, for `explain` and for the documentation.
#[cfg(feature = "cli")]
pub fn rule_page(rule: &impl serde::Serialize) -> String {
    tidy(&render_built_in(&BUILT_IN, "rule.md", Serde(rule).into()))
}

pub fn environment() -> Environment<'static> {
    let mut environment = base_environment();
    environment.set_loader(|name| {
        Ok(match name {
            "report.md" => Some(include_str!("templates/report.md.j2")),
            "audit.md" => Some(include_str!("templates/audit.md.j2")),
            "parts.md" => Some(include_str!("templates/parts.md.j2")),
            "diff.md" => Some(include_str!("templates/diff.md.j2")),
            "rule.md" => Some(include_str!("templates/rule.md.j2")),
            _ => None,
        })
    });
    environment.add_filter("inline", |text: &str| words(text).join(" "));
    environment.add_filter("prose", |text: &str, marker: Option<&str>| prose(text, marker.unwrap_or("")));
    environment
        .add_filter("code", |text: &str, indent: Option<usize>| block(text.lines(), indent.unwrap_or(0)));
    environment.add_filter("links", links);
    environment.add_filter("quoted", quoted);
    environment.add_filter("table", table);
    environment
}

/// Leaves one blank line between blocks, so that templates need not count theirs.
fn tidy(text: &str) -> String {
    let mut lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines.join("\n") + "\n"
}

/// The words of a text, each safe in Markdown. A code span is one word.
fn words(text: &str) -> Vec<String> {
    let text: String = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    // With an odd number of backticks, none can be trusted to mark code.
    let text = if text.matches('`').count() % 2 == 1 { text.replace('`', "'") } else { text };
    let mut in_code = false;
    let split = text.split(|c| {
        in_code ^= c == '`';
        c == ' ' && !in_code
    });
    split.filter(|word| !word.is_empty()).map(safe_word).collect()
}

fn safe_word(word: &str) -> String {
    let is_unsafe = |part: &str| {
        let is_emphasis = part
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|run| run.starts_with('_') || run.ends_with('_'));
        part.contains(['*', '[', ']', '<', '>', '&', '\\', '~', '@', '#', '$', '{'])
            || is_emphasis
            || part.contains("://")
            || part.to_ascii_lowercase().contains("www.")
    };
    if !word.split('`').step_by(2).any(is_unsafe) && !word.contains("``") {
        return word.to_owned();
    }
    let bare = word.replace('`', "");
    let core = bare.trim_end_matches(['.', ',', ';', ':', ')']).trim_start_matches('(');
    if core.is_empty() { bare } else { bare.replacen(core, &format!("`{core}`"), 1) }
}

/// Whether a line that began with this word would begin a list, a rule, a heading or a table.
fn starts_block(word: &str) -> bool {
    word.starts_with(['-', '+', '=', '|', ':'])
        || word.trim_start_matches(|c: char| c.is_ascii_digit()).len() == 1 && word.ends_with(['.', ')'])
}

/// A wrapped paragraph, or a list item if `marker` is one.
fn prose(text: &str, marker: &str) -> String {
    let mut out = marker.to_owned();
    let mut column = marker.len();
    for (at, word) in words(text).into_iter().enumerate() {
        if at == 0 && starts_block(&word) && !word.contains('`') {
            out += &format!("`{word}`");
        } else if at == 0 {
            out += &word;
        } else if column + word.width() >= WIDTH && !starts_block(&word) {
            column = marker.len();
            out += &format!("\n{:column$}{word}", "");
        } else {
            column += 1;
            out += &format!(" {word}");
        }
        column += word.width();
    }
    out
}

fn block<'a>(lines: impl Iterator<Item = &'a str>, indent: usize) -> String {
    let printable =
        |line: &str| line.chars().map(|c| if c.is_control() { ' ' } else { c }).collect::<String>();
    lines.map(|line| format!("{:indent$}    {}", "", printable(line))).collect::<Vec<_>>().join("\n")
}

/// A rule's references as a sentence, with each on a line of its own.
fn links(references: Vec<String>) -> String {
    let link = |text: &String| if is_address(text) { format!("<{text}>") } else { words(text).join(" ") };
    format!("Source: {}", references.iter().map(link).collect::<Vec<_>>().join(",\n"))
}

/// Evidence as an indented block of `file:line  text`, with the texts aligned.
fn quoted(evidence: Vec<Value>, indent: Option<usize>) -> String {
    let field = |line: &Value, name| line.get_attr(name).unwrap_or_default().to_string();
    let place = |line: &Value| format!("{}:{}", short_name(&field(line, "file")), field(line, "line"));
    let width = evidence.iter().map(|line| place(line).width()).max().unwrap_or(0);
    let lines: Vec<String> = evidence
        .iter()
        .map(|line| format!("{:width$}  {}", place(line), shortened(&field(line, "text"))))
        .collect();
    block(lines.iter().map(String::as_str), indent.unwrap_or(0))
}

/// A table with aligned columns. The first row is its header.
fn table(rows: Vec<Vec<Value>>) -> String {
    let cell = |value: &Value| {
        if value.is_none() || value.is_undefined() || value.as_str() == Some("") {
            "-".into()
        } else {
            words(&value.to_string()).join(" ").replace('\\', "/").replace('|', "\\|")
        }
    };
    let mut rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    let columns = rows.first().map_or(0, Vec::len);
    let widths: Vec<usize> = (0..columns)
        .map(|at| {
            rows.iter().filter_map(|row| row.get(at)).map(|text| text.width()).max().unwrap_or(0).clamp(3, 60)
        })
        .collect();
    rows.insert(rows.len().min(1), widths.iter().map(|width| "-".repeat(*width)).collect());
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(text, width)| format!("| {text}{} ", " ".repeat(width.saturating_sub(text.width()))))
            .collect::<String>()
            + "|"
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_word_becomes_code() {
        assert_eq!(
            prose("see [x](http://a.example) <b>, nvidia_fs and `a * b`.", ""),
            "see `[x](http://a.example`) `<b>`, nvidia_fs and `a * b`."
        );
        assert_eq!(prose("- a\n# b`", ""), "`-` a `#` b'");
    }
}
