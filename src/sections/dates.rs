//! Reads the dates that mail clients and ticket systems write above a message.

use time::UtcOffset;
use time::macros::format_description;

use crate::source::Timestamp;

/// How each month's name starts in English, German, French and Spanish.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"],
    &["feb", "fév"],
    &["mar", "mär"],
    &["apr", "avr", "abr"],
    &["may", "mai"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aoû", "ago"],
    &["sep"],
    &["oct", "okt"],
    &["nov"],
    &["dec", "dez", "déc", "dic"],
];

/// The date and time in a line such as `On Mon, Nov 2, 2026 at 3:04 PM`. With a zone it is in UTC.
/// `11/2/2026` gives none, because countries differ on which number is the month.
pub fn written_date(text: &str) -> Option<Timestamp> {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let (at, mut clock) = words.iter().enumerate().find_map(|(at, word)| Some((at, clock(word)?)))?;
    let mut after = words[at + 1..].iter().copied().peekable();
    if let Some(half) = after.next_if(|word| matches!(*word, "am" | "pm")) {
        clock.0 = clock.0 % 12 + if half == "pm" { 12 } else { 0 };
    }
    let date = words[..at]
        .iter()
        .rev()
        .find_map(|word| one_word_date(word))
        .or_else(|| spelled_date(&words[..at]))?;
    let offset = after.next().and_then(zone_minutes).unwrap_or(0);
    Some(Timestamp::new(date, clock)?.plus_millis(-offset * 60_000))
}

fn clock(word: &str) -> Option<(u8, u8, u8)> {
    let mut parts = word.split(':').map(str::parse);
    Some((parts.next()?.ok()?, parts.next()?.ok()?, parts.next().unwrap_or(Ok(0)).ok()?))
}

/// `+0130` as minutes east of UTC.
fn zone_minutes(word: &str) -> Option<i64> {
    let zone = UtcOffset::parse(word, format_description!("[offset_hour sign:mandatory][offset_minute]"));
    Some(zone.ok()?.whole_minutes().into())
}

fn month(word: &str) -> Option<u8> {
    (1..)
        .zip(MONTHS)
        .find(|(_, starts)| starts.iter().any(|start| word.starts_with(start)))
        .map(|(number, _)| number)
}

/// `2026-11-02`, `02.11.2026`, or Jira's `02/Nov/26`.
fn one_word_date(word: &str) -> Option<(u16, u8, u8)> {
    let [first, second, third] = word.split(['-', '.', '/']).collect::<Vec<_>>()[..] else { return None };
    if first.len() == 4 {
        return Some((first.parse().ok()?, second.parse().ok()?, third.parse().ok()?));
    }
    let month = if word.contains('.') { second.parse().ok()? } else { month(second)? };
    let year: u16 = third.parse().ok()?;
    Some((if year < 100 { 2000 + year } else { year }, month, first.parse().ok()?))
}

/// `2 Nov 2026` or `November 2, 2026`. The search runs backwards, since Tuesday is `mar.` in French.
fn spelled_date(words: &[&str]) -> Option<(u16, u8, u8)> {
    let at = words.iter().rposition(|word| word.len() == 4 && word.parse::<u16>().is_ok())?;
    let mut before = words[..at].iter().rev();
    let day =
        before.clone().find_map(|word| word.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok())?;
    Some((words[at].parse().ok()?, before.find_map(|word| month(word))?, day))
}

#[cfg(test)]
mod tests {
    use super::written_date;

    #[test]
    fn reads_what_clients_write() {
        for text in [
            "Date: Tue, 03 Nov 2026 16:34:00 +0130",
            "On Tue, Nov 3, 2026 at 3:04 PM Support <support@example.com> wrote:",
            "Sent: Tuesday, November 3, 2026 3:04 PM",
            "Am 03.11.2026 um 15:04 schrieb Support:",
            "Le mar. 3 nov. 2026 à 15:04, Support a écrit :",
            "Support added a comment - 03/Nov/26 3:04 PM",
            "2026-11-03 15:04:00 - Support (Additional comments)",
        ] {
            assert_eq!(
                written_date(text).map(|time| time.to_string()).as_deref(),
                Some("2026-11-03 15:04:00"),
                "{text}"
            );
        }
        assert_eq!(written_date("On 11/3/2026 3:04 PM, Support wrote:"), None);
    }
}
