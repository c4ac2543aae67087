//! /proc/driver/nvidia-fs/stats, whole or grepped, with counting on or off.

use serde::Serialize;

use super::Direction;
use crate::artifacts::tokens::{self, Counters, number, switch};
use crate::artifacts::{Format, Info, PciAddress, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::{Seen, Version};

/// One reading of the file.
#[derive(Debug, Clone, Default, Serialize)]
pub struct NvfsStats {
    pub driver_version: Option<Seen<Version>>,
    pub counting: Option<Seen<bool>>,
    pub active_processes: Option<Seen<u64>>,
    pub reads: Option<Seen<IoCounters>>,
    pub writes: Option<Seen<IoCounters>>,
    pub batches: Option<Seen<IoCounters>>,
    /// MiB/s, recomputed about once a second.
    pub read_bandwidth: Option<Seen<u64>>,
    pub write_bandwidth: Option<Seen<u64>>,
    pub sparse: Option<Seen<SparseReads>>,
    pub mmap: Option<Seen<IoCounters>>,
    pub bar1: Option<Seen<IoCounters>>,
    /// The sum of the `Error` line.
    pub dma_errors: Option<Seen<u64>>,
    pub in_flight: Option<Seen<u64>>,
    pub gpus: Vec<Seen<GpuPins>>,
    /// Whether the readings just before it were dropped from a large file, so that its rise is the sum of many.
    #[serde(skip)]
    pub follows_gap: bool,
}

/// A line of counters. With counting off, `n`, `ok` and `mib` are not printed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct IoCounters {
    pub n: Option<u64>,
    pub ok: Option<u64>,
    pub err: Option<u64>,
    pub mib: Option<u64>,
    pub io_state_err: Option<u64>,
    /// `pg-cache-fail` plus `pg-cache-eio`.
    pub flush_failures: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct SparseReads {
    pub n: u64,
    /// 4 KiB pages that were never DMA-mapped.
    pub hole_pages: Option<u64>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct GpuPins {
    pub address: PciAddress,
    pub max_pinned_mib: Option<u64>,
    pub cross_root_port_percent: Option<u64>,
}

impl Format for NvfsStats {
    const INFO: &'static Info = &Info {
        name: "nvidia-fs-stats",
        title: "/proc/driver/nvidia-fs/stats",
        markers: &[
            "NVFS ",
            "IO stats",
            "io_state_err",
            "readM",
            "writeM",
            "Bar1-map",
            "cpu-gpu-pages",
            "Read=",
            "Sparse Reads",
            "Reads ",
            "Reads:",
            "Writes",
            "Batches",
        ],
        asked_by: &["nvidia-fs/stats"],
        probes: &[Probe::node("cat /proc/driver/nvidia-fs/stats")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let is_field =
            |text: &str| text.split(' ').next().is_some_and(|word| word.contains('=') && !word.contains(':'));
        let lines = tokens::rejoin(&section.lines, |open, next| open.contains('=') && is_field(next));
        // Notes often interleave two readings, as `before: Reads ...` and `after: Reads ...`.
        for tag in ["", "before", "after"] {
            let mut stats = NvfsStats::default();
            let mut labels = Vec::new();
            for line in &lines {
                let Some((label, fields)) = tagged(&line.text, tag).and_then(labelled) else { continue };
                let is_rate = fields.contains("Bandwidth");
                if labels.contains(&(label, is_rate)) && !label.starts_with("GPU ") {
                    out.emit(std::mem::take(&mut stats));
                    labels.clear();
                }
                if stats.read(label, fields, line, out).is_some() {
                    labels.push((label, is_rate));
                }
            }
            out.emit(stats);
        }
    }
}

/// The part of a line that follows `tag:`, or the whole of an untagged line for the empty tag.
fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let mut parts = text.split('|').map(|part| match part.split_once(':') {
        Some((lead, rest)) => match lead.split_whitespace().last().map(str::to_ascii_lowercase).as_deref() {
            Some("before") => ("before", rest),
            Some("after") => ("after", rest),
            _ => ("", part),
        },
        None => ("", part),
    });
    parts.find(|(found, _)| *found == tag).map(|(_, part)| part)
}

fn labelled(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    if text.starts_with("GPU ") {
        return Some((text, text));
    }
    text.split_once(':').map(|(label, fields)| (label.trim(), fields))
}

impl NvfsStats {
    /// The directions whose line it shows.
    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        Direction::BOTH.into_iter().filter(|direction| self.line(*direction).is_some())
    }

    /// The counters of one direction.
    pub fn line(&self, direction: Direction) -> &Option<Seen<IoCounters>> {
        if direction == Direction::Read { &self.reads } else { &self.writes }
    }

    fn read(&mut self, label: &str, fields: &str, line: &Line, out: &mut Reader) -> Option<()> {
        let row = Counters::of(fields);
        let get = |key| row.get(key);
        let counters = IoCounters {
            n: get("n"),
            ok: get("ok"),
            err: get("err"),
            mib: ["readMiB", "writeMiB", "readmb", "writemb"].into_iter().find_map(get),
            io_state_err: get("io_state_err"),
            flush_failures: get("pg-cache-fail")
                .map(|failed| failed.saturating_add(get("pg-cache-eio").unwrap_or(0))),
        };
        let counters = Some(counters).filter(|counters| *counters != IoCounters::default());
        match (label, get("Bandwidth(MiB/s)").or(get("Bandwidth(MB/s)"))) {
            ("Reads", Some(rate)) => self.read_bandwidth = Some(out.seen(line, rate)),
            ("Writes", Some(rate)) => self.write_bandwidth = Some(out.seen(line, rate)),
            ("Reads", _) => self.reads = Some(out.seen(line, counters?)),
            ("Writes", _) => self.writes = Some(out.seen(line, counters?)),
            ("Batches", _) => self.batches = Some(out.seen(line, counters?)),
            ("Mmap", _) => self.mmap = Some(out.seen(line, counters?)),
            ("Bar1-map", _) => self.bar1 = Some(out.seen(line, counters?)),
            ("Sparse Reads", _) => {
                self.sparse = Some(out.seen(line, SparseReads { n: get("n")?, hole_pages: get("pages") }))
            }
            ("NVFS Driver(version", _) => {
                self.driver_version =
                    Some(out.seen(line, Version::parse(fields).filter(|_| fields.contains(')'))?))
            }
            ("IO stats", _) => self.counting = Some(out.seen(line, switch(fields)?)),
            ("Active Process", _) => self.active_processes = Some(out.seen(line, number(fields)?)),
            ("Ops", _) => {
                self.in_flight = Some(out.seen(line, get("Read")?.saturating_add(get("Write").unwrap_or(0))))
            }
            ("Error", _) => {
                // The driver decrements dma-ref and prints it unsigned, so one event reads 2^32 - 1.
                let unbalanced = get("dma-ref").map(|count| {
                    if count >= 1 << 31 { (1u64 << 32).saturating_sub(count).max(1) } else { count }
                });
                let counts = [Some(get("cpu-gpu-pages")?), get("sg-ext"), get("dma-map"), unbalanced];
                self.dma_errors =
                    Some(out.seen(line, counts.into_iter().flatten().fold(0, u64::saturating_add)));
            }
            _ => {
                let address = PciAddress::parse(label.strip_prefix("GPU ")?.split_whitespace().next()?)?;
                let max_pinned_mib = Some(get("max_pinned_MiB").or(get("max_pinned_MB"))?);
                self.gpus.push(out.seen(
                    line,
                    GpuPins { address, max_pinned_mib, cross_root_port_percent: get("cross_root_port(%)") },
                ));
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    #[test]
    fn a_repeated_line_begins_another_reading() {
        let text =
            "Reads : n=1 ok=1 err=0\nReads : Bandwidth(MiB/s)=0\nReads : n=9 ok=9\n  err=2 readMiB=8\n";
        let reads: Vec<_> =
            parse_all::<NvfsStats>(text).iter().map(|s| s.reads.as_ref().map(|r| (r.ok, r.err))).collect();
        assert_eq!(reads, [Some((Some(1), Some(0))), Some((Some(9), Some(2)))]);
    }

    #[test]
    fn dma_ref_counts_down() {
        let stats = parse_all::<NvfsStats>("Error : cpu-gpu-pages=0 sg-ext=0 dma-map=1 dma-ref=4294967294\n");
        assert_eq!(stats[0].dma_errors.as_deref(), Some(&3));
    }
}
