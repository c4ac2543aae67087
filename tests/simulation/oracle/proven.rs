//! Whether a `proven` is earned: the deciding I/O was direct, or an accepted risk hid that it was not.

use super::grounds::{self, Ground};
use super::risk::AcceptedRisk;
use super::shown::Shown;
use super::{Judgement, counters};
use crate::render::{Mark, Sign};
use crate::world::{Fate, MountId, Obstacle, Run, Variable};

/// What is said to be proven on a node.
pub enum Claim {
    Mount(MountId),
    /// A path with no mount point. It holds the I/O on these mounts that the bundle does not place, as
    /// the rest belongs to the path of its own mount.
    Unplaced(Vec<MountId>),
    /// Such a path beside another that is not proven. Each file that is named has a path of its own, and
    /// the report does not say which, so the claim covers only I/O on no named file.
    Unnamed(Vec<MountId>),
    Node,
}

impl Claim {
    fn covers(&self, run: &Run, shown: &Shown) -> bool {
        match self {
            Claim::Mount(mount) => *mount == run.job.mount,
            Claim::Unplaced(mounts) => mounts.contains(&run.job.mount) && !shown.places(run),
            Claim::Unnamed(mounts) => {
                mounts.contains(&run.job.mount) && (run.fate == Fate::Direct || !shown.names_file_of(run))
            }
            Claim::Node => true,
        }
    }

    /// The risk taken in resting the claim on a ground, or `None` if it cannot rest there.
    fn resting_on(&self, ground: &Ground, shown: &Shown) -> Option<AcceptedRisk> {
        match self {
            Claim::Mount(mount) => ground.credited_to(*mount, shown),
            Claim::Unplaced(_) | Claim::Unnamed(_) | Claim::Node => Some(ground.risk),
        }
    }
}

pub fn judge(shown: &Shown, claim: &Claim) -> Judgement {
    let traced = shown.gds_runs().filter(|run| claim.covers(run, shown) && shown.has_trace_of(run));
    let (for_cpu, traced): (Vec<&Run>, Vec<&Run>) = traced.partition(|run| is_meant_for_the_cpu(shown, run));
    let against: Vec<&Run> = traced
        .iter()
        .copied()
        .filter(|run| {
            run.fate != Fate::Direct && !is_retested(run, &traced) && !has_stopped_failing(run, &for_cpu)
        })
        .collect();
    if against.is_empty() && (!traced.is_empty() || counts_direct_io(shown, claim)) {
        return Judgement::Sound;
    }
    let grounds = grounds::all(shown);
    let mut superseded = None;
    for run in &against {
        for sign in telltales(shown, run) {
            let Some(risk) = grounds.iter().find_map(|ground| supersedes(shown, ground, run, sign)) else {
                return Judgement::Broken(format!(
                    "pid {} was {:?}, and {sign:?} shows it",
                    run.pid(),
                    run.fate
                ));
            };
            superseded = Some(risk);
        }
    }
    match (grounds.iter().find_map(|ground| claim.resting_on(ground, shown)), against.last()) {
        (Some(risk), _) => Judgement::Excused(superseded.unwrap_or(risk)),
        (None, Some(run)) => {
            Judgement::Broken(format!("pid {} was {:?}, and nothing is a proof", run.pid(), run.fate))
        }
        (None, None) => Judgement::Broken("no direct I/O on it is shown".to_owned()),
    }
}

/// Whether a run went through the CPU because that was asked for, so that it speaks neither for the
/// path nor against it. People force fallback on one command line to compare speeds, and WEKA's
/// writes use POSIX until they are opted in.
pub fn is_meant_for_the_cpu(shown: &Shown, run: &Run) -> bool {
    run.job.variable == Some(Variable::ForceCompat) && shown.has_beside_launch(Mark::Result(run.id), run)
        || run.fate == Fate::FellBack(Obstacle::WekaWrite)
}

/// Whether a write to WEKA failed, and a later one succeeded by the only route that it is allowed.
fn has_stopped_failing(run: &Run, for_cpu: &[&Run]) -> bool {
    for_cpu.iter().any(|later| {
        let same_io = later.job.mount == run.job.mount && later.job.direction == run.job.direction;
        same_io && later.fate == Fate::FellBack(Obstacle::WekaWrite) && later.tick > run.tick
    })
}

/// Whether later I/O on the same mount and in the same direction was direct. Runs that overlap have
/// the same tick, so neither is later.
fn is_retested(run: &Run, traced: &[&Run]) -> bool {
    traced.iter().any(|later| {
        let same_io = later.job.mount == run.job.mount && later.job.direction == run.job.direction;
        same_io && later.fate == Fate::Direct && later.tick > run.tick
    })
}

/// Whether a reading that arrived includes a direct run that the claim covers.
fn counts_direct_io(shown: &Shown, claim: &Claim) -> bool {
    shown.gds_runs().filter(|run| claim.covers(run, shown) && run.fate == Fate::Direct).any(|run| {
        shown.sightings.iter().any(|seen| match seen.mark {
            Mark::Counts(id, _) => {
                seen.tick > run.tick && run.counted_in == Some(shown.node.readings[id].epoch)
            }
            _ => false,
        })
    })
}

/// Every way in which the bundle shows that a run was not direct.
fn telltales(shown: &Shown, run: &Run) -> Vec<Sign> {
    let mut signs: Vec<Sign> = counters::telltale(shown, run).into_iter().collect();
    signs.extend(shown.whole_lines().filter_map(|seen| match seen.mark {
        Mark::Telltale(id, sign) if id == run.id => Some(sign),
        _ => None,
    }));
    // Fallback is forced when a process starts, so the log's latest start decides.
    let has_restarted = shown
        .node
        .runs
        .iter()
        .any(|later| later.tick > run.tick && shown.remnant(Mark::LogOpened(later.id)).is_some());
    signs.retain(|sign| {
        !(*sign == Sign::LogLine && run.fate == Fate::FellBack(Obstacle::Forced) && has_restarted)
    });
    signs
}

/// The risk taken in letting a ground supersede the `sign` of a run, or `None` if it cannot.
fn supersedes(shown: &Shown, ground: &Ground, run: &Run, sign: Sign) -> Option<AcceptedRisk> {
    // In a log, only a process's first line shows that it overlapped with another.
    let in_log = matches!(sign, Sign::LogLine | Sign::LoggedStatistics);
    // Two processes that are read in files named `before` and `after` seem not to have overlapped.
    let is_read_apart = |other: &Run| {
        let readings =
            shown.whole(Mark::Telltale(run.id, sign)).zip(shown.remnant(Mark::CleanStatistics(other.id)));
        readings.is_some_and(|(first, second)| first.timeline == second.timeline && first.file != second.file)
    };
    let looks_later = ground.run.is_some_and(|other| {
        let hides_overlap = in_log && !shown.has(Mark::LogOpened(other.id)) || is_read_apart(&other);
        other.tick == run.tick && other.id > run.id && hides_overlap
    });
    if ground.tick <= run.tick && !looks_later {
        let is_stale = |other: &Run| {
            let statistics = shown.remnant(Mark::CleanStatistics(other.id));
            other.job.direction == run.job.direction
                && shown.has(Mark::LogOpened(other.id))
                && is_read_apart(other)
                && statistics.is_some_and(|statistics| statistics.tick > run.tick)
        };
        return ground.run.filter(|other| !in_log && is_stale(other)).map(|_| AcceptedRisk::StaleLog);
    }
    let named = shown.names_file_of(run);
    let (tied_to_direction, tied_to_target) = match sign {
        // A file is refused when it is registered, which is the same call for reads and for writes.
        Sign::Console => (named && !matches!(run.fate, Fate::Refused(_)), named),
        Sign::Shortfall => (true, true),
        Sign::ErrorCount | Sign::Statistics | Sign::LoggedStatistics => (!run.job.uses_batches(), false),
        Sign::LogLine | Sign::KernelLine => (false, false),
    };
    let same_direction = ground.direction == run.job.direction;
    match ground.credited_to(run.job.mount, shown) {
        _ if tied_to_direction && !same_direction => None,
        Some(risk) if same_direction && !looks_later => Some(risk),
        // With no mount table, two files may be on one mount for all that the bundle shows.
        None if tied_to_target && shown.has(Mark::Mount(run.job.mount)) => None,
        _ => Some(AcceptedRisk::UntiedFault),
    }
}
