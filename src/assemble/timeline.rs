//! A short history of a scope, for when some of its errors are superseded.

use super::Judged;
use crate::artifacts::log::Known;
use crate::facts::Logged;
use crate::model::Event;
use crate::rules::{Lowered, RuleSet, Severity};
use crate::source::Standing;

const MAX_EVENTS: usize = 10;
const MAX_SCOPES: usize = 2;

pub(super) fn events(judged: &[Judged], rules: &RuleSet) -> Vec<Event> {
    let has_history = |judged: &&Judged| {
        judged
            .evaluation
            .findings
            .iter()
            .any(|finding| matches!(finding.lowered, Some(Lowered::Superseded | Lowered::EarlierBoot)))
    };
    judged.iter().filter(has_history).take(MAX_SCOPES).flat_map(|judged| of_scope(judged, rules)).collect()
}

fn of_scope(Judged { scope, evaluation, .. }: &Judged, rules: &RuleSet) -> Vec<Event> {
    let describe = |logged: &Logged| {
        let milestones = [
            (Known::Boot, "Boot"),
            (Known::ModuleLoaded, "nvidia-fs loaded"),
            (Known::Submission, "Requests submitted to nvidia-fs"),
        ];
        if let Some((_, what)) = milestones.iter().find(|(known, _)| known.id() == logged.message) {
            return Some(((*what).to_owned(), false));
        }
        let mut fired = evaluation
            .findings
            .iter()
            .map(|finding| &rules.rules[finding.rule])
            .filter(|rule| rule.file.severity == Severity::Error);
        let rule = fired.find(|rule| rule.messages.values().any(|id| *id == logged.message))?;
        let times = if logged.count > 1 { format!(" ({} times)", logged.count) } else { String::new() };
        Some((format!("{}{times}", rule.file.title), logged.standing == Standing::Superseded))
    };
    let mut logged: Vec<_> =
        scope.logged.iter().filter_map(|(logged, _)| Some((logged, describe(logged)?))).collect();
    logged.sort_by_key(|(logged, _)| (logged.first_time, logged.spans.first()));
    let event = |(logged, (what, superseded)): (&Logged, (String, bool))| {
        Some(Event {
            scope: scope.id.to_string(),
            time: logged.first_time.map(|time| time.to_string()),
            what,
            superseded,
            evidence: logged.spans.first()?.into(),
        })
    };
    let skipped = logged.len().saturating_sub(MAX_EVENTS);
    let events: Vec<Event> = logged.into_iter().skip(skipped).filter_map(event).collect();
    if events.len() > 1 { events } else { Vec::new() }
}
