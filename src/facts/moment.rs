//! The one ordering of observations in time.
//!
//! The order is partial, because most files carry no date. Whatever asks "which came later?"
//! asks [`Moment::order`], and the order of a list or of the alphabet never answers.

use std::collections::{BTreeMap, BTreeSet};

use crate::artifacts::{Format, ManifestRow, Origin};
use crate::placement::{Observations, Observed};
use crate::source::{ArtifactKind, Fact, FileName, Seen, Standing, Timestamp};

/// Processes of one job start within seconds of each other, and none is later than the rest.
const SAME_JOB_MILLIS: i64 = 5000;

/// Whether something logged at `later` is too late to be of the job that logged at `earlier`.
pub fn is_of_later_job(earlier: Timestamp, later: Timestamp) -> bool {
    earlier.plus_millis(SAME_JOB_MILLIS) < later
}

/// How one moment stands to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Before,
    After,
    /// They overlap, or nothing shows which came first.
    Unordered,
}

/// When something was observed, by each clock that the bundle has for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Moment {
    pub round: u32,
    /// The first round that it may be of.
    earliest_round: u32,
    pub file: FileName,
    pub lines: (u64, u64),
    pub timing: Timing,
    /// The first and last time that a log gives for it.
    pub period: Option<(Timestamp, Timestamp)>,
    /// Boxed, since a bundle can have hundreds of thousands of moments and few have this.
    collected_at: Option<Box<ManifestRow>>,
    /// What its folders and its file are named as, outermost first.
    labels: Box<[Label]>,
}

/// What an observation's position says about its time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    /// It happened at or before its position, like the lines of a log that a command prints.
    AtOrBefore,
    /// It happened at its position in its file, like the output of a command in a session.
    AtPosition,
    /// It is a test that ran at its position, and so also after all that a collector had gathered
    /// by then. This is not said of a collector's other files: they are one view of one machine,
    /// and none of them outdates another.
    Tested,
}

/// A word in a name that puts a file on one side of a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Before,
    After,
}

impl Moment {
    pub fn order(&self, other: &Moment) -> Order {
        match (self.is_before(other), other.is_before(self)) {
            (true, false) => Order::Before,
            (false, true) => Order::After,
            _ => Order::Unordered,
        }
    }

    /// Whether this is known to have ended before `other` began. The first clock that both have decides.
    pub fn is_before(&self, other: &Moment) -> bool {
        if self.round < other.earliest_round || other.round < self.earliest_round {
            return self.round < other.round;
        }
        if let (Some((_, end)), Some((start, _))) = (self.period, other.period) {
            return is_of_later_job(end, start);
        }
        if self.file == other.file {
            return other.timing != Timing::AtOrBefore && self.lines.1 < other.lines.0;
        }
        if let (Some(ours), Some(theirs)) = (&self.collected_at, &other.collected_at)
            && ours.manifest == theirs.manifest
        {
            return other.timing == Timing::Tested && ours.row < theirs.row;
        }
        self.labels.iter().zip(&other.labels).find(|(a, b)| a != b).is_some_and(|(a, b)| a < b)
    }

    fn start(&self) -> (Option<Timestamp>, u64) {
        (self.period.map(|(start, _)| start), self.lines.0)
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The words of its file's name, without those that give an order.
    pub fn subject(&self) -> BTreeSet<&str> {
        let name = self.file.rsplit('/').next().unwrap_or(&self.file);
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| label_of(word).is_none()).collect()
    }

    pub fn with_timing(self, timing: Timing) -> Moment {
        Moment { timing, ..self }
    }

    /// A part of the same file, with the times that a log gives for it.
    pub fn narrowed(&self, lines: (u64, u64), period: Option<(Timestamp, Timestamp)>) -> Moment {
        Moment { lines, period, ..self.clone() }
    }
}

/// The last word in a folder's or a file's name that gives an order.
fn label_of(name: &str) -> Option<Label> {
    let is_any = |word: &str, words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let mut words = name.rsplit(|c: char| !c.is_ascii_alphabetic());
    // `old-node` and `new-node` are two machines, and not two times.
    let names_machine = words.clone().any(|word| is_any(word, &["node", "host", "server", "cluster"]));
    words.find_map(|word| {
        if names_machine && is_any(word, &["old", "new"]) {
            None
        } else if is_any(word, &["before", "pre", "old"]) {
            Some(Label::Before)
        } else {
            is_any(word, &["after", "post", "new", "fixed"]).then_some(Label::After)
        }
    })
}

impl<F> Observed<'_, F> {
    pub fn moment(&self) -> Moment {
        let Origin { file, first_line, last_line, command, time, collected_at, .. } = self.origin;
        Moment {
            round: self.round,
            earliest_round: self.earliest_round,
            file: file.clone(),
            lines: (*first_line, *last_line),
            timing: if command.is_some() && time.is_none() { Timing::AtPosition } else { Timing::AtOrBefore },
            period: time.map(|time| (time, time)),
            collected_at: collected_at.clone().map(Box::new),
            labels: file.split('/').filter_map(label_of).collect(),
        }
    }
}

impl<'a> Observations<'a> {
    /// The artifacts of a format that no other of that format is known to follow.
    pub fn current<F: Format>(&self) -> Vec<Observed<'a, F>> {
        without_outdated(self.all::<F>().map(|observed| (observed.moment(), observed)).collect())
    }

    /// Each value that artifacts of a format show, with its moment.
    pub fn dated<F: Format, T>(&self, pick: impl Fn(&'a F) -> Option<Seen<T>>) -> Vec<(Moment, Seen<T>)> {
        self.all::<F>().filter_map(|observed| Some((observed.moment(), pick(observed.model)?))).collect()
    }

    /// The latest value that artifacts of a format show.
    pub fn latest<F: Format, T: PartialEq>(&self, pick: impl Fn(&'a F) -> Option<Seen<T>>) -> Fact<T> {
        settle(self.dated(pick), F::KIND)
    }
}

/// Drops each item that another is known to follow.
pub fn without_outdated<T>(items: Vec<(Moment, T)>) -> Vec<T> {
    if items.len() < 2 {
        return items.into_iter().map(|(_, item)| item).collect();
    }
    let by_file = last_of_each_file(items.iter().map(|(moment, _)| moment));
    let of_any_file = last_of_like_files(by_file.values().flatten().copied());
    let is_current = |(moment, _): &(Moment, T)| {
        by_file[&moment.file].iter().chain(&of_any_file).all(|other| moment.order(other) != Order::Before)
    };
    let flags = Vec::from_iter(items.iter().map(is_current));
    items.into_iter().zip(flags).filter_map(|((_, item), is_current)| is_current.then_some(item)).collect()
}

/// The last moment of each file by each of its clocks. Whatever another moment of the file follows, one of
/// these follows too, so comparing with them alone is linear in the length of a transcript or a log.
fn last_of_each_file<'m>(
    moments: impl Iterator<Item = &'m Moment>,
) -> BTreeMap<&'m FileName, Vec<&'m Moment>> {
    let clock = |moment: &Moment| (moment.round, moment.timing, moment.period.is_some());
    let mut by_file: BTreeMap<&FileName, Vec<&Moment>> = BTreeMap::new();
    for moment in moments {
        let last = by_file.entry(&moment.file).or_default();
        match last.iter_mut().find(|kept| clock(kept) == clock(moment)) {
            Some(kept) => *kept = std::cmp::max_by_key(*kept, moment, |moment| moment.start()),
            None => last.push(moment),
        }
    }
    by_file
}

/// Of the files' last moments that another file can tell apart only by their times, the latest two. One of
/// two is always of another file, and a folder of thousands of snapshots comes to a few.
fn last_of_like_files<'m>(last: impl Iterator<Item = &'m Moment>) -> Vec<&'m Moment> {
    let mut alike: BTreeMap<_, Vec<&Moment>> = BTreeMap::new();
    for moment in last {
        let Moment { round, earliest_round, timing, period, collected_at, labels, .. } = moment;
        let row = collected_at.as_ref().map(|at| (&at.manifest, at.row));
        let latest = alike.entry((round, earliest_round, timing, period.is_some(), row, labels)).or_default();
        latest.push(moment);
        latest.sort_by_key(|moment| std::cmp::Reverse(moment.start()));
        latest.truncate(2);
    }
    alike.into_values().flatten().collect()
}

/// The latest of some values. Where undated ones differ, the fact is disputed and cites both.
pub fn settle<T: PartialEq>(values: Vec<(Moment, Seen<T>)>, need: ArtifactKind) -> Fact<T> {
    let mut current = without_outdated(values);
    // The lines themselves choose the value of a disputed fact, so that the files' names do not.
    if current.iter().any(|seen| seen.value != current[0].value) {
        current.sort_by(|a, b| b.span.text().trim().cmp(a.span.text().trim()));
    }
    let mut current = current.into_iter();
    let Some(first) = current.next() else { return Fact::Unknown(need) };
    match current.find(|other| other.value != first.value) {
        Some(other) => Fact::known(first.value, [first.span, other.span]).standing(Standing::Disputed),
        None => first.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(file: &str, line: u64) -> Moment {
        Moment {
            round: 0,
            earliest_round: 0,
            file: file.into(),
            lines: (line, line),
            timing: Timing::AtPosition,
            period: None,
            collected_at: None,
            labels: file.split('/').filter_map(label_of).collect(),
        }
    }

    fn during(start: u8, end: u8) -> Moment {
        let time = |minute| Timestamp::new((2026, 2, 3), (9, minute, 0)).unwrap();
        at("log", 1).narrowed((1, 1), Some((time(start), time(end))))
    }

    #[test]
    fn words_in_names_give_an_order_and_the_alphabet_does_not() {
        assert_eq!(at("z-before.txt", 1).order(&at("a-after.txt", 1)), Order::Before);
        assert_eq!(at("after/stats-before", 1).order(&at("before/stats-after", 1)), Order::After);
        assert_eq!(at("a.txt", 1).order(&at("b.txt", 9)), Order::Unordered);
    }

    #[test]
    fn a_log_that_is_printed_last_may_have_been_written_first() {
        assert_eq!(at("t", 1).order(&at("t", 9)), Order::Before);
        assert_eq!(at("t", 1).order(&at("t", 9).with_timing(Timing::AtOrBefore)), Order::Unordered);
    }

    #[test]
    fn processes_that_overlap_have_no_order() {
        assert_eq!(during(0, 10).order(&during(5, 20)), Order::Unordered);
        assert_eq!(during(0, 4).order(&during(5, 20)), Order::Before);
    }

    #[test]
    fn one_later_file_among_many_outdates_the_others() {
        let logs = (0..50).map(|n| (Moment { file: format!("log{n}").into(), ..during(n, n) }, n));
        assert_eq!(without_outdated(logs.collect()), [49]);
        let snapshots =
            (0..50).map(|n| (at(&format!("{n}-{}", if n == 7 { "after" } else { "before" }), 1), n));
        assert_eq!(without_outdated(snapshots.collect()), [7]);
    }

    #[test]
    fn any_number_of_other_files_leaves_a_session_in_order() {
        let others = (0..100).map(|n| (at(&format!("other{n}"), 1), "other"));
        let items = [(at("a", 1), "first"), (at("a", 5), "second")].into_iter().chain(others).collect();
        assert_eq!(without_outdated(items)[..2], ["second", "other"]);
    }
}
