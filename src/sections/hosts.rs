//! Removes the prefixes that syslog, kubectl, pdsh and srun put on each line, and sorts the
//! lines by the machine or container that wrote them.

use std::collections::BTreeMap;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, space1};
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::{Line, Place, PodRef, Section};

const FAN_OUT: [&str; 4] = ["pdsh", "clush", "srun", "xdsh"];

/// The start of a syslog or journal line.
pub struct SyslogPrefix<'a> {
    pub stamp: &'a str,
    pub host: &'a str,
    pub program: &'a str,
    pub message: &'a str,
}

fn iso_stamp(text: &str) -> IResult<&str, &str> {
    let time = take_while1(|c: char| c.is_ascii_digit() || ":.+-Z".contains(c));
    recognize((digit1, char('-'), digit1, char('-'), digit1, char('T'), time)).parse(text)
}

pub fn syslog_prefix(text: &str) -> Option<SyslogPrefix<'_>> {
    let clock = take_while_m_n(8, 15, |c: char| c.is_ascii_digit() || c == ':' || c == '.');
    let month = take_while_m_n(3, 4, char::is_alphabetic);
    let stamp = alt((iso_stamp, recognize((month, space1, digit1, space1, clock))));
    let host = delimited(space1, take_while1(is_host_character), space1);
    let pid = opt(delimited(char('['), digit1, char(']')));
    let program = terminated(take_till1(|c| " [:".contains(c)), (pid, char(':'), opt(char(' '))));
    let (message, (stamp, host, program)) = (stamp, host, program).parse(text).ok()?;
    // A level in the host's place belongs to an application's own log.
    host.contains(|c: char| c.is_ascii_lowercase()).then_some(SyslogPrefix { stamp, host, program, message })
}

fn is_host_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-._".contains(c)
}

/// `[pod/NAME/CONTAINER] `, from `kubectl logs --prefix`.
fn kubectl_prefix(text: &str) -> IResult<&str, PodRef> {
    let part = || take_while1(is_host_character);
    let (rest, (_, name, _, container, _)) =
        (tag("[pod/"), part(), char('/'), part(), (char(']'), opt(char(' ')))).parse(text)?;
    Ok((rest, PodRef { namespace: None, name: name.into(), container: Some(container.into()) }))
}

/// Strips the prefixes that need no context to be recognised, and returns the place they name.
pub fn strip_prefix(line: &mut Line) -> Option<Place> {
    let mut place = None;
    if let Ok((rest, pod)) = kubectl_prefix(&line.text) {
        line.keep_last(rest.len());
        place = Some(Place::Pod(pod));
    }
    if let Some(prefix) = syslog_prefix(&line.text) {
        let host = Place::Host(prefix.host.to_owned());
        // The kernel log parser needs the stamp and the word `kernel`.
        let kept = if prefix.program == "kernel" { line.text.len() } else { prefix.message.len() };
        line.keep_last(kept);
        return place.or(Some(host));
    }
    if let Some(rest) = iso_stamp(&line.text).ok().and_then(|(rest, _)| rest.strip_prefix(' ')) {
        line.keep_last(rest.len());
    }
    place
}

/// `HOST: ` from pdsh and clush, or `TASK: ` from `srun -l`.
fn label(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.trim_start().split_once(':')?;
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
    (!name.is_empty() && name.chars().all(is_host_character) && !name.contains('_')).then_some((name, rest))
}

/// Whether the lines carry a label each, rather than being `key: value` output of their own.
pub fn is_labelled(lines: &[Line], fanned_out: bool) -> bool {
    let content = lines.iter().filter(|line| !line.trimmed().is_empty());
    let mut names = Vec::new();
    let mut unlabelled = 0;
    for line in content.take(200) {
        match label(&line.text) {
            _ if failed_host(&line.text).is_some() => {}
            // `ip -o addr` numbers its lines as srun does.
            Some((_, rest)) if rest.contains(" valid_lft ") || rest.contains("> mtu ") => {}
            Some((name, _)) if fanned_out || name.contains(|c: char| c.is_ascii_digit()) => {
                names.push(name);
            }
            _ => unlabelled += 1,
        }
    }
    let labelled = names.len();
    names.sort_unstable();
    names.dedup();
    let stem = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let alike = names.len() > 1 && names.iter().all(|name| stem(name) == stem(names[0]));
    labelled > unlabelled * 4 && (fanned_out || labelled > names.len() || alike)
}

/// Splits a section into one for each machine or container that its lines came from.
pub fn by_place<'a>(mut section: Section<'a>, prefixes: Vec<Option<Place>>) -> Vec<Section<'a>> {
    let via = section.command.as_ref().and_then(|command| command.via.as_deref());
    let fanned_out = via.is_some_and(|via| FAN_OUT.contains(&via));
    let labelled = is_labelled(&section.lines, fanned_out && via != Some("srun"));
    let has_failure = || section.lines.iter().any(|line| failed_host(&line.text).is_some());
    if !labelled && prefixes.iter().all(Option::is_none) && !has_failure() {
        return vec![section];
    }
    let mut places: BTreeMap<Option<Place>, Vec<Line>> = BTreeMap::new();
    let mut place = section.place.clone();
    for (mut line, prefix) in std::mem::take(&mut section.lines).into_iter().zip(prefixes) {
        if let Some(host) = failed_host(&line.text) {
            places.entry(Some(Place::Host(host.to_owned()))).or_default().push(line);
            continue;
        } else if labelled && let Some((name, rest)) = label(&line.text) {
            place = Some(name.parse().map_or_else(|_| Place::Host(name.to_owned()), Place::Task));
            line.keep_last(rest.len());
        } else if prefix.is_some() && !matches!(section.place, Some(Place::Pod(_))) {
            place = prefix;
        }
        places.entry(place.clone()).or_default().push(line);
    }
    places.into_iter().map(|(place, lines)| Section { place, lines, ..section.clone() }).collect()
}

/// The host in `pdsh@head: HOST: ssh exited with exit code 255` and `clush: HOST: command timeout`.
/// clush folds several into one name, such as `gpu[3-4] (2)`.
fn failed_host(text: &str) -> Option<&str> {
    let rest =
        text.strip_prefix("clush: ").or_else(|| Some(text.strip_prefix("pdsh@")?.split_once(": ")?.1))?;
    let host = rest.split_once(": ")?.0.split(" (").next()?;
    (!host.is_empty() && host.chars().all(|c| is_host_character(c) || "[],".contains(c))).then_some(host)
}

/// The host that a line of a streamed log starts with, and what a log parser should read of it.
pub fn leading_host(line: &str) -> Option<(&str, &str)> {
    if line.starts_with([' ', '[']) {
        return None;
    }
    if let Some(prefix) = syslog_prefix(line) {
        return Some((prefix.host, if prefix.program == "kernel" { line } else { prefix.message }));
    }
    let is_host =
        |name: &str| name.starts_with(char::is_alphabetic) && name.ends_with(|c: char| c.is_ascii_digit());
    label(line).filter(|(name, rest)| is_host(name) && (rest.starts_with('[') || rest.contains("[pid=")))
}
