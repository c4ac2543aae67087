//! Finds each artifact's scope.
//!
//! First each artifact is placed by what it, or its path, states. The rest follow their file,
//! then their folder, and join a known scope only where nothing suggests a second machine.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::cluster::Cluster;
use super::folders::{self, Folders, Member};
use super::pasted::{self, Correction};
use super::scope_id::HostNames;
use super::{Hints, Placed, ScopeId, names, namesakes, relays, siblings, volumes};
use crate::artifacts::Format;
use crate::artifacts::gds::Gdscheck;
use crate::artifacts::host::{DeviceListing, FailedCommand, Modules, Uname};
use crate::artifacts::layout::collector_host;
use crate::artifacts::mounts::{MountFailure, MountTable, is_under};
use crate::sections::{Place, PodRef, is_stock_name};
use crate::source::ArtifactKind;

/// Artifacts of which one machine has one, so that a second suggests another machine.
const SINGULAR: [ArtifactKind; 5] =
    [Gdscheck::KIND, Uname::KIND, DeviceListing::KIND, Modules::KIND, MountTable::KIND];

/// How a scope was identified.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    Declared,
    Collector,
    Command,
    HostName,
    PodManifest,
    Folder,
    /// Prose that calls it another machine.
    Caption,
    /// Nothing named a machine, so the file was put with the only one there is.
    Assumed,
    /// Some output is of several machines that nothing tells apart, and was put with none.
    Mixed,
}

pub struct Homes {
    pub homes: Vec<Option<ScopeId>>,
    pub clues: BTreeSet<Clue>,
    /// Nodes that were meant to be collected, whether or not anything came of it.
    pub expected: BTreeSet<ScopeId>,
    pub names: HostNames,
}

struct Placer<'a> {
    cluster: &'a Cluster<'a>,
    folders: Folders<'a>,
    names: HostNames,
    hints: &'a Hints,
    /// The hosts that uname names, by collector folder and by file and task.
    unames: BTreeMap<(&'a str, Option<&'a Place>), &'a str>,
    pods_by_group: BTreeMap<Vec<String>, BTreeSet<ScopeId>>,
    hosts_by_pattern: BTreeMap<&'a str, &'a str>,
    /// The host names whose mount table shows them to be containers.
    containers: BTreeSet<&'a str>,
    /// The machine of each file in which a host has the same stock name as another.
    namesakes: BTreeMap<&'a str, String>,
}

pub fn place(artifacts: &[Placed], members: &[Member], cluster: &Cluster, hints: &Hints) -> Homes {
    let placer = Placer::new(artifacts, members, cluster, hints);
    let relays = relays::find(artifacts);
    let mut corrections = pasted::corrections(artifacts);
    pasted::mark_quoted_rows(artifacts, &mut corrections, |host| relays.contains(host));
    pasted::mark_titled_hosts(artifacts, &mut corrections);
    pasted::mark_other_machines(artifacts, &mut corrections);
    let is_on_relay = |placed: &Placed| {
        placed.host().is_some_and(|host| relays.contains(host)) && !pasted::is_fragment(placed)
    };
    // A host that is not named as a jump host may be the node that the loose files are from.
    let is_local = |at: usize, placed: &Placed| {
        let is_set_aside =
            matches!(corrections[at], Some(Correction::Mixed | Correction::Quoted | Correction::Other(_)))
                || is_on_relay(placed) && placed.host().is_some_and(relays::has_relay_name);
        !placed.artifact.info.site_wide && !is_set_aside && !is_refused_query(placed, hints)
    };
    let stated =
        |(at, placed)| is_local(at, placed).then(|| placer.stated(placed, corrections[at])).flatten();
    let mut found: Vec<Option<(ScopeId, Clue)>> = artifacts.par_iter().enumerate().map(stated).collect();
    let mut by_file: BTreeMap<&str, BTreeSet<ScopeId>> = BTreeMap::new();
    let mut by_group: BTreeMap<&[String], BTreeSet<ScopeId>> = BTreeMap::new();
    let mut held: BTreeSet<(ScopeId, ArtifactKind)> = BTreeSet::new();
    for (placed, (home, _)) in
        artifacts.iter().zip(&found).filter_map(|(placed, home)| Some((placed, home.as_ref()?)))
    {
        let file = &*placed.artifact.origin.file;
        by_file.entry(file).or_default().insert(home.clone());
        by_group.entry(placer.folders.group(file)).or_default().insert(home.clone());
        held.insert((home.clone(), placed.artifact.info.kind()));
    }
    let mut at_top = Vec::new();
    for (at, placed) in artifacts.iter().enumerate().filter(|(at, placed)| is_local(*at, placed)) {
        if found[at].is_none() {
            found[at] = placer.inferred(placed, &by_file, &by_group, &held);
        }
        match &found[at] {
            Some((home, _)) => drop(held.insert((home.clone(), placed.artifact.info.kind()))),
            None => at_top.push(at),
        }
    }
    // Rounds come in order, so a later round's loose files can follow the first round's.
    let mut known: BTreeSet<ScopeId> = held.iter().map(|(home, _)| home.clone()).collect();
    for round in at_top.chunk_by(|a, b| artifacts[*a].round == artifacts[*b].round) {
        let home = home_for_loose(round.iter().map(|at| &artifacts[*at]), &known, &held);
        round.iter().for_each(|at| found[*at] = Some((home.clone(), Clue::Assumed)));
        known.insert(home);
    }
    relays::vacate(artifacts, &mut found, is_on_relay);
    for (home, correction) in found.iter_mut().zip(&corrections) {
        if let Some(Correction::Other(name)) = correction {
            *home = Some((placer.names.node(name), Clue::Caption));
        }
    }
    let mut expected = placer.failed_siblings(&known, &by_group);
    expected.extend(unread_nodes(artifacts, members, &mut found, &placer.names));
    for (placed, home) in artifacts.iter().zip(&mut found) {
        // This comes last, so that the rest of a node's journal does not follow its line to a pod.
        if let Some(failure) = placed.artifact.model::<MountFailure>() {
            *home = home.take().and_then(|(id, clue)| Some((volumes::home_of(failure, id, cluster)?, clue)));
        }
        let is_failure = placed.artifact.model::<FailedCommand>().is_some();
        // In a cluster dump, any pod's log may end in an error.
        home.take_if(|(home, clue)| {
            is_failure && !home.is_node() && *clue != Clue::Command && cluster.workload(home).is_none()
        });
        expected.extend(
            home.iter()
                .filter(|(home, clue)| home.is_node() && (is_failure || *clue == Clue::Collector))
                .map(|(home, _)| home.clone()),
        );
    }
    let mut clues: BTreeSet<Clue> = found.iter().flatten().map(|(_, clue)| *clue).collect();
    if pasted::hides_evidence(artifacts, &corrections) {
        expected.insert(ScopeId::for_mixed(&known));
        clues.insert(Clue::Mixed);
    }
    Homes {
        homes: found.into_iter().map(|home| Some(home?.0)).collect(),
        clues,
        expected,
        names: placer.names,
    }
}

/// Whether the collector asked the cluster for an object and was refused. That is no sign of a machine.
fn is_refused_query(placed: &Placed, hints: &Hints) -> bool {
    let origin = &placed.artifact.origin;
    placed.artifact.model::<FailedCommand>().is_some()
        && origin.collected_at.is_some()
        && !hints.collected.contains_key(&*origin.file)
}

/// The nodes that only the name of an unread archive, folder or file shows. An error that such a
/// file holds in place of output moves to its node.
fn unread_nodes(
    artifacts: &[Placed],
    members: &[Member],
    found: &mut [Option<(ScopeId, Clue)>],
    names: &HostNames,
) -> Vec<ScopeId> {
    let mut read: BTreeMap<&str, BTreeSet<&ScopeId>> = BTreeMap::new();
    let mut stray_errors = Vec::new();
    for (at, (placed, home)) in artifacts.iter().zip(&*found).enumerate() {
        let file = &*placed.artifact.origin.file;
        if placed.artifact.model::<FailedCommand>().is_some() && matches!(home, Some((_, Clue::Assumed))) {
            stray_errors.push((at, file));
        } else {
            read.entry(file).or_default().extend(home.iter().map(|(id, _)| id).filter(|id| id.is_node()));
        }
    }
    let known: BTreeSet<&ScopeId> = read.values().flatten().copied().collect();
    let errors = stray_errors.iter().map(|(_, file)| *file).collect();
    let mut failed = siblings::failed_nodes(members, &read, &errors, names);
    failed.retain(|node| !known.contains(&node.id));
    let node_of = |file| Some(failed.iter().find(|node| is_under(file, node.path))?.id.clone());
    let moved = Vec::from_iter(stray_errors.into_iter().filter_map(|(at, file)| Some((at, node_of(file)?))));
    let nodes = failed.into_iter().map(|node| node.id).collect();
    for (at, node) in moved {
        found[at] = Some((node, Clue::Folder));
    }
    nodes
}

/// The scope for files that nothing places.
fn home_for_loose<'a>(
    mut loose: impl Iterator<Item = &'a Placed>,
    known: &BTreeSet<ScopeId>,
    held: &BTreeSet<(ScopeId, ArtifactKind)>,
) -> ScopeId {
    let nodes: Vec<&ScopeId> = known.iter().filter(|id| id.is_node()).collect();
    let only = match (&nodes[..], known.len()) {
        ([only], _) => *only,
        ([], 1) => known.first().unwrap_or(&ScopeId::Node(None)),
        _ => return ScopeId::Node(None),
    };
    // A second report of one node is likelier than a second node. Beside a container it is not.
    let collides = |placed: &Placed| {
        placed.round == 0
            && SINGULAR.contains(&placed.artifact.info.kind())
            && held.contains(&(only.clone(), placed.artifact.info.kind()))
    };
    if !only.is_node() && loose.any(collides) { ScopeId::Node(None) } else { only.clone() }
}

/// Whether `--scope` with this file or folder covers `file`. It may leave out leading folders.
pub fn is_declared_by(file: &str, path: &str) -> bool {
    format!("/{}/", file.replace("!/", "/")).contains(&format!("/{}/", path.replace("!/", "/")))
}

/// The host name under which a mount table was printed, if its root is a container's image. Nodes
/// that boot from the network have an overlay too, and not in a container runtime's folder.
fn container_posing_as_host(placed: &Placed) -> Option<&str> {
    let Some(Place::Host(host)) = &placed.artifact.origin.place else { return None };
    let root = placed.artifact.model::<MountTable>()?.mounts.iter().find(|mount| mount.target == "/")?;
    let layers = root.options.get("lowerdir")?;
    ["/docker/", "/containerd/", "/containers/"].iter().any(|folder| layers.contains(folder)).then_some(host)
}

fn collector_folder(file: &str) -> Option<(&str, &str)> {
    let ends = file.match_indices('/').map(|(at, _)| at).chain([file.len()]);
    ends.filter_map(|end| Some((&file[..end], collector_host(file[..end].rsplit('/').next()?)?))).next_back()
}

impl<'a> Placer<'a> {
    fn new(
        artifacts: &'a [Placed],
        members: &'a [Member],
        cluster: &'a Cluster<'a>,
        hints: &'a Hints,
    ) -> Placer<'a> {
        let folders = Folders::new(members);
        let (mut names, mut unames) = (HostNames::default(), BTreeMap::new());
        for placed in artifacts {
            let origin = &placed.artifact.origin;
            if let Some(Place::Host(host)) = &origin.place {
                names.learn(host);
            }
            if let Some(host) = placed.artifact.model::<Uname>().and_then(|uname| uname.host.as_ref()) {
                names.learn(host);
                unames.insert((&*origin.file, origin.place.as_ref()), &host.value[..]);
                unames.extend(
                    collector_folder(&origin.file).map(|(folder, _)| ((folder, None), &host.value[..])),
                );
            }
        }
        cluster.node_names().for_each(|name| names.learn(name));
        let mut pods_by_group: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (file, id) in cluster.manifests() {
            pods_by_group.entry(folders.group(file).to_vec()).or_default().insert(id);
        }
        let hosts_by_pattern = names::hosts_by_pattern(members);
        let containers = artifacts.iter().filter_map(container_posing_as_host).collect();
        let namesakes = namesakes::by_file(artifacts, &folders);
        Placer {
            cluster,
            folders,
            names,
            hints,
            unames,
            pods_by_group,
            hosts_by_pattern,
            containers,
            namesakes,
        }
    }

    /// A host name may also be a pod's, because that is what a pod calls itself.
    fn host(&self, name: &str) -> ScopeId {
        match self.cluster.named(name) {
            Some(id) => id,
            None if names::is_replica(name) => {
                ScopeId::Pod { namespace: None, name: Some(name.to_owned()), container: None }
            }
            None if self.containers.contains(name) => ScopeId::Container(Some(name.to_owned())),
            None => self.names.node(name),
        }
    }

    /// The host that a file calls `name`.
    fn host_in(&self, name: &str, file: &str) -> ScopeId {
        let own_name = self.namesakes.get(file).filter(|_| is_stock_name(name));
        own_name.map_or_else(|| self.host(name), |own_name| self.names.node(own_name))
    }

    fn pod(&self, pod: &PodRef) -> ScopeId {
        self.cluster.resolve(pod, &self.names)
    }

    /// The scope that the user, a collector, a command or the artifact itself states.
    fn stated(&self, placed: &Placed, correction: Option<Correction>) -> Option<(ScopeId, Clue)> {
        let origin = &placed.artifact.origin;
        let file = &*origin.file;
        let given = self
            .hints
            .scopes
            .iter()
            .filter(|(path, _)| is_declared_by(file, path))
            .max_by_key(|(path, _)| path.len());
        if let Some(id) = given.map(|(_, id)| id).or(self.hints.collected.get(file)) {
            return Some((self.told_apart(self.cluster.complete(id, &self.names), file), Clue::Declared));
        }
        if let Some((folder, host)) = collector_folder(file) {
            let host = self.host(self.unames.get(&(folder, None)).unwrap_or(&host));
            return Some((self.told_apart(host, file), Clue::Collector));
        }
        let uname = self.unames.get(&(file, origin.place.as_ref()));
        match correction {
            Some(Correction::Host(host)) => return Some((self.host_in(host, file), Clue::HostName)),
            Some(Correction::Container(name)) => {
                return Some((ScopeId::Container(Some(name.into())), Clue::Command));
            }
            _ => {}
        }
        match &origin.place {
            Some(Place::Pod(pod)) => Some((self.pod(pod), Clue::Command)),
            Some(Place::Container { name, .. }) => {
                Some((self.cluster.complete(&ScopeId::Container(name.clone()), &self.names), Clue::Command))
            }
            Some(Place::Host(host)) => Some((self.host_in(host, file), Clue::HostName)),
            Some(Place::Task(task)) if uname.is_none() => {
                Some((ScopeId::Node(Some(format!("task-{task}"))), Clue::Command))
            }
            _ => self.in_pod_folder(file).map(|id| (id, Clue::PodManifest)).or_else(|| {
                let named = placed.artifact.model::<Uname>().and_then(|uname| uname.host.as_deref());
                Some((self.host_in(named.map(String::as_str).or(uname.copied())?, file), Clue::HostName))
            }),
        }
    }

    /// Any number of machines can be called localhost, and then only their archives' names differ.
    fn told_apart(&self, id: ScopeId, file: &str) -> ScopeId {
        let is_nameless = id.is_node()
            && id.name().is_some_and(|name| {
                name.starts_with("localhost") || is_stock_name(name) && self.namesakes.contains_key(file)
            });
        match self.folders.name(self.folders.group(file)) {
            Some(archive) if is_nameless && collector_host(&archive).is_none() => self.names.node(&archive),
            _ => id,
        }
    }

    /// The pod whose name is in the path, or whose manifest is the only one in the folder.
    fn in_pod_folder(&self, file: &str) -> Option<ScopeId> {
        let name = file.rsplit('/').next()?;
        let named = self.cluster.in_path(file, &self.names);
        let pods = self.pods_by_group.get(self.folders.group(file));
        named
            .or_else(|| pods.filter(|pods| pods.len() == 1 && !folders::is_node_word(name))?.first().cloned())
    }

    /// The scope of an artifact that states none, unless it lies loose at the top.
    fn inferred(
        &self,
        placed: &Placed,
        by_file: &BTreeMap<&str, BTreeSet<ScopeId>>,
        by_group: &BTreeMap<&[String], BTreeSet<ScopeId>>,
        held: &BTreeSet<(ScopeId, ArtifactKind)>,
    ) -> Option<(ScopeId, Clue)> {
        let (file, kind) = (&*placed.artifact.origin.file, placed.artifact.info.kind());
        let (name, group) = (file.rsplit('/').next()?, self.folders.group(file));
        let only =
            |scopes: Option<&BTreeSet<ScopeId>>| scopes.filter(|scopes| scopes.len() == 1)?.first().cloned();
        let fits =
            |id: &ScopeId| id.is_node() || !SINGULAR.contains(&kind) || !held.contains(&(id.clone(), kind));
        let neighbours = by_group.get(group);
        let by_name = || {
            neighbours?
                .iter()
                .find(|id| id.name().is_some_and(|value| folders::mentions(name, value)))
                .cloned()
        };
        if let Some(id) = only(by_file.get(file)).filter(fits).or_else(by_name) {
            return Some((id, Clue::HostName));
        } else if let Some(host) = names::host_in_name(name).or(self.hosts_by_pattern.get(file).copied()) {
            return Some((self.names.node(host), Clue::HostName));
        } else if folders::is_container_word(name)
            && !neighbours.is_some_and(|ids| ids.iter().any(|id| !id.is_node()))
        {
            return Some((ScopeId::Container(None), Clue::Folder));
        }
        let folder = self.folders.name(group)?;
        let id = only(neighbours).filter(fits).unwrap_or_else(|| match folder.to_ascii_lowercase() {
            lower if lower.contains("pod") && folders::is_container_word(&lower) => {
                ScopeId::Pod { namespace: None, name: Some(folder), container: None }
            }
            lower if folders::is_container_word(&lower) => ScopeId::Container(Some(folder)),
            lower if matches!(&lower[..], "node" | "host") => ScopeId::Node(None),
            _ => self.host(&folder),
        });
        Some((id, Clue::Folder))
    }

    /// Folders that are named like those of other nodes and gave nothing that could be read.
    fn failed_siblings(
        &self,
        known: &BTreeSet<ScopeId>,
        by_group: &BTreeMap<&[String], BTreeSet<ScopeId>>,
    ) -> BTreeSet<ScopeId> {
        let numbered = |name: &&str| folders::stem(name).len() < name.len();
        let stems: BTreeSet<&str> = known
            .iter()
            .filter(|id| id.is_node())
            .filter_map(ScopeId::name)
            .filter(numbered)
            .map(folders::stem)
            .collect();
        let groups = self.folders.groups().into_iter().filter(|group| !by_group.contains_key(group));
        let names = groups.filter_map(|group| self.folders.name(group));
        let node = |name: String| match collector_host(&name) {
            Some(host) => Some(self.names.node(host)),
            None => stems.contains(folders::stem(&name.to_ascii_lowercase())).then(|| self.names.node(&name)),
        };
        names.filter_map(node).collect()
    }
}
