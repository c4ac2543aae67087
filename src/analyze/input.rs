//! What an analysis reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An archive, a directory or a single file.
#[derive(Debug, Clone)]
pub struct Input {
    pub(crate) name: String,
    pub(crate) source: Source,
}

#[derive(Debug, Clone)]
pub enum Source {
    Path(PathBuf),
    Bytes(Arc<[u8]>),
    Stdin,
}

impl Input {
    /// An archive, a directory or a file on disk.
    pub fn path(path: impl Into<PathBuf>) -> Input {
        let path = path.into();
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        Input { name: name.replace(char::is_control, "?"), source: Source::Path(path) }
    }

    /// An archive or a file in memory. `name` is what the report calls it.
    pub fn bytes(name: impl Into<String>, content: impl AsRef<[u8]>) -> Input {
        Input { name: name.into(), source: Source::Bytes(content.as_ref().into()) }
    }

    /// An archive or a file on standard input, which can be read only once.
    pub fn stdin() -> Input {
        Input { name: "stdin".to_owned(), source: Source::Stdin }
    }

    /// Where it is on disk, if it is.
    pub(crate) fn on_disk(&self) -> Option<&Path> {
        match &self.source {
            Source::Path(path) => Some(path),
            Source::Bytes(_) | Source::Stdin => None,
        }
    }
}
