//! Three-valued evaluation of clauses, and the rendering of a rule's templates.

use minijinja::Value;
use serde::Serialize;

use crate::rules::reads::{self, Reads};
use crate::rules::{Condition, Rule, RuleError};
use crate::source::{ArtifactKind, Span, Standing};

#[derive(Debug, Clone)]
pub enum Truth {
    True {
        spans: Vec<Span>,
        standing: Standing,
    },
    False,
    /// With the artifacts that would decide it.
    Unknown(Vec<ArtifactKind>),
}

/// One line of an explanation: a clause with what it read, or a heading.
#[derive(Debug, Clone, Serialize)]
pub struct TraceLine {
    pub text: String,
    /// `true`, `false` or `unknown`. A heading has none.
    pub truth: Option<&'static str>,
    pub values: Vec<(String, String)>,
}

impl Truth {
    pub const TRUE: Truth = Truth::True { spans: Vec::new(), standing: Standing::Current };

    pub fn and(self, other: Truth) -> Truth {
        match (self, other) {
            (Truth::False, _) | (_, Truth::False) => Truth::False,
            (Truth::Unknown(a), Truth::Unknown(b)) => Truth::Unknown([a, b].concat()),
            (Truth::Unknown(needs), _) | (_, Truth::Unknown(needs)) => Truth::Unknown(needs),
            (Truth::True { spans: a, standing: x }, Truth::True { spans: b, standing: y }) => {
                Truth::True { spans: [a, b].concat(), standing: x.min(y) }
            }
        }
    }

    /// Of two true sides, history is not cited beside what is current.
    pub fn or(self, other: Truth) -> Truth {
        match (self, other) {
            (Truth::True { spans: a, standing: x }, Truth::True { spans: b, standing: y }) => {
                let spans = if x == y {
                    [a, b].concat()
                } else if x > y {
                    a
                } else {
                    b
                };
                Truth::True { spans, standing: x.max(y) }
            }
            (truth @ Truth::True { .. }, _)
            | (_, truth @ Truth::True { .. })
            | (Truth::False, truth)
            | (truth, Truth::False) => truth,
            (Truth::Unknown(a), Truth::Unknown(b)) => Truth::Unknown([a, b].concat()),
        }
    }
}

/// Why a clause has no value.
#[derive(Debug)]
pub enum Failure {
    /// It reads a field that does not exist, which no earlier clause could have guarded against.
    NoSuchField(Box<RuleError>),
    /// An operation failed on the values that it met, or ran out of fuel.
    Evaluation(Box<RuleError>),
}

impl From<Failure> for Box<RuleError> {
    fn from(failure: Failure) -> Box<RuleError> {
        let (Failure::NoSuchField(error) | Failure::Evaluation(error)) = failure;
        error
    }
}

pub struct Evaluator<'a> {
    pub rule: &'a Rule,
    pub trace: Option<&'a mut Vec<TraceLine>>,
}

impl Evaluator<'_> {
    pub fn heading(&mut self, text: impl FnOnce() -> String) {
        if let Some(trace) = &mut self.trace {
            trace.push(TraceLine { text: text(), truth: None, values: Vec::new() });
        }
    }

    /// One false clause clears the list whatever the order. Otherwise one unknown makes it unknown.
    pub fn all(&mut self, conditions: &[Condition], context: &Value) -> Result<Truth, Box<RuleError>> {
        let mut all = Truth::TRUE;
        for condition in conditions {
            let mut any = Truth::False;
            for clause in condition.clauses() {
                any = match self.value(clause, context) {
                    Ok((_, truth)) => any.or(truth),
                    Err(Failure::NoSuchField(error)) => return Err(error),
                    Err(Failure::Evaluation(error)) if matches!(all, Truth::True { .. }) => {
                        return Err(error);
                    }
                    // Earlier clauses guard later ones, so past an unknown a clause may meet anything.
                    Err(Failure::Evaluation(_)) => any.or(Truth::Unknown(Vec::new())),
                };
            }
            all = all.and(any);
            if matches!(all, Truth::False) {
                break;
            }
        }
        Ok(all)
    }

    /// Evaluates one expression.
    pub fn value(&mut self, clause: &str, context: &Value) -> Result<(Value, Truth), Failure> {
        let (result, mut reads) =
            reads::record(self.trace.is_some(), || self.rule.evaluate(clause, context.clone()));
        self.check_fields(clause, &reads).map_err(Failure::NoSuchField)?;
        let (value, truth, word) = match result {
            Err(error) if reads.gaps.is_empty() || error.kind() == minijinja::ErrorKind::OutOfFuel => {
                return Err(Failure::Evaluation(self.rule.failure(clause, &error)));
            }
            Ok(value) if reads.gaps.is_empty() && value.is_true() => (
                value,
                Truth::True { spans: reads.spans, standing: reads.standing.unwrap_or(Standing::Current) },
                "true",
            ),
            Ok(value) if reads.gaps.is_empty() => (value, Truth::False, "false"),
            _ => {
                (Value::UNDEFINED, Truth::Unknown(reads.gaps.iter().flatten().copied().collect()), "unknown")
            }
        };
        if let (Some(trace), Some(values)) = (&mut self.trace, &mut reads.values) {
            values.dedup();
            trace.push(TraceLine {
                text: clause.to_owned(),
                truth: Some(word),
                values: std::mem::take(values),
            });
        }
        Ok((value, truth))
    }

    /// Renders a template, and returns the lines that it read. An unknown value prints as `unknown`.
    pub fn render(&self, template: &str, context: &Value) -> Result<(String, Vec<Span>), Box<RuleError>> {
        if !template.contains("{{") && !template.contains("{%") {
            return Ok((template.to_owned(), Vec::new()));
        }
        let (result, reads) = reads::record(false, || self.rule.render(template, context.clone()));
        self.check_fields(template, &reads)?;
        Ok((result.map_err(|error| self.rule.failure(template, &error))?, reads.spans))
    }

    fn check_fields(&self, text: &str, reads: &Reads) -> Result<(), Box<RuleError>> {
        reads
            .broken
            .as_ref()
            .map_or(Ok(()), |(field, known)| Err(self.rule.missing_field(text, field, known)))
    }
}

#[cfg(test)]
mod tests;
