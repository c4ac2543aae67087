//! A broken rule, shown at its line.

use miette::{Diagnostic, NamedSource, SourceSpan};

/// A rule that cannot be loaded or evaluated.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("the rule in {} is broken", text.name())]
pub struct RuleError {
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
            text: NamedSource::new(path, text.to_owned()),
            at,
            reason: reason.into(),
            help: None,
        })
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
