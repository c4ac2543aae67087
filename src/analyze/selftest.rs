//! Runs a rule's inline tests, and the examples of a catalog.

use super::{Error, ErrorKind, Input, Plan};
use crate::artifacts::recognise;
use crate::model::{Finding, Report};
use crate::rules::{CatalogEntry, Expectation, Rule, RuleSet, RuleTest, Severity};
use crate::source::MessageClass;

/// Analyses a test's miniature bundle. One in which nothing is recognised has no report.
fn report(rule: &Rule, test: &RuleTest, rules: &RuleSet) -> Result<Option<Report>, Error> {
    let files = test
        .files
        .iter()
        .map(|(name, text)| (&name[..], text))
        .chain(test.input.iter().map(|text| ("input", text)));
    let mut plan = Plan::of(files.map(|(name, text)| Input::bytes(name, text)));
    test.paths.iter().for_each(|path| plan.add_target(path));
    plan.thresholds.insert(rule.file.id.clone(), test.thresholds.clone());
    report_of(&plan, rules)
}

fn report_of(plan: &Plan, rules: &RuleSet) -> Result<Option<Report>, Error> {
    match plan.examine(rules, &|_| ()) {
        Ok(examined) => Ok(Some(examined.report(rules))),
        Err(error) if error.kind() == ErrorKind::NothingRecognised => Ok(None),
        Err(error) => Err(error),
    }
}

fn findings_of<'a>(rule: &'a Rule, report: &'a Option<Report>) -> impl Iterator<Item = &'a Finding> {
    report.iter().flat_map(|report| &report.findings).filter(|finding| finding.rule == rule.file.id)
}

/// Returns what is wrong with a test's result, if anything is.
pub fn run(rule: &Rule, test: &RuleTest, rules: &RuleSet) -> Result<Option<String>, Error> {
    let report = report(rule, test, rules)?;
    let worst = findings_of(rule, &report).min_by_key(|finding| finding.severity);
    let found = match worst.map(|finding| finding.severity) {
        Some(Severity::Error) => Expectation::Error,
        Some(Severity::Warning) => Expectation::Warning,
        Some(Severity::Info) => Expectation::Info,
        Some(Severity::Expected) => Expectation::Expected,
        Some(Severity::Pass) => Expectation::Pass,
        None => Expectation::Quiet,
    };
    let words: String = findings_of(rule, &report)
        .map(|finding| format!("{} {}\n", finding.message, finding.fix.as_deref().unwrap_or("")))
        .collect();
    let verdict = report.as_ref().map_or("unknown".to_owned(), |report| report.summary.verdict.to_string());
    let detail = if report.is_none() {
        "nothing in the input was recognised"
    } else {
        worst.map_or("the rule did not fire", |finding| &finding.message)
    };
    let name = |expectation| format!("{expectation:?}").to_lowercase();
    Ok(if found != test.expect {
        Some(format!("expected {}, got {}: {detail}", name(test.expect), name(found)))
    } else if worst.is_some_and(|finding| finding.evidence.is_empty()) {
        Some("the finding quotes no line: its clauses must read a value from the bundle".to_owned())
    } else if let Some(says) = test.says.as_ref().filter(|says| !words.contains(*says)) {
        Some(format!("expected the finding to say `{says}`, and it says: {}", words.trim()))
    } else {
        test.verdict
            .as_ref()
            .filter(|expected| **expected != verdict)
            .map(|expected| format!("expected the verdict {expected}, got {verdict}"))
    })
}

/// Returns what is wrong with what a catalog entry's example gives, if anything is.
pub fn try_entry(entry: &CatalogEntry, rules: &RuleSet) -> Result<Option<String>, Error> {
    let mut matched = entry.example.lines().flat_map(|line| recognise(line, &rules.messages));
    if !matched.any(|(message, _)| rules.entry(message).is_some_and(|(_, other)| std::ptr::eq(other, entry)))
    {
        return Ok(Some("the example does not match, or a harmless entry overrules it".to_owned()));
    }
    let beside = entry.beside.as_deref().unwrap_or_default();
    let text = format!("{}\n{beside}\n", entry.example.trim_end());
    let report = report_of(&Plan::of([Input::bytes("example", text)]), rules)?;
    let is_quoted = |finding: &&Finding| {
        finding.evidence.iter().any(|quote| quote.line <= entry.example.lines().count() as u64)
    };
    let mut findings = report.iter().flat_map(|report| &report.findings).filter(is_quoted);
    Ok(match entry.rule.as_ref().and_then(|id| rules.find(id)) {
        Some(rule) => {
            let severity = entry.severity_in(rule);
            (!findings.any(|finding| finding.rule == rule.file.id && finding.severity <= severity))
                .then(|| format!("no {severity} of {} quotes the example", rule.file.id))
        }
        None if entry.class == MessageClass::FollowOn => None,
        None => findings
            .find(|finding| finding.severity <= Severity::Warning)
            .map(|finding| format!("the example fires {}", finding.rule)),
    })
}

/// The ids of the rules that a text fires by itself.
pub fn rules_fired_by(text: &str, rules: &RuleSet) -> Vec<String> {
    let report = report_of(&Plan::of([Input::bytes("line", format!("{text}\n"))]), rules);
    report.ok().flatten().into_iter().flat_map(|report| report.findings).map(|finding| finding.rule).collect()
}

/// The finding of the rule's first test that has one, as an example for its page.
pub fn example(rule: &Rule, rules: &RuleSet) -> Result<Option<Finding>, Error> {
    let Some(test) = rule.tests()?.into_iter().find(|test| test.expect != Expectation::Quiet) else {
        return Ok(None);
    };
    let report = report(rule, &test, rules)?;
    Ok(findings_of(rule, &report).next().cloned())
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    fn faults(rule: &Rule, rules: &RuleSet) -> Vec<String> {
        let (file, tests) = (&rule.file, rule.tests().unwrap());
        let checked = rule.check().and_then(|()| crate::engine::check(rule));
        let mut faults: Vec<String> = Vec::from_iter(checked.err().map(|error| error.reason().to_owned()));
        let asks_for_action =
            rule.cases().iter().any(|case| case.severity.unwrap_or(file.severity) <= Severity::Warning);
        let expectations = || tests.iter().map(|test| test.expect);
        let is_near_miss = |expect| expect == Expectation::Quiet || Some(expect) != expectations().next();
        for (holds, fault) in [
            (file.why.len() > 20, "gives no reason"),
            (!asks_for_action || file.who.is_some(), "does not say who acts"),
            (!asks_for_action || file.check.is_some(), "does not say how to check the fix"),
            (expectations().any(|expect| expect != Expectation::Quiet), "has no test that fires"),
            (expectations().any(is_near_miss), "has no near miss"),
        ] {
            faults.extend((!holds).then(|| fault.to_owned()));
        }
        for test in &tests {
            faults.extend(run(rule, test, rules).unwrap().map(|fault| format!("{}: {fault}", test.name)));
            faults.extend(report(rule, test, rules).unwrap().as_ref().and_then(reply_fault));
        }
        faults.into_iter().map(|fault| format!("{}: {fault}", file.id)).collect()
    }

    fn reply_fault(report: &Report) -> Option<String> {
        let reply = report.render(crate::Format::Reply);
        let words: Vec<&str> = reply.split_whitespace().collect();
        let says = |text: &str| words.join(" ").contains(text);
        let has_step = says("Next step") && !says("for us:") || says("calls for no change");
        (words.len() > 250 || !has_step || says("commands separately"))
            .then(|| format!("the reply is:\n{reply}"))
    }

    #[test]
    fn every_catalogued_example_gives_its_finding() {
        let rules = crate::analyze::load_rules(&[]).unwrap();
        rules.catalogs.iter().for_each(|catalog| catalog.check().unwrap());
        let entries: Vec<_> = rules.catalogs.iter().flat_map(|catalog| &catalog.file().messages).collect();
        assert!(!entries.is_empty());
        let fault = |entry: &&CatalogEntry| {
            Some(format!("{}: {}", entry.text[0], try_entry(entry, &rules).unwrap()?))
        };
        let faults: Vec<String> = entries.par_iter().filter_map(fault).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn every_built_in_rule_is_complete_and_passes_its_tests() {
        let rules = crate::analyze::load_rules(&[]).unwrap();
        assert!(rules.rules.len() > 80);
        let faults: Vec<String> = rules.rules.par_iter().flat_map(|rule| faults(rule, &rules)).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
