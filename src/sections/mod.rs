//! Splits a file into the commands that made it, and repairs what pasting did to the text.
//!
//! Invariant: this module knows shells and collectors, and of a format only the shape of a line
//! that was folded. Every line keeps its number in the file as supplied.

mod block;
mod captions;
mod command;
mod continued;
mod dates;
mod fan_out;
mod header;
mod host_names;
mod hosts;
mod letters;
mod line;
mod manifest;
mod opening;
mod prefix;
mod prompt;
mod remote;
mod repair;
mod results;
mod seams;
mod session;
mod shell;
mod sources;
mod split;
mod syslog;
mod titles;
mod turns;
mod wraps;

use std::sync::Arc;

pub use captions::parts as captioned_parts;
pub use command::{Command, Step};
pub use host_names::{has_machine_word, is_host_like, is_stock_name, series};
pub use hosts::leading_host;
pub use letters::{Letter, first_other_message, letters};
pub use line::Line;
pub use opening::opening_length;
pub use prefix::{Unwrapper, Writer, after_prefixes, peel_alone};
pub use prompt::{may_start_command, parse as parse_prompt};
pub use remote::{Place, PodRef, Runtime};
pub use repair::{lines, numbered_lines, pieces, some_lines};
pub use results::{Outcome, host_result};
pub use sources::place_of;
pub use split::{Ending, MAX_OPENING_LINES, Splitter, split};
pub use syslog::{SyslogPrefix, syslog_prefix};
pub use wraps::{likely_fold, rejoin};

/// One command's output, or a stretch of text whose command is not shown.
#[derive(Debug, Clone, Default)]
pub struct Section<'a> {
    pub command: Option<Command>,
    /// The line that shows the command, which is the evidence when the output is empty.
    pub prompt: Option<Line<'a>>,
    pub place: Option<Place>,
    /// The container or the rank that wrote it, where a prefix names one.
    pub writer: Option<Writer>,
    pub lines: Vec<Line<'a>>,
    /// Whether the output is known to be all here, errors included, so that an empty one
    /// means that the command printed nothing.
    pub whole: bool,
    /// The command's exit status, with the line that shows it.
    pub exit: Option<(u8, Line<'a>)>,
}

impl<'a> Section<'a> {
    /// The step of the command that ran `program`.
    pub fn step(&self, program: &str) -> Option<&Step> {
        self.command.as_ref()?.steps.iter().find(|step| step.program() == program)
    }

    /// The step of the command that names a file ending in `suffix`.
    pub fn step_reading(&self, suffix: &str) -> Option<&Step> {
        self.command.as_ref()?.steps.iter().find(|step| step.reads(suffix))
    }

    /// The same command with some of its lines, which are then not all that it printed.
    pub fn with_only(&self, lines: Vec<Line<'a>>) -> Section<'a> {
        let (command, prompt, place) = (self.command.clone(), self.prompt.clone(), self.place.clone());
        Section {
            command,
            prompt,
            place,
            writer: self.writer.clone(),
            lines,
            whole: false,
            exit: self.exit.clone(),
        }
    }

    /// Its command and its place, for output of its that comes in a later part of the file.
    pub fn heading(&self) -> Section<'static> {
        let (command, place, writer) = (self.command.clone(), self.place.clone(), self.writer.clone());
        Section {
            command,
            place,
            writer,
            prompt: self.prompt.clone().map(Line::into_owned),
            ..Section::default()
        }
    }

    /// The host at whose prompt the command was typed, if it ran on another or in a pod.
    pub fn sent_from(&self) -> Option<Arc<str>> {
        let command = self.command.as_ref()?;
        let is_remote = command.via.is_some() && !matches!(self.place, Some(Place::Container { .. }));
        command.typed_on.clone().filter(|_| is_remote)
    }

    /// Whether the author marked a cut with `...` or the like.
    pub fn is_elided(&self) -> bool {
        self.lines.iter().any(Line::is_elision)
    }

    /// Whether the command went through grep, head or a similar filter.
    pub fn is_filtered(&self) -> bool {
        self.command.iter().flat_map(|command| &command.steps).any(Step::is_filtered)
    }

    /// Whether the file stops in the middle of this section's last line.
    pub fn is_cut(&self) -> bool {
        self.lines.last().is_some_and(|line| line.unterminated)
    }

    /// Whether a line of `step`'s output that holds `word` would be here, had there been one.
    pub fn would_show(&self, step: &Step, word: &str) -> bool {
        let has_output = self.lines.iter().any(|line| !line.trimmed().is_empty());
        (self.whole || has_output) && step.lets_through(word) && !self.is_elided() && !self.is_cut()
    }

    /// The status of the command before this one, if this is the collector's note of it or `echo $?`.
    fn previous_exit(&self) -> Option<(u8, Line<'a>)> {
        let prompt = self.prompt.as_ref()?;
        let (status, line) = match prompt.trimmed().strip_prefix("$ # exit status ") {
            Some(status) => (status, prompt),
            None if parse_prompt(&prompt.text)?.command == "echo $?" => {
                self.content().next().map(|line| (line.trimmed(), line))?
            }
            None => return None,
        };
        Some((status.parse().ok()?, line.clone()))
    }

    /// The lines that are not blank.
    pub fn content(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| !line.trimmed().is_empty())
    }
}
