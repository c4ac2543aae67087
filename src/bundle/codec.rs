//! Tells compressions and archives apart by their first bytes. Names lie: NVIDIA's collector
//! calls its gzip archive `.tar.xz`.

use std::io::{self, BufReader, Read};

use super::{xz, zstd};

/// Enough to see a tar header.
const HEAD: u64 = 512;
const BUFFER: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Compressed(Codec),
    Tar,
    Zip,
    /// An archive format that is not read, by name.
    Foreign(&'static str),
    Plain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

pub fn shape_of(head: &[u8]) -> Shape {
    match head {
        [0x1f, 0x8b, 8, ..] => Shape::Compressed(Codec::Gzip),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Shape::Compressed(Codec::Xz),
        // The second form is the skippable frame that pzstd starts with.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => Shape::Compressed(Codec::Zstd),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Shape::Compressed(Codec::Bzip2),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Shape::Zip,
        [b'7', b'z', 0xbc, 0xaf, ..] => Shape::Foreign("7z"),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => Shape::Foreign("RAR"),
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => Shape::Tar,
        _ => Shape::Plain,
    }
}

/// Reads the first bytes of a stream, to be chained in front of the rest.
pub fn head_of(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD as usize);
    stream.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}

/// Every decoder accepts concatenated streams: an nvidia-bug-report has hundreds.
pub fn decompress<'a>(codec: Codec, stream: impl Read + 'a) -> impl Read + 'a {
    let stream = BufReader::with_capacity(BUFFER, stream);
    let decoder: Box<dyn Read> = match codec {
        Codec::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(stream)),
        Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(stream)),
        Codec::Zstd => Box::new(zstd::Decoder::new(stream)),
        Codec::Xz => Box::new(xz::Decoder::new(stream)),
    };
    Fused { decoder, error: None }
}

/// Repeats a decoder's first error. A member's reader meets it first and its archive's reads on, and
/// a decoder that has failed may then give anything.
struct Fused<R> {
    decoder: R,
    error: Option<io::Error>,
}

impl<R: Read> Read for Fused<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &self.error {
            Some(error) => Err(repeated(error)),
            None if buffer.is_empty() => Ok(0),
            None => self.decoder.read(buffer).inspect_err(|error| {
                self.error = (error.kind() != io::ErrorKind::Interrupted).then(|| repeated(error));
            }),
        }
    }
}

/// The same error again.
fn repeated(error: &io::Error) -> io::Error {
    error
        .raw_os_error()
        .map_or_else(|| io::Error::new(error.kind(), error.to_string()), io::Error::from_raw_os_error)
}
