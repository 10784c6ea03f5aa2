//! Cuts the graph into blocks. A block has only the operations that its results need, each after its arguments,
//! and with a guard on each draw, range and loop.

use super::by_address::ByAddress;
use super::graph::Graph;
use super::ops::{Block, Op, OpId, OpKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Finding one guard takes a pass over the whole block, and all the passes together may visit this many operations.
/// Any further operations go unguarded. That wastes work and repeats outcomes, but changes none.
const MOST_VISITS_FOR_GUARDS: usize = 4_000_000;

/// The body of a loop or a mean that is being built. It must be handed to one of the `close_` methods.
#[must_use]
pub struct OpenBody {
    outer_draw_depth: usize,
}

/// When a value needs a guarded operation.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Never,
    Always,
    /// In the lanes where this condition holds.
    When(OpId),
}

impl Graph {
    /// Starts a body. An operation goes into it only if it draws there, or depends on one of its variables.
    pub fn open_body(&mut self) -> OpenBody {
        self.open_bodies += 1;
        OpenBody { outer_draw_depth: std::mem::replace(&mut self.draw_depth, self.open_bodies) }
    }

    pub fn close_map(&mut self, body: OpenBody, list: OpId, result: OpId) -> OpId {
        self.close_body(body, OpKind::Map, &[list], result)
    }

    pub fn close_fold(&mut self, body: OpenBody, list: OpId, start: OpId, result: OpId) -> OpId {
        self.close_body(body, OpKind::Fold, &[list, start], result)
    }

    pub fn close_mean(&mut self, body: OpenBody, result: OpId) -> OpId {
        self.close_body(body, OpKind::Mean, &[], result)
    }

    /// The body has a variable for each of the `sources`: the item for a list, and the value so far for a start.
    fn close_body(
        &mut self,
        body: OpenBody,
        kind: fn(ByAddress<Block>) -> OpKind,
        sources: &[OpId],
        result: OpId,
    ) -> OpId {
        let (block, captures) = self.extract_block(&[result], sources.len());
        self.open_bodies -= 1;
        self.draw_depth = body.outer_draw_depth;
        let arguments = [&[self.placeholder_guard()], sources, &captures].concat();
        self.emit(kind(ByAddress::new(block)), &arguments)
    }

    /// The outermost block.
    pub fn finish(&mut self, results: &[OpId]) -> Block {
        let (block, _) = self.extract_block(results, 0);
        block
    }

    /// The block of the innermost open body, and the values that it captures from outside.
    fn extract_block(&mut self, results: &[OpId], variable_count: usize) -> (Block, Vec<OpId>) {
        let order = self.order_with_guards(results);
        let registers: FxHashMap<OpId, OpId> =
            order.iter().enumerate().map(|(register, id)| (*id, register)).collect();
        let registers_of = |ids: &[OpId]| ids.iter().map(|id| registers[id]).collect();
        let mut captures = Vec::new();
        let mut ops = Vec::new();
        for id in order {
            let vertex = &self.vertices[id];
            if self.is_captured(id) {
                ops.push(Op::new(
                    OpKind::Argument(variable_count + captures.len()),
                    Vec::new(),
                    vertex.origin,
                ));
                captures.push(id);
            } else {
                ops.push(Op::new(vertex.kind.clone(), registers_of(&vertex.arguments), vertex.origin));
            }
        }
        (Block::new(ops, registers_of(results)), captures)
    }

    /// Whether the value is computed outside the innermost open body. A constant is copied into the body instead.
    fn is_captured(&self, id: OpId) -> bool {
        self.vertices[id].depth < self.open_bodies && self.constant_value(id).is_none()
    }

    /// The operations that `results` need, each after its arguments. A capture is listed, but its arguments are not.
    fn needed_in_order(&self, results: &[OpId]) -> Vec<OpId> {
        enum Visit {
            BeforeArguments(OpId),
            AfterArguments(OpId),
        }
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        let mut stack: Vec<Visit> = results.iter().rev().copied().map(Visit::BeforeArguments).collect();
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::AfterArguments(id) => order.push(id),
                Visit::BeforeArguments(id) if seen.insert(id) => {
                    stack.push(Visit::AfterArguments(id));
                    if !self.is_captured(id) {
                        stack.extend(
                            self.vertices[id].arguments.iter().rev().copied().map(Visit::BeforeArguments),
                        );
                    }
                }
                Visit::BeforeArguments(_) => {}
            }
        }
        order
    }

    /// Fills in the guards, and returns the operations that the results then need.
    fn order_with_guards(&mut self, results: &[OpId]) -> Vec<OpId> {
        let mut order = self.needed_in_order(results);
        let mut guarded = order.clone();
        guarded.retain(|id| self.vertices[*id].kind.is_guarded() && !self.is_captured(*id));
        // Those that draw come first, in case not all can be guarded.
        guarded.sort_by_key(|id| !self.vertices[*id].kind.draws());
        guarded.truncate(MOST_VISITS_FOR_GUARDS / order.len().max(1));
        for id in guarded {
            if let Need::When(guard) = self.need_of_results(id, &order, results) {
                self.vertices[id].arguments[0] = guard;
                order = self.needed_in_order(results);
            }
        }
        order
    }

    /// When any of the results needs the operation `guarded`.
    fn need_of_results(&mut self, guarded: OpId, order: &[OpId], results: &[OpId]) -> Need {
        // This holds only the values that may need it.
        let mut needs = FxHashMap::from_iter([(guarded, Need::Always)]);
        for &id in order.iter().skip_while(|id| **id != guarded).skip(1) {
            if self.vertices[id].arguments.iter().any(|argument| needs.contains_key(argument)) {
                let need = self.need_of_operation(id, &needs);
                if need != Need::Never {
                    needs.insert(id, need);
                }
            }
        }
        self.need_of_any(results, &needs)
    }

    /// Works out an operation's need from the `needs` of its arguments.
    fn need_of_operation(&mut self, id: OpId, needs: &FxHashMap<OpId, Need>) -> Need {
        let arguments = self.vertices[id].arguments.clone();
        match (&self.vertices[id].kind, &arguments[..]) {
            // A condition cannot guard what it needs itself. The last argument of `Matched` is the subject, which
            // is needed for the error where no arm fits, and so acts as the other branch.
            (OpKind::Select | OpKind::Matched, &[condition, yes, no]) if !needs.contains_key(&condition) => {
                self.need_if(condition, need_in(needs, yes), need_in(needs, no))
            }
            _ => self.need_of_any(&arguments, needs),
        }
    }

    fn need_of_any(&mut self, values: &[OpId], needs: &FxHashMap<OpId, Need>) -> Need {
        values.iter().fold(Need::Never, |so_far, value| self.either(so_far, need_in(needs, *value)))
    }

    fn either(&mut self, first: Need, second: Need) -> Need {
        match first {
            Need::Never => second,
            Need::When(condition) if first != second && second != Need::Never => {
                self.need_if(condition, Need::Always, second)
            }
            _ => first,
        }
    }

    /// The need that is `yes` where the condition holds, and `no` elsewhere.
    fn need_if(&mut self, condition: OpId, yes: Need, no: Need) -> Need {
        if yes == no {
            return yes;
        }
        let [yes, no] = [yes, no].map(|need| match need {
            Need::Never => self.condition(false),
            Need::Always => self.condition(true),
            Need::When(id) => id,
        });
        Need::When(self.select(condition, yes, no))
    }
}

fn need_in(needs: &FxHashMap<OpId, Need>, value: OpId) -> Need {
    needs.get(&value).copied().unwrap_or(Need::Never)
}
