//! Reading numbers as people and spreadsheets write them, such as `1,234.5`, `1 234,5`, `12%` and `8.5k`.

use super::cell::WrittenNumber;
use super::durations::{is_clearly_time, read_duration};
use super::field::{Field, FieldKind};
use super::parse::parse_flag;
use super::style::{DecimalMark, NumberStyle};
use super::units::{has_magnitude, split_magnitude, unit_of, without_unit};
use crate::base::limits::{MAX_NUMBER_DIGITS, NUMBER_TOO_LARGE};
use crate::base::names::{from_full_width, trim};
use crate::base::problem::Problem;
use crate::base::wording::quoted;
use crate::number::{Number, NumberError};

/// What people type where they have no value.
const NO_NUMBER: [&str; 7] = ["na", "n/a", "null", "-", "–", "—", "−"];

/// Whether the text is one that a file of readings may have for a blank, where a number belongs.
pub fn means_no_number(text: &str) -> bool {
    NO_NUMBER.iter().any(|word| word.eq_ignore_ascii_case(trim(text)))
}

/// Reads a number for this field, without checking it against the field's limits.
pub(super) fn read_number(text: &str, field: &Field, style: NumberStyle) -> Result<WrittenNumber, Problem> {
    let text = trim(text);
    if style.is_authored
        && let Some(value) = read_multiplier(text)
    {
        return Ok(WrittenNumber { value, step: Number::ZERO });
    }
    let WrittenNumber { value, step } = match read_digits(text, field, style) {
        Ok(written) => written,
        Err(problem) if field.is_in_seconds() => read_duration(text).ok_or(problem)?,
        Err(problem) => return Err(problem),
    };
    let value = value.within_limit().map_err(|_| Problem::new(NUMBER_TOO_LARGE))?;
    Ok(WrittenNumber { value, step })
}

/// Reads `2x`, `×0.5` or `½`, as a type chart has them.
fn read_multiplier(text: &str) -> Option<Number> {
    match trim(text.strip_suffix(['x', '×']).or(text.strip_prefix('×')).unwrap_or(text)) {
        "½" => Some(Number::ratio(1, 2)),
        "¼" => Some(Number::ratio(1, 4)),
        "¾" => Some(Number::ratio(3, 4)),
        digits if digits != text => digits.parse().ok(),
        _ => None,
    }
}

/// Reads the text both with a decimal point and with a decimal comma, and chooses between the two if they differ.
fn read_digits(text: &str, field: &Field, style: NumberStyle) -> Result<WrittenNumber, Problem> {
    let unit = field.unit.as_deref();
    let before_percent = text.strip_suffix(['%', '％']);
    let unitless = unit.and_then(|unit| without_unit(text, unit));
    let bare = with_ascii_forms(trim(before_percent.or(unitless.as_deref()).unwrap_or(text)));
    let (digits, exponent) = split_magnitude(&bare, unit);
    let scale = if before_percent.is_some() { percent_scale(text, field)? } else { Number::ONE };
    let scale = &scale * &Number::power_of_ten(exponent);

    let with_point = read_with_mark(digits, DecimalMark::Point, &scale, style);
    let with_comma = read_with_mark(digits, DecimalMark::Comma, &scale, style);
    match (with_point, with_comma) {
        (Ok(with_point), Ok(with_comma)) if with_point.value != with_comma.value => {
            match choose_mark(text, &with_point.value, &with_comma.value, field, style)? {
                DecimalMark::Point => Ok(with_point),
                DecimalMark::Comma => Ok(with_comma),
            }
        }
        (Ok(written), _) | (_, Ok(written)) => Ok(written),
        (Err(NumberError::TooLarge), _) | (_, Err(NumberError::TooLarge)) => {
            Err(Problem::new(NUMBER_TOO_LARGE))
        }
        _ => Err(Problem::new(format!("{} is not a number", quoted(text))).maybe_help(advice(&bare, field))),
    }
}

/// Replaces typographic minus signs and full-width digits.
fn with_ascii_forms(text: &str) -> String {
    text.replace(['−', '–'], "-").chars().map(from_full_width).collect()
}

/// What a `%` multiplies a number by. `12%` is 0.12, except in a field that is itself measured in percent.
fn percent_scale(text: &str, field: &Field) -> Result<Number, Problem> {
    if field.is_percent() {
        Ok(Number::ONE)
    } else if field.kind == FieldKind::Int {
        Err(Problem::new(format!("{} is a percentage, but a whole number is needed", quoted(text)))
            .help("leave the % out, or give the field `unit = \"%\"`"))
    } else {
        Ok(Number::ratio(1, 100))
    }
}

fn read_with_mark(
    digits: &str,
    mark: DecimalMark,
    scale: &Number,
    style: NumberStyle,
) -> Result<WrittenNumber, NumberError> {
    let standard = to_standard_form(digits, mark).ok_or(NumberError::Malformed)?;
    if standard.contains('/') && !style.is_authored {
        return Err(NumberError::Malformed);
    }
    let number: Number = standard.parse()?;
    Ok(WrittenNumber { value: &number * scale, step: &last_digit_step(&standard) * scale })
}

/// What the last digit of a number in standard form stands for. That is 10 for `1.25e3`, and 0 for a fraction.
fn last_digit_step(standard: &str) -> Number {
    let (mantissa, exponent) = standard.split_once(['e', 'E']).unwrap_or((standard, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i64);
    match exponent.parse::<i32>().map(|exponent| i64::from(exponent) - places) {
        Ok(power) if power.abs() <= MAX_NUMBER_DIGITS && !standard.contains('/') => {
            Number::power_of_ten(power)
        }
        _ => Number::ZERO,
    }
}

/// Decides which mark is the decimal one in a text such as `1,234` or `1.234`, given the value that each would give.
fn choose_mark(
    text: &str,
    with_point: &Number,
    with_comma: &Number,
    field: &Field,
    style: NumberStyle,
) -> Result<DecimalMark, Problem> {
    if let Some(mark) = style.decimal {
        return Ok(mark);
    }
    let needs_whole = field.kind == FieldKind::Int;
    let is_point_ambiguous = style.separator_is_semicolon
        || style.has_decimal_comma
        || style.is_from_template
        || (style.separator_is_not_comma && needs_whole && !has_magnitude(text));
    if text.contains('.') && !is_point_ambiguous {
        return Ok(DecimalMark::Point);
    }
    if needs_whole && with_point.is_whole() != with_comma.is_whole() {
        return Ok(if with_point.is_whole() { DecimalMark::Point } else { DecimalMark::Comma });
    }
    let help = if style.is_authored {
        "write it with no thousands separator, as in 1234, or add a 0 to its decimals, as in 1.2340"
    } else {
        crate::base::advice::advice(
            "say which mark comes before the decimals: give this set `decimal = \".\"` or `decimal = \",\"` in the config, or use --decimal",
            "choose the decimal mark under “How the file is read”",
        )
    };
    Err(Problem::new(format!("{} could be {with_point} or {with_comma}", quoted(text)))
        .help(help)
        .about_whole_file())
}

/// Rewrites a number with a decimal point and no thousands separators, so `1.234,5` becomes `1234.5`. The result is
/// `None` if the separators are not where they belong, given this decimal mark.
fn to_standard_form(text: &str, mark: DecimalMark) -> Option<String> {
    let decimal_mark = if mark == DecimalMark::Point { '.' } else { ',' };
    let thousands_mark = if mark == DecimalMark::Point { ',' } else { '.' };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sign = &text[..text.len() - unsigned.len()];
    let whole_length = unsigned.find([decimal_mark, 'e', 'E', '/']).unwrap_or(unsigned.len());
    let (whole, rest) = unsigned.split_at(whole_length);
    if rest.contains(thousands_mark) {
        return None;
    }
    // A line break is not a thousands separator, because two lines of a cell are two numbers.
    let is_space = |c: char| c.is_whitespace() && !c.is_control();
    let whole = match whole.chars().find(|c| *c == thousands_mark || is_space(*c) || matches!(c, '\'' | '’'))
    {
        Some(separator) => join_digit_groups(whole, separator)?,
        None => whole.to_owned(),
    };
    Some([sign, &whole, &rest.replace(decimal_mark, ".")].concat())
}

/// Joins the groups of `1,234,567`, or of the Indian `12,34,567`. The result is `None` for any other grouping.
fn join_digit_groups(whole: &str, separator: char) -> Option<String> {
    let groups: Vec<&str> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let has_valid_ends = (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3;
    let is_in_thousands = middle.iter().all(|group| group.len() == 3);
    let is_indian = separator == ',' && first.len() <= 2 && middle.iter().all(|group| group.len() == 2);
    (has_valid_ends && (is_in_thousands || is_indian)).then(|| groups.concat())
}

/// Whether a cell is a number that can only have a decimal comma. `1,5` and `0,125 kg` are, but `1,200` is not.
pub fn has_decimal_comma(cell: &str) -> bool {
    // A list or a range is judged by its first number.
    let first = cell.split(';').next().and_then(|item| item.split("..").next()).unwrap_or_default();
    let number = first.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_in_number = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,'’".contains(c);
    let (digits, after) = number.split_at(number.find(|c| !is_in_number(c)).unwrap_or(number.len()));
    let digits = digits.trim_end_matches(|c: char| !c.is_ascii_digit());
    let reads_with =
        |mark| to_standard_form(digits, mark).is_some_and(|standard| standard.parse::<Number>().is_ok());
    // One word after the number may be a unit. More than one makes the cell a sentence.
    digits.contains(',')
        && after.split_whitespace().count() <= 1
        && reads_with(DecimalMark::Comma)
        && !reads_with(DecimalMark::Point)
}

/// Help for a text that is not a number, if we can guess what was meant.
fn advice(text: &str, field: &Field) -> Option<String> {
    if parse_flag(text).is_some() {
        let name = &field.name;
        return Some(if field.inferred {
            format!(
                "the formula uses `{name}` as a number; if it is a yes or no, write (if {name} then 1 else 0) there"
            )
        } else {
            "for a column of yes and no, give the field `type = \"bool\"` in the config".to_owned()
        });
    }
    let is_number = |part: &str| trim(part).parse::<Number>().is_ok();
    let numbers_around =
        |mark| text.split_once(mark).filter(|(left, right)| is_number(left) && is_number(right));
    if let Some((low, high)) = numbers_around('-') {
        return Some(format!("write a range as {}..{}", trim(low), trim(high)));
    }
    if text.contains("{{") {
        return Some(
            "this is a wiki template, which cannot be read here; type the value that the wiki page shows"
                .to_owned(),
        );
    }
    if is_clearly_time(text) {
        return Some("for a time, give the field `unit = \"s\"` in the config".to_owned());
    }
    if let Some(unit) = unit_of(text).filter(|_| field.unit.is_none()) {
        return Some(format!("if `{unit}` is its unit, give the field `unit = \"{unit}\"` in the config"));
    }
    if let Some((unit, _)) = field.unit.as_ref().zip(unit_of(text)) {
        return Some(format!("the column's unit is `{unit}`, and units are never converted"));
    }
    if text.starts_with(['<', '>']) {
        return Some(
            "a bound is written with >= or <=, as in >=900, and only an output can have one".to_owned(),
        );
    }
    if numbers_around('/').is_some() {
        return Some("write it with decimals".to_owned());
    }
    if means_no_number(text) || text == "?" || text.eq_ignore_ascii_case("none") {
        return Some("leave the cell empty where there is no value".to_owned());
    }
    None
}
