//! Finds the few folders above very many, which are likely all on one mount.

use std::collections::{BTreeMap, BTreeSet};

/// So many folders side by side are not taken for mount points.
const LARGE_FAMILY: usize = 16;

/// At most `most` folders that hold all of some absolute ones. `most` is at least 1.
pub fn few_above(mut folders: BTreeSet<&str>, most: usize) -> BTreeSet<&str> {
    while folders.len() > most {
        folders = lifted(&folders);
    }
    folders
}

/// Some folders, with those of each large family replaced by their parent. Where there is no such family the
/// deepest are. That spares the few beside a crowd, such as /mnt/a and /mnt/b, which may well be two mounts.
fn lifted<'a>(folders: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let parent = |folder: &'a str| &folder[..folder.rfind('/').map_or(folder.len(), |end| end.max(1))];
    let mut families: BTreeMap<&str, usize> = BTreeMap::new();
    folders.iter().for_each(|folder| *families.entry(parent(folder)).or_default() += 1);
    families.retain(|_, size| *size >= LARGE_FAMILY);
    let depth = |folder: &str| folder.matches('/').count();
    let deepest = folders.iter().map(|folder| depth(folder)).max().filter(|_| families.is_empty());
    let is_lifted = |folder: &'a str| families.contains_key(parent(folder)) || Some(depth(folder)) == deepest;
    folders.iter().map(|folder| if is_lifted(folder) { parent(folder) } else { folder }).collect()
}
