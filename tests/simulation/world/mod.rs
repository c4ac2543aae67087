//! The truth: what the nodes are, what ran on them, and which bytes went direct.

mod job;

pub use job::*;

use crate::render::Block;

/// A node's own clock, which advances with every command and every job.
pub type Tick = u32;
/// An index into a node's mounts. The nodes of a world have the same mount points.
pub type MountId = usize;
/// An index into a node's runs.
pub type RunId = usize;

pub struct World {
    pub plot: Plot,
    pub nodes: Vec<Node>,
    /// The mount that the user names with `--path`.
    pub target: Option<MountId>,
}

/// What kind of story a world tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plot {
    /// Nothing is ever wrong, though the customer may send little that shows it.
    Healthy,
    /// Faults come and go.
    Troubled,
    /// Every node ends with a proof that the contract accepts, and all of it is sent.
    WholeProof,
}

/// A node, with all that has happened on it.
pub struct Node {
    pub host: String,
    pub mounts: Vec<Mount>,
    pub runs: Vec<Run>,
    pub readings: Vec<Reading>,
    /// When the counters were zeroed or switched on or off.
    pub counter_changes: Vec<Tick>,
    /// Every command that the customer typed, with its output.
    pub session: Vec<Block>,
    /// The history in words, for the report of a failure.
    pub story: Vec<String>,
    /// Whether the session still makes its point when each command is a file of its own.
    pub separable: bool,
}

/// The two releases stand for the two formats of gdscheck and the two ways to log a fallback.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    V1_13,
    V1_17,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filesystem {
    Nfs,
    Ext4,
    Xfs,
    Lustre,
    Weka,
    Tmpfs,
}

#[derive(Debug, Clone, Copy)]
pub struct Mount {
    pub point: &'static str,
    pub filesystem: Filesystem,
    /// Whether P2PDMA serves it, and not nvidia-fs. Only for NVMe.
    pub p2pdma: bool,
    pub fault: Option<Fault>,
    pub ever_faulty: bool,
}

impl Mount {
    pub fn is_nvme(&self) -> bool {
        matches!(self.filesystem, Filesystem::Ext4 | Filesystem::Xfs)
    }

    /// Whether direct I/O on it goes through nvidia-fs, and so moves the counters.
    pub fn uses_nvfs(&self) -> bool {
        !self.p2pdma && !matches!(self.filesystem, Filesystem::Weka | Filesystem::Tmpfs)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The storage driver lacks the nvidia-fs hooks.
    NoHooks,
    /// NFS is mounted over TCP.
    Tcp,
    /// Direct I/O fails midway, with the usual messages and error counts.
    IoError,
    /// I/O fails with a line in cufile.log that no release is known to print.
    StrangeLogError,
    /// I/O fails with a kernel line of nvidia-fs that no release is known to print.
    StrangeKernelError,
}

/// What a cufile.json says of the fallback to POSIX.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    Allowed,
    Off,
    Forced,
    /// Both keys are set. Forcing wins, so the file only looks strict.
    OffButForced,
}

impl Fallback {
    pub fn is_off(self) -> bool {
        matches!(self, Fallback::Off | Fallback::OffButForced)
    }

    pub fn is_forced(self) -> bool {
        matches!(self, Fallback::Forced | Fallback::OffButForced)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConfigFile {
    System,
    /// The one that `CUFILE_ENV_PATH_JSON` names.
    Other,
}

impl ConfigFile {
    pub fn path(self) -> &'static str {
        match self {
            ConfigFile::System => "/etc/cufile.json",
            ConfigFile::Other => "/opt/site/gds.json",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

impl Direction {
    pub const BOTH: [Direction; 2] = [Direction::Read, Direction::Write];
}

/// What nvidia-fs has counted in one direction. Every request is 1 MiB, so `ok` is also the MiB moved.
#[derive(Debug, Clone, Copy, Default)]
pub struct Count {
    pub ok: u64,
    pub err: u64,
}

/// The node-wide counters of nvidia-fs at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reading {
    pub counting: bool,
    /// How often they have been zeroed. Only readings of one epoch can be subtracted.
    pub epoch: u32,
    /// Indexed by [`Direction`].
    pub io: [Count; 2],
    pub batches: Count,
    pub sparse_reads: u64,
}
