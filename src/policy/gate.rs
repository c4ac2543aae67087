//! The one decision of whether a report fails a pipeline.
//!
//! Invariant: the exit code is 1 exactly when [`Gate::reasons`] gives a reason, and JUnit fails
//! exactly those.

use super::host_list;
use super::nodes::ExpectedNodes;
use crate::analyze::Error;
use crate::model::{Reason, Report};
use crate::rules::Severity;
use crate::verdict::Verdict;

/// What a pipeline demands of a report. [`Report::failures`] gives the outcome.
#[derive(Debug, Clone)]
#[must_use]
pub struct Gate {
    fail_on: Option<Severity>,
    require: Option<Verdict>,
    nodes: Option<ExpectedNodes>,
}

impl Default for Gate {
    fn default() -> Gate {
        Gate { fail_on: Some(Severity::Error), require: None, nodes: None }
    }
}

impl Gate {
    /// A gate that fails on an error that no waiver covers, or with a baseline on a regression.
    pub fn new() -> Gate {
        Gate::default()
    }

    /// Sets the least severity that fails. With `None`, neither a finding nor a regression does.
    pub fn fail_on(self, least: impl Into<Option<Severity>>) -> Gate {
        Gate { fail_on: least.into(), ..self }
    }

    /// Fails unless every path of interest has at least this verdict. Waivers and a baseline excuse nothing.
    pub fn require(self, least: Verdict) -> Gate {
        Gate { require: Some(least), ..self }
    }

    /// Fails unless at least so many nodes were read. It replaces a list of hosts.
    pub fn expect_nodes(self, count: usize) -> Gate {
        Gate { nodes: Some(ExpectedNodes::Count(count)), ..self }
    }

    /// Fails unless each host was read, of a list such as `gpu-[01-48],login` or the text of a host file.
    /// It replaces a count of nodes.
    ///
    /// # Errors
    ///
    /// [`Usage`](crate::ErrorKind::Usage) when the text is no such list.
    pub fn expect_hosts(self, list: &str) -> Result<Gate, Error> {
        let hosts = host_list::expand(list).map_err(|fault| {
            Error::usage(fault.to_string(), "give hosts such as 'gpu-[01-48],login', or a host on each line")
        })?;
        Ok(Gate { nodes: Some(ExpectedNodes::hosts(&hosts)), ..self })
    }

    /// The least severity of a new finding that is a regression. Any new warning is one, although a
    /// warning alone does not fail a plain run.
    pub(crate) fn regression_threshold(&self) -> Option<Severity> {
        self.fail_on.map(|_| Severity::Warning)
    }

    /// Records the expected nodes that sent nothing. It compares names, so it goes before redaction.
    pub(crate) fn note_absent_nodes(&self, report: &mut Report) {
        report.absent_nodes = self.nodes.as_ref().map(|nodes| nodes.absent_from(report)).unwrap_or_default();
    }

    /// Every reason for which a report fails, in the names that the report has. One that was compared
    /// with a baseline fails for its regressions, and not for its findings.
    pub(crate) fn reasons(&self, report: &Report) -> Vec<Reason> {
        let findings = self.fail_on.and_then(|least| match report.summary.regressions {
            Some(_) => Reason::of_regressions(report),
            None => Reason::of_findings(report, least),
        });
        let verdict = self.require.and_then(|required| shortfall(report, required));
        let nodes = self.nodes.as_ref().and_then(|nodes| nodes.shortfall(report));
        [findings, verdict, nodes].into_iter().flatten().collect()
    }
}

/// The reason that a verdict below `required` gives.
fn shortfall(report: &Report, required: Verdict) -> Option<Reason> {
    let found = report.summary.verdict;
    let short = report.scopes.iter().filter(|scope| scope.counts && scope.verdict < required);
    let scopes = short.map(|scope| scope.scope.clone()).collect();
    (found < required).then_some(Reason::Verdict { required, found, scopes })
}
