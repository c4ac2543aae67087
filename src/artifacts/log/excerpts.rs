//! Keeps, in bounded memory, the lines of a streamed log that some format's parser can read: the
//! reports and statistics that cuFile logs, and output that was pasted in without a prompt.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hasher};

use crate::artifacts::{Reader, registry, transcript};
use crate::bundle::decode_line;
use crate::sections::{self, Section};

/// How many lines are kept before and after one that holds a format's marker.
const LINES_BEFORE: usize = 40;
const LINES_AFTER: usize = 400;
/// A longer block is judged in parts, so that a flood of markers is not held whole.
const MAX_BLOCK_LINES: usize = 2000;
const MAX_LINE: usize = 4096;
const MAX_SHAPES: usize = 4096;
/// Every process logs a report and statistics, so there is no end to them, and the latest decide.
const MAX_ROUTINE_LINES: usize = 2000;
const MAX_TELLING_LINES: usize = 30_000;
/// Longer lines count as several, so that the limits hold for bytes too.
const BYTES_PER_LINE: usize = 64;
/// A number other than zero after one of these shows fallback or failure.
const ADVERSE_COUNTS: [&str; 6] =
    ["posix=", "err=", "err = ", "Errors : ", "PosixBatchEnqueued: ok = ", "PosixBatchProcessed: ok = "];

type Block = Vec<(u64, String)>;

/// The latest blocks, up to a number of lines.
#[derive(Default)]
struct Latest {
    blocks: VecDeque<Block>,
    lines: usize,
    /// The last line that was dropped to make room.
    dropped: Option<u64>,
}

impl Latest {
    fn push(&mut self, block: Block, limit: usize) {
        self.lines += lines_of(&block);
        self.blocks.push_back(block);
        while self.lines > limit
            && let Some(oldest) = self.blocks.pop_front()
        {
            self.lines -= lines_of(&oldest);
            self.dropped = oldest.last().map(|(number, _)| *number);
        }
    }
}

#[derive(Default)]
pub struct Excerpts {
    /// Plain lines up to this one are all kept, in `start`. The command is among them.
    start_through: u64,
    start: Block,
    reports: Latest,
    clean_statistics: Latest,
    /// All else, which must not be pushed out by routine lines.
    telling: Latest,
    open: Block,
    lines_to_keep: usize,
    /// The shapes of marked lines that no parser could read, and of those in the open block.
    barren: HashSet<u64>,
    marked: Vec<u64>,
    /// The last line with a header. A dump of statistics takes its time and its pid from it.
    header: (u64, Vec<u8>),
}

impl Excerpts {
    pub fn new(start_through: u64) -> Excerpts {
        Excerpts { start_through, ..Excerpts::default() }
    }

    /// Keeps a line of a report that cuFile logged.
    pub fn add_logged(&mut self, number: u64, text: &str) {
        let block = vec![(number, clipped(text))];
        if is_adverse(text) {
            self.telling.push(block, MAX_TELLING_LINES);
        } else {
            self.reports.push(block, MAX_ROUTINE_LINES);
        }
    }

    /// Notes that the log went on, up to this line.
    pub fn pass_log(&mut self, number: u64, line: &[u8], out: &Reader) {
        self.close(out);
        self.header.0 = number;
        line.clone_into(&mut self.header.1);
    }

    /// Looks through lines with no time stamp, of which the first has the number `first`.
    pub fn add_plain(&mut self, first: u64, bytes: &[u8], out: &Reader) {
        let text = decode_line(bytes);
        let lines: Vec<&str> = text.lines().collect();
        let mut unkept = 0;
        for (at, line) in lines.iter().enumerate() {
            if self.is_marked(line) {
                self.lines_to_keep = LINES_AFTER;
            }
            let is_start = first + at as u64 <= self.start_through;
            if self.lines_to_keep == 0 && !is_start {
                self.close(out);
                continue;
            }
            let from = unkept.max(at.saturating_sub(LINES_BEFORE));
            let block = if is_start { &mut self.start } else { &mut self.open };
            if from == 0 && self.header.0 + 1 == first && !self.header.1.is_empty() {
                block.push((self.header.0, clipped(&decode_line(&self.header.1))));
            }
            block.extend((from..=at).map(|at| (first + at as u64, clipped(lines[at]))));
            (unkept, self.lines_to_keep) = (at + 1, self.lines_to_keep.saturating_sub(1));
            if self.open.len() >= MAX_BLOCK_LINES {
                self.close(out);
            }
        }
    }

    fn is_marked(&mut self, line: &str) -> bool {
        if !registry::has_marker(line) && !line.contains("apiVersion") {
            return false;
        }
        let shape = shape_of(line);
        let is_new = !self.barren.contains(&shape);
        if is_new && self.marked.len() < MAX_SHAPES {
            self.marked.push(shape);
        }
        is_new
    }

    /// Keeps the open block if a parser reads it. Markers are common words, and most are false alarms.
    fn close(&mut self, out: &Reader) {
        if self.open.is_empty() {
            return;
        }
        let (block, marked) = (std::mem::take(&mut self.open), std::mem::take(&mut self.marked));
        let is_statistics = block
            .iter()
            .any(|(_, text)| sections::after_prefixes(text.as_bytes()).starts_with(b"GLOBAL STATS"));
        if is_statistics && !block.iter().any(|(_, text)| is_adverse(text)) {
            self.clean_statistics.push(block, MAX_ROUTINE_LINES);
        } else if is_statistics || is_readable(&block, out) {
            self.telling.push(block, MAX_TELLING_LINES);
        } else if self.barren.len() < MAX_SHAPES {
            self.barren.extend(marked);
        }
    }

    /// All that was kept, by line number. What had to be dropped is noted.
    pub fn finish(mut self, out: &mut Reader) -> BTreeMap<u64, String> {
        self.close(out);
        if let Some(line) = self.reports.dropped.max(self.clean_statistics.dropped) {
            let message = "of the many reports and statistics that cuFile logged, only the latest were read, \
                           and those that show fallback or errors";
            out.problem(line, message);
        }
        if let Some(line) = self.telling.dropped {
            out.limit(line, "too much other output stands in a log, and only the latest was read");
        }
        let blocks = [self.reports, self.clean_statistics, self.telling].map(|latest| latest.blocks);
        blocks.into_iter().flatten().flatten().chain(self.start).collect()
    }
}

fn lines_of(block: &Block) -> usize {
    let bytes: usize = block.iter().map(|(_, text)| text.len()).sum();
    block.len().max(bytes / BYTES_PER_LINE)
}

fn clipped(line: &str) -> String {
    line[..line.floor_char_boundary(MAX_LINE)].trim_end_matches(['\r', '\n']).to_owned()
}

fn is_adverse(text: &str) -> bool {
    let mut counts = ADVERSE_COUNTS.iter().flat_map(|label| text.split(label).skip(1));
    counts.any(|count| count.starts_with(|c| ('1'..='9').contains(&c)))
}

fn is_readable(block: &Block, out: &Reader) -> bool {
    let lines = sections::numbered_lines(block.iter().map(|(number, text)| (*number, &text[..])));
    let mut trial = Reader::new(&"".into(), out.messages);
    let sections: Vec<Section> = sections::Splitter::default().split(lines, sections::Ending::EndOfFile);
    sections.iter().for_each(|section| drop(transcript::read_formats(section, &mut trial)));
    !trial.emitted().is_empty()
}

/// A hash of a line's letters, which the repeats of one message share.
fn shape_of(line: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    line.split(|c: char| !c.is_alphabetic()).for_each(|word| hasher.write(word.as_bytes()));
    hasher.finish()
}
