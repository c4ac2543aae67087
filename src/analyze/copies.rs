//! Finds the files that are copies of others, and so are no second observation.
//!
//! Equal content is not enough, because two readings of an idle counter are equal, and so are the
//! reports of two like nodes. The names must also differ only as copying or unpacking makes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::member::Fingerprint;
use super::{Input, Source};
use crate::artifacts::layout;

/// What backups, editors and compressors add to a file's name.
const COPY_SUFFIXES: [&str; 10] =
    [".bak", ".backup", ".orig", ".copy", ".save", "~", ".gz", ".xz", ".zst", ".bz2"];

const TEXT_EXTENSIONS: [&str; 8] = [".txt", ".log", ".out", ".json", ".yaml", ".yml", ".conf", ".md"];

/// A file of one round.
pub struct File<'a> {
    pub path: &'a str,
    pub fingerprint: Fingerprint,
}

/// A file that repeats another.
pub struct Repeat<'a> {
    /// Its index among the files.
    pub index: usize,
    /// The archive or folder that was copied with it, or else its path.
    pub name: &'a str,
}

/// A path as it would be had nothing been copied or packed.
#[derive(Default)]
struct Unpacked<'a> {
    parts: Vec<&'a str>,
    /// How many parts were marked as copies.
    marks: usize,
    /// The path through the last folder or archive that is marked as a copy.
    copied_folder: Option<&'a str>,
    archive: Option<Archive<'a>>,
}

/// The innermost archive that a file is in.
struct Archive<'a> {
    path: &'a str,
    /// Its place in `parts`.
    at: usize,
    /// Whether it holds a folder of its name, which `parts` lists only once.
    has_namesake: bool,
}

/// The inputs without those that are given twice in a round, or lie in a folder that is given.
pub fn distinct_inputs(inputs: &[(u32, Input)]) -> Vec<(u32, Input)> {
    let places: Vec<Option<(u32, PathBuf)>> = inputs.iter().map(place_on_disk).collect();
    let given: BTreeSet<&(u32, PathBuf)> = places.iter().flatten().collect();
    let (mut seen, mut seen_bytes) = (BTreeSet::new(), BTreeSet::new());
    let mut distinct = Vec::new();
    for ((round, input), place) in inputs.iter().zip(&places) {
        let is_new = match (&input.source, place) {
            (_, Some((_, path))) => {
                let is_in_folder =
                    path.ancestors().skip(1).any(|folder| given.contains(&(*round, folder.to_owned())));
                seen.insert((round, path)) && !(is_in_folder && layout::is_wanted(&path.to_string_lossy()))
            }
            (Source::Bytes(bytes), None) => seen_bytes.insert((round, &input.name, bytes)),
            (Source::Path(_) | Source::Stdin, None) => true,
        };
        distinct.extend(is_new.then(|| (*round, input.clone())));
    }
    distinct
}

fn place_on_disk((round, input): &(u32, Input)) -> Option<(u32, PathBuf)> {
    let Source::Path(path) = &input.source else { return None };
    Some((*round, path.canonicalize().ok()?))
}

/// The copies among some files, which are sorted by path.
pub fn find<'a>(files: &[File<'a>]) -> Vec<Repeat<'a>> {
    let paths: Vec<Unpacked> = files.iter().map(|file| Unpacked::new(file.path)).collect();
    // Of equal files the one with the plainest path is kept, which is the one to quote.
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_key(|at| (files[*at].path.matches("!/").count(), paths[*at].marks, files[*at].path.len()));
    let mut originals: BTreeMap<(Fingerprint, &[&str]), usize> = BTreeMap::new();
    let mut loose: BTreeMap<(Fingerprint, Option<&&str>), Vec<usize>> = BTreeMap::new();
    let mut repeats = Vec::new();
    let mut if_whole: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for index in order {
        let (file, path) = (&files[index], &paths[index]);
        let namesakes = loose.entry((file.fingerprint, path.parts.last())).or_default();
        if let Some(original) = originals.get(&(file.fingerprint, &path.parts[..])) {
            match path.copied_folder.filter(|folder| !files[*original].path.starts_with(folder)) {
                Some(folder) => if_whole.entry(folder).or_default().push(index),
                None => {
                    let archive = path.archive.as_ref().map(|archive| archive.path);
                    let name = archive.filter(|archive| !files[*original].path.starts_with(archive));
                    repeats.push(Repeat { index, name: name.unwrap_or(file.path) });
                }
            }
        } else if let Some(archive) = &path.archive
            && namesakes.iter().any(|other| path.is_unpacked_as(archive, &paths[*other].parts))
            && (path.parts.len() > archive.at + 2
                || count_under(files, archive.path) > 1
                || archive.has_namesake)
        {
            if_whole.entry(archive.path).or_default().push(index);
        } else {
            originals.insert((file.fingerprint, &path.parts), index);
            namesakes.extend(path.archive.is_none().then_some(index));
        }
    }
    // `logs (1).zip` may as well be a second node's download, with some files equal to the first's.
    for (name, indexes) in if_whole {
        if indexes.len() == count_under(files, name) {
            repeats.extend(indexes.into_iter().map(|index| Repeat { index, name }));
        }
    }
    repeats
}

fn count_under(files: &[File], folder: &str) -> usize {
    let rest = &files[files.partition_point(|file| file.path < folder)..];
    rest.partition_point(|file| file.path.starts_with(folder))
}

impl<'a> Unpacked<'a> {
    fn new(path: &'a str) -> Unpacked<'a> {
        let mut unpacked = Unpacked::default();
        let mut end = 0;
        for part in path.split('/') {
            end += part.len() + 1;
            // Only a folder has a slash after it.
            let folder = path.get(..end);
            let marked = if folder.is_some() { layout::without_archive_suffix(part) } else { part };
            let (name, is_marked) = without_copy_marks(marked, folder.is_none());
            if is_marked {
                unpacked.marks += 1;
                unpacked.copied_folder = folder.or(unpacked.copied_folder);
            }
            let is_namesake = folder.is_some() && unpacked.parts.last() == Some(&name);
            if !is_namesake {
                unpacked.parts.push(name);
            } else if let Some(archive) = &mut unpacked.archive {
                archive.has_namesake |= archive.at + 1 == unpacked.parts.len();
            }
            if let Some(path) = folder.filter(|_| part.ends_with('!')) {
                unpacked.archive = Some(Archive { path, at: unpacked.parts.len() - 1, has_namesake: false });
            }
        }
        unpacked
    }

    /// Whether `other` is where this file lands if its archive is unpacked in place, or into a
    /// folder of its name anywhere below.
    fn is_unpacked_as(&self, archive: &Archive, other: &[&str]) -> bool {
        let (folder, named) = self.parts.split_at(archive.at);
        other.strip_prefix(folder).is_some_and(|rest| rest == &named[1..] || rest.ends_with(named))
    }
}

/// A name without its extension and without what file managers and browsers add to that of a copy,
/// and whether there was any such mark.
fn without_copy_marks(marked: &str, is_file: bool) -> (&str, bool) {
    let mut name = marked;
    while let Some(rest) = COPY_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)) {
        name = rest;
    }
    // Any other ending may be a part of a host's name, or a word such as `before`.
    let with_marks =
        TEXT_EXTENSIONS.iter().find_map(|end| name.strip_suffix(end).filter(|_| is_file)).unwrap_or(name);
    let mut stem = with_marks.strip_prefix("Copy of ").unwrap_or(with_marks);
    while let Some(rest) = without_last_mark(stem) {
        stem = rest;
    }
    (stem, name != marked || stem != with_marks)
}

/// Strips ` (1)`, ` (copy)`, ` - Copy`, ` copy 2` or `_copy`.
fn without_last_mark(stem: &str) -> Option<&str> {
    let bracketed = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let rest = match bracketed {
        Some((rest, mark)) if mark.parse::<u8>().is_ok() || mark.ends_with("copy") => rest,
        _ => {
            let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
            let rest = unnumbered.strip_suffix("copy").or(unnumbered.strip_suffix("Copy"))?;
            Some(rest).filter(|rest| rest.ends_with([' ', '-', '_']))?
        }
    };
    Some(rest.trim_end_matches([' ', '-', '_']))
}
