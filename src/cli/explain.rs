//! `gdsdoctor rules`, `explain` and `facts`: what the tool knows, and what it read.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use super::inputs::{HintArgs, Setup};
use super::{messages, output};
use crate::analyze::{Error, selftest};
use crate::engine::{Evaluation, Status};
use crate::model::{Finding, LedgerEntry};
use crate::report::rule_page;
use crate::rules::{Effect, Rule, RuleSet, Severity};
use crate::source::RuleText;
use crate::verdict::{PathView, ScopeView};

#[derive(clap::Args)]
pub struct RulesArgs {
    /// `markdown` is the whole reference, with each rule's page
    #[arg(long, default_value = "text")]
    format: ListFormat,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, ValueEnum)]
enum ListFormat {
    Text,
    Json,
    Markdown,
}

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id, a cuFile error code such as 5030, or a logged line
    #[arg(value_name = "RULE|CODE|LINE", allow_negative_numbers = true)]
    rule: String,
    /// Archives, directories or files to evaluate it on
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    setup: Setup,
}

#[derive(clap::Args)]
pub struct FactsArgs {
    /// Archives, directories or files, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    setup: Setup,
}

/// A rule as its page and the JSON list show it.
#[derive(Serialize)]
struct RulePage<'a> {
    id: &'a str,
    title: &'a str,
    family: &'a str,
    severity: Severity,
    symptom: bool,
    explains: &'a [String],
    thresholds: &'a BTreeMap<String, f64>,
    why: &'a str,
    references: &'a [RuleText],
    built_in: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<Finding>,
}

fn described(rule: &Rule) -> RulePage<'_> {
    let file = &rule.file;
    RulePage {
        id: &file.id,
        title: &file.title,
        family: &rule.family,
        severity: file.severity,
        symptom: file.symptom,
        explains: &file.explains,
        thresholds: &file.thresholds,
        why: file.why.trim(),
        references: &file.references,
        built_in: rule.built_in,
        example: None,
    }
}

fn page(rule: &Rule, rules: &RuleSet) -> Result<String, Error> {
    Ok(rule_page(&RulePage { example: selftest::example(rule, rules)?, ..described(rule) }))
}

pub fn rules(args: &RulesArgs) -> Result<u8, Error> {
    let rules = args.setup.load()?.rules;
    let mut sorted: Vec<&Rule> = rules.rules.iter().collect();
    sorted.sort_by_key(|rule| &rule.family);
    let mut text = String::new();
    match args.format {
        ListFormat::Json => {
            text = serde_json::to_string_pretty(&sorted.into_iter().map(described).collect::<Vec<_>>())
                .unwrap_or_default()
                + "\n"
        }
        ListFormat::Text => {
            for family in sorted.chunk_by(|a, b| a.family == b.family) {
                let _ = writeln!(text, "{}", family[0].family);
                for rule in family {
                    let _ = writeln!(
                        text,
                        "  {:<30} {:<9} {}",
                        rule.file.id, rule.file.severity, rule.file.title
                    );
                }
            }
        }
        ListFormat::Markdown => {
            text += "# Rules\n\nThis page is the output of `gdsdoctor rules --format markdown`. Each example is the rule's first test.\n\n";
            text += "| Rule | Family | Severity | Finding |\n|---|---|---|---|\n";
            for rule in &sorted {
                let _ = writeln!(
                    text,
                    "| [{0}](#{0}) | {1} | {2} | {3} |",
                    rule.file.id, rule.family, rule.file.severity, rule.file.title
                );
            }
            for rule in &sorted {
                text += &format!("\n#{}", page(rule, &rules)?.replace("\n## ", "\n### "));
            }
        }
    }
    output::print(&text).map(|()| 0)
}

pub fn run(args: &Args) -> Result<u8, Error> {
    let loaded = args.setup.load_quietly()?;
    if let Some(aside) = loaded.rules.find_set_aside(&args.rule) {
        return Err(aside.fault.clone().into());
    }
    loaded.name_set_aside();
    let Some(at) = loaded.rules.rules.iter().position(|rule| rule.file.id == args.rule) else {
        if let Some(answer) = messages::explain(&args.rule, &loaded.rules).filter(|_| args.inputs.is_empty())
        {
            return output::print(&answer).map(|()| 0);
        }
        if args.rule.contains(' ') || args.rule.parse::<i64>().is_ok() {
            let help = "give the whole line, or `gdsdoctor analyze` the whole log";
            return Err(Error::usage("that is no cuFile error code, and no message that is known", help));
        }
        let help = loaded
            .rules
            .closest(&args.rule)
            .map_or("`gdsdoctor rules` lists them".to_owned(), |meant| format!("did you mean `{meant}`?"));
        return Err(Error::usage(format!("there is no rule `{}`", args.rule), help));
    };
    if args.inputs.is_empty() {
        return output::print(&page(&loaded.rules.rules[at], &loaded.rules)?).map(|()| 0);
    }
    let examined = loaded.examine(&args.inputs, &args.hints, Some(&args.rule))?.examined;
    // The rule that words a proof is explained by the ledger that the proof comes from.
    let words_proof = loaded.rules.rules[at].file.effect == Some(Effect::Proves);
    let ledger = words_proof.then(|| examined.report(&loaded.rules).ledger);
    let traces = examined.site.scopes.iter().zip(&examined.evaluations).map(|(scope, evaluation)| {
        let id = scope.id.to_string();
        let entries = ledger.as_ref().map(|all| ledger_text(all.iter().filter(|entry| entry.scope == id)));
        format!("{} in {id}: {}{}", args.rule, trace(evaluation, at), entries.unwrap_or_default())
    });
    output::print(&traces.collect::<Vec<_>>().join("\n").replace(|c: char| c.is_control() && c != '\n', " "))
        .map(|()| 0)
}

fn trace(evaluation: &Evaluation, rule: usize) -> String {
    let mut text = match &evaluation.statuses[rule] {
        Status::Fired => "fired\n".to_owned(),
        Status::Passed => "did not fire\n".to_owned(),
        Status::NotApplicable => "does not apply\n".to_owned(),
        Status::NotChecked(needs) => {
            let names: std::collections::BTreeSet<&str> = needs.iter().map(|need| need.name()).collect();
            format!(
                "not checked; it needs {}\n",
                if names.is_empty() {
                    "a value that the input does not show".into()
                } else {
                    Vec::from_iter(names).join(" or ")
                }
            )
        }
    };
    for step in &evaluation.trace {
        let _ = match step.truth {
            Some(truth) => writeln!(text, "    {truth:<8} {}", step.text),
            None => writeln!(text, "  {}", step.text),
        };
        for (path, value) in &step.values {
            let _ = writeln!(text, "{:15}{path} = {value}", "");
        }
    }
    for finding in evaluation.findings.iter().filter(|finding| finding.rule == rule) {
        let _ = writeln!(text, "  {}: {}", finding.severity, finding.message);
        for span in &finding.evidence {
            let _ = writeln!(text, "    {span:?}  {}", span.text());
        }
    }
    text
}

fn ledger_text<'a>(entries: impl Iterator<Item = &'a LedgerEntry>) -> String {
    let mut text = String::new();
    for entry in entries {
        let targets = if entry.targets.is_empty() { "no path".to_owned() } else { entry.targets.join(", ") };
        let _ = writeln!(
            text,
            "  {:>3}. {:<12}  {targets}: {} ({})",
            entry.number, entry.ruling, entry.what, entry.source
        );
        let _ = writeln!(text, "{:21}{}", "", entry.why);
        for line in &entry.evidence {
            let _ = writeln!(text, "{:21}{}:{}  {}", "", line.file, line.line, line.text);
        }
    }
    if text.is_empty() {
        "  The ledger is empty: no counters, statistics, test or log speak of I/O.\n".to_owned()
    } else {
        format!("  The ledger:\n{text}")
    }
}

pub fn facts(args: &FactsArgs) -> Result<u8, Error> {
    let examined = args.setup.load()?.examine(&args.inputs, &args.hints, None)?.examined;
    let artifacts = examined.ingested.artifacts.iter().zip(&examined.site.homes).map(|(placed, scope)| {
        let origin = &placed.artifact.origin;
        json!({"file": origin.file, "kind": placed.artifact.info.name, "scope": scope, "first_line": origin.first_line, "last_line": origin.last_line, "model": placed.artifact.to_json()})
    });
    let scopes = examined.site.scopes.iter().zip(&examined.site.ledgers);
    let scopes = scopes.map(|(scope, ledger)| json!({"scope": ScopeView::new(scope, ledger), "paths": PathView::all(scope, ledger)}));
    let problems = examined
        .ingested
        .problems
        .iter()
        .map(|problem| json!({"file": problem.file, "line": problem.line, "message": problem.message}));
    let facts = json!({
        "artifacts": Vec::from_iter(artifacts),
        "scopes": Vec::from_iter(scopes),
        "problems": Vec::from_iter(problems),
        "unrecognised": examined.ingested.unrecognised(),
    });
    output::print(&format!("{facts:#}\n"))?;
    Ok(if examined.ingested.problems.iter().any(|problem| problem.partial) {
        super::exit::PARTIAL
    } else {
        0
    })
}
