//! The header that syslog and the journal give each line.

use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, space1};
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::host_names::is_host_character;

/// The start of a syslog or journal line.
pub struct SyslogPrefix<'a> {
    pub stamp: &'a str,
    pub host: &'a str,
    pub program: &'a str,
    pub message: &'a str,
}

impl<'a> SyslogPrefix<'a> {
    /// The start of a line from the same host and minute, in a fraction of the time that parsing takes.
    pub fn of_next<'n>(&self, line: &'n str) -> Option<SyslogPrefix<'n>> {
        let (stamp, rest) = line.split_at_checked(self.stamp.len())?;
        let (host, rest) = rest.strip_prefix(' ')?.split_at_checked(self.host.len())?;
        let rest =
            rest.strip_prefix(' ').filter(|_| host == self.host && stamp.starts_with(self.up_to_minute()))?;
        let (program, rest) =
            rest.split_at(rest.bytes().position(|byte| matches!(byte, b' ' | b'[' | b':'))?);
        let is_in_pid = |byte: &u8| byte.is_ascii_digit() || matches!(byte, b'[' | b']');
        let message = rest[rest.bytes().take_while(is_in_pid).count()..].strip_prefix(": ")?;
        (!program.is_empty()).then_some(SyslogPrefix { stamp, host, program, message })
    }

    /// Its stamp without the seconds.
    pub fn up_to_minute(&self) -> &'a str {
        let first_colon = self.stamp.bytes().position(|byte| byte == b':');
        first_colon.and_then(|at| self.stamp.get(..at + ":00".len())).unwrap_or(self.stamp)
    }
}

fn iso_stamp(text: &str) -> IResult<&str, &str> {
    let time = take_while1(|c: char| c.is_ascii_digit() || ":.+-Z".contains(c));
    recognize((digit1, char('-'), digit1, char('-'), digit1, char('T'), time)).parse(text)
}

pub fn syslog_prefix(text: &str) -> Option<SyslogPrefix<'_>> {
    let clock = take_while_m_n(8, 15, |c: char| c.is_ascii_digit() || c == ':' || c == '.');
    let month = take_while_m_n(3, 4, char::is_alphabetic);
    let stamp = alt((iso_stamp, recognize((month, space1, digit1, space1, clock))));
    let host = delimited(char(' '), take_while1(is_host_character), space1);
    let pid = terminated(opt(delimited(char('['), digit1, char(']'))), (char(':'), opt(char(' '))));
    let program = take_till1(|c| matches!(c, ' ' | '[' | ':'));
    let (message, (stamp, host, program, pid)) = (stamp, host, program, pid).parse(text).ok()?;
    // Behind a collector's stamp, `Logging level: info` has this shape too.
    let is_evident = program == "kernel" || pid.is_some() || !is_collectors(stamp);
    // A level in the host's place belongs to an application's own log.
    let is_host = host.contains(|c: char| c.is_ascii_lowercase());
    (is_evident && is_host).then_some(SyslogPrefix { stamp, host, program, message })
}

/// Whether a stamp is written as CI systems and container runtimes write theirs: in UTC, or with more
/// than the microseconds that syslog keeps.
fn is_collectors(stamp: &str) -> bool {
    let fraction = stamp.split_once('.').map_or("", |(_, fraction)| fraction);
    stamp.ends_with('Z') || fraction.bytes().take_while(u8::is_ascii_digit).count() > 6
}
