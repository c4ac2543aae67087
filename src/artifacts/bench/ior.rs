//! IOR.

use serde::Serialize;

use super::{Results, Run, direction, errors, ratio};
use crate::artifacts::gds::Direction;
use crate::artifacts::tokens::number;
use crate::artifacts::units::{KIB, real};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::Seen;

const BANNER: &str = "MPI Coordinated Test of Parallel I/O";

#[derive(Debug, Clone, Serialize)]
pub struct Ior(pub Results);

impl Format for Ior {
    const INFO: &'static Info = &Info {
        name: "ior",
        title: "IOR",
        markers: &[BANNER, "bw(MiB/s)"],
        probes: &[Probe::by_hand("mpirun ior -a POSIX -w -r -F -C -e -t 1m -b 16g -o FILE")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let records = section.lines.chunk_by(|_, next| !next.text.contains(BANNER));
        let runs = records.flat_map(|record| runs(record, out)).collect();
        let is_error = |text: &str| {
            text.contains("Incorrect data on")
                || text.starts_with("ior ERROR")
                || text.starts_with("ERROR: ") && text.contains(".c:")
        };
        let errors = errors(section, is_error, out);
        out.emit(Ior(Results { runs, errors }));
    }
}

/// The best repetition in each direction.
fn runs(record: &[Line], out: &mut Reader) -> Vec<Seen<Run>> {
    let option = |name: &str| {
        let mut pairs = record.iter().filter_map(|line| line.text.split_once([':', '=']));
        pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let command = option("Command line").or(option("Command line used"));
    let has_flag = |flags: &[&str]| command.map(|text| text.split(' ').any(|word| flags.contains(&word)));
    let tasks = option("tasks").or(option("clients")).and_then(number);
    let mut table = record.iter().skip_while(|line| !line.text.contains("bw(MiB/s)"));
    // Old releases lack some columns.
    let titles: Vec<&str> =
        table.next().map_or(Vec::new(), |line| line.text.split_whitespace().take(16).collect());
    let cell =
        |line: &Line, name| real(line.text.split_whitespace().nth(titles.iter().position(|t| *t == name)?)?);
    let rows: Vec<(&Line, Direction, f64)> = table
        .take_while(|line| !line.text.starts_with("Summary"))
        .filter_map(|line| {
            Some((line, direction(line.text.split_whitespace().next()?)?, cell(line, "bw(MiB/s)")?))
        })
        .collect();
    let direct = has_flag(&["-B", "--posix.odirect", "useO_DIRECT=1"]);
    let nodes = option("nodes").and_then(number);
    // Reordering moves a reader to another node, which one node alone does not have.
    let is_own =
        option("ordering inter file").is_some_and(|order| order.starts_with("no ")) || nodes == Some(1);
    let wrote = rows.iter().any(|(_, direction, _)| *direction == Direction::Write);
    let best = |wanted: Direction| {
        let of_direction = || rows.iter().filter(move |(_, direction, _)| *direction == wanted);
        let (line, _, mib_per_second) = of_direction().max_by(|a, b| a.2.total_cmp(&b.2))?;
        let slowest = of_direction().map(|row| row.2).reduce(f64::min);
        let seconds = cell(line, "total(s)");
        let run = Run {
            direction: Some(wanted),
            path: option("test filename").map(str::to_owned),
            gib_per_second: Some(mib_per_second / KIB),
            ops_per_second: cell(line, "IOPS"),
            nodes,
            threads: tasks,
            io_kib: cell(line, "xfer(KiB)"),
            // With stonewalling, the aggregate file size is only what was asked for.
            gib: seconds.map(|seconds| seconds * mib_per_second / KIB),
            seconds,
            direct,
            cufile: option("GPUDirect") == Some("1"),
            rereads_own: wanted == Direction::Read && wrote && is_own && direct != Some(true),
            spread: ratio(slowest, Some(*mib_per_second)).map(|share| 100.0 * (1.0 - share)),
            ..Run::default()
        };
        Some(out.seen(line, run))
    };
    [Direction::Write, Direction::Read].into_iter().filter_map(best).collect()
}
