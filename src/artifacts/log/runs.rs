//! Groups the hits of a scan into runs, in bounded memory.

use std::collections::BTreeMap;

use super::known::FIRST_MESSAGE;
use super::model::coarsened;
use super::{Captures, Entry, Hits, Known, Level, Log, Run};
use crate::source::{FileName, MessageId, RuleText, Seen, Span, Timestamp};

/// Past this many runs, the older half is merged into one.
const MAX_RUNS: usize = 2048;
/// The same past this many tallies in all runs together. Each becomes an entry of the ledger.
const MAX_TALLIES: usize = 4096;
/// How many different captures of one message a run keeps at each level of detail.
const VARIANTS_PER_LEVEL: usize = 24;
/// The most folders of a file's path that tell it from another, once whole paths no longer do.
const MAX_DEPTH: usize = 8;
const MAX_KEPT_LINE: usize = 1024;
/// dmesg lines can be a little out of order. A larger step back in uptime is another boot.
const UPTIME_JITTER: u32 = 5;
/// A start-up message that repeats after this long is another process's.
const START_GAP_MILLIS: i64 = 2000;
/// How long a process may log before the line that shows it starting.
const START_MILLIS: i64 = 30_000;
/// After a silence this long, any start-up message is another process's.
const SILENCE_MILLIS: i64 = 120_000;

pub type Fields = Vec<(String, String)>;

/// One occurrence of a message.
pub struct Hit<'a> {
    pub message: MessageId,
    pub text: &'a RuleText,
    pub fields: Fields,
    pub line: u64,
    pub raw: &'a str,
    /// How many lines it stands for, of which it is the last.
    pub count: u64,
}

struct Tally {
    hits: Hits,
    /// The last line, kept in a reused buffer because it can change millions of times.
    last: (u64, String),
}

#[derive(Default)]
struct OpenRun {
    run: Run,
    tallies: Vec<Tally>,
    /// The latest long silence. A process that reuses a pid logs a few lines before the first that
    /// shows it starting, and by then they have been taken for its predecessor's.
    silence: Option<Silence>,
}

#[derive(Clone, Copy)]
struct Silence {
    /// The last line before it, with its time.
    last: (u64, Timestamp),
    until: Timestamp,
}

/// The runs of one source on one host.
#[derive(Default)]
pub struct Runs {
    open: Vec<OpenRun>,
    by_pid: BTreeMap<u32, usize>,
    current: usize,
    tallies: usize,
    uptime: u32,
    pub lines: (u64, u64),
    /// The first line that was counted with a message whose captures differ from its own.
    pub first_folded: Option<u64>,
}

impl Runs {
    /// The runs of a finished log, open again.
    pub fn of(log: &Log) -> Runs {
        let tally = |hits| Tally { hits, last: (0, String::new()) };
        let open = |mut run: Run| {
            let tallies = std::mem::take(&mut run.hits).into_iter().map(tally).collect();
            OpenRun { run, tallies, silence: None }
        };
        Runs { open: log.runs.iter().cloned().map(open).collect(), ..Runs::default() }
    }

    /// Moves to the run that a line belongs to, beginning one if need be.
    pub fn enter(&mut self, entry: &Entry, (line, raw): (u64, &str), hits: &[Hit], file: &FileName) {
        self.lines = (if self.open.is_empty() { line } else { self.lines.0 }, line);
        let has = |known: Known| hits.iter().find(|hit| hit.message == known.id());
        let rebooted = has(Known::Boot).is_some()
            || entry.uptime.is_some_and(|now| now.saturating_add(UPTIME_JITTER) < self.uptime);
        self.uptime = entry.uptime.unwrap_or(if rebooted { 0 } else { self.uptime });
        let at = match entry.pid {
            Some(pid) if self.open.get(self.current).is_none_or(|open| open.run.pid != entry.pid) => {
                self.by_pid.get(&pid).copied()
            }
            _ => (!self.open.is_empty()).then_some(self.current),
        };
        let restarted = |at: usize| {
            has(Known::ProcessStart).is_some_and(|hit| self.open[at].has_started(hit, entry.time))
        };
        match at {
            Some(at) if !rebooted && has(Known::ModuleLoaded).is_none() && !restarted(at) => {
                self.current = at
            }
            _ => {
                at.into_iter().for_each(|at| self.open[at].end_before_silence(entry.time));
                self.begin(entry, line, rebooted)
            }
        }
        let open = &mut self.open[self.current];
        if let Some((end, now)) =
            open.run.end.zip(entry.time).filter(|(end, now)| *now > end.plus_millis(SILENCE_MILLIS))
        {
            open.silence = entry.pid.map(|_| Silence { last: (open.run.last_line, end), until: now });
        }
        open.run.last_line = line;
        open.run.start = open.run.start.or(entry.time);
        open.run.end = open.run.end.max(entry.time);
        if let Some(level) = entry.level.filter(|level| *level >= Level::Debug)
            && open.run.level.as_ref().is_none_or(|seen| seen.value < level)
        {
            open.run.level = Some(Seen { value: level, span: Span::new(file, line, raw) });
        }
    }

    fn begin(&mut self, entry: &Entry, line: u64, rebooted: bool) {
        let boot = self.open.last().map_or(0, |open| open.run.boot + u32::from(rebooted));
        if self.open.len() >= MAX_RUNS || self.tallies >= MAX_TALLIES && self.open.len() > 2 {
            self.merge_oldest();
        }
        self.current = self.open.len();
        self.by_pid.extend(entry.pid.map(|pid| (pid, self.current)));
        let run = Run { pid: entry.pid, first_line: line, boot, ..Run::default() };
        push_sparing(&mut self.open, OpenRun { run, ..OpenRun::default() });
    }

    /// Counts a hit in the run that was entered last.
    pub fn record(&mut self, hit: Hit, time: Option<Timestamp>, file: &FileName) {
        let Some(open) = self.open.get_mut(self.current) else { return };
        let fields = hit.fields.iter().map(|(name, value)| (name, value));
        if let Some((tally, is_exact)) = open.tally_for(hit.message, hit.text, fields) {
            if !is_exact {
                self.first_folded.get_or_insert(hit.line);
            }
            tally.hits.count += hit.count;
            tally.hits.time = time;
            tally.last.0 = hit.line;
            tally.last.1.clear();
            tally.last.1.push_str(&hit.raw[..hit.raw.floor_char_boundary(MAX_KEPT_LINE)]);
            return;
        }
        // One line is often several messages, which then share its text.
        let known = open
            .tallies
            .last()
            .map(|tally| &tally.hits.first)
            .filter(|last| last.line() == hit.line && last.text() == hit.raw.trim());
        let first = known.cloned().unwrap_or_else(|| Span::new(file, hit.line, hit.raw));
        let fields = Captures::from_iter(hit.fields);
        let hits = Hits {
            message: hit.message,
            text: hit.text.clone(),
            fields,
            count: hit.count,
            last: first.clone(),
            first,
            time,
        };
        push_sparing(&mut open.tallies, Tally { hits, last: (0, String::new()) });
        self.tallies += 1;
    }

    /// How many runs and tallies it keeps.
    pub fn size(&self) -> usize {
        self.open.len() + self.tallies
    }

    /// Merges the older half of the runs, unless there are only two.
    pub fn merge_older(&mut self) {
        if self.open.len() > 2 {
            self.merge_oldest();
            self.open.shrink_to_fit();
            self.current = self.open.len() - 1;
        }
    }

    fn merge_oldest(&mut self) {
        self.open.sort_by_key(|open| open.run.last_line);
        let kept = self.open.split_off(self.open.len().div_ceil(2));
        let mut merged = OpenRun::default();
        for open in self.open.drain(..) {
            merged.absorb(open);
        }
        self.open.push(merged);
        self.open.extend(kept);
        self.open[1..].sort_by_key(|open| open.run.first_line);
        self.tallies = self.open.iter().map(|open| open.tallies.len()).sum();
        self.by_pid =
            self.open.iter().enumerate().filter_map(|(at, open)| Some((open.run.pid?, at))).collect();
    }

    pub fn finish(self, file: &FileName) -> Log {
        let finish = |open: OpenRun| {
            let hits = open.tallies.into_iter().map(|Tally { mut hits, last: (line, text) }| {
                if line > 0 {
                    hits.last = Span::new(file, line, &text);
                }
                hits
            });
            Run { hits: fitted(hits), ..open.run }
        };
        let runs = fitted(self.open.into_iter().map(finish));
        let hits = runs.iter().flat_map(|run| &run.hits);
        let mut quotable: Vec<Span> = hits.flat_map(|hits| [hits.first.clone(), hits.last.clone()]).collect();
        Span::link_neighbours(&mut quotable);
        Log { runs, earlier_boot: false }
    }
}

impl OpenRun {
    /// The silence that ended just now, if one did.
    fn recent_silence(&self, now: Option<Timestamp>) -> Option<Silence> {
        self.silence.filter(|silence| now.is_some_and(|now| now <= silence.until.plus_millis(START_MILLIS)))
    }

    /// Gives up the lines since a recent silence, which were the next process's.
    fn end_before_silence(&mut self, now: Option<Timestamp>) {
        if let Some(Silence { last: (line, time), .. }) = self.recent_silence(now) {
            (self.run.last_line, self.run.end) = (line, Some(time));
        }
    }

    /// Whether this run is already past the start-up that `hit` belongs to. Containers reuse pids.
    fn has_started(&self, hit: &Hit, time: Option<Timestamp>) -> bool {
        match (self.run.end, time) {
            (Some(end), Some(now)) => {
                let is_repeat = self.tallies.iter().any(|tally| tally.hits.text == *hit.text);
                self.recent_silence(time).is_some()
                    || now > end.plus_millis(if is_repeat { START_GAP_MILLIS } else { SILENCE_MILLIS })
            }
            // Without times, only the first message of a start-up tells that another has begun.
            _ => {
                &**hit.text == FIRST_MESSAGE
                    && self.tallies.iter().any(|tally| tally.hits.message == hit.message)
            }
        }
    }

    /// The tally that an occurrence is counted in, with whether its captures are the same.
    ///
    /// Memory has to stay flat however many files a run names, and yet a file on a second mount
    /// must not vanish behind thousands on the first. So the more tallies a message has, the
    /// fewer folders of a path it takes to share one: a path that parts from all others near
    /// its root always gets a tally.
    fn tally_for<'f>(
        &mut self,
        message: MessageId,
        text: &str,
        fields: impl Iterator<Item = (&'f String, &'f String)> + Clone,
    ) -> Option<(&mut Tally, bool)> {
        let of_message =
            || self.tallies.iter().enumerate().filter(|(_, tally)| tally.hits.message == message);
        let level = of_message().count() / VARIANTS_PER_LEVEL;
        let depth = (level > 0).then(|| (MAX_DEPTH + 1).saturating_sub(level));
        let is_alike = |hits: &Hits, depth: Option<usize>| {
            is_same(&hits.text, text)
                && fields.clone().all(|(name, value)| {
                    hits.fields
                        .get(name)
                        .is_some_and(|kept| is_same(coarsened(kept, depth), coarsened(value, depth)))
                })
        };
        let alike = of_message().rfind(|(_, tally)| is_alike(&tally.hits, depth));
        let (at, tally) = alike.or(of_message().next_back().filter(|_| depth == Some(0)))?;
        let is_exact = is_alike(&tally.hits, None);
        Some((&mut self.tallies[at], is_exact))
    }

    fn absorb(&mut self, other: OpenRun) {
        self.run.start = self.run.start.or(other.run.start);
        self.run.end = self.run.end.max(other.run.end);
        self.run.boot = other.run.boot;
        self.run.last_line = other.run.last_line;
        for tally in other.tallies {
            match self.tally_for(tally.hits.message, &tally.hits.text, tally.hits.fields.iter()) {
                Some((kept, _)) => kept.hits.count += tally.hits.count,
                None => self.tallies.push(tally),
            }
        }
    }
}

/// An empty string points nowhere, and glibc's AVX-512 `memcmp` is far slower on such a pointer.
/// An error that no message describes has an empty text, and is compared with thousands of others.
fn is_same(a: &str, b: &str) -> bool {
    if a.is_empty() { b.is_empty() } else { a == b }
}

/// `push` takes room for four at once. Most hosts of a central log have one run, with one message.
fn push_sparing<T>(items: &mut Vec<T>, item: T) {
    if items.len() < 2 {
        items.reserve_exact(1);
    }
    items.push(item);
}

/// Some items with no room to spare. Collecting would keep that of the larger items they were made from,
/// and a bundle can have a log for each of thousands of processes.
fn fitted<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut fitted = Vec::with_capacity(items.len());
    fitted.extend(items);
    fitted
}
