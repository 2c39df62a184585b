//! The start of a report's period, as someone types it.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::model::Refusal;
use crate::model::time::parse_time;
use crate::model::wording::excerpt;

const HOURS_IN: [(char, i64); 3] = [('h', 1), ('d', 24), ('w', 7 * 24)];

/// A date starts at midnight in the time zone of `now`.
pub fn parse_since(text: &str, now: &ZonedDateTime) -> Result<Timestamp, Refusal> {
    let midnight = || Date::strptime("%Y-%m-%d", text).ok()?.to_zoned_datetime(now.time_zone().clone()).ok();
    let ago = |(unit, hours): (char, i64)| {
        let count: u32 = text.strip_suffix(unit)?.parse().ok()?;
        now.timestamp().checked_sub(SignedDuration::from_hours(i64::from(count) * hours)).ok()
    };
    let since = HOURS_IN.into_iter().find_map(ago).or_else(|| parse_time(text));
    since.or_else(|| Some(midnight()?.timestamp())).ok_or_else(|| {
        Refusal::invalid(format!(
            "`{}` is no period or date. Use hours, days or weeks (`12h`, `7d`, `2w`), a date (`2026-05-25`), \
             or a time (`2026-05-25T10:30:00Z`).",
            excerpt(text)
        ))
    })
}
