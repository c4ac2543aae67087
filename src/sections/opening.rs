//! Finds prompts and headers in text that is streamed, where few lines can be parsed.

use memchr::{memchr, memchr3};

use super::titles::Title;
use super::{Line, after_prefixes, has_machine_word, header, host_names, hosts, peel_alone, prompt, repair};

/// No prompt is longer, colours and directory included.
const MAX_PROMPT: usize = 256;
/// No header is longer.
const MAX_HEADER_LINES: usize = 5;

/// How many lines at the start of `bytes` open a section. 0 if they do not.
pub fn opening_length(bytes: &[u8]) -> usize {
    if bytes.starts_with(b"\n") {
        return 0;
    }
    let (first, rest) = bytes.split_at(memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1));
    let (first, rest) = (after_prefixes(first), after_prefixes(&rest[..rest.len().min(MAX_PROMPT)]));
    let may_be_header = may_start_header(first)
        || matches!(first.trim_ascii_end(), [.., b' ', b'>', b'>'] | [.., b'=', b'>', b' ', b'{'])
        || rest.starts_with(b"=========");
    if may_be_header {
        let texts: Vec<_> = bytes.split(|byte| *byte == b'\n').take(MAX_HEADER_LINES).map(start_of).collect();
        let mut lines: Vec<Line> = texts.iter().map(|text| Line::new(0, text.trim_end())).collect();
        lines.iter_mut().for_each(peel_alone);
        if let Some(header) = header::parse(&lines) {
            return header.length;
        }
    }
    usize::from(may_be_prompt(first) && is_prompt(&start_of(first)) || is_title(first))
}

fn may_start_header(line: &[u8]) -> bool {
    match line {
        [b'_', b'_', b'_', b'_', ..] | [b'-', b'-', b'-', b'-', ..] | [b'=', b'=', b'>' | b'=', ..] => true,
        [b'j', ..] => line.starts_with(b"journalctl -b"),
        // pssh
        [b'[', b'1'..=b'9', ..] => memchr::memmem::find(line, b" [").is_some(),
        _ => false,
    }
}

/// Whether a line is ruled, or one word, and names a machine. Any other title would end a log too often.
fn is_title(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    let is_ruled = matches!(line, [b'=' | b'#' | b'*' | b'-', ..]);
    (is_ruled || line.len() < 64 && memchr(b' ', line).is_none())
        && str::from_utf8(line).ok().and_then(Title::parse).is_some_and(|title| {
            host_names::is_host_like(title.name) && (is_ruled || has_machine_word(title.name))
        })
}

fn start_of(line: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(&line[..line.len().min(2 * MAX_PROMPT)])
}

/// Whether a line has a prompt's sign in its first words, or starts with the name of a program. A
/// virtual environment's name or mail's `>` may stand in front.
fn may_be_prompt(line: &[u8]) -> bool {
    let start = &line[..line.len().min(MAX_PROMPT)];
    let mut words = start.trim_ascii_start().split(u8::is_ascii_whitespace);
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    memchr3(b'@', b'$', 0x1b, start).is_some()
        || has_sign(first)
        || has_sign(second)
        || str::from_utf8(first).is_ok_and(prompt::may_start_command)
}

/// 0xe2 begins the arrows that some shells prompt with.
fn has_sign(word: &[u8]) -> bool {
    matches!(word, [b'#' | b'>' | b'+' | b'%' | b'`' | 0xe2, ..] | [.., b'#' | b'>'])
}

fn is_prompt(text: &str) -> bool {
    let mut line = Line::new(0, text.trim_end());
    if !repair::repair(&mut line) {
        return false;
    }
    peel_alone(&mut line);
    hosts::strip_syslog(&mut line);
    prompt::parse(&line.text).is_some()
}
