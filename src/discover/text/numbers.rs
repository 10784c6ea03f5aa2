//! A double as the number that a person would write: `1.5`, `1 / 3` or `/ 100`.

use engine::formula::syntax::{Expr, ExprKind, Operator};
use engine::number::Number;
use research::plain_numbers::Fraction;

/// A fraction with this divisor or more is no plain number, and is written as a decimal of this many digits.
const LARGEST_DIVISOR: u64 = 1_000_000_000;
const DIGITS_OF_A_LONG_DECIMAL: i64 = 12;
/// A decimal is preferred to a fraction even if it takes this many bits more.
const BITS_IN_FAVOUR_OF_DECIMALS: f64 = 1.5;
/// A constant that stands alone is written as a decimal if that takes no more places than this.
const FEW_PLACES: u32 = 3;

/// A constant without its sign, as `multiplier / divisor`. One of the two is usually 1.
pub struct WrittenSize {
    pub multiplier: Number,
    pub divisor: Number,
}

impl WrittenSize {
    pub fn of(value: f64) -> Self {
        let decimal = |multiplier: Number| Self { multiplier, divisor: Number::ONE };
        let Some(fraction) = Fraction::of(value).filter(|fraction| fraction.bottom < LARGEST_DIVISOR) else {
            let size = Number::from_f64_exactly(value.abs()).unwrap_or(Number::ZERO);
            return decimal(size.significant(DIGITS_OF_A_LONG_DECIMAL));
        };
        let reads_well_as_a_decimal = fraction.top > 1
            && fraction.to_decimal().is_some()
            && fraction.bits_as_decimal() <= fraction.bits_as_fraction() + BITS_IN_FAVOUR_OF_DECIMALS;
        if reads_well_as_a_decimal {
            return decimal(exact(fraction));
        }
        Self { multiplier: (fraction.top as i64).into(), divisor: (fraction.bottom as i64).into() }
    }
}

fn exact(fraction: Fraction) -> Number {
    Number::ratio(fraction.top as i64, fraction.bottom as i64)
}

pub fn literal(number: Number) -> Expr {
    Expr::made(ExprKind::Number(number))
}

/// A constant that stands alone, and not as a factor.
pub fn constant(value: f64) -> Expr {
    let signed = |size: Number| literal(if value < 0.0 { -&size } else { size });
    if let Some(fraction) = Fraction::of(value)
        && fraction.to_decimal().is_some_and(|decimal| decimal.places <= FEW_PLACES)
    {
        return signed(exact(fraction));
    }
    let WrittenSize { multiplier, divisor } = WrittenSize::of(value);
    if divisor == Number::ONE {
        return signed(multiplier);
    }
    Expr::made(ExprKind::Arithmetic(signed(multiplier).into(), vec![(Operator::Divide, literal(divisor))]))
}
