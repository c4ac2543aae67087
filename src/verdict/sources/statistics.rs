//! Evidence from cuFile's own statistics, which count one process from its start.

use super::logs::explains_run;
use crate::artifacts::gds::{Call, Direction, GdsStats, GpuRequests};
use crate::artifacts::host::{Action, Change};
use crate::artifacts::log::{CufileLog, Run};
use crate::facts::{GdsTest, Moment, Survey, Timing, config, writer_of};
use crate::placement::{Observations, Observed};
use crate::rules::RuleSet;
use crate::source::{Route, Seen};
use crate::verdict::evidence::{Basis, Evidence, Flaw, Shows, Source};

pub fn evidence(survey: &Survey, rules: &RuleSet) -> Vec<Evidence> {
    let local = survey.located.local;
    let dumps: Vec<Observed<GdsStats>> = local.all().collect();
    let changes = changes(local);
    let mut all = Vec::new();
    for dump in &dumps {
        let run = run_of(local, dump);
        let mut blank =
            Evidence::new(Source::Measured(Basis::Statistics), Shows::Direct, None, dump.moment());
        (blank.since, blank.run, blank.counts.is_dated) =
            (vec![start_of(dump, run, &changes)], run.map(|run| run.first_line), true);
        let mut found: Vec<Evidence> =
            Direction::BOTH.into_iter().flat_map(|direction| requests(dump, direction, &blank)).collect();
        found.extend(batches(dump, &blank));
        found.extend(refusals(dump, &blank).map(|refusals| Evidence {
            flaw: run.is_some_and(|run| explains_run(run, rules)).then_some(Flaw::FollowsAnother),
            ..refusals
        }));
        for evidence in &mut found {
            evidence.flaw = evidence.flaw.or(is_recounted(evidence, dump, &dumps).then_some(Flaw::Recounted));
            let writer = writer_of(dump.origin, &survey.tests);
            if let Some(test) = writer.or_else(|| matching_test(evidence, dump, &survey.tests)) {
                evidence.files = test.files();
            }
            if dump.asked_about.is_some() && evidence.shows.stands_against_proof() {
                evidence.when = until_next_change(&evidence.when, &changes);
            }
        }
        all.extend(found);
    }
    all
}

/// The run of cufile.log that a dump was written by.
fn run_of<'a>(local: &Observations<'a>, dump: &Observed<GdsStats>) -> Option<&'a Run> {
    let logs =
        local.all::<CufileLog>().filter(|log| log.origin.file == dump.origin.file && dump.pid.is_some());
    logs.flat_map(|log| &log.model.0.runs)
        .rfind(|run| run.pid == dump.pid && run.first_line <= dump.origin.first_line)
}

/// The moments at which a session changes what a new process would find.
fn changes(local: &Observations) -> Vec<Moment> {
    let is_change = |action: &Observed<Action>| {
        matches!(action.change.value, Change::ModuleLoaded | Change::Mounted | Change::ShellLeft)
    };
    local
        .all::<Action>()
        .filter(is_change)
        .map(|action| action.moment())
        .chain(config::edits(local))
        .collect()
}

/// When a process began. A log shows that. A process that gds_stats reads is still running, and may
/// have run beside those read before it, unless the session changed the machine in between.
fn start_of(dump: &Observed<GdsStats>, run: Option<&Run>, changes: &[Moment]) -> Moment {
    let read = dump.moment();
    let last_change = changes
        .iter()
        .filter(|change| change.file == read.file && change.is_before(&read))
        .max_by_key(|change| change.lines);
    match (run, last_change) {
        (Some(run), _) => read
            .narrowed((run.first_line, run.last_line), run.start.zip(run.end))
            .with_timing(Timing::AtOrBefore),
        (None, Some(change)) if read.period.is_none() => change.clone(),
        (None, _) => read.with_timing(Timing::AtOrBefore),
    }
}

/// A process that gds_stats reads is still running. It overlaps with whatever the session runs next,
/// until the machine is changed.
fn until_next_change(read: &Moment, changes: &[Moment]) -> Moment {
    let later = changes.iter().filter(|change| change.file == read.file && read.is_before(change));
    let end = later.map(|change| change.lines.0 - 1).min().unwrap_or(u64::MAX);
    read.narrowed((read.lines.0, end), read.period)
}

/// Whether gds_stats was later asked about the same process, and answered for the same requests.
fn is_recounted(evidence: &Evidence, dump: &Observed<GdsStats>, dumps: &[Observed<GdsStats>]) -> bool {
    let covers = |later: &GdsStats| match evidence.direction {
        Some(direction) => {
            later.per_gpu.iter().any(|row| row.direction == direction && row.n > 0 && row.err.is_some())
        }
        None => !later.calls.is_empty(),
    };
    dump.asked_about.is_some()
        && dumps.iter().any(|later| {
            later.asked_about == dump.asked_about && covers(later) && evidence.when.is_before(&later.moment())
        })
}

/// The one test that moved just as much as a process counted, and so was that process. One that had
/// ended when gds_stats read the process was not.
fn matching_test<'a>(
    evidence: &Evidence,
    dump: &GdsStats,
    tests: &'a [GdsTest<'a>],
) -> Option<&'a GdsTest<'a>> {
    let mib = evidence.counts.mib.filter(|_| evidence.shows.is_favourable())?;
    let is_match = |test: &&GdsTest| {
        let mut moved = test.successes(evidence.direction).into_iter().filter_map(|result| result.done_kib);
        test.run.round == evidence.when.round
            && !evidence.when.is_before(&test.moment)
            && !(dump.asked_about.is_some() && test.moment.is_before(&evidence.when))
            && moved.any(|kib| (kib / 1024).abs_diff(mib) <= mib / 100)
    };
    let mut matches = tests.iter().filter(is_match);
    let first = matches.next()?;
    matches.all(|other| other.files() == first.files()).then_some(first)
}

fn sum(rows: &[&Seen<GpuRequests>], field: impl Fn(&GpuRequests) -> Option<u64>) -> u64 {
    rows.iter().filter_map(|row| field(row)).fold(0, u64::saturating_add)
}

/// What a process's single reads or writes show: their route, and any failures.
fn requests(dump: &GdsStats, direction: Direction, blank: &Evidence) -> Vec<Evidence> {
    let blank = Evidence { direction: Some(direction), ..blank.clone() };
    let rows: Vec<_> = dump.per_gpu.iter().filter(|row| row.direction == direction).collect();
    let used: Vec<_> = rows.iter().copied().filter(|row| row.n > 0).collect();
    let mut found = Vec::from_iter((!used.is_empty()).then(|| route_of(&used, &blank)));

    let failed_rows = rows.iter().filter(|row| row.err > Some(0)).map(|row| &row.span);
    let failed_totals: Vec<_> =
        dump.errors.iter().filter(|total| total.0 == direction && total.1 > 0).collect();
    let mut failed = Evidence { shows: Shows::Failed, ..blank.clone() };
    failed.lines = failed_rows.chain(failed_totals.iter().map(|total| &total.span)).cloned().collect();
    failed.counts.errors =
        failed_totals.iter().map(|total| total.1).fold(sum(&rows, |row| row.err), u64::max);
    let cut = dump.cut_rows.iter().filter(|row| row.value == direction).map(|row| row.span.clone());
    let cut = Evidence { shows: Shows::Unreadable, lines: cut.collect(), ..blank };
    found.extend([failed, cut].into_iter().filter(|evidence| !evidence.lines.is_empty()));
    found
}

/// The route of the requests in some rows, which are all of one direction.
fn route_of(rows: &[&Seen<GpuRequests>], blank: &Evidence) -> Evidence {
    let mut evidence = blank.clone();
    let fell_back: Vec<_> =
        rows.iter().copied().filter(|row| row.posix > 0 && !is_only_unaligned_ends(row)).collect();
    let posix = sum(rows, |row| Some(row.posix));
    evidence.shows = if fell_back.iter().any(|row| row.err.is_some() || !may_be_unaligned_ends(row)) {
        Shows::Posix
    } else if !fell_back.is_empty() {
        // The row stops before it says whether these were the ends of unaligned writes.
        Shows::Unreadable
    } else if posix == 0 && rows.iter().all(|row| row.err == Some(0)) {
        Shows::Direct
    } else {
        Shows::Submitted
    };
    evidence.counts.direct = Some(sum(rows, |row| Some(row.n)).saturating_sub(posix));
    evidence.counts.posix = sum(&fell_back, |row| Some(row.posix));
    evidence.counts.unaligned = sum(rows, |row| row.unaligned).saturating_sub(posix - evidence.counts.posix);
    evidence.counts.mib = Some(sum(rows, |row| row.mib)).filter(|mib| *mib > 0);
    let routes = [(Route::P2pdma, sum(rows, |row| row.p2pdma)), (Route::Nvfs, sum(rows, |row| row.nvfs))];
    evidence.route = routes.into_iter().find(|(_, count)| *count > 0).map(|(route, _)| route);
    let deciding = if fell_back.is_empty() { rows } else { &fell_back };
    evidence.lines = deciding.iter().map(|row| row.span.clone()).collect();
    evidence
}

/// cuFile splits an unaligned write in up to three: a head and a tail that go through POSIX by
/// design, and a direct middle. So there are at most two POSIX requests for each direct one.
fn may_be_unaligned_ends(row: &GpuRequests) -> bool {
    row.direction == Direction::Write && row.posix.div_ceil(2) <= row.n.saturating_sub(row.posix)
}

/// All three parts count as unaligned, so their middles must be among those too.
fn is_only_unaligned_ends(row: &GpuRequests) -> bool {
    may_be_unaligned_ends(row) && row.unaligned >= Some(row.posix.saturating_add(row.posix.div_ceil(2)))
}

/// The largest count of a kind of call, with the rows that have one. Several rows count the same
/// entries at different steps, so they are not added.
fn most(
    dump: &GdsStats,
    kinds: &[Call],
    shows: Shows,
    count: impl Fn(u64, u64) -> u64,
    blank: &Evidence,
) -> Option<(u64, Evidence)> {
    let rows = || dump.calls.iter().filter(|row| kinds.contains(&row.call) && count(row.ok, row.err) > 0);
    let most = rows().map(|row| count(row.ok, row.err)).max()?;
    Some((most, Evidence { shows, lines: rows().map(|row| row.span.clone()).collect(), ..blank.clone() }))
}

/// Batch entries that went through POSIX, and batches that failed. The per-GPU rows have neither.
fn batches(dump: &GdsStats, blank: &Evidence) -> Vec<Evidence> {
    let mut found = Vec::new();
    if let Some((entries, mut evidence)) = most(dump, &[Call::PosixEntries], Shows::Posix, |ok, _| ok, blank)
    {
        let direct = dump.calls.iter().filter(|row| row.call == Call::DirectEntries).map(|row| row.ok).max();
        (evidence.counts.posix, evidence.counts.direct) = (entries, Some(direct.unwrap_or(0)));
        evidence.flaw = dump.used_only_host_memory().then_some(Flaw::NotGds);
        found.push(evidence);
    }
    if let Some((errors, mut evidence)) = most(
        dump,
        &[Call::Batch, Call::DirectEntries, Call::PosixEntries],
        Shows::Failed,
        |_, err| err,
        blank,
    ) {
        evidence.counts.errors = errors;
        found.push(evidence);
    }
    found
}

/// Files and buffers that cuFile would not register. Applications often go on without it.
fn refusals(dump: &GdsStats, blank: &Evidence) -> Option<Evidence> {
    let (errors, mut evidence) = most(dump, &[Call::Register], Shows::Unexplained, |_, err| err, blank)?;
    evidence.counts.errors = errors;
    Some(evidence)
}
