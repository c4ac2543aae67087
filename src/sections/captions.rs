//! Reads what a writer says of the output below: that it is old, of another machine, or only an example.
//!
//! Invariant: a caption never adds evidence. It only keeps output from passing for the present state
//! of the machine that the case is about. One that names a host is a title, and is read in `titles`.

use super::titles::first_output;
use super::{Letter, Line, prompt};
use crate::source::is_listed;

/// No caption is longer.
const MAX_CAPTION: usize = 240;
/// Words that turn a sentence round. What follows the last of them is about the output.
const TURNS: [&str; 4] = [" but ", " instead", " whereas ", " however"];
const MACHINES: &str = "node nodes server servers host hosts machine machines system box client";
/// Words that set a machine apart from the one that fails, each with the name that it then gets.
const OTHERS: [(&str, &str); 3] = [
    ("working good healthy reference", "working-node"),
    ("other another different second", "other-node"),
    ("third", "third-node"),
];
const FAILING: &str = "failing failed broken bad slow first affected problem";
const PRESENT: &str = "now today after afterwards since current currently";
/// What the state of a machine is said to be from before.
const EVENTS: &str = "reboot restart upgrade update change fix remount patch migration maintenance";
/// What is called old.
const RECORDS: &str = "test output log run result results proof session";
/// These put output in the past only below other output, since a first complaint is often worded so.
const EARLIER: &str = "previously earlier yesterday ago originally";
const MONTHS: &str = "january february march april may june july august september october november december";

/// What a caption says of the output below it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Remark {
    /// It is what a command ought to print.
    Example,
    /// It is of another machine, which gets this name unless a prompt gives one.
    Elsewhere(&'static str),
    /// It is of the machine that fails.
    Here,
    Past,
    /// Past, if a caption above it speaks of the present.
    Before,
    Present,
    /// It says nothing of the kind, and so only ends an example.
    Plain,
}

/// One message of a thread, in parts.
pub struct Captioned<'a> {
    pub parts: Vec<(Letter, Vec<Line<'a>>)>,
    /// The first line of an example, which is in no part.
    pub example: Option<u64>,
}

/// Cuts a letter's lines wherever a caption changes whose output it is, or of when.
pub fn parts(letter: Letter, lines: Vec<Line<'_>>) -> Captioned<'_> {
    let captions: Vec<(usize, Remark)> =
        (0..lines.len()).filter_map(|at| Some((at, remark(&caption(&lines, at)?, &lines[..at])))).collect();
    let is_comparison = |(at, _): &(usize, Remark)| {
        let text = lines[*at].text.to_lowercase();
        text.contains("comparison") || text.contains("sibling")
    };
    let letter = Letter { is_comparison: captions.iter().any(is_comparison), ..letter };
    let last_present = captions.iter().rfind(|(_, remark)| *remark == Remark::Present).map(|(at, _)| *at);
    let afterword = lines.iter().position(calls_above_old).filter(|_| last_present.is_none());
    if afterword.is_none()
        && captions.iter().all(|(_, remark)| matches!(remark, Remark::Plain | Remark::Present | Remark::Here))
    {
        return Captioned { parts: vec![(letter, lines)], example: None };
    }
    let mut found = Captioned { parts: Vec::new(), example: None };
    let (mut captions, mut now, mut is_example) = (captions.into_iter().peekable(), letter, false);
    now.is_past = afterword.is_some();
    for (at, line) in lines.into_iter().enumerate() {
        now.is_past &= afterword != Some(at);
        is_example = is_example && !ends_example(&line);
        if let Some((_, remark)) = captions.next_if(|(start, _)| *start == at) {
            is_example = remark == Remark::Example;
            // Where the present follows the past, the order of the lines is right as it is.
            let is_after_present = last_present.map(|present| present < at);
            match remark {
                Remark::Elsewhere(name) => now.elsewhere = Some(name),
                Remark::Here => now.elsewhere = None,
                Remark::Past => now.is_past = is_after_present != Some(false),
                Remark::Before => now.is_past = is_after_present == Some(true),
                Remark::Example | Remark::Present | Remark::Plain => {}
            }
        }
        match found.parts.last_mut() {
            _ if is_example => _ = found.example.get_or_insert(line.number),
            Some((open, lines)) if *open == now => lines.push(line),
            _ => found.parts.push((now, vec![line])),
        }
    }
    found
}

/// Whether a line is a remark below some output that puts it in the past, as in "The above is from January."
fn calls_above_old(line: &Line) -> bool {
    line.text.contains(" above ") && is_prose(line) && remark(&line.text.to_lowercase(), &[]) == Remark::Past
}

/// An example has no prompt of a real machine in it, and a form for bug reports goes on with what happened.
fn ends_example(line: &Line) -> bool {
    prompt::parse(&line.text).is_some_and(|prompt| prompt.host.is_some())
        || line.text.contains("Actual")
        || line.text.contains("actual")
}

/// The text of the caption that ends at a line, in lower case. That is prose which ends in a colon, or
/// which stands right above a prompt.
fn caption(lines: &[Line], at: usize) -> Option<String> {
    let text = lines[at].text.trim_end();
    let is_above_prompt = || {
        first_output(&lines[at + 1..])
            .and_then(|next| prompt::parse(&next.text))
            .is_some_and(|next| next.certain)
    };
    let stands_apart = || at == 0 || lines[at - 1].trimmed().is_empty() || is_prose(&lines[at - 1]);
    let is_caption = text.ends_with([':', '.'])
        && is_prose(&lines[at])
        && (text.ends_with(':') || stands_apart() && is_above_prompt());
    let above = || lines[..at].last().filter(|line| is_prose(line)).map_or("", Line::trimmed);
    is_caption.then(|| format!("{} {text}", above()).to_lowercase())
}

fn is_prose(line: &Line) -> bool {
    let text = line.text.trim_end();
    text.len() <= MAX_CAPTION
        && text.starts_with(char::is_alphabetic)
        && !text.contains(['=', '[', '{', '|', '\t'])
        && !text.contains("   ")
        && prompt::parse(text).is_none()
}

/// `above` is the rest of the letter before the caption.
fn remark(caption: &str, above: &[Line]) -> Remark {
    let turned =
        TURNS.iter().filter_map(|turn| caption.rfind(turn)).max().map_or(caption, |at| &caption[at..]);
    let has_output_above = || above.iter().rev().any(|line| prompt::parse(&line.text).is_some());
    let of_sentence = |sentence: &str| {
        let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        remark_in(&Vec::from_iter(words), has_output_above)
    };
    let remarks: Vec<Remark> = turned.rsplit(". ").map(of_sentence).collect();
    // "This is from before the upgrade. It is still broken today."
    let past = remarks.iter().find(|remark| **remark == Remark::Past).filter(|_| turned.ends_with('.'));
    // "Here is our other server. The first is still slow."
    let presenting = turned.split(". ").filter(|sentence| sentence.contains("here is ")).map(of_sentence);
    let elsewhere = presenting.filter(|remark| matches!(remark, Remark::Elsewhere(_))).last();
    let last = remarks.first().filter(|remark| **remark != Remark::Plain);
    past.or(last).copied().or(elsewhere).unwrap_or(Remark::Plain)
}

fn remark_in(words: &[&str], has_output_above: impl Fn() -> bool) -> Remark {
    let has = |list: &str| words.iter().any(|word| is_listed(list, word));
    let has_pair = |first: &str, second: &str| {
        words.array_windows().any(|[one, next]| is_listed(first, one) && is_listed(second, next))
    };
    // One mounts from another server, and that is no other client.
    let is_of_storage = has("mount mounted mounting export nfs storage") && has("server servers");
    let other = OTHERS.iter().find(|(adjectives, _)| has_pair(adjectives, MACHINES) && !is_of_storage);
    let is_from_month = words.iter().enumerate().any(|(at, word)| {
        let has_day = words.get(at + 2).is_some_and(|next| next.len() <= 2 && next.parse::<u8>().is_ok());
        *word == "from" && words.get(at + 1).is_some_and(|next| is_listed(MONTHS, next)) && !has_day
    });
    let is_earlier = has(EARLIER) || has_pair("last", "week month year");
    if has_pair("should", "look see show print say read get")
        || has_pair("will would", "see") && has("you")
        || has_pair("expected", "output result")
    {
        Remark::Example
    } else if has_pair(FAILING, MACHINES) || has_pair("not", "working") {
        Remark::Here
    } else if let Some((_, name)) = other {
        Remark::Elsewhere(name)
    } else if has_pair("my his her their a", "workstation laptop desktop") {
        Remark::Elsewhere("other-node")
    } else if has_pair("our my", "lab") {
        Remark::Elsewhere("lab-node")
    } else if has(PRESENT) {
        Remark::Present
    } else if has("before") && has(EVENTS)
        || has_pair("old older", RECORDS)
        || has_pair("used", "to")
        || is_from_month
        || has_pair("last", "month year")
        || has_pair("weeks month months year years", "ago")
        || has("worked")
            && (is_earlier || has_pair("when", "it this gds everything") || has_pair("still", "worked"))
        || is_earlier && has_output_above()
    {
        Remark::Past
    } else if has("before") {
        Remark::Before
    } else {
        Remark::Plain
    }
}
