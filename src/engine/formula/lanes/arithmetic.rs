//! Arithmetic on registers: the fast loops where they apply, and otherwise a lane at a time.

use super::fault::{Cause, Fault};
use super::fixed::{self, Fixed, map, zip};
use super::register::{Data, Lanes, at, width};
use crate::formula::builtins::Unary;
use crate::formula::syntax::{Comparison, Operator};
use crate::number::Pair;
use crate::number::{Model, Number, Rounding, Undefined};

pub fn exact_binary(operator: Operator, a: &Number, b: &Number) -> Result<Number, Undefined> {
    let quotient = || a.divided_by(b).ok_or(Undefined::DivisionByZero);
    match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => quotient()?,
        Operator::FloorDivide => quotient()?.rounded(Rounding::Floor),
        Operator::Remainder => a.remainder(b).ok_or(Undefined::DivisionByZero)?,
        Operator::Power => a.power(b)?,
        Operator::Min => a.min(b).clone(),
        Operator::Max => a.max(b).clone(),
    }
    .within_limit()
}

pub fn float_binary(operator: Operator, model: Model, a: f64, b: f64) -> Result<f64, Undefined> {
    let result = model.narrow(match operator {
        Operator::Divide | Operator::FloorDivide | Operator::Remainder if b == 0.0 => {
            return Err(Undefined::DivisionByZero);
        }
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::FloorDivide => model.narrow(a / b).floor(),
        Operator::Remainder => match a % b {
            rest if rest != 0.0 && (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        },
        Operator::Power => model.float_power(a, b)?,
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
    });
    if result.is_finite() { Ok(result) } else { Err(Undefined::Overflow) }
}

fn exact_unary(unary: Unary, value: &Number) -> Result<Number, Undefined> {
    match unary {
        Unary::Negate => Ok(-value),
        Unary::Abs => Ok(value.abs()),
        Unary::Sign => Ok((value.cmp(&Number::ZERO) as i64).into()),
        Unary::Irrational(function) => function.of_exact(value),
        Unary::Wrap { bits, signed } => {
            let half = Number::from(1 << (bits / 2));
            let size = &half * &half;
            let least = if signed { &size * &Number::ratio(-1, 2) } else { Number::ZERO };
            let above = (&value.rounded(Rounding::Trunc) - &least).remainder(&size);
            Ok(&above.ok_or(Undefined::DivisionByZero)? + &least)
        }
        Unary::Nearest(model) => Number::from_binary(model.float(value)).ok_or(Undefined::Overflow),
        Unary::Scale if !value.is_whole() => Err(Undefined::NotWhole),
        Unary::Scale => value.as_places().map(Number::power_of_ten).ok_or(Undefined::TooLarge),
    }
}

fn float_unary(unary: Unary, model: Model, value: f64) -> Result<f64, Undefined> {
    Ok(match unary {
        Unary::Negate => -value,
        Unary::Abs => value.abs(),
        Unary::Irrational(function) if function.accepts(value) => model.narrow(function.of_float(value)),
        Unary::Irrational(_) => return Err(Undefined::NotReal),
        Unary::Nearest(other) => other.narrow(value),
        _ => model.float(&exact_unary(unary, &Number::from_binary(value).ok_or(Undefined::Overflow)?)?),
    })
}

/// Builds a register a lane at a time, with a fault wherever there is no answer.
pub fn by_lane<T: Clone>(
    width: usize,
    filler: T,
    each: impl Fn(usize) -> Result<T, Fault>,
    build: impl FnOnce(Vec<T>) -> Lanes,
) -> Lanes {
    let mut faults = Vec::new();
    let mut fail = |lane, fault| {
        faults.resize(width, None);
        faults[lane] = Some(fault);
        filler.clone()
    };
    let values = (0..width).map(|lane| each(lane).unwrap_or_else(|fault| fail(lane, fault))).collect();
    if faults.is_empty() { build(values) } else { build(values).failing(|lane| faults[lane]) }
}

fn exact_lanes(width: usize, origin: u32, each: impl Fn(usize) -> Result<Number, Undefined>) -> Lanes {
    by_lane(
        width,
        Number::ZERO,
        |lane| each(lane).map_err(|cause| Fault::new(Cause::Undefined(cause), origin)),
        Lanes::exact,
    )
}

fn float_lanes(width: usize, origin: u32, each: impl Fn(usize) -> Result<f64, Undefined>) -> Lanes {
    let each = |lane| each(lane).map_err(|cause| Fault::new(Cause::Undefined(cause), origin));
    by_lane(width, 0.0, each, |floats| Lanes::from_floats(floats, origin))
}

fn exact(lanes: &Lanes, lane: usize) -> Number {
    lanes.number(lane, Model::Exact)
}

pub fn binary(operator: Operator, left: &Lanes, right: &Lanes, model: Model, origin: u32) -> Lanes {
    let width = width(&[left, right]);
    if model == Model::Exact {
        let fast = left.fixed().zip(right.fixed()).and_then(|(left, right)| left.binary(operator, right));
        let slow = || {
            exact_lanes(width, origin, |lane| exact_binary(operator, &exact(left, lane), &exact(right, lane)))
        };
        return fast.map_or_else(slow, Lanes::from);
    }
    let (left, right) = (left.floats(), right.floats());
    let floats = match operator {
        Operator::Add => zip(&left, &right, move |a, b| model.narrow(a + b)),
        Operator::Subtract => zip(&left, &right, move |a, b| model.narrow(a - b)),
        Operator::Multiply => zip(&left, &right, move |a, b| model.narrow(a * b)),
        Operator::Divide if !right.contains(&0.0) => zip(&left, &right, move |a, b| model.narrow(a / b)),
        _ => {
            return float_lanes(width, origin, |lane| {
                float_binary(operator, model, *at(&left, lane), *at(&right, lane))
            });
        }
    };
    Lanes::from_floats(floats, origin)
}

pub fn unary(unary: Unary, value: &Lanes, model: Model, origin: u32) -> Lanes {
    match (unary, value.fixed()) {
        _ if model != Model::Exact => {
            let floats = value.floats();
            float_lanes(floats.len(), origin, |lane| float_unary(unary, model, floats[lane]))
        }
        (Unary::Negate, Some(fixed)) => {
            Fixed { values: map(&fixed.values, i64::wrapping_neg), ..*fixed }.into()
        }
        (Unary::Abs, Some(fixed)) => Fixed { values: map(&fixed.values, i64::wrapping_abs), ..*fixed }.into(),
        _ => exact_lanes(value.len(), origin, |lane| exact_unary(unary, &exact(value, lane))),
    }
}

pub fn pair(pair: Pair, left: &Lanes, right: &Lanes, model: Model, origin: u32) -> Lanes {
    let width = width(&[left, right]);
    if model == Model::Exact {
        return exact_lanes(width, origin, |lane| pair.of_exact(&exact(left, lane), &exact(right, lane)));
    }
    let (left, right) = (left.floats(), right.floats());
    float_lanes(width, origin, |lane| pair.of_floats(model, *at(&left, lane), *at(&right, lane)))
}

pub fn round(rounding: Rounding, value: &Lanes) -> Lanes {
    match &value.data {
        Data::Floats(floats) if rounding == Rounding::Floor => Data::Floats(map(floats, f64::floor)).into(),
        Data::Floats(floats) => Data::Floats(map(floats, move |float| rounding.of_float(float))).into(),
        _ => match value.fixed().and_then(|fixed| fixed.round(rounding)) {
            Some(fixed) => fixed.into(),
            None => Lanes::exact((0..value.len()).map(|lane| exact(value, lane).rounded(rounding)).collect()),
        },
    }
}

pub fn round_by(value: &Lanes, ways: &Lanes) -> Lanes {
    let codes = ways.as_codes();
    let present = codes.iter().fold(0_u32, |present, code| present | 1 << code);
    if matches!(value.data, Data::Ratios(_)) {
        let each = |lane| exact(value, lane).rounded(Rounding::ALL[ways.code(lane) as usize]);
        return Lanes::exact((0..width(&[value, ways])).map(each).collect());
    }
    let rounded = Rounding::ALL.into_iter().enumerate().rev().filter(|(code, _)| present >> code & 1 == 1);
    let merged = rounded.fold(None, |so_far: Option<Lanes>, (code, rounding)| {
        let own = round(rounding, value);
        Some(match so_far {
            Some(so_far) => choose(&map(codes, move |way| i64::from(way == code as i64)), &own, &so_far),
            None => own,
        })
    });
    merged.unwrap_or_else(|| value.gather(&[]))
}

pub fn quotient(rounding: Rounding, top: &Lanes, bottom: &Lanes, origin: u32) -> Lanes {
    let fast = top.fixed().zip(bottom.fixed()).and_then(|(top, bottom)| top.quotient(rounding, bottom));
    let each =
        |lane| Ok(exact_binary(Operator::Divide, &exact(top, lane), &exact(bottom, lane))?.rounded(rounding));
    fast.map_or_else(|| exact_lanes(width(&[top, bottom]), origin, each), Lanes::from)
}

pub fn compare(comparison: Comparison, left: &Lanes, right: &Lanes) -> Lanes {
    if left.is_float() || right.is_float() {
        return fixed::compare(comparison, &left.floats(), &right.floats()).into();
    }
    let fast = left.fixed().zip(right.fixed()).and_then(|(left, right)| left.compare(comparison, right));
    let each = |lane| i64::from(comparison.holds(exact(left, lane), exact(right, lane)));
    fast.map_or_else(|| Lanes::codes((0..width(&[left, right])).map(each).collect()), Lanes::from)
}

/// The values only; faults are the caller's business.
fn choose(conditions: &[i64], yes: &Lanes, no: &Lanes) -> Lanes {
    let fast = match (&yes.data, &no.data) {
        _ if conditions.len() == 1 => Some(if conditions[0] != 0 { yes } else { no }.data.clone()),
        (Data::Fixed(yes), Data::Fixed(no)) => Fixed::choose(conditions, yes, no).map(Data::Fixed),
        (Data::Floats(yes), Data::Floats(no)) => Some(Data::Floats(fixed::choose(conditions, yes, no))),
        _ => None,
    };
    let from = |side: &Lanes, lane: usize| if side.len() == 1 { 0 } else { lane };
    let source = |(lane, condition): (usize, &i64)| if *condition != 0 { from(yes, lane) } else { yes.len() + from(no, lane) } as u32;
    let slow = || {
        Lanes::concat(&[yes, no]).gather(&conditions.iter().enumerate().map(source).collect::<Vec<_>>()).data
    };
    fast.unwrap_or_else(slow).into()
}

/// A fault in the branch not taken is dropped here.
pub fn select(condition: &Lanes, yes: &Lanes, no: &Lanes) -> Lanes {
    let chosen = choose(condition.as_codes(), yes, no);
    if [condition, yes, no].iter().all(|lanes| lanes.faults.is_none()) {
        return chosen;
    }
    let taken = |lane| if condition.code(lane) != 0 { yes } else { no };
    chosen
        .widened(width(&[condition, yes, no]))
        .failing(|lane| condition.fault(lane).or_else(|| taken(lane).fault(lane)))
}
