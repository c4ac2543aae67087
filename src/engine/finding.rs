//! A rule that fired, in words.

use minijinja::Value;

use super::clause::Evaluator;
use crate::rules::{Case, Confidence, Effect, RuleError, Severity};
use crate::source::{Span, Standing};

const MAX_EVIDENCE: usize = 10;

#[derive(Debug, Clone)]
pub struct Finding {
    /// An index into the rule set.
    pub rule: usize,
    /// An index into the scope's paths. A finding without one is about them all.
    pub path: Option<usize>,
    pub severity: Severity,
    pub effect: Option<Effect>,
    pub confidence: Confidence,
    pub lowered: Option<Lowered>,
    /// The rule of the finding that this is a symptom of.
    pub explained_by: Option<usize>,
    pub subject: Option<String>,
    pub message: String,
    pub basis: Option<String>,
    pub who: Option<String>,
    pub fix: Option<String>,
    pub run: Option<String>,
    pub caution: Option<String>,
    pub check: Option<String>,
    pub evidence: Vec<Span>,
}

/// Why a finding is less severe than its rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lowered {
    Superseded,
    EarlierBoot,
    Disputed,
    OtherRoute,
    OtherTarget,
}

impl Finding {
    /// Words a finding. `spans` is what its clauses read, and the message adds what it reads.
    pub(super) fn new(
        evaluator: &Evaluator,
        (rule, path): (usize, Option<usize>),
        case: &Case,
        context: &Value,
        mut spans: Vec<Span>,
        standing: Standing,
    ) -> Result<Finding, Box<RuleError>> {
        let file = &evaluator.rule.file;
        let render = |own: &Option<String>, usual: &Option<String>| {
            own.as_ref().or(usual.as_ref()).map(|template| evaluator.render(template, context)).transpose()
        };
        let prose = |own, usual| -> Result<_, Box<RuleError>> {
            Ok(render(own, usual)?.map(|(text, _)| one_line(&text)).filter(|text| !text.is_empty()))
        };
        let (message, read) = render(&case.message, &file.message)?.unwrap_or_default();
        spans.extend(read);
        let mut evidence: Vec<Span> = Vec::new();
        for span in spans {
            if evidence.len() < MAX_EVIDENCE && !evidence.contains(&span) {
                evidence.push(span);
            }
        }
        let severity = case.severity.unwrap_or(file.severity);
        let effect = case.effect.or(file.effect).filter(|effect| *effect != Effect::Blocks);
        let finding = Finding {
            rule,
            path,
            severity,
            effect: if severity == Severity::Error { Some(Effect::Blocks) } else { effect },
            confidence: case.confidence.unwrap_or(file.confidence),
            lowered: None,
            explained_by: None,
            subject: prose(&None, &file.subject)?,
            message: one_line(&message),
            basis: prose(&None, &file.basis)?,
            who: prose(&None, &file.who)?,
            fix: prose(&case.fix, &file.fix)?,
            run: render(&case.run, &file.run)?
                .map(|(text, _)| without_blank_lines(&text))
                .filter(|text| !text.is_empty()),
            caution: prose(&case.caution, &file.caution)?,
            check: prose(&None, &file.check)?,
            evidence,
        };
        Ok(finding.weighed(standing))
    }

    /// Lowers a finding whose evidence is not current.
    fn weighed(self, standing: Standing) -> Finding {
        let (floor, effect, reason) = match standing {
            Standing::Current => return self,
            Standing::Superseded => (Severity::Info, None, Lowered::Superseded),
            Standing::EarlierBoot => (Severity::Warning, None, Lowered::EarlierBoot),
            Standing::Disputed => (
                Severity::Warning,
                self.effect
                    .filter(|effect| matches!(effect, Effect::Blocks | Effect::Doubts))
                    .map(|_| Effect::Doubts),
                Lowered::Disputed,
            ),
        };
        let lowered = (self.severity < floor).then_some(reason);
        Finding {
            severity: self.severity.max(floor),
            effect,
            lowered,
            confidence: self.confidence.max(Confidence::Medium),
            ..self
        }
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",").replace(" . ", ". ")
}

fn without_blank_lines(text: &str) -> String {
    text.lines().filter(|line| !line.trim().is_empty()).map(str::trim_end).collect::<Vec<_>>().join("\n")
}
