//! Chooses which hosts or pods of a central log are judged, where it names too many to judge each.
//!
//! Invariant: a host that anything but a log tells of is always judged, with all that it logged. Of the others
//! each kind is judged before any kind is judged twice, and the rest take the result of one of their kind.

use std::collections::{BTreeMap, BTreeSet};

use super::{Observations, Placed, ScopeId};
use crate::artifacts::log::{Hits, Log};
use crate::artifacts::mounts::MountFailure;
use crate::artifacts::{Format, Names};
use crate::source::{FileName, MessageId};

/// A scope takes tens of kilobytes, however little is known of it, and each logged message several more.
const MAX_JUDGED: usize = 512;
const MAX_MESSAGES: usize = 1024;
/// Past this many, only a host that is the first of its kind is judged.
const ENOUGH_JUDGED: usize = 128;
/// This many are judged however much they logged.
const MIN_JUDGED: usize = 32;
/// One that takes another's result still has its rows in the report.
const MAX_ALIKE: usize = 4096;
/// A capture with more values than this names a process or a device, and no kind of fault.
const MAX_VALUES: usize = 32;
/// So many folders of a logged file can be a path's target.
const TARGET_DEPTH: usize = 8;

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

/// The values that each capture of each message has on any host, up to one more than `MAX_VALUES`.
type Values<'a> = BTreeMap<(MessageId, &'a str), BTreeSet<&'a str>>;

/// One thing that a host logged.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Logged<'a> {
    /// A message with its telling captures, and whether it is of the host's last run.
    Message(MessageId, &'a str, Vec<&'a str>, bool),
    /// Any other artifact, by [`likeness`](crate::artifacts::Artifact::likeness).
    Other(u64),
}

/// The hosts to leave out of `scopes`. Those in `known` stay.
pub fn find(scopes: &BTreeMap<ScopeId, Observations>, known: &BTreeSet<ScopeId>) -> Vec<Crowd> {
    let is_logged = |placed: &&Placed| {
        Log::of(&placed.artifact).is_some() || placed.artifact.info.kind() == MountFailure::KIND
    };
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
    let values = values_of(hosts);
    // For each kind, its first host and how many it has had.
    let mut kinds: BTreeMap<Vec<Logged>, (&ScopeId, usize)> = BTreeMap::new();
    let mut ranked = Vec::new();
    for host in hosts {
        let (first, count) = kinds.entry(host.logged(&values)).or_insert((host.id, 0));
        ranked.push((*count, *first, host));
        *count += 1;
    }
    ranked.sort_by_key(|(earlier_alike, ..)| *earlier_alike);
    let mut messages = 0;
    let fitting = ranked.iter().take(MAX_JUDGED).enumerate().take_while(|(at, (earlier_alike, _, host))| {
        messages += host.hits().count().max(host.logs.len());
        messages <= MAX_MESSAGES && (*at < ENOUGH_JUDGED || *earlier_alike == 0)
    });
    let (judged, rest) = ranked.split_at(fitting.count().max(MIN_JUDGED));
    let last_judged: BTreeMap<&ScopeId, &ScopeId> =
        judged.iter().map(|(_, first, host)| (*first, host.id)).collect();
    let mut crowd = Crowd { file: file.clone(), alike: BTreeMap::new(), lost: Vec::new() };
    for (at, (_, first, host)) in rest.iter().enumerate() {
        match last_judged.get(first).filter(|_| at < MAX_ALIKE) {
            Some(like) => crowd.alike.entry((*like).clone()).or_default().push(host.id.clone()),
            None => crowd.lost.push(host.id.clone()),
        }
    }
    (!rest.is_empty()).then_some(crowd)
}

fn values_of<'a>(hosts: &[Host<'a>]) -> Values<'a> {
    let mut values = Values::new();
    for (hits, _) in hosts.iter().flat_map(Host::hits) {
        for (name, value) in hits.fields.iter() {
            let seen = values.entry((hits.message, name)).or_default();
            if seen.len() <= MAX_VALUES {
                seen.insert(value);
            }
        }
    }
    values
}

impl<'a> Host<'a> {
    /// Its messages, each with whether it is of the last run in its log.
    fn hits(&self) -> impl Iterator<Item = (&'a Hits, bool)> + use<'a> {
        let logs = self.logs.iter().filter_map(|placed| Log::of(&placed.artifact));
        let runs = logs.flat_map(|log| log.runs.iter().rev().enumerate());
        runs.flat_map(|(later_runs, run)| run.hits.iter().map(move |hits| (hits, later_runs == 0)))
    }

    /// What it logged, in the order in which each thing was last logged, since a later line can undo an earlier.
    fn logged(&self, values: &Values) -> Vec<Logged<'a>> {
        let message = |(hits, is_latest): (&'a Hits, bool)| {
            // An error that no message describes has no text, and its captures are all that it is known by.
            let is_telling = |name: &str, value: &str| {
                hits.text.is_empty()
                    || value.starts_with('/')
                    || values[&(hits.message, name)].len() <= MAX_VALUES
            };
            let captures = hits.fields.iter().zip(hits.fields.up_to_folder(TARGET_DEPTH));
            let captures =
                captures.filter(|((name, value), _)| is_telling(name, value)).map(|(_, folder)| folder);
            (hits.last.line(), Logged::Message(hits.message, &hits.text, captures.collect(), is_latest))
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
