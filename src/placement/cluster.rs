//! The objects that describe a cluster rather than one machine, indexed for look-up.

use std::collections::{BTreeMap, BTreeSet};

use super::observations::{Observations, Observed};
use super::scope_id::HostNames;
use super::variants::{self, Described, Sighting, nearness, split_variant};
use super::{Placed, ScopeId};
use crate::artifacts::Format;
use crate::artifacts::k8s::{
    Claim, ClusterNode, ConfigMap, Container, ContainerLaunch, Form, Namespace, NetworkOperator, OperatorLog,
    PersistentVolume, PodDescription, Rejection, Scc, StorageClass, Workload,
};
use crate::sections::{Place, PodRef};

const SIDECAR: &str = "nvidia-fs-ctr";

/// The objects of which a large dump holds thousands are indexed by name.
#[derive(Default)]
pub struct Cluster<'a> {
    /// Site-wide artifacts of the kinds that are few: policies, SCCs, arrays and switches.
    pub few: Observations<'a>,
    /// ConfigMaps, Namespaces and StorageClasses, which are rarely looked up.
    pub other: Observations<'a>,
    workloads: BTreeMap<&'a str, Vec<Described<'a>>>,
    /// For each name that has variants, their files and the folders above those.
    pub(super) variant_paths: BTreeMap<&'a str, BTreeSet<&'a str>>,
    pub(super) claims: BTreeMap<&'a str, Vec<Observed<'a, Claim>>>,
    pub(super) volumes: BTreeMap<&'a str, Vec<Observed<'a, PersistentVolume>>>,
    pub nodes: BTreeMap<&'a str, &'a ClusterNode>,
    pub rejections: BTreeMap<&'a str, Vec<&'a Rejection>>,
    /// The rendered pods of each controller.
    pub pods_of: BTreeMap<&'a str, usize>,
    /// Whether anything shows an SCC. CRI-O does not show OpenShift, since other clusters run it too.
    pub is_openshift: bool,
    /// nvidia-fs-ctr containers that are not running, with their pods.
    pub failing_sidecars: Vec<(&'a Workload, &'a Container)>,
}

impl<'a> Cluster<'a> {
    pub fn new(artifacts: &'a [Placed]) -> Cluster<'a> {
        let mut cluster = Cluster::default();
        let mut sightings: BTreeMap<&str, Vec<Sighting>> = BTreeMap::new();
        for placed in artifacts.iter().filter(|placed| placed.artifact.info.site_wide) {
            let artifact = &placed.artifact;
            let described = artifact.model::<PodDescription>().map(|pod| &pod.0);
            if let Some(workload) = artifact
                .model::<Workload>()
                .or(described)
                .or(artifact.model::<ContainerLaunch>().map(|run| &run.0))
            {
                sightings.entry(&workload.name).or_default().push((workload, placed));
            } else if let Some(claim) = placed.observed::<Claim>() {
                cluster.claims.entry(&claim.model.name).or_default().push(claim);
            } else if let Some(volume) = placed.observed::<PersistentVolume>() {
                cluster.volumes.entry(&volume.model.name).or_default().push(volume);
            } else if let Some(node) = artifact.model::<ClusterNode>() {
                cluster.nodes.insert(&node.name, node);
            } else if let Some(rejection) = artifact.model::<Rejection>() {
                cluster.rejections.entry(&rejection.name).or_default().push(rejection);
            } else if [ConfigMap::KIND, Namespace::KIND, StorageClass::KIND].contains(&artifact.info.kind()) {
                cluster.other.push(placed);
            } else {
                cluster.few.push(placed);
            }
        }
        cluster.add_workloads(sightings, artifacts);
        let workloads: Vec<&Workload> = cluster.all_workloads().collect();
        cluster.is_openshift = cluster.few.has::<Scc>()
            || workloads.iter().any(|workload| workload.scc.is_some())
            || cluster.rejections.values().flatten().any(|rejection| rejection.by == "SCC");
        for workload in workloads {
            if let Some(owner) = workload.owner.as_deref().filter(|_| workload.kind == "Pod") {
                *cluster.pods_of.entry(owner).or_default() += 1;
                // A Deployment's pods are owned by a ReplicaSet that is named after it.
                *cluster
                    .pods_of
                    .entry(owner.rsplit_once('-').map_or(owner, |(deployment, _)| deployment))
                    .or_default() += 1;
            }
            let failing = workload
                .containers
                .iter()
                .find(|container| container.name == SIDECAR && container.trouble.is_some());
            cluster.failing_sidecars.extend(failing.map(|container| (workload, container)));
        }
        cluster
    }

    /// Indexes the workloads, given all the descriptions of each name.
    fn add_workloads(&mut self, sightings: BTreeMap<&'a str, Vec<Sighting<'a>>>, artifacts: &[Placed]) {
        let local = artifacts.iter().filter(|placed| !placed.artifact.info.site_wide);
        let with_output: BTreeSet<&str> = local
            .filter_map(|placed| match placed.artifact.origin.place.as_ref()? {
                Place::Pod(pod) => Some(&pod.name[..]),
                Place::Host(host) => Some(&host[..]),
                _ => None,
            })
            .collect();
        for (name, sightings) in sightings {
            let described = variants::tell_apart(sightings, with_output.contains(name));
            for variant in described.iter().filter(|one| one.variant.is_some()) {
                self.variant_paths.entry(name).or_default().extend(variants::beginnings(variant.file));
            }
            self.workloads.insert(name, described);
        }
    }

    pub(super) fn namesakes(&self, name: &str) -> &[Described<'a>] {
        self.workloads.get(name).map_or(&[], Vec::as_slice)
    }

    /// The entry of one of this cluster's own workloads.
    pub(super) fn described(&self, workload: &Workload) -> Option<&Described<'a>> {
        self.namesakes(&workload.name).iter().find(|known| std::ptr::eq(known.workload, workload))
    }

    pub(super) fn all_workloads(&self) -> impl Iterator<Item = &'a Workload> {
        self.workloads.values().flatten().map(|described| described.workload)
    }

    /// Whether any pod or container is described, other than the operators' own.
    pub fn has_workloads(&self) -> bool {
        self.all_workloads().any(|workload| !Workload::is_infrastructure(&workload.name))
    }

    pub(super) fn find(&self, namespace: Option<&str>, name: &str) -> Option<&'a Workload> {
        let (name, variant) = split_variant(name);
        let namesakes = self.namesakes(name).iter();
        let workloads = namesakes.filter(|known| variant.is_none() || known.variant.as_deref() == variant);
        let fitting = workloads.map(|known| known.workload).filter(|workload| {
            namespace.is_none() || workload.namespace.is_none() || workload.namespace.as_deref() == namespace
        });
        fitting.min_by_key(|workload| workload.namespace.as_deref() != namespace)
    }

    pub fn workload(&self, id: &ScopeId) -> Option<&'a Workload> {
        match id {
            ScopeId::Node(_) => None,
            ScopeId::Pod { namespace, name, .. } => {
                self.find(namespace.as_deref(), name.as_deref().unwrap_or(""))
            }
            ScopeId::Container(name) => self.find(None, name.as_deref().unwrap_or("")),
        }
    }

    /// The scope of one of a workload's containers: the named one, or else the one with the GPU.
    pub(super) fn scope(&self, workload: &Workload, container: Option<&str>) -> ScopeId {
        let non_empty = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        let main = workload
            .containers
            .iter()
            .find(|container| workload.uses_gpu(container))
            .or(workload.containers.first());
        match workload.runtime {
            Some(_) => ScopeId::Container(non_empty(&workload.name)),
            None => ScopeId::Pod {
                namespace: workload.namespace.clone(),
                name: non_empty(
                    &self.described(workload).map_or(workload.name.clone(), Described::scope_name),
                ),
                container: container.or(main.map(|main| &main.name[..])).and_then(non_empty),
            },
        }
    }

    /// The scope for output from a pod. The operators' own pods see their node.
    pub fn resolve(&self, pod: &PodRef, names: &HostNames) -> ScopeId {
        match self.find(pod.namespace.as_deref(), &pod.name) {
            found if Workload::is_infrastructure(&pod.name) => {
                found.and_then(|pod| pod.node.as_ref()).map_or(ScopeId::Node(None), |node| names.node(node))
            }
            Some(workload) => self.scope(workload, pod.container.as_deref()),
            None => ScopeId::Pod {
                namespace: pod.namespace.clone(),
                name: Some(pod.name.clone()),
                container: pod.container.clone(),
            },
        }
    }

    /// Fills in the parts of a scope's name that the manifests know.
    pub fn complete(&self, id: &ScopeId, names: &HostNames) -> ScopeId {
        match id.clone() {
            ScopeId::Node(Some(name)) => names.node(&name),
            ScopeId::Pod { namespace, name: Some(name), container } => {
                self.resolve(&PodRef { namespace, name, container }, names)
            }
            ScopeId::Container(Some(name)) => {
                let is_it = |workload: &&Workload| {
                    workload.runtime.is_some()
                        && name.len() == 12
                        && workload.uid.as_ref().is_some_and(|id| id.starts_with(&name))
                };
                self.all_workloads().find(is_it).map_or(id.clone(), |workload| self.scope(workload, None))
            }
            other => other,
        }
    }

    /// The pod that has exactly this name.
    pub fn named(&self, name: &str) -> Option<ScopeId> {
        self.find(None, name)
            .filter(|workload| workload.kind == "Pod" && !Workload::is_infrastructure(name))
            .map(|pod| self.scope(pod, None))
    }

    /// The pod whose name is a folder of `file`, or begins its name.
    pub fn in_path(&self, file: &str, names: &HostNames) -> Option<ScopeId> {
        let parts: Vec<&str> = file.split('/').collect();
        let last = parts.last()?.trim_start_matches("gpu_operand_pod_");
        let beginnings = last.rmatch_indices(['.', '-', '_']).map(|(at, _)| &last[..at]);
        let candidates = beginnings.chain(parts.iter().rev().skip(1).copied());
        let namesakes =
            candidates.filter(|name| !name.is_empty()).find_map(|name| self.workloads.get(name))?;
        let is_in_path =
            |text: &str| parts.iter().any(|part| *part == text || part.strip_suffix(".log") == Some(text));
        let in_namespace =
            namesakes.iter().find(|pod| pod.workload.namespace.as_deref().is_some_and(is_in_path));
        let variants = namesakes.iter().filter(|pod| pod.variant.is_some());
        let nearest = variants.max_by_key(|pod| nearness(pod.file, file));
        let described = nearest.or(in_namespace).or(namesakes.first())?;
        let pod = described.workload;
        let container =
            pod.containers.iter().map(|container| container.name.clone()).find(|name| is_in_path(name));
        Some(self.resolve(
            &PodRef { namespace: pod.namespace.clone(), name: described.scope_name(), container },
            names,
        ))
    }

    /// The files that describe a single workload's pod or container, each with its scope.
    pub fn manifests(&self) -> impl Iterator<Item = (&'a str, ScopeId)> {
        let is_pod = |workload: &Workload| {
            workload.kind == "Pod" || workload.runtime.is_some() && workload.form == Form::Rendered
        };
        let pods = self.workloads.values().flatten().filter(move |known| {
            is_pod(known.workload) && !Workload::is_infrastructure(&known.workload.name)
        });
        pods.flat_map(move |known| {
            known.files.iter().map(move |file| (&***file, self.scope(known.workload, None)))
        })
    }

    pub fn node_names(&self) -> impl Iterator<Item = &'a str> {
        let of_pods = self.workloads.values().flatten().filter_map(|known| known.workload.node.as_deref());
        self.nodes.keys().copied().chain(of_pods.map(String::as_str))
    }

    /// The scopes that manifests alone establish: GPU containers, refused pods and failing sidecars.
    pub fn scopes(&self, names: &HostNames) -> Vec<ScopeId> {
        let all = self.all_workloads();
        let is_alone = self.workloads.len() == 1;
        let mut scopes = Vec::new();
        // A controller whose pods are here adds nothing to them.
        for workload in
            all.filter(|workload| workload.kind == "Pod" || !self.pods_of.contains_key(&workload.name[..]))
        {
            let with_gpu: Vec<_> =
                workload.containers.iter().filter(|container| workload.uses_gpu(container)).collect();
            scopes.extend(with_gpu.iter().map(|container| self.scope(workload, Some(&container.name))));
            scopes.extend(
                (with_gpu.is_empty() && is_alone && !Workload::is_infrastructure(&workload.name))
                    .then(|| self.scope(workload, None)),
            );
        }
        // In a dump with other workloads, a refusal counts only for one that is known to use a GPU.
        let unexplained =
            self.rejections.values().flatten().filter(|refused| {
                self.workloads.len() < 10 && !self.workloads.contains_key(&refused.name[..])
            });
        scopes.extend(unexplained.map(|refused| ScopeId::Pod {
            namespace: refused.namespace.clone(),
            name: Some(refused.name.clone()),
            container: None,
        }));
        scopes.extend(
            self.failing_sidecars
                .iter()
                .map(|(pod, _)| pod.node.as_ref().map_or(ScopeId::Node(None), |node| names.node(node))),
        );
        scopes
    }

    pub fn network_operator(&self) -> Option<&'a NetworkOperator> {
        self.few.all::<NetworkOperator>().next_back().map(|policy| policy.model)
    }

    pub fn operator_logs(&self) -> impl DoubleEndedIterator<Item = &'a OperatorLog> {
        self.few.all::<OperatorLog>().map(|log| log.model)
    }

    pub fn scc(&self, name: &str) -> Option<&'a Scc> {
        self.few.all::<Scc>().rfind(|scc| scc.name.value == name).map(|scc| scc.model)
    }
}
