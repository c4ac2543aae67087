//! Builds the facts and the ledger of every scope.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::evidence::{Evidence, Ruling, Shows, Source};
use super::ledger::{Entered, Ledger};
use super::proof::Proof;
use super::{attribution, sources, weigh};
use crate::facts::{
    CountedFault, Counters, Logged, RouteInUse, Scope, SiteWide, Survey, Weighed, fleet, history, readings,
};
use crate::placement::{Clue, Crowd, Hints, Located, Placement, ScopeId};
use crate::rules::{Fired, RuleSet};
use crate::source::{Span, Stage, Standing};

/// All the scopes of a bundle, with the nodes before the containers.
pub struct Site {
    pub scopes: Vec<Scope>,
    /// One for each scope.
    pub ledgers: Vec<Ledger>,
    /// The scope of each artifact, in the order given. Cluster objects have none.
    pub homes: Vec<Option<ScopeId>>,
    /// The ways in which scopes were told apart.
    pub clues: BTreeSet<Clue>,
    /// The pods that are history, each with the one that took its place.
    pub replaced: BTreeMap<ScopeId, ScopeId>,
    /// The hosts of central logs that were not judged.
    pub crowds: Vec<Crowd>,
}

impl Site {
    pub fn build(placement: Placement, hints: &Hints, rules: &RuleSet) -> Site {
        let located = placement.scopes();
        let site_wide = SiteWide::new(&located, &hints.paths, &rules.messages);
        let (mut scopes, ledgers): (Vec<_>, Vec<_>) =
            located.par_iter().map(|located| examine(located, &site_wide, rules)).unzip();
        scopes
            .iter_mut()
            .flat_map(|scope| &mut scope.stack.benchmarks)
            .for_each(|run| run.expect(&hints.expected));
        fleet::compare(&mut scopes, hints.reference.as_deref());
        let Placement { homes, clues, replaced, crowds, .. } = placement;
        Site { scopes, ledgers, homes, clues, replaced, crowds }
    }

    /// A rule can know a failure's text and still not fire, as when the version or the storage is
    /// not the one that it is about. Such a failure is as unexplained as any other, and is entered
    /// as one here, given the findings of each scope. Returns whether the rules have to run again.
    pub fn reopen_unexplained<'f>(
        &mut self,
        findings: impl Iterator<Item = &'f [Fired]>,
        rules: &RuleSet,
    ) -> bool {
        let mut has_changed = false;
        for (ledger, findings) in self.ledgers.iter_mut().zip(findings) {
            has_changed |= ledger.disown(|failure| is_explained(failure, findings, rules));
        }
        has_changed
    }
}

/// Whether a finding speaks for a known failure: its rule declares the message or is fed by it, or it quotes the line.
/// A failure to start needs none, since rules pass over those that another route makes harmless.
fn is_explained(failure: &Evidence, findings: &[Fired], rules: &RuleSet) -> bool {
    let Some(message) = failure.message.filter(|id| rules.messages.spec(*id).stage > Stage::Startup) else {
        return true;
    };
    findings.iter().any(|finding| {
        rules.rules[finding.rule].messages.values().any(|declared| *declared == message)
            || rules.fed_by(message) == Some(finding.rule)
            || failure.lines.iter().any(|line| finding.evidence.contains(line))
    })
}

/// Surveys a scope, draws up its ledger, and completes the facts that depend on the rulings.
fn examine(located: &Located, site_wide: &SiteWide, rules: &RuleSet) -> (Scope, Ledger) {
    let survey = Survey::new(located, site_wide);
    let windows = readings::windows(located.local, &survey.tests);
    let gathered = sources::gather(&survey, &windows, rules);
    let (mut entries, targets) = attribution::attribute(gathered, sources::logged(&survey, rules), &survey);
    weigh::rule_on(&mut entries, &survey.occurrences);
    let ledger = Ledger::new(entries, survey.targets.len()..targets.len());
    let weighed = Weighed {
        targets: targets
            .into_iter()
            .enumerate()
            .map(|(at, target)| (target, route_in_use(&ledger, at)))
            .collect(),
        logged: logged(&survey, &ledger),
        counters: Counters::new(located.local, &windows, &faults_in_the_past(&ledger)),
        has_measurements: ledger.entries().iter().any(|entry| {
            entry.evidence.basis().is_some() && !matches!(entry.evidence.shows, Shows::Counted(..))
        }),
    };
    (Scope::new(survey, weighed), ledger)
}

/// The line of the entry that contradicts another, if one does.
fn contradicting_line<'a>(ledger: &'a Ledger, entry: &Entered) -> Option<&'a Span> {
    let Ruling::Contradicted { by } = entry.ruling else { return None };
    ledger.entry(by).evidence.lines.last()
}

fn route_in_use(ledger: &Ledger, path: usize) -> RouteInUse {
    let denials = || ledger.about(path).filter(|entry| entry.evidence.shows == Shows::NoRoute);
    let mut tests = ledger
        .about(path)
        .filter(|entry| entry.evidence.basis().is_some() && entry.evidence.shows.stands_against_proof());
    let proof = Proof::of(ledger, path);
    RouteInUse {
        is_direct: proof.is_some(),
        routes: proof.iter().flat_map(Proof::evidence).filter_map(|evidence| evidence.route).collect(),
        outdates_denial: denials().next().is_some() && denials().all(|denial| !denial.is_current()),
        disputes_denial: denials().find_map(|denial| Some(vec![contradicting_line(ledger, denial)?.clone()])),
        conflict: tests.find_map(|test| {
            Some(vec![test.evidence.lines.last()?.clone(), contradicting_line(ledger, test)?.clone()])
        }),
    }
}

/// The logged messages, each with the standing that its ruling gives it.
fn logged(survey: &Survey, ledger: &Ledger) -> Vec<Logged> {
    let mut entries: Vec<Option<&Entered>> = vec![None; survey.occurrences.len()];
    for entry in ledger.entries() {
        if let Source::Log(at) = entry.evidence.source {
            entries[at] = Some(entry);
        }
    }
    history::merged(survey.occurrences.iter().zip(entries).map(|(occurrence, entry)| {
        let mut logged = occurrence.logged.clone();
        if let Some(line) = entry.and_then(|entry| contradicting_line(ledger, entry)) {
            logged.standing = Standing::Disputed;
            logged.spans.push(line.clone());
        } else if entry.is_some_and(|entry| matches!(entry.ruling, Ruling::Superseded { .. })) {
            logged.standing = Standing::Superseded;
        }
        logged
    }))
}

/// The failures that nvidia-fs counted and that rules need no longer report, each by its window.
/// Those that another test contradicts are reported as a contradiction.
fn faults_in_the_past(ledger: &Ledger) -> Vec<(usize, CountedFault)> {
    let past = ledger.entries().iter().filter(|entry| {
        !entry.is_current()
            || entry.evidence.shows.stands_against_proof()
                && matches!(entry.ruling, Ruling::Contradicted { .. })
    });
    past.filter_map(|entry| {
        if let Shows::Counted(fault, window) = entry.evidence.shows { Some((window, fault)) } else { None }
    })
    .collect()
}
