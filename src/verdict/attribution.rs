//! Decides which data paths a piece of evidence is about, and where it cannot count.
//!
//! Evidence for a direct route goes only to a path that it must be of. Evidence against one goes to
//! every path that it may be of.

use super::evidence::{Basis, Evidence, Flaw, Shows, Source};
use super::ledger::Entered;
use crate::artifacts::gds::Direction;
use crate::artifacts::mounts::Transport;
use crate::facts::targets::{concerned_by, holder_of};
use crate::facts::{Interest, Memory, Moment, Survey, Target, config};
use crate::source::{Route, Span, Storage};

/// Enters each piece of evidence under its paths. Returns the targets too, since direct I/O that
/// could have been on any of several adds one for just its kind of storage.
pub fn attribute(all: Vec<Evidence>, survey: &Survey) -> (Vec<Entered>, Vec<Target>) {
    let mut paths = Paths {
        survey,
        offers: survey.targets.iter().map(|target| Offer::new(target, survey)).collect(),
        targets: survey.targets.clone(),
    };
    // Favourable evidence comes first, so that the rest reaches the targets that it adds.
    let (favourable, adverse): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|evidence| evidence.shows.is_favourable());
    let mut entries: Vec<Entered> = favourable.into_iter().map(|evidence| paths.credit(evidence)).collect();
    for (at, offer) in paths.offers.iter_mut().enumerate() {
        let mut direct =
            entries.iter().filter(|entry| entry.paths.contains(&at) && entry.evidence.flaw.is_none());
        offer.bypasses_module |=
            direct.clone().any(|entry| entry.evidence.route.is_some_and(Route::bypasses_module));
        offer.has_direct_io = direct.any(|entry| entry.evidence.shows == Shows::Direct);
    }
    entries.extend(adverse.into_iter().map(|evidence| paths.charge(evidence)));
    entries.extend(paths.denials());
    (entries, paths.targets)
}

/// The targets of a scope, each with what is looked up about it once.
struct Paths<'a> {
    survey: &'a Survey<'a>,
    targets: Vec<Target>,
    offers: Vec<Offer>,
}

/// What one target has to offer to direct I/O.
struct Offer {
    /// The direct routes that gdscheck offers, where it has a row.
    routes: Option<Vec<Route>>,
    /// The rows that offer none.
    denials: Vec<(Moment, Span)>,
    bypasses_module: bool,
    has_direct_io: bool,
    /// Whether it is only a path that the user or a logged error names, with no mount known.
    is_only_named: bool,
}

impl Offer {
    fn new(target: &Target, survey: &Survey) -> Offer {
        let routes = survey.rows.routes(target.storage).value().cloned();
        let mut tested =
            survey.tests.iter().filter(|test| test.memory != Memory::NotGds).flat_map(|test| &test.targets);
        let is_placed = target.mount.is_some() || target.point.is_some() && target.storage.is_some();
        let is_named =
            target.interest <= Interest::Touched && (target.point.is_some() || target.file.is_some());
        Offer {
            bypasses_module: routes.iter().flatten().any(|route| route.bypasses_module()),
            denials: survey
                .rows
                .denials(target.storage)
                .into_iter()
                .map(|(moment, row)| (moment.clone(), row))
                .collect(),
            has_direct_io: false,
            is_only_named: is_named && !is_placed && !tested.any(|file| target.holds(file)),
            routes,
        }
    }
}

impl Paths<'_> {
    /// The targets that hold some files.
    fn holders(&self, files: &[String]) -> Vec<usize> {
        let mut holders: Vec<usize> =
            files.iter().filter_map(|file| holder_of(file, &self.targets)).collect();
        holders.sort_unstable();
        holders.dedup();
        holders
    }

    fn deciding(&self) -> Vec<usize> {
        (0..self.targets.len()).filter(|at| self.targets[*at].interest != Interest::Other).collect()
    }

    /// Favourable evidence is of the targets that hold its files, or else of the only one that it
    /// can be of, or else just of a kind of storage.
    fn credit(&mut self, evidence: Evidence) -> Entered {
        let paths = if evidence.files.iter().any(|file| file.starts_with('/')) {
            self.holders(&evidence.files)
        } else if evidence.shows == Shows::Succeeded {
            // A success shows no route, so it adds no target and rules none out.
            self.deciding()
        } else if evidence.flaw.is_some() {
            Vec::new()
        } else {
            Vec::from_iter(self.only_place_for(&evidence))
        };
        self.entered(evidence, paths, true)
    }

    fn only_place_for(&mut self, evidence: &Evidence) -> Option<usize> {
        let eligible: Vec<usize> =
            (0..self.targets.len()).filter(|at| self.is_eligible(*at, evidence)).collect();
        let interest = self.targets.iter().map(|target| target.interest).min()?;
        // I/O that cannot have been on the storage in question says nothing worth a path of its own.
        if interest == Interest::Touched && eligible.iter().all(|at| self.targets[*at].interest != interest) {
            return None;
        }
        let (first, others) = eligible.split_first()?;
        // A file with a relative name is somewhere that the bundle does not show.
        if others.is_empty() && evidence.files.is_empty() {
            return Some(*first);
        }
        let storage = self.targets[*first].storage.filter(|storage| {
            evidence.files.is_empty() && others.iter().all(|at| self.targets[*at].storage == Some(*storage))
        });
        let is_type =
            |target: &Target| target.point.is_none() && target.file.is_none() && target.storage == storage;
        self.targets.iter().position(is_type).or_else(|| {
            let target = Target::of_type(storage, interest);
            self.offers.push(Offer::new(&target, self.survey));
            self.targets.push(target);
            Some(self.targets.len() - 1)
        })
    }

    /// Whether direct I/O on an unknown file can have been on a target.
    fn is_eligible(&self, at: usize, evidence: &Evidence) -> bool {
        let (target, offer) = (&self.targets[at], &self.offers[at]);
        let can_be_counted = |route: &Route| !evidence.is_node_wide() || !route.bypasses_module();
        let has_route = match &offer.routes {
            None => true,
            // With no route for any storage, the I/O cannot be another target's, so the two are weighed.
            Some(routes) if routes.is_empty() => {
                target.storage.is_none()
                    || offer.denials.iter().all(|(denied, _)| denied.is_before(&evidence.when))
            }
            Some(routes) => routes.iter().any(can_be_counted),
        };
        has_route
            && can_carry_direct_io(target)
            && !offer.is_only_named
            && (is_counted(target) || !evidence.is_node_wide())
    }

    /// Adverse evidence is of the targets that it names, or else of all that are of interest.
    fn charge(&self, evidence: Evidence) -> Entered {
        let (paths, is_placed) = match evidence.source {
            Source::Log(at) => concerned_by(&self.survey.occurrences[at].logged, &self.targets),
            _ if evidence.files.iter().any(|file| file.starts_with('/')) => {
                (self.holders(&evidence.files), true)
            }
            _ => (self.deciding(), false),
        };
        self.entered(evidence, paths, is_placed)
    }

    /// Keeps the paths on which the evidence can count. With none left, it has a flaw.
    fn entered(&self, mut evidence: Evidence, mut paths: Vec<usize>, is_placed: bool) -> Entered {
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
    fn flaw_on(&self, at: usize, evidence: &Evidence) -> Option<Flaw> {
        let target = &self.targets[at];
        let is_for_route = matches!(evidence.shows, Shows::Direct | Shows::Submitted);
        let is_uncounted = matches!(evidence.shows, Shows::Flat | Shows::Short);
        if is_for_route && evidence.is_node_wide() && !self.survey.located.id.is_node() {
            Some(Flaw::NodeWide)
        } else if evidence.is_node_wide() && (is_for_route || is_uncounted) && !is_counted(target)
            || is_uncounted && self.offers[at].bypasses_module
        {
            Some(Flaw::RouteNotCounted)
        } else if is_for_route && !can_carry_direct_io(target) {
            Some(Flaw::MountHasNoRoute)
        } else if evidence.basis() == Some(Basis::FallbackOff) && self.may_use_posix_anyway(target, evidence)
            || (is_uncounted || evidence.shows == Shows::Posix)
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
                .is_some_and(|storage| !config::direct_writes(self.survey.located.local, storage).is(true))
    }

    /// Whether a test's requests can go through POSIX even with fallback off. Storage that is not
    /// known may be any that gdscheck offers a route for.
    fn may_use_posix_anyway(&self, target: &Target, evidence: &Evidence) -> bool {
        let storages: Vec<Storage> = target
            .storage
            .map_or_else(|| self.survey.rows.storages_offered().collect(), |storage| vec![storage]);
        self.survey.config.forced.is(true)
            || storages.into_iter().any(|storage| {
                let limit =
                    config::posix_below_kib(self.survey.located.local, storage).value().copied().unwrap_or(0);
                evidence.direction == Some(Direction::Write) && storage.traits().writes_are_opt_in
                    || limit > 0 && evidence.counts.io_kib.is_none_or(|size| size <= limit)
            })
    }

    /// The gdscheck rows that deny a route to a path on which direct I/O was measured.
    fn denials(&self) -> Vec<Entered> {
        let measured = self.offers.iter().enumerate().filter(|(_, offer)| offer.has_direct_io);
        let rows = measured.flat_map(|(at, offer)| offer.denials.iter().map(move |denial| (at, denial)));
        rows.map(|(at, (moment, row))| {
            let denial = Evidence::new(Source::Gdscheck, Shows::NoRoute, None, moment.clone());
            Entered::new(Evidence { lines: vec![row.clone()], ..denial }, vec![at], true)
        })
        .collect()
    }
}

/// Whether nothing about a target's mount rules a direct route out.
fn can_carry_direct_io(target: &Target) -> bool {
    let transport = target.mount.as_ref().and_then(|mount| mount.transport.value());
    transport.is_none_or(|transport| *transport == Transport::Rdma)
        && target.storage != Some(Storage::Other)
        && target.failure.is_none()
}

/// Whether the nvidia-fs counters can move for a target's direct I/O.
fn is_counted(target: &Target) -> bool {
    target.storage.is_none_or(|storage| storage.traits().counted_by_nvfs)
}
