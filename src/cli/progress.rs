//! A progress line on standard error, for a terminal only and only once a run is slow.

use std::io::{IsTerminal, Write, stderr};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

const QUIET_MILLIS: u64 = 500;
const STEP_MILLIS: u64 = 100;

pub struct Progress {
    start: Option<Instant>,
    /// Known only where every input is a file.
    total: Option<u64>,
    done: AtomicU64,
    next_draw: AtomicU64,
}

impl Progress {
    pub fn new<'a>(inputs: impl Iterator<Item = &'a PathBuf>) -> Progress {
        let start = stderr().is_terminal().then(Instant::now);
        let size = |path: &PathBuf| {
            start.and(path.metadata().ok()).filter(|about| about.is_file()).map(|about| about.len())
        };
        Progress {
            start,
            total: inputs.map(size).sum(),
            done: AtomicU64::new(0),
            next_draw: AtomicU64::new(QUIET_MILLIS),
        }
    }

    pub fn advance(&self, bytes: u64) {
        let Some(start) = self.start else { return };
        let done = self.done.fetch_add(bytes, Relaxed) + bytes;
        let now = u64::try_from(start.elapsed().as_millis()).unwrap_or(u64::MAX);
        if now >= self.next_draw.load(Relaxed) {
            self.next_draw.store(now + STEP_MILLIS, Relaxed);
            let of = self.total.map_or(String::new(), |total| format!(" of {}", total >> 20));
            let _ = write!(stderr(), "\r\x1b[KRead {}{of} MiB", done >> 20);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.next_draw.load(Relaxed) > QUIET_MILLIS {
            let _ = write!(stderr(), "\r\x1b[K");
        }
    }
}
