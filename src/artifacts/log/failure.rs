//! Recognises a line that reports a failure which no declared message describes.
//!
//! libcufile is closed source and applications word its errors as they like, so the list of
//! messages can never be whole. What it lacks must still keep a path from being called good.

use super::complaint::FAILURE_WORDS;
use super::{Entry, Known, Level, console};
use crate::artifacts::gds::Direction;
use crate::source::LogSource;

/// How cuFile says, at NOTICE or WARN, that I/O will go through the CPU.
const FALLBACK_WORDS: [&str; 5] =
    ["only for sysmem", "compat mode only", "compatible mode", "posix", "falling back"];

/// What else nvidia-fs 2.28 calls one. dmesg does not show levels, and with `dbg_enabled` the
/// driver logs every request, so its lines cannot all be taken for failures.
const DRIVER_FAILURE_WORDS: [&str; 27] = [
    "mismatch",
    "not aligned",
    "not sector aligned",
    "misaligned",
    "null page",
    "null pointer",
    "is null",
    "out of bounds",
    "wrong",
    "unexpected",
    "bad ",
    "exceeds",
    "too large",
    "more than",
    "is not set",
    "info not found",
    "err:",
    "termination",
    "not contiguous",
    "detected async",
    "returned -",
    "do not belong",
    "empty mgroup",
    "not a multiple",
    "should be positive",
    "ret = -",
    "nvfs_blocks_count :",
];

/// The catch-all message that a line belongs under, if it reports a failure of cuFile, of
/// nvidia-fs, or of a call to them.
pub fn reported_by(entry: &Entry) -> Option<Known> {
    let text = entry.message;
    let (known, is_failure) = match entry.source {
        Some(LogSource::Cufile) => (Known::OtherError, is_library_failure(entry)),
        Some(_) if text.starts_with("nvidia-fs:") => {
            (Known::OtherDriverError, has_any(text, &FAILURE_WORDS) || has_any(text, &DRIVER_FAILURE_WORDS))
        }
        Some(_) if is_driver_crash(text) => (Known::OtherDriverError, true),
        Some(_) if text.starts_with("nvidia_fs:") || text.starts_with("nvfs ") => {
            (Known::OtherLoadError, has_any(text, &FAILURE_WORDS))
        }
        Some(_) => return None,
        None => (Known::OtherError, console::is_failure(text)),
    };
    is_failure.then_some(known)
}

fn has_any(text: &str, words: &[&str]) -> bool {
    let text = text.to_ascii_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// At INFO and below, a healthy start logs the failure of many things that it only tries.
fn is_library_failure(entry: &Entry) -> bool {
    match entry.level {
        Some(Level::Error) => !entry.message.is_empty(),
        Some(Level::Warn | Level::Notice) => {
            has_any(entry.message, &FAILURE_WORDS) || has_any(entry.message, &FALLBACK_WORDS)
        }
        _ => false,
    }
}

/// Whether a line of an oops or a kernel warning puts the faulting instruction in nvidia-fs.
fn is_driver_crash(text: &str) -> bool {
    text.contains("[nvidia_fs]") && ["RIP:", "pc :", "WARNING:"].iter().any(|start| text.starts_with(start))
}

/// The direction of the I/O that a message is about, where it names just one.
pub fn direction_in(message: &str) -> Option<Direction> {
    // File names are left out, since a test's file is often called `write.bin`.
    let words: Vec<&str> =
        message.split_whitespace().filter(|word| !word.trim_start_matches(':').starts_with('/')).collect();
    let text = words.join(" ");
    let names = |word: &str, capitalised: &str, number: char| {
        let lower = text.to_ascii_lowercase();
        text.contains(capitalised)
            || lower.split(|c: char| !c.is_ascii_alphabetic()).any(|part| part == word)
            || ["io-type ", "io failed of type "].iter().any(|lead| text.contains(&format!("{lead}{number}")))
    };
    match (names("read", "cuFileRead", '0'), names("write", "cuFileWrite", '1')) {
        (true, false) => Some(Direction::Read),
        (false, true) => Some(Direction::Write),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reported(line: &str) -> Option<Known> {
        reported_by(&Entry::parse(line))
    }

    #[test]
    fn finds_failures_in_each_kind_of_log() {
        for (line, known) in [
            ("03-02-2026 09:00:00:5 [pid=7 tid=7] ERROR  0:1 the ring is stuck", Known::OtherError),
            ("03-02-2026 09:00:00:5 [pid=7 tid=7] WARN   0:1 failed to arm the ring", Known::OtherError),
            ("loader: cuFileBatchIOSubmit failed with 5035", Known::OtherError),
            (
                "03-02-2026 09:00:00:5 [pid=7 tid=7] NOTICE 0:1 the ring now uses POSIX calls",
                Known::OtherError,
            ),
            ("[ 90.1] pc : nvfs_ring_arm+0x10/0x90 [nvidia_fs]", Known::OtherDriverError),
            ("status CU_FILE_BATCH_FULL", Known::OtherError),
            ("[ 90.1] nvidia-fs:nvfs_io_init:1 end_fence address not aligned", Known::OtherDriverError),
            ("[ 9.1] nvidia_fs: Failed to create the device", Known::OtherLoadError),
        ] {
            assert_eq!(reported(line), Some(known), "{line}");
        }
    }

    #[test]
    fn leaves_the_rest_alone() {
        for line in [
            "03-02-2026 09:00:00:5 [pid=7 tid=7] INFO   0:1 cannot open scsi_mod path",
            "tail: cannot open 'cufile.log' for reading",
            "CUFILE_LOGGING_LEVEL=ERROR",
            "[ 90.1]  ? nvfs_ring_arm+0x10/0x90 [nvidia_fs]",
            "cuFile reads fail on our new nodes",
            "if (status.err != CU_FILE_SUCCESS) {",
            "cuFileRead finished with no error",
            "[ 90.1] nvidia-fs:nvfs_io_start_op submitted 4096 bytes",
            "[ 90.1] nvme nvme0: failed to set APST feature",
        ] {
            assert_eq!(reported(line), None, "{line}");
        }
    }

    #[test]
    fn a_direction_is_a_whole_word_outside_file_names() {
        assert_eq!(direction_in("write IO failed :-5"), Some(Direction::Write));
        assert_eq!(direction_in("IOCTL failed io-type 0 ret -5"), Some(Direction::Read));
        assert_eq!(direction_in("cuFileRead returned error on /a/write.bin"), Some(Direction::Read));
        assert_eq!(direction_in("thread already uses posix read/write"), None);
    }
}
