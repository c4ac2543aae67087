//! The lines with which Ansible and pssh announce each host's result, and the output packed in them.

use serde_json::Value;

use super::Line;
use super::host_names::{is_host_character, members};

/// No result is longer, and the bound keeps the search for its end linear.
const MAX_RESULT_LINES: usize = 20_000;

/// How a command ended on one host.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Ran,
    Failed,
    Unreachable,
}

/// The host and the outcome, if a line announces a result.
pub fn host_result(text: &str) -> Option<(&str, Outcome)> {
    let (host, outcome) = ad_hoc(text).or_else(|| playbook(text)).or_else(|| pssh(text))?;
    (!host.is_empty() && host.chars().all(is_host_character)).then_some((host, outcome))
}

fn outcome_of(word: &str) -> Option<Outcome> {
    match word.split([' ', '!']).next()? {
        "CHANGED" | "SUCCESS" => Some(Outcome::Ran),
        "FAILED" => Some(Outcome::Failed),
        "UNREACHABLE" => Some(Outcome::Unreachable),
        _ => None,
    }
}

/// `HOST | CHANGED | rc=0 >>` and `HOST | UNREACHABLE! => {`.
fn ad_hoc(text: &str) -> Option<(&str, Outcome)> {
    let bar = memchr::memchr(b'|', text.as_bytes())?;
    let (host, rest) = (text[..bar].strip_suffix(' ')?, text[bar..].strip_prefix("| ")?);
    let is_result =
        rest.contains("rc=") || rest.contains(" =>") || rest.contains('!') || rest.ends_with(">>");
    Some((host, outcome_of(rest).filter(|_| is_result)?))
}

/// `ok: [HOST] => {` and `fatal: [HOST]: UNREACHABLE! => {`.
fn playbook(text: &str) -> Option<(&str, Outcome)> {
    let rest =
        ["ok: [", "changed: [", "fatal: [", "failed: ["].iter().find_map(|start| text.strip_prefix(start))?;
    let (host, rest) = rest.split_once(']').filter(|(_, rest)| rest.contains(" =>"))?;
    Some((host.split(' ').next()?, rest.strip_prefix(": ").and_then(outcome_of).unwrap_or(Outcome::Ran)))
}

/// `[1] 10:00:00 [SUCCESS] HOST` and `[2] 10:00:00 [FAILURE] HOST Exited with error code 255`.
fn pssh(text: &str) -> Option<(&str, Outcome)> {
    let mut words = text.strip_prefix('[')?.split(' ');
    words.next()?.strip_suffix(']')?.parse::<u32>().ok()?;
    let outcome = match words.nth(1)? {
        "[SUCCESS]" => Outcome::Ran,
        "[FAILURE]" if text.ends_with("code 255") || text.contains("Timed out") => Outcome::Unreachable,
        "[FAILURE]" => Outcome::Failed,
        _ => return None,
    };
    Some((words.next()?.rsplit('@').next()?.split(':').next()?, outcome))
}

/// Puts the output that Ansible packed into JSON or onto one line on lines of its own, and spells
/// out clush's sets of hosts. Lines that come from one line share its number.
pub fn unpack(lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let mut unpacked: Vec<Line> = Vec::with_capacity(lines.len());
    let mut rest = lines.into_iter();
    while let Some(mut line) = rest.next() {
        if host_result(line.trimmed()).is_none() {
            spell_out_set(&mut line, unpacked.last());
            unpacked.push(line);
        } else if let Some((header, output)) = line.text.split_once(" | (stdout) ") {
            unpacked.push(Line::decoded(line.number, header));
            unpacked.extend(output.split("\\n").map(|text| Line::decoded(line.number, text)));
        } else if let Some(start) = line.text.find("=> {").map(|at| at + "=> ".len()) {
            let length = if line.trimmed().ends_with('{') { length_of_object(rest.as_slice()) } else { 0 };
            let body: Vec<Line> = rest.by_ref().take(length).collect();
            unpacked.extend(of_object(line, start, body));
        } else {
            unpacked.push(line);
        }
    }
    unpacked
}

/// How many lines the rest of an indented object takes, or those up to the next result if it is cut.
fn length_of_object(lines: &[Line]) -> usize {
    let is_inside =
        |line: &&Line| line.trimmed().starts_with(['"', '{', '[', ']']) || line.text.starts_with(' ');
    let inside = lines.iter().take(MAX_RESULT_LINES).take_while(is_inside).count();
    inside + usize::from(lines.get(inside).is_some_and(|line| line.trimmed() == "}"))
}

/// A result's header and the output in it. Its JSON begins at `start` and goes on in `body`.
fn of_object<'a>(header: Line<'a>, start: usize, body: Vec<Line<'a>>) -> Vec<Line<'a>> {
    let mut output = Vec::new();
    if body.is_empty() {
        let value: Value = serde_json::from_str(&header.text[start..]).unwrap_or_default();
        let texts = ["stdout", "stderr", "msg"].into_iter().filter_map(|key| value.get(key)?.as_str());
        output.extend(texts.flat_map(str::lines).map(|text| Line::decoded(header.number, text)));
    }
    // A registered result has its output twice, as one text and as a list.
    let has_list = body.iter().any(|line| line.text.contains("stdout_lines\": ["));
    let mut is_in_output = false;
    for line in &body {
        let text = line.trimmed().trim_end_matches(',');
        match serde_json::from_str::<String>(text) {
            Ok(text) if is_in_output => output.push(Line::decoded(line.number, &text)),
            Ok(_) => {}
            Err(_) => {
                let (key, value) = text.split_once("\": ").unwrap_or_default();
                is_in_output = ["_lines", "stdout", "stderr", "msg"].iter().any(|end| key.ends_with(end));
                let is_wanted = is_in_output && (!has_list || key.ends_with("msg"));
                let text: String = serde_json::from_str(value).ok().filter(|_| is_wanted).unwrap_or_default();
                output.extend(text.lines().map(|text| Line::decoded(line.number, text)));
            }
        }
    }
    if output.is_empty() {
        return std::iter::once(header).chain(body).collect();
    }
    std::iter::once(Line::decoded(header.number, header.text[..start].trim_end())).chain(output).collect()
}

/// Writes `gpu[01-02]` as `gpu01,gpu02` in a header or a label, so that a redacted copy can rename each.
fn spell_out_set(line: &mut Line, before: Option<&Line>) {
    let set = line.text.split([' ', ':']).next().unwrap_or_default();
    let is_set = set.split_once('[').is_some_and(|(_, ranges)| ranges.contains(['-', ',']));
    let is_header = || before.is_some_and(|rule| rule.text.starts_with("---------------"));
    if is_set
        && set.starts_with(char::is_alphabetic)
        && (line.text[set.len()..].starts_with(": ") || is_header())
        && let Some(hosts) = members(set).filter(|hosts| is_header() || hosts.len() <= MAX_SPELLED_IN_LABEL)
    {
        line.text = format!("{}{}", hosts.join(","), &line.text[set.len()..]).into();
    }
}

/// A label is on every line, so a larger set would multiply the size of the text.
const MAX_SPELLED_IN_LABEL: usize = 16;
