//! Has a scanner for each host and writer of a streamed log, and bounds what they keep together.

use std::collections::BTreeMap;

use super::runs::Hit;
use super::scan::Scanner;
use crate::artifacts::Reader;
use crate::sections::Writer;
use crate::source::MessageId;

const MAX_HOSTS: usize = 4096;
/// Ranks are of one scope, where all that they log is weighed. Further ones are told apart by their pids.
const MAX_RANKS: usize = 512;
/// Past this many tallies and runs, which is more than one host's log comes to, the scanners merge older runs.
const ROOM: usize = 8192;
/// Past this many even then, only the first lines with each message are still read.
const MAX_KEPT: usize = 16_384;
const LINES_WHEN_FULL: u8 = 8;

/// The host and the writer that a line names.
pub(super) type Source = (Option<String>, Option<Writer>);

#[derive(Default)]
pub(super) struct Scanners<'a> {
    by_source: BTreeMap<Source, Scanner<'a>>,
    /// How much they kept when their runs were last merged.
    merged_size: usize,
    quota: Quota,
}

/// Decides which lines are read once the scanners are full.
#[derive(Default)]
pub(super) struct Quota {
    /// The line at which they became full.
    full_at: Option<u64>,
    /// How many lines have had each message since then, or none that is declared.
    used: BTreeMap<Option<MessageId>, u8>,
}

impl Quota {
    /// Whether a line with these hits is read.
    pub fn admits(&mut self, hits: &[Hit]) -> bool {
        if self.full_at.is_none() {
            return true;
        }
        let used = self.used.entry(hits.last().map(|hit| hit.message)).or_default();
        *used = used.saturating_add(1);
        *used <= LINES_WHEN_FULL
    }
}

impl<'a> Scanners<'a> {
    /// The scanner of a source, with the quota that all share.
    pub fn of(&mut self, mut source: Source, out: &Reader<'a>) -> (&mut Scanner<'a>, &mut Quota) {
        if self.by_source.len() >= MAX_RANKS && !self.by_source.contains_key(&source) {
            source.1.take_if(|writer| matches!(writer, Writer::Rank(_)));
        }
        if self.by_source.len() >= MAX_HOSTS && !self.by_source.contains_key(&source) {
            source = (None, None);
        }
        let scanner = self.by_source.entry(source).or_insert_with(|| Scanner::new(out.file(), out.messages));
        (scanner, &mut self.quota)
    }

    /// Makes room if the lines up to this one have taken too much.
    pub fn review(&mut self, line: u64) {
        if self.size() > ROOM.max(self.merged_size + ROOM / 4) {
            while self.size() > ROOM / 2 && self.merge_older_runs() {}
            self.merged_size = self.size();
        }
        if self.merged_size > MAX_KEPT {
            self.quota.full_at.get_or_insert(line);
        }
    }

    fn size(&self) -> usize {
        self.by_source.values().map(Scanner::size).sum()
    }

    /// Returns whether that made any room.
    fn merge_older_runs(&mut self) -> bool {
        let before = self.size();
        self.by_source.values_mut().for_each(Scanner::merge_older_runs);
        self.size() < before
    }

    /// Each scanner with its source. A limit that cost lines is noted.
    pub fn finish(self, out: &mut Reader) -> BTreeMap<Source, Scanner<'a>> {
        let has_lost = self.quota.used.values().any(|used| *used > LINES_WHEN_FULL);
        if let Some(line) = self.quota.full_at.filter(|_| has_lost) {
            let message = "too many hosts log too many errors, so from here only the first lines with each \
                           message were read. Send the lines of the hosts that matter";
            out.limit(line, message);
        }
        self.by_source
    }
}
