//! Gathers the lines that were picked from a streamed log, so that they get the repairs of a small one.
//!
//! A wrapped line is of two stretches, and neither half need hold a word that the search knows. So the lines
//! on both sides of each seam between a log and plain text are picked too, and so are the rows of folded text.

use std::ops::Range;

use memchr::memchr_iter;

use super::repeats::Picked;
use super::stretch::Kind;
use crate::bundle::decode_line;
use crate::sections::{self, Line};

/// A batch of this many bytes is ready to be read.
const BATCH: usize = 64 << 10;
/// How many plain lines after a logged one may be the rest of it.
const MAX_REST: usize = 4;

/// What is known of a line beside its text.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub number: u64,
    pub kind: Kind,
    /// How many like lines it stands for, itself included.
    pub count: u64,
}

#[derive(Default)]
pub(super) struct Picks {
    text: String,
    lines: Vec<(Pick, Range<usize>)>,
}

impl Picks {
    /// Adds the `picked` lines of a stretch whose first line has the number `first`.
    pub fn add(&mut self, kind: Kind, bytes: &[u8], first: u64, mut picked: Vec<Picked>) {
        if kind == Kind::Plain {
            picked.extend(folded_lines(bytes));
            picked.sort_by_key(|line| line.place.start);
            picked.dedup_by_key(|line| line.place.start);
        }
        let (mut done, mut number) = (0, first);
        for Picked { place, count } in picked {
            number += memchr_iter(b'\n', &bytes[done..place.start]).count() as u64;
            done = place.end;
            self.push(Pick { number, kind, count }, &bytes[place]);
            number += 1;
        }
    }

    /// Adds a logged line, and the start of the plain text that follows it.
    pub fn add_seam(&mut self, logged: Pick, line: &[u8], plain: &[u8]) {
        self.push(logged, line);
        let rest = plain.split_inclusive(|byte| *byte == b'\n').take(MAX_REST);
        for (number, line) in (logged.number + 1..).zip(rest) {
            self.push(Pick { number, kind: Kind::Plain, count: 1 }, line);
        }
    }

    /// Adds a line, unless it is there already.
    fn push(&mut self, pick: Pick, bytes: &[u8]) {
        if self.lines.last().is_none_or(|(last, _)| last.number < pick.number) {
            let start = self.text.len();
            self.text.push_str(decode_line(bytes).trim_end_matches(['\r', '\n']));
            self.lines.push((pick, start..self.text.len()));
        }
    }

    /// Takes what was gathered, if that is a batch. It must not be asked between a log and plain text.
    pub fn take_batch(&mut self) -> Option<Picks> {
        let empty = || Picks { text: String::with_capacity(2 * BATCH), ..Picks::default() };
        (self.text.len() >= BATCH).then(|| std::mem::replace(self, empty()))
    }

    /// The lines without their prefixes, and with those that were folded at a column made whole.
    pub fn repaired(&self) -> Vec<(Pick, Line<'_>)> {
        let lines = self.lines.iter().map(|(pick, place)| peeled(pick.number, &self.text[place.clone()]));
        let mut picks = self.lines.iter().map(|(pick, _)| *pick);
        let whole = sections::rejoin(lines.collect()).into_iter();
        whole.filter_map(|line| Some((picks.find(|pick| pick.number == line.number)?, line))).collect()
    }
}

/// The rows of each line of plain text that may have been folded at a column.
fn folded_lines(bytes: &[u8]) -> Vec<Picked> {
    let rows = || {
        let ends = memchr_iter(b'\n', bytes).map(|feed| feed + 1);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
    };
    let width_of = |row: &Range<usize>| row.len() - 1 - usize::from(bytes[row.clone()].ends_with(b"\r\n"));
    let Some(width) = sections::likely_fold(rows().map(|row| width_of(&row))) else { return Vec::new() };
    let mut follows_full = false;
    let is_part =
        |row: &Range<usize>| std::mem::replace(&mut follows_full, width_of(row) == width) || follows_full;
    rows().filter(is_part).map(|place| Picked { place, count: 1 }).collect()
}

/// All that stands on a line is read, since an error may lie between two updates of a progress bar.
fn peeled(number: u64, text: &str) -> Line<'_> {
    let mut line = Line::new(number, text);
    sections::peel_alone(&mut line);
    line.text.clone_from(&line.raw);
    line
}
