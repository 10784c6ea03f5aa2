//! Lowering of what names stand for: inputs, steps, calls and replaced inputs.

use super::lowering::{Context, Lowering, Value};
use crate::formula::checked::{Instance, Node, Replaced};
use crate::formula::ir::{Id, MarkKind};
use crate::formula::syntax::Span;
use crate::formula::types::{Function, Type};

use rustc_hash::FxHashMap;

impl Lowering<'_> {
    fn context(&mut self) -> &mut Context {
        let last = self.contexts.len() - 1;
        &mut self.contexts[last]
    }

    pub(super) fn input(&mut self, input: usize, span: Span) -> Value {
        if let Some(value) = self.context().replaced.get(&Replaced::Input(input)) {
            return *value;
        }
        let tree = self.tree;
        // No result needs an input that has no column.
        let Some(column) = tree.columns[input] else {
            return Value::Register(self.graph.input(usize::MAX, false));
        };
        let field = &tree.schema.inputs[column];
        for key in field.lookup.iter().flat_map(|lookup| &lookup.by) {
            let is_key = |replaced: &Replaced| matches!(replaced, Replaced::Input(own) if tree.columns[*own] == Some(*key));
            if self.context().replaced.keys().any(is_key) {
                let (name, key) = (&field.name, &tree.schema.inputs[*key].name);
                let message = format!(
                    "`{name}` was looked up by the reading's own `{key}`, which has been replaced here"
                );
                self.complain(span, message, Some(format!("replace `{name}` too")));
            }
        }
        Value::Register(self.graph.input(column, field.kind == crate::schema::Kind::Int))
    }

    /// A step is worked out once in each context, and draws once there, wherever it is first needed.
    pub(super) fn step(&mut self, index: usize) -> Value {
        let context = self.context();
        if let Some(value) = context.replaced.get(&Replaced::Step(index)).or(context.steps.get(&index)) {
            return *value;
        }
        let tree = self.tree;
        let Some(node) = &tree.steps[index] else {
            unreachable!("only a step or a param is named by a `Step`")
        };
        let draw_depth = self.context().draw_depth;
        let outer_depth = std::mem::replace(&mut self.graph.draw_depth, draw_depth);
        let value = self.inside(index, |lowering| {
            let value = lowering.given_step(index).unwrap_or_else(|| lowering.value(node));
            let value = lowering.with_result_knob(value, node);
            let name = &tree.formula.definitions[index].name;
            let nested = lowering.contexts.len() > 1;
            lowering.marked((value, &node.ty), &[], name.span, || MarkKind::Step {
                name: name.text.clone(),
                nested,
            })
        });
        self.graph.draw_depth = outer_depth;
        self.context().steps.insert(index, value);
        value
    }

    fn given_step(&mut self, index: usize) -> Option<Value> {
        Some(Value::Register(self.graph.input(self.tree.stand_in(index)?, false)))
    }

    pub(super) fn history(&mut self, name: &str) -> Id {
        let Some(column) = self.tree.schema.input(name) else {
            unreachable!("the checker adds an input for each look back")
        };
        self.graph.input(column, self.tree.schema.inputs[column].kind == crate::schema::Kind::Int)
    }

    fn arguments<'n>(&mut self, node: &'n Node) -> Vec<(Value, &'n Type)> {
        node.operands.iter().map(|operand| (self.value(operand), &operand.ty)).collect()
    }

    pub(super) fn replace(&mut self, node: &Node, step: usize, names: &[Replaced]) -> Value {
        let (tree, arguments) = (self.tree, self.arguments(node));
        let value = self.holding(&mut values_of(&arguments), |lowering, values| {
            let mut replaced = lowering.context().replaced.clone();
            replaced.extend(names.iter().copied().zip(values.iter().copied()));
            let draw_depth = lowering.graph.draw_depth;
            lowering.contexts.push(Context { replaced, steps: FxHashMap::default(), draw_depth });
            let value = lowering.step(step);
            lowering.contexts.pop();
            value
        });
        self.marked((value, &node.ty), &arguments, node.span, || MarkKind::Call {
            name: tree.definition_name(step).to_owned(),
            parameters: names.iter().map(|name| tree.replaced_name(*name).to_owned()).collect(),
            replaces: true,
        })
    }

    pub(super) fn call(&mut self, node: &Node, instance: usize) -> Value {
        let (tree, arguments) = (self.tree, self.arguments(node));
        let Instance { definition, parameters, body } = &tree.instances[instance];
        let value = self.holding(&mut values_of(&arguments), |lowering, values| {
            for ((variable, _), value) in parameters.iter().zip(values) {
                lowering.variables[*variable] = *value;
            }
            lowering.inside(*definition, |lowering| {
                let value = lowering.value(body);
                lowering.with_result_knob(value, body)
            })
        });
        self.marked((value, &node.ty), &arguments, node.span, || MarkKind::Call {
            name: tree.definition_name(*definition).to_owned(),
            parameters: parameters
                .iter()
                .filter_map(|(variable, _)| tree.variables[*variable].clone())
                .collect(),
            replaces: false,
        })
    }

    pub(super) fn dispatch(&mut self, node: &Node, functions: &[Function]) -> Value {
        let (which, calls) = (self.register(&node.operands[0]), &node.operands[1..]);
        let codes: Vec<Id> = functions.iter().map(|function| self.function_code(*function)).collect();
        if let Some(known) = codes.iter().position(|code| *code == which) {
            return self.value(&calls[known]);
        }
        let mut branches = Vec::new();
        for (code, call) in codes.into_iter().zip(calls) {
            branches.push((self.graph.equal(which, code), self.value(call)));
        }
        // The last is tested too, so that a function with no answer gives a call with none.
        let (_, last) = branches[branches.len() - 1];
        self.first_of(branches, last)
    }

    pub(super) fn pipeline(&mut self, node: &Node, variables: &[usize]) -> Value {
        let (first, stages) = (self.value(&node.operands[0]), &node.operands[1..]);
        let stage = |lowering: &mut Self, index: usize, piped: Value| {
            lowering.variables[variables[index]] = piped;
            lowering.value(&stages[index])
        };
        let Some(places) = self.order_knob(node) else {
            return (0..stages.len()).fold(first, |piped, index| stage(self, index, piped));
        };
        places.into_iter().fold(first, |piped, which| {
            let options = (0..stages.len()).map(|index| stage(self, index, piped)).collect();
            self.pick(which, options)
        })
    }
}

fn values_of(arguments: &[(Value, &Type)]) -> Vec<Value> {
    arguments.iter().map(|(value, _)| *value).collect()
}
