//! Tells which artifacts say the same but for their numbers.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::Artifact;

/// How far the texts in two artifacts tell them apart.
#[derive(Clone, Copy)]
pub enum Names {
    Whole,
    WithoutDigits,
    Ignored,
}

impl Artifact {
    /// A number that artifacts of one format share if they differ only in their lines, in numbers that are not
    /// zero, and in how often an item of a list comes.
    pub fn likeness(&self, names: Names) -> u64 {
        hash((self.info.name, blurred(&self.to_json(), &format!("{}:", self.origin.file), names)))
    }
}

/// A model's places are the texts that begin with `file`.
fn blurred(model: &Value, file: &str, names: Names) -> u64 {
    match model {
        Value::Null => 0,
        Value::Bool(value) => hash(value),
        Value::Number(number) => hash(number.as_f64() == Some(0.0)),
        Value::String(text) => match names {
            Names::Whole if !text.starts_with(file) => hash(text),
            Names::WithoutDigits => hash(text.replace(|c: char| c.is_ascii_digit(), "")),
            Names::Whole | Names::Ignored => 1,
        },
        Value::Array(items) => hash(BTreeSet::from_iter(items.iter().map(|item| blurred(item, file, names)))),
        Value::Object(fields) => {
            hash(Vec::from_iter(fields.iter().map(|(name, value)| (name, blurred(value, file, names)))))
        }
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
