//! Counts what one input unpacks to, and stops a decompression bomb.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

const MAX_UNPACKED: u64 = 64 << 30;
const RATIO_APPLIES_FROM: u64 = 1 << 30;
const MAX_RATIO: u64 = 2000;
const MAX_MEMBERS: u64 = 2_000_000;

#[derive(Default)]
pub struct Meter {
    packed: AtomicU64,
    unpacked: AtomicU64,
    members: AtomicU64,
    tripped: AtomicBool,
}

impl Meter {
    pub fn add_packed(&self, bytes: u64) {
        self.packed.fetch_add(bytes, Relaxed);
    }

    pub fn add_unpacked(&self, bytes: u64) -> io::Result<()> {
        let total = self.unpacked.fetch_add(bytes, Relaxed) + bytes;
        if total > MAX_UNPACKED {
            return self.trip("it unpacks to more than 64 GiB");
        }
        if total > RATIO_APPLIES_FROM && total / MAX_RATIO > self.packed.load(Relaxed) {
            return self.trip("it unpacks to more than 2,000 times its size");
        }
        Ok(())
    }

    pub fn add_member(&self) -> io::Result<()> {
        if self.members.fetch_add(1, Relaxed) >= MAX_MEMBERS {
            return self.trip("it has more than 2,000,000 members");
        }
        Ok(())
    }

    /// Whether a limit was reached, after which nothing more of this input is read.
    pub fn is_tripped(&self) -> bool {
        self.tripped.load(Relaxed)
    }

    fn trip(&self, reason: &str) -> io::Result<()> {
        self.tripped.store(true, Relaxed);
        Err(io::Error::new(io::ErrorKind::QuotaExceeded, reason))
    }
}

/// A reader that reports the size of each read, and fails when the observer does.
pub struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.0.read(buffer)?;
        if !buffer.is_empty() {
            (self.1)(size as u64)?;
        }
        Ok(size)
    }
}

#[cfg(test)]
mod tests {
    use super::Meter;

    #[test]
    fn the_ratio_applies_only_past_a_gibibyte() {
        let meter = Meter::default();
        meter.add_packed(1000);
        assert!(meter.add_unpacked(1 << 30).is_ok());
        assert!(meter.add_unpacked(1).is_err());
        assert!(meter.is_tripped());
    }
}
