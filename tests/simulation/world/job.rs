//! Jobs, and what became of them.

use super::{ConfigFile, Direction, Fault, MountId, Tick};

/// I/O that somebody asks for: one process, one file, one direction.
#[derive(Debug, Clone, Copy)]
pub struct Job {
    pub program: Program,
    pub mount: MountId,
    pub direction: Direction,
    pub mib: u64,
    /// Whether the file has holes, so that reads of it are counted even with counting off.
    pub sparse: bool,
    pub variable: Option<Variable>,
    pub log_level: LogLevel,
}

impl Job {
    /// A plain job of 64 MiB.
    pub fn new(program: Program, mount: MountId, direction: Direction) -> Job {
        Job { program, mount, direction, mib: 64, sparse: false, variable: None, log_level: LogLevel::Error }
    }

    pub fn calls_cufile(&self) -> bool {
        use Mode::*;
        !matches!(self.program, Program::Gdsio { mode: CpuOnly | CpuGpu | CpuAsyncGpu | CpuCachedGpu, .. })
    }

    pub fn uses_host_memory(&self) -> bool {
        matches!(self.program, Program::Gdsio { memory: Memory::Host, .. })
    }

    pub fn uses_batches(&self) -> bool {
        matches!(
            self.program,
            Program::Gdsio { mode: Mode::Batch | Mode::BatchStream, .. }
                | Program::Application(Pattern::Batches | Pattern::SomePosixBatches)
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Gdsio {
        mode: Mode,
        memory: Memory,
        job_file: bool,
    },
    /// The customer's program, which keeps cuFile statistics and prints nothing.
    Application(Pattern),
    /// Somebody else's job, with a config and a log of its own. Only the counters show it.
    Neighbour,
}

impl Program {
    /// The usual test: `gdsio -x 0` to GPU memory.
    pub const GDSIO: Program = Program::Gdsio { mode: Mode::Direct, memory: Memory::Gpu, job_file: false };
}

/// The transfer modes of gdsio, in the order of their `-x` numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Direct,
    CpuOnly,
    CpuGpu,
    CpuAsyncGpu,
    CpuCachedGpu,
    Stream,
    Batch,
    BatchStream,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Gpu,
    Host,
}

/// How an application calls cuFile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Plain,
    /// A write's head and tail go through POSIX by design, and the job still counts as direct.
    Unaligned,
    Batches,
    /// Half of its bytes are in plain calls, and half in batches that cuFile serves through POSIX.
    SomePosixBatches,
}

/// A variable on the job's own command line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    OtherConfig,
    ForceCompat,
    /// `CUFILE_ALLOW_COMPAT_MODE`, which beats the config in 1.13 and is ignored by 1.17.
    AllowCompat(bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogLevel {
    Error,
    /// Adds the statistics at exit.
    Info,
    /// Adds each submission too.
    Debug,
}

/// A job that has run.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub id: super::RunId,
    pub job: Job,
    /// Runs that overlap have the same tick.
    pub tick: Tick,
    pub config: ConfigFile,
    pub fate: Fate,
    /// The epoch of the counters that it raised, if it raised any.
    pub counted_in: Option<u32>,
}

impl Run {
    pub fn pid(&self) -> usize {
        4100 + 37 * self.id
    }

    /// The MiB that took a direct route.
    pub fn direct_mib(&self) -> u64 {
        match self.fate {
            Fate::Direct => self.job.mib,
            Fate::BatchesFellBack | Fate::Failed(_) => self.job.mib / 2,
            Fate::NotGds | Fate::FellBack(_) | Fate::Refused(_) => 0,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Direct,
    /// It never asked for GDS: a CPU mode of gdsio, or host memory. It says nothing of the path.
    NotGds,
    FellBack(Obstacle),
    BatchesFellBack,
    /// The file could not be registered, and fallback was off.
    Refused(Obstacle),
    /// Direct I/O began and then failed.
    Failed(Fault),
}

/// Why there was no direct route for a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Forced,
    NoHooks,
    Tcp,
    Tmpfs,
    /// WEKA writes are opt-in, and go through POSIX even with fallback off.
    WekaWrite,
}
