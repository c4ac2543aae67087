//! Finds the objects that a workload refers to by name.
//!
//! A repository has a folder for each environment, with the same names in each. So of several
//! objects of one name a workload gets the one that lies nearest to it.

use std::collections::BTreeSet;

use super::variants::{beginnings, nearness};
use super::{Cluster, Observed};
use crate::artifacts::k8s::{
    Claim, ConfigMap, GpuOperator, Namespace, PersistentVolume, StorageClass, Workload,
};

impl<'a> Cluster<'a> {
    /// Of some objects the latest, and of those the nearest to a workload. One that is nearer to another
    /// variant of the workload belongs to that.
    fn nearest<F>(
        &self,
        workload: &Workload,
        objects: impl Iterator<Item = Observed<'a, F>>,
    ) -> Option<Observed<'a, F>> {
        let own = self.described(workload);
        let of_variants = self.variant_paths.get(&workload.name[..]);
        let near = |object: &Observed<F>| own.map_or(0, |own| nearness(own.file, &object.origin.file));
        let is_anothers = |object: &Observed<F>| {
            let nearer = beginnings(&object.origin.file).nth(near(object));
            of_variants.zip(nearer).is_some_and(|(paths, nearer)| paths.contains(nearer))
        };
        objects.filter(|object| !is_anothers(object)).max_by_key(|object| (object.round, near(object)))
    }

    /// A workload's claim.
    pub fn claim(&self, name: &str, workload: &Workload) -> Option<&'a Claim> {
        let claims = self.claims.get(name)?.iter().copied();
        let claims = claims.filter(|claim| is_visible(claim.namespace.as_deref(), workload));
        Some(self.nearest(workload, claims)?.model)
    }

    /// The volume that a workload's claim names.
    pub fn volume(&self, name: &str, workload: &Workload) -> Option<&'a PersistentVolume> {
        Some(self.nearest(workload, self.volumes.get(name)?.iter().copied())?.model)
    }

    /// The volume that is reserved for a workload's claim.
    pub fn volume_for(&self, claim: &str, workload: &Workload) -> Option<&'a PersistentVolume> {
        let is_its = |volume: &Observed<PersistentVolume>| {
            let reserved = volume.claim.as_ref();
            reserved.is_some_and(|(namespace, name)| name == claim && is_visible(Some(namespace), workload))
        };
        Some(self.nearest(workload, self.volumes.values().flatten().copied().filter(is_its))?.model)
    }

    /// The volumes of a class that no claim has reserved or named. A new claim of that class takes one
    /// of these before any is provisioned.
    pub fn free_volumes(&self, class: &str, workload: &Workload) -> Vec<&'a PersistentVolume> {
        let claims = self.claims.values().flatten();
        let named = BTreeSet::from_iter(claims.filter_map(|claim| Some(&claim.model.volume.as_ref()?.value)));
        let is_free = |volume: &&PersistentVolume| {
            volume.claim.is_none()
                && volume.class.as_deref() == Some(class)
                && !named.contains(&volume.name.value)
        };
        let each =
            self.volumes.values().filter_map(|namesakes| self.nearest(workload, namesakes.iter().copied()));
        each.map(|volume| volume.model).filter(is_free).collect()
    }

    /// The class of a workload's claim.
    pub fn class(&self, name: &str, workload: &Workload) -> Option<&'a StorageClass> {
        let classes = self.other.all::<StorageClass>().filter(|class| class.name.value == name);
        Some(self.nearest(workload, classes)?.model)
    }

    /// The name of the class that a claim gets which names none.
    pub fn default_class(&self, workload: &Workload) -> Option<&'a str> {
        let classes = self.other.all::<StorageClass>().filter(|class| class.is_default);
        Some(&self.nearest(workload, classes)?.model.name.value)
    }

    /// A ConfigMap that a workload mounts or takes variables from.
    pub fn config_map(&self, name: &str, workload: &Workload) -> Option<Observed<'a, ConfigMap>> {
        let maps = self.other.all::<ConfigMap>().filter(|map| map.name.value == name);
        self.nearest(workload, maps.filter(|map| is_visible(map.namespace.as_deref(), workload)))
    }

    /// The Namespace that a workload is in.
    pub fn namespace(&self, workload: &Workload) -> Option<&'a Namespace> {
        let name = workload.namespace.as_ref()?;
        let namespaces = self.other.all::<Namespace>().filter(|namespace| namespace.name.value == *name);
        Some(self.nearest(workload, namespaces)?.model)
    }

    /// The GPU Operator's policy for a workload or, without one, the last that is shown.
    pub fn policy(&self, workload: Option<&Workload>) -> Option<&'a GpuOperator> {
        let mut policies = self.few.all::<GpuOperator>().filter(|policy| !policy.is_driver_only);
        let policy = match workload {
            Some(workload) => self.nearest(workload, policies),
            None => policies.next_back(),
        };
        Some(policy?.model)
    }
}

/// Whether an object of a namespace can be a workload's. A manifest that is yet to be applied often
/// leaves its namespace out.
fn is_visible(namespace: Option<&str>, workload: &Workload) -> bool {
    namespace.zip(workload.namespace.as_deref()).is_none_or(|(its, ours)| its == ours)
}
