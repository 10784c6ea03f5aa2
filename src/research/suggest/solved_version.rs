//! A version together with the values of its unknowns.

use engine::columns::Column;
use engine::grade::CompiledFormula;
use engine::unknowns::Solution;
use project::versions::ReadyVersion;

pub(super) struct SolvedVersion<'a> {
    pub version: &'a ReadyVersion,
    /// What the recorded readings say of the version's unknowns.
    pub solution: Solution,
}

impl SolvedVersion<'_> {
    /// The inputs of `count` readings, with the solved values for each unknown that the user did not give.
    pub fn with_unknowns(&self, columns: &[Column], count: usize) -> Vec<Column> {
        let mut solved = self.solution.columns_for(columns, count);
        solved.columns.retain(|(input, _)| columns[*input].is_blank(0));
        let mut filled = columns.to_vec();
        solved.fill(&mut filled);
        filled
    }

    pub fn formula_that_draws(&self) -> Option<&CompiledFormula> {
        self.version.compiled().filter(|compiled| compiled.program.block.draws())
    }
}
