//! The grades and predictions of one batch under one version.

use super::compiled::Compiled;
use super::grades::{Counts, Grade};
use super::hidden::InputDraws;
use super::likelihood::Likelihood;
use super::selection::{Aside, Selection};
use super::surprise::{ERROR_BITS, miss_bits};
use super::target::Target;
use crate::base::no_answer::NoAnswer;
use crate::columns::{Batch, Column};
use crate::formula::{Loaded, Tape, Values};
use crate::number::{Model, Number};
use crate::odds::{Claim, EventCounts, MissRate, Spread};
use crate::schema::{Cell, Schema};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub struct Graded {
    /// By output, then row.
    pub grades: Vec<Vec<Grade>>,
    pub(super) predicted: Vec<Values>,
    pub aside: Selection,
    /// None where nothing could be drawn.
    pub(super) drawn: Option<Drawn>,
    pub likelihood: Likelihood,
    pub model: Model,
    pub solved: Solved,
}

/// The values of a version's unknowns in the rows of one batch.
#[derive(Clone, Default)]
pub struct Solved {
    /// Each with the input that it fills.
    pub columns: Vec<(usize, Column)>,
    /// For each row, its share of the bits that it takes to tell its groups' values.
    pub bits: Vec<f64>,
    /// The outputs whose odds depend on values that are too loosely known.
    pub untested_outputs: Vec<usize>,
    /// For each row, where the values were solved for snapshots. None for a row that is in no group.
    pub allowances: Vec<Option<Allowance>>,
}

/// What the readings allow for the unknowns of one reading's groups.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub combinations: u64,
    /// Tells apart as many combinations of other values.
    pub values_digest: u32,
    /// Tells apart groups with other keys, or with more or fewer values declared.
    pub groups_digest: u32,
    /// How many readings the groups were solved from, with those of the groups that they are linked to.
    pub readings: u64,
    /// The reading's share of the bits that it takes to tell the values.
    pub bits: f64,
}

impl Solved {
    pub fn fill(&self, columns: &mut [Column]) {
        for (input, column) in &self.columns {
            columns[*input] = column.clone();
        }
    }

    pub fn filled<'a>(&self, batch: &'a Batch) -> Cow<'a, Batch> {
        let mut batch = Cow::Borrowed(batch);
        if !self.columns.is_empty() {
            self.fill(&mut batch.to_mut().columns);
        }
        batch
    }
}

/// What there is to say of a batch's draws.
pub(super) struct Drawn {
    /// For each row, whether it had several draws or a hidden input.
    pub rows: Vec<bool>,
    /// For each row with hidden inputs, the number of the combination that matched best.
    pub combinations: BTreeMap<usize, u64>,
    /// By output, then row.
    pub spreads: Vec<Vec<Option<Spread>>>,
    pub bits: Vec<Vec<f64>>,
    /// By output and row, for the values that depend both on dice and on something that was not seen.
    pub mixed_claims: BTreeMap<(usize, usize), Claim>,
}

impl Drawn {
    pub fn new(outputs: usize, rows: usize) -> Self {
        Self {
            rows: vec![false; rows],
            combinations: BTreeMap::new(),
            spreads: vec![vec![None; rows]; outputs],
            bits: vec![vec![0.0; rows]; outputs],
            mixed_claims: BTreeMap::new(),
        }
    }
}

impl Graded {
    /// For the grades of a batch that was filled in with these values.
    pub fn under(mut self, solved: Solved) -> Self {
        let counted = solved.bits.iter().enumerate().filter(|(row, _)| self.worst(*row) > Grade::Skipped);
        self.likelihood.surprise += counted.map(|(_, bits)| bits).sum::<f64>();
        for output in &solved.untested_outputs {
            if let Some(Some(evidence)) = self.likelihood.evidence.get_mut(*output) {
                *evidence = EventCounts::leaving_out(
                    self.grades[*output].iter().filter(|grade| **grade > Grade::Skipped).count() as u64,
                );
            }
        }
        Self { solved, ..self }
    }

    /// Of one output, among these rows.
    pub fn miss_rate(&self, batch: &Batch, output: usize, rows: impl Iterator<Item = usize>) -> MissRate {
        let grades = &self.grades[output];
        let has_tallies = batch.has_tallies();
        let mut values = 0;
        let mut misses = 0;
        for row in rows.filter(|row| grades[*row] > Grade::Skipped) {
            let times = if has_tallies { batch.times(row) } else { 1 };
            values += times;
            misses += times * u64::from(grades[row].is_miss());
        }
        MissRate { values: values as f64, misses: misses as f64 }
    }

    /// Of all outputs. A row of a tally counts as often as it was seen.
    pub fn misses(&self, batch: &Batch) -> f64 {
        (0..self.grades.len()).map(|output| self.miss_rate(batch, output, 0..batch.len()).misses).sum()
    }

    /// Tells the test of odds how many values it never saw, since they were not possible.
    pub(super) fn count_misses_for_odds(&mut self, batch: &Batch) {
        let Some(drawn) = &self.drawn else { return };
        for output in 0..self.likelihood.evidence.len() {
            if self.likelihood.evidence[output].is_none() {
                continue;
            }
            let counts = |row: &usize| drawn.rows[*row] || self.grades[output][*row].is_miss();
            let rate = self.miss_rate(batch, output, (0..batch.len()).filter(counts));
            if let Some(evidence) = &mut self.likelihood.evidence[output] {
                evidence.miss_rate = rate;
            }
        }
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.grades.iter().for_each(|grades| counts.add(Counts::of(grades)));
        counts
    }

    pub fn worst(&self, row: usize) -> Grade {
        self.grades.iter().map(|grades| grades[row]).max().unwrap_or_default()
    }

    /// `worst` for every row.
    pub fn worst_grades(&self) -> Cow<'_, [Grade]> {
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

    /// The prediction as a report shows it, for a value that was seen; none where there is none.
    pub fn predicted_cell(&self, batch: &Batch, output: usize, row: usize) -> Option<Cell> {
        Some(
            self.likelihood
                .vocabulary
                .like(&batch.observed()[output].get(row), self.predicted(output, row)?.ok()?),
        )
    }

    /// What else was possible; none where nothing was drawn.
    pub fn spread(&self, output: usize, row: usize) -> Option<&Spread> {
        self.drawn.as_ref()?.spreads[output][row].as_ref()
    }

    /// For a value that has a spread.
    pub fn claim(&self, output: usize, row: usize) -> Claim {
        let mixed = self.drawn.as_ref().and_then(|drawn| drawn.mixed_claims.get(&(output, row)));
        let throws_dice = self.likelihood.evidence.get(output).is_some_and(Option::is_some);
        mixed.copied().unwrap_or(if throws_dice { Claim::Whole } else { Claim::Nothing })
    }

    /// None for a reading that is set aside or in no group.
    pub fn allowance(&self, row: usize) -> Option<Allowance> {
        let allowance = (*self.solved.allowances.get(row)?)?;
        (self.worst(row) > Grade::Skipped).then_some(allowance)
    }

    pub fn spreads(&self) -> impl Iterator<Item = &Spread> {
        self.drawn.iter().flat_map(|drawn| drawn.spreads.iter().flatten().flatten())
    }

    /// The surprise of one value, seen once.
    pub fn bits(&self, batch: &Batch, output: usize, row: usize) -> f64 {
        match (self.grades[output][row], &self.drawn) {
            (Grade::Unseen | Grade::Skipped, _) => 0.0,
            (Grade::Error, _) => ERROR_BITS,
            (_, Some(drawn)) => drawn.bits[output][row],
            (Grade::Exact | Grade::Unchanged, None) => 0.0,
            (Grade::Lenient | Grade::Failed, None) => {
                let target = Target::new(&batch.observed()[output].get(row), self.model);
                target.map_or(0.0, |target| miss_bits(&target, self.predicted[output].get(row).ok().as_ref()))
            }
        }
    }

    /// Of all a row's values, as many times as it stands for.
    pub fn surprise(&self, batch: &Batch, row: usize) -> f64 {
        let for_unknowns =
            if self.worst(row) > Grade::Skipped { self.solved.bits.get(row).copied() } else { None };
        batch.times(row) as f64
            * (0..self.grades.len()).map(|output| self.bits(batch, output, row)).sum::<f64>()
            + for_unknowns.unwrap_or(0.0)
    }

    /// The choices under which the formula, or a traced copy of it, gives the row's predictions.
    pub fn tape(&self, formula: &Compiled, batch: &Batch, row: usize) -> Tape {
        if !formula.program.block.draws() {
            return Tape::default();
        }
        let predicted = |(output, observed): (usize, &Column)| {
            self.predicted(output, row).filter(|_| !observed.is_blank(row))
        };
        let predicted: Vec<_> = batch.observed().iter().enumerate().map(predicted).collect();
        formula.tape_to(&self.settled_inputs(formula.program.schema(), batch, row), &predicted)
    }

    /// The reading's inputs, with each hidden one as the value that matched best.
    pub fn settled_inputs(&self, schema: &Schema, batch: &Batch, row: usize) -> Vec<Cell> {
        let combination =
            self.drawn.as_ref().and_then(|drawn| drawn.combinations.get(&row).copied()).unwrap_or(0);
        let mut cells = batch.input_cells(row);
        for (input, column) in &self.solved.columns {
            cells[*input] = column.get(row);
        }
        InputDraws::settled(&schema.inputs, &cells, combination)
    }

    /// The unknowns, the hidden inputs and the formula's draws, as they matched best.
    pub fn hidden_values(
        &self,
        formula: Option<&Compiled>,
        schema: &Schema,
        batch: &Batch,
        row: usize,
    ) -> Vec<(String, Cell)> {
        let named = |(input, column): &(usize, Column)| (schema.inputs[*input].name.clone(), column.get(row));
        let mut values: Vec<_> = self
            .solved
            .columns
            .iter()
            .map(named)
            .filter(|(_, cell)| *cell != Cell::Blank && self.worst(row) > Grade::Skipped)
            .collect();
        if self.drawn.as_ref().is_none_or(|drawn| !drawn.rows[row]) {
            return values;
        }
        let settled = self.settled_inputs(schema, batch, row);
        let was_hidden = |index: &usize| batch.inputs()[*index].get(row).is_hidden();
        values.extend(
            (0..settled.len())
                .filter(was_hidden)
                .map(|i| (schema.inputs[i].name.clone(), settled[i].clone())),
        );
        if let Some(formula) = formula.filter(|formula| formula.program.block.draws()) {
            let tape = self.tape(formula, batch, row);
            values.extend(Loaded::new(&formula.program, &Column::of_reading(&settled), 1).drawn(0, &tape));
        }
        values
    }
}
