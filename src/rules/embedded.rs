//! The rule files and catalogs that `build.rs` puts into the program, and the reading of a team's.

use serde::de::DeserializeOwned;

use super::RuleError;

pub const RULES: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));
pub const CATALOGS: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/messages.rs"));
/// The outline of each of [`CATALOGS`], as MessagePack.
pub const OUTLINES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/outlines.bin"));

pub struct Embedded {
    pub path: &'static str,
    pub text: &'static str,
    /// The same content, without a rule's tests, as MessagePack.
    packed: &'static [u8],
}

impl Embedded {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Box<RuleError>> {
        rmp_serde::from_slice(self.packed).map_err(|error| {
            RuleError::at_text(
                self.path,
                self.text,
                "",
                format!("{error}; quote a number that is meant as text"),
            )
        })
    }
}

/// Parses a YAML file. An error points at its line.
pub fn parse_yaml<T: DeserializeOwned>(path: &str, text: &str) -> Result<T, Box<RuleError>> {
    serde_saphyr::from_str(text).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line() as usize);
        let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let length = text[start..].lines().next().map_or(0, str::len);
        let reason = error.without_snippet().to_string();
        RuleError::at(path, text, (start, length).into(), reason.split(" at line ").next().unwrap_or(&reason))
    })
}
