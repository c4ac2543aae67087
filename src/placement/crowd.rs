//! Chooses which hosts or pods of a central log are judged, where it names too many to judge each.
//!
//! Invariant: a host that anything but a log tells of is always judged, with all that it logged. Of the others
//! each kind is judged before any kind is judged twice, and the rest take the result of one that logged the same.

use std::collections::{BTreeMap, BTreeSet};

use super::{Observations, Placed, ScopeId};
use crate::artifacts::log::{Captures, Hits, Log, MAX_LOGGED_HOSTS};
use crate::artifacts::mounts::MountFailure;
use crate::artifacts::{Format, Names};
use crate::source::{FileName, MessageId};

/// Each logged message of a host that is judged takes several kilobytes.
const MAX_MESSAGES: usize = 1024;
/// Past this many, a host is judged only if it cannot take the result of another.
const ENOUGH_JUDGED: usize = 128;
/// This many are judged however much they logged.
const MIN_JUDGED: usize = 32;
/// One that takes another's result still has its rows in the report.
const MAX_ALIKE: usize = 4096;

/// The hosts of one log that were not judged.
pub struct Crowd {
    pub file: FileName,
    /// For a host that was, those that logged the same.
    pub alike: BTreeMap<ScopeId, Vec<ScopeId>>,
    /// Those that are in no report, since they are like none that was judged or are too many.
    pub lost: Vec<ScopeId>,
}

impl Crowd {
    pub fn hosts(&self) -> impl Iterator<Item = &ScopeId> {
        self.alike.values().flatten().chain(&self.lost)
    }
}

/// A host or a pod that only logs tell of.
struct Host<'a> {
    id: &'a ScopeId,
    logs: &'a [&'a Placed],
}

/// One thing that a host logged.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Logged<'a> {
    /// A message with its captures, and whether it is of the host's last run.
    Message(MessageId, &'a str, &'a Captures, bool),
    /// Any other artifact, by [`likeness`](crate::artifacts::Artifact::likeness).
    Other(u64),
}

/// The hosts to leave out of `scopes`. Those in `known` stay.
pub fn find(scopes: &BTreeMap<ScopeId, Observations>, known: &BTreeSet<ScopeId>) -> Vec<Crowd> {
    let is_logged =
        |placed: &&Placed| Log::of(&placed.artifact).is_some() || placed.artifact.origin.is_from_syslog;
    let mut by_file: BTreeMap<&FileName, Vec<Host>> = BTreeMap::new();
    for (id, local) in scopes.iter().filter(|(id, _)| !known.contains(id)) {
        if let Some(first) = local.placed().first().filter(|_| local.placed().iter().all(is_logged)) {
            by_file.entry(&first.artifact.origin.file).or_default().push(Host { id, logs: local.placed() });
        }
    }
    by_file.retain(|_, hosts| hosts.len() > MIN_JUDGED);
    by_file.into_iter().filter_map(|(file, hosts)| left_out(file, &hosts)).collect()
}

fn left_out(file: &FileName, hosts: &[Host]) -> Option<Crowd> {
    // For each kind, its first host and how many it has had.
    let mut kinds: BTreeMap<Vec<Logged>, (&ScopeId, usize)> = BTreeMap::new();
    let mut ranked = Vec::new();
    for host in hosts {
        let (first, count) = kinds.entry(host.logged()).or_insert((host.id, 0));
        ranked.push((*count, *first, host));
        *count += 1;
    }
    ranked.sort_by_key(|(earlier_alike, ..)| *earlier_alike);
    let (mut judged, mut rest, mut messages) = (Vec::new(), Vec::new(), 0);
    for (earlier_alike, first, host) in ranked {
        let is_wanted = judged.len() < ENOUGH_JUDGED || earlier_alike == 0 || host.has_values();
        let size = host.hits().count().max(host.logs.len());
        if judged.len() < MIN_JUDGED
            || is_wanted && judged.len() < MAX_LOGGED_HOSTS && messages + size <= MAX_MESSAGES
        {
            messages += size;
            judged.push((first, host.id));
        } else {
            rest.push((first, host));
        }
    }
    let last_judged = BTreeMap::from_iter(judged);
    let mut crowd = Crowd { file: file.clone(), alike: BTreeMap::new(), lost: Vec::new() };
    for (at, (first, host)) in rest.iter().enumerate() {
        match last_judged.get(first).filter(|_| at < MAX_ALIKE && !host.has_values()) {
            Some(like) => crowd.alike.entry((*like).clone()).or_default().push(host.id.clone()),
            None => crowd.lost.push(host.id.clone()),
        }
    }
    (!rest.is_empty()).then_some(crowd)
}

impl<'a> Host<'a> {
    /// Whether it logged results, counters or a report. Their numbers decide, so no other host's result is its own.
    fn has_values(&self) -> bool {
        let mut artifacts = self.logs.iter().map(|placed| &placed.artifact);
        artifacts.any(|artifact| Log::of(artifact).is_none() && artifact.info.kind() != MountFailure::KIND)
    }

    /// Its messages, each with whether it is of the last run in its log.
    fn hits(&self) -> impl Iterator<Item = (&'a Hits, bool)> + use<'a> {
        let logs = self.logs.iter().filter_map(|placed| Log::of(&placed.artifact));
        let runs = logs.flat_map(|log| log.runs.iter().rev().enumerate());
        runs.flat_map(|(later_runs, run)| run.hits.iter().map(move |hits| (hits, later_runs == 0)))
    }

    /// What it logged, in the order in which each thing was last logged, since a later line can undo an earlier.
    fn logged(&self) -> Vec<Logged<'a>> {
        let message = |(hits, is_latest): (&'a Hits, bool)| {
            (hits.last.line(), Logged::Message(hits.message, &hits.text, &hits.fields, is_latest))
        };
        let others =
            self.logs.iter().map(|placed| &placed.artifact).filter(|artifact| Log::of(artifact).is_none());
        let others = others
            .map(|artifact| (artifact.origin.last_line, Logged::Other(artifact.likeness(Names::Whole))));
        let mut all = Vec::from_iter(self.hits().map(message).chain(others));
        all.sort();
        let mut all = Vec::from_iter(all.into_iter().map(|(_, logged)| logged));
        all.dedup();
        all
    }
}
