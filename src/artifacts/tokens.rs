//! Tokens that several formats share.

use std::fmt;

use nom::bytes::complete::{take_while_m_n, take_while1};
use nom::character::complete::char;
use nom::combinator::{all_consuming, map_res, opt};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use regex::Regex;
use serde::{Serialize, Serializer};

use crate::sections::Line;

/// A PCI function. Tools differ in letter case, and in whether they print domain and function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PciAddress {
    pub domain: u32,
    pub bus: u8,
    pub device: u8,
    pub function: u8,
}

impl PciAddress {
    pub fn parse(text: &str) -> Option<PciAddress> {
        let domain = opt(terminated(hex(4, 8), char(':')));
        let address = (domain, hex(2, 2), char(':'), hex(2, 2), opt(preceded(char('.'), hex(1, 1))));
        let (_, (domain, bus, _, device, function)) = all_consuming(address).parse(text).ok()?;
        Some(PciAddress {
            domain: domain.unwrap_or(0),
            bus: bus.try_into().ok()?,
            device: device.try_into().ok()?,
            function: function.unwrap_or(0).try_into().ok()?,
        })
    }
}

fn hex<'a>(min: usize, max: usize) -> impl Parser<&'a str, Output = u32, Error = nom::error::Error<&'a str>> {
    map_res(take_while_m_n(min, max, |c: char| c.is_ascii_hexdigit()), |digits| {
        u32::from_str_radix(digits, 16)
    })
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}:{:02x}:{:02x}.{:x}", self.domain, self.bus, self.device, self.function)
    }
}

crate::source::read_as!(PciAddress => String);

impl Serialize for PciAddress {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A run of characters that are not white space.
pub fn word(text: &str) -> IResult<&str, &str> {
    take_while1(|c: char| !c.is_whitespace())(text)
}

/// The number that `text` starts with, after any spaces.
pub fn number(text: &str) -> Option<u64> {
    nom::character::complete::u64::<_, ()>(text.trim_start()).ok().map(|(_, number)| number)
}

/// The text before and after the first `label`.
pub fn around<'a>(text: &'a str, label: &str) -> Option<(&'a str, &'a str)> {
    // `split_once` prepares a searcher on each call, which `contains` does not for so short a label.
    text.contains(label).then(|| text.split_once(label))?
}

/// The text after the first `label`, trimmed.
pub fn after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    around(text, label).map(|(_, rest)| rest.trim())
}

/// The word after the first `key`.
pub fn following<'a>(words: &[&'a str], key: &str) -> Option<&'a str> {
    words.iter().skip_while(|word| **word != key).nth(1).copied()
}

/// The `key=number` fields of a row.
pub struct Counters<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Counters<'a> {
    pub fn of(row: &'a str) -> Counters<'a> {
        Counters(row.split([' ', '\t', ':', ',']).filter_map(|field| field.split_once('=')).collect())
    }

    /// A field is found by its name, because fields move between releases.
    pub fn get(&self, key: &str) -> Option<u64> {
        self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).and_then(|(_, value)| number(value))
    }
}

/// A switch, in the spellings that these tools use.
pub fn switch(text: &str) -> Option<bool> {
    let word = text.trim().split([' ', ',', '(']).next()?.to_ascii_lowercase();
    match &word[..] {
        "true" | "1" | "enabled" | "supported" | "loaded" | "configured" | "yes" | "on" => Some(true),
        "false" | "0" | "disabled" | "unsupported" | "not" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Splits a line whose line feeds were lost, before each match of `start`. A line with fewer
/// than `at_least` matches stays whole, since it may be a sentence.
pub fn unglue<'a>(line: &Line<'a>, start: &Regex, at_least: usize) -> Vec<Line<'a>> {
    let cuts: Vec<usize> = start.find_iter(&line.text).map(|found| found.start()).collect();
    split_at(line, if cuts.len() < at_least { Vec::new() } else { cuts })
}

/// Splits a line at some offsets in its repaired text. Each piece keeps the line's number.
pub fn split_at<'a>(line: &Line<'a>, mut cuts: Vec<usize>) -> Vec<Line<'a>> {
    if cuts.is_empty() {
        return vec![line.clone()];
    }
    cuts.insert(0, 0);
    cuts.push(line.text.len());
    let piece = |cut: &[usize]| {
        let text = line.text[cut[0]..cut[1]].trim();
        // Repairs may have changed the text, and a quote has to be true to the file.
        let raw = if line.text == line.raw { text } else { &line.raw[..line.raw.floor_char_boundary(200)] };
        Line {
            number: line.number,
            raw: raw.to_owned().into(),
            text: text.to_owned().into(),
            unterminated: line.unterminated && cut[1] == line.text.len(),
            ..Line::default()
        }
    };
    cuts.windows(2).map(piece).collect()
}

/// Joins to each line the following ones that `continues` accepts. The result is cited by its
/// first line.
pub fn rejoin<'a>(lines: &[Line<'a>], continues: impl Fn(&str, &str) -> bool) -> Vec<Line<'a>> {
    const MAX_RECORD: usize = 4096;
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    for line in lines.iter().filter(|line| !line.trimmed().is_empty()) {
        match joined.last_mut() {
            Some(open) if open.text.len() < MAX_RECORD && continues(open.trimmed(), line.trimmed()) => {
                open.text = format!("{} {}", open.text.trim_end(), line.trimmed()).into();
                open.unterminated = line.unterminated;
            }
            _ => joined.push(line.clone()),
        }
    }
    joined
}
