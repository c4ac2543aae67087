//! Evaluates the clauses that only read one value, such as `not shown(scope.driver.loaded)`, or compare
//! it with a constant.
//!
//! Most clauses are such. To compile one and start minijinja's machine for it takes several times as
//! long as to follow its names.

use minijinja::Value;

use super::reads;

/// The value that minijinja would give a clause of the form `READ`, `not READ`, `READ == CONSTANT` or
/// `READ != CONSTANT`, with the same reads. `None`, with nothing read, for any other clause.
pub fn evaluate(clause: &str, context: &Value) -> Option<Value> {
    let mut words = clause.split(' ');
    match [(); 4].map(|()| words.next()) {
        [Some(operand), None, ..] => read(operand, context),
        [Some("not"), Some(operand), None, _] => Some(Value::from(!read(operand, context)?.is_true())),
        [Some(operand), Some(sign @ ("==" | "!=")), Some(word), None] => {
            let expected = constant(word)?;
            Some(Value::from((read(operand, context)? == expected) == (sign == "==")))
        }
        _ => None,
    }
}

/// `true`, `false`, or a word in single quotes.
fn constant(word: &str) -> Option<Value> {
    let quoted = || word.strip_prefix('\'')?.strip_suffix('\'').filter(|text| !text.contains(['\'', '\\']));
    word.parse::<bool>().ok().map(Value::from).or_else(|| quoted().map(Value::from))
}

/// The value of `a.b.c` or of `shown(a.b.c)`.
fn read(operand: &str, context: &Value) -> Option<Value> {
    let inside_shown = operand.strip_prefix("shown(").and_then(|rest| rest.strip_suffix(')'));
    let value = follow(inside_shown.unwrap_or(operand), context)?;
    Some(if inside_shown.is_some() { reads::shown(value) } else { value })
}

/// The value at a dotted path. One name alone may be a literal or a function, and is left to minijinja.
fn follow(path: &str, context: &Value) -> Option<Value> {
    let (variable, fields) = path.split_once('.').filter(|_| path.split('.').all(is_name))?;
    let root = context.get_attr(variable).ok().filter(|root| !root.is_undefined())?;
    Some(fields.split('.').fold(root, |value, field| value.get_attr(field).unwrap_or_default()))
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
