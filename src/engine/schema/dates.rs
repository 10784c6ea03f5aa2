//! Reading a date, and the input that takes its value from one, as a patch does.

use super::cell::Cell;
use crate::base::pattern::pattern;
use crate::base::problem::Problem;
use crate::base::wording::quoted;
use jiff::civil::{Date, DateTime, Time};
use regex::Regex;
use std::sync::LazyLock;

/// `%b` takes a month's short name, and `%B` its full one.
const FORMATS_WITH_MONTH_NAME: [&str; 4] = ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];
const TIME_FORMATS: [&str; 4] = ["%I:%M:%S%p", "%I:%M%p", "%H:%M:%S", "%H:%M"];

/// Which of `3/4/2026` is the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub const ALL: [Self; 2] = [Self::DayFirst, Self::MonthFirst];

    pub fn name(self) -> &'static str {
        match self {
            Self::DayFirst => "day-first",
            Self::MonthFirst => "month-first",
        }
    }

    fn format(self, has_short_year: bool) -> String {
        let day_and_month = if self == Self::DayFirst { "%d %m" } else { "%m %d" };
        format!("{day_and_month} {}", if has_short_year { "%y" } else { "%Y" })
    }
}

/// How an input is filled in from a column of dates.
#[derive(Clone, Debug, PartialEq)]
pub struct Dated {
    pub column: String,
    /// The value before any of `starts`.
    pub first: Cell,
    /// When each later value begins, from the earliest.
    pub starts: Vec<(DateTime, Cell)>,
}

impl Dated {
    /// The value for a cell of the column of dates.
    pub fn value_on(&self, text: &str, order: Option<DateOrder>) -> Result<Cell, Problem> {
        let moment = read_date(text, order)?;
        let starts_later_that_day =
            |(start, _): &&(DateTime, Cell)| start.date() == moment.date() && *start > moment;
        if let Some((start, value)) =
            self.starts.iter().find(starts_later_that_day).filter(|_| !text.contains(':'))
        {
            let message = format!(
                "{} has no time, and `{value}` starts at {} that day",
                quoted(text),
                start.strftime("%H:%M")
            );
            return Err(
                Problem::new(message).help("add the time, or fill in the value that the date would give")
            );
        }
        let latest = self.starts.iter().rfind(|(start, _)| *start <= moment);
        Ok(latest.map_or(&self.first, |(_, value)| value).clone())
    }
}

/// Reads a date, with or without a time of day. The time is taken as it is written, whatever zone follows it.
pub fn read_date(text: &str, order: Option<DateOrder>) -> Result<DateTime, Problem> {
    static DATE_AND_TIME: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"(?<time>\d\d?:\d\d(?::\d\d)?)(?:\.\d+)?\s*(?<half>(?i:[ap]\.?m\.?))?";
        let zone = r"[A-Z]{0,5}\s*(?:[-+][\d:]+)?";
        pattern(&format!(r"^(?<date>[^:]+?)(?:(?:[\s,T]| at )+{time}\s*{zone})?$"))
    });
    let not_a_date =
        || Problem::new(format!("{} is not a date", quoted(text))).help("write it as in 2026-04-01");
    let parts = DATE_AND_TIME.captures(text).ok_or_else(not_a_date)?;
    let time = match parts.name("time") {
        Some(time) => {
            let written = format!(
                "{}{}",
                time.as_str(),
                parts.name("half").map_or("", |half| half.as_str()).replace('.', "")
            );
            let mut times = TIME_FORMATS.iter().filter_map(|format| Time::strptime(format, &written).ok());
            times.next().ok_or_else(not_a_date)?
        }
        None => Time::midnight(),
    };
    match possible_dates(&parts["date"], order)[..] {
        [date] => Ok(date.to_datetime(time)),
        [day_first, month_first] => Err(Problem::new(format!(
            "{} could be {} or {}",
            quoted(&parts["date"]),
            day_first.strftime("%-d %B"),
            month_first.strftime("%-d %B")
        ))
        .help(
            "add dates = \"day-first\" or dates = \"month-first\" to this file's `sets` entry in the config",
        )),
        _ => Err(match order {
            Some(order) if !possible_dates(&parts["date"], None).is_empty() => {
                not_a_date().help(format!("the config says that this file's dates are {}", order.name()))
            }
            _ => not_a_date(),
        }),
    }
}

fn possible_dates(text: &str, order: Option<DateOrder>) -> Vec<Date> {
    const DIGITS_IN_YEAR: usize = 4;
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let [first, _, last] = words[..] else { return Vec::new() };
    let read_as = |format: &str| Date::strptime(format, words.join(" ")).ok();
    let has_month_name = text.contains(char::is_alphabetic);
    if first.len() == DIGITS_IN_YEAR && !has_month_name {
        return read_as("%Y %m %d").into_iter().collect();
    }
    if has_month_name && last.len() == DIGITS_IN_YEAR {
        return FORMATS_WITH_MONTH_NAME.into_iter().filter_map(read_as).take(1).collect();
    }
    if ![2, DIGITS_IN_YEAR].contains(&last.len()) {
        return Vec::new();
    }
    let orders = DateOrder::ALL.into_iter().filter(|each| order.is_none_or(|order| order == *each));
    let mut dates: Vec<Date> = orders.filter_map(|order| read_as(&order.format(last.len() == 2))).collect();
    dates.dedup();
    dates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_forms_and_spreadsheets_write_them() {
        for (text, expected) in [
            ("2026-04-01", "2026-04-01T00:00:00"),
            ("2026-04-01T13:05:22.5Z", "2026-04-01T13:05:22"),
            ("2026/04/01 1:05:22 PM GMT+2", "2026-04-01T13:05:22"),
            ("2026/04/01 12:05:22 am EST", "2026-04-01T00:05:22"),
            ("4/13/2026 9:05:22", "2026-04-13T09:05:22"),
            ("13.04.26, 09:05", "2026-04-13T09:05:00"),
            ("4/4/2026", "2026-04-04T00:00:00"),
            ("April 1, 2026 at 1:00 p.m.", "2026-04-01T13:00:00"),
            ("Apr 1, 2026", "2026-04-01T00:00:00"),
            ("1 April 2026 8:00", "2026-04-01T08:00:00"),
        ] {
            assert_eq!(read_date(text, None).unwrap().to_string(), expected, "{text}");
        }
        for text in
            ["3/4/2026", "3/4/26", "2026-02-30", "13/13/2026", "4/13/202", "46113", "2026-04-01 25:00"]
        {
            assert!(read_date(text, None).is_err(), "{text}");
        }
        assert_eq!(read_date("3/4/2026", Some(DateOrder::DayFirst)).unwrap().month(), 4);
        assert!(read_date("4/13/2026", Some(DateOrder::DayFirst)).is_err());
    }
}
