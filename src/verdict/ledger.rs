//! The ledger of a scope: every piece of evidence, with its ruling.
//!
//! Invariant: nothing is ever removed. Evidence that does not count says why.

use std::ops::Range;

use super::evidence::{EntryId, Evidence, Ruling, Shows};

/// A piece of evidence as the ledger holds it.
#[derive(Debug)]
pub struct Entered {
    pub evidence: Evidence,
    /// The indices of the paths that it is about.
    pub paths: Vec<usize>,
    /// Whether it is known to be about those. Otherwise they are only the paths of interest, and it
    /// may be about any.
    pub is_placed: bool,
    /// The paths that a logged failure may be about as well. They are of no interest, so no rule
    /// weighs it there, and it would otherwise leave their proofs standing.
    pub suspects: Vec<usize>,
    pub ruling: Ruling,
}

impl Entered {
    /// An entry that has been weighed against no other yet.
    pub fn new(evidence: Evidence, paths: Vec<usize>, is_placed: bool) -> Entered {
        let ruling = evidence.flaw.map_or(Ruling::Accepted, Ruling::Inadmissible);
        Entered { evidence, paths, is_placed, suspects: Vec::new(), ruling }
    }

    pub fn is_accepted(&self) -> bool {
        self.ruling == Ruling::Accepted
    }

    /// Whether it is admissible and nothing later has taken its place.
    pub fn is_current(&self) -> bool {
        !matches!(self.ruling, Ruling::Superseded { .. } | Ruling::Inadmissible(_))
    }

    /// Whether it is adverse, and has been neither superseded nor outweighed.
    pub fn is_standing(&self) -> bool {
        self.evidence.shows.stands_against_proof()
            && matches!(self.ruling, Ruling::Accepted | Ruling::Contradicted { .. })
    }

    pub fn shares_path_with(&self, other: &Entered) -> bool {
        self.paths.iter().any(|path| other.paths.contains(path))
    }
}

#[derive(Debug)]
pub struct Ledger {
    entries: Vec<Entered>,
    /// For each path, the entries about it.
    by_path: Vec<Vec<EntryId>>,
    /// The paths that stand for direct I/O whose file is not known, and so may be any other path.
    unplaced: Range<usize>,
}

impl Ledger {
    /// `unplaced` are the last of the scope's paths.
    pub(super) fn new(entries: Vec<Entered>, unplaced: Range<usize>) -> Ledger {
        let mut by_path = vec![Vec::new(); unplaced.end];
        for (at, entry) in entries.iter().enumerate() {
            entry.paths.iter().for_each(|path| by_path[*path].push(EntryId(at)));
        }
        Ledger { entries, by_path, unplaced }
    }

    /// The entries that keep a path from being proven: they are adverse, they may be about that path,
    /// and they have been neither superseded nor outweighed.
    pub fn against(&self, path: usize) -> impl Iterator<Item = &Entered> {
        let is_unplaced = self.unplaced.contains(&path);
        self.entries.iter().filter(move |entry| {
            entry.is_standing() && (!entry.is_placed || entry.paths.contains(&path) || is_unplaced)
                || entry.suspects.contains(&path) && !matches!(entry.ruling, Ruling::Superseded { .. })
        })
    }

    /// Enters as unexplained each known failure that still stands and that `is_explained` denies.
    /// Returns whether there was one.
    pub(super) fn disown(&mut self, is_explained: impl Fn(&Evidence) -> bool) -> bool {
        let mut has_changed = false;
        let stands =
            |entry: &&mut Entered| matches!(entry.ruling, Ruling::Accepted | Ruling::Contradicted { .. });
        for entry in self.entries.iter_mut().filter(stands) {
            if entry.evidence.shows == Shows::ReportedFailure && !is_explained(&entry.evidence) {
                (entry.evidence.shows, has_changed) = (Shows::Unexplained, true);
            }
        }
        has_changed
    }

    pub fn entries(&self) -> &[Entered] {
        &self.entries
    }

    pub fn entry(&self, id: EntryId) -> &Entered {
        &self.entries[id.0]
    }

    /// The entries about one path.
    pub fn about(&self, path: usize) -> impl DoubleEndedIterator<Item = &Entered> + Clone {
        self.by_path[path].iter().map(|id| self.entry(*id))
    }

    /// The first entry that leaves a path in doubt: a failure that nothing explains, or one side of
    /// a contradiction.
    pub fn doubt_about(&self, path: usize) -> Option<&Entered> {
        self.about(path).find(|entry| match entry.ruling {
            Ruling::Accepted => entry.evidence.shows == Shows::Unexplained,
            Ruling::Contradicted { .. } => entry.evidence.shows.stands_against_proof(),
            _ => false,
        })
    }
}
