//! Wall-clock times from logs. They carry no zone, so only times from one machine compare.

use std::fmt;
use std::num::NonZeroU64;

use serde::{Serialize, Serializer};
use time::macros::format_description;
use time::{Date, Month, UtcDateTime};

/// Milliseconds since the start of 1970, shifted so that none is zero. An optional one then takes no more room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(NonZeroU64);

impl Timestamp {
    pub fn new((year, month, day): (u16, u8, u8), (h, m, s): (u8, u8, u8)) -> Option<Timestamp> {
        let date = Date::from_calendar_date(year.into(), Month::try_from(month).ok()?, day).ok()?;
        // The seconds are added apart, since a clock can show a leap second and `time` has none.
        let minute = date.with_hms(h, m, 0).ok()?.as_utc();
        (s < 62).then(|| Timestamp::from(minute).plus_millis(i64::from(s) * 1000))
    }

    /// A time in UTC, from the seconds since 1970.
    pub fn from_unix(seconds: i64) -> Timestamp {
        Timestamp::from_millis(seconds.saturating_mul(1000))
    }

    fn from_millis(millis: i64) -> Timestamp {
        Timestamp(NonZeroU64::new(millis.abs_diff(i64::MIN)).unwrap_or(NonZeroU64::MIN))
    }

    fn millis(self) -> i64 {
        i64::MIN.saturating_add_unsigned(self.0.get())
    }

    /// A number that all times of one minute share.
    pub fn minute(self) -> i64 {
        self.millis() / 60_000
    }

    pub fn plus_millis(self, millis: i64) -> Timestamp {
        Timestamp::from_millis(self.millis().saturating_add(millis))
    }
}

impl From<UtcDateTime> for Timestamp {
    fn from(moment: UtcDateTime) -> Timestamp {
        Timestamp::from_unix(moment.unix_timestamp())
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moment =
            UtcDateTime::from_unix_timestamp(self.millis().div_euclid(1000)).unwrap_or(UtcDateTime::MAX);
        let text = moment.format(format_description!("[year]-[month]-[day] [hour]:[minute]:[second]"));
        f.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::Timestamp;

    #[test]
    fn shows_leap_seconds_and_times_before_1970() {
        let shown = |date, clock| Timestamp::new(date, clock).map(|time| time.plus_millis(500).to_string());
        assert_eq!(shown((2016, 12, 31), (23, 59, 60)).unwrap(), "2017-01-01 00:00:00");
        assert_eq!(shown((1969, 12, 31), (23, 59, 59)).unwrap(), "1969-12-31 23:59:59");
        assert_eq!(shown((2026, 2, 29), (0, 0, 0)), None);
        assert_eq!(shown((2026, 2, 28), (24, 0, 0)), None);
    }
}
