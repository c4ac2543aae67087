//! Writing a report for a terminal, for code scanning, or by a firm's own template.

use std::path::{Path, PathBuf};

use super::locate;
use crate::analyze::Error;
use crate::model::Report;
use crate::report::{self, Format, Terminal};
use crate::rules::describe;

/// Writes reports, with more choices than [`Report::render`] has.
#[derive(Debug, Clone)]
#[must_use]
pub struct Renderer {
    terminal: Terminal,
    inputs: Vec<PathBuf>,
}

impl Default for Renderer {
    fn default() -> Renderer {
        Renderer { terminal: Terminal::PLAIN, inputs: Vec::new() }
    }
}

impl Renderer {
    /// One that writes what [`Report::render`] does.
    pub fn new() -> Renderer {
        Renderer::default()
    }

    /// Sets the columns of [`Format::Text`]. Fewer than 40 count as 40.
    pub fn width(mut self, columns: usize) -> Renderer {
        self.terminal.width = columns.max(40);
        self
    }

    /// Whether [`Format::Text`] has ANSI colours.
    pub fn colour(mut self, is_coloured: bool) -> Renderer {
        self.terminal.colour = is_coloured;
        self
    }

    /// Sets the paths of all the report's inputs, so that [`Format::Sarif`] points at the files on disk.
    /// Leave it out for a redacted report: a path would bring back the names that were taken out.
    pub fn inputs(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Renderer {
        Renderer { inputs: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// Writes a report in a format.
    pub fn render(&self, report: &Report, format: Format) -> String {
        report::render(report, format, self.terminal, &|file| locate::on_disk(file, &self.inputs))
    }

    /// Writes a report by the minijinja template `source`. `name` is what an error calls it, and its
    /// extension decides how values are escaped, as in `letter.html.j2`.
    ///
    /// # Errors
    ///
    /// [`Invalid`](crate::ErrorKind::Invalid) when the template is malformed, or reads what a report lacks.
    pub fn render_template(
        &self,
        report: &Report,
        name: impl AsRef<Path>,
        source: &str,
    ) -> Result<String, Error> {
        let path = name.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        report.render_template(&format!("./{name}"), source).map_err(|error| {
            let at = error.range().filter(|range| range.end <= source.len());
            Error::in_file(path, source, at.unwrap_or_default(), describe(&error))
        })
    }
}
