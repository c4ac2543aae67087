//! What a file's folders say about the machine that it came from.

use std::collections::{BTreeMap, BTreeSet};

use super::documents::Documents;
use crate::source::FileName;

/// Folders that sort files by topic or by time, and so do not stand for a machine.
const TOPICS: &str = "after artifacts attachments before bench benchmark benchmarks bundle bundles case collected conf config \
    configs cuda cufile data debug diag diagnostics dmesg driver drivers etc fabric files fixed gds gdscheck gdsio gpu hosts \
    ib info k8s kernel kernel_log_files crash_files log logs lustre manifests misc mounts network new nfs nodes nvidia \
    nvidia-fs old out output outputs pci pcie pid_ pods post pre proc rdma result results run screenshots self stats storage \
    sys system test tests tmp tools usr var weka yaml day attempt try step read reads write writes";

/// A file that was seen, recognised or not, or a folder or an archive that gave no file.
#[derive(Debug, Clone)]
pub struct Member {
    pub path: FileName,
    pub round: u32,
    /// Whether `path` starts with the name of that input.
    pub prefixed: bool,
    /// Whether it is text, and neither blank nor damaged.
    pub has_content: bool,
}

impl Member {
    /// The path of a folder or an archive ends in `/`.
    pub fn is_file(&self) -> bool {
        !self.path.ends_with('/')
    }
}

/// The folders that stand for one machine or container. Empty for files at the top.
pub type FolderGroup = Vec<String>;

pub struct Folders<'a> {
    groups: BTreeMap<&'a str, FolderGroup>,
    /// Names that two different groups end in.
    shared_names: BTreeSet<String>,
}

impl<'a> Folders<'a> {
    pub fn new(members: &'a [Member]) -> Folders<'a> {
        let documents = Documents::new(members);
        let folders_of = |member: &'a Member| documents.other_folders(&member.path);
        // The folders that wrap all of a round's bundles say nothing. Lone files beside them
        // have no folder, and must not keep those from being seen as a wrapper.
        let mut wrappers: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
        let files = members.iter().filter(|member| member.is_file());
        for member in files.clone().filter(|member| !member.prefixed || !folders_of(member).is_empty()) {
            let folders = folders_of(member);
            let wrapper = wrappers.entry(member.round).or_insert_with(|| folders.clone());
            wrapper.truncate(wrapper.iter().zip(&folders).take_while(|(a, b)| a == b).count());
        }
        let group = |member: &'a Member| {
            let depth = wrappers.get(&member.round).map_or(0, Vec::len);
            (&*member.path, group_of(folders_of(member).get(depth..).unwrap_or(&[])))
        };
        let groups: BTreeMap<&str, FolderGroup> = files.map(group).collect();
        let mut names = BTreeSet::new();
        let distinct: BTreeSet<&FolderGroup> = groups.values().collect();
        let shared_names = distinct
            .into_iter()
            .filter_map(|group| group.last())
            .filter(|name| !names.insert(*name))
            .cloned()
            .collect();
        Folders { groups, shared_names }
    }

    pub fn group(&self, file: &str) -> &[String] {
        self.groups.get(file).map_or(&[], Vec::as_slice)
    }

    pub fn groups(&self) -> BTreeSet<&[String]> {
        self.groups.values().map(Vec::as_slice).collect()
    }

    /// The name for a machine that only its folder identifies.
    pub fn name(&self, group: &[String]) -> Option<String> {
        let last = group.last()?;
        Some(if self.shared_names.contains(last) { group.join("-") } else { last.clone() })
    }
}

/// The folders down to the last one that looks like a host name, or else the first that is no topic.
fn group_of(folders: &[&str]) -> FolderGroup {
    let mut named: FolderGroup = Vec::new();
    for folder in folders {
        let name = folder.trim_end_matches('!');
        let name = [".tar", ".tgz", ".zip"]
            .iter()
            .fold(name, |name, suffix| name.split(suffix).next().unwrap_or(name));
        if matches!(name, "sos_commands" | "proc" | "sys") {
            break;
        } else if !is_topic(name) && named.last().is_none_or(|last| last != name) {
            named.push(name.to_owned());
        }
    }
    let last_host = named.iter().rposition(|name| {
        name.contains(|c: char| c.is_ascii_digit()) || is_container_word(name) || is_node_word(name)
    });
    named.truncate(last_host.unwrap_or(0) + 1);
    named
}

/// Whether a name stands for a topic or a time, and not for a machine.
pub fn is_topic(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let stem = stem(&lower);
    let is_listed =
        TOPICS.contains(stem) && TOPICS.split(' ').any(|topic| topic.trim_end_matches('_') == stem);
    // `gpu` alone is a topic, and with a number it is a host.
    lower == "gpu"
        || is_listed && stem != "gpu"
        || !lower.contains(char::is_alphabetic) && !lower.contains('.')
}

/// A name without its trailing number: `gpu` for `gpu-07`.
pub fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || "-_".contains(c))
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| words.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

pub fn is_node_word(name: &str) -> bool {
    has_word(name, &["node", "host", "baremetal"])
}

pub fn is_container_word(name: &str) -> bool {
    has_word(name, &["pod", "container", "docker"])
}

/// Whether `name` stands in a file's name as a whole word, so that `gpu-1` is not in `gpu-12.txt`.
pub fn mentions(file_name: &str, name: &str) -> bool {
    file_name.match_indices(name).any(|(at, _)| {
        !file_name[..at].ends_with(char::is_alphanumeric)
            && !file_name[at + name.len()..].starts_with(char::is_alphanumeric)
    })
}
