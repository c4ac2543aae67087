//! The artifacts of one scope, looked up by their format.

use std::collections::BTreeMap;
use std::ops::Deref;

use crate::artifacts::applications::{ApplicationSettings, ShownIn};
use crate::artifacts::manifest::Manifest;
use crate::artifacts::{Artifact, Format, ManifestRow, Origin};
use crate::sections::Place;
use crate::source::ArtifactKind;

/// An artifact, with the input that it came in.
#[derive(Clone)]
pub struct Placed {
    pub artifact: Artifact,
    /// 0 for what came first, and one more for each later mail or `--then`.
    pub round: u32,
    /// The first round that it may be of. That is before `round` for a file with no date among dated mail.
    pub earliest_round: u32,
}

#[derive(Clone, Default)]
pub struct Observations<'a> {
    all: Vec<&'a Placed>,
    /// The same by format. Facts look up one format for each item of another, and a scope can have thousands.
    by_kind: BTreeMap<ArtifactKind, Vec<&'a Placed>>,
}

/// An artifact of a known format.
pub struct Observed<'a, F> {
    pub model: &'a F,
    pub origin: &'a Origin,
    pub round: u32,
    pub earliest_round: u32,
}

impl<F> Clone for Observed<'_, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Observed<'_, F> {}

impl<F> Deref for Observed<'_, F> {
    type Target = F;

    fn deref(&self) -> &F {
        self.model
    }
}

impl Placed {
    /// The host at whose prompt it was printed.
    pub fn host(&self) -> Option<&str> {
        if let Some(Place::Host(host)) = &self.artifact.origin.place { Some(host) } else { None }
    }

    pub fn observed<F: Format>(&self) -> Option<Observed<'_, F>> {
        let Placed { ref artifact, round, earliest_round } = *self;
        Some(Observed { model: artifact.model()?, origin: &artifact.origin, round, earliest_round })
    }
}

impl<'a> Observations<'a> {
    pub const NONE: &'static Observations<'static> =
        &Observations { all: Vec::new(), by_kind: BTreeMap::new() };

    pub fn push(&mut self, placed: &'a Placed) {
        self.all.push(placed);
        self.by_kind.entry(placed.artifact.info.kind()).or_default().push(placed);
    }

    /// Whether anything came from inside the scope. What a command or a Compose file gives to a
    /// container shows as little of it as a manifest does.
    pub fn has_output(&self) -> bool {
        self.all.iter().any(|placed| {
            placed
                .artifact
                .model::<ApplicationSettings>()
                .is_none_or(|shown| shown.shown_in == ShownIn::Output)
        })
    }

    pub fn placed(&self) -> &[&'a Placed] {
        &self.all
    }

    /// These together with `others`.
    pub fn and(&self, others: &Observations<'a>) -> Observations<'a> {
        let mut both = self.clone();
        others.all.iter().for_each(|placed| both.push(placed));
        both
    }

    pub fn all<F: Format>(&self) -> impl DoubleEndedIterator<Item = Observed<'a, F>> + '_ {
        self.by_kind.get(&F::KIND).into_iter().flatten().filter_map(|placed| placed.observed())
    }

    pub fn has<F: Format>(&self) -> bool {
        self.all::<F>().next().is_some()
    }
}

/// Notes on each artifact the row that a collector's manifest has for its file.
pub fn note_collection_order(artifacts: &mut [Placed]) {
    let mut rows = BTreeMap::new();
    for manifest in artifacts.iter().filter_map(Placed::observed::<Manifest>) {
        let folder = manifest.origin.file.trim_end_matches(|c| c != '/');
        for (row, entry) in manifest.files.iter().enumerate() {
            rows.insert(
                format!("{folder}{}", entry.file),
                ManifestRow { manifest: manifest.origin.file.clone(), row },
            );
        }
    }
    for origin in artifacts.iter_mut().map(|placed| &mut placed.artifact.origin) {
        origin.collected_at = rows.get(&*origin.file).cloned();
    }
}
