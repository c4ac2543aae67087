//! The report regrouped for a reader: like scopes share a row, and repeats share a finding.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::changes::ChangesView;
use crate::model::{Action, Benchmark, DataPath, Evidence, Finding, Missing, Report, SignOff, fold_scopes};
use crate::rules::Severity;
use crate::verdict::Verdict;

const MAX_MESSAGES: usize = 4;
const MAX_REQUESTS: usize = 4;
const MAX_EVIDENCE: usize = 8;
/// The most rows of one table or list. The JSON and CSV formats have them all.
const MAX_ROWS: usize = 24;

#[derive(Serialize)]
pub struct View<'a> {
    /// Such as `BLOCKED in pod ml/train-0`.
    pub title: String,
    pub has_many_scopes: bool,
    pub changes: Option<ChangesView>,
    pub rows: Vec<WithPlace<&'a DataPath>>,
    pub more_rows: usize,
    pub sign_off: Vec<WithPlace<&'a SignOff>>,
    pub more_sign_off: usize,
    /// Errors, each with its symptoms.
    pub causes: Vec<Group<'a>>,
    /// Warnings that may be the reason for an error.
    pub reasons: Vec<Group<'a>>,
    pub warnings: Vec<Group<'a>>,
    pub passes: Vec<Group<'a>>,
    pub expected: Vec<Group<'a>>,
    pub notes: Vec<Group<'a>>,
    pub waived: Vec<Group<'a>>,
    pub requests: Vec<WithPlace<Vec<&'a Missing>>>,
    pub environments: Vec<WithPlace<&'a [(String, String)]>>,
    pub more_requests: usize,
    pub more_environments: usize,
    pub benchmarks: &'a [Benchmark],
    /// The rules that passed in every scope where they could be checked.
    pub passed: Vec<&'a str>,
    /// Artifacts, each with the rules that lacked it.
    pub not_checked: BTreeMap<&'a str, Vec<&'a str>>,
    pub files_read: usize,
}

/// Something that several scopes have in common.
#[derive(Serialize)]
pub struct WithPlace<T> {
    pub place: String,
    pub item: T,
}

/// One rule's findings that call for the same action.
#[derive(Serialize)]
pub struct Group<'a> {
    pub first: &'a Finding,
    pub place: String,
    /// What was found, with a note on why it was lowered.
    pub text: String,
    pub evidence: Vec<&'a Evidence>,
    pub action: Option<&'a Action>,
    pub symptoms: Vec<Group<'a>>,
}

/// Groups items by a key, in the order of each key's first item.
pub(super) fn grouped<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut index = BTreeMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let at = *index.entry(key(&item)).or_insert(groups.len());
        if at == groups.len() {
            groups.push(Vec::new());
        }
        groups[at].push(item);
    }
    groups
}

fn groups<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Group<'a>> {
    let key = |finding: &&'a Finding| {
        (
            (&finding.rule, &finding.title),
            finding.severity,
            &finding.note,
            &finding.waived,
            finding
                .action
                .as_ref()
                .filter(|_| finding.severity <= Severity::Warning)
                .map(|action| &action.what),
        )
    };
    let group = |findings: Vec<&'a Finding>| {
        // A node and its containers word one fact in slightly different ways.
        let is_shared = |finding: &Finding| {
            finding.subject.is_none()
                && finding.scope != findings[0].scope
                && finding.severity != Severity::Error
        };
        let distinct = grouped(findings.iter().copied(), |finding| {
            if is_shared(finding) { &findings[0].message } else { &finding.message }
        });
        let is_spread =
            distinct.len() > 1 && findings.iter().any(|finding| finding.scope != findings[0].scope);
        let worded = |same: &Vec<&Finding>| match is_spread {
            true => format!(
                "On {}: {}",
                fold_scopes(same.iter().flat_map(|finding| finding.scopes())),
                same[0].message
            ),
            false => same[0].message.clone(),
        };
        let more = distinct
            .len()
            .checked_sub(MAX_MESSAGES + 1)
            .map(|more| format!("And {} more like these.", more + 1));
        let sentences: Vec<String> = distinct
            .iter()
            .take(MAX_MESSAGES)
            .map(worded)
            .chain(more)
            .chain(findings[0].note.clone())
            .collect();
        let shown = distinct.iter().take(MAX_MESSAGES).map(|same| same[0]);
        let mut evidence: Vec<&Evidence> = Vec::new();
        for line in shown.flat_map(|finding| {
            finding.evidence.iter().take((MAX_EVIDENCE / distinct.len().min(MAX_MESSAGES)).max(1))
        }) {
            if !evidence.contains(&line) {
                evidence.push(line);
            }
        }
        Group {
            first: findings[0],
            place: fold_scopes(findings.iter().flat_map(|finding| finding.scopes())),
            text: sentences.join(" "),
            evidence,
            action: findings[0].action.as_ref(),
            symptoms: Vec::new(),
        }
    };
    // Each benign message has its own reason, so those are listed apart.
    let apart = |finding: &&'a Finding| {
        (key(finding), (finding.severity == Severity::Expected).then_some(&finding.message))
    };
    grouped(findings, apart).into_iter().map(group).collect()
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report) -> View<'a> {
        let open = || report.findings.iter().filter(|finding| finding.waived.is_none());
        let of = |severity| {
            groups(open().filter(|finding| finding.severity == severity && finding.cause().is_none()))
        };
        let mut causes = of(Severity::Error);
        let mut warnings = of(Severity::Warning);
        if report.is_fleet() {
            warnings.sort_by_key(|group| group.first.harm);
        }
        for symptom in groups(
            open().filter(|finding| finding.severity <= Severity::Warning && finding.cause().is_some()),
        ) {
            let is_its_cause = |cause: &&mut Group| Some(&cause.first.rule) == symptom.first.cause();
            match causes.iter_mut().chain(&mut warnings).find(is_its_cause) {
                Some(cause) => cause.symptoms.push(symptom),
                None if symptom.first.severity == Severity::Error => causes.push(symptom),
                None => warnings.push(symptom),
            }
        }
        for cause in causes.iter_mut().chain(&mut warnings) {
            let mut quoted = cause.evidence.clone();
            for symptom in &mut cause.symptoms {
                // Enough for a reading before a test, the test, and the reading after it.
                symptom.evidence.retain(|line| !quoted.contains(line));
                let file = symptom.evidence.first().map(|line| line.file.clone());
                symptom.evidence = symptom
                    .evidence
                    .iter()
                    .copied()
                    .take_while(|line| Some(&line.file) == file.as_ref())
                    .take(3)
                    .collect();
                quoted.extend(&symptom.evidence);
            }
        }
        let is_reason = |group: &Group| report.summary.gives_as_reason(group.first);
        let (mut reasons, warnings): (Vec<_>, Vec<_>) = warnings.into_iter().partition(is_reason);
        // The fix for a container is already worded for its reason, which then has none to add.
        reasons.iter_mut().filter(|group| !group.first.comes_first).for_each(|group| group.action = None);
        // That a route is on offer is news only where it is the best that can be said.
        let is_news = |finding: &&Finding| {
            finding.severity == Severity::Pass
                && (finding.is_proof || report.summary.verdict == Verdict::Ready)
        };
        let mut paths: Vec<&DataPath> = report.paths.iter().filter(|path| path.of_interest).collect();
        let counted: BTreeMap<&str, bool> =
            report.scopes.iter().map(|scope| (&scope.scope[..], scope.counts)).collect();
        let has_pods = report.scopes.iter().any(|scope| !scope.scope.starts_with("node"));
        paths.retain(|path| {
            !has_pods || !path.scope.starts_with("node") || counted.get(&path.scope[..]) != Some(&false)
        });
        let mut rows = grouped(paths, |path| {
            (
                &path.label,
                path.verdict,
                &path.cause,
                path.scope.starts_with("node"),
                if counted.len() > 4 { "" } else { &path.basis[..] },
            )
        });
        rows.sort_by_key(|same| same[0].verdict);
        let worst = rows.iter().flatten().filter(|path| {
            path.verdict == report.summary.verdict && counted.get(&path.scope[..]) != Some(&false)
        });
        let place = fold_scopes(worst.map(|path| &path.scope[..]).filter(|scope| *scope != "node"));
        let requests = grouped(grouped(&report.missing, |missing| &missing.scope), |all| {
            all.iter().map(|missing| &missing.command).collect::<Vec<_>>()
        });
        let environments =
            grouped(report.scopes.iter().filter(|scope| !scope.environment.is_empty()), |scope| {
                &scope.environment
            });
        let sign_off = sign_off(report);
        View {
            title: title(report.summary.verdict, &place),
            has_many_scopes: report.scopes.len() > 1,
            changes: report
                .changes
                .as_ref()
                .map(|changes| ChangesView::new(changes, report.scopes.len() > 1)),
            more_rows: rows.len().saturating_sub(MAX_ROWS),
            rows: rows
                .iter()
                .take(MAX_ROWS)
                .map(|same| WithPlace {
                    place: fold_scopes(same.iter().map(|path| &path.scope[..])),
                    item: same[0],
                })
                .collect(),
            causes,
            reasons,
            warnings,
            passes: groups(open().filter(is_news)),
            more_sign_off: sign_off.len().saturating_sub(MAX_ROWS),
            sign_off: sign_off.into_iter().take(MAX_ROWS).collect(),
            more_requests: requests.len().saturating_sub(MAX_REQUESTS),
            more_environments: environments.len().saturating_sub(MAX_ROWS / 3),
            expected: groups(open().filter(|finding| finding.severity == Severity::Expected)),
            notes: of(Severity::Info),
            waived: groups(report.findings.iter().filter(|finding| finding.waived.is_some())),
            requests: requests
                .into_iter()
                .take(MAX_REQUESTS)
                .map(|same| WithPlace {
                    place: fold_scopes(same.iter().map(|all| &all[0].scope[..])),
                    item: same[0].clone(),
                })
                .collect(),
            environments: environments
                .iter()
                .take(MAX_ROWS / 3)
                .map(|same| WithPlace {
                    place: fold_scopes(same.iter().map(|scope| &scope.scope[..])),
                    item: &same[0].environment[..],
                })
                .collect(),
            benchmarks: &report.benchmarks[..report.benchmarks.len().min(MAX_ROWS / 2)],
            passed: passed(report),
            not_checked: not_checked(report),
            files_read: grouped(&report.artifacts, |artifact| &artifact.file).len(),
        }
    }
}

fn sign_off(report: &Report) -> Vec<WithPlace<&SignOff>> {
    let rows = report
        .paths
        .iter()
        .filter(|path| path.of_interest)
        .flat_map(|path| path.sign_off.iter().map(move |row| (path, row)));
    let tests = rows.filter(|(_, row)| row.expected_mib.is_some() || !row.passed);
    let mut alike = grouped(tests, |(path, row)| {
        (&path.label, &row.direction, &row.source, row.expected_mib, row.counted_mib, row.errors, row.passed)
    });
    let place = |same: &[(&DataPath, &SignOff)]| {
        let scopes = (report.scopes.len() > 1)
            .then(|| fold_scopes(same.iter().map(|(path, _)| &path.scope[..])) + ", ");
        scopes.unwrap_or_default() + same[0].0.target.as_ref().unwrap_or(&same[0].0.label)
    };
    // What failed must not be among the rows that are left out.
    if alike.len() > MAX_ROWS {
        alike.sort_by_key(|same| same[0].1.passed);
    }
    alike.iter().map(|same| WithPlace { place: place(same), item: same[0].1 }).collect()
}

fn title(verdict: Verdict, place: &str) -> String {
    let verdict = verdict.to_string().to_uppercase();
    match place.split(' ').collect::<Vec<_>>()[..] {
        ["node", name] => format!("{verdict} on node {name}"),
        [kind, name] => format!("{verdict} in {kind} {name}"),
        [count, kind, _] => format!("{verdict} {} {count} {kind}", if kind == "nodes" { "on" } else { "in" }),
        _ => verdict,
    }
}

fn passed(report: &Report) -> Vec<&str> {
    let fired: BTreeSet<&str> = report.findings.iter().map(|finding| &finding.rule[..]).collect();
    let passed: BTreeSet<&str> =
        report.scopes.iter().flat_map(|scope| &*scope.passed).map(String::as_str).collect();
    passed.difference(&fired).copied().collect()
}

fn not_checked(report: &Report) -> BTreeMap<&str, Vec<&str>> {
    let mut by_artifact: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (rule, needs) in
        report.scopes.iter().filter(|scope| scope.counts).flat_map(|scope| &*scope.not_checked)
    {
        let rules = by_artifact.entry(needs.first().map_or("other", String::as_str)).or_default();
        if !rules.contains(&&rule[..]) {
            rules.push(rule);
        }
    }
    by_artifact
}

/// A throughput with as many digits as mean something.
pub fn rate(gib_per_second: f64) -> String {
    let digits = if gib_per_second < 0.1 {
        4
    } else if gib_per_second < 10.0 {
        2
    } else {
        1
    };
    if gib_per_second >= 1000.0 {
        return format!("{} GiB/s", crate::rules::grouped(gib_per_second.round() as u64));
    }
    format!("{gib_per_second:.digits$} GiB/s")
}
