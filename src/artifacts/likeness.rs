//! Tells which artifacts say the same but for their numbers.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::Artifact;

impl Artifact {
    /// A number that artifacts of one format share if they differ only in their lines, in numbers that are not
    /// zero, and in how often an item of a list comes.
    pub fn likeness(&self) -> u64 {
        hash((self.info.name, blurred(&self.to_json(), &format!("{}:", self.origin.file))))
    }
}

/// A model's places are the texts that begin with `file`.
fn blurred(model: &Value, file: &str) -> u64 {
    match model {
        Value::Null => 0,
        Value::Bool(value) => hash(value),
        Value::Number(number) => hash(number.as_f64() == Some(0.0)),
        Value::String(text) => hash((!text.starts_with(file)).then_some(text)),
        Value::Array(items) => hash(BTreeSet::from_iter(items.iter().map(|item| blurred(item, file)))),
        Value::Object(fields) => {
            hash(Vec::from_iter(fields.iter().map(|(name, value)| (name, blurred(value, file)))))
        }
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
