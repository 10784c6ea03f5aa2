//! The kind of number that a formula calculates with, as its `numbers exact`, `numbers f64` or `numbers f32` says.

use super::fraction::Number;
use super::undefined::Undefined;
use std::cmp::Ordering;

/// A whole float below this size fits in an `i64`, whose largest value is about 9.22e18.
const FITS_I64_BELOW: f64 = 9.2e18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum NumberModel {
    #[default]
    Exact,
    F64,
    F32,
}

impl NumberModel {
    pub const ALL: [Self; 3] = [Self::Exact, Self::F64, Self::F32];

    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::F64 => "f64",
            Self::F32 => "f32",
        }
    }

    /// Rounds a double to this model's precision.
    ///
    /// `f32` values are held in doubles, so a result is rounded twice. That is harmless for `+ - * /` and `sqrt`, since
    /// a double has more than twice the digits.
    #[inline(always)]
    pub fn round_to_precision(self, value: f64) -> f64 {
        if self == Self::F32 { f64::from(value as f32) } else { value }
    }

    /// The float of this model that is nearest to the number. It is infinite if the number is too large.
    pub fn nearest_float(self, number: &Number) -> f64 {
        let double = number.to_f64();
        let single = self.round_to_precision(double);
        if single == double || !double.is_finite() {
            return single;
        }
        let below = self.round_to_precision(double.next_down());
        let above = self.round_to_precision(double.next_up());
        if below == above {
            return single;
        }
        // The double is about halfway between two singles, and may have been rounded there. So the exact number decides.
        match Number::from_f64_exactly((below + above) / 2.0).map(|middle| number.cmp(&middle)) {
            Some(Ordering::Less) => below,
            Some(Ordering::Greater) => above,
            _ => single,
        }
    }

    /// A finite float as a game would print it: the shortest decimal that reads back as the same float.
    pub fn shortest_decimal(self, value: f64) -> Number {
        if value.fract() == 0.0 && value.abs() < FITS_I64_BELOW {
            return (value as i64).into();
        }
        let text = if self == Self::F32 { format!("{:e}", value as f32) } else { format!("{value:e}") };
        text.parse().unwrap_or(Number::ZERO)
    }

    /// The number as this model would store and then print it. Under `f32`, 0.100000001 becomes 0.1. A number that is
    /// too large for the model stays as it is.
    pub fn as_stored(self, number: &Number) -> Number {
        if self == Self::Exact {
            return number.clone();
        }
        let float = self.nearest_float(number);
        if float.is_finite() { self.shortest_decimal(float) } else { number.clone() }
    }

    pub fn float_power(self, base: f64, exponent: f64) -> Result<f64, Undefined> {
        if base == 0.0 && exponent < 0.0 {
            return Err(Undefined::DivisionByZero);
        }
        if exponent == 2.0 {
            return Ok(base * base);
        }
        if exponent.fract() != 0.0 && base < 0.0 {
            return Err(Undefined::NotReal);
        }
        // pxfm rounds correctly, as C and Lua do. libm is sometimes off in the last digit.
        Ok(match self {
            Self::F32 => pxfm::f_powf(base as f32, exponent as f32).into(),
            _ => pxfm::f_pow(base, exponent),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_is_the_float_nearest_to_the_true_one() {
        assert_eq!(NumberModel::F64.float_power(125.0, 1.0 / 3.0), Ok(4.999999999999999));
        let mut random = fastrand::Rng::with_seed(1);
        for model in [NumberModel::F64, NumberModel::F32] {
            for _ in 0..2000 {
                // Few digits make results that lie just halfway between two floats.
                let base = model.round_to_precision(if random.bool() {
                    random.f64() * 4.0 - 2.0
                } else {
                    f64::from(random.i16(1..)) / 64.0
                });
                let exponent = random.i64(-12..=12);
                let exact = Number::from_f64_exactly(base).unwrap().power(&exponent.into()).unwrap();
                let power = model.round_to_precision(model.float_power(base, exponent as f64).unwrap());
                assert_eq!(power, model.nearest_float(&exact), "{base} ^ {exponent}");
            }
        }
    }

    #[test]
    fn a_single_is_rounded_once() {
        for text in ["1.00000005960464477539062500001", "1.000000059604644775390625", "16777217", "0.1"] {
            let expected = f64::from(text.parse::<f32>().unwrap());
            assert_eq!(NumberModel::F32.nearest_float(&text.parse().unwrap()), expected, "{text}");
        }
    }
}
