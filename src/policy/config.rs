//! gdsdoctor.toml.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::waiver::Waiver;
use crate::analyze::{Error, ErrorKind};
use crate::engine::Thresholds;
use crate::model::{Finding, Letterhead, Problem, Report};
use crate::placement::ExpectedRates;
use crate::rules::{RuleSet, Severity};

const THROUGHPUT_RULE: &str = "throughput-below-expected";

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "Config")]
pub struct ConfigFile {
    /// Folders of rule files, relative to this file.
    pub rules: Vec<PathBuf>,
    pub report: Letterhead,
    /// By rule id, the author's own words on that finding.
    notes: BTreeMap<String, String>,
    /// The throughput that one node should reach: `read_gib_per_second` and `write_gib_per_second`, or a
    /// table of those under a mount point.
    expected: BTreeMap<String, Figure>,
    /// By rule id, the thresholds that the rule declares.
    thresholds: Thresholds,
    /// By rule id, the severity that its errors, warnings and notes get instead.
    severity: BTreeMap<String, Severity>,
    #[serde(rename = "waiver")]
    pub waivers: Vec<Waiver>,
    #[serde(skip)]
    source: (PathBuf, String),
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a number, or a table with read_gib_per_second or write_gib_per_second"
)]
enum Figure {
    OfAll(f64),
    OfMount(ExpectedRates),
}

impl ConfigFile {
    /// Reads the text of the file at `path`, which its rule folders are relative to.
    pub fn parse(path: &Path, text: String) -> Result<ConfigFile, Error> {
        let mut config: ConfigFile = toml::from_str(&text).map_err(|error| {
            Error::in_file(path, &text, error.span().unwrap_or_default(), error.message())
        })?;
        for folder in &mut config.rules {
            *folder = path.parent().unwrap_or(Path::new("")).join(&folder);
        }
        config.source = (path.to_owned(), text);
        for (name, figure) in &config.expected {
            match figure {
                Figure::OfAll(rate) => {
                    _ = config
                        .thresholds
                        .entry(THROUGHPUT_RULE.to_owned())
                        .or_default()
                        .insert(name.clone(), *rate)
                }
                Figure::OfMount(_) if name.starts_with('/') => {}
                Figure::OfMount(_) => {
                    return Err(
                        config.error(name, "write the mount point, as in [expected.\"/data\"]".to_owned())
                    );
                }
            }
        }
        Ok(config)
    }

    /// What one node should reach on each mount, with the figures for all others under `/`.
    pub fn expected_rates(&self) -> BTreeMap<String, ExpectedRates> {
        let of_all =
            |name: &str| self.thresholds.get(THROUGHPUT_RULE)?.get(name).copied().filter(|rate| *rate > 0.0);
        let usual = ExpectedRates {
            read_gib_per_second: of_all("read_gib_per_second"),
            write_gib_per_second: of_all("write_gib_per_second"),
        };
        let of_mounts = self.expected.iter().filter_map(|(mount, figure)| match figure {
            Figure::OfMount(rates) => Some((format!("/{}", mount.trim_matches('/')), *rates)),
            Figure::OfAll(_) => None,
        });
        [("/".to_owned(), usual)].into_iter().chain(of_mounts).collect()
    }

    fn error(&self, word: &str, reason: String) -> Error {
        let (path, text) = &self.source;
        match text.find(word) {
            Some(start) => Error::in_file(path, text, start..start + word.len(), reason),
            // A waiver that a program added stands in no file.
            None => Error::new(ErrorKind::Invalid, format!("the setting for `{word}` is not valid"), reason),
        }
    }

    /// The thresholds, once every rule and threshold that the file names is known to exist.
    pub fn checked_thresholds(&self, rules: &RuleSet) -> Result<Thresholds, Error> {
        for id in self
            .thresholds
            .keys()
            .chain(self.severity.keys())
            .chain(self.notes.keys())
            .chain(self.waivers.iter().map(|waiver| &waiver.rule))
        {
            // The settings of a rule that was set aside are for when it is mended.
            let set_aside = rules.find_set_aside(id).map(|aside| &aside.rule);
            let Some(rule) = set_aside.or(rules.find(id)) else {
                let hint =
                    rules.closest(id).map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
                return Err(self.error(id, format!("there is no such rule{hint}")));
            };
            if let Some(name) = self
                .thresholds
                .get(id)
                .into_iter()
                .flat_map(BTreeMap::keys)
                .find(|name| !rule.file.thresholds.contains_key(*name))
            {
                let known: Vec<&str> = rule.file.thresholds.keys().map(String::as_str).collect();
                return Err(self.error(
                    name,
                    format!(
                        "{id} has no such threshold; it has: {}",
                        if known.is_empty() { "none".into() } else { known.join(", ") }
                    ),
                ));
            }
        }
        match self.waivers.iter().find_map(|waiver| Some((waiver, waiver.fault()?))) {
            Some((waiver, fault)) => Err(self.error(&waiver.rule, fault.to_owned())),
            None => Ok(self.thresholds.clone()),
        }
    }

    /// Gives a report its letterhead, severities, notes and waivers. The date in UTC decides which have expired.
    pub fn apply(&self, report: &mut Report) {
        let today = time::UtcDateTime::now().date();
        report.letterhead = self.report.clone();
        // History, and findings on targets that do not decide, were lowered for a reason.
        for finding in report
            .findings
            .iter_mut()
            .filter(|finding| finding.severity <= Severity::Info && finding.note.is_none())
        {
            finding.severity = self.severity.get(&finding.rule).copied().unwrap_or(finding.severity);
        }
        for finding in &mut report.findings {
            finding.remark = self.notes.get(&finding.rule).cloned();
        }
        report.findings.sort_by_key(|finding| finding.severity);
        let file = self.source.0.file_name().unwrap_or("config".as_ref()).to_string_lossy();
        let is_tested = |mount: &str| {
            report
                .benchmarks
                .iter()
                .filter_map(|run| run.target.as_ref())
                .any(|path| Path::new(path).starts_with(mount))
        };
        let untested = self.expected.keys().filter(|mount| mount.starts_with('/') && !is_tested(mount));
        let complaints = untested.map(|mount| Problem {
            file: file.to_string(),
            message: format!("figures are expected of {mount}, and no test ran there"),
            partial: false,
        });
        report.problems.extend(Vec::from_iter(complaints));
        for waiver in &self.waivers {
            let complaint = waiver.apply(&mut report.findings, today);
            report.problems.extend(complaint.map(|message| Problem {
                file: file.to_string(),
                message,
                partial: false,
            }));
        }
        let waived: Vec<&Finding> =
            report.findings.iter().filter(|finding| finding.waived.is_some()).collect();
        if let Some(changes) = &mut report.changes {
            changes.findings.retain(|change| !waived.iter().any(|finding| change.is_about(finding)));
        }
    }
}
