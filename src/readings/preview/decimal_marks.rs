//! What a preview's numbers show of their decimal mark.

use super::first_rows::Preview;
use engine::base::pattern::pattern;
use engine::schema::{DecimalMark, has_decimal_comma, unit_of};
use regex::Regex;
use std::sync::LazyLock;

/// `1,050` and `1.050` each read two ways.
static UNCLEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^\d.,]*[1-9]\d?\d?[.,]\d\d\d\D*$"));
static HUNDREDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^\d.,]*[1-9]\d\d\D*$"));
/// Numbers in which a comma can only mark thousands.
static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d,\d\d\d(,\d\d\d|\.\d)"));
/// Numbers in which a point can only come before decimals.
static FRACTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[^\w\s]?(0\.\d+|\d+\.(\d\d?|\d{4,}))[^\d.]*$"));

impl Preview {
    /// The mark that a log, or a column with a unit, shows. A game or a person who writes `950` and `1,050` for one
    /// thing means a thousand. A spreadsheet's bare numbers show nothing, since it drops the zeros of `950,000`.
    pub(super) fn evident_decimal(&self) -> Option<DecimalMark> {
        let has_decimal_point = || self.all_cells().any(|cell| FRACTION.is_match(cell));
        if self.is_log && has_decimal_point() && !self.hints_at_decimal_comma() {
            return Some(DecimalMark::Point);
        }
        self.decimal_beside_commas(&|cell| self.is_log || unit_of(cell).is_some())
    }

    /// The likelier mark, if some number cannot be read without one. `inspect` suggests it for the user to check.
    pub(crate) fn suggested_decimal(&self) -> Option<DecimalMark> {
        if self.decimal.is_some() || self.evident_decimal().is_some() {
            return None;
        }
        let has_unclear = |mark: char| self.all_cells().any(|cell| is_unclear_with(mark, cell));
        let has_points_for_thousands = |column: usize| {
            self.cells_of(column).any(|cell| is_unclear_with('.', cell))
                && self.cells_of(column).any(|cell| HUNDREDS.is_match(cell))
        };
        let is_needed =
            has_unclear(',') || (has_unclear('.') && (self.is_log || self.hints_at_decimal_comma()));
        let is_comma = self.hints_at_decimal_comma() || (0..self.names.len()).any(has_points_for_thousands);
        is_needed.then_some(if is_comma { DecimalMark::Comma } else { DecimalMark::Point })
    }

    fn all_cells(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().flatten().map(String::as_str)
    }

    fn cells_of(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(move |row| row.get(column)).map(String::as_str)
    }

    fn hints_at_decimal_comma(&self) -> bool {
        self.separator == Some(b';') || self.all_cells().any(has_decimal_comma)
    }

    /// What settles the numbers such as `1,050`, among the cells that pass `counts`. Only their own columns can.
    fn decimal_beside_commas(&self, counts: &dyn Fn(&str) -> bool) -> Option<DecimalMark> {
        let has_unclear =
            |column: &usize| self.cells_of(*column).any(|cell| is_unclear_with(',', cell) && counts(cell));
        let columns: Vec<usize> = (0..self.names.len()).filter(has_unclear).collect();
        let neighbours = || columns.iter().flat_map(|column| self.cells_of(*column));
        if neighbours().any(|cell| HUNDREDS.is_match(cell) || THOUSANDS.is_match(cell)) {
            return (!self.hints_at_decimal_comma()).then_some(DecimalMark::Point);
        }
        neighbours().any(has_decimal_comma).then_some(DecimalMark::Comma)
    }
}

fn is_unclear_with(mark: char, cell: &str) -> bool {
    cell.contains(mark) && UNCLEAR.is_match(cell)
}
