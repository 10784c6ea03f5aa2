//! A trace tells what a formula did for one reading. It is read from the registers of a real run, along the path
//! that was taken, so it cannot disagree with the grade.

use super::chooser::Tape;
use super::frame::{BodyRun, Frame};
use super::loaded::LoadedProgram;
use crate::base::stack::with_enough_stack;
use crate::formula::ir::{Block, Mark, MarkKind, Op, OpId, OpKind};
use crate::formula::syntax::Span;
use crate::schema::Cell;
use rustc_hash::FxHashSet;

/// A value, or the message that says why there is none.
type Shown = Result<Cell, String>;

/// One line of a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// This is 0 for one of the reading's steps, and one more inside each step or call.
    pub depth: usize,
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
    Step {
        name: String,
        value: Shown,
    },
    /// A call of a function, or of a step whose inputs it `replaces`.
    Call {
        name: String,
        arguments: Vec<(String, Shown)>,
        replaces: bool,
        value: Shown,
    },
    Rounding {
        name: String,
        before: Shown,
        after: Shown,
    },
    /// A table's row was looked up.
    Row {
        table: usize,
        row: usize,
    },
    /// The branch or arm at this span was taken.
    Branch(Span),
    Draw {
        span: Span,
        value: Shown,
    },
}

/// One lane of one run of a block.
#[derive(Clone, Copy)]
struct Position<'a> {
    block: &'a Block,
    frame: &'a Frame,
    lane: usize,
    /// The loop whose body the block is, unless it is the outermost block.
    enclosing_loop: Option<EnclosingLoop<'a>>,
}

#[derive(Clone, Copy)]
struct EnclosingLoop<'a> {
    op: &'a Op,
    position: &'a Position<'a>,
}

impl Position<'_> {
    fn has_answer(&self, id: OpId) -> bool {
        self.frame.registers[id].fault(self.lane).is_none()
    }

    fn code(&self, id: OpId) -> i64 {
        self.frame.registers[id].code(self.lane)
    }
}

struct Tracer<'a> {
    loaded: &'a LoadedProgram<'a>,
    /// The operations that have been visited, each with its frame and lane.
    visited: FxHashSet<(*const Frame, OpId, usize)>,
    /// The events of the steps that are complete. Each step comes after those that it uses.
    finished: Vec<Event>,
}

impl LoadedProgram<'_> {
    /// The events behind the results with these indexes. The program must be compiled with `traced`.
    pub fn trace(&self, row: usize, tape: &Tape, results: &[usize]) -> Vec<Event> {
        let frame = self.replay(row, tape).frame;
        let block = &self.program.block;
        let outermost = Position { block, frame: &frame, lane: 0, enclosing_loop: None };
        let mut tracer = Tracer { loaded: self, visited: FxHashSet::default(), finished: Vec::new() };
        for result in results {
            // Whatever happens outside every step is not shown.
            tracer.visit(outermost, block.results[*result], 1, &mut Vec::new());
        }
        tracer.finished
    }
}

impl Tracer<'_> {
    /// Adds the events behind an operation to those of the step in progress, unless it has been visited before.
    fn visit(&mut self, at: Position, id: OpId, depth: usize, events: &mut Vec<Event>) {
        if self.visited.insert((std::ptr::from_ref(at.frame), id, at.lane)) {
            with_enough_stack(|| self.first_visit(at, id, depth, events));
        }
    }

    fn visit_all(&mut self, at: Position, ids: &[OpId], depth: usize, events: &mut Vec<Event>) {
        for id in ids {
            self.visit(at, *id, depth, events);
        }
    }

    fn first_visit(&mut self, at: Position, id: OpId, depth: usize, events: &mut Vec<Event>) {
        let op = &at.block.ops[id];
        match (&op.kind, op.arguments_after_guard()) {
            (OpKind::Mark(mark), arguments) => self.visit_mark(at, mark, arguments, depth, events),
            (OpKind::Argument(index), _) => {
                // A loop's variables have no events of their own, but a capture has those of its value outside.
                if let Some(EnclosingLoop { op, position }) = at.enclosing_loop
                    && *index >= op.kind.loop_variable_count()
                {
                    self.visit(*position, op.arguments_after_guard()[*index], depth, events);
                }
            }
            (OpKind::Select | OpKind::Matched, &[condition, yes, no]) => {
                self.visit(at, condition, depth, events);
                if at.has_answer(condition) {
                    self.visit(at, if at.code(condition) != 0 { yes } else { no }, depth, events);
                }
            }
            (OpKind::Map(body) | OpKind::Fold(body), arguments) => {
                self.visit_all(at, &arguments[..op.kind.loop_variable_count()], depth, events);
                self.visit_rounds(at, id, body, depth, events);
            }
            (OpKind::Lookup(index), keys) => {
                self.visit_all(at, keys, depth, events);
                if at.has_answer(id) {
                    events.push(Event {
                        depth,
                        kind: EventKind::Row { table: index.table, row: at.code(id) as usize },
                    });
                }
            }
            (OpKind::Draw(draw), arguments) => {
                self.visit_all(at, arguments, depth, events);
                let span = self.loaded.program.origin(op.origin).span;
                let value = self.loaded.cell(&at.frame.registers[id], at.lane, &draw.ty);
                events.push(Event { depth, kind: EventKind::Draw { span, value } });
            }
            (_, arguments) => self.visit_all(at, arguments, depth, events),
        }
    }

    /// Visits the body of the loop `id` once for each time that it went round in this lane.
    fn visit_rounds(&mut self, at: Position, id: OpId, body: &Block, depth: usize, events: &mut Vec<Event>) {
        let enclosing_loop = Some(EnclosingLoop { op: &at.block.ops[id], position: &at });
        for BodyRun { parents, frame } in &at.frame.body_runs[&id] {
            let first_lane = parents.partition_point(|parent| (*parent as usize) < at.lane);
            for lane in (first_lane..parents.len()).take_while(|lane| parents[*lane] as usize == at.lane) {
                self.visit(
                    Position { block: body, frame, lane, enclosing_loop },
                    body.results[0],
                    depth,
                    events,
                );
            }
        }
    }

    /// A mark's arguments are the value that it passes on, that value as it is shown, and the others that it shows.
    fn visit_mark(
        &mut self,
        at: Position,
        mark: &Mark,
        arguments: &[OpId],
        depth: usize,
        events: &mut Vec<Event>,
    ) {
        let value = arguments[0];
        let kind = self.event_of_mark(at, mark, &arguments[1..]);
        self.visit_all(at, &arguments[2..], depth, events);
        match mark.kind {
            MarkKind::Step { nested: false, .. } => {
                let mut events_of_step = vec![Event { depth: 0, kind }];
                self.visit(at, value, 1, &mut events_of_step);
                self.finished.append(&mut events_of_step);
            }
            MarkKind::Step { nested: true, .. } | MarkKind::Call { .. } => {
                events.push(Event { depth, kind });
                self.visit(at, value, depth + 1, events);
            }
            MarkKind::Rounding(_) | MarkKind::Branch(_) => {
                events.push(Event { depth, kind });
                self.visit(at, value, depth, events);
            }
        }
    }

    fn event_of_mark(&self, at: Position, mark: &Mark, shown_registers: &[OpId]) -> EventKind {
        let shown = |index: usize| match shown_registers.get(index) {
            Some(id) => self.loaded.cell(&at.frame.registers[*id], at.lane, &mark.types[index]),
            None => Ok(Cell::Blank),
        };
        match &mark.kind {
            MarkKind::Step { name, .. } => EventKind::Step { name: name.clone(), value: shown(0) },
            MarkKind::Call { name, parameters, replaces } => {
                let arguments = parameters.iter().cloned().zip((1..).map(shown)).collect();
                EventKind::Call { name: name.clone(), arguments, replaces: *replaces, value: shown(0) }
            }
            MarkKind::Rounding(name) => {
                EventKind::Rounding { name: name.clone(), after: shown(0), before: shown(1) }
            }
            MarkKind::Branch(span) => EventKind::Branch(*span),
        }
    }
}
