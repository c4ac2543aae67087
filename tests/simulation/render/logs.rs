//! cufile.log and the kernel log.

use super::{Line, Mark, Sign, hour_and_minute, plain, statistics};
use crate::world::*;

const FELL_BACK: &str = "NOTICE  cufio:293 cuFileHandleRegister GDS not supported or disabled by config, \
                         using cuFile posix read/write with compat mode enabled";
const REFUSED: &str =
    "ERROR  cufio:339 cuFileHandleRegister error: GPUDirect Storage not supported on current file";

/// What runs that overlap append to cufile.log: all start, and then each does its work.
pub fn cufile(runs: &[Run], mounts: &[Mount], release: Release) -> Vec<Line> {
    let logging = runs.iter().filter(|run| run.job.program != Program::Neighbour && run.fate != Fate::NotGds);
    let mut lines = Vec::new();
    for run in logging.clone().filter(|run| run.job.log_level != LogLevel::Error) {
        let opened = Line::new("INFO   cufio_core:1139 CUFile initialization complete");
        lines.push(stamped(run, lines.len(), opened.marked(Mark::LogOpened(run.id))));
    }
    for run in logging {
        let mount = &mounts[run.job.mount];
        let telltale = Mark::Telltale(run.id, Sign::LogLine);
        let complaints =
            complaints(run, mount, release).into_iter().map(|text| Line::new(text).marked(telltale));
        for message in submissions(run, mount).into_iter().chain(complaints) {
            lines.push(stamped(run, lines.len(), message));
        }
        // Submissions are a proof of their own, so the statistics are left out of a DEBUG log. They
        // would prove the run whether or not the submissions were understood.
        if run.job.log_level == LogLevel::Info && !matches!(run.fate, Fate::Refused(_)) {
            let heading = Line::new(format!("INFO   cufio_core:122 {}", statistics::heading(release)));
            lines.push(stamped(run, lines.len(), heading));
            lines.extend(statistics::body(run, mount, release, Sign::LoggedStatistics));
        }
    }
    lines
}

/// Puts the time and the process before a message. The `position` of the line keeps times in order.
fn stamped(run: &Run, position: usize, message: Line) -> Line {
    let (time, pid) = (hour_and_minute(run.tick), run.pid());
    let text =
        format!(" 14-05-2026 {time}:{position:02}:{} [pid={pid} tid={pid}] {}", position * 7, message.text);
    Line { text, ..message }
}

/// The DEBUG lines of one request through nvidia-fs. A run that fails submits too.
fn submissions(run: &Run, mount: &Mount) -> Vec<Line> {
    if run.job.log_level != LogLevel::Debug || !mount.uses_nvfs() || run.direct_mib() == 0 {
        return Vec::new();
    }
    let call = if run.job.direction == Direction::Read { "cuFileRead" } else { "cuFileWrite" };
    let submit = "nvfs_io_submit file_offset 0 size 1048576 gpu_offset 0 nvbuf 0x55d1c0a41200 is_unaligned 0";
    let mut lines = vec![
        Line::new(format!("DEBUG  cufio:504 {call} invoked")),
        Line::new("DEBUG  cufio_core:2971 gds path taken with ODIRECT fd: 31"),
        Line::new(format!("DEBUG  0:1933 {submit}")).marked(Mark::Submission(run.id)),
    ];
    if !matches!(run.fate, Fate::Failed(_)) {
        lines.push(Line::new(format!("DEBUG  cufio:535 {call} done")));
    }
    lines
}

/// The messages that give away a run that was not direct. Some such runs leave none.
fn complaints(run: &Run, mount: &Mount, release: Release) -> Vec<String> {
    match run.fate {
        Fate::FellBack(Obstacle::Forced) => {
            vec!["NOTICE  cufio-drv:798 forcing cufile into compatible mode".into()]
        }
        Fate::FellBack(obstacle) => {
            let mut messages = causes(obstacle, mount, release);
            // From 1.17 the notice of a fallback is logged only at DEBUG.
            if !messages.is_empty() && (release == Release::V1_13 || run.job.log_level == LogLevel::Debug) {
                messages.push(FELL_BACK.into());
            }
            messages
        }
        Fate::Refused(obstacle) => [causes(obstacle, mount, release), vec![REFUSED.into()]].concat(),
        Fate::Failed(Fault::IoError) => {
            let kind = run.job.direction as u8;
            vec![format!(
                "ERROR  0:1745 IOCTL failed io-type {kind} ret -5 expected 1048576 gpu_page_offset 0"
            )]
        }
        Fate::Failed(Fault::StrangeLogError) => {
            vec!["ERROR  cufio_core:3310 completion ring lease failed, request abandoned status 71".into()]
        }
        _ => Vec::new(),
    }
}

/// What libcufile says of an obstacle when a file is registered.
fn causes(obstacle: Obstacle, mount: &Mount, release: Release) -> Vec<String> {
    match obstacle {
        Obstacle::NoHooks if mount.is_nvme() => {
            let kind = if mount.filesystem == Filesystem::Xfs { "xfs" } else { "ext4" };
            let dump = format!(
                "NOTICE  cufio-fs:512 dumping volume attributes: DEVNAME:/dev/nvme1n1,ID_FS_TYPE:{kind},\
                 ID_FS_USAGE:filesystem,device/transport:pcie,numa_node:0,"
            );
            match release {
                Release::V1_13 => {
                    vec!["ERROR  cufio-fs:204 NVMe Driver not registered with nvidia-fs!!!".into(), dump]
                }
                Release::V1_17 => vec![dump],
            }
        }
        Obstacle::NoHooks => {
            let client = if mount.filesystem == Filesystem::Nfs { "NFS" } else { "Lustre" };
            let rest =
                if release == Release::V1_13 { "or unexpected module" } else { "and P2P flags not found" };
            vec![format!("ERROR  cufio-fs:12 {client} NVFS symbols not found {rest}!!")]
        }
        Obstacle::Tmpfs => {
            vec!["ERROR  cufio-fs:412 error creating udev_device for block device dev_no: 0:52".into()]
        }
        Obstacle::Forced | Obstacle::Tcp | Obstacle::WekaWrite => Vec::new(),
    }
}

/// The kernel log of a node that has just booted.
pub fn module_loaded() -> Vec<Line> {
    plain("[   14.208311] nvidia_fs: registered correctly with major number 507").collect()
}

/// What a run adds to the kernel log.
pub fn kernel(run: &Run) -> Option<Line> {
    let message = match (run.fate, run.job.direction) {
        (Fate::Failed(Fault::IoError), Direction::Read) => "read IO failed :-5",
        (Fate::Failed(Fault::IoError), Direction::Write) => "write IO failed :-5",
        (Fate::Failed(Fault::StrangeKernelError), _) => {
            "nvfs_ring_advance:412 failed to retire descriptor, error -71"
        }
        _ => return None,
    };
    let line = Line::new(format!("[{:5}.{:06}] nvidia-fs:{message}", run.tick * 300, run.pid()));
    Some(line.marked(Mark::Telltale(run.id, Sign::KernelLine)))
}
