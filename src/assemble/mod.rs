//! Puts what was decided into the report model, and words the summary.
//!
//! Invariant: nothing here changes a verdict or a severity.

pub mod changes;
mod collector;
mod concerns;
mod crowds;
mod findings;
mod headline;
mod ledger;
mod missing;
mod nesting;
mod paths;
mod proof;
mod request;
mod scopes;
mod set_aside;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::artifacts::Concern;
use crate::diff;
use crate::engine::Evaluation;
use crate::facts::Scope;
use crate::model::{self, Report, SCHEMA_VERSION, fold_scopes, scope_label};
use crate::placement::{Clue, Placed, ScopeId};
use crate::rules::{RuleSet, Severity};
use crate::source::Problem;
use crate::verdict::{Ledger, Site, fold};

const MIXED_OUTPUT: &str = "Some output is of several machines that cannot be told apart, so it was not judged. \
    Send it again with each host's name before its output.";

/// A scope with what the rules made of it.
#[derive(Clone, Copy)]
struct Judged<'a> {
    scope: &'a Scope,
    ledger: &'a Ledger,
    evaluation: &'a Evaluation,
    /// Whether its verdict counts towards the bundle's.
    counts: bool,
    /// Whether it stands for the machines whose output is mixed.
    is_mixed: bool,
    /// The hosts of a central log that logged the same, and take its result.
    alike: &'a [ScopeId],
}

impl Judged<'_> {
    /// Its own name, and those of the hosts that take its result.
    fn names(&self) -> impl Iterator<Item = String> {
        [&self.scope.id].into_iter().chain(self.alike).map(ToString::to_string)
    }
}

/// What was read, apart from the facts.
pub struct Intake<'a> {
    pub artifacts: &'a [Placed],
    pub problems: &'a [Problem],
    /// What the prose of the case says is failing.
    pub concerns: &'a BTreeSet<Concern>,
    pub unreadable: Vec<String>,
    pub unrecognised: Vec<String>,
    pub inputs: Vec<model::Input>,
}

pub fn report(site: &Site, evaluations: &[Evaluation], rules: &RuleSet, intake: Intake) -> Report {
    let bundle = fold::of_bundle(
        site,
        &Vec::from_iter(evaluations.iter().map(|evaluation| &evaluation.paths[..])),
        rules,
    );
    let judged = judged(site, evaluations, &bundle.counts);
    let artifact = |(placed, home): (&Placed, &Option<_>)| model::Artifact {
        file: placed.artifact.origin.file.to_string(),
        kind: placed.artifact.info.name.to_owned(),
        scope: home.as_ref().map(ToString::to_string),
        first_line: placed.artifact.origin.first_line,
        last_line: placed.artifact.origin.last_line,
    };
    let problem = |problem: &Problem| model::Problem {
        file: problem.file.to_string(),
        message: problem
            .line
            .map_or(problem.message.clone(), |line| format!("line {line}: {}", problem.message)),
        partial: problem.partial,
    };
    let mut summary = headline::summary(&bundle, &judged, rules);
    summary.partial = intake.problems.iter().any(|problem| problem.partial);
    let mut findings = findings::all(&judged, rules, summary.cause.as_deref());
    findings::put_reason_first(&mut findings, &summary, rules);
    nesting::nest(&mut findings, judged.iter().filter(|one| one.counts).count(), rules);
    let mut unlisted = findings::shorten(&mut findings);
    let ledger = judged.iter().flat_map(|judged| ledger::entries(judged, rules, &mut unlisted)).collect();
    let paths: Vec<_> = judged
        .par_iter()
        .flat_map_iter(|judged| crowds::with_paths_of(judged.alike, paths::of_scope(judged, rules)))
        .collect();
    let gaps = concerns::gaps(&intake, site, &judged, &paths);
    summary.details.extend(gaps.iter().map(concerns::Gap::sentence));
    let mut requests = missing::all(&judged, &gaps, rules);
    let homes = intake.artifacts.iter().zip(&site.homes);
    let collected =
        homes.filter_map(|(placed, home)| placed.artifact.origin.collected_at.as_ref().and(home.as_ref()));
    let replacements = replacements(site);
    let mut report = Report {
        schema_version: SCHEMA_VERSION,
        findings,
        summary,
        ledger,
        changes: None,
        titles: BTreeMap::new(),
        questions: gaps.iter().map(concerns::Gap::question).collect(),
        collector: collector::runs(&mut requests, &collected.collect()),
        missing: requests.into_iter().map(|request| request.missing).collect(),
        paths,
        unreadable: intake.unreadable,
        artifacts: intake.artifacts.iter().zip(&site.homes).map(artifact).collect(),
        problems: intake.problems.iter().map(problem).chain(unlisted).collect(),
        unrecognised: intake.unrecognised,
        scopes: scopes::summaries(&judged, rules),
        absent_nodes: Vec::new(),
        assumptions: assumptions(site, &replacements),
        replacements,
        timeline: timeline::events(&judged, rules),
        benchmarks: judged.iter().flat_map(scopes::benchmarks).collect(),
        comparison: diff::within(site, evaluations, rules),
        inputs: intake.inputs,
        letterhead: model::Letterhead::default(),
        tool_version: env!("CARGO_PKG_VERSION").to_owned(),
        gated: None,
    };
    if report.is_fleet() {
        let checks = rules.rules.iter().filter(|rule| rule.file.severity <= Severity::Warning);
        report.titles = checks.map(|rule| (rule.file.id.clone(), rule.file.title.clone())).collect();
    }
    crowds::note(&mut report, &site.crowds);
    set_aside::note(&mut report, rules);
    report
}

/// The findings alone, for a comparison with a later report.
pub fn findings_of(site: &Site, evaluations: &[Evaluation], rules: &RuleSet) -> Vec<model::Finding> {
    let counts: Vec<bool> = site.scopes.iter().map(|scope| scope.counts).collect();
    let mut findings = findings::all(&judged(site, evaluations, &counts), rules, None);
    nesting::nest(&mut findings, counts.iter().filter(|counts| **counts).count(), rules);
    findings
}

fn judged<'a>(site: &'a Site, evaluations: &'a [Evaluation], counts: &[bool]) -> Vec<Judged<'a>> {
    let at = |at: usize| Judged {
        scope: &site.scopes[at],
        ledger: &site.ledgers[at],
        evaluation: &evaluations[at],
        counts: counts[at],
        is_mixed: site.clues.contains(&Clue::Mixed) && site.scopes[at].id.may_be_mixed(),
        alike: crowds::alike(&site.crowds, &site.scopes[at].id),
    };
    (0..site.scopes.len()).map(at).collect()
}

fn assumptions(site: &Site, replacements: &[String]) -> Vec<String> {
    let means = site.clues.iter().filter_map(|clue| match clue {
        Clue::Declared => Some("what the collector or the user declared"),
        Clue::Collector => Some("the collector's folder names"),
        Clue::Command => Some("the commands shown"),
        Clue::HostName => Some("host names"),
        Clue::PodManifest => Some("the pod manifest in each folder"),
        Clue::Folder => Some("folder"),
        Clue::Caption => Some("the words above their output"),
        Clue::Assumed | Clue::Mixed => None,
    });
    let means: Vec<&str> = means.collect();
    let mut assumptions = Vec::new();
    if site.scopes.len() > 1 && !means.is_empty() {
        assumptions.push(format!("Machines and containers were told apart by {}.", means.join(", by ")));
    }
    if site.clues.contains(&Clue::Assumed) {
        assumptions.push("Files that name no machine were taken to be from one and the same.".to_owned());
    }
    assumptions.extend_from_slice(replacements);
    if site.clues.contains(&Clue::Mixed) {
        assumptions.push(MIXED_OUTPUT.to_owned());
    }
    assumptions
}

/// A sentence for each pod that is taken to have replaced others.
fn replacements(site: &Site) -> Vec<String> {
    let mut predecessors: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (old, new) in &site.replaced {
        predecessors.entry(scope_label(&new.to_string())).or_default().push(old.to_string());
    }
    let sentence = |(new, old): (String, Vec<String>)| {
        let old = fold_scopes(old.iter().map(String::as_str));
        format!(
            "It is assumed that {new} replaced {old}: it has the same namespace and workload, and came later."
        )
    };
    predecessors.into_iter().map(sentence).collect()
}
