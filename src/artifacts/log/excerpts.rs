//! Keeps, in bounded memory, the lines of a streamed log that some format's parser can read: the
//! reports and statistics that cuFile logs, and output that was pasted in without a prompt.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hasher};

use super::gate;
use crate::artifacts::{Reader, gds, registry, transcript};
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
const MAX_ADVERSE_LINES: usize = 30_000;
/// All other output is read whenever so many lines of it have gathered.
const PART_LINES: usize = 8000;
/// No more are judged, of the hosts that only a log tells of. A scope takes tens of kilobytes, however little is known.
pub const MAX_LOGGED_HOSTS: usize = 512;
/// Longer lines count as several, so that the limits hold for bytes too.
const BYTES_PER_LINE: usize = 64;
/// A number other than zero after one of these shows fallback or failure.
const ADVERSE_COUNTS: [&str; 6] =
    ["posix=", "err=", "err = ", "Errors : ", "PosixBatchEnqueued: ok = ", "PosixBatchProcessed: ok = "];

/// Some lines, each with its number.
pub(super) type Block = Vec<(u64, String)>;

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
    /// Plain lines up to this one are all kept. The command is among them.
    start_through: u64,
    reports: Latest,
    clean_statistics: Latest,
    /// Statistics that show fallback or errors, which must not be pushed out by routine lines.
    adverse_statistics: Latest,
    /// All else. None of it is dropped, since the counters would be held against too few tests.
    other: Block,
    /// How many lines have come to it since a part was last taken, and the line before which the next may end.
    gathered: usize,
    part_end: u64,
    /// The hosts whose logged results and readings are kept, and the first such line of any other.
    measured: HashSet<String>,
    first_unmeasured: Option<u64>,
    open: Block,
    lines_to_keep: usize,
    /// The shapes of marked lines that no parser could read, and of those in the open block.
    barren: HashSet<u64>,
    marked: Vec<u64>,
}

impl Excerpts {
    pub fn new(start_through: u64) -> Excerpts {
        Excerpts { start_through, ..Excerpts::default() }
    }

    /// Keeps a line of a report that cuFile or a service logged, on a host if the line names one.
    pub fn add_logged(&mut self, number: u64, text: &str, host: Option<&str>) {
        let block = vec![(number, clipped(text))];
        if is_measurement(text) {
            if host.is_none_or(|host| self.admits(host)) {
                self.add_other(block, number);
            } else {
                self.first_unmeasured.get_or_insert(number);
            }
        } else if is_adverse(text) {
            self.adverse_statistics.push(block, MAX_ADVERSE_LINES);
        } else {
            self.reports.push(block, MAX_ROUTINE_LINES);
        }
    }

    /// Whether the results and readings of a host are kept. Either all of them are or none.
    fn admits(&mut self, host: &str) -> bool {
        self.measured.contains(host)
            || self.measured.len() < MAX_LOGGED_HOSTS && self.measured.insert(host.to_owned())
    }

    /// Looks through lines with no time stamp, of which the first has the number `first`. `header` is the line
    /// before them if that is cuFile's, since a dump of statistics takes its time and its pid from it.
    pub fn add_plain(&mut self, first: u64, bytes: &[u8], header: Option<&[u8]>, out: &Reader) {
        let text = decode_line(bytes);
        let lines: Vec<&str> = text.lines().collect();
        let mut unkept = 0;
        for (at, line) in lines.iter().enumerate() {
            // A bomb of line feeds is a billion empty lines, and each search has a cost of its own.
            if !line.is_empty() && self.is_marked(line) {
                self.lines_to_keep = LINES_AFTER;
            }
            // A parser reads such a line only beside a result, which may be in any other block.
            if !line.is_empty() && gds::may_be_gdsio_failure(line) {
                self.add_other(vec![(first + at as u64, clipped(line))], 0);
            }
            let is_start = first + at as u64 <= self.start_through;
            if self.lines_to_keep == 0 && !is_start {
                self.close(out);
                continue;
            }
            let from = unkept.max(at.saturating_sub(LINES_BEFORE));
            let block = if is_start { &mut self.other } else { &mut self.open };
            block.extend(header.filter(|_| from == 0).map(|line| (first - 1, clipped(&decode_line(line)))));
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
    pub fn close(&mut self, out: &Reader) {
        if self.open.is_empty() {
            return;
        }
        let (mut block, marked) = (std::mem::take(&mut self.open), std::mem::take(&mut self.marked));
        let is_statistics = block
            .iter()
            .any(|(_, text)| sections::after_prefixes(text.as_bytes()).starts_with(b"GLOBAL STATS"));
        if is_statistics {
            // Statistics may be dropped, and a result that stands beside them must not go with them.
            let measurements: Block = block.extract_if(.., |(_, text)| is_measurement(text)).collect();
            self.add_other(measurements, 0);
        }
        if is_statistics && !block.iter().any(|(_, text)| is_adverse(text)) {
            self.clean_statistics.push(block, MAX_ROUTINE_LINES);
        } else if is_statistics {
            self.adverse_statistics.push(block, MAX_ADVERSE_LINES);
        } else if let Some(last_start) = start_of_last_artifact(&block, out) {
            self.add_other(block, last_start);
        } else if self.barren.len() < MAX_SHAPES {
            self.barren.extend(marked);
        }
    }

    /// Adds a block whose last artifact, which may go on after it, begins at the line `last_start`.
    /// That is 0 for lines that may be read with any others.
    fn add_other(&mut self, mut block: Block, last_start: u64) {
        self.gathered += lines_of(&block);
        self.part_end = self.part_end.max(last_start);
        self.other.append(&mut block);
    }

    /// The other output so far, if there is enough for a part.
    pub fn take_part(&mut self) -> Option<Block> {
        (self.gathered >= PART_LINES).then_some(())?;
        self.gathered = 0;
        let mut part = in_order(self.other.drain(..));
        let rest = part.partition_point(|(number, _)| *number < self.part_end);
        // No artifact goes on for longer than a block.
        self.other = part.split_off(rest.max(part.len().saturating_sub(MAX_BLOCK_LINES)));
        Some(part)
    }

    /// All that is left. What had to be dropped is noted.
    pub fn finish(mut self, out: &mut Reader) -> Block {
        self.close(out);
        if let Some(line) = self.reports.dropped.max(self.clean_statistics.dropped) {
            let message = "of the many reports and statistics that cuFile logged, only the latest were read, \
                           and those that show fallback or errors";
            out.problem(line, message);
        }
        if let Some(line) = self.adverse_statistics.dropped {
            out.limit(
                line,
                "a log holds too many statistics that show fallback or errors, and only the latest were read",
            );
        }
        if let Some(line) = self.first_unmeasured {
            out.limit(
                line,
                "over 512 hosts log results or counters, and those of further hosts were not read",
            );
        }
        let blocks =
            [self.reports, self.clean_statistics, self.adverse_statistics].map(|latest| latest.blocks);
        in_order(blocks.into_iter().flatten().flatten().chain(self.other))
    }
}

/// Some lines by their numbers, each once.
fn in_order(lines: impl Iterator<Item = (u64, String)>) -> Block {
    BTreeMap::from_iter(lines).into_iter().collect()
}

fn lines_of(block: &Block) -> usize {
    let bytes: usize = block.iter().map(|(_, text)| text.len()).sum();
    block.len().max(bytes / BYTES_PER_LINE)
}

fn clipped(line: &str) -> String {
    line[..line.floor_char_boundary(MAX_LINE)].trim_end_matches(['\r', '\n']).to_owned()
}

fn is_measurement(text: &str) -> bool {
    gate::MEASUREMENT_WORDS.iter().any(|word| text.contains(word))
}

fn is_adverse(text: &str) -> bool {
    let mut counts = ADVERSE_COUNTS.iter().flat_map(|label| text.split(label).skip(1));
    counts.any(|count| count.starts_with(|c| ('1'..='9').contains(&c)))
}

/// `None` if no parser reads the block.
fn start_of_last_artifact(block: &Block, out: &Reader) -> Option<u64> {
    let lines = sections::numbered_lines(block.iter().map(|(number, text)| (*number, &text[..])));
    let mut trial = Reader::new(&"".into(), out.messages);
    let sections: Vec<Section> = sections::Splitter::default().split(lines, sections::Ending::EndOfFile);
    sections.iter().for_each(|section| drop(transcript::read_formats(section, &mut trial)));
    trial.emitted().iter().map(|artifact| artifact.origin.first_line).max()
}

/// A hash of a line's letters, which the repeats of one message share.
fn shape_of(line: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    line.split(|c: char| !c.is_alphabetic()).for_each(|word| hasher.write(word.as_bytes()));
    hasher.finish()
}
