//! Reads one file: whole where it is small, and a part at a time where it is large.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};

use super::large::{LargeFile, SMALL};
use crate::artifacts::log::MessageSet;
use crate::artifacts::{Parsed, Reader, read_text};
use crate::bundle::{Chunks, decode, open_text};
use crate::source::{FileName, Problem};

/// What came of a file.
#[derive(Default)]
pub struct Contents {
    pub parsed: Parsed,
    pub is_text: bool,
    pub is_blank: bool,
    pub fingerprint: Fingerprint,
    /// The error that ended it early. What came before it was read.
    pub error: Option<io::Error>,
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

pub fn read(file: &FileName, content: &mut dyn Read, messages: &MessageSet) -> Contents {
    let text = match open_text(content) {
        Ok(Some(text)) => text,
        other => return Contents { error: other.err(), ..Contents::default() },
    };
    let mut chunks = Chunks::new(text);
    let mut out = Reader::new(file, messages);
    let mut bytes = Vec::new();
    while bytes.len() <= SMALL
        && let Some(chunk) = chunks.next_chunk()
    {
        bytes.extend_from_slice(chunk);
    }
    let is_blank = bytes.iter().all(u8::is_ascii_whitespace);
    let mut fingerprint = Fingerprint::of_start(&bytes);
    if bytes.len() <= SMALL {
        read_text(&decode(bytes), &mut out);
    } else {
        let mut large = LargeFile::new(&mut out);
        large.feed(&std::mem::take(&mut bytes));
        while let Some(chunk) = chunks.next_chunk() {
            fingerprint.add(chunk);
            large.feed(chunk);
        }
        large.finish();
    }
    let mut parsed = out.finish();
    if chunks.clipped {
        let message = "a line is longer than 1 MiB, and only its start was read";
        parsed.problems.push(Problem::noted(file.clone(), message));
    }
    Contents { parsed, is_text: true, is_blank, fingerprint, error: chunks.error }
}
