//! A short report for a terminal: coloured, fitted to the width, with the deciding words underlined.

use std::fmt::Write;

use anstyle::Style;
use textwrap::core::Word;
use unicode_width::UnicodeWidthStr;

use super::snippet;
use super::view::{Group, View};
use crate::model::{Action, Evidence, Report};
use crate::verdict::Verdict;

const MAX_SNIPPETS: usize = 2;

/// A code span may be a command, which a line break inside it would turn into two.
fn words_and_code_spans(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let has_spans = line.matches('`').count().is_multiple_of(2);
    let mut in_code = false;
    let words = line.split_inclusive(move |c| {
        in_code ^= has_spans && c == '`';
        c == ' ' && !in_code
    });
    Box::new(words.map(Word::from))
}

#[derive(Debug, Clone, Copy)]
pub struct Terminal {
    pub width: usize,
    pub colour: bool,
}

impl Terminal {
    /// What a file or a pipe gets.
    pub const PLAIN: Terminal = Terminal { width: 100, colour: false };

    /// The text in a style, if there is colour.
    pub(super) fn paint(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

mod style {
    use anstyle::{AnsiColor, Style};

    pub const BOLD: Style = Style::new().bold();
    pub const DIM: Style = Style::new().dimmed();
    pub const RED: Style = AnsiColor::Red.on_default().bold();
    pub const GREEN: Style = AnsiColor::Green.on_default().bold();
    pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
    pub const BLUE: Style = AnsiColor::Blue.on_default().bold();
}

struct Page {
    out: String,
    terminal: Terminal,
    has_many_scopes: bool,
}

fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Blocked => style::RED,
        Verdict::Unknown => style::YELLOW,
        Verdict::Ready => style::BLUE,
        Verdict::Proven => style::GREEN,
    }
}

/// No control character from a bundle may reach the terminal, nor one that reorders text.
pub(super) fn harmless(text: &str) -> String {
    crate::source::show_bidi_controls(text.replace(char::is_control, " "))
}

/// Wraps a text behind `lead`, indenting the later lines as far.
pub(super) fn wrapped(lead: &str, text: &str, width: usize) -> String {
    let indent = " ".repeat(lead.width());
    let options = textwrap::Options::new(width)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::Custom(words_and_code_spans))
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&harmless(text), options)
}

pub fn render(report: &Report, terminal: Terminal) -> String {
    let view = View::new(report);
    let mut page = Page { out: String::new(), terminal, has_many_scopes: view.has_many_scopes };
    page.styled(verdict_style(report.summary.verdict), "", &view.title);
    for problem in report.problems.iter().filter(|problem| problem.partial).take(5) {
        page.styled(style::YELLOW, "", &format!("Partial report. {}: {}.", problem.file, problem.message));
    }
    page.paragraph("", &[&[report.summary.headline.clone()][..], &report.summary.details].concat().join(" "));
    page.out.push('\n');
    for row in &view.rows {
        let verdict = terminal.paint(verdict_style(row.item.verdict), &format!("{:<8}", row.item.verdict));
        let start = page.out.len() + 2;
        page.paragraph(&" ".repeat(10), &format!("{}: {} ({})", row.place, row.item.label, row.item.basis));
        page.out.replace_range(start..start + 8, &verdict);
    }
    if view.more_rows > 0 {
        page.paragraph("  ", &format!("{} more rows are in `--format csv`.", view.more_rows));
    }
    if let Some(changes) = &view.changes {
        page.list(&format!("Since {}", changes.since), changes.sentences.iter().cloned());
    }
    page.list("Pods that are history", report.replacements.iter().cloned());
    page.list("Against the baseline", report.summary.regressions.iter().flatten().cloned());
    for group in view.causes.iter().chain(&view.reasons) {
        page.finding(group, MAX_SNIPPETS);
    }
    for group in view.passes.iter().filter(|group| group.first.is_proof) {
        page.finding(group, 0);
        group.evidence.iter().rev().take(1).for_each(|line| page.snippet(line));
    }
    view.warnings.iter().for_each(|group| page.finding(group, 1));
    page.list("Looks alarming, is fine", view.expected.iter().map(|group| group.text.clone()));
    page.list("Notes", view.notes.iter().map(|group| group.text.clone()));
    page.list(
        "Waived",
        view.waived.iter().map(|group| {
            format!("{}: {}", group.first.rule, group.first.waived.as_deref().unwrap_or_default())
        }),
    );
    for request in &view.requests {
        page.out.push('\n');
        page.styled(
            style::BOLD,
            "",
            &format!("To settle it, run this for {} and send the terminal", request.place),
        );
        request.item.iter().for_each(|missing| page.commands(&missing.command));
    }
    page.list(
        "Problems",
        report
            .problems
            .iter()
            .filter(|problem| !problem.partial)
            .take(10)
            .map(|problem| format!("{}: {}.", problem.file, problem.message)),
    );
    page.out.push('\n');
    let total = view.files_read + report.unrecognised.len();
    page.styled(
        style::DIM,
        "",
        &format!("Read {} of {total} files. `--format markdown` gives the whole report.", view.files_read),
    );
    page.out
}

impl Page {
    fn paragraph(&mut self, lead: &str, text: &str) {
        self.out += &(wrapped(lead, text, self.terminal.width) + "\n");
    }

    fn styled(&mut self, style: Style, lead: &str, text: &str) {
        self.out += &(self.terminal.paint(style, &wrapped(lead, text, self.terminal.width)) + "\n");
    }

    fn list(&mut self, title: &str, items: impl Iterator<Item = String>) {
        for (at, item) in items.enumerate() {
            if at == 0 {
                self.out.push('\n');
                self.styled(style::BOLD, "", title);
            }
            self.paragraph("  - ", &item);
        }
    }

    /// Commands are never wrapped, so that they can be copied.
    fn commands(&mut self, lines: &str) {
        for line in lines.lines() {
            let _ = writeln!(self.out, "      {}", harmless(line));
        }
    }

    fn finding(&mut self, group: &Group, snippets: usize) {
        let first = group.first;
        let style = *[style::RED, style::YELLOW].get(first.severity as usize).unwrap_or(&style::GREEN);
        self.out.push('\n');
        let place = if self.has_many_scopes { format!(", {}", group.place) } else { String::new() };
        self.styled(style, "", &format!("{}[{}]: {}{place}", first.severity, first.rule, first.title));
        self.paragraph("  ", &group.text);
        group.evidence.iter().take(snippets).for_each(|line| self.snippet(line));
        if !group.symptoms.is_empty() {
            let rules: Vec<&str> = group.symptoms.iter().map(|symptom| &symptom.first.rule[..]).collect();
            self.styled(style::DIM, "  ", &format!("It also explains {}.", rules.join(", ")));
        }
        if let Some(Action { who, what, run, caution, check }) = group.action {
            self.paragraph("  fix: ", &who.as_ref().map_or(what.clone(), |who| format!("{who}: {what}")));
            self.commands(run.as_deref().unwrap_or_default());
            caution.iter().for_each(|text| self.paragraph("  caution: ", text));
            check.iter().filter(|_| snippets > 1).for_each(|text| self.paragraph("  check: ", text));
            for source in first.references.iter().filter(|_| snippets > 1) {
                let _ = writeln!(self.out, "  source: {}", harmless(source));
            }
        }
    }

    fn snippet(&mut self, evidence: &Evidence) {
        self.out += &snippet::draw(evidence, self.terminal);
    }
}
