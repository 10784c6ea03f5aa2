//! The graph to which the compiler adds operations. It computes constants at once, shares operations that repeat,
//! and keeps each operation in the outermost loop that it can be in.

use super::apply::apply;
use super::by_address::ByAddress;
use super::ops::{DrawKind, OpId, OpKind};
use crate::formula::builtins::Unary;
use crate::formula::lanes::{Lanes, OriginId, ScalarKey};
use crate::formula::syntax::{Comparison, Operator};
use crate::number::{BinaryFunction, Number, NumberModel, Rounding};
use rustc_hash::FxHashMap;

/// An operation, with what the graph knows about it.
pub(super) struct Vertex {
    pub kind: OpKind,
    pub arguments: Vec<OpId>,
    pub origin: OriginId,
    /// How many bodies it must lie in.
    pub depth: usize,
    /// Whether its value is a whole number, whatever the reading and the knobs.
    is_whole: bool,
    /// The kinds of draw that its value depends on.
    draws_behind: DrawKind,
}

pub struct Graph {
    pub model: NumberModel,
    pub(super) vertices: Vec<Vertex>,
    /// The operations so far, by kind and arguments. Draws are not among them, since no two are the same.
    ids_by_operation: FxHashMap<(OpKind, Vec<OpId>), OpId>,
    ids_by_constant: FxHashMap<ScalarKey, OpId>,
    /// The origin that new operations are given.
    pub origin: OriginId,
    /// How many bodies of loops and means are being built, one inside another.
    pub(super) open_bodies: usize,
    /// The depth that new draws are given. A draw is made again each time round the loop at that depth.
    pub draw_depth: usize,
    /// Calls of `emit`, including those whose operation was shared or computed at once.
    pub operations_requested: u64,
}

impl Graph {
    pub fn new(model: NumberModel) -> Self {
        Self {
            model,
            vertices: Vec::new(),
            ids_by_operation: FxHashMap::default(),
            ids_by_constant: FxHashMap::default(),
            origin: 0,
            open_bodies: 0,
            draw_depth: 0,
            operations_requested: 0,
        }
    }

    /// Adds a vertex that is at least as deep as `least_depth` and as each of its arguments.
    fn push(&mut self, kind: OpKind, arguments: Vec<OpId>, least_depth: usize) -> OpId {
        let depth = arguments.iter().map(|id| self.vertices[*id].depth).fold(least_depth, usize::max);
        let draws_behind =
            arguments.iter().map(|id| self.draws_behind(*id)).fold(kind.draws_made(), DrawKind::union);
        let is_whole = self.gives_whole_number(&kind, &arguments);
        self.vertices.push(Vertex { kind, arguments, origin: self.origin, depth, is_whole, draws_behind });
        self.vertices.len() - 1
    }

    pub fn constant(&mut self, lanes: Lanes) -> OpId {
        let key = lanes.scalar_key();
        if let Some(id) = key.as_ref().and_then(|key| self.ids_by_constant.get(key)) {
            return *id;
        }
        let id = self.push(OpKind::Constant(ByAddress::new(lanes)), Vec::new(), 0);
        if let Some(key) = key {
            self.ids_by_constant.insert(key, id);
        }
        id
    }

    pub fn number(&mut self, number: &Number) -> OpId {
        self.constant(Lanes::from_numbers(vec![number.clone()], self.model, self.origin))
    }

    /// A constant that stands for a text, a row, a function or a position. It is never a float.
    pub fn code(&mut self, code: i64) -> OpId {
        self.constant(Lanes::codes(vec![code]))
    }

    pub fn condition(&mut self, holds: bool) -> OpId {
        self.code(i64::from(holds))
    }

    /// A constant for where a register is needed but its value does not matter.
    pub fn placeholder(&mut self) -> OpId {
        self.code(0)
    }

    /// A guard that is always true. The real one takes its place once all the operation's uses are known.
    pub fn placeholder_guard(&mut self) -> OpId {
        self.condition(true)
    }

    /// An input or a knob that may have a fraction.
    pub fn input(&mut self, column: usize) -> OpId {
        self.input_with_wholeness(column, false)
    }

    pub fn input_with_wholeness(&mut self, column: usize, is_whole: bool) -> OpId {
        let id = self.emit(OpKind::Argument(column), &[]);
        self.vertices[id].is_whole = is_whole;
        id
    }

    /// The item of the innermost open loop.
    pub fn loop_item(&mut self) -> OpId {
        self.push(OpKind::Argument(0), Vec::new(), self.open_bodies)
    }

    /// The value so far of the innermost open loop, which must be a fold.
    pub fn fold_so_far(&mut self) -> OpId {
        self.push(OpKind::Argument(1), Vec::new(), self.open_bodies)
    }

    /// The same value under an id of its own, at which `redrawn` can be told to stop.
    pub fn no_redraw(&mut self, id: OpId) -> OpId {
        self.push(OpKind::NoRedraw, vec![id], 0)
    }

    pub fn constant_value(&self, id: OpId) -> Option<&Lanes> {
        if let OpKind::Constant(lanes) = &self.vertices[id].kind { Some(lanes) } else { None }
    }

    /// The value of a constant that is a single number or code, and has no fault.
    pub fn constant_number(&self, id: OpId) -> Option<Number> {
        let lanes = self.constant_value(id)?;
        if lanes.is_scalar() { Some(lanes.number(0, self.model)) } else { None }
    }

    /// The kinds of draw that the value depends on.
    pub fn draws_behind(&self, id: OpId) -> DrawKind {
        self.vertices[id].draws_behind
    }

    /// Whether this is a loop with an `any` in its body.
    pub fn is_loop_with_any(&self, id: OpId) -> bool {
        self.vertices[id].kind.loop_body().is_some_and(|body| body.draws_made.any)
    }

    /// Whether the value is sure to be a whole number.
    pub fn is_whole(&self, id: OpId) -> bool {
        self.vertices[id].is_whole
    }

    /// The items of a list that is written out, or of a constant one that has no more than `most_constants`.
    pub fn items_of(&mut self, list: OpId, most_constants: usize) -> Option<Vec<OpId>> {
        let vertex = &self.vertices[list];
        if vertex.kind == OpKind::List {
            return Some(vertex.arguments.clone());
        }
        let lanes = self.constant_value(list)?;
        if lanes.faults.is_some() || lanes.item_range(0).len() > most_constants {
            return None;
        }
        let items: Vec<Lanes> =
            lanes.item_range(0).map(|item| lanes.items().gather(&[item as u32])).collect();
        Some(items.into_iter().map(|item| self.constant(item)).collect())
    }

    pub fn select(&mut self, condition: OpId, yes: OpId, no: OpId) -> OpId {
        self.emit(OpKind::Select, &[condition, yes, no])
    }

    pub fn equal(&mut self, left: OpId, right: OpId) -> OpId {
        self.emit(OpKind::Compare(Comparison::Equal), &[left, right])
    }

    pub fn binary(&mut self, operator: Operator, left: OpId, right: OpId) -> OpId {
        self.emit(OpKind::Binary(operator), &[left, right])
    }

    /// A register that holds this operation's result. It may be an old one, or a constant.
    pub fn emit(&mut self, kind: OpKind, arguments: &[OpId]) -> OpId {
        self.operations_requested += 1;
        if kind.draws() {
            return self.push(kind, arguments.to_vec(), self.draw_depth);
        }
        if let Some(simpler) = self.simplified(&kind, arguments) {
            return simpler;
        }
        let operation = (kind, arguments.to_vec());
        if let Some(id) = self.ids_by_operation.get(&operation) {
            return *id;
        }
        let (kind, _) = &operation;
        let id = match self.constant_result(kind, arguments) {
            Some(lanes) => self.constant(lanes),
            None => self.push(kind.clone(), arguments.to_vec(), 0),
        };
        self.ids_by_operation.insert(operation, id);
        id
    }

    fn constant_result(&self, kind: &OpKind, arguments: &[OpId]) -> Option<Lanes> {
        let constants: Vec<&Lanes> =
            arguments.iter().map(|id| self.constant_value(*id)).collect::<Option<_>>()?;
        apply(kind, &constants, self.model, self.origin)
    }

    fn gives_whole_number(&self, kind: &OpKind, arguments: &[OpId]) -> bool {
        let are_whole = |ids: &[OpId]| ids.iter().all(|id| self.is_whole(*id));
        match kind {
            OpKind::Constant(lanes) => lanes.is_scalar() && lanes.number(0, self.model).is_whole(),
            OpKind::Round(_)
            | OpKind::Quotient(_)
            | OpKind::Count
            | OpKind::Binary(Operator::FloorDivide)
            | OpKind::Pair(BinaryFunction::Bits(_)) => true,
            OpKind::Binary(Operator::Divide | Operator::Power) => false,
            OpKind::Binary(_)
            | OpKind::Unary(Unary::Negate | Unary::Abs)
            | OpKind::RoundBy
            | OpKind::NoRedraw => are_whole(arguments),
            OpKind::Select => are_whole(&arguments[1..]),
            OpKind::Matched => self.is_whole(arguments[1]),
            _ => false,
        }
    }

    /// A simpler way to the operation's result, if there is one. It gives the same value and the same errors.
    fn simplified(&mut self, kind: &OpKind, arguments: &[OpId]) -> Option<OpId> {
        use Operator::{Add, Divide, FloorDivide, Multiply, Subtract};
        let equals = |id: OpId, value: i64| {
            self.constant_number(id).is_some_and(|number| number.to_i64() == Some(value))
        };
        match (kind, arguments) {
            (OpKind::Select | OpKind::Matched, &[condition, yes, _]) if equals(condition, 1) => Some(yes),
            (OpKind::Select, &[condition, _, no]) if equals(condition, 0) => Some(no),
            (OpKind::NoRedraw, &[value]) => Some(value),
            (OpKind::Field(index), &[record]) if self.vertices[record].kind == OpKind::Record => {
                Some(self.vertices[record].arguments[*index])
            }
            (OpKind::Item, &[list, position]) if self.vertices[list].kind == OpKind::List => {
                let position = usize::try_from(self.constant_number(position)?.to_i64()?).ok()?;
                self.vertices[list].arguments.get(position.checked_sub(1)?).copied()
            }
            (OpKind::Binary(Multiply | Divide), &[left, right]) if equals(right, 1) => Some(left),
            (OpKind::Binary(Multiply), &[left, right]) if equals(left, 1) => Some(right),
            (OpKind::Binary(Add | Subtract), &[left, right]) if equals(right, 0) => Some(left),
            (OpKind::Binary(Add), &[left, right]) if equals(left, 0) => Some(right),
            (OpKind::Round(Rounding::Keep), &[value]) => Some(value),
            (OpKind::Round(_) | OpKind::RoundBy, &[value, ..]) if self.is_whole(value) => Some(value),
            // With floats, the division must be rounded to a float first.
            _ if self.model != NumberModel::Exact => None,
            (OpKind::Binary(FloorDivide), _) => Some(self.emit(OpKind::Quotient(Rounding::Floor), arguments)),
            (OpKind::Round(rounding), &[value]) if self.vertices[value].kind == OpKind::Binary(Divide) => {
                Some(self.rounded_division(*rounding, value))
            }
            _ => None,
        }
    }

    /// One operation for a division and its rounding. It takes the division's origin, since any error is that one's.
    fn rounded_division(&mut self, rounding: Rounding, division: OpId) -> OpId {
        let arguments = self.vertices[division].arguments.clone();
        let origin_before = std::mem::replace(&mut self.origin, self.vertices[division].origin);
        let quotient = self.emit(OpKind::Quotient(rounding), &arguments);
        self.origin = origin_before;
        quotient
    }
}
