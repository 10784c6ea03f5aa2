//! Turning a cell's value into text to be read, with the digits that the sheet shows.

use calamine::{Data, ExcelDateTime};
use engine::base::pattern::pattern;
use engine::number::Number;
use engine::schema::RawCell;
use regex::Regex;
use std::sync::LazyLock;

const SECONDS_IN_DAY: f64 = 86_400.0;
const MILLISECONDS_IN_SECOND: i64 = 1000;
const MILLISECONDS_IN_MINUTE: i64 = 60 * MILLISECONDS_IN_SECOND;
const MILLISECONDS_IN_HOUR: i64 = 60 * MILLISECONDS_IN_MINUTE;
/// From here on, a number has more whole digits than the fifteen that a spreadsheet keeps.
const FIRST_SIXTEEN_DIGIT_NUMBER: f64 = 1e15;

/// How a sheet shows a number, as far as that changes what it means. Each count is of the decimal places that are
/// always shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum NumberDisplay {
    #[default]
    Plain,
    Percent(usize),
    /// A format such as `0.0`, with nothing else in it. Its zeros count even in a name, such as that of patch `5.0`.
    FixedPlaces(usize),
    /// A format with more to it, such as `#,##0.0`. Its zeros count only in a quantity.
    Amount(usize),
    Scientific(usize),
    /// A time with no seconds, which whoever typed it may have meant for minutes and seconds.
    HoursAndMinutes,
}

pub(super) fn to_raw(data: Data, display: NumberDisplay) -> RawCell<'static> {
    match data {
        Data::Int(whole) => number_to_raw(whole as f64, display),
        Data::Float(value) => number_to_raw(value, display),
        Data::DurationIso(text) if let Some(seconds) = seconds_in_iso_duration(&text) => {
            time_to_raw(text, seconds, display)
        }
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => RawCell::Text(text.into()),
        Data::Bool(flag) => RawCell::Bool(flag),
        Data::DateTime(date) => date_to_raw(date, display),
        Data::Error(error) => RawCell::Unusable(format!("this cell holds the spreadsheet error `{error}`")),
        Data::Empty => RawCell::BLANK,
    }
}

pub(super) fn never_calculated() -> RawCell<'static> {
    let reason = "this cell has a formula whose result was not saved; open the workbook in a spreadsheet program and save it again";
    RawCell::Unusable(reason.to_owned())
}

/// A cell that reads one way under a column of texts, and another way under a column of numbers.
fn name_or_quantity(as_name: RawCell<'static>, as_quantity: RawCell<'static>) -> RawCell<'static> {
    RawCell::Formatted(Box::new([as_name, as_quantity]))
}

fn number_to_raw(value: f64, display: NumberDisplay) -> RawCell<'static> {
    let digits = to_fifteen_digits(value);
    let (Ok(number), Some((mantissa, exponent))) = (digits.parse::<Number>(), digits.split_once('e')) else {
        return RawCell::Text(value.to_string().into());
    };
    let raw = |text: String| RawCell::Number(text.into());
    let plain = || raw(number.to_string());
    let scientific = |places| {
        let mantissa = mantissa.parse().unwrap_or(Number::ZERO);
        raw(format!("{}e{exponent}", pad_with_zeros(&mantissa, places)))
    };
    match display {
        NumberDisplay::Percent(places) => {
            let percent = &number * &100.into();
            name_or_quantity(raw(format!("{percent}%")), raw(pad_with_zeros(&percent, places) + "%"))
        }
        NumberDisplay::FixedPlaces(places) => raw(pad_with_zeros(&number, places)),
        NumberDisplay::Amount(places) => name_or_quantity(plain(), raw(pad_with_zeros(&number, places))),
        NumberDisplay::Scientific(places) => name_or_quantity(plain(), scientific(places)),
        _ if value.abs() >= FIRST_SIXTEEN_DIGIT_NUMBER => name_or_quantity(plain(), scientific(0)),
        _ => plain(),
    }
}

/// A spreadsheet shows fifteen digits at most. Any further ones are the noise of binary fractions.
fn to_fifteen_digits(value: f64) -> String {
    format!("{value:.14e}")
}

/// Writes the number with at least this many decimal places.
fn pad_with_zeros(number: &Number, fewest_places: usize) -> String {
    let places = number.decimal_places().unwrap_or(0) as usize;
    if places >= fewest_places {
        return number.to_string();
    }
    let point = if places == 0 { "." } else { "" };
    format!("{number}{point}{}", "0".repeat(fewest_places - places))
}

/// How many decimal places of `value` a cell's text shows. The text is in the language of whoever saved it,
/// so only the value can tell that `1.200` has three places for 1.2 and none for 1200.
pub(super) fn places_shown(text: &str, value: f64) -> usize {
    static MARK_AND_DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.,][0-9]+"));
    let only_digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    for decimals in MARK_AND_DIGITS.find_iter(text) {
        let places = decimals.len() - 1;
        let number = to_fifteen_digits(value.abs()).parse().unwrap_or(Number::ZERO);
        let expected = only_digits(pad_with_zeros(&number, places).trim_start_matches('0'));
        if only_digits(&text[..decimals.end()]).ends_with(&expected) {
            return places;
        }
    }
    0
}

fn date_to_raw(date: ExcelDateTime, display: NumberDisplay) -> RawCell<'static> {
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let mut text = format!("{year}-{month:02}-{day:02}");
    if (hour, minute, second) != (0, 0, 0) {
        text += &format!("T{hour:02}:{minute:02}:{second:02}");
    }
    let days = date.as_f64();
    let is_time = days >= 0.0 && (date.is_duration() || days < 1.0);
    if is_time { time_to_raw(text, days * SECONDS_IN_DAY, display) } else { RawCell::Text(text.into()) }
}

/// As a quantity, the time is written like `1:02:03`, to the millisecond. As a name, it is `text`.
fn time_to_raw(text: String, total_seconds: f64, display: NumberDisplay) -> RawCell<'static> {
    let milliseconds = (total_seconds * MILLISECONDS_IN_SECOND as f64).round() as i64;
    let hours = milliseconds / MILLISECONDS_IN_HOUR;
    let minutes = milliseconds / MILLISECONDS_IN_MINUTE % 60;
    let seconds = Number::ratio(milliseconds % MILLISECONDS_IN_MINUTE, MILLISECONDS_IN_SECOND);
    let is_ambiguous = display == NumberDisplay::HoursAndMinutes && milliseconds > 0 && seconds.is_zero();
    let quantity = if is_ambiguous {
        RawCell::Unusable(format!(
            "this cell shows {hours}:{minutes:02}, which the spreadsheet stored as hours and minutes; type {hours}:{minutes:02}:00 if you meant that, or 0:{hours:02}:{minutes:02} for minutes and seconds"
        ))
    } else {
        let leading_zero = if seconds < 10.into() { "0" } else { "" };
        RawCell::Text(format!("{hours}:{minutes:02}:{leading_zero}{seconds}").into())
    };
    name_or_quantity(RawCell::Text(text.into()), quantity)
}

/// Reads a duration such as `PT01H02M03.5S`.
pub(super) fn seconds_in_iso_duration(text: &str) -> Option<f64> {
    let (hours, rest) = text.strip_prefix("PT")?.split_once('H')?;
    let (minutes, rest) = rest.split_once('M')?;
    let seconds = rest.strip_suffix('S')?;
    let mut total = 0.0;
    for part in [hours, minutes, seconds] {
        total = 60.0 * total + part.parse::<f64>().ok()?;
    }
    Some(total)
}
