//! Scans a log that is too large to hold.
//!
//! Each chunk is searched for a few literals, and only the lines that hold one are parsed. A
//! search for every message's own text would fall off the vectorised path and be several times
//! slower.

use std::collections::{BTreeMap, VecDeque};

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::{memchr, memchr_iter, memrchr};

use super::scan::Scanner;
use super::{Entry, MessageSet};
use crate::artifacts::{Reader, registry};
use crate::bundle::decode_line;
use crate::sections::{Line, Place, Section, leading_host, strip_escapes};
use crate::source::{FileName, LogSource};

/// cuFile's problems are all at these levels.
const LOUD_LEVELS: [&str; 3] = ["ERROR", "WARN", "NOTICE"];
/// What the gdscheck report and the statistics, which cuFile also logs, are found by.
const REPORT_WORDS: [&str; 8] =
    ["upported", ": compat", ": nvfs", ": p2pdma", ": c2c", "version:", "support OK", "posix="];
const DRIVER_WORDS: [&str; 9] =
    ["[pid=", "nvidia", "NVRM", "cuFile", "cufi", "GPUDirect", "DMAR", "iommu", "Lustre"];
const MAX_REPORT_LINES: usize = 2000;
const MAX_HOSTS: usize = 4096;

/// Whether a text is a log and nothing else, so that the rest of its file can be streamed.
pub fn is_mostly_log(head: &str) -> bool {
    let is_entry = |line: &&str| Entry::parse(line).source.is_some() || leading_host(line).is_some();
    head.lines().take(200).filter(is_entry).count() * 2 > head.lines().take(200).count()
}

pub struct Stream<'a> {
    messages: &'a MessageSet,
    file: FileName,
    gate: Option<AhoCorasick>,
    scanners: BTreeMap<Option<String>, Scanner<'a>>,
    report_lines: VecDeque<(u64, String)>,
    lines_before: u64,
}

impl<'a> Stream<'a> {
    /// `head` is the start of the text, and `lines_before` counts lines that were read otherwise.
    pub fn new(head: &str, lines_before: u64, out: &Reader<'a>) -> Stream<'a> {
        let is_cufile = |line: &&str| Entry::parse(line).source == Some(LogSource::Cufile);
        let is_cufile_log =
            head.lines().take(100).filter(is_cufile).count() * 2 > head.lines().take(100).count();
        let mut words: Vec<&str> =
            if is_cufile_log { [&LOUD_LEVELS[..], &REPORT_WORDS].concat() } else { DRIVER_WORDS.to_vec() };
        let specs = out.messages.specs().iter().filter(|spec| match spec.from {
            LogSource::Cufile => is_cufile_log && spec.verbose,
            _ => !is_cufile_log,
        });
        for text in specs.flat_map(|spec| spec.driver.as_ref().map_or(&spec.text[..], std::slice::from_ref)) {
            if !words.iter().any(|word| text.contains(word)) {
                words.push(text);
            }
        }
        Stream {
            messages: out.messages,
            file: out.file().clone(),
            gate: AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(words).ok(),
            scanners: BTreeMap::new(),
            report_lines: VecDeque::new(),
            lines_before,
        }
    }

    /// Scans some whole lines.
    pub fn feed(&mut self, chunk: &[u8]) {
        let mut done = 0;
        // The first line is read in any case, so that a log with no hit is still seen as a log.
        let mut found = self.scanners.is_empty().then_some(0);
        while let Some(at) =
            found.take().or_else(|| Some(done + self.gate.as_ref()?.find(&chunk[done..])?.start()))
        {
            let start = memrchr(b'\n', &chunk[done..at]).map_or(done, |gap| done + gap + 1);
            let end = memchr(b'\n', &chunk[at..]).map_or(chunk.len(), |gap| at + gap + 1);
            self.lines_before += 1 + memchr_iter(b'\n', &chunk[done..start]).count() as u64;
            self.read_line(&strip_escapes(decode_line(&chunk[start..end]).trim_end()));
            done = end;
        }
        self.lines_before += memchr_iter(b'\n', &chunk[done..]).count() as u64;
    }

    fn read_line(&mut self, raw: &str) {
        let (mut host, text) =
            leading_host(raw).map_or((None, raw), |(host, text)| (Some(host.to_owned()), text));
        if self.scanners.len() >= MAX_HOSTS && !self.scanners.contains_key(&host) {
            host = None;
        }
        let is_own = host.is_none();
        let scanner = self.scanners.entry(host).or_insert_with(|| Scanner::new(&self.file, self.messages));
        let entry = Entry::parse(text);
        let hits = scanner.hits(&entry, self.lines_before, raw);
        if hits.is_empty() && is_own && raw.len() < 1024 && REPORT_WORDS.iter().any(|word| raw.contains(word))
        {
            if self.report_lines.len() == MAX_REPORT_LINES {
                self.report_lines.pop_front();
            }
            self.report_lines.push_back((self.lines_before, raw.to_owned()));
        }
        scanner.record(&entry, self.lines_before, raw, hits);
    }

    pub fn finish(self, out: &mut Reader) {
        let lines = self.report_lines.iter().map(|(number, text)| Line::new(*number, text)).collect();
        let reports = Section { lines, ..Section::default() };
        registry::read_section(&reports, out);
        for (host, scanner) in self.scanners {
            out.begin(&Section { place: host.map(Place::Host), ..Section::default() });
            scanner.finish(out);
        }
    }
}
