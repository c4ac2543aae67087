//! One rule, read from its file and compiled.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use minijinja::{Expression, Value};

use super::embedded::{Embedded, parse_yaml};
use super::language::TEMPLATES;
use super::{Case, Condition, ENVIRONMENT, Effect, RuleError, RuleFile, Severity, plain, suggestion};
use crate::source::MessageId;

pub struct Rule {
    pub file: Box<RuleFile>,
    /// The name of the folder that it is in, which only groups the list of rules.
    pub family: String,
    pub built_in: bool,
    pub messages: BTreeMap<String, MessageId>,
    /// The ids of the rules that it explains, directly or through others. [`RuleSet::explains`](super::RuleSet::explains)
    /// fills it.
    pub(super) explained: OnceLock<BTreeSet<String>>,
    /// Whether the catalog has a message for it that bears on the verdict.
    pub(super) is_fed_decisively: bool,
    pub(super) path: String,
    text: Cow<'static, str>,
    /// Its [`Rule::expressions`], each compiled when it is first needed. Most rules stop at their first clause.
    compiled: Vec<Compiled>,
}

/// An expression is kept from its second use on. Each takes 8 KiB however short it is, and a small bundle
/// uses hundreds of them once, for which fresh memory costs more than compiling does.
#[derive(Default)]
struct Compiled {
    was_used: AtomicBool,
    expression: OnceLock<Box<Expression<'static, 'static>>>,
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

impl Rule {
    /// A test checks the built-in rules, which spares each run the cost.
    pub(super) fn built_in(embedded: &Embedded) -> Result<Rule, Box<RuleError>> {
        Ok(Rule::new(embedded.parse()?, embedded.path.to_owned(), Cow::Borrowed(embedded.text), true))
    }

    pub(super) fn of_team(path: String, text: String) -> Result<Rule, Box<RuleError>> {
        let rule = Rule::new(parse_yaml(&path, &text)?, path, Cow::Owned(text), false);
        rule.check()?;
        Ok(rule)
    }

    fn new(mut file: Box<RuleFile>, path: String, text: Cow<'static, str>, built_in: bool) -> Rule {
        if file.title.is_empty() {
            file.title = file.id.replace('-', " ");
        }
        let family = path.rsplit('/').nth(1).unwrap_or("own").to_owned();
        let (messages, explained, compiled) = Default::default();
        let mut rule = Rule {
            file,
            family,
            built_in,
            messages,
            explained,
            is_fed_decisively: false,
            path,
            text,
            compiled,
        };
        rule.compiled = rule.expressions().map(|_| Compiled::default()).collect();
        rule
    }

    /// Its clauses, and the lists that it repeats over.
    pub(super) fn expressions(&self) -> impl Iterator<Item = &String> {
        self.clauses().chain(self.file.for_each.values())
    }

    /// A team's rule with the id `probe`, from the fields that a test cares about.
    #[cfg(test)]
    pub fn probe(fields: &str) -> Rule {
        let text = format!("id: probe\nseverity: info\nwhy: A test needs it.\nmessage: Found.\n{fields}");
        Rule::of_team("team/probe.yaml".to_owned(), text).unwrap()
    }

    /// Every expression under `applies`, `when` and `cases`.
    pub fn clauses(&self) -> impl Iterator<Item = &String> {
        let of_cases = self.file.cases.iter().flat_map(|case| &case.when);
        self.file.applies.iter().chain(&self.file.when).chain(of_cases).flat_map(Condition::clauses)
    }

    /// Every field that is a template, with those of the cases.
    pub fn templates(&self) -> impl Iterator<Item = &str> {
        let RuleFile { subject, target, message, basis, who, fix, run, caution, check, cases, .. } =
            &*self.file;
        let of_cases =
            cases.iter().flat_map(|case| [&case.message, &case.fix, &case.run, &case.caution, &case.check]);
        let all =
            [subject, target, message, basis, who, fix, run, caution, check].into_iter().chain(of_cases);
        all.filter_map(Option::as_deref).chain(cases.iter().filter_map(|case| case.title.as_deref()))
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
        self.is_fed_decisively
            || self.decides_with(None, None)
            || self.file.cases.iter().any(|case| self.decides_with(case.severity, case.effect))
    }

    /// Whether its finding bears on the verdict, given what a case or a catalog's entry sets in place of its own.
    pub(super) fn decides_with(&self, severity: Option<Severity>, effect: Option<Effect>) -> bool {
        severity.unwrap_or(self.file.severity) == Severity::Error || effect.or(self.file.effect).is_some()
    }

    /// Whether it names any other rule under `explains`.
    pub fn explains_any(&self) -> bool {
        self.file.explains.iter().any(|id| *id != self.file.id)
    }

    pub(super) fn role_of(&self, message: &str) -> MessageRole {
        let is_read = self.text.contains(&format!("log.{message}")) || self.text.contains("log[");
        match (is_read, self.decides()) {
            (false, _) => MessageRole::FollowOn,
            (true, true) => MessageRole::Deciding,
            (true, false) => MessageRole::Noted,
        }
    }

    /// Leaves the wording of a proof to the built-in rule for it, or to the rule that replaces that.
    pub(super) fn give_up_proving(&mut self) {
        let effects = self.file.cases.iter_mut().map(|case| &mut case.effect).chain([&mut self.file.effect]);
        effects
            .filter(|effect| **effect == Some(Effect::Proves))
            .for_each(|effect| *effect = Some(Effect::Supports));
    }

    /// Evaluates one of its expressions, or a clause of a catalogued message that feeds it.
    pub fn evaluate(&self, clause: &str, context: Value) -> Result<Value, minijinja::Error> {
        if let Some(value) = plain::evaluate(clause, &context) {
            return Ok(value);
        }
        let own = self.expressions().position(|own| own == clause).map(|at| &self.compiled[at]);
        if let Some(expression) = own.and_then(|own| own.expression.get()) {
            return expression.eval(context);
        }
        let expression = ENVIRONMENT.compile_expression_owned(clause.to_owned())?;
        match own.filter(|own| own.was_used.swap(true, Ordering::Relaxed)) {
            Some(own) => own.expression.get_or_init(|| Box::new(expression)).eval(context),
            None => expression.eval(context),
        }
    }

    /// Compiles the templates of a built-in rule ahead of their use.
    #[cfg(feature = "cli")]
    pub(super) fn compile_templates(&self) {
        // A template's fault is shown when it is rendered.
        self.templates().filter(|_| self.built_in).for_each(|text| _ = TEMPLATES.get_template(text));
    }

    /// Renders one of its templates.
    pub fn render(&self, template: &str, context: Value) -> Result<String, minijinja::Error> {
        match self.built_in {
            true => TEMPLATES.get_template(template)?.render(context),
            false => ENVIRONMENT.render_str(template, context),
        }
    }

    #[cfg(feature = "cli")]
    pub fn is_from(&self, file: &std::path::Path) -> bool {
        !self.built_in && std::path::Path::new(&self.path) == file
    }

    /// The name of its file, without the folders.
    pub fn file_name(&self) -> Cow<'_, str> {
        std::path::Path::new(&self.path).file_name().unwrap_or_default().to_string_lossy()
    }

    /// Its file, as written.
    pub fn text(&self) -> &str {
        &self.text
    }

    #[cfg(feature = "cli")]
    pub fn tests(&self) -> Result<Vec<super::RuleTest>, Box<RuleError>> {
        Ok(parse_yaml::<RuleFile>(&self.path, &self.text)?.tests)
    }

    /// An error that points at `fragment` in the rule's file.
    pub fn error(&self, fragment: &str, reason: impl Into<String>) -> Box<RuleError> {
        RuleError::at_text(&self.path, &self.text, fragment, reason).in_rule(&self.file.id)
    }

    /// An error that points at `word` in the clause or template `fragment`.
    pub fn error_within(&self, fragment: &str, word: &str, reason: String) -> Box<RuleError> {
        self.error(fragment, reason).narrowed_to(word)
    }

    pub fn failure(&self, fragment: &str, error: &minijinja::Error) -> Box<RuleError> {
        self.error(fragment, describe(error))
    }

    pub fn missing_field(&self, fragment: &str, field: &str, known: &[String]) -> Box<RuleError> {
        let help = suggestion(field, known.iter().map(String::as_str));
        self.error(fragment, format!("there is no field `{field}`")).with_help(help)
    }
}

/// What went wrong in a template or an expression, without the place.
pub fn describe(error: &minijinja::Error) -> String {
    match error.kind() {
        minijinja::ErrorKind::OutOfFuel => "this does too much work; it may loop".to_owned(),
        kind => error.detail().map_or(kind.to_string(), |detail| format!("{kind}: {detail}")),
    }
}
