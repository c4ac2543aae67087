//! Finds the lines with which a loop, a script or a person heads each machine's output.
//!
//! People head blocks with topics and times in just the same ways. So a title names a machine only
//! where a loop ran on several, where it says so, or where its name and its fellows' are those of hosts.

use std::collections::{BTreeMap, BTreeSet};

use super::fan_out::words;
use super::host_names::{has_machine_word, is_host_like, series};
use super::{Line, may_start_command};
use crate::source::is_listed;

/// No title is longer.
pub const MAX_TITLE: usize = 120;
/// No title without a rule or a colon has more spaces before its remark.
const MAX_PLAIN_GAPS: usize = 6;
/// Words that say that the next one is a machine's name.
const LABELS: [&str; 4] = ["host", "hostname", "node", "machine"];
/// Words with which a sentence leads up to a machine's name.
const LEADS: [&str; 7] = ["on", "from", "and", "is", "server", "checking", "output"];
/// How a sentence begins that is about the output below it, even without a colon.
const PRESENTING: [&str; 3] = ["Here is ", "This is ", "Below is "];
/// Titles that put blocks in order, or name what is in them.
const NO_NAMES: &str = "after again baseline before begin counters during end final finish first idle initial \
    later now post pre read reads second start stats write writes";

/// A line that may head a machine's output.
pub struct Title<'t> {
    pub name: &'t str,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// `Host: NAME`
    Labelled,
    /// `=== NAME ===`
    Ruled,
    /// `On NAME:`
    Sentence,
    /// `NAME` or `NAME:`
    Bare,
}

/// What a title stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Machine,
    /// A machine, if the session is on one of the same series.
    Sibling,
    /// A word that heads the same output as its fellows do. It may be a machine's name, or a trial's.
    Unsure,
}

impl<'t> Title<'t> {
    pub fn parse(line: &'t str) -> Option<Title<'t>> {
        let in_heading = || {
            let name = only_host_in_heading(line).filter(|name| has_machine_word(name))?;
            Some(Title { name, style: if line.starts_with(name) { Style::Sentence } else { Style::Ruled } })
        };
        let title = match Title::ending_in_name(line).or_else(in_heading) {
            Some(title) if is_host_like(title.name) => title,
            other => Title::in_sentence(line).or(other)?,
        };
        // `gpu01-before` is a reading, and no second machine.
        let is_qualified = || title.name.split('-').skip(1).any(is_listed_topic);
        (!is_qualified()).then_some(title)
    }

    /// `Here is the output from NAME, which is slow:`, `Bad node (NAME):`, or Jenkins's `Running on NAME in /work`.
    fn in_sentence(line: &'t str) -> Option<Title<'t>> {
        let text = Some(line.trim_end()).filter(|text| text.len() <= MAX_TITLE)?;
        let agent = text.strip_prefix("Running on ").and_then(|rest| rest.split_once(" in /"));
        let text = match agent {
            Some((name, _)) => &text[.."Running on ".len() + name.len()],
            None if PRESENTING.iter().any(|start| text.starts_with(start)) => {
                text.trim_end_matches([':', '.'])
            }
            None => text.strip_suffix(':').filter(|text| text.starts_with(char::is_alphabetic))?,
        };
        // In `gpu01 is busy, so I ran it on gpu02 instead`, only the last clause is about the output.
        let text =
            if text.ends_with(" instead") { text.rsplit(',').next()?.rsplit(" so ").next()? } else { text };
        let mut hosts = words(text).filter(|(_, word)| is_host_like(word));
        let (at, name) = hosts.next()?;
        let is_led_up_to =
            ["(", " on ", " from ", " is ", "On ", "From "].iter().any(|lead| text[..at].ends_with(lead));
        let is_name = name.starts_with(char::is_alphabetic) && !text.contains(['/', '=', ':', '@']);
        (is_led_up_to && is_name && hosts.next().is_none()).then_some(Title { name, style: Style::Sentence })
    }

    fn ending_in_name(line: &'t str) -> Option<Title<'t>> {
        let text = Some(line.trim_end()).filter(|text| text.len() <= MAX_TITLE && !text.starts_with("  "))?;
        // A single `#` or `*` begins a comment or an item of a list.
        let is_ruled =
            ["=", "##", "**", "++", "~", "<", "--"].iter().any(|rule| text.trim_start().starts_with(rule));
        let is_heading = is_ruled || text.ends_with(':') || text.ends_with("...");
        // Without such marks a title has two words, and perhaps a number and a remark. Most lines have more.
        let before_remark = text.bytes().take_while(|byte| *byte != b'(');
        (is_heading || before_remark.filter(|byte| *byte == b' ').count() <= MAX_PLAIN_GAPS).then_some(())?;
        let inner = text.trim_matches(['=', '#', '*', '+', '~', '<', '>', '-', '[', ']', '.', ' ']);
        let numbered = inner
            .split_once([')', '.'])
            .filter(|(number, _)| number.len() == 1 && number.parse::<u8>().is_ok());
        let inner = numbered.and_then(|(_, rest)| rest.strip_prefix(' ')).unwrap_or(inner);
        // A remark may follow, as in `gpu01 (works):`.
        let inner = inner.trim_end_matches(':').split(" (").next()?;
        let mut before = inner.rsplit([' ', '=']).filter(|word| !word.is_empty());
        let name = before.next()?.rsplit(['@', '/']).next().filter(|name| words(name).eq([(0, *name)]))?;
        let lead = before.next().map(|word| word.trim_end_matches(':').to_ascii_lowercase());
        let style = match lead.as_deref() {
            _ if inner.contains('/') && !inner.contains("node/") => return None,
            Some(lead) if LABELS.contains(&lead) && is_ruled => Style::Labelled,
            Some("node" | "host" | "server" | "machine") if is_heading && is_letter(name) => Style::Labelled,
            Some(lead) if LABELS.contains(&lead) && (is_heading || before.next().is_none()) => {
                Style::Sentence
            }
            Some(lead) if !is_heading || !LEADS.contains(&lead) => return None,
            _ if is_ruled => Style::Ruled,
            // mmlsconfig and INI files head their sections so.
            _ if text.starts_with('[') => return None,
            Some(_) => Style::Sentence,
            None => Style::Bare,
        };
        Some(Title { name, style })
    }

    /// Whether it is only a name, as any program may print one.
    pub fn is_bare(&self) -> bool {
        self.style == Style::Bare
    }

    /// Whether marks set it off, as in `== NAME`.
    pub fn is_ruled(&self) -> bool {
        matches!(self.style, Style::Labelled | Style::Ruled)
    }

    /// Whether it names a machine whatever the other lines are.
    fn is_evident(&self) -> bool {
        // A sentence may as well speak of the storage's server.
        let is_client = || self.style == Style::Sentence && !self.name.contains("server");
        (self.is_ruled() || is_client())
            && is_host_like(self.name)
            && (self.style == Style::Labelled || has_machine_word(self.name))
    }
}

/// The titles among some lines that no loop accounts for, by the index of their line.
pub fn find(lines: &[Line]) -> BTreeMap<usize, Meaning> {
    let mut found = BTreeMap::new();
    let mut families: BTreeMap<(bool, String), Vec<(usize, &str)>> = BTreeMap::new();
    for (at, title) in lines.iter().enumerate().filter_map(|(at, line)| Some((at, Title::parse(&line.text)?)))
    {
        let Some(next) = first_output(&lines[at + 1..]) else { continue };
        let is_next_a_name = Title::parse(&next.text).is_some_and(|next| is_host_like(next.name));
        // A list of names has no output between them, and a key of YAML has its value indented.
        if !title.is_ruled() && (is_next_a_name || next.text.starts_with("  ")) {
            continue;
        } else if title.is_evident() {
            found.insert(at, Meaning::Machine);
        } else if (!title.is_bare() || opens_paragraph(lines, at)) && is_host_like(title.name) {
            found.insert(at, Meaning::Sibling);
        }
        let is_machine = is_host_like(title.name) || title.style == Style::Labelled && !is_topic(title.name);
        let has_own_word = title.is_ruled() || has_machine_word(title.name);
        let family = match is_machine {
            true if has_own_word => String::new(),
            true => series(title.name),
            false if has_own_word && !is_topic(title.name) => series(next.trimmed()),
            false => continue,
        };
        families.entry((is_machine, family)).or_default().push((at, title.name));
    }
    for ((is_machine, _), titles) in families {
        if titles.iter().map(|(_, name)| name).collect::<BTreeSet<_>>().len() > 1 {
            let meaning = if is_machine { Meaning::Machine } else { Meaning::Unsure };
            found.extend(titles.into_iter().map(|(at, _)| (at, meaning)));
        }
    }
    found
}

/// Whether a line ends in a colon, and has no text right above it.
fn opens_paragraph(lines: &[Line], at: usize) -> bool {
    lines[at].trimmed().ends_with(':') && lines[..at].last().is_none_or(|above| above.trimmed().is_empty())
}

fn is_letter(name: &str) -> bool {
    matches!(name.as_bytes(), [b'A'..=b'Z'])
}

/// The first line that is neither blank, nor the rule under a title, nor Jenkins's note of a step.
pub fn first_output<'l, 'a>(lines: &'l [Line<'a>]) -> Option<&'l Line<'a>> {
    let mut near = lines.iter().take(8).filter(|line| !line.text.starts_with("[Pipeline] "));
    near.find(|line| line.text.contains(|c: char| c.is_alphanumeric() || c == '$'))
}

/// Whether a word that is not numbered as a host stands for a time, a trial or a command.
pub fn is_topic(name: &str) -> bool {
    name.split(['-', '_']).any(is_listed_topic)
        || name.contains(|c: char| c.is_ascii_digit())
        || may_start_command(name)
}

fn is_listed_topic(word: &str) -> bool {
    is_listed(NO_NAMES, word)
}

/// The one word like a host's name in `== Results for NAME ==` or `NAME output:`.
pub fn only_host_in_heading(line: &str) -> Option<&str> {
    const RULES: [char; 4] = ['=', '#', '*', '-'];
    let text = Some(line.trim_end()).filter(|text| text.len() <= MAX_TITLE)?;
    let is_ruled = text.starts_with(RULES) && text.ends_with(RULES);
    ((is_ruled || text.ends_with(':')) && !text.contains('/')).then_some(())?;
    let mut hosts = words(text).filter(|(_, word)| is_host_like(word));
    let (at, name) = hosts.next()?;
    (hosts.next().is_none() && (is_ruled || at == 0)).then_some(name)
}
