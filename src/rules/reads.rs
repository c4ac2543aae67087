//! The record of what an expression read, which yields both its evidence and its unknowns.
//!
//! minijinja compares a wrapped 8 unequal to 8, so the record is kept by the parent object, and
//! scalars are handed out bare. Strict mode would not do: `selectattr` swallows a missing value
//! and can select the item.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, Value, ValueKind};

use crate::source::{ArtifactKind, Cited, Gap, Span, Standing};

/// How many lines one value may cite. A list of 40 bridges is not quoted whole.
const MAX_SPANS: usize = 6;

#[derive(Default)]
pub struct Reads {
    pub spans: Vec<Span>,
    /// One entry for each unknown value, with the artifact that would supply it if any would.
    pub gaps: Vec<Option<ArtifactKind>>,
    /// The weakest standing among the values, where one is not current.
    pub standing: Option<Standing>,
    /// A field that does not exist, with those that do.
    pub broken: Option<(String, Vec<String>)>,
    /// Each scalar and each unknown, by path. Kept only for `explain`.
    pub values: Option<Vec<(String, String)>>,
}

thread_local!(static READS: RefCell<Reads> = RefCell::default());

/// Runs `work` and returns what it read through tracked values.
pub fn record<T>(with_values: bool, work: impl FnOnce() -> T) -> (T, Reads) {
    READS.set(Reads { values: with_values.then(Vec::new), ..Reads::default() });
    (work(), READS.take())
}

/// Notes the reading of a value, and returns what the expression should see of it.
pub fn read(mut value: Value, path: impl Fn() -> String) -> Value {
    READS.with_borrow_mut(|reads| {
        let (original, mut is_known) = (value.clone(), false);
        while let Some(cited) = value.downcast_object::<Cited>() {
            reads.spans.extend(cited.spans.iter().take(MAX_SPANS).cloned());
            if cited.standing < reads.standing.unwrap_or(Standing::Current) {
                reads.standing = Some(cited.standing);
            }
            (value, is_known) = (cited.value.clone(), true);
        }
        // A bare `None` is a value that its artifact does not show. A known one means "not set".
        let gap = value
            .downcast_object_ref::<Gap>()
            .map(|gap| Some(gap.0))
            .or((value.is_none() && !is_known).then_some(None));
        let is_collection = matches!(value.kind(), ValueKind::Map | ValueKind::Seq);
        let path = reads.values.is_some().then(path);
        if let (Some(values), Some(path)) = (&mut reads.values, &path) {
            match gap {
                Some(need) => values.push((
                    path.clone(),
                    need.map_or("not shown".into(), |need| format!("not collected ({})", need.name())),
                )),
                None if value.kind() == ValueKind::Seq => {
                    values.push((path.clone(), format!("a list of {}", value.len().unwrap_or(0))))
                }
                None if !is_collection => values.push((
                    path.clone(),
                    format!("{value:?}").replace("True", "true").replace("False", "false"),
                )),
                None => {}
            }
        }
        match gap {
            Some(need) => {
                reads.gaps.push(need);
                Value::from_object(Unknown)
            }
            None if is_collection => Value::from_object(Tracked { inner: value, original, path }),
            None => value,
        }
    })
}

pub fn no_such_field(name: &str, known: impl Iterator<Item = String>) {
    READS.with_borrow_mut(|reads| reads.broken = Some((name.to_owned(), known.collect())));
}

/// `shown(x)` is `x` where that is known, and otherwise none, without making the clause unknown.
pub fn shown(value: Value) -> Value {
    if value.downcast_object_ref::<Unknown>().is_none() {
        return value;
    }
    READS.with_borrow_mut(|reads| reads.gaps.pop());
    Value::from(())
}

/// The items of a list that was read, not yet read themselves.
pub fn items(list: &Value) -> Vec<Value> {
    let inner = list.downcast_object_ref::<Tracked>().map_or(list, |tracked| &tracked.inner);
    // A list that an expression built holds values that were read once already.
    let unread = |item: Value| {
        item.downcast_object_ref::<Tracked>().map_or(item.clone(), |tracked| tracked.original.clone())
    };
    inner.try_iter().into_iter().flatten().map(unread).collect()
}

#[derive(Debug)]
struct Tracked {
    inner: Value,
    /// The value with its evidence, for reading it again as an item of `for_each`.
    original: Value,
    path: Option<String>,
}

impl Object for Tracked {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.inner.kind() == ValueKind::Seq { ObjectRepr::Seq } else { ObjectRepr::Map }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let found = self.inner.as_object()?.get_value(key);
        if let (None, Some(name)) = (&found, key.as_str()) {
            let names =
                self.inner.try_iter().into_iter().flatten().filter_map(|key| key.as_str().map(str::to_owned));
            no_such_field(name, names);
        }
        Some(read(found?, || format!("{}.{key}", self.path.as_deref().unwrap_or_default())))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match self.repr() {
            ObjectRepr::Seq => Enumerator::Seq(self.inner.len().unwrap_or(0)),
            _ => Enumerator::Values(self.inner.try_iter().into_iter().flatten().collect()),
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.inner.is_true()
    }
}

/// Stands for an unknown value, and for anything inside one.
#[derive(Debug)]
struct Unknown;

impl Object for Unknown {
    fn get_value(self: &Arc<Self>, _: &Value) -> Option<Value> {
        Some(Value::from_object(Unknown))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("unknown")
    }
}
