//! Has a scanner for each host and writer of a streamed log, and bounds what they keep together.

use std::collections::BTreeMap;

use super::scan::Scanner;
use crate::artifacts::Reader;
use crate::sections::Writer;
use crate::source::MessageId;

const MAX_HOSTS: usize = 4096;
/// Ranks are of one scope, where all that they log is weighed. Further ones are told apart by their pids.
const MAX_RANKS: usize = 512;
/// Past this many tallies and runs, which is more than one host's log comes to, the scanners merge older runs.
const ROOM: usize = 8192;
/// Past this many even then, and of further hosts, only the first lines with each message are still read.
const MAX_KEPT: usize = 12_288;
const LINES_WHEN_FULL: u8 = 8;

/// The host and the writer that a line names.
pub(super) type Source = (Option<String>, Option<Writer>);

/// What a line says: its last declared message, or `None` for a failure that has none.
pub(super) type Said = Option<MessageId>;

#[derive(Default)]
pub(super) struct Scanners<'a> {
    by_source: BTreeMap<Source, Scanner<'a>>,
    /// How much they kept when their runs were last merged.
    merged_size: usize,
    /// How many lines have said each thing when there was no room for them.
    beyond: BTreeMap<Said, u8>,
    first_lost: Option<u64>,
}

impl<'a> Scanners<'a> {
    /// The scanner for a line of a source, unless there is no room for the line. `said` gives `None` for an idle one.
    pub fn of(
        &mut self,
        mut source: Source,
        line: u64,
        said: impl FnOnce() -> Option<Said>,
        out: &Reader<'a>,
    ) -> Option<&mut Scanner<'a>> {
        let is_past =
            |source: &Source, most| self.by_source.len() >= most && !self.by_source.contains_key(source);
        if is_past(&source, MAX_RANKS) {
            source.1.take_if(|writer| matches!(writer, Writer::Rank(_)));
        }
        if self.merged_size > MAX_KEPT || is_past(&source, MAX_HOSTS) {
            let count = self.beyond.entry(said()?).or_default();
            *count = count.saturating_add(1);
            if *count > LINES_WHEN_FULL {
                self.first_lost.get_or_insert(line);
                return None;
            }
        }
        Some(self.by_source.entry(source).or_insert_with(|| Scanner::new(out.file(), out.messages)))
    }

    /// Makes room if the lines so far have taken too much.
    pub fn review(&mut self) {
        if self.size() > ROOM.max(self.merged_size + ROOM / 4) {
            while self.size() > ROOM / 2 && self.merge_older_runs() {}
            self.merged_size = self.size();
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
        if let Some(line) = self.first_lost {
            let message = "too many hosts log too much, so from here only the first lines with each message were \
                           read. Send the lines of the hosts that matter";
            out.limit(line, message);
        }
        self.by_source
    }
}
