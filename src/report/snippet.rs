//! A quoted line among its neighbours, framed for a terminal, with the deciding words underlined.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::quote::{deciding_words, short_name, shortened};
use super::text::{Terminal, harmless};
use crate::model::Evidence;

const PLACE: Style = AnsiColor::Cyan.on_default().bold().underline();
const NUMBER: Style = Style::new().dimmed();
const MARK: Style = AnsiColor::Magenta.on_default().bold();

/// The lines of the frame, each with its line feed.
pub fn draw(evidence: &Evidence, terminal: Terminal) -> String {
    let room = terminal.width.saturating_sub(evidence.line.to_string().len() + 7).max(20);
    let (shown, words) = fitted(&shortened(&harmless(&evidence.text)), room);
    let neighbour = |number: Option<u64>| {
        let (number, text) = evidence.context.iter().find(|(line, _)| Some(*line) == number)?;
        Some((*number, clipped(&shortened(&harmless(text)), room)))
    };
    let (before, after) = (neighbour(evidence.line.checked_sub(1)), neighbour(evidence.line.checked_add(1)));
    let digits = after.as_ref().map_or(evidence.line, |(number, _)| *number).to_string().len();
    let numbered = |(number, text): (u64, String)| {
        format!("{} │ {text}", terminal.paint(NUMBER, &format!("{number:digits$}")))
    };
    let name = clipped(&harmless(&short_name(&evidence.file)), room.saturating_sub(12));
    let place = terminal.paint(PLACE, &format!("{name}:{}:{}", evidence.line, words.start + 1));
    let (margin, mark) = (" ".repeat(digits), terminal.paint(MARK, &underline(&shown, words)));
    let lines = [
        Some(format!("{margin} ╭─[{place}]")),
        before.map(numbered),
        Some(numbered((evidence.line, shown))),
        Some(format!("{margin} · {mark}")),
        after.map(numbered),
        Some(format!("{margin} ╰────")),
    ];
    lines.into_iter().flatten().map(|line| format!("  {}\n", line.trim_end())).collect()
}

/// What fits of a line, and where its deciding words are in that. A long line is shown from just before them.
fn fitted(line: &str, room: usize) -> (String, Range<usize>) {
    let words = deciding_words(line);
    let skipped = if line.len() > room {
        line.floor_char_boundary(words.start.saturating_sub(room / 4).min(line.len() - room + 3))
    } else {
        0
    };
    let lead = if skipped > 0 { "…" } else { "" };
    let shown = clipped(&format!("{lead}{}", &line[skipped..]), room);
    let [start, end] =
        [words.start, words.end].map(|at| shown.floor_char_boundary(at - skipped + lead.len()));
    (shown, start..end)
}

/// A rule to stand under some words of a line, or an arrow where none of them is left.
fn underline(line: &str, words: Range<usize>) -> String {
    let indent = " ".repeat(line[..words.start].width());
    if words.is_empty() { indent + "▲" } else { indent + &"─".repeat(line[words].width().max(1)) }
}

fn clipped(text: &str, room: usize) -> String {
    let mut end = text.len();
    while text[..end].width() > room - usize::from(end < text.len()) {
        end = text.floor_char_boundary(end - 1);
    }
    if end < text.len() { format!("{}…", &text[..end]) } else { text.to_owned() }
}
