//! The operations, and a block of them.

use crate::formula::builtins::{Law, Unary};
use crate::formula::lanes::Lanes;
use crate::formula::lanes::lists::Index;
use crate::formula::syntax::{Comparison, Operator, Span};
use crate::formula::types::Type;
use crate::number::Pair;
use crate::number::{Model, Rounding};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// An operation's position, which is also the register that holds its result.
pub type Id = usize;

/// Compared by address, so that an operation can be hashed whatever it carries.
#[derive(Debug)]
pub struct Shared<T>(pub Arc<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// Each variant's comment gives its arguments. Conditions, texts and table rows are whole numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(Shared<Lanes>),
    /// A column handed to the block: an input or a knob, or in a loop's body a variable or a capture.
    Argument(usize),
    Unary(Unary),
    Binary(Operator),
    Pair(Pair),
    Compare(Comparison),
    Round(Rounding),
    /// The number, and an index into `Rounding::ALL`.
    RoundBy,
    /// Dividend and divisor: `Round` of a division, without the fractions between.
    Quotient(Rounding),
    /// The condition and both branches.
    Select,
    /// Whether some arm of a `match` fits, the value, and the subject.
    Matched,
    /// False where the argument is blank.
    Given,
    /// The keys; false where one is blank.
    Has(Shared<Index>),
    /// The keys; gives a row.
    Lookup(Shared<Index>),
    /// The row.
    Cell(Shared<Lanes>),
    /// The fields.
    Record,
    Field(usize),
    /// The items.
    List,
    /// A guard, then low, high and step.
    Range,
    /// The value, then low, high and step.
    InRange,
    /// A list, and a list of conditions as long.
    Keep,
    /// A list, and a position from 1.
    Item,
    Sort,
    Reverse,
    Flatten,
    Count,
    Reduce(Operator),
    /// A guard, the list, then captures. The body takes the item, then the captures.
    Map(Shared<Block>),
    /// A guard, the list, the start, then captures. The body takes the item, the value so far, then the captures.
    Fold(Shared<Block>),
    /// A guard, then what its law draws from; a range as low, high and step.
    Draw(Shared<Draw>),
    /// A guard, then captures. The mean of the body's result over the draws in the body.
    Mean(Shared<Block>),
    /// Gives its argument. `again`, `chance` and `mean` do not draw afresh what lies behind it.
    Held,
    /// Gives its first argument, and tells a trace about them all.
    Mark(Shared<Mark>),
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub law: Law,
    pub ty: Type,
}

/// Which kinds of draw an operation makes, or a value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drawing {
    pub any: bool,
    pub random: bool,
}

impl Drawing {
    pub fn draws(self) -> bool {
        self.any || self.random
    }

    pub fn or(self, other: Self) -> Self {
        Self { any: self.any || other.any, random: self.random || other.random }
    }
}

impl Kind {
    /// Of a loop.
    pub fn body(&self) -> Option<&Block> {
        match self {
            Self::Map(body) | Self::Fold(body) => Some(&body.0),
            _ => None,
        }
    }

    /// Whether its first argument is a guard: where that is false, nothing is drawn and no work is done.
    pub fn is_guarded(&self) -> bool {
        matches!(self, Self::Draw(_) | Self::Range | Self::Map(_) | Self::Fold(_) | Self::Mean(_))
    }

    /// Whether its value is that of its first argument.
    pub fn is_alias(&self) -> bool {
        matches!(self, Self::Mark(_) | Self::Held)
    }

    pub fn drawing(&self) -> Drawing {
        match self {
            Self::Draw(draw) => Drawing { any: draw.0.law == Law::Any, random: draw.0.law != Law::Any },
            _ => self.body().map(|body| body.drawing).unwrap_or_default(),
        }
    }

    pub fn draws(&self) -> bool {
        self.drawing().draws()
    }
}

#[derive(Clone, Debug)]
pub struct Op {
    pub kind: Kind,
    pub arguments: Vec<Id>,
    /// An index into the program's origins.
    pub origin: u32,
    /// Registers that nothing reads after this.
    pub frees: Vec<Id>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub ops: Vec<Op>,
    pub results: Vec<Id>,
    pub drawing: Drawing,
    /// The operations that compute something, loop bodies aside.
    pub cost: u64,
}

impl Block {
    /// Each operation must come after its arguments.
    pub fn new(mut ops: Vec<Op>, results: Vec<Id>) -> Self {
        let mut is_live = vec![false; ops.len()];
        for result in &results {
            is_live[*result] = true;
        }
        for op in ops.iter_mut().rev() {
            op.frees = op.arguments.clone();
            op.frees.retain(|argument| !std::mem::replace(&mut is_live[*argument], true));
        }
        let computes =
            |op: &&Op| !op.kind.is_alias() && !matches!(op.kind, Kind::Argument(_) | Kind::Constant(_));
        let cost = ops.iter().filter(computes).count() as u64;
        let drawing = ops.iter().fold(Drawing::default(), |drawing, op| drawing.or(op.kind.drawing()));
        Self { ops, results, drawing, cost }
    }

    pub fn draws(&self) -> bool {
        self.drawing.draws()
    }

    /// Only what one of its results needs.
    pub fn for_result(&self, result: usize) -> Self {
        let mut is_needed = vec![false; self.ops.len()];
        is_needed[self.results[result]] = true;
        for (id, op) in self.ops.iter().enumerate().rev() {
            if is_needed[id] {
                op.arguments.iter().for_each(|argument| is_needed[*argument] = true);
            }
        }
        let (mut ops, mut new_ids) = (Vec::new(), Vec::new());
        for (op, is_needed) in self.ops.iter().zip(is_needed) {
            new_ids.push(ops.len());
            if is_needed {
                ops.push(Op {
                    arguments: op.arguments.iter().map(|id| new_ids[*id]).collect(),
                    ..op.clone()
                });
            }
        }
        Self::new(ops, vec![new_ids[self.results[result]]])
    }

    /// For each register, the kinds of draw that its value depends on.
    pub fn dependence(&self) -> Vec<Drawing> {
        let mut all: Vec<Drawing> = Vec::with_capacity(self.ops.len());
        for op in &self.ops {
            all.push(op.arguments.iter().fold(op.kind.drawing(), |own, argument| own.or(all[*argument])));
        }
        all
    }

    /// The columns that the block reads.
    pub fn arguments(&self) -> impl Iterator<Item = usize> {
        self.ops.iter().filter_map(|op| if let Kind::Argument(index) = op.kind { Some(index) } else { None })
    }

    pub fn renumber_arguments(&mut self, new: impl Fn(usize) -> usize) {
        for op in &mut self.ops {
            if let Kind::Argument(index) = &mut op.kind {
                *index = new(*index);
            }
        }
    }

    /// In a traced program, every branch and arm that some reading could take.
    pub fn branches(&self) -> Vec<Span> {
        let of = |op: &Op| match &op.kind {
            Kind::Mark(mark) if let MarkKind::Branch(span) = mark.0.kind => vec![span],
            other => {
                other.body().map(|body| crate::base::stack::deeper(|| body.branches())).unwrap_or_default()
            }
        };
        self.ops.iter().flat_map(of).collect()
    }

    /// Roughly how many simple operations one lane costs. Division by a varying number leaves machine integers.
    pub fn effort(&self, model: Model) -> u64 {
        let varies = |id: Id| !matches!(self.ops[id].kind, Kind::Constant(_));
        let mut is_slow = vec![false; self.ops.len()];
        let mut effort = 0;
        for (id, op) in self.ops.iter().enumerate() {
            let divides =
                op.kind == Kind::Binary(Operator::Divide) && varies(op.arguments[1]) && model == Model::Exact;
            let inherits = op.arguments.iter().any(|argument| is_slow[*argument]);
            is_slow[id] = (divides || inherits)
                && !matches!(op.kind, Kind::Round(_) | Kind::Quotient(_) | Kind::Compare(_));
            effort += match &op.kind {
                Kind::Constant(_) | Kind::Argument(_) => 0,
                Kind::Binary(Operator::Power)
                | Kind::Pair(Pair::Atan2 | Pair::Significant)
                | Kind::Unary(Unary::Irrational(_) | Unary::Nearest(_)) => 2000,
                Kind::Map(body) | Kind::Fold(body) | Kind::Mean(body) => {
                    100 * (10 + crate::base::stack::deeper(|| body.0.effort(model)))
                }
                _ if divides || inherits => 150,
                Kind::RoundBy => 20,
                Kind::Binary(_) | Kind::Compare(_) | Kind::Select | Kind::Round(_) | Kind::Quotient(_) => {
                    if model == Model::Exact {
                        1
                    } else {
                        5
                    }
                }
                _ => 50,
            };
        }
        effort
    }

    /// The columns that one of the first `results` needs whichever branches are taken.
    pub fn unconditional_arguments(&self, results: usize) -> Vec<usize> {
        let mut needed = vec![false; self.ops.len()];
        for result in &self.results[..results] {
            needed[*result] = true;
        }
        let mut found = Vec::new();
        for (id, op) in self.ops.iter().enumerate().rev() {
            let certain = match op.kind {
                _ if !needed[id] => 0..0,
                Kind::Argument(index) => {
                    found.push(index);
                    0..0
                }
                Kind::Given | Kind::Has(_) | Kind::Record => 0..0,
                // Only one of the items is needed.
                Kind::Item => 1..2,
                Kind::Select | Kind::Matched => {
                    // What both branches are, as in `if crit then x * 2 else x`, is found through either.
                    if let [_, yes, no] = op.arguments[..] {
                        needed[no] |= op.kind == Kind::Select && self.ops[yes].arguments.contains(&no);
                    }
                    0..1
                }
                Kind::Map(_) | Kind::Fold(_) => 1..2,
                Kind::Mean(_) => 0..0,
                Kind::Draw(_) | Kind::Range => 1..op.arguments.len(),
                _ => 0..op.arguments.len(),
            };
            for argument in &op.arguments[certain] {
                needed[*argument] = true;
            }
        }
        found
    }
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    /// One for each argument that is shown.
    pub types: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MarkKind {
    /// Shows its value. It is nested where inputs are replaced.
    Step { name: String, nested: bool },
    /// Shows its value, then its arguments, which have these names.
    Call { name: String, parameters: Vec<String>, replaces: bool },
    /// Shows the value after, then before.
    Rounding(String),
    /// A branch or arm that was taken.
    Branch(Span),
}
