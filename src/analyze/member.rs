//! Reads one file: whole where it is small or structured, and as a stream where it is a large log.

use std::io::{self, Read};

use crate::artifacts::k8s::OperatorLog;
use crate::artifacts::log::{ConsoleLog, CufileLog, KernelLog, MessageSet, Stream, is_mostly_log};
use crate::artifacts::{Format, Parsed, Reader, read_text};
use crate::bundle::{Chunks, decode, open_text};
use crate::sections;
use crate::source::{ArtifactKind, FileName, Problem};

/// Any file up to this size is read whole, with every repair.
const SMALL: usize = 1 << 20;
/// Of a larger terminal session, this much is read whole and the rest as a log.
const SESSION: usize = 4 << 20;
const MAX_DOCUMENT: usize = 256 << 20;
/// Each line of a document costs about a hundred bytes while it is parsed.
const MAX_DOCUMENT_LINES: usize = 4_000_000;
const HEAD: usize = 32 << 10;
const LOGS: [ArtifactKind; 4] = [CufileLog::KIND, KernelLog::KIND, ConsoleLog::KIND, OperatorLog::KIND];

/// What came of a file.
#[derive(Default)]
pub struct Contents {
    pub parsed: Parsed,
    pub is_blank: bool,
    /// The error that ended it early. What came before it was read.
    pub error: Option<io::Error>,
}

#[derive(PartialEq)]
enum Bulk {
    Log,
    Session,
    Document,
}

pub fn read(file: &FileName, content: &mut dyn Read, messages: &MessageSet) -> Contents {
    let text = match open_text(content) {
        Ok(Some(text)) => text,
        other => return Contents { error: other.err(), ..Contents::default() },
    };
    let mut chunks = Chunks::new(text);
    let mut out = Reader::new(file, messages);
    let mut bytes = Vec::new();
    let mut has_more = fill(&mut bytes, &mut chunks, SMALL);
    let is_blank = bytes.iter().all(u8::is_ascii_whitespace);
    let head = if has_more { decode(bytes[..HEAD.min(bytes.len())].to_vec()) } else { String::new() };
    let bulk = if has_more { bulk_of(&head, file, messages) } else { Bulk::Document };
    if has_more && bulk != Bulk::Log {
        has_more = fill(&mut bytes, &mut chunks, if bulk == Bulk::Session { SESSION } else { MAX_DOCUMENT });
    }
    let lines = memchr::memchr_iter(b'\n', &bytes).count();
    let mut lost = None;
    if bulk == Bulk::Document && (has_more || lines > MAX_DOCUMENT_LINES) {
        lost = Some(Problem::lost(
            file.clone(),
            "skipped: it is no log, and has over 256 MiB or 4,000,000 lines",
        ));
    } else {
        let mut stream = None;
        if bulk == Bulk::Log {
            stream.insert(Stream::new(&head, 0, &out)).feed(&std::mem::take(&mut bytes));
        } else {
            read_text(&decode(bytes), &mut out);
        }
        while let Some(chunk) = chunks.next_chunk() {
            stream.get_or_insert_with(|| Stream::new(&head, lines as u64, &out)).feed(chunk);
        }
        stream.into_iter().for_each(|stream| stream.finish(&mut out));
    }
    let mut parsed = out.finish();
    parsed.problems.extend(lost);
    parsed.problems.extend(
        chunks.clipped.then(|| {
            Problem::noted(file.clone(), "a line is longer than 1 MiB, and only its start was read")
        }),
    );
    Contents { parsed, is_blank, error: chunks.error }
}

/// Reads until there are `limit` bytes, and returns whether it got that far.
fn fill(bytes: &mut Vec<u8>, chunks: &mut Chunks<impl Read>, limit: usize) -> bool {
    while bytes.len() <= limit {
        let Some(chunk) = chunks.next_chunk() else { return false };
        // Doubling would overshoot the limit by as much again.
        if bytes.len() > 32 << 20 && bytes.capacity() - bytes.len() < chunk.len() {
            bytes.reserve_exact(32 << 20);
        }
        bytes.extend_from_slice(chunk);
    }
    true
}

/// Judges a large file by its start.
fn bulk_of(head: &str, file: &FileName, messages: &MessageSet) -> Bulk {
    let has_command = || sections::split(head).iter().any(|section| section.command.is_some());
    let has_artifact = || {
        let mut trial = Reader::new(file, messages);
        read_text(head, &mut trial);
        trial.emitted().iter().any(|artifact| !LOGS.contains(&artifact.info.kind()))
    };
    if !is_mostly_log(head) && (head.contains("apiVersion") || has_artifact()) {
        Bulk::Document
    } else if has_command() {
        Bulk::Session
    } else {
        Bulk::Log
    }
}
