//! Builds operations: computes constants at once, shares what repeats, and keeps each operation in
//! the outermost loop that it can be in.

use super::apply::apply;
use super::ops::{Drawing, Id, Kind, Shared};
use crate::formula::builtins::Unary;
use crate::formula::lanes::Lanes;
use crate::formula::syntax::{Comparison, Operator};
use crate::number::Pair;
use crate::number::{Model, Number, Rounding};
use rustc_hash::FxHashMap;

pub(super) struct Vertex {
    pub kind: Kind,
    pub arguments: Vec<Id>,
    pub origin: u32,
    /// How many loops it lies in.
    pub depth: usize,

    /// Known to be a whole number, whatever the reading and the knobs.
    pub whole: bool,
    /// The kinds of draw that it depends on.
    pub drawing: Drawing,
}

pub struct Graph {
    pub model: Model,
    pub(super) vertices: Vec<Vertex>,
    known: FxHashMap<(Kind, Vec<Id>), Id>,
    scalars: FxHashMap<Result<Number, u64>, Id>,
    /// Given to each new operation.
    pub origin: u32,
    pub(super) open_loops: usize,
    /// The loop in which a new draw is made afresh each time round.
    pub draw_depth: usize,
    /// Operations asked for, those that were shared or computed at once included.
    pub asked: u64,
}

impl Graph {
    pub fn new(model: Model) -> Self {
        let (vertices, known, scalars) = Default::default();
        Self { model, vertices, known, scalars, origin: 0, open_loops: 0, draw_depth: 0, asked: 0 }
    }

    fn push(&mut self, kind: Kind, arguments: Vec<Id>, least_depth: usize, whole: bool) -> Id {
        let id = self.vertices.len();
        let depth = arguments.iter().map(|id| self.vertices[*id].depth).fold(least_depth, usize::max);

        let drawing = arguments.iter().fold(kind.drawing(), |own, id| own.or(self.drawing(*id)));
        self.vertices.push(Vertex { kind, arguments, origin: self.origin, depth, whole, drawing });
        id
    }

    pub fn constant(&mut self, lanes: Lanes) -> Id {
        let key = lanes.scalar_key();
        if let Some(id) = key.as_ref().and_then(|key| self.scalars.get(key)) {
            return *id;
        }
        let whole = key.is_some() && lanes.number(0, self.model).is_whole();
        let id = self.push(Kind::Constant(Shared::new(lanes)), Vec::new(), 0, whole);
        self.scalars.extend(key.map(|key| (key, id)));
        id
    }

    pub fn number(&mut self, number: &Number) -> Id {
        self.constant(Lanes::from_numbers(vec![number.clone()], self.model, self.origin))
    }

    /// A condition, a text or a row.
    pub fn code(&mut self, code: i64) -> Id {
        self.constant(Lanes::codes(vec![code]))
    }

    pub fn input(&mut self, index: usize, whole: bool) -> Id {
        let id = self.emit(Kind::Argument(index), &[]);
        self.vertices[id].whole = whole;
        id
    }

    /// A loop's item or running value, for the innermost open loop.
    pub fn variable(&mut self, index: usize) -> Id {
        self.push(Kind::Argument(index), Vec::new(), self.open_loops, false)
    }

    pub fn value_of(&self, id: Id) -> Option<&Lanes> {
        if let Kind::Constant(lanes) = &self.vertices[id].kind { Some(&lanes.0) } else { None }
    }

    pub fn number_of(&self, id: Id) -> Option<Number> {
        self.value_of(id)
            .filter(|lanes| lanes.scalar_key().is_some())
            .map(|lanes| lanes.number(0, self.model))
    }

    pub fn drawing(&self, id: Id) -> Drawing {
        self.vertices[id].drawing
    }

    /// The same value under an id of its own, at which drawing afresh can be told to stop.
    pub fn held(&mut self, id: Id) -> Id {
        self.push(Kind::Held, vec![id], 0, self.is_whole(id))
    }

    /// Whether this is a loop with an `any` in its body.
    pub fn loops_over_any(&self, id: Id) -> bool {
        self.vertices[id].kind.body().is_some_and(|body| body.drawing.any)
    }

    pub fn is_whole(&self, id: Id) -> bool {
        self.vertices[id].whole
    }

    /// The items of a list that is written out or constant, if it has at most `most`.
    pub fn items_of(&mut self, id: Id, most: usize) -> Option<Vec<Id>> {
        let vertex = &self.vertices[id];
        if vertex.kind == Kind::List {
            return Some(vertex.arguments.clone());
        }
        let lanes = self.value_of(id).filter(|lanes| lanes.faults.is_none())?;
        let (span, items) = (lanes.span(0), lanes.items());
        let items: Vec<Lanes> =
            (span.len() <= most).then(|| span.map(|item| items.gather(&[item as u32])).collect())?;
        Some(items.into_iter().map(|item| self.constant(item)).collect())
    }

    pub fn select(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        self.emit(Kind::Select, &[condition, yes, no])
    }

    pub fn equal(&mut self, left: Id, right: Id) -> Id {
        self.emit(Kind::Compare(Comparison::Equal), &[left, right])
    }

    pub fn binary(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        self.emit(Kind::Binary(operator), &[left, right])
    }

    pub fn emit(&mut self, kind: Kind, arguments: &[Id]) -> Id {
        self.asked += 1;
        if kind.draws() {
            return self.push(kind, arguments.to_vec(), self.draw_depth, false);
        }
        if let Some(simpler) = self.simplified(&kind, arguments) {
            return simpler;
        }
        let key = (kind, arguments.to_vec());
        if let Some(id) = self.known.get(&key) {
            return *id;
        }
        let constants: Option<Vec<&Lanes>> = arguments.iter().map(|id| self.value_of(*id)).collect();
        let id = match constants.and_then(|constants| apply(&key.0, &constants, self.model, self.origin)) {
            Some(lanes) => self.constant(lanes),
            None => self.push(key.0.clone(), key.1.clone(), 0, self.stays_whole(&key.0, arguments)),
        };
        self.known.insert(key, id);
        id
    }

    fn stays_whole(&self, kind: &Kind, arguments: &[Id]) -> bool {
        let all = |arguments: &[Id]| arguments.iter().all(|id| self.is_whole(*id));
        match kind {
            Kind::Round(_) | Kind::Quotient(_) | Kind::Count | Kind::Binary(Operator::FloorDivide) => true,
            Kind::Pair(Pair::Bits(_)) => true,
            Kind::Binary(Operator::Divide | Operator::Power) => false,
            Kind::Binary(_) | Kind::Unary(Unary::Negate | Unary::Abs) | Kind::RoundBy => all(arguments),
            Kind::Select => all(&arguments[1..]),
            Kind::Matched => all(&arguments[1..2]),
            _ => false,
        }
    }

    /// Only rewrites that give the same value and the same errors in every model.
    fn simplified(&mut self, kind: &Kind, arguments: &[Id]) -> Option<Id> {
        let is = |id: Id, value: i64| self.number_of(id).is_some_and(|number| number.to_i64() == Some(value));
        match (kind, arguments) {
            (Kind::Select | Kind::Matched, &[condition, yes, _]) if is(condition, 1) => Some(yes),
            (Kind::Held, &[value]) => Some(value),
            (Kind::Field(index), &[record]) if self.vertices[record].kind == Kind::Record => {
                Some(self.vertices[record].arguments[*index])
            }
            (Kind::Item, &[list, position]) if self.vertices[list].kind == Kind::List => {
                let position = usize::try_from(self.number_of(position)?.to_i64()?).ok()?;
                self.vertices[list].arguments.get(position.checked_sub(1)?).copied()
            }
            (Kind::Select, &[condition, _, no]) if is(condition, 0) => Some(no),
            (Kind::Binary(Operator::Multiply | Operator::Divide), &[left, right]) if is(right, 1) => {
                Some(left)
            }
            (Kind::Binary(Operator::Multiply), &[left, right]) if is(left, 1) => Some(right),
            (Kind::Binary(Operator::Add | Operator::Subtract), &[left, right]) if is(right, 0) => Some(left),
            (Kind::Binary(Operator::Add), &[left, right]) if is(left, 0) => Some(right),
            (Kind::Round(Rounding::Keep), &[value]) => Some(value),
            (Kind::Round(_) | Kind::RoundBy, &[value, ..]) if self.is_whole(value) => Some(value),
            _ if self.model != Model::Exact => None,
            (Kind::Binary(Operator::FloorDivide), _) => {
                Some(self.emit(Kind::Quotient(Rounding::Floor), arguments))
            }
            (Kind::Round(rounding), &[value])
                if self.vertices[value].kind == Kind::Binary(Operator::Divide) =>
            {
                let (division, outer) = (&self.vertices[value], self.origin);
                let operands = division.arguments.clone();
                self.origin = division.origin;
                let quotient = self.emit(Kind::Quotient(*rounding), &operands);
                self.origin = outer;
                Some(quotient)
            }
            _ => None,
        }
    }
}
