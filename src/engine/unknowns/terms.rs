//! What one reading costs under many combinations of its unknowns.

use rustc_hash::FxHashMap;

use super::clues::{Tier, Weight};
use super::cost::Cost;
use super::group::Bundle;
use crate::base::no_answer::NoAnswer;
use crate::columns::{BATCH_ROWS, Batch, Column};
use crate::formula::{Block, Loaded};
use crate::grade::{Aside, Compiled, Condition, Grade, Predictions, Selection, Target, grade, miss_bits};
use crate::schema::Cell;

/// What grading one reading with draws costs, beyond its operations.
const EFFORT_OF_DRAWS: u64 = 3000;
/// What loading and grading a value costs.
const EFFORT_OF_GRADE: u64 = 100;

/// A version, with what each of its outputs needs.
pub(super) struct Engine<'a> {
    pub compiled: &'a Compiled,
    applies: Option<&'a Condition>,
    blocks: Vec<Option<Block>>,
}

impl<'a> Engine<'a> {
    pub fn new(compiled: &'a Compiled, applies: Option<&'a Condition>) -> Self {
        let block = |result: &Option<usize>| Some(compiled.program.block.for_result((*result)?));
        Self { compiled, applies, blocks: compiled.results.iter().map(block).collect() }
    }

    /// The inputs that these outputs depend on.
    pub fn reads(&self, outputs: &[usize]) -> impl Iterator<Item = usize> {
        outputs.iter().filter_map(|output| self.blocks[*output].as_ref()).flat_map(Block::arguments)
    }
}

/// Some values that one reading saw, and that share no draw with its others.
pub(super) struct Term<'a> {
    pub engine: &'a Engine<'a>,
    pub cells: &'a [Cell],
    pub outputs: Vec<usize>,
    pub tier: Tier,
    pub weight: Weight,
    /// The variables that those values depend on, in order.
    pub variables: Vec<usize>,
}

/// The combinations of one bundle that a term is to be tried under, with its other variables fixed.
pub(super) struct Trial<'a> {
    pub fixed: Vec<(usize, Cell)>,
    pub bundle: &'a Bundle,
    pub numbers: &'a [u32],
}

impl Term<'_> {
    /// Of its only output, if that takes no draw and no hidden input.
    fn certain_block(&self) -> Option<&Block> {
        let [output] = self.outputs[..] else { return None };
        self.engine.blocks[output]
            .as_ref()
            .filter(|block| !block.draws() && !block.arguments().any(|input| self.cells[input].is_hidden()))
    }

    /// In simple operations, for one combination.
    pub fn effort(&self) -> u64 {
        let program = &self.engine.compiled.program;
        match self.certain_block() {
            Some(block) => EFFORT_OF_GRADE + block.effort(program.model),
            None => EFFORT_OF_DRAWS + program.block.effort(program.model),
        }
    }

    /// The positions of the bundle's unknowns that it depends on.
    fn positions_read(&self, bundle: &Bundle) -> Vec<usize> {
        let is_read = |position: &usize| {
            self.engine.reads(&self.outputs).any(|input| input == bundle.unknowns[*position].input)
        };
        (0..bundle.unknowns.len()).filter(is_read).collect()
    }

    /// For all the combinations that it can tell apart.
    pub fn effort_over(&self, bundle: &Bundle) -> u64 {
        let counts = self.positions_read(bundle).into_iter().map(|position| bundle.choices[position].count());
        counts.fold(self.effort(), u64::saturating_mul)
    }

    /// A cost for each combination, and the effort spent. Fails where one of them is past a limit.
    pub fn costs(&self, trial: &Trial) -> Result<(Vec<Cost>, u64), NoAnswer> {
        let (distinct, places) = self.distinct(trial);
        let mut costs = Vec::with_capacity(distinct.len());
        for numbers in distinct.chunks(BATCH_ROWS) {
            let mut columns = Column::of_reading(self.cells);
            let fixed = trial.fixed.iter().map(|(input, cell)| (*input, Column::from_iter([cell.clone()])));
            for (input, column) in fixed.chain(trial.bundle.columns(numbers)) {
                columns[input] = column;
            }
            costs.extend(match self.certain_block() {
                Some(block) => self.certain_costs(block, &columns, numbers.len())?,
                None => self.drawn_costs(columns, numbers.len())?,
            });
        }
        Ok((places.into_iter().map(|place| costs[place]).collect(), distinct.len() as u64 * self.effort()))
    }

    /// The combinations that differ in what the term reads, and which of those each of the trial's is.
    fn distinct(&self, trial: &Trial) -> (Vec<u32>, Vec<usize>) {
        let (bundle, read) = (trial.bundle, self.positions_read(trial.bundle));
        if read.len() == bundle.unknowns.len() {
            return (trial.numbers.to_vec(), (0..trial.numbers.len()).collect());
        }
        let digits: Vec<(u32, u32)> = read
            .into_iter()
            .map(|own| (bundle.stride(own) as u32, bundle.choices[own].count() as u32))
            .collect();
        let (mut distinct, mut known) = (Vec::new(), FxHashMap::default());
        let place = |number: &u32| {
            let reduced: u32 = digits.iter().map(|(stride, count)| number / stride % count * stride).sum();
            *known.entry(reduced).or_insert_with(|| {
                distinct.push(reduced);
                distinct.len() - 1
            })
        };
        let places = trial.numbers.iter().map(place).collect();
        (distinct, places)
    }

    fn certain_costs(&self, block: &Block, columns: &[Column], count: usize) -> Result<Vec<Cost>, NoAnswer> {
        let (program, output) = (&self.engine.compiled.program, self.outputs[0]);
        let (schema, loaded) = (program.schema(), Loaded::for_block(program, block, columns, count));
        let Some(target) = Target::new(&self.cells[schema.inputs.len() + output], program.model) else {
            return Ok(vec![Cost::default(); count]);
        };
        let values = loaded.values(&loaded.run(block)[0], count);
        if let Some(limit) = values.refusal_among(0..count) {
            return Err(limit.clone());
        }
        let cost = |lane| {
            let predicted = values.get(lane).ok();
            let grade = predicted
                .as_ref()
                .map_or(Grade::Error, |own| target.grade(own, &schema.outputs[output].tolerance));
            Cost::of_grade(grade, self.tier, self.weight.rows)
                + Cost::of_bits(miss_bits(&target, predicted.as_ref()), self.weight.times)
        };
        Ok((0..count).map(cost).collect())
    }

    /// Each combination is graded as a reading of its own.
    fn drawn_costs(&self, mut columns: Vec<Column>, count: usize) -> Result<Vec<Cost>, NoAnswer> {
        let (Engine { compiled, applies, .. }, schema) = (self.engine, self.engine.compiled.program.schema());
        for output in (0..schema.outputs.len()).filter(|output| !self.outputs.contains(output)) {
            columns[schema.inputs.len() + output] = Column::from_iter([Cell::Blank]);
        }
        let (mut batch, repeated) = (Batch::new(schema), vec![0; count]);
        batch.lines = vec![0; count];
        batch.columns = columns
            .into_iter()
            .map(|own| if own.len() == count { own } else { own.select(&repeated) })
            .collect();
        let graded = grade(Predictions::Formula(compiled), *applies, schema, &batch, &Selection::default());
        let cost = |row: usize| {
            if let Some(Aside::Refused(limit)) = graded.aside.0.get(&row) {
                return Err(limit.clone());
            }
            let each = self
                .outputs
                .iter()
                .map(|output| Cost::of_grade(graded.grades[*output][row], self.tier, self.weight.rows));
            Ok(each
                .fold(Cost::of_bits(graded.surprise(&batch, row), self.weight.times), |all, own| all + own))
        };
        (0..count).map(cost).collect()
    }
}
