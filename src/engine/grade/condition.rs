//! A yes-or-no question about a reading: `applies`, `--where`, or what `since` looks for.

use super::expression::{compile_condition, with_values_seen};
use super::input_draws::{DrawnInputs, InputDraws};
use crate::base::limits::TOO_MANY_DRAWS;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problems;
use crate::base::source::Source;
use crate::columns::{Column, hidden_cell_test};
use crate::formula::{Formula, LoadedProgram, NodeKind, Program, Type};
use crate::number::Number;
use crate::schema::{Cell, Choices, Field, Schema};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A bound such as `>=900` is tried at this many whole steps from its end.
const STEPS_INTO_BOUND: i64 = 100;
/// A bound is also tried as far out as ten to this power.
const FAR_OUT_EXPONENT: i64 = 15;
/// Ten to this power is how far to either side of a landmark a bound is tried, which tells `>` from `>=`.
const JUST_BESIDE_EXPONENT: i64 = -9;

pub struct Condition {
    program: Program,
    /// The columns after this many hold values seen.
    input_count: usize,
}

/// Whether a condition holds, or why it has no answer.
pub type Truth = Result<bool, NoAnswer>;

impl Condition {
    /// A condition that may read only a reading's inputs, as `applies` does.
    pub fn on_inputs(source: Arc<Source>, schema: &Arc<Schema>) -> Result<Self, Problems> {
        let program =
            compile_condition(Formula::default().with_condition(source)?, schema, Some(Type::Bool))?;
        program.tree.require_no_inputs_beyond(schema)?;
        Ok(Self { program, input_count: schema.inputs.len() })
    }

    /// A condition in which an output's name stands for the value seen. It must have been added to `formula` already.
    pub fn on_readings(formula: Formula, schema: &Schema) -> Result<Self, Problems> {
        let program = compile_condition(formula, &with_values_seen(schema), Some(Type::Bool))?;
        if let Some(unknown) = program.unknowns.first() {
            let message = format!(
                "this condition cannot use the unknown `{}`, because unknowns are solved only after the condition has chosen the readings",
                unknown.name
            );
            return Err(program.formula().problem(program.tree.results[0].span, message).into());
        }
        Ok(Self { program, input_count: schema.inputs.len() })
    }

    pub fn text(&self) -> &str {
        self.program.formula().files[0].source.text.trim()
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    fn columns_read(&self) -> impl Iterator<Item = usize> {
        self.program.block.arguments()
    }

    pub fn reads_values_seen(&self) -> bool {
        self.columns_read().any(|column| column >= self.input_count)
    }

    /// The answer for each of the `count` rows. In a row with a hidden input or a bound, the condition holds if it does
    /// for some value that the cell may stand for.
    pub fn holds(&self, columns: &[Column], count: usize) -> Vec<Truth> {
        let mut truths = self.evaluate(columns, count);
        for row in self.rows_with_hidden_cells(columns, count) {
            truths[row] = self.holds_for_some_draw(&cells_of_row(columns, row));
        }
        truths
    }

    /// The rows that have a hidden input with some value for which the condition does not hold.
    pub fn fails_for_some_draw(&self, columns: &[Column], count: usize) -> BTreeSet<usize> {
        let mut failing_rows = BTreeSet::new();
        for row in self.rows_with_hidden_cells(columns, count) {
            if let Some(draws) = self.draws_of(&cells_of_row(columns, row))
                && draws.batches().any(|drawn| self.evaluate_draws(&drawn).contains(&Ok(false)))
            {
                failing_rows.insert(row);
            }
        }
        failing_rows
    }

    /// The answer for each row. It means nothing for a row in which the condition reads a hidden cell.
    fn evaluate(&self, columns: &[Column], count: usize) -> Vec<Truth> {
        let loaded = LoadedProgram::new(&self.program, columns, count);
        let values = loaded.values(&loaded.run(&self.program.block)[0], count);
        (0..count).map(|row| Ok(!values.get(row)?.is_zero())).collect()
    }

    fn evaluate_draws(&self, drawn: &DrawnInputs) -> Vec<Truth> {
        self.evaluate(&drawn.columns, drawn.numbers.len())
    }

    /// The rows in which the condition reads a range, a bound or `?`.
    fn rows_with_hidden_cells(&self, columns: &[Column], count: usize) -> impl Iterator<Item = usize> {
        let has_hidden_cell = hidden_cell_test(self.columns_read().map(|column| &columns[column]));
        (0..count).filter(move |row| has_hidden_cell(*row))
    }

    /// Yes if some draw gives yes, and otherwise no if some draw gives no. If no draw has an answer, the first error.
    fn holds_for_some_draw(&self, reading: &[Cell]) -> Truth {
        let draws = self.draws_of(reading).ok_or_else(|| NoAnswer::refusal(TOO_MANY_DRAWS))?;
        let mut has_answer = false;
        let mut first_error = None;
        for truth in draws.batches().flat_map(|drawn| self.evaluate_draws(&drawn)) {
            match truth {
                Ok(true) => return Ok(true),
                Ok(false) => has_answer = true,
                Err(cause) => first_error = first_error.or(Some(cause)),
            }
        }
        match first_error {
            Some(cause) if !has_answer => Err(cause),
            _ => Ok(false),
        }
    }

    /// The combinations of values for the cells that the condition reads, or `None` if they are over the limit.
    fn draws_of(&self, reading: &[Cell]) -> Option<InputDraws> {
        let mut choices = vec![Choices::Listed(vec![Cell::Blank]); reading.len()];
        for column in self.columns_read() {
            let field = &self.program.schema().inputs[column];
            choices[column] = match &reading[column] {
                Cell::Between(low, high) if column >= self.input_count => {
                    self.sample_between(low.as_ref(), high.as_ref(), field, reading)
                }
                cell => field.possible_values(cell),
            };
        }
        InputDraws::from_choices(choices)
    }

    /// A value seen as `>=900` stands for endlessly many numbers. This picks those at which the answer is likely to
    /// change: the ones near its ends, near each landmark, and far out.
    fn sample_between(
        &self,
        low: Option<&Number>,
        high: Option<&Number>,
        field: &Field,
        reading: &[Cell],
    ) -> Choices {
        let mut values = BTreeSet::new();
        for landmark in self.landmarks(reading).into_iter().chain([Number::power_of_ten(FAR_OUT_EXPONENT)]) {
            for offset in [Number::ZERO, Number::ONE, Number::power_of_ten(JUST_BESIDE_EXPONENT)] {
                for value in [&landmark + &offset, &landmark - &offset] {
                    values.insert(-&value);
                    values.insert(value);
                }
            }
        }
        for end in low.into_iter().chain(high) {
            values.extend((-STEPS_INTO_BOUND..=STEPS_INTO_BOUND).map(|steps| end + &steps.into()));
        }
        values.retain(|value| {
            low.is_none_or(|low| low <= value)
                && high.is_none_or(|high| value <= high)
                && field.check_allowed(value).is_ok()
        });
        Choices::Listed(values.into_iter().map(Cell::Number).collect())
    }

    /// The numbers that a value may be compared with: those in the condition and in the cells that it reads. If the
    /// condition does arithmetic, so are the sum, difference, product and quotient of each two of them.
    fn landmarks(&self, reading: &[Cell]) -> BTreeSet<Number> {
        let nodes = self.program.tree.reached(&self.program.tree.results);
        let mut numbers: BTreeSet<Number> =
            self.columns_read().filter_map(|column| reading[column].number()).collect();
        for node in &nodes {
            if let NodeKind::Number(number) = &node.kind {
                numbers.insert(number.clone());
            }
        }
        let mut landmarks = numbers.clone();
        if nodes.iter().any(|node| matches!(node.kind, NodeKind::Arithmetic(_))) {
            for a in &numbers {
                for b in &numbers {
                    landmarks.extend([a + b, a - b, a * b]);
                    landmarks.extend(a.divided_by(b));
                }
            }
        }
        landmarks
    }
}

pub(super) fn cells_of_row(columns: &[Column], row: usize) -> Vec<Cell> {
    columns.iter().map(|column| column.get(row)).collect()
}

/// The draws of a reading's hidden inputs for which a version's `applies` holds, or `None` if the draws are over the
/// limit.
pub fn input_draws(schema: &Schema, reading: &[Cell], applies: Option<&Condition>) -> Option<InputDraws> {
    let mut draws = InputDraws::of_reading(&schema.inputs, reading)?;
    if let Some(applies) = applies {
        draws.retain(|drawn| {
            applies.evaluate_draws(drawn).into_iter().map(|truth| truth == Ok(true)).collect()
        });
    }
    Some(draws)
}
