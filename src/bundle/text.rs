//! Turns bytes into text, whatever editor or shell saved them.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const SNIFF: u64 = 1024;
const CHUNK: usize = 256 << 10;
const MAX_LINE: usize = 1 << 20;

/// Returns a stream without BOM or UTF-16, or `None` for a file that is not text.
pub fn open_text<'a>(stream: &'a mut dyn Read) -> io::Result<Option<Box<dyn Read + 'a>>> {
    let mut head = Vec::with_capacity(SNIFF as usize);
    // An error will recur on the next read, after these bytes have been put to use.
    if let Err(error) = stream.take(SNIFF).read_to_end(&mut head)
        && head.is_empty()
    {
        return Err(error);
    }
    let zeros = |offset| head.iter().skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    let is_utf16 = |high, low| zeros(high) * 10 > head.len() * 4 && zeros(low) == 0;
    let encoding = match head[..] {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if is_utf16(1, 0) => Some(UTF_16LE),
        _ if is_utf16(0, 1) => Some(UTF_16BE),
        _ => None,
    };
    if encoding.is_none() && is_binary(&head) {
        return Ok(None);
    }
    if head.starts_with(b"\xef\xbb\xbf") {
        head.drain(..3);
    }
    let stream = Cursor::new(head).chain(stream);
    Ok(Some(match encoding {
        Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(stream)),
        None => Box::new(stream),
    }))
}

/// A few NULs do not make a file binary: /proc files and logs cut by a crash have them.
fn is_binary(head: &[u8]) -> bool {
    let is_odd = |byte: &&u8| matches!(**byte, 0..=6 | 14..=26 | 28..=31);
    head.starts_with(b"%PDF-") || head.iter().filter(is_odd).count() * 20 > head.len().max(64)
}

/// Decodes one line as UTF-8 or, failing that, as Latin-1.
pub fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => Cow::Owned(bytes.iter().map(|byte| char::from(*byte)).collect()),
    }
}

/// Decodes a file line by line, so that one Latin-1 line does not garble the others.
pub fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        error.as_bytes().split_inclusive(|byte| *byte == b'\n').map(decode_line).collect()
    })
}

/// Reads a stream as chunks of whole lines, in constant memory.
pub struct Chunks<R> {
    stream: R,
    buffer: Vec<u8>,
    /// The part of `buffer` that was read and not yet handed out.
    pending: std::ops::Range<usize>,
    ended: bool,
    /// The error that ended the stream. What came before it is still handed out.
    pub error: Option<io::Error>,
    /// Whether a line lost its tail to the limit.
    pub clipped: bool,
}

/// Some whole lines, at the start of a buffer that can be used again.
pub struct Chunk {
    pub buffer: Vec<u8>,
    length: usize,
}

impl Chunk {
    pub fn lines(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

impl<R: Read> Chunks<R> {
    pub fn new(stream: R) -> Chunks<R> {
        Chunks { stream, buffer: Vec::new(), pending: 0..0, ended: false, error: None, clipped: false }
    }

    /// The next lines. Only the last chunk can lack a final line feed.
    pub fn next_chunk(&mut self) -> Option<&[u8]> {
        self.buffer.copy_within(self.pending.clone(), 0);
        let mut filled = self.pending.len();
        let mut end = 0;
        while end == 0 && !self.ended {
            let start = filled;
            filled += self.fill(start);
            if memchr::memchr(b'\n', &self.buffer[..filled.min(MAX_LINE)]).is_none() {
                filled = self.drop_tail_of_line(filled);
            }
            end = memchr::memrchr(b'\n', &self.buffer[..filled]).map_or(0, |at| at + 1);
        }
        let end = if self.ended { filled } else { end };
        self.pending = end..filled;
        (end > 0).then(|| &self.buffer[..end])
    }

    /// The next lines in a buffer of their own. `spare` takes its place, so that none is allocated.
    pub fn next_owned(&mut self, mut spare: Vec<u8>) -> Option<Chunk> {
        let length = self.next_chunk()?.len();
        let rest = &self.buffer[self.pending.clone()];
        spare.resize(spare.len().max(rest.len() + CHUNK), 0);
        spare[..rest.len()].copy_from_slice(rest);
        self.pending = 0..rest.len();
        Some(Chunk { buffer: std::mem::replace(&mut self.buffer, spare), length })
    }

    /// Keeps the first `MAX_LINE` bytes of the first line, and what follows that line.
    fn drop_tail_of_line(&mut self, filled: usize) -> usize {
        let Some(tail) = self.buffer[..filled].get(MAX_LINE..) else { return filled };
        self.clipped = true;
        let rest = memchr::memchr(b'\n', tail).map_or(filled, |at| MAX_LINE + at);
        self.buffer.copy_within(rest..filled, MAX_LINE);
        MAX_LINE + filled - rest
    }

    fn fill(&mut self, start: usize) -> usize {
        let mut filled = start;
        while filled < start + CHUNK && !self.ended {
            if filled == self.buffer.len() {
                // Most members are tiny, so the buffer starts small.
                self.buffer.resize((filled * 2).clamp(8192, start + CHUNK), 0);
            }
            match self.stream.read(&mut self.buffer[filled..]) {
                Ok(0) => self.ended = true,
                Ok(size) => filled += size,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.ended, self.error) = (true, Some(error)),
            }
        }
        filled - start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_line_loses_its_tail_and_keeps_its_number() {
        let text = format!("first\n{}\nlast", "x".repeat(3 * MAX_LINE));
        let mut chunks = Chunks::new(text.as_bytes());
        let mut read = Vec::new();
        while let Some(chunk) = chunks.next_chunk() {
            read.extend_from_slice(chunk);
        }
        let lengths: Vec<_> = read.split(|byte| *byte == b'\n').map(<[u8]>::len).collect();
        assert_eq!(lengths, [5, MAX_LINE, 4]);
        assert!(chunks.clipped);
    }

    #[test]
    fn utf16_needs_no_bom() {
        let bytes: Vec<u8> = "NFS : Supported\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let mut text = String::new();
        open_text(&mut bytes.as_slice()).unwrap().unwrap().read_to_string(&mut text).unwrap();
        assert_eq!(text, "NFS : Supported\n");
    }
}
