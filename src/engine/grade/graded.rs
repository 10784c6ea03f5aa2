//! The grades and predictions of one batch under one version.

use super::compiled::CompiledFormula;
use super::grades::{Counts, Grade};
use super::input_draws::InputDraws;
use super::likelihood::Likelihood;
use super::set_aside::{Aside, SetAsideRows};
use super::solved::{Allowance, Solved};
use super::surprise::{ERROR_BITS, miss_bits};
use super::target::Target;
use crate::base::no_answer::NoAnswer;
use crate::columns::{Batch, Column};
use crate::formula::{LoadedProgram, Tape, Values};
use crate::number::{Number, NumberModel};
use crate::odds::{EventCounts, MissRate, OddsClaim, Spread};
use crate::schema::{Cell, Schema};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub struct GradedBatch {
    /// Indexed by output, then by row.
    pub grades: Vec<Vec<Grade>>,
    /// For each output, the prediction in each row. Where several values were possible, it is the one that matches best.
    pub(super) predicted: Vec<Values>,
    pub set_aside: SetAsideRows,
    /// This is `None` if the version is a formula that draws nothing, and no input is hidden.
    pub(super) draws: Option<DrawDetails>,
    pub likelihood: Likelihood,
    pub model: NumberModel,
    pub solved: Solved,
}

/// What grading found out about a batch's draws.
pub(super) struct DrawDetails {
    /// For each row, whether it had several outcomes or a hidden input.
    pub has_choice: Vec<bool>,
    /// For each row with hidden inputs, the number of the combination of their values that matched best.
    pub best_combinations: BTreeMap<usize, u64>,
    /// Indexed by output, then by row.
    pub spreads: Vec<Vec<Option<Spread>>>,
    /// The surprise of each value, indexed by output and then by row.
    pub bits: Vec<Vec<f64>>,
    /// Keyed by output and row, for the values that depend both on dice and on something that was not seen.
    pub pooled_claims: BTreeMap<(usize, usize), OddsClaim>,
}

impl DrawDetails {
    pub fn new(outputs: usize, rows: usize) -> Self {
        Self {
            has_choice: vec![false; rows],
            best_combinations: BTreeMap::new(),
            spreads: vec![vec![None; rows]; outputs],
            bits: vec![vec![0.0; rows]; outputs],
            pooled_claims: BTreeMap::new(),
        }
    }
}

impl GradedBatch {
    /// A batch with nothing predicted or graded yet.
    pub(super) fn new(model: NumberModel, aside: SetAsideRows) -> Self {
        Self {
            grades: Vec::new(),
            predicted: Vec::new(),
            set_aside: aside,
            draws: None,
            likelihood: Likelihood::default(),
            model,
            solved: Solved::default(),
        }
    }

    /// Records that the batch was filled in with these values before it was graded, and adds their surprise.
    pub fn with_solved_unknowns(mut self, solved: Solved) -> Self {
        let graded_rows = (0..solved.bits.len()).filter(|row| self.is_row_graded(*row));
        self.likelihood.surprise += graded_rows.map(|row| solved.bits[row]).sum::<f64>();
        for output in &solved.untested_outputs {
            if let Some(Some(counts)) = self.likelihood.event_counts.get_mut(*output) {
                let rows = self.grades[*output].iter().filter(|grade| grade.is_graded()).count();
                *counts = EventCounts::all_left_out(rows as u64);
            }
        }
        Self { solved, ..self }
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for grades in &self.grades {
            counts.add(Counts::of(grades));
        }
        counts
    }

    /// A reading's grade, which is the worst grade among its values.
    pub fn worst(&self, row: usize) -> Grade {
        self.grades.iter().map(|grades| grades[row]).max().unwrap_or_default()
    }

    /// The grade of each reading.
    pub fn worst_grades(&self) -> Cow<'_, [Grade]> {
        match &self.grades[..] {
            [only] => only.into(),
            several => (0..several[0].len()).map(|row| self.worst(row)).collect(),
        }
    }

    fn is_row_graded(&self, row: usize) -> bool {
        self.worst(row).is_graded()
    }

    /// How many of one output's values miss, among these rows.
    pub fn miss_rate(&self, batch: &Batch, output: usize, rows: impl Iterator<Item = usize>) -> MissRate {
        let grades = &self.grades[output];
        let has_tallies = batch.has_tallies();
        let mut values = 0;
        let mut misses = 0;
        for row in rows.filter(|row| grades[*row].is_graded()) {
            let times = if has_tallies { batch.times(row) } else { 1 };
            values += times;
            misses += times * u64::from(grades[row].is_miss());
        }
        MissRate { values: values as f64, misses: misses as f64 }
    }

    /// How many values miss, over all outputs. A row of a tally counts as often as it was seen.
    pub fn misses(&self, batch: &Batch) -> f64 {
        (0..self.grades.len()).map(|output| self.miss_rate(batch, output, 0..batch.len()).misses).sum()
    }

    /// The test of odds counts only values that were possible. This tells it how many others there were.
    pub(super) fn count_misses_for_odds(&mut self, batch: &Batch) {
        let Some(draws) = &self.draws else { return };
        for output in 0..self.likelihood.event_counts.len() {
            if !self.likelihood.has_random_draws(output) {
                continue;
            }
            let was_drawn_or_missed =
                |row: &usize| draws.has_choice[*row] || self.grades[output][*row].is_miss();
            let miss_rate = self.miss_rate(batch, output, (0..batch.len()).filter(was_drawn_or_missed));
            if let Some(counts) = &mut self.likelihood.event_counts[output] {
                counts.miss_rate = miss_rate;
            }
        }
    }

    /// The prediction, or why there is no answer. The result is `None` if the reading is skipped or left out.
    pub fn predicted(&self, output: usize, row: usize) -> Option<Result<Number, NoAnswer>> {
        match self.set_aside.0.get(&row) {
            None => Some(self.predicted[output].get(row)),
            Some(Aside::Undecided(cause) | Aside::Refused(cause)) => Some(Err(cause.clone())),
            Some(_) => None,
        }
    }

    /// The prediction as a report shows it, which is as a text if a text was seen.
    pub fn predicted_cell(&self, batch: &Batch, output: usize, row: usize) -> Option<Cell> {
        let predicted = self.predicted(output, row)?.ok()?;
        Some(match batch.observed()[output].get(row) {
            Cell::Text(_) => Cell::Text(self.likelihood.vocabulary.text_of(&predicted).unwrap_or_default()),
            _ => Cell::Number(predicted),
        })
    }

    /// Which values were possible, or `None` if nothing was drawn.
    pub fn spread(&self, output: usize, row: usize) -> Option<&Spread> {
        self.draws.as_ref()?.spreads[output][row].as_ref()
    }

    pub fn spreads(&self) -> impl Iterator<Item = &Spread> {
        self.draws.iter().flat_map(|draws| draws.spreads.iter().flatten().flatten())
    }

    /// How much the version claims about the odds of a value that has a spread.
    pub fn claim(&self, output: usize, row: usize) -> OddsClaim {
        match self.draws.as_ref().and_then(|draws| draws.pooled_claims.get(&(output, row))) {
            Some(claim) => *claim,
            None if self.likelihood.has_random_draws(output) => OddsClaim::AllOdds,
            None => OddsClaim::NoOdds,
        }
    }

    /// What the readings allow for this reading's unknowns, or `None` if it is not graded or is in no group.
    pub fn allowance(&self, row: usize) -> Option<Allowance> {
        let allowance = self.solved.allowances.get(row).copied().flatten()?;
        self.is_row_graded(row).then_some(allowance)
    }

    /// The surprise of one value, as if it was seen once.
    pub fn bits(&self, batch: &Batch, output: usize, row: usize) -> f64 {
        match (self.grades[output][row], &self.draws) {
            (Grade::Unseen | Grade::Skipped, _) => 0.0,
            (Grade::Error, _) => ERROR_BITS,
            (_, Some(draws)) => draws.bits[output][row],
            (Grade::Exact | Grade::Unchanged, None) => 0.0,
            (Grade::Lenient | Grade::Failed, None) => {
                let target = Target::new(&batch.observed()[output].get(row), self.model);
                target.map_or(0.0, |target| miss_bits(&target, self.predicted[output].get(row).ok().as_ref()))
            }
        }
    }

    /// The surprise of a whole row: that of its values, as often as they were seen, and its share for the unknowns.
    pub fn surprise(&self, batch: &Batch, row: usize) -> f64 {
        let of_values: f64 = (0..self.grades.len()).map(|output| self.bits(batch, output, row)).sum();
        let of_unknowns = match self.solved.bits.get(row) {
            Some(bits) if self.is_row_graded(row) => *bits,
            _ => 0.0,
        };
        batch.times(row) as f64 * of_values + of_unknowns
    }

    /// The choices of the draws under which the formula, or a traced copy of it, gives the row's predictions.
    pub fn tape(&self, formula: &CompiledFormula, batch: &Batch, row: usize) -> Tape {
        if !formula.program.block.draws() {
            return Tape::default();
        }
        let mut predicted = Vec::new();
        for (output, observed) in batch.observed().iter().enumerate() {
            predicted.push(if observed.is_blank(row) { None } else { self.predicted(output, row) });
        }
        formula.tape_to(&self.settled_inputs(formula.program.schema(), batch, row), &predicted)
    }

    /// The reading's inputs, with its unknowns filled in and each hidden input set to the value that matched best.
    pub fn settled_inputs(&self, schema: &Schema, batch: &Batch, row: usize) -> Vec<Cell> {
        let mut cells = batch.input_cells(row);
        for (input, column) in &self.solved.columns {
            cells[*input] = column.get(row);
        }
        let best_combination = self.draws.as_ref().and_then(|draws| draws.best_combinations.get(&row));
        InputDraws::combination(&schema.inputs, &cells, best_combination.copied().unwrap_or(0))
    }

    /// The name and the best-matching value of everything that was not seen: the unknowns, then the hidden inputs, and
    /// then the formula's draws.
    pub fn hidden_values(
        &self,
        formula: Option<&CompiledFormula>,
        schema: &Schema,
        batch: &Batch,
        row: usize,
    ) -> Vec<(String, Cell)> {
        let mut values = Vec::new();
        for (input, column) in &self.solved.columns {
            if !column.is_blank(row) && self.is_row_graded(row) {
                values.push((schema.inputs[*input].name.clone(), column.get(row)));
            }
        }
        if !self.draws.as_ref().is_some_and(|draws| draws.has_choice[row]) {
            return values;
        }
        let inputs = self.settled_inputs(schema, batch, row);
        for (input, cell) in inputs.iter().enumerate() {
            if batch.inputs()[input].get(row).is_hidden() {
                values.push((schema.inputs[input].name.clone(), cell.clone()));
            }
        }
        if let Some(formula) = formula
            && formula.program.block.draws()
        {
            let tape = self.tape(formula, batch, row);
            values.extend(
                LoadedProgram::new(&formula.program, &Column::of_reading(&inputs), 1).drawn(0, &tape),
            );
        }
        values
    }
}
