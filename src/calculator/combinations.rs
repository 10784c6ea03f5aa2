//! A version over every combination of some inputs.

use super::possible::{Gather, Possible, Predictor, applicable};
use super::ranges::Assignments;
use crate::base::limits::{COMBINATIONS, DRAWS, TOO_MANY_COMBINATIONS, TOO_MANY_DRAWS};
use crate::base::no_answer::NoAnswer;
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::base::wording::{joined, listed};
use crate::columns::{BATCH_ROWS, Column};
use crate::formula::{Formula, Loaded, Options, Program, Type, check, compile};
use crate::grade::Condition;
use crate::number::Number;
use crate::schema::{Cell, Choices, Kind, Schema};
use crate::system::progress::Progress;
use crate::versions::ReadyVersion;
use std::sync::Arc;

/// One combination that meets the condition.
pub(crate) struct Answer {
    pub number: u64,
    pub inputs: Vec<Cell>,
    pub outputs: Vec<Possible>,
}

enum Test {
    /// Compiled with the formula, so that it can use any step.
    Inside(Program),
    /// On the inputs and outputs of a version that cannot be looked into.
    Outside(Condition),
}

impl Test {
    fn new(source: Arc<Source>, version: &ReadyVersion, schema: &Arc<Schema>) -> Result<Self, Problems> {
        let Some(compiled) = version.compiled() else {
            return Condition::on_readings(source, schema).map(Self::Outside);
        };
        let formula = Arc::new(Formula::clone(compiled.program.formula()).with_condition(source)?);
        let tree = check(&formula, schema, &[(Formula::CONDITION, Some(Type::Bool))])?;
        Ok(Self::Inside(compile(&Arc::new(tree), Options::default())?.0))
    }
}

pub(crate) struct Calculator<'a> {
    pub version: &'a ReadyVersion,
    pub schema: &'a Arc<Schema>,
    pub assignments: &'a Assignments,
    test: Option<Test>,
    on_some_draw: bool,
    pub count: u64,
}

/// The combinations that a run passed over.
#[derive(Default)]
pub(crate) struct PassedOver {
    /// Those for which the condition had no answer: how many, and the first cause.
    pub unanswered: Option<(u64, NoAnswer)>,
    /// How many the version's `applies` leaves out.
    pub not_applicable: u64,
}

impl<'a> Calculator<'a> {
    pub fn new(
        version: &'a ReadyVersion,
        schema: &'a Arc<Schema>,
        assignments: &'a Assignments,
        condition: Option<Arc<Source>>,
        on_some_draw: bool,
    ) -> Result<Self, Problems> {
        let count = Choices::combinations(&assignments.range_choices());
        if count > COMBINATIONS {
            return Err(Problem::new(TOO_MANY_COMBINATIONS).help("narrow one, or give it a step").into());
        }
        let test = condition.map(|source| Test::new(source, version, schema)).transpose()?;
        Ok(Self { version, schema, assignments, test, on_some_draw, count })
    }

    /// Refuses to go on without a required input that the condition, or also the outputs, would read.
    pub fn require_inputs(&self, for_outputs: bool) -> Result<(), Problem> {
        let reading = self.assignments.first_reading()?;
        // With one combination that the version does not apply to, nothing is worked out.
        if self.count == 1 && applicable(self.version, &Column::of_reading(&reading), 1).is_empty() {
            return Ok(());
        }
        let is_read = |input: usize| {
            let is_tested = matches!(&self.test, Some(Test::Inside(program)) if program.reads(input));
            is_tested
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
        self.test.is_some()
    }

    /// Whether the condition may hold on some draws and not on others.
    pub fn draws(&self) -> bool {
        matches!(&self.test, Some(Test::Inside(program)) if program.block.draws)
    }

    fn batches(&self) -> impl Iterator<Item = Result<(Vec<Column>, usize), Problem>> {
        (0..self.count).step_by(BATCH_ROWS).map(|first| {
            let numbers = first..self.count.min(first + BATCH_ROWS as u64);
            Ok((self.assignments.columns(numbers.clone())?, numbers.count()))
        })
    }

    /// For each row, the condition's value on each draw, as 0 or 1. `outputs` are needed by an outside test.
    fn verdicts(
        &self,
        columns: &[Column],
        count: usize,
        rows: &[usize],
        outputs: &[Vec<Possible>],
    ) -> Result<Vec<Possible>, Problem> {
        Ok(match &self.test {
            None => vec![Ok(vec![Number::ONE]); count],
            Some(Test::Inside(program)) => {
                let mut gather = Gather::new(count);
                Loaded::new(program, columns, count).enumerate(&program.block, rows, &mut gather);
                gather
                    .finish()?
                    .into_iter()
                    .map(|mut results| results.pop().unwrap_or(Ok(Vec::new())))
                    .collect()
            }
            Some(Test::Outside(condition)) => {
                (0..count).map(|row| judge_outside(condition, columns, row, &outputs[row])).collect()
            }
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
            (PassedOver::default(), matches!(self.test, Some(Test::Outside(_))));
        progress.expect(self.count);
        for (number, batch) in self.batches().enumerate() {
            let (columns, count) = batch?;
            let mut rows = applicable(self.version, &columns, count);
            passed_over.not_applicable += (count - rows.len()) as u64;
            let mut outputs =
                if tests_outputs { predictor.possible(number, &columns, count, &rows)? } else { Vec::new() };
            let verdicts = self.verdicts(&columns, count, &rows, &outputs)?;
            rows.retain(|row| match &verdicts[*row] {
                Ok(flags) if self.on_some_draw => flags.iter().any(|flag| !flag.is_zero()),
                Ok(flags) => flags.iter().all(|flag| !flag.is_zero()),
                Err(cause) => {
                    passed_over.unanswered.get_or_insert((0, cause.clone())).0 += 1;
                    false
                }
            });
            if with_values && !tests_outputs {
                outputs = predictor.possible(number, &columns, count, &rows)?;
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

fn judge_outside(condition: &Condition, columns: &[Column], row: usize, outputs: &[Possible]) -> Possible {
    let inputs = columns.iter().map(|column| vec![column.get(row)]);
    let fields = &condition.program().schema().inputs[columns.len()..];
    let outputs = fields.iter().enumerate().map(|(index, field)| match outputs.get(index) {
        Some(Ok(numbers)) => numbers
            .iter()
            .map(
                |n| if field.kind == Kind::Bool { Cell::Bool(!n.is_zero()) } else { Cell::Number(n.clone()) },
            )
            .collect(),
        _ => vec![Cell::Blank],
    });
    let choices: Vec<Choices> = inputs.chain(outputs).map(Choices::Listed).collect();
    let count =
        Some(Choices::combinations(&choices)).filter(|count| *count <= DRAWS).ok_or(TOO_MANY_DRAWS)?;
    let holds = condition.holds(&Column::combinations(&choices, 0..count), count as usize);
    let flags: Vec<_> = holds.iter().flatten().map(|flag| i64::from(*flag).into()).collect();
    if flags.is_empty() { holds[0].clone().map(|_| flags) } else { Ok(flags) }
}
