//! Some readings of one set.

use super::column::Column;
use crate::schema::{Cell, Schema};
use serde::{Deserialize, Serialize};

/// Small enough that a formula's live columns stay in the processor's nearest caches.
pub const BATCH_ROWS: usize = 1024;

pub struct Row {
    /// Inputs, then values seen, each with whether it was filled in.
    pub cells: Vec<(Cell, bool)>,
    pub remarks: Remarks,
}

/// What a reading says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remarks {
    pub id: Option<String>,
    pub disputed: Option<String>,
    pub note: Option<String>,
    pub by: Option<String>,
    pub link: Option<String>,
    /// How many like readings the row stands for, if it is in a tally.
    pub times: Option<u64>,
    /// Which of its row's tries it is, from the second on.
    pub later_try: Option<u32>,
}

static NO_REMARKS: Remarks =
    Remarks { id: None, disputed: None, note: None, by: None, link: None, times: None, later_try: None };

#[derive(Clone, Debug)]
pub struct Batch {
    pub lines: Vec<u64>,
    /// The inputs, then the values seen.
    pub columns: Vec<Column>,
    input_count: usize,
    /// Stops at the last row that has any.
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

    pub fn times(&self, row: usize) -> u64 {
        self.remarks(row).times.unwrap_or(1)
    }

    /// The rows with no hidden input.
    pub fn rows_hiding_nothing(&self) -> Vec<usize> {
        let hides =
            |row: usize| self.inputs().iter().any(|column| column.may_hide() && column.get(row).is_hidden());
        (0..self.len()).filter(|row| !hides(*row)).collect()
    }

    pub fn has_value_seen(&self, row: usize) -> bool {
        self.observed().iter().any(|column| !column.is_blank(row))
    }

    pub fn has_tallies(&self) -> bool {
        self.remarks.iter().any(|remarks| remarks.times.is_some())
    }

    /// The rows that may have remarks, with them.
    pub fn remarked(&self) -> impl Iterator<Item = (usize, &Remarks)> {
        self.remarks.iter().enumerate()
    }

    pub fn push(&mut self, line: u64, row: Row) {
        self.set_remarks(self.len(), row.remarks);
        self.lines.push(line);
        for (column, (cell, filled)) in self.columns.iter_mut().zip(row.cells) {
            column.push(cell, filled);
        }
    }

    pub fn overwrite(&mut self, index: usize, row: Row) {
        self.set_remarks(index, row.remarks);
        for (column, (cell, filled)) in self.columns.iter_mut().zip(row.cells) {
            (column.tags[index], column.codes[index]) = column.encode(cell, filled);
        }
    }

    pub fn set_remarks(&mut self, row: usize, remarks: Remarks) {
        if remarks != NO_REMARKS {
            self.remarks.resize(self.remarks.len().max(row + 1), Remarks::default());
            self.remarks[row] = remarks;
        }
    }

    /// `rows` must be in order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            lines: rows.iter().map(|row| self.lines[*row]).collect(),
            columns: self.columns.iter().map(|column| column.select(rows)).collect(),
            input_count: self.input_count,
            remarks: rows.iter().map_while(|row| self.remarks.get(*row).cloned()).collect(),
        }
    }
}
