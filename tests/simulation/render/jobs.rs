//! The commands that start jobs, gdsio's job files, and what gdsio prints.

use super::{Block, Line, Mark, Sign};
use crate::world::*;

/// What the customer types and sees when a run starts.
pub fn launch(run: &Run, mount: &Mount) -> Vec<Block> {
    let file = format!("{}/sample.bin", mount.point);
    match run.job.program {
        Program::Neighbour => Vec::new(),
        Program::Application(_) => vec![Block::new(command(run, "./trainer &"), Vec::new())],
        Program::Gdsio { mode, memory, job_file: true } => {
            let name = format!("load{}.gdsio", run.id);
            let start = Block::new(command(run, &format!("gdsio {name}")), vec![outcome(run, mode)]);
            vec![Block::new(Line::new(format!("cat {name}")), job_file(run, mode, memory, &file)), start]
        }
        Program::Gdsio { mode, memory, job_file: false } => {
            let memory = if memory == Memory::Host { " -m 2" } else { "" };
            let (mib, mode_number, direction) = (run.job.mib, mode as u8, run.job.direction as u8);
            let text =
                format!("gdsio -f {file} -d 0 -w 1 -s {mib}M -i 1M -x {mode_number} -I {direction}{memory}");
            let line = command(run, &text).marked(Mark::File(run.id)).marked(Mark::Memory(run.id));
            vec![Block::new(line, vec![outcome(run, mode)])]
        }
    }
}

/// The command line of a run: its variables, and then `program`.
fn command(run: &Run, program: &str) -> Line {
    let variable = match run.job.variable {
        None => String::new(),
        Some(Variable::OtherConfig) => format!("CUFILE_ENV_PATH_JSON={} ", ConfigFile::Other.path()),
        Some(Variable::ForceCompat) => "CUFILE_FORCE_COMPAT_MODE=true ".to_owned(),
        Some(Variable::AllowCompat(allowed)) => format!("CUFILE_ALLOW_COMPAT_MODE={allowed} "),
    };
    let level = match run.job.log_level {
        LogLevel::Error => "",
        LogLevel::Info => "CUFILE_LOGGING_LEVEL=INFO ",
        LogLevel::Debug => "CUFILE_LOGGING_LEVEL=DEBUG ",
    };
    Line::new(format!("{variable}{level}{program}")).marked(Mark::Launch(run.id))
}

fn job_file(run: &Run, mode: Mode, memory: Memory, file: &str) -> Vec<Line> {
    vec![
        Line::new("[global]"),
        Line::new("name=load"),
        Line::new(format!("xfer_type={}", mode as u8)),
        Line::new(format!("mem_type={}", if memory == Memory::Host { 2 } else { 0 }))
            .marked(Mark::Memory(run.id)),
        Line::new(if run.job.direction == Direction::Read { "rw=read" } else { "rw=write" }),
        Line::new("bs=1M"),
        Line::new(format!("size={}M", run.job.mib)),
        Line::new("[job1]"),
        Line::new("gpu_dev_id=0"),
        Line::new(format!("filename={file}")).marked(Mark::File(run.id)),
    ]
}

/// gdsio's last line. A run that fell back prints the same result as one that went direct.
fn outcome(run: &Run, mode: Mode) -> Line {
    let failure = match run.fate {
        Fate::Refused(_) => "file register error: GPUDirect Storage not supported on current file",
        Fate::Failed(_) => "Error: IO failed stopping traffic, fd :31 ret:-5 errno :5",
        _ => return Line::new(result(run, mode)).marked(Mark::Result(run.id)),
    };
    Line::new(failure).marked(Mark::Telltale(run.id, Sign::Console))
}

fn result(run: &Run, mode: Mode) -> String {
    let transfer = match mode {
        Mode::Direct => "GPUD",
        Mode::CpuOnly => "CPUONLY",
        Mode::CpuGpu => "CPU_GPU",
        Mode::CpuAsyncGpu => "CPU_ASYNC_GPU",
        Mode::CpuCachedGpu => "CPU_CACHED_GPU",
        Mode::Stream => "ASYNC",
        Mode::Batch => "GPU_BATCH",
        Mode::BatchStream => "GPU_BATCH_STREAM",
    };
    let direction = if run.job.direction == Direction::Read { "READ" } else { "WRITE" };
    let (mib, kib) = (run.job.mib, run.job.mib * 1024);
    // No two real runs take the same time, and two equal results could pass for a copy.
    let speed = 2.0 + run.id as f64 / 17.0;
    let seconds = mib as f64 / 1024.0 / speed;
    format!(
        "IoType: {direction} XferType: {transfer} Threads: 1 DataSetSize: {kib}/{kib}(KiB) IOSize: 1024(KiB) \
         Throughput: {speed:.6} GiB/sec, Avg_Latency: {:.6} usecs ops: {mib} total_time {seconds:.6} secs",
        seconds * 1e6 / mib as f64
    )
}
