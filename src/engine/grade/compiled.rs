//! A formula compiled for a suite's outputs.

use super::distribution_cache::DistributionCache;
use super::seen::Predicted;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problems;
use crate::columns::Column;
use crate::formula::{
    DrawKind, Formula, JointOutcomes, Knob, LoadedProgram, Options, Program, Runs, Sink, Staged, Tape, Throw,
    Type, Values, check, compile,
};
use crate::schema::{Cell, Schema};
use std::sync::{Arc, Mutex, OnceLock};

pub struct CompiledFormula {
    pub program: Program,
    /// For each of the suite's outputs, which of the program's results it is. A formula that is only being tried out
    /// may lack some.
    pub results: Vec<Option<usize>>,
    staged: OnceLock<Staged>,
    /// A batch takes one of these while it is graded, and then puts it back.
    pub(super) idle_caches: Mutex<Vec<DistributionCache>>,
}

impl CompiledFormula {
    /// Unless `needs_all_outputs`, the formula may leave some of the outputs undefined, though not all of them.
    pub fn new(
        formula: &Arc<Formula>,
        schema: &Arc<Schema>,
        needs_all_outputs: bool,
    ) -> Result<Self, Problems> {
        let defines_no_output = !schema.output_names().any(|name| formula.has_value(name));
        let mut goals = Vec::new();
        let mut results = Vec::new();
        for field in schema.outputs.iter().map(|output| &output.field) {
            // Asking for an output that the formula lacks makes the type checker report it.
            if needs_all_outputs || defines_no_output || formula.has_value(&field.name) {
                results.push(Some(goals.len()));
                goals.push((field.name.as_str(), Some(Type::of_field(field))));
            } else {
                results.push(None);
            }
        }
        let (program, _) = compile(&Arc::new(check(formula, schema, &goals)?), Options::default())?;
        Ok(Self::from_program(program, results))
    }

    fn from_program(program: Program, results: Vec<Option<usize>>) -> Self {
        Self { program, results, staged: OnceLock::new(), idle_caches: Mutex::default() }
    }

    /// The same formula, compiled with other options.
    pub fn recompiled(&self, options: Options) -> Result<(Self, Vec<Knob>), Problems> {
        let (program, knobs) = compile(&self.program.tree, options)?;
        Ok((Self::from_program(program, self.results.clone()), knobs))
    }

    /// The same formula, with every step, call and rounding visible to a trace.
    pub fn traced(&self) -> Result<Self, Problems> {
        let (traced, _) = self.recompiled(Options { traced: true, ..Options::default() })?;
        Ok(traced)
    }

    fn staged(&self) -> &Staged {
        self.staged.get_or_init(|| Staged::new(&self.program.block))
    }

    fn output_of_result(&self, result: usize) -> Option<usize> {
        self.results.iter().position(|candidate| *candidate == Some(result))
    }

    /// The outputs that the formula defines, in groups. Outputs of different groups have no draw in common.
    pub fn outputs_sharing_draws(&self) -> Vec<Vec<usize>> {
        let groups = self.staged().result_groups();
        groups
            .map(|results| results.iter().filter_map(|result| self.output_of_result(*result)).collect())
            .collect()
    }

    /// The kinds of draw that an output depends on.
    pub fn drawing(&self, output: usize) -> DrawKind {
        self.results[output].map(|result| self.staged().draw_kinds[result]).unwrap_or_default()
    }

    /// The values of an output that the formula lacks: an error in each of `count` rows.
    fn undefined_output(&self, output: usize, count: usize) -> Values {
        let name = &self.program.schema().outputs[output].field.name;
        Values::Each(vec![Err(NoAnswer::from(format!("this formula does not define `{name}`"))); count])
    }

    fn renumber_results_as_outputs<W>(&self, parts: &mut [JointOutcomes<W>]) {
        for result in parts.iter_mut().flat_map(|part| &mut part.results) {
            *result = self.output_of_result(*result).unwrap_or_default();
        }
    }

    /// Gives `sink` every outcome of these rows, out of the `count` rows in `inputs`. The results in the outcomes are
    /// numbered as the suite's outputs are.
    pub fn outcomes(&self, inputs: &[Column], count: usize, rows: &[usize], runs: Runs, sink: Sink) {
        LoadedProgram::new(&self.program, inputs, count).outcomes(
            self.staged(),
            rows,
            runs,
            &mut |mut outcomes| {
                if let Ok(parts) = &mut outcomes.parts {
                    self.renumber_results_as_outputs(parts);
                    let readings = outcomes.rows.len();
                    for output in (0..self.results.len()).filter(|output| self.results[*output].is_none()) {
                        parts.push(JointOutcomes::equally_likely(
                            output,
                            self.undefined_output(output, readings),
                            &vec![1; readings],
                        ));
                    }
                }
                sink(outcomes)
            },
        );
    }

    /// Columns of numbers such that rows which agree in all of them have the same outcomes, if the formula has such.
    pub(super) fn cache_keys(&self, inputs: &[Column], count: usize) -> Option<Vec<Vec<i64>>> {
        LoadedProgram::new(&self.program, inputs, count).draw_inputs(self.staged())
    }

    /// The outcomes of these rows with the throw of the dice behind each, or `None` if the throws are too many.
    pub(super) fn throws(
        &self,
        inputs: &[Column],
        count: usize,
        rows: &[usize],
    ) -> Option<Vec<JointOutcomes<Throw>>> {
        let mut parts = LoadedProgram::new(&self.program, inputs, count).throws(self.staged(), rows)?;
        self.renumber_results_as_outputs(&mut parts);
        Some(parts)
    }

    /// One way for the draws to fall so that these inputs give these predictions. An output whose prediction is `None`
    /// may take any value.
    pub(super) fn tape_to(&self, inputs: &[Cell], predicted: &[Option<Predicted>]) -> Tape {
        let defined = predicted.iter().zip(&self.results).filter(|(_, result)| result.is_some());
        let results: Vec<_> = defined.map(|(predicted, _)| predicted.clone()).collect();
        LoadedProgram::new(&self.program, &Column::of_reading(inputs), 1).tape_to(self.staged(), 0, &results)
    }

    /// For each output, its value in each of the `count` rows. The result is `None` if the formula draws.
    pub fn values_without_draws(&self, inputs: &[Column], count: usize) -> Option<Vec<Values>> {
        if self.program.block.draws() {
            return None;
        }
        let loaded = LoadedProgram::new(&self.program, inputs, count);
        let results = loaded.run(&self.program.block);
        let values_of = |output: usize| match self.results[output] {
            Some(result) => loaded.values(&results[result], count),
            None => self.undefined_output(output, count),
        };
        Some((0..self.results.len()).map(values_of).collect())
    }
}
