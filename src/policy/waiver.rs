//! Findings that a team has accepted.

use schemars::JsonSchema;
use serde::Deserialize;
use time::Date;
use time::macros::format_description;

use crate::model::Finding;
use crate::rules::Severity;

/// Findings that a team has accepted. They stay in the report and fail no gate, and no verdict changes.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Waiver {
    pub(super) rule: String,
    /// A scope such as `node/gpu-*`, where `*` stands for any text. Without it, every scope.
    scope: Option<String>,
    /// A finding's subject, also with `*`. Without it, every subject.
    subject: Option<String>,
    reason: String,
    /// The last day on which it holds, as `YYYY-MM-DD`.
    #[schemars(with = "Option<String>")]
    expires: Option<toml::Value>,
}

impl Waiver {
    /// Accepts every finding of the rule with this id, and their symptoms. The report gives the reason.
    pub fn new(rule: impl Into<String>, reason: impl Into<String>) -> Waiver {
        Waiver { rule: rule.into(), scope: None, subject: None, reason: reason.into(), expires: None }
    }

    /// Narrows it to a scope such as `node/gpu-*`, where `*` stands for any text.
    pub fn scope(self, pattern: impl Into<String>) -> Waiver {
        Waiver { scope: Some(pattern.into()), ..self }
    }

    /// Narrows it to the findings with a subject, also with `*`.
    pub fn subject(self, pattern: impl Into<String>) -> Waiver {
        Waiver { subject: Some(pattern.into()), ..self }
    }

    /// Sets the last day on which it holds, in UTC and as `YYYY-MM-DD`.
    pub fn expires(self, day: impl Into<String>) -> Waiver {
        Waiver { expires: Some(toml::Value::String(day.into())), ..self }
    }

    /// `None` if `expires` is not given, or is no date. TOML has dates of its own, and people also quote them.
    fn last_day(&self) -> Option<Date> {
        let text = match self.expires.as_ref()? {
            toml::Value::String(text) => text.clone(),
            toml::Value::Datetime(moment) => moment.to_string(),
            _ => return None,
        };
        let day = Date::parse(&text, format_description!("[year]-[month]-[day]"));
        day.ok().filter(|_| !text.starts_with(['+', '-']))
    }

    pub(super) fn fault(&self) -> Option<&'static str> {
        if self.reason.trim().is_empty() {
            Some("this waiver needs a reason")
        } else {
            (self.expires.is_some() && self.last_day().is_none())
                .then_some("this waiver's `expires` must be a date, written YYYY-MM-DD")
        }
    }

    /// Marks the findings that it covers, with their symptoms. Returns a complaint if it does nothing.
    pub(super) fn apply(&self, findings: &mut Vec<Finding>, today: Date) -> Option<String> {
        if let Some(day) = self.last_day().filter(|day| *day < today) {
            return Some(format!("the waiver for {} expired on {day}", self.rule));
        }
        let fits = |pattern: &Option<String>, text: &str| {
            pattern.as_ref().is_none_or(|pattern| matches(pattern, text))
        };
        let below = self.scope.as_ref().map(|pattern| format!("{pattern}/*"));
        let in_scope = |scope: &str| fits(&self.scope, scope) || fits(&below, scope);
        let is_concerned = |finding: &Finding| {
            finding.rule == self.rule || finding.explained_by.as_ref() == Some(&self.rule)
        };
        for at in (0..findings.len()).rev() {
            if is_concerned(&findings[at])
                && let Some(others) = split_off(&mut findings[at], in_scope)
            {
                findings.insert(at + 1, others);
            }
        }
        let covers = |finding: &Finding| {
            finding.rule == self.rule
                && finding.severity <= Severity::Info
                && finding.scopes().all(in_scope)
                && fits(&self.subject, finding.subject.as_deref().unwrap_or(""))
        };
        let covered: Vec<(String, Option<String>)> = findings
            .iter()
            .filter(|finding| covers(finding))
            .map(|finding| (finding.scope.clone(), finding.subject.clone()))
            .collect();
        for finding in findings {
            let is_beside = |(scope, subject): &(String, Option<String>)| {
                *scope == finding.scope
                    && (self.subject.is_none() || finding.subject.is_none() || *subject == finding.subject)
            };
            if covers(finding)
                || finding.explained_by.as_ref() == Some(&self.rule) && covered.iter().any(is_beside)
            {
                finding.waived = Some(self.reason.clone());
            }
        }
        covered.is_empty().then(|| format!("the waiver for {} matches no finding", self.rule))
    }
}

/// Where several scopes share a finding and only some are picked, leaves it those that are like its first,
/// and returns it for the others.
fn split_off(finding: &mut Finding, is_picked: impl Fn(&str) -> bool) -> Option<Finding> {
    let is_first_picked = is_picked(&finding.scope);
    let mut others = finding.also_in.extract_if(.., |scope| is_picked(scope) != is_first_picked);
    let (scope, also_in) = (others.next()?, others.collect());
    Some(Finding { scope, also_in, ..finding.clone() })
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inner = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(end));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
