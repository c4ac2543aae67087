//! The search for short literals. A line is tested at each place against a table of how they start. A large text
//! gets Aho-Corasick's vectorised search, which is slow to set up for a line, and fast only for a few dozen words.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

use super::{BATCH, Occurrence, Texts};

/// More literals than this in one vectorised search give it too many false candidates.
pub const GROUP: usize = 32;
/// With more such searches than this, the table is quicker in a large text too.
const MAX_GROUPS: usize = 2;
/// How many bytes of a literal either search looks at first.
const START: usize = 4;
/// A few hundred literals leave nearly all of these unused.
const SLOTS: usize = 1 << 14;

pub struct Short {
    /// The literals that have fewer than [`START`] bytes.
    tiny: Vec<usize>,
    /// Each of the others after its start, sorted.
    by_start: Vec<(u32, usize)>,
    /// Whether any of those starts falls in each slot.
    used: Box<[bool; SLOTS]>,
    groups: OnceLock<Vec<AhoCorasick>>,
}

fn start_of(bytes: &[u8]) -> Option<u32> {
    bytes.first_chunk().map(|start| u32::from_le_bytes(*start))
}

fn slot(start: u32) -> usize {
    (start.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOTS.ilog2())) as usize
}

impl Short {
    pub fn new(literals: Vec<usize>, texts: &Texts) -> Short {
        let (mut tiny, mut by_start, mut used) = (Vec::new(), Vec::new(), Box::new([false; SLOTS]));
        for literal in literals {
            match start_of(texts.get(literal).as_bytes()) {
                Some(start) => by_start.push((start, literal)),
                None => tiny.push(literal),
            }
        }
        by_start.iter().for_each(|(start, _)| used[slot(*start)] = true);
        by_start.sort_unstable();
        Short { tiny, by_start, used, groups: OnceLock::new() }
    }

    /// Reports every occurrence in a line.
    pub fn for_each_in(&self, line: &str, texts: &Texts, mut report: impl FnMut(Occurrence)) {
        let (bytes, mut from) = (line.as_bytes(), 0);
        while let Some(at) = self.next_start(bytes, from) {
            self.at(bytes, at, texts).for_each(&mut report);
            from = at + 1;
        }
        for literal in self.tiny.iter().filter(|literal| line.contains(texts.get(**literal))) {
            let places = (0..bytes.len()).map(|at| (*literal, at));
            places.filter(|occurrence| texts.stands(bytes, *occurrence)).for_each(&mut report);
        }
    }

    /// Reports where literals stand in a large text, in several passes. `report` returns where to go on.
    pub fn skip_through(&self, bytes: &[u8], texts: &Texts, mut report: impl FnMut(usize) -> usize) {
        let mut from = if self.has_too_many_groups() { 0 } else { bytes.len() };
        while let Some(at) = self.next_start(bytes, from) {
            from = if self.at(bytes, at, texts).next().is_some() { report(at) } else { at + 1 };
        }
        for group in self.groups.get_or_init(|| self.grouped(texts)) {
            let mut from = 0;
            while from < bytes.len()
                && let Some(found) = group.find(Input::new(bytes).range(from..))
            {
                from = report(found.start());
            }
        }
    }

    /// The first place from `from` on at which a literal that is not tiny may start.
    fn next_start(&self, bytes: &[u8], mut from: usize) -> Option<usize> {
        let may_start = |start: &[u8; START]| self.used[slot(u32::from_le_bytes(*start))];
        while let Some(batch) = bytes.get(from..)?.first_chunk::<{ BATCH + START - 1 }>()
            && !batch.array_windows().fold(false, |any, start| any | may_start(start))
        {
            from += BATCH;
        }
        bytes[from..].array_windows().position(may_start).map(|distance| from + distance)
    }

    /// The literals that stand at `at`, apart from the tiny ones.
    fn at(&self, bytes: &[u8], at: usize, texts: &Texts) -> impl Iterator<Item = Occurrence> {
        let start = start_of(&bytes[at..]);
        let rest = &self.by_start[self.by_start.partition_point(|(other, _)| Some(*other) < start)..];
        let alike = rest.iter().take_while(move |(other, _)| Some(*other) == start);
        alike
            .map(move |(_, literal)| (*literal, at))
            .filter(move |occurrence| texts.stands(bytes, *occurrence))
    }

    fn has_too_many_groups(&self) -> bool {
        self.by_start.len() > MAX_GROUPS * GROUP
    }

    /// A group is searched for by as many bytes as its shortest literal has. One literal of three
    /// would make the search for all its fellows three times slower, so the tiny ones are kept apart.
    fn grouped(&self, texts: &Texts) -> Vec<AhoCorasick> {
        let others = self.by_start.iter().filter(|_| !self.has_too_many_groups());
        let others = Vec::from_iter(others.map(|(_, literal)| *literal));
        // The vectorised search does the work, so the automaton behind it is the quickest to build.
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        let search = |group: &[usize]| {
            let built = builder.build(group.iter().map(|literal| texts.get(*literal)));
            built.expect("a few short literals are within every limit")
        };
        self.tiny.chunks(GROUP).chain(others.chunks(GROUP)).map(search).collect()
    }
}
