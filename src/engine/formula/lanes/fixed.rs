//! Exact arithmetic in machine integers. A column knows a bound on its numerators, so overflow is
//! ruled out once for the column, and the loops have no checks to keep them from vector instructions.
//! Each function gives None where it cannot be sure, and the caller falls back to `Number`.

use super::simd::{self, largest_size, map, zip};
use crate::formula::syntax::{Comparison, Operator};
use crate::number::{Number, Rounding};
use num_integer::Integer;
use std::borrow::Cow;

/// A column of fractions that share one denominator.
#[derive(Clone, Debug)]
pub struct Fixed {
    pub numerators: Vec<i64>,
    /// This is positive. The fractions need not be in lowest terms.
    pub denominator: i64,
    /// No numerator is larger in size than this.
    pub bound: u64,
}

/// A column's numerators times some factor, with a bound on them.
struct Scaled<'a> {
    numerators: Cow<'a, [i64]>,
    bound: u64,
}

/// Two columns over one denominator.
struct Aligned<'a> {
    left: Scaled<'a>,
    right: Scaled<'a>,
    denominator: i64,
}

/// Doubles near this number are exactly 1 apart. So adding it to a double rounds that to an integer, which then
/// stands in the sum's lowest bits. Unlike a cast, this needs only vector instructions that every processor has.
const INTEGER_SHIFT: f64 = (3_u64 << 51) as f64;
/// Integers up to this size can pass through doubles by way of `INTEGER_SHIFT`, with room for a rounding error.
const FLOAT_SAFE: u64 = 1 << 49;
/// A power up to this one is worked out by multiplying.
const HIGHEST_MULTIPLIED_POWER: i64 = 8;

/// Compares integers or floats, and gives 1 or 0 for each lane.
pub fn compare<T: Copy + PartialOrd>(comparison: Comparison, left: &[T], right: &[T]) -> Fixed {
    let numerators = match comparison {
        Comparison::Equal => zip(left, right, |a, b| i64::from(a == b)),
        Comparison::NotEqual => zip(left, right, |a, b| i64::from(a != b)),
        Comparison::Less => zip(left, right, |a, b| i64::from(a < b)),
        Comparison::LessOrEqual => zip(left, right, |a, b| i64::from(a <= b)),
        Comparison::Greater => return compare(Comparison::Less, right, left),
        Comparison::GreaterOrEqual => return compare(Comparison::LessOrEqual, right, left),
    };
    Fixed { numerators, denominator: 1, bound: 1 }
}

#[inline(always)]
fn to_float(value: i64) -> f64 {
    f64::from_bits(INTEGER_SHIFT.to_bits().wrapping_add_signed(value)) - INTEGER_SHIFT
}

#[inline(always)]
fn to_nearest_integer(value: f64) -> i64 {
    (value + INTEGER_SHIFT).to_bits().wrapping_sub(INTEGER_SHIFT.to_bits()) as i64
}

/// `top / bottom`, rounded, with no division and no branch.
/// `estimate` is that quotient to within a quarter, and `bottom` is positive.
#[inline(always)]
fn rounded_quotient(top: i64, bottom: i64, estimate: f64, rounding: Rounding) -> i64 {
    let nearest = to_nearest_integer(estimate);
    let left_over = top.wrapping_sub(nearest.wrapping_mul(bottom));
    // This is -1, which has every bit set, if `nearest` is above the quotient. Otherwise it is 0.
    let correction = left_over >> 63;
    let floor = nearest + correction;
    let remainder = left_over + (bottom & correction);
    let against_half = (2 * remainder).cmp(&bottom);
    floor + i64::from((remainder != 0) & rounding.goes_up(against_half, top < 0, floor & 1 == 1))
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
    /// The largest numerator allowed. It is low enough that two can be added.
    pub const LIMIT: u64 = (1 << 62) - 1;

    pub fn new(numerators: Vec<i64>, denominator: i64) -> Self {
        Self { bound: largest_size(&numerators), numerators, denominator }
    }

    /// The numbers over their least common denominator, if that and the numerators are small enough.
    pub fn from_numbers(numbers: &[Number]) -> Option<Self> {
        let mut common: i64 = 1;
        for number in numbers {
            let (_, denominator) = number.small_parts()?;
            if denominator != 1 && common % denominator != 0 {
                common = (common / common.gcd(&denominator)).checked_mul(denominator)?;
            }
        }
        let over_common = |number: &Number| {
            let (numerator, denominator) = number.small_parts()?;
            numerator.checked_mul(if denominator == 1 { common } else { common / denominator })
        };
        let fixed = Self::new(numbers.iter().map(over_common).collect::<Option<_>>()?, common);
        (fixed.bound <= Self::LIMIT).then_some(fixed)
    }

    /// A bound on the numerators times `factor` that is within `limit`. Bounds only grow as they are
    /// carried along, so the true one is measured before giving up.
    fn bound_times(&self, factor: u64, limit: u64) -> Option<u64> {
        let within_limit = |bound: u64| bound.checked_mul(factor).filter(|bound| *bound <= limit);
        within_limit(self.bound).or_else(|| within_limit(largest_size(&self.numerators)))
    }

    fn scaled(&self, factor: i64, limit: u64) -> Option<Scaled<'_>> {
        let bound = self.bound_times(factor.unsigned_abs(), limit)?;
        let numerators = if factor == 1 {
            Cow::Borrowed(&self.numerators[..])
        } else {
            Cow::Owned(map(&self.numerators, move |numerator| numerator.wrapping_mul(factor)))
        };
        Some(Scaled { numerators, bound })
    }

    /// Both columns over one denominator, with numerators so small that their sums are within the limit.
    fn aligned<'a>(left: &'a Self, right: &'a Self) -> Option<Aligned<'a>> {
        let common_factor = if left.denominator == right.denominator {
            left.denominator
        } else {
            left.denominator.gcd(&right.denominator)
        };
        Some(Aligned {
            denominator: (left.denominator / common_factor).checked_mul(right.denominator)?,
            left: left.scaled(right.denominator / common_factor, Self::LIMIT / 2)?,
            right: right.scaled(left.denominator / common_factor, Self::LIMIT / 2)?,
        })
    }

    pub fn compare(&self, comparison: Comparison, right: &Self) -> Option<Self> {
        let Aligned { left, right, .. } = Self::aligned(self, right)?;
        Some(compare(comparison, &left.numerators, &right.numerators))
    }

    pub fn choose(conditions: &[i64], yes: &Self, no: &Self) -> Option<Self> {
        let Aligned { left: yes, right: no, denominator } = Self::aligned(yes, no)?;
        let numerators = simd::choose(conditions, &yes.numerators, &no.numerators);
        Some(Self { numerators, denominator, bound: yes.bound.max(no.bound) })
    }

    pub fn binary(&self, operator: Operator, right: &Self) -> Option<Self> {
        match operator {
            Operator::Add => self.combine_aligned(right, i64::wrapping_add, u64::saturating_add),
            Operator::Subtract => self.combine_aligned(right, i64::wrapping_sub, u64::saturating_add),
            Operator::Min => self.combine_aligned(right, i64::min, u64::max),
            Operator::Max => self.combine_aligned(right, i64::max, u64::max),
            Operator::Multiply => self.times(right),
            Operator::Divide => self.times(&right.reciprocal_of_single()?),
            Operator::FloorDivide => self.quotient(Rounding::Floor, right),
            Operator::Remainder => {
                self.binary(Operator::Subtract, &self.quotient(Rounding::Floor, right)?.times(right)?)
            }
            Operator::Power => match (&right.numerators[..], right.denominator) {
                (&[exponent @ 1..=HIGHEST_MULTIPLIED_POWER], 1) => {
                    (1..exponent).try_fold(self.clone(), |power, _| power.times(self))
                }
                _ => None,
            },
        }
    }

    /// An operation that works on the numerators alone once the denominators are the same.
    fn combine_aligned(
        &self,
        right: &Self,
        on_numerators: impl Fn(i64, i64) -> i64,
        on_bounds: fn(u64, u64) -> u64,
    ) -> Option<Self> {
        let Aligned { left, right, denominator } = Self::aligned(self, right)?;
        let numerators = zip(&left.numerators, &right.numerators, on_numerators);
        Some(Self { numerators, denominator, bound: on_bounds(left.bound, right.bound) })
    }

    fn times(&self, right: &Self) -> Option<Self> {
        let bound = self
            .bound_times(right.bound, Self::LIMIT)
            .or_else(|| self.bound_times(largest_size(&right.numerators), Self::LIMIT))?;
        let denominator = self.denominator.checked_mul(right.denominator)?;
        Some(Self {
            numerators: zip(&self.numerators, &right.numerators, i64::wrapping_mul),
            denominator,
            bound,
        })
    }

    /// None unless the column is one value for all lanes, and that value is not 0.
    fn reciprocal_of_single(&self) -> Option<Self> {
        let &[numerator] = &self.numerators[..] else { return None };
        Self::from_numbers(&[Number::ONE.divided_by(&Number::ratio(numerator, self.denominator))?])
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
        let numerators = for_rounding!(rounding, ROUNDING => {
            map(&self.numerators, move |top| rounded_quotient(top, bottom, to_float(top) * inverse, ROUNDING))
        });
        Some(Self { numerators, denominator: 1, bound: bound / bottom as u64 + 1 })
    }

    /// `self / divisor`, rounded.
    pub fn quotient(&self, rounding: Rounding, divisor: &Self) -> Option<Self> {
        if let Some(reciprocal) = divisor.reciprocal_of_single() {
            return self.times(&reciprocal)?.round(rounding);
        }
        let common_factor = self.denominator.gcd(&divisor.denominator);
        let tops = self.scaled(divisor.denominator / common_factor, FLOAT_SAFE)?;
        let bottoms = divisor.scaled(self.denominator / common_factor, FLOAT_SAFE)?;
        // Unlike `all`, a fold has no early exit to keep it from vector instructions.
        let are_positive = bottoms.numerators.iter().fold(true, |so_far, bottom| so_far & (*bottom > 0));
        if !are_positive {
            return None;
        }
        let numerators = for_rounding!(rounding, ROUNDING => {
            zip(&tops.numerators, &bottoms.numerators, |top, bottom| {
                rounded_quotient(top, bottom, to_float(top) / to_float(bottom), ROUNDING)
            })
        });
        Some(Self { numerators, denominator: 1, bound: tops.bound })
    }
}
