//! Works out how badly the outputs need each input. That decides whether a set must have a column for it.

use engine::base::problem::Problems;
use engine::formula::{Formula, Goal, Options, check, compile};
use engine::schema::Schema;
use readings::Set;
use std::sync::Arc;

/// When the outputs need an input, from the least need to the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Never,
    /// Only in a branch that no reading takes while the params stay as they are written.
    UnderOtherParams,
    InSomeBranch,
    Always,
}

/// For each input of the schema, the greatest need that any of the formulas has for it.
pub(super) fn input_needs(
    formulas: &[Arc<Formula>],
    schema: &Arc<Schema>,
    sets: &[Set],
) -> Result<Vec<Need>, Problems> {
    let has_sets = !sets.is_empty();
    let mut needs = vec![Need::Never; schema.inputs.len()];
    let mut raise = |input: usize, need: Need| {
        // Unknowns and look backs are numbered after the schema's inputs, and need no column.
        if let Some(greatest) = needs.get_mut(input) {
            *greatest = need.max(*greatest);
        }
    };
    for formula in formulas {
        let outputs: Vec<&str> = schema.output_names().filter(|name| formula.has_value(name)).collect();
        let goals: Vec<Goal> =
            outputs.iter().copied().chain(formula.questions()).map(|name| (name, None)).collect();
        let tree = Arc::new(check(formula, schema, &goals)?);
        let (program, _) = compile(&tree, Options::default())?;

        // With no sets the user gives the unknowns and look backs, so what they are worked out from is not required.
        for &key in program.unknowns.iter().flat_map(|unknown| &unknown.by) {
            raise(key, if has_sets { Need::Always } else { Need::UnderOtherParams });
        }
        if has_sets {
            let looked_at = tree.look_backs.iter().flat_map(|look_back| look_back.names(formula, schema));
            for input in looked_at.filter_map(|name| schema.input(name)) {
                raise(input, Need::InSomeBranch);
            }
        }
        for input in tree.columns_used() {
            raise(input, Need::UnderOtherParams);
        }
        for input in program.block.arguments() {
            raise(input, Need::InSomeBranch);
        }
        for input in program.block.unconditional_arguments(outputs.len()) {
            raise(input, Need::Always);
        }
    }
    Ok(needs)
}
