//! What a file as a whole shows about the machines in it, and no single command of it does.

use std::collections::{BTreeMap, BTreeSet};

use super::Placed;
use crate::artifacts::Format;
use crate::artifacts::gds::{Gdscheck, Gdsio, NvfsStats};
use crate::artifacts::host::{FailedCommand, OsRelease, Uname};
use crate::artifacts::mounts::MountTable;
use crate::sections::{Place, Writer, has_machine_word, is_host_like, is_stock_name, series};
use crate::source::ArtifactKind;

/// Where an artifact came from, as against what its own section says.
#[derive(Clone, Copy, PartialEq)]
pub enum Correction<'a> {
    /// The host that the last `uname -a` or `hostname` before it printed.
    Host(&'a str),
    /// A machine that prose sets apart from the one that fails, under a name made for it. Nothing else is put with it.
    Other(&'static str),
    /// One of several containers of a Compose project.
    Container(&'a str),
    /// One of several machines, and nothing shows which.
    Mixed,
    /// Nowhere: somebody repeated in prose what a command printed.
    Quoted,
}

/// The correction for each artifact, in order. They are sorted by file and line.
pub fn corrections(artifacts: &[Placed]) -> Vec<Option<Correction<'_>>> {
    let is_same_file = |a: &Placed, b: &Placed| a.artifact.origin.file == b.artifact.origin.file;
    artifacts.chunk_by(is_same_file).flat_map(in_file).collect()
}

/// Whether any mixed output could bear on a verdict.
pub fn hides_evidence(artifacts: &[Placed], corrections: &[Option<Correction>]) -> bool {
    let mut mixed =
        artifacts.iter().zip(corrections).filter(|(_, correction)| **correction == Some(Correction::Mixed));
    mixed.any(|(placed, _)| {
        !placed.artifact.info.site_wide
            && ![Uname::KIND, OsRelease::KIND].contains(&placed.artifact.info.kind())
    })
}

fn in_file(file: &[Placed]) -> Vec<Option<Correction<'_>>> {
    let (has_services, has_mixed_counters) = (has_several_services(file), has_mixed_counters(file));
    let has_jobs = has_several_jobs(file);
    let correct = |(placed, host): (&'_ Placed, _)| match (&placed.artifact.origin.place, host) {
        (Some(Place::Several), _) => Some(Correction::Mixed),
        _ if has_mixed_counters && is_reading_of_writer(placed) => Some(Correction::Mixed),
        (None, None) if has_jobs && job(placed).is_some() => Some(Correction::Mixed),
        (_, host) => host,
    };
    let mut corrections: Vec<_> = file.iter().zip(hosts_by_uname(file)).map(correct).collect();
    for (placed, correction) in file.iter().zip(&mut corrections) {
        *correction = correction.or(service(placed).filter(|_| has_services).map(Correction::Container));
    }
    corrections
}

fn service(placed: &Placed) -> Option<&str> {
    if let Some(Writer::Service(name)) = &placed.artifact.origin.writer { Some(name) } else { None }
}

/// The log of one service is read as if it had no prefix. Those of two must not merge.
fn has_several_services(file: &[Placed]) -> bool {
    let telling = file.iter().filter(|placed| placed.artifact.model::<FailedCommand>().is_none());
    telling.filter_map(service).collect::<BTreeSet<_>>().len() > 1
}

fn job(placed: &Placed) -> Option<&str> {
    if let Some(Writer::Job(name)) = &placed.artifact.origin.writer { Some(name) } else { None }
}

/// Whether two jobs of a CI run each show the state of their runner.
fn has_several_jobs(file: &[Placed]) -> bool {
    const STATE: [ArtifactKind; 3] = [MountTable::KIND, Gdscheck::KIND, NvfsStats::KIND];
    let of_runners = file.iter().filter(|placed| STATE.contains(&placed.artifact.info.kind()));
    of_runners.filter_map(job).collect::<BTreeSet<_>>().len() > 1
}

/// Takes a title for a machine's name where another file has a machine or a title of the same series.
/// A name such as `gpu02` needs only some other machine.
pub fn mark_titled_hosts<'a>(artifacts: &'a [Placed], corrections: &mut [Option<Correction<'a>>]) {
    let title = |placed: &'a Placed| match (&placed.artifact.origin.place, &placed.artifact.origin.writer) {
        (None, Some(Writer::Title(name))) if is_host_like(name) => Some(&**name),
        _ => None,
    };
    let mut by_series: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for name in artifacts.iter().filter_map(|placed| title(placed).or(placed.host())) {
        by_series.entry(series(name)).or_default().insert(name);
    }
    let is_machine = |name: &str| {
        let is_client = has_machine_word(name) && !name.contains("server");
        by_series[&series(name)].len() > 1 || is_client && by_series.len() > 1
    };
    for (placed, correction) in artifacts.iter().zip(corrections) {
        let host = title(placed).filter(|name| is_machine(name));
        *correction = correction.or(host.map(Correction::Host));
    }
}

/// Marks what a caption says is from another machine, where no prompt tells which. In a case that
/// has nothing else, that machine is the one that the case is about.
pub fn mark_other_machines(artifacts: &[Placed], corrections: &mut [Option<Correction>]) {
    let other = |placed: &Placed| {
        let origin = &placed.artifact.origin;
        let is_nameless = origin
            .place
            .as_ref()
            .is_none_or(|place| matches!(place, Place::Host(host) if is_stock_name(host)));
        origin.letter.elsewhere.filter(|_| is_nameless && !placed.artifact.info.site_wide)
    };
    if artifacts.iter().all(|placed| placed.artifact.info.site_wide || other(placed).is_some()) {
        return;
    }
    for (placed, correction) in artifacts.iter().zip(corrections) {
        *correction = correction.or(other(placed).map(Correction::Other));
    }
}

fn is_reading_of_writer(placed: &Placed) -> bool {
    placed.artifact.info.kind() == NvfsStats::KIND
        && matches!(placed.artifact.origin.writer, Some(Writer::Rank(_) | Writer::Title(_)))
}

/// Whether several ranks read a node's counters, or readings stand under titles that may be hosts.
/// A test between titled readings shows that the titles are stages of one session.
fn has_mixed_counters(file: &[Placed]) -> bool {
    let readers = file.iter().filter(|placed| is_reading_of_writer(placed));
    let writers: BTreeSet<&Writer> =
        readers.filter_map(|placed| placed.artifact.origin.writer.as_ref()).collect();
    let from_first = file.iter().skip_while(|placed| !is_reading_of_writer(placed));
    let mut from_test = from_first.skip_while(|placed| placed.artifact.info.kind() != Gdsio::KIND);
    let are_stages = matches!(writers.first(), Some(Writer::Title(_))) && from_test.any(is_reading_of_writer);
    writers.len() > 1 && !are_stages
}

fn named_host(placed: &Placed) -> Option<&str> {
    Some(&placed.artifact.model::<Uname>()?.host.as_ref()?.value)
}

/// Parts the output that no prompt places, or that one command printed, where `uname -a` or `hostname`
/// shows several machines in it. If other output comes before the first name, each name may as well
/// follow its machine's output.
fn hosts_by_uname(file: &[Placed]) -> Vec<Option<Correction<'_>>> {
    let mut outputs: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, placed) in file.iter().enumerate().filter(|(_, placed)| !placed.artifact.info.site_wide) {
        let origin = &placed.artifact.origin;
        let command = origin.place.as_ref().and(origin.command).map(|command| command.line);
        outputs.entry((&origin.place, &origin.writer, command)).or_default().push(at);
    }
    let mut corrections = vec![None; file.len()];
    for output in outputs.into_values() {
        let named = output.iter().filter_map(|at| named_host(&file[*at])?.split('.').next());
        if named.collect::<BTreeSet<_>>().len() > 1 {
            let mut current = named_host(&file[output[0]]);
            for at in output {
                current = current.map(|last| named_host(&file[at]).unwrap_or(last));
                corrections[at] = Some(current.map_or(Correction::Mixed, Correction::Host));
            }
        }
    }
    corrections
}

/// Marks the rows of gdscheck that prose quotes, in a file that shows more than one node could.
/// A row that denies a route and that no command printed is the only word of a fault, and stays.
pub fn mark_quoted_rows(
    artifacts: &[Placed],
    corrections: &mut [Option<Correction>],
    is_relay: impl Fn(&str) -> bool,
) {
    let is_unplaced = |placed: &Placed| match &placed.artifact.origin.place {
        Some(Place::Host(host)) => is_relay(host) && is_fragment(placed),
        place => place.is_none() && is_fragment(placed),
    };
    let mut places: BTreeMap<&str, BTreeSet<&Place>> = BTreeMap::new();
    let mut printed = BTreeSet::new();
    for placed in artifacts.iter().filter(|placed| !is_unplaced(placed)) {
        let origin = &placed.artifact.origin;
        places.entry(&origin.file).or_default().extend(&origin.place);
        let rows = placed.artifact.model::<Gdscheck>().into_iter().flat_map(|report| &report.rows);
        printed.extend(rows.filter(|row| row.routes.is_empty()).map(|row| (placed.round, row.storage)));
    }
    for (placed, correction) in artifacts.iter().zip(corrections).filter(|(placed, _)| is_unplaced(placed)) {
        let is_ambiguous = places.get(&*placed.artifact.origin.file).is_some_and(|places| {
            places.len() > 1 || places.iter().any(|place| !matches!(place, Place::Host(_)))
        });
        let is_repeated = |report: &Gdscheck| {
            report
                .rows
                .iter()
                .all(|row| !row.routes.is_empty() || printed.contains(&(placed.round, row.storage)))
        };
        if is_ambiguous && placed.artifact.model().is_some_and(is_repeated) {
            *correction = Some(Correction::Quoted);
        }
    }
}

/// Whether an artifact is a few rows of gdscheck that no command printed, as people quote them.
pub fn is_fragment(placed: &Placed) -> bool {
    const MAX_QUOTED_ROWS: usize = 3;
    placed.artifact.origin.command.is_none_or(|command| command.is_chore)
        && placed.artifact.model::<Gdscheck>().is_some_and(|report| {
            report.release.is_none()
                && report.gpus.is_empty()
                && (1..=MAX_QUOTED_ROWS).contains(&report.rows.len())
        })
}
