//! The type of a value as a rule sees it, and its reading from a JSON Schema.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde_json::Value;

/// Deeper than any fact lies. It ends the reading of a type that holds itself.
const MAX_DEPTH: usize = 32;

/// What a value can be. Any value can be unknown or `none` as well.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// Nothing is known of it, so every use is allowed.
    Any,
    /// No value: `none`, or an item of `[]`.
    Nothing,
    Flag,
    Number,
    Text,
    /// One of some strings that are written in the rule.
    Literal(BTreeSet<String>),
    Choice(Arc<Choice>),
    List(Arc<Shape>),
    /// Values under keys that come from the bundle.
    Map(Arc<Shape>),
    Record(Arc<Record>),
}

/// An enum.
#[derive(Debug, PartialEq)]
pub struct Choice {
    /// Empty for the tag of an enum whose variants have fields.
    pub name: String,
    /// Each value with its doc comment.
    pub values: Vec<(String, String)>,
}

/// A struct.
#[derive(Debug, Default, PartialEq)]
pub struct Record {
    pub name: String,
    pub fields: BTreeMap<String, Field>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub shape: Shape,
    /// Its doc comment.
    pub about: String,
}

impl Shape {
    pub fn of<T: JsonSchema>() -> Shape {
        let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
        let root = settings.into_generator().into_root_schema_for::<T>();
        Reader { definitions: &root.as_value()["$defs"] }.shape(root.as_value(), "", 0)
    }

    pub fn list_of(item: Shape) -> Shape {
        Shape::List(Arc::new(item))
    }

    /// A record whose fields have no documentation.
    pub fn record(fields: impl IntoIterator<Item = (String, Shape)>) -> Shape {
        let fields = fields.into_iter().map(|(name, shape)| (name, Field { shape, about: String::new() }));
        Shape::Record(Arc::new(Record { fields: fields.collect(), ..Record::default() }))
    }

    /// The shape of a value that is one or the other. It allows whatever either allows.
    pub fn or(&self, other: &Shape) -> Shape {
        match (self, other) {
            (Shape::Nothing, shape) | (shape, Shape::Nothing) => shape.clone(),
            (a, b) if a == b => a.clone(),
            (Shape::Literal(a), Shape::Literal(b)) => Shape::Literal(a | b),
            (Shape::Choice(a), Shape::Choice(b)) => Shape::Choice(Arc::new(a.with_values_of(b))),
            (Shape::List(a), Shape::List(b)) => Shape::list_of(a.or(b)),
            (Shape::Record(a), Shape::Record(b)) => Shape::Record(Arc::new(a.with_fields_of(b))),
            _ => Shape::Any,
        }
    }
}

impl Choice {
    fn with_values_of(&self, other: &Choice) -> Choice {
        let more = other.values.iter().filter(|(new, _)| self.values.iter().all(|(known, _)| known != new));
        Choice { name: String::new(), values: self.values.iter().chain(more).cloned().collect() }
    }
}

impl Record {
    fn with_fields_of(&self, other: &Record) -> Record {
        let mut fields = self.fields.clone();
        for (name, field) in &other.fields {
            fields
                .entry(name.clone())
                .and_modify(|known| known.shape = known.shape.or(&field.shape))
                .or_insert_with(|| field.clone());
        }
        Record { name: self.name.clone(), fields }
    }
}

/// Reads the forms of schema that schemars derives.
struct Reader<'a> {
    definitions: &'a Value,
}

impl Reader<'_> {
    /// `name` is that of the definition that `schema` is, if it is one.
    fn shape(&self, schema: &Value, name: &str, depth: usize) -> Shape {
        if depth > MAX_DEPTH {
            return Shape::Any;
        }
        let inner = |schema: &Value| self.shape(schema, "", depth + 1);
        let either = |forms: &[Value]| forms.iter().fold(Shape::Nothing, |all, form| all.or(&inner(form)));
        if let Some(name) = schema["$ref"].as_str().and_then(|target| target.strip_prefix("#/$defs/")) {
            return self.shape(&self.definitions[name], name, depth + 1);
        }
        if let Some(values) = values_of(schema) {
            return Shape::Choice(Arc::new(Choice { name: name.to_owned(), values }));
        }
        if let Some(forms) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            return either(forms);
        }
        if let Some(properties) = schema["properties"].as_object() {
            let fields = properties
                .iter()
                .map(|(name, schema)| (name.clone(), Field { shape: inner(schema), about: about(schema) }));
            let record = Record { name: name.to_owned(), fields: fields.collect() };
            return Shape::Record(Arc::new(record));
        }
        // An optional value has the types `[T, "null"]`.
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("null") => Shape::Nothing,
            Some("boolean") => Shape::Flag,
            Some("integer" | "number") => Shape::Number,
            Some("string") => Shape::Text,
            Some("array") => Shape::list_of(
                schema["prefixItems"]
                    .as_array()
                    .map_or_else(|| inner(&schema["items"]), |tuple| either(tuple)),
            ),
            Some("object") => Shape::Map(Arc::new(inner(&schema["additionalProperties"]))),
            _ => Shape::Any,
        }
    }
}

/// The values of an enum whose variants are all plain, each with its doc comment.
fn values_of(schema: &Value) -> Option<Vec<(String, String)>> {
    if let Some(value) = schema["const"].as_str() {
        return Some(vec![(value.to_owned(), about(schema))]);
    }
    if let Some(values) = schema["enum"].as_array() {
        let undocumented = values.iter().filter_map(Value::as_str);
        return Some(undocumented.map(|value| (value.to_owned(), String::new())).collect());
    }
    let groups: Option<Vec<_>> = schema["oneOf"].as_array()?.iter().map(values_of).collect();
    Some(groups?.concat())
}

/// A doc comment on one line.
fn about(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}
