//! Tells a long output that can be read in parts, such as a loop's, from a listing that has to be read whole.

use std::collections::HashSet;

use memchr::{memchr, memchr_iter};

use crate::artifacts::gds::{GdsStats, Gdsio, NvfsStats};
use crate::artifacts::host::Kallsyms;
use crate::artifacts::k8s::OperatorLog;
use crate::artifacts::log::Log;
use crate::artifacts::{Artifact, Format, Reader, read_text};
use crate::bundle::decode_line;

/// How much output is tried for a place to cut it.
const WINDOW: usize = 32 << 10;

/// How to go on with a long output that began with some format.
pub enum Course {
    /// It is still one listing.
    Hold,
    /// What stands before this offset can be read by itself.
    CutAt(usize),
    /// It has gone on as a log.
    Stream,
}

/// Decides by the last quarter of an output, and by the window before that. The quarter is never cut off, so
/// the last part holds a whole turn of any loop that was seen to repeat.
pub fn course_of(output: &[u8], out: &Reader) -> Course {
    let end = line_start(output, output.len() - (output.len() / 4).min(8 * WINDOW));
    let start = line_start(output, end.saturating_sub(WINDOW));
    let (window, tail) = (decode_line(&output[start..end]), decode_line(&output[end..]));
    if window.is_empty() || is_symbols(&window) {
        return Course::Hold;
    }
    let found = formats_in(&window, out);
    if found.is_empty() && formats_in(&tail, out).is_empty() {
        return Course::Stream;
    }
    if !(found.is_empty() || measures_one_place(&found) || repeats_in(&window, &tail)) {
        return Course::Hold;
    }
    // The last artifact may go on after the window, so the cut is made before it.
    let lines_before = found.iter().map(|artifact| artifact.origin.first_line).max().unwrap_or(1) - 1;
    let last_feed = memchr_iter(b'\n', &output[start..end]).take(lines_before as usize).last();
    Course::CutAt(start + last_feed.map_or(0, |at| at + 1))
}

/// Whether some text holds any format but a log. The start of the table of symbols shows nothing yet, and
/// only all of it shows what is absent.
pub fn has_format(text: &str, out: &Reader) -> bool {
    is_symbols(text) || !formats_in(text, out).is_empty()
}

fn is_symbols(text: &str) -> bool {
    text.lines().take(3).any(Kallsyms::is_symbol)
}

/// What a text gives by itself, without logs and the statistics that a process dumped into one.
fn formats_in(text: &str, out: &Reader) -> Vec<Artifact> {
    let mut trial = Reader::new(out.file(), out.messages);
    read_text(text, &mut trial);
    let mut found = trial.finish().artifacts;
    found.retain(|artifact| {
        Log::of(artifact).is_none()
            && artifact.info.kind() != OperatorLog::KIND
            && artifact.model::<GdsStats>().is_none_or(|dump| dump.pid.is_none())
    });
    found
}

/// Results and readings are short, so output that holds only those is a series of them.
fn measures_one_place(found: &[Artifact]) -> bool {
    let kinds = [Gdsio::KIND, NvfsStats::KIND, GdsStats::KIND];
    let is_measurement = |artifact: &Artifact| kinds.contains(&artifact.info.kind());
    found.iter().all(|artifact| is_measurement(artifact) && artifact.origin.place == found[0].origin.place)
}

/// Whether every line of a text comes again in a later one, with at most other numbers.
fn repeats_in(text: &str, later: &str) -> bool {
    let shapes: HashSet<String> = later.lines().map(shape_of).collect();
    text.lines().all(|line| shapes.contains(&shape_of(line)))
}

/// The names and addresses in a line. Their digits count, since they tell the rows of a listing apart.
fn shape_of(line: &str) -> String {
    let is_address = |word: &str| {
        let is_of_device = matches!(word.as_bytes(), [.., b':', _, _, b'.', _]);
        is_of_device || word.matches('.').count() >= 3 || word.matches(':').count() >= 5
    };
    let words = line.split(|c: char| c.is_whitespace() || "=,()[]".contains(c));
    words.filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()) || is_address(word)).collect()
}

/// Where the first line starts that begins at an offset or after it.
fn line_start(bytes: &[u8], from: usize) -> usize {
    let Some(before) = from.checked_sub(1) else { return 0 };
    memchr(b'\n', &bytes[before..]).map_or(bytes.len(), |at| from + at)
}
