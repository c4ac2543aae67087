//! Words the ledger: in full for the JSON report and `explain`, and as the sign-off table.

use std::collections::{BTreeMap, BTreeSet};

use super::Judged;
use crate::artifacts::gds::Direction;
use crate::facts::CountedFault;
use crate::model::{self, LedgerEntry, Problem, RulingKind, Showing, SignOff};
use crate::rules::{Rule, RuleSet, grouped};
use crate::source::{MessageId, Route};
use crate::verdict::{Basis, Entered, Evidence, Flaw, Ruling, Shows, Source};

/// A log of thousands of runs has as many entries, and those that count are listed first.
const MAX_ENTRIES: usize = 200;
const MAX_LINES: usize = 6;
const MAX_TARGETS: usize = 8;

/// A scope's ledger, in the order of its lines. What is left out is counted in `problems`.
pub(super) fn entries(judged: &Judged, rules: &RuleSet, problems: &mut Vec<Problem>) -> Vec<LedgerEntry> {
    let all = judged.ledger.entries();
    let reporting = reporting_rules(judged, rules);
    let reporting_rule = |entry: &Entered| reporting.get(&entry.evidence.message?);
    let prevailing: BTreeSet<usize> = all.iter().filter_map(|entry| Some(entry.ruling.by()?.0)).collect();
    let mut listed: Vec<usize> = (0..all.len())
        .filter(|at| prevailing.contains(at) || !needs_rule(&all[*at]) || reporting_rule(&all[*at]).is_some())
        .collect();
    if listed.len() > MAX_ENTRIES {
        listed.sort_by_key(|at| {
            (!all[*at].is_current(), all[*at].evidence.shows.is_favourable(), std::cmp::Reverse(*at))
        });
        let left_out = listed.split_off(MAX_ENTRIES);
        let message =
            format!("{} more entries of the ledger were ruled on, and are not listed", left_out.len());
        problems.push(Problem {
            file: all[left_out[0]].evidence.when.file.to_string(),
            message,
            partial: false,
        });
    }
    listed.sort_by_key(|at| {
        (all[*at].evidence.when.round, &all[*at].evidence.when.file, all[*at].evidence.when.lines.0, *at)
    });
    let number_of = |at: usize| listed.iter().position(|listed| *listed == at).map(|index| index + 1);
    let numbered = listed.iter().zip(1..).map(|(at, number)| (&all[*at], number));
    numbered
        .map(|(entry, number)| {
            let worded = worded(entry, number, entry.ruling.by().and_then(|by| number_of(by.0)), judged);
            let rule = reporting_rule(entry).filter(|_| worded.shows == Showing::Reported);
            LedgerEntry {
                what: rule.map_or(worded.what, |id| format!("a message that `{id}` reports")),
                ..worded
            }
        })
        .collect()
}

/// Rules declare harmless messages too, and those that only add context. A message is listed where
/// a rule that bears on the verdict has fired on it.
fn needs_rule(entry: &Entered) -> bool {
    matches!(entry.evidence.shows, Shows::Reported | Shows::ReportedFailure)
}

/// For each message, the id of the first rule that declares it, has fired and bears on the verdict.
fn reporting_rules<'a>(judged: &Judged, rules: &'a RuleSet) -> BTreeMap<MessageId, &'a str> {
    let fired = judged.evaluation.findings.iter().rev().map(|finding| &rules.rules[finding.rule]);
    let declared = |rule: &'a Rule| rule.messages.values().map(|message| (*message, &rule.file.id[..]));
    let mut reporting = BTreeMap::new();
    reporting.extend(fired.filter(|rule| rule.decides()).flat_map(declared));
    reporting
}

fn worded(entry: &Entered, number: usize, by: Option<usize>, judged: &Judged) -> LedgerEntry {
    let evidence = &entry.evidence;
    let other = by.map_or("another entry".to_owned(), |by| format!("entry {by}"));
    let (ruling, why) = match entry.ruling {
        Ruling::Accepted => (RulingKind::Accepted, effect(entry, judged).to_owned()),
        Ruling::Superseded { .. } => {
            (RulingKind::Superseded, format!("It is history: {other} is later, and is about the same I/O."))
        }
        Ruling::Outweighed { .. } => (
            RulingKind::Outweighed,
            format!("It is not known to be later than {other}, which counts for more."),
        ),
        Ruling::Contradicted { .. } => (
            RulingKind::Contradicted,
            format!("Nothing shows whether it or {other}, which says otherwise, came first."),
        ),
        Ruling::Inadmissible(flaw) => (RulingKind::Inadmissible, reason(flaw).to_owned()),
    };
    let (shows, what) = showing(evidence);
    let mut lines = evidence.lines.clone();
    lines.dedup();
    LedgerEntry {
        scope: judged.scope.id.to_string(),
        number,
        targets: entry
            .paths
            .iter()
            .take(MAX_TARGETS)
            .map(|path| judged.scope.paths[*path].name.clone())
            .collect(),
        source: source(evidence.source).to_owned(),
        direction: direction(evidence).to_owned(),
        shows,
        what,
        route: evidence.route.filter(|_| evidence.shows.is_favourable()),
        ruling,
        by,
        flaw: evidence.flaw,
        why,
        evidence: lines.iter().rev().take(MAX_LINES).rev().map(model::Evidence::without_context).collect(),
    }
}

/// What an accepted entry does for its paths.
fn effect(entry: &Entered, judged: &Judged) -> &'static str {
    let is_proven = entry.paths.iter().any(|path| judged.evaluation.paths[*path].proof().is_some());
    match entry.evidence.shows {
        Shows::Direct if is_proven => "It proves the path, and nothing stands against it.",
        Shows::Direct => {
            "It counts, and the path is not proven all the same: another entry or a finding stands against it."
        }
        Shows::Submitted => {
            "It supports `ready` at most, since it does not show that all requests completed there."
        }
        Shows::Succeeded => "It counts as a success only: a test prints the same when it falls back.",
        Shows::Reported | Shows::ReportedFailure | Shows::Counted(CountedFault::Pin, _) => {
            "Nothing later supersedes it, so its finding stands."
        }
        _ => "Nothing later supersedes it, so the path cannot be proven.",
    }
}

fn reason(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::NodeWide => "The counters are node-wide, and cannot show what a container did.",
        Flaw::RouteNotCounted => "nvidia-fs does not count I/O on this storage's route.",
        Flaw::MountHasNoRoute => "The mount cannot carry direct I/O, so this is not of it.",
        Flaw::MountChanged => "The target was mounted again afterwards, so this is not of the present mount.",
        Flaw::SeveralMachines => "The readings may be of two machines, and nothing shows which is whose.",
        Flaw::PosixByDesign => {
            "The configuration can send such requests through POSIX, even with fallback off."
        }
        Flaw::ConfigNotInForce => {
            "The setting that turns fallback off is not shown to have been in force for this run."
        }
        Flaw::MemoryNotShown => "Its job file is not in the bundle, and may ask for host memory.",
        Flaw::NotGds => "The run did not ask for cuFile with GPU memory, or forced fallback.",
        Flaw::CutReading => "A reading is cut off, so the rise is not known.",
        Flaw::NoEarlierReading => {
            "Both readings hold just what the test moved, so both may be from after it."
        }
        Flaw::DifferenceAvailable => {
            "The counts are of unknown age, and two other readings give a difference."
        }
        Flaw::NotOfTheTest => {
            "The counts are not of the test that the bundle shows, so they may be any job's."
        }
        Flaw::Holes => "Most of what was read was counted as holes, which no DMA fills.",
        Flaw::NoPath => "Nothing ties it to any of the scope's paths.",
        Flaw::Recounted => "A later reading of the same process takes its place.",
        Flaw::GotPast => "It is history: a later start, run or mount got past the same point.",
        Flaw::EarlierBoot => "It is from before the last boot.",
        Flaw::FollowsAnother => "It follows from another message of the same run, which a rule explains.",
    }
}

fn showing(evidence: &Evidence) -> (Showing, String) {
    let counts = &evidence.counts;
    let (direct, kind) = (grouped(counts.direct.unwrap_or(0)), direction(evidence));
    let size = |mib: Option<u64>| mib.map_or(String::new(), |mib| format!(" ({} MiB)", grouped(mib)));
    let of_test =
        counts.expected_mib.map_or(String::new(), |mib| format!(", for a test of {} MiB", grouped(mib)));
    let counted = format!(
        "{direct} {}{}{of_test}",
        if counts.direct == Some(1) { kind.trim_end_matches('s') } else { kind },
        size(counts.mib)
    );
    match evidence.shows {
        Shows::Direct if evidence.basis() == Some(Basis::FallbackOff) => {
            (Showing::Direct, format!("{kind}{} succeeded", size(counts.mib)))
        }
        Shows::Direct => (Showing::Direct, format!("{counted}, direct")),
        Shows::Submitted => (Showing::Submitted, format!("{counted}, handed to a direct route")),
        Shows::Succeeded => (Showing::Succeeded, format!("{kind}{} succeeded", size(counts.expected_mib))),
        Shows::Posix => (
            Showing::FellBack,
            format!("{} {kind} through POSIX, and {direct} direct", grouped(counts.posix)),
        ),
        Shows::Flat if counts.direct == Some(0) => (Showing::FellBack, format!("no {kind}{of_test}")),
        Shows::Flat => (Showing::FellBack, format!("only {counted}")),
        Shows::Short => (Showing::Incomplete, format!("only {counted}")),
        Shows::Unreadable => (Showing::Incomplete, format!("a count of {kind} that is cut off")),
        Shows::Counted(CountedFault::Batch, _) => {
            (Showing::Failed, format!("failed batches: {}", grouped(counts.errors)))
        }
        Shows::Counted(CountedFault::Dma, _) => {
            (Showing::Failed, format!("DMA errors: {}", grouped(counts.errors)))
        }
        Shows::Counted(CountedFault::Pin, _) => {
            (Showing::Failed, format!("failures to map a buffer: {}", grouped(counts.errors)))
        }
        Shows::Failed | Shows::Counted(CountedFault::Io(_), _) => {
            (Showing::Failed, format!("failed {kind}: {}", grouped(counts.errors)))
        }
        Shows::Hung => (Showing::Failed, "a test that had to be ended".to_owned()),
        Shows::NoRoute => (Showing::NoRoute, "no direct route".to_owned()),
        Shows::Reported => (Showing::Reported, "a known message".to_owned()),
        Shows::ReportedFailure => (Showing::Reported, "a known failure".to_owned()),
        Shows::Unexplained => (Showing::Unexplained, "a failure that no rule explains".to_owned()),
    }
}

fn direction(evidence: &Evidence) -> &'static str {
    match evidence.direction {
        Some(Direction::Read) => "reads",
        Some(Direction::Write) => "writes",
        None => "requests",
    }
}

fn source(source: Source) -> &'static str {
    match source {
        Source::Measured(Basis::Statistics) => "cuFile's statistics",
        Source::Measured(Basis::Counters) => "nvidia-fs counters",
        Source::Measured(Basis::LoneCounters) => "nvidia-fs counters, undated",
        Source::Measured(Basis::SparseReads) => "nvidia-fs sparse reads",
        Source::Measured(Basis::FallbackOff) => "success with fallback off",
        Source::Measured(Basis::Submissions) => "cufile.log",
        Source::Test => "a test's output",
        Source::Gdscheck => "gdscheck",
        Source::Log(_) => "a log",
    }
}

/// The measurements that count for a path. A row fails exactly when it keeps the path from being
/// proven, and rows that pass stand alone only on a proven path.
pub(super) fn sign_off(judged: &Judged, path: usize) -> Vec<SignOff> {
    let decided = &judged.evaluation.paths[path];
    let measured = || judged.ledger.about(path).filter(|entry| entry.evidence.basis().is_some());
    let has_failure = measured().any(|entry| entry.is_standing());
    let shows_passes = has_failure || decided.proof().is_some();
    let is_pass =
        |entry: &Entered| shows_passes && entry.is_accepted() && entry.evidence.shows == Shows::Direct;
    let mut rows: Vec<&Evidence> = measured()
        .filter(|entry| entry.is_standing() || is_pass(entry))
        .map(|entry| &entry.evidence)
        .collect();
    rows.sort_by_key(|evidence| std::cmp::Reverse(evidence.direction));
    rows.into_iter().take(MAX_ENTRIES).map(|evidence| sign_off_row(evidence, decided.route)).collect()
}

fn sign_off_row(evidence: &Evidence, route: Option<Route>) -> SignOff {
    let (counts, passed) = (&evidence.counts, evidence.shows == Shows::Direct);
    let went_through_cpu = evidence.shows == Shows::Flat || counts.posix > counts.direct.unwrap_or(0);
    SignOff {
        direction: direction(evidence).to_owned(),
        source: source(evidence.source).to_owned(),
        expected_mib: counts.expected_mib,
        counted_mib: counts.mib.filter(|_| evidence.basis() != Some(Basis::FallbackOff)),
        direct_requests: counts.direct,
        posix_requests: counts.posix,
        errors: counts.errors,
        route: if went_through_cpu {
            Some(Route::Compat)
        } else {
            evidence.route.or(route.filter(|route| passed && *route != Route::Compat))
        },
        passed,
    }
}
