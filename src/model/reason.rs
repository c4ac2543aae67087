//! Why a report fails a gate. `policy::Gate` decides, and the formats for CI show it.

use std::collections::BTreeSet;
use std::fmt;

use super::{Finding, Report, fold_scopes};
use crate::rules::Severity;
use crate::verdict::Verdict;

/// Past this many rules a reason counts the rest, so that it stays a line that a person reads.
const MAX_RULES: usize = 4;

/// One reason to fail a pipeline. It displays as one line.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// There are findings that are severe enough, and that no waiver covers.
    #[non_exhaustive]
    Findings {
        /// The least severity that fails.
        least: Severity,
        /// The ids of their rules.
        rules: Vec<String>,
        /// The scope of each.
        scopes: Vec<String>,
    },
    /// Each way in which the report is worse than its baseline.
    Regressions(Vec<String>),
    /// The verdict is below the one required.
    #[non_exhaustive]
    Verdict {
        /// The least verdict that passes.
        required: Verdict,
        /// The report's verdict.
        found: Verdict,
        /// The scopes that fall short.
        scopes: Vec<String>,
    },
    /// Nodes were expected and not read.
    #[non_exhaustive]
    Nodes {
        /// How many were expected.
        expected: usize,
        /// How many of them were read.
        read: usize,
        /// The scopes of the others, where their names are known.
        absent: Vec<String>,
    },
}

impl Report {
    /// Every reason for which it fails the [`Gate`](crate::Gate) of its analysis. It passes if there is none.
    ///
    /// JSON does not record the gate. A report that had none, or that was read back, fails for each error
    /// that no waiver covers and for each regression that it lists.
    pub fn failures(&self) -> Vec<Reason> {
        self.gated.clone().unwrap_or_else(|| {
            let errors = Reason::of_findings(self, Severity::Error);
            errors.into_iter().chain(Reason::of_regressions(self)).collect()
        })
    }
}

impl Finding {
    /// Whether it is at least this severe, and no waiver covers it.
    pub(crate) fn reaches(&self, least: Severity) -> bool {
        self.waived.is_none() && self.severity <= least
    }
}

impl Reason {
    /// The reason that a report's findings give, if any reaches `least`.
    pub(crate) fn of_findings(report: &Report, least: Severity) -> Option<Reason> {
        let failing = || report.findings.iter().filter(|finding| finding.reaches(least));
        let mut seen = BTreeSet::new();
        let rules =
            Vec::from_iter(failing().map(|found| found.rule.clone()).filter(|id| seen.insert(id.clone())));
        let scopes = failing().flat_map(Finding::scopes).map(str::to_owned).collect();
        (!rules.is_empty()).then_some(Reason::Findings { least, rules, scopes })
    }

    /// The reason that a report's regressions give, if it has any.
    pub(crate) fn of_regressions(report: &Report) -> Option<Reason> {
        report.summary.regressions.clone().filter(|all| !all.is_empty()).map(Reason::Regressions)
    }

    /// The option that set this gate.
    pub(crate) fn flag(&self) -> String {
        match self {
            Reason::Findings { least, .. } => format!("--fail-on {least}"),
            Reason::Regressions(_) => "--baseline".to_owned(),
            Reason::Verdict { required, .. } => format!("--require {required}"),
            Reason::Nodes { .. } => "--expect-nodes".to_owned(),
        }
    }

    fn sentence(&self) -> String {
        let on = |scopes: &[String]| match scopes {
            [] => String::new(),
            _ => format!(" on {}", fold_scopes(scopes.iter().map(String::as_str))),
        };
        match self {
            Reason::Findings { rules, scopes, .. } => {
                let (listed, rest) = rules.split_at(rules.len().min(MAX_RULES));
                let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
                format!("Found `{}`{more}{}.", listed.join("`, `"), on(scopes))
            }
            Reason::Regressions(all) => match &all[..] {
                [first, _, ..] => format!("{} regressions. The first: {first}", all.len()),
                _ => all.concat(),
            },
            Reason::Verdict { required, found, scopes } => {
                format!("The verdict is {found}, and falls short of {required}{}.", on(scopes))
            }
            Reason::Nodes { expected, read, absent } => {
                let count = format!("Only {read} of the {expected} expected nodes could be read.");
                if absent.is_empty() {
                    return count;
                }
                format!("{count} Nothing came from {}.", fold_scopes(absent.iter().map(String::as_str)))
            }
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A name from a bundle or a baseline can hold a line feed or a terminal's escape.
        f.write_str(&self.sentence().replace(char::is_control, " "))
    }
}
