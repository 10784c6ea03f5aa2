//! The table of built-in functions. `docs/architecture.md` says how to add one.

use super::syntax::Operator;
use crate::number::{BinaryFunction, BitOperation, Irrational, NumberModel, Rounding};
use std::ops::RangeInclusive;

/// An operation on one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    Irrational(Irrational),
    /// Drops any fraction, and wraps round as a machine integer of this size does.
    Wrap {
        bits: u32,
        signed: bool,
    },
    /// The nearest float of this precision.
    Nearest(NumberModel),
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
pub enum LookBackKind {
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

/// What a built-in does. `Checker::call_builtin` turns each action into nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Round(Rounding),
    Unary(Unary),
    Pair(BinaryFunction),
    Pi,
    /// Combines the items of a list, or the arguments, with this operator.
    Reduce(Operator),
    Count,
    Clamp,
    Sign,
    Fold,
    Draw(Law),
    Afresh(Afresh),
    Given,
    Has,
    Sort,
    Reverse,
    Bracket,
    Interpolate,
    LookBack(LookBackKind),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Builtin {
    pub name: &'static str,
    /// As the manual lists them. A `?` makes the last one optional, and `...` stands for one or more.
    pub parameters: &'static str,
    pub action: Action,
    /// What it gives, as a phrase that can follow the word "gives". An error shows it without its neighbours.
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
    entry(name, parameters, Action::Pair(BinaryFunction::Bits(operation)), summary)
}

const fn rounding(rounding: Rounding, summary: &'static str) -> Builtin {
    entry(rounding.name(), "x, places?", Action::Round(rounding), summary)
}

const fn unary(name: &'static str, unary: Unary, summary: &'static str) -> Builtin {
    entry(name, "x", Action::Unary(unary), summary)
}

pub static BUILTINS: &[Builtin] = &[
    rounding(
        Rounding::Floor,
        "`x` rounded down, so `floor(17.89)` is 17, `floor(17.89, 1)` is 17.8 and `floor(17.89, -1)` is 10",
    ),
    rounding(Rounding::Ceil, "`x` rounded up"),
    entry("ceiling", "x, places?", Action::Round(Rounding::Ceil), "`x` rounded up, the same as `ceil`"),
    rounding(Rounding::Trunc, "`x` rounded toward zero"),
    rounding(Rounding::Away, "`x` rounded away from zero"),
    rounding(
        Rounding::HalfUp,
        "`x` rounded to the nearest, with halves going up, so 2.5 becomes 3 and -2.5 becomes -2 (unlike a spreadsheet's ROUND)",
    ),
    rounding(
        Rounding::HalfDown,
        "`x` rounded to the nearest, with halves going down, so 2.5 becomes 2 and -2.5 becomes -3",
    ),
    rounding(Rounding::HalfEven, "`x` rounded to the nearest, with halves going to the even number"),
    rounding(Rounding::HalfAway, "`x` rounded to the nearest, with halves going away from zero"),
    rounding(Rounding::Keep, "`x` as it is; list it in a `param`, so that `fit` also tries no rounding"),
    entry(
        "significant",
        "x, digits",
        Action::Pair(BinaryFunction::Significant),
        "`x` rounded to that many significant digits, with halves going up",
    ),
    entry(
        "min",
        "...",
        Action::Reduce(Operator::Min),
        "the smallest number in a list, or among the arguments",
    ),
    entry(
        "max",
        "...",
        Action::Reduce(Operator::Max),
        "the largest number in a list, or among the arguments",
    ),
    entry(
        "sum",
        "...",
        Action::Reduce(Operator::Add),
        "the total of a list or of the arguments; an empty list gives 0",
    ),
    entry(
        "product",
        "...",
        Action::Reduce(Operator::Multiply),
        "the numbers in a list, or the arguments, multiplied together; an empty list gives 1",
    ),
    entry(
        "count",
        "list",
        Action::Count,
        "the number of items in the list; for a list of conditions, the number that are true",
    ),
    entry(
        "fold",
        "start, function, list",
        Action::Fold,
        "`start` combined with each item in turn, so `fold(s, f, [a, b])` is `f(f(s, a), b)`",
    ),
    entry("sort", "list", Action::Sort, "the list's numbers in order, from the smallest to the largest"),
    entry("reverse", "list", Action::Reverse, "the list's items from the last to the first"),
    entry(
        "any",
        "list",
        Action::Draw(Law::Any),
        "one of the list's items, with no claim about which one or how often",
    ),
    entry(
        "random",
        "list, weights?",
        Action::Draw(Law::Random),
        "one of the list's items at random; all are equally likely unless you give a list of weights",
    ),
    entry(
        "happens",
        "p",
        Action::Draw(Law::Happens),
        "a condition that is true with chance `p`, where `p` is from 0 to 1",
    ),
    entry(
        "successes",
        "n, p",
        Action::Draw(Law::Successes),
        "the number of successes in `n` tries, where each succeeds with chance `p`",
    ),
    entry("again", "x", Action::Afresh(Afresh::Again), "`x` worked out once more, with new random draws"),
    entry(
        "chance",
        "condition",
        Action::Afresh(Afresh::Chance),
        "the chance that the condition is true, from 0 to 1",
    ),
    entry(
        "mean",
        "x",
        Action::Afresh(Afresh::Mean),
        "the average of `x` over its random draws, also called its expected value",
    ),
    entry(
        "previous",
        "column, first",
        Action::LookBack(LookBackKind::Previous),
        "the column's value in the row before, or `first` in a set's first row",
    ),
    entry(
        "since",
        "condition",
        Action::LookBack(LookBackKind::Since),
        "how many rows ago the condition was last true, where 1 is the row just above; if never, this row's number, counted from 1",
    ),
    entry(
        "given",
        "input",
        Action::Given,
        "true if an input, field or cell is filled in, or if a list has any items",
    ),
    entry("has", "table, ...", Action::Has, "true if the table has a row for the keys that follow it"),
    entry(
        "bracket",
        "table, x",
        Action::Bracket,
        "the table's row with the largest key that is not above `x`",
    ),
    entry(
        "interpolate",
        "table.column, x",
        Action::Interpolate,
        "the column's value at `x`, on a straight line between the two nearest rows; outside the table, the first or last row's value",
    ),
    entry(
        "clamp",
        "x, low, high",
        Action::Clamp,
        "`x` kept between `low` and `high`, the same as `min(max(x, low), high)`",
    ),
    unary("abs", Unary::Abs, "`x` without its minus sign"),
    entry("sign", "x", Action::Sign, "-1 if `x` is negative, 0 if it is 0, and 1 if it is positive"),
    irrational("sqrt", Irrational::Sqrt, "the square root of `x`"),
    irrational("exp", Irrational::Exp, "e to the power `x`"),
    irrational("ln", Irrational::Ln, "the natural logarithm of `x`"),
    irrational("log10", Irrational::Log10, "the logarithm of `x` to base 10"),
    irrational("log2", Irrational::Log2, "the logarithm of `x` to base 2"),
    irrational("sin", Irrational::Sin, "the sine of an angle in radians"),
    irrational("cos", Irrational::Cos, "the cosine of an angle in radians"),
    irrational("tan", Irrational::Tan, "the tangent of an angle in radians"),
    entry(
        "atan2",
        "y, x",
        Action::Pair(BinaryFunction::Atan2),
        "the angle of the point (`x`, `y`) in radians, from -π to π; a spreadsheet's ATAN2 takes `x` first",
    ),
    entry("pi", "", Action::Pi, "the number π, about 3.14159"),
    on_bits("xor", "a, b", BitOperation::Xor, "the bits that are set in just one of two whole numbers"),
    on_bits("bit_and", "a, b", BitOperation::And, "the bits that are set in both of two whole numbers"),
    on_bits("bit_or", "a, b", BitOperation::Or, "the bits that are set in either of two whole numbers"),
    on_bits(
        "shift_left",
        "a, bits",
        BitOperation::ShiftLeft,
        "`a` with its bits moved left, the same as `a * 2 ^ bits`; no bits are lost",
    ),
    on_bits(
        "shift_right",
        "a, bits",
        BitOperation::ShiftRight,
        "`a` with its bits moved right, the same as `a // 2 ^ bits`",
    ),
    unsigned("u8", 8, "`x` without its fraction, wrapped into 0..255, so `u8(256)` is 0"),
    unsigned("u16", 16, "`x` without its fraction, wrapped into 0..65535"),
    unsigned("u32", 32, "`x` without its fraction, wrapped into 0..4294967295"),
    unsigned("u64", 64, "`x` without its fraction, wrapped into 0..2^64-1"),
    signed("i8", 8, "`x` without its fraction, wrapped into -128..127"),
    signed("i16", 16, "`x` without its fraction, wrapped into -32768..32767"),
    signed("i32", 32, "`x` without its fraction, wrapped into -2147483648..2147483647"),
    signed("i64", 64, "`x` without its fraction, wrapped into -2^63..2^63-1"),
    unary(
        "f32",
        Unary::Nearest(NumberModel::F32),
        "the single-precision floating-point number that is nearest to `x`",
    ),
    unary(
        "f64",
        Unary::Nearest(NumberModel::F64),
        "the double-precision floating-point number that is nearest to `x`",
    ),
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

    /// The help for using it as a value, if it cannot be passed.
    pub(super) fn help_for_passing(&self) -> String {
        format!(
            "the built-in `{}` can only be called directly; define a function of your own that calls it, and use that in its place",
            self.name
        )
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
        let note = match self.action {
            Action::Round(_) => "; `places` is the number of decimal places, and may be left out",
            _ if self.parameters.ends_with('?') => "; the argument marked ? may be left out",
            _ => "",
        };
        format!("`{}({})` gives {}{note}", self.name, self.parameters, self.summary)
    }
}
