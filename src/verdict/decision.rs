//! The table that gives a data path its verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::proof::Proof;
use super::{ranking, view};
use crate::facts::{Interest, PathFacts, Scope};
use crate::rules::{Confidence, Effect, Fired, RuleSet};
use crate::source::Route;

/// Whether GDS is moving the data. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The direct route is unavailable, I/O fell back to the CPU, or direct I/O failed.
    Blocked,
    /// The bundle does not decide it.
    Unknown,
    /// A direct route is available and nothing is seen to block it. No I/O is shown using it.
    Ready,
    /// Counters or logs show that I/O took a direct route.
    Proven,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Verdict::Blocked => "blocked",
            Verdict::Unknown => "unknown",
            Verdict::Ready => "ready",
            Verdict::Proven => "proven",
        })
    }
}

/// A path's verdict, and what it rests on.
#[derive(Debug, Clone)]
pub struct PathVerdict {
    decision: Decision,
    pub of_interest: bool,
    /// The route that I/O took, or else the one that it would take.
    pub route: Option<Route>,
    /// The finding that words the verdict: for a blocked path, its cause.
    pub basis: Option<Fired>,
}

/// The verdict, in a form that cannot be `Proven` without a proof.
#[derive(Debug, Clone)]
enum Decision {
    Blocked,
    Unknown,
    Ready,
    Proven(Proof),
}

impl PathVerdict {
    pub fn verdict(&self) -> Verdict {
        match self.decision {
            Decision::Blocked => Verdict::Blocked,
            Decision::Unknown => Verdict::Unknown,
            Decision::Ready => Verdict::Ready,
            Decision::Proven(_) => Verdict::Proven,
        }
    }

    pub fn proof(&self) -> Option<&Proof> {
        if let Decision::Proven(proof) = &self.decision { Some(proof) } else { None }
    }

    pub fn confidence(&self) -> Option<Confidence> {
        self.basis.as_ref().map(|finding| finding.confidence)
    }
}

/// One scope, with what the rules that bear on its verdict found.
#[derive(Clone, Copy)]
pub struct Hearing<'a> {
    pub scope: &'a Scope,
    pub ledger: &'a Ledger,
    /// The findings on a container's node that hold for the container too.
    pub inherited: &'a [Fired],
    pub rules: &'a RuleSet,
}

impl Hearing<'_> {
    /// The verdict of each of the scope's paths.
    pub fn decide(&self, findings: &[Fired]) -> Vec<PathVerdict> {
        let mut paths: Vec<PathVerdict> =
            (0..self.scope.paths.len()).map(|path| self.decide_path(path, findings)).collect();
        // Of mounts that merely might hold the data, only the best decides.
        let best = paths.iter().filter(|path| path.of_interest).map(PathVerdict::verdict).max();
        for (path, _) in
            paths.iter_mut().zip(&self.scope.paths).filter(|(_, facts)| facts.interest == Interest::Candidate)
        {
            path.of_interest = Some(path.verdict()) == best;
        }
        paths
    }

    /// The first row that holds decides.
    ///
    /// | What there is for the path | Verdict |
    /// |---|---|
    /// | An error that closes every route it has | `blocked` |
    /// | A finding that doubts it, a failure that nothing explains, or a contradiction | `unknown` |
    /// | A proof | `proven` |
    /// | A finding that supports it | `ready` |
    /// | None of these | `unknown` |
    fn decide_path(&self, path: usize, findings: &[Fired]) -> PathVerdict {
        let about: Vec<&Fired> = findings.iter().filter(|finding| finding.is_about(path)).collect();
        let surest = |effect| {
            about
                .iter()
                .copied()
                .filter(|finding| finding.effect == Some(effect))
                .min_by_key(|finding| finding.confidence)
        };
        let blockers: Vec<&Fired> = about
            .iter()
            .copied()
            .chain(self.inherited)
            .filter(|finding| self.blocks(finding, path))
            .collect();
        let doubt = surest(Effect::Doubts);
        let support = surest(Effect::Supports).or(surest(Effect::Proves));

        let (decision, basis) = if !blockers.is_empty() {
            (Decision::Blocked, ranking::leading(&blockers, self.rules))
        } else if doubt.is_some() || self.ledger.doubt_about(path).is_some() {
            (Decision::Unknown, doubt)
        } else if let Some(proof) = Proof::of(self.ledger, path) {
            (Decision::Proven(proof), surest(Effect::Proves))
        } else if support.is_some() {
            (Decision::Ready, support)
        } else {
            (Decision::Unknown, None)
        };

        let shows_fallback =
            blockers.iter().any(|finding| self.rules.rules[finding.rule].file.shows_fallback);
        let route = match decision {
            Decision::Blocked => shows_fallback.then_some(Route::Compat),
            Decision::Unknown => None,
            Decision::Ready | Decision::Proven(_) => self.route(path),
        };
        PathVerdict {
            decision,
            of_interest: self.scope.paths[path].interest != Interest::Other,
            route,
            basis: basis.cloned(),
        }
    }

    /// Whether a finding blocks a path. One that closes only some routes does not block a path that
    /// has another.
    pub(super) fn blocks(&self, finding: &Fired, path: usize) -> bool {
        let closes = &self.rules.rules[finding.rule].file.closes;
        let routes = || offered(&self.scope.paths[path]).iter().copied().chain(self.route(path));
        finding.effect == Some(Effect::Blocks)
            && finding.is_about(path)
            && (closes.is_empty() || routes().all(|route| closes.contains(&route)))
    }

    /// The route that I/O took on a path, or else the one that it would take.
    fn route(&self, path: usize) -> Option<Route> {
        let facts = &self.scope.paths[path];
        let proof = Proof::of(self.ledger, path);
        let measured = proof
            .iter()
            .flat_map(Proof::evidence)
            .chain(view::submitted(self.ledger, path))
            .find_map(|evidence| evidence.route);
        let best = offered(facts).first().copied();
        // Storage Scale registers through userspace RDMA, and nvidia-fs counts its I/O.
        best.filter(|route| *route == Route::Rdma && facts.storage.value().is_some()).or(measured).or(best)
    }
}

fn offered(path: &PathFacts) -> &[Route] {
    path.routes.value().map_or(&[], Vec::as_slice)
}
