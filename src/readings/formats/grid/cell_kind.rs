//! Telling a cell that names a column from one that holds a value, with nothing known about the suite.

use engine::base::names::trim;
use engine::schema::{RawCell, means_no_number};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CellKind {
    /// `12`, `1,050`, `1.2k` or `5%`.
    Number,
    /// A number with more to it, such as `14.3m`, `2x G` or a date. It may be a value or a heading.
    Measure,
    Label,
    /// A value that is no number, such as `yes`, `NA` or a spreadsheet's error.
    Other,
}

impl CellKind {
    pub fn of(cell: &RawCell) -> Self {
        match cell.as_quantity() {
            RawCell::Number(_) => Self::Number,
            RawCell::Text(text) => Self::of_text(text),
            _ => Self::Other,
        }
    }

    pub fn of_text(text: &str) -> Self {
        let text = trim(text);
        let unsigned = text.trim_start_matches(|c: char| "+-−<>=≤≥~.$€£ ".contains(c));
        if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            let digits = unsigned.strip_suffix(['k', 'K', 'M', 'B', 'T']).unwrap_or(unsigned);
            let is_plain =
                digits.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,;'%".contains(c));
            return if is_plain { Self::Number } else { Self::Measure };
        }
        let is_flag = ["yes", "no", "true", "false"].iter().any(|flag| flag.eq_ignore_ascii_case(text));
        if text.is_empty() || text == "?" || is_flag || means_no_number(text) {
            Self::Other
        } else {
            Self::Label
        }
    }

    pub fn has_number(self) -> bool {
        matches!(self, Self::Number | Self::Measure)
    }

    /// Whether a cell of this kind is likely to be the heading of one of that kind.
    pub fn heads(self, value: Self) -> bool {
        matches!((self, value), (Self::Label, Self::Number | Self::Measure) | (Self::Measure, Self::Number))
    }
}
