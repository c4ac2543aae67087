//! Finds the pods that a later round replaced. A pod cannot be changed, so every fix of one ends in a
//! new pod under a new name, and the old one would otherwise block the case for ever.

use std::collections::BTreeMap;

use super::{Cluster, Placed, ScopeId};
use crate::artifacts::k8s::{Form, PodDescription, PodList, Rejection, Workload};

/// Kubernetes makes suffixes from these, so that they spell no word.
const GENERATED: &str = "bcdfghjklmnpqrstvwxz2456789";
/// What people add to a name when they submit again, with or without a number.
const RETRIES: [&str; 9] = ["", "v", "r", "run", "try", "retry", "rerun", "new", "fixed"];

/// The rounds in which something was seen of a pod.
#[derive(Clone, Copy)]
struct Rounds {
    first: u32,
    last: u32,
}

/// A pod's scope, with what tells whether another took its place.
struct Sighted<'a> {
    id: &'a ScopeId,
    name: &'a str,
    namespace: Option<&'a str>,
    rounds: Rounds,
    manifest: Option<&'a Workload>,
}

/// Each scope among `scopes` that is history, with the one that took its place.
pub fn find<'a>(
    scopes: impl Iterator<Item = &'a ScopeId>,
    artifacts: &[Placed],
    homes: &[Option<ScopeId>],
    cluster: &'a Cluster,
) -> BTreeMap<ScopeId, ScopeId> {
    if artifacts.iter().all(|placed| placed.earliest_round == 0) {
        return BTreeMap::new();
    }
    let seen = sightings(artifacts, homes);
    let mut workloads: BTreeMap<String, Vec<Sighted>> = BTreeMap::new();
    for id in scopes {
        let ScopeId::Pod { namespace, name: Some(name), .. } = id else { continue };
        let namespace = namespace.as_deref();
        let namesakes = seen.get(&name[..]).into_iter().flatten();
        let rounds = namesakes.filter(|(other, _)| may_be_one(namespace, *other)).map(|(_, rounds)| *rounds);
        if let Some(rounds) = rounds.reduce(Rounds::span) {
            let pod = Sighted { id, name, namespace, rounds, manifest: cluster.workload(id) };
            workloads.entry(workload_name(name)).or_default().push(pod);
        }
    }
    workloads.remove("");
    let mut replaced = BTreeMap::new();
    for pods in workloads.values() {
        for old in pods {
            let successors = pods.iter().filter(|new| new.replaces(old));
            let latest =
                successors.max_by_key(|new| (new.rounds.first, ordinal(new.name) == ordinal(old.name)));
            replaced.extend(latest.map(|new| (old.id.clone(), new.id.clone())));
        }
    }
    replaced
}

/// For each pod's name, the namespace and the rounds of each artifact that is from it or about it.
fn sightings<'a>(
    artifacts: &'a [Placed],
    homes: &'a [Option<ScopeId>],
) -> BTreeMap<&'a str, Vec<(Option<&'a str>, Rounds)>> {
    let mut seen: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (placed, home) in artifacts.iter().zip(homes) {
        let artifact = &placed.artifact;
        let described = artifact.model::<Workload>().or(artifact.model::<PodDescription>().map(|pod| &pod.0));
        let (namespace, name) = match (home, described, artifact.model::<Rejection>()) {
            (Some(ScopeId::Pod { namespace, name: Some(name), .. }), ..) => (namespace, name),
            (_, Some(workload), _) => (&workload.namespace, &workload.name),
            (.., Some(refused)) => (&refused.namespace, &refused.name),
            _ => continue,
        };
        // A pod that is sent for comparison may have run all along.
        let first = if artifact.origin.letter.is_comparison { 0 } else { placed.earliest_round };
        let rounds = Rounds { first, last: placed.round };
        seen.entry(&name[..]).or_default().push((namespace.as_deref(), rounds));
    }
    for list in artifacts.iter().filter_map(Placed::observed::<PodList>) {
        let rounds = Rounds { first: list.earliest_round, last: list.round };
        list.model.running.iter().for_each(|name| seen.entry(&name[..]).or_default().push((None, rounds)));
    }
    seen
}

fn may_be_one(namespace: Option<&str>, other: Option<&str>) -> bool {
    namespace.zip(other).is_none_or(|(namespace, other)| namespace == other)
}

impl Rounds {
    fn span(self, other: Rounds) -> Rounds {
        Rounds { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

impl Sighted<'_> {
    fn replaces(&self, old: &Sighted) -> bool {
        self.rounds.first > old.rounds.last
            && may_be_one(self.namespace, old.namespace)
            && !self.may_run_beside(old)
            && !self.may_be_daemon_elsewhere(old)
    }

    /// A DaemonSet's pod takes the place only of the one on its own node.
    fn may_be_daemon_elsewhere(&self, other: &Sighted) -> bool {
        let [ours, theirs] = [self, other].map(|pod| Some(&pod.manifest?.node.as_ref()?.value));
        [self, other].iter().any(|pod| pod.manifest.is_some_and(|manifest| manifest.is_daemon))
            && (ours.is_none() || ours != theirs)
    }

    /// `train-0` and `train-1` are replicas, unless their manifests show that no one controller made both.
    fn may_run_beside(&self, other: &Sighted) -> bool {
        let are_unrelated = self.manifest.zip(other.manifest).is_some_and(|(ours, theirs)| {
            ours.form.min(theirs.form) > Form::Fragment
                && (ours.owner.is_none() || ours.owner != theirs.owner)
        });
        let numbered = ordinal(self.name).zip(ordinal(other.name));
        numbered.is_some_and(|(ours, theirs)| ours.0 == theirs.0 && ours.1 != theirs.1) && !are_unrelated
    }
}

/// A name without what changes from one submission or replica to the next.
pub fn workload_name(pod: &str) -> String {
    let is_retry = |part: &str| RETRIES.contains(&part.trim_end_matches(|c: char| c.is_ascii_digit()));
    let parts = chosen_parts(pod).into_iter().enumerate();
    Vec::from_iter(parts.filter(|(at, part)| *at == 0 || !is_retry(part)).map(|(_, part)| part)).join("-")
}

/// What stands before the number that a name ends in, and that number.
fn ordinal(pod: &str) -> Option<(Vec<&str>, u32)> {
    let mut parts = chosen_parts(pod);
    let number = parts.pop()?.parse().ok()?;
    Some((parts, number))
}

/// The parts of a name, without the suffixes of a ReplicaSet, a Job or a CronJob.
fn chosen_parts(pod: &str) -> Vec<&str> {
    let is_generated = |part: &str| {
        matches!(part.len(), 5 | 8..=10) && part.chars().all(|c| GENERATED.contains(c))
            || part.len() >= 8 && part.chars().all(|c| c.is_ascii_digit())
    };
    let mut parts: Vec<&str> = pod.split('-').collect();
    while parts.len() > 1 && parts.last().is_some_and(|part| is_generated(part)) {
        parts.pop();
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::workload_name;

    #[test]
    fn a_workload_keeps_its_name_from_one_submission_to_the_next() {
        for pod in ["tune-0-0", "tune-3-1", "tune-6c9f7d8b54-x2lqp", "tune-29811930-zk8wq", "tune-v2", "tune"]
        {
            assert_eq!(workload_name(pod), "tune", "{pod}");
        }
        assert_eq!(workload_name("tune-2-worker-0"), "tune-worker");
        assert_eq!(workload_name("tune-70b-0"), "tune-70b");
    }
}
