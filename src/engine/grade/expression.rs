//! An expression on a whole reading, in which an output's name stands for the value seen.

use crate::base::problem::Problems;
use crate::columns::Column;
use crate::formula::{Formula, LoadedProgram, Options, Program, Type, check, compile};
use crate::schema::{Cell, Field, Role, Schema};
use std::sync::Arc;

/// The schema with a further input for each value seen, so that its inputs are all the columns of a batch.
pub(super) fn with_values_seen(schema: &Schema) -> Arc<Schema> {
    let seen = schema.outputs.iter().map(|output| Field {
        optional: true,
        inferred: true,
        role: Role::Step,
        ..output.field.clone()
    });
    Arc::new(Schema { inputs: schema.inputs.iter().cloned().chain(seen).collect(), ..schema.clone() })
}

/// Compiles the step that was added to the formula as its condition. With no `wanted` type, it may have any type.
pub(super) fn compile_condition(
    formula: Formula,
    schema: &Arc<Schema>,
    wanted: Option<Type>,
) -> Result<Program, Problems> {
    let formula = Arc::new(formula);
    let tree = check(&formula, schema, &[(Formula::CONDITION, wanted)])?;
    let (program, _) = compile(&Arc::new(tree), Options::default())?;
    if program.block.draws() {
        let span = formula.definitions[Formula::CONDITION].span;
        return Err(formula
            .problem(span, "a condition on readings cannot use `any` or a random draw")
            .into());
    }
    Ok(program)
}

/// What `compare --by` breaks a score down by.
pub struct Expression(pub Program);

impl Expression {
    /// The expression must have been added to `formula` already, as its condition.
    pub fn new(formula: Formula, schema: &Schema) -> Result<Self, Problems> {
        let program = compile_condition(formula, &with_values_seen(schema), None)?;
        let result = &program.tree.results[0];
        if result.ty.cell_kind().is_none() {
            let message = format!(
                "this is {}, but readings can be grouped only by a number, a condition or text",
                result.ty.describe()
            );
            return Err(program.formula().problem(result.span, message).into());
        }
        Ok(Self(program))
    }

    /// The expression's value for each row of a batch's columns. It is blank where there is no answer.
    pub fn values(&self, columns: &[Column], count: usize) -> Vec<Cell> {
        let loaded = LoadedProgram::new(&self.0, columns, count);
        let lanes = &loaded.run(&self.0.block)[0];
        let result_type = &self.0.tree.results[0].ty;
        (0..count).map(|row| loaded.cell(lanes, row, result_type).unwrap_or(Cell::Blank)).collect()
    }
}
