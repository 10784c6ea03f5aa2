//! What a formula did for one reading. It is read from the registers of a real run, along the path
//! that was taken, so it cannot disagree with the grade.

use super::inputs::Loaded;
use super::machine::Frame;
use super::tapes::Tape;
use crate::base::stack::deeper;
use crate::formula::ir::{Block, Id, Kind, Mark, MarkKind};
use crate::formula::syntax::Span;
use crate::schema::Cell;
use rustc_hash::FxHashSet;

type Shown = Result<Cell, String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// 0 for a step; deeper for what happens inside one.
    pub depth: usize,
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
    Step {
        name: String,
        value: Shown,
    },
    /// A function, or a step whose inputs it `replaces`.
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
    Row {
        table: usize,
        row: usize,
    },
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
    /// For a loop's body: where the loop stands, and the registers there of the body's captures.
    outside: Option<(&'a Position<'a>, usize, &'a [Id])>,
}

struct Tracer<'a> {
    loaded: &'a Loaded<'a>,
    seen: FxHashSet<(*const Frame, Id, usize)>,
    /// Whole steps, each after those that it uses.
    finished: Vec<Event>,
}

impl Loaded<'_> {
    /// The events behind these results, for a program compiled with `traced`.
    pub fn trace(&self, row: usize, tape: &Tape, results: &[usize]) -> Vec<Event> {
        let (frame, _) = self.replay(row, tape);
        let block = &self.program.block;
        let mut tracer = Tracer { loaded: self, seen: FxHashSet::default(), finished: Vec::new() };
        for result in results {
            tracer.visit(
                Position { block, frame: &frame, lane: 0, outside: None },
                block.results[*result],
                1,
                &mut Vec::new(),
            );
        }
        tracer.finished
    }
}

impl Tracer<'_> {
    fn visit(&mut self, at: Position, id: Id, depth: usize, events: &mut Vec<Event>) {
        if self.seen.insert((std::ptr::from_ref(at.frame), id, at.lane)) {
            deeper(|| self.enter(at, id, depth, events));
        }
    }

    fn enter(&mut self, at: Position, id: Id, depth: usize, events: &mut Vec<Event>) {
        let (op, registers) = (&at.block.ops[id], &at.frame.registers);
        let is_sound = |id: Id| registers[id].fault(at.lane).is_none();
        let followed = match (&op.kind, &op.arguments[..]) {
            (Kind::Mark(mark), arguments) => return self.mark(at, &mark.0, arguments, depth, events),
            (Kind::Argument(index), _) => {
                if let Some((outside, variables, captures)) =
                    at.outside.filter(|(_, variables, _)| index >= variables)
                {
                    self.visit(*outside, captures[index - variables], depth, events);
                }
                return;
            }
            (Kind::Select | Kind::Matched, &[condition, ..]) if !is_sound(condition) => &[condition][..],
            (Kind::Select | Kind::Matched, &[condition, yes, _])
                if registers[condition].code(at.lane) != 0 =>
            {
                &[condition, yes]
            }
            (Kind::Select | Kind::Matched, &[condition, _, no]) => &[condition, no],
            (Kind::Map(_), arguments) => &arguments[1..2],
            (Kind::Fold(_), arguments) => &arguments[1..3],
            (Kind::Draw(_) | Kind::Range | Kind::Mean(_), arguments) => &arguments[1..],
            (_, arguments) => arguments,
        };
        followed.iter().for_each(|argument| self.visit(at, *argument, depth, events));
        let mut note = |kind| events.push(Event { depth, kind });
        match &op.kind {
            Kind::Lookup(index) if is_sound(id) => {
                note(EventKind::Row { table: index.0.table, row: registers[id].code(at.lane) as usize })
            }
            Kind::Draw(draw) => {
                let span = self.loaded.program.origins[op.origin as usize].span;
                note(EventKind::Draw { span, value: self.loaded.cell(&registers[id], at.lane, &draw.0.ty) });
            }
            Kind::Map(body) | Kind::Fold(body) => {
                let outside = Some((&at, followed.len(), &op.arguments[1 + followed.len()..]));
                for (parents, frame) in &at.frame.loops[&id] {
                    let first = parents.partition_point(|parent| (*parent as usize) < at.lane);
                    for lane in (first..parents.len()).take_while(|lane| parents[*lane] as usize == at.lane) {
                        self.visit(
                            Position { block: &body.0, frame, lane, outside },
                            body.0.results[0],
                            depth,
                            events,
                        );
                    }
                }
            }
            _ => {}
        }
    }

    fn mark(&mut self, at: Position, mark: &Mark, arguments: &[Id], depth: usize, events: &mut Vec<Event>) {
        let shown = |(id, ty): (&Id, _)| self.loaded.cell(&at.frame.registers[*id], at.lane, ty);
        let mut shown = arguments[1..].iter().zip(&mark.types).map(shown).collect::<Vec<_>>().into_iter();
        let mut next = || shown.next().unwrap_or(Ok(Cell::Blank));
        arguments.iter().skip(2).for_each(|argument| self.visit(at, *argument, depth, events));
        let kind = match &mark.kind {
            MarkKind::Step { name, nested: false } => {
                let mut own =
                    vec![Event { depth: 0, kind: EventKind::Step { name: name.clone(), value: next() } }];
                self.visit(at, arguments[0], 1, &mut own);
                return self.finished.append(&mut own);
            }
            MarkKind::Step { name, nested: true } => EventKind::Step { name: name.clone(), value: next() },
            MarkKind::Call { name, parameters, replaces } => {
                let value = next();
                let arguments = parameters.iter().map(|parameter| (parameter.clone(), next())).collect();
                EventKind::Call { name: name.clone(), arguments, replaces: *replaces, value }
            }
            MarkKind::Rounding(name) => {
                EventKind::Rounding { name: name.clone(), after: next(), before: next() }
            }
            MarkKind::Branch(span) => EventKind::Branch(*span),
        };
        let inner = depth + usize::from(matches!(kind, EventKind::Step { .. } | EventKind::Call { .. }));
        events.push(Event { depth, kind });
        self.visit(at, arguments[0], inner, events);
    }
}
