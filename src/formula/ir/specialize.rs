//! A program for one reading: all that the reading settles is computed now, and only what depends on
//! the knobs is left. This is what lets `fit` run over columns of candidates.

use super::{Block, Graph, Id, Kind, Program, Shape, Shared};
use crate::formula::deeper;
use crate::formula::run::Loaded;
use crate::formula::syntax::Operator;
use crate::number::Number;
use crate::schema::{Cell, Choices};

/// Longer lists stay loops.
const UNROLLED_ITEMS: usize = 64;

/// The block being copied, and what its arguments are in the new graph.
struct Frame<'a> {
    block: &'a Block,
    copies: Vec<Option<Id>>,
    variables: Vec<Id>,
    /// Registers of the enclosing frame.
    captures: &'a [Id],
    draw_depth: usize,
}

struct Specializer<'a> {
    program: &'a Program,
    reading: &'a [Cell],
    loaded: Loaded<'a>,
    graph: Graph,
    frames: Vec<Frame<'a>>,
}

/// The results with these indexes, for this reading. The block's arguments are the knobs, from 0.
pub(crate) fn specialize(program: &Program, reading: &[Cell], results: &[usize]) -> Block {
    let block = &program.block;
    let root = Frame {
        block,
        copies: vec![None; block.ops.len()],
        variables: Vec::new(),
        captures: &[],
        draw_depth: 0,
    };
    let (loaded, graph) = (Loaded::empty(program), Graph::new(program.model));
    let mut specializer = Specializer { program, reading, loaded, graph, frames: vec![root] };
    let results: Vec<Id> = results.iter().map(|result| specializer.copy(0, block.results[*result])).collect();
    specializer.graph.finish(&results)
}

impl<'a> Specializer<'a> {
    fn copy(&mut self, frame: usize, id: Id) -> Id {
        if let Some(copy) = self.frames[frame].copies[id] {
            return copy;
        }
        // Frames opened since are no concern of this operation, and `frame - 1` must be the parent.
        let later = self.frames.split_off(frame + 1);
        let depth = std::mem::replace(&mut self.graph.draw_depth, self.frames[frame].draw_depth);
        let copy = deeper(|| self.rebuild(frame, id));
        self.graph.draw_depth = depth;
        self.frames.extend(later);
        self.frames[frame].copies[id] = Some(copy);
        copy
    }

    fn rebuild(&mut self, frame: usize, id: Id) -> Id {
        let op = &self.frames[frame].block.ops[id];
        match (&op.kind, &op.arguments[..]) {
            (Kind::Constant(lanes), _) => return self.graph.constant((*lanes.0).clone()),
            (Kind::Argument(index), _) => return self.argument(frame, *index),
            (Kind::Select, &[condition, yes, no]) => {
                let condition = self.copy(frame, condition);
                if let Some(taken) = self.graph.number_of(condition) {
                    return self.copy(frame, if taken.is_zero() { no } else { yes });
                }
            }
            (Kind::Map(body), [_, list, captures @ ..]) => {
                return self.repeat(frame, &body.0, *list, None, captures);
            }
            (Kind::Fold(body), [_, list, start, captures @ ..]) => {
                return self.repeat(frame, &body.0, *list, Some(*start), captures);
            }
            _ => {}
        }
        // A draw's guard is worked out again for what is left.
        let mut arguments: Vec<Id> = op.kind.draws().then(|| self.graph.code(1)).into_iter().collect();
        for argument in &op.arguments[arguments.len()..] {
            arguments.push(self.copy(frame, *argument));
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

    fn argument(&mut self, frame: usize, index: usize) -> Id {
        if frame > 0 {
            let Frame { variables, captures, .. } = &self.frames[frame];
            return match variables.get(index) {
                Some(variable) => *variable,
                None => self.copy(frame - 1, captures[index - variables.len()]),
            };
        }
        let Some(field) = self.program.schema.inputs.get(index) else {
            return self.graph.input(index - self.program.schema.inputs.len(), false);
        };
        let cell = &self.reading[index];
        if !cell.is_hidden() {
            let lanes = self.loaded.encode(field, &[cell]);
            return self.graph.constant(lanes);
        }
        let mut arguments = vec![self.graph.code(1)];
        match field.possible(cell) {
            Choices::Steps(steps) => {
                let ends = [steps.nth(0), steps.nth(steps.count.saturating_sub(1)), Number::ONE];
                arguments.extend(ends.iter().map(|number| self.graph.number(number)));
            }
            Choices::Listed(cells) => {
                let items: Vec<Id> = cells
                    .iter()
                    .map(|cell| self.graph.constant(self.loaded.encode(field, &[cell])))
                    .collect();
                arguments.push(self.graph.emit(Kind::List, &items));
            }
        }
        self.graph.emit(Kind::Draw(Shared::new(Shape::Number)), &arguments)
    }

    fn body(&mut self, block: &'a Block, variables: Vec<Id>, captures: &'a [Id]) -> Id {
        let draw_depth = self.graph.draw_depth;
        self.frames.push(Frame {
            block,
            copies: vec![None; block.ops.len()],
            variables,
            captures,
            draw_depth,
        });
        let result = self.copy(self.frames.len() - 1, block.results[0]);
        self.frames.pop();
        result
    }

    fn repeat(
        &mut self,
        frame: usize,
        body: &'a Block,
        list: Id,
        start: Option<Id>,
        captures: &'a [Id],
    ) -> Id {
        let (list, start) = (self.copy(frame, list), start.map(|start| self.copy(frame, start)));
        let affordable = self.graph.asked < 100_000;
        match (self.graph.items_of(list, UNROLLED_ITEMS).filter(|_| affordable), start) {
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
