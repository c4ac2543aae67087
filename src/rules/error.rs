//! A broken rule, shown at its line.

use miette::{Diagnostic, NamedSource, SourceSpan};

/// A rule that cannot be loaded or evaluated.
#[derive(Debug, Clone, thiserror::Error, Diagnostic)]
#[error("the rule {}in {} is broken", id.as_ref().map_or(String::new(), |id| format!("`{id}` ")), text.name())]
pub struct RuleError {
    /// Not known of a file that cannot be parsed.
    id: Option<String>,
    #[source_code]
    text: NamedSource<String>,
    #[label("{reason}")]
    at: SourceSpan,
    reason: String,
    #[help]
    help: Option<String>,
}

impl RuleError {
    /// Points at the first place where `fragment` stands in the file. YAML folds long values
    /// over lines, so shorter and shorter beginnings of it are tried.
    pub(crate) fn at_text(
        path: &str,
        text: &str,
        fragment: &str,
        reason: impl Into<String>,
    ) -> Box<RuleError> {
        let ends = (1..=fragment.len()).rev().filter(|end| fragment.is_char_boundary(*end));
        let found = ends.into_iter().find_map(|end| Some((text.find(&fragment[..end])?, end)));
        RuleError::at(path, text, found.unwrap_or_default().into(), reason)
    }

    pub(crate) fn at(path: &str, text: &str, at: SourceSpan, reason: impl Into<String>) -> Box<RuleError> {
        Box::new(RuleError {
            id: None,
            text: NamedSource::new(path, text.to_owned()),
            at,
            reason: reason.into(),
            help: None,
        })
    }

    pub(super) fn in_rule(mut self: Box<Self>, id: &str) -> Box<RuleError> {
        self.id = Some(id.to_owned());
        self
    }

    /// Points at the first place, from the present one on, where `word` stands as a whole word.
    pub(super) fn narrowed_to(mut self: Box<Self>, word: &str) -> Box<RuleError> {
        let rest = self.text.inner().get(self.at.offset()..).unwrap_or_default();
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole = |at: &usize| {
            !rest[..*at].ends_with(is_in_word) && !rest[at + word.len()..].starts_with(is_in_word)
        };
        if let Some(at) = rest.match_indices(word).map(|(at, _)| at).find(is_whole) {
            self.at = (self.at.offset() + at, word.len()).into();
        }
        self
    }

    pub(crate) fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<RuleError> {
        self.help = Some(help.into());
        self
    }

    /// What is wrong, without the place.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}
