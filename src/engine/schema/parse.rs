//! Turning what a file holds into a typed cell. The readers of every format come through here.

use super::cell::{Cell, WrittenNumber};
use super::field::{Field, FieldKind};
use super::lists::read_list;
use super::numerals::read_number;
use super::raw::RawCell;
use super::records::read_record;
use super::style::{DecimalMark, NumberStyle};
use crate::base::names::{fold_text, suggestion, trim};
use crate::base::problem::Problem;
use crate::base::wording::{quoted, with_alternative};
use crate::number::Number;
use std::sync::Arc;

const SPREADSHEET_ERRORS: [&str; 11] = [
    "#REF!", "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#VALUE!", "#SPILL!", "#CALC!", "#ERROR!",
    "####",
];

/// Reads yes or no, in any of the ways that people and spreadsheets write them.
pub fn parse_flag(text: &str) -> Option<bool> {
    match trim(text).to_lowercase().as_str() {
        "true" | "yes" | "y" | "x" | "✓" | "✔" => Some(true),
        "false" | "no" | "n" => Some(false),
        digits => match digits.replace(',', ".").parse::<Number>().ok()?.to_i64()? {
            0 => Some(false),
            1 => Some(true),
            _ => None,
        },
    }
}

/// The two ends of `30..33`.
fn split_range(text: &str) -> Option<(&str, &str)> {
    text.split_once("..").filter(|(_, high)| !high.starts_with('.'))
}

/// The text of a cell that holds a single value, or `None` if it is blank.
fn single_value_text(raw: &RawCell) -> Result<Option<String>, Problem> {
    let text = raw.to_text()?;
    if SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error)) {
        return Err(Problem::new(format!("the spreadsheet left the error {} here", quoted(&text)))
            .help("fix the cell's formula in the spreadsheet, or type its value in"));
    }
    Ok((!text.is_empty()).then_some(text))
}

/// A cell that the file stores as a number has a decimal point, whatever the file's texts have.
fn style_of_cell(raw: &RawCell, file_style: NumberStyle) -> NumberStyle {
    match raw {
        RawCell::Number(_) => NumberStyle { decimal: Some(DecimalMark::Point), ..file_style },
        _ => file_style,
    }
}

impl Field {
    /// Reads one definite value, or a blank. A range, a bound or `?` has no special meaning here.
    pub fn read(&self, raw: &RawCell, style: NumberStyle) -> Result<Cell, Problem> {
        match &self.kind {
            FieldKind::List(element) => return read_list(element, raw, style),
            FieldKind::Record(fields) => return read_record(fields, raw, style),
            _ => {}
        }
        let raw = raw.for_kind(&self.kind);
        let Some(text) = single_value_text(raw)? else { return Ok(Cell::Blank) };
        match &self.kind {
            FieldKind::Bool => read_bool(&text),
            FieldKind::Choice(choices) => read_choice(self.respelt(&text), raw, choices),
            FieldKind::Text => Ok(Cell::Text(self.respelt(&text).into())),
            _ => Ok(Cell::Number(self.read_allowed_number(&text, style_of_cell(raw, style))?.value)),
        }
    }

    fn respelt<'a>(&'a self, text: &'a str) -> &'a str {
        if self.spellings.is_empty() {
            text
        } else {
            self.spellings.get(&fold_text(text)).map_or(text, String::as_str)
        }
    }

    /// Reads an input, which may also be hidden: written as a range or as `?`.
    pub fn read_input(&self, raw: &RawCell, style: NumberStyle) -> Result<Cell, Problem> {
        let RawCell::Text(text) = raw else { return self.read(raw, style) };
        if trim(text) == "?" {
            if self.declared_values().is_none() {
                return Err(Problem::new(
                    "`?` means \"any possible value\", but this input has no list of possible values",
                )
                .help(
                    "write a range such as 30..33; or in the config, give the input choices, or make it an int with `min` and `max`",
                ));
            }
            return Ok(Cell::Unknown);
        }
        if self.kind.is_numeric()
            && let Some((low, high)) = split_range(text)
        {
            let (low, high) = self.read_range(low, high, style)?;
            if !(&high - &low).is_whole() {
                let message =
                    format!("the range {} goes up in steps of 1, so it never reaches {high}", quoted(text));
                return Err(Problem::new(message));
            }
            return Ok(Cell::Between(Some(low), Some(high)));
        }
        self.read(raw, style)
    }

    /// Reads what was seen of an output: a number, a bound, a range, a text, or nothing. Yes and no become 1 and 0.
    pub fn read_observed(&self, raw: &RawCell, style: NumberStyle) -> Result<Cell, Problem> {
        if self.kind.is_text() {
            return self.read(raw, style);
        }
        if self.kind == FieldKind::Bool {
            return Ok(self.read(raw, style)?.number().map_or(Cell::Blank, Cell::Number));
        }
        let raw = raw.for_kind(&self.kind);
        let style = style_of_cell(raw, style);
        let Some(text) = single_value_text(raw)? else { return Ok(Cell::Blank) };
        if let Some(low) = text.strip_prefix(">=").or(text.strip_prefix('≥')) {
            return Ok(Cell::Between(Some(self.read_allowed_number(low, style)?.value), None));
        }
        if let Some(high) = text.strip_prefix("<=").or(text.strip_prefix('≤')) {
            return Ok(Cell::Between(None, Some(self.read_allowed_number(high, style)?.value)));
        }
        if let Some((low, high)) = split_range(&text) {
            let (low, high) = self.read_range(low, high, style)?;
            return Ok(Cell::Between(Some(low), Some(high)));
        }
        let written = self.read_allowed_number(&text, style)?;
        if self.is_shown && !written.step.is_zero() {
            Ok(Cell::Shown(Box::new(written)))
        } else {
            Ok(Cell::Number(written.value))
        }
    }

    /// Turns a value seen into a [`Cell::NumberWithTrailingZero`] if it is not whole and `raw` has 0 as its last digit.
    pub fn mark_trailing_zero(&self, cell: Cell, raw: &RawCell, style: NumberStyle) -> Cell {
        if let Cell::Number(number) = &cell
            && !number.is_whole()
            && let RawCell::Text(text) | RawCell::Number(text) = raw.as_quantity()
            && text.chars().rfind(char::is_ascii_digit) == Some('0')
            && let Some((value, step)) = self.number_and_step(raw, style)
        {
            return Cell::NumberWithTrailingZero(Box::new(WrittenNumber { value, step }));
        }
        cell
    }

    /// The cell's number and what its last digit stands for, even if the field does not allow that number.
    pub fn number_and_step(&self, raw: &RawCell, style: NumberStyle) -> Option<(Number, Number)> {
        let raw = raw.as_quantity();
        let Ok(Some(text)) = single_value_text(raw) else { return None };
        let written = read_number(&text, self, style_of_cell(raw, style)).ok()?;
        Some((written.value, written.step))
    }

    fn read_range(&self, low: &str, high: &str, style: NumberStyle) -> Result<(Number, Number), Problem> {
        if trim(low).is_empty() || trim(high).is_empty() {
            return Err(Problem::new("a range needs both its ends, as in 30..33"));
        }
        if low.contains('%') != high.contains('%') && !self.is_percent() {
            return Err(
                Problem::new("only one end of this range has a % sign").help("write it on both, or neither")
            );
        }
        let low = self.read_allowed_number(low, style)?.value;
        let high = self.read_allowed_number(high, style)?.value;
        if low > high {
            return Err(Problem::new(format!("the range {low}..{high} is empty"))
                .help(format!("write {high}..{low}")));
        }
        Ok((low, high))
    }

    fn read_allowed_number(&self, text: &str, style: NumberStyle) -> Result<WrittenNumber, Problem> {
        let written = read_number(text, self, style)?;
        self.check_allowed(&written.value)?;
        Ok(written)
    }

    /// Refuses a number that is outside the field's `min` and `max`, or is not whole where it must be.
    pub fn check_allowed(&self, number: &Number) -> Result<(), Problem> {
        let refuse = |fault: &str| Err(Problem::new(format!("{} {fault}", number.brief())));
        if self.kind == FieldKind::Int && !number.is_whole() {
            return refuse("is not a whole number");
        }
        match (&self.min, &self.max) {
            (Some(min), _) if number < min => refuse(&format!("is below the minimum of {min}")),
            (_, Some(max)) if number > max => refuse(&format!("is above the maximum of {max}")),
            _ => Ok(()),
        }
    }
}

fn read_bool(text: &str) -> Result<Cell, Problem> {
    match parse_flag(text) {
        Some(flag) => Ok(Cell::Bool(flag)),
        None => Err(Problem::new(format!("{} is not yes or no", quoted(text)))
            .help("write yes, no, true, false, 1, 0 or x")),
    }
}

/// The choice that the text of `raw` stands for, spelt as it is declared.
fn read_choice(text: &str, raw: &RawCell, choices: &[Arc<str>]) -> Result<Cell, Problem> {
    let folded = fold_text(text);
    let mut found = choices.iter().find(|choice| fold_text(choice) == folded);
    if found.is_none() && matches!(raw, RawCell::Number(_)) {
        found = only_choice_with_same_number(text, choices);
    }
    match found {
        Some(choice) => Ok(Cell::Text(choice.clone())),
        None => {
            let mend = suggestion(text, choices.iter().map(AsRef::as_ref));
            let help = with_alternative(mend, "if it is a new choice, add it to `values` in validate.toml");
            Err(Problem::new(format!("{} is not one of the choices", quoted(text))).help(help))
        }
    }
}

/// A spreadsheet stores a choice such as the patch `5.0` as the number 5.
fn only_choice_with_same_number<'a>(text: &str, choices: &'a [Arc<str>]) -> Option<&'a Arc<str>> {
    let number: Number = text.parse().ok()?;
    let mut equal = choices.iter().filter(|choice| choice.parse::<Number>().as_ref() == Ok(&number));
    let first = equal.next()?;
    equal.next().is_none().then_some(first)
}
