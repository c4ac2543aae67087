//! What the message catalog says: `gdsdoctor explain CODE`, `explain LINE` and the generated page.

use std::fmt::Write;

use crate::analyze::selftest;
use crate::artifacts::log::{Captures, Known};
use crate::artifacts::recognise;
use crate::rules::{Catalog, CatalogEntry, Rule, RuleSet, filled};
use crate::source::{MessageClass, MessageId, RuleText};

/// What a cuFile error code or a logged line means, if anything knows.
pub fn explain(query: &str, rules: &RuleSet) -> Option<String> {
    let entries = || {
        rules
            .catalogs
            .iter()
            .flat_map(|catalog| catalog.file().messages.iter().map(move |entry| (catalog, entry)))
    };
    if let Some(code) = code_in(query) {
        let (catalog, entry) = entries().find(|(_, entry)| entry.code == Some(code))?;
        return Some(about_entry(catalog, entry, &Captures::default(), rules));
    }
    let fired = selftest::rules_fired_by(query, rules);
    let mut answers: Vec<String> = Vec::new();
    for (message, fields) in query.lines().flat_map(|line| meanings(line, rules)) {
        let answer = match rules.entry(message) {
            Some((catalog, entry)) => Some(about_entry(catalog, entry, &fields, rules)),
            None => about_declared(message, &fired, rules),
        };
        answers.extend(answer.filter(|answer| !answers.contains(answer)));
    }
    (!answers.is_empty()).then(|| answers.join("\n"))
}

/// The number in a query that has nothing else but words for a code, such as `error 5030`.
fn code_in(query: &str) -> Option<u16> {
    let leads = ["cufile", "cufileerror", "gds", "error", "err", "errno", "code", "status", "ret", "rc"];
    let is_lead = |word: &str| word.is_empty() || leads.iter().any(|lead| lead.eq_ignore_ascii_case(word));
    let mut others = query.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_lead(word));
    others.next().filter(|_| others.next().is_none())?.parse().ok()
}

/// The messages that a line comes to. An entry that needs other output beside the line speaks of what
/// that shows, so it gives way to one that needs none.
fn meanings(line: &str, rules: &RuleSet) -> Vec<(MessageId, Captures)> {
    let needs_more = |message| rules.entry(message).map(|(_, entry)| entry.beside.is_some());
    let mut found = recognise(line, &rules.messages);
    if found.iter().any(|(message, _)| needs_more(*message) == Some(false)) {
        found.retain(|(message, _)| needs_more(*message) != Some(true));
    }
    found
}

fn class_in_words(class: MessageClass) -> &'static str {
    match class {
        MessageClass::Failure => "a failure",
        MessageClass::Fallback => "a fallback to the CPU",
        MessageClass::Bypass => "the application does not use cuFile",
        MessageClass::FollowOn => "it follows another failure",
        MessageClass::Notice | MessageClass::Harmless => "harmless",
    }
}

fn wrapped(text: &str) -> String {
    textwrap::fill(text, 100)
}

fn about_entry(catalog: &Catalog, entry: &CatalogEntry, fields: &Captures, rules: &RuleSet) -> String {
    let title = match entry.code {
        Some(code) => format!("cuFile error {code}: {}", entry.text.join(", ")),
        None => format!("{}: {}", catalog.file().program(), class_in_words(entry.class)),
    };
    let mut text = format!("# {title}\n\n{}\n", wrapped(&filled(&entry.means, fields)));
    if let Some(next) = &entry.next {
        let _ = writeln!(text, "\n{}", wrapped(&format!("Next: {}", filled(next, fields))));
    }
    if let Some(run) = &entry.run {
        let _ = writeln!(text, "\n{}", textwrap::indent(run.trim_end(), "    "));
    }
    if let Some(versions) = &entry.versions {
        let _ = writeln!(text, "\nPrinted by: {versions}");
    }
    if let Some(rule) = entry.rule.as_ref().and_then(|id| rules.find(id)) {
        let _ = writeln!(text, "\n{}", pointer_to(rule));
    }
    text
}

fn pointer_to(rule: &Rule) -> String {
    format!("`gdsdoctor explain {}` describes the rule that reports it.", rule.file.id)
}

/// What is known of a message that a rule declares itself, or that only the catch-all took.
/// A rule may declare another's message for context, so one that has not `fired` gives way to one that has.
fn about_declared(message: MessageId, fired: &[String], rules: &RuleSet) -> Option<String> {
    if Known::is_catch_all(message) || message == Known::Volume.id() {
        let text = "It reports a failure or a fallback of cuFile or nvidia-fs, and does not give a reason that is \
            known. `gdsdoctor analyze` on the whole log may find one in the lines before it.";
        return Some(format!("# An unexplained failure\n\n{}\n", wrapped(text)));
    }
    let rule = rules.rules.iter().find(|rule| rule.messages.values().any(|declared| *declared == message))?;
    if !fired.is_empty() && !fired.contains(&rule.file.id) {
        return None;
    }
    Some(format!("# {}\n\n{}\n\n{}\n", rule.file.title, wrapped(rule.file.why.trim()), pointer_to(rule)))
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn fragments(texts: &[RuleText]) -> String {
    let quoted = texts
        .iter()
        .map(|text| if text.contains('`') { format!("`` {text} ``") } else { format!("`{}`", text.trim()) });
    cell(&quoted.collect::<Vec<_>>().join("<br>"))
}

fn link(id: &str) -> String {
    format!("[{id}](rules.md#{id})")
}

/// The reference of every known message, in Markdown.
pub fn reference(rules: &RuleSet) -> String {
    let mut text = "# Messages\n\n\
        This page is the output of `gdsdoctor generate messages`. `gdsdoctor explain 'A LOGGED LINE'` and\n\
        `gdsdoctor explain CODE` answer from the same catalog. A word in capitals stands for a value from the line.\n"
        .to_owned();
    for catalog in &rules.catalogs {
        let _ = writeln!(text, "\n## {}\n\nRead from: {}\n", catalog.emitter(), catalog.file().read.trim());
        text += "| Message | Meaning | Reported as |\n|---|---|---|\n";
        for entry in &catalog.file().messages {
            let code = entry.code.map_or(String::new(), |code| format!("{code}<br>"));
            let sentences = [Some(&entry.means), entry.next.as_ref()].into_iter().flatten();
            let meaning: Vec<String> =
                sentences.map(|sentence| filled(sentence, &Captures::default())).collect();
            let outcome = entry.rule.as_deref().map_or(class_in_words(entry.class).to_owned(), link);
            let _ = writeln!(
                text,
                "| {code}{} | {} | {outcome} |",
                fragments(&entry.text),
                cell(&meaning.join(" "))
            );
        }
    }
    text += "\n## Messages that rules declare\n\n| Message | Finding | Rule |\n|---|---|---|\n";
    for rule in rules.rules.iter().filter(|rule| !rule.messages.is_empty()) {
        let texts: Vec<RuleText> = rule.file.messages.values().flat_map(|spec| spec.text.clone()).collect();
        let _ = writeln!(text, "| {} | {} | {} |", fragments(&texts), rule.file.title, link(&rule.file.id));
    }
    text
}
