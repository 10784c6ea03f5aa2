//! Lowering of `again`, `chance` and `mean`. Their operand is lowered where it stands, so that its `any`s
//! are the reading's own. A copy of its random part then becomes a body.

use super::lowering::{Lowering, Value};
use crate::formula::builtins::{Afresh, Law};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::{Id, Kind, Obstacle};

impl Lowering<'_> {
    pub(super) fn afresh(&mut self, node: &Node, afresh: Afresh) -> Id {
        let value = self.register(&node.operands[0]);
        let outer = self.graph.open_loop();
        let copy = self.graph.afresh(value, &self.held).unwrap_or_else(|obstacle| {
            self.complain_of_obstacle(node, obstacle);
            self.graph.code(0)
        });
        if copy == value {
            self.require_something_random(node);
        }
        self.locate(node.span);
        if afresh != Afresh::Again {
            return self.graph.close_mean(outer, copy);
        }
        // A fold that goes round once, so that its draws are merged before they meet any others.
        let start = self.graph.code(0);
        let once = self.graph.emit(Kind::List, &[start]);
        self.graph.close_loop(outer, once, Some(start), copy)
    }

    /// Runs `work` while these variables or replaced inputs are plain values, which nothing draws afresh.
    pub(super) fn holding<T>(
        &mut self,
        values: &mut [Value],
        work: impl FnOnce(&mut Self, &[Value]) -> T,
    ) -> T {
        let before = self.held.len();
        for id in values.iter_mut().flat_map(Value::registers_mut) {
            if self.draws_afresh && self.graph.drawing(*id).random {
                *id = self.graph.held(*id);
                self.held.push(*id);
            }
        }
        let result = work(self, values);
        self.held.truncate(before);
        result
    }

    /// A branch that is never taken, or a step that is given a value, may have left no draw. That is no mistake.
    fn require_something_random(&mut self, node: &Node) {
        let (tree, operand) = (self.tree, &node.operands[0]);
        let laws = tree.laws_within(operand);
        if laws.iter().any(|law| *law != Law::Any) {
            return;
        }
        let is_variable = |node: &&Node| matches!(node.kind, NodeKind::Variable(_));
        let help = if laws.contains(&Law::Any) {
            "`any` makes no claim about how often; if the game rolls this, write `random` in its place"
        } else if tree.reached([operand]).iter().any(is_variable) && !self.held.is_empty() {
            "a parameter or a loop's variable is a plain value here; name the random step itself"
        } else {
            "it needs a `random`, `happens` or `successes`, here or in a step that it uses"
        };
        let message = format!("nothing in `{}` is random", tree.formula.snippet(node.span));
        self.complain(node.span, message, Some(help.into()));
    }

    fn complain_of_obstacle(&mut self, node: &Node, obstacle: Obstacle) {
        let (origin, cause, help) = match obstacle {
            Obstacle::ListIsRandom(origin) => (
                origin,
                "the list of this `any` depends on a value that is drawn afresh there",
                "if the game rolls this, write `random` in place of `any`",
            ),
            Obstacle::InLoop(origin) => (
                origin,
                "this loop has an `any` for each item, and is not over a short constant list",
                "give the `any` a step of its own, or write `random` in its place",
            ),
        };
        let formula = &self.tree.formula;
        let message = format!("`{}` must keep every `any` as it is, but {cause}", formula.snippet(node.span));
        self.complain(self.origins[origin as usize].span, message, Some(help.into()));
    }
}
