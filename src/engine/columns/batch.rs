//! A batch: some readings of one set, which are graded together.

use super::column::{Column, hidden_cell_test};
use crate::schema::{Cell, Schema};
use serde::{Deserialize, Serialize};

/// How many readings are worked on at once. This is few enough for a formula's columns to stay in the processor's
/// nearest caches.
pub const BATCH_ROWS: usize = 1024;

/// One reading, before it is added to a batch.
pub struct Row {
    /// The inputs, then the values seen. The flag is true for a cell that was filled in, as by a default.
    pub cells: Vec<(Cell, bool)>,
    pub remarks: Remarks,
}

/// What a row says about its reading, beside the inputs and the values seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remarks {
    pub id: Option<String>,
    /// Why the reading is disputed, if it is.
    pub disputed: Option<String>,
    pub note: Option<String>,
    pub by: Option<String>,
    pub link: Option<String>,
    /// How many identical readings the row stands for, if it is in a tally.
    pub times: Option<u64>,
    /// A row may record several tries. This says which one the reading is, unless it is the first.
    pub later_try: Option<u32>,
}

static NO_REMARKS: Remarks =
    Remarks { id: None, disputed: None, note: None, by: None, link: None, times: None, later_try: None };

#[derive(Clone, Debug)]
pub struct Batch {
    /// For each row, its line in the file.
    pub lines: Vec<u64>,
    /// The inputs, then the values seen.
    pub columns: Vec<Column>,
    input_count: usize,
    /// The remarks of each row, up to the last row that has any.
    remarks: Vec<Remarks>,
}

impl Batch {
    pub fn new(schema: &Schema) -> Self {
        let columns = vec![Column::default(); schema.inputs.len() + schema.outputs.len()];
        Self { lines: Vec::new(), columns, input_count: schema.inputs.len(), remarks: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn inputs(&self) -> &[Column] {
        &self.columns[..self.input_count]
    }

    pub fn observed(&self) -> &[Column] {
        &self.columns[self.input_count..]
    }

    pub fn input_cells(&self, row: usize) -> Vec<Cell> {
        self.inputs().iter().map(|column| column.get(row)).collect()
    }

    pub fn remarks(&self, row: usize) -> &Remarks {
        self.remarks.get(row).unwrap_or(&NO_REMARKS)
    }

    /// How many identical readings the row stands for: 1, unless it is in a tally.
    pub fn times(&self, row: usize) -> u64 {
        self.remarks(row).times.unwrap_or(1)
    }

    /// The rows in which no input is hidden, as a range or a `?` is.
    pub fn rows_without_hidden_inputs(&self) -> Vec<usize> {
        let has_hidden_input = hidden_cell_test(self.inputs());
        (0..self.len()).filter(|row| !has_hidden_input(*row)).collect()
    }

    pub fn has_value_seen(&self, row: usize) -> bool {
        self.observed().iter().any(|column| !column.is_blank(row))
    }

    pub(crate) fn has_tallies(&self) -> bool {
        self.remarks.iter().any(|remarks| remarks.times.is_some())
    }

    /// Each row with its remarks, up to the last row that has any.
    pub fn rows_with_remarks(&self) -> impl Iterator<Item = (usize, &Remarks)> {
        self.remarks.iter().enumerate()
    }

    pub fn push(&mut self, line: u64, row: Row) {
        self.set_remarks(self.len(), row.remarks);
        self.lines.push(line);
        for (column, (cell, is_filled)) in self.columns.iter_mut().zip(row.cells) {
            column.push(cell, is_filled);
        }
    }

    pub fn overwrite(&mut self, index: usize, row: Row) {
        self.set_remarks(index, row.remarks);
        for (column, (cell, is_filled)) in self.columns.iter_mut().zip(row.cells) {
            (column.tags[index], column.codes[index]) = column.encode(cell, is_filled);
        }
    }

    pub fn set_remarks(&mut self, row: usize, remarks: Remarks) {
        if remarks != NO_REMARKS {
            self.remarks.resize(self.remarks.len().max(row + 1), Remarks::default());
            self.remarks[row] = remarks;
        }
    }

    /// A batch of only these rows, which must be in rising order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            lines: rows.iter().map(|row| self.lines[*row]).collect(),
            columns: self.columns.iter().map(|column| column.select(rows)).collect(),
            input_count: self.input_count,
            remarks: rows.iter().map_while(|row| self.remarks.get(*row).cloned()).collect(),
        }
    }
}
