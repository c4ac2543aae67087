//! Evaluates rules over the facts and the ledger of each scope, and has `verdict` decide from what they find.
//!
//! Invariant: this module names no particular rule and no kind of storage. A finding's evidence
//! is what its rule read, and nothing else.

mod catalogued;
mod check;
mod clause;
mod context;
mod finding;
mod overruled;
mod run;
mod schema;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

pub use check::check;
pub use clause::TraceLine;
pub use overruled::note_overruled;
pub use run::Status;
#[cfg(feature = "cli")]
pub use schema::reference as fact_reference;

use crate::placement::ScopeId;
use crate::rules::{Fired, RuleError, RuleSet};
use crate::verdict::{PathVerdict, Site, Verdict};

/// Thresholds from the config file, by rule id and name.
pub type Thresholds = BTreeMap<String, BTreeMap<String, f64>>;

/// What the rules made of one scope.
pub struct Evaluation {
    pub findings: Vec<Fired>,
    /// In the order of the scope's paths.
    pub paths: Vec<PathVerdict>,
    /// In the order of the rules.
    pub statuses: Arc<[Status]>,
    pub verdict: Verdict,
    /// The clauses of the rule that was being traced.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub trace: Vec<TraceLine>,
}

/// Returns an evaluation for each of the site's scopes.
pub fn evaluate(
    site: &Site,
    rules: &RuleSet,
    thresholds: &Thresholds,
    traced: Option<&str>,
) -> Result<Vec<Evaluation>, Box<RuleError>> {
    let has_idle_threads = site.scopes.len() < rayon::current_num_threads();
    let setting = run::Setting { rules, thresholds, traced, has_idle_threads, statuses: &Default::default() };
    let evaluate =
        |at: usize, on_node: &[Fired]| run::scope(&site.scopes[at], &site.ledgers[at], on_node, setting);
    let node_count = site.scopes.partition_point(|scope| !scope.is_container);
    // Collecting before the `?` keeps the error the same whichever thread meets one first.
    let nodes: Vec<_> = (0..node_count).into_par_iter().map(|at| evaluate(at, &[])).collect();
    let mut evaluations: Vec<Evaluation> = nodes.into_iter().collect::<Result<_, _>>()?;
    let by_node: BTreeMap<&ScopeId, &[Fired]> = site
        .scopes
        .iter()
        .zip(&evaluations)
        .map(|(node, evaluation)| (&node.id, &evaluation.findings[..]))
        .collect();
    let on_node =
        |at: usize| site.scopes[at].node.as_ref().and_then(|node| by_node.get(node).copied()).unwrap_or(&[]);
    let containers: Vec<_> =
        (node_count..site.scopes.len()).into_par_iter().map(|at| evaluate(at, on_node(at))).collect();
    for evaluation in containers {
        evaluations.push(evaluation?);
    }
    Ok(evaluations)
}
