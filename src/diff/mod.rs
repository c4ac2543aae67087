//! Compares two scopes by their facts and findings, and never by their text.
//!
//! Invariant: a difference is said to explain the verdicts only if the failing side's cause rests
//! on it. A fact that one side does not show is neither the same nor different.

mod aspects;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use aspects::{Aspect, Bearing};

use crate::engine::Evaluation;
use crate::facts::Scope;
use crate::model::{Comparison, Difference, Evidence, Side};
use crate::rules::{Fired, RuleSet, Severity};
use crate::verdict::{Site, Verdict};

pub type Judged<'a> = (&'a Scope, &'a Evaluation);

/// The comparison for a node that has both a working and a failing container, if one does.
pub fn within(site: &Site, evaluations: &[Evaluation], rules: &RuleSet) -> Option<Comparison> {
    let containers = || site.scopes.iter().zip(evaluations).filter(|(scope, _)| scope.is_container);
    let working: Vec<Judged> =
        containers().filter(|(_, evaluation)| evaluation.verdict >= Verdict::Ready).collect();
    containers().filter(|(_, evaluation)| evaluation.verdict == Verdict::Blocked).find_map(|failing| {
        let neighbour = working.iter().find(|(scope, _)| scope.node == failing.0.node)?;
        Some(compare(*neighbour, failing, rules))
    })
}

fn cause(evaluation: &Evaluation) -> Option<&Fired> {
    evaluation
        .paths
        .iter()
        .find(|path| path.of_interest && path.verdict() == Verdict::Blocked)?
        .basis
        .as_ref()
}

pub fn compare(working: Judged, failing: Judged, rules: &RuleSet) -> Comparison {
    let side = |(scope, evaluation): Judged| Side {
        scope: scope.id.to_string(),
        verdict: evaluation.verdict,
        cause: cause(evaluation).map(|finding| rules.rules[finding.rule].file.id.clone()),
    };
    let loud = |evaluation: &Evaluation| -> BTreeSet<usize> {
        evaluation
            .findings
            .iter()
            .filter(|finding| finding.severity <= Severity::Warning)
            .map(|finding| finding.rule)
            .collect()
    };
    let named = |ids: &mut dyn Iterator<Item = &usize>| {
        ids.map(|rule| (rules.rules[*rule].file.id.clone(), rules.rules[*rule].file.title.clone())).collect()
    };
    let (before, after) = (loud(working.1), loud(failing.1));
    let mut comparison = Comparison {
        working: side(working),
        failing: side(failing),
        explaining: Vec::new(),
        relevant: Vec::new(),
        not_factors: Vec::new(),
        other: Vec::new(),
        same: Vec::new(),
        one_sided: Vec::new(),
        fleet: None,
        gone: named(&mut before.difference(&after)),
        new: named(&mut after.difference(&before)),
        unchanged: named(&mut before.intersection(&after)),
    };
    // Before and after a fix, it is the first side that fails.
    let worse = if working.1.verdict < failing.1.verdict { working } else { failing };
    let cause = cause(worse.1).filter(|_| working.1.verdict != failing.1.verdict);
    // Each of theirs is numbered, so that those which are left keep their order.
    let mut theirs: BTreeMap<String, VecDeque<(usize, Aspect)>> = BTreeMap::new();
    for (at, aspect) in aspects::of(failing.0).into_iter().enumerate() {
        theirs.entry(aspect.name.clone()).or_default().push_back((at, aspect));
    }
    for ours in aspects::of(working.0) {
        match theirs.get_mut(&ours.name).and_then(VecDeque::pop_front) {
            Some((_, other)) => sort(&mut comparison, ours, other, cause, rules),
            None => comparison.one_sided.push(ours.name),
        }
    }
    let left = BTreeMap::from_iter(theirs.into_values().flatten());
    comparison.one_sided.extend(left.into_values().map(|aspect| aspect.name));
    comparison
}

fn sort(
    comparison: &mut Comparison,
    working: Aspect,
    failing: Aspect,
    cause: Option<&Fired>,
    rules: &RuleSet,
) {
    let is_cited = |finding: &Fired| {
        working.spans.iter().chain(&failing.spans).any(|span| finding.evidence.contains(span))
    };
    let is_behind = |finding: &Fired| working.behind == Some(&rules.rules[finding.rule].file.id[..]);
    let difference = |why: Option<&str>| Difference {
        fact: working.name.clone(),
        working: working.value.clone(),
        failing: failing.value.clone(),
        why: why.map(str::to_owned),
        evidence: working
            .spans
            .iter()
            .take(1)
            .chain(failing.spans.iter().take(1))
            .map(Evidence::from)
            .collect(),
    };
    match (working.bearing, failing.bearing) {
        (Bearing::NotAFactor(why), Bearing::NotAFactor(_)) => {
            comparison.not_factors.push(difference(Some(why)))
        }
        (Bearing::None, _) if working.value == failing.value => {}
        _ if working.value == failing.value => comparison.same.push((working.name, working.value)),
        (Bearing::None, _) => comparison.other.push(working.name),
        (bearing, _) => {
            let why = if let Bearing::Relevant(why) = bearing { why } else { None };
            match cause.filter(|cause| is_behind(cause) || is_cited(cause)) {
                Some(cause) => comparison.explaining.push(difference(why.or(Some(&cause.message)))),
                None => comparison.relevant.push(difference(why)),
            }
        }
    }
}
