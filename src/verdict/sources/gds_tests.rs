//! Evidence from the tests themselves: that they succeeded, failed or hung, and that a success
//! with fallback off can only have been direct.

use crate::artifacts::gds::Direction;
use crate::facts::{Fallback, GdsTest, Memory, Survey};
use crate::source::Span;
use crate::verdict::evidence::{Basis, Evidence, Flaw, Shows, Source};

/// Failures that come before a test makes any call to cuFile.
const NEVER_STARTED: [&str; 2] = ["unable to open file", "cannot open directory"];

pub fn evidence(survey: &Survey) -> Vec<Evidence> {
    if survey.tests.is_empty() {
        return Vec::new();
    }
    let config = survey.config_history();
    let mut all = Vec::new();
    for test in &survey.tests {
        let fallback = config.fallback_for(test);
        all.extend(Direction::BOTH.into_iter().flat_map(|direction| successes(test, direction, &fallback)));
        all.extend(test.run.timed_out.iter().map(|line| ended_badly(test, Shows::Hung, line)));
        all.extend(unreported_failure(test, survey).map(|line| ended_badly(test, Shows::Unexplained, line)));
    }
    all
}

/// A test's success in one direction, and what that shows of the route if fallback was off.
fn successes(test: &GdsTest, direction: Direction, fallback: &Fallback) -> Vec<Evidence> {
    let mut success =
        Evidence::new(Source::Test, Shows::Succeeded, Some(direction), test.moment.clone()).of_tests(&[test]);
    if success.lines.is_empty() {
        let results = test
            .run
            .results
            .iter()
            .filter(|result| result.direction == direction && test.memory == Memory::NotGds);
        success.lines = results.map(|result| result.span.clone()).collect();
        return Vec::from_iter(
            (!success.lines.is_empty()).then_some(Evidence { flaw: Some(Flaw::NotGds), ..success }),
        );
    }
    let (setting, flaw) = match fallback {
        Fallback::Possible => return vec![success],
        Fallback::OffElsewhere(setting) => (setting, Some(Flaw::ConfigNotInForce)),
        Fallback::Off(setting) => {
            (setting, (test.memory == Memory::NotShown).then_some(Flaw::MemoryNotShown))
        }
    };
    let mut strict = Evidence {
        source: Source::Measured(Basis::FallbackOff),
        shows: Shows::Direct,
        flaw,
        ..success.clone()
    };
    strict.lines.insert(0, setting.clone());
    strict.counts.mib = strict.counts.expected_mib.filter(|mib| *mib > 0);
    strict.counts.is_dated = true;
    vec![success, strict]
}

/// The line at which a test failed, unless a logged message among its output speaks for it.
fn unreported_failure<'a>(test: &'a GdsTest, survey: &Survey) -> Option<&'a Span> {
    let failure = test
        .run
        .failure
        .as_ref()
        .filter(|line| !NEVER_STARTED.iter().any(|text| line.text().contains(text)))?;
    let is_inside = |line: &Span| {
        *line.file() == test.moment.file && (test.moment.lines.0..=test.moment.lines.1).contains(&line.line())
    };
    let mut logged = survey.occurrences.iter().flat_map(|occurrence| &occurrence.logged.spans);
    (!logged.any(is_inside)).then_some(failure)
}

fn ended_badly(test: &GdsTest, shows: Shows, line: &Span) -> Evidence {
    let mut evidence = Evidence::new(Source::Test, shows, test.direction, test.moment.clone());
    (evidence.files, evidence.lines, evidence.counts.errors) = (test.files(), vec![line.clone()], 1);
    evidence.flaw = (test.memory == Memory::NotGds && shows != Shows::Hung).then_some(Flaw::NotGds);
    evidence
}
