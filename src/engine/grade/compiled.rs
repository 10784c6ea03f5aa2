//! A formula compiled for a suite's outputs.

use super::memory::Memory;
use super::nearest::Predicted;
use super::vocabulary::Vocabulary;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problems;
use crate::columns::Column;
use crate::formula::Symbols;
use crate::formula::{
    Drawing, Formula, Knob, Loaded, Options, Part, Program, Runs, Sink, Staged, Tape, Throw, Type, Values,
    check, compile,
};
use crate::schema::Cell;
use crate::schema::Schema;
use std::sync::{Arc, Mutex, OnceLock};

/// Answers that something other than a formula gave, to be taken in the order in which they were asked for.
pub trait Recorded {
    fn outcomes(&mut self, rows: &[usize], sink: Sink);

    /// The texts among the answers taken so far.
    fn symbols(&self) -> Arc<Symbols>;
}

/// Where a version's predictions come from.
pub enum Predictions<'a> {
    Formula(&'a Compiled),
    Recorded(&'a mut dyn Recorded),
}

impl<'a> Predictions<'a> {
    /// The parts' results are the suite's outputs.
    pub fn outcomes(&mut self, inputs: &[Column], count: usize, rows: &[usize], runs: Runs, sink: Sink) {
        match self {
            Self::Formula(compiled) => compiled.outcomes(inputs, count, rows, runs, sink),
            Self::Recorded(answers) => answers.outcomes(rows, sink),
        }
    }

    /// For the outcomes that have been asked for with these inputs.
    pub fn vocabulary(&self, schema: &Schema, inputs: &[Column]) -> Vocabulary {
        let own = match self {
            Self::Formula(compiled) => compiled.program.symbols.clone(),
            Self::Recorded(answers) => answers.symbols(),
        };
        Vocabulary::new(schema, own, inputs)
    }

    pub fn formula(&self) -> Option<&'a Compiled> {
        if let Self::Formula(compiled) = self { Some(compiled) } else { None }
    }
}

pub struct Compiled {
    pub program: Program,
    /// For each of the suite's outputs, which result it is. A formula being tried out may lack some.
    pub results: Vec<Option<usize>>,
    staged: OnceLock<Staged>,
    /// Those that no batch is using.
    pub(super) memories: Mutex<Vec<Memory>>,
}

impl Compiled {
    /// A formula that is only being tried out need not define every output.
    pub fn new(formula: &Arc<Formula>, schema: &Arc<Schema>, needs_all: bool) -> Result<Self, Problems> {
        let needs_all = needs_all || !schema.output_names().any(|name| formula.has_value(name));
        let (mut goals, mut results) = (Vec::new(), Vec::new());
        for field in schema.outputs.iter().map(|output| &output.field) {
            if needs_all || formula.has_value(&field.name) {
                results.push(Some(goals.len()));
                goals.push((field.name.as_str(), Some(Type::of_field(field))));
            } else {
                results.push(None);
            }
        }
        let (program, _) = compile(&Arc::new(check(formula, schema, &goals)?), Options::default())?;
        Ok(Self { program, results, staged: OnceLock::new(), memories: Mutex::default() })
    }

    /// The same formula, compiled another way.
    pub fn recompiled(&self, options: Options) -> Result<(Self, Vec<Knob>), Problems> {
        let (program, knobs) = compile(&self.program.tree, options)?;
        Ok((
            Self {
                program,
                results: self.results.clone(),
                staged: OnceLock::new(),
                memories: Mutex::default(),
            },
            knobs,
        ))
    }

    /// The same formula, with every step, call and rounding visible to a trace.
    pub fn traced(&self) -> Result<Self, Problems> {
        Ok(self.recompiled(Options { traced: true, ..Options::default() })?.0)
    }

    fn staged(&self) -> &Staged {
        self.staged.get_or_init(|| Staged::new(&self.program.block))
    }

    /// The outputs that the formula defines, in groups that have no draw in common.
    pub fn outputs_sharing_draws(&self) -> Vec<Vec<usize>> {
        let output = |result: &usize| self.results.iter().position(|own| *own == Some(*result));
        self.staged().result_groups().map(|results| results.iter().filter_map(output).collect()).collect()
    }

    /// The kinds of draw that an output depends on.
    pub fn drawing(&self, output: usize) -> Drawing {
        self.results[output].map(|result| self.staged().drawing[result]).unwrap_or_default()
    }

    fn undefined(&self, output: usize, lanes: usize) -> Values {
        let name = &self.program.schema().outputs[output].field.name;
        Values::Each(vec![Err(NoAnswer::from(format!("this formula does not define `{name}`"))); lanes])
    }

    fn name_outputs<W>(&self, parts: &mut [Part<W>]) {
        for result in parts.iter_mut().flat_map(|part| &mut part.results) {
            *result = self.results.iter().position(|own| *own == Some(*result)).unwrap_or_default();
        }
    }

    pub fn outcomes(&self, inputs: &[Column], count: usize, rows: &[usize], runs: Runs, sink: Sink) {
        Loaded::new(&self.program, inputs, count).outcomes(self.staged(), rows, runs, &mut |mut outcomes| {
            if let Ok(parts) = &mut outcomes.parts {
                self.name_outputs(parts);
                let rows = outcomes.rows.len();
                for output in (0..self.results.len()).filter(|output| self.results[*output].is_none()) {
                    parts.push(Part::even(output, self.undefined(output, rows), &vec![1; rows]));
                }
            }
            sink(outcomes)
        });
    }

    pub(super) fn likeness(&self, inputs: &[Column], count: usize) -> Option<Vec<Vec<i64>>> {
        Loaded::new(&self.program, inputs, count).likeness(self.staged())
    }

    /// None where they are too many.
    pub(super) fn throws(&self, inputs: &[Column], count: usize, rows: &[usize]) -> Option<Vec<Part<Throw>>> {
        let mut parts = Loaded::new(&self.program, inputs, count).throws(self.staged(), rows)?;
        self.name_outputs(&mut parts);
        Some(parts)
    }

    /// A draw under which these inputs give these predictions; none stands for any.
    pub(super) fn tape_to(&self, inputs: &[Cell], predicted: &[Option<Predicted>]) -> Tape {
        let defined = predicted.iter().zip(&self.results).filter(|(_, result)| result.is_some());
        let results: Vec<_> = defined.map(|(predicted, _)| predicted.clone()).collect();
        Loaded::new(&self.program, &Column::of_reading(inputs), 1).tape_to(self.staged(), 0, &results)
    }

    /// A value for each output and row, from a formula that draws nothing.
    pub fn certain(&self, inputs: &[Column], count: usize) -> Option<Vec<Values>> {
        let loaded = (!self.program.block.draws()).then(|| Loaded::new(&self.program, inputs, count))?;
        let results = loaded.run(&self.program.block);
        let values = |(output, result): (usize, &Option<usize>)| match result {
            Some(result) => loaded.values(&results[*result], count),
            None => self.undefined(output, count),
        };
        Some(self.results.iter().enumerate().map(values).collect())
    }
}
