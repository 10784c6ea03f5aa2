//! Finding the stretches of one row that may be headers, from the kinds of cell in them and below them.

use super::cell_kind::CellKind;
use super::row::GridRow;
use crate::headers::NumberedHeading;
use crate::sets::CellRange;
use engine::base::names::fold_text;
use engine::schema::RawCell;

/// A header must have a number within this many rows below it.
pub(super) const ROWS_LOOKED_AT: usize = 5;
/// A heading that stands alone belongs to a neighbour that is at most this many blank columns away.
const WIDEST_GAP_TO_LONE_HEADING: u32 = 2;
/// A cell with more words than this is a note.
const MOST_WORDS_IN_LONE_HEADING: usize = 5;

#[derive(Clone)]
pub(super) struct Heading {
    pub column: u32,
    /// The last column that the cell is merged across.
    last_column: u32,
    pub kind: CellKind,
    pub text: String,
}

/// Neighbouring cells of one row.
#[derive(Clone)]
pub(super) struct HeaderRun {
    pub headings: Vec<Heading>,
    /// It has no bottom yet.
    pub range: CellRange,
}

impl HeaderRun {
    /// The headings that are plain numbers, as those of a grid may be.
    pub fn numbers(&self) -> Vec<f64> {
        let numbers = self.headings.iter().filter(|heading| heading.kind == CellKind::Number);
        numbers.map(|heading| heading.text.replace([',', '%', ' '], "").parse().unwrap_or(f64::NAN)).collect()
    }

    pub fn has_same_headings_as(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Heading, &Heading)| a.column == b.column && a.is_text(&b.text);
        self.headings.iter().zip(&other.headings).all(is_same)
    }

    /// Whether its top left cell is blank, as that of a grid may be.
    pub fn has_blank_corner(&self) -> bool {
        self.range.left < self.headings[0].column
    }

    /// Whether the heading is numbered as this run's last one is.
    fn is_continued_by(&self, next: &Heading) -> bool {
        let stem = |heading: &Heading| NumberedHeading::of(&heading.text).map(|numbered| numbered.stem());
        self.headings.last().and_then(stem).is_some_and(|last| Some(last) == stem(next))
    }

    fn join(&mut self, next: Self) {
        self.range = self.range.widened_to(next.range);
        self.headings.extend(next.headings);
    }

    fn looks_like_header(&self, below: &[GridRow]) -> bool {
        let [first, _, ..] = &self.headings[..] else { return false };
        let numbers = self.numbers();
        if numbers.is_empty() {
            let value_count = self.headings.iter().filter(|heading| heading.kind == CellKind::Other).count();
            return 2 * value_count < self.headings.len()
                && self.headings.iter().any(|heading| heading.heads_any(below));
        }
        let has_corner = first.kind == CellKind::Label || self.has_blank_corner();
        let is_in_order = numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b);
        let has_number_below = below.iter().any(|row| row.has_number_in(self.range));
        has_corner && numbers.len() >= 2 && is_in_order && has_number_below
    }
}

impl Heading {
    fn new(row: &GridRow, column: u32, cell: &RawCell) -> Self {
        let merged = row.merged_columns.iter().find(|merged| merged.start == column);
        Self {
            column,
            last_column: merged.map_or(column, |merged| merged.end.saturating_sub(1).max(column)),
            kind: CellKind::of(cell),
            text: cell.as_quantity().to_text().unwrap_or_default(),
        }
    }

    fn is_text(&self, text: &str) -> bool {
        fold_text(&self.text) == fold_text(text)
    }

    pub fn heads_any(&self, rows: &[GridRow]) -> bool {
        rows.iter().filter_map(|row| row.cell(self.column)).any(|cell| self.kind.heads(CellKind::of(cell)))
    }

    /// Whether one of these rows has a number, and this same text in this column. The text is then a value.
    pub fn is_value_in(&self, rows: &[GridRow], table: CellRange) -> bool {
        let has_same_text =
            |row: &GridRow| matches!(row.cell(self.column), Some(RawCell::Text(text)) if self.is_text(text));
        let has_plain_number = |row: &GridRow| {
            row.cells_in(table).iter().any(|(_, cell)| CellKind::of(cell) == CellKind::Number)
        };
        rows.iter().any(|row| has_same_text(row) && has_plain_number(row))
    }

    /// Whether this cell, which has no neighbour, is a column's name rather than a title or a note.
    fn is_lone_heading(&self, below: &[GridRow]) -> bool {
        let starts_column = below.first().is_some_and(|row| row.cell(self.column).is_some());
        self.kind == CellKind::Label
            && self.column == self.last_column
            && self.text.split_whitespace().count() <= MOST_WORDS_IN_LONE_HEADING
            && (starts_column || self.heads_any(below))
    }
}

/// The runs of this row that look like headers. `is_free` says whether a column is outside every table that goes on
/// through this row.
pub(super) fn header_runs(row: &GridRow, below: &[GridRow], is_free: &dyn Fn(u32) -> bool) -> Vec<HeaderRun> {
    let free_cells = || row.cells.iter().filter(|(column, _)| is_free(*column));
    if free_cells().count() < 2 {
        return Vec::new();
    }
    let rows_filling = |column: u32| below.iter().filter(|row| row.cell(column).is_some()).count();
    let mut runs: Vec<HeaderRun> = Vec::new();
    for (column, cell) in free_cells() {
        let heading = Heading::new(row, *column, cell);
        let range = CellRange { top: row.number, left: *column, right: heading.last_column, bottom: None };
        let run = HeaderRun { headings: vec![heading], range };
        match runs.last_mut() {
            // A grid's numbered headings go on across blank columns.
            Some(last)
                if last.is_continued_by(&run.headings[0])
                    && (last.range.right + 1..*column).all(|gap| is_free(gap) && rows_filling(gap) == 0) =>
            {
                last.join(run);
            }
            // A column that has values but no heading is no gap.
            Some(last)
                if (last.range.right + 1..*column).all(|gap| is_free(gap) && rows_filling(gap) > 0) =>
            {
                last.join(run);
            }
            _ => runs.push(run),
        }
    }

    let mut runs = with_lone_headings_joined(runs, below, is_free);
    let mut first_unused_column = 0;
    for run in &mut runs {
        // A grid's top left cell is often blank.
        let left = run.range.left;
        if left > first_unused_column && is_free(left - 1) && 2 * rows_filling(left - 1) > below.len() {
            run.range.left -= 1;
        }
        first_unused_column = run.range.right + 1;
    }
    runs.retain(|run| run.looks_like_header(below));
    runs
}

/// One column is no table, so `STR,,damage` is one run.
fn with_lone_headings_joined(
    runs: Vec<HeaderRun>,
    below: &[GridRow],
    is_free: &dyn Fn(u32) -> bool,
) -> Vec<HeaderRun> {
    let is_lone = |run: &HeaderRun| run.headings.len() == 1;
    let is_note = |run: &HeaderRun| is_lone(run) && !run.headings[0].is_lone_heading(below);
    let mut joined: Vec<HeaderRun> = Vec::new();
    for run in runs.into_iter().filter(|run| !is_note(run)) {
        match joined.last_mut() {
            Some(last)
                if (is_lone(last) || is_lone(&run))
                    && last.headings.last().is_none_or(|heading| heading.kind != CellKind::Number)
                    && run.range.left <= last.range.right + 1 + WIDEST_GAP_TO_LONE_HEADING
                    && (last.range.right + 1..run.range.left).all(is_free) =>
            {
                last.join(run);
            }
            _ => joined.push(run),
        }
    }
    joined
}
