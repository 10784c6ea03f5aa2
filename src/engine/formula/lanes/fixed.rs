//! Exact arithmetic in machine integers. A column knows a bound on its numerators, so overflow is
//! ruled out once for the column, and the loops have no checks to keep them from vector instructions.
//! Each function gives None where it cannot be sure, and the caller falls back to `Number`.

use crate::formula::syntax::{Comparison, Operator};
use crate::number::{Number, Rounding};
use multiversion::multiversion;
use num_integer::Integer;
use std::borrow::Cow;

#[derive(Clone, Debug)]
pub struct Fixed {
    pub values: Vec<i64>,
    /// Positive; the fractions need not be in lowest terms.
    pub denominator: i64,
    /// No numerator is larger in size.
    pub bound: u64,
}

/// Integers up to this size pass through doubles by adding `MAGIC`, with room for a rounding error.
const FLOAT_SAFE: u64 = 1 << 49;
const MAGIC: f64 = (3_u64 << 51) as f64;

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn map<A: Copy, R>(values: &[A], each: impl Fn(A) -> R) -> Vec<R> {
    let mut results = Vec::with_capacity(values.len());
    results.extend(values.iter().map(|value| each(*value)));
    results
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn zip_columns<A: Copy, B: Copy, R>(left: &[A], right: &[B], each: impl Fn(A, B) -> R) -> Vec<R> {
    let mut results = Vec::with_capacity(left.len());
    results.extend(left.iter().zip(right).map(|(left, right)| each(*left, *right)));
    results
}

/// Either side may be one value for all lanes.
pub fn zip<A: Copy, B: Copy, R>(left: &[A], right: &[B], each: impl Fn(A, B) -> R) -> Vec<R> {
    match (left, right) {
        (_, &[right]) => map(left, move |left| each(left, right)),
        (&[left], _) => map(right, move |right| each(left, right)),
        _ => zip_columns(left, right, each),
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn choose_columns<T: Copy>(conditions: &[i64], yes: &[T], no: &[T]) -> Vec<T> {
    let mut results = no.to_vec();
    for ((result, condition), yes) in results.iter_mut().zip(conditions).zip(yes) {
        *result = std::hint::select_unpredictable(*condition != 0, *yes, *result);
    }
    results
}

pub fn choose<T: Copy>(conditions: &[i64], yes: &[T], no: &[T]) -> Vec<T> {
    let pick = |condition: i64, yes, no| std::hint::select_unpredictable(condition != 0, yes, no);
    match (yes, no) {
        (&[yes], _) => zip(conditions, no, move |condition, no| pick(condition, yes, no)),
        (_, &[no]) => zip(conditions, yes, move |condition, yes| pick(condition, yes, no)),
        _ => choose_columns(conditions, yes, no),
    }
}

pub fn compare<T: Copy + PartialOrd>(comparison: Comparison, left: &[T], right: &[T]) -> Fixed {
    let values = match comparison {
        Comparison::Equal => zip(left, right, |a, b| i64::from(a == b)),
        Comparison::NotEqual => zip(left, right, |a, b| i64::from(a != b)),
        Comparison::Less => zip(left, right, |a, b| i64::from(a < b)),
        Comparison::LessOrEqual => zip(left, right, |a, b| i64::from(a <= b)),
        Comparison::Greater => return compare(Comparison::Less, right, left),
        Comparison::GreaterOrEqual => return compare(Comparison::LessOrEqual, right, left),
    };
    Fixed { values, denominator: 1, bound: 1 }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn largest_size(values: &[i64]) -> u64 {
    let mut largest = 0;
    for value in values {
        largest = largest.max(value.unsigned_abs());
    }
    largest
}

#[inline(always)]
fn to_float(value: i64) -> f64 {
    f64::from_bits(MAGIC.to_bits().wrapping_add_signed(value)) - MAGIC
}

/// `top / bottom`, rounded. `estimate` is that quotient to within a quarter, and `bottom` is positive.
#[inline(always)]
fn settle(top: i64, bottom: i64, estimate: f64, rounding: Rounding) -> i64 {
    let nearest = (estimate + MAGIC).to_bits().wrapping_sub(MAGIC.to_bits()) as i64;
    let over = top.wrapping_sub(nearest.wrapping_mul(bottom));
    let (floor, rest) = (nearest + (over >> 63), over + (bottom & (over >> 63)));
    floor + i64::from((rest != 0) & rounding.goes_up((2 * rest).cmp(&bottom), top < 0, floor & 1 == 1))
}

/// Runs `$work` with `$rounding` as a constant, so that each way of rounding gets its own loop.
macro_rules! for_rounding {
    ($value:expr, $rounding:ident => $work:expr) => {
        for_rounding!($value, $rounding, $work, Floor Ceil Trunc Away HalfUp HalfDown HalfEven HalfAway Keep)
    };
    ($value:expr, $rounding:ident, $work:expr, $($name:ident)*) => {
        match $value {
            $(Rounding::$name => {
                const $rounding: Rounding = Rounding::$name;
                $work
            })*
        }
    };
}

impl Fixed {
    /// Low enough that two numerators can be added.
    pub const LIMIT: u64 = (1 << 62) - 1;

    pub fn new(values: Vec<i64>, denominator: i64) -> Self {
        Self { bound: largest_size(&values), values, denominator }
    }

    pub fn pack(numbers: &[Number]) -> Option<Self> {
        let mut common: i64 = 1;
        for number in numbers {
            let (_, denominator) = number.parts()?;
            if denominator != 1 && common % denominator != 0 {
                common = (common / common.gcd(&denominator)).checked_mul(denominator)?;
            }
        }
        let scaled = |number: &Number| {
            number
                .parts()
                .and_then(|(top, bottom)| top.checked_mul(if bottom == 1 { common } else { common / bottom }))
        };
        Some(Self::new(numbers.iter().map(scaled).collect::<Option<_>>()?, common))
            .filter(|fixed| fixed.bound <= Self::LIMIT)
    }

    /// A bound on the numerators times `factor` that is within `limit`. Bounds only grow as they are
    /// carried along, so the true one is measured before giving up.
    fn bound_times(&self, factor: u64, limit: u64) -> Option<u64> {
        let within = |bound: u64| bound.checked_mul(factor).filter(|bound| *bound <= limit);
        within(self.bound).or_else(|| within(largest_size(&self.values)))
    }

    fn scaled(&self, factor: i64, limit: u64) -> Option<(Cow<'_, [i64]>, u64)> {
        let bound = self.bound_times(factor.unsigned_abs(), limit)?;
        Some((
            if factor == 1 {
                Cow::Borrowed(&self.values)
            } else {
                map(&self.values, move |value| value.wrapping_mul(factor)).into()
            },
            bound,
        ))
    }

    /// Calls `work` with both sides' numerators over one denominator, and their bounds.
    fn aligned<T>(&self, other: &Self, work: impl FnOnce(&[i64], &[i64], i64, [u64; 2]) -> T) -> Option<T> {
        let (own, others) = (self.denominator, other.denominator);
        let shared = if own == others { own } else { own.gcd(&others) };
        let denominator = (own / shared).checked_mul(others)?;
        let (left, right) =
            (self.scaled(others / shared, Self::LIMIT / 2)?, other.scaled(own / shared, Self::LIMIT / 2)?);
        Some(work(&left.0, &right.0, denominator, [left.1, right.1]))
    }

    pub fn compare(&self, comparison: Comparison, other: &Self) -> Option<Self> {
        self.aligned(other, |left, right, _, _| compare(comparison, left, right))
    }

    pub fn choose(conditions: &[i64], yes: &Self, no: &Self) -> Option<Self> {
        yes.aligned(no, |yes, no, denominator, [a, b]| Self {
            values: choose(conditions, yes, no),
            denominator,
            bound: a.max(b),
        })
    }

    pub fn binary(&self, operator: Operator, other: &Self) -> Option<Self> {
        let on_aligned = |work: fn(&[i64], &[i64]) -> Vec<i64>, bound: fn(u64, u64) -> u64| {
            self.aligned(other, |left, right, denominator, [a, b]| Self {
                values: work(left, right),
                denominator,
                bound: bound(a, b),
            })
        };
        match operator {
            Operator::Add => on_aligned(|a, b| zip(a, b, i64::wrapping_add), u64::saturating_add),
            Operator::Subtract => on_aligned(|a, b| zip(a, b, i64::wrapping_sub), u64::saturating_add),
            Operator::Min => on_aligned(|a, b| zip(a, b, i64::min), u64::max),
            Operator::Max => on_aligned(|a, b| zip(a, b, i64::max), u64::max),
            Operator::Multiply => self.times(other),
            Operator::Divide => self.times(&other.reciprocal()?),
            Operator::FloorDivide => self.quotient(Rounding::Floor, other),
            Operator::Remainder => {
                self.binary(Operator::Subtract, &self.quotient(Rounding::Floor, other)?.times(other)?)
            }
            Operator::Power => match (&other.values[..], other.denominator) {
                (&[times @ 1..=8], 1) => (1..times).try_fold(self.clone(), |power, _| power.times(self)),
                _ => None,
            },
        }
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let bound = self
            .bound_times(other.bound, Self::LIMIT)
            .or_else(|| self.bound_times(largest_size(&other.values), Self::LIMIT))?;
        let denominator = self.denominator.checked_mul(other.denominator)?;
        Some(Self { values: zip(&self.values, &other.values, i64::wrapping_mul), denominator, bound })
    }

    fn reciprocal(&self) -> Option<Self> {
        let &[value] = &self.values[..] else { return None };
        Self::pack(&[Number::ONE.divided_by(&Number::ratio(value, self.denominator))?])
    }

    pub fn round(&self, rounding: Rounding) -> Option<Self> {
        let bottom = self.denominator;
        if bottom == 1 || rounding == Rounding::Keep {
            return Some(self.clone());
        }
        if bottom as u64 > FLOAT_SAFE {
            return None;
        }
        let bound = self.bound_times(1, FLOAT_SAFE)?;
        let inverse = 1.0 / bottom as f64;
        let values = for_rounding!(rounding, WAY => map(&self.values, move |top| settle(top, bottom, to_float(top) * inverse, WAY)));
        Some(Self { values, denominator: 1, bound: bound / bottom as u64 + 1 })
    }

    pub fn quotient(&self, rounding: Rounding, other: &Self) -> Option<Self> {
        if let Some(reciprocal) = other.reciprocal() {
            return self.times(&reciprocal)?.round(rounding);
        }
        let shared = self.denominator.gcd(&other.denominator);
        let (tops, bound) = self.scaled(other.denominator / shared, FLOAT_SAFE)?;
        let (bottoms, _) = other.scaled(self.denominator / shared, FLOAT_SAFE)?;
        let values = bottoms.iter().fold(true, |positive, bottom| positive & (*bottom > 0)).then(|| {
            for_rounding!(rounding, WAY => zip(&tops, &bottoms, |top, bottom| settle(top, bottom, to_float(top) / to_float(bottom), WAY)))
        })?;
        Some(Self { values, denominator: 1, bound })
    }
}
