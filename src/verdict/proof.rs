//! The proof of a path. Its field is private, so [`Proof::of`] is the only way to make one.

use super::evidence::{Evidence, Shows};
use super::ledger::Ledger;
use crate::artifacts::gds::Direction;

/// For each direction that is shown, the strongest evidence of direct I/O. It is never empty.
#[derive(Debug, Clone)]
pub struct Proof(Vec<Evidence>);

impl Proof {
    /// A path is proven when the ledger accepts direct I/O on it, and nothing stands against it in
    /// either direction.
    pub fn of(ledger: &Ledger, path: usize) -> Option<Proof> {
        let accepted = ledger.about(path).filter(|entry| entry.is_accepted());
        let direct: Vec<&Evidence> = accepted
            .map(|entry| &entry.evidence)
            .filter(|evidence| evidence.shows == Shows::Direct)
            .collect();
        if direct.is_empty() || ledger.against(path).next().is_some() {
            return None;
        }
        let strongest = |direction| {
            direct
                .iter()
                .rev()
                .filter(|evidence| evidence.direction == direction)
                .min_by_key(|evidence| evidence.basis())
        };
        let mut proof: Vec<_> =
            Direction::BOTH.into_iter().filter_map(|direction| strongest(Some(direction))).collect();
        if proof.is_empty() {
            proof.extend(strongest(None));
        }
        Some(Proof(proof.into_iter().map(|evidence| (*evidence).clone()).collect()))
    }

    /// Writes come before reads.
    pub fn evidence(&self) -> &[Evidence] {
        &self.0
    }
}
