//! One input or output of many readings.

use crate::schema::{Cell, Choices};

/// How a row's cell is stored in a [`Column`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// The cell is a whole number, and the row's code is that number.
    Whole,
    /// The row's code is the cell's index in the pool.
    Pooled,
    /// As `Pooled`, but the cell is not from the file. It was filled in by a default, a lookup or a fact about the set.
    Filled,
}

/// A cell for each row. Most cells are whole numbers, which are stored directly. The others are kept in a pool.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// For each row, a whole number or an index into the pool. The row's tag says which.
    pub codes: Vec<i64>,
    pub tags: Vec<Tag>,
    /// Several rows may share one of these cells.
    pub pool: Vec<Cell>,
}

impl Column {
    /// Turns one reading into columns of one row each.
    pub fn of_reading(cells: &[Cell]) -> Vec<Self> {
        cells.iter().map(|cell| Self::from_iter([cell.clone()])).collect()
    }

    /// Turns readings of `width` cells each into that many columns.
    pub fn of_readings(readings: &[Vec<Cell>], width: usize) -> Vec<Self> {
        (0..width).map(|column| readings.iter().map(|cells| cells[column].clone()).collect()).collect()
    }

    /// A column for each list of choices, with a row for each of these combinations. They are numbered as by
    /// [`Choices::combination`].
    pub fn combinations(choice_lists: &[Choices], numbers: impl Iterator<Item = u64> + Clone) -> Vec<Self> {
        let mut columns = Vec::with_capacity(choice_lists.len());
        for (index, choices) in choice_lists.iter().enumerate() {
            let stride = Choices::combinations(&choice_lists[index + 1..]);
            let positions = numbers.clone().map(|number| number / stride % choices.count());
            columns.push(match choices {
                Choices::Listed(cells) => {
                    let codes: Vec<i64> = positions.map(|position| position as i64).collect();
                    Self { tags: vec![Tag::Pooled; codes.len()], codes, pool: cells.clone() }
                }
                Choices::Steps(_) => positions.map(|position| choices.nth(position)).collect(),
            });
        }
        columns
    }

    /// The tag and the code that stand for this cell. It is added to the pool if need be, but no row is added.
    pub fn encode(&mut self, cell: Cell, is_filled: bool) -> (Tag, i64) {
        if !is_filled
            && let Cell::Number(number) = &cell
            && let Some(whole) = number.to_i64()
        {
            return (Tag::Whole, whole);
        }
        if self.pool.last() != Some(&cell) {
            self.pool.push(cell);
        }
        let tag = if is_filled { Tag::Filled } else { Tag::Pooled };
        (tag, self.pool.len() as i64 - 1)
    }

    pub(super) fn push(&mut self, cell: Cell, is_filled: bool) {
        let (tag, code) = self.encode(cell, is_filled);
        self.tags.push(tag);
        self.codes.push(code);
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn get(&self, row: usize) -> Cell {
        match self.pooled(row) {
            Some(cell) => cell.clone(),
            None => Cell::Number(self.codes[row].into()),
        }
    }

    /// The row's cell, unless it is stored as a whole number.
    pub(crate) fn pooled(&self, row: usize) -> Option<&Cell> {
        (self.tags[row] != Tag::Whole).then(|| &self.pool[self.codes[row] as usize])
    }

    pub fn is_blank(&self, row: usize) -> bool {
        self.pooled(row) == Some(&Cell::Blank)
    }

    /// The row's cell as the file has it. That is `None` if the cell is empty, or was filled in.
    pub fn as_in_file(&self, row: usize) -> Option<Cell> {
        if self.tags[row] == Tag::Filled {
            return None;
        }
        let cell = self.get(row);
        if cell.is_empty() { None } else { Some(cell) }
    }

    /// The value of each row, if every row is stored as a whole number.
    pub fn wholes(&self) -> Option<&[i64]> {
        (count_equal(&self.tags, Tag::Whole) == self.len()).then_some(&self.codes)
    }

    /// The pool and each row's index into it, if no row is stored as a whole number.
    pub fn dictionary(&self) -> Option<(&[Cell], &[i64])> {
        (count_equal(&self.tags, Tag::Whole) == 0).then_some((&self.pool, &self.codes))
    }

    /// Whether some row may hold a range, a bound or `?`. Only the pool is looked at, so a no is certain and a yes is not.
    pub(crate) fn may_have_hidden_cells(&self) -> bool {
        self.pool.iter().any(Cell::is_hidden)
    }

    /// A column of only these rows.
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
        let is_filled = false;
        let mut column = Self::default();
        for cell in cells {
            column.push(cell, is_filled);
        }
        column
    }
}

/// Makes a quick test of whether a row holds a range, a bound or `?` in one of these columns.
pub fn hidden_cell_test<'a>(columns: impl IntoIterator<Item = &'a Column>) -> impl Fn(usize) -> bool {
    let columns: Vec<&Column> = columns.into_iter().filter(|column| column.may_have_hidden_cells()).collect();
    move |row| columns.iter().any(|column| column.pooled(row).is_some_and(Cell::is_hidden))
}

/// How many of the items equal `wanted`. This is fast for items of one byte, such as tags and grades.
#[inline]
pub fn count_equal<T: Copy + PartialEq>(items: &[T], wanted: T) -> usize {
    // Vector instructions add many bytes at a time, and the count for a chunk of this size fits in a byte.
    const CHUNK: usize = 128;
    let count_in_chunk = |chunk: &[T]| chunk.iter().map(|item| u8::from(*item == wanted)).sum::<u8>();
    items.chunks(CHUNK).map(|chunk| usize::from(count_in_chunk(chunk))).sum()
}
