//! The values that each unknown may take, as they are written, before any float model has rounded them.

use super::lowering::{Lowering, Options, Value};
use crate::base::problem::Problems;
use crate::formula::checked::{Checked, Node};
use crate::formula::ir::Unknown;
use crate::formula::syntax::Body;
use crate::formula::types::Type;
use crate::number::{Model, Steps};
use crate::schema::{Cell, Choices};
use indexmap::IndexSet;

pub(super) fn unknowns(tree: &Checked) -> Result<Vec<Unknown>, Problems> {
    let (mut unknowns, mut problems) = (Vec::new(), Problems::default());
    for (step, definition) in tree.formula.definitions.values().enumerate() {
        let (Body::Unknown { by, .. }, Some(node), Some(input)) =
            (&definition.body, &tree.steps[step], tree.stand_in(step))
        else {
            continue;
        };
        let mut exact = Lowering::new(tree, Options { model: Some(Model::Exact), ..Options::default() });
        let problem = |message: &str, help: &str| tree.formula.problem(node.span, message).help(help);
        match exact.constant_values(&node.operands[0], &node.ty) {
            None => problems.push(problem(
                "the values of an unknown are constants",
                "write a range such as 1..200, or a list such as [9, 9.5, 10]",
            )),
            Some(values) if values.count() == 0 => problems.push(problem(
                "this leaves the unknown no value",
                "write the lower end first, and a step above 0",
            )),
            Some(values) => {
                let mut by: Vec<usize> = by.iter().filter_map(|key| tree.schema.input(&key.text)).collect();
                by.sort_unstable();
                by.dedup();
                unknowns.push(Unknown {
                    name: definition.name.text.clone(),
                    input,
                    values,
                    by,
                    place: tree.formula.place(definition.span),
                });
            }
        }
    }
    problems.or(unknowns)
}

impl Lowering<'_> {
    /// Numbers come from the least, and texts as they are written.
    fn constant_values(&mut self, node: &Node, ty: &Type) -> Option<Choices> {
        let list = match self.value(node) {
            Value::Register(list) => list,
            Value::Range(parts) => {
                let [low, high, step] = parts.map(|part| self.graph.number_of(part));
                let steps = Steps::new(&low?, &high?, &step?).filter(|steps| !steps.step.is_negative());
                return Some(steps.map_or(Choices::Listed(Vec::new()), Choices::Steps));
            }
        };
        let items = self.graph.items_of(list, usize::MAX)?;
        let cell = |item| {
            let number = self.graph.number_of(item)?;
            Some(match ty {
                Type::Bool => Cell::Bool(!number.is_zero()),
                Type::Text(_) => Cell::Text(self.symbols.get(number.to_i64()?)?.1.clone()),
                _ => Cell::Number(number),
            })
        };
        let mut cells: IndexSet<Cell> = items.into_iter().map(cell).collect::<Option<_>>()?;
        if !matches!(ty, Type::Text(_)) {
            cells.sort();
        }
        Some(Choices::Listed(cells.into_iter().collect()))
    }
}
