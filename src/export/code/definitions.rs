//! Writes the steps and functions that a version's outputs need.

use super::parts::{Body, Definition, Parameter};
use super::snippet::{Code, call};
use super::writer::Writer;
use engine::base::problem::Problem;
use engine::formula::{Node, NodeKind, Type};
use engine::number::NumberModel;
use std::collections::BTreeSet;

/// Lua and Python refuse to load code that has about twice as many brackets open at once.
const DEEPEST_BRACKETS: i32 = 90;
/// A step that merges its draws takes about fifteen of Python's 1,000 calls, and three of Lua's 200 protected ones.
const DEEPEST_MERGED_CALLS: usize = 50;

/// A step or a function that must be written. These sort into the order of the formula.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Needed {
    definition: usize,
    /// For a function, which of its instances. None for a step.
    instance: Option<usize>,
}

fn deepest_brackets(body: &Body) -> i32 {
    let in_branches = body.branches.iter().flat_map(|branch| [&branch.condition, &branch.value]);
    let mut open = 0;
    let mut deepest = 0;
    for c in in_branches.chain([&body.otherwise]).flat_map(|code| code.text.chars()) {
        match c {
            '(' => open += 1,
            ')' => open -= 1,
            _ => {}
        }
        deepest = deepest.max(open);
    }
    deepest
}

impl Writer<'_, '_> {
    /// The definitions that the results need, in the formula's order.
    pub fn definitions(&mut self) -> Result<Vec<Definition>, Problem> {
        self.refuse_deep_calls()?;
        let mut definitions = Vec::new();
        for Needed { definition, instance } in self.needed_definitions() {
            self.local_names.clear();
            definitions.push(match instance {
                Some(instance) => self.function_definition(instance)?,
                None => self.step_definition(definition)?,
            });
        }
        Ok(definitions)
    }

    fn refuse_deep_calls(&self) -> Result<(), Problem> {
        let mut limit = self.language.facts().deepest_calls;
        if self.merge_plan.is_some() {
            limit = limit.min(DEEPEST_MERGED_CALLS);
        }
        if self.call_depth <= limit {
            return Ok(());
        }
        let what = format!("a chain of more than {limit} steps that each need the next");
        Err(self
            .refusal(&self.tree.results[0], &what)
            .help("combine some of the steps into one, or use `fold` if they repeat the same calculation"))
    }

    fn needed_definitions(&self) -> BTreeSet<Needed> {
        let tree = self.tree;
        let mut needed = BTreeSet::new();
        let mut waiting: Vec<&Node> = tree.results.iter().collect();
        while let Some(node) = waiting.pop() {
            // The later operands of a param are only what `fit` may try.
            let operands =
                if matches!(node.kind, NodeKind::Param) { &node.operands[..1] } else { &node.operands };
            waiting.extend(operands);
            let (used, value) = match node.kind {
                NodeKind::Step(step) | NodeKind::Replace { step, .. }
                    if tree.column_for_step(step).is_none() =>
                {
                    (Needed { definition: step, instance: None }, tree.steps[step].as_ref())
                }
                NodeKind::Call(called) => {
                    let written = self.laziness.written_as[called];
                    let instance = &tree.instances[written];
                    (
                        Needed { definition: instance.definition, instance: Some(written) },
                        Some(&instance.body),
                    )
                }
                _ => continue,
            };
            if needed.insert(used) {
                waiting.extend(value);
            }
        }
        needed
    }

    fn step_definition(&mut self, step: usize) -> Result<Definition, Problem> {
        let tree = self.tree;
        let name = tree.definition_name(step).to_owned();
        let value = tree.steps[step].as_ref().expect("every step has a value");
        let parameters = self.is_called(step).then(Vec::new);
        let body = if self.is_shared_draw(step, value) {
            Body::without_branches(self.shared_draw(&name, value)?)
        } else {
            self.inside(value, |writer| writer.body(value))?
        };
        self.refuse_deep_brackets(&body, value)?;
        Ok(Definition { name, comments: self.text_as_comments(step), parameters, ty: value.ty.clone(), body })
    }

    fn function_definition(&mut self, index: usize) -> Result<Definition, Problem> {
        let instance = &self.tree.instances[index];
        let mut parameters = Vec::new();
        for (variable, ty) in &instance.parameters {
            let is_lazy = self.laziness.is_fallible(*variable);
            let name = if is_lazy { self.declare_lazy(*variable) } else { self.declare(*variable) };
            parameters.push(Parameter { name, ty: ty.clone(), is_lazy });
        }
        let body = self.inside(&instance.body, |writer| writer.body(&instance.body))?;
        self.refuse_deep_brackets(&body, &instance.body)?;
        Ok(Definition {
            name: self.function_name(index),
            comments: self.text_as_comments(instance.definition),
            parameters: Some(parameters),
            ty: instance.body.ty.clone(),
            body,
        })
    }

    fn refuse_deep_brackets(&self, body: &Body, value: &Node) -> Result<(), Problem> {
        if deepest_brackets(body) <= DEEPEST_BRACKETS {
            return Ok(());
        }
        Err(self
            .refusal(value, "an expression that is nested this deeply")
            .help("move some of its parts into steps of their own"))
    }

    fn text_as_comments(&self, definition: usize) -> Vec<String> {
        let formula = &self.tree.formula;
        let text = formula.text(formula.definitions[definition].span);
        text.lines().map(|line| self.language.comment(line)).collect()
    }

    /// A function that takes the reading and gives an output, or says whether a version applies.
    pub fn result_function(&mut self, result: &Node) -> Result<Code, Problem> {
        let mut value = self.value(result)?;
        if self.context.model == NumberModel::F32 && result.ty == Type::Number {
            value = call("printed_single", &[value]);
        }
        Ok(self.function_of_reading(&value))
    }
}
