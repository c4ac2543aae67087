//! Finds the cause that each finding of a scope nests under, in time that is linear in the scope's paths.

use std::collections::BTreeMap;

use super::ranking::{self, Rank};
use crate::rules::{Fired, Lowered, RuleSet, Severity};

/// For each finding, the rule of the finding that it nests under. A lowered symptom nests only under a
/// cause that was lowered for the same reason, so that history stays with history.
pub fn causes(findings: &[Fired], inherited: &[Fired], rules: &RuleSet) -> Vec<Option<usize>> {
    let mut peers: BTreeMap<Option<Lowered>, Peers> = BTreeMap::new();
    // A rule that repeats over a list can have thousands of findings, which all nest alike.
    let mut known = BTreeMap::new();
    let mut causes = Vec::with_capacity(findings.len());
    for symptom in findings {
        let all = findings.iter().chain(inherited);
        let peers = peers.entry(symptom.lowered).or_insert_with(|| Peers::new(all, symptom.lowered));
        let cause = known.entry((symptom.rule, symptom.path, symptom.lowered));
        causes.push(*cause.or_insert_with(|| peers.cause_of(symptom, rules)));
    }
    causes
}

/// The errors, or else the findings that were lowered for one reason, sorted by their paths.
/// Of those that rank alike on one path, it has one.
struct Peers<'a>(Vec<&'a Fired>);

impl<'a> Peers<'a> {
    fn new(all: impl Iterator<Item = &'a Fired>, lowered: Option<Lowered>) -> Peers<'a> {
        let is_peer = |finding: &&Fired| match lowered {
            Some(_) => finding.lowered == lowered,
            None => finding.severity == Severity::Error,
        };
        let mut peers = Vec::from_iter(all.filter(is_peer));
        let identity = |finding: &Fired| (finding.path, finding.rule, finding.confidence);
        peers.sort_unstable_by_key(|finding| identity(finding));
        peers.dedup_by_key(|finding| identity(finding));
        Peers(peers)
    }

    fn on(&self, path: Option<usize>) -> &[&'a Fired] {
        let from = &self.0[self.0.partition_point(|peer| peer.path < path)..];
        &from[..from.partition_point(|peer| peer.path == path)]
    }

    /// Those that can have produced a finding.
    fn explaining(&self, symptom: &Fired, rules: &RuleSet) -> impl Iterator<Item = &'a Fired> {
        let near = match symptom.path {
            Some(_) => [self.on(None), self.on(symptom.path)],
            None => [&self.0[..], &[]],
        };
        near.into_iter().flatten().copied().filter(move |cause| ranking::explains(cause, symptom, rules))
    }

    fn cause_of(&self, symptom: &Fired, rules: &RuleSet) -> Option<usize> {
        let is_explained = |cause| self.explaining(cause, rules).next().is_some();
        let rank = |cause| Rank::of(cause, rules).explained(is_explained(cause));
        self.explaining(symptom, rules).min_by_key(|cause| rank(*cause)).map(|cause| cause.rule)
    }
}
