//! The logged messages of a scope, each with its place in time, and which of them a later start,
//! boot or mount has made history.
//!
//! What later I/O makes history is for the ledger to say, since only I/O that it accepts can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::gds_tests::{GdsTest, writer_of};
use super::kernel_log;
use super::moment::{Moment, Timing};
use super::mounts::Mounts;
use crate::artifacts::Origin;
use crate::artifacts::gds::{Call, Direction, GdsStats, Gdscheck};
use crate::artifacts::host::{Action, Change};
use crate::artifacts::log::{
    Captures, ConsoleLog, CufileLog, Entry, GdscheckLog, Hits, KernelLog, Known, Log, MessageSet, Run,
    direction_in, leading_time,
};
use crate::artifacts::mounts::{MountFailure, MountTable, Transport, is_under};
use crate::placement::{Observations, Observed};
use crate::source::{
    FileName, LogSource, MessageClass, MessageId, RuleText, Span, Stage, Standing, Storage, Timestamp,
};

/// Workers of one job can start this far apart, and each logs for itself whether it uses cuFile.
const SAME_JOB_MILLIS: i64 = 3_600_000;

/// The occurrences of a message, with the same fields, in one run.
pub struct Occurrence<'a> {
    pub logged: Logged,
    pub source: LogSource,
    pub stage: Stage,
    /// The direction of the I/O that it is about, where it shows one.
    pub direction: Option<Direction>,
    /// From the start of its run to its last occurrence.
    pub moment: Moment,
    pub run: &'a Run,
}

/// A message as rules read it.
#[derive(Debug, Clone)]
pub struct Logged {
    pub message: MessageId,
    pub text: RuleText,
    pub fields: Captures,
    pub count: u64,
    /// The first and the last occurrence, and then any observation that disputes them.
    pub spans: Vec<Span>,
    pub standing: Standing,
    pub first_time: Option<Timestamp>,
    pub time: Option<Timestamp>,
    /// The file, device and storage that it concerns, where it shows them.
    pub file: Option<String>,
    pub device: Option<String>,
    pub storage: Option<Storage>,
}

impl Logged {
    /// The catalogued error with which a mount failed.
    pub fn of_mount(failure: &MountFailure) -> Option<Logged> {
        Some(Logged {
            message: failure.message?,
            text: failure.reason.value.clone().into(),
            fields: Captures::default(),
            count: 1,
            spans: vec![failure.reason.span.clone(); 2],
            standing: Standing::Current,
            first_time: None,
            time: None,
            file: None,
            device: None,
            storage: failure.storage,
        })
    }
}

/// What the history of a scope is read from.
pub struct Logs<'a, 'b> {
    pub local: &'b Observations<'a>,
    pub messages: &'b MessageSet,
    pub tests: &'b [GdsTest<'a>],
    pub mounts: &'b Mounts,
}

/// A run of a log, with its place in time.
struct Episode<'a> {
    run: &'a Run,
    moment: Moment,
    source: LogSource,
    origin: &'a Origin,
    /// Whether its own statistics show that cuFile took its files.
    has_registered: bool,
}

fn episodes<'a, F>(observed: Observed<'a, F>, log: &'a Log, source: LogSource) -> Vec<Episode<'a>> {
    let mut whole = observed.moment();
    // A log that is printed late in a session was written at some earlier time.
    if source != LogSource::Console {
        whole.timing = Timing::AtOrBefore;
    }
    let moment_of = |run: &Run| whole.narrowed((run.first_line, run.last_line), run.start.zip(run.end));
    log.runs
        .iter()
        .map(|run| Episode {
            run,
            moment: moment_of(run),
            source,
            origin: observed.origin,
            has_registered: false,
        })
        .collect()
}

/// The episodes that could be the one to follow another. Of those with times, the last to start in each round
/// follows whatever the rest do. That keeps this linear where each process has a log of its own.
fn latest<'e, 'a>(episodes: impl Iterator<Item = &'e Episode<'a>>) -> Vec<&'e Episode<'a>> {
    /// Fewer are all kept, since a run without times can only be compared with those of its own file.
    const FEW: usize = 64;
    let mut all = Vec::from_iter(episodes);
    if all.len() > FEW {
        all.sort_by_key(|episode| Reverse((episode.moment.round, episode.moment.period)));
        all.dedup_by(|next, kept| next.moment.round == kept.moment.round && next.moment.period.is_some());
    }
    all
}

impl<'a> Logs<'a, '_> {
    /// Every message that was found in the scope.
    pub fn occurrences(&self) -> Vec<Occurrence<'a>> {
        let mut cufile: Vec<Vec<Episode>> =
            self.local.all::<CufileLog>().map(|log| episodes(log, &log.model.0, LogSource::Cufile)).collect();
        let registrations = self.registrations();
        for episode in cufile.iter_mut().flatten() {
            let at = |line| (&episode.origin.file, episode.run.pid, line);
            let next = registrations.range(at(episode.run.first_line)..).next();
            episode.has_registered = next.is_some_and(|next| *next <= at(episode.run.last_line));
        }
        let console: Vec<Episode> = self
            .local
            .all::<ConsoleLog>()
            .flat_map(|log| episodes(log, &log.model.0, LogSource::Console))
            .collect();
        let checks = self.local.all::<GdscheckLog>();
        let checks: Vec<Episode> =
            checks.flat_map(|log| episodes(log, &log.model.0, LogSource::Cufile)).collect();
        let restarts = self.restarts();
        // For each message, the last run of each log that got far enough and did not log it.
        let mut cleared: BTreeMap<(MessageId, Stage), Vec<&Episode>> = BTreeMap::new();
        let episodes = || cufile.iter().flatten().chain(&checks).chain(&console);
        let mut found = Vec::with_capacity(episodes().map(|episode| episode.run.hits.len()).sum());
        for episode in episodes() {
            for hits in &episode.run.hits {
                let mut occurrence = self.occurrence(episode, hits);
                let stage = occurrence.stage;
                let later = cleared.entry((hits.message, stage)).or_insert_with(|| {
                    let gets_past = |later: &&Episode| self.gets_past(later, hits.message, stage);
                    latest(cufile.iter().filter_map(|log| log.iter().rfind(gets_past)))
                });
                if later.iter().any(|later| self.is_cleared_by(&occurrence, episode, later))
                    || stage == Stage::Startup
                        && restarts.iter().any(|restart| restart.follows(&occurrence.moment))
                    || stage == Stage::File && self.is_remounted_after(&occurrence)
                    || stage == Stage::File && self.is_off_the_denylist(&occurrence)
                    || self.is_bypass_over(hits, episode, &console)
                {
                    occurrence.logged.standing = Standing::Superseded;
                }
                found.push(occurrence);
            }
        }
        found.extend(self.kernel());
        found
    }

    fn kernel(&self) -> Vec<Occurrence<'a>> {
        let buffers = kernel_log::Buffers::of(self.local);
        let mut found = Vec::new();
        for log in self.local.all::<KernelLog>() {
            for episode in episodes(log, &log.model.0, LogSource::Kernel) {
                for hits in &episode.run.hits {
                    let mut occurrence = self.occurrence(&episode, hits);
                    if let Some(standing) =
                        kernel_log::standing(&buffers, &log, episode.run, hits, occurrence.stage)
                    {
                        occurrence.logged.standing = standing;
                        found.push(occurrence);
                    }
                }
            }
        }
        found
    }

    fn occurrence(&self, episode: &Episode<'a>, hits: &Hits) -> Occurrence<'a> {
        let spec = self.messages.spec(hits.message);
        let field = |name| hits.fields.get(name).filter(|value: &&String| !value.is_empty()).cloned();
        let test =
            (episode.source == LogSource::Console).then(|| self.test_that_printed(&hits.first)).flatten();
        let named = (spec.stage != Stage::Startup)
            .then(|| direction_in(Entry::parse(hits.last.text()).message))
            .flatten();
        // A failure that no rule knows is taken for one of I/O where it names a direction.
        let stage = if Known::is_catch_all(hits.message) && named.is_some() { Stage::Io } else { spec.stage };
        // Several rules may look for one line, and it is enough that one of them knows it for an echo.
        let is_echo = episode.run.started_without_route()
            && episode.run.hits.iter().any(|other| {
                other.last.line() == hits.last.line() && self.messages.spec(other.message).echoes_start
            });
        let stage = if is_echo { Stage::Startup } else { stage };
        let writer = writer_of(episode.origin, self.tests).filter(|_| stage != Stage::Startup);
        let device = field("device");
        let mounted = device.as_deref().and_then(|device| self.mounts.of_device(device)?.storage);
        let remote = mounted.filter(|storage| *storage == Storage::Nvmeof);
        let logged = Logged {
            message: hits.message,
            text: hits.text.clone(),
            fields: hits.fields.clone(),
            count: hits.count,
            spans: vec![hits.first.clone(), hits.last.clone()],
            standing: Standing::Current,
            first_time: episode.run.start,
            time: hits.time,
            storage: remote.or(spec.touches).or(device.as_deref().and_then(Storage::of_device)),
            file: field("file")
                .filter(|file| file.starts_with('/'))
                .or_else(|| Some(test.or(writer)?.targets.first()?.value.clone())),
            device,
        };
        let period = episode.moment.period.map(|(start, end)| (start, hits.time.unwrap_or(end)));
        Occurrence {
            logged,
            source: episode.source,
            stage,
            direction: named.or(test.and_then(|test| test.direction).filter(|_| stage == Stage::Io)),
            moment: episode.moment.narrowed(episode.moment.lines, period),
            run: episode.run,
        }
    }

    fn test_that_printed(&self, line: &Span) -> Option<&GdsTest<'a>> {
        self.tests.iter().find(|test| {
            test.moment.file == *line.file()
                && (test.moment.lines.0..=test.moment.lines.1).contains(&line.line())
        })
    }

    /// Whether a run got as far as a message's stage without logging it. No log shows that I/O
    /// succeeded, so no run gets past `Io`.
    fn gets_past(&self, episode: &Episode, message: MessageId, stage: Stage) -> bool {
        let run = episode.run;
        let stages = || {
            let others = run.hits.iter().filter(|hits| hits.message != Known::Submission.id());
            others.map(|hits| (self.messages.spec(hits.message).stage, Known::is_catch_all(hits.message)))
        };
        let reached = if run.has(Known::Submission) && stages().all(|(stage, _)| stage < Stage::Buffer) {
            Stage::Buffer
        } else if run.has(Known::Submission)
            || stage == Stage::File && episode.has_registered
            || stages().any(|(stage, is_unknown)| stage >= Stage::File && !is_unknown)
        {
            Stage::File
        } else {
            Stage::Startup
        };
        reached >= stage && run.hits.iter().all(|hits| hits.message != message)
    }

    /// Where a process's own statistics show that cuFile took its files.
    fn registrations(&self) -> BTreeSet<(&'a FileName, Option<u32>, u64)> {
        let dumps = self.local.all::<GdsStats>().filter(|dump| {
            let mut calls = dump.calls.iter().filter(|row| row.call == Call::Register);
            calls.clone().any(|row| row.ok > 0) && calls.all(|row| row.err == 0)
        });
        dumps.map(|dump| (&dump.origin.file, dump.pid, dump.origin.first_line)).collect()
    }

    /// Whether a run that got past a message came later, and can have used the same storage. A log
    /// names only the files that go wrong, so that takes a scope with one place for data.
    fn is_cleared_by(&self, occurrence: &Occurrence, episode: &Episode, later: &Episode) -> bool {
        // Within one log, the order of the lines is the order of the runs.
        let is_same_log = episode.source == LogSource::Cufile && episode.moment.file == later.moment.file;
        let timing = if is_same_log { Timing::AtPosition } else { Timing::AtOrBefore };
        let mut data = self.mounts.by_target.values().filter(|mount| mount.is_data());
        let only_mount = data.next().filter(|_| data.next().is_none());
        let is_same_place = occurrence
            .logged
            .file
            .as_ref()
            .is_none_or(|file| only_mount.is_some_and(|mount| is_under(file, &mount.target)));
        is_same_place && episode.moment.is_before(&later.moment.clone().with_timing(timing))
    }

    /// Whether a later output of the application that logged a bypass shows it running without one.
    fn is_bypass_over(&self, bypass: &Hits, episode: &Episode, outputs: &[Episode]) -> bool {
        let spec = self.messages.spec(bypass.message);
        let has_only_notices = |output: &Episode| {
            let specs = output.run.hits.iter().map(|hits| self.messages.spec(hits.message));
            let mut own = specs.filter(|other| other.application() == spec.application()).peekable();
            own.peek().is_some() && own.all(|other| other.class() == Some(MessageClass::Notice))
        };
        let time = |hits: &Hits| leading_time(hits.last.text());
        let is_later_notice = |hits: &Hits| {
            let other = self.messages.spec(hits.message);
            (other.class(), other.application()) == (Some(MessageClass::Notice), spec.application())
                && hits.fields.get("file").is_none_or(String::is_empty)
                && time(bypass)
                    .zip(time(hits))
                    .is_some_and(|(then, now)| then.plus_millis(SAME_JOB_MILLIS) < now)
        };
        spec.class() == Some(MessageClass::Bypass)
            && (episode.run.hits.iter().any(is_later_notice)
                || outputs
                    .iter()
                    .any(|later| episode.moment.is_before(&later.moment) && has_only_notices(later)))
    }

    /// Whether the run was refused for a driver on the denylist, and a later process logged a route for that
    /// driver's storage. At INFO that is all that shows it, since a file that is taken is not logged.
    fn is_off_the_denylist(&self, occurrence: &Occurrence) -> bool {
        let mut denied = occurrence
            .run
            .known(Known::DriverDenied)
            .filter_map(|hits| Storage::of_driver(hits.fields.get("driver")?));
        denied.next().is_some_and(|storage| {
            self.local.all::<Gdscheck>().rev().any(|report| {
                report.logged
                    && report.rows.iter().any(|row| row.storage == storage && !row.routes.is_empty())
                    && occurrence.moment.is_before(&report.moment())
            })
        })
    }

    /// Whether a mount that was on TCP at the time, and that could hold the file, is later on RDMA.
    fn is_remounted_after(&self, occurrence: &Occurrence) -> bool {
        let points = |transport, is_later: bool| {
            let tables = self
                .local
                .all::<MountTable>()
                .filter(move |table| (table.round > occurrence.moment.round) == is_later);
            let mounts = tables.flat_map(|table| &table.model.mounts);
            mounts.filter(move |mount| mount.transport() == Some(transport)).map(|mount| &mount.target)
        };
        points(Transport::Rdma, true).any(|point| {
            occurrence.logged.file.as_ref().is_none_or(|file| is_under(file, point))
                && points(Transport::Tcp, false).any(|old| old == point)
        })
    }

    /// The runs of gdscheck that found a route.
    fn restarts(&self) -> Vec<Restart> {
        let loads = self.local.all::<Action>().filter(|action| action.change.value == Change::ModuleLoaded);
        let fixes: Vec<Moment> =
            loads.map(|action| action.moment()).chain(super::config::edits(self.local)).collect();
        let reports = self
            .local
            .all::<Gdscheck>()
            .filter(|report| !report.logged && report.rows.iter().any(|row| !row.routes.is_empty()));
        let restart = |moment: Moment| Restart {
            fixes: fixes.iter().filter(|fix| fix.is_before(&moment)).cloned().collect(),
            moment,
        };
        reports.map(|report| restart(report.moment())).collect()
    }
}

/// A start of cuFile that found a route, with the changes that came before it.
struct Restart {
    moment: Moment,
    fixes: Vec<Moment>,
}

impl Restart {
    /// Whether it shows that a failure to start is over. Within one session that takes a change
    /// in between: without one, gdscheck only differs from the application.
    fn follows(&self, failure: &Moment) -> bool {
        failure.is_before(&self.moment)
            && (failure.file != self.moment.file || self.fixes.iter().any(|fix| failure.is_before(fix)))
    }
}

/// Joins the occurrences of each message that have the same fields and the same standing.
pub fn merged(all: impl IntoIterator<Item = Logged>) -> Vec<Logged> {
    let mut merged: BTreeMap<_, Logged> = BTreeMap::new();
    for logged in all {
        let key = (
            logged.message,
            logged.standing,
            logged.text.clone(),
            logged.fields.clone(),
            logged.file.clone(),
        );
        match merged.get_mut(&key) {
            Some(known) => {
                known.count += logged.count;
                known.time = known.time.max(logged.time);
                known.spans.splice(1.., logged.spans.into_iter().skip(1));
            }
            None => drop(merged.insert(key, logged)),
        }
    }
    merged.into_values().collect()
}
