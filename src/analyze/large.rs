//! Reads a file that is too large to hold, one command's output at a time.
//!
//! Short outputs are gathered and read as a small file is. A long one is streamed if it is a log, read in
//! parts if it is a loop's, and held if it is a listing or a document. Either way the session goes on after it.

use super::loops::{self, Course};
use crate::artifacts::hearsay::{self, Passage};
use crate::artifacts::log::{Cuts, Kind, Stream, Stretch, is_mostly_log, stretches};
use crate::artifacts::{Reader, Transcript};
use crate::bundle::{decode, decode_line};
use crate::sections::{self, Ending};

/// Output up to this size is read whole, with every repair.
pub const SMALL: usize = 1 << 20;
/// So many lines, or so many commands, count as that size.
const SMALL_LINES: usize = 50_000;
const SMALL_COMMANDS: usize = 1500;
/// Only a file that is read whole is put in the order that its letters or captions give, so that may have more.
const THREAD_COMMANDS: usize = 5000;
/// Output of some format, such as /proc/kallsyms, is held up to this size, and then streamed.
const MAX_LISTING: usize = 32 << 20;
const MAX_DOCUMENT: usize = 256 << 20;
/// Each line of a document costs about a hundred bytes while it is parsed.
const MAX_DOCUMENT_LINES: u64 = 4_000_000;
/// How much of the start or the end of some output tells what it is.
const SAMPLE: usize = 32 << 10;
/// How many lines of a log are kept in any case, for its command and what it printed first.
const FIRST_LINES: u64 = 200;

/// The size of some text, as far as reading it whole goes. However short they are, a line costs some hundred
/// bytes and a command some thousand.
fn weight(bytes: usize, lines: u64, commands: usize) -> usize {
    bytes.max((lines as usize).saturating_mul(SMALL / SMALL_LINES)).max(commands * (SMALL / SMALL_COMMANDS))
}

/// Whether a file's text can be read whole.
pub fn is_small(text: &[u8]) -> bool {
    let lines = memchr::memchr_iter(b'\n', text).count();
    let has_few_commands = || {
        let commands = stretches(text).filter(|stretch| stretch.kind == Kind::Opening).count();
        commands <= SMALL_COMMANDS || commands <= THREAD_COMMANDS && has_parts(&decode(text.to_vec()))
    };
    weight(text.len(), lines as u64, 0) <= SMALL && (lines <= SMALL_COMMANDS || has_few_commands())
}

/// Whether a text is a thread, or has captions that set some of it apart.
fn has_parts(text: &str) -> bool {
    let mut letters = sections::letters(sections::lines(text, 0));
    let Some((letter, lines)) = letters.pop().filter(|_| letters.is_empty()) else { return true };
    let captioned = sections::captioned_parts(letter, lines);
    captioned.parts.len() > 1 || captioned.example.is_some()
}

/// Whether most of some lines are shaped as YAML or JSON that was printed over many.
fn is_structured(bytes: &[u8]) -> bool {
    let fits = |line: &&[u8]| {
        let first = line.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        matches!(first, [] | [b'-' | b'{' | b'}' | b'"' | b'#' | b'>', ..] | [.., b':'])
    };
    let lines = bytes.split(|byte| *byte == b'\n');
    lines.clone().count() < 8 || lines.clone().filter(fits).count() * 2 > lines.count()
}

/// What is being done with the output of the present command.
enum Mode<'a> {
    /// It is held, and nothing says yet that it must be.
    Short,
    /// It is held, and may be streamed from any line on.
    Listing,
    /// It is held, and cannot be read in parts.
    Document,
    Streamed(Box<Stream<'a>>),
    Skipped,
}

pub struct LargeFile<'a, 'r> {
    out: &'r mut Reader<'a>,
    transcript: Transcript,
    mode: Mode<'a>,
    /// The lines that are not read yet, and how many came before them.
    held: Vec<u8>,
    lines_before_held: u64,
    commands_held: usize,
    /// Where the present command is in `held`, or the rest of its output, and how many lines came before that.
    command_offset: usize,
    lines_before_output: u64,
    lines: u64,
    /// The weight of the present output at which it is next decided whether to go on holding it.
    next_review: usize,
    /// Whether any command has been seen that is not quoted, and the first line below one that begins another message.
    has_command: bool,
    other_message: Option<u64>,
}

impl<'a, 'r> LargeFile<'a, 'r> {
    pub fn new(out: &'r mut Reader<'a>) -> LargeFile<'a, 'r> {
        LargeFile {
            out,
            transcript: Transcript::default(),
            mode: Mode::Short,
            held: Vec::new(),
            lines_before_held: 0,
            commands_held: 0,
            command_offset: 0,
            lines_before_output: 0,
            lines: 0,
            next_review: SMALL,
            has_command: false,
            other_message: None,
        }
    }

    /// Takes the next whole lines.
    pub fn feed(&mut self, chunk: &[u8], cuts: Cuts) {
        for stretch in cuts.of(chunk) {
            if stretch.kind == Kind::Opening {
                self.end_command(Ending::Command, SMALL);
                self.commands_held += 1;
            }
            self.look_for_message(&stretch);
            self.lines += stretch.lines;
            match &mut self.mode {
                Mode::Streamed(stream) => stream.feed(stretch, &mut self.transcript, self.out),
                Mode::Skipped => {}
                Mode::Short | Mode::Listing | Mode::Document => self.hold(stretch),
            }
        }
    }

    pub fn finish(mut self) {
        self.end_command(Ending::EndOfFile, 0);
        if let Some(line) = self.other_message {
            let message = "a thread is too long to be put in order, so what it quotes may pass for the \
                           latest. Give its long output as a file of its own";
            self.out.limit(line, message);
        }
    }

    fn look_for_message(&mut self, &Stretch { kind, bytes, lines, .. }: &Stretch) {
        // A heading may begin with its time, and then stands alone. A log's lines do not.
        let is_log = kind == Kind::Cufile || kind == Kind::Stamped && lines > 1;
        if self.has_command && !is_log && self.other_message.is_none() {
            self.other_message = sections::first_other_message(&decode_line(bytes), self.lines);
        }
        self.has_command |= kind == Kind::Opening && !bytes.starts_with(b">");
    }

    /// Ends the present command's output, and reads what is held if that is more than `limit` bytes.
    fn end_command(&mut self, ending: Ending, limit: usize) {
        if let Mode::Streamed(stream) = std::mem::replace(&mut self.mode, Mode::Short) {
            stream.finish(&mut self.transcript, self.out);
        }
        if !self.held.is_empty()
            && weight(self.held.len(), self.lines - self.lines_before_held, self.commands_held) > limit
        {
            self.read_held(self.held.len(), ending);
        }
        if self.held.is_empty() {
            self.lines_before_held = self.lines;
        }
        (self.command_offset, self.lines_before_output) = (self.held.len(), self.lines);
        self.next_review = SMALL;
    }

    fn hold(&mut self, stretch: Stretch) {
        // Doubling would overshoot the limit by as much again.
        if self.held.len() > MAX_LISTING && self.held.capacity() - self.held.len() < stretch.bytes.len() {
            self.held.reserve_exact(MAX_LISTING);
        }
        self.held.extend_from_slice(stretch.bytes);
        if self.weight_of_output() >= self.next_review {
            self.review();
            self.next_review = self.weight_of_output().max(SMALL / 2) + SMALL / 2;
        }
    }

    fn weight_of_output(&self) -> usize {
        weight(self.held.len() - self.command_offset, self.lines - self.lines_before_output, 0)
    }

    /// Decides, after a mebibyte of one command's output and after each further half, whether to go on holding it.
    fn review(&mut self) {
        let output = &self.held[self.command_offset..];
        let latest = &output[output.len().saturating_sub(SAMPLE)..];
        let (is_log, is_structured) = (is_mostly_log(latest), is_structured(latest));
        let is_too_long =
            output.len() > MAX_DOCUMENT || self.lines - self.lines_before_output > MAX_DOCUMENT_LINES;
        match self.mode {
            Mode::Short => self.review_first(is_log, is_structured),
            Mode::Document if is_too_long => {
                self.take_output();
                let message = "skipped: it is no log, and has over 256 MiB or 4,000,000 lines";
                self.out.limit(self.lines_before_output + 1, message);
                self.mode = Mode::Skipped;
            }
            Mode::Listing if is_too_long || output.len() > MAX_LISTING => self.stream(self.lines, Vec::new()),
            _ if is_log && output.len() <= MAX_LISTING => self.stream(self.lines, self.hearsay()),
            Mode::Listing => self.review_listing(),
            _ => {}
        }
    }

    fn review_first(&mut self, is_log: bool, is_structured: bool) {
        let head = decode(self.held[self.command_offset..].iter().take(SAMPLE).copied().collect());
        let hearsay = self.hearsay();
        if hearsay::covers(&hearsay, self.lines) || !is_log && is_structured && head.contains("apiVersion") {
            self.mode = Mode::Document;
        } else if is_mostly_log(head.as_bytes()) || !loops::has_format(&head, self.out) {
            self.stream(self.lines_before_output + FIRST_LINES, hearsay);
        } else if is_log {
            self.stream(self.lines, hearsay);
        } else {
            self.mode = Mode::Listing;
            self.review_listing();
        }
    }

    fn review_listing(&mut self) {
        match loops::course_of(&self.held[self.command_offset..], self.out) {
            Course::Hold => {}
            Course::Stream => self.stream(self.lines, self.hearsay()),
            Course::CutAt(offset) => {
                self.read_held(self.command_offset + offset, Ending::Within);
                (self.command_offset, self.lines_before_output) = (0, self.lines_before_held);
            }
        }
    }

    /// Reads the first bytes of what is held.
    fn read_held(&mut self, length: usize, ending: Ending) {
        let rest = self.held.split_off(length);
        let text = decode(std::mem::replace(&mut self.held, rest));
        self.transcript.read(&text, self.lines_before_held, ending, self.out);
        self.commands_held = 0;
        self.lines_before_held += memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
    }

    /// A report holds commands, so one that reaches into the present output may begin before it.
    fn hearsay(&self) -> Vec<Passage> {
        if stretches(&self.held).all(|stretch| matches!(stretch.kind, Kind::Cufile | Kind::Stamped)) {
            return Vec::new();
        }
        let text = decode(self.held.clone());
        let mut passages = hearsay::passages(&sections::lines(&text, self.lines_before_held), self.out);
        passages.retain(|passage| *passage.lines.end() > self.lines_before_output);
        passages
    }

    fn stream(&mut self, keep_through: u64, hearsay: Vec<Passage>) {
        let output = self.take_output();
        if hearsay.is_empty() {
            self.transcript.read_start_up(&output, self.lines_before_output, self.out);
        }
        let mut stream = Stream::new(self.lines_before_output, keep_through, hearsay);
        stretches(&output).for_each(|stretch| stream.feed(stretch, &mut self.transcript, self.out));
        self.mode = Mode::Streamed(Box::new(stream));
    }

    /// Reads what came before the present command, and returns that command with its output.
    fn take_output(&mut self) -> Vec<u8> {
        if self.command_offset > 0 {
            let length = std::mem::take(&mut self.command_offset);
            self.read_held(length, Ending::Command);
        }
        std::mem::take(&mut self.held)
    }
}
