//! A program for one reading: all that the reading settles is computed now, and only what depends on
//! the knobs is left. This is what lets `fit` run over columns of candidates.

use super::builtins::Law;
use super::ir::{Block, Draw, Graph, Id, Kind, Program, Shared};
use super::run::Loaded;
use super::syntax::Operator;
use super::types::Type;
use crate::base::stack::deeper;
use crate::schema::Cell;
use rustc_hash::FxHashMap;

/// Longer lists stay loops.
const UNROLLED_ITEMS: usize = 64;
/// So does every list, once this many operations have been asked for.
const UNROLLED_OPERATIONS: u64 = 100_000;

/// The block being copied, and what its arguments are in the new graph.
struct Scope<'a> {
    block: &'a Block,
    copies: FxHashMap<Id, Id>,
    variables: Vec<Id>,
    /// Registers of the enclosing scope.
    captures: &'a [Id],
    draw_depth: usize,
}

struct Specializer<'a> {
    program: &'a Program,
    reading: &'a [Vec<Cell>],
    /// Which draw of the hidden inputs is taken, once one of them is needed.
    input_draw: Option<Id>,
    loaded: Loaded<'a>,
    graph: Graph,
    scopes: Vec<Scope<'a>>,
}

/// The results with these indexes, for a reading whose inputs each have one cell, or one for each draw
/// of the hidden inputs. The block's arguments are the knobs, from 0.
pub fn specialize(program: &Program, reading: &[Vec<Cell>], results: &[usize]) -> Block {
    let block = &program.block;
    let root =
        Scope { block, copies: FxHashMap::default(), variables: Vec::new(), captures: &[], draw_depth: 0 };
    let (loaded, graph) = (Loaded::empty(program), Graph::new(program.model));
    let mut specializer =
        Specializer { program, reading, input_draw: None, loaded, graph, scopes: vec![root] };
    let results: Vec<Id> = results.iter().map(|result| specializer.copy(0, block.results[*result])).collect();
    specializer.graph.finish(&results)
}

impl<'a> Specializer<'a> {
    fn copy(&mut self, scope: usize, id: Id) -> Id {
        if let Some(copy) = self.scopes[scope].copies.get(&id) {
            return *copy;
        }
        // Scopes opened since are no concern of this operation, and `scope - 1` must be the parent.
        let later = self.scopes.split_off(scope + 1);
        let depth = std::mem::replace(&mut self.graph.draw_depth, self.scopes[scope].draw_depth);
        let copy = deeper(|| self.rebuild(scope, id));
        self.graph.draw_depth = depth;
        self.scopes.extend(later);
        self.scopes[scope].copies.insert(id, copy);
        copy
    }

    fn rebuild(&mut self, scope: usize, id: Id) -> Id {
        let op = &self.scopes[scope].block.ops[id];
        match (&op.kind, &op.arguments[..]) {
            (Kind::Constant(lanes), _) => return self.graph.constant((*lanes.0).clone()),
            (Kind::Argument(index), _) => return self.argument(scope, *index),
            (Kind::Select, &[condition, yes, no]) => {
                let condition = self.copy(scope, condition);
                if let Some(taken) = self.graph.number_of(condition) {
                    return self.copy(scope, if taken.is_zero() { no } else { yes });
                }
            }
            (Kind::Map(body), [_, list, captures @ ..]) => {
                return self.repeat(scope, &body.0, *list, None, captures);
            }
            (Kind::Fold(body), [_, list, start, captures @ ..]) => {
                return self.repeat(scope, &body.0, *list, Some(*start), captures);
            }
            _ => {}
        }
        // A guard is worked out again for what is left.
        let mut arguments = if op.kind.is_guarded() { vec![self.graph.code(1)] } else { Vec::new() };
        for argument in &op.arguments[arguments.len()..] {
            arguments.push(self.copy(scope, *argument));
        }
        self.graph.origin = op.origin;
        if let Kind::Reduce(operator @ (Operator::Add | Operator::Multiply | Operator::Min | Operator::Max)) =
            op.kind
            && let Some([first, rest @ ..]) = self.graph.items_of(arguments[0], UNROLLED_ITEMS).as_deref()
        {
            return rest.iter().fold(*first, |so_far, item| self.graph.binary(operator, so_far, *item));
        }
        self.graph.emit(op.kind.clone(), &arguments)
    }

    fn argument(&mut self, scope: usize, index: usize) -> Id {
        if scope > 0 {
            let Scope { variables, captures, .. } = &self.scopes[scope];
            return match variables.get(index) {
                Some(variable) => *variable,
                None => self.copy(scope - 1, captures[index - variables.len()]),
            };
        }
        let Some(field) = self.program.schema().inputs.get(index) else {
            return self.graph.input(index - self.program.schema().inputs.len(), false);
        };
        let cells: Vec<&Cell> = self.reading[index].iter().collect();
        let lanes = self.loaded.encode(field, &cells);
        if cells.len() == 1 {
            return self.graph.constant(lanes);
        }
        let draw = *self.input_draw.get_or_insert_with(|| {
            let guard_and_range = [1, 0, cells.len() as i64 - 1, 1].map(|code| self.graph.code(code));
            self.graph
                .emit(Kind::Draw(Shared::new(Draw { law: Law::Any, ty: Type::Number })), &guard_and_range)
        });
        self.graph.emit(Kind::Cell(Shared::new(lanes)), &[draw])
    }

    fn body(&mut self, block: &'a Block, variables: Vec<Id>, captures: &'a [Id]) -> Id {
        let draw_depth = self.graph.draw_depth;
        self.scopes.push(Scope { block, copies: FxHashMap::default(), variables, captures, draw_depth });
        let result = self.copy(self.scopes.len() - 1, block.results[0]);
        self.scopes.pop();
        result
    }

    fn repeat(
        &mut self,
        scope: usize,
        body: &'a Block,
        list: Id,
        start: Option<Id>,
        captures: &'a [Id],
    ) -> Id {
        let (list, start) = (self.copy(scope, list), start.map(|start| self.copy(scope, start)));
        // A body that draws stays one, since its outcomes are merged as a whole.
        let items = if self.graph.asked < UNROLLED_OPERATIONS && !body.draws() {
            self.graph.items_of(list, UNROLLED_ITEMS)
        } else {
            None
        };
        match (items, start) {
            (Some(items), Some(start)) => {
                items.into_iter().fold(start, |so_far, item| self.body(body, vec![item, so_far], captures))
            }
            (Some(items), None) => {
                let results: Vec<Id> =
                    items.into_iter().map(|item| self.body(body, vec![item], captures)).collect();
                self.graph.emit(Kind::List, &results)
            }
            (None, _) => {
                let outer = self.graph.open_loop();
                let variables =
                    (0..=usize::from(start.is_some())).map(|index| self.graph.variable(index)).collect();
                let result = self.body(body, variables, captures);
                self.graph.close_loop(outer, list, start, result)
            }
        }
    }
}
