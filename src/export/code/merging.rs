//! Writes draws, and the code that merges equal values between them.
//!
//! Ten dice can fall in 60 million ways, but have only 51 sums. So the helpers run a *piece* of the formula once for
//! each way in which its own draws can fall, and merge the results that are equal. To the code around it, the piece
//! is then a single draw.
//!
//! A step or an argument that several pieces share must still be drawn only once. Its helper sees to that, by making
//! the draw in the piece that the value belongs to.

use super::merge_plan::{MOST_UNMERGED_DRAWS, is_sum};
use super::snippet::{Code, call};
use super::writer::Writer;
use crate::draw_analysis::{is_draw, reaches_draw};
use crate::shared_syntax::builtin_name;
use engine::base::problem::Problem;
use engine::formula::builtins::{Action, Law};
use engine::formula::syntax::Operator;
use engine::formula::{Node, NodeKind, Type};
use engine::number::{Number, NumberModel};

/// `if condition then 1 else 0`
fn one_if(condition: &Node, counting: &Node) -> Node {
    let literal = |number: Number| Node::leaf(NodeKind::Number(number), Type::Number, counting.span);
    let operands = vec![condition.clone(), literal(Number::ONE), literal(Number::ZERO)];
    Node::new(NodeKind::If, operands, Type::Number, counting.span)
}

impl Writer<'_, '_> {
    /// Whether the step is written as a function, which draws where it is called.
    pub fn is_called(&self, step: usize) -> bool {
        self.merge_plan.as_ref().is_some_and(|plan| plan.called_steps.contains(&step))
    }

    /// Whether the step draws, and may be needed by several pieces.
    pub fn is_shared_draw(&self, step: usize, value: &Node) -> bool {
        let is_used = self.merge_plan.as_ref().is_some_and(|plan| plan.used_steps.contains(&step));
        is_used && !self.is_called(step) && self.has_merged_draws(value)
    }

    /// Whether draws are merged, and the node may need one.
    pub fn has_merged_draws(&self, node: &Node) -> bool {
        self.merge_plan.as_ref().is_some_and(|plan| plan.analysis.draws(node))
    }

    /// Whether working the node out twice would draw twice. A step keeps its value, unless it is called.
    pub fn draws_each_time(&self, node: &Node) -> bool {
        node.subtree().into_iter().any(|part| match part.kind {
            NodeKind::Draw(_) => true,
            NodeKind::Step(step) => self.is_called(step),
            NodeKind::Call(_) | NodeKind::Replace { .. } => reaches_draw(self.tree, part),
            _ => false,
        })
    }

    /// Whether draws are merged, and the node adds a draw to the piece that it is in.
    pub fn adds_a_draw(&self, node: &Node) -> bool {
        self.merge_plan.is_some() && self.draws_each_time(node)
    }

    fn several_add_draws(&self, operands: &[Node]) -> bool {
        let mut drawing = operands.iter().filter(|operand| self.adds_a_draw(operand));
        operands.len() > 1 && drawing.next().is_some() && drawing.next().is_some()
    }

    /// Makes the value a piece of its own.
    fn merged(&self, value: Code) -> Code {
        call("merged", &[self.language.delayed(&self.context.storable(value))])
    }

    /// Runs `write`, which is to write the operands of the node, with `is_among_draws` set for them.
    pub fn inside<T>(&mut self, node: &Node, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_among_draws;
        self.is_among_draws = self.several_add_draws(&node.operands);
        let written = write(self);
        self.is_among_draws = outer;
        written
    }

    /// Merges an operand whose ways to fall would otherwise be multiplied by those of the operands beside it.
    pub fn merged_if_among_draws(&self, node: &Node, code: Code) -> Code {
        let is_single_draw = is_draw(node) || code.is_merged;
        let is_worth_merging = self.is_among_draws
            && matches!(node.ty, Type::Number | Type::Bool | Type::Text(_))
            && !is_single_draw
            && self.draws_each_time(node);
        if is_worth_merging { self.merged(code).marked_as_merged() } else { code }
    }

    /// In a chain of operators or a pipeline, merges the value so far before `next` adds one draw too many to it.
    /// `draws` counts the operands that have drawn.
    pub fn merged_before(&self, so_far: Code, next: &Node, draws: &mut usize) -> Code {
        if !self.adds_a_draw(next) {
            return so_far;
        }
        *draws += 1;
        if *draws > MOST_UNMERGED_DRAWS { self.merged(so_far) } else { so_far }
    }

    /// The value of a step that draws once, though several pieces may use it.
    pub fn shared_draw(&mut self, name: &str, value: &Node) -> Result<Code, Problem> {
        let value = self.value(value)?;
        Ok(call("merged_step", &[self.language.string(name), self.language.delayed(&value)]))
    }

    pub fn draw(&mut self, node: &Node, law: Law) -> Result<Code, Problem> {
        let name = builtin_name(Action::Draw(law));
        let options = &node.operands[0];
        let weights = node.operands.get(1);
        // A helper such as `random_in` does not write its range out again for each run.
        let helper_for_range = format!("{name}_in");
        if matches!(options.kind, NodeKind::Range)
            && weights.is_none()
            && self.context.helpers.has(&helper_for_range)
        {
            return Ok(call(&helper_for_range, &self.range_arguments(options)?));
        }
        let mut arguments = vec![self.value(options)?];
        if let Some(weights) = weights {
            arguments.push(self.whole_list(weights)?);
        }
        self.call_helper(name, &arguments, node)
    }

    /// Writes `a + b - c` so that it is merged after each term. None unless it is a sum and several terms draw.
    pub fn merged_terms(&mut self, terms: &[Node], operators: &[Operator]) -> Result<Option<Code>, Problem> {
        if !is_sum(operators) || self.context.model == NumberModel::F32 || !self.several_add_draws(terms) {
            return Ok(None);
        }
        let signs = [&Operator::Add].into_iter().chain(operators);
        let mut delayed_terms = Vec::new();
        for (term, sign) in terms.iter().zip(signs) {
            // The helper merges each term itself.
            let mut code = self.unmerged_expression(term)?;
            if *sign == Operator::Subtract {
                code = self.negated(code);
            }
            delayed_terms.push(self.language.delayed(&self.context.storable(code)));
        }
        Ok(Some(self.merged_sum(self.language.list(&delayed_terms), Code::atom("worked_out"))))
    }

    /// `term_of` is the function that gives the term for one item of the list.
    fn merged_sum(&self, list: Code, term_of: Code) -> Code {
        self.context.marked_as_unchecked(call("merged_sum", &[list, term_of])).marked_as_merged()
    }

    /// Writes a `Reduce` or a `Count` so that it is merged after each item. None unless the items draw.
    pub fn merged_reduction(&mut self, node: &Node) -> Result<Option<Code>, Problem> {
        let Some(plan) = &self.merge_plan else { return Ok(None) };
        let list = plan.analysis.inlined(&node.operands[0]);
        if !matches!(list.kind, NodeKind::Each(_) | NodeKind::List) || !self.draws_each_time(list) {
            return Ok(None);
        }
        let Node { kind: list_kind, mut operands, .. } = list.clone();
        let code = match (&node.kind, list_kind) {
            // `sum([a, b, c])` is written as `a + b + c`.
            (NodeKind::Reduce(operator), NodeKind::List) => {
                let chain = NodeKind::Arithmetic(vec![*operator; operands.len() - 1]);
                self.unmerged_expression(&Node::new(chain, operands, Type::Number, node.span))?
            }
            (NodeKind::Reduce(operator), NodeKind::Each(variable)) => {
                self.merged_comprehension(*operator, variable, &operands)?
            }
            // A count of conditions is written as a sum of ones and zeros.
            (NodeKind::Count, NodeKind::Each(variable)) if operands[1].ty == Type::Bool => {
                operands[1] = one_if(&operands[1], node);
                self.merged_comprehension(Operator::Add, variable, &operands)?
            }
            _ => return Ok(None),
        };
        Ok(Some(code))
    }

    /// `operands` are those of an `Each`.
    fn merged_comprehension(
        &mut self,
        operator: Operator,
        variable: usize,
        operands: &[Node],
    ) -> Result<Code, Problem> {
        let list = self.expression(&operands[0])?;
        let name = self.declare_loop_variable(variable);
        let filter = operands.get(2).map(|filter| self.expression(filter)).transpose()?;
        let term = self.value(&operands[1])?;
        let language = self.language;
        let function_of_item = |if_kept: Code, if_left_out: Code| {
            let value = match &filter {
                Some(filter) => language.conditional(filter, &if_kept, &if_left_out, &Type::Number),
                None => if_kept,
            };
            language.lambda(&[&name], &value)
        };
        let reducing_helper = match operator {
            Operator::Add => {
                let zero = self.context.storable(self.context.number(&Number::ZERO));
                return Ok(self.merged_sum(list, function_of_item(term, zero)));
            }
            Operator::Min => "least",
            Operator::Max => "greatest",
            _ => "product",
        };
        let terms_of = function_of_item(language.list(&[term]), language.list(&[]));
        let reduced = call("merged_reduce", &[Code::atom(reducing_helper), list, terms_of]);
        Ok(self.context.marked_as_unchecked(reduced).marked_as_merged())
    }
}
