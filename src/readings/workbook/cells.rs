//! A sheet's cells and rows, the same for every kind of workbook. Rows and columns count from 0.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use calamine::Data;
use regex::Regex;

use crate::grid::{GridRow, GridRows};
use engine::base::pattern::pattern;
use engine::number::Number;
use engine::schema::Raw;

const SECONDS_IN_DAY: f64 = 86_400.0;

pub(super) type VisitSheet<'v> = &'v mut dyn FnMut(&calamine::Sheet, GridRows);

/// Cells that show one value together.
pub(super) struct Merge {
    pub columns: Range<u32>,
    pub rows: RangeInclusive<u32>,
}

/// What a sheet holds besides its values.
#[derive(Default)]
pub(super) struct Traits {
    pub merges: Vec<Merge>,
    /// In order.
    pub hidden_rows: Vec<RangeInclusive<u32>>,
    /// The row and column of each formula that sums up its own column.
    pub aggregates: HashSet<(u32, u32)>,
}

/// How a sheet shows a number, as far as that changes what it means. Each count is of the least decimal places.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Shown {
    #[default]
    Plain,
    Percent(usize),
    /// As the patch `5.0` is.
    Places(usize),
    /// As `Places`, with more to the format, such as `#,##0.0`.
    Amount(usize),
    Scientific(usize),
    /// A time with no seconds, which whoever typed it may have meant for minutes and seconds.
    HoursAndMinutes,
}

fn with_places(number: &Number, least: usize) -> String {
    match number.decimal_places().unwrap_or(0) as usize {
        places if places < least => {
            format!("{number}{}{}", if places == 0 { "." } else { "" }, "0".repeat(least - places))
        }
        _ => number.to_string(),
    }
}

/// A spreadsheet shows no more; the rest is the noise of binary fractions.
fn fifteen_digits(value: f64) -> String {
    format!("{value:.14e}")
}

/// How many decimal places of `value` a cell's text shows. The text is in the language of whoever saved it,
/// so only the value can tell that `1.200` has three places for 1.2 and none for 1200.
pub(super) fn places_shown(text: &str, value: f64) -> usize {
    static DECIMALS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.,][0-9]+"));
    let digits = |text: &str| text.replace(|own: char| !own.is_ascii_digit(), "");
    for decimals in DECIMALS.find_iter(text) {
        let (places, held) =
            (decimals.len() - 1, fifteen_digits(value.abs()).parse().unwrap_or(Number::ZERO));
        let expected = digits(with_places(&held, places).trim_start_matches('0'));
        if digits(&text[..decimals.end()]).ends_with(&expected) {
            return places;
        }
    }
    0
}

fn formatted(name: Raw<'static>, quantity: Raw<'static>) -> Raw<'static> {
    Raw::Formatted(Box::new([name, quantity]))
}

fn number(value: f64, shown: Shown) -> Raw<'static> {
    let digits = fifteen_digits(value);
    let (Ok(number), Some((mantissa, exponent))) = (digits.parse::<Number>(), digits.split_once('e')) else {
        return Raw::Text(value.to_string().into());
    };
    let raw = |text: String| Raw::Number(text.into());
    let scientific =
        |least| raw(format!("{}e{exponent}", with_places(&mantissa.parse().unwrap_or(Number::ZERO), least)));
    match shown {
        Shown::Percent(least) => {
            let percent = &number * &100.into();
            formatted(raw(format!("{percent}%")), raw(with_places(&percent, least) + "%"))
        }
        Shown::Places(least) => raw(with_places(&number, least)),
        Shown::Amount(least) => formatted(raw(number.to_string()), raw(with_places(&number, least))),
        Shown::Scientific(least) => formatted(raw(number.to_string()), scientific(least)),
        _ if value.abs() >= 1e15 => formatted(raw(number.to_string()), scientific(0)),
        _ => raw(number.to_string()),
    }
}

/// As `1:02:03`, to the millisecond.
fn time(text: String, seconds: f64, shown: Shown) -> Raw<'static> {
    let total = (seconds * 1000.0).round() as i64;
    let (hours, minutes, seconds) =
        (total / 3_600_000, total / 60_000 % 60, Number::ratio(total % 60_000, 1000));
    let clock = match shown {
        Shown::HoursAndMinutes if total > 0 && seconds.is_zero() => Raw::Unusable(format!(
            "this cell shows {hours}:{minutes:02} and holds hours and minutes; type {hours}:{minutes:02}:00, or 0:{hours:02}:{minutes:02} for minutes and seconds"
        )),
        _ => Raw::Text(
            format!("{hours}:{minutes:02}:{}{seconds}", if seconds < 10.into() { "0" } else { "" }).into(),
        ),
    };
    formatted(Raw::Text(text.into()), clock)
}

/// `PT01H02M03.5S`
pub(super) fn iso_seconds(text: &str) -> Option<f64> {
    let (hours, rest) = text.strip_prefix("PT")?.split_once('H')?;
    let (minutes, rest) = rest.split_once('M')?;
    [hours, minutes, rest.strip_suffix('S')?]
        .into_iter()
        .try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))
}

pub(super) fn to_raw(data: Data, shown: Shown) -> Raw<'static> {
    match data {
        Data::Int(whole) => number(whole as f64, shown),
        Data::Float(value) => number(value, shown),
        Data::DurationIso(text) if let Some(seconds) = iso_seconds(&text) => time(text, seconds, shown),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Raw::Text(text.into()),
        Data::Bool(flag) => Raw::Bool(flag),
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let clock = if (hour, minute, second) == (0, 0, 0) {
                String::new()
            } else {
                format!("T{hour:02}:{minute:02}:{second:02}")
            };
            let text = format!("{year}-{month:02}-{day:02}{clock}");
            let is_time = date.as_f64() >= 0.0 && (date.is_duration() || date.as_f64() < 1.0);
            if is_time { time(text, date.as_f64() * SECONDS_IN_DAY, shown) } else { Raw::Text(text.into()) }
        }
        Data::Error(error) => Raw::Unusable(format!("the spreadsheet left the error `{error}` here")),
        Data::Empty => Raw::BLANK,
    }
}

pub(super) fn never_calculated() -> Raw<'static> {
    Raw::Unusable(
        "this cell has a formula and no stored value; open the workbook in a spreadsheet and save it"
            .to_owned(),
    )
}

/// Whether the whole formula is one such as `AVERAGE(B2:B9)`, perhaps rounded, over the column that it stands in.
pub(super) fn is_aggregate(formula: &str, column: u32) -> bool {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let names = "SUM|AVERAGE|MEDIAN|MIN|MAX|COUNT|STDEV|MODE|SUBTOTAL";
        let call = format!(
            r"(?:{names})[\w.]*\((?:\d+[,;])?\s*(?:\[\.)?\$?([A-Z]+)\$?\d+:\.?\$?([A-Z]+)\$?\d+\]?\)"
        );
        pattern(&format!(r"^(?:of:)?=?\s*(?:(?:ROUND\w*|INT|TRUNC)\()?{call}(?:(?:[,;]\s*-?\d+)?\))?\s*$"))
    });
    let is_own = |letters: &str| {
        letters
            .bytes()
            .fold(0_u32, |sum, letter| sum.saturating_mul(26).saturating_add(u32::from(letter - b'@')))
            == column + 1
    };
    // The total row of an Excel table names its column, and gives no range.
    formula.starts_with("SUBTOTAL(") && formula.contains('[')
        || CALL.captures_iter(formula).any(|call| is_own(&call[1]) && is_own(&call[2]))
}

/// Groups cells, which come in order, into rows, and repeats merged cells down their rows.
pub(super) fn into_rows<'a>(
    cells: impl Iterator<Item = (u32, u32, Raw<'a>)>,
    traits: Traits,
) -> impl Iterator<Item = GridRow<'a>> {
    let mut merges: HashMap<(u32, u32), Merge> =
        traits.merges.into_iter().map(|merge| ((*merge.rows.start(), merge.columns.start), merge)).collect();
    let mut open: Vec<(Merge, Raw)> = Vec::new();
    let mut line_before = 0;
    let mut all = cells.filter(|(_, _, raw)| !raw.is_blank()).peekable();
    std::iter::from_fn(move || {
        let number = all.peek()?.0;
        open.retain(|(merge, _)| merge.rows.contains(&number));
        let mut cells: Vec<(u32, Raw)> =
            open.iter().map(|(merge, raw)| (merge.columns.start, raw.clone())).collect();
        while let Some((_, column, raw)) = all.next_if(|(row, ..)| *row == number) {
            open.extend(merges.remove(&(number, column)).map(|merge| (merge, raw.clone())));
            cells.push((column, raw));
        }
        cells.sort_by_key(|(column, _)| *column);
        let (line, hidden) = (u64::from(number) + 1, &traits.hidden_rows);
        Some(GridRow {
            further_lines: 0,
            line,
            spans: open.iter().map(|(merge, _)| merge.columns.clone()).collect(),
            aggregates: cells
                .iter()
                .map(|(column, _)| *column)
                .filter(|column| traits.aggregates.contains(&(number, *column)))
                .collect(),
            cells,
            is_hidden: hidden
                .get(hidden.partition_point(|rows| *rows.end() < number))
                .is_some_and(|rows| rows.contains(&number)),
            follows_gap: std::mem::replace(&mut line_before, line) + 1 < line,
            fault: None,
        })
    })
}
