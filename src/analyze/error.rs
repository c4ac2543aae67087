//! Why there is no report.

use std::fmt::Display;
use std::io;
use std::path::Path;

use miette::{Diagnostic, LabeledSpan, SourceCode};

use super::Ingested;
use crate::rules::RuleError;

const WHAT_TO_SEND: &str = "send the output of `gdscheck -p`, the mount table and cufile.log, or a bundle made by `gdsdoctor collect`";

/// Why there is no report. It is a [`miette::Diagnostic`], with help and, for a broken rule, the
/// line at fault.
#[derive(Debug, thiserror::Error)]
#[error("{diagnostic}")]
pub struct Error {
    kind: ErrorKind,
    diagnostic: Box<dyn Diagnostic + Send + Sync>,
}

/// What kind of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is malformed, or names something that the input does not have.
    Usage,
    /// A file or a folder cannot be read.
    Unreadable,
    /// A file or a folder cannot be written.
    Unwritable,
    /// A configuration, a stored report or a template is not valid.
    Invalid,
    /// The input holds no artifact.
    NothingRecognised,
    /// A rule cannot be loaded or evaluated.
    BrokenRule,
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What its one line leaves out, as plain text: the line at fault with the reason, and what to do.
    pub fn explanation(&self) -> String {
        let at_line = |label: LabeledSpan| {
            let line = self.source_code()?.read_span(label.inner(), 0, 0).ok()?.line() + 1;
            Some(format!("line {line}: {}", label.label()?))
        };
        let faults = self.labels().into_iter().flatten().filter_map(at_line);
        faults.chain(self.help().map(|help| help.to_string())).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>, help: impl Into<String>) -> Error {
        Error { kind, diagnostic: Box::new(miette::MietteDiagnostic::new(message).with_help(help)) }
    }

    pub(crate) fn usage(message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::new(ErrorKind::Usage, message, help)
    }

    /// An error at a place in one of the user's own files.
    pub(crate) fn in_file(
        path: &Path,
        text: &str,
        at: std::ops::Range<usize>,
        reason: impl Into<String>,
    ) -> Error {
        let label = LabeledSpan::at(at, reason.into());
        let report = miette::miette!(labels = vec![label], "{} is not valid", path.display());
        let source = miette::NamedSource::new(path.to_string_lossy(), text.to_owned());
        Error { kind: ErrorKind::Invalid, diagnostic: report.with_source_code(source).into() }
    }

    pub(crate) fn unreadable(path: &Path, error: io::Error) -> Error {
        let help = match error.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::PermissionDenied => {
                "check its permissions; collectors often write their bundles for root alone"
            }
            _ => "check that it is a readable file or directory",
        };
        Error::new(ErrorKind::Unreadable, format!("cannot read {}: {error}", path.display()), help)
    }

    pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Error {
        Error::new(
            ErrorKind::Unwritable,
            format!("cannot write {}: {error}", path.display()),
            "nothing was left there; check the folder and the free space",
        )
    }

    pub(super) fn nothing_recognised(ingested: &Ingested) -> Error {
        let names: Vec<&str> = ingested.inputs.iter().map(|input| &input.name[..]).take(3).collect();
        let files = ingested.unrecognised();
        let seen = match (ingested.problems.first(), &files[..]) {
            (Some(problem), _) => format!("{}: {}", problem.file, problem.message),
            (None, []) => "there is no file in it".to_owned(),
            (None, _) if ingested.is_blank => "it is empty".to_owned(),
            (None, [_]) => "it is not the output of a command that gdsdoctor knows".to_owned(),
            (None, _) => {
                format!("it has {} files, such as {}", files.len(), files[..files.len().min(4)].join(", "))
            }
        };
        let message = format!("nothing was recognised in {}: {seen}", names.join(", "));
        Error::new(ErrorKind::NothingRecognised, message, WHAT_TO_SEND)
    }
}

impl From<Box<RuleError>> for Error {
    fn from(error: Box<RuleError>) -> Error {
        Error { kind: ErrorKind::BrokenRule, diagnostic: error }
    }
}

impl Diagnostic for Error {
    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.diagnostic.help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.diagnostic.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.diagnostic.labels()
    }
}
