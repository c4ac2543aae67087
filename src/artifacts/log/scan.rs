//! Matches lines against the declared messages.

use std::sync::LazyLock;

use regex::Regex;

use super::codes::codes_in;
use super::mention::is_mention;
use super::runs::{Fields, Hit, Runs};
use super::{
    Captures, ConsoleLog, CufileLog, Entry, GDSCHECK_LOG, GdscheckLog, KernelLog, Known, Level, Log,
    MessageSet, failure, prose, wrapped,
};
use crate::artifacts::gds::Direction;
use crate::artifacts::{Reader, tokens};
use crate::sections::{Line, Section};
use crate::source::{FileName, LogSource, MessageClass, MessageId, RuleText, mask};

/// How many lines a message can have been wrapped over, after its first.
const MAX_WRAPPED: usize = 3;

/// Where a log line begins, for pastes that lost their line feeds.
static LINE_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\d\d-\d\d-\d{4} [\d:]+ \[pid=|\[ *\d+\.\d{6}\] ").expect("the pattern is fixed")
});

/// The declared messages in one line.
pub fn hits<'l>(messages: &'l MessageSet, entry: &Entry<'l>, line: u64, raw: &'l str) -> Vec<Hit<'l>> {
    let mut hits: Vec<Hit> = Vec::new();
    for (message, text, start) in messages.find(entry.message) {
        let spec = messages.spec(message);
        let fits = match entry.source {
            Some(LogSource::Cufile) => spec.from != LogSource::Kernel,
            Some(source) => spec.from == source,
            None => {
                !is_mention(entry.message, start, start + text.len())
                    && (spec.from == LogSource::Console || prose::is_header_like(&entry.message[..start]))
            }
        };
        let has_driver = spec.driver.as_deref().is_none_or(|driver| entry.message.contains(driver));
        let is_too_quiet = entry.level >= Some(Level::Info) && !spec.counts_when_verbose();
        if !fits || !has_driver || is_too_quiet || hits.iter().any(|hit| hit.message == message) {
            continue;
        }
        let fields = messages.fields(message, entry.message);
        hits.extend(fields.map(|fields| Hit { message, text, fields, line, raw, count: 1 }));
    }
    hits
}

/// Whether a line with these hits says nothing: no declared message, and no failure.
pub(super) fn is_idle(entry: &Entry, hits: &[Hit]) -> bool {
    hits.is_empty() && failure::reported_by(entry).is_none()
}

/// Sorts the lines of one host into its three logs.
pub struct Scanner<'a> {
    messages: &'a MessageSet,
    file: FileName,
    cufile: Runs,
    kernel: Runs,
    console: Runs,
}

impl<'a> Scanner<'a> {
    pub fn new(file: &FileName, messages: &'a MessageSet) -> Scanner<'a> {
        let [cufile, kernel, console] = Default::default();
        Scanner { messages, file: file.clone(), cufile, kernel, console }
    }

    /// What a line comes to, given the messages that matched it. A harmless one overrules all others,
    /// a failure's code adds its meaning, and the catch-all takes a failure that is left with none.
    fn settled<'l>(&self, entry: &Entry, line: u64, raw: &'l str, mut hits: Vec<Hit<'l>>) -> Vec<Hit<'l>> {
        let spec = |hit: &Hit| self.messages.spec(hit.message);
        if hits.iter().any(|hit| spec(hit).class() == Some(MessageClass::Harmless)) {
            hits.retain(|hit| {
                spec(hit).class() == Some(MessageClass::Harmless)
                    || hit.message.0 < MessageSet::FIRST_DECLARED
            });
            return hits;
        }
        // An application that says it carries on knows better than the code that it passes along.
        let is_survived = |hit: &Hit| {
            spec(hit)
                .catalogued
                .as_ref()
                .is_some_and(|entry| entry.is_survived && entry.application.is_some())
        };
        if hits.iter().any(is_survived) {
            hits.retain(|hit| spec(hit).catalogued.is_none() || spec(hit).application().is_some());
            return hits;
        }
        let is_unmatched = hits.iter().all(|hit| {
            hit.message == Known::ProcessStart.id() || spec(hit).class() == Some(MessageClass::Notice)
        });
        let reported = failure::reported_by(entry);
        let may_have_code =
            entry.source != Some(LogSource::Kernel) && hits.iter().all(|hit| spec(hit).code().is_none());
        let is_applications_failure =
            |hit: &Hit| spec(hit).class() == Some(MessageClass::Failure) && spec(hit).application().is_some();
        let is_failure = reported.is_some() || hits.iter().any(is_applications_failure);
        let coded = (may_have_code && is_failure)
            .then(|| codes_in(entry.message).find_map(|code| self.messages.with_code(code)));
        if let Some(message) = coded.flatten() {
            hits.push(Hit { message, text: RuleText::EMPTY, fields: Fields::new(), line, raw, count: 1 });
        } else if let Some(known) = reported.filter(|_| is_unmatched) {
            // Numbers differ between repeats of one error, so they are left out of its identity.
            // The direction may be a number too, and has to tell two errors apart.
            let direction = failure::direction_in(entry.message).map_or("", Direction::word).to_owned();
            let shape = mask(entry.message).chars().filter(|c| !c.is_ascii_digit()).take(60).collect();
            let fields = vec![("shape".into(), shape), ("direction".into(), direction)];
            hits.push(Hit { message: known.id(), text: RuleText::EMPTY, fields, line, raw, count: 1 });
        }
        hits
    }

    /// Records a line, which may have been wrapped between words or inside one. If joining some of the
    /// `following` lines completes a message, they are its rest. Returns how many were.
    pub fn record_rejoined<'l>(
        &mut self,
        entry: &Entry<'l>,
        (line, raw): (u64, &'l str),
        hits: Vec<Hit<'l>>,
        following: impl Iterator<Item = Entry<'l>>,
    ) -> usize {
        let is_rest = |next: &Entry| next.source.is_none() && !next.message.is_empty();
        let most = if entry.source.is_some() { MAX_WRAPPED } else { 0 };
        let rest: Vec<&str> = following.take(most).take_while(is_rest).map(|next| next.message).collect();
        let joins = (1..=rest.len()).flat_map(|count| {
            [" ", ""].map(|glue| (count, format!("{}{glue}{}", entry.message, rest[..count].join(glue))))
        });
        let joins: Vec<(usize, String)> = joins.collect();
        let completed = joins.iter().find_map(|(count, message)| {
            let joined = self::hits(self.messages, &Entry { message, ..*entry }, line, raw);
            let spans_break = |hit: &Hit| {
                hits.iter().all(|item| item.message != hit.message)
                    && (entry.message.len() < 20
                        || !rest[..*count].iter().any(|next| next.contains(&hit.text[..])))
            };
            joined.iter().any(spans_break).then_some((*count, joined))
        });
        let (count, hits) = completed.unwrap_or((0, hits));
        self.record(entry, line, raw, hits);
        count
    }

    fn record<'l>(&mut self, entry: &Entry, line: u64, raw: &'l str, hits: Vec<Hit<'l>>) {
        let mut hits = self.settled(entry, line, raw, hits);
        hits.retain(|hit| self.messages.spec(hit.message).class() != Some(MessageClass::Harmless));
        let declared = hits.first().map(|hit| self.messages.spec(hit.message).from);
        let runs = match entry.source.or(declared) {
            None => return,
            Some(LogSource::Kernel) => &mut self.kernel,
            Some(LogSource::Cufile) if entry.source.is_some() => &mut self.cufile,
            Some(_) => &mut self.console,
        };
        runs.enter(entry, (line, raw), &hits, &self.file);
        for hit in hits {
            runs.record(hit, entry.time, &self.file);
        }
    }

    /// How many runs and tallies it keeps.
    pub fn size(&self) -> usize {
        self.cufile.size() + self.kernel.size() + self.console.size()
    }

    /// Merges the older half of the runs of each log.
    pub fn merge_older_runs(&mut self) {
        [&mut self.cufile, &mut self.kernel, &mut self.console].into_iter().for_each(Runs::merge_older);
    }

    pub fn finish(self, section: &Section, out: &mut Reader) {
        if let Some(line) =
            [&self.cufile, &self.kernel, &self.console].iter().find_map(|runs| runs.first_folded)
        {
            out.problem(
                line,
                "a message repeats with many files or values, so from here like ones are only counted",
            );
        }
        let logs = [self.cufile, self.kernel, self.console].map(|runs| (runs.lines, runs.finish(&self.file)));
        let [cufile, kernel, console] = logs.map(|log| Some(log).filter(|(_, log)| !log.runs.is_empty()));
        if let Some(((first, last), log)) = cufile {
            match section.step_reading(GDSCHECK_LOG) {
                Some(_) => out.emit_lines(GdscheckLog(log), first, last),
                None => out.emit_lines(CufileLog(log), first, last),
            }
        }
        if let Some(((first, last), log)) = kernel {
            let boot = section.step("journalctl").and_then(|step| step.option("-b")?.parse::<i32>().ok());
            let earlier_boot = boot.is_some_and(|boot| boot < 0);
            out.emit_lines(KernelLog(Log { earlier_boot, ..log }), first, last);
        }
        if let Some(((first, last), log)) = console {
            out.emit_lines(ConsoleLog(log), first, last);
        }
    }
}

/// The messages that one line comes to, each with its captures. A person may ask about just a part
/// of a line, so one that matches nothing as it stands is tried under each kind of header.
pub fn recognise(line: &str, messages: &MessageSet) -> Vec<(MessageId, Captures)> {
    let (scanner, entry) = (Scanner::new(&FileName::from(""), messages), Entry::parse(line));
    let sources =
        [entry.source, entry.source.or(Some(LogSource::Cufile)), entry.source.or(Some(LogSource::Kernel))];
    let mut tries = sources.into_iter().map(|source| hits(messages, &Entry { source, ..entry }, 1, line));
    let hits = scanner.settled(&entry, 1, line, tries.find(|hits| !hits.is_empty()).unwrap_or_default());
    hits.into_iter().map(|hit| (hit.message, hit.fields.into_iter().collect())).collect()
}

/// Finds the logs in a section.
pub fn read_section(section: &Section, out: &mut Reader) {
    let is_glued = |line: &Line| {
        line.text.len() > 150
            && (line.text.matches("[pid=").count() > 1 || line.text.matches("] ").count() > 2)
    };
    let unglued: Vec<Line>;
    let mut lines = &section.lines[..];
    if lines.iter().any(is_glued) {
        unglued = lines.iter().flat_map(|line| tokens::unglue(line, &LINE_START, 2)).collect();
        lines = &unglued;
    }
    let mut scanner = Scanner::new(out.file(), out.messages);
    let entries: Vec<Entry> = lines.iter().map(|line| Entry::parse(&line.text)).collect();
    let mut at = 0;
    while let (Some(line), Some(entry)) = (lines.get(at), entries.get(at)) {
        at += 1;
        let hits = hits(out.messages, entry, line.number, &line.raw);
        if entry.source.is_none() && (is_idle(entry, &hits) || wrapped::is_in_sentence(lines, at - 1)) {
            continue;
        }
        at += scanner.record_rejoined(entry, (line.number, &line.raw), hits, entries[at..].iter().copied());
    }
    scanner.finish(section, out);
}
