//! One input or output of many readings.

use crate::schema::{Cell, Choices};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// The code is the value.
    Whole,
    /// The code is an index into the pool.
    Pooled,
    /// Pooled, and not from the file: a default, a lookup or a fact about the set.
    Filled,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub codes: Vec<i64>,
    pub tags: Vec<Tag>,
    pub pool: Vec<Cell>,
}

impl Column {
    pub fn encode(&mut self, cell: Cell, filled: bool) -> (Tag, i64) {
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

    pub(super) fn push(&mut self, cell: Cell, filled: bool) {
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
    pub fn combinations(all: &[Choices], numbers: impl Iterator<Item = u64> + Clone) -> Vec<Self> {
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
        for cell in cells {
            column.push(cell, false);
        }
        column
    }
}
