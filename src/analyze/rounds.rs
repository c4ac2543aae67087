//! Puts the evidence of a case into rounds, by `--then`, by the dates of its mail and by quoting.
//!
//! Invariant: a file that nothing dates is taken to be neither before nor after any mail. It joins
//! the last round, and its `earliest_round` keeps it from superseding the others.

use std::collections::{BTreeMap, BTreeSet};

use time::macros::format_description;
use time::{Date, UtcDateTime};

use super::requoted;
use crate::artifacts::Origin;
use crate::placement::Placed;
use crate::sections::Letter;
use crate::source::{FileName, Problem, Timestamp, is_listed};

const MILLIS_PER_DAY: i64 = 86_400_000;
/// Nobody attaches older output.
const MAX_AGE_DAYS: i64 = 3 * 365;

/// The date of each letter of each file, by its age, where it has one.
pub type Threads = BTreeMap<FileName, BTreeMap<usize, Option<Timestamp>>>;

/// Evidence that is of one round.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Sending {
    Dated(Timestamp),
    /// A letter of a thread, which only its neighbours place in time.
    InThread(FileName, usize),
    Undated,
    /// What a sending says is from an earlier time, without saying which.
    Before(Box<Sending>),
}

/// Divides each round that the user gave into those that its mail shows. `mails` has the time of each
/// mail by the prefix of its members. Returns a note for each file whose quotations were left out.
pub fn assign(artifacts: &mut Vec<Placed>, mails: &BTreeMap<String, Timestamp>) -> Vec<Problem> {
    let mut given: BTreeMap<u32, Vec<Placed>> = BTreeMap::new();
    for placed in std::mem::take(artifacts) {
        given.entry(placed.round).or_default().push(placed);
    }
    let (mut first, mut notes) = (0, Vec::new());
    for mut together in given.into_values() {
        let mut threads = threads(&together, mails);
        notes.extend(requoted::drop_from(&mut together, &mut threads));
        threads.values_mut().for_each(forget_impossible_dates);
        let mut steps = steps(&threads);
        let past =
            together.iter().map(|placed| &placed.artifact.origin).filter(|origin| origin.letter.is_past);
        let recalling: BTreeSet<Sending> =
            past.map(|origin| sending(&threads, &origin.file, origin.letter.age)).collect();
        steps.extend(recalling.into_iter().map(|later| (Sending::Before(Box::new(later.clone())), later)));
        let depths = depths(&steps);
        let last = depths.values().copied().max().unwrap_or(0);
        let followed: BTreeSet<&Sending> = steps.iter().map(|(earlier, _)| earlier).collect();
        for placed in &mut together {
            let Origin { file, letter, .. } = &placed.artifact.origin;
            let sending = sending(&threads, file, letter.age);
            let depth = depths.get(&sending).copied().unwrap_or(0);
            (placed.earliest_round, placed.round) = match letter.is_past {
                true => (first, first + depth - 1),
                false => (first + depth, first + if followed.contains(&sending) { depth } else { last }),
            };
        }
        // The only round of a large bundle is not copied once more.
        if artifacts.is_empty() {
            *artifacts = together
        } else {
            artifacts.append(&mut together)
        }
        first += last + 1;
    }
    notes
}

/// The indices of the artifacts that may be from before the last round. With one round there are none.
pub fn before_last(artifacts: &[Placed]) -> Vec<usize> {
    let last = artifacts.iter().map(|placed| placed.earliest_round).max().unwrap_or(0);
    (0..artifacts.len()).filter(|at| artifacts[*at].earliest_round < last).collect()
}

/// The letters that hold evidence. One that holds none supersedes nothing, and makes no round.
fn threads(artifacts: &[Placed], mails: &BTreeMap<String, Timestamp>) -> Threads {
    let written = artifacts.iter().filter_map(|placed| placed.artifact.origin.letter.sent);
    let sent: BTreeSet<Timestamp> = mails.values().copied().chain(written).collect();
    let mut threads = Threads::new();
    for Origin { file, letter, .. } in artifacts.iter().map(|placed| &placed.artifact.origin) {
        threads.entry(file.clone()).or_default().entry(letter.age).or_insert_with(|| match *letter {
            Letter { age: 0, sent: None, .. } => match of_envelope(file, mails) {
                Some(attached) => Some(of_old_attachment(file, attached).unwrap_or(attached)),
                None => of_path(file, &sent),
            },
            Letter { sent, .. } => sent,
        });
    }
    threads
}

/// When the innermost mail that holds a file was sent.
pub fn of_envelope(file: &str, mails: &BTreeMap<String, Timestamp>) -> Option<Timestamp> {
    file.rmatch_indices('/').find_map(|(at, _)| mails.get(&file[..=at]).copied()).or(mails.get("").copied())
}

/// The end of the day in an attachment's name, such as `test-2026-01-12.txt`, if that was well before it was
/// sent. A day or two is no more than zones and a night's delay make.
fn of_old_attachment(file: &str, sent: Timestamp) -> Option<Timestamp> {
    let (_, name) = file.split_once("!/")?;
    // A log may be named after the day on which it began, and a mail that holds it after the day of the case.
    let is_log = name
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| is_listed("log logs syslog messages", word));
    let joined = Some(name).filter(|name| !is_log && !name.contains(".eml!/"))?.replace(['-', '_'], "");
    let as_day =
        |at: usize| Date::parse(joined.get(at..at + 8)?, format_description!("[year][month][day]")).ok();
    let starts = joined.match_indices("20").map(|(at, _)| at);
    // Job numbers can spell a day too, but seldom one of the last years.
    let day: Timestamp = starts
        .filter_map(|at| Some(Timestamp::from(as_day(at)?.midnight().as_utc())))
        .filter(|day| (sent.plus_millis(-MAX_AGE_DAYS * MILLIS_PER_DAY)..sent).contains(day))
        .max()?;
    Some(day.plus_millis(MILLIS_PER_DAY - 1)).filter(|end| end.plus_millis(2 * MILLIS_PER_DAY) < sent)
}

/// The date of a file that was saved apart from its mail. In a folder that is named after a day, it goes
/// with that day's last mail. The collector's archive goes with the first mail after it was made.
fn of_path(file: &str, sent: &BTreeSet<Timestamp>) -> Option<Timestamp> {
    let mut folders = file.rsplit('/').skip(1);
    if let Some(day) = folders.clone().find_map(leading_day) {
        return Some(*sent.range(day..day.plus_millis(MILLIS_PER_DAY)).next_back().unwrap_or(&day));
    }
    // Archives that are newer than all mail are one round, however long it took to make them.
    let after_all = sent.last()?.plus_millis(1);
    Some(*sent.range(folders.find_map(collected_at)?..).next().unwrap_or(&after_all))
}

/// The day that a name such as `2026-11-03 reply` begins with.
fn leading_day(name: &str) -> Option<Timestamp> {
    let day = Date::parse(name.get(..10)?, format_description!("[year]-[month]-[day]")).ok()?;
    Some(day.midnight().as_utc().into())
}

/// The time in `gdsdoctor-HOST-20261103090000`, which is in UTC.
fn collected_at(name: &str) -> Option<Timestamp> {
    let stamp = name.strip_prefix("gdsdoctor-")?.rsplit('-').next()?;
    let digits = format_description!("[year][month][day][hour][minute][second]");
    UtcDateTime::parse(stamp.get(..14)?, digits).ok().map(Timestamp::from)
}

/// An attribution is in its writer's time zone, which it does not name. So it can seem to be later
/// than the reply that quotes it, and then the quoting is believed.
fn forget_impossible_dates(thread: &mut BTreeMap<usize, Option<Timestamp>>) {
    let mut newer = None;
    for sent in thread.values_mut() {
        sent.take_if(|sent| newer.is_some_and(|newer| *sent >= newer));
        newer = sent.or(newer);
    }
}

fn sending(threads: &Threads, file: &FileName, age: usize) -> Sending {
    let thread = &threads[file];
    match thread[&age] {
        Some(sent) => Sending::Dated(sent),
        None if thread.len() > 1 => Sending::InThread(file.clone(), age),
        None => Sending::Undated,
    }
}

/// Pairs of which the first is known to have come before the second. They form no cycle, since the
/// dates that remain agree with the quoting.
fn steps(threads: &Threads) -> Vec<(Sending, Sending)> {
    let dates: BTreeSet<Timestamp> = threads.values().flat_map(BTreeMap::values).flatten().copied().collect();
    let by_date = dates.into_iter().map(Sending::Dated).collect::<Vec<_>>();
    let by_quoting = threads.iter().filter(|(_, thread)| thread.len() > 1).map(|(file, thread)| {
        thread.keys().rev().map(|age| sending(threads, file, *age)).collect::<Vec<_>>()
    });
    let mut steps = Vec::new();
    for chain in by_quoting.chain([by_date]) {
        steps.extend(chain.array_windows().map(|[earlier, later]| (earlier.clone(), later.clone())));
    }
    steps
}

/// For each sending, the length of the longest chain of others before it.
fn depths(steps: &[(Sending, Sending)]) -> BTreeMap<&Sending, u32> {
    let mut depths: BTreeMap<&Sending, u32> = BTreeMap::new();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (earlier, later) in steps {
            let least = depths.get(earlier).map_or(1, |depth| depth + 1);
            let depth = depths.entry(later).or_default();
            has_grown |= *depth < least;
            *depth = least.max(*depth);
        }
    }
    depths
}
