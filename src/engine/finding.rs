//! Words a rule that fired.

use minijinja::Value;

use super::clause::Evaluator;
use crate::rules::{Case, Effect, Fired, RuleError, Severity};
use crate::source::{RuleText, Span, Standing};

pub const MAX_EVIDENCE: usize = 10;

/// Words a finding. `spans` is what its clauses read, and the message adds what it reads.
pub fn worded(
    evaluator: &Evaluator,
    (rule, path): (usize, Option<usize>),
    case: &Case,
    context: &Value,
    mut spans: Vec<Span>,
    standing: Standing,
) -> Result<Fired, Box<RuleError>> {
    let file = &evaluator.rule.file;
    let render = |of_case: Option<&str>, usual: &Option<RuleText>| {
        of_case.or(usual.as_deref()).map(|template| evaluator.render(template, context)).transpose()
    };
    let prose = |of_case, usual| -> Result<_, Box<RuleError>> {
        Ok(render(of_case, usual)?.map(|(text, _)| one_line(&text)).filter(|text| !text.is_empty()))
    };
    let (message, read) = render(case.message.as_deref(), &file.message)?.unwrap_or_default();
    spans.extend(read);
    let mut evidence: Vec<Span> = Vec::new();
    for span in spans {
        if evidence.len() < MAX_EVIDENCE && !evidence.contains(&span) {
            evidence.push(span);
        }
    }
    let severity = case.severity.unwrap_or(file.severity);
    let effect = case.effect.or(file.effect).filter(|effect| *effect != Effect::Blocks);
    let finding = Fired {
        rule,
        path,
        severity,
        effect: if severity == Severity::Error { Some(Effect::Blocks) } else { effect },
        confidence: case.confidence.unwrap_or(file.confidence),
        lowered: None,
        yields: case.yields,
        explained_by: None,
        title: prose(case.title.as_deref(), &None)?,
        harm: case.harm.or(file.harm),
        subject: prose(None, &file.subject)?,
        target: prose(None, &file.target)?,
        message: one_line(&message),
        basis: prose(None, &file.basis)?,
        who: prose(None, &file.who)?,
        fix: prose(case.fix.as_deref(), &file.fix)?,
        run: render(case.run.as_deref(), &file.run)?
            .map(|(text, _)| without_blank_lines(&text))
            .filter(|text| !text.is_empty()),
        caution: prose(case.caution.as_deref(), &file.caution)?,
        check: prose(case.check.as_deref(), &file.check)?,
        evidence,
    };
    Ok(finding.weighed(standing))
}

/// Closes the gaps that a template's line breaks leave. A code span may be a command, and stays as it is.
fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for (at, part) in text.split_inclusive('`').enumerate() {
        let is_code = at % 2 == 1 && part.ends_with('`') && !part.contains('\n');
        line += &if is_code { part.to_owned() } else { without_gaps(part) };
    }
    line.trim().to_owned()
}

fn without_gaps(text: &str) -> String {
    let mut chars: Vec<char> = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
    chars.dedup_by(|a, b| *a == ' ' && *b == ' ');
    String::from_iter(chars).replace(" ,", ",").replace(" . ", ". ")
}

fn without_blank_lines(text: &str) -> String {
    text.lines().filter(|line| !line.trim().is_empty()).map(str::trim_end).collect::<Vec<_>>().join("\n")
}
