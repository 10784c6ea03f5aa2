//! Steps that the command line gives a value, as it would an input.

use crate::versions::{Engine, ReadyVersion};
use engine::base::names::trim;
use engine::base::problem::{Problem, Problems};
use engine::formula::{Checked, check};
use engine::grade::Compiled;
use engine::schema::{Field, Kind, Role, Schema};
use std::sync::Arc;

/// Adds an input for each of these names that is a step, and compiles the versions again. Returns warnings.
pub(super) fn give_steps(
    names: &[String],
    schema: &mut Arc<Schema>,
    versions: &mut [ReadyVersion],
) -> Result<Problems, Problems> {
    let (inputs_before, mut warnings) = (schema.inputs.len(), Problems::default());
    for name in names.iter().map(|name| trim(name)) {
        let has_step = |version: &&ReadyVersion| {
            version.compiled().is_some_and(|compiled| can_be_given(&compiled.program.tree, name))
        };
        let (having, lacking): (Vec<&ReadyVersion>, Vec<&ReadyVersion>) = versions.iter().partition(has_step);
        let Some(compiled) = having.first().and_then(|version| version.compiled()) else { continue };
        if schema.input(name).is_some() {
            continue;
        }
        let field = field_for(&compiled.program.tree, name)?;
        Arc::make_mut(schema).inputs.push(field);
        for version in lacking {
            warnings.push(
                Problem::new(format!("{} has no step `{name}`, and ignores its value", version.name))
                    .warning(),
            );
        }
    }
    if schema.inputs.len() > inputs_before {
        for version in versions {
            if let Engine::Formula(compiled) = &mut version.engine {
                *compiled = Compiled::new(compiled.program.formula(), schema, false)?;
            }
        }
    }
    Ok(warnings)
}

/// To give an output that nothing else uses would only hand the value back.
fn can_be_given(tree: &Checked, name: &str) -> bool {
    let is_used = tree.formula.definitions.get_index_of(name).is_some_and(|step| tree.names.used[step]);
    tree.formula.has_value(name) && (is_used || !tree.schema.output_names().any(|output| output == name))
}

fn field_for(tree: &Checked, name: &str) -> Result<Field, Problems> {
    let ty = check(&tree.formula, &tree.schema, &[(name, None)])?.results.remove(0).ty;
    let Some(kind @ (Kind::Number | Kind::Bool | Kind::Text)) = ty.cell_kind() else {
        let message =
            format!("`{name}` is {}, and only a number, a condition or text can be given", ty.describe());
        return Err(Problem::new(message).into());
    };
    Ok(Field { inferred: true, optional: true, role: Role::Step, ..Field::new(name, kind) })
}
