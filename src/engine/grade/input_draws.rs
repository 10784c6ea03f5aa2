//! Hidden inputs as draws: a reading with `STR` of `30..33` stands for four readings. Grading, `applies`, `--where` and
//! `fit` all get those readings from here.

use crate::base::limits::MAX_DRAWS;
use crate::columns::{BATCH_ROWS, Column};
use crate::schema::{Cell, Choices, Field};

/// The readings that one reading stands for: one for each combination of its hidden inputs' values.
pub struct InputDraws {
    /// The possible values of each input.
    choices: Vec<Choices>,
    /// The combinations that are drawn, numbered as by [`Choices::combination`].
    numbers: Vec<u64>,
}

/// One batch of the draws, with a column for every input and a row for each draw.
pub struct DrawnInputs<'a> {
    /// The number of each row's combination.
    pub numbers: &'a [u64],
    pub columns: Vec<Column>,
}

fn choices_of(fields: &[Field], reading: &[Cell]) -> Vec<Choices> {
    fields.iter().zip(reading).map(|(field, cell)| field.possible_values(cell)).collect()
}

impl InputDraws {
    /// Every combination of these choices, or `None` if that is over the limit.
    pub(super) fn from_choices(choices: Vec<Choices>) -> Option<Self> {
        let count = Choices::combinations(&choices);
        (count <= MAX_DRAWS).then(|| Self { choices, numbers: (0..count).collect() })
    }

    pub(super) fn of_reading(fields: &[Field], reading: &[Cell]) -> Option<Self> {
        Self::from_choices(choices_of(fields, reading))
    }

    /// The reading with its hidden inputs set to the combination that has this number.
    pub(super) fn combination(fields: &[Field], reading: &[Cell], number: u64) -> Vec<Cell> {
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

    /// Keeps only the draws that pass the test. It is given a batch of them, and answers for each.
    pub(super) fn retain(&mut self, test: impl Fn(&DrawnInputs) -> Vec<bool>) {
        let answers: Vec<bool> = self.batches().flat_map(|batch| test(&batch)).collect();
        let passing = self.numbers.iter().zip(answers).filter(|(_, passes)| *passes);
        self.numbers = passing.map(|(number, _)| *number).collect();
    }

    /// For each input, its value in every draw, or a single value if the input can take no other.
    pub fn cells(&self) -> Vec<Vec<Cell>> {
        let columns = Column::combinations(&self.choices, self.numbers.iter().copied());
        let cells = |(choices, column): (&Choices, Column)| match choices.count() {
            1 => vec![choices.nth(0)],
            _ => (0..column.len()).map(|draw| column.get(draw)).collect(),
        };
        self.choices.iter().zip(columns).map(cells).collect()
    }
}
