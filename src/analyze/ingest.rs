//! Reads all inputs into artifacts, in parallel, and in an order that does not depend on theirs.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::member::Fingerprint;
use super::relapse::{self, Complaint};
use super::{Error, Input, Source, copies, resent, rounds, sink};
use crate::artifacts::Concern;
use crate::artifacts::log::MessageSet;
use crate::artifacts::manifest::Manifest;
use crate::bundle::Naming;
use crate::model;
use crate::placement::{Member, Placed, ScopeId};
use crate::source::{FileName, Problem, Timestamp};

/// Called with the size of each piece of input that is read.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

#[derive(Default)]
pub struct Ingested {
    /// Sorted by round, file and line.
    pub artifacts: Vec<Placed>,
    pub members: Vec<Member>,
    pub problems: Vec<Problem>,
    pub inputs: Vec<model::Input>,
    /// Whether no file held anything but white space.
    pub is_blank: bool,
    /// What the prose of the case says is failing.
    pub concerns: BTreeSet<Concern>,
    /// Screenshots and documents that only a person can read.
    pub unreadable: BTreeSet<String>,
    /// When each mail was sent, by what the names of its members start with.
    pub(super) mails: BTreeMap<String, Timestamp>,
    pub(super) complaints: Vec<Complaint>,
    pub(super) links: Vec<(String, String)>,
    pub(super) fingerprints: BTreeMap<FileName, Fingerprint>,
}

pub fn read(inputs: &[(u32, Input)], messages: &MessageSet, progress: Progress) -> Result<Ingested, Error> {
    if inputs.is_empty() {
        return Err(Error::usage("there is no input", "give an archive, a directory or a file"));
    }
    let inputs = &copies::distinct_inputs(inputs)[..];
    let read_one = |((round, input), name): (&(u32, Input), String)| {
        let naming = Naming { name: &name, prefixed: inputs.len() > 1 };
        let mut found = sink::read(input, *round, naming, messages, progress)?;
        found.resolve_links();
        found.drop_filled_folders();
        found.inputs.push(model::Input { name, files: found.files().count(), sha256: None });
        Ok(found)
    };
    let each: Vec<Result<Ingested, Error>> =
        inputs.par_iter().zip(distinct_names(inputs)).map(read_one).collect();
    let mut each = each.into_iter();
    let mut all = each.next().transpose()?.unwrap_or_default();
    for found in each {
        let found = found?;
        all.artifacts.extend(found.artifacts);
        all.members.extend(found.members);
        all.problems.extend(found.problems);
        all.concerns.extend(found.concerns);
        all.complaints.extend(found.complaints);
        all.unreadable.extend(found.unreadable);
        all.mails.extend(found.mails);
        all.fingerprints.extend(found.fingerprints);
        all.inputs.extend(found.inputs);
        all.is_blank &= found.is_blank;
    }
    all.members.sort_by(|a, b| a.path.cmp(&b.path));
    all.drop_copies();
    all.problems.extend(resent::drop_from(
        &mut all.artifacts,
        &all.mails,
        &std::mem::take(&mut all.fingerprints),
    ));
    if relapse::is_reported(&all.complaints, &all.artifacts, &all.mails) {
        all.concerns.insert(Concern::Relapse);
    }
    all.problems.extend(rounds::assign(&mut all.artifacts, &all.mails));
    all.artifacts.sort_by(|a, b| position(a).cmp(&position(b)));
    all.problems.sort();
    all.problems.dedup();
    all.artifacts.shrink_to_fit();
    Ok(all)
}

fn position(placed: &Placed) -> (u32, &FileName, u64) {
    (placed.round, &placed.artifact.origin.file, placed.artifact.origin.first_line)
}

/// Inputs are named by their last part, unless two share it, as `gpu01/logs` and `gpu02/logs` do.
fn distinct_names(inputs: &[(u32, Input)]) -> Vec<String> {
    let names: BTreeSet<&str> = inputs.iter().map(|(_, input)| &input.name[..]).collect();
    let name = |(_, input): &(u32, Input)| match &input.source {
        Source::Path(path) if names.len() < inputs.len() => {
            path.to_string_lossy().trim_start_matches("./").trim_matches('/').replace(char::is_control, "?")
        }
        _ => input.name.clone(),
    };
    inputs.iter().map(name).collect()
}

impl Ingested {
    /// A link's target is a member of its own, and is read once. Links matter in two ways only.
    fn resolve_links(&mut self) {
        for (link, target) in std::mem::take(&mut self.links) {
            let is_outside = target.starts_with('/') || target.starts_with("..");
            if let Some(proc) = link.strip_suffix("self").filter(|folder| folder.ends_with("proc/")) {
                // Any other process may be in a container, with a mount table of its own.
                let is_foreign = |file: &str| {
                    file.strip_prefix(proc).and_then(|rest| rest.split_once('/')).is_some_and(|(pid, _)| {
                        pid.parse::<u32>().is_ok_and(|pid| pid != 1) && !target.ends_with(&format!("/{pid}"))
                    })
                };
                self.artifacts.retain(|placed| !is_foreign(&placed.artifact.origin.file));
            } else if is_outside && !link.contains("sosreport-") {
                self.problems.push(Problem::noted(
                    link,
                    "a link to a place outside the bundle, which was not followed",
                ));
            }
        }
    }

    /// A folder is a member only while nothing else shows that it was there.
    fn drop_filled_folders(&mut self) {
        self.members.sort_by(|a, b| b.path.cmp(&a.path));
        self.members.dedup_by(|folder, next| !folder.is_file() && next.path.starts_with(&*folder.path));
    }

    /// Leaves out each file that repeats another of its round.
    fn drop_copies(&mut self) {
        let mut dropped: BTreeSet<(u32, FileName)> = BTreeSet::new();
        let mut notes = Vec::new();
        let rounds: BTreeSet<u32> = self.members.iter().map(|member| member.round).collect();
        for round in rounds {
            let members: Vec<&Member> = self.files().filter(|member| member.round == round).collect();
            let files = members.iter().map(|member| copies::File {
                path: &member.path,
                fingerprint: self.fingerprints.get(&member.path).copied().unwrap_or_default(),
            });
            for repeat in copies::find(&Vec::from_iter(files)) {
                let name = repeat.name.trim_end_matches(['!', '/']);
                dropped.insert((round, members[repeat.index].path.clone()));
                notes.push(Problem::noted(name, "what it repeats of other files was counted once"));
            }
        }
        self.problems.extend(notes);
        self.artifacts
            .retain(|placed| !dropped.contains(&(placed.round, placed.artifact.origin.file.clone())));
        self.members.retain(|member| !dropped.contains(&(member.round, member.path.clone())));
    }

    fn files(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_file())
    }

    pub fn unrecognised(&self) -> Vec<String> {
        let recognised: BTreeSet<&str> =
            self.artifacts.iter().map(|placed| &*placed.artifact.origin.file).collect();
        self.files()
            .filter(|member| !recognised.contains(&*member.path))
            .map(|member| member.path.to_string())
            .collect()
    }

    /// The scope that a collector's manifest gives each file.
    pub(super) fn declared_scopes(&self) -> BTreeMap<String, ScopeId> {
        let mut declared = BTreeMap::new();
        for (placed, manifest) in
            self.artifacts.iter().filter_map(|placed| Some((placed, placed.artifact.model::<Manifest>()?)))
        {
            let folder = placed.artifact.origin.file.trim_end_matches(|c| c != '/');
            declared.extend(
                manifest
                    .files
                    .iter()
                    .filter_map(|entry| Some((format!("{folder}{}", entry.file), entry.scope.parse().ok()?))),
            );
        }
        declared
    }
}
