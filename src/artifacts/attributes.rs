//! The values of small files in /sys and /proc, however they were printed.

use crate::sections::{Line, Section};

/// One line of one file.
pub struct Attribute<'a> {
    /// Empty where the text does not show which file it is from.
    pub path: &'a str,
    pub value: &'a str,
    pub line: &'a Line<'a>,
}

impl<'a> Attribute<'a> {
    /// The last part of the path.
    pub fn name(&self) -> &'a str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    /// The part of the path that follows `folder`, unless it is a pattern that stood for several.
    pub fn below(&self, folder: &str) -> Option<&'a str> {
        let part = self.path.split('/').skip_while(|part| *part != folder).nth(1);
        part.filter(|part| !part.contains(['*', '?', '[', '$']))
    }
}

/// Reads `PATH:VALUE` as grep prints it, or else takes the path from the command or, for a copy of
/// the file, from `file`.
pub fn read<'a>(section: &'a Section<'a>, file: &'a str) -> impl Iterator<Item = Attribute<'a>> {
    let whole = section.command.as_ref().map_or(file, |command| {
        let mut paths = command.steps.iter().flat_map(|step| step.args()).filter(|arg| arg.starts_with('/'));
        paths.next().filter(|_| paths.next().is_none()).map_or("", String::as_str)
    });
    section.content().map(move |line| {
        let labelled = line.trimmed().split_once(':').filter(|(path, _)| path.starts_with('/'));
        let (path, value) = labelled.unwrap_or((whole, line.trimmed()));
        Attribute { path, value: value.trim(), line }
    })
}
