//! Findings that a team has accepted.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Finding;
use crate::rules::Severity;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub rule: String,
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
    /// TOML has dates of its own, and people also quote them.
    fn last_day(&self) -> Option<String> {
        Some(match self.expires.as_ref()? {
            toml::Value::String(text) => text.clone(),
            toml::Value::Datetime(moment) => moment.to_string(),
            other => other.to_string(),
        })
    }

    pub fn fault(&self) -> Option<&'static str> {
        let is_date = |text: String| {
            text.len() == 10
                && text.parse::<toml::value::Datetime>().is_ok_and(|moment| moment.date.is_some())
        };
        if self.reason.trim().is_empty() {
            Some("this waiver needs a reason")
        } else {
            (!self.last_day().is_none_or(is_date))
                .then_some("this waiver's `expires` must be a date, written YYYY-MM-DD")
        }
    }

    /// Marks the findings that it covers, with their symptoms. Returns a complaint if it does nothing.
    pub fn apply(&self, findings: &mut [Finding], today: &str) -> Option<String> {
        if let Some(day) = self.last_day().filter(|day| &day[..] < today) {
            return Some(format!("the waiver for {} expired on {day}", self.rule));
        }
        let fits = |pattern: &Option<String>, text: &str| {
            pattern.as_ref().is_none_or(|pattern| matches(pattern, text))
        };
        let in_scope = |scope: &str| {
            fits(&self.scope, scope)
                || self.scope.as_ref().is_some_and(|value| matches(&format!("{value}/*"), scope))
        };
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

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inner = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(end));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
