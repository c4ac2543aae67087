//! Finds prompts and headers in text that is streamed, where few lines can be parsed.

use memchr::{memchr, memchr3};

use super::{Line, header, hosts, prompt, repair};

/// No prompt is longer, colours and directory included.
const MAX_PROMPT: usize = 256;
/// No header is longer.
const MAX_HEADER_LINES: usize = 5;

/// How many lines at the start of `bytes` open a section. 0 if they do not.
pub fn opening_length(bytes: &[u8]) -> usize {
    let (first, rest) = bytes.split_at(memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1));
    let may_be_header = [&b"____"[..], b"----", b"==> ", b"==== ", b"journalctl -b"]
        .iter()
        .any(|start| first.starts_with(start))
        || [&b" >>"[..], b" => {"].iter().any(|end| first.trim_ascii_end().ends_with(end))
        || rest.starts_with(b"=========");
    if may_be_header {
        let texts: Vec<_> = bytes.split(|byte| *byte == b'\n').take(MAX_HEADER_LINES).map(start_of).collect();
        let lines: Vec<Line> = texts.iter().map(|text| Line::new(0, text.trim_end())).collect();
        if let Some(header) = header::parse(&lines) {
            return header.length;
        }
    }
    usize::from(may_be_prompt(first) && is_prompt(&start_of(first)))
}

fn start_of(line: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(&line[..line.len().min(2 * MAX_PROMPT)])
}

/// Whether a line has a prompt's sign in its first words, or starts with the name of a program. A
/// time stamp, a virtual environment's name or mail's `>` may stand in front.
fn may_be_prompt(line: &[u8]) -> bool {
    let start = &line[..line.len().min(MAX_PROMPT)];
    let mut words = start.trim_ascii_start().split(u8::is_ascii_whitespace);
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let command = if first.ends_with(b"Z") { second } else { first };
    memchr3(b'@', b'$', 0x1b, start).is_some()
        || has_sign(first)
        || has_sign(second)
        || str::from_utf8(command).is_ok_and(prompt::may_start_command)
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
    hosts::strip_prefix(&mut line);
    prompt::parse(&line.text).is_some()
}
