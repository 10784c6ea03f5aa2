//! A yes-or-no question about a reading: `applies`, `--where`, or what `since` looks for.

use super::expression::{compile_question, with_values_seen};
use super::hidden::{DrawnInputs, InputDraws, hiding};
use crate::base::limits::TOO_MANY_DRAWS;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problems;
use crate::base::source::Source;
use crate::columns::Column;
use crate::formula::{Formula, Loaded, NodeKind, Program, Type, Values};
use crate::number::Number;
use crate::schema::{Cell, Choices, Field, Schema};
use std::collections::BTreeSet;
use std::sync::Arc;

/// How many whole steps past its end a bound is tried at.
const STEPS_INTO_BOUND: i64 = 100;

pub struct Condition {
    program: Program,
    /// The columns from here on are values seen.
    first_seen: usize,
}

pub type Truth = Result<bool, NoAnswer>;

impl Condition {
    pub fn on_inputs(source: Arc<Source>, schema: &Arc<Schema>) -> Result<Self, Problems> {
        let program = compile_question(Formula::default().with_condition(source)?, schema, Some(Type::Bool))?;
        program.tree.require_no_more_than(schema)?;
        Ok(Self { program, first_seen: schema.inputs.len() })
    }

    /// Over a batch's whole columns: an output's name stands for the value seen. `formula` has it as its condition.
    pub fn on_readings(formula: Formula, schema: &Schema) -> Result<Self, Problems> {
        let program = compile_question(formula, &with_values_seen(schema), Some(Type::Bool))?;
        if let Some(unknown) = program.unknowns.first() {
            let message = format!(
                "this depends on the unknown `{}`, which is only solved once the readings are chosen",
                unknown.name
            );
            return Err(program.formula().problem(program.tree.results[0].span, message).into());
        }
        Ok(Self { program, first_seen: schema.inputs.len() })
    }

    pub fn text(&self) -> &str {
        self.program.formula().parts[0].source.text.trim()
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn reads_values_seen(&self) -> bool {
        self.program.block.arguments().any(|column| column >= self.first_seen)
    }

    /// For rows that hide nothing.
    fn truths(&self, columns: &[Column], count: usize) -> Vec<Truth> {
        let loaded = Loaded::new(&self.program, columns, count);
        let values: Values = loaded.values(&loaded.run(&self.program.block)[0], count);
        (0..count).map(|row| Ok(!values.get(row)?.is_zero())).collect()
    }

    fn truths_of(&self, drawn: &DrawnInputs) -> Vec<Truth> {
        self.truths(&drawn.columns, drawn.numbers.len())
    }

    /// The rows that hide a value which the condition reads, each with its cells.
    fn hiding_rows(&self, columns: &[Column], count: usize) -> impl Iterator<Item = (usize, Vec<Cell>)> {
        let hides = hiding(self.program.block.arguments().map(|index| &columns[index]));
        let with_cells = |row| (row, columns.iter().map(|column| column.get(row)).collect());
        (0..count).filter(move |row| hides(*row)).map(with_cells)
    }

    /// For each row. With a hidden input or a bound, the condition holds if it does for some value.
    pub fn holds(&self, columns: &[Column], count: usize) -> Vec<Truth> {
        let mut truths = self.truths(columns, count);
        for (row, reading) in self.hiding_rows(columns, count) {
            truths[row] = self.holds_for_some(&reading);
        }
        truths
    }

    /// The rows with a hidden input that has some value for which the condition does not hold.
    pub fn fails_for_some_draw(&self, columns: &[Column], count: usize) -> BTreeSet<usize> {
        let fails =
            |draws: InputDraws| draws.batches().any(|drawn| self.truths_of(&drawn).contains(&Ok(false)));
        let failing =
            self.hiding_rows(columns, count).filter(|(_, reading)| self.draws_of(reading).is_some_and(fails));
        failing.map(|(row, _)| row).collect()
    }

    /// Of the columns that the condition reads; none past the limit.
    fn draws_of(&self, reading: &[Cell]) -> Option<InputDraws> {
        let mut choices = vec![Choices::Listed(vec![Cell::Blank]); reading.len()];
        for index in self.program.block.arguments() {
            let field = &self.program.schema().inputs[index];
            choices[index] = match &reading[index] {
                Cell::Between(low, high) if index >= self.first_seen => {
                    self.values_within([low, high], field, reading)
                }
                cell => field.possible(cell),
            };
        }
        InputDraws::among(choices)
    }

    fn holds_for_some(&self, reading: &[Cell]) -> Truth {
        let draws = self.draws_of(reading).ok_or_else(|| NoAnswer::refusal(TOO_MANY_DRAWS))?;
        let mut so_far: Option<Truth> = None;
        for truth in draws.batches().flat_map(|drawn| self.truths_of(&drawn)) {
            match truth {
                Ok(true) => return truth,
                Ok(false) => so_far = Some(truth),
                Err(_) => so_far = so_far.or(Some(truth)),
            }
        }
        so_far.unwrap_or(Ok(false))
    }

    /// The numbers in the condition and in the columns it reads, and what one step of its arithmetic makes of them.
    fn landmarks(&self, reading: &[Cell]) -> BTreeSet<Number> {
        let nodes = self.program.tree.reached(&self.program.tree.results);
        let written = nodes.iter().filter_map(|node| match &node.kind {
            NodeKind::Number(number) => Some(number.clone()),
            _ => None,
        });
        let numbers: BTreeSet<Number> = written
            .chain(self.program.block.arguments().filter_map(|index| reading[index].number()))
            .collect();
        let mut landmarks = numbers.clone();
        if nodes.iter().any(|node| matches!(node.kind, NodeKind::Arithmetic(_))) {
            for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
                landmarks.extend([a + b, a - b, a * b].into_iter().chain(a.divided_by(b)));
            }
        }
        landmarks
    }

    /// A value seen as `>=900` stands for endlessly many. These are the ones at which the answer is
    /// likely to turn: those near its ends, near each landmark, and far out.
    fn values_within(&self, [low, high]: [&Option<Number>; 2], field: &Field, reading: &[Cell]) -> Choices {
        let mut values = BTreeSet::new();
        for landmark in self.landmarks(reading).into_iter().chain([Number::power_of_ten(15)]) {
            for nudge in [Number::ZERO, Number::ONE, Number::power_of_ten(-9)] {
                let near = [&landmark + &nudge, &landmark - &nudge];
                values.extend(near.iter().flat_map(|value| [value.clone(), -value]));
            }
        }
        for end in low.iter().chain(high) {
            values.extend((-STEPS_INTO_BOUND..=STEPS_INTO_BOUND).map(|steps| end + &steps.into()));
        }
        values.retain(|value| {
            low.as_ref().is_none_or(|low| low <= value)
                && high.as_ref().is_none_or(|high| value <= high)
                && field.admit(value).is_ok()
        });
        Choices::Listed(values.into_iter().map(Cell::Number).collect())
    }
}

/// The draws of a reading's hidden inputs that a version's `applies` lets in; none past the limit.
pub fn input_draws(schema: &Schema, reading: &[Cell], applies: Option<&Condition>) -> Option<InputDraws> {
    let mut draws = InputDraws::of(&schema.inputs, reading)?;
    if let Some(applies) = applies {
        draws.retain(|drawn| applies.truths_of(drawn).into_iter().map(|truth| truth == Ok(true)).collect());
    }
    Some(draws)
}
