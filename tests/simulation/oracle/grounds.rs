//! Everything in a bundle that the contract would take for a proof, whether it is true or misleads.

use super::counters;
use super::risk::AcceptedRisk;
use super::shown::{Shown, Sighting};
use crate::render::Mark;
use crate::world::*;

/// A reason to say `proven`.
#[derive(Clone, Copy)]
pub struct Ground {
    /// The risk that was taken, if the verdict rests on this and is wrong.
    pub risk: AcceptedRisk,
    pub direction: Direction,
    /// It is known to be later than anything before this tick.
    pub tick: Tick,
    /// The run that it speaks for. Counters alone speak for none.
    pub run: Option<Run>,
    pub by_counters: bool,
}

impl Ground {
    pub fn of(run: &Run, risk: AcceptedRisk) -> Ground {
        Ground { risk, direction: run.job.direction, tick: run.tick, run: Some(*run), by_counters: false }
    }

    /// The risk taken in crediting this to a mount, or `None` if the contract does not allow that.
    pub fn credited_to(&self, mount: MountId, shown: &Shown) -> Option<AcceptedRisk> {
        let is_tested = shown.gds_runs().any(|run| run.job.mount == mount && shown.names_file_of(run));
        let listed = is_tested || shown.remnant(Mark::Mount(mount)).is_some();
        let uncounted = matches!(shown.node.mounts[mount].filesystem, Filesystem::Weka | Filesystem::Tmpfs);
        if self.by_counters && uncounted && shown.has(Mark::Mount(mount)) {
            return None;
        }
        let Some(run) = self.run.filter(|run| run.job.mount != mount) else { return Some(self.risk) };
        if shown.names_file_of(&run) {
            return None;
        }
        if self.by_counters {
            return Some(AcceptedRisk::CountsOfUnseenJob);
        }
        let real_mount_looks_eligible =
            shown.has(Mark::Mount(run.job.mount)) && !shown.mount_of(&run).ever_faulty;
        (listed && !real_mount_looks_eligible).then_some(AcceptedRisk::OnlyEligibleMount)
    }
}

/// The grounds that a bundle gives for one node, with the true ones first.
pub fn all(shown: &Shown) -> Vec<Ground> {
    let mut grounds = counters::grounds(shown);
    for run in &shown.node.runs {
        let clean = shown.remnant(Mark::CleanStatistics(run.id)).is_some();
        let submitted = shown.remnant(Mark::Submission(run.id)).is_some();
        let strict = seems_strict(shown, run);
        let risk = match run.fate {
            Fate::Direct if clean || submitted || strict => AcceptedRisk::UnmeasuredRun,
            // Only its batches fell back, and the requests that it logged did go direct.
            Fate::BatchesFellBack if clean || submitted => AcceptedRisk::UnseenBatches,
            _ if strict => AcceptedRisk::UnseenOverride,
            _ => continue,
        };
        grounds.push(Ground::of(run, risk));
    }
    grounds.sort_by_key(|ground| ground.risk);
    grounds
}

/// Whether the run looks like cuFile I/O to GPU memory that succeeded with fallback off.
fn seems_strict(shown: &Shown, run: &Run) -> bool {
    let Some(result) = shown.remnant(Mark::Result(run.id)) else { return false };
    let host_memory = run.job.uses_host_memory() && shown.has_beside_launch(Mark::Memory(run.id), run);
    let weka_write = run.fate == Fate::FellBack(Obstacle::WekaWrite) && shown.places(run);
    let overridden = run.fate != Fate::Direct
        && shown.has(Mark::Launch(run.id))
        && matches!(run.job.variable, Some(Variable::ForceCompat | Variable::AllowCompat(true)));
    if !run.job.calls_cufile() || host_memory || weka_write || overridden {
        return false;
    }
    shown.sightings.iter().any(|setting| match setting.mark {
        Mark::FallbackOff(file) => !is_shown_not_to_apply(shown, setting, file, run, result),
        _ => false,
    })
}

/// Whether the bundle shows that a `setting` of fallback off, in `file`, did not govern the run.
fn is_shown_not_to_apply(
    shown: &Shown,
    setting: &Sighting,
    file: ConfigFile,
    run: &Run,
    result: &Sighting,
) -> bool {
    let same_output = || shown.whole_lines().filter(|seen| seen.tick == setting.tick).map(|seen| seen.mark);
    if same_output().any(|mark| mark == Mark::FallbackForced) {
        return true;
    }
    match (file, run.config) {
        (ConfigFile::Other, ConfigFile::System) => {
            shown.has(Mark::Launch(run.id)) && same_output().any(|mark| mark == Mark::ConfigNamed)
        }
        (ConfigFile::System, ConfigFile::Other) => {
            let inline = run.job.variable == Some(Variable::OtherConfig) && shown.has(Mark::Launch(run.id));
            inline || shown.has_between(Mark::Export, result.timeline, 0, run.tick)
        }
        _ => {
            let (from, to) = (setting.tick.min(run.tick), setting.tick.max(run.tick));
            setting.timeline == result.timeline
                && shown.has_between(Mark::Edit(file), result.timeline, from, to)
        }
    }
}
