//! What to ask for next: the few artifacts that could change a verdict or the fix.

use std::collections::BTreeSet;

use super::concerns::Gap;
use super::request::{Request, Venue};
use super::{Judged, proof};
use crate::artifacts::gds::{GdsStats, Gdscheck, NvfsFiles, NvfsStats};
use crate::artifacts::host::DeviceListing;
use crate::artifacts::k8s::{GpuOperator, Workload};
use crate::artifacts::mounts::MountTable;
use crate::artifacts::{Format, info_of};
use crate::engine::Status;
use crate::facts::Scope;
use crate::placement::ScopeId;
use crate::rules::{Effect, Rule, RuleSet, Severity};
use crate::sections::Runtime;
use crate::source::ArtifactKind;
use crate::verdict::Verdict;

/// A customer runs a short list, and puts off a long one.
const MAX_REQUESTS: usize = 6;
/// Of many scopes whose output is out of date, a few show what has changed.
const MAX_ASKED_AGAIN: usize = 2;
/// What settles most cases, in the order to ask for it.
const FIRST: [ArtifactKind; 3] = [Gdscheck::KIND, MountTable::KIND, DeviceListing::KIND];

/// What the customer complains of comes first.
pub(super) fn all(judged: &[Judged], gaps: &[Gap], rules: &RuleSet) -> Vec<Request> {
    let mut families = BTreeSet::new();
    let is_first_replica = |judged: &&Judged| {
        judged
            .scope
            .container()
            .and_then(|item| item.family.as_ref())
            .is_none_or(|family| families.insert((family.clone(), judged.evaluation.verdict)))
    };
    // Proving one scope can wait while another is blocked or undecided.
    let has_worse = !gaps.is_empty()
        || judged.iter().any(|judged| judged.counts && judged.evaluation.verdict < Verdict::Ready);
    let is_pressing = |judged: &&Judged| {
        // Where prose is all there is, the scope stands only for what the prose names.
        let is_stand_in =
            judged.scope.id == ScopeId::Node(None) && !judged.scope.was_read() && !gaps.is_empty();
        judged.counts && !is_stand_in && (judged.evaluation.verdict < Verdict::Ready || !has_worse)
    };
    let of_scopes = judged.iter().filter(is_pressing).filter(is_first_replica);
    let requests = gaps
        .iter()
        .flat_map(|gap| of_gap(gap, judged, rules))
        .chain(of_scopes.flat_map(|one| of_scope(one, judged, rules)));
    let mut seen = BTreeSet::new();
    requests
        .filter(|request| seen.insert((request.missing.artifact.clone(), request.venue.id.clone())))
        .collect()
}

fn of_gap(gap: &Gap, all: &[Judged], rules: &RuleSet) -> Vec<Request> {
    let Some(any) = all.iter().find(|one| one.counts) else { return Vec::new() };
    let ask = |venue: Venue, kinds: &[ArtifactKind]| -> Vec<Request> {
        kinds.iter().filter_map(|kind| venue.request(info_of(*kind)?)).collect()
    };
    match gap {
        Gap::Scope(id) => match find(all, id) {
            Some(known) => of_scope(known, all, rules),
            None => {
                let is_policy_wanted =
                    matches!(id, ScopeId::Pod { .. }) && !any.scope.collected.contains(&GpuOperator::KIND);
                let more = [Workload::KIND].into_iter().chain(is_policy_wanted.then_some(GpuOperator::KIND));
                ask(
                    Venue::unseen(id, any.scope.operators.client),
                    &Vec::from_iter(FIRST.into_iter().chain(more)),
                )
            }
        },
        Gap::Folder(_) => ask(Venue::of(any.scope), &[MountTable::KIND]),
        Gap::Working(ids, _) => {
            ids.iter().filter_map(|id| find(all, id)).flat_map(|one| of_scope(one, all, rules)).collect()
        }
        Gap::Outdated(ids) => {
            let scopes = ids.iter().filter_map(|id| find(all, id)).take(MAX_ASKED_AGAIN);
            let again = |one: &Judged| ask(Venue::of(one.scope), &FIRST).into_iter().chain(test_of(one));
            scopes.flat_map(again).collect()
        }
        Gap::Uncounted(_) => Vec::new(),
    }
}

fn find<'a>(all: &'a [Judged<'a>], id: &ScopeId) -> Option<&'a Judged<'a>> {
    all.binary_search_by(|other| other.scope.id.cmp(id)).ok().map(|at| &all[at])
}

fn of_scope(judged: &Judged, all: &[Judged], rules: &RuleSet) -> Vec<Request> {
    let Judged { scope, evaluation, .. } = judged;
    let venue = Venue::of(scope);
    let node = scope.node.as_ref().and_then(|id| find(all, id)).map(|node| node.scope);
    let ask = |kind: ArtifactKind| {
        let info = info_of(kind)?;
        if venue.leaves_to_node(info) && node.is_some_and(|node| node.collected.contains(&kind)) {
            return None;
        }
        let mut request = venue.request(info)?;
        let tried = scope.failed.iter().find(|(artifact, _)| *artifact == Some(kind));
        request.missing.tried = tried.map(|(_, failure)| format!("it was tried, and {}", failure.describe()));
        Some(request)
    };
    let mut requests: Vec<Request> =
        for_verdict(judged, rules).into_iter().filter_map(ask).take(MAX_REQUESTS).collect();
    requests.extend(for_remedy(scope, evaluation.verdict).into_iter().filter_map(ask));
    let is_open = matches!(evaluation.verdict, Verdict::Ready | Verdict::Unknown);
    let has_gpu = scope.platform.has_gpu || scope.uses_gds || scope.is_container;
    if is_open && has_gpu {
        requests.extend(test_of(judged));
    } else if is_open && scope.driver.loaded.is(false) {
        requests.truncate(1);
    }
    requests
}

/// The test of the path that gives a scope its verdict.
fn test_of(Judged { scope, evaluation, .. }: &Judged) -> Option<Request> {
    let mut paths = scope.paths.iter().zip(&evaluation.paths);
    let deciding = paths.find(|(_, path)| path.of_interest && path.verdict() == evaluation.verdict);
    deciding.map(|(path, decided)| proof::request(scope, path, decided))
}

/// What the rules lacked that could change a scope's verdict, with the most useful first.
fn for_verdict(Judged { scope, evaluation, .. }: &Judged, rules: &RuleSet) -> Vec<ArtifactKind> {
    let deciding = || scope.paths.iter().zip(&evaluation.paths).filter(|(_, decided)| decided.of_interest);
    let causes: Vec<&Rule> =
        deciding().filter_map(|(_, decided)| Some(&rules.rules[decided.basis.as_ref()?.rule])).collect();
    let could_change = |rule: &Rule| match evaluation.verdict {
        Verdict::Proven => false,
        // Only a deeper cause can change what a blocked scope is told.
        Verdict::Blocked => {
            causes.iter().any(|cause| cause.file.symptom && rules.explains(rule, &cause.file.id))
        }
        Verdict::Ready | Verdict::Unknown => {
            rule.file.severity == Severity::Error || rule.file.effect == Some(Effect::Supports)
        }
    };
    let unchecked = rules.rules.iter().zip(evaluation.statuses.iter()).filter(|(rule, _)| could_change(rule));
    let mut tally: Vec<(ArtifactKind, usize)> = Vec::new();
    for need in unchecked
        .filter_map(|(_, status)| if let Status::NotChecked(needs) = status { Some(needs) } else { None })
        .flatten()
    {
        match tally.iter_mut().find(|(known, _)| known == need) {
            Some((_, count)) => *count += 1,
            None => tally.push((*need, 1)),
        }
    }
    let is_open = matches!(evaluation.verdict, Verdict::Ready | Verdict::Unknown);
    // These two are worth asking for again where a part of them was sent.
    let is_incomplete = |need: ArtifactKind| {
        is_open
            && (need == Gdscheck::KIND && evaluation.verdict == Verdict::Unknown
                || need == MountTable::KIND && deciding().any(|(path, _)| path.storage.value().is_none()))
    };
    let is_answered = |need: ArtifactKind| {
        scope.collected.contains(&need) && !is_incomplete(need)
            || need == DeviceListing::KIND && scope.gdscheck.module_seen.is(true)
    };
    // Counters settle nothing without a test around them, which is asked for apart.
    tally.retain(|(need, _)| !is_answered(*need) && ![NvfsStats::KIND, GdsStats::KIND].contains(need));
    tally.sort_by_key(|(need, count)| {
        (
            FIRST.iter().position(|known| known == need).unwrap_or(FIRST.len()),
            std::cmp::Reverse(*count),
            *need,
        )
    });
    tally.into_iter().map(|(need, _)| need).collect()
}

/// What decides the fix for a pod that lacks the devices, or may. Without it the fix is a guess, and
/// each wrong guess costs the customer a round trip.
fn for_remedy(scope: &Scope, verdict: Verdict) -> Vec<ArtifactKind> {
    let Some(container) = scope.container().filter(|container| container.runtime == Runtime::Kubernetes)
    else {
        return Vec::new();
    };
    let may_lack_devices = scope.devices.present.is(false)
        || verdict == Verdict::Unknown
            && !scope.devices.present.is(true)
            && !scope.gdscheck.module_seen.is(true);
    if verdict >= Verdict::Ready || !may_lack_devices || container.mode.value().is_some() {
        return Vec::new();
    }
    let of_module = scope.driver.loaded.value().is_none().then_some(NvfsFiles::KIND);
    let needs = [Workload::KIND, GpuOperator::KIND].into_iter().chain(of_module);
    needs.filter(|need| !scope.collected.contains(need)).collect()
}
