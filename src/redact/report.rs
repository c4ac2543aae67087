//! Redacts a report or a comparison.
//!
//! It goes through the serialised form beside the model's schema, so the types say what is free
//! text, and a field that is added later is redacted without being listed.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::names::Kind;
use super::secrets::without_kernel_secrets;
use super::{Learned, StandIns};
use crate::analyze::Examined;
use crate::artifacts::FORMATS;
use crate::model::{Comparison, Report};
use crate::placement::ScopeId;
use crate::rules::RuleSet;

/// `baseline` is the report that `summary.regressions` speaks of, whose names may be in no input.
pub fn report(report: &Report, baseline: Option<&Report>, examined: &Examined, rules: &RuleSet) -> Report {
    let mut learned = learn(&[examined], rules);
    let head = &report.letterhead;
    let typed = [&head.title, &head.client, &head.author, &head.date, &head.summary];
    let reasons = report.findings.iter().flat_map(|finding| [&finding.waived, &finding.remark]);
    typed.into_iter().chain(reasons).flatten().chain(&head.notes).for_each(|text| learned.words.allow(text));
    for path in baseline.iter().flat_map(|baseline| &baseline.paths) {
        path.scope.parse::<ScopeId>().iter().for_each(|scope| learned.add_scope(scope));
        learned.names.add_words(Kind::Path, path.target.as_deref().unwrap_or_default());
    }
    // A node that sent nothing may be named only on the command line.
    report
        .absent_nodes
        .iter()
        .flat_map(|node| node.parse::<ScopeId>())
        .for_each(|node| learned.add_scope(&node));
    redact(report, learned, rules)
}

pub fn comparison(comparison: &Comparison, sides: &[&Examined], rules: &RuleSet) -> Comparison {
    redact(comparison, learn(sides, rules), rules)
}

fn learn(sides: &[&Examined], rules: &RuleSet) -> Learned {
    let mut learned = Learned::new(rules);
    for side in sides {
        learned.add_examined(side);
        // Nothing in these files was read, so nothing tells which words of their names are people's.
        for file in side.ingested.unrecognised() {
            learned.names.add_words(Kind::Path, &file);
        }
    }
    learned
}

fn redact<T: Serialize + DeserializeOwned + JsonSchema>(
    model: &T,
    mut learned: Learned,
    rules: &RuleSet,
) -> T {
    let mut value = serde_json::to_value(model).expect("the model has only text for keys");
    let schema = schemars::schema_for!(T).to_value();
    // The released model holds these as plain strings, and a pod may be named after one. A source's
    // address can have a commit's hash, which would pass for a serial number.
    let all_rules = rules.rules.iter().chain(rules.set_aside.iter().map(|aside| &aside.rule));
    let of_rules =
        all_rules.flat_map(|rule| rule.file.references.iter().map(AsRef::as_ref).chain([&rule.file.id[..]]));
    let ids: BTreeSet<&str> = of_rules.chain(FORMATS.iter().map(|entry| entry.info.name)).collect();
    let mut texts = Vec::new();
    free_texts(&mut value, &[&schema], &schema, &mut texts);
    texts.retain(|text| !ids.contains(text.as_str()));
    for text in &mut texts {
        **text = without_kernel_secrets(text).into_owned();
        text.lines().for_each(|line| learned.add_line(line));
    }
    let stand_ins = StandIns::new(learned);
    for text in texts {
        *text = stand_ins.rewrite(text);
    }
    serde_json::from_value(value).expect("only free text was changed")
}

/// Gathers the strings in a value, which fits one of `schemas`, that are not values of an enum.
fn free_texts<'v>(value: &'v mut Value, schemas: &[&Value], root: &Value, texts: &mut Vec<&'v mut String>) {
    let forms: Vec<&Value> = schemas.iter().flat_map(|schema| alternatives(schema, root)).collect();
    let is_listed = |form: &&Value, text: &str| {
        form["const"] == text || form["enum"].as_array().is_some_and(|all| all.iter().any(|one| one == text))
    };
    match value {
        Value::String(text) if !forms.iter().any(|form| is_listed(form, text)) => texts.push(text),
        Value::Array(items) => {
            for (at, item) in items.iter_mut().enumerate() {
                let inner = forms.iter().filter_map(|form| form["prefixItems"].get(at).or(form.get("items")));
                free_texts(item, &Vec::from_iter(inner), root, texts);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                let inner = forms
                    .iter()
                    .filter_map(|form| form["properties"].get(name).or(form.get("additionalProperties")));
                free_texts(field, &Vec::from_iter(inner), root, texts);
            }
        }
        _ => {}
    }
}

/// A schema, with those that it refers to or chooses among.
fn alternatives<'s>(schema: &'s Value, root: &'s Value) -> Vec<&'s Value> {
    let referred = schema["$ref"].as_str().and_then(|to| root.pointer(to.trim_start_matches('#')));
    let choices = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    referred.into_iter().chain(choices).flat_map(|inner| alternatives(inner, root)).chain([schema]).collect()
}
