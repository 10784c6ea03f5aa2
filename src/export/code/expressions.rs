//! Writes any expression, by its kind. Branches, variables and calls are written here too.

use super::laziness::{Binding, bindings};
use super::parts::{Body, Branch};
use super::snippet::{Code, Precedence, call};
use super::writer::{OnFailure, Writer};
use crate::shared_syntax::builtin_name;
use engine::base::problem::Problem;
use engine::base::stack::with_enough_stack;
use engine::base::wording::joined;
use engine::formula::builtins::Action;
use engine::formula::syntax::Comparison;
use engine::formula::{Function, Node, NodeKind, Replaced, Type};

/// Lua finds a step through a metamethod, and allows only 200 of those and of protected calls at once. So where
/// calls go deeper than this, steps are read with the helper `step_of`.
const DEEPEST_METAMETHODS: usize = 50;

/// The code for a value that has no answer.
fn no_answer() -> Code {
    call("fail", &[])
}

impl Writer<'_, '_> {
    /// The code of the node as an operand. A number may still be native, or not checked for overflow.
    pub fn expression(&mut self, node: &Node) -> Result<Code, Problem> {
        let code = self.unmerged_expression(node)?;
        Ok(self.merged_if_among_draws(node, code))
    }

    pub fn unmerged_expression(&mut self, node: &Node) -> Result<Code, Problem> {
        with_enough_stack(|| self.inside(node, |writer| writer.by_kind(node)))
    }

    /// The code of the node, in the form in which a value is kept or passed on.
    pub fn value(&mut self, node: &Node) -> Result<Code, Problem> {
        let code = self.expression(node)?;
        Ok(self.context.storable(code))
    }

    pub fn values(&mut self, nodes: &[Node]) -> Result<Vec<Code>, Problem> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    pub fn call_on_operands(&mut self, helper: &str, node: &Node) -> Result<Code, Problem> {
        let arguments = self.values(&node.operands)?;
        self.call_helper(helper, &arguments, node)
    }

    fn by_kind(&mut self, node: &Node) -> Result<Code, Problem> {
        let operands = &node.operands[..];
        let facts = self.language.facts();
        match &node.kind {
            NodeKind::Number(number) => Ok(self.context.number(number)),
            NodeKind::Text(text) => Ok(self.context.text(text)),
            NodeKind::Bool(flag) => Ok(self.context.flag(*flag)),
            // A function is passed by its name, and `Dispatch` finds it by that.
            NodeKind::Function(function) => Ok(self.language.string(self.tree.function_name(*function))),
            // These values are never looked at, so anything will do. A table is known by its type.
            NodeKind::Table | NodeKind::Invalid | NodeKind::Unknown => Ok(self.context.flag(true)),
            NodeKind::Input(input) => Ok(self.input(*input)),
            NodeKind::LookBack(name) => Ok(self.language.member(&self.reading(), name)),
            NodeKind::Step(step) => Ok(self.step(self.reading(), *step)),
            NodeKind::Variable(variable) => Ok(self.variables[variable].clone()),
            NodeKind::Replace { step, replaced } => self.step_with_replacements(*step, replaced, operands),
            NodeKind::Param | NodeKind::Branch(_) | NodeKind::RangeAsList | NodeKind::Cell => {
                self.expression(&operands[0])
            }
            NodeKind::Let(_) => self.with_bindings(&bindings(node), &operands[operands.len() - 1]),
            NodeKind::Pipeline(_) => self.pipeline(node),
            NodeKind::Call(instance) => self.call_defined(*instance, operands),

            NodeKind::Unary(unary) => self.unary(node, *unary),
            NodeKind::Pair(pair) => self.function_of_two(node, *pair),
            NodeKind::Pi => self.call_numeric_builtin(Action::Pi, Vec::new(), node),
            NodeKind::Arithmetic(operators) => self.chain_of_operators(node, operators),
            NodeKind::Power(signs) => self.power(node, signs),
            NodeKind::Round { rounding, .. } => self.round(node, *rounding),

            NodeKind::Compare(comparison) => self.compare(*comparison, &operands[0], &operands[1]),
            NodeKind::Not => self.not(&operands[0]),
            NodeKind::And => self.connect(operands, facts.and, Precedence::And),
            NodeKind::Or => self.connect(operands, facts.or, Precedence::Or),
            NodeKind::If | NodeKind::Match(_) | NodeKind::Dispatch(_) => self.conditional(node),
            NodeKind::Given => self.given(&operands[0]),

            NodeKind::List | NodeKind::Each(_) => {
                self.new_list(node, OnFailure::hold_if(self.laziness.held.items))
            }
            NodeKind::Range => self.range(node),
            NodeKind::Contains => self.contains(&operands[0], &operands[1]),
            NodeKind::Fold { so_far, item } => self.fold(node, *so_far, *item),
            NodeKind::Reduce(operator) => self.reduce(node, *operator),
            NodeKind::Item => self.item(node),
            NodeKind::Sort => self.call_on_whole_list("sort", node),
            NodeKind::Reverse => self.call_on_operands("reverse", node),
            NodeKind::Flatten => self.call_on_whole_list("flatten", node),
            NodeKind::Count => self.count(node),
            NodeKind::Record => self.record(node),
            NodeKind::Field(name) => self.field(&operands[0], name),

            NodeKind::Draw(law) => self.draw(node, *law),
            NodeKind::Afresh(afresh) => {
                Err(self.refusal(node, &format!("`{}`", builtin_name(Action::Afresh(*afresh)))))
            }

            NodeKind::Row(table) => self.row(*table, operands),
            NodeKind::Has(table) => self.has_row(*table, node),
            NodeKind::NearestRow(table, side) => self.nearest_row(*table, *side, &operands[0]),
            NodeKind::Read => self.read_cell(&operands[0], &node.ty),
        }
    }

    fn may_be_replaced_by_failure(&self, target: Replaced) -> bool {
        self.laziness.held.replaced.contains(&target)
    }

    fn input(&self, input: usize) -> Code {
        let value = self.language.member(&self.reading(), self.tree.input_name(input));
        value.unwrapped_if(self.may_be_replaced_by_failure(Replaced::Input(input)))
    }

    fn step(&self, reading: Code, step: usize) -> Code {
        let name = self.tree.definition_name(step);
        let value = if self.is_called(step) {
            self.language.call_defined(&self.version_name, name, &[])
        } else if self.call_depth > DEEPEST_METAMETHODS && self.context.helpers.has("step_of") {
            call("step_of", &[reading, self.language.string(name)])
        } else {
            self.language.member(&reading, name)
        };
        value.unwrapped_if(self.may_be_replaced_by_failure(Replaced::Step(step)))
    }

    /// `damage(roll = 100)` reads the step from a copy of the reading that has the new values.
    fn step_with_replacements(
        &mut self,
        step: usize,
        targets: &[Replaced],
        values: &[Node],
    ) -> Result<Code, Problem> {
        let mut changes = Vec::new();
        for (target, value) in targets.iter().zip(values) {
            let name = self.language.member_name(self.tree.replaced_name(*target));
            let on_failure = OnFailure::hold_if(self.may_be_replaced_by_failure(*target));
            changes.push((name, self.element(value, on_failure)?));
        }
        let changes = self.language.mapping(&changes);
        if self.tree.steps[step].as_ref().is_some_and(|value| self.has_merged_draws(value)) {
            let read_step = self.function_of_reading(&self.step(self.reading(), step));
            return Ok(call("merged_replaced", &[self.reading(), changes, read_step]));
        }
        Ok(self.step(call("replaced", &[self.reading(), changes]), step))
    }

    pub fn function_of_reading(&self, body: &Code) -> Code {
        self.language.lambda(&[self.language.facts().reading], body)
    }

    fn with_bindings(&mut self, bindings: &[Binding], body: &Node) -> Result<Code, Problem> {
        let Some((first, rest)) = bindings.split_first() else { return self.expression(body) };
        let code = self.expression(first.value)?;
        self.with_variable(*first, code, &mut |writer| writer.with_bindings(rest, body))
    }

    fn pipeline(&mut self, node: &Node) -> Result<Code, Problem> {
        let mut so_far = self.expression(&node.operands[0])?;
        let mut draws = usize::from(self.adds_a_draw(&node.operands[0]));
        for binding in bindings(node) {
            let stage = binding.user;
            so_far = self.merged_before(so_far, stage, &mut draws);
            // The code so far has all the earlier stages in it, and any of them may draw. No node stands for just
            // those, so the whole pipeline does.
            let binding = Binding { value: node, ..binding };
            so_far = self.with_variable(binding, so_far, &mut |writer| writer.expression(stage))?;
        }
        Ok(so_far)
    }

    fn call_defined(&mut self, instance: usize, operands: &[Node]) -> Result<Code, Problem> {
        let parameters = &self.tree.instances[self.laziness.written_as[instance]].parameters;
        let mut arguments = Vec::new();
        for ((parameter, _), operand) in parameters.iter().zip(operands) {
            let code = self.value(operand)?;
            let is_lazy = self.laziness.is_fallible(*parameter);
            arguments.push(if is_lazy { self.lazy_value(operand, code) } else { code });
        }
        Ok(self.language.call_defined(&self.version_name, &self.function_name(instance), &arguments))
    }

    fn compare(&mut self, comparison: Comparison, left: &Node, right: &Node) -> Result<Code, Problem> {
        let left_code = self.expression(left)?.checked_for_overflow();
        let right_code = self.expression(right)?.checked_for_overflow();
        Ok(self.context.compare(comparison, &left_code, &right_code, &left.ty))
    }

    fn not(&mut self, condition: &Node) -> Result<Code, Problem> {
        let condition = self.expression(condition)?.as_operand(Precedence::Atom);
        Ok(Code::new(Precedence::Not, format!("{}{condition}", self.language.facts().not)))
    }

    /// Joins conditions with the language's word for `and` or for `or`.
    fn connect(&mut self, conditions: &[Node], word: &str, precedence: Precedence) -> Result<Code, Problem> {
        let conditions = self.values(conditions)?;
        if let [only] = &conditions[..] {
            return Ok(only.clone());
        }
        let operands = conditions.iter().map(|condition| condition.as_operand(Precedence::Not));
        Ok(Code::new(precedence, joined(operands, &format!(" {word} "))))
    }

    fn given(&mut self, value: &Node) -> Result<Code, Problem> {
        if let Type::List(item_type) = &value.ty {
            return self.has_items(value, item_type);
        }
        let code = self.value(value)?;
        Ok(call("given", &[self.language.delayed(&code)]))
    }

    /// Writes a node that has branches as one expression.
    fn conditional(&mut self, node: &Node) -> Result<Code, Problem> {
        let Body { branches, otherwise: mut code } = self.body(node)?;
        for Branch { condition, value } in branches.iter().rev() {
            code = self.language.conditional(condition, value, &code, &node.ty);
        }
        Ok(code)
    }

    /// Writes the node with its outermost branches kept apart, so that they can be statements.
    pub fn body(&mut self, node: &Node) -> Result<Body, Problem> {
        let operands = &node.operands[..];
        match &node.kind {
            NodeKind::If => {
                let mut branches = self.branches(operands)?;
                let otherwise = with_enough_stack(|| self.body(&operands[operands.len() - 1]))?;
                branches.extend(otherwise.branches);
                Ok(Body { branches, otherwise: otherwise.otherwise })
            }
            NodeKind::Match(_) => {
                Ok(Body { branches: self.branches(&operands[1..])?, otherwise: no_answer() })
            }
            NodeKind::Dispatch(functions) => self.dispatch(&operands[0], functions, &operands[1..]),
            NodeKind::Branch(_) => self.body(&operands[0]),
            NodeKind::Let(_) if self.try_inlining_all(node)? => self.body(&operands[operands.len() - 1]),
            _ => Ok(Body::without_branches(self.value(node)?)),
        }
    }

    /// `nodes` has conditions and values by turns. One that is left over at the end is ignored.
    fn branches(&mut self, nodes: &[Node]) -> Result<Vec<Branch>, Problem> {
        let mut branches = Vec::new();
        for [condition, value] in nodes.as_chunks().0 {
            branches.push(Branch { condition: self.expression(condition)?, value: self.value(value)? });
        }
        Ok(branches)
    }

    /// A call of a function that is chosen as the formula runs. There is a branch for each function that it may be.
    fn dispatch(&mut self, chosen: &Node, functions: &[Function], calls: &[Node]) -> Result<Body, Problem> {
        let chosen = self.expression(chosen)?;
        let mut calls = self.values(calls)?;
        let otherwise = calls.pop().unwrap_or_else(no_answer);
        let mut branches = Vec::new();
        for (function, value) in functions.iter().zip(calls) {
            let name = self.language.string(self.tree.function_name(*function));
            let condition = self.context.compare(Comparison::Equal, &chosen, &name, &Type::TEXT);
            branches.push(Branch { condition, value });
        }
        Ok(Body { branches, otherwise })
    }

    /// Returns whether every variable of the `Let` could be inlined.
    fn try_inlining_all(&mut self, node: &Node) -> Result<bool, Problem> {
        for binding in bindings(node) {
            let code = self.expression(binding.value)?;
            if !self.try_inlining(binding, &code) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
