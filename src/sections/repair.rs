//! Undoes what chat tools, mail, trackers and terminals do to pasted text.

use std::borrow::Cow;

use super::{Line, prefix, results, wraps};

const ENTITIES: [(&str, &str); 8] = [
    ("&gt;", ">"),
    ("&lt;", "<"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&nbsp;", " "),
    ("&amp;", "&"),
    ("<br>", ""),
    ("\\_", "_"),
];

/// Splits a text into repaired lines. `lines_before` lines of its file come before it.
pub fn lines(text: &str, lines_before: u64) -> Vec<Line<'_>> {
    some_lines(text, lines_before, |_| true)
}

/// The same for only the lines whose index passes a test, which the last line's must.
pub fn some_lines(text: &str, lines_before: u64, is_wanted: impl Fn(usize) -> bool) -> Vec<Line<'_>> {
    let separator = if text.trim_end().contains('\n') || !text.contains('\r') { b'\n' } else { b'\r' };
    let wanted = pieces(text, separator).enumerate().filter(|(at, _)| is_wanted(*at));
    let mut lines: Vec<Line> = wanted
        .map(|(at, piece)| {
            let piece = piece.strip_suffix(char::from(separator)).unwrap_or(piece);
            Line::new(lines_before + 1 + at as u64, piece.trim_end_matches('\r'))
        })
        .collect();
    if let Some(last) = lines.last_mut() {
        last.unterminated = !text.ends_with(['\n', '\r']);
    }
    repaired(lines)
}

/// `split_inclusive` at an ASCII character, with a search that is several times quicker.
pub fn pieces(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(separator, text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    let pieces = ends.scan(0, move |start, end| Some(&text[std::mem::replace(start, end)..end]));
    pieces.filter(|piece| !piece.is_empty())
}

/// Repairs lines that were picked from a file, each with its number.
pub fn numbered_lines<'a>(picked: impl Iterator<Item = (u64, &'a str)>) -> Vec<Line<'a>> {
    repaired(picked.map(|(number, text)| Line::new(number, text)).collect())
}

fn repaired(mut lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    prefix::peel(&mut lines);
    lines.retain_mut(repair);
    // A mail may quote prefixed lines, just as a log may hold a quoted mail.
    if lines.iter().any(|line| line.text.len() != line.raw.len()) {
        prefix::peel(&mut lines);
    }
    wraps::rejoin(results::unpack(lines))
}

/// Repairs one line. Returns false for a line that is only decoration.
pub(super) fn repair(line: &mut Line) -> bool {
    if !line.text.is_ascii() {
        line.text = line.text.chars().filter_map(plain_character).collect();
    }
    if memchr::memchr3(b'&', b'<', b'\\', line.text.as_bytes()).is_some() {
        for (entity, plain) in ENTITIES {
            if line.text.contains(entity) {
                line.text = Cow::Owned(line.text.replace(entity, plain));
            }
        }
    }
    let mut unquoted = &*line.text;
    while let Some(rest) = unquoted.trim_start().strip_prefix('>') {
        unquoted = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line.keep_last(unquoted.len());
    if line.text.contains("**") && !line.text.contains("***") {
        line.text = Cow::Owned(line.text.replace("**", ""));
    }
    let trimmed = line.trimmed();
    if is_decoration(trimmed) {
        return false;
    }
    // findmnt draws its tree with a leading backtick and dash, which is not a code span.
    if trimmed.starts_with('`') && !trimmed.starts_with("`-") || trimmed.ends_with("```") {
        let inner = trimmed.trim_matches('`');
        if !inner.contains('`') {
            line.text = Cow::Owned(inner.to_owned());
        }
    }
    true
}

fn plain_character(c: char) -> Option<char> {
    match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

fn is_decoration(line: &str) -> bool {
    let fence = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"));
    fence.is_some_and(|language| language.trim_matches('`').trim().chars().all(char::is_alphabetic))
        || ["{code", "{noformat}", "Script started on", "Script done on"]
            .iter()
            .any(|start| line.starts_with(start))
        || ["<pre>", "</pre>", "<code>", "</code>", "<details>", "</details>"].contains(&line)
}
