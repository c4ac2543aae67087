//! Decides which machine or container each artifact came from.
//!
//! Invariant: output from two machines or two pods never merges into one scope.

mod cluster;
mod crowd;
mod documents;
mod folders;
mod lookup;
mod names;
mod namesakes;
mod observations;
mod pasted;
mod placer;
mod relays;
mod replaced;
mod scope_id;
mod siblings;
mod variants;
mod volumes;

use std::collections::{BTreeMap, BTreeSet};

pub use cluster::Cluster;
pub use crowd::Crowd;
pub use folders::{Member, stem};
pub use names::are_lettered_hosts;
pub use observations::{Observations, Observed, Placed, note_collection_order};
pub use placer::{Clue, is_declared_by};
pub use replaced::workload_name;
pub use scope_id::{HostNames, ScopeId};
pub use variants::split_variant;

/// What the user said about the input.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// The targets of interest.
    pub paths: Vec<String>,
    /// Files or folders, each with the scope that it came from.
    pub scopes: Vec<(String, ScopeId)>,
    /// The scope that a collector's manifest gives each file.
    pub collected: BTreeMap<String, ScopeId>,
    /// The node that the others of a fleet should be like.
    pub reference: Option<String>,
    /// By mount point, what one node should reach. The figures under `/` are for every other mount.
    pub expected: BTreeMap<String, ExpectedRates>,
}

/// Throughput in GiB/s.
#[derive(Debug, Clone, Copy, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedRates {
    pub read_gib_per_second: Option<f64>,
    pub write_gib_per_second: Option<f64>,
}

/// The artifacts of a bundle, sorted into scopes.
pub struct Placement<'a> {
    /// The scope of each artifact, in the order given. Cluster objects have none.
    pub homes: Vec<Option<ScopeId>>,
    /// The ways in which scopes were told apart.
    pub clues: BTreeSet<Clue>,
    pub cluster: Cluster<'a>,
    /// The pods that are history and have no scope, each with the one that took its place.
    pub replaced: BTreeMap<ScopeId, ScopeId>,
    /// The hosts of central logs that are not judged.
    pub crowds: Vec<Crowd>,
    names: HostNames,
    /// Nodes that were meant to be collected, whether or not anything came of it, and pods that replaced others.
    expected: BTreeSet<ScopeId>,
    scopes: BTreeMap<ScopeId, Observations<'a>>,
}

/// One scope, with what was observed in it and around it.
pub struct Located<'a> {
    pub id: &'a ScopeId,
    /// The node that a container runs on.
    pub node: Option<ScopeId>,
    /// What was observed in this scope itself.
    pub local: &'a Observations<'a>,
    /// What was observed on a container's node. Empty for a node.
    pub on_node: &'a Observations<'a>,
    pub cluster: &'a Cluster<'a>,
    pub names: &'a HostNames,
    /// Whether it is a node that was meant to be collected, or a pod that replaced another.
    pub is_expected: bool,
    /// Whether there is output from inside a container on it.
    pub hosts_containers: bool,
}

impl<'a> Placement<'a> {
    /// `members` lists every file that was seen, recognised or not.
    pub fn new(artifacts: &'a [Placed], members: &[Member], hints: &Hints) -> Placement<'a> {
        let cluster = Cluster::new(artifacts);
        let homes = placer::place(artifacts, members, &cluster, hints);
        Placement::with_homes(artifacts, cluster, homes, hints.reference.as_deref())
    }

    /// The placement of a part of the artifacts, given with their indices, under the names that all of them gave.
    pub fn of_part<'b>(&self, part: &'b [Placed], indices: &[usize]) -> Placement<'b> {
        let homes = indices.iter().map(|at| self.homes[*at].clone()).collect();
        let homes = placer::Homes {
            homes,
            clues: BTreeSet::new(),
            expected: BTreeSet::new(),
            names: self.names.clone(),
        };
        Placement::with_homes(part, Cluster::new(part), homes, None)
    }

    fn with_homes(
        artifacts: &'a [Placed],
        cluster: Cluster<'a>,
        homes: placer::Homes,
        reference: Option<&str>,
    ) -> Placement<'a> {
        let placer::Homes { homes, clues, mut expected, names } = homes;
        let mut known = BTreeSet::from_iter(expected.iter().cloned().chain(cluster.scopes(&names)));
        let mut scopes = BTreeMap::from_iter(known.iter().map(|id| (id.clone(), Observations::default())));
        for (placed, home) in artifacts.iter().zip(&homes) {
            if let Some(home) = home {
                scopes.entry(home.clone()).or_default().push(placed);
            }
        }
        let pods_nodes = scopes.keys().filter_map(|id| cluster.workload(id)?.node.as_ref());
        known.extend(pods_nodes.map(|name| names.node(name)));
        known
            .extend(scopes.keys().filter(|id| reference.is_some_and(|name| id.is_node_named(name))).cloned());
        let crowds = crowd::find(&scopes, &known);
        crowds.iter().flat_map(Crowd::hosts).for_each(|id| drop(scopes.remove(id)));
        expected.extend(siblings::broken_off(&scopes));
        let replaced = replaced::find(scopes.keys(), artifacts, &homes, &cluster);
        scopes.retain(|id, _| !replaced.contains_key(id));
        expected.extend(replaced.values().cloned());
        if scopes.is_empty() {
            scopes.insert(ScopeId::Node(None), Observations::default());
        }
        Placement { homes, clues, cluster, replaced, crowds, names, expected, scopes }
    }

    /// Every scope, with the nodes before the containers.
    pub fn scopes(&self) -> Vec<Located<'_>> {
        let nodes: Vec<&ScopeId> = self.scopes.keys().filter(|id| id.is_node()).collect();
        let hosts: Vec<Option<ScopeId>> = self.scopes.keys().map(|id| self.node_of(id, &nodes)).collect();
        let with_output = self.scopes.values().zip(&hosts).filter(|(local, _)| local.has_output());
        let busy: BTreeSet<ScopeId> = with_output.filter_map(|(_, node)| node.clone()).collect();
        let scopes = self.scopes.iter().zip(hosts).map(|((id, local), node)| Located {
            id,
            local,
            on_node: node.as_ref().and_then(|node| self.scopes.get(node)).unwrap_or(Observations::NONE),
            node,
            cluster: &self.cluster,
            names: &self.names,
            is_expected: self.expected.contains(id),
            hosts_containers: busy.contains(id),
        });
        scopes.collect()
    }

    /// The node that a container runs on, given all `nodes` that there is output from.
    fn node_of(&self, id: &ScopeId, nodes: &[&ScopeId]) -> Option<ScopeId> {
        let named = self.cluster.workload(id).and_then(|workload| workload.node.as_ref());
        match (named.map(|name| self.names.node(name)), nodes) {
            _ if id.is_node() => None,
            (Some(node), _) if self.scopes.contains_key(&node) => Some(node),
            // Output from one unnamed node is taken to be from the container's node.
            (None, [only]) | (Some(_), [only @ ScopeId::Node(None)]) => Some((*only).clone()),
            (named, _) => named,
        }
    }
}
