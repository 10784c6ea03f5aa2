//! The grades and predictions of one batch under one version.

use super::compiled::Compiled;
use super::grades::{Counts, Grade};
use super::hidden::InputDraws;
use super::nearest::Hidden;
use super::selection::{Aside, Selection};
use crate::base::no_answer::NoAnswer;
use crate::columns::{Batch, Column};
use crate::formula::{Loaded, Values};
use crate::number::{Model, Number};
use crate::schema::{Cell, Schema};
use std::collections::BTreeMap;

pub(crate) struct Graded {
    /// By output, then row.
    pub grades: Vec<Vec<Grade>>,
    pub(super) predicted: Vec<Values>,
    pub aside: Selection,
    pub hidden: BTreeMap<usize, Hidden>,
    pub model: Model,
}

impl Graded {
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.grades.iter().for_each(|grades| counts.add(Counts::of(grades)));
        counts
    }

    pub fn worst(&self, row: usize) -> Grade {
        self.grades.iter().map(|grades| grades[row]).max().unwrap_or_default()
    }

    /// `worst` for every row.
    pub fn worst_grades(&self) -> std::borrow::Cow<'_, [Grade]> {
        match &self.grades[..] {
            [only] => only.into(),
            several => (0..several[0].len()).map(|row| self.worst(row)).collect(),
        }
    }

    /// None where the reading is skipped.
    pub fn predicted(&self, output: usize, row: usize) -> Option<Result<Number, NoAnswer>> {
        match self.aside.0.get(&row) {
            None => Some(self.predicted[output].get(row)),
            Some(Aside::Undecided(cause) | Aside::Refused(cause)) => Some(Err(cause.clone())),
            Some(_) => None,
        }
    }

    /// The reading's inputs, with each hidden one as the value that matched best.
    pub fn settled_inputs(&self, schema: &Schema, batch: &Batch, row: usize) -> Vec<Cell> {
        let combination = self.hidden.get(&row).map_or(0, |hidden| hidden.combination);
        InputDraws::settled(&schema.inputs, &batch.input_cells(row), combination)
    }

    /// The hidden inputs and the formula's draws, as they matched best.
    pub fn hidden_values(
        &self,
        formula: Option<&Compiled>,
        schema: &Schema,
        batch: &Batch,
        row: usize,
    ) -> Vec<(String, Cell)> {
        let Some(hidden) = self.hidden.get(&row) else { return Vec::new() };
        let settled = self.settled_inputs(schema, batch, row);
        let was_hidden = |index: &usize| batch.inputs()[*index].get(row).is_hidden();
        let mut values: Vec<_> = (0..settled.len())
            .filter(was_hidden)
            .map(|i| (schema.inputs[i].name.clone(), settled[i].clone()))
            .collect();
        if let Some(program) = formula.map(|compiled| &compiled.program).filter(|program| program.block.draws)
        {
            values.extend(Loaded::new(program, &Column::of_reading(&settled), 1).drawn(0, &hidden.tape));
        }
        values
    }
}
