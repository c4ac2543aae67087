//! What rules read of the ledger. They word it, and cannot change a ruling.

use schemars::JsonSchema;
use serde::Serialize;

use super::evidence::{Basis, Evidence, Flaw, Ruling, Shows, Source};
use super::ledger::{Entered, Ledger};
use super::proof::Proof;
use crate::artifacts::Format;
use crate::artifacts::gds::{Direction, GdsStats, NvfsStats};
use crate::artifacts::log::{Entry, Known};
use crate::facts::stack::PathStack;
use crate::facts::{PathFacts, Scope};
use crate::source::{Fact, Route, Seen, Span, Standing};

/// How many unexplained lines are quoted.
const MAX_UNEXPLAINED_LINES: usize = 6;

/// A node or container. Rules read this as `scope`.
#[derive(Serialize, JsonSchema)]
pub struct ScopeView<'a> {
    #[serde(flatten)]
    facts: &'a Scope,
    /// The ERROR lines of cufile.log that match no known message, each with how often it occurs.
    other_errors: Vec<Fact<u64>>,
    /// Whether a test had to be ended, and none has finished since.
    test_timed_out: Option<Seen<bool>>,
}

/// A data path. Rules read these as `paths`.
#[derive(Serialize, JsonSchema)]
pub struct PathView<'a> {
    #[serde(flatten)]
    facts: &'a PathFacts,
    /// What lies under the mount.
    stack: &'a PathStack,
    /// For each direction, the strongest measurement of direct I/O. It is empty unless nothing
    /// stands against them.
    proof: Fact<Vec<Measurement>>,
    /// Requests that were handed to a direct route.
    submitted: Fact<Option<Measurement>>,
    /// A test of which nvidia-fs counted next to nothing.
    flat: Fact<Option<Measurement>>,
    /// A test of which nvidia-fs counted only a part.
    partial: Fact<Option<Measurement>>,
    /// cuFile's own counts over both directions: of the processes that fell back, or else of all.
    requests: Fact<RequestCounts>,
    /// Failures that no rule explains.
    unexplained: Fact<Option<Unexplained>>,
    /// Whether a test on it had to be ended, and none has finished since.
    test_timed_out: Option<Seen<bool>>,
}

/// What one source shows about I/O in one direction.
#[derive(Serialize, JsonSchema)]
struct Measurement {
    /// Who counted.
    basis: Basis,
    /// What it shows.
    outcome: Outcome,
    /// Not shown where the source does not tell reads from writes.
    direction: Option<Direction>,
    /// The route that the I/O took, where the source shows it.
    route: Option<Route>,
    /// The requests that took the direct route.
    requests: Option<u64>,
    /// The requests that went through the CPU.
    posix: u64,
    /// The requests that were not aligned.
    unaligned: u64,
    /// The requests that failed.
    errors: u64,
    /// What was counted.
    mib: Option<u64>,
    /// What the test says that it moved.
    expected_mib: Option<u64>,
    /// The size of the test's requests.
    io_kib: Option<u64>,
    /// Whether the test is known to have run between the two readings.
    bracketed: bool,
    /// The files that the I/O is known to have used.
    targets: Vec<String>,
}

/// What a measurement shows, in the words that rule files use.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Direct,
    Submitted,
    Flat,
    Mixed,
}

#[derive(Serialize, JsonSchema)]
struct RequestCounts {
    /// The direct requests and those in `posix`.
    total: u64,
    /// Without the ends of unaligned writes, which go through POSIX by design.
    posix: u64,
    /// The share of the total that went through the CPU.
    posix_percent: u64,
    /// The share of the total that was not aligned.
    unaligned_percent: u64,
    /// The failed requests, which cite their own lines.
    errors: Fact<u64>,
}

#[derive(Serialize, JsonSchema)]
struct Unexplained {
    /// How many lines report them.
    lines: u64,
    /// Whether each is cuFile's dump of a volume's attributes, which follows a refusal or a fallback.
    only_volume_dumps: bool,
}

impl<'a> ScopeView<'a> {
    pub fn new(facts: &'a Scope, ledger: &Ledger) -> ScopeView<'a> {
        let unknown = facts.logged.iter().map(|(logged, _)| logged).filter(|logged| {
            logged.message == Known::OtherError.id() && logged.standing != Standing::Superseded
        });
        let in_log = unknown.filter(|logged| Entry::parse(logged.spans[0].text()).level.is_some());
        ScopeView {
            facts,
            other_errors: in_log
                .map(|logged| Fact::known(logged.count, logged.spans[..1].to_vec()))
                .collect(),
            test_timed_out: hang_among(ledger.entries().iter()),
        }
    }
}

impl<'a> PathView<'a> {
    pub fn all(scope: &'a Scope, ledger: &Ledger) -> Vec<PathView<'a>> {
        let paths = scope.paths.iter().zip(&scope.stack.paths).enumerate();
        paths.map(|(at, (facts, stack))| PathView::new(facts, stack, ledger, at)).collect()
    }

    fn new(facts: &'a PathFacts, stack: &'a PathStack, ledger: &Ledger, path: usize) -> PathView<'a> {
        let is_measured =
            ledger.about(path).any(|entry| entry.evidence.basis().is_some() && entry.is_current());
        let first = |shows| {
            ledger
                .about(path)
                .find(|entry| entry.is_accepted() && entry.evidence.shows == shows)
                .map(|entry| &entry.evidence)
        };
        let proof = Proof::of(ledger, path);
        let proof = proof.as_ref().map_or(&[][..], Proof::evidence);
        // Errors in the same stretch of time account for the part that is missing.
        let has_errors = ledger.about(path).any(|entry| {
            entry.is_accepted()
                && matches!(entry.evidence.shows, Shows::Counted(..))
                && entry.evidence.counts.is_dated
        });
        PathView {
            facts,
            stack,
            proof: if is_measured {
                Fact::known(proof.iter().filter_map(measurement).collect(), lines_of(proof))
            } else {
                Fact::Unknown(NvfsStats::KIND)
            },
            submitted: optional(submitted(ledger, path), is_measured),
            flat: optional(first(Shows::Flat), is_measured),
            partial: optional(first(Shows::Short).filter(|_| !has_errors), is_measured),
            requests: requests(ledger, path),
            unexplained: unexplained(ledger, path),
            test_timed_out: hang_among(ledger.about(path)),
        }
    }
}

/// Evidence that requests reached a direct route, whatever became of the others.
pub fn submitted(ledger: &Ledger, path: usize) -> Option<&Evidence> {
    let current = ledger.about(path).filter(|entry| entry.is_current()).map(|entry| &entry.evidence);
    let mut measured = current.filter(|evidence| evidence.basis() != Some(Basis::FallbackOff));
    measured.find(|evidence| matches!(evidence.shows, Shows::Direct | Shows::Submitted))
}

fn hang_among<'a>(entries: impl Iterator<Item = &'a Entered>) -> Option<Seen<bool>> {
    let hung = entries.filter(|entry| entry.evidence.shows == Shows::Hung && entry.is_current()).last()?;
    Some(Seen::new(true, hung.evidence.lines.first()?))
}

fn lines_of<'a>(all: impl IntoIterator<Item = &'a Evidence>) -> Vec<Span> {
    all.into_iter().flat_map(|evidence| evidence.lines.iter().cloned()).collect()
}

fn optional(evidence: Option<&Evidence>, is_measured: bool) -> Fact<Option<Measurement>> {
    if is_measured {
        Fact::known(evidence.and_then(measurement), lines_of(evidence))
    } else {
        Fact::Unknown(NvfsStats::KIND)
    }
}

fn measurement(evidence: &Evidence) -> Option<Measurement> {
    let counts = &evidence.counts;
    Some(Measurement {
        basis: evidence.basis()?,
        outcome: match evidence.shows {
            Shows::Direct => Outcome::Direct,
            Shows::Submitted => Outcome::Submitted,
            Shows::Flat => Outcome::Flat,
            _ => Outcome::Mixed,
        },
        direction: evidence.direction,
        route: evidence.route,
        requests: counts.direct,
        posix: counts.posix,
        unaligned: counts.unaligned,
        errors: counts.errors,
        mib: counts.mib,
        expected_mib: counts.expected_mib,
        io_kib: counts.io_kib,
        bracketed: counts.is_dated && evidence.is_node_wide(),
        targets: evidence.files.clone(),
    })
}

/// A process that fell back is not excused by the clean counts of the others, so where there is
/// one, only such processes are added up.
fn requests(ledger: &Ledger, path: usize) -> Fact<RequestCounts> {
    let is_statistics = |entry: &&Entered| {
        entry.evidence.basis() == Some(Basis::Statistics) && entry.evidence.shows != Shows::Unreadable
    };
    let on_path: Vec<&Evidence> = ledger
        .about(path)
        .filter(is_statistics)
        .filter(|entry| entry.is_current())
        .map(|entry| &entry.evidence)
        .collect();
    if on_path.is_empty() {
        return Fact::Unknown(GdsStats::KIND);
    }
    let with = |shows| on_path.iter().copied().filter(move |evidence| evidence.shows == shows);
    let fell_back: Vec<&Evidence> = with(Shows::Posix).collect();
    // The direct requests of such a process are in its total, whichever path they were credited to.
    let of_same_process =
        ledger.entries().iter().filter(is_statistics).filter(|entry| entry.evidence.shows.is_favourable());
    let of_same_process = of_same_process
        .map(|entry| &entry.evidence)
        .filter(|evidence| fell_back.iter().any(|posix| posix.when == evidence.when));
    let counted: Vec<&Evidence> = if fell_back.is_empty() {
        on_path.clone()
    } else {
        of_same_process.chain(fell_back.iter().copied()).collect()
    };
    let sum = |all: &[&Evidence], field: fn(&Evidence) -> u64| {
        all.iter().map(|evidence| field(evidence)).fold(0, u64::saturating_add)
    };
    let posix = sum(&counted, |evidence| evidence.counts.posix);
    let total = posix.saturating_add(sum(&counted, |evidence| evidence.counts.direct.unwrap_or(0)));
    let percent = |part: u64| part.saturating_mul(100) / total.max(1);
    let failed: Vec<&Evidence> = with(Shows::Failed).collect();
    let counts = RequestCounts {
        total,
        posix,
        posix_percent: percent(posix),
        unaligned_percent: percent(sum(&counted, |evidence| evidence.counts.unaligned)),
        errors: Fact::known(sum(&failed, |evidence| evidence.counts.errors), lines_of(failed)),
    };
    let mut deciding = if fell_back.is_empty() { counted } else { fell_back };
    if deciding.iter().any(|evidence| evidence.counts.unaligned > 0) && posix == 0 {
        deciding.retain(|evidence| evidence.counts.unaligned > 0);
    }
    Fact::known(counts, lines_of(deciding))
}

/// The unexplained failures that stand. Those that are history are offered only where none does.
fn unexplained(ledger: &Ledger, path: usize) -> Fact<Option<Unexplained>> {
    let standing_of = |entry: &Entered| match entry.ruling {
        Ruling::Accepted | Ruling::Contradicted { .. } => Some(Standing::Current),
        Ruling::Inadmissible(Flaw::EarlierBoot) => Some(Standing::EarlierBoot),
        Ruling::Superseded { .. } | Ruling::Inadmissible(Flaw::GotPast) => Some(Standing::Superseded),
        Ruling::Outweighed { .. } | Ruling::Inadmissible(_) => None,
    };
    let all = ledger.about(path).filter(|entry| entry.evidence.shows == Shows::Unexplained);
    let Some(standing) = all.clone().filter_map(standing_of).max() else { return Fact::plain(None) };
    let latest_first: Vec<&Evidence> =
        all.rev().filter(|entry| standing_of(entry) == Some(standing)).map(|entry| &entry.evidence).collect();
    let count_of = |evidence: &&Evidence| {
        if matches!(evidence.source, Source::Log(_)) { evidence.counts.errors } else { 1 }
    };
    let mut lines = lines_of(latest_first.iter().copied());
    let only_volume_dumps = lines.iter().all(|line| line.text().contains(Known::VOLUME_DUMP));
    let found = Unexplained {
        lines: latest_first.iter().map(count_of).fold(0, u64::saturating_add),
        only_volume_dumps,
    };
    lines.truncate(MAX_UNEXPLAINED_LINES);
    lines.sort();
    Fact::known(Some(found), lines).standing(standing)
}
