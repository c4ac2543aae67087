//! Splits a log line into its header and its message.

use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{alpha1, char, digit1, one_of, space0, space1, u8, u16, u32};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use schemars::JsonSchema;
use serde::Serialize;

use crate::sections::syslog_prefix;
use crate::source::{LogSource, Timestamp};

/// How kernel messages begin when their time stamps have been stripped.
const KERNEL_PREFIXES: [&str; 11] = [
    "nvidia-fs:",
    "nvidia_fs:",
    "NVRM:",
    "Lustre:",
    "LustreError:",
    "LNet:",
    "LNetError:",
    "nfs: server ",
    "DMAR:",
    "AMD-Vi:",
    "kernel: ",
];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Level {
    Notice,
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

impl Level {
    pub fn parse(word: &str) -> Option<Level> {
        Some(match word {
            "NOTICE" => Level::Notice,
            "ERROR" => Level::Error,
            "WARN" => Level::Warn,
            "INFO" => Level::Info,
            "DEBUG" => Level::Debug,
            "TRACE" => Level::Trace,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Entry<'a> {
    /// `None` for a line with no header that is known.
    pub source: Option<LogSource>,
    pub time: Option<Timestamp>,
    /// Whole seconds since boot.
    pub uptime: Option<u32>,
    pub pid: Option<u32>,
    pub level: Option<Level>,
    pub message: &'a str,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a str) -> Entry<'a> {
        let line = line.trim();
        as_printed(line)
            .or_else(|| cufile(line))
            .or_else(|| kernel(line))
            .or_else(|| kernel(after_grep_prefix(line)?))
            .unwrap_or(Entry { message: line, ..Entry::default() })
    }
}

fn clock(text: &str) -> IResult<&str, (u8, u8, u8)> {
    (terminated(u8, char(':')), terminated(u8, char(':')), u8).parse(text)
}

/// `DD-MM-YYYY HH:MM:SS:ms`, where the milliseconds are not padded.
fn cufile_time(text: &str) -> IResult<&str, Option<Timestamp>> {
    let date = (terminated(u8, char('-')), terminated(u8, char('-')), terminated(u16, space1));
    let (rest, ((day, month, year), clock)) = (date, clock).parse(text)?;
    let (rest, millis) = delimited(char(':'), u16, space0).parse(rest)?;
    Ok((rest, Timestamp::new((year, month, day), clock).map(|time| time.plus_millis(millis.into()))))
}

type DateAndClock = ((u8, u8, u16), (u8, u8, u8));

/// The start of [`cufile_time`] exactly as cuFile prints it, read by position.
fn padded_date_and_clock(text: &str) -> Option<(&str, DateAndClock)> {
    let stamp: &[u8; 20] = text.as_bytes().first_chunk()?;
    let pair = |at: usize| {
        let (tens, ones) = (stamp[at].wrapping_sub(b'0'), stamp[at + 1].wrapping_sub(b'0'));
        (tens < 10 && ones < 10).then(|| tens * 10 + ones)
    };
    ([2, 5, 10, 13, 16, 19].map(|at| stamp[at]) == *b"-- :::").then_some(())?;
    let year = u16::from(pair(6)?) * 100 + u16::from(pair(8)?);
    Some((text.get(19..)?, ((pair(0)?, pair(3)?, year), (pair(11)?, pair(14)?, pair(17)?))))
}

fn pid(text: &str) -> IResult<&str, Option<u32>> {
    delimited(tag("[pid="), opt(u32), (take_till(|c| c == ']'), char(']'), space0)).parse(text)
}

/// `cufio-drv:830` or `0:172`.
fn source_tag(text: &str) -> IResult<&str, &str> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    terminated(name, (char(':'), digit1, space1)).parse(text)
}

/// A line of cuFile's with nothing changed in its header. It is what [`cufile`] would give, without
/// the cost of trying each spelling of a header.
pub(super) fn as_printed(line: &str) -> Option<Entry<'_>> {
    let (rest, ((day, month, year), clock)) = padded_date_and_clock(line)?;
    let (rest, millis) = leading_number(&rest[1..])?;
    let (rest, pid) = leading_number(rest.strip_prefix(" [pid=")?)?;
    let rest = after(rest, |byte| byte != b']').strip_prefix("] ")?;
    let after_level = after(rest, |byte| byte.is_ascii_uppercase());
    let level = Level::parse(&rest[..rest.len() - after_level.len()])?;
    let tag = after(after_level.strip_prefix(' ')?, |byte| byte == b' ');
    let after_name = after(tag, |byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_');
    let (rest, _) = leading_number(after_name.strip_prefix(':').filter(|_| after_name.len() < tag.len())?)?;
    Some(Entry {
        source: Some(LogSource::Cufile),
        time: Some(
            Timestamp::new((year, month, day), clock)?.plus_millis(u16::try_from(millis).ok()?.into()),
        ),
        uptime: None,
        pid: Some(pid),
        level: Some(level),
        message: after(rest.strip_prefix(' ')?, |byte| byte == b' ' || byte == b'\t'),
    })
}

/// The rest of a text after the bytes that pass a test, which must treat all but ASCII alike.
fn after(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[text.bytes().position(|byte| !test(byte)).unwrap_or(text.len())..]
}

/// The rest of a text after a number of up to nine digits, and that number.
fn leading_number(text: &str) -> Option<(&str, u32)> {
    let rest = after(text, |byte| byte.is_ascii_digit());
    let digits =
        Some(&text.as_bytes()[..text.len() - rest.len()]).filter(|digits| (1..10).contains(&digits.len()))?;
    Some((rest, digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))))
}

fn cufile(line: &str) -> Option<Entry<'_>> {
    let (mut rest, time) = cufile_time(line).unwrap_or((line, None));
    // `find` prepares a searcher on each call, which `contains` does not for so short a text.
    if time.is_none()
        && line.contains("[pid=")
        && let Some(at) = line[..line.floor_char_boundary(200)].find("[pid=")
    {
        // Something stands in front: an application's own prefix, or a file name from grep.
        let stamp = line[..at].trim_end().rfind(' ').and_then(|gap| line.get(gap.checked_sub(10)?..));
        if let Some(stamp) = stamp.filter(|stamp| cufile_time(stamp).is_ok_and(|(_, t)| t.is_some())) {
            return cufile(stamp);
        }
        rest = &line[at..];
    }
    let (rest, pid) = pid(rest).map_or((rest, None), |(rest, pid)| (rest, Some(pid)));
    let (word, after_word) = rest.split_once(' ').unwrap_or((rest, ""));
    let level = Level::parse(word);
    let rest = if level.is_some() { after_word.trim_start() } else { rest };
    let (message, tag) = source_tag(rest).unwrap_or((rest, ""));
    let is_cufile =
        tag.starts_with("cufi") || level.is_some() && (pid.is_some() || time.is_some() || tag == "0");
    is_cufile.then_some(Entry {
        source: Some(LogSource::Cufile),
        time,
        uptime: None,
        pid: pid.flatten(),
        level,
        message,
    })
}

fn uptime(text: &str) -> IResult<&str, u32> {
    delimited((char('['), space0), terminated(u32, (char('.'), digit1)), (char(']'), space0)).parse(text)
}

/// `[Sat Sep  9 20:24:26 2023]`, from `dmesg -T`.
fn ctime(text: &str) -> IResult<&str, Option<Timestamp>> {
    let month = delimited((char('['), alpha1, space1), alpha1, space1);
    let (rest, (month, day, clock, year)) =
        (month, terminated(u8, space1), clock, delimited(space1, u16, (char(']'), space0))).parse(text)?;
    let month = (1..).zip(MONTHS).find(|(_, name)| *name == month);
    Ok((rest, month.and_then(|(month, _)| Timestamp::new((year, month, day), clock))))
}

/// `2023-09-09T20:24:26`, with whatever fraction and zone follow.
fn iso_time(text: &str) -> IResult<&str, Option<Timestamp>> {
    year_first_time(text, "T")
}

/// A date that starts with its year, one of `gaps`, and the time of day.
fn year_first_time<'a>(text: &'a str, gaps: &str) -> IResult<&'a str, Option<Timestamp>> {
    let date = (terminated(u16, one_of("-/")), terminated(u8, one_of("-/")), terminated(u8, one_of(gaps)));
    let (rest, (date, clock)) = (date, clock).parse(text)?;
    Ok((rest, Timestamp::new(date, clock)))
}

/// The date and time with which an application's logger starts a line, in brackets or not.
pub fn leading_time(line: &str) -> Option<Timestamp> {
    year_first_time(line.trim_start_matches([' ', '[', '(']), "T ").ok()?.1
}

/// `[Sep 9 20:24]` and `[  +0.000012]`, from `dmesg -H`.
fn relative_time(text: &str) -> IResult<&str, ()> {
    let month = nom::combinator::verify(alpha1, |word: &str| MONTHS.contains(&word));
    let start = nom::branch::alt((month, preceded(space0, tag("+"))));
    (char('['), start, take_while1(|c: char| c.is_ascii_digit() || " :.".contains(c)), char(']'), space0)
        .map(drop)
        .parse(text)
}

/// `[ T1234]` or `[    C2]`: the thread or the CPU, from a kernel with `CONFIG_PRINTK_CALLER`.
fn caller(text: &str) -> IResult<&str, ()> {
    (char('['), space0, one_of("TC"), digit1, char(']'), space0).map(drop).parse(text)
}

/// What follows the `FILE:`, `LINE:` or `FILE:LINE:` that grep puts before a line.
fn after_grep_prefix(line: &str) -> Option<&str> {
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    let is_file = |word: &str| word.contains(['/', '.']) || ["syslog", "messages", "dmesg"].contains(&word);
    let (first, rest) = line.split_at(line.find([':', ' '])?);
    let rest = rest.strip_prefix(':').filter(|_| is_file(first) || is_number(first))?;
    Some(rest.split_once(':').filter(|(number, _)| is_number(number)).map_or(rest, |(_, rest)| rest))
}

fn kernel(line: &str) -> Option<Entry<'_>> {
    let mut entry = Entry { source: Some(LogSource::Kernel), ..Entry::default() };
    let priority: IResult<_, _> = delimited(char('<'), one_of("01234567"), char('>')).parse(line);
    let mut rest = priority.map_or(line, |(rest, _)| rest);
    if let Some(level) = rest.strip_prefix("kern  :") {
        // `dmesg -x`
        rest = level.split_once(':')?.1.trim_start();
    }
    if let Some(prefix) = syslog_prefix(rest) {
        entry.time = iso_time(prefix.stamp).ok().and_then(|(_, time)| time);
        rest = (prefix.program == "kernel").then_some(prefix.message)?;
    } else if let Ok((after, time)) = ctime(rest) {
        (rest, entry.time) = (after, time);
    } else if let Ok((after, ())) = relative_time(rest) {
        rest = after;
    } else if let Ok((after, time)) = iso_time(rest) {
        (rest, entry.time) = (after.strip_prefix(',')?.split_once(' ')?.1, time);
    }
    if let Ok((after, seconds)) = uptime(rest) {
        (rest, entry.uptime) = (after, Some(seconds));
    }
    if rest.len() < line.len() {
        rest = caller(rest).map_or(rest, |(after, ())| after);
    }
    entry.message = rest.strip_prefix("kernel: ").unwrap_or(rest);
    (rest.len() < line.len() || KERNEL_PREFIXES.iter().any(|start| line.starts_with(start))).then_some(entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn milliseconds_are_numbers() {
        let time = |ms| Entry::parse(&format!(" 02-03-2026 11:04:27:{ms} [pid=3 tid=3] INFO   0:1 x")).time;
        assert!(time(50).unwrap() < time(169).unwrap());
    }

    proptest::proptest! {
        #[test]
        fn the_quick_reading_agrees_with_the_full_one(
            line in r"0[23]-[01]3-2026 [12]4:04:27:[0-9]{1,6} \[pid=[0-9]{0,10} tid=4é?\] (TRACE|INFO|Info) {1,3}(cufio-fs|0|):[0-9]{0,3} [ \t]?é?text"
        ) {
            proptest::prop_assert!(as_printed(&line).is_none_or(|quick| Some(quick) == cufile(&line)));
        }
    }

    #[test]
    fn finds_the_message_behind_any_header() {
        use LogSource::*;
        for (line, source) in [
            (" 02-03-2026 11:04:27:7 [pid=3 tid=4] ERROR  cufio-fs:199 text", Some(Cufile)),
            ("cufile.log: 02-03-2026 11:04:27:7 [pid=3 tid=4] ERROR  text", Some(Cufile)),
            ("NOTICE cufio:293 text", Some(Cufile)),
            ("cufio-drv:510  text", Some(Cufile)),
            ("[   12.004318] text", Some(Kernel)),
            ("[Sat Sep  9 20:24:26 2023] text", Some(Kernel)),
            ("2026-03-02T11:04:27,123456+00:00 text", Some(Kernel)),
            ("Mar  2 11:04:27 gpu-07 kernel: [ 12.5] text", Some(Kernel)),
            ("kern  :warn  : [   12.004318] text", Some(Kernel)),
            ("[   12.004318][  T310] text", Some(Kernel)),
            ("/var/log/syslog.1:Mar  2 11:04:27 gpu-07 kernel: text", Some(Kernel)),
            ("boot.txt:88:[   12.004318] text", Some(Kernel)),
            ("text", None),
        ] {
            let entry = Entry::parse(line);
            assert_eq!((entry.source, entry.message), (source, "text"), "{line}");
        }
    }
}
