//! What is true of each scope: its driver, configuration, mounts, storage, fabric and cluster,
//! and the order in which things were observed.
//!
//! Invariant: this module does no I/O, decides no verdict and words no message.

mod config;
mod container;
mod counters;
mod driver;
mod fleet;
mod history;
mod injection;
mod measure;
mod moment;
mod mounts;
mod path;
mod platform;
mod proof;
mod routes;
mod scc;
mod scope;
pub mod stack;
mod targets;
mod volumes;

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::artifacts::log::MessageSet;
use crate::placement::{Clue, Hints, Placement, ScopeId};
pub use container::{ContainerFacts, Delivery};
pub use history::Logged;
pub use injection::Mode;
pub use measure::{Basis, Measurement, Outcome};
pub use path::PathFacts;
pub use scope::Scope;
pub use targets::Interest;

pub struct Site {
    pub scopes: Vec<Scope>,
    /// The scope of each artifact, in the order given. Cluster objects have none.
    pub homes: Vec<Option<ScopeId>>,
    /// The ways in which scopes were told apart.
    pub clues: BTreeSet<Clue>,
}

impl Site {
    pub fn build(placement: Placement, hints: &Hints, messages: &MessageSet) -> Site {
        let located = placement.scopes();
        let rdma_points = targets::rdma_points(&located);
        let mut scopes: Vec<Scope> = located
            .par_iter()
            .map(|located| Scope::build(located, &hints.paths, &rdma_points, messages))
            .collect();
        fleet::compare(&mut scopes, hints.reference.as_deref());
        Site { scopes, homes: placement.homes, clues: placement.clues }
    }
}
