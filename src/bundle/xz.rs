//! Reads an xz stream. The crate's own reader decodes a chunk only once it has all of it, and so would lose
//! up to 2 MiB before a cut.

use std::io::{self, BufRead, ErrorKind, Read};

use lzma_rust2::{Action, Status, XzStream};

/// `xz -9` needs 65 MiB. A header that asks for much more is an attack or damage.
const MEMORY_KIB: u32 = 256 << 10;

pub struct Decoder<R> {
    source: R,
    stream: XzStream,
}

impl<R: BufRead> Decoder<R> {
    pub fn new(source: R) -> Decoder<R> {
        Decoder { source, stream: XzStream::new_mem_limit(true, MEMORY_KIB) }
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let input = self.source.fill_buf()?;
            let has_ended = input.is_empty();
            // Told of the end at once, the decoder would fail before it has given what it holds.
            let mut step = self.stream.process(input, buffer, Action::Run)?;
            if has_ended && step.bytes_produced == 0 {
                step = self.stream.process(&[], buffer, Action::Finish)?;
            }
            self.source.consume(step.bytes_consumed);
            match step.bytes_produced {
                0 if step.status == Status::StreamEnd => return Ok(0),
                0 if has_ended => return Err(ErrorKind::UnexpectedEof.into()),
                0 if step.bytes_consumed == 0 => return Err(io::Error::other("its decoding stalls")),
                0 => {}
                size => return Ok(size),
            }
        }
    }
}
