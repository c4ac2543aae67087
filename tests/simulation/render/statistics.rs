//! cuFile's statistics of one process, from `gds_stats` or at the end of its log.

use super::{Block, Line, Mark, Sign};
use crate::world::*;

/// `gds_stats` for an application that got far enough to have any.
pub fn query(run: &Run, mounts: &[Mount], release: Release) -> Option<Block> {
    if !matches!(run.job.program, Program::Application(_)) || matches!(run.fate, Fate::Refused(_)) {
        return None;
    }
    let mut lines = vec![Line::new(heading(release))];
    lines.extend(body(run, &mounts[run.job.mount], release, Sign::Statistics));
    Some(Block::new(Line::new(format!("gds_stats -p {} -l 3", run.pid())), lines))
}

pub fn heading(release: Release) -> String {
    format!("cuFile STATS VERSION : {}", if release == Release::V1_13 { 8 } else { 10 })
}

/// A run's requests, as the statistics divide them. Batches are absent from the per-GPU line.
#[derive(Default)]
struct Requests {
    direct: u64,
    posix: u64,
    unaligned: u64,
    failed: u64,
    direct_batches: u64,
    posix_batches: u64,
    failed_batches: u64,
}

fn requests(run: &Run) -> Requests {
    let (direct, mib, none) = (run.direct_mib(), run.job.mib, Requests::default());
    let unaligned_write =
        run.job.program == Program::Application(Pattern::Unaligned) && run.job.direction == Direction::Write;
    match (run.fate, run.job.uses_batches()) {
        (Fate::BatchesFellBack, _) => Requests { direct, posix_batches: mib - direct, ..none },
        (Fate::Direct, true) => Requests { direct_batches: direct, ..none },
        (Fate::Direct, false) if unaligned_write => {
            Requests { direct, posix: 2 * mib, unaligned: 3 * mib, ..none }
        }
        (Fate::Direct, false) => Requests { direct, ..none },
        (Fate::Failed(_), true) => Requests { direct_batches: direct, failed_batches: 3, ..none },
        (Fate::Failed(_), false) => Requests { direct, failed: 3, ..none },
        (_, true) => Requests { posix_batches: mib, ..none },
        (_, false) => Requests { posix: mib, ..none },
    }
}

/// All that follows the heading. Lines that give a fallback or a failure away get `sign`.
pub fn body(run: &Run, mount: &Mount, release: Release, sign: Sign) -> Vec<Line> {
    let requests = requests(run);
    let idle = Requests::default();
    let (read, write) =
        if run.job.direction == Direction::Read { (&requests, &idle) } else { (&idle, &requests) };
    let Requests { direct_batches, posix_batches, failed_batches, .. } = requests;
    let telltale = Mark::Telltale(run.id, sign);
    let troubled = requests.failed > 0 || (requests.posix > 0 && requests.unaligned == 0);
    let clean = !troubled && (requests.direct > 0 || run.fate == Fate::Direct);
    let per_gpu = format!(
        "GPU 0(UUID: 5d0c7a1e94b3462f8c21e07ab6d93f48) Read: {} Write: {} BufRegister: n=1 err=0 free=0 MiB=1",
        half(read, mount, release, " r_sparse=0 r_inline=0"),
        half(write, mount, release, "")
    );
    vec![
        Line::new("GLOBAL STATS:"),
        Line::new(format!("Read: ok = {} err = {}", read.direct + read.posix, read.failed)),
        Line::new(format!("Write: ok = {} err = {}", write.direct + write.posix, write.failed)),
        Line::new(format!("BatchSubmit: ok = {} err = {failed_batches}", direct_batches + posix_batches))
            .marked_if(failed_batches > 0, telltale),
        Line::new(format!("BatchEnqueued: ok = {direct_batches} err = 0")),
        Line::new(format!("PosixBatchEnqueued: ok = {posix_batches} err = 0"))
            .marked_if(posix_batches > 0, telltale),
        Line::new(format!("BatchProcessed: ok = {direct_batches} err = 0")),
        Line::new(format!("PosixBatchProcessed: ok = {posix_batches} err = 0"))
            .marked_if(posix_batches > 0, telltale),
        Line::new("PER_GPU STATS:"),
        Line::new(per_gpu).marked_if(troubled, telltale).marked_if(clean, Mark::CleanStatistics(run.id)),
        Line::new("PER_GPU POOL BUFFER STATS:"),
    ]
}

/// One direction of the per-GPU line.
fn half(requests: &Requests, mount: &Mount, release: Release, read_only_fields: &str) -> String {
    let &Requests { direct, posix, unaligned, failed, .. } = requests;
    let routes = match release {
        Release::V1_13 => String::new(),
        Release::V1_17 => {
            let (p2pdma, nvfs) = (u64::from(mount.p2pdma) * direct, u64::from(mount.uses_nvfs()) * direct);
            format!(" pcie p2pdma={p2pdma} nvfs={nvfs}")
        }
    };
    let mib = if unaligned > 0 { direct } else { direct + posix };
    format!(
        "bw=0 util(%)=0 n={}{routes} posix={posix} unalign={unaligned} dr=0{read_only_fields} err={failed} MiB={mib}",
        direct + posix + failed
    )
}
