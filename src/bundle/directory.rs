//! Walks a directory without following its links.

use std::fs::File;
use std::path::Path;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::archive::{Walker, member_name, resolve};
use crate::source::Problem;

pub fn walk(root: &Path, prefix: &str, walker: &Walker) {
    let name_of = |path: &Path| {
        let relative = path.strip_prefix(root).unwrap_or(path);
        let parts: Vec<_> = relative.iter().map(|part| part.as_encoded_bytes()).collect();
        member_name(prefix, &parts.join(&b'/'))
    };
    let mut files = Vec::new();
    let entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let name = name_of(error.path().unwrap_or(root));
                walker.report(&name, error.into_io_error().map_or(Ok(()), Err));
                continue;
            }
        };
        let (name, kind) = (name_of(entry.path()), entry.file_type());
        if let Err(error) = walker.meter.add_member() {
            walker.report(&name, Err(error));
            break;
        }
        if kind.is_symlink() {
            let target = entry.path().read_link().unwrap_or_default();
            walker.visitor.link(&name, &resolve(&name, &target.to_string_lossy()));
        } else if kind.is_dir() {
            walker.folder(&name);
        } else if !walker.visitor.wants(&name) {
            continue;
        } else if kind.is_file() {
            files.push((name, entry.into_path()));
        } else {
            // Opening a FIFO would block, and a device may never end.
            walker.visitor.problem(Problem::noted(name, "skipped: it is not a regular file"));
        }
    }
    files.par_iter().filter(|_| !walker.meter.is_tripped()).for_each(|(name, path)| match File::open(path) {
        Ok(file) => walker.file(file, name, &format!("{name}!/")),
        Err(error) => walker.report(name, Err(error)),
    });
}
