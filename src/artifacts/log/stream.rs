//! Scans one command's output, or one log, that is too large to hold.
//!
//! Each stretch is searched for some literals, and only the lines that hold one are parsed.

use std::collections::BTreeMap;

use memchr::{memchr, memchr_iter, memrchr};

use super::Entry;
use super::excerpts::Excerpts;
use super::gate::{self, REPORT_WORDS};
use super::repeats::Picked;
use super::scan::Scanner;
use super::stretch::{Kind, Stretch};
use crate::artifacts::hearsay::{self, Passage};
use crate::artifacts::{Reader, Transcript};
use crate::bundle::decode_line;
use crate::sections::{self, Line, Place, Section, Writer, leading_host, peel_alone, place_of};
use crate::source::LogSource;

const MAX_HOSTS: usize = 4096;

/// The host and the writer that a line names.
type Source = (Option<String>, Option<Writer>);

pub struct Stream<'a> {
    /// Whether any line has been scanned that is not cuFile's, and any that is.
    has_begun: [bool; 2],
    scanners: BTreeMap<Source, Scanner<'a>>,
    excerpts: Excerpts,
    hearsay: Vec<Passage>,
    lines_before: u64,
}

impl<'a> Stream<'a> {
    /// A stream that starts after `lines_before` lines. All lines without a time stamp are kept
    /// for the parsers through line `keep_through`, and `hearsay` is passed over.
    pub fn new(lines_before: u64, keep_through: u64, hearsay: Vec<Passage>) -> Stream<'a> {
        let excerpts = Excerpts::new(keep_through);
        Stream { has_begun: [false; 2], scanners: BTreeMap::new(), excerpts, hearsay, lines_before }
    }

    /// Scans the next lines.
    pub fn feed(&mut self, stretch: Stretch, out: &Reader<'a>) {
        let Stretch { kind, bytes, lines, .. } = stretch;
        let (first, last) = (self.lines_before + 1, self.lines_before + lines);
        if kind != Kind::Opening {
            self.scan(stretch, out);
        }
        if matches!(kind, Kind::Plain | Kind::Opening) {
            self.excerpts.add_plain(first, bytes, out);
        } else {
            let start = memrchr(b'\n', bytes.trim_ascii_end()).map_or(0, |at| at + 1);
            self.excerpts.pass_log(last, if kind == Kind::Cufile { &bytes[start..] } else { &[] }, out);
        }
        self.lines_before = last;
    }

    fn scan(&mut self, Stretch { kind, bytes, picked, .. }: Stretch, out: &Reader<'a>) {
        let is_first = !std::mem::replace(&mut self.has_begun[usize::from(kind == Kind::Cufile)], true);
        let mut lines = picked.unwrap_or_else(|| gate::picked_in(bytes, kind, out.messages));
        // The first line is read in any case, so that a log with no hit is still seen as a log.
        if is_first && lines.first().is_none_or(|line| line.place.start > 0) {
            let place = 0..memchr(b'\n', bytes).map_or(bytes.len(), |feed| feed + 1);
            lines.insert(0, Picked { place, count: 1 });
        }
        let (mut done, mut number) = (0, self.lines_before);
        for Picked { place, count } in lines {
            number += 1 + memchr_iter(b'\n', &bytes[done..place.start]).count() as u64;
            done = place.end;
            self.read_line(kind, Line::new(number, decode_line(&bytes[place]).trim_end()), count, out);
        }
    }

    /// Reads a line that stands for `count` like it.
    fn read_line(&mut self, kind: Kind, mut line: Line, count: u64, out: &Reader<'a>) {
        peel_alone(&mut line);
        let (number, raw) = (line.number, &*line.raw);
        if hearsay::covers(&self.hearsay, number) || hearsay::is_quote(raw) {
            return;
        }
        let (host, text) =
            leading_host(raw).map_or((None, raw), |(host, text)| (Some(host.to_owned()), text));
        let mut source = (host, line.writer.clone());
        if self.scanners.len() >= MAX_HOSTS && !self.scanners.contains_key(&source) {
            source = (None, None);
        }
        let scanner = self.scanners.entry(source).or_insert_with(|| Scanner::new(out.file(), out.messages));
        let entry = Entry::parse(text);
        let mut hits = scanner.hits(&entry, number, raw);
        hits.iter_mut().for_each(|hit| hit.count = count);
        let is_of_format = || match (kind, entry.source) {
            (Kind::Cufile, _) | (_, Some(LogSource::Cufile)) => {
                REPORT_WORDS.iter().any(|word| raw.contains(word))
            }
            (Kind::Stamped, None) => gate::service_words().any(|word| raw.contains(word)),
            _ => false,
        };
        if hits.is_empty() && is_of_format() {
            self.excerpts.add_logged(number, &line.with_writer(raw));
        }
        scanner.record(&entry, number, raw, hits);
    }

    /// Emits the logs and all else that was found, in the place of the command that printed them.
    pub fn finish(self, transcript: &mut Transcript, out: &mut Reader<'a>) {
        let kept = self.excerpts.finish(out);
        hearsay::note(&self.hearsay, out);
        let kept = kept.iter().filter(|(number, _)| !hearsay::covers(&self.hearsay, **number));
        let lines = sections::numbered_lines(kept.map(|(number, text)| (*number, &text[..])));
        let section = transcript.read_excerpts(lines, out);
        for ((host, writer), scanner) in self.scanners {
            // What a pod logs names the host that it runs on, and is still the pod's.
            let host = host.filter(|_| !matches!(section.place, Some(Place::Pod(_))));
            let place = place_of(writer.as_ref(), host.map(Place::Host).or(section.place.clone()));
            out.begin(&Section { place, writer, ..section.clone() });
            scanner.finish(&section, out);
        }
    }
}
