//! fio's JSON output, which warnings may precede and follow.

use serde_json::Value;

use super::fio::Groups;
use super::{Results, Run, direction, ratio};
use crate::artifacts::Reader;
use crate::artifacts::tokens::number;
use crate::artifacts::units::{GIB, KIB};
use crate::sections::{Line, Section};

pub(super) fn results(section: &Section, out: &mut Reader) -> Option<Results> {
    let banner = section.content().find(|line| line.text.contains("\"fio version\""))?;
    let lines: Vec<&Line> = section.content().skip_while(|line| !line.trimmed().starts_with('{')).collect();
    let text: String = lines.iter().flat_map(|line| [&*line.text, "\n"]).collect();
    let Some(Ok(report)) = serde_json::Deserializer::from_str(&text).into_iter::<Value>().next() else {
        out.problem(banner.number, "fio's JSON report is cut short or damaged");
        return None;
    };
    // JSON values have no lines, so the nth job is cited by the nth line that holds its key.
    let holding = |key: &'static str| lines.iter().copied().filter(move |line| line.text.contains(key));
    let (mut rates, mut errors) = (holding("\"bw\" "), holding("\"error\""));
    let clients = report.get("client_stats").and_then(Value::as_array);
    let (mut results, mut groups) = (Results::default(), Groups::default());
    for job in report.get("jobs").and_then(Value::as_array).or(clients)? {
        let error_line = errors.next().unwrap_or(banner);
        if job.get("error").and_then(Value::as_i64).is_some_and(|code| code != 0) {
            results.errors.push(out.seen(error_line, true));
        }
        for word in ["read", "write", "trim"].into_iter().filter(|word| job.get(word).is_some()) {
            let line = rates.next().unwrap_or(banner);
            // A run with several clients gives one node's figures in each entry, and then a total.
            let is_total = job.get("jobname").is_some_and(|name| name == "All clients");
            let nodes = clients.map_or(1, |all| all.len().saturating_sub(1).max(1) as u64);
            if let Some(run) = run(&report, job, word).filter(|_| nodes == 1 || is_total) {
                let group = job.get("groupid").and_then(Value::as_u64).unwrap_or(0);
                groups.add(group, out.seen(line, Run { nodes: Some(nodes), ..run }));
            }
        }
    }
    results.runs = groups.take();
    Some(results)
}

fn run(report: &Value, job: &Value, word: &str) -> Option<Run> {
    let option = |name: &str| {
        let of_job = job.get("job options").and_then(|options| options.get(name));
        of_job.or_else(|| report.get("global options")?.get(name))?.as_str()
    };
    let stats = job.get(word)?;
    let figure = |name: &str| stats.get(name)?.as_f64();
    let percentile = |name: &str| {
        ["clat_ns", "lat_ns"].iter().find_map(|kind| stats.get(kind)?.get("percentile")?.get(name)?.as_f64())
    };
    let kib_per_second = figure("bw").filter(|rate| *rate > 0.0)?;
    let is_synchronous = option("ioengine").is_none_or(|engine| engine.contains("sync"));
    Some(Run {
        direction: Some(direction(word)?),
        path: option("directory").or(option("filename")).map(str::to_owned),
        gib_per_second: Some(kib_per_second * KIB / GIB),
        ops_per_second: figure("iops"),
        threads: option("group_reporting").and(option("numjobs")).map_or(Some(1), number),
        depth: if is_synchronous { Some(1) } else { option("iodepth").and_then(number) },
        io_kib: ratio(Some(kib_per_second), figure("iops")).map(f64::round),
        gib: figure("io_bytes").map(|size| size / GIB),
        seconds: figure("runtime").map(|millis| millis / 1000.0),
        direct: Some(option("direct") == Some("1")),
        cufile: option("ioengine") == Some("libcufile") && option("cuda_io") != Some("posix"),
        tail: ratio(percentile("99.000000"), percentile("50.000000")),
        far_tail: ratio(percentile("99.990000"), percentile("50.000000")),
        ..Run::default()
    })
}
