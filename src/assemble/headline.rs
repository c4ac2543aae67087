//! The first sentences of a report.

use super::Judged;
use crate::artifacts::Format;
use crate::artifacts::gds::Gdscheck;
use crate::facts::PathFacts;
use crate::model::{Summary, fold_scopes, scope_label};
use crate::rules::{Confidence, RuleSet, Severity};
use crate::source::HopKind;
use crate::verdict::{PathVerdict, Verdict};

pub(super) fn summary(judged: &[Judged], rules: &RuleSet) -> Summary {
    let counted: Vec<&Judged> = judged.iter().filter(|judged| judged.counts).collect();
    let verdict = counted.iter().map(|judged| judged.outcome.verdict).min().unwrap_or(Verdict::Unknown);
    let worst: Vec<(&Judged, &PathFacts, &PathVerdict)> = (counted.iter())
        .flat_map(|judged| {
            judged
                .scope
                .paths
                .iter()
                .zip(&judged.outcome.paths)
                .map(move |(path, outcome)| (*judged, path, outcome))
        })
        .filter(|(_, _, outcome)| outcome.of_interest && outcome.verdict == verdict)
        .collect();
    let rule_of = |outcome: &PathVerdict| outcome.basis.as_ref().map(|finding| finding.rule);
    let mut tally = vec![0usize; rules.rules.len()];
    worst.iter().filter_map(|(_, _, outcome)| rule_of(outcome)).for_each(|rule| tally[rule] += 1);
    // Of several causes, a real one leads before a symptom, and then the one that most paths share.
    let weight = |rule: usize| {
        (rules.rules[rule].file.symptom, std::cmp::Reverse((tally[rule], rules.rules[rule].file.depth)))
    };
    let Some(&(lead, _, outcome)) = worst.iter().min_by_key(|(_, _, outcome)| rule_of(outcome).map(weight))
    else {
        return Summary {
            verdict,
            cause: None,
            headline: String::new(),
            partial: false,
            details: Vec::new(),
            regressions: None,
        };
    };
    let alike: Vec<_> = worst.iter().filter(|(_, _, other)| rule_of(other) == rule_of(outcome)).collect();
    let mut names: Vec<&str> = alike
        .iter()
        .filter(|(judged, ..)| judged.scope.id == lead.scope.id)
        .map(|(_, path, _)| &path.name[..])
        .collect();
    names.retain(|name| *name != PathFacts::UNNAMED);
    let ids: Vec<String> = alike
        .iter()
        .map(|(judged, ..)| judged.scope.id.to_string())
        .filter(|id| id != "node" || judged.len() > 1)
        .collect();
    let place = [
        ("for", listed(&names)),
        (if lead.scope.is_container { "in" } else { "on" }, fold_scopes(ids.iter().map(String::as_str))),
    ];
    let place: String = place
        .iter()
        .filter(|(_, what)| !what.is_empty())
        .map(|(word, what)| format!(" {word} {what}"))
        .collect();
    let basis = outcome.basis.as_ref();
    let reason = basis.map_or_else(|| undecided(lead), |finding| finding.message.clone());
    let mut headline = match verdict {
        Verdict::Blocked if basis.is_some_and(|finding| finding.confidence > Confidence::High) => {
            format!("GDS is blocked{place}. The likely cause: {reason}")
        }
        Verdict::Blocked => format!("GDS is blocked{place}. {reason}"),
        Verdict::Unknown => format!("The bundle does not decide whether GDS works{place}. {reason}"),
        Verdict::Ready => format!(
            "GDS is available{place}, and nothing is seen to block it. No I/O is shown to have completed through it."
        ),
        Verdict::Proven => format!(
            "GDS is proven{place}: {}",
            reason.strip_prefix("The ").map_or(reason.clone(), |rest| format!("the {rest}"))
        ),
    };
    if counted.len() > 1 {
        let count =
            |verdict| (counted.iter().filter(|judged| judged.outcome.verdict == verdict).count(), verdict);
        let counts = [Verdict::Blocked, Verdict::Unknown, Verdict::Ready, Verdict::Proven].map(count);
        let counts: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, verdict)| format!("{count} {verdict}"))
            .collect();
        let kinds = [(false, "nodes"), (true, "containers")]
            .into_iter()
            .filter(|(kind, _)| counted.iter().any(|judged| judged.scope.is_container == *kind));
        headline += &format!(
            " Of {} {}: {}.",
            counted.len(),
            kinds.map(|(_, word)| word).collect::<Vec<_>>().join(" and "),
            counts.join(", ")
        );
    }
    let cause = rule_of(outcome).filter(|_| verdict == Verdict::Blocked);
    let details = cause.map_or(Vec::new(), |cause| details(lead, cause, judged, rules));
    Summary {
        verdict,
        cause: cause.map(|rule| rules.rules[rule].file.id.clone()),
        headline,
        partial: false,
        details,
        regressions: None,
    }
}

fn listed(names: &[&str]) -> String {
    match names {
        [first, second, _, _, ..] => format!("{first}, {second} and {} more", names.len() - 2),
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Why nothing decides a scope.
pub(super) fn undecided(judged: &Judged) -> String {
    let scope = judged.scope;
    let tried = scope.failed.iter().find(|(artifact, _)| artifact.is_none_or(|kind| kind == Gdscheck::KIND));
    match tried {
        Some((Some(_), outcome)) => format!("gdscheck was tried, and {}.", outcome.describe()),
        Some((None, outcome)) if scope.collected.len() == 1 => {
            format!("Collecting failed: {}.", outcome.describe())
        }
        _ if scope.is_container && !scope.counts => {
            "A manifest cannot show whether the devices arrive.".to_owned()
        }
        _ if scope.collected.is_empty() => "Nothing could be read from it.".to_owned(),
        _ if scope.collected.contains(&Gdscheck::KIND) => {
            "The gdscheck output has no row that settles it.".to_owned()
        }
        _ if !scope.platform.has_gpu && !scope.uses_gds && scope.driver.loaded.is(false) => {
            "It shows no NVIDIA GPU driver, so it may not be from a GPU node.".to_owned()
        }
        _ => "It has no gdscheck output.".to_owned(),
    }
}

fn details(lead: &Judged, cause: usize, all: &[Judged], rules: &RuleSet) -> Vec<String> {
    let id = &rules.rules[cause].file.id;
    let findings = || lead.outcome.findings.iter();
    let likely = findings().find(|finding| {
        finding.severity == Severity::Warning
            && finding.lowered.is_none()
            && rules.rules[finding.rule].explains.contains(id)
    });
    let mut others: Vec<&str> = findings()
        .filter(|finding| {
            finding.severity == Severity::Error && finding.explained_by.is_none() && finding.rule != cause
        })
        .map(|finding| &rules.rules[finding.rule].file.title[..])
        .collect();
    others.dedup();
    let node = all.iter().find(|other| {
        Some(&other.scope.id) == lead.scope.node.as_ref() && other.outcome.verdict == Verdict::Proven
    });
    // The node's proof clears the storage only if it is of the mount that the container uses.
    let shares_mount = |node: &&Judged| {
        let source = |path: &PathFacts| path.mount.value().map(|mount| mount.source.clone());
        let mut proven = node
            .scope
            .paths
            .iter()
            .zip(&node.outcome.paths)
            .filter(|(_, outcome)| outcome.verdict == Verdict::Proven);
        proven.any(|(path, _)| {
            source(path).is_some() && lead.scope.paths.iter().any(|item| source(item) == source(path))
        })
    };
    let sentences = [
        likely.map(|finding| format!("Likely reason: {}", finding.message)),
        (!others.is_empty()).then(|| format!("It is not the only blocker. Also: {}.", others.join("; "))),
        (rules.rules[cause].file.symptom && likely.is_none())
            .then(|| "That is a symptom: the bundle does not show its cause.".to_owned()),
        node.filter(shares_mount).filter(|_| rules.rules[cause].file.hop == Some(HopKind::Container)).map(
            |node| {
                format!(
                    "The same storage is proven on {}, so leave the storage and the network alone.",
                    scope_label(&node.scope.id.to_string())
                )
            },
        ),
    ];
    sentences.into_iter().flatten().collect()
}
