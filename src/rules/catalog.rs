//! One message catalog, built in or a team's.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde::Deserialize;

use super::catalog_file::{CatalogEntry, CatalogFile, Feed};
use super::embedded::{CATALOGS, Embedded, OUTLINES, parse_yaml};
use super::{RuleError, form};
use crate::artifacts::log::{Deferred, Group};
use crate::source::RuleText;

pub enum Catalog {
    /// It is read when it is first needed, and until then its outline stands for it.
    BuiltIn {
        embedded: &'static Embedded,
        outline: Outline,
        file: OnceLock<CatalogFile>,
    },
    Team {
        path: String,
        text: String,
        file: CatalogFile,
    },
}

/// What `build.rs` gathers of a built-in catalog, which is all that a bundle without its program's lines needs.
#[derive(Deserialize)]
pub struct Outline {
    emitter: String,
    /// As [`Deferred::fragments`].
    text: RuleText,
    has_codes: bool,
    /// Each that differs from the others.
    feeds: Vec<Feed>,
}

impl Catalog {
    /// Whether a team's YAML file is a catalog, and not a rule.
    pub fn is_catalog(text: &str) -> bool {
        text.lines().any(|line| line.starts_with("emitter:"))
            && !text.lines().any(|line| line.starts_with("id:"))
    }

    pub(super) fn all_built_in() -> impl Iterator<Item = Catalog> {
        let outlines: Vec<Outline> = rmp_serde::from_slice(OUTLINES).expect("every test reads the outlines");
        let catalog = |(embedded, outline)| Catalog::BuiltIn { embedded, outline, file: OnceLock::new() };
        CATALOGS.iter().zip(outlines).map(catalog)
    }

    pub(super) fn of_team(path: String, text: String) -> Result<Catalog, Box<RuleError>> {
        let catalog = Catalog::Team { file: parse_yaml(&path, &text)?, path, text };
        catalog.check()?;
        Ok(catalog)
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self, Catalog::BuiltIn { .. })
    }

    pub fn file(&self) -> &CatalogFile {
        match self {
            Catalog::BuiltIn { embedded, file, .. } => file.get_or_init(|| CatalogFile::built_in(embedded)),
            Catalog::Team { file, .. } => file,
        }
    }

    fn path(&self) -> &str {
        match self {
            Catalog::BuiltIn { embedded, .. } => embedded.path,
            Catalog::Team { path, .. } => path,
        }
    }

    /// Its file, as written.
    pub fn text(&self) -> &str {
        match self {
            Catalog::BuiltIn { embedded, .. } => embedded.text,
            Catalog::Team { text, .. } => text,
        }
    }

    pub fn emitter(&self) -> &str {
        match self {
            Catalog::BuiltIn { outline, .. } => &outline.emitter,
            Catalog::Team { file, .. } => &file.emitter,
        }
    }

    /// How its entries fire rules.
    pub(super) fn feeds(&self) -> Cow<'_, [Feed]> {
        match self {
            Catalog::BuiltIn { outline, .. } => Cow::Borrowed(&outline.feeds),
            Catalog::Team { file, .. } => file.messages.iter().filter_map(CatalogEntry::feed).collect(),
        }
    }

    /// Its messages, for the scanner.
    pub(super) fn group(&self) -> Group {
        match *self {
            Catalog::BuiltIn { embedded, ref outline, .. } => Group::from(Deferred {
                fragments: outline.text.clone(),
                has_codes: outline.has_codes,
                read: Box::new(move || CatalogFile::built_in(embedded).specs()),
            }),
            Catalog::Team { ref file, .. } => Group::from(file.specs()),
        }
    }

    /// The checks that need no other file. A test makes them for the built-in catalogs.
    pub fn check(&self) -> Result<(), Box<RuleError>> {
        for entry in &self.file().messages {
            form::check_message(&self.file().spec(entry)).map_err(|(_, reason)| self.error(entry, reason))?;
            if entry.class.is_reported() != entry.rule.is_some() {
                return Err(self.error(
                    entry,
                    "a failure, a fallback or a bypass names a `rule`, and no other class does",
                ));
            }
        }
        Ok(())
    }

    #[cfg(feature = "cli")]
    pub fn is_from(&self, file: &std::path::Path) -> bool {
        !self.is_built_in() && std::path::Path::new(self.path()) == file
    }

    /// An error that points at an entry.
    pub fn error(&self, entry: &CatalogEntry, reason: impl Into<String>) -> Box<RuleError> {
        RuleError::at_text(self.path(), self.text(), entry.text.first().map_or("text:", |text| text), reason)
    }
}

#[cfg(test)]
mod tests {
    use super::{Catalog, CatalogEntry};

    #[test]
    fn an_outline_says_what_its_catalog_does() {
        for catalog in Catalog::all_built_in() {
            let Catalog::BuiltIn { outline, .. } = &catalog else { panic!("it is a team's") };
            let entries = &catalog.file().messages;
            let lines = Vec::from_iter(entries.iter().map(|entry| entry.text.join("\x1f")));
            assert_eq!(Vec::from_iter(outline.text.lines()), lines);
            assert_eq!(outline.emitter, catalog.file().emitter);
            assert_eq!(outline.has_codes, entries.iter().any(|entry| entry.code.is_some()));
            let feeds = Vec::from_iter(entries.iter().filter_map(CatalogEntry::feed));
            assert!(feeds.iter().all(|feed| outline.feeds.contains(feed)));
            assert!(outline.feeds.iter().all(|feed| feeds.contains(feed)));
        }
    }
}
