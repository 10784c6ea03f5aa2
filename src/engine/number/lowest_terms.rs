//! Keeping fractions in lowest terms, quickly.
//!
//! The libraries find a greatest common divisor one bit at a time, even where a single division would bring both
//! numbers down to a machine word. The functions here do that division first.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

pub(super) fn wide_gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        if let (Ok(a), Ok(b)) = (u64::try_from(a), u64::try_from(b)) {
            return (a % b).gcd(&b).into();
        }
        (a, b) = (b, a % b);
    }
    a
}

fn big_gcd(a: &BigUint, b: &BigUint) -> BigUint {
    let less = a.min(b);
    let more = a.max(b);
    match (less.to_u128(), more.to_u128()) {
        (Some(less), Some(more)) => wide_gcd(more, less).into(),
        (Some(small), None) if !less.is_zero() => {
            wide_gcd(small, (more % less).to_u128().expect("a remainder is less than its divisor")).into()
        }
        _ => a.gcd(b),
    }
}

/// Multiplies `a/b` by `c/d`. Both are in lowest terms, so only `a` and `d`, or `c` and `b`, can share a factor.
pub(super) fn product(left: &BigRational, right: &BigRational) -> BigRational {
    let cancelled = |numerator: &BigInt, denominator: &BigInt| {
        let common = BigInt::from(big_gcd(numerator.magnitude(), denominator.magnitude()));
        (numerator / &common, denominator / &common)
    };
    let (a, d) = cancelled(left.numer(), right.denom());
    let (c, b) = cancelled(right.numer(), left.denom());
    BigRational::new_raw(a * c, b * d)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_is_the_one_that_the_library_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut whole = |least: i64| {
            (0..random.u8(1..40)).map(|_| BigInt::from(random.i64(least..200))).product::<BigInt>()
        };
        for _ in 0..5000 {
            let [left, right] = [(); 2].map(|()| BigRational::new(whole(-50), whole(1)));
            assert_eq!(product(&left, &right).into_raw(), (left * right).into_raw());
        }
    }
}
