//! Makes a finished log smaller, as its scan would have with less room.

use super::runs::Runs;
use super::{ConsoleLog, CufileLog, GdscheckLog, KernelLog, Log};
use crate::artifacts::{Artifact, Format};

/// An artifact with the older half of its runs merged into one. `None` unless it is a log of more than two.
pub fn with_older_runs_merged(artifact: &Artifact) -> Option<Artifact> {
    let (log, origin) = (Log::of(artifact).filter(|log| log.runs.len() > 2)?, artifact.origin.clone());
    let mut runs = Runs::of(log);
    runs.merge_older();
    let log = Log { earlier_boot: log.earlier_boot, ..runs.finish(&origin.file) };
    Some(match artifact.info.kind() {
        kind if kind == CufileLog::KIND => Artifact::new(CufileLog(log), origin),
        kind if kind == GdscheckLog::KIND => Artifact::new(GdscheckLog(log), origin),
        kind if kind == KernelLog::KIND => Artifact::new(KernelLog(log), origin),
        _ => Artifact::new(ConsoleLog(log), origin),
    })
}
