//! Objects of one name in several files: descriptions of one thing, or one for each environment.

use std::collections::BTreeSet;

use super::Placed;
use crate::artifacts::k8s::{Form, Workload};
use crate::source::FileName;

/// Stands between a workload's name and its variant's in a scope. No Kubernetes name can hold it.
const VARIANT_MARK: char = '@';

/// One description of a workload.
pub type Sighting<'a> = (&'a Workload, &'a Placed);

/// A workload, by the description that counts.
pub struct Described<'a> {
    pub workload: &'a Workload,
    /// The file of that description.
    pub file: &'a FileName,
    /// All the files that describe it.
    pub files: Vec<&'a FileName>,
    /// What tells it from the workloads of the same name in other files, such as `prod`.
    pub variant: Option<String>,
}

impl Described<'_> {
    /// Its name in a scope, such as `train` or `train@prod`.
    pub fn scope_name(&self) -> String {
        let name = &self.workload.name;
        self.variant.as_ref().map_or(name.clone(), |variant| format!("{name}{VARIANT_MARK}{variant}"))
    }
}

/// The name that the cluster has for a scope's workload, and its variant.
pub fn split_variant(name: &str) -> (&str, Option<&str>) {
    name.split_once(VARIANT_MARK).map_or((name, None), |(name, variant)| (name, Some(variant)))
}

/// The workloads that some descriptions of one name stand for. In each namespace the latest and
/// fullest description counts. Where that is a manifest yet to be applied, each file or kind that has one is a
/// workload of its own, unless the pod `has_output`: that cannot be told to be of one or another.
pub fn tell_apart<'a>(sightings: Vec<Sighting<'a>>, has_output: bool) -> Vec<Described<'a>> {
    let mut groups: Vec<Vec<Sighting>> = Vec::new();
    for sighting in sightings {
        let namespace = &sighting.0.namespace;
        match groups.iter_mut().find(|group| namespace.is_none() || group[0].0.namespace == *namespace) {
            Some(group) => group.push(sighting),
            None => groups.push(vec![sighting]),
        }
    }
    groups.iter().flat_map(|group| in_namespace(group, has_output)).collect()
}

fn in_namespace<'a>(group: &[Sighting<'a>], has_output: bool) -> Vec<Described<'a>> {
    let rank = |(workload, placed): &Sighting| (placed.round, workload.form);
    let highest = group.iter().map(rank).max();
    let mut best: Vec<Described> =
        Vec::from_iter(group.iter().filter(|one| Some(rank(one)) == highest).map(|&(workload, placed)| {
            let file = &placed.artifact.origin.file;
            Described { workload, file, files: vec![file], variant: None }
        }));
    // A patch has the name of the object that it changes, and seldom repeats its images.
    if best.iter().any(|one| is_applicable(one.workload)) {
        best.retain(|one| is_applicable(one.workload));
    }
    best.dedup_by_key(|one| (one.file, &one.workload.kind));
    if best.len() > 1 && !has_output && is_applicable(best[0].workload) {
        let variants = match best.iter().all(|one| one.file == best[0].file) {
            true => best.iter().map(|one| one.workload.kind.to_lowercase()).collect(),
            false => variant_names(&Vec::from_iter(best.iter().map(|one| &one.file[..]))),
        };
        return best
            .into_iter()
            .zip(variants)
            .map(|(one, name)| Described { variant: Some(name), ..one })
            .collect();
    }
    let files = Vec::from_iter(group.iter().map(|(_, placed)| &placed.artifact.origin.file));
    Vec::from_iter(best.into_iter().next().map(|one| Described { files, ..one }))
}

/// Whether it is a whole Kubernetes manifest that no server has rendered.
fn is_applicable(workload: &Workload) -> bool {
    workload.form == Form::Intent
        && workload.runtime.is_none()
        && workload.containers.iter().all(|container| container.image.is_some())
}

/// A different name for each of some files: from their folders if those differ, or else from their
/// names too, and without what all of them share.
fn variant_names(files: &[&str]) -> Vec<String> {
    let folders = files.iter().map(|file| file.rsplit_once('/').map_or("", |(folder, _)| folder));
    let stems = files.iter().map(|file| file.rsplit_once('.').map_or(*file, |(stem, _)| stem));
    let is_telling = |names: &Vec<String>| {
        names.iter().all(|name| !name.is_empty()) && BTreeSet::from_iter(names).len() == names.len()
    };
    let mut tried =
        [folders.collect(), stems.collect(), files.to_vec()].into_iter().map(without_shared_parts);
    tried.find(is_telling).unwrap_or_else(|| (1..=files.len()).map(|number| number.to_string()).collect())
}

/// Each path without the parts that all begin or end with, and with hyphens for its slashes.
fn without_shared_parts(paths: Vec<&str>) -> Vec<String> {
    let mut parts: Vec<Vec<&str>> = paths.iter().map(|path| path.split('/').collect()).collect();
    for _each_end in 0..2 {
        while parts.iter().all(|one| one.len() > 1 && one.last() == parts[0].last()) {
            parts.iter_mut().for_each(|one| _ = one.pop());
        }
        parts.iter_mut().for_each(|one| one.reverse());
    }
    parts.iter().map(|one| one.join("-").replace('!', "")).collect()
}

/// How many parts two paths begin with alike.
pub fn nearness(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(ours, theirs)| ours == theirs).count()
}

/// A path's first part, its first two, and so on to all of it.
pub fn beginnings(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

#[cfg(test)]
mod tests {
    use super::variant_names;

    #[test]
    fn a_variant_is_named_by_what_sets_its_file_apart() {
        assert_eq!(variant_names(&["out/dev/app/job.yaml", "out/prod/app/all.yaml"]), ["dev", "prod"]);
        assert_eq!(variant_names(&["out/dev.yaml", "out/prod.yaml"]), ["dev", "prod"]);
        assert_eq!(variant_names(&["job.yaml", "eu/prod/job.yaml"]), ["job", "eu-prod-job"]);
        assert_eq!(variant_names(&["job.json", "job.yaml"]), ["job.json", "job.yaml"]);
    }
}
