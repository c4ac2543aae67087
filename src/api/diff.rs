//! Chooses two scopes of one or two examinations, and compares them.

use std::collections::BTreeSet;

use super::Examination;
use crate::analyze::{Error, Examined};
use crate::assemble::changes;
use crate::diff::{self, Judged};
use crate::model::{Changes, Comparison};
use crate::placement::ScopeId;
use crate::report::comparison_markdown;
use crate::source::show_bidi_controls;
use crate::verdict::Verdict;

/// A comparison of a node or a pod that works with one that fails, by their facts and findings.
///
/// It is redacted if the analysis of either side [redacts](crate::Analysis::redact).
///
/// ```no_run
/// use gdsdoctor::{Analysis, Diff, Input};
///
/// let examine = |path| Analysis::new().input(Input::path(path)).examine();
/// let comparison = Diff::between(&examine("before.tar.gz")?, &examine("after.tar.gz")?).run()?;
/// print!("{}", comparison.to_markdown());
/// # Ok::<(), gdsdoctor::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Diff<'a> {
    first: &'a Examination,
    second: Option<&'a Examination>,
    scopes: Option<(String, String)>,
}

impl<'a> Diff<'a> {
    /// Compares what works, or is from before a change, with what fails or is from after.
    pub fn between(working: &'a Examination, failing: &'a Examination) -> Diff<'a> {
        Diff { first: working, second: Some(failing), scopes: None }
    }

    /// Compares two pods or nodes of one bundle.
    pub fn within(bundle: &'a Examination) -> Diff<'a> {
        Diff { first: bundle, second: None, scopes: None }
    }

    /// Names the two pods or nodes, each as `NAME` or `NAMESPACE/NAME`. Otherwise the worst of the failing
    /// side is compared with its namesake, or else with the best of its kind.
    pub fn scopes(self, working: impl Into<String>, failing: impl Into<String>) -> Diff<'a> {
        Diff { scopes: Some((working.into(), failing.into())), ..self }
    }

    /// Compares them.
    ///
    /// # Errors
    ///
    /// [`Usage`](crate::ErrorKind::Usage) when a name fits no scope or several, when one bundle has no
    /// working and failing pair, or when the two sides were not examined by rules with the same ids.
    pub fn run(&self) -> Result<Comparison, Error> {
        let (first, last) = (self.first, self.second.unwrap_or(self.first));
        if !rule_ids(first).eq(rule_ids(last)) {
            return Err(Error::usage(
                "the two sides have different rules",
                "give both analyses the same rules",
            ));
        }
        let (working, failing) = self.pair(&first.examined, &last.examined)?;
        let mut comparison = diff::compare(working, failing, &last.rules);
        if self.second.is_some() {
            comparison.fleet = self.scopes.is_none().then(|| of_fleets(first, last)).flatten();
            name_folders(&mut comparison, [first, last]);
        }
        if first.analysis.redacts || last.analysis.redacts {
            let sides = Vec::from_iter([first].into_iter().chain(self.second).map(|side| &side.examined));
            comparison = crate::redact::comparison(&comparison, &sides, &last.rules);
        }
        Ok(comparison)
    }

    /// The working scope and the failing one.
    fn pair(&self, first: &'a Examined, last: &'a Examined) -> Result<(Judged<'a>, Judged<'a>), Error> {
        match &self.scopes {
            Some((working, failing)) => Ok((named(first, working)?, named(last, failing)?)),
            None => obvious_pair(first, last, self.second.is_none()).ok_or_else(|| {
                Error::usage(
                    "there is no working and failing pair in that bundle",
                    format!("give a second input, or --pod twice with two of: {}", names(first)),
                )
            }),
        }
    }
}

impl Comparison {
    /// For a ticket. It reads well as plain text too.
    pub fn to_markdown(&self) -> String {
        show_bidi_controls(comparison_markdown(self))
    }

    /// For programs.
    pub fn to_json(&self) -> String {
        show_bidi_controls(serde_json::to_string_pretty(self).unwrap_or_default() + "\n")
    }
}

/// A finding knows its rule by its place among these.
fn rule_ids(side: &Examination) -> impl Iterator<Item = &String> {
    side.rules.rules.iter().map(|rule| &rule.file.id)
}

/// What changed between two inputs that each hold several nodes, and have some in common.
fn of_fleets(first: &Examination, last: &Examination) -> Option<Changes> {
    let nodes = |side: &Examination| -> BTreeSet<ScopeId> {
        let counted = side.examined.site.scopes.iter().filter(|scope| scope.counts);
        counted.map(|scope| &scope.id).filter(|id| id.is_node() && id.name().is_some()).cloned().collect()
    };
    (nodes(first).intersection(&nodes(last)).count() > 1)
        .then(|| changes::since_baseline(&first.configured(), &last.configured()))
}

/// Puts its folder's name before each quoted file, since the two sides' files may well have the same names.
fn name_folders(comparison: &mut Comparison, sides: [&Examination; 2]) {
    let folders = sides.map(|side| {
        let [(_, only)] = &side.analysis.plan.inputs[..] else { return None };
        let folder = only.on_disk().filter(|path| path.is_dir())?;
        Some(folder.file_name().unwrap_or_default().to_string_lossy())
    });
    let Comparison { explaining, relevant, not_factors, .. } = comparison;
    let differences = explaining.iter_mut().chain(relevant).chain(not_factors);
    for difference in differences.filter(|difference| difference.evidence.len() == 2) {
        for (evidence, folder) in difference.evidence.iter_mut().zip(&folders) {
            if let Some(folder) = folder {
                evidence.file = format!("{folder}/{}", evidence.file);
            }
        }
    }
}

fn judged(side: &Examined) -> impl Iterator<Item = Judged<'_>> + Clone {
    side.site.scopes.iter().zip(&side.evaluations)
}

fn names(side: &Examined) -> String {
    judged(side).take(12).map(|(scope, _)| scope.id.to_string()).collect::<Vec<_>>().join(", ")
}

fn named<'a>(side: &'a Examined, name: &str) -> Result<Judged<'a>, Error> {
    let is_it = |(scope, _): &Judged| {
        scope.id.name() == Some(name)
            || name.contains('/') && format!("/{}/", scope.id).contains(&format!("/{name}/"))
    };
    let mut found = judged(side).filter(is_it);
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (found, _) => Err(Error::usage(
            format!("{name} names {} scope", if found.is_some() { "more than one" } else { "no" }),
            format!("the input has: {}", names(side)),
        )),
    }
}

/// The worst scope of the failing side, with its namesake or else the best of its kind on the other.
fn obvious_pair<'a>(
    first: &'a Examined,
    last: &'a Examined,
    is_one_bundle: bool,
) -> Option<(Judged<'a>, Judged<'a>)> {
    let verdict_before =
        |id| judged(first).find(|(scope, _)| scope.id == id).map(|(_, evaluation)| evaluation.verdict);
    // Before and after a change, the scope whose verdict moved is the one of interest.
    let failing = judged(last).min_by_key(|(scope, evaluation)| {
        let before = verdict_before(scope.id.clone());
        (before == Some(evaluation.verdict), !scope.counts, before.is_none(), evaluation.verdict)
    })?;
    let others = judged(first).filter(|(scope, evaluation)| {
        !is_one_bundle
            || scope.id != failing.0.id
                && evaluation.verdict >= Verdict::Ready
                && failing.1.verdict < evaluation.verdict
    });
    let working = others.max_by_key(|(scope, evaluation)| {
        (scope.id == failing.0.id, scope.is_container == failing.0.is_container, evaluation.verdict)
    })?;
    Some((working, failing))
}
