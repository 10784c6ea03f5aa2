//! The built-in functions. This one table feeds the checker, the compiler, the export and the docs.

use super::syntax::Operator;
use crate::number::{BitOperation, Irrational, Model, Pair, Rounding};
use std::ops::RangeInclusive;

/// An operation on one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    Sign,
    Irrational(Irrational),
    /// Drops any fraction, and wraps round as a machine integer of this size does.
    Wrap {
        bits: u32,
        signed: bool,
    },
    /// The nearest float of this precision.
    Nearest(Model),
    /// Ten to a whole power, which rounding to decimal places needs.
    PowerOfTen,
}

/// The rule by which a value is drawn. There is one for each built-in that draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Law {
    /// An item of a list or a range, with no claim about how often each comes up.
    Any,
    /// An item of a list or a range. All are equally likely, unless a list's weights are given.
    Random,
    /// A condition that is true with a given chance.
    Happens,
    /// How many of a number of tries succeed, each with a given chance.
    Successes,
}

/// The built-ins that look at the rows before a reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Looking {
    Previous,
    Since,
}

/// The built-ins that make an expression's random draws afresh, apart from the reading's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Afresh {
    Again,
    Chance,
    Mean,
}

/// What a built-in does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Round(Rounding),
    Unary(Unary),
    Pair(Pair),
    Pi,
    /// Combines the items of a list, or the arguments, with this operator.
    Reduce(Operator),
    Count,
    Clamp,
    Fold,
    Draw(Law),
    Afresh(Afresh),
    Given,
    Has,
    Sort,
    Reverse,
    Bracket,
    Interpolate,
    LookBack(Looking),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Builtin {
    pub name: &'static str,
    /// As the manual lists them. A `?` makes the last one optional, and `...` stands for one or more.
    pub parameters: &'static str,
    pub action: Action,
    pub summary: &'static str,
}

const fn entry(
    name: &'static str,
    parameters: &'static str,
    action: Action,
    summary: &'static str,
) -> Builtin {
    Builtin { name, parameters, action, summary }
}

const fn irrational(name: &'static str, function: Irrational, summary: &'static str) -> Builtin {
    unary(name, Unary::Irrational(function), summary)
}

const fn unsigned(name: &'static str, bits: u32, summary: &'static str) -> Builtin {
    unary(name, Unary::Wrap { bits, signed: false }, summary)
}

const fn signed(name: &'static str, bits: u32, summary: &'static str) -> Builtin {
    unary(name, Unary::Wrap { bits, signed: true }, summary)
}

const fn on_bits(
    name: &'static str,
    parameters: &'static str,
    operation: BitOperation,
    summary: &'static str,
) -> Builtin {
    entry(name, parameters, Action::Pair(Pair::Bits(operation)), summary)
}

const fn rounding(rounding: Rounding, summary: &'static str) -> Builtin {
    entry(rounding.name(), "x, places?", Action::Round(rounding), summary)
}

const fn unary(name: &'static str, unary: Unary, summary: &'static str) -> Builtin {
    entry(name, "x", Action::Unary(unary), summary)
}

pub static BUILTINS: &[Builtin] = &[
    rounding(Rounding::Floor, "down"),
    rounding(Rounding::Ceil, "up"),
    entry("ceiling", "x, places?", Action::Round(Rounding::Ceil), "the same as `ceil`"),
    rounding(Rounding::Trunc, "toward zero"),
    rounding(Rounding::Away, "away from zero"),
    rounding(Rounding::HalfUp, "to the nearest; ties go up"),
    rounding(Rounding::HalfDown, "to the nearest; ties go down"),
    rounding(Rounding::HalfEven, "to the nearest; ties go to the even number"),
    rounding(Rounding::HalfAway, "to the nearest; ties go away from zero"),
    rounding(Rounding::Keep, "no rounding"),
    entry(
        "significant",
        "x, digits",
        Action::Pair(Pair::Significant),
        "to so many significant digits; ties go up",
    ),
    entry("min", "...", Action::Reduce(Operator::Min), "the least of a list, or of the arguments"),
    entry("max", "...", Action::Reduce(Operator::Max), "the greatest of a list, or of the arguments"),
    entry("sum", "...", Action::Reduce(Operator::Add), "the total; 0 for an empty list"),
    entry("product", "...", Action::Reduce(Operator::Multiply), "the product; 1 for an empty list"),
    entry("count", "list", Action::Count, "how many items; for a list of conditions, how many are true"),
    entry(
        "fold",
        "start, function, list",
        Action::Fold,
        "calls `function(so_far, item)` for each item in turn",
    ),
    entry("sort", "list", Action::Sort, "the numbers from the least to the greatest"),
    entry("reverse", "list", Action::Reverse, "the items from the last to the first"),
    entry("any", "list", Action::Draw(Law::Any), "a hidden value: one of the items"),
    entry(
        "random",
        "list, weights?",
        Action::Draw(Law::Random),
        "one of the items, evenly or in proportion to the weights",
    ),
    entry("happens", "p", Action::Draw(Law::Happens), "true with chance `p`, from 0 to 1"),
    entry(
        "successes",
        "n, p",
        Action::Draw(Law::Successes),
        "how many of `n` tries succeed, each with chance `p`",
    ),
    entry("again", "x", Action::Afresh(Afresh::Again), "`x` with its random draws made afresh"),
    entry("chance", "condition", Action::Afresh(Afresh::Chance), "how likely the condition is"),
    entry("mean", "x", Action::Afresh(Afresh::Mean), "the expected value"),
    entry(
        "previous",
        "column, first",
        Action::LookBack(Looking::Previous),
        "what the row before recorded; in a set's first row, `first`",
    ),
    entry(
        "since",
        "condition",
        Action::LookBack(Looking::Since),
        "how many rows ago the condition last held; if it never did, the row's position",
    ),
    entry(
        "given",
        "input",
        Action::Given,
        "whether an input, field or cell is not blank, or a list not empty",
    ),
    entry("has", "table, ...", Action::Has, "whether the table has a row for these keys"),
    entry("bracket", "table, x", Action::Bracket, "the row with the greatest key that is not above `x`"),
    entry(
        "interpolate",
        "table.column, x",
        Action::Interpolate,
        "along straight lines between the rows; level beyond the ends",
    ),
    entry("clamp", "x, low, high", Action::Clamp, "`min(max(x, low), high)`"),
    unary("abs", Unary::Abs, "the size, without the sign"),
    unary("sign", Unary::Sign, "-1, 0 or 1"),
    irrational("sqrt", Irrational::Sqrt, "the square root"),
    irrational("exp", Irrational::Exp, "e to the power `x`"),
    irrational("ln", Irrational::Ln, "the natural logarithm"),
    irrational("log10", Irrational::Log10, "the logarithm to base 10"),
    irrational("log2", Irrational::Log2, "the logarithm to base 2"),
    irrational("sin", Irrational::Sin, "the sine of an angle in radians"),
    irrational("cos", Irrational::Cos, "the cosine"),
    irrational("tan", Irrational::Tan, "the tangent"),
    entry(
        "atan2",
        "y, x",
        Action::Pair(Pair::Atan2),
        "the angle of the point, from -π to π; a spreadsheet takes `x` first",
    ),
    entry("pi", "", Action::Pi, "π"),
    on_bits("xor", "a, b", BitOperation::Xor, "the bits that are set in just one of two whole numbers"),
    on_bits("bit_and", "a, b", BitOperation::And, "those that are set in both"),
    on_bits("bit_or", "a, b", BitOperation::Or, "those that are set in either"),
    on_bits("shift_left", "a, bits", BitOperation::ShiftLeft, "`a * 2 ^ bits`; nothing falls off the end"),
    on_bits("shift_right", "a, bits", BitOperation::ShiftRight, "`a // 2 ^ bits`"),
    unsigned("u8", 8, "drops any fraction, then wraps into 0..255"),
    unsigned("u16", 16, "likewise, into 0..65535"),
    unsigned("u32", 32, "likewise, into 0..4294967295"),
    unsigned("u64", 64, "likewise, into 0..2^64-1"),
    signed("i8", 8, "likewise, into -128..127"),
    signed("i16", 16, "likewise, into -32768..32767"),
    signed("i32", 32, "likewise, into -2147483648..2147483647"),
    signed("i64", 64, "likewise, into -2^63..2^63-1"),
    unary("f32", Unary::Nearest(Model::F32), "the nearest single-precision number"),
    unary("f64", Unary::Nearest(Model::F64), "the nearest double-precision number"),
];

pub fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

impl Builtin {
    /// Whether the built-in can be used as a value, as `floor` is in `param cut = floor`.
    /// Those that work on odds or on other rows can only be called.
    pub(super) fn can_be_passed(&self) -> bool {
        match self.action {
            Action::Draw(law) => law == Law::Any,
            Action::Afresh(_) | Action::LookBack(_) => false,
            _ => true,
        }
    }

    /// How many arguments it may be given.
    pub(super) fn arity(&self) -> RangeInclusive<usize> {
        let count = self.parameters.split(',').count();
        match self.parameters {
            "" => 0..=0,
            open if open.ends_with("...") => count..=usize::MAX,
            optional if optional.ends_with('?') => count - 1..=count,
            _ => count..=count,
        }
    }

    pub(super) fn usage(&self) -> String {
        format!("`{}({})`: {}", self.name, self.parameters, self.summary)
    }
}
