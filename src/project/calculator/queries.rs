//! Expressions from the command line, compiled with a formula so that they can use any of its steps.

use super::possible::{Gather, Possible};
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::columns::Column;
use engine::formula::{Formula, Loaded, Options, Program, Runs, Staged, Type, check, compile};
use engine::grade::Compiled;
use engine::schema::{Field, Kind};
use std::sync::Arc;

pub(super) struct Query {
    pub program: Program,
    staged: Staged,
    /// Named by the expression's text.
    pub field: Field,
}

impl Query {
    pub fn new(compiled: &Compiled, source: Arc<Source>, wanted: Option<Type>) -> Result<Self, Problems> {
        let name = source.text.trim().to_owned();
        let formula = Arc::new(Formula::clone(compiled.program.formula()).with_condition(source)?);
        let tree = check(&formula, compiled.program.schema(), &[(Formula::CONDITION, wanted)])?;
        tree.require_no_more_than(compiled.program.schema())?;
        let ty = &tree.results[0].ty;
        let Some(kind) = ty.cell_kind().filter(|kind| !matches!(kind, Kind::List(_))) else {
            let message =
                format!("this is {}, and a column holds a number, a condition or text", ty.describe());
            let problem = formula.problem(formula.definitions[Formula::CONDITION].span, message);
            return Err(problem.help("`calc --explain` shows every step, whatever it is").into());
        };
        let (program, _) = compile(&Arc::new(tree), Options::default())?;
        Ok(Self { staged: Staged::new(&program.block), program, field: Field::new(&name, kind) })
    }

    /// For each row; none for one that is not among `rows`.
    pub fn answers(
        &self,
        columns: &[Column],
        count: usize,
        rows: &[usize],
    ) -> Result<Vec<Option<Possible>>, Problem> {
        let (loaded, mut gather) =
            (Loaded::new(&self.program, columns, count), Gather::new(count, self.staged.drawing.clone()));
        loaded.outcomes(&self.staged, rows, Runs::WrittenOut, &mut |outcomes| gather.take(outcomes));
        let mut answers: Vec<_> = gather.finish()?.into_iter().map(|mut results| results.pop()).collect();
        if self.field.kind == Kind::Text {
            for prediction in answers.iter_mut().flatten().flatten() {
                prediction.name_values(|code| {
                    loaded.symbol(code.to_i64()?).map(|(order, text)| (order, text.clone()))
                });
            }
        }
        Ok(answers)
    }
}
