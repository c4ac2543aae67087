//! Checks that a rule is well formed: complete, and with valid patterns, templates and variables.

use super::rule::describe;
use super::{ENVIRONMENT, Rule, RuleError, Severity};
use crate::artifacts::log::Pattern;
use crate::source::{LogSource, MessageSpec};

impl Rule {
    /// The checks that need neither a bundle nor the schema of facts.
    pub fn check(&self) -> Result<(), Box<RuleError>> {
        let file = &self.file;
        let require =
            |holds: bool, at: &str, reason: &str| if holds { Ok(()) } else { Err(self.error(at, reason)) };
        let is_slug = !file.id.is_empty()
            && file.id.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-');
        require(is_slug, "id:", "an id is lower-case words joined by dashes")?;
        require(self.clauses().next().is_some(), "id:", "a rule needs a clause, under `when` or `cases`")?;
        require(
            file.for_each.values().filter(|list| *list != "paths").count() < 2,
            "for_each:",
            "only one list besides `paths` is allowed",
        )?;
        for case in self.cases().iter() {
            let severity = case.severity.unwrap_or(file.severity);
            require(case.message.is_some() || file.message.is_some(), "id:", "`message` is missing")?;
            require(
                severity > Severity::Warning || case.fix.is_some() || file.fix.is_some(),
                "severity:",
                "an error or a warning needs a `fix`",
            )?;
        }
        for spec in file.messages.values() {
            check_message(spec).map_err(|(at, reason)| self.error(at, reason))?;
        }
        for text in self.templates() {
            let template =
                ENVIRONMENT.template_from_str(text).map_err(|error| self.error(text, describe(&error)))?;
            self.check_names(text, template.undeclared_variables(true))?;
        }
        for text in self.expressions() {
            let expression =
                ENVIRONMENT.compile_expression(text).map_err(|error| self.failure(text, &error))?;
            self.check_names(text, expression.undeclared_variables(true))?;
        }
        Ok(())
    }

    /// Fields below `scope` and `path` are for `engine::check`.
    fn check_names(&self, text: &str, names: impl IntoIterator<Item = String>) -> Result<(), Box<RuleError>> {
        let is_known = |name: &String| match name.split('.').collect::<Vec<_>>()[..] {
            ["log", message, ..] => self.file.messages.contains_key(message),
            ["thresholds", threshold, ..] => self.file.thresholds.contains_key(threshold),
            [root, ..] => {
                ["scope", "paths", "shown", "range"].contains(&root) || self.file.for_each.contains_key(root)
            }
            [] => true,
        };
        match names.into_iter().filter(|name| !is_known(name)).min() {
            Some(name) => Err(self.error(text, format!("`{name}` is not defined"))
                .with_help("a rule reads `scope`, `paths`, its `for_each` variables, and the `log` messages and `thresholds` that it declares")),
            None => Ok(()),
        }
    }
}

/// Checks a message's fragments and its pattern. A fault comes with the text to point at.
pub(super) fn check_message(spec: &MessageSpec) -> Result<(), (&str, String)> {
    if spec.text.is_empty() || spec.text.iter().any(|text| text.len() < 4) {
        return Err(("text:", "give at least one fragment, of four characters or more".to_owned()));
    }
    let Some(pattern) = &spec.regex else { return Ok(()) };
    if spec.from == LogSource::Mount {
        return Err((pattern, "a message from `mount` is matched by `text` alone".to_owned()));
    }
    Pattern::compile(pattern).map(drop).map_err(|error| {
        let reason = error.to_string();
        (&pattern[..], reason.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned())
    })
}
