//! What filters and tests do with shapes. Those that name a field or compare a value are checked.

use std::collections::BTreeMap;

use super::{Fault, Typed};
use crate::engine::schema::Shape;

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<Typed>,
    pub named: BTreeMap<String, Typed>,
}

/// `input | name(arguments)`
pub fn apply(name: &str, input: &Typed, arguments: &Arguments) -> Result<Typed, Fault> {
    let (item, positional) = (input.item(), &arguments.positional[..]);
    let list = input.with(Shape::list_of(item.shape.clone()));
    let attribute = arguments.named.get("attribute");
    match (name, positional) {
        ("shown", _) => Ok(input.clone()),
        ("default" | "d", [fallback, ..]) => Ok(input.or(fallback)),
        ("attr", [field]) => field.literal().map_or(Ok(input.with(Shape::Any)), |field| input.field(field)),
        ("list" | "reverse", _) if matches!(input.shape, Shape::List(_)) => Ok(list),
        ("first" | "last", _) => Ok(item),
        ("min" | "max", _) => check_keys(&item, attribute).map(|()| item),
        ("sort" | "unique", _) => check_keys(&item, attribute).map(|()| list),
        ("sum" | "join" | "groupby", _) => {
            let key = attribute.or(positional.first().filter(|_| name == "groupby"));
            check_keys(&item, key).map(|()| Typed::computed(Shape::Any))
        }
        ("select" | "reject", _) => named_test(&item, positional).map(|()| list),
        ("selectattr" | "rejectattr", [field, rest @ ..]) => {
            named_test(&attribute_of(&item, field)?, rest).map(|()| list)
        }
        ("map", _) => map(&item, arguments).map(Typed::into_list),
        _ => Ok(Typed::computed(Shape::Any)),
    }
}

/// `value is name(arguments)`
pub fn test(name: &str, value: &Typed, arguments: &[Typed]) -> Result<(), Fault> {
    match (name, arguments) {
        ("eq" | "equalto" | "==" | "ne" | "!=", [other]) => value.compare(other),
        ("in", [container]) => value.look_up_in(container),
        _ => Ok(()),
    }
}

/// A test that a filter is given by name, as in `select('eq', 'nfs')`.
fn named_test(value: &Typed, arguments: &[Typed]) -> Result<(), Fault> {
    let Some((name, rest)) = arguments.split_first() else { return Ok(()) };
    name.literal().map_or(Ok(()), |name| test(name, value, rest))
}

fn attribute_of(item: &Typed, attribute: &Typed) -> Result<Typed, Fault> {
    attribute.literal().map_or(Ok(item.with(Shape::Any)), |dotted| item.attribute(dotted))
}

/// The attributes by which a filter sorts or adds. `sort` takes several, with commas between.
fn check_keys(item: &Typed, keys: Option<&Typed>) -> Result<(), Fault> {
    let mut keys = keys.and_then(Typed::literal).into_iter().flat_map(|keys| keys.split(','));
    keys.try_for_each(|key| item.attribute(key.trim()).map(drop))
}

/// What `map` makes of one item: an attribute of it, or the result of a filter.
fn map(item: &Typed, arguments: &Arguments) -> Result<Typed, Fault> {
    if let Some(attribute) = arguments.named.get("attribute") {
        let value = attribute_of(item, attribute)?;
        return Ok(arguments.named.get("default").map_or(value.clone(), |fallback| value.or(fallback)));
    }
    match arguments.positional.split_first().and_then(|(name, rest)| Some((name.literal()?, rest))) {
        Some((name, rest)) => {
            apply(name, item, &Arguments { positional: rest.to_vec(), named: BTreeMap::new() })
        }
        None => Ok(item.with(Shape::Any)),
    }
}
