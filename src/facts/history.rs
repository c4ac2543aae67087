//! Decides which logged messages still stand, and which a later run has made history.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::measure::{Basis, Measurement, Outcome};
use super::moment::Moment;
use crate::artifacts::gds::{Gdscheck, Gdsio};
use crate::artifacts::host::Action;
use crate::artifacts::log::{ConsoleLog, CufileLog, Hits, KernelLog, Known, Log, MessageSet, Run};
use crate::artifacts::mounts::{MountTable, Transport, is_under};
use crate::placement::{Observations, Observed};
use crate::source::{LogSource, MessageId, Span, Stage, Standing, Storage, Timestamp};

/// All occurrences in a scope of one message, with the same fields and the same standing.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Logged {
    #[serde(skip)]
    pub message: MessageId,
    pub text: String,
    pub fields: BTreeMap<String, String>,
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

/// A run of a log, with its place in time.
struct Episode<'a> {
    run: &'a Run,
    moment: Moment,
    source: LogSource,
    /// How far it got.
    reached: Stage,
}

fn episodes<'a, F>(
    observed: Observed<'a, F>,
    log: &'a Log,
    source: LogSource,
    messages: &MessageSet,
) -> Vec<Episode<'a>> {
    let episode = |run: &'a Run| {
        let stage = |hits: &Hits| messages.spec(hits.message).stage;
        let failed_io =
            run.hits.iter().any(|hits| stage(hits) == Stage::Io && hits.message != Known::Submission.id());
        let furthest = run.hits.iter().map(stage).max().unwrap_or(Stage::Startup);
        let mut moment = Moment {
            lines: (run.first_line, run.last_line),
            period: run.start.zip(run.end),
            ..observed.moment()
        };
        // A log that is printed late in a session was written at some earlier time.
        moment.in_sequence &= source == LogSource::Console;
        Episode {
            run,
            moment,
            source,
            reached: furthest.min(if failed_io { Stage::File } else { Stage::Io }),
        }
    };
    log.runs.iter().map(episode).collect()
}

/// The occurrences of a message since the last boot, oldest first.
pub fn kernel_hits<'a>(local: &Observations<'a>, known: Known) -> Vec<&'a Hits> {
    let mut logs: Vec<_> =
        local.current::<KernelLog>().into_iter().filter(|log| !log.0.earlier_boot).collect();
    logs.sort_by_key(|log| is_whole_dmesg(log));
    let runs = logs.into_iter().flat_map(|log| {
        log.model
            .0
            .runs
            .iter()
            .filter(move |run| Some(run.boot) == log.model.0.runs.last().map(|last| last.boot))
    });
    runs.flat_map(|run| run.known(known)).collect()
}

/// Whether a log is the kernel's own buffer from the start of the present boot.
fn is_whole_dmesg(log: &Observed<KernelLog>) -> bool {
    let mut boots = log.0.runs.iter().flat_map(|run| run.known(Known::Boot));
    boots.next().is_some_and(|boot| boot.first.text().starts_with('['))
        && boots.next().is_none()
        && !is_archived(log)
}

/// Whether a log comes from syslog or the journal, which reach back over several boots.
fn is_archived(log: &Observed<KernelLog>) -> bool {
    let mut hits = log.0.runs.iter().flat_map(|run| &run.hits);
    log.origin.file.contains("var/log/") || hits.any(|hits| hits.first.text().contains("kernel: "))
}

/// Every message that was found in a scope, judged against what came after it.
pub fn judge(local: &Observations, messages: &MessageSet, measurements: &[Measurement]) -> Vec<Logged> {
    let cufile: Vec<Vec<Episode>> = local
        .all::<CufileLog>()
        .map(|log| episodes(log, &log.model.0, LogSource::Cufile, messages))
        .collect();
    let console =
        local.all::<ConsoleLog>().flat_map(|log| episodes(log, &log.model.0, LogSource::Console, messages));
    let judge = Judge {
        local,
        messages,
        proofs: measurements
            .iter()
            .filter(|m| m.outcome == Outcome::Direct && m.basis != Basis::LoneCounters)
            .collect(),
    };
    let mut merged: BTreeMap<_, Logged> = BTreeMap::new();
    let mut add = |logged: Logged| {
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
    };
    // For each message, the last run of each log that got far enough and did not log it.
    let mut cleared: BTreeMap<MessageId, Vec<&Episode>> = BTreeMap::new();
    let console: Vec<Episode> = console.collect();
    for episode in cufile.iter().flatten().chain(&console) {
        for hits in &episode.run.hits {
            let stage = messages.spec(hits.message).stage;
            let clears = |later: &&Episode| {
                later.reached >= stage && later.run.hits.iter().all(|item| item.message != hits.message)
            };
            let later = cleared
                .entry(hits.message)
                .or_insert_with(|| cufile.iter().filter_map(|log| log.iter().rfind(clears)).collect());
            let follows = |later: &&Episode| {
                let is_same_log =
                    episode.source == LogSource::Cufile && episode.moment.file == later.moment.file;
                episode.moment.is_before(&Moment { in_sequence: is_same_log, ..later.moment.clone() })
            };
            add(judge.logged(
                episode,
                hits,
                if later.iter().any(follows) { Standing::Superseded } else { Standing::Current },
            ));
        }
    }
    judge.kernel().into_iter().for_each(&mut add);
    merged.into_values().collect()
}

struct Judge<'a> {
    local: &'a Observations<'a>,
    messages: &'a MessageSet,
    /// Proofs that are of a known test, unlike a lone reading of the counters.
    proofs: Vec<&'a Measurement>,
}

impl Judge<'_> {
    fn kernel(&self) -> Vec<Logged> {
        let logs: Vec<_> = self.local.all::<KernelLog>().collect();
        let mut found = Vec::new();
        for log in &logs {
            let runs = &log.model.0.runs;
            let buffer = logs
                .iter()
                .find(|other| is_whole_dmesg(other) && is_archived(log) && other.round >= log.round);
            let is_replaced = logs.iter().any(|other| other.round > log.round && is_whole_dmesg(other));
            for episode in episodes(*log, &log.model.0, LogSource::Kernel, self.messages) {
                for hits in &episode.run.hits {
                    let logs_it = |run: &Run| {
                        run.hits.iter().any(|item| item.message == hits.message && item.fields == hits.fields)
                    };
                    // syslog repeats the kernel's buffer, and what the buffer lacks is from an earlier boot.
                    if buffer.is_some_and(|buffer| buffer.0.runs.iter().any(logs_it)) {
                        continue;
                    }
                    let last = runs.last().filter(|last| last.first_line > episode.run.first_line);
                    let rebooted = log.0.earlier_boot
                        || buffer.is_some()
                        || is_replaced
                        || last.is_some_and(|last| last.boot > episode.run.boot);
                    let standing = match self.messages.spec(hits.message).stage {
                        Stage::Io if rebooted => Standing::EarlierBoot,
                        Stage::Startup if last.is_some() => Standing::Superseded,
                        _ if rebooted => Standing::Superseded,
                        _ => Standing::Current,
                    };
                    found.push(self.logged(&episode, hits, standing));
                }
            }
        }
        found
    }

    /// Weighs what the logs alone say against the scope's other observations.
    fn logged(&self, episode: &Episode, hits: &Hits, mut standing: Standing) -> Logged {
        let spec = self.messages.spec(hits.message);
        let field = |name| hits.fields.get(name).filter(|value: &&String| !value.is_empty()).cloned();
        let is_around = |run: &Observed<Gdsio>| {
            run.origin.file == episode.moment.file
                && (run.origin.first_line..=run.origin.last_line).contains(&hits.first.line())
        };
        let of_run =
            || self.local.all::<Gdsio>().find(is_around)?.targets.first().map(|target| target.value.clone());
        let file = field("file")
            .filter(|file| file.starts_with('/'))
            .or_else(|| of_run().filter(|_| episode.source == LogSource::Console));
        let moment = Moment {
            period: episode.moment.period.map(|(start, end)| (start, hits.time.unwrap_or(end))),
            ..episode.moment.clone()
        };
        let mut spans = vec![hits.first.clone(), hits.last.clone()];
        let is_about_io = spec.stage != Stage::Uptime
            && (episode.source != LogSource::Kernel || spec.stage != Stage::Startup);
        let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        let is_same_target = |targets: &mut dyn Iterator<Item = &String>| {
            file.as_ref().is_none_or(|file| {
                let mut targets = targets.peekable();
                targets.peek().is_none()
                    || targets.any(|target| {
                        target == file
                            || folder(target) == folder(file)
                            || folder(file).as_ref() == Some(target)
                    })
            })
        };
        let mut proofs =
            self.proofs.iter().filter(|proof| is_about_io && is_same_target(&mut proof.targets.iter()));
        let is_retried = |run: Observed<Gdsio>| {
            moment.is_before(&run.moment())
                && run.cufile_successes().next().is_some()
                && is_same_target(&mut run.targets.iter().map(|target| &target.value))
        };
        if proofs.clone().any(|proof| moment.is_before(&proof.moment))
            || episode.source == LogSource::Console && self.local.all::<Gdsio>().any(is_retried)
            || episode.source != LogSource::Kernel
                && spec.stage == Stage::Startup
                && self.starts_later(&moment)
            || spec.stage == Stage::File && self.is_remounted_after(&moment, file.as_deref())
        {
            standing = Standing::Superseded;
        } else if standing == Standing::Current && hits.message.0 >= MessageSet::FIRST_DECLARED {
            let is_apart = |proof: &&&Measurement| {
                !proof.moment.is_before(&moment)
                    && proof.basis != Basis::Submissions
                    && (proof.moment.file != moment.file
                        || moment.period.is_some() && proof.moment.period.is_none())
            };
            if let Some(proof) = proofs.find(is_apart) {
                standing = Standing::Disputed;
                spans.extend(proof.spans.last().cloned());
            }
        }
        let device = field("device");
        Logged {
            message: hits.message,
            text: hits.text.clone(),
            fields: hits.fields.clone(),
            count: hits.count,
            spans,
            standing,
            first_time: episode.run.start,
            time: hits.time,
            storage: spec.touches.or(device.as_deref().and_then(Storage::of_device)),
            file,
            device,
        }
    }

    /// Whether a mount that was on TCP at the time, and that could hold `file`, is later on RDMA.
    fn is_remounted_after(&self, moment: &Moment, file: Option<&str>) -> bool {
        let targets = |transport, is_later: bool| {
            let tables = self.local.all::<MountTable>();
            let mounts = tables
                .filter(move |table| (table.round > moment.round) == is_later)
                .flat_map(|table| &table.model.mounts);
            mounts.filter(move |mount| mount.transport() == Some(transport)).map(|mount| &mount.target)
        };
        targets(Transport::Rdma, true).any(|target| {
            file.is_none_or(|file| is_under(file, target))
                && targets(Transport::Tcp, false).any(|old| old == target)
        })
    }

    /// Whether gdscheck found a route after something was changed, or in a later round.
    fn starts_later(&self, moment: &Moment) -> bool {
        let works = |report: &Observed<Gdscheck>| {
            !report.logged && report.rows.iter().any(|row| !row.routes.is_empty())
        };
        self.local.all::<Gdscheck>().filter(works).map(|report| report.moment()).any(|later| {
            let is_between = |action: Observed<Action>| {
                moment.is_before(&action.moment()) && action.moment().is_before(&later)
            };
            moment.is_before(&later)
                && (moment.file != later.file || self.local.all::<Action>().any(is_between))
        })
    }
}
