//! A version over every combination of some inputs.

use super::conditions::{Demand, Holds, Requirement};
use super::possible::{Possible, Predictor, applicable};
use super::queries::Query;
use super::ranges::Assignments;
use crate::versions::ReadyVersion;
use engine::base::limits::{COMBINATIONS, TOO_MANY_COMBINATIONS};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::source::Source;
use engine::base::wording::{joined, listed};
use engine::columns::{BATCH_ROWS, Column};
use engine::schema::{Cell, Choices, Field, Schema};
use std::sync::Arc;

/// One combination that meets the condition.
pub struct Answer {
    pub number: u64,
    pub inputs: Vec<Cell>,
    /// For each of `Calculator::results`.
    pub outputs: Vec<Possible>,
}

pub struct Calculator<'a> {
    pub version: &'a ReadyVersion,
    pub schema: &'a Arc<Schema>,
    pub assignments: &'a Assignments,
    tests: Vec<Requirement>,
    shown: Vec<Query>,
    pub count: u64,
}

/// The combinations that a run passed over.
#[derive(Default)]
pub struct PassedOver {
    /// Those for which the condition had no answer: how many, and the first cause.
    pub unanswered: Option<(u64, NoAnswer)>,
    /// How many the version's `applies` leaves out.
    pub not_applicable: u64,
}

impl PassedOver {
    fn admits(&mut self, verdict: Result<bool, NoAnswer>) -> bool {
        verdict.unwrap_or_else(|cause| {
            self.unanswered.get_or_insert((0, cause)).0 += 1;
            false
        })
    }
}

impl<'a> Calculator<'a> {
    pub fn new(
        version: &'a ReadyVersion,
        schema: &'a Arc<Schema>,
        assignments: &'a Assignments,
        demands: &[Demand],
        shown: &[Arc<Source>],
    ) -> Result<Self, Problems> {
        let count = Choices::combinations(&assignments.range_choices());
        if count > COMBINATIONS {
            return Err(Problem::new(TOO_MANY_COMBINATIONS).help("narrow one, or give it a step").into());
        }
        let tests = demands
            .iter()
            .map(|demand| Requirement::new(demand, version, schema))
            .collect::<Result<_, _>>()?;
        let mut calculator = Self { version, schema, assignments, tests, shown: Vec::new(), count };
        for source in shown {
            if calculator.results().iter().all(|field| field.name != source.text.trim()) {
                calculator.shown.push(Query::new(version.formula_for("--show")?, source.clone(), None)?);
            }
        }
        Ok(calculator)
    }

    /// The outputs, and then what else is shown.
    pub fn results(&self) -> Vec<&Field> {
        let outputs = self.schema.outputs.iter().map(|output| &output.field);
        outputs.chain(self.shown.iter().map(|shown| &shown.field)).collect()
    }

    /// Whether some result may come from `chance` or `mean`.
    pub fn works_out_chances(&self) -> bool {
        let programs = self.version.compiled().map(|compiled| &compiled.program).into_iter();
        programs
            .chain(self.shown.iter().map(|shown| &shown.program))
            .any(|program| program.tree.draws_afresh())
    }

    /// Refuses to go on without a required input that the condition, or also the outputs, would read.
    pub fn require_inputs(&self, for_outputs: bool) -> Result<(), Problem> {
        let reading = self.assignments.first_reading()?;
        // With one combination that the version does not apply to, nothing is worked out.
        if self.count == 1 && applicable(self.version, &Column::of_reading(&reading), 1).is_empty() {
            return Ok(());
        }
        let is_read = |input: usize| {
            let mut questions = self
                .tests
                .iter()
                .filter_map(Requirement::program)
                .chain(self.shown.iter().map(|shown| &shown.program));
            questions.any(|program| program.reads(input))
                || self.version.compiled().is_none_or(|compiled| for_outputs && compiled.program.reads(input))
        };
        let inputs = self.schema.inputs.iter().enumerate();
        let missing: Vec<&str> = inputs
            .filter(|(index, input)| reading[*index] == Cell::Blank && !input.optional && is_read(*index))
            .map(|(_, input)| &*input.name)
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let problem = Problem::new(format!(
            "a value is needed for {}",
            listed(missing.iter().map(|name| format!("`{name}`")), "and")
        ));
        Err(problem.help(format!("add {}", joined(missing.iter().map(|name| format!("{name}=...")), " "))))
    }

    pub fn has_condition(&self) -> bool {
        !self.tests.is_empty()
    }

    /// Whether a condition that must hold on every draw has several to hold on.
    pub fn demands_every_draw(&self) -> bool {
        let strict = self.tests.iter().filter(|test| test.holds == Holds::OnEveryDraw);
        strict.filter_map(Requirement::program).any(|program| program.block.draws())
    }

    fn batches(&self) -> impl Iterator<Item = Result<(Vec<Column>, usize), Problem>> {
        (0..self.count).step_by(BATCH_ROWS).map(|first| {
            let numbers = first..self.count.min(first + BATCH_ROWS as u64);
            Ok((self.assignments.columns(numbers.clone())?, numbers.count()))
        })
    }

    /// Visits the combinations that meet the condition, in order, for as long as `visit` says to go on.
    /// Without `with_values` an answer holds only its number.
    pub fn run(
        &self,
        with_values: bool,
        progress: &Progress,
        visit: &mut dyn FnMut(Answer) -> bool,
    ) -> Result<PassedOver, Problem> {
        let predictor = Predictor::new(self.version, self.schema, self.batches())?;
        let (mut passed_over, tests_outputs) =
            (PassedOver::default(), self.tests.iter().any(|test| test.program().is_none()));
        progress.expect(self.count);
        for (number, batch) in self.batches().enumerate() {
            let (columns, count) = batch?;
            let mut rows = applicable(self.version, &columns, count);
            passed_over.not_applicable += (count - rows.len()) as u64;
            let mut outputs =
                if tests_outputs { predictor.possible(number, &columns, count, &rows)? } else { Vec::new() };
            for test in &self.tests {
                let mut verdicts = test.verdicts((&columns, count), &rows, &outputs)?.into_iter();
                rows.retain(|_| verdicts.next().is_some_and(|verdict| passed_over.admits(verdict)));
            }
            if with_values && !tests_outputs {
                outputs = predictor.possible(number, &columns, count, &rows)?;
            }
            for shown in self.shown.iter().filter(|_| with_values) {
                for (own, answer) in outputs.iter_mut().zip(shown.answers(&columns, count, &rows)?) {
                    own.extend(answer);
                }
            }
            for row in rows {
                let mut answer = Answer {
                    number: (number * BATCH_ROWS + row) as u64,
                    inputs: Vec::new(),
                    outputs: Vec::new(),
                };
                if with_values {
                    answer.inputs = columns.iter().map(|column| column.get(row)).collect();
                    answer.outputs = std::mem::take(&mut outputs[row]);
                }
                if !visit(answer) {
                    return Ok(passed_over);
                }
            }
            progress.advance(count as u64);
        }
        Ok(passed_over)
    }
}
