//! Separates rows that a paste put on one line, for the formats that have one record to a line.

use std::sync::LazyLock;

use regex::Regex;

use super::tokens;
use crate::sections::{Line, Section};

const COUNTER_ROWS: [&str; 8] =
    ["Sparse Reads", "Reads", "Writes", "Batches", "Mmap", "Bar1-map", "Error", "Ops"];

/// The end of a row, with the start of the next as the first group that took part.
static SEAM: LazyLock<Regex> = LazyLock::new(|| {
    let counters = format!(r"=\d+[ \t]*((?:{})[ \t]*:[ \t]*[\w()/-]+=)", COUNTER_ROWS.join("|"));
    let mount = r"\(r[wo][!-(*-~]*\)[ \t]*([!-~]+ on /[!-~]* type )";
    let proc_mounts = r" 0 0[ \t]+([!-~]+ /[!-~]* [\w.]+ r[wo][, ])";
    let pattern = format!(r"(?-u){counters}|secs[ \t]*(IoType:)|{mount}|{proc_mounts}");
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// The section with each row on a line of its own, if any line holds several.
pub fn separate<'a>(section: &Section<'a>) -> Option<Section<'a>> {
    section.lines.iter().find(|line| !seams(line).is_empty())?;
    let lines = section.lines.iter().flat_map(|line| tokens::split_at(line, seams(line))).collect();
    Some(Section { lines, ..section.clone() })
}

/// The offsets at which a further row begins.
fn seams(line: &Line) -> Vec<usize> {
    let mut found = Vec::new();
    let mut from = 0;
    if may_hold_several(line.trimmed()) {
        while let Some(row) =
            SEAM.captures_at(&line.text, from).and_then(|groups| groups.iter().skip(1).flatten().next())
        {
            from = row.start();
            found.push(from);
        }
    }
    found
}

/// Whether a line starts as a row and may hold another. A sentence that quotes two rows does not,
/// and nor do most lines, which spares compiling the pattern.
fn may_hold_several(text: &str) -> bool {
    let is_counters = COUNTER_ROWS.iter().any(|label| text.starts_with(label));
    let target = text.split(' ').nth(1).unwrap_or_default();
    is_counters && text.matches(':').count() > 1
        || text.starts_with("IoType:") && text.matches("IoType:").count() > 1
        || target == "on" && text.matches(" type ").count() > 1
        || target.starts_with('/') && text.contains(" 0 0 ")
}
