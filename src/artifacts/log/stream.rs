//! Scans one command's output, or one log, that is too large to hold.
//!
//! Each stretch is searched for some literals, and only the lines that hold one are parsed.

use memchr::{memchr, memrchr};

use super::Entry;
use super::excerpts::{Block, Excerpts};
use super::picks::{Pick, Picks};
use super::repeats::Picked;
use super::scanners::Scanners;
use super::stretch::{Kind, Stretch};
use super::{gate, scan};
use crate::artifacts::hearsay::{self, Passage};
use crate::artifacts::{Reader, Transcript};
use crate::sections::{Ending, Line, Place, Section, leading_host, place_of};
use crate::source::LogSource;

/// A line with a time stamp.
type Logged = (Pick, Vec<u8>);

pub struct Stream<'a> {
    /// Whether any line has been scanned that is not cuFile's, and any that is.
    has_begun: [bool; 2],
    is_in_plain_text: bool,
    /// The last line of the stretch before, if that was a log's. Plain text may be the rest of it.
    last_logged: Option<Logged>,
    picks: Picks,
    scanners: Scanners<'a>,
    excerpts: Excerpts,
    /// The section that its command opens, once any of the excerpts have been read.
    command: Option<Section<'static>>,
    hearsay: Vec<Passage>,
    lines_before: u64,
}

impl<'a> Stream<'a> {
    /// A stream that starts after `lines_before` lines. All lines without a time stamp are kept
    /// for the parsers through line `keep_through`, and `hearsay` is passed over.
    pub fn new(lines_before: u64, keep_through: u64, hearsay: Vec<Passage>) -> Stream<'a> {
        Stream {
            has_begun: [false; 2],
            is_in_plain_text: false,
            last_logged: None,
            picks: Picks::default(),
            scanners: Scanners::default(),
            excerpts: Excerpts::new(keep_through),
            command: None,
            hearsay,
            lines_before,
        }
    }

    /// Scans the next lines.
    pub fn feed(&mut self, stretch: Stretch, transcript: &mut Transcript, out: &mut Reader<'a>) {
        let Stretch { kind, bytes, lines, .. } = stretch;
        let (first, last) = (self.lines_before + 1, self.lines_before + lines);
        let before = self.last_logged.take();
        if kind != Kind::Opening {
            self.pick(stretch, before.as_ref(), out);
        }
        if matches!(kind, Kind::Plain | Kind::Opening) {
            let header = before.as_ref().filter(|(logged, _)| logged.kind == Kind::Cufile);
            self.excerpts.add_plain(first, bytes, header.map(|(_, line)| &line[..]), out);
        } else {
            self.excerpts.close(out);
            self.last_logged = Some((Pick { number: last, kind, count: 1 }, last_line(bytes).to_vec()));
        }
        self.lines_before = last;
        if let Some(part) = self.excerpts.take_part() {
            self.read_excerpts(part, Ending::Within, transcript, out);
        }
    }

    fn read_excerpts(
        &mut self,
        mut kept: Block,
        ending: Ending,
        transcript: &mut Transcript,
        out: &mut Reader,
    ) {
        kept.retain(|(number, _)| !hearsay::covers(&self.hearsay, *number));
        let opened = transcript.read_excerpts(&kept, ending, out);
        self.command.get_or_insert(opened);
    }

    fn pick(
        &mut self,
        Stretch { kind, bytes, picked, .. }: Stretch,
        before: Option<&Logged>,
        out: &Reader<'a>,
    ) {
        // The last line that was picked may go on in plain text.
        if kind != Kind::Plain || self.is_in_plain_text {
            self.picks.take_batch().into_iter().for_each(|batch| self.scan(&batch, out));
        }
        self.is_in_plain_text = kind == Kind::Plain;
        let is_first = !std::mem::replace(&mut self.has_begun[usize::from(kind == Kind::Cufile)], true);
        let mut picked = picked.unwrap_or_else(|| gate::picked_in(bytes, kind, out.messages));
        // The first line is read in any case, so that a log with no hit is still seen as a log.
        if is_first && picked.first().is_none_or(|line| line.place.start > 0) {
            let place = 0..memchr(b'\n', bytes).map_or(bytes.len(), |feed| feed + 1);
            picked.insert(0, Picked { place, count: 1 });
        }
        if let Some((logged, line)) = before.filter(|_| kind == Kind::Plain) {
            self.picks.add_seam(*logged, line, bytes);
        }
        self.picks.add(kind, bytes, self.lines_before + 1, picked);
    }

    fn scan(&mut self, batch: &Picks, out: &Reader<'a>) {
        let lines = batch.repaired();
        let mut at = 0;
        while let Some((pick, line)) = lines.get(at) {
            at += 1 + self.read_line(*pick, line, &lines[at + 1..], out);
        }
        self.scanners.review();
    }

    /// Reads one line. Returns how many of the `later` ones were the rest of it.
    fn read_line(&mut self, pick: Pick, line: &Line, later: &[(Pick, Line)], out: &Reader<'a>) -> usize {
        let (number, raw, text) = (line.number, line.raw.trim_end(), line.text.trim_end());
        if hearsay::covers(&self.hearsay, number) || hearsay::is_quote(raw) {
            return 0;
        }
        let (host, text) =
            leading_host(text).map_or((None, text), |(host, text)| (Some(host.to_owned()), text));
        let entry = Entry::parse(text);
        let mut hits = scan::hits(out.messages, &entry, number, raw);
        hits.iter_mut().for_each(|hit| hit.count = pick.count);
        let is_of_format = || match (pick.kind, entry.source) {
            (Kind::Cufile, _) | (_, Some(LogSource::Cufile)) => {
                gate::report_words().any(|word| raw.contains(word))
            }
            (Kind::Stamped, None) => gate::service_words().any(|word| raw.contains(word)),
            _ => false,
        };
        if hits.is_empty() && is_of_format() {
            self.excerpts.add_logged(number, &line.with_writer(raw), host.as_deref());
        }
        let said = || (!scan::is_idle(&entry, &hits)).then(|| hits.last().map(|hit| hit.message));
        let Some(scanner) = self.scanners.of((host, line.writer.clone()), number, said, out) else {
            return 0;
        };
        let following = later.iter().zip(number + 1..).map_while(|((pick, next), expected)| {
            let is_next = pick.kind == Kind::Plain && next.number == expected;
            is_next.then(|| Entry::parse(next.text.trim_end()))
        });
        scanner.record_rejoined(&entry, (number, raw), hits, following)
    }

    /// Emits the logs and all else that was found, in the place of the command that printed them.
    pub fn finish(mut self, transcript: &mut Transcript, out: &mut Reader<'a>) {
        let rest = std::mem::take(&mut self.picks);
        self.scan(&rest, out);
        let kept = std::mem::take(&mut self.excerpts).finish(out);
        hearsay::note(&self.hearsay, out);
        self.read_excerpts(kept, Ending::EndOfFile, transcript, out);
        let section = self.command.unwrap_or_default();
        for ((host, writer), scanner) in self.scanners.finish(out) {
            // What a pod logs names the host that it runs on, and is still the pod's.
            let host = host.filter(|_| !matches!(section.place, Some(Place::Pod(_))));
            let place = place_of(writer.as_ref(), host.map(Place::Host).or(section.place.clone()));
            out.begin(&Section { place, writer, ..section.clone() });
            scanner.finish(&section, out);
        }
        transcript.condense(std::iter::empty(), out);
    }
}

fn last_line(bytes: &[u8]) -> &[u8] {
    &bytes[memrchr(b'\n', bytes.trim_ascii_end()).map_or(0, |at| at + 1)..]
}
