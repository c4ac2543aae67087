//! From findings to verdicts and causes.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::facts::{Interest, PathFacts, Scope};
use crate::rules::{Confidence, Effect, Fired, Lowered, RuleSet, Severity};
use crate::source::Route;

/// Whether GDS is moving the data. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The direct route is unavailable, I/O fell back to the CPU, or direct I/O failed.
    Blocked,
    /// The bundle does not decide it.
    Unknown,
    /// A direct route is available and nothing is seen to block it. No I/O is shown using it.
    Ready,
    /// Counters or logs show that I/O took a direct route.
    Proven,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Verdict::Blocked => "blocked",
            Verdict::Unknown => "unknown",
            Verdict::Ready => "ready",
            Verdict::Proven => "proven",
        })
    }
}

#[derive(Debug, Clone)]
pub struct PathVerdict {
    pub verdict: Verdict,
    pub of_interest: bool,
    pub route: Option<Route>,
    /// The finding that the verdict rests on: for a blocked path, its cause.
    pub basis: Option<Fired>,
}

fn is_about(finding: &Fired, at: usize) -> bool {
    finding.path.is_none_or(|value| value == at)
}

/// A finding that closes only some routes does not block a path that has another.
fn blocks(finding: &Fired, at: usize, path: &PathFacts, rules: &RuleSet) -> bool {
    let closes = &rules.rules[finding.rule].file.closes;
    let mut routes = path.routes.value().into_iter().flatten().copied().chain(path.route());
    finding.effect == Some(Effect::Blocks)
        && is_about(finding, at)
        && (closes.is_empty() || routes.all(|route| closes.contains(&route)))
}

fn explains(cause: &Fired, symptom: &Fired, rules: &RuleSet) -> bool {
    let same_path = cause.path.zip(symptom.path).is_none_or(|(a, b)| a == b);
    same_path && rules.rules[cause.rule].explains.contains(&rules.rules[symptom.rule].file.id)
}

/// The blocker that no other explains, a cause before a symptom, and then the deepest and surest.
fn deepest<'a>(blockers: &[&'a Fired], all: &[&Fired], rules: &RuleSet) -> Option<&'a Fired> {
    let key = |finding: &&Fired| {
        let rule = &rules.rules[finding.rule].file;
        (
            all.iter().any(|other| explains(other, finding, rules)),
            rule.symptom,
            Reverse(rule.depth),
            finding.confidence,
            finding.rule,
        )
    };
    blockers.iter().copied().min_by_key(key)
}

/// `inherited` are the node's findings that hold for its containers.
pub fn verdicts(scope: &Scope, findings: &[Fired], inherited: &[Fired], rules: &RuleSet) -> Vec<PathVerdict> {
    let judge = |(at, path): (usize, &PathFacts)| {
        let blockers: Vec<&Fired> =
            findings.iter().chain(inherited).filter(|finding| blocks(finding, at, path, rules)).collect();
        let with = |effect| {
            findings
                .iter()
                .filter(|finding| finding.effect == Some(effect) && is_about(finding, at))
                .min_by_key(|finding| finding.confidence)
        };
        let outcomes = [
            (Verdict::Blocked, deepest(&blockers, &blockers, rules)),
            (Verdict::Unknown, with(Effect::Doubts)),
            (Verdict::Proven, with(Effect::Proves)),
            (Verdict::Ready, with(Effect::Supports)),
        ];
        let (verdict, basis) =
            outcomes.into_iter().find(|(_, basis)| basis.is_some()).unwrap_or((Verdict::Unknown, None));
        let route = match verdict {
            Verdict::Blocked => blockers
                .iter()
                .any(|finding| rules.rules[finding.rule].file.shows_fallback)
                .then_some(Route::Compat),
            Verdict::Unknown => None,
            _ => path.route(),
        };
        PathVerdict { verdict, of_interest: path.interest != Interest::Other, route, basis: basis.cloned() }
    };
    let mut outcomes: Vec<PathVerdict> = scope.paths.iter().enumerate().map(judge).collect();
    let best = outcomes.iter().filter(|outcome| outcome.of_interest).map(|outcome| outcome.verdict).max();
    for (outcome, _) in
        outcomes.iter_mut().zip(&scope.paths).filter(|(_, path)| path.interest == Interest::Candidate)
    {
        outcome.of_interest = Some(outcome.verdict) == best;
    }
    outcomes
}

pub fn worst(paths: &[PathVerdict]) -> Verdict {
    paths.iter().filter(|path| path.of_interest).map(|path| path.verdict).min().unwrap_or(Verdict::Unknown)
}

/// Lowers what does not bear on a target of interest, and nests symptoms under their causes.
pub fn in_proportion(
    scope: &Scope,
    mut findings: Vec<Fired>,
    inherited: &[Fired],
    paths: &[PathVerdict],
    rules: &RuleSet,
) -> Vec<Fired> {
    let deciding = || scope.paths.iter().enumerate().filter(|(at, _)| paths[*at].of_interest);
    findings.retain(|finding| {
        finding.severity != Severity::Pass
            || finding.path.is_none_or(|at| paths[at].of_interest && paths[at].verdict >= Verdict::Ready)
    });
    for finding in findings.iter_mut().filter(|finding| finding.severity <= Severity::Warning) {
        let is_high_speed =
            |at: usize| scope.paths[at].mount.value().is_some_and(|mount| mount.is_high_speed());
        let (severity, reason) = match finding.path.filter(|at| !paths[*at].of_interest) {
            Some(at) if is_high_speed(at) => (Severity::Warning, Lowered::OtherTarget),
            Some(_) => (Severity::Info, Lowered::OtherTarget),
            None if finding.severity == Severity::Error
                && !deciding().any(|(at, path)| blocks(finding, at, path, rules)) =>
            {
                (Severity::Info, Lowered::OtherRoute)
            }
            None => continue,
        };
        (finding.severity, finding.lowered, finding.effect) = (severity, Some(reason), None);
    }
    let causes: Vec<Option<usize>> = {
        let is_cause = |finding: &&Fired| finding.severity == Severity::Error || finding.lowered.is_some();
        let all: Vec<&Fired> = findings.iter().chain(inherited).filter(is_cause).collect();
        let cause_of = |symptom: &Fired| {
            let is_peer = |cause: &Fired| {
                if symptom.lowered.is_some() {
                    cause.lowered == symptom.lowered
                } else {
                    cause.severity == Severity::Error
                }
            };
            let peers: Vec<&Fired> = all.iter().copied().filter(|cause| is_peer(cause)).collect();
            let able: Vec<&Fired> =
                peers.iter().copied().filter(|cause| explains(cause, symptom, rules)).collect();
            deepest(&able, &peers, rules).map(|cause| cause.rule)
        };
        findings.iter().map(cause_of).collect()
    };
    for (finding, cause) in findings.iter_mut().zip(causes) {
        finding.explained_by = cause;
        finding.subject = finding.subject.take().or(finding.path.map(|at| scope.paths[at].name.clone()));
    }
    findings
}

impl PathVerdict {
    pub fn confidence(&self) -> Option<Confidence> {
        self.basis.as_ref().map(|finding| finding.confidence)
    }
}
