//! elbencho. The figures kept are those at which the last thread was done.

use serde::Serialize;

use super::{Results, Run, direction, errors, ratio};
use crate::artifacts::tokens::number;
use crate::artifacts::units::{KIB, real, split_real};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Elbencho(pub Results);

impl Format for Elbencho {
    const INFO: &'static Info = &Info {
        name: "elbencho",
        title: "elbencho",
        markers: &["FIRST DONE"],
        asked_by: &["elbencho"],
        probes: &[Probe::by_hand("elbencho -r -t 16 -b 1m --direct --gds --gpuids 0 FILE")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let step = Self::INFO.asking(section);
        let is_local = step.is_some_and(|step| !step.args().iter().any(|arg| arg.starts_with("--hosts")));
        let job = Run {
            path: step.and_then(|step| step.args().iter().rfind(|arg| arg.starts_with('/')).cloned()),
            nodes: is_local.then_some(1),
            threads: step.and_then(|step| number(step.option("-t").or(step.option("--threads"))?)),
            depth: step.and_then(|step| number(step.option("--iodepth")?)),
            direct: step.map(|step| step.has("--direct") || step.has("--gds")),
            cufile: step.is_some_and(|step| step.has("--cufile") || step.has("--gds")),
            ..Run::default()
        };
        let phases = section.lines.chunk_by(|_, next| !next.text.contains(" Elapsed "));
        let runs = phases.filter_map(|phase| run(phase, &job, out)).collect();
        let errors = errors(section, |text| text.starts_with("ERROR: "), out);
        out.emit(Elbencho(Results { runs, errors }));
    }
}

fn run(phase: &[Line], job: &Run, out: &mut Reader) -> Option<Seen<Run>> {
    let direction = direction(phase.first()?.text.split_whitespace().next()?)?;
    let row = |name: &str| {
        phase.iter().find_map(|line| {
            let mut values = line.key_value().filter(|(key, _)| key.ends_with(name))?.1.split_whitespace();
            Some((line, values.next()?, values.next()?))
        })
    };
    let last = |name| row(name).and_then(|(_, _, last)| real(last));
    let (line, first, _) = row("Throughput MiB/s")?;
    let mib_per_second = last("Throughput MiB/s");
    let seconds =
        last("Elapsed ms").map(|millis| millis / 1000.0).or_else(|| duration(row("Elapsed time")?.2));
    let run = Run {
        direction: Some(direction),
        gib_per_second: mib_per_second.map(|rate| rate / KIB),
        ops_per_second: last("IOPS"),
        io_kib: ratio(mib_per_second, last("IOPS")).map(|mib| (mib * KIB).log2().round().exp2()),
        gib: last("Total MiB").map(|mib| mib / KIB),
        seconds,
        spread: ratio(mib_per_second, real(first)).map(|share| 100.0 * (1.0 - share).max(0.0)),
        ..job.clone()
    };
    Some(out.seen(line, run))
}

/// `2m3.241s` or `412ms`, in seconds.
fn duration(mut text: &str) -> Option<f64> {
    let mut seconds = 0.0;
    while !text.is_empty() {
        let (count, rest) = split_real(text)?;
        let mut units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)].into_iter();
        let (rest, unit) = units.find_map(|(name, unit)| Some((rest.strip_prefix(name)?, unit)))?;
        (seconds, text) = (seconds + count * unit, rest);
    }
    Some(seconds)
}
