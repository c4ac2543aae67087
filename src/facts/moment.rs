//! The one ordering of observations in time.

use crate::artifacts::{Format, Origin};
use crate::placement::{Observations, Observed};
use crate::source::{ArtifactKind, Fact, FileName, Seen, Standing, Timestamp};

/// Processes of one job start within seconds of each other, and none is later than the rest.
const SAME_JOB_MILLIS: i64 = 5000;

/// When something was observed. The order is partial: most files carry no date.
#[derive(Debug, Clone, PartialEq)]
pub struct Moment {
    pub round: u32,
    pub file: FileName,
    pub lines: (u64, u64),
    /// Whether its place in the file is its place in time.
    pub in_sequence: bool,
    pub period: Option<(Timestamp, Timestamp)>,
}

impl Moment {
    pub fn is_before(&self, other: &Moment) -> bool {
        match (self.period, other.period) {
            _ if self.round != other.round => self.round < other.round,
            (Some((_, end)), Some((start, _))) => end.plus_millis(SAME_JOB_MILLIS) < start,
            _ if self.file == other.file => other.in_sequence && self.lines.1 < other.lines.0,
            _ => self.named_order().zip(other.named_order()).is_some_and(|(item, theirs)| item < theirs),
        }
    }

    /// 0 for a file that is named as the one before, and 1 for the one after.
    pub fn named_order(&self) -> Option<u8> {
        self.file.rsplit(|c: char| !c.is_ascii_alphabetic()).find_map(|word| {
            match &word.to_ascii_lowercase()[..] {
                "before" | "pre" | "old" => Some(0),
                "after" | "post" | "new" | "fixed" => Some(1),
                _ => None,
            }
        })
    }
}

impl<F> Observed<'_, F> {
    pub fn moment(&self) -> Moment {
        let Origin { file, first_line, last_line, in_session, time, .. } = self.origin;
        let period = time.map(|time| (time, time));
        Moment {
            round: self.round,
            file: file.clone(),
            lines: (*first_line, *last_line),
            in_sequence: *in_session && time.is_none(),
            period,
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
    // Comparing with the last few is enough for a transcript or a log, and keeps this linear.
    let last: Vec<Moment> = items.iter().rev().take(32).map(|(moment, _)| moment.clone()).collect();
    let is_current = |moment: &Moment| !last.iter().any(|other| moment.is_before(other));
    items.into_iter().filter(|(moment, _)| is_current(moment)).map(|(_, item)| item).collect()
}

/// The latest of some values. Where undated ones differ, the fact is disputed and cites both.
pub fn settle<T: PartialEq>(values: Vec<(Moment, Seen<T>)>, need: ArtifactKind) -> Fact<T> {
    let mut current = without_outdated(values).into_iter();
    let Some(first) = current.next() else { return Fact::Unknown(need) };
    match current.find(|other| other.value != first.value) {
        Some(other) => Fact::known(first.value, [first.span, other.span]).standing(Standing::Disputed),
        None => first.into(),
    }
}
