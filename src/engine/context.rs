//! The variables that a rule sees: `scope`, `paths`, `log`, `thresholds` and its `for_each` items.

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::value::{Object, Serde, Value};

use crate::artifacts::Format;
use crate::artifacts::log::{CufileLog, KernelLog, MessageSet};
use crate::facts::{Logged, PathFacts, Scope};
use crate::rules::{Rule, reads};
use crate::source::{Cited, Gap, LogSource, MessageId, Span, Standing};

/// How many different occurrences of a message `log.NAME` cites when it is read whole.
const MAX_CITED: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Context(Vec<(String, Value)>);

impl Context {
    pub fn with(mut self, name: &str, value: Value) -> Context {
        self.0.push((name.to_owned(), value));
        self
    }
}

impl Object for Context {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        let (_, value) = self.0.iter().rfind(|(name, _)| name == key)?;
        Some(reads::read(value.clone(), || key.to_owned()))
    }
}

/// A map with one more field.
pub fn extended(map: &Value, name: &str, value: Value) -> Value {
    let pairs = map.as_object().and_then(|map| map.try_iter_pairs()).into_iter().flatten();
    Value::from_pairs(pairs.chain([(Value::from(name), value)]))
}

/// The value of `log` for one rule, holding only what can be about `path`.
pub fn log(rule: &Rule, scope: &Scope, path: Option<&PathFacts>, messages: &MessageSet) -> Value {
    let occurrences = |id: MessageId| {
        let start = scope.logged.partition_point(|logged| logged.message < id);
        let occurrences = scope.logged[start..].iter().take_while(|logged| logged.message == id);
        let mut occurrences: Vec<&Logged> = occurrences
            .filter(|logged| path.is_none_or(|path| path.is_concerned_by(logged, &scope.paths)))
            .collect();
        // History is offered only where nothing more recent is.
        let standing = occurrences.iter().map(|logged| logged.standing).max().unwrap_or(Standing::Current);
        occurrences.retain(|logged| logged.standing == standing);
        occurrences.sort_by_key(|logged| std::cmp::Reverse((logged.time, logged.spans.get(1))));
        match messages.spec(id).from {
            LogSource::Cufile if occurrences.is_empty() && !scope.logs.contains(&LogSource::Cufile) => {
                Value::from_object(Gap(CufileLog::KIND))
            }
            LogSource::Kernel if occurrences.is_empty() && !scope.logs.contains(&LogSource::Kernel) => {
                Value::from_object(Gap(KernelLog::KIND))
            }
            _ => {
                let spans = occurrences.iter().take(MAX_CITED).flat_map(|logged| cited_lines(logged));
                let mut spans: Vec<_> = spans.collect();
                spans.sort();
                Value::from_object(Cited {
                    value: occurrences.iter().map(|logged| occurrence(logged)).collect(),
                    spans,
                    standing,
                })
            }
        }
    };
    Value::from_pairs(rule.messages.iter().map(|(name, id)| (Value::from(name), occurrences(*id))))
}

/// The latest occurrence, and whatever disputes it.
fn cited_lines(logged: &Logged) -> Vec<Span> {
    logged.spans[1..].to_vec()
}

fn occurrence(logged: &Logged) -> Value {
    let mut fields: BTreeMap<&str, Value> =
        logged.fields.iter().map(|(name, value)| (&name[..], Value::from(value))).collect();
    fields.extend([
        ("count", logged.count.into()),
        ("text", Value::from(&logged.text)),
        ("time", Value::from(Serde(logged.time))),
    ]);
    Value::from_object(Cited {
        value: Value::from_pairs(fields),
        spans: cited_lines(logged),
        standing: logged.standing,
    })
}
