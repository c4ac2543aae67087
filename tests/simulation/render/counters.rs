//! /proc/driver/nvidia-fs/stats.

use super::{Block, Line, Mark, Row, plain};
use crate::world::{Count, Direction, Reading, Release};

/// The node's reading number `id`.
pub fn stats(id: usize, reading: &Reading, release: Release) -> Block {
    let (gds, driver) = match release {
        Release::V1_13 => ("1.13.1.3", "2.24.3"),
        Release::V1_17 => ("1.17.1.22", "2.28.4"),
    };
    let counting = if reading.counting { "Enabled" } else { "Disabled" };
    let header = format!(
        "GDS Version: {gds} \nNVFS statistics(ver: 4.0)\nNVFS Driver(version: {driver})\n\
         IO stats: {counting}, peer IO stats: Disabled\nLogging level: info\n\nActive Process: 0"
    );
    let mut lines: Vec<Line> = plain(&header).collect();
    if reading.counting {
        let Count { ok, err } = reading.batches;
        let text = format!("Batches\t\t\t\t: n={} ok={ok} err={err} Avg-Submit-Latency(usec)=0", ok + err);
        lines.push(Line::new(text).marked(Mark::Counts(id, Row::Batches)));
    }
    lines.push(io_row(id, reading, Direction::Read));
    let sparse = format!("Sparse Reads\t\t        : n={} io=0 holes=0 pages=0 ", reading.sparse_reads);
    lines.push(Line::new(sparse).marked(Mark::Counts(id, Row::Sparse)));
    lines.push(io_row(id, reading, Direction::Write));
    lines.extend(plain(
        "Bar1-map\t\t\t: n=6 ok=6 err=0 free=6 callbacks=0 active=0 delay-frees=0\n\
         Error\t\t\t\t: cpu-gpu-pages=0 sg-ext=0 dma-map=0 dma-ref=0\n\
         Ops\t\t\t\t: Read=0 Write=0 BatchIO=0",
    ));
    Block::new(Line::new("cat /proc/driver/nvidia-fs/stats"), lines)
}

/// The row of one direction. With counting off it holds only errors, and so is no count of I/O.
fn io_row(id: usize, reading: &Reading, direction: Direction) -> Line {
    let Count { ok, err } = reading.io[direction as usize];
    let (label, size, cache) = match direction {
        Direction::Read => ("Reads", "readMiB", ""),
        Direction::Write => ("Writes", "writeMiB", " pg-cache=0 pg-cache-fail=0 pg-cache-eio=0"),
    };
    let fields = if reading.counting {
        format!("n={} ok={ok} err={err} {size}={ok}", ok + err)
    } else {
        format!("err={err}")
    };
    Line::new(format!("{label}\t\t\t\t: {fields} io_state_err={err}{cache}"))
        .marked_if(reading.counting, Mark::Counts(id, Row::Io(direction)))
}
