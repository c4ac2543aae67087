//! Lets the tar crate seek past the members that are not read.
//!
//! Without that it skips them by reading into 32 KiB that it zeroes anew for each member, and a sos report
//! has tens of thousands.

use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom};

/// A stream that can seek only forward from where it is.
pub struct Forward<R> {
    stream: R,
    position: u64,
}

impl<R> Forward<R> {
    pub fn new(stream: R) -> Forward<R> {
        Forward { stream, position: 0 }
    }
}

impl<R: BufRead> Read for Forward<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|size| self.position += *size as u64)
    }
}

impl<R: BufRead> Seek for Forward<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(distance @ 0..) = to else { return Err(ErrorKind::InvalidInput.into()) };
        let end = self.position.saturating_add(distance.unsigned_abs());
        while self.position < end {
            let size = (self.stream.fill_buf()?.len() as u64).min(end - self.position);
            if size == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            self.stream.consume(size as usize);
            self.position += size;
        }
        Ok(end)
    }
}
