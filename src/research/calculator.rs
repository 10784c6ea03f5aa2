//! `calc` and `solve`: a version over every combination of some inputs.

use super::possible::{Gather, Oracle, applicable};
use super::{Assignments, Possible};
use crate::base::limits::{COMBINATIONS, DRAWS, TOO_MANY_DRAWS};
use crate::base::problem::{Problem, Problems};
use crate::base::progress::Progress;
use crate::base::source::Source;
use crate::base::wording::{joined, listed};
use crate::formula::{Formula, Loaded, Options, Program, compile};
use crate::readings::{BATCH_ROWS, Column};
use crate::schema::{Cell, Choices, Kind, Schema};
use crate::versions::{Condition, Contender};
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

pub(crate) struct Calculator<'a> {
    pub version: &'a Contender,
    pub schema: &'a Arc<Schema>,
    pub assignments: &'a Assignments,
    test: Option<Test>,
    on_some_draw: bool,
    pub count: u64,
}

/// The combinations for which the condition had no answer: how many, and the first cause.
pub(crate) type Unanswered = Option<(u64, Arc<str>)>;

impl<'a> Calculator<'a> {
    pub fn new(
        version: &'a Contender,
        schema: &'a Arc<Schema>,
        assignments: &'a Assignments,
        condition: Option<Arc<Source>>,
        on_some_draw: bool,
    ) -> Result<Self, Problems> {
        let count = Choices::combinations(&assignments.range_choices());
        if count > COMBINATIONS {
            return Err(Problem::new("these ranges are past the limit of 10,000,000 combinations")
                .help("narrow one, or give it a step")
                .into());
        }
        let test = condition.map(|source| match version.compiled() {
            Some(compiled) => {
                let formula = Arc::new((*compiled.program.formula).clone().with_condition(source)?);
                Ok(Test::Inside(
                    compile(
                        &formula,
                        schema,
                        &[(Formula::CONDITION, Some(&Kind::Bool))],
                        Options::default(),
                    )?
                    .0,
                ))
            }
            None => Condition::on_readings(source, schema).map(Test::Outside),
        });
        Ok(Self { version, schema, assignments, test: test.transpose()?, on_some_draw, count })
    }

    /// Refuses to go on without a required input that the condition, or also the outputs, would read.
    pub fn require_inputs(&self, for_outputs: bool) -> Result<(), Problem> {
        let reading =
            self.assignments.reading(&Choices::combination(&self.assignments.range_choices(), 0))?;
        let programs = [
            if let Some(Test::Inside(program)) = &self.test { Some(program) } else { None },
            self.version.compiled().filter(|_| for_outputs).map(|c| &c.program),
        ];
        let is_read = |input: usize| {
            self.version.compiled().is_none()
                || programs.iter().flatten().any(|program| program.block.arguments().any(|own| own == input))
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

    /// Visits the combinations that meet the condition, in order, for as long as `visit` says to go on.
    /// Without `with_values` an answer holds only its number.
    pub fn run(
        &self,
        with_values: bool,
        progress: &Progress,
        visit: &mut dyn FnMut(Answer) -> bool,
    ) -> Result<Unanswered, Problem> {
        let oracle = Oracle::new(self.version, self.schema, self.batches())?;
        let mut unanswered: Unanswered = None;
        progress.expect(self.count);
        for (number, batch) in self.batches().enumerate() {
            let (columns, count) = batch?;
            let mut rows = applicable(self.version, &columns, count);
            let mut outputs = None;
            let verdicts: Vec<Possible> = match &self.test {
                None => Vec::new(),
                Some(Test::Inside(program)) => {
                    let mut gather = Gather::new(count);
                    Loaded::new(program, &columns, count).enumerate(&program.block, &rows, &mut gather);
                    gather
                        .finish()?
                        .into_iter()
                        .map(|mut results| results.pop().unwrap_or(Ok(Vec::new())))
                        .collect()
                }
                Some(Test::Outside(condition)) => {
                    let outputs = outputs.insert(oracle.possible(number, &columns, count, &rows)?);
                    (0..count).map(|row| judge_outside(condition, &columns, row, &outputs[row])).collect()
                }
            };
            rows.retain(|row| match verdicts.get(*row) {
                None => true,
                Some(Ok(flags)) if self.on_some_draw => flags.iter().any(|flag| !flag.is_zero()),
                Some(Ok(flags)) => flags.iter().all(|flag| !flag.is_zero()),
                Some(Err(cause)) => {
                    unanswered.get_or_insert((0, cause.clone())).0 += 1;
                    false
                }
            });
            let mut outputs = if with_values && outputs.is_none() {
                oracle.possible(number, &columns, count, &rows)?
            } else {
                outputs.unwrap_or_default()
            };
            for row in rows {
                let inputs = columns.iter().filter(|_| with_values).map(|column| column.get(row)).collect();
                if !visit(Answer {
                    number: (number * BATCH_ROWS + row) as u64,
                    inputs,
                    outputs: outputs.get_mut(row).map(std::mem::take).unwrap_or_default(),
                }) {
                    return Ok(unanswered);
                }
            }
            progress.advance(count as u64);
        }
        Ok(unanswered)
    }
}

fn judge_outside(condition: &Condition, columns: &[Column], row: usize, outputs: &[Possible]) -> Possible {
    let inputs = columns.iter().map(|column| vec![column.get(row)]);
    let fields = &condition.program().schema.inputs[columns.len()..];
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

/// For each ranged input, stretches of its choices by their first and last index.
pub(crate) type Region = Vec<Vec<(u64, u64)>>;

/// Sorted combination numbers as few regions, by joining neighbours whose remaining inputs agree.
pub(crate) fn regions(numbers: &[u64], ranges: &[Choices]) -> Vec<Region> {
    let Some((own, rest)) = ranges.split_first() else { return vec![Vec::new(); numbers.len().min(1)] };
    let stride = Choices::combinations(rest);
    let mut groups: indexmap::IndexMap<Vec<Region>, Vec<(u64, u64)>> = indexmap::IndexMap::new();
    for group in numbers.chunk_by(|a, b| a / stride == b / stride) {
        let index = group[0] / stride % own.count();
        let stretches = groups.entry(regions(group, rest)).or_default();
        match stretches.last_mut() {
            Some((_, last)) if *last + 1 == index => *last = index,
            _ => stretches.push((index, index)),
        }
    }
    groups
        .into_iter()
        .flat_map(|(inner, stretches)| {
            inner.into_iter().map(move |inner| [vec![stretches.clone()], inner].concat())
        })
        .collect()
}
