//! Finds the nodes whose collection gave nothing to read.
//!
//! Such a node is known only by its name: an archive, a folder or a file that stands beside those
//! of other nodes, and is named as they are.

use std::collections::{BTreeMap, BTreeSet};

use super::documents::Documents;
use super::folders::{self, Member};
use super::scope_id::{HostNames, ScopeId};
use super::{Observations, relays};
use crate::artifacts::layout::{collector_host, without_archive_suffix};
use crate::sections::may_start_command;
use crate::source::is_listed;

/// Extensions of what people add to a bundle, even under a node's name.
const ATTACHMENTS: &str = "asc bmp csv doc docx eml gif heic htm html jpeg jpg md md5 msg pdf png pptx sha1 \
    sha256 sig svg webp xls xlsx";
/// Words in the names of what people add, and of what a mail program or a splitter numbers.
const NO_MACHINES: &str = "archive attachment backup copy doc docs documents email error errors file image \
    images img mail note notes part photos pics pictures readme report reports screenshot script scripts source \
    src stderr stdout summary ticket todo";

/// A node of which nothing could be read.
pub struct FailedNode<'a> {
    pub id: ScopeId,
    /// Its archive, folder or file.
    pub path: &'a str,
}

/// What the entries of a folder that could be read stand for.
#[derive(Clone, Copy, PartialEq)]
enum Company {
    OneNode,
    Nodes,
    /// Several entries are about the same node, and none is about another.
    Topics,
}

/// An archive, a folder or a file, with all that is below it.
#[derive(Default)]
struct Entry<'a> {
    path: &'a str,
    /// Its name without an extension, in lower case.
    name: String,
    /// `None` for an archive or a folder, which people use alike.
    extension: Option<String>,
    is_archive: bool,
    nodes: BTreeSet<&'a ScopeId>,
    /// The names of the files below it.
    files: BTreeSet<&'a str>,
    is_read: bool,
    /// Whether it holds any text but the error of a command.
    has_content: bool,
    /// Whether it holds more than pictures and documents.
    has_output: bool,
}

/// `read` lists each file that gave evidence, with the nodes that it is about, and `errors` those
/// that hold only the error of a command.
pub fn failed_nodes<'a>(
    members: &'a [Member],
    read: &'a BTreeMap<&str, BTreeSet<&ScopeId>>,
    errors: &BTreeSet<&str>,
    names: &HostNames,
) -> Vec<FailedNode<'a>> {
    let mut failed = Vec::new();
    for entries in entries_by_folder(members, read, errors).values() {
        let examples: Vec<&Entry> = entries.values().filter(|entry| entry.nodes.len() == 1).collect();
        let distinct: BTreeSet<&ScopeId> =
            examples.iter().flat_map(|entry| entry.nodes.first().copied()).collect();
        let company = match (distinct.len(), examples.len()) {
            (2.., _) => Company::Nodes,
            (_, 2..) => Company::Topics,
            _ => Company::OneNode,
        };
        for entry in entries.values().filter(|entry| !entry.is_read && entry.has_output) {
            let host = collected_host(&entry.name).or_else(|| {
                let mut examples = examples.iter().filter(|example| example.extension == entry.extension);
                examples.find_map(|example| entry.host_like(example, company))
            });
            failed.extend(host.map(|host| FailedNode { id: names.node(host), path: entry.path }));
        }
    }
    failed
}

fn entries_by_folder<'a>(
    members: &'a [Member],
    read: &'a BTreeMap<&str, BTreeSet<&ScopeId>>,
    errors: &BTreeSet<&str>,
) -> BTreeMap<&'a str, BTreeMap<&'a str, Entry<'a>>> {
    let mut by_folder: BTreeMap<&str, BTreeMap<&str, Entry>> = BTreeMap::new();
    let documents = Documents::new(members);
    for member in members {
        let (path, nodes) = (&*member.path, read.get(&*member.path));
        let is_attachment = path.rsplit_once('.').is_some_and(|(_, end)| is_listed(ATTACHMENTS, end))
            || documents.is_text(path);
        let mut start = 0;
        for part in path.split('/').filter(|part| !part.is_empty()) {
            let end = start + part.len();
            let entries = by_folder.entry(path.get(..start).unwrap_or_default()).or_default();
            let entry = entries
                .entry(part)
                .or_insert_with(|| Entry::new(path.get(..end).unwrap_or(path), part, end < path.len()));
            entry.nodes.extend(nodes.into_iter().flatten());
            entry.is_read |= nodes.is_some();
            entry.has_content |= member.has_content && !errors.contains(path);
            entry.files.extend(path.rsplit('/').next().filter(|name| !name.is_empty()));
            entry.has_output |=
                !is_attachment && !path.get(..=end).is_some_and(|folder| documents.has(folder));
            start = end + 1;
        }
    }
    by_folder
}

impl<'a> Entry<'a> {
    fn new(path: &'a str, part: &str, is_folder: bool) -> Entry<'a> {
        let part = part.to_ascii_lowercase();
        let unpacked = without_archive_suffix(&part);
        let is_archive = unpacked.len() < part.trim_end_matches('!').len();
        let (name, extension) = match unpacked.trim_end_matches(".gz").rsplit_once('.') {
            _ if is_archive || is_folder && !part.ends_with('!') => (unpacked, None),
            Some((name, extension)) => (name, Some(extension.to_owned())),
            None => (unpacked, Some(String::new()).filter(|_| !is_folder)),
        };
        Entry { path, name: name.to_owned(), extension, is_archive, ..Entry::default() }
    }

    /// The host that this entry stands for, if it is named like `example`, which is about one node.
    fn host_like(&self, example: &Entry, company: Company) -> Option<&str> {
        let known = example.nodes.first()?.name();
        match known.and_then(|known| Some((known, around(&example.name, known)?))) {
            Some((known, (before, after))) => {
                let host = self.between(before, after)?;
                let has_pattern = !before.is_empty() || !after.is_empty();
                let is_likely = may_be_host(host)
                    && (is_numbered(host) == is_numbered(known) || self.is_archive)
                    && self.is_failure(example, company, has_pattern);
                (is_numbered_alike(host, known) || is_likely).then_some(host)
            }
            // `node1.zip` need not be named after the host in it.
            None => {
                let is_in_series = is_numbered_alike(&self.name, &example.name)
                    && match (&self.extension, company) {
                        (_, Company::Topics) => false,
                        (Some(_), _) => company == Company::Nodes && !self.has_content,
                        (None, Company::Nodes) => true,
                        (None, Company::OneNode) => {
                            self.is_archive || folders::is_node_word(&self.name) || known.is_none()
                        }
                    };
                let is_in_set =
                    company == Company::Nodes && self.is_archive && example.is_archive && !self.has_content;
                ((is_in_series || is_in_set) && may_be_host(&self.name)).then_some(&self.name)
            }
        }
    }

    /// The part of its name between two others. The second is often the time, so digits may differ.
    fn between(&self, before: &str, after: &str) -> Option<&str> {
        let rest = self.name.strip_prefix(before)?;
        let (host, end) = rest.split_at_checked(rest.len().checked_sub(after.len())?)?;
        without_digits(end).eq(without_digits(after)).then_some(host)
    }

    /// Whether it looks like a failed collection. Where hosts have no numbers any word could be one,
    /// so its name is not enough.
    fn is_failure(&self, example: &Entry, company: Company, has_pattern: bool) -> bool {
        let has_like_files = self.extension.is_none() && !self.files.is_disjoint(&example.files);
        match company {
            Company::Topics => false,
            Company::OneNode => !self.has_content && (has_pattern || self.is_archive) || has_like_files,
            Company::Nodes => !self.has_content || has_pattern || has_like_files,
        }
    }
}

/// What stands before and after a host in a name, if it is there as a whole word.
fn around<'a>(name: &'a str, host: &str) -> Option<(&'a str, &'a str)> {
    name.split_once(host).filter(|_| folders::mentions(name, host))
}

fn without_digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_ascii_digit())
}

fn is_numbered(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_digit())
}

/// Whether two names differ only in their numbers, as `r1n07` and `r2n11` do.
fn is_numbered_alike(name: &str, other: &str) -> bool {
    is_numbered(name) && is_numbered(other) && without_digits(name).eq(without_digits(other))
}

fn may_be_host(name: &str) -> bool {
    let is_valid = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let mut words = name.split(|c: char| !c.is_alphabetic());
    is_valid
        && !folders::is_topic(name)
        && !folders::is_container_word(name)
        && !words.any(|word| is_listed(NO_MACHINES, word) || may_start_command(word))
}

/// The host in the name that a collector gave its archive.
fn collected_host(name: &str) -> Option<&str> {
    let dated = name.strip_prefix("gdsdoctor-").and_then(|rest| rest.rsplit_once('-'));
    let dated = dated.filter(|(_, date)| date.len() == 14 && date.bytes().all(|byte| byte.is_ascii_digit()));
    dated.map(|(host, _)| host).or_else(|| collector_host(name))
}

/// The nodes of a fleet that gave their name and nothing more, as a session does that broke off at its start.
pub fn broken_off(scopes: &BTreeMap<ScopeId, Observations>) -> Vec<ScopeId> {
    /// Beside fewer like nodes, it may be the one that a session was started from.
    const MIN_PEERS: usize = 3;
    let is_bare = |local: &Observations| local.placed().iter().all(|placed| relays::is_incidental(placed));
    let nodes = scopes.iter().filter(|(id, _)| id.is_node());
    let (bare, read): (Vec<_>, Vec<_>) = nodes.partition(|(_, local)| is_bare(local));
    let mut peers: BTreeMap<&str, usize> = BTreeMap::new();
    read.iter()
        .filter_map(|(id, _)| id.name())
        .for_each(|name| *peers.entry(folders::stem(name)).or_default() += 1);
    let has_peers =
        |id: &ScopeId| id.name().and_then(|name| peers.get(folders::stem(name))) >= Some(&MIN_PEERS);
    bare.into_iter()
        .filter(|(id, local)| local.has_output() && has_peers(id))
        .map(|(id, _)| id.clone())
        .collect()
}
