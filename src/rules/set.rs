//! The rules in force: the built-in ones, and a team's own.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Catalog, CatalogEntry, Effect, MessageRole, Rule, RuleError, closest, embedded, suggestion};
use crate::artifacts::log::MessageSet;
use crate::source::MessageId;

pub struct RuleSet {
    /// Sorted by id.
    pub rules: Vec<Rule>,
    /// Sorted by id.
    pub set_aside: Vec<SetAside>,
    pub messages: MessageSet,
    pub catalogs: Vec<Catalog>,
    /// For each message that a rule or a catalog declares, in the order of their ids.
    declarations: Vec<Declaration>,
}

struct Declaration {
    role: Option<MessageRole>,
    /// The indices of its catalog and of its entry there.
    entry: Option<(usize, usize)>,
    /// The index of the rule that the entry feeds.
    feeds: Option<usize>,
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
        let (built_in, catalogs) = rayon::join(
            || embedded::RULES.par_iter().map(Rule::built_in).collect::<Vec<_>>(),
            || catalogs(team_catalogs),
        );
        let catalogs = catalogs?;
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
        let (mut specs, mut declarations) = (Vec::new(), Vec::new());
        let mut rules: Vec<Rule> = by_id.into_values().collect();
        for (rule, explains) in rules.iter_mut().zip(closures) {
            rule.explains = explains;
            for (name, spec) in &rule.file.messages {
                rule.messages.insert(name.clone(), MessageId(MessageSet::FIRST_DECLARED + specs.len()));
                specs.push(spec.clone());
                declarations.push(Declaration { role: Some(rule.role_of(name)), entry: None, feeds: None });
            }
        }
        for (number, catalog) in catalogs.iter().enumerate() {
            for (at, entry) in catalog.file.messages.iter().enumerate() {
                let feeds = rule_fed_by(catalog, entry, &rules)?;
                let role = entry.role(feeds.map(|rule| &rules[rule]));
                if let Some(rule) = feeds.filter(|_| role == Some(MessageRole::Deciding)) {
                    rules[rule].is_fed_decisively = true;
                }
                specs.push(catalog.spec(entry));
                declarations.push(Declaration { role, entry: Some((number, at)), feeds });
            }
        }
        Ok(RuleSet { rules, set_aside, messages: MessageSet::new(specs), catalogs, declarations })
    }

    fn declaration(&self, message: MessageId) -> Option<&Declaration> {
        self.declarations.get(message.0.checked_sub(MessageSet::FIRST_DECLARED)?)
    }

    /// `None` for a message that no rule has to account for.
    pub fn role_of(&self, message: MessageId) -> Option<MessageRole> {
        self.declaration(message)?.role
    }

    /// A catalogued message's entry.
    pub fn entry(&self, message: MessageId) -> Option<(&Catalog, &CatalogEntry)> {
        let (catalog, at) = self.declaration(message)?.entry?;
        Some((&self.catalogs[catalog], &self.catalogs[catalog].file.messages[at]))
    }

    /// The index of the rule that a catalogued message feeds.
    pub fn fed_by(&self, message: MessageId) -> Option<usize> {
        self.declaration(message)?.feeds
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

/// The built-in catalogs that a team does not replace, and then the team's.
fn catalogs(team: Vec<(String, String)>) -> Result<Vec<Catalog>, Box<RuleError>> {
    let team: Vec<Catalog> =
        team.into_iter().map(|(path, text)| Catalog::of_team(path, text)).collect::<Result<_, _>>()?;
    let mut all: Vec<Catalog> =
        embedded::CATALOGS.par_iter().map(Catalog::built_in).collect::<Result<_, _>>()?;
    all.retain(|built_in| team.iter().all(|own| own.file.emitter != built_in.file.emitter));
    all.extend(team);
    Ok(all)
}

/// The index of the rule that an entry names, among `rules` sorted by id.
fn rule_fed_by(
    catalog: &Catalog,
    entry: &CatalogEntry,
    rules: &[Rule],
) -> Result<Option<usize>, Box<RuleError>> {
    let Some(id) = &entry.rule else { return Ok(None) };
    match rules.binary_search_by(|rule| rule.file.id.cmp(id)) {
        Ok(at) if rules[at].file.for_each.values().all(|list| list == "paths") => Ok(Some(at)),
        // A team may have replaced the rule with one that no message can fire. The line is then left
        // to the catch-all.
        Ok(_) if catalog.built_in => Ok(None),
        Ok(_) => Err(catalog.error(entry, format!("`{id}` repeats over a list, so no message can fire it"))),
        Err(_) => {
            let help = suggestion(id, rules.iter().map(|rule| &rule.file.id[..]));
            Err(catalog.error(entry, format!("there is no rule `{id}`")).with_help(help))
        }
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
        if *id != rule.file.id && found.insert(id) {
            pending.extend(all.get(id).into_iter().flat_map(|next| &next.file.explains));
        }
    }
    Ok(found.into_iter().cloned().collect())
}
