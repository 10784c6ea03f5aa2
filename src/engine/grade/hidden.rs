//! Hidden inputs as draws. Grading, `applies`, `--where` and `fit` all take them from here.

use crate::base::limits::DRAWS;
use crate::columns::{BATCH_ROWS, Column};
use crate::schema::{Cell, Choices, Field};

/// The readings that one reading stands for: one for each combination of its hidden inputs' values.
pub struct InputDraws {
    choices: Vec<Choices>,
    /// The numbers of the combinations that are drawn.
    numbers: Vec<u64>,
}

/// Some of the draws, as a column for every input.
pub struct DrawnInputs<'a> {
    pub numbers: &'a [u64],
    pub columns: Vec<Column>,
}

fn choices_of(fields: &[Field], reading: &[Cell]) -> Vec<Choices> {
    fields.iter().zip(reading).map(|(field, cell)| field.possible(cell)).collect()
}

impl InputDraws {
    /// None where there are more than the limit.
    pub fn among(choices: Vec<Choices>) -> Option<Self> {
        let count = Choices::combinations(&choices);
        (count <= DRAWS).then(|| Self { choices, numbers: (0..count).collect() })
    }

    pub fn of(fields: &[Field], reading: &[Cell]) -> Option<Self> {
        Self::among(choices_of(fields, reading))
    }

    /// The reading with its hidden inputs as the combination of this number has them.
    pub fn settled(fields: &[Field], reading: &[Cell], number: u64) -> Vec<Cell> {
        Choices::combination(&choices_of(fields, reading), number)
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn batches(&self) -> impl Iterator<Item = DrawnInputs<'_>> {
        self.numbers.chunks(BATCH_ROWS).map(|numbers| DrawnInputs {
            numbers,
            columns: Column::combinations(&self.choices, numbers.iter().copied()),
        })
    }

    /// Drops the draws that `test` answers no for.
    pub fn retain(&mut self, test: impl Fn(&DrawnInputs) -> Vec<bool>) {
        let mut passed = self.batches().flat_map(|batch| test(&batch)).collect::<Vec<_>>().into_iter();
        self.numbers.retain(|_| passed.next() == Some(true));
    }

    /// For each input, its value in every draw, or just one value where it has no other.
    pub fn cells(&self) -> Vec<Vec<Cell>> {
        let columns = Column::combinations(&self.choices, self.numbers.iter().copied());
        let cells = |(choices, column): (&Choices, Column)| match choices.count() {
            1 => vec![choices.nth(0)],
            _ => (0..column.len()).map(|draw| column.get(draw)).collect(),
        };
        self.choices.iter().zip(columns).map(cells).collect()
    }
}

/// Tells the rows in which one of these columns holds a hidden value or a bound.
pub fn hiding<'a>(columns: impl IntoIterator<Item = &'a Column>) -> impl Fn(usize) -> bool {
    let columns: Vec<&Column> = columns.into_iter().filter(|column| column.may_hide()).collect();
    move |row| columns.iter().any(|column| column.pooled(row).is_some_and(Cell::is_hidden))
}
