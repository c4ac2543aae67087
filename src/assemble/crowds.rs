//! Says which hosts of a central log were not judged, so that no reader takes the count of nodes for all of them.

use crate::model::{Problem, Report, fold_scopes};
use crate::placement::Crowd;

/// Names them in the summary. Where some logged what no judged host did, the report is partial.
pub(super) fn note(report: &mut Report, crowds: &[Crowd]) {
    for Crowd { file, hosts, is_represented } in crowds {
        let names = Vec::from_iter(hosts.iter().map(ToString::to_string));
        let names = fold_scopes(names.iter().map(String::as_str));
        let alike = match is_represented {
            true => "Each logged the same messages as one that was.",
            false => "Some logged other messages than those that were.",
        };
        report
            .summary
            .details
            .push(format!("A central log also names {names}, which were not judged. {alike}"));
        report.summary.partial |= !is_represented;
        report.problems.push(Problem {
            file: file.to_string(),
            message: format!(
                "it names too many hosts or pods, so {} of them were not judged. For one of those, send its lines alone \
                 or add any other output of it",
                hosts.len()
            ),
            partial: !is_represented,
        });
    }
}
