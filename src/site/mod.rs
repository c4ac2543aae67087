//! Sorts artifacts into nodes and containers, and merges them into the facts that rules read.
//!
//! Invariant: this module does no I/O and words no message. Output from two machines or two
//! pods never merges into one scope.

mod cluster;
mod config;
mod container;
mod counters;
mod driver;
mod fleet;
mod folders;
mod history;
mod injection;
mod measure;
mod mounts;
mod observed;
mod path;
mod placement;
mod platform;
mod proof;
mod routes;
mod scc;
mod scope;
mod scope_id;
pub mod stack;
mod targets;
mod volumes;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::artifacts::log::MessageSet;
use cluster::Cluster;
pub use container::{ContainerFacts, Delivery};
pub use folders::Member;
pub use history::Logged;
pub use injection::Mode;
pub use measure::{Basis, Measurement, Outcome};
use observed::Observations;
pub use observed::Placed;
pub use path::DataPath;
pub use placement::{Clue, is_declared_by};
pub use scope::Scope;
pub use scope_id::ScopeId;
pub use targets::Interest;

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
}

pub struct Site {
    pub scopes: Vec<Scope>,
    /// The scope of each artifact, in the order given. Cluster objects have none.
    pub homes: Vec<Option<ScopeId>>,
    /// The ways in which scopes were told apart.
    pub clues: BTreeSet<Clue>,
}

impl Site {
    /// `members` lists every file that was seen, recognised or not.
    pub fn build(artifacts: &[Placed], members: &[Member], hints: &Hints, messages: &MessageSet) -> Site {
        let cluster = Cluster::new(artifacts);
        let placement = placement::place(artifacts, members, &cluster, hints);
        let mut groups: BTreeMap<ScopeId, Observations> = BTreeMap::new();
        for id in placement.expected.iter().cloned().chain(cluster.scopes(&placement.names)) {
            groups.entry(id).or_default();
        }
        for (placed, home) in artifacts.iter().zip(&placement.homes) {
            if let Some(home) = home {
                groups.entry(home.clone()).or_default().push(placed);
            }
        }
        if groups.is_empty() {
            groups.insert(ScopeId::Node(None), Observations::default());
        }
        let nodes: Vec<&ScopeId> = groups.keys().filter(|id| id.is_node()).collect();
        let node_of = |id: &ScopeId| {
            let named = cluster.workload(id).and_then(|workload| workload.node.as_ref());
            match (named.map(|name| placement.names.node(name)), &nodes[..]) {
                _ if id.is_node() => None,
                (Some(node), _) if groups.contains_key(&node) => Some(node),
                // Output from one unnamed node is taken to be from the container's node.
                (None, [only]) | (Some(_), [only @ ScopeId::Node(None)]) => Some((*only).clone()),
                (named, _) => named,
            }
        };
        let hosted: BTreeMap<&ScopeId, Option<ScopeId>> = groups.keys().map(|id| (id, node_of(id))).collect();
        let busy: BTreeSet<&ScopeId> = hosted
            .iter()
            .filter(|(id, _)| !groups[**id].is_empty())
            .filter_map(|(_, node)| node.as_ref())
            .collect();
        let nowhere = Observations::default();
        let build = |(id, own): (&ScopeId, &Observations)| {
            let node = hosted[id].as_ref();
            Scope::build(&scope::Sources {
                id,
                node,
                own,
                on_node: node.and_then(|node| groups.get(node)).unwrap_or(&nowhere),
                cluster: &cluster,
                names: &placement.names,
                is_expected: placement.expected.contains(id),
                hosts_containers: busy.contains(id),
                given: &hints.paths,
                messages,
            })
        };
        let groups_in_order: Vec<_> = groups.iter().collect();
        let mut scopes: Vec<Scope> = groups_in_order.into_par_iter().map(build).collect();
        fleet::compare(&mut scopes, hints.reference.as_deref());
        Site { scopes, homes: placement.homes, clues: placement.clues }
    }
}
