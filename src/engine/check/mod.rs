//! Checks a rule against the schema of facts, with no bundle: each path that it reads must exist,
//! and each string that it compares with an enum must be one of the enum's values.
//!
//! Invariant: every branch is checked, whether or not an input would reach it. Where the shape of
//! a value cannot be worked out, every use of it is allowed, and evaluation has the last word.

mod expression;
mod filter;
mod template;
#[cfg(test)]
mod tests;
mod typed;

use expression::Variables;
use typed::{Fault, Typed};

use super::schema::{DECIDED, Facts, Shape, UNDECIDED};
use crate::artifacts::log::Pattern;
use crate::rules::{Rule, RuleError};
use crate::source::MessageSpec;

const READS_VERDICT: &str = "a rule with the severity `error` or an `effect` runs before the verdict is \
    decided, and cannot read `verdict` or `of_interest`";

/// Returns the first fault in a rule's use of facts.
pub fn check(rule: &Rule) -> Result<(), Box<RuleError>> {
    let facts: &Facts = if rule.decides() { &UNDECIDED } else { &DECIDED };
    let Err((text, fault)) = check_against(rule, facts) else { return Ok(()) };
    let is_of_verdict = check_against(rule, &DECIDED).err().is_none_or(|(_, other)| other != fault);
    let help = if is_of_verdict { READS_VERDICT.to_owned() } else { fault.help };
    Err(rule.error_within(text, &fault.word, fault.reason).with_help(help))
}

/// A fault comes with the clause or template that holds it.
fn check_against<'a>(rule: &'a Rule, facts: &Facts) -> Result<(), (&'a str, Fault)> {
    let file = &rule.file;
    let mut variables = Variables::default();
    variables.bind("scope", facts.scope.clone());
    variables.bind("paths", Shape::list_of(facts.path.clone()));
    let logs = file.messages.iter().map(|(name, spec)| (name.clone(), Shape::list_of(occurrence(spec))));
    variables.bind("log", Shape::record(logs));
    variables
        .bind("thresholds", Shape::record(file.thresholds.keys().map(|name| (name.clone(), Shape::Number))));
    // The other list may be a field of the path, so the path is bound first.
    let (of_paths, others): (Vec<_>, Vec<_>) = file.for_each.iter().partition(|(_, list)| *list == "paths");
    for (name, list) in of_paths.into_iter().chain(others) {
        let items = variables.clause(list).map_err(|fault| (&list[..], fault))?;
        variables.bind(name, items.item().shape);
    }
    for clause in rule.clauses() {
        variables.clause(clause).map_err(|fault| (&clause[..], fault))?;
    }
    rule.templates().try_for_each(|text| variables.template(text).map_err(|fault| (text, fault)))
}

/// An item of `log.NAME`: what every occurrence has, and the named groups of the message's regex.
fn occurrence(spec: &MessageSpec) -> Shape {
    let regex = spec.regex.as_deref().and_then(|pattern| Pattern::compile(pattern).ok());
    let groups = regex.iter().flat_map(|regex| regex.capture_names().flatten());
    let texts = groups.chain(["text", "time"]).map(|name| (name.to_owned(), Shape::Text));
    Shape::record(texts.chain([("count".to_owned(), Shape::Number)]))
}
