//! Tells compressions and archives apart by their first bytes. Names lie: NVIDIA's collector
//! calls its gzip archive `.tar.xz`.

use std::io::{self, BufReader, Read};

/// Enough to see a tar header.
const HEAD: u64 = 512;
/// `xz -9` needs 65 MiB. A header that asks for much more is an attack or damage.
const XZ_MEMORY: u64 = 256 << 20;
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
pub fn decompress<'a>(codec: Codec, stream: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let stream = BufReader::with_capacity(BUFFER, stream);
    Ok(match codec {
        Codec::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(stream)),
        Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(stream)),
        Codec::Zstd => Box::new(zstd::Decoder::with_buffer(stream)?),
        Codec::Xz => {
            use liblzma::stream::{CONCATENATED, Stream};
            let decoder = Stream::new_stream_decoder(XZ_MEMORY, CONCATENATED)?;
            Box::new(liblzma::bufread::XzDecoder::new_stream(stream, decoder))
        }
    })
}
