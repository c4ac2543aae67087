//! The search for long literals. One covers several whole windows of [`GRAM`] bytes wherever it stands,
//! and so is found by testing only every `STRIDE`th window.

use super::{BATCH, Occurrence, Texts};

const GRAM: usize = 8;
/// As bits they fit a core's fastest cache, and the built-in messages use fewer than one in a hundred.
const SLOTS: usize = 1 << 18;
/// Common words are windows of some literal too, so a slot that is in use has to be looked up quickly.
const BUCKETS: usize = 1 << 11;

pub struct Long<const STRIDE: usize> {
    /// A bit for each slot in which a window of `grams` falls.
    used: Box<[u64; SLOTS / 64]>,
    /// `STRIDE` consecutive windows of each long literal, sorted by their buckets.
    grams: Vec<Gram>,
    /// Where each bucket starts in `grams`, and then where the last one ends.
    buckets: Vec<u32>,
}

/// One window of a long literal.
#[derive(Clone, Copy, Default)]
struct Gram {
    bytes: u64,
    literal: u32,
    offset: u32,
}

fn slot(window: u64) -> usize {
    (window.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
}

fn bucket(window: u64) -> usize {
    slot(window) % BUCKETS
}

/// Some windows in the order of their buckets, and where each bucket starts among them.
fn by_bucket(grams: impl Iterator<Item = Gram> + Clone) -> (Vec<Gram>, Vec<u32>) {
    let mut starts = vec![0; BUCKETS + 1];
    grams.clone().for_each(|gram| starts[bucket(gram.bytes)] += 1);
    (0..BUCKETS).for_each(|at| starts[at + 1] += starts[at]);
    // Each entry is now the end of its bucket, and filling the bucket from there leaves it at the start.
    let mut sorted = vec![Gram::default(); starts[BUCKETS] as usize];
    for gram in grams {
        let start = &mut starts[bucket(gram.bytes)];
        *start -= 1;
        sorted[*start as usize] = gram;
    }
    (sorted, starts)
}

impl<const STRIDE: usize> Long<STRIDE> {
    /// The least length at which a literal holds a whole window, wherever the windows start.
    pub const MIN_LENGTH: usize = GRAM + STRIDE - 1;

    pub fn new(literals: &[usize], texts: &Texts) -> Self {
        let (grams, buckets) = by_bucket(literals.iter().flat_map(|literal| Self::grams_of(*literal, texts)));
        let mut used = Box::new([0; SLOTS / 64]);
        for gram in &grams {
            used[slot(gram.bytes) / 64] |= 1 << (slot(gram.bytes) % 64);
        }
        Long { used, grams, buckets }
    }

    /// Messages begin alike, as with `Failed to`, so a literal's windows are taken from its middle.
    fn grams_of(literal: usize, texts: &Texts) -> impl Iterator<Item = Gram> + Clone {
        let text = texts.get(literal).as_bytes();
        let first = (text.len() - Self::MIN_LENGTH) / 2;
        (first..first + STRIDE).zip(text[first..].array_windows()).map(move |(offset, window)| Gram {
            bytes: u64::from_le_bytes(*window),
            literal: literal as u32,
            offset: offset as u32,
        })
    }

    /// The first of every `STRIDE`th window from `from` on that may be one of a long literal.
    pub fn next_window(&self, bytes: &[u8], from: usize) -> Option<usize> {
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
    pub fn at(&self, bytes: &[u8], at: usize, texts: &Texts) -> impl Iterator<Item = Occurrence> {
        let window = bytes[at..].first_chunk().map_or(0, |gram| u64::from_le_bytes(*gram));
        let alike = self.grams
            [self.buckets[bucket(window)] as usize..self.buckets[bucket(window) + 1] as usize]
            .iter();
        alike
            .filter(move |gram| gram.bytes == window)
            .filter_map(move |gram| Some((gram.literal as usize, at.checked_sub(gram.offset as usize)?)))
            .filter(move |occurrence| texts.stands(bytes, *occurrence))
    }
}
