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
static FRACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|\D)0\.\d|\d\.(\d\d?|\d{4,})($|\D)"));

impl Preview {
    /// The mark that a log, or a column with a unit, shows. A game or a person who writes `950` and `1,050` for one
    /// thing means a thousand. A spreadsheet's bare numbers show nothing, since it drops the zeros of `950,000`.
    pub(super) fn evident_decimal(&self) -> Option<DecimalMark> {
        let counts = |cell: &str| self.is_log || unit_of(cell).is_some();
        self.decimal_beside_commas(&counts)
            .or_else(|| self.has_points_for_thousands().then_some(DecimalMark::Comma))
    }

    /// The mark for `inspect` to suggest, if some number cannot be read without one.
    pub(crate) fn suggested_decimal(&self) -> Option<DecimalMark> {
        if self.decimal.is_some() || self.evident_decimal().is_some() {
            return None;
        }
        let has_unclear_comma = || self.rows.iter().flatten().any(|cell| is_unclear_with(',', cell));
        self.decimal_beside_commas(&|_| true).or_else(|| has_unclear_comma().then_some(DecimalMark::Point))
    }

    fn cells_of(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(move |row| row.get(column)).map(String::as_str)
    }

    /// What settles the numbers such as `1,050`, among the cells that pass `counts`.
    fn decimal_beside_commas(&self, counts: &dyn Fn(&str) -> bool) -> Option<DecimalMark> {
        let has_unclear =
            |column: &usize| self.cells_of(*column).any(|cell| is_unclear_with(',', cell) && counts(cell));
        let columns: Vec<usize> = (0..self.names.len()).filter(has_unclear).collect();
        if columns.is_empty() {
            return None;
        }
        let is_whole = |cell: &str| HUNDREDS.is_match(cell) || THOUSANDS.is_match(cell);
        let means_thousands = columns.iter().any(|column| self.cells_of(*column).any(is_whole));
        match (self.rows.iter().flatten().any(|cell| has_decimal_comma(cell)), means_thousands) {
            (false, true) => Some(DecimalMark::Point),
            (true, false) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// Whether a log has `930` and `1.230` for one thing, and no point that is clearly a decimal one.
    fn has_points_for_thousands(&self) -> bool {
        let has_both = |column: usize| {
            self.cells_of(column).any(|cell| is_unclear_with('.', cell))
                && self.cells_of(column).any(|cell| HUNDREDS.is_match(cell))
        };
        self.is_log
            && (0..self.names.len()).any(has_both)
            && !self.rows.iter().flatten().any(|cell| FRACTION.is_match(cell))
    }
}

fn is_unclear_with(mark: char, cell: &str) -> bool {
    cell.contains(mark) && UNCLEAR.is_match(cell)
}
