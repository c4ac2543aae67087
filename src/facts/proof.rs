//! Decides which data path a measurement belongs to, and whether it proves that path.

use super::config::Config;
use super::measure::{Basis, Measurement, Outcome};
use super::routes::Rows;
use super::targets::{Interest, Target};
use crate::artifacts::gds::Direction;
use crate::artifacts::mounts::Transport;
use crate::placement::Observations;
use crate::source::{Fact, Route, Storage};

pub struct Inputs<'a> {
    pub local: &'a Observations<'a>,
    pub host: &'a Observations<'a>,
    pub rows: &'a Rows,
    pub config: &'a Config,
    pub is_container: bool,
}

/// The touched target, or else the only eligible one, or else just the kind of storage.
pub fn owners(targets: &mut Vec<Target>, measurement: &Measurement, inputs: &Inputs) -> Vec<usize> {
    let holder = |path: &String| {
        (0..targets.len())
            .filter(|at| targets[*at].holds(path))
            .max_by_key(|at| targets[*at].point.as_ref().map(String::len))
    };
    let mut named: Vec<usize> = measurement.targets.iter().filter_map(holder).collect();
    named.sort_unstable();
    named.dedup();
    let is_tied = measurement.basis != Basis::LoneCounters
        || named.len() == 1
        || measurement.outcome != Outcome::Direct;
    if !named.is_empty() && is_tied {
        return named;
    }
    let deciding: Vec<usize> =
        (0..targets.len()).filter(|at| targets[*at].interest != Interest::Other).collect();
    let interest = deciding.first().map_or(Interest::Candidate, |at| targets[*at].interest);
    if matches!(measurement.outcome, Outcome::Flat | Outcome::Mixed) {
        return deciding;
    }
    let is_eligible = |target: &Target| {
        let routes = inputs.rows.routes(target.storage);
        let has_route = routes.value().is_none_or(|routes| {
            routes
                .iter()
                .any(|route| !measurement.basis.is_node_wide() || matches!(route, Route::Nvfs | Route::Rdma))
        });
        let is_tcp = target.mount.as_ref().is_some_and(|mount| {
            mount.transport.value().is_some_and(|transport| *transport != Transport::Rdma)
        });
        let is_counted = target.storage != Some(Storage::Weka) || !measurement.basis.is_node_wide();
        (has_route || inputs.rows.is_denial_before(target.storage, &measurement.moment))
            && !is_tcp
            && is_counted
            && target.storage != Some(Storage::Other)
            && target.failure.is_none()
    };
    let pool = (0..targets.len()).filter(|at| interest != Interest::Touched || deciding.contains(at));
    let eligible: Vec<usize> = pool.filter(|at| is_eligible(&targets[*at])).collect();
    if eligible.len() < 2 {
        return eligible;
    }
    let storage = targets[eligible[0]]
        .storage
        .filter(|first| eligible.iter().all(|at| targets[*at].storage == Some(*first)));
    let known = targets
        .iter()
        .position(|target| target.point.is_none() && target.file.is_none() && target.storage == storage);
    vec![known.unwrap_or_else(|| {
        targets.push(Target::of_type(storage, interest));
        targets.len() - 1
    })]
}

/// For each direction, the strongest measurement of direct I/O that nothing else contradicts.
pub fn proof(
    measurements: &[&Measurement],
    target: &Target,
    posix_below_kib: &Fact<u64>,
    inputs: &Inputs,
) -> Vec<Measurement> {
    let holds = |proof: &&&Measurement| match proof.basis {
        _ if proof.outcome != Outcome::Direct => false,
        // Known by its path to be in memory, so the counts are another job's.
        _ if target.storage == Some(Storage::Other) && target.mount.is_none() => false,
        Basis::FallbackOff => {
            // These go through POSIX by configuration, even with fallback off.
            let may_be_opt_in =
                target.storage.is_none() && inputs.rows.storages_offered().any(Storage::uses_userspace_rdma);
            let is_small = posix_below_kib
                .value()
                .is_some_and(|limit| *limit > 0 && proof.io_kib.is_none_or(|size| size <= *limit));
            let is_opt_in_write = proof.direction == Some(Direction::Write)
                && (may_be_opt_in || target.storage.is_some_and(Storage::uses_userspace_rdma));
            !is_opt_in_write
                && !is_small
                && !inputs.config.forced.is(true)
                && !inputs.config.fallback_variable_off.is(false)
        }
        basis => !(basis.is_node_wide() && (inputs.is_container || target.storage == Some(Storage::Weka))),
    };
    let is_spoilt = |proof: &&&Measurement| {
        measurements.iter().any(|other| {
            (other.posix > 0 || other.errors > 0 && other.basis != Basis::LoneCounters)
                && !other.moment.is_before(&proof.moment)
        })
    };
    let mut proofs: Vec<Measurement> = measurements
        .iter()
        .filter(holds)
        .filter(|proof| !is_spoilt(proof))
        .map(|proof| (*proof).clone())
        .collect();
    proofs.sort_by_key(|proof| (std::cmp::Reverse(proof.direction), proof.basis));
    proofs.dedup_by(|weaker, kept| weaker.direction.is_none() || weaker.direction == kept.direction);
    proofs
}
