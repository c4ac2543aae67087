//! Puts a scope's findings in proportion to its verdicts.

use super::decision::{Hearing, PathVerdict, Verdict};
use super::{nesting, ranking};
use crate::facts::Interest;
use crate::rules::{Effect, Fired, Lowered, Severity};

impl Hearing<'_> {
    /// Lowers each guess at a cause where another error, which is no symptom of it, blocks a target
    /// of interest. This comes before the verdicts, so that a guess is never the cause of one.
    pub fn set_guesses_aside(&self, findings: &mut [Fired]) {
        let is_guess = |finding: &Fired| finding.yields && finding.effect == Some(Effect::Blocks);
        for at in 0..findings.len() {
            let guess = &findings[at];
            let paths = self.scope.paths.iter().enumerate();
            let mut paths =
                paths.filter(|(path, facts)| facts.interest != Interest::Other && guess.is_about(*path));
            let has_other_cause = |path| {
                findings.iter().chain(self.inherited).any(|other| {
                    !other.yields && self.blocks(other, path) && !ranking::explains(guess, other, self.rules)
                })
            };
            if is_guess(guess) && paths.any(|(path, _)| has_other_cause(path)) {
                let guess = &mut findings[at];
                (guess.severity, guess.lowered, guess.effect) =
                    (Severity::Info, Some(Lowered::OtherCause), None);
            }
        }
    }

    /// Drops good news that the verdicts do not bear out, lowers what does not bear on a target of
    /// interest, and nests symptoms under their causes.
    pub fn in_proportion(&self, mut findings: Vec<Fired>, paths: &[PathVerdict]) -> Vec<Fired> {
        let is_good = |at: usize| paths[at].of_interest && paths[at].verdict() >= Verdict::Ready;
        findings.retain(|finding| finding.severity != Severity::Pass || finding.path.is_none_or(is_good));
        for finding in &mut findings {
            if let Some((severity, reason)) = self.lowering(finding, paths) {
                (finding.severity, finding.lowered, finding.effect) = (severity, Some(reason), None);
            } else if finding.effect == Some(Effect::Proves)
                && finding.path.is_none_or(|at| paths[at].proof().is_none())
            {
                finding.effect = Some(Effect::Supports);
            }
        }
        let causes = nesting::causes(&findings, self.inherited, self.rules);
        for (finding, cause) in findings.iter_mut().zip(causes) {
            finding.explained_by = cause;
            finding.subject =
                finding.subject.take().or(finding.path.map(|at| self.scope.paths[at].name.clone()));
        }
        findings
    }

    /// The severity that an error or a warning drops to, and why, if it decides nothing.
    fn lowering(&self, finding: &Fired, paths: &[PathVerdict]) -> Option<(Severity, Lowered)> {
        let is_high_speed =
            |at: usize| self.scope.paths[at].mount.value().is_some_and(|mount| mount.is_high_speed());
        let blocks_any = || (0..paths.len()).any(|at| paths[at].of_interest && self.blocks(finding, at));
        match finding.path.filter(|at| !paths[*at].of_interest) {
            _ if finding.severity > Severity::Warning => None,
            Some(at) if is_high_speed(at) => Some((Severity::Warning, Lowered::OtherTarget)),
            Some(_) => Some((Severity::Info, Lowered::OtherTarget)),
            None if finding.severity == Severity::Error && !blocks_any() => {
                Some((Severity::Info, Lowered::OtherRoute))
            }
            None => None,
        }
    }
}
