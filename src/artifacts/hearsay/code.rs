//! The extent of a C program or a script, which may be a whole file or a few lines of a ticket.

use std::ops::Range;

use super::{is_output, is_prompt};
use crate::artifacts::Reader;
use crate::sections::{self, Line};

/// The code that the line at `at` shows to be such, by `#include` or `#!`.
pub fn around(lines: &[Line], at: usize, out: &Reader) -> Option<Range<usize>> {
    let text = &*lines[at].text;
    let is_c = text.starts_with("#include <") || text.starts_with("#include \"");
    if !is_c && !text.starts_with("#!/") && !text.starts_with("#! /") {
        return None;
    }
    let start = if is_c { start_of_preamble(&lines[..at]) } else { at };
    let mut syntax = Syntax { is_c, ..Syntax::default() };
    for (end, line) in lines.iter().enumerate().skip(at + 1) {
        // A listing that was cut inside a string never closes it, so a named prompt always ends it.
        let has_host = sections::parse_prompt(&line.text).is_some_and(|prompt| prompt.host.is_some());
        let is_free = syntax.closer.is_none();
        if has_host || is_free && (is_prompt(line) || is_sentence(line)) {
            return Some(start..end);
        } else if is_free && is_output(line, out) {
            // At a root prompt, the command that printed this looks like a comment.
            let before = &lines[end - 1].text;
            let has_command =
                end > at + 1 && before.starts_with("# ") && sections::parse_prompt(before).is_some();
            return Some(start..end - usize::from(has_command));
        }
        syntax.follow(line);
    }
    Some(start..lines.len())
}

/// Where the comments and directives in front of the first `#include` begin.
fn start_of_preamble(lines: &[Line]) -> usize {
    let mut start = lines.len();
    let mut in_comment = false;
    for (at, line) in lines.iter().enumerate().rev() {
        let text = line.raw.trim_start_matches(['>', ' ', '\t']).trim_end();
        in_comment |= text.ends_with("*/");
        let is_directive =
            ["//", "#if", "#define", "#pragma", "#endif"].iter().any(|word| text.starts_with(word));
        if text.starts_with("/*") || !in_comment && is_directive {
            (start, in_comment) = (at, false);
        } else if !in_comment && !text.is_empty() {
            break;
        }
    }
    start
}

/// Whether a line is the author going on, or a message with a label, and so neither C nor shell.
fn is_sentence(line: &Line) -> bool {
    const KEYWORDS: [&str; 12] =
        ["if", "elif", "else", "for", "while", "with", "try", "except", "finally", "class", "case", "echo"];
    let text = line.text.trim_end();
    let first = text.split([' ', ':']).next().unwrap_or_default();
    let has_words = text.contains(' ') || text.starts_with(char::is_uppercase);
    let has_stop = text.contains(": ") || text.ends_with(':') || text.ends_with('.') && !text.ends_with(" .");
    text.starts_with(char::is_alphabetic)
        && has_words
        && has_stop
        && !KEYWORDS.contains(&first)
        && !text.contains([';', '{', '}', '=', '$', '"', '|', '\\'])
        && sections::parse_prompt(text).is_none()
}

/// Follows strings, comments and here-documents over lines, since they can hold any text.
#[derive(Default)]
struct Syntax {
    is_c: bool,
    closer: Option<Closer>,
}

/// What ends the string or comment that is open.
enum Closer {
    Token(&'static str),
    /// A here-document's word, on a line of its own.
    Line(String),
}

impl Syntax {
    fn follow(&mut self, line: &Line) {
        if let Some(Closer::Line(word)) = &self.closer {
            if line.trimmed() == word {
                self.closer = None;
            }
            return;
        }
        // Repairs take `**` for emphasis, which would hide the start of `/** ... */`.
        let mut rest = &*line.raw;
        while let Some(first) = rest.chars().next() {
            let mut taken = first.len_utf8();
            match &self.closer {
                _ if first == '\\' => taken += rest[1..].chars().next().map_or(0, char::len_utf8),
                Some(Closer::Token(token)) if rest.starts_with(token) => {
                    (taken, self.closer) = (token.len(), None)
                }
                Some(_) => {}
                None if rest.starts_with(if self.is_c { "//" } else { "# " }) => break,
                None => {
                    if let Some((opener, closer)) = self.opened_by(rest) {
                        (taken, self.closer) = (opener, Some(closer));
                    }
                }
            }
            rest = &rest[taken..];
        }
        // An apostrophe is more often in a word than the start of a string of several lines.
        let ends_with_line = match self.closer {
            Some(Closer::Token("'")) => !line.raw.trim_end().ends_with('\''),
            Some(Closer::Token("\"")) => self.is_c && !line.raw.ends_with('\\'),
            _ => false,
        };
        if ends_with_line {
            self.closer = None;
        }
    }

    /// The length of the opening that `text` starts with, and what closes it.
    fn opened_by(&self, text: &str) -> Option<(usize, Closer)> {
        const C: [(&str, &str); 4] = [("/*", "*/"), ("R\"(", ")\""), ("\"", "\""), ("'", "'")];
        const SCRIPT: [(&str, &str); 4] = [("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'")];
        if let Some(rest) = text.strip_prefix("<<").filter(|_| !self.is_c) {
            let rest = rest.trim_start_matches(['-', ' ', '\'', '"', '\\']);
            let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
            return word
                .starts_with(char::is_alphabetic)
                .then(|| (text.len(), Closer::Line(word.to_owned())));
        }
        let pairs = if self.is_c { C } else { SCRIPT };
        let (opener, closer) = pairs.into_iter().find(|(opener, _)| text.starts_with(opener))?;
        Some((opener.len(), Closer::Token(closer)))
    }
}
