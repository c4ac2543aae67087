//! The one ranking of causes. It picks a path's cause, the cause that a symptom nests under and the
//! cause that leads the report, and it orders the findings.

use std::cmp::Reverse;

use crate::rules::{Confidence, Fired, RuleSet};

/// A finding's place among others. The least leads, and the fields count in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Whether another finding can have produced it.
    is_explained: bool,
    is_symptom: bool,
    /// How many paths it is the cause for, where several have causes.
    paths: Reverse<usize>,
    depth: Reverse<u8>,
    confidence: Confidence,
    explains_nothing: bool,
    /// The rule's index, which only keeps the order the same from run to run.
    rule: usize,
}

impl Rank {
    pub fn of(finding: &Fired, rules: &RuleSet) -> Rank {
        let rule = &rules.rules[finding.rule];
        Rank {
            is_explained: finding.explained_by.is_some(),
            is_symptom: rule.file.symptom,
            paths: Reverse(1),
            depth: Reverse(rule.file.depth),
            confidence: finding.confidence,
            explains_nothing: !rule.explains_any(),
            rule: finding.rule,
        }
    }

    pub(super) fn explained(self, is_explained: bool) -> Rank {
        Rank { is_explained, ..self }
    }

    pub(super) fn shared_by(self, paths: usize) -> Rank {
        Rank { paths: Reverse(paths), ..self }
    }
}

/// Whether one finding can have produced another.
pub(super) fn explains(cause: &Fired, symptom: &Fired, rules: &RuleSet) -> bool {
    let is_same_path = cause.path.zip(symptom.path).is_none_or(|(a, b)| a == b);
    is_same_path && rules.explains(&rules.rules[cause.rule], &rules.rules[symptom.rule].file.id)
}

/// The one that leads among some findings, any of which may explain another.
pub(super) fn leading<'a>(all: &[&'a Fired], rules: &RuleSet) -> Option<&'a Fired> {
    let is_explained = |finding| all.iter().any(|other| explains(other, finding, rules));
    all.iter().copied().min_by_key(|finding| Rank::of(finding, rules).explained(is_explained(*finding)))
}
