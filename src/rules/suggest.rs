//! The names that a misspelt one may have meant.

/// How many names are offered in place of a wrong one.
const MAX_SUGGESTED: usize = 3;

/// The names that resemble `name`, the nearest first.
fn nearest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let score =
        |known: &str| strsim::jaro_winkler(name, known) + if known.contains(name) { 0.3 } else { 0.0 };
    let mut near: Vec<_> =
        names.map(|known| (score(known), known)).filter(|(score, _)| *score > 0.8).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter().rev().map(|(_, known)| known).collect()
}

/// The name that a misspelt or partial one most resembles.
pub fn closest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    nearest(name, names).first().copied()
}

/// Help for a field that does not exist: the nearest of those that do, or else all of them.
pub fn suggestion<'a>(field: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let near = nearest(field, known.clone());
    if near.is_empty() {
        format!("the fields here are {}", known.collect::<Vec<_>>().join(", "))
    } else {
        format!("did you mean `{}`?", near[..near.len().min(MAX_SUGGESTED)].join("` or `"))
    }
}
