//! Runs the rules over one scope, in two stages: those that decide the verdict, then the rest.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use minijinja::value::{Serde, Value};
use rayon::prelude::*;

use super::catalogued::{self, Feed};
use super::clause::{Evaluator, TraceLine, Truth};
use super::context::{self, Context, PathDecided, ScopeDecided};
use super::{Evaluation, Thresholds, finding};
use crate::facts::{Interest, Scope};
use crate::rules::{Effect, Fired, Rule, RuleError, RuleSet, Severity, reads};
use crate::source::{ArtifactKind, Standing};
use crate::verdict::{Hearing, Ledger, PathView, ScopeView, fold};

/// What became of a rule in one scope. Later variants take precedence.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    NotApplicable,
    Passed,
    NotChecked(Vec<ArtifactKind>),
    Fired,
}

/// What is the same for every scope.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub rules: &'a RuleSet,
    pub thresholds: &'a Thresholds,
    /// The id of the rule whose clauses are recorded.
    pub traced: Option<&'a str>,
    /// Whether the scopes are too few to keep every thread busy, so that one scope's rules are shared out.
    pub has_idle_threads: bool,
    /// The statuses of the scopes so far. Most nodes of a fleet have the same, and share one list.
    pub statuses: &'a Mutex<BTreeSet<Arc<[Status]>>>,
}

impl Setting<'_> {
    fn shared(&self, statuses: Vec<Status>) -> Arc<[Status]> {
        let mut known = self.statuses.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = known.get(&statuses[..]).cloned().unwrap_or_else(|| statuses.into());
        known.insert(shared.clone());
        shared
    }
}

/// What came of one rule.
struct Outcome {
    status: Status,
    findings: Vec<Fired>,
    trace: Vec<TraceLine>,
}

struct ScopeRun<'a> {
    scope: &'a Scope,
    setting: Setting<'a>,
    /// The facts, converted once for all rules.
    scope_value: Value,
    path_values: Vec<Value>,
    feeds: Vec<Feed<'a>>,
    /// The findings on a container's node.
    on_node: &'a [Fired],
    findings: Vec<Fired>,
    statuses: Vec<Status>,
}

pub fn scope(
    scope: &Scope,
    ledger: &Ledger,
    on_node: &[Fired],
    setting: Setting,
) -> Result<Evaluation, Box<RuleError>> {
    let rules = setting.rules;
    let mut run = ScopeRun {
        scope,
        setting,
        scope_value: Value::from(Serde(ScopeView::new(scope, ledger))),
        path_values: PathView::all(scope, ledger).iter().map(|path| Value::from(Serde(path))).collect(),
        feeds: catalogued::feeds(scope, rules),
        on_node,
        findings: Vec::new(),
        statuses: vec![Status::NotApplicable; rules.rules.len()],
    };
    let is_inherited =
        |finding: &&Fired| rules.rules[finding.rule].file.host_wide && finding.effect == Some(Effect::Blocks);
    let inherited: Vec<Fired> =
        on_node.iter().filter(is_inherited).map(|finding| Fired { path: None, ..finding.clone() }).collect();
    let hearing = Hearing { scope, ledger, inherited: &inherited, rules };
    let mut trace = Vec::new();

    run.stage(Rule::decides, &mut trace)?;
    hearing.set_guesses_aside(&mut run.findings);
    let paths = hearing.decide(&run.findings);
    let verdict = fold::of_scope(&paths);
    run.scope_value = context::merged(&run.scope_value, &ScopeDecided { verdict });
    for (value, path) in run.path_values.iter_mut().zip(&paths) {
        *value =
            context::merged(value, &PathDecided { verdict: path.verdict(), of_interest: path.of_interest });
    }
    run.stage(|rule| !rule.decides(), &mut trace)?;
    Ok(Evaluation {
        findings: hearing.in_proportion(run.findings, &paths),
        paths,
        statuses: setting.shared(run.statuses),
        verdict,
        trace,
    })
}

impl ScopeRun<'_> {
    /// Runs the rules of one stage.
    fn stage(
        &mut self,
        is_in_stage: fn(&Rule) -> bool,
        trace: &mut Vec<TraceLine>,
    ) -> Result<(), Box<RuleError>> {
        // What the node has already reported is not repeated for each container on it.
        let is_reported = |at: usize, rule: &Rule| {
            rule.file.host_wide
                && self.on_node.iter().any(|finding| finding.rule == at && finding.lowered.is_none())
        };
        let all = self.setting.rules.rules.iter().enumerate();
        let due = Vec::from_iter(all.filter(|(at, rule)| is_in_stage(rule) && !is_reported(*at, rule)));
        let facts = Context::default()
            .with("scope", self.scope_value.clone())
            .with("paths", self.path_values.clone().into());
        let run = |(at, rule): &(usize, &Rule)| self.rule(*at, rule, facts.clone());
        let outcomes: Vec<_> = match self.setting.has_idle_threads {
            true => due.par_iter().map(run).collect(),
            false => due.iter().map(run).collect(),
        };
        for ((at, _), outcome) in due.into_iter().zip(outcomes) {
            let outcome = outcome?;
            self.statuses[at] = outcome.status;
            self.findings.extend(outcome.findings);
            trace.extend(outcome.trace);
        }
        Ok(())
    }

    fn rule(&self, at: usize, rule: &Rule, mut base: Context) -> Result<Outcome, Box<RuleError>> {
        let Setting { rules, thresholds, traced, .. } = self.setting;
        let (mut findings, mut trace) = (Vec::new(), Vec::new());
        let mut evaluator = Evaluator { rule, trace: (traced == Some(&rule.file.id)).then_some(&mut trace) };
        if !rule.file.thresholds.is_empty() {
            let all = rule.file.thresholds.iter().chain(thresholds.get(&rule.file.id).into_iter().flatten());
            base = base.with(
                "thresholds",
                Value::from_pairs(all.map(|(name, value)| (Value::from(name), Value::from(*value)))),
            );
        }
        let path_name = rule.file.for_each.iter().find(|(_, list)| *list == "paths").map(|(name, _)| name);
        let paths: Vec<Option<usize>> =
            if path_name.is_some() { (0..self.scope.paths.len()).map(Some).collect() } else { vec![None] };
        let is_fed = self.feeds.iter().any(|feed| feed.rule == at);
        let mut status = Status::NotApplicable;
        for path in paths {
            let mut context = base.clone();
            if let (Some(name), Some(path)) = (path_name, path) {
                evaluator.heading(|| format!("{name} = {}", self.scope.paths[path].name));
                context = context.with(name.clone(), self.path_values[path].clone());
            }
            if !rule.messages.is_empty() {
                context = context.with("log", context::log(rule, self.scope, path, &rules.messages));
            }
            let mut found = items(&mut evaluator, (at, path), context.clone(), &mut findings)?;
            if is_fed && self.fire_from_catalog(&mut evaluator, (at, path), context, &mut findings)? {
                found = Status::Fired;
            }
            // What is missing for a target that does not decide is not worth asking for.
            let decides = path.is_none_or(|path| self.scope.paths[path].interest != Interest::Other);
            if decides || found == Status::Fired {
                status = combined(status, found);
            }
        }
        Ok(Outcome { status, findings, trace })
    }

    /// Adds the finding of the catalogued lines that feed the rule, and returns whether there is one.
    fn fire_from_catalog(
        &self,
        evaluator: &mut Evaluator,
        place: (usize, Option<usize>),
        context: Context,
        findings: &mut Vec<Fired>,
    ) -> Result<bool, Box<RuleError>> {
        let Some(fired) = catalogued::finding(evaluator, place, &self.feeds, &Value::from_object(context))?
        else {
            return Ok(false);
        };
        match findings.last_mut().filter(|own| (own.rule, own.path) == place) {
            Some(own) => catalogued::join(own, fired, &self.feeds),
            None => findings.push(fired),
        }
        Ok(true)
    }
}

/// Evaluates the rule once, or once for each item of its list.
fn items(
    evaluator: &mut Evaluator,
    place: (usize, Option<usize>),
    context: Context,
    findings: &mut Vec<Fired>,
) -> Result<Status, Box<RuleError>> {
    let file = &evaluator.rule.file;
    let shared = Value::from_object(context.clone());
    let applies = evaluator.all(&file.applies, &shared)?;
    let Some((name, list)) =
        file.for_each.iter().find(|(_, list)| *list != "paths").filter(|_| !matches!(applies, Truth::False))
    else {
        return once(evaluator, place, &shared, applies, findings);
    };
    let (list, truth) = evaluator.value(list, &shared)?;
    let mut status = match (truth, &applies) {
        (Truth::Unknown(_), Truth::Unknown(needs)) => Status::NotChecked(needs.clone()),
        (Truth::Unknown(needs), _) => Status::NotChecked(needs),
        _ => Status::Passed,
    };
    for (index, item) in reads::items(&list).into_iter().enumerate() {
        evaluator.heading(|| format!("{name} = item {}", index + 1));
        status = combined(
            status,
            once(
                evaluator,
                place,
                &Value::from_object(context.clone().with(name.clone(), item)),
                applies.clone(),
                findings,
            )?,
        );
    }
    Ok(status)
}

/// Evaluates the rule for one item, given what `applies` came to, and adds its finding if it has one.
fn once(
    evaluator: &mut Evaluator,
    place: (usize, Option<usize>),
    context: &Value,
    applies: Truth,
    findings: &mut Vec<Fired>,
) -> Result<Status, Box<RuleError>> {
    let rule = evaluator.rule;
    if matches!(applies, Truth::False) {
        return Ok(Status::NotApplicable);
    }
    let mut truth = evaluator.all(&rule.file.when, context)?;
    let cases = rule.cases();
    let mut chosen = (Standing::Superseded, None);
    if !matches!(truth, Truth::False) {
        let mut any = Truth::False;
        for (index, case) in cases.iter().enumerate() {
            if cases.len() > 1 {
                evaluator.heading(|| format!("case {}", index + 1));
            }
            let found = evaluator.all(&case.when, context)?;
            // The first case that holds is taken, unless a later one rests on newer evidence.
            match found {
                Truth::True { standing, .. }
                    if chosen.1.is_none() || standing > chosen.0 && chosen.0 != Standing::Disputed =>
                {
                    (chosen, any) = ((standing, Some(case)), found)
                }
                Truth::True { .. } => {}
                _ => any = any.or(found),
            }
            if chosen.0 == Standing::Current {
                break;
            }
        }
        truth = any.and(truth);
    }
    // Preconditions say that the rule is to the point, and not what it found.
    let (precondition, context_lines) = match applies.clone() {
        Truth::True { spans, standing } => (Truth::True { spans: Vec::new(), standing }, spans),
        other => (other, Vec::new()),
    };
    Ok(match (truth.and(precondition), applies, chosen.1) {
        (Truth::True { spans, standing }, _, Some(case)) => {
            let mut finding = finding::worded(evaluator, place, case, context, spans, standing)?;
            if finding.evidence.is_empty() {
                finding.evidence = context_lines.into_iter().take(2).collect();
            }
            if standing == Standing::Current || finding.severity != Severity::Pass {
                findings.push(finding);
            }
            Status::Fired
        }
        // Until it is known to apply, only what would settle that is asked for.
        (Truth::Unknown(_), Truth::Unknown(needs), _) | (Truth::Unknown(needs), ..) => {
            Status::NotChecked(needs)
        }
        (_, Truth::Unknown(_), _) => Status::NotApplicable,
        _ => Status::Passed,
    })
}

fn combined(a: Status, b: Status) -> Status {
    match (a, b) {
        (Status::NotChecked(mut needs), Status::NotChecked(more)) => {
            needs.extend(more);
            needs.sort_unstable();
            needs.dedup();
            Status::NotChecked(needs)
        }
        (a, b) => a.max(b),
    }
}
