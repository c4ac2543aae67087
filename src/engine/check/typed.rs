//! A value of which only the shape is known, and the uses of it that can be wrong.

use crate::engine::schema::Shape;
use crate::rules::{closest, suggestion};

/// A wrong use of a fact.
#[derive(Debug, PartialEq)]
pub struct Fault {
    /// The field or the string at fault, to point at.
    pub word: String,
    pub reason: String,
    pub help: String,
}

/// The result of an expression.
#[derive(Debug, Clone)]
pub struct Typed {
    pub shape: Shape,
    /// What to call it in a message, such as `path.mount`.
    path: String,
    /// Whether `path` names the items of this list and not the list, as it does after `map`.
    names_items: bool,
}

impl Typed {
    pub fn named(path: String, shape: Shape) -> Typed {
        Typed { shape, path, names_items: false }
    }

    /// A value that is no fact, and so has no path.
    pub fn computed(shape: Shape) -> Typed {
        Typed::named("…".to_owned(), shape)
    }

    /// Another shape under the same name.
    pub fn with(&self, shape: Shape) -> Typed {
        Typed { shape, ..self.clone() }
    }

    /// A value that is this one or the other.
    pub fn or(&self, other: &Typed) -> Typed {
        let named = if self.shape == Shape::Nothing { other } else { self };
        named.with(self.shape.or(&other.shape))
    }

    /// The string that this is, where the rule spells it out.
    pub fn literal(&self) -> Option<&str> {
        match &self.shape {
            Shape::Literal(written) if written.len() == 1 => written.first().map(String::as_str),
            _ => None,
        }
    }

    /// An item of this list.
    pub fn item(&self) -> Typed {
        let shape = if let Shape::List(item) = &self.shape { Shape::clone(item) } else { Shape::Any };
        Typed::named(if self.names_items { self.path.clone() } else { format!("{}[]", self.path) }, shape)
    }

    /// A list of values like this one.
    pub fn into_list(self) -> Typed {
        Typed { shape: Shape::list_of(self.shape), path: self.path, names_items: true }
    }

    /// `self.name`
    pub fn field(&self, name: &str) -> Result<Typed, Fault> {
        let path = format!("{}.{name}", self.path);
        let help = match &self.shape {
            Shape::Any | Shape::Nothing | Shape::Literal(_) => return Ok(Typed::named(path, Shape::Any)),
            Shape::Map(value) => return Ok(Typed::named(path, Shape::clone(value))),
            Shape::Record(record) => match record.fields.get(name) {
                Some(field) => return Ok(Typed::named(path, field.shape.clone())),
                None => suggestion(name, record.fields.keys().map(String::as_str)),
            },
            Shape::List(_) => format!(
                "`{}` is a list: take an item with `[0]` or `for_each`, or a field of each with `map`",
                self.path
            ),
            Shape::Flag | Shape::Number | Shape::Text | Shape::Choice(_) => {
                format!("`{}` is the value itself, and has no fields", self.path)
            }
        };
        Err(Fault { word: name.to_owned(), reason: format!("there is no fact `{path}`"), help })
    }

    /// What a filter's attribute names, such as `mount.transport` or `routes.0`.
    pub fn attribute(&self, dotted: &str) -> Result<Typed, Fault> {
        dotted.split('.').try_fold(self.clone(), |value, part| match part.parse::<usize>() {
            Ok(_) => Ok(value.item()),
            Err(_) => value.field(part),
        })
    }

    /// `self == other`, or `!=`.
    pub fn compare(&self, other: &Typed) -> Result<(), Fault> {
        let (choice, written, path) = match (&self.shape, &other.shape) {
            (Shape::List(_), Shape::List(_)) => return self.item().compare(&other.item()),
            (Shape::Choice(choice), Shape::Literal(written)) => (choice, written, &self.path),
            (Shape::Literal(written), Shape::Choice(choice)) => (choice, written, &other.path),
            _ => return Ok(()),
        };
        let values = || choice.values.iter().map(|(value, _)| &value[..]);
        let Some(wrong) = written.iter().find(|word| values().all(|value| value != *word)) else {
            return Ok(());
        };
        let all = format!("its values are {}", values().collect::<Vec<_>>().join(", "));
        let meant = closest(&wrong.to_lowercase(), values());
        Err(Fault {
            word: wrong.clone(),
            reason: format!("`{path}` is never `{wrong}`"),
            help: meant.map_or(all.clone(), |meant| format!("{all}; did you mean `{meant}`?")),
        })
    }

    /// `self in container`. In a string, that looks for a part of it, which may be anything.
    pub fn look_up_in(&self, container: &Typed) -> Result<(), Fault> {
        self.compare(&container.item())
    }
}
