//! Leaves out the lines of a log that no parser reads, before they cost a repair and a search each.
//!
//! A log that is held whole is cut into the same stretches as a streamed one, and searched for the same words.
//! Unlike there, all that a parser may need around a line is kept, so the result is that of reading every line.

use std::ops::Range;

use super::stretch::{Kind, Stretch, stretches};
use super::{Entry, Level, MessageSet, gate};
use crate::artifacts::registry;
use crate::sections::{self, Line, SyslogPrefix, syslog_prefix};

/// A shorter stretch is read in less time than the searches take to build.
const MIN_STRETCH: usize = 16 << 10;
/// How many lines at each end of a stretch may be halves of a folded line, or what a caption is about.
const EDGE: usize = 8;
/// How far from a line at INFO a report or a setting that cuFile logs may reach.
const REPORT_REACH: usize = 100;
/// Turns are compared one by one, and a further one ends all that are open.
const MAX_TURNS: usize = 64;

/// The repaired lines of a text, without those that are of no use. `lines_before` lines of its file come before it.
pub fn lines_of_use<'t>(text: &'t str, lines_before: u64, messages: &MessageSet) -> Vec<Line<'t>> {
    if text.len() < MIN_STRETCH {
        return sections::lines(text, lines_before);
    }
    let (mut is_kept, mut start) = (Vec::new(), 0);
    for stretch in stretches(text.as_bytes()) {
        let own = &text[start..start + stretch.bytes.len()];
        start += own.len();
        match kept_of(own, &stretch, messages) {
            Some(kept) => is_kept.extend(kept),
            None => is_kept.resize(is_kept.len() + stretch.lines as usize, true),
        }
    }
    sections::some_lines(text, lines_before, |at| is_kept.get(at).copied().unwrap_or(true))
}

/// For each line of a stretch, whether it is kept. `None` if all are.
fn kept_of(text: &str, stretch: &Stretch, messages: &MessageSet) -> Option<Vec<bool>> {
    if text.len() < MIN_STRETCH || !matches!(stretch.kind, Kind::Cufile | Kind::Stamped) {
        return None;
    }
    let lines = Vec::from_iter(sections::pieces(text, b'\n'));
    let is_marked = flags(&lines, &registry::marked_lines(stretch.bytes));
    let mut kept = match stretch.kind {
        Kind::Cufile => of_cufile(&lines, &is_marked),
        _ => of_system(&lines, &is_marked)?,
    };
    let found = gate::lines_in(stretch.bytes, stretch.kind, messages);
    kept.iter_mut().zip(flags(&lines, &found)).for_each(|(kept, is_found)| *kept |= is_found);
    let edge = EDGE.min(lines.len());
    kept[..edge].fill(true);
    kept[lines.len() - edge..].fill(true);
    Some(kept)
}

/// For each of some consecutive lines, whether it is one of `found`, which are in order.
fn flags(lines: &[&str], found: &[Range<usize>]) -> Vec<bool> {
    let (mut found, mut start) = (found.iter().peekable(), 0);
    let flag = |line: &&str| {
        let is_found = found.next_if(|range| range.start == start).is_some();
        start += line.len();
        is_found
    };
    lines.iter().map(flag).collect()
}

/// Of cuFile's log, only lines at DEBUG and TRACE are left out, and only far from any report.
fn of_cufile(lines: &[&str], is_marked: &[bool]) -> Vec<bool> {
    let entries = Vec::from_iter(lines.iter().map(|line| Entry::parse(line)));
    let turn = |entry: &Entry| Some((entry.pid?, entry.level? as u8, entry.time?.minute()));
    let mut kept = ends_of_turns(entries.iter().map(turn));
    for (at, entry) in entries.iter().enumerate() {
        let is_verbose = entry.level >= Some(Level::Debug);
        if entry.level == Some(Level::Info) {
            kept[at.saturating_sub(REPORT_REACH)..lines.len().min(at + REPORT_REACH)].fill(true);
        }
        kept[at] |=
            !is_verbose || is_marked[at] || !lines[at].trim_start().starts_with(|c: char| c.is_ascii_digit());
    }
    kept
}

/// A program that writes a format's marker to syslog may write the whole format, so all its lines are kept.
/// The kernel writes none. `None` unless nearly all lines are syslog's: a CI system stamps a whole session so.
fn of_system(lines: &[&str], is_marked: &[bool]) -> Option<Vec<bool>> {
    let mut headers: Vec<Option<SyslogPrefix>> = Vec::with_capacity(lines.len());
    for line in lines {
        let above = headers.last().and_then(Option::as_ref);
        headers.push(above.and_then(|above| above.of_next(line)).or_else(|| syslog_prefix(line)));
    }
    (headers.iter().flatten().count() * 10 >= lines.len() * 9).then_some(())?;
    let marked = headers.iter().zip(is_marked).filter(|(_, is_marked)| **is_marked);
    let mut telling = Vec::from_iter(marked.filter_map(|(header, _)| Some(header.as_ref()?.program)));
    telling.retain(|program| *program != "kernel");
    telling.sort_unstable();
    let turns = headers.iter().map(|header| {
        let header = header.as_ref().filter(|header| telling.binary_search(&header.program).is_err())?;
        Some((header.program, header.up_to_minute(), header.host))
    });
    let mut kept = ends_of_turns(turns);
    kept.iter_mut().zip(is_marked).for_each(|(kept, is_marked)| *kept |= is_marked);
    Some(kept)
}

/// Flags the first and the last line of each turn, and every line that is of none. A turn is what one writer
/// logs in one minute, so these lines show when each process ran, at what level, and where it fell silent.
fn ends_of_turns<K: Eq>(turns: impl Iterator<Item = Option<K>>) -> Vec<bool> {
    // Each open turn has the index of its latest line, unless that is its first.
    let (mut kept, mut open) = (Vec::new(), Vec::<(K, Option<usize>)>::new());
    for (at, turn) in turns.enumerate() {
        kept.push(true);
        let Some(turn) = turn else { continue };
        if let Some((_, latest)) = open.iter_mut().rfind(|(other, _)| *other == turn) {
            latest.replace(at).into_iter().for_each(|before| kept[before] = false);
        } else {
            open.truncate(if open.len() < MAX_TURNS { MAX_TURNS } else { 0 });
            open.push((turn, None));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::lines_of_use;
    use crate::artifacts::log::MessageSet;

    fn kept(text: &str) -> Vec<u64> {
        lines_of_use(text, 0, &MessageSet::new(Vec::new())).iter().map(|line| line.number).collect()
    }

    fn log(line: impl Fn(usize) -> String) -> String {
        (1..=1000).map(|number| line(number) + "\n").collect()
    }

    #[test]
    fn of_a_trace_the_errors_and_the_ends_of_each_process_stay() {
        let kept = kept(&log(|number| {
            let (pid, level) = (7 + number / 601, if number == 300 { "ERROR" } else { "TRACE" });
            format!(" 02-03-2026 11:04:27:5 [pid={pid} tid=7] {level}  cufio:10 step {number} was taken")
        }));
        assert_eq!(kept[8..kept.len() - 8], [300, 600, 601]);
    }

    #[test]
    fn a_program_that_prints_a_format_to_syslog_keeps_all_its_lines() {
        let kept = kept(&log(|number| match number {
            400 => "Mar  2 11:04:27 ash-01 check[9]: GDS release version: 1.16.1.26".to_owned(),
            500 | 700 => "Mar  2 11:04:27 ash-01 check[9]: anything".to_owned(),
            _ => "Mar  2 11:04:27 ash-01 cron[3]: a job has run".to_owned(),
        }));
        assert_eq!(kept[8..kept.len() - 8], [400, 500, 700]);
    }

    #[test]
    fn a_session_behind_time_stamps_stays_whole() {
        assert_eq!(kept(&log(|number| format!("Mar 02 11:04:27 row {number} of a table"))).len(), 1000);
    }
}
