//! Counts the lines that a TRACE log repeats for every request, so that only the first and the last are parsed.
//!
//! Invariant: lines count as one another's repeats only if the scanner would find the same in each.

use std::ops::Range;
use std::sync::OnceLock;

use super::entry::as_printed;
use super::{Level, MessageSet};
use crate::source::{LogSource, MessageClass, RuleText};

/// Shapes and series are compared one by one. A log has few shapes that are both repeated and of interest.
const MAX_SHAPES: usize = 32;
const MAX_SERIES: usize = 256;

/// A line that is worth parsing.
#[derive(Debug, PartialEq)]
pub struct Picked {
    pub place: Range<usize>,
    /// How many lines it stands for, itself included.
    pub count: u64,
}

/// The shapes of message that were met so far, in any log.
#[derive(Default)]
pub(super) struct Shapes([OnceLock<Shape>; MAX_SHAPES]);

/// A message without its numbers.
struct Shape {
    /// What stands before, between and after them.
    words: Vec<String>,
    /// Whether every message of this shape has the same hits, and has some.
    is_settled: bool,
}

/// Lines of one shape and level, from one process in one minute. No silence can lie between them.
struct Series {
    key: (usize, u32, Level, i64),
    /// The last line so far, which stands for all but the first.
    last: Picked,
}

/// Some lines of cuFile's log, of which each series keeps its first and its last. Any other line may
/// begin a new run of a process, and so ends them all.
pub(super) fn folded(bytes: &[u8], lines: Vec<Range<usize>>, messages: &MessageSet) -> Vec<Picked> {
    let (mut picked, mut open) = (Vec::new(), Vec::<Series>::new());
    for place in lines {
        let key = key_of(&bytes[place.clone()], messages);
        if let Some(series) = open.iter_mut().find(|series| Some(series.key) == key) {
            series.last = Picked { place, count: series.last.count + 1 };
            continue;
        }
        if key.is_none() || open.len() == MAX_SERIES {
            picked.extend(open.drain(..).map(|series| series.last));
        }
        open.extend(key.map(|key| Series { key, last: Picked { place: place.clone(), count: 0 } }));
        picked.push(Picked { place, count: 1 });
    }
    picked.extend(open.into_iter().map(|series| series.last));
    picked.retain(|line| line.count > 0);
    picked.sort_unstable_by_key(|line| line.place.start);
    picked
}

/// What a line shares with its repeats, if it can have any.
fn key_of(line: &[u8], messages: &MessageSet) -> Option<(usize, u32, Level, i64)> {
    let entry = as_printed(str::from_utf8(line.trim_ascii()).ok()?)?;
    let level = entry.level.filter(|level| *level >= Level::Debug)?;
    let slots = messages.gates.shapes.0.iter();
    let mut shapes = slots.map(|slot| slot.get_or_init(|| Shape::of(entry.message, messages))).enumerate();
    let (number, shape) = shapes.find(|(_, shape)| shape.fits(entry.message.as_bytes()))?;
    shape.is_settled.then_some((number, entry.pid?, level, entry.time?.minute()))
}

/// A text with one `0` for each of its numbers.
fn zeroed(text: &str) -> String {
    let mut characters = Vec::from_iter(text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }));
    characters.dedup_by(|next, before| (*before, *next) == ('0', '0'));
    String::from_iter(characters)
}

impl Shape {
    fn of(message: &str, all: &MessageSet) -> Shape {
        let has_digit = |text: &&RuleText| text.bytes().any(|byte| byte.is_ascii_digit());
        let shape = zeroed(message);
        let mut numbered = all.specs().flat_map(|spec| &spec.text).filter(has_digit);
        let found = Vec::from_iter(all.find(message).map(|(id, ..)| all.spec(id)));
        let are_plain = found.iter().all(|spec| {
            (spec.from, spec.verbose) == (LogSource::Cufile, true)
                && (spec.regex.is_none() && spec.driver.is_none())
                && spec.class() != Some(MessageClass::Failure)
        });
        let is_settled =
            !found.is_empty() && are_plain && !numbered.any(|text| shape.contains(&zeroed(text)));
        Shape { words: shape.split('0').map(str::to_owned).collect(), is_settled }
    }

    fn fits(&self, mut message: &[u8]) -> bool {
        for (at, word) in self.words.iter().enumerate() {
            let digits = message.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let is_number_right = at == 0 || digits > 0;
            match message[if at == 0 { 0 } else { digits }..].strip_prefix(word.as_bytes()) {
                Some(rest) if is_number_right => message = rest,
                _ => return false,
            }
        }
        message.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::folded;
    use crate::artifacts::log::MessageSet;

    /// The index and the count of each line that is left of some, which are given as a pid and a message.
    fn left(lines: &[(u32, String)], messages: &MessageSet) -> Vec<(usize, u64)> {
        let (mut text, mut places) = (String::new(), Vec::new());
        for (pid, message) in lines {
            let start = text.len();
            text += &format!(" 02-03-2026 11:04:27:5 [pid={pid} tid=3] DEBUG  0:1 {message}\n");
            places.push(start..text.len());
        }
        let picked = folded(text.as_bytes(), places.clone(), messages);
        picked
            .iter()
            .map(|line| (places.iter().position(|place| *place == line.place).unwrap(), line.count))
            .collect()
    }

    fn submit(pid: u32, size: u32) -> (u32, String) {
        (pid, format!("nvfs_io_submit file_offset {} size {size}", size * 77))
    }

    #[test]
    fn each_process_keeps_its_first_and_last_line_up_to_any_other() {
        let started = (3, "driver open invoked".to_owned());
        let lines = [submit(3, 1), submit(4, 2), submit(3, 30), submit(3, 400), started, submit(3, 5)];
        assert_eq!(left(&lines, &MessageSet::new(Vec::new())), [(0, 1), (1, 1), (3, 2), (4, 1), (5, 1)]);
    }

    #[test]
    fn lines_stay_apart_where_a_message_reads_their_numbers() {
        let spec =
            serde_json::from_str(r#"{"from": "cufile", "text": ["size 16"], "verbose": true}"#).unwrap();
        let lines = [submit(3, 1), submit(3, 16), submit(3, 4)];
        assert_eq!(left(&lines, &MessageSet::new(vec![vec![spec].into()])), [(0, 1), (1, 1), (2, 1)]);
    }
}
