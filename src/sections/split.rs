//! Cuts a file's lines into sections, and follows the session from prompt to prompt.

use super::session::Session;
use super::{Line, Place, Section, hosts, manifest, repair, sources, titles, turns};

/// A command can go on over lines that end in a backslash.
pub const MAX_OPENING_LINES: usize = 32;

/// The sections of a whole file.
pub fn split(text: &str) -> Vec<Section<'_>> {
    Splitter::default().split(repair::lines(text, 0), Ending::EndOfFile)
}

/// What comes after some lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Another command, so that the last one's output is all there.
    Command,
    /// More of the last command's output.
    Within,
    EndOfFile,
}

/// Splits one file, in as many parts as it comes in.
#[derive(Default)]
pub struct Splitter {
    session: Session,
    /// The section within which the last part ended, without its lines, and how many lines came before it.
    open: Option<(Section<'static>, u64)>,
}

impl Splitter {
    /// The section that the first of these lines would open or go on with, with its place and without its lines.
    pub fn opened_by<'a>(&self, lines: &[Line<'a>]) -> Option<Section<'a>> {
        let mut head: Vec<Line> = lines.iter().take(MAX_OPENING_LINES).cloned().collect();
        head.iter_mut().for_each(|line| drop(hosts::strip_syslog(line)));
        let title = titles::find(&head).get(&0).copied();
        let opened = head.first().and_then(|_| self.session.clone().opening(&head, title));
        opened.map(|(_, section)| section).or_else(|| Some(self.open.clone()?.0))
    }

    /// How many lines came before the output within which the last part ended, if it did.
    pub fn open_since(&self) -> Option<u64> {
        self.open.as_ref().map(|(_, lines_before)| *lines_before)
    }

    /// Splits the next part, which begins at a command unless it is the first or the last one ended within an output.
    pub fn split<'a>(&mut self, mut lines: Vec<Line<'a>>, ending: Ending) -> Vec<Section<'a>> {
        let mut logged: Vec<Option<Place>> = lines.iter_mut().map(hosts::strip_syslog).collect();
        let titles = titles::find(&lines);
        let (first, before_first) = self.open.take().unwrap_or_default();
        let mut starts = vec![(0, 0, first)];
        let mut at = 0;
        while at < lines.len() {
            match self.session.opening(&lines[at..], titles.get(&at).copied()) {
                Some((length, section)) => {
                    starts.push((at, at + length, section));
                    at += length.max(1);
                }
                None => at += 1 + manifest::rest_length(&lines[at..]),
            }
        }
        if let (Ending::Within, Some((start, _, last))) = (ending, starts.last()) {
            let lines_before = if starts.len() > 1 { lines[*start].number - 1 } else { before_first };
            self.open = Some((last.heading(), lines_before));
        }
        // A list of commands with no output anywhere is an instruction, and shows nothing.
        let mut has_output = false;
        let mut sections = Vec::new();
        let mut is_followed = ending == Ending::Command;
        let mut exit = None;
        for (start, body, mut section) in starts.into_iter().rev() {
            section.lines = lines.split_off(body);
            section.whole &= is_followed;
            section.exit = std::mem::replace(&mut exit, section.previous_exit());
            has_output |= section.command.is_some() && section.content().next().is_some();
            sections.extend(sources::by_source(section, logged.split_off(body)).into_iter().rev());
            lines.truncate(start);
            logged.truncate(start);
            is_followed = true;
        }
        sections.reverse();
        // A status shows that the command ran. One above grep's 1 for no match may be that of a timeout.
        let has_ended = |section: &Section| section.exit.as_ref().is_some_and(|(status, _)| *status <= 1);
        let is_recorded = |section: &Section| section.place.is_some() || has_ended(section);
        if !has_output && !sections.iter().any(is_recorded) {
            sections.iter_mut().for_each(|section| section.whole = false);
        }
        sections.retain(|section| match section.place {
            // The output stands under each host's header. Here the command printed nothing, and did not run.
            Some(Place::Several) => section.content().any(|line| !turns::is_noise(&line.text)),
            _ => section.command.is_some() || !section.lines.is_empty(),
        });
        sections
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> Vec<String> {
        let describe = |section: &Section| {
            let place = match &section.place {
                Some(Place::Host(host)) => host.clone(),
                Some(Place::Pod(pod)) => format!("pod {}", pod.name),
                other => format!("{other:?}"),
            };
            let lines: Vec<_> = section.content().map(|l| format!("{}={}", l.number, l.trimmed())).collect();
            format!("{place}: {}", lines.join(" "))
        };
        split(text).iter().filter(|s| s.content().next().is_some()).map(describe).collect()
    }

    #[test]
    fn follows_a_session_into_a_pod_and_out() {
        let text = "[ops@jump ~]$ P=a\n[ops@jump ~]$ oc rsh $P\nsh-5.1$ id\none\n[ops@jump ~]$ id\ntwo\n";
        assert_eq!(outline(text), ["pod a: 4=one", "jump: 6=two"]);
    }

    #[test]
    fn sorts_pdsh_output_by_host() {
        let text = "gpu01: a\ngpu02: b\ngpu01: c\n";
        assert_eq!(outline(text), ["gpu01: 1=a 3=c", "gpu02: 2=b"]);
    }

    #[test]
    fn repairs_keep_line_numbers() {
        let text = "```text\r\n> \u{1b}[1m**NFS\u{a0}: Supported**\u{1b}[0m\r\n```\r\n";
        assert_eq!(outline(text), ["None: 2=NFS : Supported"]);
    }
}
