//! Guessing whether a column holds numbers, and in what unit.

use engine::schema::{
    Cell, DecimalMark, Field, FieldKind, NumberStyle, RawCell, is_clearly_time, means_no_number, unit_of,
};

/// The unit of a column of times such as `35:33`.
pub(super) const SECONDS: &str = "s";

/// The commonest unit of a column is looked for among those of its first cells.
const UNITS_TRIED: usize = 5;

/// For numbers up to these sizes, the default tolerance would be too wide.
const LARGEST_SMALL_WHOLE: f64 = 3.0;
const SMALL_DECIMALS_BELOW: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NumberType {
    Whole,
    Fractional,
}

impl NumberType {
    pub fn name_in_config(self) -> &'static str {
        match self {
            Self::Whole => "int",
            Self::Fractional => "number",
        }
    }
}

/// Reads the cells of one column as numbers.
pub(super) struct NumberReader {
    field: Field,
    style: NumberStyle,
}

impl NumberReader {
    /// With no unit, a percentage is read as it is written: `5%` is 5.
    pub fn new(unit: Option<&str>, style: NumberStyle) -> Self {
        let field = Field { unit: Some(unit.unwrap_or("%").into()), ..Field::new("", FieldKind::Number) };
        Self { field, style }
    }

    fn read(&self, text: &str, style: NumberStyle) -> Option<Cell> {
        self.field.read_observed(&RawCell::text(text), style).ok()
    }

    /// Returns `None` for a cell that is neither a number nor a range.
    fn type_of_cell(&self, text: &str) -> Option<NumberType> {
        let is_whole = match self.read(text, self.style) {
            Some(Cell::Between(low, high)) => low.iter().chain(&high).all(|end| end.is_whole()),
            Some(cell) => cell.number()?.is_whole(),
            // `1,234` is a number, but is not sure to be whole. Its column will ask for the decimal mark.
            None if self
                .read(text, NumberStyle { decimal: Some(DecimalMark::Point), ..self.style })
                .is_some() =>
            {
                false
            }
            None => return None,
        };
        Some(if is_whole { NumberType::Whole } else { NumberType::Fractional })
    }

    /// Returns `None` unless most of the cells are numbers. A few typing mistakes do not make a column text, and are
    /// reported when it is read.
    pub fn type_of_column(&self, texts: &[&str]) -> Option<NumberType> {
        let types: Vec<NumberType> = texts.iter().filter_map(|text| self.type_of_cell(text)).collect();
        if 2 * types.len() <= texts.len() {
            None
        } else if types.contains(&NumberType::Fractional) {
            Some(NumberType::Fractional)
        } else {
            Some(NumberType::Whole)
        }
    }

    /// A cell that is not a number. One with no digits is preferred, since `52 HP` may be a number with a unit.
    pub fn non_number<'a>(&self, texts: &[&'a str]) -> Option<&'a str> {
        let non_numbers = texts.iter().copied().filter(|text| self.type_of_cell(text).is_none());
        non_numbers.min_by_key(|text| text.contains(|c: char| c.is_ascii_digit()))
    }

    /// Whether most of the numbers other than 0 are too small for the default tolerance.
    pub fn are_small(&self, texts: &[&str], number_type: Option<NumberType>) -> bool {
        let is_small = |size: f64| match number_type {
            Some(NumberType::Whole) => size <= LARGEST_SMALL_WHOLE,
            _ => size < SMALL_DECIMALS_BELOW,
        };
        let numbers = texts.iter().filter_map(|text| self.read(text, self.style)?.number());
        let sizes: Vec<f64> =
            numbers.map(|number| number.to_f64().abs()).filter(|size| *size > 0.0).collect();
        let small_count = sizes.iter().filter(|size| is_small(**size)).count();
        2 * small_count > sizes.len()
    }
}

/// The unit that every readable number but 0 is written with. A column with a time such as `35:33` in it is in seconds.
pub fn column_unit(cells: &[String], style: NumberStyle) -> Option<&str> {
    let texts = with_values(cells);
    if texts.iter().any(|text| is_clearly_time(text)) {
        let are_numbers = NumberReader::new(Some(SECONDS), style).type_of_column(&texts).is_some();
        return are_numbers.then_some(SECONDS);
    }
    let units: Vec<&str> = texts.iter().filter_map(|text| unit_of(text)).collect();
    let count_of = |unit: &&str| units.iter().filter(|other| *other == unit).count();
    let unit = units.iter().copied().take(UNITS_TRIED).max_by_key(count_of)?;
    let numbers = NumberReader::new(Some(unit), style);
    let has_unit = |text: &&str| {
        text.contains(unit)
            && unit_of(text).is_none_or(|written_unit| written_unit == unit)
            && numbers.type_of_cell(text).is_some()
    };
    let others: Vec<&str> = texts.iter().copied().filter(|text| *text != "0" && !has_unit(text)).collect();
    // A cell that cannot be read is reported. But one that can, such as `1200` or `2km` among metres, would be a guess.
    let are_reported = others.iter().all(|text| numbers.type_of_cell(text).is_none());
    (are_reported && 2 * others.len() < texts.len()).then_some(unit)
}

/// The cells that are not blank, if `NA` and a dash count as blank.
pub(super) fn with_values(cells: &[String]) -> Vec<&str> {
    non_empty(cells).into_iter().filter(|text| !means_no_number(text)).collect()
}

pub(super) fn non_empty(cells: &[String]) -> Vec<&str> {
    cells.iter().map(String::as_str).filter(|text| !text.is_empty()).collect()
}
