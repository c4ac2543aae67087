//! Finds the file on disk behind a name in a report. A report names files from their input, and code
//! scanning needs them from the repository's root.

use std::path::{Path, PathBuf};

use crate::report::Whereabouts;

/// Where the report's `file` is, given all the inputs. What came from a pipe keeps its name.
pub fn on_disk(file: &str, inputs: &[PathBuf]) -> Whereabouts {
    let (outer, is_packed) = file.split_once("!/").map_or((file, false), |(archive, _)| (archive, true));
    let found = match inputs {
        // The members of a single input do not start with its name.
        [only] if only.is_file() && !only.ends_with(file) => return Whereabouts::Packed(shown(only)),
        [only] if only.join(outer).is_file() => Some(only.join(outer)),
        _ => inputs.iter().find_map(|input| under_name(input, outer)),
    };
    match found {
        Some(path) if is_packed => Whereabouts::Packed(shown(&path)),
        Some(path) => Whereabouts::File(shown(&path)),
        None => Whereabouts::as_named(file),
    }
}

/// The file of an input that `name` stands for, where that begins with the end of the input's path.
fn under_name(input: &Path, name: &str) -> Option<PathBuf> {
    if input.is_file() {
        return input.ends_with(name).then(|| input.to_owned());
    }
    let splits = name.match_indices('/').map(|(at, _)| (&name[..at], &name[at + 1..]));
    let mut paths = splits.filter(|(head, _)| input.ends_with(head)).map(|(_, rest)| input.join(rest));
    // An input such as `.` has no name to begin with.
    let unnamed = || Some(input.join(name)).filter(|path| input.file_name().is_none() && path.is_file());
    paths.find(|path| path.is_file()).or_else(unnamed)
}

/// A path from the working directory, or the absolute one for a file outside that.
fn shown(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    real.strip_prefix(here).unwrap_or(&real).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
