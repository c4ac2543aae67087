//! cuFile's own statistics for one process, from gds_stats or dumped into cufile.log at exit.

use serde::Serialize;

use super::Direction;
use crate::artifacts::log::Entry;
use crate::artifacts::tokens::{self, after, counter, number};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Default, Serialize)]
pub struct GdsStats {
    pub version: Option<Seen<u64>>,
    /// Level 1. These count some requests twice, so they are never compared with `per_gpu`.
    pub errors: Vec<Seen<(Direction, u64)>>,
    /// Level 2: a size class's lower bound in KiB, with its reads and writes.
    pub histogram: Vec<Seen<(u64, u64, u64)>>,
    /// Level 3.
    pub per_gpu: Vec<Seen<GpuRequests>>,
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

impl Format for GdsStats {
    const INFO: &'static Info = &Info {
        name: "gds-stats",
        title: "gds_stats -l 1 to 3, also as dumped into cufile.log",
        markers: &["STATS VERSION", "posix=", "GLOBAL STATS"],
        asked_by: &["gds_stats"],
        probes: &[Probe::by_hand("/usr/local/cuda/gds/tools/gds_stats -p PID -l 3")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let is_open = |open: &str| open.contains("Read: bw=") || open.contains("Write: bw=");
        let is_rest =
            |next: &str| next.split(' ').next().is_some_and(|word| word.contains('=') || word == "pcie");
        let mut stats = GdsStats::default();
        let (mut time, mut pid) = (None, None);
        for line in &tokens::rejoin(&section.lines, |open, next| is_open(open) && is_rest(next)) {
            let entry = Entry::parse(&line.text);
            let text = entry.message;
            let version = after(text, "STATS VERSION").and_then(|rest| number(rest.trim_start_matches(':')));
            let is_other_process =
                entry.pid.is_some_and(|now| pid.replace(now).is_some_and(|old| old != now));
            if version.is_some() || is_other_process {
                out.emit(std::mem::take(&mut stats));
            }
            // A dump's lines have no header, so they take the time of the last line that had one.
            time = entry.time.or(time);
            let before = stats.errors.len() + stats.per_gpu.len();
            stats.version = version.map(|version| out.seen(line, version)).or(stats.version);
            stats.errors.extend(global_errors(text).map(|errors| out.seen(line, errors)));
            stats.histogram.extend(
                size_class(text).filter(|_| stats.version.is_some()).map(|class| out.seen(line, class)),
            );
            stats.per_gpu.extend(requests(text).map(|requests| out.seen(line, requests)));
            if stats.errors.len() + stats.per_gpu.len() > before {
                out.time = time;
            }
        }
        out.emit(stats);
    }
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

fn size_class(text: &str) -> Option<(u64, u64, u64)> {
    let (range, counts) = text.split_once("(KiB):")?;
    let mut counts = counts.split_whitespace().map(number);
    Some((number(range)?, counts.next()??, counts.next()??))
}

/// The keys repeat on one line, so it is cut at each label first.
fn requests(text: &str) -> impl Iterator<Item = GpuRequests> {
    let is_row = text.starts_with("GPU") || text.starts_with("Read:") || text.starts_with("Write:");
    [("Read:", Direction::Read), ("Write:", Direction::Write)].into_iter().filter_map(
        move |(label, direction)| {
            let fields = after(text, label).filter(|_| is_row)?;
            let fields = fields.split("Write:").next()?.split("BufRegister:").next()?;
            let get = |key| counter(fields, key);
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
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_belong_to_their_own_direction() {
        let line = "GPU 0(UUID: 1f) Read: bw=1 n=8 pcie p2pdma=8 nvfs=0 posix=0 err=0 Write: bw=0 n=3 posix=3 BufRegister: n=1 err=0";
        let found: Vec<_> = requests(line).map(|r| (r.n, r.posix, r.p2pdma, r.err)).collect();
        assert_eq!(found, [(8, 0, Some(8), Some(0)), (3, 3, None, None)]);
    }
}
