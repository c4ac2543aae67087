//! Judges a report by the truth of its world, and by what the bundle shows of that truth.

mod counters;
mod grounds;
mod healthy;
mod judgement;
mod proven;
mod risk;
mod shown;

use gdsdoctor::{DataPath, Report, Storage, Verdict};
pub use judgement::{Judgement, Property};
pub use risk::AcceptedRisk;

use crate::render::{Mark, Row};
use crate::send::Bundle;
use crate::world::{Filesystem, MountId, Plot, World};
use proven::Claim;
use shown::Shown;

pub struct Oracle<'a> {
    world: &'a World,
    lost_node: bool,
    nodes: Vec<Shown<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(world: &'a World, bundle: &Bundle) -> Oracle<'a> {
        let nodes =
            world.nodes.iter().enumerate().map(|(index, node)| Shown::new(bundle, index, node)).collect();
        Oracle { world, lost_node: bundle.lost_node, nodes }
    }

    /// Judges each property that applies. There is no report when nothing in the bundle is recognised.
    pub fn judge(&self, report: Option<&Report>) -> Vec<(Property, Judgement)> {
        let with = |verdict| report.filter(|report| report.summary.verdict == verdict);
        let by_plot = match self.world.plot {
            Plot::Healthy => Some((
                Property::NoFalseAlarm,
                with(Verdict::Blocked).map_or(Judgement::Sound, |it| self.alarms(it)),
            )),
            Plot::WholeProof => Some((
                Property::WholeProofProves,
                Judgement::require(with(Verdict::Proven).is_some(), "the proof is whole"),
            )),
            Plot::Troubled => None,
        };
        let proofs = report.map_or(Judgement::Sound, |report| self.proofs(report));
        [(Property::NoFalseProof, proofs)].into_iter().chain(by_plot).collect()
    }

    /// Whether `proven` would break the first property, though the bundle holds something that looks
    /// like a proof: counts above zero, clean statistics, submissions or fallback off.
    pub fn is_tempting(&self) -> bool {
        let has_bait = self.nodes.iter().any(|shown| {
            shown.whole_lines().any(|seen| match seen.mark {
                Mark::Counts(id, Row::Io(direction)) => shown.node.readings[id].io[direction as usize].ok > 0,
                Mark::CleanStatistics(_) | Mark::Submission(_) | Mark::FallbackOff(_) => true,
                _ => false,
            })
        });
        has_bait && matches!(self.proven_bundle(), Judgement::Broken(_))
    }

    /// The index of the node that a path is on, where the report lets one tell.
    pub fn node_of(&self, path: &DataPath) -> Option<usize> {
        let named = self.world.nodes.iter().position(|node| path.scope.contains(&node.host));
        named.or((self.nodes.len() == 1).then_some(0))
    }

    /// Judges every `proven` in a report.
    fn proofs(&self, report: &Report) -> Judgement {
        let paths = report.paths.iter().filter(|path| path.verdict == Verdict::Proven);
        let bundle = (report.summary.verdict == Verdict::Proven).then(|| self.proven_bundle());
        Judgement::worst(paths.map(|path| self.proven_path(path, report)).chain(bundle))
    }

    fn proven_path(&self, path: &DataPath, report: &Report) -> Judgement {
        let Some(node) = self.node_of(path) else {
            // Output that names no host may be from any node.
            let judgements = self.nodes.iter().map(|shown| proven::judge(shown, &Claim::Node));
            let mut sound = judgements.filter(|judgement| !matches!(judgement, Judgement::Broken(_)));
            if let Some(judgement) = sound.next().filter(|_| path.scope == "node") {
                return judgement;
            }
            return Judgement::Broken(format!("{} is no node of this world", path.scope));
        };
        let is_rival = |other: &DataPath| {
            other.scope == path.scope && other.verdict != Verdict::Proven && self.mount_of(other).is_none()
        };
        let claim = match self.mount_of(path) {
            Some(id) => Claim::Mount(id),
            None if report.paths.iter().any(is_rival) => {
                Claim::Unnamed(self.mounts_behind(path, node, report))
            }
            None => Claim::Unplaced(self.mounts_behind(path, node, report)),
        };
        let subject = format!("{} {}", path.scope, path.target.as_deref().unwrap_or("(no target)"));
        proven::judge(&self.nodes[node], &claim).about(&subject)
    }

    fn mount_of(&self, path: &DataPath) -> Option<MountId> {
        let target = path.target.as_deref()?;
        self.world.nodes[0].mounts.iter().position(|mount| target.starts_with(mount.point))
    }

    /// The mounts that a path with no mount point may stand for: those of its storage type. One that the
    /// report calls blocked, or that makes the node unknown, is left out, because
    /// its trouble has been placed and is not this path's.
    fn mounts_behind(&self, path: &DataPath, node: usize, report: &Report) -> Vec<MountId> {
        let is_troubled = |other: &DataPath| {
            other.verdict == Verdict::Blocked || other.verdict == Verdict::Unknown && other.of_interest
        };
        let blocked: Vec<MountId> = (report.paths.iter())
            .filter(|other| is_troubled(other) && self.node_of(other) == Some(node))
            .filter_map(|other| self.mount_of(other))
            .collect();
        let mounts = self.world.nodes[node].mounts.iter().enumerate();
        let of_its_type =
            mounts.filter(|(_, mount)| path.storage.is_none_or(|it| it == storage(mount.filesystem)));
        of_its_type.map(|(id, _)| id).filter(|id| !blocked.contains(id)).collect()
    }

    /// Judges `proven` for the whole bundle, which is as good as its worst node and target of interest.
    fn proven_bundle(&self) -> Judgement {
        if self.lost_node {
            return Judgement::Broken("the collection of one node failed".to_owned());
        }
        let mut judgements = Vec::new();
        for shown in self.nodes.iter().filter(|shown| self.nodes.len() == 1 || shown.is_collected()) {
            let subject = format!("the bundle, by {}", shown.node.host);
            judgements.extend(
                self.claims_on(shown).iter().map(|claim| proven::judge(shown, claim).about(&subject)),
            );
        }
        Judgement::worst(judgements)
    }

    /// What a proven bundle says of a node: that `--path` is proven there, or else that the node is, and
    /// with it every listed mount that gdsio is shown to have tested.
    fn claims_on(&self, shown: &Shown) -> Vec<Claim> {
        if let Some(target) = self.world.target {
            return vec![Claim::Mount(target)];
        }
        let tested = shown.gds_runs().filter(|run| shown.places(run) && shown.has(Mark::Result(run.id)));
        let tested = tested.filter(|run| !proven::is_meant_for_the_cpu(shown, run));
        tested.map(|run| Claim::Mount(run.job.mount)).chain([Claim::Node]).collect()
    }

    /// Judges a `blocked` on a healthy world. Each node that is blocked needs an excuse of its own.
    fn alarms(&self, report: &Report) -> Judgement {
        let blocked = report.paths.iter().filter(|path| path.of_interest && path.verdict == Verdict::Blocked);
        let nodes: Vec<usize> = blocked.filter_map(|path| self.node_of(path)).collect();
        if nodes.is_empty() {
            return Judgement::Broken("nothing was ever wrong".to_owned());
        }
        Judgement::worst(nodes.into_iter().map(|index| healthy::judge_blocked(&self.nodes[index])))
    }
}

fn storage(filesystem: Filesystem) -> Storage {
    match filesystem {
        Filesystem::Nfs => Storage::Nfs,
        Filesystem::Ext4 | Filesystem::Xfs => Storage::Nvme,
        Filesystem::Lustre => Storage::Lustre,
        Filesystem::Weka => Storage::Weka,
        Filesystem::Tmpfs => Storage::Other,
    }
}
