//! Whether a copy of cuFile's settings is the file that a command read.

use crate::artifacts::Origin;
use crate::sections::Place;

/// Whether a sight of the settings and a test are known to have had the same files. What names no
/// place joins the only scope there is, and that is too little to say that a container or another
/// host has the same /etc.
pub(super) fn is_same_system(seen: &Origin, test: &Origin) -> bool {
    let line_of = |origin: &Origin| origin.command.map(|command| (origin.file.clone(), command.line));
    if [seen, test].iter().any(|origin| origin.command.is_some_and(|command| command.has_own_setup)) {
        return line_of(seen) == line_of(test);
    }
    match (&seen.place, &test.place) {
        (None, Some(Place::Host(_))) | (Some(Place::Host(_)), None) => {
            seen.file != test.file || seen.command.is_none() || test.command.is_none()
        }
        (seen, test) => seen.is_some() == test.is_some(),
    }
}

/// Whether one path names the same file for two commands. A relative one does only in one shell
/// that has not moved.
pub(super) fn is_same_file(path: &str, seen: &Origin, test: &Origin) -> bool {
    let moves = |origin: &Origin| origin.command.map(|command| command.moves);
    path.starts_with(['/', '~']) || seen.file == test.file && moves(seen) == moves(test)
}

/// Whether a file is named as a variant of cufile.json, such as `cufile.json.bak` or
/// `proposed/cufile.json`. A host's name, which has a number, makes none.
pub(super) fn is_variant(path: &str) -> bool {
    const PLAIN: [&str; 12] =
        ["cufile", "json", "txt", "etc", "cat", "config", "node", "gpu", "before", "after", "new", "current"];
    const NOT_INSTALLED: [&str; 10] = [
        "proposed",
        "proposal",
        "recommended",
        "suggested",
        "example",
        "template",
        "draft",
        "backup",
        "planned",
        "wanted",
    ];
    let path = path.to_ascii_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let folder = folders.rsplit('/').next().unwrap_or(folders);
    if folder
        .split(|c: char| !c.is_alphabetic())
        .any(|word| NOT_INSTALLED.contains(&word.trim_end_matches('s')))
    {
        return true;
    }
    let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).peekable();
    let has_number = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    while let Some(word) = words.next().filter(|_| name.contains("cufile")) {
        let is_host = has_number(word) || word != "bak" && words.peek().is_some_and(|next| has_number(next));
        if !is_host && !PLAIN.contains(&word) {
            return true;
        }
    }
    false
}
