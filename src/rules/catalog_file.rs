//! What a message catalog holds: what each line that a program can print means, and the rule that it feeds.
//! The comments on the two file types are also the descriptions in their JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::embedded::Embedded;
use super::{Condition, Effect, MessageRole, Rule, Severity};
use crate::artifacts::log::Captures;
use crate::source::{Catalogued, LogSource, MessageClass, MessageSpec, RuleText, Stage, Storage};

/// The messages of one program.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CatalogFile {
    /// The program's usual name, and after a comma the topic, if it has several files.
    pub emitter: String,
    /// The release and the files that the messages were read from.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub read: RuleText,
    /// Whether the program is an application that may call cuFile, and so a hop of the data path.
    #[serde(default)]
    pub application: bool,
    /// Who writes the messages, unless an entry says otherwise.
    pub from: LogSource,
    /// A word that each message holds, unless an entry gives another. It speeds up large logs.
    pub driver: Option<RuleText>,
    pub messages: Vec<CatalogEntry>,
}

/// One message, or several with the same meaning.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CatalogEntry {
    /// Literal fragments. The line must hold one of them.
    pub text: Vec<RuleText>,
    /// A regular expression that the message must match too. `means` and `next` can use its named
    /// groups as `{name}`. One named `file` or `device` marks that as used by cuFile.
    pub regex: Option<RuleText>,
    pub class: MessageClass,
    /// The rule that a failure, a fallback or a bypass fires.
    pub rule: Option<RuleText>,
    pub from: Option<LogSource>,
    pub driver: Option<RuleText>,
    /// When the message can be logged, which decides what makes it history.
    #[serde(default)]
    pub stage: Stage,
    /// The storage that the message shows in use.
    pub touches: Option<Storage>,
    /// Whether cuFile logs it only at INFO, DEBUG or TRACE.
    #[serde(default)]
    pub verbose: bool,
    /// Whether a process that started with no direct route logs it of any file. It is then history as
    /// soon as a start succeeds, whatever its stage.
    #[serde(default)]
    pub echoes_start: bool,
    /// The finding's severity, in place of the rule's.
    pub severity: Option<Severity>,
    /// What the finding does to the verdict, in place of the rule's effect.
    pub effect: Option<Effect>,
    /// Clauses that must all be true as well.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// The releases that print it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub versions: Option<RuleText>,
    /// The number of a `CUfileOpError`. It matches in any line that reports a failure of cuFile.
    pub code: Option<u16>,
    /// What it means, in a sentence or two. This is the finding's message.
    pub means: RuleText,
    /// What to do or to look at next, in place of the rule's fix.
    pub next: Option<RuleText>,
    /// The commands that go with `next`.
    pub run: Option<RuleText>,
    /// A line in the real format, which `gdsdoctor test` tries.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub example: RuleText,
    /// What the example needs beside it for the rule to apply.
    pub beside: Option<RuleText>,
}

/// The rule that an entry fires, and what the entry sets in place of that rule's own.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Feed {
    pub rule: RuleText,
    severity: Option<Severity>,
    effect: Option<Effect>,
}

impl Feed {
    /// Whether the finding that it gives its rule bears on the verdict.
    pub(super) fn decides(&self, rule: &Rule) -> bool {
        rule.decides_with(self.severity, self.effect)
    }
}

impl CatalogFile {
    pub(super) fn built_in(embedded: &Embedded) -> CatalogFile {
        embedded.parse().expect("a test reads every built-in catalog")
    }

    /// The program's name, without the topic.
    pub fn program(&self) -> &str {
        self.emitter.split(',').next().unwrap_or_default()
    }

    /// What the scanner looks for.
    pub(super) fn specs(&self) -> Vec<MessageSpec> {
        self.messages.iter().map(|entry| self.spec(entry)).collect()
    }

    pub(super) fn spec(&self, entry: &CatalogEntry) -> MessageSpec {
        let application = self.application.then(|| self.program().to_owned());
        MessageSpec {
            from: entry.from.unwrap_or(self.from),
            text: entry.text.clone(),
            regex: entry.regex.clone(),
            driver: entry.driver.clone().or(self.driver.clone()),
            // A test that goes direct shows nothing about an application that does not call cuFile.
            stage: if entry.class == MessageClass::Bypass { Stage::Uptime } else { entry.stage },
            touches: entry.touches,
            verbose: entry.verbose,
            echoes_start: entry.echoes_start,
            catalogued: Some(Catalogued {
                class: entry.class,
                code: entry.code,
                is_survived: entry.severity > Some(Severity::Error),
                application,
            }),
        }
    }
}

impl CatalogEntry {
    /// The severity of the finding that it gives `rule`.
    pub fn severity_in(&self, rule: &Rule) -> Severity {
        self.severity.unwrap_or(rule.file.severity)
    }

    pub(super) fn feed(&self) -> Option<Feed> {
        Some(Feed { rule: self.rule.clone()?, severity: self.severity, effect: self.effect })
    }

    /// `None` for a message that nothing has to account for.
    pub(super) fn role(&self, rule: Option<&Rule>) -> Option<MessageRole> {
        match rule {
            Some(rule) if rule.decides_with(self.severity, self.effect) => Some(MessageRole::Deciding),
            Some(_) => Some(MessageRole::Noted),
            None => (self.class == MessageClass::FollowOn || self.class.is_reported())
                .then_some(MessageRole::FollowOn),
        }
    }
}

/// A sentence of the catalog with each `{name}` replaced. One that was not captured reads `NAME`.
pub fn filled(sentence: &str, fields: &Captures) -> String {
    let mut parts = sentence.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        text += &match part.split_once('}').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => {
                fields.get(name).filter(|value| !value.is_empty()).map_or(name.to_uppercase(), String::clone)
                    + rest
            }
            None => format!("{{{part}"),
        };
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_capture_is_inserted_as_text() {
        let fields = [("file".to_owned(), "/a/{mode}".to_owned())].into_iter().collect();
        assert_eq!(
            super::filled("{file} is {mode}: `{\"a\": 1}`", &fields),
            "/a/{mode} is MODE: `{\"a\": 1}`"
        );
    }
}
