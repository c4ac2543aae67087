//! Chooses which hosts or pods of a central log are judged, where it names too many to judge them all.
//!
//! Invariant: a host that anything but a log tells of is always judged, with all that it logged. Of the others
//! each kind is judged before any kind is judged twice, so the bundle's verdict and its rules stay the same.

use std::collections::{BTreeMap, BTreeSet};

use super::{Observations, Placed, ScopeId};
use crate::artifacts::Format;
use crate::artifacts::log::{Hits, Log};
use crate::artifacts::mounts::MountFailure;
use crate::source::{FileName, MessageId};

/// A scope takes tens of kilobytes, however little is known of it, and each logged message several more.
const MAX_HOSTS: usize = 512;
const MAX_MESSAGES: usize = 1536;
/// This many are judged however much they logged.
const MIN_HOSTS: usize = 32;
/// A capture with more values than this names a file, a process or a device, and no kind of fault.
const MAX_VALUES: usize = 32;

/// The hosts of one log that were not judged.
pub struct Crowd {
    pub file: FileName,
    pub hosts: Vec<ScopeId>,
    /// Whether each of them logged the same messages as some host that was.
    pub is_represented: bool,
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
    Message(MessageId, &'a str, Vec<&'a String>, bool),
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
    by_file.retain(|_, hosts| hosts.len() > MIN_HOSTS);
    by_file.into_iter().filter_map(|(file, hosts)| left_out(file, hosts)).collect()
}

fn left_out(file: &FileName, mut hosts: Vec<Host>) -> Option<Crowd> {
    hosts.sort_by_key(|host| host.logs[0].artifact.origin.first_line);
    let values = values_of(&hosts);
    let mut counts: BTreeMap<BTreeSet<Logged>, usize> = BTreeMap::new();
    let mut ranked = Vec::new();
    for host in &hosts {
        let earlier_alike = counts.entry(host.logged(&values)).or_default();
        ranked.push((*earlier_alike, host));
        *earlier_alike += 1;
    }
    ranked.sort_by_key(|(earlier_alike, _)| *earlier_alike);
    let mut messages = 0;
    let fitting = ranked.iter().take(MAX_HOSTS).take_while(|(_, host)| {
        messages += host.hits().count().max(host.logs.len());
        messages <= MAX_MESSAGES
    });
    let rest = &ranked[fitting.count().max(MIN_HOSTS)..];
    let is_represented = rest.first()?.0 > 0;
    Some(Crowd {
        file: file.clone(),
        hosts: rest.iter().map(|(_, host)| host.id.clone()).collect(),
        is_represented,
    })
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

    fn logged(&self, values: &Values) -> BTreeSet<Logged<'a>> {
        let message = |(hits, is_latest): (&'a Hits, bool)| {
            // An error that no message describes has no text, and its captures are all that it is known by.
            let is_telling =
                |name: &str| hits.text.is_empty() || values[&(hits.message, name)].len() <= MAX_VALUES;
            let captures = hits.fields.iter().filter(|(name, _)| is_telling(name)).map(|(_, value)| value);
            Logged::Message(hits.message, &hits.text, captures.collect(), is_latest)
        };
        let others =
            self.logs.iter().map(|placed| &placed.artifact).filter(|artifact| Log::of(artifact).is_none());
        self.hits().map(message).chain(others.map(|artifact| Logged::Other(artifact.likeness()))).collect()
    }
}
