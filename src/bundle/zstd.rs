//! Reads a zstd stream as the `zstd` program does. ruzstd decodes one frame, and leaves the rest to its caller:
//! further frames, frames to skip, the checksum, and what was decoded before an error.

use std::io::{self, BufRead, ErrorKind, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// An empty last block, and room for a checksum. The decoder holds back a window of up to megabytes until
/// its frame ends, so a frame that breaks off is ended with this.
const END_OF_FRAME: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

pub struct Decoder<R> {
    source: R,
    frame: FrameDecoder,
    /// The error to give once the bytes before it are read.
    error: Option<io::Error>,
}

impl<R: BufRead> Decoder<R> {
    pub fn new(source: R) -> Decoder<R> {
        Decoder { source, frame: FrameDecoder::new(), error: None }
    }

    /// Checks the frame that has ended, and begins the next. Returns whether the stream goes on.
    fn next_frame(&mut self) -> io::Result<bool> {
        let stated = self.frame.get_checksum_from_data();
        if stated.is_some() && stated != self.frame.get_calculated_checksum() {
            return Err(io::Error::new(ErrorKind::InvalidData, "its checksum does not match"));
        }
        while !self.source.fill_buf()?.is_empty() {
            match self.frame.reset(&mut self.source) {
                Ok(()) => return Ok(true),
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => drop(io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())?),
                Err(error) => return Err(self.explained(error)),
            }
        }
        Ok(false)
    }

    fn next_block(&mut self) -> io::Result<()> {
        if let Err(error) = self.frame.decode_blocks(&mut self.source, BlockDecodingStrategy::UptoBlocks(1)) {
            self.error = Some(self.explained(error));
            self.frame
                .decode_blocks(&END_OF_FRAME[..], BlockDecodingStrategy::All)
                .map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn explained(&mut self, error: FrameDecoderError) -> io::Error {
        match self.source.fill_buf() {
            Ok([]) => ErrorKind::UnexpectedEof.into(),
            Ok(_) if matches!(error, FrameDecoderError::WindowSizeTooBig { .. }) => {
                io::Error::new(ErrorKind::Unsupported, "asks for over 128 MiB to decompress")
            }
            // The decoder's own texts are dumps of its types.
            Ok(_) => io::Error::new(ErrorKind::InvalidData, "its zstd data is not valid"),
            Err(of_source) => of_source,
        }
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if let Some(error) = self.error.take() {
                return Err(error);
            } else if !self.frame.is_finished() {
                self.next_block()?;
            } else if !self.next_frame()? {
                return Ok(0);
            }
        }
        self.frame.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{ErrorKind, Read};

    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::Decoder;

    fn stored(text: &[u8]) -> Vec<u8> {
        compress_to_vec(text, CompressionLevel::Uncompressed)
    }

    fn decoded(stream: &[u8]) -> (Vec<u8>, Option<ErrorKind>) {
        let mut bytes = Vec::new();
        let error = Decoder::new(stream).read_to_end(&mut bytes).err();
        (bytes, error.map(|error| error.kind()))
    }

    #[test]
    fn frames_follow_each_other_and_some_are_skipped() {
        let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec();
        let stream =
            [skippable.clone(), stored(b"one "), skippable.clone(), stored(b"two"), skippable].concat();
        assert_eq!(decoded(&stream), (b"one two".to_vec(), None));
    }

    #[test]
    fn a_cut_frame_gives_its_whole_blocks() {
        let stream = stored(&vec![b'x'; 200 << 10]);
        let (bytes, error) = decoded(&stream[..150 << 10]);
        assert_eq!((bytes.len(), error), (128 << 10, Some(ErrorKind::UnexpectedEof)));
    }

    #[test]
    fn a_changed_byte_is_noticed() {
        let mut stream = stored(b"proto=tcp");
        let at = stream.iter().rposition(|byte| *byte == b'=').unwrap();
        stream[at] = b':';
        assert_eq!(decoded(&stream).1, Some(ErrorKind::InvalidData));
    }
}
