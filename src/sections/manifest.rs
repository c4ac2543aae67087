//! The extent of a Kubernetes manifest, in which no command opens a section.
//!
//! A manifest often holds a script, as a container's arguments or as an item of a ConfigMap. Taken for
//! commands that were typed, its lines would cut the object off from its volumes and its other items.

use super::{Line, prompt};

/// How many of the lines after the first are of the manifest that it begins, if it begins one.
pub fn rest_length(lines: &[Line]) -> usize {
    let Some((first, rest)) = lines.split_first() else { return 0 };
    let opening = first.trimmed().strip_prefix("- ").unwrap_or(first.trimmed());
    if !opening.starts_with("apiVersion: ") && !opening.starts_with("kind: ") {
        return 0;
    }
    let base = first.indent();
    let belongs = |line: &&Line| match line.trimmed() {
        "" => true,
        text if line.indent() > base => prompt::parse(text).is_none_or(|prompt| !prompt.certain),
        text if text.starts_with("# ") => prompt::parse(text).is_none(),
        text => line.indent() == base && (text.starts_with("- ") || is_key(text)),
    };
    rest.iter().take_while(belongs).count()
}

fn is_key(text: &str) -> bool {
    let key = text.split(' ').next().and_then(|word| word.strip_suffix(':'));
    key.is_some_and(|key| key.bytes().all(|byte| byte.is_ascii_alphabetic()))
}
