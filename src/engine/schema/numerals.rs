//! Numbers as people and spreadsheets write them.

use std::sync::LazyLock;

use regex::Regex;

use super::durations::{is_clearly_time, read_duration};
use super::field::{Field, Kind};
use crate::base::limits::NUMBER_DIGITS;
use crate::base::limits::TOO_LARGE;
use crate::base::names::{narrow, trim};
use crate::base::pattern::pattern;
use crate::base::problem::Problem;
use crate::base::wording::quoted;
use crate::number::{Number, NumberError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub fn mark(self) -> &'static str {
        if self == Self::Point { "." } else { "," }
    }
}

impl std::str::FromStr for Decimal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "." | "point" | "dot" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => Err("the decimal mark is \".\" or \",\"".to_owned()),
        }
    }
}

/// What is known about how a file writes its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub decimal: Option<Decimal>,
    /// Semicolons between cells are a sign of a decimal comma, which puts `1.234` in doubt.
    pub semicolons: bool,
    /// Some cell of the table has one, which puts it in doubt too.
    pub has_decimal_comma: bool,
    /// Tabs and a workbook's text give no sign either way, which puts it in doubt only for a whole number.
    pub commas_are_no_separator: bool,
    /// Written by a researcher, and no set. In a set, `4/3` is more likely a date or "4 out of 3".
    pub is_authored: bool,
}

impl Style {
    /// Text that a researcher wrote: a table, the config or the command line.
    pub const AUTHORED: Self = Self {
        decimal: None,
        semicolons: false,
        has_decimal_comma: false,
        commas_are_no_separator: false,
        is_authored: true,
    };

    /// For cells with this between them.
    pub fn separated_by(self, separator: u8) -> Self {
        Self { semicolons: separator == b';', commas_are_no_separator: separator != b',', ..self }
    }
}

const MAGNITUDES: [(char, i64); 5] = [('k', 3), ('K', 3), ('M', 6), ('B', 9), ('T', 12)];

/// Whether it ends as `12k` does. Among names, such as `4K` and `2B`, that need not be a number.
pub fn has_magnitude(text: &str) -> bool {
    text.ends_with(MAGNITUDES.map(|(letter, _)| letter))
}

/// Whether a cell is a number that can only have a decimal comma, as `1,5` and `0,125 kg` are but `1,200` is not.
pub fn has_decimal_comma(cell: &str) -> bool {
    // A list or a range is judged by its first number.
    let first = cell.split(';').next().and_then(|item| item.split("..").next()).unwrap_or_default();
    let number = first.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_in_number = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,'’".contains(c);
    let (digits, after) = number.split_at(number.find(|c| !is_in_number(c)).unwrap_or(number.len()));
    let digits = digits.trim_end_matches(|c: char| !c.is_ascii_digit());
    let reads_with =
        |point, group| ungrouped(digits, point, group).is_some_and(|plain| plain.parse::<Number>().is_ok());
    // One word may be a unit. More are prose.
    digits.contains(',')
        && after.split_whitespace().count() <= 1
        && reads_with(',', '.')
        && !reads_with('.', ',')
}

/// `8.5M` as `8.5` and 6.
fn split_magnitude<'a>(text: &'a str, field: &Field) -> (&'a str, i64) {
    let is_unit =
        |letter: char| field.unit.as_ref().is_some_and(|unit| unit.eq_ignore_ascii_case(&letter.to_string()));
    let split = |(letter, power): (char, i64)| {
        text.strip_suffix(letter).filter(|_| !is_unit(letter)).map(|digits| (trim(digits), power))
    };
    MAGNITUDES.into_iter().find_map(split).unwrap_or((text, 0))
}

/// What the last digit of a number such as `1.25e3` stands for; 0 for a fraction.
fn last_digit(plain: &str) -> Number {
    let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((plain, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i64);
    match exponent.parse::<i32>().map(|exponent| i64::from(exponent) - places) {
        Ok(power) if power.abs() <= NUMBER_DIGITS && !plain.contains('/') => Number::power_of_ten(power),
        _ => Number::ZERO,
    }
}

/// The number, and what its last digit stands for.
pub(super) fn read_number(text: &str, field: &Field, style: Style) -> Result<(Number, Number), Problem> {
    let text = trim(text);
    if style.is_authored
        && let Some(number) = multiplier(text)
    {
        return Ok((number, Number::ZERO));
    }
    let (number, step) = match read_digits(text, field, style) {
        Err(problem) if field.unit.as_deref() == Some("s") => read_duration(text).ok_or(problem)?,
        other => other?,
    };
    Ok((number.within_limit().map_err(|_| Problem::new(TOO_LARGE))?, step))
}

/// The letters after a number or the currency sign beside it, as in `14.3m` and `$120`. A magnitude is no unit.
pub fn unit_of(cell: &str) -> Option<&str> {
    static WITH_UNIT: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"[0-9](?:[0-9.,' ]*[0-9])?";
        pattern(&format!(
            r"^[-+−]?(?:(\p{{Sc}}) ?-?{number}[kKMBT]?|{number} ?([\p{{L}}\p{{Sc}}°×][\p{{L}}/]*))$"
        ))
    });
    let groups = WITH_UNIT.captures(cell)?;
    let unit = groups.get(1).or(groups.get(2))?.as_str();
    let is_mistyped_digit = unit.chars().all(|letter| "OoIl".contains(letter));
    (!is_mistyped_digit && (unit.len() > 1 || !has_magnitude(unit))).then_some(unit)
}

/// `14.3m`, `$120` or `-$120` as its number.
fn without_unit(text: &str, unit: &str) -> Option<String> {
    let unsigned = text.trim_start_matches(['-', '+', '−']);
    let sign = &text[..text.len() - unsigned.len()];
    Some([sign, trim(unsigned.strip_suffix(unit).or(unsigned.strip_prefix(unit))?)].concat())
}

fn read_digits(text: &str, field: &Field, style: Style) -> Result<(Number, Number), Problem> {
    let percent = text.strip_suffix(['%', '％']);
    let without_unit = field.unit.as_ref().and_then(|unit| without_unit(text, unit));
    let bare: String = trim(percent.or(without_unit.as_deref()).unwrap_or(text))
        .replace(['−', '–'], "-")
        .chars()
        .map(narrow)
        .collect();
    let scale = match percent {
        Some(_) if field.is_percent() => Number::ONE,
        Some(_) if field.kind == Kind::Int => {
            return Err(Problem::new(format!(
                "{} is a percentage, but a whole number is needed",
                quoted(text)
            ))
            .help("leave the % out, or give the field `unit = \"%\"`"));
        }
        Some(_) => Number::ratio(1, 100),
        None => Number::ONE,
    };
    let (digits, power) = split_magnitude(&bare, field);
    let scale = &scale * &Number::power_of_ten(power);
    let read = |point, group| {
        let plain = ungrouped(digits, point, group).filter(|plain| style.is_authored || !plain.contains('/'));
        let plain = plain.ok_or(NumberError::Malformed)?;
        plain.parse::<Number>().map(|number| (&number * &scale, &last_digit(&plain) * &scale))
    };
    match (read('.', ','), read(',', '.')) {
        (Ok(point), Ok(comma)) if point.0 != comma.0 => {
            Ok(if settle(text, [&point.0, &comma.0], field, style)? == Decimal::Point {
                point
            } else {
                comma
            })
        }
        (Ok(number), _) | (_, Ok(number)) => Ok(number),
        (Err(NumberError::TooLarge), _) | (_, Err(NumberError::TooLarge)) => Err(Problem::new(TOO_LARGE)),
        _ => Err(Problem::new(format!("{} is not a number", quoted(text))).maybe_help(advice(&bare))),
    }
}

/// `2x`, `×0.5` or `½`, as a type chart has them.
fn multiplier(text: &str) -> Option<Number> {
    const TIMES: [char; 2] = ['x', '×'];
    match trim(text.strip_suffix(TIMES).or(text.strip_prefix('×')).unwrap_or(text)) {
        "½" => Some(Number::ratio(1, 2)),
        "¼" => Some(Number::ratio(1, 4)),
        "¾" => Some(Number::ratio(3, 4)),
        bare if bare != text => bare.parse().ok(),
        _ => None,
    }
}

/// Chooses between the two readings of `1,234` or `1.234`.
fn settle(text: &str, [point, comma]: [&Number; 2], field: &Field, style: Style) -> Result<Decimal, Problem> {
    let is_int = field.kind == Kind::Int;
    let doubts_point = style.semicolons
        || style.has_decimal_comma
        || (style.commas_are_no_separator && is_int && !has_magnitude(text));
    match style.decimal {
        Some(decimal) => Ok(decimal),
        None if text.contains('.') && !doubts_point => Ok(Decimal::Point),
        None if is_int && point.is_whole() != comma.is_whole() => {
            Ok(if point.is_whole() { Decimal::Point } else { Decimal::Comma })
        }
        None => {
            let help = match style.is_authored {
                true => "write it without a thousands separator, or with one more decimal 0",
                false => {
                    "say which mark is the decimal one: `decimal = \".\"` or `\",\"` for this set, or --decimal"
                }
            };
            Err(Problem::new(format!("{} could be {point} or {comma}", quoted(text))).help(help))
        }
    }
}

/// The number with a decimal point and no thousands separators, if it is well formed with these marks.
fn ungrouped(text: &str, point: char, group: char) -> Option<String> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sign = &text[..text.len() - unsigned.len()];
    let (whole, rest) = unsigned.split_at(unsigned.find([point, 'e', 'E', '/']).unwrap_or(unsigned.len()));
    if rest.contains(group) {
        return None;
    }
    // Two lines of a cell are two numbers.
    let is_space = |c: char| c.is_whitespace() && !c.is_control();
    let separator = whole.chars().find(|c| *c == group || is_space(*c) || matches!(c, '\'' | '’'));
    let groups: Vec<&str> = separator.map_or(vec![whole], |separator| whole.split(separator).collect());
    if let [first, middle @ .., last] = &groups[..] {
        let all = |length| middle.iter().all(|group| group.len() == length);
        let lakhs = all(2) && first.len() <= 2 && separator == Some(',');
        if !(1..=3).contains(&first.len()) || first.starts_with('0') || last.len() != 3 || !(all(3) || lakhs)
        {
            return None;
        }
    }
    Some([sign, &groups.concat(), &rest.replace(point, ".")].concat())
}

fn advice(text: &str) -> Option<String> {
    let is_number = |part: &str| trim(part).parse::<Number>().is_ok();
    let halves = |mark| text.split_once(mark).filter(|(left, right)| is_number(left) && is_number(right));
    if let Some((low, high)) = halves('-') {
        return Some(format!("write a range as {}..{}", trim(low), trim(high)));
    }
    if text.contains("{{") {
        return Some("only the wiki knows what a template gives, so write the value out".to_owned());
    }
    if is_clearly_time(text) {
        return Some("for a time, give the field `unit = \"s\"` in the config".to_owned());
    }
    if let Some(unit) = unit_of(text) {
        return Some(format!("if `{unit}` is its unit, give the field `unit = \"{unit}\"` in the config"));
    }
    if text.starts_with(['<', '>']) {
        return Some("only a value seen can be a bound, written with >= or <=".to_owned());
    }
    if halves('/').is_some() {
        return Some("write it with decimals".to_owned());
    }
    ["-", "—", "n/a", "na", "none", "null", "?"]
        .contains(&text.to_lowercase().as_str())
        .then(|| "leave the cell empty where there is no value".to_owned())
}
