//! JSON that a command printed among other text.

use std::collections::{BTreeMap, VecDeque};

use serde::de::DeserializeOwned;

use crate::sections::Line;

/// How far below its opening bracket a document's first keys can stand.
const MAX_OPENING_LINES: usize = 8;

/// The document that has `key` near its top. What follows it is ignored.
pub fn document<T: DeserializeOwned>(lines: &[Line], key: &str) -> Option<T> {
    let quoted = format!("\"{key}\"");
    let keyed = lines.iter().position(|line| line.text.contains(&quoted))?;
    let from = |at: usize| {
        lines[at].trimmed().starts_with(['{', '[']).then_some(())?;
        first_value(&lines[at..].iter().map(|line| &*line.text).collect::<String>())
    };
    (keyed.saturating_sub(MAX_OPENING_LINES)..=keyed).rev().find_map(from)
}

fn first_value<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::Deserializer::from_str(text).into_iter().next()?.ok()
}

/// The lines on which one key has each of its strings, to cite for a document's items.
pub struct Places<'a, 'b>(BTreeMap<String, VecDeque<&'b Line<'a>>>);

impl<'a, 'b> Places<'a, 'b> {
    pub fn of(key: &str, lines: &'b [Line<'a>]) -> Places<'a, 'b> {
        let quoted = format!("\"{key}\"");
        let mut places: BTreeMap<String, VecDeque<_>> = BTreeMap::new();
        for line in lines {
            let values = line.text.split(&quoted).skip(1);
            for value in values.filter_map(|rest| first_value(rest.trim_start().strip_prefix(':')?)) {
                places.entry(value).or_default().push_back(line);
            }
        }
        Places(places)
    }

    /// The first line with a value that has not been taken yet.
    pub fn take(&mut self, value: &str) -> Option<&'b Line<'a>> {
        self.0.get_mut(value)?.pop_front()
    }
}
