//! Finds every occurrence of some hundred literals in a line.
//!
//! An Aho-Corasick automaton for them takes milliseconds to build, and each of its steps waits for
//! a load from a table of megabytes. Here each position is tested on its own, by its next four
//! bytes, against a table that stays in the cache.

use std::ops::Range;

const PREFIX: usize = 4;
const SLOTS: usize = 1 << 14;
const BLOCK: usize = 2048;

pub struct Literals {
    texts: Vec<String>,
    /// Whether any literal has its prefix in a slot.
    is_used: Box<[bool; SLOTS]>,
    /// The slot and the index of each literal, sorted.
    by_slot: Vec<(usize, usize)>,
    /// The literals that are shorter than a prefix.
    short: Vec<usize>,
}

fn slot(prefix: [u8; PREFIX]) -> usize {
    (u32::from_le_bytes(prefix).wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOTS.ilog2())) as usize
}

impl Literals {
    pub fn new(texts: impl IntoIterator<Item = impl Into<String>>) -> Literals {
        let texts: Vec<String> = texts.into_iter().map(Into::into).collect();
        let (mut is_used, mut by_slot, mut short) = (Box::new([false; SLOTS]), Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            match text.as_bytes().first_chunk().copied().map(slot) {
                Some(slot) => {
                    is_used[slot] = true;
                    by_slot.push((slot, index));
                }
                None => short.push(index),
            }
        }
        by_slot.sort_unstable();
        Literals { texts, is_used, by_slot, short }
    }

    /// Where the first occurrence of any literal starts.
    pub fn first_in(&self, bytes: &[u8]) -> Option<usize> {
        let starts_at = |start: usize, slot: usize| {
            let from = self.by_slot.partition_point(|(item, _)| *item < slot);
            let mut candidates = self.by_slot[from..].iter().take_while(|(item, _)| *item == slot);
            candidates.any(|(_, index)| bytes[start..].starts_with(self.texts[*index].as_bytes()))
        };
        // Searching block by block keeps a frequent short literal from costing a search of all the rest.
        (0..bytes.len()).step_by(BLOCK).find_map(|from| {
            let block = &bytes[from..bytes.len().min(from + BLOCK + PREFIX - 1)];
            let mut slots = block.array_windows().map(|prefix| slot(*prefix)).enumerate();
            let long = slots.find(|(at, slot)| self.is_used[*slot] && starts_at(from + at, *slot));
            let short = self
                .short
                .iter()
                .filter_map(|index| memchr::memmem::find(block, self.texts[*index].as_bytes()));
            short.filter(|at| *at < BLOCK).chain(long.map(|(at, _)| at)).min().map(|at| from + at)
        })
    }

    /// The index and the place of each occurrence, overlapping or not, in the order that they end.
    pub fn find(&self, line: &str) -> Vec<(usize, Range<usize>)> {
        let mut found = Vec::new();
        let mut test = |index: usize, start: usize| {
            let text = self.texts[index].as_bytes();
            if line.as_bytes()[start..].starts_with(text) {
                found.push((index, start..start + text.len()));
            }
        };
        for (start, prefix) in line.as_bytes().array_windows().enumerate() {
            let slot = slot(*prefix);
            if self.is_used[slot] {
                let from = self.by_slot.partition_point(|(item, _)| *item < slot);
                let candidates = self.by_slot[from..].iter().take_while(|(item, _)| *item == slot);
                candidates.for_each(|(_, index)| test(*index, start));
            }
        }
        for &index in self.short.iter().filter(|index| line.contains(&self.texts[**index])) {
            (0..line.len()).for_each(|start| test(index, start));
        }
        found.sort_unstable_by_key(|(index, place)| (place.end, place.start, *index));
        found
    }
}

#[cfg(test)]
mod tests {
    use aho_corasick::AhoCorasick;
    use proptest::prelude::*;

    use super::Literals;

    proptest! {
        #[test]
        fn agrees_with_an_automaton(
            texts in prop::collection::vec("[abé]{1,6}", 0..30),
            line in "[abé]{0,60}",
        ) {
            let automaton = AhoCorasick::new(&texts).unwrap();
            let expected = automaton.find_overlapping_iter(&line);
            let expected: Vec<_> = expected.map(|found| (found.pattern().as_usize(), found.range())).collect();
            let (literals, first) = (Literals::new(texts), expected.iter().map(|(_, place)| place.start).min());
            prop_assert_eq!(literals.find(&line), expected);
            // The line then lies across the end of a block.
            let lead = "-".repeat(super::BLOCK - 20);
            prop_assert_eq!(literals.first_in((lead.clone() + &line).as_bytes()), first.map(|at| lead.len() + at));
        }
    }
}
