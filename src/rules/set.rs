//! The rules in force: the built-in ones, and a team's own.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Catalog, CatalogEntry, Effect, MessageRole, Rule, RuleError, closest, embedded};
use crate::artifacts::log::{Group, MessageSet};
use crate::source::{MessageId, MessageSpec};

pub struct RuleSet {
    /// Sorted by id.
    pub rules: Vec<Rule>,
    /// Sorted by id.
    pub set_aside: Vec<SetAside>,
    pub messages: MessageSet,
    pub catalogs: Vec<Catalog>,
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
    /// A catalog replaces the one with the same emitter.
    pub fn load(
        team: Vec<(String, String)>,
        check_facts: impl Fn(&Rule) -> Result<(), Box<RuleError>>,
    ) -> Result<RuleSet, Box<RuleError>> {
        let team =
            team.into_iter().map(|(path, text)| (path, text.trim_start_matches('\u{feff}').to_owned()));
        let (team_catalogs, team): (Vec<_>, Vec<_>) = team.partition(|(_, text)| Catalog::is_catalog(text));
        let team = team.into_iter().map(|(path, text)| Rule::of_team(path, text));
        let catalogs = catalogs(team_catalogs)?;
        let built_in = embedded::RULES.par_iter().map(Rule::built_in).collect::<Vec<_>>();
        let (mut rules, mut set_aside) = (sorted(built_in)?, Vec::new());
        for rule in sorted(team)? {
            match check_facts(&rule) {
                Ok(()) => add_team_rule(&mut rules, rule),
                Err(fault) => set_aside.push(SetAside { rule, fault }),
            }
        }
        let (specs, roles) = declare_messages(&mut rules);
        let groups = [Group::from(specs)].into_iter().chain(catalogs.iter().map(Catalog::group));
        let messages = MessageSet::new(groups.collect());
        let mut set = RuleSet { rules, set_aside, messages, catalogs, roles };
        set.check_references()?;
        set.note_decisive_feeds();
        Ok(set)
    }

    fn note_decisive_feeds(&mut self) {
        for catalog in &self.catalogs {
            for feed in catalog.feeds().iter() {
                if let Some(at) = self.fired_by_messages(&feed.rule) {
                    self.rules[at].is_fed_decisively |= feed.decides(&self.rules[at]);
                }
            }
        }
    }

    /// Compiles the templates of the rules that report a route or a proof ahead of their use. Most bundles
    /// fire those, and few fire any other one rule.
    #[cfg(feature = "cli")]
    pub fn prepare_templates(&self) {
        let passes = self.rules.iter().filter(|rule| rule.file.severity == super::Severity::Pass);
        passes.for_each(Rule::compile_templates);
    }

    /// `None` for a message that no rule has to account for.
    pub fn role_of(&self, message: MessageId) -> Option<MessageRole> {
        match self.entry(message) {
            Some((_, entry)) => entry.role(self.rule_of(entry).map(|rule| &self.rules[rule])),
            None => self.messages.place_of(message).map(|(_, at)| self.roles[at]),
        }
    }

    /// A catalogued message's entry.
    pub fn entry(&self, message: MessageId) -> Option<(&Catalog, &CatalogEntry)> {
        let (group, at) = self.messages.place_of(message)?;
        // The first group is the rules' own messages.
        let catalog = &self.catalogs[group.checked_sub(1)?];
        Some((catalog, &catalog.file().messages[at]))
    }

    /// The index of the rule that a catalogued message feeds.
    pub fn fed_by(&self, message: MessageId) -> Option<usize> {
        self.rule_of(self.entry(message)?.1)
    }

    fn rule_of(&self, entry: &CatalogEntry) -> Option<usize> {
        self.fired_by_messages(entry.rule.as_deref()?)
    }

    /// The index of a rule, if a message can fire it. A team may have replaced a built-in one with one that
    /// repeats over a list. The built-in catalog's line is then left to the catch-all.
    pub(super) fn fired_by_messages(&self, id: &str) -> Option<usize> {
        let at = position_of(id, &self.rules).ok()?;
        self.rules[at].file.for_each.values().all(|list| list == "paths").then_some(at)
    }

    pub fn find(&self, id: &str) -> Option<&Rule> {
        position_of(id, &self.rules).ok().map(|at| &self.rules[at])
    }

    /// Whether `cause` can produce the findings of the rule with this id, directly or through others.
    pub fn explains(&self, cause: &Rule, id: &str) -> bool {
        cause.explained.get_or_init(|| self.explained_by(cause)).contains(id)
    }

    fn explained_by(&self, cause: &Rule) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<&String> = cause.file.explains.iter().collect();
        while let Some(id) = pending.pop() {
            if *id != cause.file.id && found.insert(id) {
                pending.extend(self.find(id).into_iter().flat_map(|next| &next.file.explains));
            }
        }
        found.into_iter().cloned().collect()
    }

    pub fn find_set_aside(&self, id: &str) -> Option<&SetAside> {
        self.set_aside.iter().find(|aside| aside.rule.file.id == id)
    }

    /// The id that a misspelt or partial one most resembles.
    pub fn closest(&self, id: &str) -> Option<&str> {
        closest(id, self.rules.iter().map(|rule| &rule.file.id[..]))
    }
}

/// The built-in catalogs that a team does not replace, and then the team's.
fn catalogs(team: Vec<(String, String)>) -> Result<Vec<Catalog>, Box<RuleError>> {
    let team: Vec<Catalog> =
        team.into_iter().map(|(path, text)| Catalog::of_team(path, text)).collect::<Result<_, _>>()?;
    let is_kept = |built_in: &Catalog| team.iter().all(|own| own.emitter() != built_in.emitter());
    let mut all = Vec::from_iter(Catalog::all_built_in().filter(is_kept));
    all.extend(team);
    Ok(all)
}

/// The index of a rule among `rules` sorted by id, or where it would stand.
fn position_of(id: &str, rules: &[Rule]) -> Result<usize, usize> {
    rules.binary_search_by(|rule| rule.file.id[..].cmp(id))
}

/// Rules sorted by their ids, of which no two may be the same.
fn sorted(
    rules: impl IntoIterator<Item = Result<Rule, Box<RuleError>>>,
) -> Result<Vec<Rule>, Box<RuleError>> {
    let mut rules: Vec<Rule> = rules.into_iter().collect::<Result<_, _>>()?;
    rules.sort_by(|a, b| a.file.id.cmp(&b.file.id));
    match rules.array_windows().find(|[first, second]| first.file.id == second.file.id) {
        Some([first, second]) => {
            Err(second.error(&second.file.id, format!("{} has the same id", first.path)))
        }
        None => Ok(rules),
    }
}

/// Adds a team's rule, in place of the built-in one with its id if there is one.
fn add_team_rule(rules: &mut Vec<Rule>, mut rule: Rule) {
    let position = position_of(&rule.file.id, rules);
    let replaced = position.ok().map(|at| &rules[at].file);
    // A copy of a built-in rule from before `hop` existed keeps its place in the picture.
    rule.file.hop = rule.file.hop.or(replaced.and_then(|file| file.hop));
    if replaced.is_none_or(|file| file.effect != Some(Effect::Proves)) {
        rule.give_up_proving();
    }
    match position {
        Ok(at) => rules[at] = rule,
        Err(at) => rules.insert(at, rule),
    }
}

/// Gives ids to the messages that rules declare, and returns them in that order, with what each rule does with its own.
fn declare_messages(rules: &mut [Rule]) -> (Vec<MessageSpec>, Vec<MessageRole>) {
    let (mut specs, mut roles) = (Vec::new(), Vec::new());
    for rule in rules {
        for (name, spec) in &rule.file.messages {
            rule.messages.insert(name.clone(), MessageId(MessageSet::FIRST_DECLARED + specs.len()));
            specs.push(spec.clone());
            roles.push(rule.role_of(name));
        }
    }
    (specs, roles)
}
