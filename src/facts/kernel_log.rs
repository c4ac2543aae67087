//! Which of the kernel's messages belong to the present boot.

use std::collections::BTreeMap;

use super::moment::{Moment, Timing};
use crate::artifacts::log::{Hits, KernelLog, Known, Run};
use crate::placement::{Observations, Observed};
use crate::source::{Fact, Stage, Standing};

/// A connection that had to be made again this often is not taken to be mended.
const FLAPPING: u64 = 3;

/// The last time that one of a scope's kernel logs had a message with the same fields.
pub struct Event<'a> {
    pub hits: &'a Hits,
    pub moment: Moment,
    pub standing: Standing,
}

impl<'a> Event<'a> {
    /// A group of the message's pattern, which is empty where it matched nothing.
    pub fn field(&self, name: &str) -> &'a str {
        self.hits.fields.get(name).map_or("", String::as_str)
    }

    /// Whether another event came later in the same boot. Within one log the lines are in order.
    pub fn is_before(&self, other: &Event) -> bool {
        self.standing <= other.standing
            && self.moment.is_before(&other.moment.clone().with_timing(Timing::AtPosition))
    }

    /// A conclusion that rests on this line.
    pub fn shows<T>(&self, value: T) -> Fact<T> {
        Fact::known(value, [self.hits.last.clone()]).standing(self.standing)
    }
}

/// Every event of one kind. A reboot makes one history, and nothing else does.
pub fn events<'a>(local: &Observations<'a>, known: Known) -> Vec<Event<'a>> {
    let buffers = Buffers::of(local);
    let mut found = Vec::new();
    for log in local.all::<KernelLog>() {
        for (run, hits) in
            log.model.0.runs.iter().flat_map(|run| run.known(known).map(move |hits| (run, hits)))
        {
            let line = hits.last.line();
            let moment = log.moment().narrowed((line, line), None).with_timing(Timing::AtOrBefore);
            found.extend(standing(&buffers, &log, run, hits, Stage::Uptime).map(|standing| Event {
                hits,
                moment,
                standing,
            }));
        }
    }
    found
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

/// For each round, the first of a scope's logs that is the kernel's whole buffer.
pub struct Buffers<'a>(BTreeMap<u32, Observed<'a, KernelLog>>);

impl<'a> Buffers<'a> {
    pub fn of(local: &Observations<'a>) -> Buffers<'a> {
        let mut by_round = BTreeMap::new();
        for log in local.all::<KernelLog>().filter(is_whole_dmesg) {
            by_round.entry(log.round).or_insert(log);
        }
        Buffers(by_round)
    }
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

/// The standing of a message in one of a scope's kernel logs, or `None` where another of them has
/// it too and speaks for both.
pub fn standing(
    Buffers(buffers): &Buffers,
    log: &Observed<KernelLog>,
    run: &Run,
    hits: &Hits,
    stage: Stage,
) -> Option<Standing> {
    // syslog repeats the kernel's buffer, and what the buffer lacks is from an earlier boot.
    let buffer = buffers.range(log.round..).next().map(|(_, buffer)| buffer).filter(|_| is_archived(log));
    let mut buffered = buffer.into_iter().flat_map(|buffer| &buffer.model.0.runs).flat_map(|run| &run.hits);
    if buffered.any(|other| other.message == hits.message && other.fields == hits.fields) {
        return None;
    }
    let later_run = log.0.runs.last().filter(|last| last.first_line > run.first_line);
    let has_rebooted = log.0.earlier_boot
        || buffer.is_some()
        || buffers.keys().any(|round| *round > log.round)
        || later_run.is_some_and(|later| later.boot > run.boot);
    Some(match stage {
        Stage::Buffer | Stage::Io if has_rebooted => Standing::EarlierBoot,
        Stage::Startup if later_run.is_some() => Standing::Superseded,
        _ if has_rebooted => Standing::Superseded,
        Stage::Uptime if has_reconnected(log, run, hits) => Standing::Superseded,
        _ => Standing::Current,
    })
}

/// Whether the NVMe-oF controller that a message names got its connection back after it, and kept it.
fn has_reconnected(log: &Observed<KernelLog>, run: &Run, hits: &Hits) -> bool {
    let Some(controller) = hits.fields.get("controller") else { return false };
    let returns = || {
        let of_boot = log.0.runs.iter().filter(|other| other.boot == run.boot);
        let all = of_boot.flat_map(|other| other.known(Known::NvmeReconnected));
        all.filter(|back| back.fields.get("controller") == Some(controller))
    };
    returns().any(|back| hits.last.line() < back.last.line())
        && returns().map(|back| back.count).sum::<u64>() < FLAPPING
}
