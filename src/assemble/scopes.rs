//! Each scope's environment, what was and was not checked in it, and its benchmarks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Judged, crowds};
use crate::engine::Status;
use crate::model::{Benchmark, ScopeSummary};
use crate::rules::{RuleSet, Severity};
use crate::source::Fact;

/// The rules that passed, and those that were not checked with what they lacked.
type Checks = (Arc<[String]>, Arc<BTreeMap<String, Vec<String>>>);

/// Most nodes of a fleet had the same checks, and share the lists of them.
pub(super) fn summaries(all: &[Judged], rules: &RuleSet) -> Vec<ScopeSummary> {
    let mut known: BTreeMap<&[Status], Checks> = BTreeMap::new();
    let mut summaries = Vec::with_capacity(all.len());
    for judged in all {
        let Judged { scope, evaluation, counts, .. } = judged;
        let statuses = &evaluation.statuses[..];
        let (passed, not_checked) = known.entry(statuses).or_insert_with(|| checks(statuses, rules)).clone();
        let own = ScopeSummary {
            scope: scope.id.to_string(),
            node: scope.node.as_ref().map(ToString::to_string),
            verdict: evaluation.verdict,
            counts: *counts,
            was_read: scope.was_read(),
            environment: environment(judged),
            passed,
            not_checked,
            pcie: scope.stack.tree.clone(),
            like: None,
        };
        let copies = Vec::from_iter(judged.alike.iter().map(|id| crowds::summary_like(&own, id)));
        summaries.extend([own].into_iter().chain(copies));
    }
    summaries
}

fn checks(statuses: &[Status], rules: &RuleSet) -> Checks {
    let (mut passed, mut not_checked) = (Vec::new(), BTreeMap::new());
    for (rule, status) in
        rules.rules.iter().zip(statuses).filter(|(rule, _)| rule.file.severity <= Severity::Warning)
    {
        match status {
            Status::Passed => passed.push(rule.file.id.clone()),
            Status::NotChecked(needs) => {
                let mut needs: Vec<String> = needs.iter().map(|need| need.name().to_owned()).collect();
                needs.sort();
                needs.dedup();
                not_checked.insert(rule.file.id.clone(), needs);
            }
            Status::NotApplicable | Status::Fired => {}
        }
    }
    // A team's broken rule is not checked. The built-in rule with its id may have passed, but that is not the
    // check that was asked for.
    for id in rules.set_aside.iter().map(|aside| &aside.rule.file.id) {
        passed.retain(|passed| passed != id);
        not_checked.entry(id.clone()).or_default();
    }
    (passed.into(), Arc::new(not_checked))
}

fn environment(Judged { scope, .. }: &Judged) -> Vec<(String, String)> {
    fn text<T: ToString>(fact: &Fact<T>) -> Option<String> {
        fact.value().map(ToString::to_string)
    }
    let gpus = scope
        .platform
        .gpus
        .value()
        .filter(|gpus| !gpus.is_empty())
        .map(|gpus| format!("{} x {}", gpus.len(), gpus[0].model));
    let container = scope.container();
    let facts = [
        ("machine", text(&scope.platform.machine)),
        ("GPUs", gpus),
        ("OS", text(&scope.platform.os)),
        ("kernel", text(&scope.platform.kernel)),
        ("GPU driver", text(&scope.driver.gpu_version)),
        ("nvidia-fs", text(&scope.driver.version)),
        ("libcufile", text(&scope.platform.gds_release)),
        ("image", container.and_then(|container| text(&container.image))),
        ("SCC", container.and_then(|container| text(&container.scc))),
    ];
    // What a container shares with its node is given once, for the node.
    let is_own = |name: &str| {
        !scope.is_container || scope.node.is_none() || matches!(name, "libcufile" | "image" | "SCC")
    };
    facts
        .into_iter()
        .filter(|(name, _)| is_own(name))
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
}

pub(super) fn benchmarks<'a>(Judged { scope, .. }: &Judged<'a>) -> impl Iterator<Item = Benchmark> + use<'a> {
    let scope = *scope;
    scope.stack.benchmarks.iter().map(move |run| Benchmark {
        scope: scope.id.to_string(),
        tool: run.tool.to_owned(),
        test: run.test.clone(),
        target: run.target.clone(),
        gib_per_second: run.gib_per_second,
        ops_per_second: run.ops_per_second,
        ceiling: run.ceiling,
        expected: run.expected,
        evidence: (&run.span).into(),
    })
}
