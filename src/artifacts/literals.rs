//! Finds some hundred literals in a line, or in a large piece of a log.
//!
//! One Aho-Corasick automaton for them all takes milliseconds to build, and each of its steps waits
//! for a load from a table of megabytes. Its vectorised search is fast only for a few dozen words.
//! So only the short literals go to that, and only in a large text: in a line, setting it up costs more than
//! testing each byte against a table. A long one covers several whole windows of [`GRAM`] bytes
//! wherever it stands, and is found by testing every `STRIDE`th window against a small table.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use memchr::{memchr, memrchr};

const GRAM: usize = 8;
/// As bits they fit a core's fastest cache, and the built-in messages use fewer than one in a hundred.
const SLOTS: usize = 1 << 18;
/// Common words are windows of some literal too, so a slot that is in use has to be looked up quickly.
const BUCKETS: usize = 1 << 11;
/// More short literals than this in one vectorised search give it too many false candidates.
const GROUP: usize = 32;
/// The most bytes of a literal that the vectorised search looks at.
const FINGERPRINT: usize = 4;

/// A wider stride is faster on a large text, and leaves more literals to the search for the short ones.
pub struct Literals<const STRIDE: usize = 4> {
    /// All literals end to end, and the place of each in that.
    joined: String,
    places: Vec<Range<usize>>,
    /// A bit for each slot in which a window of `grams` falls.
    used: Box<[u64; SLOTS / 64]>,
    /// `STRIDE` consecutive windows of each long literal, sorted by their buckets.
    grams: Vec<Gram>,
    /// Where each bucket starts in `grams`, and then where the last one ends.
    buckets: Vec<u32>,
    /// The other literals, sorted by their texts.
    short: Vec<usize>,
    /// For each byte, the first four places in a short literal at which it can stand, in eight classes of
    /// literal: a byte for each place, and in that a bit for each class. Past its end a literal takes any byte.
    starts: [u32; 256],
    /// The searches of a large text for the short literals.
    groups: OnceLock<Vec<AhoCorasick>>,
}

/// One window of a long literal.
#[derive(Clone, Copy, Default)]
struct Gram {
    bytes: u64,
    literal: u32,
    offset: u32,
}

/// Where one literal, by its index, starts.
type Occurrence = (usize, usize);

fn slot(window: u64) -> usize {
    (window.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
}

fn bucket(window: u64) -> usize {
    slot(window) % BUCKETS
}

/// Some windows in the order of their buckets, and where each bucket starts among them.
fn by_bucket(grams: &[Gram]) -> (Vec<Gram>, Vec<u32>) {
    let mut starts = vec![0; BUCKETS + 1];
    grams.iter().for_each(|gram| starts[bucket(gram.bytes)] += 1);
    (0..BUCKETS).for_each(|at| starts[at + 1] += starts[at]);
    // Each entry is now the end of its bucket, and filling the bucket from there leaves it at the start.
    let mut sorted = vec![Gram::default(); grams.len()];
    for gram in grams {
        let start = &mut starts[bucket(gram.bytes)];
        *start -= 1;
        sorted[*start as usize] = *gram;
    }
    (sorted, starts)
}

impl<const STRIDE: usize> Literals<STRIDE> {
    /// The least length at which a literal holds a whole window, wherever the windows start.
    pub const LONG: usize = GRAM + STRIDE - 1;

    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut joined, mut places) = (String::new(), Vec::new());
        for text in texts {
            places.push(joined.len()..joined.len() + text.as_ref().len());
            joined += text.as_ref();
        }
        let text = |at: usize| &joined.as_bytes()[places[at].clone()];
        // So few that one vectorised search takes them all are found in one pass, and not in two.
        let (long, mut short): (Vec<_>, Vec<_>) =
            (0..places.len()).partition(|at| places.len() > GROUP && text(*at).len() >= Self::LONG);
        let (mut used, mut grams) = (Box::new([0; SLOTS / 64]), Vec::with_capacity(long.len() * STRIDE));
        for literal in long {
            // Messages begin alike, as with `Failed to`, so the windows are taken from the middle.
            let first = (text(literal).len() - Self::LONG) / 2;
            for (offset, window) in (first..first + STRIDE).zip(text(literal)[first..].array_windows()) {
                let bytes = u64::from_le_bytes(*window);
                used[slot(bytes) / 64] |= 1 << (slot(bytes) % 64);
                grams.push(Gram { bytes, literal: literal as u32, offset: offset as u32 });
            }
        }
        let (grams, buckets) = by_bucket(&grams);
        short.sort_by_key(|at| text(*at));
        let mut starts = [0; 256];
        for (rank, literal) in short.iter().enumerate() {
            for place in 0..FINGERPRINT {
                let bytes =
                    text(*literal).get(place).map_or(0..=255, |byte| usize::from(*byte)..=usize::from(*byte));
                starts[bytes].iter_mut().for_each(|bits| *bits |= 1 << (8 * place + rank * 8 / short.len()));
            }
        }
        Literals { joined, places, used, grams, buckets, short, starts, groups: OnceLock::new() }
    }

    fn text(&self, literal: usize) -> &[u8] {
        &self.joined.as_bytes()[self.places[literal].clone()]
    }

    /// The index and the place of each occurrence, overlapping or not, in the order that they end.
    pub fn find(&self, line: &str) -> Vec<(usize, Range<usize>)> {
        let (bytes, mut found) = (line.as_bytes(), Vec::new());
        let mut add = |(literal, start): Occurrence| {
            found.push((literal, start..start + self.places[literal].len()));
        };
        let mut from = 0;
        while let Some(at) = self.next_window(bytes, from) {
            self.long_at(bytes, at).for_each(&mut add);
            from = at + STRIDE;
        }
        // Each byte of this has the classes that the text so far fits up to that place.
        let mut fitting = 0u32;
        for (at, byte) in bytes.iter().enumerate() {
            fitting = (fitting << 8 | 0xff) & self.starts[usize::from(*byte)];
            if fitting >> 24 != 0 {
                self.short_at(bytes, at + 1 - FINGERPRINT).for_each(&mut add);
            }
        }
        for start in bytes.len().saturating_sub(FINGERPRINT - 1)..bytes.len() {
            if fitting >> (8 * (bytes.len() - 1 - start)) & 0xff != 0 {
                self.short_at(bytes, start).for_each(&mut add);
            }
        }
        found.sort_unstable_by_key(|(index, place)| (place.end, place.start, *index));
        found
    }

    /// The short literals that start at `at`.
    fn short_at(&self, bytes: &[u8], at: usize) -> impl Iterator<Item = Occurrence> {
        let first = self.short.partition_point(move |literal| self.text(*literal).first() < bytes.get(at));
        let alike = self.short[first..]
            .iter()
            .take_while(move |literal| self.text(**literal).first() == bytes.get(at));
        alike.map(move |literal| (*literal, at)).filter(move |occurrence| self.stands(bytes, *occurrence))
    }

    /// A group is searched for by as many bytes as its shortest literal has. One literal of three
    /// would make the search for all its fellows three times slower, so those are kept apart.
    fn grouped(&self) -> Vec<AhoCorasick> {
        let mut short = Vec::from_iter(self.short.iter().map(|literal| self.text(*literal)));
        short.sort_by_key(|text| text.len());
        let (tiny, others) = short.split_at(short.partition_point(|text| text.len() < FINGERPRINT));
        // The vectorised search does the work, so the automaton behind it is the quickest to build.
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        let groups = tiny.chunks(GROUP).chain(others.chunks(GROUP));
        groups
            .map(|texts| builder.build(texts).expect("a few short literals are within every limit"))
            .collect()
    }

    /// The lines that hold any literal, in order and with their line feeds. No literal may span lines.
    pub fn lines_in(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        let mut add_line = |at: usize| {
            let start = memrchr(b'\n', &bytes[..at]).map_or(0, |feed| feed + 1);
            let end = memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |gap| at + gap + 1);
            lines.push(start..end);
            end
        };
        let mut from = 0;
        while let Some(at) = self.next_window(bytes, from) {
            from = if self.long_at(bytes, at).next().is_some() { add_line(at) } else { at + STRIDE };
        }
        for group in self.groups.get_or_init(|| self.grouped()) {
            let mut from = 0;
            while let Some(found) = group.find(Input::new(bytes).range(from..)).filter(|_| from < bytes.len())
            {
                from = add_line(found.start());
            }
        }
        lines.sort_by_key(|line| line.start);
        lines.dedup();
        lines
    }

    /// The first of every `STRIDE`th window from `from` on that may be one of a long literal.
    fn next_window(&self, bytes: &[u8], from: usize) -> Option<usize> {
        /// How many windows are tested with one branch.
        const BATCH: usize = 8;
        // Only the lowest bit counts. Masking it once for a whole batch saves a step for each window.
        let bits = |window: &[u8]| {
            let slot = slot(window.first_chunk().map_or(0, |gram| u64::from_le_bytes(*gram)));
            self.used[slot / 64] >> (slot % 64)
        };
        let mut at = Some(from).filter(|_| !self.grams.is_empty())?;
        loop {
            while let Some(batch) = bytes.get(at..)?.get(..(BATCH - 1) * STRIDE + GRAM)
                && (0..BATCH).fold(0, |any, step| any | bits(&batch[step * STRIDE..])) & 1 == 0
            {
                at += BATCH * STRIDE;
            }
            for _ in 0..BATCH {
                if bits(bytes.get(at..at + GRAM)?) & 1 == 1 {
                    return Some(at);
                }
                at += STRIDE;
            }
        }
    }

    /// The long literals that have one of their windows at `at`.
    fn long_at(&self, bytes: &[u8], at: usize) -> impl Iterator<Item = Occurrence> {
        let window = bytes[at..].first_chunk().map_or(0, |gram| u64::from_le_bytes(*gram));
        let alike = self.grams
            [self.buckets[bucket(window)] as usize..self.buckets[bucket(window) + 1] as usize]
            .iter();
        alike
            .filter(move |gram| gram.bytes == window)
            .filter_map(move |gram| Some((gram.literal as usize, at.checked_sub(gram.offset as usize)?)))
            .filter(move |occurrence| self.stands(bytes, *occurrence))
    }

    fn stands(&self, bytes: &[u8], (literal, start): Occurrence) -> bool {
        bytes[start..].starts_with(self.text(literal))
    }
}

#[cfg(test)]
mod tests {
    use aho_corasick::AhoCorasick;
    use proptest::prelude::*;

    use super::Literals;

    /// Some literals, and a text that is made of them and of pieces like them.
    fn literals_and_text() -> impl Strategy<Value = (Vec<String>, String)> {
        let pieces = prop::collection::vec((any::<prop::sample::Index>(), "[abé\n]{0,5}|-{40}"), 0..12);
        (prop::collection::vec("[abé]{1,20}", 1..70), pieces).prop_map(|(texts, pieces)| {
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
