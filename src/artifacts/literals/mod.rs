//! Finds some hundred literals in a line, or in a large piece of a log.
//!
//! One Aho-Corasick automaton for them all takes milliseconds to build, and each of its steps waits
//! for a load from a table of megabytes. So the long literals and the short ones each have a search
//! that is quick to build and tests the text against a small table.

mod long;
mod short;

use std::ops::Range;

use memchr::{memchr, memrchr};

use long::Long;
use short::Short;

/// How many places are tested with one branch.
const BATCH: usize = 8;

/// Where one literal, by its index, starts.
type Occurrence = (usize, usize);

/// A wider stride is faster on a large text, and leaves more literals to the search for the short ones.
pub struct Literals<const STRIDE: usize = 4> {
    texts: Texts,
    long: Long<STRIDE>,
    short: Short,
}

/// All literals end to end, and the place of each in that.
struct Texts {
    joined: String,
    places: Vec<Range<usize>>,
}

impl Texts {
    fn new(literals: &[impl AsRef<str>]) -> Texts {
        let mut joined = String::with_capacity(literals.iter().map(|literal| literal.as_ref().len()).sum());
        let append = |literal: &str| {
            joined += literal;
            joined.len() - literal.len()..joined.len()
        };
        let places = literals.iter().map(AsRef::as_ref).map(append).collect();
        Texts { joined, places }
    }

    fn get(&self, literal: usize) -> &str {
        &self.joined[self.places[literal].clone()]
    }

    fn stands(&self, bytes: &[u8], (literal, start): Occurrence) -> bool {
        bytes[start..].starts_with(self.get(literal).as_bytes())
    }
}

impl<const STRIDE: usize> Literals<STRIDE> {
    /// The least length of a long literal.
    pub const LONG: usize = Long::<STRIDE>::MIN_LENGTH;

    pub fn new(literals: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let texts = Texts::new(&Vec::from_iter(literals));
        // So few that one vectorised search takes them all are found in one pass, and not in two.
        let count = texts.places.len();
        let (long, short): (Vec<_>, Vec<_>) =
            (0..count).partition(|at| count > short::GROUP && texts.get(*at).len() >= Self::LONG);
        Literals { long: Long::new(&long, &texts), short: Short::new(short, &texts), texts }
    }

    /// The index and the place of each occurrence, overlapping or not, in the order that they end.
    pub fn find(&self, line: &str) -> Vec<(usize, Range<usize>)> {
        let (bytes, mut found) = (line.as_bytes(), Vec::new());
        let mut add = |(literal, start): Occurrence| {
            found.push((literal, start..start + self.texts.places[literal].len()));
        };
        let mut from = 0;
        while let Some(at) = self.long.next_window(bytes, from) {
            self.long.at(bytes, at, &self.texts).for_each(&mut add);
            from = at + STRIDE;
        }
        self.short.for_each_in(line, &self.texts, add);
        found.sort_unstable_by_key(|(index, place)| (place.end, place.start, *index));
        found
    }

    /// The lines that hold any literal, in order and with their line feeds. No literal may span lines.
    pub fn lines_in(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        let mut add_line = |at: usize| {
            let line = line_at(bytes, at);
            lines.push(line.clone());
            line.end
        };
        let mut from = 0;
        while let Some(at) = self.long.next_window(bytes, from) {
            from = if self.long.at(bytes, at, &self.texts).next().is_some() {
                add_line(at)
            } else {
                at + STRIDE
            };
        }
        self.short.skip_through(bytes, &self.texts, add_line);
        lines.sort_by_key(|line| line.start);
        lines.dedup();
        lines
    }
}

/// The line that holds the byte at an offset, with its line feed.
pub fn line_at(bytes: &[u8], at: usize) -> Range<usize> {
    let start = memrchr(b'\n', &bytes[..at]).map_or(0, |feed| feed + 1);
    start..memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |gap| at + gap + 1)
}

#[cfg(test)]
mod tests {
    use aho_corasick::AhoCorasick;
    use proptest::prelude::*;

    use super::Literals;

    /// Some literals, and a text that is made of them and of pieces like them.
    fn literals_and_text() -> impl Strategy<Value = (Vec<String>, String)> {
        let pieces = prop::collection::vec((any::<prop::sample::Index>(), "[abé\n]{0,5}|-{40}"), 0..12);
        (prop::collection::vec("[abé]{1,20}", 1..160), pieces).prop_map(|(texts, pieces)| {
            let text = pieces.iter().map(|(index, gap)| format!("{}{gap}", index.get(&texts))).collect();
            (texts, text)
        })
    }

    proptest! {
        #[test]
        fn agrees_with_an_automaton((texts, text) in literals_and_text()) {
            let automaton = AhoCorasick::new(&texts).unwrap();
            let expected = automaton.find_overlapping_iter(&text);
            let mut expected: Vec<_> = expected.map(|found| (found.pattern().as_usize(), found.range())).collect();
            expected.sort_by_key(|(index, place)| (place.end, place.start, *index));
            prop_assert_eq!(<Literals>::new(texts).find(&text), expected);
        }

        #[test]
        fn finds_each_line_that_holds_a_literal((mut texts, text) in literals_and_text(), least in 1..16_usize) {
            texts.retain(|literal| literal.len() >= least);
            let holds_one = |line: &&str| texts.iter().any(|literal| line.contains(literal));
            let expected: Vec<_> = text.split_inclusive('\n').filter(holds_one).collect();
            let lines = Literals::<6>::new(&texts).lines_in(text.as_bytes());
            prop_assert_eq!(Vec::from_iter(lines.into_iter().map(|line| &text[line])), expected);
        }
    }
}
