//! The reference of facts for rule authors, in Markdown.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::shape::Choice;
use super::shape::Record;
use super::{DECIDED, Shape};

const INTRODUCTION: &str = "\
# Facts

This page is the output of `gdsdoctor generate facts`. It lists what [a rule](writing-rules.md) can read,
and `gdsdoctor facts BUNDLE` prints the values for one bundle.

Each heading is a path, and its table holds the fields under it. `path` is an item of `paths`, as
`for_each: { path: paths }` names it, and `[]` stands for an item of a list. A record that occurs under
several paths is listed once. A type with a capital letter is an enum, whose strings are under
[Enum values](#enum-values). Any fact can be unknown.
";

/// Every fact with its type and its meaning, and then the values of every enum.
pub fn reference() -> String {
    let mut page = Page { text: INTRODUCTION.to_owned(), ..Page::default() };
    for (path, shape) in [("scope", &DECIDED.scope), ("path", &DECIDED.path)] {
        if let Shape::Record(record) = shape {
            page.section(path, record);
        }
    }
    page.enum_values();
    page.text
}

#[derive(Default)]
struct Page<'a> {
    text: String,
    /// By a record's name, the path under which its fields are listed.
    listed: BTreeMap<&'a str, String>,
    choices: BTreeMap<&'a str, &'a Choice>,
}

/// The records that a table mentions first, each with its path.
type Below<'a> = Vec<(String, &'a Record)>;

impl<'a> Page<'a> {
    /// Writes a record's table, and then those of the records under it.
    fn section(&mut self, path: &str, record: &'a Record) {
        let level = if path.contains('.') { "###" } else { "##" };
        let _ = write!(self.text, "\n{level} `{path}`\n\n| Field | Type | Meaning |\n|---|---|---|\n");
        let mut below = Below::new();
        for (name, field) in &record.fields {
            let kind = self.kind(format!("{path}.{name}"), &field.shape, &mut below);
            let _ = writeln!(self.text, "| `{name}` | {kind} | {} |", cell(&field.about));
        }
        for (path, record) in below {
            self.section(&path, record);
        }
    }

    /// The name of a field's type. A record is a link to the one table that lists its fields.
    fn kind(&mut self, path: String, shape: &'a Shape, below: &mut Below<'a>) -> String {
        match shape {
            Shape::Any | Shape::Nothing => "any".to_owned(),
            Shape::Flag => "bool".to_owned(),
            Shape::Number => "number".to_owned(),
            Shape::Text | Shape::Literal(_) => "text".to_owned(),
            Shape::Choice(choice) if choice.name.is_empty() => values(choice),
            Shape::Choice(choice) => {
                self.choices.insert(&choice.name, choice);
                choice.name.clone()
            }
            Shape::List(item) => format!("list of {}", self.kind(path + "[]", item, below)),
            Shape::Map(value) => format!("map of {}", self.kind(path + ".KEY", value, below)),
            Shape::Record(record) => {
                let listed = self.listed.entry(&record.name).or_insert_with(|| {
                    below.push((path.clone(), record));
                    path
                });
                format!("[record](#{})", listed.replace(['.', '[', ']'], "").to_lowercase())
            }
        }
    }

    fn enum_values(&mut self) {
        self.text += "\n## Enum values\n\n| Type | Values |\n|---|---|\n";
        for (name, choice) in &self.choices {
            let _ = writeln!(self.text, "| {name} | {} |", values(choice));
        }
    }
}

/// An enum's values, on a line each where they have doc comments.
fn values(choice: &Choice) -> String {
    let is_documented = choice.values.iter().any(|(_, about)| !about.is_empty());
    let values = choice.values.iter().map(|(value, about)| match &about[..] {
        "" => format!("`{value}`"),
        about => format!("`{value}`: {}", cell(about)),
    });
    values.collect::<Vec<_>>().join(if is_documented { "<br>" } else { ", " })
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::reference;

    #[test]
    fn lists_a_fact_with_its_type_and_an_enum_with_its_values() {
        let page = reference();
        let mount = page.split("### `path.mount`").nth(1).unwrap().split("###").next().unwrap();
        assert!(mount.contains("| `transport` | Transport | The transport of an NFS mount. |"), "{mount}");
        assert!(page.contains("| Transport | `rdma`, `tcp`, `udp` |"));
    }

    #[test]
    fn every_fact_has_a_doc_comment() {
        let page = reference();
        // These two are the tag and the content of an enum, which have no place for a comment.
        let documented = page.split("\n#").filter(|section| !section.contains("`path.mount.device_fault`"));
        let bare: Vec<&str> = documented.flat_map(str::lines).filter(|row| row.ends_with("|  |")).collect();
        assert!(bare.is_empty(), "{bare:#?}");
    }
}
