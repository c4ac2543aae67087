//! Sorts the lines of a large file by their first bytes, at a few nanoseconds a line.

use memchr::{memchr, memchr_iter};

use super::repeats::Picked;
use super::{MessageSet, gate};
use crate::sections;

/// A clock further into a line than this is a value in it, as in the output of `uname -a`.
const MAX_CLOCK_OFFSET: usize = 24;
/// cuFile's header is known by its pid, so a host's label or a file's name may stand before it.
const MAX_HEADER_OFFSET: usize = 64;
/// A stretch is held or streamed whole, and a chunk of short lines can have hundreds of thousands.
const MAX_PLAIN_LINES: u32 = 8192;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Lines with cuFile's header.
    Cufile,
    /// Lines that begin with any other time stamp: the kernel's, syslog's or an application's.
    Stamped,
    /// Lines that may be any command's output.
    Plain,
    /// A prompt or a collector's header, which ends the output before it.
    Opening,
}

/// Consecutive lines of one kind, or one opening.
pub struct Stretch<'a> {
    pub kind: Kind,
    pub bytes: &'a [u8],
    pub lines: u64,
    /// The lines in it that are worth parsing, if they have been picked already.
    pub(super) picked: Option<Vec<Picked>>,
}

/// The stretches of some whole lines. It does not borrow them, so that one thread can cut them and
/// another read them.
pub struct Cuts(Vec<Cut>);

/// A stretch, which starts where the one before it ends. It is kept small, since a trace of a script has one for each line.
struct Cut {
    kind: Kind,
    end: usize,
    lines: u32,
    picked: Option<Box<[Picked]>>,
}

impl Cuts {
    /// Picks the lines that are worth parsing now, which spares the thread that parses them the search.
    pub fn pick_lines(&mut self, chunk: &[u8], messages: &MessageSet) {
        let mut start = 0;
        for cut in &mut self.0 {
            let bytes = &chunk[std::mem::replace(&mut start, cut.end)..cut.end];
            cut.picked =
                (cut.kind != Kind::Opening).then(|| gate::picked_in(bytes, cut.kind, messages).into());
        }
    }

    /// The stretches of the lines that were cut.
    pub fn of(self, chunk: &[u8]) -> impl Iterator<Item = Stretch<'_>> {
        let mut start = 0;
        self.0.into_iter().map(move |Cut { kind, end, lines, picked }| Stretch {
            kind,
            bytes: &chunk[std::mem::replace(&mut start, end)..end],
            lines: lines.into(),
            picked: picked.map(Vec::from),
        })
    }
}

/// Some whole lines as stretches.
pub fn stretches(chunk: &[u8]) -> impl Iterator<Item = Stretch<'_>> {
    cut(chunk).of(chunk)
}

/// Finds where the stretches of some whole lines end.
pub fn cut(chunk: &[u8]) -> Cuts {
    let mut found: Vec<Cut> = Vec::new();
    let (mut line_start, mut in_opening) = (0, 0);
    // Where the last line starts whose kind was worked out.
    let mut previous = 0;
    let unterminated = (!chunk.is_empty() && !chunk.ends_with(b"\n")).then_some(chunk.len());
    for end in memchr_iter(b'\n', chunk).map(|at| at + 1).chain(unterminated) {
        if let Some(open) =
            found.last_mut().filter(|open| goes_on(open.kind, &chunk[previous..], &chunk[line_start..end]))
        {
            (open.end, open.lines) = (end, open.lines + 1);
            line_start = end;
            continue;
        }
        previous = line_start;
        let continues_opening = in_opening > 0;
        let kind = match stamp_of(&chunk[line_start..end]) {
            _ if continues_opening => Kind::Opening,
            Some(kind) => kind,
            None => {
                in_opening = sections::opening_length(&chunk[line_start..]);
                if in_opening > 0 { Kind::Opening } else { Kind::Plain }
            }
        };
        in_opening = in_opening.saturating_sub(1);
        match found.last_mut() {
            Some(open) if open.kind == kind && has_room(open, continues_opening) => {
                (open.end, open.lines) = (end, open.lines + 1)
            }
            _ => found.push(Cut { kind, end, lines: 1, picked: None }),
        }
        line_start = end;
    }
    Cuts(found)
}

/// Whether a stretch takes a further line of its kind.
fn has_room(open: &Cut, continues_opening: bool) -> bool {
    match open.kind {
        Kind::Opening => continues_opening,
        Kind::Plain => open.lines < MAX_PLAIN_LINES,
        Kind::Cufile | Kind::Stamped => true,
    }
}

/// Whether a line is of the same log as an earlier one, going by the date and the hour that it starts with.
/// That holds for nearly every line, and takes a fraction of the time of [`stamp_of`].
fn goes_on(kind: Kind, earlier: &[u8], line: &[u8]) -> bool {
    let (Some(earlier), Some(line)) = (earlier.first_chunk::<32>(), line.first_chunk::<32>()) else {
        return false;
    };
    match kind {
        // The milliseconds are not padded, so the pid's bracket stands in one of three places.
        Kind::Cufile => {
            line[..16] == earlier[..16] && line[14] == b':' && (23..26).any(|at| line[at] == b'[')
        }
        Kind::Stamped => line[..12] == earlier[..12] && line[9] == b':' && line[12] == b':',
        Kind::Plain | Kind::Opening => false,
    }
}

/// Whether most of some lines have a time stamp.
pub fn is_mostly_log(bytes: &[u8]) -> bool {
    let lines = bytes.split(|byte| *byte == b'\n');
    lines.clone().filter_map(stamp_of).count() * 2 > lines.count()
}

fn stamp_of(line: &[u8]) -> Option<Kind> {
    let line = sections::after_prefixes(line);
    // cuFile and syslog put the clock at a fixed place, and nearly all large logs are theirs.
    let at = [12, 7, 11].into_iter().find(|at| is_clock(line, *at)).or_else(|| find_clock(line));
    let Some(at) = at else { return has_uptime(line).then_some(Kind::Stamped) };
    let after = line.get(at + 8..).unwrap_or_default();
    if (3..=5).any(|gap| after.get(gap..gap + 5) == Some(b"[pid=")) {
        return Some(Kind::Cufile);
    }
    (at <= MAX_CLOCK_OFFSET && !line.starts_with(b"  ") && !line.starts_with(b"\t")).then_some(Kind::Stamped)
}

fn find_clock(line: &[u8]) -> Option<usize> {
    let colons = memchr_iter(b':', &line[..line.len().min(MAX_HEADER_OFFSET)]);
    colons.filter_map(|colon| colon.checked_sub(2)).find(|at| is_clock(line, *at))
}

/// Whether `HH:MM:SS` stands at `at`, and is not the middle of a hardware address.
fn is_clock(line: &[u8], at: usize) -> bool {
    let Some([h, i, b':', m, n, b':', s, t]) = line.get(at..at + 8) else { return false };
    [h, i, m, n, s, t].iter().fold(true, |all, byte| all & byte.is_ascii_digit())
        && (at == 0 || matches!(line[at - 1], b' ' | b'T' | b'['))
}

/// `[   12.004318]`
fn has_uptime(line: &[u8]) -> bool {
    let inside = line.strip_prefix(b"[").and_then(|rest| rest.get(..memchr(b']', rest)?));
    inside.is_some_and(|time| {
        time.contains(&b'.') && time.iter().all(|b| b.is_ascii_digit() || b" .+".contains(b))
    })
}
