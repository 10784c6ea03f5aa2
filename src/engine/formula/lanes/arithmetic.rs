//! Arithmetic on registers. It uses the fast loops where they apply, and otherwise works a lane at a time.
//!
//! Only `select` looks at its arguments' faults. For the others, the caller passes those on.

use super::fault::{Cause, Fault, OriginId};
use super::fixed::{self, Fixed};
use super::register::{LaneData, Lanes, common_width, value_at};
use super::simd::{self, map, zip};
use crate::formula::builtins::Unary;
use crate::formula::syntax::{Comparison, Operator};
use crate::number::{BinaryFunction, Number, NumberModel, Rounding, Undefined};

pub(super) fn exact_binary(operator: Operator, a: &Number, b: &Number) -> Result<Number, Undefined> {
    let quotient = || a.divided_by(b).ok_or(Undefined::DivisionByZero);
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => quotient()?,
        Operator::FloorDivide => quotient()?.rounded(Rounding::Floor),
        Operator::Remainder => a.remainder(b).ok_or(Undefined::DivisionByZero)?,
        Operator::Power => a.power(b)?,
        Operator::Min => a.min(b).clone(),
        Operator::Max => a.max(b).clone(),
    };
    result.within_limit()
}

pub(super) fn float_binary(operator: Operator, model: NumberModel, a: f64, b: f64) -> Result<f64, Undefined> {
    let result = model.round_to_precision(match operator {
        Operator::Divide | Operator::FloorDivide | Operator::Remainder if b == 0.0 => {
            return Err(Undefined::DivisionByZero);
        }
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::FloorDivide => model.round_to_precision(a / b).floor(),
        // A remainder has the sign of the divisor, where Rust's `%` gives it that of the dividend.
        Operator::Remainder => match a % b {
            remainder if remainder != 0.0 && (remainder < 0.0) != (b < 0.0) => remainder + b,
            remainder => remainder,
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
        Unary::Irrational(function) => function.of_exact(value),
        Unary::Wrap { bits, signed } => {
            // 2^64 does not fit a machine integer, but its square root does.
            let root = Number::from(1_i64 << (bits / 2));
            let value_count = &root * &root;
            let least = if signed { &value_count * &Number::ratio(-1, 2) } else { Number::ZERO };
            let above_least = (&value.rounded(Rounding::Trunc) - &least).remainder(&value_count);
            Ok(&above_least.ok_or(Undefined::DivisionByZero)? + &least)
        }
        Unary::Nearest(model) => {
            Number::from_f64_exactly(model.nearest_float(value)).ok_or(Undefined::Overflow)
        }
        Unary::PowerOfTen if !value.is_whole() => Err(Undefined::NotWhole),
        Unary::PowerOfTen => value.as_decimal_places().map(Number::power_of_ten).ok_or(Undefined::TooLarge),
    }
}

fn float_unary(unary: Unary, model: NumberModel, value: f64) -> Result<f64, Undefined> {
    match unary {
        Unary::Negate => Ok(-value),
        Unary::Abs => Ok(value.abs()),
        Unary::Irrational(function) if function.accepts_sign_of(value) => {
            Ok(model.round_to_precision(function.of_float(value)))
        }
        Unary::Irrational(_) => Err(Undefined::NotReal),
        Unary::Nearest(precision) => Ok(precision.round_to_precision(value)),
        Unary::Wrap { .. } | Unary::PowerOfTen => {
            let exact = Number::from_f64_exactly(value).ok_or(Undefined::Overflow)?;
            Ok(model.nearest_float(&exact_unary(unary, &exact)?))
        }
    }
}

fn exact_lanes(
    width: usize,
    origin: OriginId,
    in_lane: impl Fn(usize) -> Result<Number, Undefined>,
) -> Lanes {
    let in_lane = |lane| in_lane(lane).map_err(|cause| Fault::new(Cause::Undefined(cause), origin));
    Lanes::lane_by_lane(width, Number::ZERO, in_lane, Lanes::from_exact)
}

fn float_lanes(width: usize, origin: OriginId, in_lane: impl Fn(usize) -> Result<f64, Undefined>) -> Lanes {
    let in_lane = |lane| in_lane(lane).map_err(|cause| Fault::new(Cause::Undefined(cause), origin));
    Lanes::lane_by_lane(width, 0.0, in_lane, |floats| Lanes::from_floats(floats, origin))
}

fn exact_at(lanes: &Lanes, lane: usize) -> Number {
    lanes.number(lane, NumberModel::Exact)
}

pub fn binary(
    operator: Operator,
    left: &Lanes,
    right: &Lanes,
    model: NumberModel,
    origin: OriginId,
) -> Lanes {
    let width = common_width(&[left, right]);
    if model == NumberModel::Exact {
        if let (Some(left), Some(right)) = (left.fixed(), right.fixed())
            && let Some(result) = left.binary(operator, right)
        {
            return result.into();
        }
        return exact_lanes(width, origin, |lane| {
            exact_binary(operator, &exact_at(left, lane), &exact_at(right, lane))
        });
    }
    let left = left.floats();
    let right = right.floats();
    let floats = match operator {
        Operator::Add => zip(&left, &right, move |a, b| model.round_to_precision(a + b)),
        Operator::Subtract => zip(&left, &right, move |a, b| model.round_to_precision(a - b)),
        Operator::Multiply => zip(&left, &right, move |a, b| model.round_to_precision(a * b)),
        Operator::Divide if !right.contains(&0.0) => {
            zip(&left, &right, move |a, b| model.round_to_precision(a / b))
        }
        _ => {
            return float_lanes(width, origin, |lane| {
                float_binary(operator, model, *value_at(&left, lane), *value_at(&right, lane))
            });
        }
    };
    Lanes::from_floats(floats, origin)
}

pub fn unary(unary: Unary, value: &Lanes, model: NumberModel, origin: OriginId) -> Lanes {
    if model != NumberModel::Exact {
        let floats = value.floats();
        return float_lanes(floats.len(), origin, |lane| float_unary(unary, model, floats[lane]));
    }
    match (unary, value.fixed()) {
        (Unary::Negate, Some(fixed)) => {
            Fixed { numerators: map(&fixed.numerators, i64::wrapping_neg), ..*fixed }.into()
        }
        (Unary::Abs, Some(fixed)) => {
            Fixed { numerators: map(&fixed.numerators, i64::wrapping_abs), ..*fixed }.into()
        }
        _ => exact_lanes(value.len(), origin, |lane| exact_unary(unary, &exact_at(value, lane))),
    }
}

pub fn pair(
    pair: BinaryFunction,
    left: &Lanes,
    right: &Lanes,
    model: NumberModel,
    origin: OriginId,
) -> Lanes {
    let width = common_width(&[left, right]);
    if model == NumberModel::Exact {
        return exact_lanes(width, origin, |lane| {
            pair.of_exact(&exact_at(left, lane), &exact_at(right, lane))
        });
    }
    let left = left.floats();
    let right = right.floats();
    float_lanes(width, origin, |lane| pair.of_floats(model, *value_at(&left, lane), *value_at(&right, lane)))
}

pub fn round(rounding: Rounding, value: &Lanes) -> Lanes {
    match &value.data {
        LaneData::Floats(floats) if rounding == Rounding::Floor => {
            LaneData::Floats(map(floats, f64::floor)).into()
        }
        LaneData::Floats(floats) => {
            LaneData::Floats(map(floats, move |float| rounding.of_float(float))).into()
        }
        LaneData::Fixed(fixed) if let Some(rounded) = fixed.round(rounding) => rounded.into(),
        _ => {
            Lanes::from_exact((0..value.len()).map(|lane| exact_at(value, lane).rounded(rounding)).collect())
        }
    }
}

/// Rounds each lane in its own way. `roundings` holds indexes into `Rounding::ALL`.
pub fn round_by(value: &Lanes, roundings: &Lanes) -> Lanes {
    if matches!(value.data, LaneData::Fractions(_)) {
        let in_lane = |lane| exact_at(value, lane).rounded(Rounding::ALL[roundings.code(lane) as usize]);
        return Lanes::from_exact((0..common_width(&[value, roundings])).map(in_lane).collect());
    }
    // For the fast loops' sake, the whole column is rounded in each way that some lane asks for.
    let codes = roundings.as_codes();
    let codes_in_use = codes.iter().fold(0_u32, |bits, code| bits | 1 << code);
    let mut so_far: Option<Lanes> = None;
    for (code, rounding) in Rounding::ALL.into_iter().enumerate().rev() {
        if codes_in_use & (1 << code) == 0 {
            continue;
        }
        let rounded = round(rounding, value);
        so_far = Some(match so_far {
            Some(so_far) => {
                let asks_for_this = map(codes, move |lanes_code| i64::from(lanes_code == code as i64));
                choose_values(&asks_for_this, &rounded, &so_far)
            }
            None => rounded,
        });
    }
    so_far.unwrap_or_else(|| value.gather(&[]))
}

/// An exact division, rounded.
pub fn quotient(rounding: Rounding, dividend: &Lanes, divisor: &Lanes, origin: OriginId) -> Lanes {
    if let (Some(dividend), Some(divisor)) = (dividend.fixed(), divisor.fixed())
        && let Some(result) = dividend.quotient(rounding, divisor)
    {
        return result.into();
    }
    exact_lanes(common_width(&[dividend, divisor]), origin, |lane| {
        let exact = exact_binary(Operator::Divide, &exact_at(dividend, lane), &exact_at(divisor, lane))?;
        Ok(exact.rounded(rounding))
    })
}

pub fn compare(comparison: Comparison, left: &Lanes, right: &Lanes) -> Lanes {
    if left.is_float() || right.is_float() {
        return fixed::compare(comparison, &left.floats(), &right.floats()).into();
    }
    if let (Some(left), Some(right)) = (left.fixed(), right.fixed())
        && let Some(result) = left.compare(comparison, right)
    {
        return result.into();
    }
    let in_lane = |lane| i64::from(comparison.holds(exact_at(left, lane), exact_at(right, lane)));
    Lanes::codes((0..common_width(&[left, right])).map(in_lane).collect())
}

/// `yes` in the lanes where the condition holds, and `no` in the others. A fault in the branch that is not taken is
/// dropped here.
pub fn select(condition: &Lanes, yes: &Lanes, no: &Lanes) -> Lanes {
    let chosen = choose_values(condition.as_codes(), yes, no);
    if [condition, yes, no].iter().all(|lanes| lanes.faults.is_none()) {
        return chosen;
    }
    let taken = |lane| if condition.code(lane) != 0 { yes } else { no };
    chosen
        .widened(common_width(&[condition, yes, no]))
        .with_faults(|lane| condition.fault(lane).or_else(|| taken(lane).fault(lane)))
}

/// Like `select`, but the result has no faults.
fn choose_values(conditions: &[i64], yes: &Lanes, no: &Lanes) -> Lanes {
    if let [condition] = conditions {
        let taken = if *condition != 0 { yes } else { no };
        return taken.data.clone().into();
    }
    match (&yes.data, &no.data) {
        (LaneData::Fixed(yes), LaneData::Fixed(no))
            if let Some(chosen) = Fixed::choose(conditions, yes, no) =>
        {
            chosen.into()
        }
        (LaneData::Floats(yes), LaneData::Floats(no)) => {
            LaneData::Floats(simd::choose(conditions, yes, no)).into()
        }
        _ => {
            let position_in_both = |(lane, condition): (usize, &i64)| {
                let position =
                    if *condition != 0 { yes.position_of(lane) } else { yes.len() + no.position_of(lane) };
                position as u32
            };
            let positions: Vec<u32> = conditions.iter().enumerate().map(position_in_both).collect();
            Lanes::concat(&[yes, no]).gather(&positions).data.into()
        }
    }
}
