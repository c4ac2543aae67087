//! The variables that a rule sees: `scope`, `paths`, `log`, `thresholds` and its `for_each` items.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::value::{Object, Serde, Value};
use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::Format;
use crate::artifacts::log::{CufileLog, KernelLog, MessageSet};
use crate::facts::{Logged, Scope};
use crate::rules::{Rule, reads};
use crate::source::{Cited, Gap, LogSource, MessageId, Span, Standing};
use crate::verdict::Verdict;

/// How many different occurrences of a message `log.NAME` cites when it is read whole.
const MAX_CITED: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Context(Vec<(Cow<'static, str>, Value)>);

impl Context {
    pub fn with(mut self, name: impl Into<Cow<'static, str>>, value: Value) -> Context {
        self.0.push((name.into(), value));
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

/// What `scope` gains once the verdict is decided. Only rules that cannot change it see this.
#[derive(Serialize, JsonSchema)]
pub struct ScopeDecided {
    /// That of its worst target of interest. A rule that bears on the verdict cannot read it.
    pub verdict: Verdict,
}

/// The same for each of `paths`.
#[derive(Serialize, JsonSchema)]
pub struct PathDecided {
    /// A rule that bears on the verdict cannot read it.
    pub verdict: Verdict,
    /// Whether it decides its scope's verdict. A rule that bears on the verdict cannot read it.
    pub of_interest: bool,
}

/// A map with the fields of a struct as well.
pub fn merged(map: &Value, more: &impl Serialize) -> Value {
    let more = Value::from(Serde(more));
    Value::from_pairs([map, &more].into_iter().filter_map(|map| map.as_object()?.try_iter_pairs()).flatten())
}

/// The value of `log` for one rule, holding only what can be about the path with this index.
pub fn log(rule: &Rule, scope: &Scope, path: Option<usize>, messages: &MessageSet) -> Value {
    Value::from_pairs(
        rule.messages.iter().map(|(name, id)| (Value::from(name), occurrences(*id, scope, path, messages))),
    )
}

/// The occurrences of one message, the latest first. They are unknown without a log to look in.
fn occurrences(id: MessageId, scope: &Scope, path: Option<usize>, messages: &MessageSet) -> Value {
    let start = scope.logged.partition_point(|(logged, _)| logged.message < id);
    let of_message = scope.logged[start..].iter().take_while(|(logged, _)| logged.message == id);
    let mut found: Vec<&Logged> = of_message
        .filter(|(_, about)| path.is_none_or(|path| about.contains(&path)))
        .map(|(logged, _)| logged)
        .collect();
    // History is offered only where nothing more recent is.
    let standing = found.iter().map(|logged| logged.standing).max().unwrap_or(Standing::Current);
    found.retain(|logged| logged.standing == standing);
    found.sort_by_key(|logged| std::cmp::Reverse((logged.time, logged.spans.get(1))));
    let source = messages.spec(id).from;
    if found.is_empty() && !scope.logs.contains(&source) {
        return Value::from_object(Gap(if source == LogSource::Kernel {
            KernelLog::KIND
        } else {
            CufileLog::KIND
        }));
    }
    let mut spans: Vec<_> = found.iter().take(MAX_CITED).flat_map(|logged| cited_lines(logged)).collect();
    spans.sort();
    Value::from_object(Cited {
        value: found.iter().map(|logged| occurrence(logged)).collect(),
        spans,
        standing,
    })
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
        ("text", Value::from(&*logged.text)),
        ("time", Value::from(Serde(logged.time))),
    ]);
    Value::from_object(Cited {
        value: Value::from_pairs(fields),
        spans: cited_lines(logged),
        standing: logged.standing,
    })
}
