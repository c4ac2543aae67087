//! Picks the lines of a large log that are worth parsing, by the literals in them.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem;

use super::repeats::{self, Picked, Shapes};
use super::{Kind, MessageSet, console};
use crate::artifacts::Format;
use crate::artifacts::gds::{GdsStats, Gdscheck};
use crate::artifacts::literals::{Literals, line_at};
use crate::artifacts::mounts::MountFailure;
use crate::source::{LogSource, MessageClass};

/// cuFile's problems are all at these levels.
const LOUD_LEVELS: [&str; 3] = ["ERROR", "WARN", "NOTICE"];
/// What the results and counters that a service wrote to syslog are found by.
pub(super) const MEASUREMENT_WORDS: [&str; 2] = ["IoType:", "io_state_err"];
const DRIVER_WORDS: [&str; 8] = ["[pid=", "nvidia", "nvfs ", "NVRM", "cufi", "DMAR", "iommu", "Lustre"];

/// A stretch of fewer bytes may have been cut off from the lines that its process logged with it.
const SHORT_STRETCH: usize = 16 << 10;

/// How near the end of a stretch its level is looked for.
const CLOSING_BYTES: usize = 4 << 10;

type Search = Literals<6>;

/// The searches of one set of messages, each built when it is first needed.
#[derive(Default)]
pub(super) struct Gates {
    of_cufile: OnceLock<Search>,
    of_reports: OnceLock<Search>,
    of_others: OnceLock<Search>,
    pub(super) shapes: Shapes,
}

/// What the gdscheck report and the statistics, which cuFile also logs, are found by.
pub(super) fn report_words<'a>() -> impl Iterator<Item = &'a str> {
    Gdscheck::LOGGED_WORDS.into_iter().chain(GdsStats::LOGGED_WORDS)
}

/// What a service's line in syslog is kept for the formats' parsers by: a result, a counter, or a mount that failed.
pub(super) fn service_words<'a>() -> impl Iterator<Item = &'a str> {
    MEASUREMENT_WORDS.into_iter().chain(["posix="]).chain(MountFailure::INFO.markers.iter().copied())
}

/// The words that make a line worth parsing: one with cuFile's header, or any other.
fn gate_words(for_cufile: bool, messages: &MessageSet) -> Vec<&str> {
    let mut words: Vec<&str> = if for_cufile {
        LOUD_LEVELS.to_vec()
    } else {
        DRIVER_WORDS.into_iter().chain(service_words()).chain(console::clues()).collect()
    };
    let specs = messages.specs().filter(|spec| match spec.from {
        LogSource::Mount => false,
        LogSource::Kernel => !for_cufile,
        _ if for_cufile => spec.counts_when_verbose() && spec.class() != Some(MessageClass::Harmless),
        source => source != LogSource::Cufile,
    });
    let general = words.len();
    for spec in specs {
        // A driver's name is in many harmless lines, so it stands in only for a text that is short.
        let shortest = spec.text.iter().map(|text| text.len()).min().unwrap_or_default();
        let driver = spec.driver.as_ref().filter(|_| shortest < Search::LONG);
        for text in driver.map_or(&spec.text[..], std::slice::from_ref) {
            if !words[..general].iter().any(|word| text.contains(word)) {
                words.push(text);
            }
        }
    }
    words.sort_unstable();
    words.dedup();
    words
}

/// The lines of a stretch that hold any of its kind's words.
pub(super) fn lines_in(bytes: &[u8], kind: Kind, messages: &MessageSet) -> Vec<Range<usize>> {
    let Gates { of_cufile, of_reports, of_others, .. } = &messages.gates;
    if kind != Kind::Cufile {
        return of_others.get_or_init(|| Search::new(gate_words(false, messages))).lines_in(bytes);
    }
    let mut lines = of_cufile.get_or_init(|| Search::new(gate_words(true, messages))).lines_in(bytes);
    // The reports' words are common, and slow to search for. A process logs its reports as it starts or ends,
    // at INFO or among lines at that level, and most of a large log is far from any such line.
    if bytes.len() < SHORT_STRETCH || memmem::find(bytes, b"INFO ").is_some() {
        lines.extend(of_reports.get_or_init(|| Search::new(report_words())).lines_in(bytes));
        lines.sort_by_key(|line| line.start);
        lines.dedup();
    }
    lines
}

/// The last line of a stretch of cuFile's log, and the last ones near it at DEBUG and at TRACE. They show until
/// when and at what level a process ran that logs no message.
fn closing_lines(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let from = bytes.len().saturating_sub(CLOSING_BYTES);
    let levels = [b"] DEBUG ", b"] TRACE "].map(|level| Some(from + memmem::rfind(&bytes[from..], level)?));
    levels.into_iter().chain([bytes.len().checked_sub(1)]).flatten().map(|at| line_at(bytes, at))
}

/// The lines that are worth parsing, with the repeats among them counted.
pub(super) fn picked_in(bytes: &[u8], kind: Kind, messages: &MessageSet) -> Vec<Picked> {
    let mut lines = lines_in(bytes, kind, messages);
    if kind != Kind::Cufile {
        return lines.into_iter().map(|place| Picked { place, count: 1 }).collect();
    }
    for line in closing_lines(bytes) {
        if let Err(at) = lines.binary_search_by_key(&line.start, |other| other.start) {
            lines.insert(at, line);
        }
    }
    repeats::folded(bytes, lines, messages)
}

#[cfg(test)]
mod tests {
    use super::{Search, gate_words};
    use crate::rules::RuleSet;

    /// Each further group of short words costs one more pass over a log.
    #[test]
    fn the_short_words_fit_one_search() {
        let rules = RuleSet::load(Vec::new(), |_| Ok(())).unwrap();
        for for_cufile in [false, true] {
            let mut words = gate_words(for_cufile, &rules.messages);
            // Those of under four bytes have a search of their own in any case.
            words.retain(|word| (4..Search::LONG).contains(&word.len()));
            assert!(words.len() <= 32, "{words:?}");
        }
    }
}
