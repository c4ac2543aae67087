//! The rules in force: the built-in ones, and a team's own.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use minijinja::Expression;
use rayon::prelude::*;

use super::{Case, Condition, ENVIRONMENT, Effect, RuleError, RuleFile, RuleTest, Severity};
use crate::artifacts::log::MessageSet;
use crate::source::MessageId;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub struct Rule {
    pub file: RuleFile,
    /// The name of the folder that it is in, which only groups the list of rules.
    pub family: String,
    pub built_in: bool,
    pub messages: BTreeMap<String, MessageId>,
    /// The rules that it explains, directly or through others.
    pub explains: BTreeSet<String>,
    path: String,
    text: Cow<'static, str>,
    compiled: BTreeMap<String, Expression<'static, 'static>>,
}

pub struct RuleSet {
    /// Sorted by id.
    pub rules: Vec<Rule>,
    pub messages: MessageSet,
    /// For each message that a rule declares, in the order of their ids.
    roles: Vec<MessageRole>,
}

/// What a rule does with a message that it declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MessageRole {
    /// It reads the message, and can bear on the verdict.
    Deciding,
    /// It reads the message, and only reports it.
    Noted,
    /// It never reads the message, which is declared because it follows from others. Where it
    /// stands alone, nothing has explained it.
    FollowOn,
}

impl RuleSet {
    /// Loads the built-in rules and then `team`, given as path and text. A rule of `team` replaces
    /// a built-in one with the same id.
    pub fn load(team: Vec<(String, String)>) -> Result<RuleSet, Box<RuleError>> {
        let built_in: Vec<_> = BUILT_IN
            .par_iter()
            .map(|(path, text)| Rule::load((*path).to_owned(), Cow::Borrowed(text), true))
            .collect();
        let team = team.into_iter().map(|(path, text)| {
            Rule::load(path, Cow::Owned(text.trim_start_matches('\u{feff}').to_owned()), false)
        });
        let mut by_id: BTreeMap<String, Rule> = BTreeMap::new();
        for rule in built_in.into_iter().chain(team) {
            let mut rule = rule?;
            if let Some(twin) = by_id.get(&rule.file.id).filter(|twin| twin.built_in == rule.built_in) {
                return Err(rule.error(&rule.file.id, format!("{} has the same id", twin.path)));
            }
            // A copy of a built-in rule from before `hop` existed keeps its place in the picture.
            rule.file.hop = rule.file.hop.or(by_id.get(&rule.file.id).and_then(|built_in| built_in.file.hop));
            if !rule.built_in
                && by_id
                    .get(&rule.file.id)
                    .is_none_or(|replaced| replaced.file.effect != Some(Effect::Proves))
            {
                rule.give_up_proving();
            }
            by_id.insert(rule.file.id.clone(), rule);
        }
        let closures: Vec<_> =
            by_id.values().map(|rule| explained_by(rule, &by_id)).collect::<Result<_, _>>()?;
        let (mut specs, mut roles) = (Vec::new(), Vec::new());
        let mut rules: Vec<Rule> = by_id.into_values().collect();
        for (rule, explains) in rules.iter_mut().zip(closures) {
            rule.explains = explains;
            for (name, spec) in &rule.file.messages {
                rule.messages.insert(name.clone(), MessageId(MessageSet::FIRST_DECLARED + specs.len()));
                specs.push(spec.clone());
                roles.push(rule.role_of(name));
            }
        }
        Ok(RuleSet { rules, messages: MessageSet::new(specs), roles })
    }

    /// `None` for a message that no rule declares.
    pub fn role_of(&self, message: MessageId) -> Option<MessageRole> {
        self.roles.get(message.0.checked_sub(MessageSet::FIRST_DECLARED)?).copied()
    }

    pub fn find(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.file.id == id)
    }

    /// The id that a misspelt or partial one most resembles.
    pub fn closest(&self, id: &str) -> Option<&str> {
        closest(id, self.rules.iter().map(|rule| &rule.file.id[..]))
    }
}

pub(super) fn closest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let score =
        |known: &str| strsim::jaro_winkler(name, known) + if known.contains(name) { 0.3 } else { 0.0 };
    names
        .map(|known| (score(known), known))
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}

fn explained_by(rule: &Rule, all: &BTreeMap<String, Rule>) -> Result<BTreeSet<String>, Box<RuleError>> {
    if let Some(unknown) = rule.file.explains.iter().find(|id| !all.contains_key(*id)) {
        let error = rule.error(unknown, "there is no such rule");
        return Err(match closest(unknown, all.keys().map(String::as_str)) {
            Some(meant) => error.with_help(format!("did you mean `{meant}`?")),
            None => error,
        });
    }
    let mut found = BTreeSet::new();
    let mut pending: Vec<&String> = rule.file.explains.iter().collect();
    while let Some(id) = pending.pop() {
        if *id != rule.file.id && found.insert(id.clone()) {
            pending.extend(all.get(id).into_iter().flat_map(|next| &next.file.explains));
        }
    }
    Ok(found)
}

fn parse(path: &str, text: &str, end: usize) -> Result<RuleFile, Box<RuleError>> {
    serde_saphyr::from_str(&text[..end]).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line() as usize);
        let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let length = text[start..].lines().next().map_or(0, str::len);
        let reason = error.without_snippet().to_string();
        RuleError::at(path, text, (start, length).into(), reason.split(" at line ").next().unwrap_or(&reason))
    })
}

impl Rule {
    fn load(path: String, text: Cow<'static, str>, built_in: bool) -> Result<Rule, Box<RuleError>> {
        // Inline tests are most of a file, and parsing them would triple the start-up time.
        let end = text.find("\ntests:").filter(|_| built_in).map_or(text.len(), |at| at + 1);
        let mut file = parse(&path, &text, end)?;
        if file.title.is_empty() {
            file.title = file.id.replace('-', " ");
        }
        let family = path.rsplit('/').nth(1).unwrap_or("own").to_owned();
        let (messages, explains, compiled) = Default::default();
        let mut rule = Rule { file, family, built_in, messages, explains, path, text, compiled };
        let compile = |clause: &String| match ENVIRONMENT.compile_expression_owned(clause.clone()) {
            Ok(expression) => Ok((clause.clone(), expression)),
            Err(error) => Err(rule.error(clause, describe(&error))),
        };
        rule.compiled =
            rule.clauses().chain(rule.file.for_each.values()).map(compile).collect::<Result<_, _>>()?;
        // A test checks the built-in rules, which spares each run the cost.
        if !built_in {
            rule.check()?;
        }
        Ok(rule)
    }

    fn clauses(&self) -> impl Iterator<Item = &String> {
        let of_cases = self.file.cases.iter().flat_map(|case| &case.when);
        self.file.applies.iter().chain(&self.file.when).chain(of_cases).flat_map(Condition::clauses)
    }

    /// The checks that need no bundle.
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
            require(
                !spec.text.is_empty() && spec.text.iter().all(|text| text.len() > 3),
                "text:",
                "give at least one fragment, of four characters or more",
            )?;
            if let Some((pattern, Err(error))) =
                spec.regex.as_ref().map(|pattern| (pattern, MessageSet::compile(pattern)))
            {
                return Err(self.error(
                    pattern,
                    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: "),
                ));
            }
        }
        let of_cases =
            file.cases.iter().flat_map(|case| [&case.message, &case.fix, &case.run, &case.caution]);
        let templates = [
            &file.subject,
            &file.message,
            &file.basis,
            &file.who,
            &file.fix,
            &file.run,
            &file.caution,
            &file.check,
        ];
        for text in templates.into_iter().chain(of_cases).flatten() {
            let template =
                ENVIRONMENT.template_from_str(text).map_err(|error| self.error(text, describe(&error)))?;
            self.check_names(text, template.undeclared_variables(true))?;
        }
        self.compiled
            .iter()
            .try_for_each(|(text, expression)| self.check_names(text, expression.undeclared_variables(true)))
    }

    /// Fields below `scope` and `path` are checked as they are read.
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

    /// The rule's cases, or one that changes nothing.
    pub fn cases(&self) -> Cow<'_, [Case]> {
        if self.file.cases.is_empty() {
            Cow::Owned(vec![Case::default()])
        } else {
            Cow::Borrowed(&self.file.cases)
        }
    }

    /// Whether it can bear on the verdict. The other rules run afterwards, and can read it.
    pub fn decides(&self) -> bool {
        let decides =
            |severity, effect: Option<Effect>| severity == Some(Severity::Error) || effect.is_some();
        decides(Some(self.file.severity), self.file.effect)
            || self.file.cases.iter().any(|case| decides(case.severity, case.effect))
    }

    fn role_of(&self, message: &str) -> MessageRole {
        let is_read =
            [format!("log.{message}"), "log[".to_owned()].iter().any(|read| self.text.contains(read));
        match (is_read, self.decides()) {
            (false, _) => MessageRole::FollowOn,
            (true, true) => MessageRole::Deciding,
            (true, false) => MessageRole::Noted,
        }
    }

    /// Leaves the wording of a proof to the built-in rule for it, or to the rule that replaces that.
    fn give_up_proving(&mut self) {
        let effects = self.file.cases.iter_mut().map(|case| &mut case.effect).chain([&mut self.file.effect]);
        effects
            .filter(|effect| **effect == Some(Effect::Proves))
            .for_each(|effect| *effect = Some(Effect::Supports));
    }

    pub fn expression(&self, clause: &str) -> Option<&Expression<'static, 'static>> {
        self.compiled.get(clause)
    }

    pub fn is_from(&self, file: &std::path::Path) -> bool {
        !self.built_in && std::path::Path::new(&self.path) == file
    }

    pub fn tests(&self) -> Result<Vec<RuleTest>, Box<RuleError>> {
        Ok(parse(&self.path, &self.text, self.text.len())?.tests)
    }

    /// An error that points at `fragment` in the rule's file.
    pub fn error(&self, fragment: &str, reason: impl Into<String>) -> Box<RuleError> {
        RuleError::at_text(&self.path, &self.text, fragment, reason)
    }

    pub fn failure(&self, fragment: &str, error: &minijinja::Error) -> Box<RuleError> {
        self.error(fragment, describe(error))
    }

    pub fn missing_field(&self, fragment: &str, field: &str, known: &[String]) -> Box<RuleError> {
        let help = closest(field, known.iter().map(String::as_str)).map_or_else(
            || format!("the fields here are {}", known.join(", ")),
            |meant| format!("did you mean `{meant}`?"),
        );
        self.error(fragment, format!("there is no field `{field}`")).with_help(help)
    }
}

fn describe(error: &minijinja::Error) -> String {
    match error.kind() {
        minijinja::ErrorKind::OutOfFuel => "this does too much work; it may loop".to_owned(),
        kind => error.detail().map_or(kind.to_string(), |detail| format!("{kind}: {detail}")),
    }
}
