//! Readings held as columns.

use super::Row;
use crate::schema::{Cell, Choices, Schema};
use serde::{Deserialize, Serialize};

/// Small enough that a formula's live columns stay in the processor's nearest caches.
pub(crate) const BATCH_ROWS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    /// The code is the value.
    Whole,
    /// The code is an index into the pool.
    Pooled,
    /// Pooled, and not from the file: a default, a lookup or a fact about the set.
    Filled,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    pub(super) codes: Vec<i64>,
    pub(super) tags: Vec<Tag>,
    pub(super) pool: Vec<Cell>,
}

impl Column {
    pub(super) fn encode(&mut self, cell: Cell, filled: bool) -> (Tag, i64) {
        if let (Cell::Number(number), false) = (&cell, filled)
            && let Some(whole) = number.to_i64()
        {
            return (Tag::Whole, whole);
        }
        if self.pool.last() != Some(&cell) {
            self.pool.push(cell);
        }
        (if filled { Tag::Filled } else { Tag::Pooled }, self.pool.len() as i64 - 1)
    }

    fn push(&mut self, cell: Cell, filled: bool) {
        let (tag, code) = self.encode(cell, filled);
        self.tags.push(tag);
        self.codes.push(code);
    }

    /// A column of one row for each cell.
    pub fn of_reading(cells: &[Cell]) -> Vec<Self> {
        cells.iter().map(|cell| std::iter::once(cell.clone()).collect()).collect()
    }

    pub fn of_readings(readings: &[Vec<Cell>], width: usize) -> Vec<Self> {
        (0..width).map(|column| readings.iter().map(|cells| cells[column].clone()).collect()).collect()
    }

    /// A column for each of `all`, holding the combinations with these numbers. The last varies fastest.
    pub fn combinations(all: &[Choices], numbers: std::ops::Range<u64>) -> Vec<Self> {
        let column = |(index, choices): (usize, &Choices)| {
            let stride = Choices::combinations(&all[index + 1..]);
            let picks = numbers.clone().map(|number| number / stride % choices.count());
            match choices {
                Choices::Listed(cells) => {
                    let codes: Vec<i64> = picks.map(|pick| pick as i64).collect();
                    Self { tags: vec![Tag::Pooled; codes.len()], codes, pool: cells.clone() }
                }
                Choices::Steps(_) => picks.map(|pick| choices.nth(pick)).collect(),
            }
        };
        all.iter().enumerate().map(column).collect()
    }

    pub fn get(&self, row: usize) -> Cell {
        self.pooled(row).cloned().unwrap_or_else(|| Cell::Number(self.codes[row].into()))
    }

    /// The cell, unless it is a whole number.
    pub fn pooled(&self, row: usize) -> Option<&Cell> {
        (self.tags[row] != Tag::Whole).then(|| &self.pool[self.codes[row] as usize])
    }

    pub fn is_blank(&self, row: usize) -> bool {
        self.pooled(row) == Some(&Cell::Blank)
    }

    /// The cell as the file has it, without anything filled in.
    pub fn recorded(&self, row: usize) -> Option<Cell> {
        (self.tags[row] != Tag::Filled).then(|| self.get(row)).filter(|cell| !cell.is_empty())
    }

    fn whole_count(&self) -> usize {
        // Summed in bytes, which vector instructions do many at a time.
        let count = |tags: &[Tag]| tags.iter().map(|tag| u8::from(*tag == Tag::Whole)).sum::<u8>();
        self.tags.chunks(128).map(|tags| usize::from(count(tags))).sum()
    }

    pub fn wholes(&self) -> Option<&[i64]> {
        (self.whole_count() == self.len()).then_some(&self.codes)
    }

    /// The few cells that the column holds, and which each row has; none if it has whole numbers.
    pub fn dictionary(&self) -> Option<(&[Cell], &[i64])> {
        (self.whole_count() == 0).then_some((&self.pool, &self.codes))
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn may_hide(&self) -> bool {
        self.pool.iter().any(Cell::is_hidden)
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            codes: rows.iter().map(|row| self.codes[*row]).collect(),
            tags: rows.iter().map(|row| self.tags[*row]).collect(),
            pool: self.pool.clone(),
        }
    }
}

impl FromIterator<Cell> for Column {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut column = Self::default();
        cells.into_iter().for_each(|cell| column.push(cell, false));
        column
    }
}

/// What a reading says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Remarks {
    pub id: Option<String>,
    pub disputed: Option<String>,
    pub note: Option<String>,
    pub by: Option<String>,
    pub link: Option<String>,
}

static NO_REMARKS: Remarks = Remarks { id: None, disputed: None, note: None, by: None, link: None };

#[derive(Clone, Debug)]
pub(crate) struct Batch {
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

    pub(super) fn overwrite(&mut self, index: usize, row: Row) {
        self.set_remarks(index, row.remarks);
        for (column, (cell, filled)) in self.columns.iter_mut().zip(row.cells) {
            (column.tags[index], column.codes[index]) = column.encode(cell, filled);
        }
    }

    pub(super) fn set_remarks(&mut self, row: usize, remarks: Remarks) {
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
