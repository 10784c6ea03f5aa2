//! An expression from the command line, compiled with a formula so that it can use any of the formula's steps.

use super::prediction::{Possible, PredictionCollector};
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::columns::Column;
use engine::formula::{Formula, LoadedProgram, Options, Program, Runs, Staged, Type, check, compile};
use engine::grade::CompiledFormula;
use engine::schema::{Field, FieldKind};
use std::sync::Arc;

pub(super) struct Query {
    pub program: Program,
    staged: Staged,
    /// The expression's type. The field's name is the expression's text.
    pub field: Field,
}

impl Query {
    pub fn new(
        compiled: &CompiledFormula,
        source: Arc<Source>,
        required_type: Option<Type>,
    ) -> Result<Self, Problems> {
        let name = source.text.trim().to_owned();
        let schema = compiled.program.schema();
        // The expression becomes one more step of the formula. That step is called the condition, whatever its type.
        let formula = Arc::new(Formula::clone(compiled.program.formula()).with_condition(source)?);
        let tree = check(&formula, schema, &[(Formula::CONDITION, required_type)])?;
        tree.require_no_inputs_beyond(schema)?;
        let ty = &tree.results[0].ty;
        let Some(kind) = ty.cell_kind().filter(|kind| !matches!(kind, FieldKind::List(_))) else {
            let message = format!(
                "this is {}, but only a number, a condition or text can be shown in a column",
                ty.describe()
            );
            let problem = formula.problem(formula.definitions[Formula::CONDITION].span, message);
            return Err(problem.help("`calc --explain` shows every step, of any type").into());
        };
        let (program, _) = compile(&Arc::new(tree), Options::default())?;
        Ok(Self { staged: Staged::new(&program.block), program, field: Field::new(&name, kind) })
    }

    /// The expression's possible values for each row of a batch. A row that is not among `rows` has `None`.
    pub fn evaluate(
        &self,
        columns: &[Column],
        row_count: usize,
        rows: &[usize],
    ) -> Result<Vec<Option<Possible>>, Problem> {
        let loaded = LoadedProgram::new(&self.program, columns, row_count);
        let mut collector = PredictionCollector::new(row_count, self.staged.draw_kinds.clone());
        loaded.outcomes(&self.staged, rows, Runs::WrittenOut, &mut |outcomes| collector.add(outcomes));
        let mut by_row: Vec<_> = collector.finish()?.into_iter().map(|mut results| results.pop()).collect();
        if self.field.kind == FieldKind::Text {
            for prediction in by_row.iter_mut().flatten().flatten() {
                prediction.fill_in_texts(|code| {
                    let (order, text) = loaded.symbol(code.to_i64()?)?;
                    Some((order, text.clone()))
                });
            }
        }
        Ok(by_row)
    }
}
