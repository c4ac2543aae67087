//! What a parser writes to: spans, artifacts and problems.

use std::sync::Arc;

use super::log::MessageSet;
use super::{Artifact, CommandLine, Concern, Format, Origin};
use crate::sections::{Letter, Line, Place, Section, Writer, syslog_prefix};
use crate::source::{FileName, Problem, Seen, Span, Timestamp};

/// All that was read from some files.
#[derive(Default)]
pub struct Parsed {
    pub artifacts: Vec<Artifact>,
    pub problems: Vec<Problem>,
    /// What its prose says is failing.
    pub concerns: Vec<Concern>,
    /// The messages in it which say that anything is.
    pub complaints: Vec<Letter>,
    /// Every line that an artifact cites, where the reader was asked to keep them.
    pub citations: Option<Vec<Span>>,
}

pub struct Reader<'a> {
    pub messages: &'a MessageSet,
    /// The place of what is emitted next.
    pub place: Option<Place>,
    /// The time of what is emitted next, where a log gives one.
    pub time: Option<Timestamp>,
    /// The message of a thread that is being read.
    pub(super) letter: Letter,
    file: FileName,
    writer: Option<Writer>,
    sent_from: Option<Arc<str>>,
    user: Option<Arc<str>>,
    command: Option<CommandLine>,
    is_from_syslog: bool,
    /// The lines cited since the last artifact, which make up the next one.
    cited: Vec<Span>,
    /// How many were, once they are linked.
    cited_lines: u32,
    pub(super) parsed: Parsed,
}

impl<'a> Reader<'a> {
    pub fn new(file: &FileName, messages: &'a MessageSet) -> Reader<'a> {
        Reader {
            messages,
            place: None,
            time: None,
            letter: Letter::default(),
            file: file.clone(),
            writer: None,
            sent_from: None,
            user: None,
            command: None,
            is_from_syslog: false,
            cited: Vec::new(),
            cited_lines: 0,
            parsed: Parsed::default(),
        }
    }

    pub fn keeping_citations(mut self) -> Reader<'a> {
        self.parsed.citations = Some(Vec::new());
        self
    }

    /// Prepares for one parser's pass over a section.
    pub(super) fn begin(&mut self, section: &Section) {
        self.place.clone_from(&section.place);
        self.writer.clone_from(&section.writer);
        self.sent_from = section.sent_from();
        self.user = section.command.as_ref().and_then(|command| command.user.clone());
        self.command = command_line(section);
        self.is_from_syslog = matches!(section.place, Some(Place::Host(_)))
            && section
                .lines
                .first()
                .is_some_and(|line| line.text.len() < line.raw.len() && syslog_prefix(&line.raw).is_some());
        self.time = None;
        self.cited.clear();
    }

    pub fn file(&self) -> &FileName {
        &self.file
    }

    /// The last part of the file's path. Content decides a format, and this only breaks ties.
    pub fn file_name(&self) -> &str {
        self.file.rsplit('/').next().unwrap_or_default()
    }

    /// Cites a line as part of the next artifact.
    pub fn span(&mut self, line: &Line) -> Span {
        self.quote(line.number, &line.raw)
    }

    /// Cites only `text`, which is part of a line whose rest must not be shown.
    pub fn quote(&mut self, number: u64, text: &str) -> Span {
        let span = Span::new(&self.file, number, text);
        self.cited.push(span.clone());
        span
    }

    pub fn seen<T>(&mut self, line: &Line, value: T) -> Seen<T> {
        Seen { value, span: self.span(line) }
    }

    /// Cites the section's command, as the evidence for what its output lacks.
    pub fn prompt(&mut self, section: &Section) -> Option<Span> {
        section.prompt.as_ref().map(|line| self.span(line))
    }

    /// Emits an artifact made of the lines cited since the last one. If none was, there is none.
    pub fn emit<F: Format>(&mut self, model: F) {
        if let Some((first, last)) = self.link_cited() {
            self.emit_lines(model, first, last);
        }
    }

    /// Makes the cited lines each other's context, and returns the first and the last.
    pub(super) fn link_cited(&mut self) -> Option<(u64, u64)> {
        let mut cited = std::mem::take(&mut self.cited);
        self.cited_lines = u32::try_from(cited.len()).unwrap_or(u32::MAX);
        Span::link_neighbours(&mut cited);
        self.parsed.citations.iter_mut().for_each(|all| all.extend_from_slice(&cited));
        Some((cited.first()?.line(), cited.last()?.line()))
    }

    pub(super) fn emit_lines<F: Format>(&mut self, model: F, first_line: u64, last_line: u64) {
        let origin = Origin {
            file: self.file.clone(),
            first_line,
            last_line,
            cited_lines: std::mem::take(&mut self.cited_lines),
            place: self.place.clone(),
            writer: self.writer.clone(),
            sent_from: self.sent_from.clone(),
            user: self.user.clone(),
            command: self.command,
            collected_at: None,
            letter: self.letter,
            time: self.time.take(),
            is_from_syslog: self.is_from_syslog,
        };
        self.parsed.artifacts.push(Artifact::new(model, origin));
    }

    /// Notes something that could not be read. The message must not repeat the input's text.
    pub fn problem(&mut self, line: u64, message: impl Into<String>) {
        let problem = Problem::noted(self.file.clone(), message);
        self.parsed.problems.push(Problem { line: Some(line), ..problem });
    }

    /// Notes that a limit cost part of the input.
    pub fn limit(&mut self, line: u64, message: impl Into<String>) {
        let problem = Problem::lost(self.file.clone(), message);
        self.parsed.problems.push(Problem { line: Some(line), ..problem });
    }

    pub(super) fn add_concerns(&mut self, concerns: impl IntoIterator<Item = Concern>) {
        self.parsed.concerns.extend(concerns);
    }

    pub(super) fn add_complaint(&mut self, letter: Letter) {
        self.parsed.complaints.push(letter);
    }

    pub fn emitted(&self) -> &[Artifact] {
        &self.parsed.artifacts
    }

    pub fn finish(self) -> Parsed {
        self.parsed
    }
}

fn command_line(section: &Section) -> Option<CommandLine> {
    let command = section.command.as_ref()?;
    let words = || section.prompt.iter().flat_map(|prompt| prompt.text.split_whitespace());
    let keeps_exports = words().any(|word| word == "-E" || word.starts_with("--preserve-env"));
    let starts_container = matches!(command.place, Some(Place::Container { .. }))
        && (command.via.as_deref() != Some("docker") || words().all(|word| word != "exec"));
    let runs_script = command
        .steps
        .iter()
        .any(|step| matches!(step.program(), "bash" | "sh") || step.program().ends_with(".sh"));
    Some(CommandLine {
        line: section.prompt.as_ref().map_or(0, |prompt| prompt.number),
        drops_exports: command.via.is_some() || words().any(|word| word == "sudo") && !keeps_exports,
        has_own_setup: starts_container
            || runs_script
            || command.via_args.iter().any(|arg| arg.contains("CUFILE_")),
        is_root: words().next().is_some_and(|prompt| prompt.trim_start_matches('[').starts_with("root@")),
        is_chore: command.is_chore(),
        moves: command.moves,
    })
}
