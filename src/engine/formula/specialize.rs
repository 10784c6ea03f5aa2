//! Specialises a program for one reading. All that the reading decides is computed now, and only what depends on
//! the knobs is left. This is what lets `fit` run over columns of candidates.

use super::builtins::Law;
use super::ir::{Block, ByAddress, Draw, Graph, OpId, OpKind, Program};
use super::lanes::{Symbols, encode};
use super::syntax::Operator;
use super::types::Type;
use crate::base::stack::with_enough_stack;
use crate::schema::Cell;
use rustc_hash::FxHashMap;

/// A loop over a constant list is written out item by item only if the list is at most this long.
const UNROLLED_ITEMS: usize = 64;
/// No more loops are written out once this many operations have been asked for.
const UNROLLED_OPERATIONS: u64 = 100_000;

/// The scope of the program's own block.
const OUTERMOST: usize = 0;

/// A block that is being copied: the program's own, or the body of a loop in the scope before this one.
struct Scope<'a> {
    block: &'a Block,
    /// For each operation that has been copied, its id in the new graph.
    copies: FxHashMap<OpId, OpId>,
    /// The loop's item and value so far, as ids in the new graph.
    variables: Vec<OpId>,
    /// The body's other arguments, as registers of the enclosing block.
    captures: &'a [OpId],
    draw_depth: usize,
}

struct Specializer<'a> {
    program: &'a Program,
    reading: &'a [Vec<Cell>],
    /// The operation that picks one draw of the hidden inputs. It is made when one of them is first needed.
    hidden_input_draw: Option<OpId>,
    graph: Graph,
    scopes: Vec<Scope<'a>>,
}

/// A block that computes the results with these indexes. Its arguments are the knob columns, counted from 0.
/// `reading` has, for each input, either one cell or a cell for each draw of the hidden inputs.
pub fn specialize(program: &Program, reading: &[Vec<Cell>], results: &[usize]) -> Block {
    let block = &program.block;
    let outermost =
        Scope { block, copies: FxHashMap::default(), variables: Vec::new(), captures: &[], draw_depth: 0 };
    let mut specializer = Specializer {
        program,
        reading,
        hidden_input_draw: None,
        graph: Graph::new(program.model),
        scopes: vec![outermost],
    };
    let results: Vec<OpId> =
        results.iter().map(|result| specializer.copy(OUTERMOST, block.results[*result])).collect();
    specializer.graph.finish(&results)
}

impl<'a> Specializer<'a> {
    /// Copies an operation of this scope's block into the new graph, unless that has been done.
    fn copy(&mut self, scope: usize, id: OpId) -> OpId {
        if let Some(copy) = self.scopes[scope].copies.get(&id) {
            return *copy;
        }
        // Inner scopes are set aside, so that the body of any loop met here comes directly after this scope.
        let inner_scopes = self.scopes.split_off(scope + 1);
        let draw_depth_before = std::mem::replace(&mut self.graph.draw_depth, self.scopes[scope].draw_depth);
        let copy = with_enough_stack(|| self.rebuild(scope, id));
        self.graph.draw_depth = draw_depth_before;
        self.scopes.extend(inner_scopes);
        self.scopes[scope].copies.insert(id, copy);
        copy
    }

    fn rebuild(&mut self, scope: usize, id: OpId) -> OpId {
        let op = &self.scopes[scope].block.ops[id];
        match (&op.kind, &op.arguments[..]) {
            (OpKind::Constant(lanes), _) => return self.graph.constant((**lanes).clone()),
            (OpKind::Argument(index), _) if scope == OUTERMOST => return self.input_or_knob(*index),
            (OpKind::Argument(index), _) => return self.variable_or_capture(scope, *index),
            (OpKind::Select, &[condition, yes, no]) => {
                let condition = self.copy(scope, condition);
                if let Some(constant) = self.graph.constant_number(condition) {
                    return self.copy(scope, if constant.is_zero() { no } else { yes });
                }
            }
            (OpKind::Map(body), [_guard, list, captures @ ..]) => {
                return self.copy_map(scope, body, *list, captures);
            }
            (OpKind::Fold(body), [_guard, list, start, captures @ ..]) => {
                return self.copy_fold(scope, body, *list, *start, captures);
            }
            _ => {}
        }
        let mut arguments = Vec::new();
        // The old guard is dropped, since the graph works out a new one for the branches that are left.
        if op.kind.is_guarded() {
            arguments.push(self.graph.placeholder_guard());
        }
        for argument in op.arguments_after_guard() {
            arguments.push(self.copy(scope, *argument));
        }
        self.graph.origin = op.origin;
        if let OpKind::Reduce(operator @ (Operator::Add | Operator::Multiply | Operator::Min | Operator::Max)) =
            op.kind
            && let Some([first, rest @ ..]) = self.graph.items_of(arguments[0], UNROLLED_ITEMS).as_deref()
        {
            return rest.iter().fold(*first, |so_far, item| self.graph.binary(operator, so_far, *item));
        }
        self.graph.emit(op.kind.clone(), &arguments)
    }

    fn variable_or_capture(&mut self, scope: usize, index: usize) -> OpId {
        let Scope { variables, captures, .. } = &self.scopes[scope];
        match variables.get(index) {
            Some(variable) => *variable,
            None => self.copy(scope - 1, captures[index - variables.len()]),
        }
    }

    fn input_or_knob(&mut self, index: usize) -> OpId {
        let inputs = &self.program.schema().inputs;
        let Some(field) = inputs.get(index) else { return self.graph.input(index - inputs.len()) };
        let cells: Vec<&Cell> = self.reading[index].iter().collect();
        let lanes = encode(field, &cells, self.program.model, &mut Symbols::default());
        if cells.len() == 1 {
            return self.graph.constant(lanes);
        }
        let draw = *self.hidden_input_draw.get_or_insert_with(|| any_index(&mut self.graph, cells.len()));
        self.graph.emit(OpKind::Cell(ByAddress::new(lanes)), &[draw])
    }

    fn copy_body(&mut self, block: &'a Block, variables: Vec<OpId>, captures: &'a [OpId]) -> OpId {
        let draw_depth = self.graph.draw_depth;
        self.scopes.push(Scope { block, copies: FxHashMap::default(), variables, captures, draw_depth });
        let result = self.copy(self.scopes.len() - 1, block.results[0]);
        self.scopes.pop();
        result
    }

    /// The list's items, if a loop over them is to be written out. A loop whose body draws never is, since its
    /// outcomes are merged as a whole.
    fn items_to_unroll(&mut self, list: OpId, body: &Block) -> Option<Vec<OpId>> {
        if self.graph.operations_requested >= UNROLLED_OPERATIONS || body.draws() {
            return None;
        }
        self.graph.items_of(list, UNROLLED_ITEMS)
    }

    fn copy_map(&mut self, scope: usize, body: &'a Block, list: OpId, captures: &'a [OpId]) -> OpId {
        let list = self.copy(scope, list);
        if let Some(items) = self.items_to_unroll(list, body) {
            let results: Vec<OpId> =
                items.into_iter().map(|item| self.copy_body(body, vec![item], captures)).collect();
            return self.graph.emit(OpKind::List, &results);
        }
        let open_body = self.graph.open_body();
        let item = self.graph.loop_item();
        let result = self.copy_body(body, vec![item], captures);
        self.graph.close_map(open_body, list, result)
    }

    fn copy_fold(
        &mut self,
        scope: usize,
        body: &'a Block,
        list: OpId,
        start: OpId,
        captures: &'a [OpId],
    ) -> OpId {
        let list = self.copy(scope, list);
        let start = self.copy(scope, start);
        if let Some(items) = self.items_to_unroll(list, body) {
            return items
                .into_iter()
                .fold(start, |so_far, item| self.copy_body(body, vec![item, so_far], captures));
        }
        let open_body = self.graph.open_body();
        let variables = vec![self.graph.loop_item(), self.graph.fold_so_far()];
        let result = self.copy_body(body, variables, captures);
        self.graph.close_fold(open_body, list, start, result)
    }
}

/// Emits `any(0..count - 1)`.
fn any_index(graph: &mut Graph, count: usize) -> OpId {
    let guard = graph.placeholder_guard();
    let low = graph.code(0);
    let high = graph.code(count as i64 - 1);
    let step = graph.code(1);
    let draw = ByAddress::new(Draw { law: Law::Any, ty: Type::Number });
    graph.emit(OpKind::Draw(draw), &[guard, low, high, step])
}
