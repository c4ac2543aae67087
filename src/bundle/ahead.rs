//! Reads a stream on a thread of its own, so that an archive is unpacked while its members are parsed.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;

const BLOCK: usize = 128 << 10;
/// The members worth parsing come in bursts, and the unpacking has to go on through one.
const BLOCKS_AHEAD: usize = 32;

/// Gives `consume` the bytes of the stream that `open` makes, and then the error that ended it, if one did.
pub fn read_ahead<R: Read, T>(
    open: impl FnOnce() -> R + Send,
    consume: impl FnOnce(&mut dyn Read) -> T,
) -> T {
    let (to_consumer, filled) = mpsc::sync_channel(BLOCKS_AHEAD);
    let (to_producer, emptied) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || produce(open(), &to_consumer, &emptied));
        // This is dropped before the scope waits, which ends the producer where the rest is not wanted.
        let mut blocks = Blocks { current: Cursor::default(), filled, to_producer, error: None };
        consume(&mut blocks)
    })
}

/// Sends the stream in blocks until it ends, fails, or is no longer wanted.
fn produce(mut stream: impl Read, filled: &SyncSender<io::Result<Vec<u8>>>, emptied: &Receiver<Vec<u8>>) {
    loop {
        let mut block = emptied.try_recv().unwrap_or_default();
        block.resize(BLOCK, 0);
        let read = match stream.read(&mut block) {
            Ok(0) => return,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read,
        };
        let has_failed = read.is_err();
        block.truncate(*read.as_ref().unwrap_or(&0));
        if filled.send(read.map(|_| block)).is_err() || has_failed {
            return;
        }
    }
}

/// The consumer's end.
struct Blocks {
    current: Cursor<Vec<u8>>,
    filled: Receiver<io::Result<Vec<u8>>>,
    to_producer: Sender<Vec<u8>>,
    /// A member's reader meets the error first, and its archive's has to meet it too.
    error: Option<io::Error>,
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            match self.filled.recv() {
                Ok(Ok(block)) => {
                    let used = std::mem::replace(&mut self.current, Cursor::new(block));
                    drop(self.to_producer.send(used.into_inner()));
                }
                Ok(Err(error)) => self.error = Some(error),
                Err(mpsc::RecvError) => {}
            }
        }
        match &self.error {
            Some(error) => Err(super::codec::repeated(error)),
            None => self.current.read(buffer),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, ErrorKind, Read};

    use super::{BLOCK, read_ahead};

    struct Failing;

    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::UnexpectedEof.into())
        }
    }

    #[test]
    fn the_bytes_come_in_order_and_then_the_error_every_time() {
        let sent: Vec<u8> = (0..3 * BLOCK + 7).map(|at| (at % 251) as u8).collect();
        let mut received = Vec::new();
        let errors = read_ahead(
            || sent.chain(Failing),
            |stream| [(); 2].map(|()| stream.read_to_end(&mut received).unwrap_err().kind()),
        );
        assert_eq!(errors, [ErrorKind::UnexpectedEof; 2]);
        assert!(received == sent);
    }

    #[test]
    fn an_endless_stream_is_left_when_the_consumer_is_done() {
        let mut first = [0];
        read_ahead(|| io::repeat(7), |stream| stream.read_exact(&mut first)).unwrap();
        assert_eq!(first, [7]);
    }
}
