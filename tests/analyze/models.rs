//! What each parser makes of a small input in `tests/formats/`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::run;

/// The registered formats. Another test keeps the page that lists them true to the registry.
fn kinds() -> BTreeSet<String> {
    let page = std::fs::read_to_string("docs/artifacts.md").unwrap();
    page.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

#[test]
fn every_format_has_an_input() {
    let names = std::fs::read_dir("tests/formats").unwrap().map(|entry| entry.unwrap().file_name());
    let inputs: BTreeSet<String> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".txt")?.to_owned())).collect();
    assert_eq!(inputs, kinds());
}

#[test]
fn each_parser_gives_its_model() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../snapshots/models");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for kind in kinds() {
        // On standard input the file's name cannot help to recognise it.
        let printed =
            run(&["facts", "-"], &std::fs::read_to_string(format!("tests/formats/{kind}.txt")).unwrap());
        let facts: Value = serde_json::from_str(&printed.out).expect(&printed.err);
        let artifacts = facts["artifacts"].as_array().unwrap();
        assert!(artifacts.iter().any(|artifact| artifact["kind"] == kind), "{kind} was not recognised");
        insta::assert_snapshot!(kind, artifacts.iter().map(outline).collect::<String>());
    }
}

/// One artifact, with a line for each field and for each item of a list.
fn outline(artifact: &Value) -> String {
    let kind = artifact["kind"].as_str().unwrap();
    let mut text = format!("{kind}, lines {} to {}\n", artifact["first_line"], artifact["last_line"]);
    add_block(&mut text, "", &artifact["model"], 0);
    text
}

/// Writes a value on one line if it fits, and otherwise each of its parts below it.
fn add_block(text: &mut String, label: &str, value: &Value, depth: usize) {
    let Some(line) = inline(value) else { return };
    let indent = "  ".repeat(depth);
    let parts: Vec<(String, &Value)> = match value {
        _ if depth > 0 && line.len() <= 100 || cited(value).is_some() => Vec::new(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (format!("{name}:"), field)).collect(),
        Value::Array(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
        _ => Vec::new(),
    };
    if parts.is_empty() {
        *text += &format!("{indent}{label} {line}\n");
    } else if depth > 0 {
        *text += &format!("{indent}{label}\n");
    }
    parts.iter().for_each(|(label, part)| add_block(text, label, part, depth + 1));
}

/// A value with the lines that show it.
fn cited(value: &Value) -> Option<(&Value, &Value)> {
    Some((value.get("value")?, value.get("at")?))
}

/// A value on one line. `None` for one that is unknown or empty.
fn inline(value: &Value) -> Option<String> {
    if let Some((value, places)) = cited(value) {
        let places = inline(places).unwrap_or_default();
        return Some(format!(
            "{} {}",
            inline(value).unwrap_or("none".into()),
            places.trim_matches(['[', ']'])
        ));
    }
    match value {
        Value::Null => None,
        Value::String(text) => {
            Some(text.strip_prefix("stdin:").map_or(format!("{text:?}"), |line| format!("@{line}")))
        }
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(|item| inline(item).unwrap_or("none".into())).collect();
            (!items.is_empty()).then(|| format!("[{}]", items.join(", ")))
        }
        Value::Object(fields) => {
            let fields: Vec<String> = fields
                .iter()
                .filter_map(|(name, field)| Some(format!("{name}: {}", inline(field)?)))
                .collect();
            (!fields.is_empty()).then(|| format!("{{{}}}", fields.join(", ")))
        }
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
    }
}
