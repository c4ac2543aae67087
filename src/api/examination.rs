//! An analysis that has run, and the way from there to its report.

use std::fmt;
use std::sync::Arc;

use super::{Analysis, digest};
use crate::analyze::{Error, Examined, Plan};
use crate::assemble::changes;
use crate::model::{Letterhead, Problem, Reason, Report};
use crate::placement::{Hints, is_declared_by};
use crate::policy::{self, Gate};
use crate::rules::RuleSet;

/// All that an [`Analysis`] read and concluded. It takes far more memory than its report.
pub struct Examination {
    pub(crate) examined: Examined,
    pub(super) rules: Arc<RuleSet>,
    pub(super) analysis: Analysis,
}

impl Examination {
    pub(super) fn new(analysis: Analysis) -> Result<Examination, Error> {
        let rules = analysis.rule_set()?;
        let plan = full_plan(&analysis, &rules)?;
        let advance = |bytes| analysis.progress.iter().for_each(|progress| progress.get()(bytes));
        let examined = plan.examine(&rules, &advance)?;
        check_hints(&plan.hints, &examined)?;
        Ok(Examination { examined, rules, analysis })
    }

    /// The report, with the configuration, the baseline, redaction and the gate applied.
    pub fn report(&self) -> Report {
        let analysis = &self.analysis;
        let gate = analysis.gate.clone().unwrap_or_default();
        let mut report = self.configured();
        report.letterhead = merged(analysis.letterhead.clone(), report.letterhead);
        gate.note_absent_nodes(&mut report);
        let mut report = self.compared_and_redacted(report, &gate);
        if analysis.has_checksums {
            for (listed, (_, input)) in report.inputs.iter_mut().zip(&analysis.plan.inputs) {
                listed.sha256 = digest::sha256(input);
            }
        }
        if analysis.gate.is_some() || analysis.baseline.is_some() {
            let reasons = gate.reasons(&report);
            let too_few = reasons.iter().filter(|reason| matches!(reason, Reason::Nodes { .. }));
            report.summary.details.extend(too_few.map(ToString::to_string));
            report.gated = Some(reasons);
        }
        report
    }

    /// The damage and the limits to which input was lost. With any, a report or a comparison is partial.
    /// These are never redacted.
    pub fn losses(&self) -> Vec<Problem> {
        let lost = self.examined.ingested.problems.iter().filter(|problem| problem.partial);
        lost.map(|lost| Problem { file: lost.file.to_string(), message: lost.message.clone(), partial: true })
            .collect()
    }

    /// The report with only the configuration applied.
    pub(super) fn configured(&self) -> Report {
        let mut report = self.examined.report(&self.rules);
        self.analysis.config.0.apply(&mut report);
        report
    }

    /// Like is compared with like, so which of the two steps comes first depends on the baseline.
    fn compared_and_redacted(&self, report: Report, gate: &Gate) -> Report {
        let redacted =
            |report: &Report, baseline| crate::redact::report(report, baseline, &self.examined, &self.rules);
        match (self.analysis.redacts, self.analysis.baseline.as_deref()) {
            (false, None) => report,
            (false, Some(baseline)) => compared(report, baseline, gate),
            (true, None) => redacted(&report, None),
            (true, Some(baseline)) => {
                // A baseline that was redacted itself has the stand-ins.
                let hidden = redacted(&report, None);
                if policy::shared_names(baseline, &hidden) > policy::shared_names(baseline, &report) {
                    compared(hidden, baseline, gate)
                } else {
                    redacted(&compared(report, baseline, gate), Some(baseline))
                }
            }
        }
    }
}

impl fmt::Debug for Examination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Examination").field("inputs", &self.examined.ingested.inputs).finish_non_exhaustive()
    }
}

/// The plan of an analysis, with its declared scopes and what its configuration says.
fn full_plan(analysis: &Analysis, rules: &RuleSet) -> Result<Plan, Error> {
    let config = &analysis.config.0;
    let mut plan = Plan { thresholds: config.checked_thresholds(rules)?, ..analysis.plan.clone() };
    plan.hints.expected = config.expected_rates();
    for (path, scope) in &analysis.scopes {
        let help = || format!("correct the scope of {path}");
        let scope = scope.parse().map_err(|fault: String| Error::usage(fault, help()))?;
        plan.hints.scopes.push((path.trim_start_matches("./").trim_end_matches('/').to_owned(), scope));
    }
    Ok(plan)
}

/// A scope or a reference that names nothing is a slip, which would otherwise go unnoticed.
fn check_hints(hints: &Hints, examined: &Examined) -> Result<(), Error> {
    let is_used =
        |path: &str| examined.ingested.members.iter().any(|member| is_declared_by(&member.path, path));
    if let Some((path, _)) = hints.scopes.iter().find(|(path, _)| !is_used(path)) {
        return Err(Error::usage(
            format!("--scope names {path}, and the input has no such file or folder"),
            "`gdsdoctor facts` lists the files as they are named",
        ));
    }
    let is_node = |name: &str| examined.site.scopes.iter().any(|scope| scope.id.is_node_named(name));
    match hints.reference.as_ref().filter(|name| !is_node(name)) {
        Some(name) => Err(Error::usage(
            format!("--reference names {name}, and the input has no such node"),
            "`--format csv` lists the nodes",
        )),
        None => Ok(()),
    }
}

/// A report with what changed since a baseline, and what got worse.
fn compared(mut report: Report, baseline: &Report, gate: &Gate) -> Report {
    report.changes = Some(changes::since_baseline(baseline, &report));
    report.summary.regressions = Some(policy::regressions(baseline, &report, gate.regression_threshold()));
    report
}

/// The letterhead that was `given`, with its gaps filled from the `configured` one.
fn merged(given: Letterhead, configured: Letterhead) -> Letterhead {
    Letterhead {
        title: given.title.or(configured.title),
        client: given.client.or(configured.client),
        author: given.author.or(configured.author),
        date: given.date.or(configured.date),
        summary: given.summary.or(configured.summary),
        notes: if given.notes.is_empty() { configured.notes } else { given.notes },
    }
}
