//! Fires a rule from the catalogued lines that feed it.

use minijinja::Value;

use super::clause::{Evaluator, Truth};
use super::finding::{self, MAX_EVIDENCE};
use crate::facts::{Logged, Scope};
use crate::rules::{Case, CatalogEntry, Fired, RuleError, RuleSet, filled};
use crate::source::{LogSource, RuleText, Standing};

/// A logged message of a scope that feeds a rule.
pub struct Feed<'a> {
    pub rule: usize,
    entry: &'a CatalogEntry,
    logged: &'a Logged,
    /// The paths that it can be about.
    paths: &'a [usize],
    /// Whether it is a mount's error, of which its rule reads only the words and not the meaning.
    is_of_mount: bool,
}

/// A scope's catalogued messages that feed any rule, in the order of the catalog.
pub fn feeds<'a>(scope: &'a Scope, rules: &'a RuleSet) -> Vec<Feed<'a>> {
    let feed = |(logged, paths): &'a (Logged, Vec<usize>)| {
        Some(Feed {
            rule: rules.fed_by(logged.message)?,
            entry: rules.entry(logged.message)?.1,
            logged,
            paths,
            is_of_mount: rules.messages.spec(logged.message).from == LogSource::Mount,
        })
    };
    scope.logged.iter().filter_map(feed).collect()
}

/// The finding that a rule's feeds give for one path, or for the scope. The current line that is
/// most severe words it, one with a fix of its own before one without, and the others of its standing are quoted too.
pub fn finding(
    evaluator: &mut Evaluator,
    (rule, path): (usize, Option<usize>),
    feeds: &[Feed],
    context: &Value,
) -> Result<Option<Fired>, Box<RuleError>> {
    let is_here = |feed: &&Feed| feed.rule == rule && path.is_none_or(|path| feed.paths.contains(&path));
    let mut holding: Vec<(Standing, &Feed)> = Vec::new();
    for feed in feeds.iter().filter(is_here) {
        evaluator.heading(|| format!("the catalogued message `{}`", feed.logged.text));
        // The line itself is evidence, so it is enough that nothing rules the rule out.
        if !matches!(evaluator.all(&evaluator.rule.file.applies, context)?, Truth::False)
            && let Truth::True { standing, .. } = evaluator.all(&feed.entry.when, context)?
        {
            holding.push((standing.min(feed.logged.standing), feed));
        }
    }
    holding.sort_by_key(|(standing, feed)| {
        (std::cmp::Reverse(*standing), feed.entry.severity_in(evaluator.rule), feed.entry.next.is_none())
    });
    let Some(&(standing, Feed { entry, logged, .. })) = holding.first() else { return Ok(None) };
    let alike = holding.iter().filter(|(other, _)| *other == standing);
    let lines = alike.flat_map(|(_, feed)| feed.logged.spans[1..].to_vec()).collect();

    // Captures are inserted after the templates are rendered, so that they stay text.
    let replaced = entry.next.as_ref().map(|_| RuleText::default());
    let case = Case {
        severity: entry.severity,
        effect: entry.effect,
        message: Some(RuleText::default()),
        fix: replaced.clone(),
        run: replaced.clone(),
        caution: replaced,
        ..Case::default()
    };
    let mut fired = finding::worded(evaluator, (rule, path), &case, context, lines, standing)?;
    fired.message = filled(&entry.means, &logged.fields);
    if let Some(next) = &entry.next {
        fired.fix = Some(filled(next, &logged.fields));
        fired.run = entry.run.as_ref().map(|run| run.trim_end().to_owned());
    }
    Ok(Some(fired))
}

/// Joins a catalogued finding to the one that its rule gave by its own logic. The rule's words stay
/// unless the catalog's are more severe. Lines that the rule did not read add their meaning and their fix.
pub fn join(own: &mut Fired, catalogued: Fired, feeds: &[Feed]) {
    let has_own_fix = catalogued.fix != own.fix;
    if catalogued.severity < own.severity {
        *own = catalogued;
    } else if catalogued.lowered == own.lowered {
        let is_news = catalogued.evidence.iter().all(|line| !own.evidence.contains(line))
            || feeds.iter().any(|feed| feed.rule == own.rule && feed.is_of_mount);
        if is_news && has_own_fix && catalogued.severity == own.severity {
            own.message = format!("{} {}", own.message, catalogued.message);
            (own.fix, own.run, own.caution) = (catalogued.fix, catalogued.run, catalogued.caution);
        }
        let room = MAX_EVIDENCE.saturating_sub(own.evidence.len()).max(1);
        let new: Vec<_> =
            catalogued.evidence.into_iter().filter(|line| !own.evidence.contains(line)).collect();
        own.evidence.extend(new.into_iter().take(room));
        own.effect = own.effect.or(catalogued.effect);
    }
}
