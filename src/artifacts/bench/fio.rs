//! fio's text output. Jobs of one group run together, so their results are added up.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Results, Run, direction, errors, fio_json, ratio};
use crate::artifacts::gds::Direction;
use crate::artifacts::tokens::{after, number};
use crate::artifacts::units::{GIB, KIB, bytes, real, split_real};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Fio(pub Results);

/// The runs of one invocation, by group and direction.
#[derive(Default)]
pub(super) struct Groups(BTreeMap<(u64, Direction), Seen<Run>>);

impl Format for Fio {
    const INFO: &'static Info = &Info {
        name: "fio",
        title: "fio, as text or JSON",
        markers: &["(groupid=", "\"fio version\"", "fio: "],
        asked_by: &["fio"],
        probes: &[Probe::by_hand(
            "fio --name=read --directory=DIR --rw=read --bs=1M --size=8G --numjobs=16 --direct=1 --group_reporting",
        )],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut results = fio_json::results(section, out).unwrap_or_default();
        let step = Self::INFO.asking(section);
        let option = |name| step.and_then(|step| step.option(name));
        let mut job = Run {
            path: option("--directory").or(option("--filename")).map(str::to_owned),
            direct: option("--direct").map(|value| value == "1"),
            ..Run::default()
        };
        let mut groups = Groups::default();
        let is_start =
            |line: &Line| ["(groupid=", ": (g=", "Run status"].iter().any(|w| line.text.contains(w));
        for record in section.lines.chunk_by(|_, next| !is_start(next)) {
            let Some(head) = record.first().map(Line::trimmed) else { continue };
            if head.contains(": (g=") {
                results.runs.append(&mut groups.take());
                let engine = after(head, "ioengine=").unwrap_or_default();
                let is_synchronous = engine.split(',').next().is_some_and(|engine| engine.contains("sync"));
                job.cufile = engine.starts_with("libcufile") && option("--cuda_io") != Some("posix");
                job.depth = if is_synchronous { Some(1) } else { after(head, "iodepth=").and_then(number) };
                job.io_kib = after(head, "bs=(R)").and_then(bytes).map(|size| size / KIB);
            } else if let Some(group) = after(head, "(groupid=").and_then(number) {
                let threads = after(head, "jobs=").and_then(number);
                for block in record.chunk_by(|_, next| !next.text.contains("IOPS=")) {
                    if let Some((line, run)) = block.first().zip(run(block, Run { threads, ..job.clone() })) {
                        groups.add(group, out.seen(line, run));
                    }
                }
            }
        }
        results.runs.append(&mut groups.take());
        let is_error = |text: &str| {
            text.contains("(groupid=") && after(text, "err=").and_then(number).is_some_and(|code| code > 0)
                || text.starts_with("fio: ") && (text.contains("io_u error") || text.contains(", err="))
                || text.starts_with("verify: bad ")
        };
        results.errors.append(&mut errors(section, is_error, out));
        out.emit(Fio(results));
    }
}

/// `read: IOPS=18.4k, BW=1451MiB/s (1522MB/s)(86.1GiB/60723msec)`, and the latencies below it.
fn run(block: &[Line], job: Run) -> Option<Run> {
    let (word, text) = block.first()?.key_value()?;
    let (count, suffix) = split_real(after(text, "IOPS=")?)?;
    let iops = count
        * if suffix.starts_with('k') {
            1e3
        } else if suffix.starts_with('M') {
            1e6
        } else {
            1.0
        };
    let rate = bytes(after(text, "BW=")?)?;
    let totals = after(text, ")(").and_then(|totals| totals.split_once('/'));
    let percentile = |name| block.iter().find_map(|line| real(after(&line.text, name)?));
    Some(Run {
        direction: Some(direction(word)?),
        gib_per_second: Some(rate / GIB),
        ops_per_second: Some(iops),
        io_kib: job.io_kib.or(ratio(Some(rate / KIB), Some(iops)).map(f64::round)),
        gib: totals.and_then(|(size, _)| bytes(size)).map(|size| size / GIB),
        seconds: totals.and_then(|(_, time)| real(time)).map(|millis| millis / 1000.0),
        tail: ratio(percentile("99.00th=["), percentile("50.00th=[")),
        far_tail: ratio(percentile("99.99th=["), percentile("50.00th=[")),
        ..job
    })
}

impl Groups {
    pub(super) fn add(&mut self, group: u64, run: Seen<Run>) {
        let Some(direction) = run.direction else { return };
        let Some(Seen { value: total, .. }) = self.0.get_mut(&(group, direction)) else {
            self.0.insert((group, direction), run);
            return;
        };
        let join = |a: Option<f64>, b: Option<f64>, how: fn(f64, f64) -> f64| Some(how(a?, b?));
        total.gib_per_second = join(total.gib_per_second, run.gib_per_second, |a, b| a + b);
        total.ops_per_second = join(total.ops_per_second, run.ops_per_second, |a, b| a + b);
        total.gib = join(total.gib, run.gib, |a, b| a + b);
        total.seconds = join(total.seconds, run.seconds, f64::max);
        total.tail = join(total.tail, run.tail, f64::max);
        total.far_tail = join(total.far_tail, run.far_tail, f64::max);
        total.threads = total.threads.zip(run.threads).map(|(a, b)| a.saturating_add(b));
    }

    pub(super) fn take(&mut self) -> Vec<Seen<Run>> {
        let has_both =
            |group| [Direction::Read, Direction::Write].iter().all(|d| self.0.contains_key(&(group, *d)));
        let runs = self
            .0
            .iter()
            .map(|((group, _), run)| run.with(Run { mixed: has_both(*group), ..run.value.clone() }));
        let runs = runs.collect();
        self.0.clear();
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    #[test]
    fn jobs_of_a_group_add_up() {
        let job = "a: (groupid=0, jobs=1): err= 0: pid=1\n  read: IOPS=1.0k, BW=1024MiB/s (1074MB/s)(10.0GiB/10000msec)\n";
        let [run] = &parse_all::<Fio>(&job.repeat(2))[0].0.runs[..] else { panic!() };
        assert_eq!((run.gib_per_second, run.threads, run.seconds), (Some(2.0), Some(2), Some(10.0)));
    }
}
