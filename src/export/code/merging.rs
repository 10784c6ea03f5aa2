//! Code that merges equal values between draws, so that a sum of dice does not go through every way for them to fall.
//!
//! A piece that is merged is run many times. A step or an argument that several pieces share must still draw only
//! once, so its helper makes the draw in the piece that it belongs to.

use super::failures::usable;
use super::language::{Body, Code, call};
use super::merge_plan::{MOST_UNMERGED, is_sum};
use super::numbers::builtin_name;
use super::writer::{Writer, Written};
use engine::formula::builtins::{Action, Law};
use engine::formula::syntax::Operator;
use engine::formula::{Node, NodeKind, Type};
use engine::number::{Model, Number};

impl Writer<'_, '_> {
    pub fn is_called(&self, step: usize) -> bool {
        self.merging.as_ref().is_some_and(|merging| merging.called_steps.contains(&step))
    }

    /// Whether it draws, and may be needed by several pieces.
    pub fn is_shared(&self, step: usize, value: &Node) -> bool {
        let is_used = self.merging.as_ref().is_some_and(|merging| merging.used_steps.contains(&step));
        is_used && !self.is_called(step) && self.merges_within(value)
    }

    /// Whether the value may draw, in a formula whose draws are merged.
    pub fn merges_within(&self, node: &Node) -> bool {
        self.merging.as_ref().is_some_and(|merging| merging.drawing.draws(node))
    }

    /// Whether it draws afresh each time, in a formula whose draws are merged.
    pub fn adds_draws(&self, node: &Node) -> bool {
        self.merging.is_some() && self.draws_itself(node)
    }

    fn has_several_draws(&self, operands: &[Node]) -> bool {
        operands.len() > 1 && operands.iter().filter(|operand| self.adds_draws(operand)).nth(1).is_some()
    }

    fn merged(&self, value: Code) -> Code {
        call("merged", &[self.language.function(&[], &self.context.stored(value))])
    }

    /// Runs `write` for the operands of the node.
    pub fn within<T>(&mut self, node: &Node, write: impl FnOnce(&mut Self) -> T) -> T {
        let has_several = self.has_several_draws(&node.operands);
        let mark = |writer: &mut Self, is_among_draws| {
            writer
                .merging
                .as_mut()
                .is_some_and(|merging| std::mem::replace(&mut merging.is_among_draws, is_among_draws))
        };
        let outer = mark(self, has_several);
        let written = write(self);
        mark(self, outer);
        written
    }

    /// Merges an operand whose ways to fall would be multiplied by those of the others.
    pub fn as_operand(&self, node: &Node, value: Code) -> Code {
        let is_one_draw = matches!(node.kind, NodeKind::Draw(_)) || value.is_one_draw;
        let is_worth_it = self.merging.as_ref().is_some_and(|merging| merging.is_among_draws)
            && matches!(node.ty, Type::Number | Type::Bool | Type::Text(_))
            && !is_one_draw
            && self.draws_itself(node);
        if is_worth_it { one_draw(self.merged(value)) } else { value }
    }

    /// In a chain or a pipeline, merges what is there so far if `next` adds a draw to several. `draws` counts them.
    pub fn before_operand(&self, so_far: Code, next: &Node, draws: &mut usize) -> Code {
        if !self.adds_draws(next) {
            return so_far;
        }
        *draws += 1;
        if *draws > MOST_UNMERGED { self.merged(so_far) } else { so_far }
    }

    /// The body of a step that is used in several places.
    pub fn shared_step(&mut self, name: &str, value: &Node) -> Written<Body> {
        let value = self.value(value)?;
        let otherwise = call("merged_step", &[self.context.label(name), self.language.function(&[], &value)]);
        Ok(Body { branches: Vec::new(), otherwise })
    }

    pub fn draw(&mut self, law: Law, node: &Node) -> Written {
        let name = builtin_name(Action::Draw(law));
        let source = &node.operands[0];
        let from_range = format!("{name}_in");
        if matches!(source.kind, NodeKind::Range)
            && node.operands.len() == 1
            && self.context.library.has(&from_range)
        {
            return Ok(call(&from_range, &self.range_parts(source)?));
        }
        let mut arguments = vec![self.value(source)?];
        if let Some(weights) = node.operands.get(1) {
            arguments.push(self.whole_list(weights)?);
        }
        self.helper(name, &arguments, node)
    }

    /// `a + b - c`, if several of its terms draw.
    pub fn merged_terms(&mut self, terms: &[Node], operators: &[Operator]) -> Written<Option<Code>> {
        if !is_sum(operators) || self.context.model == Model::F32 || !self.has_several_draws(terms) {
            return Ok(None);
        }
        let mut functions = Vec::new();
        for (term, operator) in terms.iter().zip([&Operator::Add].into_iter().chain(operators)) {
            // The helper merges each term itself.
            let value = self.unmerged(term)?;
            let value = if *operator == Operator::Subtract { self.negated(value) } else { value };
            functions.push(self.language.function(&[], &self.context.stored(value)));
        }
        Ok(Some(self.merged_sum(self.context.list(&functions), Code::atom("worked_out"))))
    }

    fn merged_sum(&self, list: Code, term_of: Code) -> Code {
        one_draw(self.context.unchecked(call("merged_sum", &[list, term_of])))
    }

    /// A `Reduce` or a `Count`, if the items of its list draw.
    pub fn merged_total(&mut self, node: &Node) -> Written<Option<Code>> {
        let Some(merging) = &self.merging else { return Ok(None) };
        let list = merging.drawing.inlined(&node.operands[0]);
        if !matches!(list.kind, NodeKind::Each(_) | NodeKind::List) || !self.draws_itself(list) {
            return Ok(None);
        }
        let list = list.clone();
        match (&node.kind, &list.kind) {
            (NodeKind::Reduce(operator), NodeKind::List) => {
                let operators = vec![*operator; list.operands.len() - 1];
                self.unmerged(&Node::new(
                    NodeKind::Arithmetic(operators),
                    list.operands,
                    Type::Number,
                    node.span,
                ))
                .map(Some)
            }
            (NodeKind::Reduce(operator), NodeKind::Each(variable)) => {
                self.merged_comprehension(*operator, *variable, &list.operands).map(Some)
            }
            (NodeKind::Count, NodeKind::Each(variable)) if list.operands[1].ty == Type::Bool => {
                let [one, zero] = [Number::ONE, Number::ZERO]
                    .map(|number| Node::leaf(NodeKind::Number(number), Type::Number, node.span));
                let mut parts = list.operands.clone();
                parts[1] =
                    Node::new(NodeKind::If, vec![parts[1].clone(), one, zero], Type::Number, node.span);
                self.merged_comprehension(Operator::Add, *variable, &parts).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// `parts` are the operands of an `Each`.
    fn merged_comprehension(&mut self, operator: Operator, variable: usize, parts: &[Node]) -> Written {
        let source = self.expr(&parts[0])?;
        let name = self.declare_in_loop(variable);
        let filter = parts.get(2).map(|filter| self.expr(filter)).transpose()?;
        let term = self.value(&parts[1])?;
        let context = &self.context;
        let filtered = |kept: Code, otherwise: Code| {
            let value = match &filter {
                Some(filter) => self.language.choose(filter, [&kept, &otherwise], &Type::Number),
                None => kept,
            };
            self.language.function(std::slice::from_ref(&name), &value)
        };
        let reduce = match operator {
            Operator::Add => {
                return Ok(
                    self.merged_sum(source, filtered(term, context.stored(context.number(&Number::ZERO))))
                );
            }
            Operator::Min => "least",
            Operator::Max => "greatest",
            _ => "product",
        };
        let terms_of = filtered(context.list(&[term]), context.list(&[]));
        Ok(one_draw(context.unchecked(call("merged_reduce", &[Code::atom(reduce), source, terms_of]))))
    }

    pub fn fold(&mut self, so_far: usize, item: usize, operands: &[Node]) -> Written {
        let is_held = self.laziness.held.variables.contains(&so_far);
        let is_merged = self.adds_draws(&operands[2]);
        let start = self.kept(&operands[0], is_held)?;
        let list = self.expr(&operands[1])?;
        let names = [self.declare(so_far, false), self.declare_in_loop(item)];
        // A merged fold keeps a failure as one more state.
        self.variables.insert(so_far, usable(Code::atom(&names[0]), is_held || is_merged));
        let next = self.kept(&operands[2], is_held && !is_merged)?;
        let arguments = [start, self.language.function(&names, &next), list];
        Ok(if is_merged {
            one_draw(call("merged_fold", &arguments))
        } else {
            usable(call("fold", &arguments), is_held)
        })
    }
}

fn one_draw(code: Code) -> Code {
    Code { is_one_draw: true, ..code }
}
