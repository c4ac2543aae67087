//! The first sentences of a report.

use super::Judged;
use crate::artifacts::Format;
use crate::artifacts::gds::Gdscheck;
use crate::facts::{NoGpu, PathFacts};
use crate::model::{Summary, fold_scopes, scope_label};
use crate::rules::{Confidence, Fired, RuleSet, Severity};
use crate::source::{HopKind, Storage};
use crate::verdict::fold::BundleVerdict;
use crate::verdict::{Rank, Verdict};

pub(super) fn summary(bundle: &BundleVerdict, judged: &[Judged], rules: &RuleSet) -> Summary {
    let mut summary = Summary {
        verdict: bundle.verdict,
        cause: None,
        headline: String::new(),
        partial: false,
        details: Vec::new(),
        details_of_cause: 0,
        regressions: None,
    };
    let Some(&(scope, path)) = bundle.leading.first() else { return summary };
    let (lead, place) = (&judged[scope], place(bundle, judged));
    let basis = lead.evaluation.paths[path].basis.as_ref();
    let reason = basis.map_or_else(|| without_finding(lead, path), |finding| finding.message.clone());
    summary.headline = match bundle.verdict {
        Verdict::Blocked if basis.is_some_and(|finding| finding.confidence > Confidence::High) => {
            format!("GDS is blocked{place}. The likely cause: {reason}")
        }
        Verdict::Blocked => format!("GDS is blocked{place}. {reason}"),
        Verdict::Unknown => match basis.or_else(|| likely_trouble(lead, rules)) {
            Some(finding) => {
                format!("{} The bundle does not decide whether GDS works{place}.", finding.message)
            }
            None => format!("The bundle does not decide whether GDS works{place}. {reason}"),
        },
        Verdict::Ready => match logged_trouble(lead, path, rules) {
            Some(finding) => format!(
                "{} That may affect GDS, which is otherwise available{place}. No I/O is shown to have completed through it.",
                finding.message
            ),
            None => format!(
                "GDS is available{place}, and nothing is seen to block it. No I/O is shown to have completed through it."
            ),
        },
        Verdict::Proven => format!(
            "GDS is proven{place}: {}",
            reason.strip_prefix("The ").map_or(reason.clone(), |rest| format!("the {rest}"))
        ),
    };
    if let Some(sentence) = without_gpu(lead).filter(|_| bundle.verdict != Verdict::Proven) {
        // With nothing else found, the lack of a GPU is the whole reason.
        summary.headline =
            if basis.is_some() { format!("{sentence} {}", summary.headline) } else { sentence };
    }
    summary.headline += &tally(judged);
    if let Some(cause) = basis.filter(|_| bundle.verdict == Verdict::Blocked) {
        summary.cause = Some(rules.rules[cause.rule].file.id.clone());
        summary.details = details(lead, cause.rule, judged, rules);
        summary.details_of_cause = summary.details.len();
    }
    summary
}

/// That a node has no GPU, which comes before anything else that is wrong with it.
fn without_gpu(Judged { scope, .. }: &Judged) -> Option<String> {
    let node = scope_label(&scope.id.to_string());
    Some(match scope.platform.no_gpu.filter(|_| !scope.is_container)? {
        NoGpu::NotOnBus => {
            format!("There is no NVIDIA GPU on {node}. Collect on the GPU node where the job runs.")
        }
        NoGpu::NoDriver => format!(
            "No NVIDIA GPU or driver is seen on {node}. Install the driver, or collect on the GPU node where the job runs."
        ),
    })
}

/// The warning to lead with where nothing decides: the deepest of a rule that can block a path, or
/// else one about a failure that a program reported. A risk that only a setting shows does not lead.
fn likely_trouble<'a>(judged: &'a Judged, rules: &RuleSet) -> Option<&'a Fired> {
    let decides = |finding: &Fired| rules.rules[finding.rule].decides();
    let is_of_gds_diag =
        |finding: &Fired| judged.scope.gds_diag.iter().any(|check| finding.evidence.contains(&check.span));
    sure_warnings(judged)
        .filter(|finding| decides(finding) || is_logged(finding, judged, rules) || is_of_gds_diag(finding))
        .min_by_key(|finding| (!decides(finding), Rank::of(finding, rules)))
}

/// The warning to lead with where a path is ready: a logged failure that can be on its way.
fn logged_trouble<'a>(judged: &'a Judged, path: usize, rules: &RuleSet) -> Option<&'a Fired> {
    let is_local = judged.scope.paths[path].storage.is(Storage::Nvme);
    let is_of_network = |finding: &Fired| {
        matches!(rules.rules[finding.rule].file.hop, Some(HopKind::Nic | HopKind::Transport))
    };
    sure_warnings(judged)
        .filter(|finding| finding.is_about(path) && is_logged(finding, judged, rules))
        .filter(|finding| !(is_local && is_of_network(finding)))
        .min_by_key(|finding| Rank::of(finding, rules))
}

fn sure_warnings<'a>(judged: &'a Judged) -> impl Iterator<Item = &'a Fired> {
    judged.evaluation.findings.iter().filter(|finding| {
        finding.severity == Severity::Warning
            && finding.lowered.is_none()
            && finding.confidence == Confidence::High
    })
}

/// Whether a finding quotes a logged failure.
fn is_logged(finding: &Fired, judged: &Judged, rules: &RuleSet) -> bool {
    let logged = judged.scope.logged.iter().map(|(logged, _)| logged);
    let mut lines =
        logged.filter(|logged| rules.role_of(logged.message).is_some()).flat_map(|logged| &logged.spans);
    lines.any(|line| finding.evidence.contains(line))
}

/// ` for /data on node gpu-07`: the leading scope's paths, and every scope that shares their reason.
fn place(bundle: &BundleVerdict, judged: &[Judged]) -> String {
    let Some(&(lead, _)) = bundle.leading.first() else { return String::new() };
    let mut paths: Vec<usize> =
        bundle.leading.iter().filter(|(scope, _)| *scope == lead).map(|(_, path)| *path).collect();
    paths.sort_unstable();
    let names = paths
        .iter()
        .map(|path| &judged[lead].scope.paths[*path].name[..])
        .filter(|name| *name != PathFacts::UNNAMED);
    let ids = bundle.leading.iter().flat_map(|(scope, _)| judged[*scope].names());
    let ids: Vec<String> = ids.filter(|id| id != "node" || judged.len() > 1).collect();
    let parts = [
        ("for", listed(&Vec::from_iter(names))),
        (
            if judged[lead].scope.is_container { "in" } else { "on" },
            fold_scopes(ids.iter().map(String::as_str)),
        ),
    ];
    parts.iter().filter(|(_, what)| !what.is_empty()).map(|(word, what)| format!(" {word} {what}")).collect()
}

/// ` Of 6 nodes: 1 blocked, 5 proven.`, where several scopes count.
fn tally(judged: &[Judged]) -> String {
    let counted = judged.iter().filter(|judged| judged.counts);
    let counted: Vec<&Judged> =
        counted.flat_map(|judged| std::iter::repeat_n(judged, 1 + judged.alike.len())).collect();
    if counted.len() < 2 {
        return String::new();
    }
    let counts = [Verdict::Blocked, Verdict::Unknown, Verdict::Ready, Verdict::Proven]
        .into_iter()
        .filter_map(|verdict| {
            let count = counted.iter().filter(|judged| judged.evaluation.verdict == verdict).count();
            (count > 0).then(|| format!("{count} {verdict}"))
        });
    let kinds = [(false, "nodes"), (true, "containers")].into_iter();
    let kinds = kinds
        .filter(|(is_container, _)| counted.iter().any(|judged| judged.scope.is_container == *is_container));
    format!(
        " Of {} {}: {}.",
        counted.len(),
        kinds.map(|(_, word)| word).collect::<Vec<_>>().join(" and "),
        counts.collect::<Vec<_>>().join(", ")
    )
}

/// The reason for a path's verdict, where no finding gives one.
pub(super) fn without_finding(judged: &Judged, path: usize) -> String {
    if judged.evaluation.paths[path].proof().is_some() {
        "The measurements show direct I/O.".to_owned()
    } else if let Some(line) = judged.ledger.doubt_about(path).and_then(|doubt| doubt.evidence.lines.last()) {
        format!("Line {} of {} speaks against it, and nothing later settles that.", line.line(), line.file())
    } else {
        undecided(judged)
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
fn undecided(judged: &Judged) -> String {
    let scope = judged.scope;
    let tried = scope.failed.iter().find(|(artifact, _)| artifact.is_none_or(|kind| kind == Gdscheck::KIND));
    match tried {
        _ if judged.is_mixed && scope.collected.is_empty() => super::MIXED_OUTPUT.to_owned(),
        Some((Some(_), failure)) => format!("gdscheck was tried, and {}.", failure.describe()),
        Some((None, failure)) if scope.collected.len() == 1 => {
            format!("Collecting failed: {}.", failure.describe())
        }
        _ if scope.is_container && !scope.counts => {
            "How a container is started cannot show whether the devices arrive in it.".to_owned()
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
    let findings = || lead.evaluation.findings.iter();
    // A GPU that rules GDS out makes the storage's faults moot, and is not the reason for them.
    let is_of_storage = matches!(rules.rules[cause].file.hop, Some(HopKind::Mount | HopKind::Transport));
    let likely = findings().find(|finding| {
        finding.severity == Severity::Warning
            && !(is_of_storage && rules.rules[finding.rule].file.hop == Some(HopKind::Gpu))
            && finding.lowered.is_none()
            && rules.explains(&rules.rules[finding.rule], id)
    });
    let mut others: Vec<&str> = findings()
        .filter(|finding| {
            finding.severity == Severity::Error && finding.explained_by.is_none() && finding.rule != cause
        })
        .map(|finding| &rules.rules[finding.rule].file.title[..])
        .collect();
    others.dedup();
    let node = all.iter().find(|other| {
        Some(&other.scope.id) == lead.scope.node.as_ref() && other.evaluation.verdict == Verdict::Proven
    });
    // The node's proof clears the storage only if it is of the mount that the container uses.
    let shares_mount = |node: &&Judged| {
        let source = |path: &PathFacts| path.mount.value().map(|mount| mount.source.clone());
        let mut proven = node
            .scope
            .paths
            .iter()
            .zip(&node.evaluation.paths)
            .filter(|(_, path)| path.verdict() == Verdict::Proven);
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
