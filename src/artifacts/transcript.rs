//! Takes a file's text to its parsers, whole or a part at a time.

use super::applications::{self, ApplicationSettings};
use super::condense::Condenser;
use super::{FORMATS, Reader, concern, gds, hearsay, host, k8s, log, registry};
use crate::bundle::decode_line;
use crate::sections::{self, Ending, Line, Section, Splitter};

/// How many bytes of an output hold its command.
const MAX_OPENING: usize = 4096;

/// Reads a whole file. Each message of a thread is a sitting of its own, whose last output does not
/// run on into the next.
pub fn read_text(text: &str, out: &mut Reader) {
    for (letter, lines) in sections::letters(log::lines_of_use(text, 0, out.messages)) {
        concern::read(letter, &lines, out);
        let captioned = sections::captioned_parts(letter, lines);
        if let Some(line) = captioned.example {
            out.problem(line, "an example of what a command should print was passed over");
        }
        for (part, lines) in captioned.parts {
            out.letter = part;
            Transcript::default().read_lines(lines, Ending::EndOfFile, out);
        }
    }
}

/// One file. What its prompts establish, such as the host, holds from one part to the next.
#[derive(Default)]
pub struct Transcript {
    splitter: Splitter,
    condenser: Condenser,
    /// If the last part ended within an output, how many lines came before that output.
    open_output: Option<u64>,
}

impl Transcript {
    /// Reads the part of the file that follows `lines_before` lines.
    pub fn read(&mut self, text: &str, lines_before: u64, ending: Ending, out: &mut Reader) {
        self.read_lines(log::lines_of_use(text, lines_before, out.messages), ending, out);
        self.condense((lines_before + 1..).zip(text.lines()), out);
    }

    /// Ends a part of a large file, which had these lines.
    pub(super) fn condense<'t>(&mut self, lines: impl Iterator<Item = (u64, &'t str)>, out: &mut Reader) {
        if let Some(line) = std::mem::replace(&mut self.open_output, self.splitter.open_since()) {
            self.condenser.join_runs(line, &mut out.parsed);
        }
        self.condenser.add(lines, out);
    }

    fn read_lines(&mut self, lines: Vec<Line>, ending: Ending, out: &mut Reader) {
        // That a file is empty can be a finding, so its parsers are asked all the same.
        let sections =
            if lines.is_empty() { vec![Section::default()] } else { self.split(lines, ending, out) };
        for section in &sections {
            let before = out.emitted().len();
            let rest = read_formats(section, out);
            let section = rest.as_ref().unwrap_or(section);
            out.begin(section);
            log::read_section(section, out);
            out.begin(section);
            host::FailedCommand::note(section, before, FORMATS.iter().map(|entry| entry.info), out);
        }
    }

    /// Reads what was kept of one command's streamed output, or of a part of it. Its logs are scanned apart.
    /// Returns the section that the command opens, without lines.
    pub(super) fn read_excerpts(
        &mut self,
        kept: &[(u64, String)],
        ending: Ending,
        out: &mut Reader,
    ) -> Section<'static> {
        let numbered = || kept.iter().map(|(number, text)| (*number, &text[..]));
        let lines = sections::numbered_lines(numbered());
        let opened = self.splitter.opened_by(&lines).unwrap_or_default().heading();
        for section in &self.split(lines, ending, out) {
            read_formats(section, out);
        }
        self.condense(numbered(), out);
        opened
    }

    /// Reads how an application started, from the beginning of an output that is about to be streamed.
    pub fn read_start_up(&self, head: &[u8], lines_before: u64, out: &mut Reader) {
        let opening = decode_line(&head[..head.len().min(MAX_OPENING)]);
        let opened = self.splitter.opened_by(&sections::lines(&opening, lines_before));
        applications::read_start_up(head, lines_before, &opened.unwrap_or_default(), out);
    }

    fn split<'a>(&mut self, mut lines: Vec<Line<'a>>, ending: Ending, out: &mut Reader) -> Vec<Section<'a>> {
        gds::drop_advised_commands(&mut lines, out);
        let passages = hearsay::passages(&lines, out);
        hearsay::note(&passages, out);
        let scripts = Vec::from_iter(passages.iter().filter_map(|passage| passage.shell_script(&lines)));
        lines.retain(|line| !hearsay::covers(&passages, line.number));
        let sections = self.splitter.split(lines, ending);
        scripts.iter().for_each(|script| read_script(script, &sections, out));
        sections
    }
}

/// Reads what a script sets for its job, in the place of the command that printed the script.
fn read_script(script: &[Line], sections: &[Section], out: &mut Reader) {
    let start = script.first().map_or(0, |line| line.number);
    let before =
        sections.partition_point(|section| section.prompt.as_ref().is_none_or(|line| line.number < start));
    out.begin(sections[..before].last().unwrap_or(&Section::default()));
    ApplicationSettings::read_script(script, out);
}

/// Reads all but logs. Returns the section without its Kubernetes objects and reports of gds-diag,
/// if it has any, because a message inside those is an argument, an annotation or advice, and was not logged.
pub(super) fn read_formats<'a>(section: &Section<'a>, out: &mut Reader) -> Option<Section<'a>> {
    out.begin(section);
    let rest = gds::read_reports(section, out);
    let rest = k8s::read_documents(rest.as_ref().unwrap_or(section), out).or(rest);
    registry::read_section(rest.as_ref().unwrap_or(section), out);
    rest
}
