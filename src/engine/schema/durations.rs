//! Lengths of time, as clocks and games show them.

use super::cell::WrittenNumber;
use crate::base::pattern::pattern;
use crate::number::Number;
use regex::Regex;
use std::sync::LazyLock;

// Each unit is given in milliseconds.
const MILLISECOND: i64 = 1;
const SECOND: i64 = 1000 * MILLISECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

fn unit_named(name: &str) -> Option<i64> {
    match name {
        "d" | "day" | "days" => Some(DAY),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some(HOUR),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(MINUTE),
        "s" | "sec" | "secs" | "second" | "seconds" => Some(SECOND),
        "ms" => Some(MILLISECOND),
        _ => None,
    }
}

/// So many of one unit, such as the `43m` of `43m 5s`.
struct Amount<'a> {
    digits: &'a str,
    unit: i64,
}

impl Amount<'_> {
    fn unit_in_seconds(&self) -> Number {
        Number::ratio(self.unit, SECOND)
    }
}

fn split_amounts(text: &str) -> Option<Vec<Amount<'_>>> {
    split_clock_time(text).or_else(|| split_named_units(text))
}

/// Splits a time such as `35:33` or `1:02:03.5`.
fn split_clock_time(text: &str) -> Option<Vec<Amount<'_>>> {
    static CLOCK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:([0-9]+):([0-5][0-9])|([0-9]+)):([0-5][0-9](?:[.,][0-9]+)?)$"));
    // Minutes have two groups in the pattern: one for after hours, and one for a time that starts with them.
    const UNIT_OF_GROUP: [i64; 4] = [HOUR, MINUTE, MINUTE, SECOND];
    let captures = CLOCK.captures(text)?;
    let groups = captures.iter().skip(1).zip(UNIT_OF_GROUP);
    Some(groups.filter_map(|(group, unit)| Some(Amount { digits: group?.as_str(), unit })).collect())
}

/// Splits a time such as `43m 5s`. The units must go from larger to smaller.
fn split_named_units(text: &str) -> Option<Vec<Amount<'_>>> {
    let mut amounts: Vec<Amount> = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let after = after.trim_start();
        let (name, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let unit = unit_named(name)?;
        if amounts.last().is_some_and(|previous| previous.unit <= unit) {
            return None;
        }
        amounts.push(Amount { digits, unit });
        rest = after.trim_start();
    }
    Some(amounts)
}

/// Whether the text can only be a time. `43m 5s` is clearly one, while `43m` may be metres.
pub fn is_clearly_time(text: &str) -> bool {
    split_amounts(text).is_some_and(|amounts| amounts.len() > 1)
}

/// Reads a time as a number of seconds.
pub(super) fn read_duration(text: &str) -> Option<WrittenNumber> {
    let amounts = split_amounts(text)?;
    let mut seconds = Number::ZERO;
    for amount in &amounts {
        let count: Number = amount.digits.replace(',', ".").parse().ok()?;
        seconds = &seconds + &(&count * &amount.unit_in_seconds());
    }
    let last = amounts.last()?;
    let places = last.digits.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len() as i64);
    Some(WrittenNumber { value: seconds, step: &last.unit_in_seconds() * &Number::power_of_ten(-places) })
}
