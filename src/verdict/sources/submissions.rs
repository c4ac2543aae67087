//! Evidence from the `nvfs_io_submit` lines of cufile.log. They show that requests were handed to
//! nvidia-fs, and only a test's result can show that those completed.

use super::accounts_for;
use super::counters::requests_of;
use crate::artifacts::log::{CufileLog, Hits, Known, Run};
use crate::facts::{GdsTest, Memory, Moment, Survey, Timing};
use crate::source::Route;
use crate::verdict::evidence::{Basis, Evidence, Shows, Source};

/// A run of a log that submitted requests.
struct Submitter<'a> {
    run: &'a Run,
    hits: &'a Hits,
    moment: Moment,
}

pub fn evidence(survey: &Survey) -> Vec<Evidence> {
    let mut submitters = Vec::new();
    for log in survey.located.local.all::<CufileLog>() {
        let whole = log.moment().with_timing(Timing::AtOrBefore);
        for run in &log.model.0.runs {
            let moment = whole.narrowed((run.first_line, run.last_line), run.start.zip(run.end));
            submitters.extend(run.known(Known::Submission).next().map(|hits| Submitter {
                run,
                hits,
                moment,
            }));
        }
    }
    // Each test is one process, so only as many of the last runs as there are tests can be theirs.
    let round = submitters.iter().map(|submitter| submitter.moment.round).max();
    let tests: Vec<&GdsTest> = survey
        .tests
        .iter()
        .filter(|test| {
            Some(test.run.round) == round && test.memory != Memory::NotGds && !test.run.is_job_file
        })
        .collect();
    submitters.sort_by_key(|submitter| (submitter.moment.round, submitter.run.end));
    let last: Vec<&Submitter> = submitters
        .iter()
        .rev()
        .take(tests.len().max(1))
        .filter(|last| Some(last.moment.round) == round)
        .collect();
    let mut all: Vec<Evidence> = submitters.iter().map(submitted).collect();
    if let Some(latest) = all.last_mut().filter(|_| are_of_tests(&last, &tests)) {
        let mut directions =
            tests.iter().flat_map(|test| test.successes(None)).map(|result| result.direction);
        latest.direction = directions.next().filter(|first| directions.all(|other| other == *first));
        *latest = Evidence { shows: Shows::Direct, ..latest.clone().of_tests(&tests) };
    }
    all
}

fn submitted(Submitter { run, hits, moment }: &Submitter) -> Evidence {
    let mut evidence =
        Evidence::new(Source::Measured(Basis::Submissions), Shows::Submitted, None, moment.clone());
    (evidence.run, evidence.route, evidence.counts.direct) =
        (Some(run.first_line), Some(Route::Nvfs), Some(hits.count));
    evidence.lines = vec![hits.first.clone(), hits.last.clone()];
    evidence
}

/// Whether the last runs of the logs can be taken for those of the tests, which all succeeded.
///
/// A log names neither the program nor its file. So the tests have to be in one place, none may
/// have run after the log was printed, and a log that is whole has to account for their requests.
fn are_of_tests(runs: &[&Submitter], tests: &[&GdsTest]) -> bool {
    let Some(latest) = runs.first() else { return false };
    let mut folders = tests
        .iter()
        .flat_map(|test| &test.targets)
        .map(|file| file.rsplit_once('/').map(|(folder, _)| folder));
    let is_one_place = folders.next().is_none_or(|first| folders.all(|other| other == first));
    let all_succeeded = !tests.is_empty() && tests.iter().all(|test| !test.successes(None).is_empty());
    let is_log_older = tests.iter().any(|test| latest.moment.is_before(&test.moment));
    // A log that lacks the start of its process is an excerpt, such as the output of grep or tail.
    let is_whole = runs.iter().all(|last| last.run.has(Known::ProcessStart));
    let requests =
        tests.iter().flat_map(|test| test.successes(None)).filter_map(|result| requests_of(result));
    let submitted = runs.iter().map(|last| last.hits.count).fold(0, u64::saturating_add);
    is_one_place
        && all_succeeded
        && !is_log_older
        && (!is_whole || accounts_for(submitted, requests.fold(0, u64::saturating_add)))
}
