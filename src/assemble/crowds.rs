//! Gives the hosts of a central log that were not judged the result of one that logged the same, and says so.

use crate::model::{DataPath, Problem, Report, ScopeSummary, fold_scopes};
use crate::placement::{Crowd, ScopeId};

/// The hosts that take the result of a scope.
pub(super) fn alike<'a>(crowds: &'a [Crowd], id: &ScopeId) -> &'a [ScopeId] {
    crowds.iter().find_map(|crowd| crowd.alike.get(id)).map_or(&[], Vec::as_slice)
}

/// A scope's paths, followed by their copies for the hosts that are like it.
pub(super) fn with_paths_of(alike: &[ScopeId], mut paths: Vec<DataPath>) -> Vec<DataPath> {
    let copies = |id: &ScopeId| {
        Vec::from_iter(paths.iter().map(|path| DataPath { scope: id.to_string(), ..path.clone() }))
    };
    paths.append(&mut alike.iter().flat_map(copies).collect());
    paths
}

/// The summary of a host that is like a scope. The lists of checks are most of a report, and are not repeated.
pub(super) fn summary_like(judged: &ScopeSummary, id: &ScopeId) -> ScopeSummary {
    let (scope, like) = (id.to_string(), Some(judged.scope.clone()));
    ScopeSummary {
        scope,
        like,
        passed: Default::default(),
        not_checked: Default::default(),
        ..judged.clone()
    }
}

/// Notes how many hosts were not judged. Where some have no result, the report is partial and names them.
pub(super) fn note(report: &mut Report, crowds: &[Crowd]) {
    for Crowd { file, alike, lost } in crowds {
        let problem = |message, partial| Problem { file: file.to_string(), message, partial };
        let count = alike.values().flatten().count();
        if count > 0 {
            let message = format!(
                "{count} of the hosts or pods that it names take the result of another that logged the same \
                 messages, so their own lines are not quoted"
            );
            report.problems.push(problem(message, false));
        }
        if !lost.is_empty() {
            let names = Vec::from_iter(lost.iter().map(ToString::to_string));
            let names = fold_scopes(names.iter().map(String::as_str));
            report.summary.details.push(format!("A central log also names {names}, which were not judged."));
            report.summary.partial = true;
            let message = format!(
                "it names too many hosts or pods, so {} of them were not judged. For one of those, send its lines \
                 alone or add any other output of it",
                lost.len()
            );
            report.problems.push(problem(message, true));
        }
    }
}
