//! The engine's findings as the report's, in the order of their importance.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Judged;
use crate::facts::Scope;
use crate::model::{Action, Evidence, Finding, Problem, Summary};
use crate::rules::{Effect, Fired, Harm, Lowered, Rule, RuleSet, Severity};
use crate::source::HopKind;
use crate::verdict::Rank;

/// One rule can fire for each of thousands of mounts or files, and a reader needs only the first.
const MAX_FINDINGS_PER_RULE: usize = 256;

/// Keeps the first findings of each rule in each scope, and counts the rest in `problems`. The
/// verdicts are decided by now, and the most severe findings come first.
pub(super) fn shorten(findings: &mut Vec<Finding>) -> Vec<Problem> {
    let mut counts: BTreeMap<(String, String), usize> = BTreeMap::new();
    let mut files = BTreeMap::new();
    findings.retain(|finding| {
        let key = (finding.scope.clone(), finding.rule.clone());
        let count = counts.entry(key.clone()).or_default();
        *count += 1;
        if *count == MAX_FINDINGS_PER_RULE + 1 {
            files.insert(key, finding.evidence.first().map(|line| line.file.clone()).unwrap_or_default());
        }
        *count <= MAX_FINDINGS_PER_RULE
    });
    let problems = files.into_iter().map(|(key, file)| {
        let (more, rule) = (counts[&key] - MAX_FINDINGS_PER_RULE, key.1);
        let message = format!("{more} more findings of `{rule}` count for the verdict, and are not listed");
        Problem { file, message, partial: false }
    });
    problems.collect()
}

pub(super) fn all(judged: &[Judged], rules: &RuleSet, cause: Option<&str>) -> Vec<Finding> {
    let mut findings: Vec<(&Fired, Finding)> = Vec::new();
    let mut replicas: BTreeMap<_, usize> = BTreeMap::new();
    let of_scope = |one: &Judged| {
        let shared =
            |found| Finding { also_in: one.names().skip(1).collect(), ..finding(found, one.scope, rules) };
        Vec::from_iter(one.evaluation.findings.iter().map(shared))
    };
    let worded: Vec<Vec<Finding>> = judged.par_iter().map(of_scope).collect();
    for (Judged { scope, evaluation, .. }, worded) in judged.iter().zip(worded) {
        let family = scope.container().and_then(|container| container.family.as_ref());
        for (found, finding) in evaluation.findings.iter().zip(worded) {
            let key =
                (family, found.rule, found.severity, &found.message, &found.subject, found.explained_by);
            match replicas.get(&key).filter(|first| findings[**first].1.scope != finding.scope) {
                Some(first) => findings[*first].1.also_in.extend(finding.scopes().map(str::to_owned)),
                None => {
                    replicas.extend(family.map(|_| (key, findings.len())));
                    findings.push((found, finding));
                }
            }
        }
    }
    findings.sort_by_key(|(found, finding)| {
        (
            found.severity,
            cause != Some(&finding.rule),
            found.explained_by.is_some(),
            found.lowered.is_some(),
            Rank::of(found, rules),
        )
    });
    findings.into_iter().map(|(_, finding)| finding).collect()
}

/// Marks the likely reason for the cause. A container's rule already words its fix for that reason.
pub(super) fn put_reason_first(findings: &mut [Finding], summary: &Summary, rules: &RuleSet) {
    let cause = rules.rules.iter().find(|rule| Some(&rule.file.id) == summary.cause.as_ref());
    if cause.is_some_and(|cause| cause.file.hop != Some(HopKind::Container)) {
        findings.iter_mut().for_each(|finding| finding.comes_first = summary.gives_as_reason(finding));
    }
}

/// Says what a container's stand-in name means, where the commands that enter it have one.
fn with_placeholder_explained(what: String, found: &Fired, scope: &Scope) -> String {
    let is_used = [&found.run, &found.check].into_iter().flatten().any(|text| text.contains(&scope.exec));
    match scope.exec.split(' ').find(|word| matches!(*word, "POD" | "CONTAINER")).filter(|_| is_used) {
        Some("POD") => format!("{what} POD is one of the workload's pods."),
        Some(_) => format!("{what} CONTAINER is its name in `docker ps`."),
        None => what,
    }
}

fn finding(found: &Fired, scope: &Scope, rules: &RuleSet) -> Finding {
    let rule = &rules.rules[found.rule].file;
    // History needs no action, and nor does a guess that gave way.
    let what = found
        .fix
        .clone()
        .filter(|_| !matches!(found.lowered, Some(Lowered::Superseded | Lowered::OtherCause)));
    let action = what.map(|what| Action {
        who: found.who.clone(),
        what: with_placeholder_explained(what, found, scope),
        run: found.run.clone(),
        caution: found.caution.clone(),
        check: found.check.clone(),
    });
    let note = found.lowered.map(|reason| match reason {
        Lowered::Superseded => "This is history: a later run got past it.",
        Lowered::EarlierBoot => "This is from before the last boot, and no I/O since is shown.",
        Lowered::Disputed => "Another undated observation, also quoted, says otherwise.",
        Lowered::OtherRoute => "Another direct route serves the target, so this blocks nothing.",
        Lowered::OtherCause => "Another finding accounts for the failure, so mend that first.",
        Lowered::Overruled => "By the rest of the bundle this is over, or does not bear on the target.",
        Lowered::OtherTarget => "That is not a target of interest. Name it with `--path` if it is.",
    });
    Finding {
        rule: rule.id.clone(),
        severity: found.severity,
        confidence: found.confidence,
        scope: scope.id.to_string(),
        subject: found.subject.clone(),
        message: found.message.clone(),
        fix: action.as_ref().map(as_text),
        explained_by: found.explained_by.map(|cause| rules.rules[cause].file.id.clone()),
        evidence: found.evidence.iter().map(Evidence::from).collect(),
        waived: None,
        references: rule.references.iter().map(ToString::to_string).collect(),
        is_proof: found.effect == Some(Effect::Proves),
        title: found.title.clone().unwrap_or_else(|| rule.title.clone()),
        harm: harm(found, &rules.rules[found.rule]),
        target: found.target.clone().or_else(|| scope.paths[found.path?].target.clone()),
        accounted_for_by: None,
        remark: None,
        why: rule.why.trim().to_owned(),
        note: note.map(str::to_owned),
        comes_first: false,
        action,
        also_in: Vec::new(),
    }
}

fn harm(found: &Fired, rule: &Rule) -> Option<Harm> {
    let usual = if rule.decides() || rule.explains_any() { Harm::Blocked } else { Harm::Slow };
    match found.severity {
        Severity::Error => found.harm.filter(|harm| *harm == Harm::Data).or(Some(Harm::Blocked)),
        Severity::Warning => found.harm.or(Some(usual)),
        _ => None,
    }
}

fn as_text(action: &Action) -> String {
    let what = action.who.as_ref().map_or(action.what.clone(), |who| format!("{who}: {}", action.what));
    let labelled = |label, text: &Option<String>| text.as_ref().map(|text| format!("{label}: {text}"));
    let parts = [
        Some(what),
        action.run.clone(),
        labelled("Caution", &action.caution),
        labelled("Check", &action.check),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
