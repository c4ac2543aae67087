//! Wall-clock times from logs. They carry no zone, so only times from one machine compare.

use std::fmt;

use serde::{Serialize, Serializer};
use time::{Date, Month};

const MILLIS_PER_DAY: i64 = 86_400_000;
const UNIX_EPOCH_DAY: i64 = 2_440_588;

/// Milliseconds since the start of the Julian period.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(i64);

impl Timestamp {
    pub fn new((year, month, day): (u16, u8, u8), (h, m, s): (u8, u8, u8)) -> Option<Timestamp> {
        let date = Date::from_calendar_date(year.into(), Month::try_from(month).ok()?, day).ok()?;
        let seconds = (i64::from(h) * 60 + i64::from(m)) * 60 + i64::from(s);
        (h < 24 && m < 60 && s < 62)
            .then(|| Timestamp(i64::from(date.to_julian_day()) * MILLIS_PER_DAY + seconds * 1000))
    }

    /// A time in UTC, from the seconds since 1970.
    pub fn from_unix(seconds: i64) -> Timestamp {
        Timestamp(UNIX_EPOCH_DAY * MILLIS_PER_DAY).plus_millis(seconds.saturating_mul(1000))
    }

    /// A number that all times of one minute share.
    pub fn minute(self) -> i64 {
        self.0 / 60_000
    }

    pub fn plus_millis(self, millis: i64) -> Timestamp {
        Timestamp(self.0.saturating_add(millis))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let day = i32::try_from(self.0 / MILLIS_PER_DAY).unwrap_or(0);
        let date = Date::from_julian_day(day).unwrap_or(Date::MAX);
        let seconds = self.0 % MILLIS_PER_DAY / 1000;
        write!(f, "{date} {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
