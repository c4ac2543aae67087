//! Characters that reorder the text around them, with which a line can be made to read as another.

use std::fmt::Write;

fn reorders(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out each bidirectional control character, as in `\u202e`. That is plain text in Markdown,
/// HTML and CSV, and in JSON it is the escape for the same character, so one spelling serves all.
pub fn show_bidi_controls<T: AsRef<str> + From<String>>(given: T) -> T {
    let text = given.as_ref();
    if text.is_ascii() || !text.contains(reorders) {
        return given;
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let _ = if reorders(c) { write!(shown, "\\u{:04x}", u32::from(c)) } else { shown.write_char(c) };
    }
    shown.into()
}
