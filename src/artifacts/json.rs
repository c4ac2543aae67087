//! JSON that a command printed among other text.

use serde::de::DeserializeOwned;

use crate::sections::Line;

/// How far below its opening bracket a document's first keys can stand.
const MAX_OPENING_LINES: usize = 8;

/// The document that has `key` near its top, with a cursor over its lines. What follows it is ignored.
pub fn document<'a, 'b, T: DeserializeOwned>(
    lines: &'b [Line<'a>],
    key: &str,
) -> Option<(T, Cursor<'a, 'b>)> {
    let quoted = format!("\"{key}\"");
    let keyed = lines.iter().position(|line| line.text.contains(&quoted))?;
    let from = |at: usize| {
        let lines = lines.get(at..).filter(|lines| lines[0].trimmed().starts_with(['{', '[']))?;
        let text: String = lines.iter().map(|line| &*line.text).collect();
        let value = serde_json::Deserializer::from_str(&text).into_iter().next()?.ok()?;
        Some((value, Cursor { lines, offset: 0 }))
    };
    (keyed.saturating_sub(MAX_OPENING_LINES)..=keyed).rev().find_map(from)
}

/// Finds the lines to cite for a document's items, when asked in their order.
pub struct Cursor<'a, 'b> {
    lines: &'b [Line<'a>],
    /// How much of the first line has been passed.
    offset: usize,
}

impl<'a, 'b> Cursor<'a, 'b> {
    /// The next line on which `key` has the string `value`.
    pub fn line_of(&mut self, key: &str, value: &str) -> Option<&'b Line<'a>> {
        let (key, value) = (format!("\"{key}\""), serde_json::to_string(value).ok()?);
        loop {
            let line = self.lines.first()?;
            let rest = &line.text[self.offset..];
            let has_value = |end: &usize| rest[*end..].trim_start_matches([':', ' ']).starts_with(&value);
            if let Some(end) = rest.match_indices(&key).map(|(at, _)| at + key.len()).find(has_value) {
                self.offset += end;
                return Some(line);
            }
            (self.lines, self.offset) = (&self.lines[1..], 0);
        }
    }
}
