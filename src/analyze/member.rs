//! Reads one file: whole where it is small, and a part at a time where it is large.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use super::large::{self, LargeFile, SMALL};
use crate::artifacts::log::{Cuts, MessageSet, cut};
use crate::artifacts::{Parsed, Reader, read_text};
use crate::bundle::{Chunk, Chunks, decode, open_text};
use crate::sections::Unwrapper;
use crate::source::{FileName, Problem};

/// How many chunks of a large file may wait to be parsed.
const CHUNKS_AHEAD: usize = 6;

/// What came of a file.
#[derive(Default)]
pub struct Contents {
    pub parsed: Parsed,
    /// Whether it is text that is not blank, and was read to its end.
    pub is_whole_text: bool,
    pub is_blank: bool,
    pub fingerprint: Fingerprint,
}

/// What the copies of a text share. Hashing all of a large log would double the time to read it,
/// so its start, its length and its last line stand for it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    start: u64,
    length: u64,
    last_line: u64,
}

impl Fingerprint {
    fn of_start(bytes: &[u8]) -> Fingerprint {
        let mut fingerprint =
            Fingerprint { start: hash(&bytes[..bytes.len().min(SMALL)]), ..Fingerprint::default() };
        fingerprint.add(bytes);
        fingerprint
    }

    fn add(&mut self, lines: &[u8]) {
        let but_last_byte = &lines[..lines.len().saturating_sub(1)];
        self.last_line = hash(&lines[memchr::memrchr(b'\n', but_last_byte).map_or(0, |at| at + 1)..]);
        self.length += lines.len() as u64;
    }
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// A file that has been taken from its stream.
pub enum Taken {
    Read(Contents),
    /// It is small, and any thread can parse it.
    Held(Held),
}

/// The whole text of a small file.
pub struct Held {
    bytes: Vec<u8>,
    contents: Contents,
}

impl Held {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn parse(self, file: &FileName, messages: &MessageSet) -> Contents {
        let mut out = Reader::new(file, messages);
        let fingerprint = Fingerprint::of_start(&self.bytes);
        read_text(&decode(self.bytes), &mut out);
        let mut parsed = out.finish();
        parsed.problems.extend(self.contents.parsed.problems);
        Contents { parsed, fingerprint, ..self.contents }
    }
}

/// Takes a file from its stream. Returns also the error that ended it early, before which all was taken.
pub fn take(file: &FileName, content: &mut dyn Read, messages: &MessageSet) -> (Taken, Option<io::Error>) {
    let text = match open_text(content) {
        Ok(Some(text)) => text,
        other => return (Taken::Read(Contents::default()), other.err()),
    };
    let mut chunks = Chunks::new(text);
    let mut bytes = Vec::new();
    while bytes.len() <= SMALL
        && let Some(chunk) = chunks.next_chunk()
    {
        bytes.extend_from_slice(chunk);
    }
    let mut contents =
        Contents { is_blank: bytes.iter().all(u8::is_ascii_whitespace), ..Contents::default() };
    let is_small = large::is_small(&bytes);
    if !is_small {
        let mut out = Reader::new(file, messages);
        contents.fingerprint = Fingerprint::of_start(&bytes);
        read_large(std::mem::take(&mut bytes), &mut chunks, &mut contents.fingerprint, &mut out);
        contents.parsed = out.finish();
    }
    if chunks.clipped {
        let message = "a line is longer than 1 MiB, and only its start was read";
        contents.parsed.problems.push(Problem::noted(file.clone(), message));
    }
    contents.is_whole_text = !contents.is_blank && chunks.error.is_none();
    (if is_small { Taken::Held(Held { bytes, contents }) } else { Taken::Read(contents) }, chunks.error)
}

/// Reads on from `start`. This thread unpacks the chunks and sorts their lines, and another parses
/// them. The search for the lines to parse falls to whichever of the two has less to do.
///
/// The other is not one of rayon's. A worker that waits for one takes up another file meanwhile, and
/// so could come to hold the buffers of every large file in a folder at once.
fn read_large(
    start: Vec<u8>,
    chunks: &mut Chunks<impl Read>,
    fingerprint: &mut Fingerprint,
    out: &mut Reader,
) {
    let (to_parser, filled) = mpsc::sync_channel::<(Chunk, Option<Vec<u8>>, Cuts)>(CHUNKS_AHEAD);
    let (to_reader, emptied) = mpsc::channel();
    let (messages, waiting) = (out.messages, &AtomicUsize::new(0));
    let mut unwrapper = Unwrapper::default();
    let start = unwrapper.unwrapped(&start).unwrap_or(start);
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut large = LargeFile::new(out);
            large.feed(&start, cut(&start));
            drop(start);
            for (chunk, clean, cuts) in filled {
                waiting.fetch_sub(1, Ordering::Relaxed);
                large.feed(clean.as_deref().unwrap_or(chunk.lines()), cuts);
                drop(to_reader.send(chunk.buffer));
            }
            large.finish();
        });
        while let Some(chunk) = chunks.next_owned(emptied.try_recv().unwrap_or_default()) {
            fingerprint.add(chunk.lines());
            let clean = unwrapper.unwrapped(chunk.lines());
            let lines = clean.as_deref().unwrap_or(chunk.lines());
            let mut cuts = cut(lines);
            if waiting.fetch_add(1, Ordering::Relaxed) >= CHUNKS_AHEAD / 2 {
                cuts.pick_lines(lines, messages);
            }
            if to_parser.send((chunk, clean, cuts)).is_err() {
                break;
            }
        }
        drop(to_parser);
    });
}
