//! One line of input, as supplied and as repaired.

use std::borrow::Cow;
use std::ops::Range;

use super::Writer;

#[derive(Debug, Clone, Default)]
pub struct Line<'a> {
    /// Counts from 1 in the file as supplied.
    pub number: u64,
    /// The line as supplied, without terminal escapes and a collector's prefix. Evidence quotes this.
    pub raw: Cow<'a, str>,
    /// The line after repairs, with its indentation. Parsers read this.
    pub text: Cow<'a, str>,
    /// Whether the file ends here without a line feed, so that the last value may be cut.
    pub unterminated: bool,
    /// Who wrote it, where its prefix said so.
    pub writer: Option<Writer>,
    /// How many bytes of prefix were taken off `raw`.
    pub prefix_length: usize,
}

impl<'a> Line<'a> {
    pub fn new(number: u64, supplied: &'a str) -> Line<'a> {
        let raw = strip_escapes(supplied);
        let is_edited = memchr::memchr2(0x08, b'\r', supplied.as_bytes()).is_some();
        let text = if is_edited { as_displayed(supplied) } else { raw.clone() };
        Line { number, raw, text, ..Line::default() }
    }

    /// A line that was packed inside the supplied one, as in a string of JSON.
    pub fn decoded(number: u64, text: &str) -> Line<'static> {
        let text = text.trim_end_matches(['\r', '\n']).replace('\n', " ");
        Line::new(number, &text).into_owned()
    }

    pub fn into_owned(self) -> Line<'static> {
        let Line { number, raw, text, unterminated, writer, prefix_length } = self;
        let (raw, text) = (raw.into_owned().into(), text.into_owned().into());
        Line { number, raw, text, unterminated, writer, prefix_length }
    }

    /// Drops the first bytes of the repaired text. The quote loses them too, unless something else
    /// stands before them there, because it has to remain one piece of the supplied line.
    pub fn drop_prefix(&mut self, length: usize) {
        if self.raw.starts_with(&self.text[..length]) {
            self.raw = match &self.raw {
                Cow::Borrowed(raw) => Cow::Borrowed(&raw[length..]),
                Cow::Owned(raw) => Cow::Owned(raw[length..].to_owned()),
            };
            self.prefix_length += length;
        }
        self.narrow(length..self.text.len());
    }

    /// Some of its text behind the prefix that names its writer, for text that will be read again.
    pub fn with_writer<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.writer.as_ref().map_or(Cow::Borrowed(text), |writer| format!("{writer}{text}").into())
    }

    /// How many bytes of white space the text begins with.
    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    pub fn trimmed(&self) -> &str {
        // The repair has made all other white space plain.
        self.text.trim_ascii()
    }

    /// The trimmed key and value on either side of the first colon.
    pub fn key_value(&self) -> Option<(&str, &str)> {
        let (key, value) = self.text.split_once(':')?;
        Some((key.trim(), value.trim()))
    }

    /// Whether the line stands for lines that the author left out.
    pub fn is_elision(&self) -> bool {
        let text = self.trimmed().trim_matches(['[', ']', '<', '>', '(', ')', ' ']);
        let word = text.trim_matches(['.', '…', '⋮', '-', ' ']);
        text.len() < 24
            && (word.is_empty() && text.contains(['.', '…', '⋮'])
                || ["snip", "snipped", "truncated", "omitted", "cut"].contains(&word))
    }

    /// Keeps only a part of the repaired text.
    pub fn narrow(&mut self, range: Range<usize>) {
        self.text = match &self.text {
            Cow::Borrowed(text) => Cow::Borrowed(&text[range]),
            Cow::Owned(text) => Cow::Owned(text[range].to_owned()),
        };
    }

    /// Drops the repaired text before its last `kept` bytes.
    pub fn keep_last(&mut self, kept: usize) {
        self.narrow(self.text.len() - kept..self.text.len());
    }
}

/// Removes terminal escape sequences and control characters.
fn strip_escapes(line: &str) -> Cow<'_, str> {
    let is_odd = |byte: u8| byte < 0x20 && byte != b'\t' || byte == 0x7f || byte == 0xc2;
    // Unlike `any`, a fold has no early exit, and so is vectorised.
    if line.bytes().fold(0, |seen, byte| seen | u8::from(is_odd(byte))) == 0 {
        return Cow::Borrowed(line);
    }
    let printable = without_sequences(line).filter_map(|c| match c {
        '\t' => Some(c),
        '\r' | '\u{b}' | '\u{c}' | '\u{85}' => Some(' '),
        '\u{7f}'..='\u{9f}' => Some('…'),
        _ => (!c.is_control()).then_some(c),
    });
    Cow::Owned(printable.collect())
}

/// Applies backspaces and carriage returns, which a `script` typescript records as typed.
fn as_displayed(line: &str) -> Cow<'static, str> {
    let mut shown = String::new();
    let mut returned = false;
    for c in without_sequences(line) {
        match c {
            '\u{8}' => drop(shown.pop()),
            '\r' => returned = true,
            _ if c.is_control() && c != '\t' => {}
            _ => {
                if std::mem::take(&mut returned) {
                    shown.clear();
                }
                shown.push(c);
            }
        }
    }
    Cow::Owned(shown)
}

fn without_sequences(line: &str) -> impl Iterator<Item = char> {
    let mut chars = line.chars();
    std::iter::from_fn(move || {
        loop {
            let c = chars.next()?;
            if c != '\u{1b}' {
                return Some(c);
            }
            let mut ahead = chars.clone();
            let ends = match ahead.next() {
                Some('[') => ahead.find(|c| !(' '..='?').contains(c)).is_some(),
                Some(']') => ahead
                    .find(|c| matches!(c, '\u{7}' | '\u{1b}'))
                    .is_some_and(|end| end == '\u{7}' || ahead.next() == Some('\\')),
                Some('(' | ')') => ahead.next().is_some(),
                _ => false,
            };
            if ends {
                chars = ahead;
            } else if ahead.as_str().is_empty() && chars.as_str().len() > 4096 {
                // Searching again from each later escape would take quadratic time.
                return None;
            }
        }
    })
}
