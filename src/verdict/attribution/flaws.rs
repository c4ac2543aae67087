//! The reasons for which evidence shows nothing about a path that it is attributed to.

use super::Paths;
use crate::artifacts::gds::Direction;
use crate::artifacts::mounts::Transport;
use crate::facts::{Target, config};
use crate::source::{Route, Storage};
use crate::verdict::evidence::{Basis, Evidence, Flaw, Shows};
use crate::verdict::ledger::Entered;

impl Paths<'_> {
    /// Keeps the paths on which the evidence can count. With none left, it has a flaw.
    pub(super) fn entered(&self, mut evidence: Evidence, mut paths: Vec<usize>, is_placed: bool) -> Entered {
        let flaws: Vec<Option<Flaw>> = paths.iter().map(|at| self.flaw_on(*at, &evidence)).collect();
        // Counters that miss a test show nothing if it may have run where they do not count.
        let may_be_uncounted =
            !is_placed && !evidence.shows.is_favourable() && flaws.contains(&Some(Flaw::RouteNotCounted));
        if flaws.contains(&None) && !may_be_uncounted {
            paths =
                paths.into_iter().zip(flaws).filter(|(_, flaw)| flaw.is_none()).map(|(at, _)| at).collect();
        } else {
            evidence.flaw = evidence.flaw.or(flaws.into_iter().flatten().next()).or(Some(Flaw::NoPath));
        }
        Entered::new(evidence, paths, is_placed)
    }

    /// Why a piece of evidence shows nothing about one path.
    pub(super) fn flaw_on(&self, at: usize, evidence: &Evidence) -> Option<Flaw> {
        let target = &self.targets[at];
        let is_for_route = matches!(evidence.shows, Shows::Direct | Shows::Submitted);
        let is_uncounted = matches!(evidence.shows, Shows::Flat | Shows::Short);
        if is_for_route && evidence.is_node_wide() && !self.survey.located.id.is_node() {
            Some(Flaw::NodeWide)
        } else if evidence.is_node_wide() && (is_for_route || is_uncounted) && !is_counted(target)
            || is_for_route && evidence.route == Some(Route::Nvfs) && !is_counted(target)
            || is_uncounted && self.offers[at].bypasses_module
        {
            Some(Flaw::RouteNotCounted)
        } else if is_for_route && self.is_mounted_after(target, evidence) {
            Some(Flaw::MountChanged)
        } else if is_for_route && !can_carry_direct_io(target) {
            Some(Flaw::MountHasNoRoute)
        } else if evidence.basis() == Some(Basis::FallbackOff) && self.may_use_posix_anyway(target, evidence)
            || is_uncounted && self.is_below_gds_size(target.storage, evidence) == Some(true)
            || (is_uncounted || evidence.shows == Shows::Posix)
                && !self.offers[at].has_direct_writes
                && self.is_write_not_opted_in(target, evidence)
        {
            Some(Flaw::PosixByDesign)
        } else {
            None
        }
    }

    fn is_write_not_opted_in(&self, target: &Target, evidence: &Evidence) -> bool {
        evidence.direction == Some(Direction::Write)
            && target
                .storage
                .is_some_and(|storage| config::writes_use_posix(self.survey.located.local, storage))
    }

    /// Whether a test's requests can go through POSIX even with fallback off. Storage that is not
    /// known may be any that gdscheck offers a route for.
    fn may_use_posix_anyway(&self, target: &Target, evidence: &Evidence) -> bool {
        let storages: Vec<Storage> = target
            .storage
            .map_or_else(|| self.survey.rows.storages_offered().collect(), |storage| vec![storage]);
        self.survey.config.forced.is(true)
            || storages.into_iter().any(|storage| {
                evidence.direction == Some(Direction::Write) && storage.traits().writes_are_opt_in
                    || self.is_below_gds_size(Some(storage), evidence) != Some(false)
            })
    }

    /// Whether a test's requests are so small that the configuration sends them through POSIX.
    /// `None` if there is such a limit and their size is not shown.
    fn is_below_gds_size(&self, storage: Option<Storage>, evidence: &Evidence) -> Option<bool> {
        let limit = storage.map(|storage| config::posix_below_kib(self.survey.located.local, storage));
        match limit.and_then(|limit| limit.value().copied()) {
            None | Some(0) => Some(false),
            Some(limit) => evidence.counts.io_kib.map(|size| size <= limit),
        }
    }

    /// Whether a session mounts something on a target after the evidence was observed. The facts
    /// describe the last mount, so the evidence is of one that may have been quite another.
    fn is_mounted_after(&self, target: &Target, evidence: &Evidence) -> bool {
        let Some(point) = &target.point else { return false };
        self.mountings.iter().any(|(moment, command)| {
            evidence.when.is_before(moment)
                && command.text().split_whitespace().any(|word| word.trim_end_matches('/') == point)
        })
    }
}

/// Whether nothing about a target's mount rules a direct route out.
pub(super) fn can_carry_direct_io(target: &Target) -> bool {
    let transport = target.mount.as_ref().and_then(|mount| mount.transport.value());
    transport.is_none_or(|transport| *transport == Transport::Rdma)
        && target.storage != Some(Storage::Other)
        && target.failure.is_none()
}

/// Whether the nvidia-fs counters can move for a target's direct I/O.
pub(super) fn is_counted(target: &Target) -> bool {
    target.storage.is_none_or(|storage| storage.traits().counted_by_nvfs)
}
