//! Checking a whole formula: every definition, used or not.

use super::checker::{Checker, InputTypes};
use super::open_types::OpenTypes;
use crate::base::names::closest;
use crate::base::problem::{Problem, Problems};
use crate::formula::checked::{Checked, Node, NodeKind};
use crate::formula::load::Formula;
use crate::formula::resolve::resolve;
use crate::formula::syntax::{Body, Expr, ExprKind, Span};
use crate::formula::types::Type;
use crate::schema::{Field, Role, Schema};
use std::sync::Arc;

/// A step that the caller wants, with the type that it must have, if any.
pub type Goal<'a> = (&'a str, Option<Type>);

pub fn check(formula: &Arc<Formula>, schema: &Arc<Schema>, goals: &[Goal]) -> Result<Checked, Problems> {
    // With no config, what one formula takes as an input another may define.
    let is_hidden = |input: &Field| {
        input.role == Role::Heading
            || input.role.is_derived()
            || (input.inferred && formula.definitions.contains_key(&input.name))
    };
    let inputs: Vec<&Field> =
        schema.inputs.iter().chain(&formula.idle_inputs).filter(|input| !is_hidden(input)).collect();
    let names = resolve(formula, Some(&inputs.iter().map(|input| input.name.as_str()).collect::<Vec<_>>()))?;
    let types = inputs.iter().map(|input| Some(Type::of_field(input))).collect();
    let mut checker = Checker::new(formula, schema, &names, types, InputTypes::Declared);

    let mut results = checker.everything(goals);

    let derived = checker.derived_inputs();
    let Checker { look_backs, values, mut instances, variables, tables, open_types, mut problems, .. } =
        checker;
    problems.sort();
    if problems.any() {
        return Err(problems);
    }
    let mut steps: Vec<Option<Node>> = values;
    for (step, name) in steps.iter_mut().zip(formula.definitions.keys()) {
        step.take_if(|_| !formula.has_value(name));
    }
    for instance in &mut instances {
        for (_, ty) in &mut instance.parameters {
            *ty = open_types.settled(ty).general();
        }
    }
    let bodies = instances.iter_mut().map(|instance| &mut instance.body);
    settle_types(steps.iter_mut().flatten().chain(bodies).chain(&mut results).collect(), &open_types);
    Ok(Checked {
        formula: formula.clone(),
        schema: with_inputs(schema, derived),
        look_backs: look_backs.into_values().map(|(look_back, _)| look_back).collect(),
        columns: inputs.iter().map(|input| schema.input(&input.name)).collect(),
        names,
        steps,
        instances,
        variables,
        tables,
        results,
        warnings: problems.warnings.listed,
    })
}

fn with_inputs(schema: &Arc<Schema>, inputs: Vec<Field>) -> Arc<Schema> {
    let mut schema = schema.clone();
    for input in inputs {
        if schema.input(&input.name).is_none() {
            Arc::make_mut(&mut schema).inputs.push(input);
        }
    }
    schema
}

fn settle_types(mut waiting: Vec<&mut Node>, open_types: &OpenTypes) {
    while let Some(node) = waiting.pop() {
        node.ty = open_types.settled(&node.ty).general();
        waiting.extend(&mut node.operands);
    }
}

impl Checker<'_> {
    /// Returns a node for each goal.
    pub(super) fn everything(&mut self, goals: &[Goal]) -> Vec<Node> {
        for &index in &self.names.order {
            let definition = &self.formula.definitions[index];
            self.values[index] = match &definition.body {
                // One that is a table's cell is read at once, so that the column which stands in for it has a type.
                Body::Step(value)
                    if self
                        .schema
                        .inputs
                        .iter()
                        .any(|input| input.role == Role::Step && input.name == definition.name.text) =>
                {
                    let node = self.expr(value);
                    Some(self.plain(node))
                }
                Body::Step(value) => Some(self.expr(value)),
                Body::Param { value, choices } => Some(self.param(value, choices.as_ref())),
                Body::Table { keys, .. } => Some(self.table(&definition.name, keys)),
                Body::Unknown { values, .. } => Some(self.unknown(values)),
                Body::Function(..) => None,
            };
        }
        let results = goals.iter().map(|goal| self.result(goal)).collect();
        self.uncalled_functions();
        self.infer_from_look_backs();
        self.check_keys();
        results
    }

    /// These are checked for mistakes, and leave nothing in the tree.
    fn uncalled_functions(&mut self) {
        let real_instances = self.instances.len();
        let mut is_called = vec![false; self.values.len()];
        let mut noted = 0;
        self.is_guessing = true;
        // Callers first, since they know more of their callees' arguments.
        for &index in self.names.order.iter().rev() {
            for instance in &self.instances[noted..] {
                is_called[instance.definition] = true;
            }
            noted = self.instances.len();
            let definition = &self.formula.definitions[index];
            if let Body::Function(parameters, _) = &definition.body
                && !is_called[index]
            {
                let arguments = parameters.iter().map(|parameter| self.invalid(parameter.span)).collect();
                self.call_defined(index, arguments, definition.name.span);
            }
        }
        self.instances.truncate(real_instances);
    }

    fn result(&mut self, (name, wanted): &Goal) -> Node {
        let Some((index, _, definition)) = self.formula.definitions.get_full(*name) else {
            self.problems.push(undefined_output(self.formula, name));
            return self.invalid(Span::default());
        };
        let node = self.defined(index, definition.name.span);
        match wanted {
            Some(ty) => self.convert(node, ty),
            // `y = bracket` is the input of that name, and not the built-in, unless `y` serves only as a function.
            None if self.input_types == InputTypes::Inferred
                && matches!(definition.body, Body::Step(_))
                && let Type::Function(functions) = &node.ty
                && (!self.names.used[index] || self.are_used_as_inputs(functions))
                && let Some(input) = self.input_named_like(functions, node.span) =>
            {
                input
            }
            None if node.ty.is_reference() => node,
            None => self.plain(node),
        }
    }

    fn param(&mut self, value: &Expr, choices: Option<&Expr>) -> Node {
        let start = self.expr(value);
        let options = match choices.map(|choices| (choices, &choices.kind)) {
            None => Vec::new(),
            Some((_, ExprKind::List(items))) if !items.is_empty() => self.all(items),
            Some((range, ExprKind::Range { .. })) => vec![self.expr(range)],
            Some((other, _)) => {
                let message = "a param varies over a range, such as 0..40, or a list, such as [floor, ceil]";
                return self.complain(other.span, message, None);
            }
        };
        let mut operands = vec![start];
        let (ranges, values): (Vec<Node>, Vec<Node>) =
            options.into_iter().partition(|node| node.ty == Type::Range);
        operands.extend(values);
        if !ranges.is_empty() {
            operands = operands.into_iter().map(|node| self.convert(node, &Type::Number)).collect();
        }
        let (mut operands, shared) = self.of_one_type(operands);
        let ty = if matches!(operands[0].ty, Type::Text(_)) { operands[0].ty.clone() } else { shared };
        operands.extend(ranges);
        Node::new(NodeKind::Param, operands, ty, value.span)
    }
}

fn undefined_output(formula: &Formula, name: &str) -> Problem {
    let message = format!("this formula does not define the output `{name}`");
    match closest(name, formula.steps()) {
        Some(near) => formula
            .problem(formula.definitions[near].name.span, message)
            .help(format!("did you mean `{name}`?")),
        None => Problem::new(message)
            .at(formula.parts[0].source.place(0))
            .help(format!("add a line {name} = ...")),
    }
}
