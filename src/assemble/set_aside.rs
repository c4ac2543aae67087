//! Shows a team's rules that were not run, so that no reader takes their silence for a pass.

use crate::model::{Problem, Report};
use crate::rules::{RuleSet, SetAside};

/// Gives the fault of each as a problem, and names all in the summary.
pub(super) fn note(report: &mut Report, rules: &RuleSet) {
    for SetAside { rule, fault } in &rules.set_aside {
        let id = &rule.file.id;
        let instead = if rules.find(id).is_some() { "; the built-in rule ran in its place" } else { "" };
        report.problems.push(Problem {
            file: rule.file_name().into_owned(),
            message: format!("the rule `{id}` was not checked: {}{instead}", fault.reason()),
            partial: false,
        });
    }
    let ids: Vec<&str> = rules.set_aside.iter().map(|aside| &aside.rule.file.id[..]).collect();
    let sentence = match ids[..] {
        [] => return,
        [id] => format!("The team's rule `{id}` is broken, and was not checked."),
        _ => format!("The team's rules `{}` are broken, and were not checked.", ids.join("`, `")),
    };
    report.summary.details.push(sentence);
}
