//! Holds what the customer says is failing against what was judged.

use std::collections::BTreeSet;

use super::{Intake, Judged};
use crate::artifacts::Concern;
use crate::artifacts::k8s::PodList;
use crate::artifacts::mounts::{MountTable, is_under};
use crate::model::{DataPath, Question, fold_scopes, scope_label};
use crate::placement::{ScopeId, workload_name};
use crate::verdict::{Site, Verdict};

/// Prose that names more than this is a list of something else.
const MAX_GAPS: usize = 3;

/// Something that is said to fail, and that the verdict is not about.
pub(super) enum Gap<'a> {
    /// A machine or a container from which there is no output.
    Scope(ScopeId),
    /// A folder on no mount that the bundle shows.
    Folder(&'a str),
    /// A path that was judged, and was not taken to be of interest.
    Uncounted(&'a DataPath),
    /// The containers that the case is about, and their verdict, where nothing in the bundle is worse than `ready`.
    Working(Vec<ScopeId>, Verdict),
    /// Where all was well, before the latest message said that it is not.
    Outdated(Vec<ScopeId>),
}

pub(super) fn gaps<'a>(
    intake: &Intake<'a>,
    site: &Site,
    judged: &[Judged],
    paths: &'a [DataPath],
) -> Vec<Gap<'a>> {
    let names_pod =
        intake.concerns.iter().any(|concern| matches!(concern, Concern::Pod { name: Some(_), .. }));
    let speaks_of_pod = intake.concerns.iter().any(|concern| matches!(concern, Concern::Pod { .. }));
    let gap = |concern: &'a Concern| match concern {
        Concern::Pod { name: None, .. } if names_pod => None,
        Concern::Container if speaks_of_pod => None,
        Concern::Pod { namespace, name } => {
            let name = name.as_deref().and_then(|name| running_as(name, intake)).map(str::to_owned);
            // A scope with only a namespace would read as a pod of that name.
            let namespace = namespace.clone().filter(|_| name.is_some());
            of_container(ScopeId::Pod { namespace, name, container: None }, judged)
        }
        Concern::Relapse => None,
        Concern::Container => of_container(ScopeId::Container(None), judged),
        Concern::Node(name) => of_node(name, judged),
        // A pod has mount points of its own, so its folders say nothing of a node's.
        Concern::Path(_) if speaks_of_pod && judged.iter().all(|one| !one.scope.is_container) => None,
        Concern::Path(folder) => of_folder(folder, paths, intake),
    };
    let gaps: Vec<Gap> = intake.concerns.iter().filter_map(gap).take(MAX_GAPS).collect();
    if !gaps.is_empty() {
        return gaps;
    }
    let working = working(intake, site, judged);
    let counted = || judged.iter().filter(|one| one.counts);
    if intake.concerns.contains(&Concern::Relapse)
        && counted().all(|one| one.evaluation.verdict >= Verdict::Ready)
    {
        let all = || counted().map(|one| one.scope.id.clone()).collect();
        return vec![Gap::Outdated(if let Some(Gap::Working(meant, _)) = working { meant } else { all() })];
    }
    Vec::from_iter(working)
}

/// The pod to ask about. The one that prose names may be gone, and then only a listing shows its successor.
fn running_as<'a>(said: &'a str, intake: &Intake<'a>) -> Option<&'a str> {
    let mut lists = intake.artifacts.iter().filter_map(|placed| placed.artifact.model::<PodList>());
    let is_gone = lists.clone().flat_map(|list| &list.gone).any(|name| name.value == said);
    let latest = lists.rfind(|list| !list.running.is_empty());
    let running = latest.into_iter().flat_map(|list| &list.running).map(|name| &name.value[..]);
    let of_workload = running.filter(|name| workload_name(name) == workload_name(said));
    of_workload.max_by_key(|name| *name == said).or((!is_gone).then_some(said))
}

/// Once the pod that failed is proven, the case is over, though a node or a pod that was sent for
/// comparison is only `ready`. The pods that failed are those that were replaced, and those that prose names.
fn working(intake: &Intake, site: &Site, judged: &[Judged]) -> Option<Gap<'static>> {
    let names = intake.concerns.iter().filter_map(|concern| match concern {
        Concern::Pod { name, .. } => name.as_deref(),
        _ => None,
    });
    let workloads: BTreeSet<String> =
        names.chain(site.replaced.values().filter_map(ScopeId::name)).map(workload_name).collect();
    let is_meant = |one: &&Judged| {
        one.scope.is_container
            && one.scope.id.name().is_some_and(|name| workloads.contains(&workload_name(name)))
    };
    let (meant, others): (Vec<&Judged>, Vec<_>) = judged.iter().filter(|one| one.counts).partition(is_meant);
    let worst = |scopes: &[&Judged]| scopes.iter().map(|one| one.evaluation.verdict).min();
    let verdict = worst(&meant)
        .filter(|verdict| *verdict >= Verdict::Ready && worst(&others) == Some(Verdict::Ready))?;
    Some(Gap::Working(meant.iter().map(|one| one.scope.id.clone()).collect(), verdict))
}

/// A manifest shows little of a container, but it has the names to ask with.
fn of_container(said: ScopeId, judged: &[Judged]) -> Option<Gap<'static>> {
    let may_be_it = |one: &&Judged| {
        let names = said.name().zip(one.scope.id.name());
        one.scope.is_container && names.is_none_or(|(said, seen)| workload_name(said) == workload_name(seen))
    };
    let mut known = judged.iter().filter(may_be_it);
    if known.clone().any(|one| one.scope.counts || one.evaluation.verdict == Verdict::Blocked) {
        return None;
    }
    let only = known.next().filter(|_| known.next().is_none()).map(|one| one.scope.id.clone());
    Some(Gap::Scope(only.unwrap_or(said)))
}

/// Output that names no machine may well be from the one that is meant.
fn of_node(name: &str, judged: &[Judged]) -> Option<Gap<'static>> {
    let is_it = |id: &ScopeId| id.is_node_named(name) || *id == ScopeId::Node(None);
    let is_seen = |one: &Judged| {
        is_it(&one.scope.id) && one.scope.was_read() || one.scope.node.iter().chain(one.alike).any(is_it)
    };
    (!judged.iter().any(is_seen)).then(|| Gap::Scope(ScopeId::Node(Some(name.to_owned()))))
}

fn of_folder<'a>(folder: &'a str, paths: &'a [DataPath], intake: &Intake) -> Option<Gap<'a>> {
    let holders =
        || paths.iter().filter(|path| path.target.as_ref().is_some_and(|target| is_under(folder, target)));
    if let Some(nearest) = holders().map(|path| &path.target).max() {
        let worst = holders().filter(|path| path.target == *nearest).min_by_key(|path| path.verdict)?;
        return (!worst.of_interest && worst.verdict < Verdict::Ready).then_some(Gap::Uncounted(worst));
    }
    // With the root's row there, the table is whole, and the folder is on no storage that GDS could use.
    let mut tables = intake.artifacts.iter().filter_map(|placed| placed.artifact.model::<MountTable>());
    let is_table_whole = tables.any(|table| table.mounts.iter().any(|mount| mount.target == "/"));
    let is_about_others = paths.iter().filter(|path| path.of_interest).all(|path| path.target.is_some());
    (is_about_others && !is_table_whole).then_some(Gap::Folder(folder))
}

impl Gap<'_> {
    pub(super) fn question(&self) -> Question {
        let (place, path) = match self {
            Gap::Scope(id) if id.is_node() => (format!("on {}", self.subject()), None),
            Gap::Scope(_) | Gap::Working(..) => (format!("in {}", self.subject()), None),
            Gap::Outdated(ids) if ids.iter().all(ScopeId::is_node) => {
                (format!("on {} now", self.subject()), None)
            }
            Gap::Outdated(_) => (format!("in {} now", self.subject()), None),
            Gap::Folder(_) => (format!("for {}", self.subject()), None),
            Gap::Uncounted(path) => (format!("for {}", self.subject()), Some(*path)),
        };
        Question {
            place,
            verdict: match self {
                Gap::Working(_, verdict) => *verdict,
                _ => path.map_or(Verdict::Unknown, |path| path.verdict),
            },
            cause: path.and_then(|path| path.cause.clone()),
            target: path.and_then(|path| path.target.clone()),
        }
    }

    /// For the summary, so that its verdict is not taken for the answer.
    pub(super) fn sentence(&self) -> String {
        let subject = self.subject();
        match self {
            Gap::Uncounted(path) => {
                format!(
                    "The trouble is said to be with {subject}, which is {} and is judged apart.",
                    path.verdict
                )
            }
            Gap::Working(_, verdict) => format!("The case is about {subject}, where GDS is {verdict}."),
            Gap::Outdated(_) => format!("Trouble is reported after the last output from {subject}."),
            _ => format!("The trouble is said to be with {subject}, and no output from there was read."),
        }
    }

    fn subject(&self) -> String {
        match self {
            Gap::Scope(id) => scope_label(&id.to_string()),
            Gap::Working(ids, _) | Gap::Outdated(ids) => {
                fold_scopes(Vec::from_iter(ids.iter().map(ToString::to_string)).iter().map(String::as_str))
            }
            Gap::Folder(folder) => (*folder).to_owned(),
            Gap::Uncounted(path) => path.target.clone().unwrap_or_default(),
        }
    }
}
