//! cuFile's own statistics for one process, from gds_stats or dumped into cufile.log at exit.

use serde::Serialize;

use super::Direction;
use crate::artifacts::log::Entry;
use crate::artifacts::tokens::{self, Counters, after, number};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::Seen;

#[derive(Debug, Clone, Default, Serialize)]
pub struct GdsStats {
    pub version: Option<Seen<u64>>,
    /// Level 1. These count some requests twice, so they are never compared with `per_gpu`.
    pub errors: Vec<Seen<(Direction, u64)>>,
    /// Level 1: the calls other than single reads and writes. Batches are absent from `per_gpu`.
    pub calls: Vec<Seen<Calls>>,
    /// Level 2: a size class's lower bound in KiB, with its reads and writes.
    pub histogram: Vec<Seen<(u64, u64, u64)>>,
    /// Level 3.
    pub per_gpu: Vec<Seen<GpuRequests>>,
    /// Rows that count requests, and stop before saying how many went through POSIX.
    pub cut_rows: Vec<Seen<Direction>>,
    /// Whether the global counts show any write.
    #[serde(skip)]
    has_writes: bool,
    /// How many buffers the process registered in all, and how many of them on each GPU.
    #[serde(skip)]
    buffers: (u64, Vec<u64>),
    /// The process that dumped them into a log.
    pub pid: Option<u32>,
    /// The process that gds_stats was asked about, as it was typed.
    pub asked_about: Option<String>,
}

/// One `NAME: ok = N err = M` row.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Calls {
    pub call: Call,
    pub ok: u64,
    pub err: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Call {
    /// Registering a file or a buffer.
    Register,
    /// Setting up, submitting or completing a batch.
    Batch,
    /// Batch entries that were queued for a direct route.
    DirectEntries,
    /// Batch entries that were queued for I/O through the CPU.
    PosixEntries,
}

/// One GPU's requests in one direction.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct GpuRequests {
    pub direction: Direction,
    pub n: u64,
    pub posix: u64,
    pub nvfs: Option<u64>,
    pub p2pdma: Option<u64>,
    pub unaligned: Option<u64>,
    pub rerouted: Option<u64>,
    pub err: Option<u64>,
    pub mib: Option<u64>,
}

impl GdsStats {
    /// What its rows are found by in a large cufile.log, where each has a header of its own.
    pub const LOGGED_WORDS: [&str; 3] = ["posix=", "STATS VERSION", ": ok = "];
}

impl Format for GdsStats {
    const INFO: &'static Info = &Info {
        name: "gds-stats",
        title: "gds_stats -l 1 to 3, also as dumped into cufile.log",
        markers: &["STATS VERSION", "posix=", "GLOBAL STATS", "Read: bw=", "PosixBatch", "BatchNumEntries"],
        asked_by: &["gds_stats"],
        probes: &[Probe::by_hand("/usr/local/cuda/gds/tools/gds_stats -p PID -l 3")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let asked_about = section.step("gds_stats").and_then(|step| step.option("-p")).map(str::to_owned);
        let blank = GdsStats { asked_about, ..GdsStats::default() };
        let mut stats = blank.clone();
        let (mut time, mut pid) = (None, None);
        for line in &tokens::rejoin(&section.lines, continues_row) {
            let entry = Entry::parse(&line.text);
            let version =
                after(entry.message, "STATS VERSION").and_then(|rest| number(rest.trim_start_matches(':')));
            let is_other_process =
                entry.pid.is_some_and(|now| pid.replace(now).is_some_and(|old| old != now));
            // A dump is written in one piece, so a line with a header of another process ends it.
            if version.is_some() || is_other_process {
                std::mem::replace(&mut stats, blank.clone()).finish(out);
            }
            // A dump's lines have no header, so they take the time of the last line that had one.
            time = entry.time.or(time);
            stats.version = version.map(|version| out.seen(line, version)).or(stats.version);
            if stats.read(entry.message, line, out) {
                (out.time, stats.pid) = (time, pid);
            }
        }
        stats.finish(out);
    }
}

impl GdsStats {
    /// Whether the process registered buffers, and neither they nor any request were on a GPU.
    pub fn used_only_host_memory(&self) -> bool {
        let (all, on_gpus) = &self.buffers;
        *all > 0
            && !on_gpus.is_empty()
            && on_gpus.iter().all(|count| *count == 0)
            && self.per_gpu.iter().all(|row| row.n == 0)
    }

    /// Emits a dump. If the process wrote, a row that ends after its reads hides how.
    fn finish(mut self, out: &mut Reader) {
        let rows = |direction| self.per_gpu.iter().filter(move |row| row.direction == direction);
        let cut_writes = self.cut_rows.iter().filter(|row| row.value == Direction::Write).count();
        let is_cut = rows(Direction::Read).count() > rows(Direction::Write).count() + cut_writes;
        if let Some(row) = rows(Direction::Read).next_back().filter(|_| is_cut && self.has_writes) {
            out.problem(row.span.line(), "a row of cuFile's statistics stops before its write counts");
            self.cut_rows.push(Seen::new(Direction::Write, &row.span));
        }
        out.emit(self);
    }

    /// Reads one line, and returns whether it held counts.
    fn read(&mut self, text: &str, line: &Line, out: &mut Reader) -> bool {
        let rows_read = |stats: &GdsStats| {
            stats.errors.len() + stats.calls.len() + stats.per_gpu.len() + stats.cut_rows.len()
        };
        let before = rows_read(self);
        self.has_writes |= global_writes(text).is_some_and(|count| count > 0);
        self.buffers.0 = after(text, "BufRegister: ok =").and_then(number).unwrap_or(self.buffers.0);
        self.buffers.1.extend(after(text, "BufRegister: n=").and_then(number));
        self.errors.extend(global_errors(text).map(|errors| out.seen(line, errors)));
        self.calls.extend(calls(text).map(|calls| out.seen(line, calls)));
        self.histogram
            .extend(size_class(text).filter(|_| self.version.is_some()).map(|class| out.seen(line, class)));
        for (direction, fields) in halves(text) {
            match requests(direction, fields) {
                Some(requests) => self.per_gpu.push(out.seen(line, requests)),
                None if Counters::of(fields).get("n").is_some_and(|n| n > 0) => {
                    out.problem(line.number, "a row of cuFile's statistics stops before its `posix` count");
                    self.cut_rows.push(out.seen(line, direction));
                }
                None => {}
            }
        }
        rows_read(self) > before
    }
}

/// Whether `next` is the rest of a per-GPU row that was wrapped between words.
fn continues_row(open: &str, next: &str) -> bool {
    let first = next.split(' ').next().unwrap_or_default();
    (open.contains("Read: bw=") || open.contains("Write: bw="))
        && (first.contains('=') || first == "pcie" || open.ends_with("Write:"))
}

fn calls(text: &str) -> Option<Calls> {
    let (label, counts) = text.split_once(':')?;
    let call = match label.trim() {
        "HandleRegister" | "BufRegister" => Call::Register,
        "BatchSetup" | "BatchSubmit" | "BatchComplete" => Call::Batch,
        "BatchEnqueued" | "BatchProcessed" => Call::DirectEntries,
        "PosixBatchEnqueued" | "PosixBatchProcessed" => Call::PosixEntries,
        // Aligned entries that fall back go through libaio or io_uring, and raise no POSIX count.
        "AioBatchNumEntriesSubmitted" | "IouringBatchNumEntriesSubmitted" => Call::PosixEntries,
        _ => return None,
    };
    Some(Calls {
        call,
        ok: number(after(counts, "ok =")?)?,
        err: after(counts, "err =").and_then(number).unwrap_or(0),
    })
}

fn global_errors(text: &str) -> Option<(Direction, u64)> {
    let (label, value) = text.split_once(':')?;
    let count =
        if label.starts_with("Total") { number(value) } else { after(value, "err =").and_then(number) };
    match label.trim() {
        "Read" | "Total Read Errors" => Some((Direction::Read, count?)),
        "Write" | "Total Write Errors" => Some((Direction::Write, count?)),
        _ => None,
    }
}

/// The writes in `Write: ok = N`, or their size in the older `Total Write Size (MiB): N`.
fn global_writes(text: &str) -> Option<u64> {
    let (label, value) = text.split_once(':')?;
    match label.trim() {
        "Write" => number(after(value, "ok =")?),
        label => number(value).filter(|_| label.starts_with("Total Write Size")),
    }
}

fn size_class(text: &str) -> Option<(u64, u64, u64)> {
    let (range, counts) = text.split_once("(KiB):")?;
    let mut counts = counts.split_whitespace().map(number);
    Some((number(range)?, counts.next()??, counts.next()??))
}

/// The fields of each direction in a per-GPU row. The keys repeat, so it is cut at each label.
fn halves(text: &str) -> impl Iterator<Item = (Direction, &str)> {
    let is_row = text.starts_with("GPU") || text.starts_with("Read:") || text.starts_with("Write:");
    [(Direction::Read, "Read:"), (Direction::Write, "Write:")].into_iter().filter_map(
        move |(direction, label)| {
            let fields = after(text, label).filter(|_| is_row)?;
            Some((direction, fields.split("Write:").next()?.split("BufRegister:").next()?))
        },
    )
}

fn requests(direction: Direction, fields: &str) -> Option<GpuRequests> {
    let row = Counters::of(fields);
    let get = |key| row.get(key);
    Some(GpuRequests {
        direction,
        n: get("n")?,
        posix: get("posix")?,
        nvfs: get("nvfs"),
        p2pdma: get("p2pdma"),
        unaligned: get("unalign"),
        rerouted: get("dr"),
        err: get("err"),
        mib: get("MiB").or(get("mb")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_belong_to_their_own_direction() {
        let line = "GPU 0(UUID: 1f) Read: bw=1 n=8 pcie p2pdma=8 nvfs=0 posix=0 err=0 Write: bw=0 n=3 posix=3 BufRegister: n=1 err=0";
        let found: Vec<_> = halves(line)
            .filter_map(|(direction, fields)| requests(direction, fields))
            .map(|r| (r.n, r.posix, r.p2pdma, r.err))
            .collect();
        assert_eq!(found, [(8, 0, Some(8), Some(0)), (3, 3, None, None)]);
    }
}
