//! Runs a version over every combination of the values that its inputs were given.

use super::assignments::Assignments;
use super::conditions::{CompiledCondition, Demand, Holds};
use super::prediction::Possible;
use super::predictor::{Predictor, applicable};
use super::query::Query;
use crate::versions::ReadyVersion;
use engine::base::limits::{MAX_COMBINATIONS, TOO_MANY_COMBINATIONS};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::source::Source;
use engine::base::wording::{joined, listed};
use engine::columns::{BATCH_ROWS, Column};
use engine::formula::Program;
use engine::schema::{Cell, Choices, Field, Schema};
use std::sync::Arc;

/// One combination of inputs that meets the conditions.
pub struct Answer {
    /// The combination's position among all those that are tried, from 0.
    pub number: u64,
    pub inputs: Vec<Cell>,
    /// One for each of [`Calculator::results`].
    pub outputs: Vec<Possible>,
}

/// The combinations for which a run could not tell whether they meet the conditions.
#[derive(Default)]
pub struct PassedOver {
    /// For those where a condition had no answer: how many there were, and the first cause.
    pub unanswered: Option<(u64, NoAnswer)>,
    /// How many the version's `applies` leaves out.
    pub not_applicable: u64,
}

impl PassedOver {
    /// Whether a combination meets a condition. If the condition has no answer, it does not, and is counted here.
    fn is_met(&mut self, verdict: Result<bool, NoAnswer>) -> bool {
        verdict.unwrap_or_else(|cause| {
            let (count, _) = self.unanswered.get_or_insert((0, cause));
            *count += 1;
            false
        })
    }
}

pub struct Calculator<'a> {
    pub version: &'a ReadyVersion,
    pub schema: &'a Arc<Schema>,
    pub assignments: &'a Assignments,
    conditions: Vec<CompiledCondition>,
    /// The expressions of `--show`.
    shown: Vec<Query>,
    /// How many combinations there are to try.
    pub count: u64,
}

impl<'a> Calculator<'a> {
    pub fn new(
        version: &'a ReadyVersion,
        schema: &'a Arc<Schema>,
        assignments: &'a Assignments,
        conditions: &[Demand],
        shown: &[Arc<Source>],
    ) -> Result<Self, Problems> {
        let count = Choices::combinations(&assignments.range_choices());
        if count > MAX_COMBINATIONS {
            return Err(Problem::new(TOO_MANY_COMBINATIONS)
                .help("make a range shorter, or give it a larger step, as in STR=1..1000 step 10")
                .into());
        }
        let conditions = conditions
            .iter()
            .map(|condition| CompiledCondition::new(condition, version, schema))
            .collect::<Result<_, _>>()?;
        let mut calculator = Self { version, schema, assignments, conditions, shown: Vec::new(), count };
        for source in shown {
            let is_shown_already = calculator.results().iter().any(|field| field.name == source.text.trim());
            if !is_shown_already {
                calculator.shown.push(Query::new(version.formula_for("--show")?, source.clone(), None)?);
            }
        }
        Ok(calculator)
    }

    /// The outputs, and then the expressions of `--show`.
    pub fn results(&self) -> Vec<&Field> {
        let outputs = self.schema.outputs.iter().map(|output| &output.field);
        outputs.chain(self.shown.iter().map(|query| &query.field)).collect()
    }

    fn shown_programs(&self) -> impl Iterator<Item = &Program> {
        self.shown.iter().map(|query| &query.program)
    }

    /// Whether some result may come from `chance` or `mean`.
    pub fn works_out_chances(&self) -> bool {
        self.version
            .program()
            .into_iter()
            .chain(self.shown_programs())
            .any(|program| program.tree.draws_afresh())
    }

    /// Fails if a required input has no value, although a condition or `--show` reads it. With `for_outputs`, it is
    /// enough that an output reads it.
    pub fn require_inputs(&self, for_outputs: bool) -> Result<(), Problem> {
        let reading = self.assignments.first_reading()?;
        // If the version does not apply to the only combination, nothing will be worked out.
        if self.count == 1 && applicable(self.version, &Column::of_reading(&reading), 1).is_empty() {
            return Ok(());
        }
        let is_read = |input: usize| {
            // An outside version may read any input.
            let Some(formula) = self.version.program() else { return true };
            let conditions = self.conditions.iter().filter_map(CompiledCondition::program);
            conditions.chain(self.shown_programs()).any(|program| program.reads(input))
                || (for_outputs && formula.reads(input))
        };
        let mut missing = Vec::new();
        for (index, input) in self.schema.inputs.iter().enumerate() {
            if reading[index] == Cell::Blank && !input.optional && is_read(index) {
                missing.push(&input.name);
            }
        }
        if missing.is_empty() {
            return Ok(());
        }
        let names = listed(missing.iter().map(|name| format!("`{name}`")), "and");
        let words = joined(missing.iter().map(|name| format!("{name}=...")), " ");
        Err(Problem::new(format!("a value is needed for {names}")).help(format!("add {words}")))
    }

    pub fn has_condition(&self) -> bool {
        !self.conditions.is_empty()
    }

    /// Whether some condition must hold on every draw, and really does depend on draws.
    pub fn demands_every_draw(&self) -> bool {
        let on_every_draw = self.conditions.iter().filter(|condition| condition.holds == Holds::OnEveryDraw);
        on_every_draw.filter_map(CompiledCondition::program).any(|program| program.block.draws())
    }

    /// The combinations in batches. Each batch is a column for every input, and its number of rows.
    fn batches(&self) -> impl Iterator<Item = Result<(Vec<Column>, usize), Problem>> {
        (0..self.count).step_by(BATCH_ROWS).map(|first| {
            let numbers = first..self.count.min(first + BATCH_ROWS as u64);
            Ok((self.assignments.columns(numbers.clone())?, numbers.count()))
        })
    }

    /// Visits the combinations that meet the conditions, in order, until `visit` returns false. Without `with_values`,
    /// an answer holds only its number.
    pub fn run(
        &self,
        with_values: bool,
        progress: &Progress,
        visit: &mut dyn FnMut(Answer) -> bool,
    ) -> Result<PassedOver, Problem> {
        let predictor = Predictor::new(self.version, self.schema, self.batches())?;
        let conditions_need_outputs = self.conditions.iter().any(CompiledCondition::needs_outputs);
        let mut passed_over = PassedOver::default();
        progress.add_to_total(self.count);
        for (batch_number, batch) in self.batches().enumerate() {
            let (columns, row_count) = batch?;
            let mut rows = applicable(self.version, &columns, row_count);
            passed_over.not_applicable += (row_count - rows.len()) as u64;

            // Where it can, this predicts only for the rows that are left after the conditions.
            let mut results = Vec::new();
            if conditions_need_outputs {
                results = predictor.predict_rows(batch_number, &columns, row_count, &rows)?;
            }
            for condition in &self.conditions {
                let mut verdicts = condition.verdicts(&columns, row_count, &rows, &results)?.into_iter();
                rows.retain(|_| verdicts.next().is_some_and(|verdict| passed_over.is_met(verdict)));
            }
            if with_values {
                if !conditions_need_outputs {
                    results = predictor.predict_rows(batch_number, &columns, row_count, &rows)?;
                }
                self.add_shown(&mut results, &columns, row_count, &rows)?;
            }

            for row in rows {
                let number = batch_number as u64 * BATCH_ROWS as u64 + row as u64;
                let mut answer = Answer { number, inputs: Vec::new(), outputs: Vec::new() };
                if with_values {
                    answer.inputs = columns.iter().map(|column| column.get(row)).collect();
                    answer.outputs = std::mem::take(&mut results[row]);
                    for cause in answer.outputs.iter_mut().filter_map(|output| output.as_mut().err()) {
                        self.ask_for_missing_input(cause, &answer.inputs);
                    }
                }
                if !visit(answer) {
                    return Ok(passed_over);
                }
            }
            progress.advance(row_count as u64);
        }
        Ok(passed_over)
    }

    /// To the engine, an optional input that was not given is a blank cell. But the user has typed no cells.
    fn ask_for_missing_input(&self, cause: &mut NoAnswer, inputs: &[Cell]) {
        if let Some(name) = cause.blank_name()
            && let Some(input) = self.schema.input(name)
            && inputs[input] == Cell::Blank
        {
            *cause = format!("a value is needed for `{name}`; add {name}=...").into();
        }
    }

    /// Appends the value of each `--show` to the results of these rows.
    fn add_shown(
        &self,
        results: &mut [Vec<Possible>],
        columns: &[Column],
        row_count: usize,
        rows: &[usize],
    ) -> Result<(), Problem> {
        for query in &self.shown {
            for (row_results, value) in results.iter_mut().zip(query.evaluate(columns, row_count, rows)?) {
                row_results.extend(value);
            }
        }
        Ok(())
    }
}
