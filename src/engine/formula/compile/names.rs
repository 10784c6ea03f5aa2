//! Compiles what names stand for: inputs, steps, steps with replaced inputs, and calls.

use super::branches::Branch;
use super::compiler::{Compiler, Context, Value};
use super::marks::TypedValue;
use crate::formula::checked::{Instance, Node, Replaced};
use crate::formula::ir::{MarkKind, OpId};
use crate::formula::syntax::Span;
use crate::formula::types::Function;
use crate::schema::{Field, FieldKind};
use rustc_hash::FxHashMap;

/// The column of an input that no reading gives. No result needs such an input, so this is never read.
const NO_COLUMN: usize = usize::MAX;

impl Compiler<'_> {
    fn context(&mut self) -> &mut Context {
        let innermost = self.contexts.len() - 1;
        &mut self.contexts[innermost]
    }

    pub(super) fn input(&mut self, input: usize, span: Span) -> Value {
        if let Some(value) = self.context().replaced.get(&Replaced::Input(input)) {
            return *value;
        }
        let tree = self.tree;
        let Some(column) = tree.columns[input] else { return Value::Register(self.graph.input(NO_COLUMN)) };
        self.check_lookup_keys_unchanged(&tree.schema.inputs[column], span);
        Value::Register(self.column(column))
    }

    /// The config may fill an input in from a table, by other inputs. That is done before the formula runs, so
    /// replacing one of those other inputs would not change it.
    fn check_lookup_keys_unchanged(&mut self, field: &Field, span: Span) {
        let Some(lookup) = &field.lookup else { return };
        for &key_column in &lookup.by {
            if self.is_column_replaced(key_column) {
                let name = &field.name;
                let key = &self.tree.schema.inputs[key_column].name;
                let message = format!(
                    "`{key}` is replaced here, but `{name}` was looked up with the reading's own `{key}`, and is not looked up again"
                );
                self.report(span, message, Some(&format!("replace `{name}` too")));
            }
        }
    }

    fn is_column_replaced(&mut self, column: usize) -> bool {
        let columns = &self.tree.columns;
        self.context().replaced.keys().any(|replaced| match replaced {
            Replaced::Input(input) => columns[*input] == Some(column),
            Replaced::Step(_) => false,
        })
    }

    fn column(&mut self, column: usize) -> OpId {
        let is_whole = self.tree.schema.inputs[column].kind == FieldKind::Int;
        self.graph.input_with_wholeness(column, is_whole)
    }

    pub(super) fn look_back(&mut self, name: &str) -> OpId {
        let Some(column) = self.tree.schema.input(name) else {
            unreachable!("the checker adds an input for each look back")
        };
        self.column(column)
    }

    /// A step is worked out once in each context, and draws once there, even if it is first needed inside a loop.
    pub(super) fn step(&mut self, step: usize) -> Value {
        let context = self.context();
        if let Some(value) = context.replaced.get(&Replaced::Step(step)).or(context.steps.get(&step)) {
            return *value;
        }
        let context_draw_depth = context.draw_depth;
        let draw_depth_before = std::mem::replace(&mut self.graph.draw_depth, context_draw_depth);
        let value = self.in_definition(step, |compiler| compiler.step_body(step));
        self.graph.draw_depth = draw_depth_before;
        self.context().steps.insert(step, value);
        value
    }

    fn step_body(&mut self, step: usize) -> Value {
        let tree = self.tree;
        let Some(body) = &tree.steps[step] else {
            unreachable!("only a step or a param is named by a `Step`")
        };
        let value = match tree.column_for_step(step) {
            Some(column) => Value::Register(self.graph.input(column)),
            None => self.value(body),
        };
        let value = self.with_result_knob(value, body);
        let name = &tree.formula.definitions[step].name;
        let nested = self.contexts.len() > 1;
        self.marked(value, &body.ty, &[], name.span, || MarkKind::Step { name: name.text.clone(), nested })
    }

    fn arguments<'n>(&mut self, node: &'n Node) -> Vec<TypedValue<'n>> {
        node.operands
            .iter()
            .map(|operand| TypedValue { value: self.value(operand), ty: &operand.ty })
            .collect()
    }

    pub(super) fn step_with_replacements(&mut self, node: &Node, step: usize, targets: &[Replaced]) -> Value {
        let tree = self.tree;
        let arguments = self.arguments(node);
        let value = self.without_redrawing(values_of(&arguments), |compiler, values| {
            let mut replaced = compiler.context().replaced.clone();
            replaced.extend(targets.iter().copied().zip(values));
            let draw_depth = compiler.graph.draw_depth;
            compiler.contexts.push(Context { replaced, steps: FxHashMap::default(), draw_depth });
            let value = compiler.step(step);
            compiler.contexts.pop();
            value
        });
        self.marked(value, &node.ty, &arguments, node.span, || MarkKind::Call {
            name: tree.definition_name(step).to_owned(),
            parameters: targets.iter().map(|target| tree.replaced_name(*target).to_owned()).collect(),
            replaces: true,
        })
    }

    pub(super) fn call(&mut self, node: &Node, instance: usize) -> Value {
        let tree = self.tree;
        let Instance { definition, parameters, body } = &tree.instances[instance];
        let arguments = self.arguments(node);
        let value = self.without_redrawing(values_of(&arguments), |compiler, values| {
            for ((variable, _), value) in parameters.iter().zip(values) {
                compiler.variables[*variable] = value;
            }
            compiler.in_definition(*definition, |compiler| {
                let value = compiler.value(body);
                compiler.with_result_knob(value, body)
            })
        });
        self.marked(value, &node.ty, &arguments, node.span, || MarkKind::Call {
            name: tree.definition_name(*definition).to_owned(),
            parameters: parameters
                .iter()
                .filter_map(|(variable, _)| tree.variables[*variable].clone())
                .collect(),
            replaces: false,
        })
    }

    /// A call of a function that may be any of the candidates.
    pub(super) fn dispatch(&mut self, node: &Node, candidates: &[Function]) -> Value {
        let function = self.register(&node.operands[0]);
        let calls = &node.operands[1..];
        let codes: Vec<OpId> = candidates.iter().map(|candidate| self.function_code(*candidate)).collect();
        // If the function is a constant, only its own call is compiled.
        if let Some(position) = codes.iter().position(|code| *code == function) {
            return self.value(&calls[position]);
        }
        let mut branches = Vec::new();
        for (code, call) in codes.into_iter().zip(calls) {
            branches.push(Branch { condition: self.graph.equal(function, code), value: self.value(call) });
        }
        // The last candidate is tested too, so that the call has no answer if the function has none.
        let last_value = branches[branches.len() - 1].value;
        self.first_that_holds(branches, last_value)
    }

    pub(super) fn pipeline(&mut self, node: &Node, variables: &[usize]) -> Value {
        let stages = &node.operands[1..];
        let through_stage = |compiler: &mut Self, stage: usize, piped: Value| {
            compiler.variables[variables[stage]] = piped;
            compiler.value(&stages[stage])
        };
        let mut piped = self.value(&node.operands[0]);
        let Some(stage_at_each_place) = self.order_knob(node) else {
            for stage in 0..stages.len() {
                piped = through_stage(self, stage, piped);
            }
            return piped;
        };
        // At each place every stage is worked out, and the knob chooses among them.
        for chosen_stage in stage_at_each_place {
            let options = (0..stages.len()).map(|stage| through_stage(self, stage, piped)).collect();
            piped = self.option_at(chosen_stage, options);
        }
        piped
    }
}

fn values_of(arguments: &[TypedValue]) -> Vec<Value> {
    arguments.iter().map(|argument| argument.value).collect()
}
