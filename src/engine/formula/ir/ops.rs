//! The operations, and a block of them. The two are in one file because a loop is an operation that holds a block.

use super::by_address::ByAddress;
use crate::formula::builtins::{Law, Unary};
use crate::formula::lanes::{Lanes, OriginId, TableIndex};
use crate::formula::syntax::{Comparison, Operator, Span};
use crate::formula::types::Type;
use crate::number::{BinaryFunction, Rounding};

/// An operation's position in its block or graph, which also names the register that holds its result.
pub type OpId = usize;

/// What an operation does. Each variant's comment ends with its arguments, unless they are obvious.
///
/// Conditions, texts and table rows are held as whole numbers, called codes.
///
/// A guard is a condition that is false in the lanes where no result needs the operation, because it stands in a
/// branch that is not taken. Nothing is drawn in those lanes, and no loop goes round.
///
/// A body's captures are the values from outside that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OpKind {
    Constant(ByAddress<Lanes>),
    /// A column that is handed to the block: an input or a knob, or in a body a variable or a capture.
    Argument(usize),
    Unary(Unary),
    Binary(Operator),
    Pair(BinaryFunction),
    Compare(Comparison),
    Round(Rounding),
    /// Rounds in a way that a knob chooses. Arguments: the number, and an index into `Rounding::ALL`.
    RoundBy,
    /// A rounded division, which needs no fractions along the way. Arguments: the dividend and the divisor.
    Quotient(Rounding),
    /// Arguments: a condition, the value where it holds, and the value where it does not.
    Select,
    /// The value of a `match`, or an error where no arm fits.
    /// Arguments: whether some arm fits, the value, and the subject for the error to name.
    Matched,
    /// Whether the argument is not blank.
    Given,
    /// Whether the table has a row, which is false if a key is blank. Arguments: the keys.
    Has(ByAddress<TableIndex>),
    /// Finds a row. Arguments: the keys.
    Lookup(ByAddress<TableIndex>),
    /// One cell of this column. Argument: the row.
    Cell(ByAddress<Lanes>),
    /// Arguments: the fields.
    Record,
    Field(usize),
    /// Arguments: the items.
    List,
    /// A range as a list. Arguments: a guard, the low end, the high end and the step.
    Range,
    /// Arguments: the value, the low end, the high end and the step.
    InRange,
    /// Arguments: a list, and a list of conditions that says which items to keep.
    Filter,
    /// Arguments: a list, and a position counted from 1.
    Item,
    Sort,
    Reverse,
    Flatten,
    Count,
    Reduce(Operator),
    /// Arguments: a guard, the list, then the captures. The body takes the item, then the captures.
    Map(ByAddress<Block>),
    /// Arguments: a guard, the list, the start, then the captures.
    /// The body takes the item, the value so far, then the captures.
    Fold(ByAddress<Block>),
    /// Arguments: a guard, then what the law draws from. A range is three arguments.
    Draw(ByAddress<Draw>),
    /// The mean of the body's result over the draws in the body. Arguments: a guard, then the captures.
    Mean(ByAddress<Block>),
    /// Passes its argument on. `again`, `chance` and `mean` do not draw afresh what lies behind it.
    NoRedraw,
    /// Passes its first argument on, and shows the others to a trace.
    Mark(ByAddress<Mark>),
}

impl OpKind {
    pub fn loop_body(&self) -> Option<&Block> {
        match self {
            Self::Map(body) | Self::Fold(body) => Some(body),
            _ => None,
        }
    }

    /// How many of a loop body's arguments come before its captures.
    pub fn loop_variable_count(&self) -> usize {
        match self {
            Self::Map(_) => 1,
            Self::Fold(_) => 2,
            _ => 0,
        }
    }

    /// Whether the first argument is a guard.
    pub fn is_guarded(&self) -> bool {
        matches!(self, Self::Draw(_) | Self::Range | Self::Map(_) | Self::Fold(_) | Self::Mean(_))
    }

    /// Whether the result is simply the first argument.
    pub fn is_alias(&self) -> bool {
        matches!(self, Self::Mark(_) | Self::NoRedraw)
    }

    /// The kinds of draw that the operation itself makes, or that its body makes if it is a loop.
    pub fn draws_made(&self) -> DrawKind {
        match self {
            Self::Draw(draw) => DrawKind { any: draw.law == Law::Any, random: draw.law != Law::Any },
            _ => self.loop_body().map(|body| body.draws_made).unwrap_or_default(),
        }
    }

    pub fn draws(&self) -> bool {
        self.draws_made().draws()
    }
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub law: Law,
    /// The type of the value drawn.
    pub ty: Type,
}

/// Which kinds of draw an operation makes, or a value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DrawKind {
    /// A draw by `any`, which makes no claim about odds.
    pub any: bool,
    /// A draw by `random`, `happens` or `successes`.
    pub random: bool,
}

impl DrawKind {
    pub fn draws(self) -> bool {
        self.any || self.random
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { any: self.any || other.any, random: self.random || other.random }
    }
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    /// The type of each value that is shown.
    pub types: Vec<Type>,
}

/// What a mark stands for. The first value that it shows is always its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MarkKind {
    /// A step is `nested` if it is not the reading's own, but is worked out with replaced inputs or drawn afresh.
    Step { name: String, nested: bool },
    /// A call of a function, or of a step whose inputs it `replaces`. It also shows a value for each parameter.
    Call { name: String, parameters: Vec<String>, replaces: bool },
    /// A call of the rounding function of this name. It also shows the value before rounding.
    Rounding(String),
    /// The branch or arm that is written at this span.
    Branch(Span),
}

#[derive(Clone, Debug)]
pub struct Op {
    pub kind: OpKind,
    pub arguments: Vec<OpId>,
    pub origin: OriginId,
    /// The registers that nothing reads after this operation. `Block::new` fills this in.
    pub frees: Vec<OpId>,
}

impl Op {
    pub fn new(kind: OpKind, arguments: Vec<OpId>, origin: OriginId) -> Self {
        Self { kind, arguments, origin, frees: Vec::new() }
    }

    /// All the arguments, if the operation has no guard.
    pub fn arguments_after_guard(&self) -> &[OpId] {
        if self.kind.is_guarded() { &self.arguments[1..] } else { &self.arguments }
    }
}

/// A list of operations, each of which comes after its arguments.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub ops: Vec<Op>,
    pub results: Vec<OpId>,
    pub(super) draws_made: DrawKind,
    /// How many of the operations compute something. Those in the bodies of loops are not counted.
    pub operation_count: u64,
}

impl Block {
    pub(crate) fn new(mut ops: Vec<Op>, results: Vec<OpId>) -> Self {
        let mut is_read_later = vec![false; ops.len()];
        for result in &results {
            is_read_later[*result] = true;
        }
        for op in ops.iter_mut().rev() {
            op.frees.clear();
            for &argument in &op.arguments {
                if !is_read_later[argument] {
                    is_read_later[argument] = true;
                    op.frees.push(argument);
                }
            }
        }
        let computes =
            |op: &&Op| !op.kind.is_alias() && !matches!(op.kind, OpKind::Argument(_) | OpKind::Constant(_));
        let cost = ops.iter().filter(computes).count() as u64;
        let draws_made = ops.iter().map(|op| op.kind.draws_made()).fold(DrawKind::default(), DrawKind::union);
        Self { ops, results, draws_made, operation_count: cost }
    }

    pub fn draws(&self) -> bool {
        self.draws_made.draws()
    }

    /// The register's value, if it is a constant.
    pub(crate) fn constant(&self, id: OpId) -> Option<&Lanes> {
        if let OpKind::Constant(lanes) = &self.ops[id].kind { Some(lanes) } else { None }
    }

    /// The register whose value this one passes on, or else this one itself.
    pub(crate) fn behind_aliases(&self, mut id: OpId) -> OpId {
        while self.ops[id].kind.is_alias() {
            id = self.ops[id].arguments[0];
        }
        id
    }

    /// The indexes of the columns that the block reads.
    pub fn arguments(&self) -> impl Iterator<Item = usize> {
        self.ops
            .iter()
            .filter_map(|op| if let OpKind::Argument(index) = op.kind { Some(index) } else { None })
    }

    pub fn renumber_arguments(&mut self, new_index: impl Fn(usize) -> usize) {
        for op in &mut self.ops {
            if let OpKind::Argument(index) = &mut op.kind {
                *index = new_index(*index);
            }
        }
    }

    /// A block that has just this one of the results, and only the operations that it needs.
    pub fn for_result(&self, result: usize) -> Self {
        let result = self.results[result];
        let mut is_needed = vec![false; self.ops.len()];
        is_needed[result] = true;
        for (id, op) in self.ops.iter().enumerate().rev() {
            if is_needed[id] {
                for argument in &op.arguments {
                    is_needed[*argument] = true;
                }
            }
        }
        let mut ops = Vec::new();
        let mut new_ids = Vec::new();
        for (op, is_needed) in self.ops.iter().zip(is_needed) {
            new_ids.push(ops.len());
            if is_needed {
                let arguments = op.arguments.iter().map(|id| new_ids[*id]).collect();
                ops.push(Op::new(op.kind.clone(), arguments, op.origin));
            }
        }
        Self::new(ops, vec![new_ids[result]])
    }
}
