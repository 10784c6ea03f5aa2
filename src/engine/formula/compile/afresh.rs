//! Compiles `again`, `chance` and `mean`.
//!
//! Their operand is first compiled where it stands, so that each `any` in it is the reading's own. Its random part
//! is then copied into a body, where the draws are new ones.

use super::compiler::{Compiler, Value};
use crate::formula::builtins::{Afresh, Law};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::{OpId, OpKind, RedrawError};

impl Compiler<'_> {
    pub(super) fn afresh(&mut self, node: &Node, afresh: Afresh) -> OpId {
        let value = self.register(&node.operands[0]);
        let body = self.graph.open_body();
        let redrawn = self.graph.redrawn(value, &self.not_redrawn).unwrap_or_else(|error| {
            self.report_redraw_error(node, error);
            self.graph.placeholder()
        });
        if redrawn == value {
            self.require_something_random(node);
        }
        self.set_span(node.span);
        match afresh {
            Afresh::Chance | Afresh::Mean => self.graph.close_mean(body, redrawn),
            // This is a fold that goes round once, so that its draws are merged before they meet any others.
            Afresh::Again => {
                let unused = self.graph.placeholder();
                let one_item = self.graph.emit(OpKind::List, &[unused]);
                self.graph.close_fold(body, one_item, unused, redrawn)
            }
        }
    }

    /// Runs `work` on the values of a function's parameters, a loop's variables or replaced inputs. Meanwhile they
    /// are plain values, which `again`, `chance` and `mean` do not draw afresh.
    pub(super) fn without_redrawing<T>(
        &mut self,
        mut values: Vec<Value>,
        work: impl FnOnce(&mut Self, Vec<Value>) -> T,
    ) -> T {
        let count_before = self.not_redrawn.len();
        for id in values.iter_mut().flat_map(Value::registers_mut) {
            if self.draws_afresh && self.graph.draws_behind(*id).random {
                *id = self.graph.no_redraw(*id);
                self.not_redrawn.push(*id);
            }
        }
        let result = work(self, values);
        self.not_redrawn.truncate(count_before);
        result
    }

    /// Reports an operand in which nothing random is written. It is no mistake if something is written but has
    /// been compiled away, as happens to a branch that is never taken or a step that is given a value.
    fn require_something_random(&mut self, node: &Node) {
        let tree = self.tree;
        let operand = &node.operands[0];
        let laws = tree.laws_within(operand);
        if laws.iter().any(|law| *law != Law::Any) {
            return;
        }
        let is_variable = |node: &&Node| matches!(node.kind, NodeKind::Variable(_));
        let help = if laws.contains(&Law::Any) {
            "`any` makes no claim about how often; if the game rolls this, write `random` in its place"
        } else if tree.reached([operand]).iter().any(is_variable) && !self.not_redrawn.is_empty() {
            "a function's parameter or a loop's item has been drawn already, and is not drawn again; use the name of the random step itself"
        } else {
            "it needs a `random`, `happens` or `successes`, here or in a step that it uses"
        };
        let message = format!("nothing in `{}` is random", tree.formula.snippet(node.span));
        self.report(node.span, message, Some(help));
    }

    fn report_redraw_error(&mut self, node: &Node, error: RedrawError) {
        let (origin, cause, help) = match error {
            RedrawError::AnyOfRandomList(origin) => (
                origin,
                "the list of this `any` depends on a value that is drawn again",
                "if the game rolls this, write `random` in place of `any`",
            ),
            RedrawError::AnyInLoop(origin) => (
                origin,
                "this loop has an `any` for each item, which works only if the list is short and always the same",
                "move the `any` to a step of its own, or write `random` in its place",
            ),
        };
        let call = self.tree.formula.snippet(node.span);
        let message = format!(
            "`{call}` makes the random draws again and must leave every `any` unchanged, but {cause}"
        );
        self.report(self.origins[origin as usize].span, message, Some(help));
    }
}
