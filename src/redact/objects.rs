//! Empties the fields of Kubernetes and Docker objects in which secrets live.
//!
//! It follows indentation and does not parse, so that YAML, JSON, `describe` text and cut-off
//! pastes are all covered, and every line keeps its number.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::pattern;
use super::secrets::MASKED;
use crate::source::is_printable_variable;

/// The keys of annotations, labels and CSI attributes that parsers read, as an extended regular
/// expression.
pub const KEPT_KEYS: &str = "^(openshift[.]io/(required-)?scc|gpu-(fraction|memory)|nvidia[.]com/g(pu|ds)[.][a-z.]*|pod-security[.]kubernetes[.]io/enforce|app[.]kubernetes[.]io/version|mount[Oo]ptions)$";

/// Fields of which nothing is kept, in lower case.
pub const DROPPED_FIELDS: &str = "args arguments cmd command entrypoint healthcheck httpheaders lifecycle liveness \
    livenessprobe managedfields readiness readinessprobe startup startupprobe";
/// Maps of which the keys are kept.
pub const MAP_FIELDS: &str =
    "annotations binarydata data labels options parameters stringdata volumeattributes Environment";

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Keep,
    /// The values directly below are masked.
    Map,
    Drop,
}

struct Open {
    indent: usize,
    key: String,
    treatment: Treatment,
}

#[derive(Default)]
pub struct Scrubber {
    /// The keys above the current line.
    open: Vec<Open>,
    /// The name in the current item of an `env` list.
    variable: String,
}

fn is_kept(key: &str) -> bool {
    static KEPT: LazyLock<Regex> = LazyLock::new(|| pattern(KEPT_KEYS));
    is_printable_variable(key) || KEPT.is_match(key)
}

/// `variable` is the name of the variable that a `value` here would belong to, if there is one.
fn treatment(key: &str, in_map: bool, variable: Option<&str>) -> Treatment {
    let is_in =
        |list: &str| list.split_whitespace().any(|item| item == key || item == key.to_ascii_lowercase());
    let is_private = key == "value" && variable.is_some_and(|name| !is_printable_variable(name));
    if in_map && !is_kept(key) || is_in(DROPPED_FIELDS) || is_private {
        Treatment::Drop
    } else if is_in(MAP_FIELDS) {
        Treatment::Map
    } else {
        Treatment::Keep
    }
}

impl Scrubber {
    pub fn line(&mut self, line: &str) -> String {
        static KEY: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"^[ \t]*(- +)?"?([A-Za-z0-9_.][^ \t":=]*)"?(?::(?:[ \t]+|$)|=)"#));
        let text = line.trim_start();
        if text.is_empty() {
            return String::new();
        }
        // An item may stand at the depth of its list's key.
        let depth = line.len() - text.len() + usize::from(text.starts_with("- ") || text == "-");
        self.open.truncate(self.open.iter().take_while(|open| open.indent < depth).count());
        let above = self.open.last().map_or(Treatment::Keep, |open| open.treatment);
        if above == Treatment::Drop {
            return String::new();
        }
        if text.starts_with(['-', '{']) {
            self.variable.clear();
        }
        let in_list = self.open.iter().any(|open| open.key.to_ascii_lowercase().ends_with("env"));
        let Some(found) = KEY.captures(line) else {
            let is_stray = above == Treatment::Map && !text.starts_with(['}', ']']);
            return if is_stray { String::new() } else { inline(line) };
        };
        let (head, key, value) = (&found[0], &found[2], line[found[0].len()..].trim_end());
        if key == "name" {
            value.trim_matches(['"', '\'', ',']).clone_into(&mut self.variable);
        }
        let variable = match self.open.last() {
            _ if in_list => Some(&self.variable[..]),
            Some(parent) if self.open.iter().any(|open| open.key == "environment") => Some(&parent.key[..]),
            _ => None,
        };
        let is_variable = in_list && head.ends_with('=');
        let treatment = treatment(key, above == Treatment::Map || is_variable, variable);
        let indent = found.get(1).map_or(line.len() - text.len(), |dash| dash.end());
        self.open.push(Open { indent, key: key.to_owned(), treatment });
        // `describe` starts a map on the line of its title.
        let starts_kept = value.split([':', '=']).next().is_some_and(is_kept);
        let comma = if value.ends_with(',') && text.starts_with('"') { "," } else { "" };
        match treatment {
            Treatment::Keep => inline(line),
            _ if matches!(value.trim_end_matches(','), "" | "[" | "{" | "[]" | "{}" | "null") => {
                line.to_owned()
            }
            Treatment::Map if starts_kept => line.to_owned(),
            _ if head.ends_with('=') && text.starts_with('"') => format!("{head}{MASKED}\"{comma}"),
            _ => format!("{head}\"{MASKED}\"{comma}"),
        }
    }
}

/// Covers a whole JSON object on one line, and a variable in YAML's flow style.
fn inline(line: &str) -> String {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(name"?: *["']?([A-Za-z0-9_.-]+)["']?, *"?value"?: *)(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^,}]*)"#,
        )
    });
    if line.trim_start().starts_with(['{', '['])
        && let Ok(mut value) = serde_json::from_str::<Value>(line)
    {
        let before = value.clone();
        scrub_json(&mut value, "", Treatment::Keep);
        return if value == before { line.to_owned() } else { value.to_string() };
    }
    let masked = PAIR.replace_all(line, |found: &Captures| {
        if is_printable_variable(&found[2]) {
            found[0].to_owned()
        } else {
            format!("{}\"{MASKED}\"", &found[1])
        }
    });
    masked.into_owned()
}

fn scrub_json(value: &mut Value, key: &str, treated: Treatment) {
    match value {
        _ if treated == Treatment::Drop => *value = MASKED.into(),
        Value::Array(items) => items.iter_mut().for_each(|item| scrub_json(item, key, treated)),
        Value::Object(fields) => {
            let name = fields.get("name").and_then(Value::as_str).map(str::to_owned);
            let variable = name.or_else(|| key.contains('_').then(|| key.to_owned()));
            for (key, field) in fields {
                scrub_json(field, key, treatment(key, treated == Treatment::Map, variable.as_deref()));
            }
        }
        Value::String(text) if key == "Env" => {
            if let Some((name, _)) = text.split_once('=').filter(|(name, _)| !is_printable_variable(name)) {
                *text = format!("{name}={MASKED}");
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::Scrubber;

    #[test]
    fn hides_values_in_every_notation() {
        for text in [
            "spec:\n  args:\n  - HIDE\n  env:\n  - name: A\n    value: |\n      HIDE\n  - name: NVIDIA_GDS\n    value: KEEP",
            "env: [{name: A, value: HIDE}, {name: NVIDIA_GDS, value: KEEP}]",
            "{\n  \"Env\": [\n    \"a=HIDE\",\n    \"NVIDIA_GDS=KEEP\"\n  ]\n}",
            r#"{"metadata":{"annotations":{"a":"HIDE","openshift.io/scc":"KEEP"}},"args":["HIDE"]}"#,
            "Annotations:  a: HIDE\n              openshift.io/scc: KEEP\n  Environment:\n    B:  HIDE",
            "environment:\n  items:\n    A:\n      value: HIDE\n    NVIDIA_GDS:\n      value: KEEP",
        ] {
            let mut scrubber = Scrubber::default();
            let clean: String = text.lines().map(|line| scrubber.line(line) + "\n").collect();
            assert!(clean.contains("KEEP") && !clean.contains("HIDE"), "{clean}");
        }
    }
}
