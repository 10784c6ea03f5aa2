//! Works out the values that each unknown may take.

use super::compiler::{Compiler, Value};
use crate::base::problem::{Problem, Problems};
use crate::formula::checked::{Checked, Node};
use crate::formula::ir::{OpId, Unknown};
use crate::formula::syntax::{Body, Name};
use crate::formula::types::Type;
use crate::number::Steps;
use crate::schema::{Cell, Choices};
use indexmap::IndexSet;

pub(super) fn unknowns_of(tree: &Checked) -> Result<Vec<Unknown>, Problems> {
    let mut unknowns = Vec::new();
    let mut problems = Problems::default();
    for (index, definition) in tree.formula.definitions.values().enumerate() {
        if let Body::Unknown { by, .. } = &definition.body
            && let Some(node) = &tree.steps[index]
            && let Some(input) = tree.column_for_step(index)
            && let Some(values) = problems.ok_or_record(possible_values(tree, node))
        {
            unknowns.push(Unknown {
                name: definition.name.text.clone(),
                input,
                values,
                by: sorted_columns(tree, by),
                place: tree.formula.place(definition.span),
            });
        }
    }
    problems.into_result(unknowns)
}

fn sorted_columns(tree: &Checked, inputs: &[Name]) -> Vec<usize> {
    let mut columns: Vec<usize> = inputs.iter().filter_map(|input| tree.schema.input(&input.text)).collect();
    columns.sort_unstable();
    columns.dedup();
    columns
}

fn possible_values(tree: &Checked, unknown: &Node) -> Result<Choices, Problem> {
    let problem = |message: &str, help: &str| tree.formula.problem(unknown.span, message).help(help);
    match Compiler::with_exact_numbers(tree).constant_values(&unknown.operands[0], &unknown.ty) {
        None => Err(problem(
            "an unknown's values must be constants",
            "write a range such as 1..200, or a list such as [9, 9.5, 10]",
        )),
        Some(values) if values.count() == 0 => Err(problem(
            "the unknown has no possible values, because this range or list is empty",
            "in a range, write the lower end first, and make any step above 0",
        )),
        Some(values) => Ok(values),
    }
}

impl Compiler<'_> {
    /// The values of a range or a list, if it is constant. Texts stay in the order written, and the rest are sorted.
    fn constant_values(&mut self, node: &Node, item_type: &Type) -> Option<Choices> {
        match self.value(node) {
            Value::Range(parts) => {
                let [low, high, step] = parts.map(|part| self.graph.constant_number(part));
                Some(match Steps::new(&low?, &high?, &step?) {
                    Some(steps) if !steps.step.is_negative() => Choices::Steps(steps),
                    _ => Choices::Listed(Vec::new()),
                })
            }
            Value::Register(list) => {
                let mut cells = IndexSet::new();
                for item in self.graph.items_of(list, usize::MAX)? {
                    cells.insert(self.constant_cell(item, item_type)?);
                }
                if !matches!(item_type, Type::Text(_)) {
                    cells.sort();
                }
                Some(Choices::Listed(cells.into_iter().collect()))
            }
        }
    }

    fn constant_cell(&self, id: OpId, ty: &Type) -> Option<Cell> {
        let number = self.graph.constant_number(id)?;
        Some(match ty {
            Type::Bool => Cell::Bool(!number.is_zero()),
            Type::Text(_) => {
                let (_, text) = self.symbols.get(number.to_i64()?)?;
                Cell::Text(text.clone())
            }
            _ => Cell::Number(number),
        })
    }
}
