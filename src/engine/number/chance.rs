//! A probability in floating point that never underflows: 300 dice can show a value less likely than 1e-308.

use super::decimal::SIGNIFICANT_DIGITS;
use super::fraction::Number;
use crate::base::limits::MAX_NUMBER_DIGITS;
use std::ops::{Add, AddAssign, Mul};

const BITS_PER_SHIFT: f64 = 256.0;
/// 2 ^ -256, built from the bits of a double: its exponent has a bias of 1023, and starts at bit 52.
const SHIFT: f64 = f64::from_bits((1023 - 256) << 52);

/// The chance `fraction * SHIFT ^ shifts`, where the fraction is 0 or at least `SHIFT`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chance {
    fraction: f64,
    shifts: i64,
}

impl Chance {
    pub const NEVER: Self = Self { fraction: 0.0, shifts: 0 };
    pub const CERTAIN: Self = Self { fraction: 1.0, shifts: 0 };

    #[inline]
    fn normalized(mut fraction: f64, mut shifts: i64) -> Self {
        while fraction < SHIFT && fraction > 0.0 {
            fraction /= SHIFT;
            shifts += 1;
        }
        Self { fraction, shifts }
    }

    #[inline]
    pub fn new(chance: f64) -> Self {
        Self::normalized(chance, 0)
    }

    pub fn of(chance: &Number) -> Self {
        let float = chance.to_f64();
        if float < SHIFT && !chance.is_zero() {
            let scale = Number::from(num_bigint::BigInt::from(1) << BITS_PER_SHIFT as u32);
            return Self::of(&(chance * &scale)) * Self { fraction: 1.0, shifts: 1 };
        }
        Self::new(float)
    }

    /// The chance `2 ^ -bits`, which is the inverse of [`Self::bits`].
    pub fn from_bits(bits: f64) -> Self {
        if bits.is_infinite() {
            return Self::NEVER;
        }
        let shifts = (bits / BITS_PER_SHIFT).floor().max(0.0);
        Self::normalized(libm::exp2(shifts * BITS_PER_SHIFT - bits), shifts as i64)
    }

    /// The surprise of an event with this chance, which is `-log2(chance)`: 1 bit for 1/2, and 10 bits for 1/1024.
    pub fn bits(self) -> f64 {
        self.shifts as f64 * BITS_PER_SHIFT - libm::log2(self.fraction)
    }

    pub fn is_never(self) -> bool {
        self.fraction == 0.0
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        if self.shifts == 0 { self.fraction } else { libm::exp2(-self.bits()) }
    }

    /// The chance with as many digits as an irrational result keeps, or `None` if it is too small for a number.
    pub fn to_number(self) -> Option<Number> {
        let shifted_digits = self.shifts as f64 * BITS_PER_SHIFT * std::f64::consts::LOG10_2;
        if shifted_digits > MAX_NUMBER_DIGITS as f64 && !self.is_never() {
            return None;
        }
        let mut number = Number::from_f64_exactly(self.fraction)?;
        if !self.is_never() {
            for _ in 0..self.shifts {
                number = &number * &Number::from_f64_exactly(SHIFT)?;
            }
        }
        number.significant(SIGNIFICANT_DIGITS).within_limit().ok()
    }

    /// Adds two chances whose `shifts` differ. The smaller is negligible if it is more than one shift smaller.
    #[cold]
    fn add_across_shifts(self, other: Self) -> Self {
        let (large, small) = if self.shifts < other.shifts { (self, other) } else { (other, self) };
        if large.is_never() {
            small
        } else if small.shifts - large.shifts == 1 {
            Self { fraction: large.fraction + small.fraction * SHIFT, ..large }
        } else {
            large
        }
    }
}

impl Mul for Chance {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::normalized(self.fraction * other.fraction, self.shifts + other.shifts)
    }
}

impl Add for Chance {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.shifts == other.shifts {
            Self { fraction: self.fraction + other.fraction, ..self }
        } else {
            self.add_across_shifts(other)
        }
    }
}

impl AddAssign for Chance {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_below_the_least_double_keeps_its_digits() {
        let all_twenties = (0..300).fold(Chance::CERTAIN, |chance, _| chance * Chance::new(0.05));
        assert!((all_twenties.bits() - 300.0 * 20_f64.log2()).abs() < 1e-9);
        assert!(((all_twenties + all_twenties).bits() - all_twenties.bits() + 1.0).abs() < 1e-9);
        assert_eq!(Chance::NEVER + all_twenties, all_twenties);
        let tiny = "3e-700".parse().unwrap();
        assert_eq!(Chance::of(&tiny).to_number(), Some(tiny));
    }
}
