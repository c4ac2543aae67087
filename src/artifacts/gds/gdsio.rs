//! A run of gdsio, gdsio_verify or one of NVIDIA's cuFile samples, and gdsio's job files.

use std::collections::BTreeSet;

use nom::number::complete::double;
use schemars::JsonSchema;
use serde::Serialize;

use super::gdsio_ending::{self, Ending};
use super::gdsio_runs::{each_run, each_turn, is_failure};
use crate::artifacts::tokens::{self, after, number};
use crate::artifacts::{Format, Info, Probe, Reader, units};
use crate::sections::{Section, Step};
use crate::source::{Seen, Span};

/// The values of `-x` and `xfer_type` that call cuFile.
const CUFILE_MODES: [&str; 4] = ["0", "5", "6", "7"];
/// The values of `-m` and `mem_type` that allocate on the GPU.
const GPU_MEMORY: [&str; 2] = ["0", "1"];

#[derive(Debug, Clone, Default, Serialize)]
pub struct Gdsio {
    /// The files and directories that it used, absolute where the prompt allows.
    pub targets: Vec<Seen<String>>,
    /// Whether the command or job file asks for cuFile and GPU memory, and does not force compat
    /// mode. `None` where neither is shown.
    pub uses_cufile: Option<bool>,
    /// The cufile.json that the command names for itself.
    pub config_path: Option<String>,
    /// Whether this is the text of a job file.
    pub is_job_file: bool,
    /// The job file that the command ran, or that this was printed from.
    pub job_file: Option<String>,
    /// The direction that the command or job file asks for, which a run that fails does not print.
    pub direction: Option<Direction>,
    /// The size that the command asks for, which is all that is known of a run whose result is not shown.
    pub asked_kib: Option<u64>,
    pub results: Vec<Seen<GdsioResult>>,
    /// The line that shows an error, a crash or a failing exit status.
    pub failure: Option<Span>,
    /// The collector's note that it ended the run.
    pub timed_out: Option<Span>,
    /// Whether it is one of several that stand between readings of the counters in one output.
    #[serde(skip)]
    pub is_turn: bool,
    /// Whether its one target is a file and no folder, and so on the same mount as its neighbours.
    #[serde(skip)]
    pub is_of_one_file: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GdsioResult {
    pub direction: Direction,
    pub random: bool,
    /// Echoes the `-x` option, and so says nothing about the route that was taken.
    pub transfer: Transfer,
    pub threads: Option<u64>,
    pub done_kib: Option<u64>,
    pub io_kib: Option<u64>,
    pub gib_per_second: Option<f64>,
    pub latency_us: Option<f64>,
    pub ops: Option<u64>,
    pub seconds: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Read,
    Write,
}

impl Direction {
    /// In the order in which a test takes them, since a file is written before it is read.
    pub const BOTH: [Direction; 2] = [Direction::Write, Direction::Read];

    pub fn word(self) -> &'static str {
        match self {
            Direction::Read => "read",
            Direction::Write => "write",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Transfer {
    /// cuFile's synchronous calls.
    Cufile,
    /// cuFile's stream or batch calls.
    CufileQueued,
    CpuOnly,
    CpuThenGpu,
    /// Any other mode. None of them is known to call cuFile.
    Other,
}

impl Transfer {
    pub fn calls_cufile(self) -> bool {
        matches!(self, Transfer::Cufile | Transfer::CufileQueued)
    }
}

impl Format for Gdsio {
    const INFO: &'static Info = &Info {
        name: "gdsio",
        title: "gdsio and gdsio_verify: commands, results and job files",
        markers: &[
            "IoType:",
            "Data Verification",
            "written bytes :",
            "read bytes :",
            "xfer_type",
            "mem_type",
            "exiting gdsio",
        ],
        asked_by: &["gdsio", "gdsio_verify"],
        probes: &[Probe::by_hand("/usr/local/cuda/gds/tools/gdsio -f FILE -d 0 -w 1 -s 64M -i 1M -x 0 -I 1")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let company = section.step_reading("nvidia-fs/stats").map_or(Company::None, |_| Company::Readings);
        if let Some(runs) = each_run(section) {
            runs.iter().for_each(|run| Gdsio::read(run, company, out));
        } else if let Some(turns) = each_turn(section) {
            turns.iter().for_each(|turn| Gdsio::read(turn, Company::Turns, out));
        } else {
            Gdsio::read(section, company, out);
        }
    }
}

/// What else the command printed that a run is part of.
#[derive(Clone, Copy, PartialEq)]
enum Company {
    None,
    /// It read the counters too, so only the run's own lines show between which readings it ran.
    Readings,
    /// It printed readings and other runs in turn, so a failure is also gdsio's with no result beside it.
    Turns,
}

impl Gdsio {
    /// Reads one run.
    fn read(section: &Section, company: Company, out: &mut Reader) {
        let is_open = |open: &str| open.starts_with("IoType:") && !open.ends_with(" secs");
        let is_rest = |next: &str| {
            !next.starts_with("IoType:")
                && ["KiB)", "GiB/", "usecs", "ops:", "secs", "total_"].iter().any(|w| next.contains(w))
        };
        let lines = tokens::rejoin(&section.lines, |open, next| is_open(open) && is_rest(next));
        let is_job_file = lines
            .iter()
            .any(|line| matches!(job_setting(line.trimmed()), Some(("xfer_type" | "mem_type", _))));
        let printed = section.step("cat").and_then(|step| step.args().last()).filter(|_| is_job_file);
        let is_turn = company == Company::Turns;
        let mut run = Gdsio { is_job_file, is_turn, job_file: printed.cloned(), ..Gdsio::default() };
        let mut directions = BTreeSet::new();
        for line in &lines {
            let text = line.trimmed();
            match (result(text), job_setting(text)) {
                // Release 1.7 reports a failed run as a negative throughput.
                (Some(result), _) if result.gib_per_second.is_some_and(|rate| rate < 0.0) => {
                    run.failure = Some(out.span(line))
                }
                (Some(result), _) => run.results.push(out.seen(line, result)),
                (_, Some(("mount_dir" | "filename", path))) if is_job_file => {
                    run.targets.push(out.seen(line, path.to_owned()))
                }
                (_, Some(("rw", mode @ ("read" | "randread" | "write" | "randwrite")))) if is_job_file => {
                    let direction = if mode.ends_with("read") { Direction::Read } else { Direction::Write };
                    directions.insert(direction);
                }
                (_, Some((key @ ("xfer_type" | "mem_type"), value))) => {
                    let is_for_gds = if key == "xfer_type" {
                        CUFILE_MODES.contains(&value)
                    } else {
                        GPU_MEMORY.contains(&value)
                    };
                    run.uses_cufile =
                        Some(out.seen(line, is_for_gds).value && run.uses_cufile != Some(false));
                }
                _ if text.starts_with("gdsdoctor: timed out") => run.timed_out = Some(out.span(line)),
                _ if is_failure(text) => run.failure = run.failure.or_else(|| Some(out.span(line))),
                _ => {}
            }
        }
        run.direction = directions.first().copied().filter(|_| directions.len() == 1);
        let step = Self::INFO.asking(section);
        // Other programs print some of the same failures.
        let is_own = |line: &Span| line.text().contains("IoType:") || line.text().contains("exiting gdsio");
        if step.is_none()
            && run.results.is_empty()
            && !is_job_file
            && !is_turn
            && !run.failure.as_ref().is_some_and(is_own)
        {
            return;
        }
        let is_help = lines.iter().any(|line| line.trimmed().to_ascii_lowercase().starts_with("usage"));
        let step = step.filter(|_| !is_help);
        let ending = step.and_then(|step| gdsio_ending::of(section, step, !run.results.is_empty()));
        match ending {
            _ if run.failure.is_some() || run.timed_out.is_some() => {}
            Some((Ending::Failed, line)) => run.failure = Some(out.span(line)),
            Some((Ending::TimedOut, line)) => run.timed_out = Some(out.span(line)),
            None => {}
        }
        let has_run = !lines.is_empty() || ending.is_some();
        if let (Some(step), Some(prompt)) = (step.filter(|_| has_run), &section.prompt) {
            let directory = section.command.as_ref().and_then(|command| command.directory.as_deref());
            let span = out.span(prompt);
            run.targets.extend(targets(step, directory).map(|path| Seen::new(path, &span)));
            run.is_of_one_file = run.targets.len() == 1 && step.has("-f");
            run.uses_cufile = Some(uses_cufile(step) && run.uses_cufile != Some(false));
            run.job_file = Some(step.args())
                .filter(|args| args.len() == 1 && !args[0].starts_with('-'))
                .map(|args| args[0].clone());
            run.direction = match step.option("-I") {
                Some("0" | "2") => Some(Direction::Read),
                Some("1" | "3") => Some(Direction::Write),
                _ => None,
            };
            let named = step.env.iter().find(|(name, _)| name == "CUFILE_ENV_PATH_JSON");
            run.config_path = named.map(|(_, path)| path.clone());
        }
        let size = step.filter(|step| uses_cufile(step)).and_then(|step| units::bytes(step.option("-s")?));
        run.asked_kib = size.map(|bytes| (bytes / 1024.0) as u64);
        // The command is all that there is of a run whose output went to a file.
        if let Some(prompt) = section
            .prompt
            .as_ref()
            .filter(|_| size.is_some() && step.is_some_and(|step| step.output.is_some()))
        {
            out.span(prompt);
        }
        for result in run.results.iter_mut().filter(|result| result.done_kib.is_none()) {
            result.value.done_kib = run.asked_kib.filter(|_| result.threads.is_none());
        }
        let first_result =
            run.results.first().map(|result| &result.span).or(run.failure.as_ref().filter(|_| is_turn));
        let first_result = first_result.map(Span::line).filter(|_| company != Company::None);
        if let Some((first, last)) = out.link_cited() {
            out.emit_lines(run, first_result.unwrap_or(first), last);
        }
    }
}

impl Gdsio {
    /// The results of I/O that went through cuFile to GPU memory, in a run that did not fail.
    pub fn cufile_successes(&self) -> impl Iterator<Item = &Seen<GdsioResult>> {
        let is_sound = self.uses_cufile != Some(false) && self.failure.is_none();
        self.results
            .iter()
            .filter(move |result| is_sound && result.transfer.calls_cufile() && result.done_kib != Some(0))
    }
}

/// A job file's `key=value`, without a comment after it.
fn job_setting(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split('#').next()?.split_once('=')?;
    Some((key.trim(), value.trim()))
}

fn targets<'a>(step: &'a Step, directory: Option<&'a str>) -> impl Iterator<Item = String> + 'a {
    let named = step.args().windows(2).filter(|pair| pair[0] == "-f" || pair[0] == "-D");
    named.filter_map(move |pair| match directory {
        _ if pair[1].contains('$') || pair[1].contains("..") => None,
        _ if pair[1].starts_with('/') => Some(pair[1].clone()),
        Some(directory) => {
            Some(format!("{}/{}", directory.trim_end_matches('/'), pair[1].trim_start_matches("./")))
        }
        None => None,
    })
}

fn uses_cufile(step: &Step) -> bool {
    let is_in = |option, values: &[&str]| {
        step.option(option).is_none_or(|value| values.contains(&value) || value.contains('$'))
    };
    let is_forced = step
        .env
        .iter()
        .any(|(name, value)| name == "CUFILE_FORCE_COMPAT_MODE" && value.eq_ignore_ascii_case("true"));
    !is_forced && (step.program() == "gdsio_verify" || is_in("-x", &CUFILE_MODES) && is_in("-m", &GPU_MEMORY))
}

fn result(text: &str) -> Option<GdsioResult> {
    let label = |name| after(text, name)?.split([' ', ',']).next();
    let count = |name| number(after(text, name)?);
    let real = |name| {
        double::<_, ()>(after(text, name)?).ok().map(|(_, value)| value).filter(|value| value.is_finite())
    };
    let sample = |direction, bytes: Option<u64>| GdsioResult {
        direction,
        random: false,
        transfer: Transfer::Cufile,
        threads: None,
        done_kib: bytes.map(|bytes| bytes.div_ceil(1024)),
        io_kib: None,
        gib_per_second: None,
        latency_us: None,
        ops: None,
        seconds: None,
    };
    if text.starts_with("written bytes :") {
        return Some(sample(Direction::Write, Some(count(":")?)));
    } else if text.starts_with("read bytes :") || text == "Data Verification Success" {
        return Some(sample(Direction::Read, count(":")));
    }
    let io_type = label("IoType:").filter(|_| text.starts_with("IoType:"))?;
    let in_bytes = !label("DataSetSize:")?.contains("KiB");
    Some(GdsioResult {
        direction: if io_type.ends_with("READ") { Direction::Read } else { Direction::Write },
        random: io_type.starts_with("RAND"),
        transfer: match label("XferType:")? {
            "GPUD" => Transfer::Cufile,
            "ASYNC" | "GPU_BATCH" | "GPU_BATCH_STREAM" => Transfer::CufileQueued,
            "CPUONLY" => Transfer::CpuOnly,
            "CPU_GPU" => Transfer::CpuThenGpu,
            _ => Transfer::Other,
        },
        threads: count("Threads:"),
        done_kib: count("DataSetSize:").map(|size| if in_bytes { size.div_ceil(1024) } else { size }),
        io_kib: count("IOSize:"),
        gib_per_second: real("Throughput:").filter(|_| text.contains("B/s")),
        latency_us: real("Avg_Latency:"),
        ops: count("ops:"),
        seconds: real("total_time"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    const RESULT: &str = "IoType: READ XferType: GPUD Threads: 2 DataSetSize: 2048/4096(KiB) IOSize: 64(KiB)\n  Throughput: 1.5 GiB/sec, Avg_Latency: 80.0 usecs ops: 32\n";

    #[test]
    fn reads_a_wrapped_result_with_its_command() {
        let run = &parse_all::<Gdsio>(&format!("me@gpu:/data/t$ gdsio -f ./a -x 0 -I 0\n{RESULT}"))[0];
        assert_eq!(run.targets[0].value, "/data/t/a");
        assert_eq!((run.results[0].gib_per_second, run.results[0].ops), (Some(1.5), Some(32)));
        assert_eq!(run.cufile_successes().count(), 1);
    }

    #[test]
    fn only_four_modes_call_cufile() {
        let successes = |mode| {
            parse_all::<Gdsio>(&format!("$ gdsio job\n{}", RESULT.replace("GPUD", mode)))[0]
                .cufile_successes()
                .count()
        };
        assert_eq!(["GPUD", "ASYNC", "GPU_BATCH", "GPU_BATCH_STREAM"].map(successes), [1; 4]);
        assert_eq!(["CPU_ASYNC_GPU", "CPU_CACHED_GPU", "CPU_GPU", "CPUONLY", "NEW"].map(successes), [0; 5]);
    }

    #[test]
    fn a_job_file_can_ask_for_host_memory() {
        let uses_cufile = |memory| {
            parse_all::<Gdsio>(&format!("[global]\nmem_type = {memory}\nxfer_type=0\n"))[0].uses_cufile
        };
        assert_eq!((uses_cufile(1), uses_cufile(3)), (Some(true), Some(false)));
    }

    #[test]
    fn host_memory_is_not_gds() {
        let run = &parse_all::<Gdsio>(&format!("$ gdsio -f /a -x 0 -m 3\n{RESULT}"))[0];
        assert_eq!(run.cufile_successes().count(), 0);
    }
}
