//! The version whose unknowns are being solved, set up so that each output can be worked out by itself.

use crate::formula::Block;
use crate::grade::{CompiledFormula, Condition};
use crate::schema::Schema;

pub(super) struct Evaluator<'a> {
    pub compiled: &'a CompiledFormula,
    pub applies: Option<&'a Condition>,
    /// For each output, only the operations that it needs. An output that the formula lacks has `None`.
    pub output_blocks: Vec<Option<Block>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(compiled: &'a CompiledFormula, applies: Option<&'a Condition>) -> Self {
        let block_of =
            |result: &Option<usize>| result.map(|result| compiled.program.block.for_result(result));
        Self { compiled, applies, output_blocks: compiled.results.iter().map(block_of).collect() }
    }

    pub fn schema(&self) -> &'a Schema {
        self.compiled.program.schema()
    }

    /// The inputs that these outputs depend on. One may come more than once.
    pub fn inputs_read(&self, outputs: &[usize]) -> impl Iterator<Item = usize> {
        outputs.iter().filter_map(|output| self.output_blocks[*output].as_ref()).flat_map(Block::arguments)
    }

    /// Whether one of these outputs depends on this input.
    pub fn reads(&self, outputs: &[usize], input: usize) -> bool {
        self.inputs_read(outputs).any(|read| read == input)
    }
}
