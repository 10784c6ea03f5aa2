//! Checks a whole formula: every definition, whether or not it is used.

use super::checker::{Checker, InputMode};
use super::open_types::OpenTypes;
use crate::base::names::closest;
use crate::base::problem::{Problem, Problems};
use crate::formula::checked::{Checked, Instance, Node, NodeKind};
use crate::formula::load::Formula;
use crate::formula::resolve::resolve;
use crate::formula::syntax::{Body, Definition, Expr, ExprKind, Span};
use crate::formula::types::Type;
use crate::schema::{Field, Role, Schema};
use std::sync::Arc;

/// The name of a step that the caller wants as a result, and the type that it must have, if any.
pub type Goal<'a> = (&'a str, Option<Type>);

pub fn check(formula: &Arc<Formula>, schema: &Arc<Schema>, goals: &[Goal]) -> Result<Checked, Problems> {
    let inputs: Vec<&Field> = schema
        .inputs
        .iter()
        .chain(&formula.unread_inputs)
        .filter(|input| can_be_named(input, formula))
        .collect();
    let input_names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
    let names = resolve(formula, Some(&input_names))?;
    let input_types = inputs.iter().map(|input| Some(Type::of_field(input))).collect();

    let mut checker = Checker::new(formula, schema, &names, input_types, InputMode::Declared);
    let mut results = checker.check_formula(goals);
    let derived_inputs = checker.derived_inputs();
    let Checker {
        look_backs,
        values: mut steps,
        mut instances,
        variables,
        tables,
        open_types,
        mut problems,
        ..
    } = checker;
    problems.sort();
    if problems.has_errors() {
        return Err(problems);
    }

    for (step, definition) in steps.iter_mut().zip(formula.definitions.values()) {
        if matches!(definition.body, Body::Table { .. }) {
            *step = None;
        }
    }
    finalize_types(steps.iter_mut().flatten().chain(&mut results), &mut instances, &open_types);
    Ok(Checked {
        formula: formula.clone(),
        schema: with_inputs(schema, derived_inputs),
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

/// Whether the formula can use this input by its name.
fn can_be_named(input: &Field, formula: &Formula) -> bool {
    // With no config, one formula may define what another takes as an input.
    let is_defined_here = input.inferred && formula.definitions.contains_key(&input.name);
    input.role != Role::TallyLabel && !input.role.is_derived() && !is_defined_here
}

/// The schema with those of the inputs that it lacks.
fn with_inputs(schema: &Arc<Schema>, inputs: Vec<Field>) -> Arc<Schema> {
    let mut schema = schema.clone();
    for input in inputs {
        if schema.input(&input.name).is_none() {
            Arc::make_mut(&mut schema).inputs.push(input);
        }
    }
    schema
}

/// Takes out of every type what only the checker needs: open types, and what is known of texts.
fn finalize_types<'a>(
    roots: impl Iterator<Item = &'a mut Node>,
    instances: &'a mut [Instance],
    open_types: &OpenTypes,
) {
    let finalize = |ty: &mut Type| *ty = open_types.finalized(ty).general();
    let mut waiting: Vec<&mut Node> = roots.collect();
    for instance in instances {
        for (_, ty) in &mut instance.parameters {
            finalize(ty);
        }
        waiting.push(&mut instance.body);
    }
    while let Some(node) = waiting.pop() {
        finalize(&mut node.ty);
        waiting.extend(&mut node.operands);
    }
}

impl Checker<'_> {
    /// Returns a node for each goal.
    pub(super) fn check_formula(&mut self, goals: &[Goal]) -> Vec<Node> {
        for &index in &self.names.order {
            self.values[index] = self.definition(&self.formula.definitions[index]);
        }
        let results = goals.iter().map(|(name, wanted)| self.result(name, wanted.as_ref())).collect();
        self.check_uncalled_functions();
        self.infer_from_look_backs();
        self.check_group_keys();
        results
    }

    /// A function has no value, and is checked where it is called.
    fn definition(&mut self, definition: &Definition) -> Option<Node> {
        match &definition.body {
            Body::Step(value) => Some(self.step(&definition.name.text, value)),
            Body::Param { value, choices } => Some(self.param(value, choices.as_ref())),
            Body::Table { keys, .. } => Some(self.table(&definition.name, keys)),
            Body::Unknown { values, .. } => Some(self.unknown(values)),
            Body::Function(..) => None,
        }
    }

    fn step(&mut self, name: &str, value: &Expr) -> Node {
        let node = self.expr(value);
        // A column that supplies the step's value needs a type, so a step that is a table's cell is read at once.
        let has_column =
            self.schema.inputs.iter().any(|input| input.role == Role::Step && input.name == name);
        if has_column { self.expect_data(node) } else { node }
    }

    fn param(&mut self, value: &Expr, choices: Option<&Expr>) -> Node {
        let start = self.expr(value);
        let options = match choices {
            None => Vec::new(),
            Some(Expr { kind: ExprKind::List(items), .. }) if !items.is_empty() => self.exprs(items),
            Some(range @ Expr { kind: ExprKind::Range { .. }, .. }) => vec![self.expr(range)],
            Some(choices) => {
                let message =
                    "after `in`, a param needs a range such as 0..40, or a list such as [floor, ceil]";
                return self.report(choices.span, message);
            }
        };
        let (ranges, mut values): (Vec<Node>, Vec<Node>) =
            options.into_iter().partition(|option| option.ty == Type::Range);
        values.insert(0, start);
        if !ranges.is_empty() {
            values = self.convert_all(values, &Type::Number);
        }
        let (mut operands, common_type) = self.with_common_type(values);
        // A text keeps what is known of it, so that it can still be checked against an input's choices.
        let ty = if matches!(operands[0].ty, Type::Text(_)) { operands[0].ty.clone() } else { common_type };
        operands.extend(ranges);
        Node::new(NodeKind::Param, operands, ty, value.span)
    }

    fn result(&mut self, name: &str, wanted: Option<&Type>) -> Node {
        let Some((index, _, definition)) = self.formula.definitions.get_full(name) else {
            self.problems.push(undefined_output(self.formula, name));
            return self.invalid(Span::default());
        };
        let node = self.use_of_definition(index, definition.name.span);
        if let Some(wanted) = wanted {
            return self.convert(node, wanted);
        }
        // In `y = bracket`, the name is an input and not the built-in, unless `y` is used only as a function.
        if self.input_mode == InputMode::Inferred
            && matches!(definition.body, Body::Step(_))
            && let Type::Function(functions) = &node.ty
            && (!self.names.used[index] || self.are_used_as_inputs(functions))
            && let Some(input) = self.input_named_like(functions, node.span)
        {
            return input;
        }
        if node.ty.is_reference() { node } else { self.expect_data(node) }
    }

    /// Such functions are checked for mistakes, but leave nothing in the tree.
    fn check_uncalled_functions(&mut self) {
        let real_instances = self.instances.len();
        let mut is_called = vec![false; self.values.len()];
        let mut instances_noted = 0;
        self.in_uncalled_function = true;
        // Callers come first, since they tell something of the arguments of the functions that they call.
        for &index in self.names.order.iter().rev() {
            for instance in &self.instances[instances_noted..] {
                is_called[instance.definition] = true;
            }
            instances_noted = self.instances.len();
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
}

fn undefined_output(formula: &Formula, name: &str) -> Problem {
    let message = format!("this formula does not define the output `{name}`");
    match closest(name, formula.steps()) {
        Some(similar_step) => {
            let span = formula.definitions[similar_step].name.span;
            formula.problem(span, message).help(format!("did you mean `{name}`?"))
        }
        None => {
            let first_line = formula.files[0].source.place(0);
            Problem::new(message).at(first_line).help(format!("add a line {name} = ..."))
        }
    }
}
