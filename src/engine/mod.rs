//! Evaluates rules over facts, and folds the findings into verdicts and causes.
//!
//! Invariant: this module names no particular rule and no kind of storage. A finding's evidence
//! is what its rule read, and nothing else.

mod clause;
mod context;
mod finding;
mod run;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use clause::TraceLine;
pub use run::Status;

use crate::facts::{Scope, Site};
use crate::placement::ScopeId;
use crate::rules::{Fired, RuleError, RuleSet};
use crate::verdict::{PathVerdict, Verdict};

/// Thresholds from the config file, by rule id and name.
pub type Thresholds = BTreeMap<String, BTreeMap<String, f64>>;

/// What the rules made of one scope.
pub struct Evaluation {
    pub findings: Vec<Fired>,
    /// In the order of the scope's paths.
    pub paths: Vec<PathVerdict>,
    /// In the order of the rules.
    pub statuses: Vec<Status>,
    pub verdict: Verdict,
    /// The clauses of the rule that was being traced.
    pub trace: Vec<TraceLine>,
}

/// Returns an outcome for each of the site's scopes.
pub fn evaluate(
    site: &Site,
    rules: &RuleSet,
    thresholds: &Thresholds,
    traced: Option<&str>,
) -> Result<Vec<Evaluation>, Box<RuleError>> {
    let (nodes, containers): (Vec<&Scope>, Vec<&Scope>) =
        site.scopes.iter().partition(|scope| !scope.is_container);
    let evaluate = |scope: &Scope, on_node: &[Fired]| run::scope(scope, on_node, rules, thresholds, traced);
    // Collecting before the `?` keeps the error the same whichever thread meets one first.
    let outcomes: Vec<_> = nodes.par_iter().map(|node| evaluate(node, &[])).collect();
    let mut outcomes: Vec<Evaluation> = outcomes.into_iter().collect::<Result<_, _>>()?;
    let by_node: BTreeMap<&ScopeId, &[Fired]> =
        nodes.iter().zip(&outcomes).map(|(node, outcome)| (&node.id, &outcome.findings[..])).collect();
    let on_node =
        |scope: &Scope| scope.node.as_ref().and_then(|node| by_node.get(node).copied()).unwrap_or(&[]);
    let inner: Vec<_> =
        containers.par_iter().map(|container| evaluate(container, on_node(container))).collect();
    // Nodes sort before containers, so this is the order of the site's scopes.
    for outcome in inner {
        outcomes.push(outcome?);
    }
    Ok(outcomes)
}
