//! The operators and functions that an exported sheet uses, as Excel documents them.

use std::cmp::Ordering;
use std::rc::Rc;

use engine::number::{Model, Rounding};

const NO_ANSWER: Shown = Shown::Error("#N/A");
const WRONG_KIND: Shown = Shown::Error("#VALUE!");
const NO_NUMBER: Shown = Shown::Error("#NUM!");
const DIVISION_BY_ZERO: Shown = Shown::Error("#DIV/0!");
/// Excel's `MOD` fails from this quotient on.
const LARGEST_QUOTIENT: f64 = 1_125_900_000_000.0;
const LARGEST_BITS: f64 = ((1_u64 << 48) - 1) as f64;
const LONGEST_SHIFT: f64 = 53.0;

/// What a cell, or a part of its formula, comes to.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shown {
    Empty,
    Number(f64),
    Flag(bool),
    Text(String),
    Error(&'static str),
    /// The cells of a range, which start at this row.
    Column(usize, Rc<[Shown]>),
}

/// Its error is always a `Shown::Error`.
type Worked<T = Shown> = Result<T, Shown>;

impl Shown {
    fn number(&self) -> Worked<f64> {
        match self {
            Self::Empty => Ok(0.0),
            Self::Number(number) => Ok(*number),
            Self::Flag(flag) => Ok(f64::from(*flag)),
            Self::Text(_) | Self::Column(..) => Err(WRONG_KIND),
            Self::Error(_) => Err(self.clone()),
        }
    }

    fn flag(&self) -> Worked<bool> {
        self.number().map(|number| number != 0.0)
    }

    pub fn text(&self) -> Worked<String> {
        match self {
            Self::Empty => Ok(String::new()),
            Self::Number(number) => Ok((number + 0.0).to_string()),
            Self::Flag(flag) => Ok(flag.to_string().to_uppercase()),
            Self::Text(text) => Ok(text.clone()),
            Self::Column(..) => Err(WRONG_KIND),
            Self::Error(_) => Err(self.clone()),
        }
    }

    fn cells(&self) -> &[Self] {
        if let Self::Column(_, cells) = self { cells } else { std::slice::from_ref(self) }
    }
}

fn order(a: &Shown, b: &Shown) -> Worked<Ordering> {
    let rank = |value: &Shown| match value {
        Shown::Text(_) => 1,
        Shown::Flag(_) => 2,
        _ => 0,
    };
    match (a, b) {
        (error @ Shown::Error(_), _) | (_, error @ Shown::Error(_)) => Err(error.clone()),
        _ if *a != Shown::Empty && *b != Shown::Empty && rank(a) != rank(b) => Ok(rank(a).cmp(&rank(b))),
        (Shown::Text(_), _) | (_, Shown::Text(_)) => {
            Ok(a.text()?.to_lowercase().cmp(&b.text()?.to_lowercase()))
        }
        _ => Ok((a.number()? + 0.0).total_cmp(&(b.number()? + 0.0))),
    }
}

fn rounded(number: f64, places: f64, rounding: Rounding) -> f64 {
    if places == 0.0 {
        return rounding.of_float(number);
    }
    Model::F64.decimal(number).rounded_to(rounding, places as i64).to_f64()
}

fn on_bits(name: &str, a: f64, b: f64) -> Worked<f64> {
    let is_allowed = |number: f64| number.fract() == 0.0 && (0.0..=LARGEST_BITS).contains(&number);
    if !is_allowed(a) || !is_allowed(b) || (name.ends_with("SHIFT") && b > LONGEST_SHIFT) {
        return Err(NO_NUMBER);
    }
    let result = match name {
        "BITAND" => (a as u64 & b as u64) as f64,
        "BITOR" => (a as u64 | b as u64) as f64,
        "BITXOR" => (a as u64 ^ b as u64) as f64,
        "BITRSHIFT" => (a as u64 >> b as u64) as f64,
        _ => a * (1_u64 << b as u64) as f64,
    };
    if is_allowed(result) { Ok(result) } else { Err(NO_NUMBER) }
}

fn on_numbers(name: &str, numbers: &[f64]) -> Worked<f64> {
    Ok(match (name, numbers) {
        ("/" | "MOD", [_, 0.0]) | ("ATAN2", [0.0, 0.0]) | ("^", [0.0, ..0.0]) => {
            return Err(DIVISION_BY_ZERO);
        }
        ("^", [0.0, 0.0]) => return Err(NO_NUMBER),
        ("MOD", [a, b]) if (a / b).abs() >= LARGEST_QUOTIENT => return Err(NO_NUMBER),
        ("-", [a]) => -a,
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*", [a, b]) => a * b,
        ("/", [a, b]) => a / b,
        ("^", [a, b]) => libm::pow(*a, *b),
        ("MOD", [a, b]) => a - b * (a / b).floor(),
        ("ABS", [a]) => a.abs(),
        ("SIGN", [a]) => f64::from(*a > 0.0) - f64::from(*a < 0.0),
        ("INT", [a]) => a.floor(),
        ("ROUND", [a, places]) => rounded(*a, *places, Rounding::HalfAway),
        ("ROUNDDOWN", [a, places]) => rounded(*a, *places, Rounding::Trunc),
        ("ROUNDUP", [a, places]) => rounded(*a, *places, Rounding::Away),
        ("MIN", _) => numbers.iter().copied().fold(f64::INFINITY, f64::min),
        ("MAX", _) => numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        ("SQRT", [a]) => a.sqrt(),
        ("EXP", [a]) => libm::exp(*a),
        ("LN", [a]) => libm::log(*a),
        ("LOG10", [a]) => libm::log10(*a),
        ("LOG", [a, base]) => libm::log(*a) / libm::log(*base),
        ("SIN", [a]) => libm::sin(*a),
        ("COS", [a]) => libm::cos(*a),
        ("TAN", [a]) => libm::tan(*a),
        ("ATAN2", [x, y]) => libm::atan2(y + 0.0, x + 0.0),
        ("DEGREES", [a]) => a.to_degrees(),
        ("RADIANS", [a]) => a.to_radians(),
        ("BITAND" | "BITOR" | "BITXOR" | "BITLSHIFT" | "BITRSHIFT", [a, b]) => on_bits(name, *a, *b)?,
        _ => return Err(Shown::Error("#NAME?")),
    })
}

fn on_single_values(name: &str, arguments: &[Shown]) -> Worked {
    let flags = || arguments.iter().map(Shown::flag).collect::<Worked<Vec<bool>>>();
    Ok(match (name, arguments) {
        ("TRUE" | "FALSE", []) => Shown::Flag(name == "TRUE"),
        ("NA", []) => NO_ANSWER,
        ("IF", [condition, yes, no]) => if condition.flag()? { yes } else { no }.clone(),
        ("IFERROR", [Shown::Error(_), value] | [value, _]) => value.clone(),
        ("ISNA", [value]) => Shown::Flag(*value == NO_ANSWER),
        ("ISBLANK", [value]) => Shown::Flag(*value == Shown::Empty),
        ("ISNUMBER", [value]) => Shown::Flag(matches!(value, Shown::Number(_))),
        ("ISLOGICAL", [value]) => Shown::Flag(matches!(value, Shown::Flag(_))),
        ("NOT", [value]) => Shown::Flag(!value.flag()?),
        ("AND", _) => Shown::Flag(!flags()?.contains(&false)),
        ("OR", _) => Shown::Flag(flags()?.contains(&true)),
        ("=", [a, b]) => Shown::Flag(order(a, b)?.is_eq()),
        ("<>", [a, b]) => Shown::Flag(order(a, b)?.is_ne()),
        ("<", [a, b]) => Shown::Flag(order(a, b)?.is_lt()),
        ("<=", [a, b]) => Shown::Flag(order(a, b)?.is_le()),
        (">", [a, b]) => Shown::Flag(order(a, b)?.is_gt()),
        (">=", [a, b]) => Shown::Flag(order(a, b)?.is_ge()),
        ("&", [a, b]) => Shown::Text(a.text()? + &b.text()?),
        ("LOWER", [text]) => Shown::Text(text.text()?.to_lowercase()),
        ("TRIM", [text]) => {
            Shown::Text(text.text()?.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
        }
        ("SUBSTITUTE", [text, from, to]) => Shown::Text(text.text()?.replace(&from.text()?, &to.text()?)),
        ("LEFT", [text, count]) => Shown::Text(text.text()?.chars().take(count.number()? as usize).collect()),
        ("RIGHT", [text, count]) => {
            let text = text.text()?;
            Shown::Text(
                text.chars().skip(text.chars().count().saturating_sub(count.number()? as usize)).collect(),
            )
        }
        ("FIND", [part, text]) => {
            let text = text.text()?;
            let (before, _) = text.split_once(&part.text()?).ok_or(WRONG_KIND)?;
            Shown::Number(before.chars().count() as f64 + 1.0)
        }
        _ => {
            let numbers = arguments.iter().map(Shown::number).collect::<Worked<Vec<f64>>>()?;
            let result = on_numbers(name, &numbers)?;
            if result.is_finite() { Shown::Number(result) } else { NO_NUMBER }
        }
    })
}

fn on_columns(name: &str, arguments: &[Shown]) -> Worked {
    let column = arguments.iter().find(|argument| matches!(argument, Shown::Column(..)));
    Ok(match (name, arguments, column) {
        ("SUMPRODUCT", [terms], _) => {
            Shown::Number(terms.cells().iter().map(Shown::number).sum::<Worked<f64>>()?)
        }
        ("ROW", [Shown::Column(first, cells)], _) => Shown::Column(
            *first,
            (*first..first + cells.len()).map(|row| Shown::Number(row as f64)).collect(),
        ),
        ("INDEX", [column, position], _) => {
            let index = (position.number()? as usize).checked_sub(1).ok_or(WRONG_KIND)?;
            column.cells().get(index).cloned().unwrap_or(Shown::Error("#REF!"))
        }
        ("MATCH", [sought, keys, _], _) => {
            let sought = sought.number()?;
            let last = keys.cells().iter().rposition(|key| key.number().is_ok_and(|key| key <= sought));
            Shown::Number(last.ok_or(NO_ANSWER)? as f64 + 1.0)
        }
        (_, _, Some(Shown::Column(first, cells))) => {
            let in_row = |index: usize| {
                let cell = |argument: &Shown| match argument {
                    Shown::Column(_, cells) => cells.get(index).cloned().unwrap_or(NO_ANSWER),
                    single => single.clone(),
                };
                applied(name, &arguments.iter().map(cell).collect::<Vec<_>>())
            };
            Shown::Column(*first, (0..cells.len()).map(in_row).collect())
        }
        _ => on_single_values(name, arguments)?,
    })
}

/// `name` is that of a function, or the sign of an operator.
pub(super) fn applied(name: &str, arguments: &[Shown]) -> Shown {
    on_columns(name, arguments).unwrap_or_else(|error| error)
}
