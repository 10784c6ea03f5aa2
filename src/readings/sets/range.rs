//! A block of cells, as a spreadsheet names it.

use engine::base::advice::flag_hint;
use engine::base::pattern::pattern;
use engine::base::wording::column_letters;
use regex::Regex;
use std::fmt;
use std::sync::LazyLock;

const SEE_INSPECT: &str = flag_hint("; `theorycheck inspect FILE` shows the range of each table");

/// Cells such as `B10:G25`. Rows count from 1 and columns from 0, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellRange {
    pub top: u64,
    pub left: u32,
    pub right: u32,
    /// `B10:G` has none, and runs down to the next table or the end.
    pub bottom: Option<u64>,
}

impl CellRange {
    pub fn open_ended(self) -> Self {
        Self { bottom: None, ..self }
    }

    /// The top left cell, such as `B10`.
    pub fn corner(self) -> String {
        format!("{}{}", column_letters(self.left), self.top)
    }

    pub(crate) fn has_column(self, column: u32) -> bool {
        (self.left..=self.right).contains(&column)
    }

    pub(crate) fn shares_columns_with(self, other: Self) -> bool {
        self.left <= other.right && other.left <= self.right
    }

    /// Whether the two share a cell. An open range is taken to end above any that starts lower.
    pub fn overlaps(self, other: Self) -> bool {
        let (upper, lower) = if self.top <= other.top { (self, other) } else { (other, self) };
        self.shares_columns_with(other) && upper.bottom.unwrap_or(upper.top) >= lower.top
    }

    /// The same rows, with the columns of both.
    pub(crate) fn widened_to(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right), ..self }
    }
}

impl fmt::Display for CellRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.corner(), column_letters(self.right))?;
        self.bottom.map_or(Ok(()), |bottom| write!(f, "{bottom}"))
    }
}

impl std::str::FromStr for CellRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        static RANGE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^([A-Z]{1,3})([1-9][0-9]{0,8}|):([A-Z]{1,3})([1-9][0-9]{0,8}|)$"));
        let plain = text.to_ascii_uppercase().replace(['$', ' '], "");
        let Some((_, [left, top, right, bottom])) = RANGE.captures(&plain).map(|parts| parts.extract())
        else {
            return Err(format!(
                "a range is two corners and no sheet name, as in B10:G25, or B10:G for every row from 10 down{SEE_INSPECT}"
            ));
        };
        let range = Self {
            top: top.parse().unwrap_or(1),
            left: column_index(left),
            right: column_index(right),
            bottom: bottom.parse().ok(),
        };
        if range.right < range.left || range.bottom.is_some_and(|bottom| bottom < range.top) {
            return Err(format!("a range starts with its top left cell, as in B10:G25{SEE_INSPECT}"));
        }
        Ok(range)
    }
}

/// `A` is 0, and `AA` is 26.
pub(crate) fn column_index(letters: &str) -> u32 {
    let mut number = 0_u32;
    for letter in letters.bytes() {
        number = number.saturating_mul(26).saturating_add(u32::from(letter - b'A' + 1));
    }
    number - 1
}
