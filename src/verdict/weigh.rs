//! Weighs the entries of a ledger against each other, and gives each its ruling.

use super::evidence::{Basis, EntryId, Evidence, Flaw, Ruling, Shows, Source};
use super::ledger::Entered;
use super::sources::accounts_for;
use crate::artifacts::log::Known;
use crate::facts::{CountedFault, Occurrence};
use crate::source::LogSource;

/// Rules on every admissible entry.
///
/// Measurements are settled among themselves first, so that only one that has held up can make a
/// logged error history. What is then still logged against a path is set against what remains.
pub fn rule_on(entries: &mut [Entered], occurrences: &[Occurrence]) {
    let admissible = (0..entries.len()).filter(|at| entries[*at].is_accepted());
    let (logged, measured): (Vec<usize>, Vec<usize>) =
        admissible.partition(|at| matches!(entries[*at].evidence.source, Source::Log(_)));

    supersede(entries, &measured, &measured, |later, earlier| {
        later.is_after(earlier) && replaces(later, earlier)
    });
    set_against_direct_io(entries, &measured, &measured);

    let held_up: Vec<usize> = measured
        .iter()
        .copied()
        .filter(|at| matches!(entries[*at].ruling, Ruling::Accepted | Ruling::Superseded { .. }))
        .collect();
    supersede(entries, &logged, &held_up, |success, error| clears(success, error, occurrences));
    set_against_direct_io(entries, &logged, &measured);
    void_proofs_before_failures(entries);
}

/// Makes direct I/O history where a program failed afterwards, even if that failure no longer counts.
/// Its rule may not have fired, or a later test may have got past it by falling back. Either way the
/// machine has changed since the I/O, whichever its direction.
fn void_proofs_before_failures(entries: &mut [Entered]) {
    let is_failure = |entry: &Entered| match (entry.evidence.shows, entry.evidence.source) {
        (Shows::ReportedFailure, _) => matches!(entry.evidence.flaw, None | Some(Flaw::GotPast)),
        (Shows::Unexplained | Shows::Hung, Source::Test) => entry.evidence.flaw.is_none(),
        _ => false,
    };
    let failures: Vec<usize> = (0..entries.len()).filter(|at| is_failure(&entries[*at])).collect();
    for at in 0..entries.len() {
        let direct = &entries[at];
        let is_later = |failure: &usize| {
            direct.shares_path_with(&entries[*failure])
                && entries[*failure].evidence.is_after(&direct.evidence)
        };
        if direct.is_accepted()
            && direct.evidence.shows == Shows::Direct
            && let Some(by) = failures.iter().copied().find(is_later)
        {
            entries[at].ruling = Ruling::Superseded { by: EntryId(by) };
        }
    }
}

/// Marks each of `earlier` that one of `later` takes the place of. That takes the same path, and
/// the same direction unless the earlier entry has none.
fn supersede(
    entries: &mut [Entered],
    earlier: &[usize],
    later: &[usize],
    takes_place_of: impl Fn(&Evidence, &Evidence) -> bool,
) {
    for old in earlier.iter().copied() {
        // Nothing replaces a success, and a session can have thousands to search in vain for.
        if entries[old].evidence.shows == Shows::Succeeded {
            continue;
        }
        let by = later.iter().copied().rfind(|new| {
            let (new, old) = (&entries[*new], &entries[old]);
            (old.evidence.direction.is_none() || old.evidence.direction == new.evidence.direction)
                && new.shares_path_with(old)
                && takes_place_of(&new.evidence, &old.evidence)
        });
        if let Some(by) = by {
            entries[old].ruling = Ruling::Superseded { by: EntryId(by) };
        }
    }
}

/// Whether a later entry takes the place of an earlier one that is not from a log.
fn replaces(later: &Evidence, earlier: &Evidence) -> bool {
    let is_like = later.basis() == earlier.basis() || later.is_node_wide() && earlier.is_node_wide();
    let shows_route = |evidence: &Evidence| {
        matches!(evidence.shows, Shows::Direct | Shows::Posix | Shows::Flat | Shows::Short)
    };
    match (later.shows, earlier.shows) {
        (Shows::Succeeded, Shows::Hung | Shows::Unexplained) => earlier.source == Source::Test,
        (Shows::Succeeded, _) | (_, Shows::Succeeded) => false,
        // Counts with no known start may all be older than what they would replace.
        (Shows::Direct, _) if later.basis() == Some(Basis::LoneCounters) => false,
        // Node-wide counts can be any job's. They never outweigh a process's own count of fallback,
        // and they clear a test that failed only by accounting for as much I/O as it did.
        (Shows::Direct, Shows::Posix | Shows::Unreadable) if later.is_node_wide() => false,
        (Shows::Direct, _)
            if later.is_node_wide()
                && later.counts.expected_mib.is_none()
                && earlier.counts.expected_mib.is_some() =>
        {
            later
                .counts
                .mib
                .filter(|_| !later.counts.is_summed)
                .zip(earlier.counts.expected_mib)
                .is_some_and(|(mib, expected)| !earlier.shows.is_favourable() && accounts_for(mib, expected))
        }
        (Shows::Direct, Shows::Direct | Shows::Submitted) => is_like,
        (Shows::Direct, _) => true,
        (Shows::Submitted, Shows::Submitted) => is_like,
        // The middle of an unaligned write is direct, and its process counted no fallback.
        (Shows::Submitted, Shows::Posix) => is_like && later.counts.unaligned > 0,
        // Direct I/O is history once something later stands against it. Two measurements of
        // fallback are of one thing only if they come from the same kind of source.
        (_, Shows::Direct) => {
            later.shows.stands_against_proof() && (later.counts.is_dated || later.basis().is_none())
        }
        _ => is_like && later.direction == earlier.direction && shows_route(later) && shows_route(earlier),
    }
}

/// Whether successful I/O makes a logged failure history.
fn clears(success: &Evidence, error: &Evidence, occurrences: &[Occurrence]) -> bool {
    let Source::Log(at) = error.source else { return false };
    match success.shows {
        Shows::Direct if success.basis() == Some(Basis::LoneCounters) => false,
        Shows::Direct => {
            success.is_after(error) || is_from_start_of_same_run(success, error, &occurrences[at])
        }
        // A test that succeeds has got past what a tool printed. It may have done so by falling
        // back, which is what cuFile's own log and the kernel's would be reporting.
        Shows::Succeeded => occurrences[at].source == LogSource::Console && success.is_after(error),
        _ => false,
    }
}

/// Whether an unknown error was logged while a process started, and so before all the I/O that the
/// same process counted.
fn is_from_start_of_same_run(statistics: &Evidence, error: &Evidence, occurrence: &Occurrence) -> bool {
    let started = occurrence.run.known(Known::StartComplete).next().map(|hits| hits.first.line());
    error.shows == Shows::Unexplained
        && statistics.basis() == Some(Basis::Statistics)
        && (statistics.run, &statistics.when.file) == (error.run, &error.when.file)
        && error.lines.iter().all(|line| Some(line.line()) < started)
}

/// Which of two entries prevails, where one shows direct I/O and the other speaks against it.
#[derive(PartialEq)]
enum Prevails {
    Direct,
    Adverse,
    Neither,
}

/// Settles each of `adverse` that still stands against the direct I/O among `measured` that does.
fn set_against_direct_io(entries: &mut [Entered], adverse: &[usize], measured: &[usize]) {
    let standing = |among: &[usize], is_wanted: fn(Shows) -> bool| -> Vec<usize> {
        among
            .iter()
            .copied()
            .filter(|at| entries[*at].is_accepted() && is_wanted(entries[*at].evidence.shows))
            .collect()
    };
    let (direct, adverse) = (
        standing(measured, |shows| shows == Shows::Direct),
        standing(adverse, |shows| !shows.is_favourable()),
    );
    // What is outweighed comes first, since it can put nothing else in doubt.
    for of in direct.iter().copied() {
        let outweighs = |against: &usize| {
            entries[*against].evidence.shows.stands_against_proof()
                && meeting(&entries[of], &entries[*against]) == Some(Prevails::Adverse)
        };
        if let Some(against) = adverse.iter().copied().rfind(outweighs) {
            let (by, is_later) =
                (EntryId(against), entries[against].evidence.is_after(&entries[of].evidence));
            entries[of].ruling = if is_later { Ruling::Superseded { by } } else { Ruling::Outweighed { by } };
        }
    }
    let direct: Vec<usize> = direct.into_iter().filter(|at| entries[*at].is_accepted()).collect();
    for against in adverse {
        for of in direct.iter().copied() {
            match meeting(&entries[of], &entries[against]) {
                Some(Prevails::Direct) => entries[against].ruling = Ruling::Outweighed { by: EntryId(of) },
                Some(Prevails::Neither) => {
                    entries[against].ruling = Ruling::Contradicted { by: EntryId(of) };
                    if entries[against].evidence.shows.stands_against_proof() {
                        entries[of].ruling = Ruling::Contradicted { by: EntryId(against) };
                    }
                }
                Some(Prevails::Adverse) | None => {}
            }
        }
    }
}

/// Which of two entries prevails, if they are about the same path and direction.
fn meeting(direct: &Entered, adverse: &Entered) -> Option<Prevails> {
    let is_same_direction =
        direct.evidence.direction.zip(adverse.evidence.direction).is_none_or(|(a, b)| a == b);
    (is_same_direction && direct.shares_path_with(adverse))
        .then(|| prevails(&direct.evidence, &adverse.evidence))
}

/// The table of precedence. The direct I/O is not known to be the later: it would have superseded.
fn prevails(direct: &Evidence, adverse: &Evidence) -> Prevails {
    let is_of_unknown_age = adverse.is_node_wide() && !adverse.counts.is_dated;
    // Within one file, both are of one sitting, unless one is from a log that was printed into it.
    let is_one_sitting = direct.when.file == adverse.when.file
        && adverse.when.period.is_some() == direct.when.period.is_some();
    match adverse.shows {
        _ if direct.basis() == Some(Basis::LoneCounters)
            && !(direct.counts.is_dated && matches!(adverse.shows, Shows::Flat | Shows::Short)) =>
        {
            Prevails::Adverse
        }
        _ if adverse.is_after(direct) => Prevails::Adverse,
        // DMA errors mean that data may have been corrupted, however long ago they were counted.
        Shows::Counted(CountedFault::Dma, _) => Prevails::Adverse,
        _ if is_of_unknown_age => Prevails::Direct,
        // Each process counts for itself, so another's clean counts contradict nothing.
        _ if adverse.basis() == Some(Basis::Statistics) => Prevails::Adverse,
        // Submissions are too weak to cast doubt on a failure.
        _ if direct.basis() == Some(Basis::Submissions) => Prevails::Adverse,
        // A paste without commands can hold a report from any time.
        Shows::NoRoute if adverse.when.period.is_none() => Prevails::Neither,
        _ if is_one_sitting => Prevails::Adverse,
        _ => Prevails::Neither,
    }
}
