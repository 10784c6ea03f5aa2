//! Lengths of time, as clocks and games show them.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::pattern::pattern;
use crate::number::Number;

const UNITS: [(&[&str], i64); 5] = [
    (&["d", "day", "days"], 86_400_000),
    (&["h", "hr", "hrs", "hour", "hours"], 3_600_000),
    (&["m", "min", "mins", "minute", "minutes"], 60_000),
    (&["s", "sec", "secs", "second", "seconds"], 1000),
    (&["ms"], 1),
];

/// A number of some unit, and that unit in milliseconds.
type Part<'a> = (&'a str, i64);

/// `35:33` or `1:02:03.5`
fn on_a_clock(text: &str) -> Option<Vec<Part<'_>>> {
    static CLOCK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:([0-9]+):([0-5][0-9])|([0-9]+)):([0-5][0-9](?:[.,][0-9]+)?)$"));
    let groups = CLOCK.captures(text)?;
    let units = [3_600_000, 60_000, 60_000, 1000];
    Some(groups.iter().skip(1).zip(units).filter_map(|(group, unit)| Some((group?.as_str(), unit))).collect())
}

/// `43m 5s`, with the units from the largest.
fn with_units(text: &str) -> Option<Vec<Part<'_>>> {
    let (mut parts, mut rest): (Vec<Part>, _) = (Vec::new(), text);
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let after = after.trim_start();
        let (name, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let (_, unit) = UNITS.into_iter().find(|(names, _)| names.contains(&name))?;
        if parts.last().is_some_and(|(_, larger)| *larger <= unit) {
            return None;
        }
        parts.push((digits, unit));
        rest = after.trim_start();
    }
    Some(parts)
}

/// Whether it can be nothing but a time. `43m 5s` cannot, while `43m` may be metres.
pub fn is_clearly_time(text: &str) -> bool {
    on_a_clock(text).or_else(|| with_units(text)).is_some_and(|parts| parts.len() > 1)
}

/// The seconds, and how many of them the last digit stands for.
pub(super) fn read_duration(text: &str) -> Option<(Number, Number)> {
    let parts = on_a_clock(text).or_else(|| with_units(text))?;
    let mut seconds = Number::ZERO;
    for (digits, unit) in &parts {
        seconds =
            &seconds + &(&digits.replace(',', ".").parse::<Number>().ok()? * &Number::ratio(*unit, 1000));
    }
    let (digits, unit) = parts.last()?;
    let places = digits.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len() as i64);
    Some((seconds, &Number::ratio(*unit, 1000) * &Number::power_of_ten(-places)))
}
