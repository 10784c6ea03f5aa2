//! The built-in functions. This one table feeds the checker, the compiler, the export and the docs.

use super::syntax::Operator;
use crate::number::{Irrational, Model, Rounding};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    Abs,
    Sign,
    Irrational(Irrational),
    Wrap {
        bits: u32,
        signed: bool,
    },
    Nearest(Model),
    /// Ten to a whole power, for decimal places.
    Scale,
}

/// How a value is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Law {
    /// From a list or a range, with no claim about how often.
    Any,
    /// From a list or a range, or from a list and its weights.
    Random,
    /// From a chance.
    Happens,
    /// From a number of tries and a chance.
    Successes,
}

/// What is wanted of an expression whose random draws are made afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Afresh {
    Again,
    Chance,
    Mean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    Round(Rounding),
    Unary(Unary),
    /// Over a list, or over its arguments.
    Reduce(Operator),
    Count,
    Clamp,
    Fold,
    Draw(Law),
    Afresh(Afresh),
    Given,
    Has,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Builtin {
    pub name: &'static str,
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

const fn rounding(rounding: Rounding, summary: &'static str) -> Builtin {
    entry(rounding.name(), "x, places?", Action::Round(rounding), summary)
}

const fn unary(name: &'static str, unary: Unary, summary: &'static str) -> Builtin {
    entry(name, "x", Action::Unary(unary), summary)
}

pub(crate) static BUILTINS: [Builtin; 39] = [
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
        "given",
        "input",
        Action::Given,
        "whether an input, field or cell is not blank, or a list not empty",
    ),
    entry("has", "table, ...", Action::Has, "whether the table has a row for these keys"),
    entry("clamp", "x, low, high", Action::Clamp, "`min(max(x, low), high)`"),
    unary("abs", Unary::Abs, "the size, without the sign"),
    unary("sign", Unary::Sign, "-1, 0 or 1"),
    unary("sqrt", Unary::Irrational(Irrational::Sqrt), "the square root"),
    unary("exp", Unary::Irrational(Irrational::Exp), "e to the power `x`"),
    unary("ln", Unary::Irrational(Irrational::Ln), "the natural logarithm"),
    unary("log10", Unary::Irrational(Irrational::Log10), "the logarithm to base 10"),
    unary("u8", Unary::Wrap { bits: 8, signed: false }, "drops any fraction, then wraps into 0..255"),
    unary("u16", Unary::Wrap { bits: 16, signed: false }, "likewise, into 0..65535"),
    unary("u32", Unary::Wrap { bits: 32, signed: false }, "likewise, into 0..4294967295"),
    unary("i16", Unary::Wrap { bits: 16, signed: true }, "likewise, into -32768..32767"),
    unary("i32", Unary::Wrap { bits: 32, signed: true }, "likewise, into -2147483648..2147483647"),
    unary("f32", Unary::Nearest(Model::F32), "the nearest single-precision number"),
    unary("f64", Unary::Nearest(Model::F64), "the nearest double-precision number"),
];

pub(crate) fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

impl Builtin {
    /// Whether its bare name may stand for the function. Otherwise that name is free for an input, as it was
    /// before the function was added.
    pub fn can_be_passed(&self) -> bool {
        !matches!(self.action, Action::Afresh(_) | Action::Draw(Law::Random | Law::Happens | Law::Successes))
    }

    pub fn arity(&self) -> RangeInclusive<usize> {
        let count = self.parameters.split(',').count();
        match self.parameters {
            open if open.ends_with("...") => count..=usize::MAX,
            optional if optional.ends_with('?') => count - 1..=count,
            _ => count..=count,
        }
    }

    pub fn usage(&self) -> String {
        format!("`{}({})`: {}", self.name, self.parameters, self.summary)
    }
}

#[cfg(test)]
mod tests {
    use super::BUILTINS;

    #[test]
    fn the_reference_lists_every_builtin() {
        let row = |builtin: &super::Builtin| {
            format!("| `{}({})` | {} |\n", builtin.name, builtin.parameters, builtin.summary)
        };
        let table: String = BUILTINS.iter().map(row).collect();
        let reference = include_str!("../../docs/formulas.md").replace("\r\n", "\n");
        assert!(reference.contains(&table), "docs/formulas.md should hold this table:\n{table}");
    }
}
