//! Dotted version numbers. As text, 2.9.1 would sort after 2.17.0.

use std::fmt;

use serde::{Serialize, Serializer};

/// A version as it was written, with its numeric parts.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    parts: Vec<u32>,
    text: String,
}

impl Version {
    /// Reads the version that `text` starts with, such as `v25.3.2` or the old `2:3:18`.
    pub fn parse(text: &str) -> Option<Version> {
        let text = text.trim_start().trim_start_matches('v');
        let end = text.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ':');
        let text = text[..end.unwrap_or(text.len())].trim_end_matches(['.', ':']).replace(':', ".");
        let parts = text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        Some(Version { parts, text })
    }

    /// Whether this is certainly older. `2.26` is not older than `2.26.6`: it may be that version.
    pub fn is_older_than(&self, other: &Version) -> bool {
        let shared = self.parts.len().min(other.parts.len());
        self.parts[..shared] < other.parts[..shared]
    }

    pub fn is_before(&self, parts: &[u32]) -> bool {
        self.is_older_than(&Version { parts: parts.to_vec(), text: String::new() })
    }

    /// The number of parts that were written.
    pub fn precision(&self) -> usize {
        self.parts.len()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn compares_by_number_and_only_as_far_as_written() {
        let older = |a, b| Version::parse(a).unwrap().is_older_than(&Version::parse(b).unwrap());
        assert!(older("2.9.1", "2.17.0"));
        assert!(older("2:3:18", "2.12"));
        assert!(!older("2.26", "2.26.6"));
        assert_eq!(Version::parse("unknown"), None);
    }
}
