//! Lets the command line give a value to a step or an unknown, just as it gives one to an input.

use super::ready_suite::ReadySuite;
use crate::versions::ReadyVersion;
use engine::base::names::trim;
use engine::base::problem::{Problem, Problems};
use engine::formula::{Checked, Unknown, check};
use engine::number::Number;
use engine::schema::{Choices, Field, FieldKind, Role};

/// Adds an optional input for each of these names that is a step, and compiles the versions again. Returns a warning
/// for each version that lacks such a step.
pub(super) fn make_steps_givable(names: &[String], suite: &mut ReadySuite) -> Result<Problems, Problems> {
    let inputs_before = suite.schema().inputs.len();
    let mut warnings = Problems::default();
    for name in names.iter().map(|name| trim(name)) {
        let Some(tree) = suite.versions.iter().find_map(|version| tree_with_step(version, name)) else {
            continue;
        };
        if suite.schema().input(name).is_some() {
            continue;
        }
        let field = input_for_step(tree, name)?;
        suite.schema_mut().inputs.push(field);
        for version in suite.versions.iter().filter(|version| tree_with_step(version, name).is_none()) {
            let message =
                format!("{} has no step `{name}`, so it ignores the value that you gave", version.name);
            warnings.push(Problem::new(message).into_warning());
        }
    }
    if suite.schema().inputs.len() > inputs_before {
        suite.recompile_versions()?;
    }
    Ok(warnings)
}

/// The version's checked formula, if it has a step of this name that can be given a value.
fn tree_with_step<'a>(version: &'a ReadyVersion, name: &str) -> Option<&'a Checked> {
    let tree: &Checked = &version.program()?.tree;
    let is_used = tree.formula.definitions.get_index_of(name).is_some_and(|step| tree.names.used[step]);
    let is_output = tree.schema.output_names().any(|output| output == name);
    // To give an output that no other step uses would only hand the same value back.
    (tree.formula.has_value(name) && (is_used || !is_output)).then_some(tree)
}

fn input_for_step(tree: &Checked, name: &str) -> Result<Field, Problems> {
    let ty = check(&tree.formula, &tree.schema, &[(name, None)])?.results.remove(0).ty;
    let Some(kind @ (FieldKind::Number | FieldKind::Bool | FieldKind::Text)) = ty.cell_kind() else {
        let message = format!(
            "`{name}` is {}, but a step can be given a value only if it is a number, a condition or text",
            ty.describe()
        );
        return Err(Problem::new(message).into());
    };
    Ok(Field { inferred: true, optional: true, role: Role::Step, ..Field::new(name, kind) })
}

/// Turns an unknown's input into one that must be given. If all its declarations allow the same values, the input
/// takes only those.
pub(super) fn make_required(field: &mut Field, declarations: &[&Unknown]) {
    field.optional = false;
    let [first, rest @ ..] = declarations else { return };
    if rest.iter().any(|declaration| declaration.values != first.values) {
        return;
    }
    match &first.values {
        Choices::Listed(cells) if field.kind.is_text() => {
            field.kind = FieldKind::Choice(cells.iter().map(|cell| cell.to_string().into()).collect());
        }
        values if field.kind.is_numeric() => {
            [field.min, field.max] = values.ends();
            if matches!(values, Choices::Steps(steps) if steps.low.is_whole() && steps.step == Number::ONE) {
                field.kind = FieldKind::Int;
            } else {
                field.unknown_values = Some(values.clone());
            }
        }
        _ => {}
    }
}
