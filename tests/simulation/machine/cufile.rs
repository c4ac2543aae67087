//! What libcufile and nvidia-fs do with a job.

use super::Setup;
use crate::world::*;

/// Which way a job's bytes go.
pub fn fate(job: &Job, mount: &Mount, setup: &Setup, config: ConfigFile) -> Fate {
    if !job.calls_cufile() || job.uses_host_memory() {
        return Fate::NotGds;
    }
    let fallback = match job.program {
        Program::Neighbour => Fallback::Allowed,
        _ => setup.fallback[config as usize],
    };
    if fallback.is_forced() || job.variable == Some(Variable::ForceCompat) {
        return Fate::FellBack(Obstacle::Forced);
    }
    let may_fall_back = match (job.variable, setup.release) {
        (Some(Variable::AllowCompat(allowed)), Release::V1_13) => allowed,
        _ => !fallback.is_off(),
    };
    let obstacle = match (mount.filesystem, mount.fault) {
        // Before 1.16 a file on tmpfs cannot be registered at all.
        (Filesystem::Tmpfs, _) if setup.release == Release::V1_13 => return Fate::Refused(Obstacle::Tmpfs),
        (Filesystem::Tmpfs, _) => Obstacle::Tmpfs,
        (_, Some(Fault::NoHooks)) => Obstacle::NoHooks,
        (_, Some(Fault::Tcp)) => Obstacle::Tcp,
        (_, Some(fault)) => return Fate::Failed(fault),
        (Filesystem::Weka, None) if job.direction == Direction::Write && !setup.weka_writes => {
            return Fate::FellBack(Obstacle::WekaWrite);
        }
        _ if job.program == Program::Application(Pattern::SomePosixBatches) => return Fate::BatchesFellBack,
        _ => return Fate::Direct,
    };
    if may_fall_back { Fate::FellBack(obstacle) } else { Fate::Refused(obstacle) }
}

/// Adds a run through nvidia-fs to the counters. Errors and sparse reads count even with counting off.
pub fn count(run: &mut Run, counters: &mut Reading) {
    let (job, mib) = (run.job, run.direct_mib());
    if job.sparse && job.direction == Direction::Read {
        counters.sparse_reads += mib;
    }
    if counters.counting && mib > 0 {
        counters.io[job.direction as usize].ok += mib;
        run.counted_in = Some(counters.epoch);
        if job.uses_batches() && run.fate != Fate::BatchesFellBack {
            counters.batches.ok += mib.div_ceil(8);
        }
    }
    if run.fate == Fate::Failed(Fault::IoError) {
        // A batch that fails in set-up raises the batch counter alone.
        let failed =
            if job.uses_batches() { &mut counters.batches } else { &mut counters.io[job.direction as usize] };
        failed.err += 3;
    }
}
