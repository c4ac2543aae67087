//! What a team keeps between runs: its configuration, and its earlier reports.

use std::path::Path;

use crate::analyze::{Error, ErrorKind, read_text};
use crate::model::Report;
use crate::policy::{ConfigFile, Waiver};

/// A team's thresholds, severities, waivers, notes, letterhead and rule folders, as in `gdsdoctor.toml`.
///
/// The rules and thresholds that it names, and its waivers, are checked when an analysis loads its rules.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Config(pub(crate) ConfigFile);

impl Config {
    /// A configuration that changes nothing.
    pub fn new() -> Config {
        Config::default()
    }

    /// Reads a `gdsdoctor.toml`. Its rule folders are relative to the file.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Unreadable`] or [`ErrorKind::Invalid`].
    pub fn from_file(path: impl AsRef<Path>) -> Result<Config, Error> {
        let path = path.as_ref();
        ConfigFile::parse(path, read_text(path)?).map(Config)
    }

    /// Reads the text of a `gdsdoctor.toml`. Its rule folders are relative to the working directory.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Invalid`].
    pub fn from_toml(text: impl Into<String>) -> Result<Config, Error> {
        ConfigFile::parse(Path::new("gdsdoctor.toml"), text.into()).map(Config)
    }

    /// Adds a waiver.
    pub fn waiver(mut self, waiver: Waiver) -> Config {
        self.0.waivers.push(waiver);
        self
    }
}

impl Report {
    /// Reads a JSON report of this release or an earlier one, such as a baseline.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Unreadable`] or [`ErrorKind::Invalid`].
    pub fn from_file(path: impl AsRef<Path>) -> Result<Report, Error> {
        let path = path.as_ref();
        serde_json::from_str(&read_text(path)?).map_err(|error| {
            Error::new(
                ErrorKind::Invalid,
                format!("{} is not a JSON report of gdsdoctor (line {})", path.display(), error.line()),
                "make a baseline with `gdsdoctor analyze INPUT -o REPORT.json`",
            )
        })
    }
}
