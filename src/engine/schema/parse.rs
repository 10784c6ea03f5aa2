//! From what a file holds to a typed cell. Every reader comes through here.

use super::cell::Cell;
use super::cell::Displayed;
use super::field::{Field, Kind};
use super::lists;
use super::numerals::{Decimal, Style, read_number};
use super::raw::Raw;
use crate::base::names::{fold_text, suggestion, trim};
use crate::base::problem::Problem;
use crate::base::wording::quoted;
use crate::number::Number;

const SPREADSHEET_ERRORS: [&str; 11] = [
    "#REF!", "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#VALUE!", "#SPILL!", "#CALC!", "#ERROR!",
    "####",
];

pub fn parse_flag(text: &str) -> Option<bool> {
    match trim(text).to_lowercase().as_str() {
        "true" | "yes" | "y" | "x" | "✓" | "✔" => Some(true),
        "false" | "no" | "n" => Some(false),
        other => other
            .replace(',', ".")
            .parse::<Number>()
            .ok()?
            .to_i64()
            .filter(|n| matches!(n, 0 | 1))
            .map(|n| n == 1),
    }
}

fn range_ends(text: &str) -> Option<(&str, &str)> {
    text.split_once("..").filter(|(_, high)| !high.starts_with('.'))
}

/// The cell's text, and the style to read its numbers in; none where it is blank.
fn scalar_text(raw: &Raw, style: Style) -> Result<Option<(String, Style)>, Problem> {
    let text = raw.to_text()?;
    if SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error)) {
        return Err(Problem::new(format!("the spreadsheet left the error {} here", quoted(&text)))
            .help("mend the cell, or type its value"));
    }
    let decimal = if matches!(raw, Raw::Number(_)) { Some(Decimal::Point) } else { style.decimal };
    Ok((!text.is_empty()).then_some((text, Style { decimal, ..style })))
}

impl Field {
    /// One known value, or a blank.
    pub fn read(&self, raw: &Raw, style: Style) -> Result<Cell, Problem> {
        match &self.kind {
            Kind::List(element) => return lists::read_list(element, raw, style),
            Kind::Record(fields) => return lists::read_record(fields, raw, style),
            _ => {}
        }
        let raw = raw.for_kind(&self.kind);
        let Some((text, style)) = scalar_text(raw, style)? else { return Ok(Cell::Blank) };
        match &self.kind {
            Kind::Bool => parse_flag(&text).map(Cell::Bool).ok_or_else(|| {
                Problem::new(format!("{} is not yes or no", quoted(&text)))
                    .help("write yes, no, true, false, 1, 0 or x")
            }),
            Kind::Choice(values) => choose(&text, values, matches!(raw, Raw::Number(_))),
            Kind::Text => Ok(Cell::Text(text.into())),
            _ => self.read_amount(&text, style).map(Cell::Number),
        }
    }

    /// As `read`, but a range or `?` is a hidden value.
    pub fn read_input(&self, raw: &Raw, style: Style) -> Result<Cell, Problem> {
        let Raw::Text(text) = raw else { return self.read(raw, style) };
        if trim(text) == "?" {
            return self.declared().map(|_| Cell::Unknown).ok_or_else(|| {
                Problem::new("`?` stands for any declared value, and this input's values cannot be counted")
                    .help("it needs choices, or to be an int with `min` and `max`; or write a range such as 30..33")
            });
        }
        let (true, Some(ends)) = (self.kind.is_numeric(), range_ends(text)) else {
            return self.read(raw, style);
        };
        let (low, high) = self.read_range(ends, style)?;
        if !(&high - &low).is_whole() {
            return Err(Problem::new(format!(
                "{} counts in ones, and so never reaches {high}",
                quoted(text)
            )));
        }
        Ok(Cell::Between(Some(low), Some(high)))
    }

    /// What was seen of an output: a number, a bound, a range, a text, or nothing.
    pub fn read_observed(&self, raw: &Raw, style: Style) -> Result<Cell, Problem> {
        if self.kind.is_text() {
            return self.read(raw, style);
        }
        if self.kind == Kind::Bool {
            return Ok(self.read(raw, style)?.number().map_or(Cell::Blank, Cell::Number));
        }
        let Some((text, style)) = scalar_text(raw.for_kind(&self.kind), style)? else {
            return Ok(Cell::Blank);
        };
        let after = |marks: [&str; 2]| marks.into_iter().find_map(|mark| text.strip_prefix(mark));
        Ok(if let Some(low) = after([">=", "≥"]) {
            Cell::Between(Some(self.read_amount(low, style)?), None)
        } else if let Some(high) = after(["<=", "≤"]) {
            Cell::Between(None, Some(self.read_amount(high, style)?))
        } else if let Some(ends) = range_ends(&text) {
            let (low, high) = self.read_range(ends, style)?;
            Cell::Between(Some(low), Some(high))
        } else {
            match self.read_with_step(&text, style)? {
                (value, step) if self.is_shown && !step.is_zero() => {
                    Cell::Shown(Box::new(Displayed { value, step }))
                }
                (value, _) => Cell::Number(value),
            }
        })
    }

    /// Marks a value seen that has a fraction, and whose last digit was written as 0.
    pub fn with_padding(&self, cell: Cell, raw: &Raw, style: Style) -> Cell {
        let (Cell::Number(number), Raw::Text(text) | Raw::Number(text)) = (&cell, raw.as_displayed()) else {
            return cell;
        };
        let is_padded = !number.is_whole() && text.chars().rfind(char::is_ascii_digit) == Some('0');
        if is_padded && let Some((value, step)) = self.figure(raw, style) {
            return Cell::Padded(Box::new(Displayed { value, step }));
        }
        cell
    }

    /// The number and what its last digit stands for, even if the field would not allow it.
    pub fn figure(&self, raw: &Raw, style: Style) -> Option<(Number, Number)> {
        let (text, style) = scalar_text(raw.for_kind(&Kind::Number), style).ok()??;
        read_number(&text, self, style).ok()
    }

    fn read_range(&self, (low, high): (&str, &str), style: Style) -> Result<(Number, Number), Problem> {
        if trim(low).is_empty() || trim(high).is_empty() {
            return Err(Problem::new("a range needs both its ends, as in 30..33"));
        }
        if low.contains('%') != high.contains('%') && !self.is_percent() {
            return Err(
                Problem::new("only one end of this range has a % sign").help("write it on both, or neither")
            );
        }
        let (low, high) = (self.read_amount(low, style)?, self.read_amount(high, style)?);
        if low > high {
            return Err(Problem::new(format!("the range {low}..{high} is empty"))
                .help(format!("write {high}..{low}")));
        }
        Ok((low, high))
    }

    fn read_amount(&self, text: &str, style: Style) -> Result<Number, Problem> {
        Ok(self.read_with_step(text, style)?.0)
    }

    fn read_with_step(&self, text: &str, style: Style) -> Result<(Number, Number), Problem> {
        let (number, step) = read_number(text, self, style)?;
        self.admit(&number)?;
        Ok((number, step))
    }

    pub fn admit(&self, number: &Number) -> Result<(), Problem> {
        let message = match (&self.min, &self.max) {
            _ if self.kind == Kind::Int && !number.is_whole() => "is not a whole number".to_owned(),
            (Some(min), _) if number < min => format!("is below the least allowed, {min}"),
            (_, Some(max)) if number > max => format!("is above the most allowed, {max}"),
            _ => return Ok(()),
        };
        Err(Problem::new(format!("{} {message}", number.brief())))
    }
}

fn choose(text: &str, values: &[std::sync::Arc<str>], stored_as_number: bool) -> Result<Cell, Problem> {
    let folded = fold_text(text);
    let mut found = values.iter().find(|value| fold_text(value) == folded);
    if found.is_none() && stored_as_number {
        // A spreadsheet keeps the patch "5.0" as the number 5.
        let mut equal =
            values.iter().filter(|value| value.parse::<Number>().is_ok_and(|own| text.parse() == Ok(own)));
        found = match (equal.next(), equal.next()) {
            (only, None) => only,
            _ => None,
        };
    }
    found.cloned().map(Cell::Text).ok_or_else(|| {
        Problem::new(format!("{} is not one of the choices", quoted(text)))
            .maybe_help(suggestion(text, values.iter().map(|value| &**value)))
    })
}
