//! The rules in force: the built-in ones, and a team's own.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Effect, MessageRole, Rule, RuleError, closest};
use crate::artifacts::log::MessageSet;
use crate::source::MessageId;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub struct RuleSet {
    /// Sorted by id.
    pub rules: Vec<Rule>,
    /// Sorted by id.
    pub set_aside: Vec<SetAside>,
    pub messages: MessageSet,
    /// For each message that a rule declares, in the order of their ids.
    roles: Vec<MessageRole>,
}

/// A team's rule that reads a fact or a value that does not exist.
///
/// It is not run, and its messages are not looked for. A failure that only it would have explained
/// therefore stays unexplained, and still withholds a good verdict.
pub struct SetAside {
    pub rule: Rule,
    pub fault: Box<RuleError>,
}

impl RuleSet {
    /// Loads the built-in rules and then `team`, given as path and text. A rule of `team` replaces
    /// a built-in one with the same id, unless `check_facts` finds a fault and it is set aside.
    pub fn load(
        team: Vec<(String, String)>,
        check_facts: impl Fn(&Rule) -> Result<(), Box<RuleError>>,
    ) -> Result<RuleSet, Box<RuleError>> {
        let built_in: Vec<_> = BUILT_IN
            .par_iter()
            .map(|(path, text)| Rule::load((*path).to_owned(), Cow::Borrowed(text), true))
            .collect();
        let team = team.into_iter().map(|(path, text)| {
            Rule::load(path, Cow::Owned(text.trim_start_matches('\u{feff}').to_owned()), false)
        });
        let mut by_id = indexed(built_in)?;
        let mut set_aside = Vec::new();
        for rule in indexed(team)?.into_values() {
            match check_facts(&rule) {
                Ok(()) => add_team_rule(&mut by_id, rule),
                Err(fault) => set_aside.push(SetAside { rule, fault }),
            }
        }
        let closures: Vec<_> =
            by_id.values().map(|rule| explained_by(rule, &by_id, &set_aside)).collect::<Result<_, _>>()?;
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
        Ok(RuleSet { rules, set_aside, messages: MessageSet::new(specs), roles })
    }

    /// `None` for a message that no rule declares.
    pub fn role_of(&self, message: MessageId) -> Option<MessageRole> {
        self.roles.get(message.0.checked_sub(MessageSet::FIRST_DECLARED)?).copied()
    }

    pub fn find(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.file.id == id)
    }

    pub fn find_set_aside(&self, id: &str) -> Option<&SetAside> {
        self.set_aside.iter().find(|aside| aside.rule.file.id == id)
    }

    /// The id that a misspelt or partial one most resembles.
    pub fn closest(&self, id: &str) -> Option<&str> {
        closest(id, self.rules.iter().map(|rule| &rule.file.id[..]))
    }
}

/// Rules by their ids, of which no two may be the same.
fn indexed(
    rules: impl IntoIterator<Item = Result<Rule, Box<RuleError>>>,
) -> Result<BTreeMap<String, Rule>, Box<RuleError>> {
    let mut by_id: BTreeMap<String, Rule> = BTreeMap::new();
    for rule in rules {
        let rule = rule?;
        if let Some(twin) = by_id.get(&rule.file.id) {
            return Err(rule.error(&rule.file.id, format!("{} has the same id", twin.path)));
        }
        by_id.insert(rule.file.id.clone(), rule);
    }
    Ok(by_id)
}

/// Adds a team's rule, in place of the built-in one with its id if there is one.
fn add_team_rule(by_id: &mut BTreeMap<String, Rule>, mut rule: Rule) {
    let replaced = by_id.get(&rule.file.id).map(|built_in| &built_in.file);
    // A copy of a built-in rule from before `hop` existed keeps its place in the picture.
    rule.file.hop = rule.file.hop.or(replaced.and_then(|file| file.hop));
    if replaced.is_none_or(|file| file.effect != Some(Effect::Proves)) {
        rule.give_up_proving();
    }
    by_id.insert(rule.file.id.clone(), rule);
}

/// The ids of the rules that `rule` explains, directly or through others.
fn explained_by(
    rule: &Rule,
    all: &BTreeMap<String, Rule>,
    set_aside: &[SetAside],
) -> Result<BTreeSet<String>, Box<RuleError>> {
    let exists =
        |id: &String| all.contains_key(id) || set_aside.iter().any(|aside| aside.rule.file.id == *id);
    if let Some(unknown) = rule.file.explains.iter().find(|id| !exists(id)) {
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
