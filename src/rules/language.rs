//! The expression language: minijinja, with a few filters and tests for rules.

use std::sync::LazyLock;

use minijinja::value::{Value, ValueKind};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior};

use super::reads::shown;
use super::remount::mount_command;
use crate::source::{Route, Storage, Version, shell};

/// Enough for a filter over every mount of a large node, and spent in milliseconds by a loop.
const FUEL: u64 = 500_000;

pub static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    // The record of reads catches a missing field, and does so inside filters too.
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.set_fuel(Some(FUEL));
    environment.set_debug(false);
    environment.set_formatter(|out, _, value| Ok(out.write_str(&as_text(value))?));
    environment.add_function("shown", shown);
    environment.add_filter("shown", shown);
    environment.add_test("older_than", older_than);
    environment.add_filter("sh", |value: Value| shell::word(&value.to_string()));
    environment.add_filter("via", shell::via);
    environment.add_filter("mount_command", mount_command);
    environment.add_filter("label", label);
    environment.add_filter("counted", |count: u64, noun: &str| {
        format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
    });
    environment.add_filter("grouped", grouped);
    environment.add_filter("listed", listed);
    environment
});

/// The same language, in which a template is named by its own text and so compiled only once. Nothing is ever
/// dropped from it, so it is for the built-in rules alone.
pub static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = ENVIRONMENT.clone();
    environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
    environment.set_loader(|text| Ok(Some(text.to_owned())));
    environment
});

/// A value from a bundle must not add a line to a message, or open or close its code spans. A backtick
/// is spelled as a shell would read it, since a quote in its place could end a quoted word.
fn as_text(value: &Value) -> String {
    let text = match value.kind() {
        ValueKind::Undefined | ValueKind::None => return "unknown".to_owned(),
        ValueKind::Bool => return value.is_true().to_string(),
        _ => value.to_string(),
    };
    let text = if value.is_number() { text.trim_end_matches(".0") } else { &text };
    text.replace(char::is_control, " ").replace('`', r"\140")
}

fn older_than(version: Value, other: Value) -> Result<bool, Error> {
    let parse = |value: &Value| value.as_str().and_then(Version::parse);
    match (parse(&version), parse(&other)) {
        (Some(version), Some(other)) => Ok(version.is_older_than(&other)),
        (None, _) => Ok(false),
        (_, None) => Err(Error::new(ErrorKind::InvalidOperation, "older_than needs a version in quotes")),
    }
}

/// The name that people use for a storage type or a route.
pub fn label(value: Value) -> String {
    let name = serde_json::Value::String(value.to_string());
    let storage = serde_json::from_value(name.clone()).map(Storage::label);
    storage
        .or_else(|_| serde_json::from_value(name).map(Route::label))
        .map_or_else(|_| as_text(&value), str::to_owned)
}

/// `1,048,576`
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `a, b and c`, or the first four and a count of the rest.
fn listed(items: Vec<Value>) -> String {
    let mut names: Vec<String> = items.iter().map(as_text).collect();
    if names.len() > 5 {
        let rest = format!("{} more", names.len() - 4);
        names.splice(4.., [rest]);
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
