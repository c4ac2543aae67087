//! The SHA-256 of an input, by which an audit report says what it was made from.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::analyze::{Input, Source};

fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn of_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 256 << 10]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(hasher)),
            size => hasher.update(&buffer[..size]),
        }
    }
}

/// `None` for a stream, which cannot be read again.
pub fn sha256(input: &Input) -> Option<String> {
    match &input.source {
        Source::Path(path) => of_path(path),
        Source::Bytes(bytes) => Some(hex(Sha256::new_with_prefix(bytes))),
        Source::Stdin => None,
    }
}

/// For a directory, that of what `find . -type f | LC_ALL=C sort | xargs sha256sum` prints in it.
fn of_path(path: &Path) -> Option<String> {
    if !path.is_dir() {
        return path.is_file().then(|| of_file(path).ok()).flatten();
    }
    let files = walkdir::WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let mut names: Vec<String> = files
        .filter_map(|entry| Some(entry.path().strip_prefix(path).ok()?.to_string_lossy().into_owned()))
        .collect();
    names.sort();
    let mut hasher = Sha256::new();
    for name in names {
        hasher.update(format!("{}  ./{name}\n", of_file(&path.join(&name)).ok()?));
    }
    Some(hex(hasher))
}
