//! A string of a rule file or a catalog.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, Deserialize, Deserializer, Visitor};

/// The strings that `build.rs` took out of the built-in files, end to end.
const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/texts.txt"));

/// A string of a rule file or a catalog. One of a built-in file stays where it is in the program.
///
/// There are thousands of those, and a small analysis reads a few. To copy them all at each start would be
/// a good part of its time.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct RuleText(Cow<'static, str>);

impl RuleText {
    pub const EMPTY: &RuleText = &RuleText(Cow::Borrowed(""));
}

impl Deref for RuleText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for RuleText {
    fn borrow(&self) -> &str {
        self
    }
}

impl AsRef<str> for RuleText {
    fn as_ref(&self) -> &str {
        self
    }
}

impl From<&'static str> for RuleText {
    fn from(text: &'static str) -> RuleText {
        RuleText(Cow::Borrowed(text))
    }
}

impl From<String> for RuleText {
    fn from(text: String) -> RuleText {
        RuleText(Cow::Owned(text))
    }
}

impl fmt::Display for RuleText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

/// YAML gives a string as one. An embedded file gives its start and its end in [`BUILT_IN`], as the two halves
/// of a number.
impl<'de> Deserialize<'de> for RuleText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<RuleText, D::Error> {
        if deserializer.is_human_readable() {
            return String::deserialize(deserializer).map(RuleText::from);
        }
        deserializer.deserialize_u64(Place)
    }
}

struct Place;

impl Visitor<'_> for Place {
    type Value = RuleText;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string under one of the keys that build.rs lists in TEXT_KEYS")
    }

    fn visit_u64<E: de::Error>(self, place: u64) -> Result<RuleText, E> {
        let text = BUILT_IN.get((place >> u32::BITS) as usize..place as u32 as usize);
        text.map(RuleText::from).ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(place), &self))
    }
}

impl JsonSchema for RuleText {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
