//! Values that remember their evidence, and the absence of a value.
//!
//! Both types serialise in two ways. As JSON they show their value and place. Into the rule
//! engine they pass as [`Cited`] and [`Gap`] objects, which is how it learns what a clause read.

use std::ops::Deref;

use minijinja::value::{Object, Serde, Value, serializing_for_value};
use schemars::JsonSchema;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Span;

/// A kind of artifact, such as gdscheck's report or a mount table. Each format has one, as its `KIND`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ArtifactKind(&'static str);

impl ArtifactKind {
    pub const fn named(name: &'static str) -> ArtifactKind {
        ArtifactKind(name)
    }

    /// The public name, as in the JSON report's `artifacts` and `missing`.
    pub fn name(self) -> &'static str {
        self.0
    }
}

/// Whether an observation still describes the machine. Later variants count for more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// A later run got past the same point without it.
    Superseded,
    /// It dates from before the last boot, and nothing since has tested it.
    EarlierBoot,
    /// Another observation says the opposite, and neither is known to be the later.
    Disputed,
    Current,
}

/// A value read from one line.
#[derive(Debug, Clone, PartialEq)]
pub struct Seen<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Seen<T> {
    pub fn new(value: T, span: &Span) -> Seen<T> {
        Seen { value, span: span.clone() }
    }

    /// Another value that the same line shows.
    pub fn with<U>(&self, value: U) -> Seen<U> {
        Seen::new(value, &self.span)
    }
}

impl<T> Deref for Seen<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A conclusion with the lines that support it, or what to collect in order to reach one.
#[derive(Debug, Clone)]
pub enum Fact<T> {
    Known { value: T, spans: Vec<Span>, standing: Standing },
    Unknown(ArtifactKind),
}

impl<T> Fact<T> {
    pub fn known(value: T, spans: impl IntoIterator<Item = Span>) -> Fact<T> {
        Fact::Known { value, spans: spans.into_iter().collect(), standing: Standing::Current }
    }

    /// A value that needs no evidence, such as a list whose items carry their own.
    pub fn plain(value: T) -> Fact<T> {
        Fact::known(value, [])
    }

    /// Adds evidence to a known fact.
    pub fn citing(mut self, more: impl IntoIterator<Item = Span>) -> Fact<T> {
        if let Fact::Known { spans, .. } = &mut self {
            spans.extend(more);
        }
        self
    }

    /// What a line showed, or else the artifact to ask for.
    pub fn of(seen: Option<Seen<T>>, need: ArtifactKind) -> Fact<T> {
        seen.map_or(Fact::Unknown(need), Fact::from)
    }

    pub fn value(&self) -> Option<&T> {
        match self {
            Fact::Known { value, .. } => Some(value),
            Fact::Unknown(_) => None,
        }
    }

    pub fn spans(&self) -> &[Span] {
        match self {
            Fact::Known { spans, .. } => spans,
            Fact::Unknown(_) => &[],
        }
    }

    /// Whether the fact is known and equal to `expected`.
    pub fn is(&self, expected: T) -> bool
    where
        T: PartialEq,
    {
        self.value() == Some(&expected)
    }

    /// Another conclusion from the same evidence.
    pub fn map<U>(&self, conclude: impl FnOnce(&T) -> U) -> Fact<U> {
        match self {
            Fact::Known { value, spans, standing } => {
                Fact::Known { value: conclude(value), spans: spans.clone(), standing: *standing }
            }
            Fact::Unknown(need) => Fact::Unknown(*need),
        }
    }

    /// This fact where it is known, otherwise `other` where that is.
    pub fn or(self, other: Fact<T>) -> Fact<T> {
        if self.value().is_none() && other.value().is_some() { other } else { self }
    }

    pub fn standing(mut self, new: Standing) -> Fact<T> {
        if let Fact::Known { standing, .. } = &mut self {
            *standing = new;
        }
        self
    }

    pub fn is_disputed(&self) -> bool {
        matches!(self, Fact::Known { standing: Standing::Disputed, .. })
    }
}

impl<T> From<Seen<T>> for Fact<T> {
    fn from(seen: Seen<T>) -> Fact<T> {
        Fact::known(seen.value, [seen.span])
    }
}

/// A known value on its way into the rule engine.
#[derive(Debug)]
pub struct Cited {
    pub value: Value,
    pub spans: Vec<Span>,
    pub standing: Standing,
}

impl Object for Cited {}

/// An unknown value on its way into the rule engine.
#[derive(Debug)]
pub struct Gap(pub ArtifactKind);

impl Object for Gap {}

fn serialize_known<S: Serializer>(
    value: &impl Serialize,
    spans: &[Span],
    standing: Standing,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if serializing_for_value() {
        let cited = Cited { value: Value::from(Serde(value)), spans: spans.to_vec(), standing };
        return Value::from_object(cited).serialize(serializer);
    }
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("value", value)?;
    map.serialize_entry("at", spans)?;
    if standing != Standing::Current {
        map.serialize_entry("standing", &standing)?;
    }
    map.end()
}

impl<T: Serialize> Serialize for Seen<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let spans = std::slice::from_ref(&self.span);
        serialize_known(&self.value, spans, Standing::Current, serializer)
    }
}

impl<T: Serialize> Serialize for Fact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Fact::Known { value, spans, standing } => serialize_known(value, spans, *standing, serializer),
            Fact::Unknown(need) if serializing_for_value() => {
                Value::from_object(Gap(*need)).serialize(serializer)
            }
            Fact::Unknown(need) => serializer.collect_map([("needs", need)]),
        }
    }
}
