//! `numbers exact`, `f64` or `f32`.

use super::fraction::Number;
use super::undefined::Undefined;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Model {
    #[default]
    Exact,
    F64,
    F32,
}

impl Model {
    pub const ALL: [Self; 3] = [Self::Exact, Self::F64, Self::F32];

    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::F64 => "f64",
            Self::F32 => "f32",
        }
    }

    /// Singles are held in doubles. Rounding twice is harmless for `+ - * /` and `sqrt`, since a
    /// double has more than twice the digits.
    #[inline(always)]
    pub fn narrow(self, value: f64) -> f64 {
        if self == Self::F32 { f64::from(value as f32) } else { value }
    }

    /// The nearest float of this model; infinite where there is none.
    pub fn float(self, number: &Number) -> f64 {
        let double = number.to_f64();
        let single = self.narrow(double);
        if single == double || !double.is_finite() {
            return single;
        }
        // A double halfway between two singles may have been rounded there, so ask the number itself.
        let (below, above) = (self.narrow(double.next_down()), self.narrow(double.next_up()));
        match Number::from_binary((below + above) / 2.0)
            .filter(|_| below != above)
            .map(|middle| number.cmp(&middle))
        {
            Some(std::cmp::Ordering::Less) => below,
            Some(std::cmp::Ordering::Greater) => above,
            _ => single,
        }
    }

    /// A finite float as a game would print it: the shortest decimal that reads back as the same float.
    pub fn decimal(self, value: f64) -> Number {
        if value.fract() == 0.0 && value.abs() < 9.2e18 {
            return (value as i64).into();
        }
        let text = if self == Self::F32 { format!("{:e}", value as f32) } else { format!("{value:e}") };
        text.parse().unwrap_or(Number::ZERO)
    }

    /// An observed value, as far as this model can tell it from its neighbours.
    pub fn perceived(self, number: &Number) -> Number {
        let float = Some(self).filter(|model| *model != Self::Exact).map(|model| model.float(number));
        float.filter(|float| float.is_finite()).map_or_else(|| number.clone(), |float| self.decimal(float))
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
        // Correctly rounded, as in C and Lua; libm's is sometimes a last digit off.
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
        assert_eq!(Model::F64.float_power(125.0, 1.0 / 3.0), Ok(4.999999999999999));
        let mut random = fastrand::Rng::with_seed(1);
        for model in [Model::F64, Model::F32] {
            for _ in 0..2000 {
                // Few digits make results that lie just halfway between two floats.
                let base = model.narrow(if random.bool() {
                    random.f64() * 4.0 - 2.0
                } else {
                    f64::from(random.i16(1..)) / 64.0
                });
                let exponent = random.i64(-12..=12);
                let exact = Number::from_binary(base).unwrap().power(&exponent.into()).unwrap();
                let power = model.narrow(model.float_power(base, exponent as f64).unwrap());
                assert_eq!(power, model.float(&exact), "{base} ^ {exponent}");
            }
        }
    }

    #[test]
    fn a_single_is_rounded_once() {
        for text in ["1.00000005960464477539062500001", "1.000000059604644775390625", "16777217", "0.1"] {
            let expected = f64::from(text.parse::<f32>().unwrap());
            assert_eq!(Model::F32.float(&text.parse().unwrap()), expected, "{text}");
        }
    }
}
