//! One row of a grid.

use engine::base::limits::{MAX_RECORD_BYTES, RECORD_TOO_LONG};
use engine::base::problem::Problem;
use engine::schema::{RawCell, has_decimal_comma};
use std::ops::Range;

/// As many as a sheet has in Excel.
const MOST_COLUMNS: u32 = 16_384;

#[derive(Default)]
pub(crate) struct GridRow<'a> {
    /// The row's line in its file, or its number in its sheet, from 1.
    pub line: u64,
    /// How many more lines the row takes up, as a wiki's row may.
    pub further_lines: u64,
    /// The cells that hold anything, each with its column, from 0.
    pub cells: Vec<(u32, RawCell<'a>)>,
    /// The columns of each cell that is merged across several. Its value stands in the first.
    pub merged_columns: Vec<Range<u32>>,
    /// The columns whose cell is a formula that sums up its own column, such as `=SUM(B2:B9)` in column B.
    pub summary_formulas: Vec<u32>,
    pub is_hidden: bool,
    /// Whether an empty row comes just before this one. Empty rows themselves are left out of a sheet's grid.
    pub follows_gap: bool,
    /// Why the row could not be cut into cells.
    pub problem: Option<Problem>,
}

/// All the rows of a pasted table, with its header.
pub(crate) type Table = Vec<GridRow<'static>>;

/// The rows of a grid, as they are read.
pub(crate) type GridRows<'r, 'a> = &'r mut dyn Iterator<Item = GridRow<'a>>;

impl GridRow<'_> {
    pub fn of_texts(line: u64, texts: impl IntoIterator<Item = String>) -> Self {
        let cells = (0..).zip(texts).map(|(column, text)| (column, RawCell::Text(text.into())));
        Self { line, cells: cells.filter(|(_, cell)| !cell.is_blank()).collect(), ..Self::default() }
    }

    pub fn unreadable(line: u64, problem: Problem) -> Self {
        Self { line, problem: Some(problem), ..Self::default() }
    }

    /// The text of every cell up to the last that holds anything.
    pub fn texts(&self) -> Vec<String> {
        let width = self.cells.iter().map(|(column, _)| column.saturating_add(1)).max().unwrap_or(0);
        let mut texts = vec![String::new(); width.min(MOST_COLUMNS) as usize];
        for (column, raw) in &self.cells {
            if let Some(text) = texts.get_mut(*column as usize) {
                *text = raw.as_quantity().to_text().unwrap_or_default();
            }
        }
        texts
    }

    pub fn has_decimal_comma(&self) -> bool {
        self.cells.iter().any(|(_, raw)| matches!(raw, RawCell::Text(text) if has_decimal_comma(text)))
    }

    pub(super) fn check_readable(&self) -> Result<(), Problem> {
        if let Some(problem) = &self.problem {
            return Err(problem.clone());
        }
        let mut text_bytes = 0;
        for (_, raw) in &self.cells {
            if let RawCell::Text(text) = raw {
                text_bytes += text.len() as u64;
            }
        }
        if text_bytes > MAX_RECORD_BYTES as u64 { Err(Problem::new(RECORD_TOO_LONG)) } else { Ok(()) }
    }
}
