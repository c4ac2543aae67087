//! The runs of gdsio and of NVIDIA's samples in a scope, each joined with its job file.

use std::collections::{BTreeMap, BTreeSet};

use super::moment::{Moment, Timing, without_outdated};
use crate::artifacts::Origin;
use crate::artifacts::gds::{Direction, Gdsio, GdsioResult, NvfsStats};
use crate::placement::{Observations, Observed};
use crate::source::{FileName, Seen};

/// A test: one run of gdsio or of a sample.
pub struct GdsTest<'a> {
    pub run: Observed<'a, Gdsio>,
    pub moment: Moment,
    /// The files and folders that it used.
    pub targets: Vec<&'a Seen<String>>,
    pub memory: Memory,
    /// The direction that it asks for.
    pub direction: Option<Direction>,
}

/// Where a test's data went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// To the GPU through cuFile, as the command or job file asks, or as gdsio does by default.
    Gpu,
    /// The mode does not call cuFile, the buffer is in host memory, or fallback was forced for
    /// this one run, as people do for a comparison.
    NotGds,
    /// It ran a job file that is not in the bundle, which may ask for host memory.
    NotShown,
}

impl<'a> GdsTest<'a> {
    /// Its results that went through cuFile, in one direction or in either.
    pub fn successes(&self, direction: Option<Direction>) -> Vec<&'a Seen<GdsioResult>> {
        let results = self.run.model.cufile_successes().filter(|_| self.memory != Memory::NotGds);
        results.filter(|result| direction.is_none_or(|wanted| wanted == result.direction)).collect()
    }

    pub fn files(&self) -> Vec<String> {
        self.targets.iter().map(|target| target.value.clone()).collect()
    }
}

/// A scope's tests. A job file that no run is shown to use stands for a test with no result.
pub fn all<'a>(local: &Observations<'a>) -> Vec<GdsTest<'a>> {
    let (job_files, runs): (Vec<_>, Vec<_>) = local
        .all::<Gdsio>()
        .partition(|run| run.is_job_file && run.results.is_empty() && run.failure.is_none());
    let mut tests: Vec<GdsTest> = runs.iter().map(|run| test(*run, &jobs_of(run, &job_files))).collect();
    if runs.iter().all(|run| jobs_of(run, &job_files).is_empty()) {
        tests.extend(job_files.iter().map(|job| test(*job, &[])));
    }
    drop_repeats(&mut tests, local);
    tests
}

/// The test that wrote a log, where the collector tested several places. Each has a log of its own,
/// which is collected straight after it.
pub fn writer_of<'a, 'b>(log: &Origin, tests: &'b [GdsTest<'a>]) -> Option<&'b GdsTest<'a>> {
    let logged = log.collected_at.as_ref().filter(|_| log.file.ends_with("-log.txt"))?;
    let row_of = |test: &GdsTest| {
        Some(test.run.origin.collected_at.as_ref().filter(|at| at.manifest == logged.manifest)?.row)
    };
    let writer = tests.iter().find(|test| row_of(test).is_some_and(|row| row + 1 == logged.row))?;
    tests.iter().filter_map(row_of).any(|row| row + 1 != logged.row).then_some(writer)
}

fn test<'a>(run: Observed<'a, Gdsio>, jobs: &[Observed<'a, Gdsio>]) -> GdsTest<'a> {
    let is_other_mode =
        !run.results.is_empty() && run.results.iter().all(|result| !result.transfer.calls_cufile());
    let memory = if is_other_mode || jobs.iter().chain([&run]).any(|asked| asked.uses_cufile == Some(false)) {
        Memory::NotGds
    } else if run.job_file.is_some() && !run.is_job_file && jobs.is_empty() {
        Memory::NotShown
    } else {
        Memory::Gpu
    };
    // Of several job files that it may have run, none is known to name its files.
    let from_job = jobs.first().filter(|_| jobs.len() == 1).into_iter().flat_map(|job| &job.model.targets);
    let moment = run.moment();
    GdsTest {
        run,
        moment: if moment.timing == Timing::AtPosition { moment.with_timing(Timing::Tested) } else { moment },
        targets: run.model.targets.iter().chain(from_job).collect(),
        memory,
        direction: run.direction.or(jobs.first().filter(|_| jobs.len() == 1).and_then(|job| job.direction)),
    }
}

/// The job files that a run may have used. A run whose command is not shown may have used any.
fn jobs_of<'a>(run: &Observed<Gdsio>, job_files: &[Observed<'a, Gdsio>]) -> Vec<Observed<'a, Gdsio>> {
    if run.job_file.is_none() && run.uses_cufile.is_some() {
        return Vec::new();
    }
    let name =
        |gdsio: &Gdsio| gdsio.job_file.as_ref().and_then(|path| path.rsplit('/').next()).map(str::to_owned);
    let named = job_files.iter().filter(|job| name(job).zip(name(run)).is_none_or(|(a, b)| a == b));
    let named = named.filter(|job| {
        run.job_file.is_some()
            || job.direction.is_none_or(|asked| run.results.iter().all(|result| result.direction == asked))
    });
    let (later, others): (Vec<_>, Vec<_>) =
        named.map(|job| (job.moment(), *job)).partition(|(moment, _)| run.moment().is_before(moment));
    without_outdated(if others.is_empty() { later } else { others })
}

/// Drops a result that another file already holds. gdsio prints its latency to a picosecond, so
/// two runs never agree in every digit.
fn drop_repeats(tests: &mut Vec<GdsTest>, local: &Observations) {
    let mut seen: BTreeMap<_, FileName> = BTreeMap::new();
    // The fullest account of a run is the one to keep: with its command, and with readings around it.
    let with_readings: BTreeSet<&FileName> =
        local.all::<NvfsStats>().map(|stats| &stats.origin.file).collect();
    tests.sort_by_cached_key(|test| {
        (test.run.uses_cufile.is_none(), !with_readings.contains(&test.moment.file))
    });
    tests.retain(|test| {
        let results: Vec<String> =
            test.run.results.iter().map(|result| result.span.text().to_owned()).collect();
        let is_exact =
            test.run.results.iter().any(|result| result.latency_us.is_some_and(|us| us.fract() != 0.0));
        let Some(first) = seen.get(&(test.run.round, results.clone())) else {
            seen.insert((test.run.round, results), test.moment.file.clone());
            return true;
        };
        // A command that is typed twice in one session ran twice, and so did one among other readings.
        let is_own_run = *first == test.moment.file || with_readings.contains(&test.moment.file);
        !is_exact || (test.run.uses_cufile.is_some() || test.run.is_turn) && is_own_run
    });
}
