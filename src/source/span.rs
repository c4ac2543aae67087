//! A place in the input: a file and a line, with the text that stands there.

use std::cmp::Ordering;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};

use super::mask;

/// A member's path as reports print it, such as `outer.tar.gz!/inner/file`.
pub type FileName = Arc<str>;

/// Long enough for an NFS mount line with multipath options.
const MAX_QUOTE: usize = 600;

/// One cited line. Cloning is cheap, and equality is by place.
#[derive(Clone)]
pub struct Span(Arc<Quoted>);

struct Quoted {
    file: FileName,
    line: u64,
    text: Arc<str>,
    around: OnceLock<Vec<(u64, Arc<str>)>>,
}

impl Span {
    /// Captures a line, masked and clipped. `text` must be the line as supplied, or parts of
    /// it joined by `…`.
    pub fn new(file: &FileName, line: u64, text: &str) -> Span {
        let text = text.trim();
        let masked = mask(&text[..text.floor_char_boundary(8 * MAX_QUOTE)]);
        let text = if masked.len() > MAX_QUOTE {
            format!("{}…", &masked[..masked.floor_char_boundary(MAX_QUOTE)]).into()
        } else {
            masked.as_ref().into()
        };
        Span(Arc::new(Quoted { file: file.clone(), line, text, around: OnceLock::new() }))
    }

    pub fn file(&self) -> &FileName {
        &self.0.file
    }

    pub fn line(&self) -> u64 {
        self.0.line
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The neighbouring lines that may be shown with this one.
    pub fn around(&self) -> &[(u64, Arc<str>)] {
        self.0.around.get().map_or(&[], Vec::as_slice)
    }

    /// Makes spans that lie within two lines of each other one another's context.
    ///
    /// Context is drawn only from lines that a parser understood, because the rest of a paste
    /// can hold a secret in a shape that no mask knows.
    pub fn link_neighbours(spans: &mut [Span]) {
        spans.sort_by_key(Span::line);
        let mut lines: Vec<&Span> = spans.iter().collect();
        lines.dedup_by_key(|span| span.line());
        for span in spans.iter() {
            let from = lines.partition_point(|other| other.line() + 2 < span.line());
            let near = lines[from..].iter().take_while(|other| other.line() <= span.line() + 2);
            let near = near.filter(|other| other.line() != span.line());
            span.0.around.get_or_init(|| near.map(|o| (o.line(), o.0.text.clone())).collect());
        }
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Span) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Span {}

impl PartialOrd for Span {
    fn partial_cmp(&self, other: &Span) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Span {
    fn cmp(&self, other: &Span) -> Ordering {
        (self.file(), self.line(), self.text()).cmp(&(other.file(), other.line(), other.text()))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.line())
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{self:?}"))
    }
}

/// Something in the input that could not be read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: FileName,
    pub line: Option<u64>,
    pub message: String,
    /// Whether input was lost, which makes the whole report partial.
    pub partial: bool,
}

impl Problem {
    /// Input was lost: a damaged archive, an unreadable file, a limit.
    pub fn lost(file: impl Into<FileName>, message: impl Into<String>) -> Problem {
        Problem { file: file.into(), line: None, message: message.into(), partial: true }
    }

    /// Something was odd, and the report is complete all the same.
    pub fn noted(file: impl Into<FileName>, message: impl Into<String>) -> Problem {
        Problem { partial: false, ..Problem::lost(file, message) }
    }
}
