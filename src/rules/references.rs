//! Checks the ids by which one file names the rule of another.

use super::{Catalog, CatalogEntry, Rule, RuleError, RuleSet, suggestion};

impl RuleSet {
    /// Checks a team's files. A team removes no rule, so a test does it for the built-in ones.
    pub(super) fn check_references(&self) -> Result<(), Box<RuleError>> {
        self.rules.iter().filter(|rule| !rule.built_in).try_for_each(|rule| self.check_explains(rule))?;
        self.catalogs
            .iter()
            .filter(|catalog| !catalog.is_built_in())
            .try_for_each(|own| self.check_feeds(own))
    }

    fn check_explains(&self, rule: &Rule) -> Result<(), Box<RuleError>> {
        let exists = |id: &str| self.find(id).is_some() || self.find_set_aside(id).is_some();
        let Some(unknown) = rule.file.explains.iter().find(|id| !exists(id)) else { return Ok(()) };
        let error = rule.error(unknown, "there is no such rule");
        Err(match self.closest(unknown) {
            Some(meant) => error.with_help(format!("did you mean `{meant}`?")),
            None => error,
        })
    }

    fn check_feeds(&self, catalog: &Catalog) -> Result<(), Box<RuleError>> {
        catalog.file().messages.iter().try_for_each(|entry| self.check_feed(catalog, entry))
    }

    fn check_feed(&self, catalog: &Catalog, entry: &CatalogEntry) -> Result<(), Box<RuleError>> {
        let Some(id) = entry.rule.as_deref().filter(|id| self.fired_by_messages(id).is_none()) else {
            return Ok(());
        };
        if self.find(id).is_some() {
            return Err(
                catalog.error(entry, format!("`{id}` repeats over a list, so no message can fire it"))
            );
        }
        let help = suggestion(id, self.rules.iter().map(|rule| &rule.file.id[..]));
        Err(catalog.error(entry, format!("there is no rule `{id}`")).with_help(help))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::RuleSet;

    #[test]
    fn the_built_in_files_name_only_rules_that_exist() {
        let set = RuleSet::load(Vec::new(), |_| Ok(())).unwrap();
        set.rules.iter().for_each(|rule| set.check_explains(rule).unwrap());
        set.catalogs.iter().for_each(|catalog| set.check_feeds(catalog).unwrap());
    }
}
