//! A rule that fired.

use super::{Confidence, Effect, Harm, Severity};
use crate::source::{Span, Standing};

/// A rule that fired in one scope, in words. The report shows it as a finding.
#[derive(Debug, Clone)]
pub struct Fired {
    /// An index into the rule set.
    pub rule: usize,
    /// An index into the scope's paths. A finding without one is about them all.
    pub path: Option<usize>,
    pub severity: Severity,
    pub effect: Option<Effect>,
    pub confidence: Confidence,
    pub lowered: Option<Lowered>,
    /// Whether it gives way to any other cause.
    pub yields: bool,
    /// The rule of the finding that this is a symptom of.
    pub explained_by: Option<usize>,
    /// What its case says in place of the rule's own.
    pub title: Option<String>,
    pub harm: Option<Harm>,
    pub subject: Option<String>,
    /// The mount point that it is about, where that is not its path's.
    pub target: Option<String>,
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lowered {
    Superseded,
    EarlierBoot,
    Disputed,
    OtherRoute,
    OtherTarget,
    OtherCause,
    /// A logged failure whose conditions the rest of the bundle does not meet.
    Overruled,
}

impl Fired {
    /// Whether it is about the path with this index.
    pub fn is_about(&self, path: usize) -> bool {
        self.path.is_none_or(|about| about == path)
    }

    /// Lowers a finding whose evidence is not current.
    pub fn weighed(self, standing: Standing) -> Fired {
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
        Fired {
            severity: self.severity.max(floor),
            effect,
            lowered,
            confidence: self.confidence.max(Confidence::Medium),
            ..self
        }
    }
}
