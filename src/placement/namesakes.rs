//! Tells apart machines that have the same stock name, such as `ubuntu`, by where their files are.

use std::collections::{BTreeMap, BTreeSet};

use super::folders::{self, Folders};
use super::{Placed, names};
use crate::artifacts::host::Uname;
use crate::artifacts::layout::collector_host;
use crate::sections::{has_machine_word, is_stock_name};

/// The name for the machine of each file, where a round has a stock name in several folders or in
/// several files that are named after machines.
pub fn by_file<'a>(artifacts: &'a [Placed], folders: &Folders) -> BTreeMap<&'a str, String> {
    let mut files = BTreeMap::new();
    let mut labels: BTreeMap<(u32, &str), BTreeSet<String>> = BTreeMap::new();
    for placed in artifacts {
        let named = placed.artifact.model::<Uname>().and_then(|uname| Some(&uname.host.as_ref()?.value[..]));
        if let Some(host) = placed.host().or(named).filter(|host| is_stock_name(host)) {
            let file = &*placed.artifact.origin.file;
            let label = files.entry(file).or_insert_with(|| label(file, folders));
            labels
                .entry((placed.round, host.split('.').next().unwrap_or(host)))
                .or_default()
                .extend(label.clone());
        }
    }
    let machines: BTreeSet<String> =
        labels.into_values().filter(|labels| labels.len() > 1).flatten().collect();
    // A later round may have only one of the folders, which then looks like a wrapper.
    let in_path = |file: &str| file.split('/').find(|part| machines.contains(*part)).map(str::to_owned);
    let machine = |(file, label): (&'a str, Option<String>)| {
        Some((file, label.filter(|label| machines.contains(label)).or_else(|| in_path(file))?))
    };
    files.into_iter().filter_map(machine).collect()
}

/// The name of a file's folder, or else the machine in its own name, as in `nodeB.txt`.
fn label(file: &str, folders: &Folders) -> Option<String> {
    let name = file.rsplit('/').next()?;
    let stem = name.split('.').next()?;
    let is_lettered = stem.char_indices().next_back().is_some_and(|(at, _)| {
        ["node", "host", "server", "machine"].contains(&stem[..at].trim_end_matches(['-', '_']))
    });
    let in_name = || names::host_in_name(name).or((is_lettered && !folders::is_topic(stem)).then_some(stem));
    // A collector names its folder after the host and the time, so two may be of one machine.
    let folder = folders.name(folders.group(file)).filter(|folder| collector_host(folder).is_none());
    folder
        .filter(|folder| !folders::is_container_word(folder) || has_machine_word(folder))
        .or_else(|| in_name().map(str::to_owned))
}
