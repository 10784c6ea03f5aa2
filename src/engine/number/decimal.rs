//! Numbers to and from plain decimal text, never through a float.

use super::fraction::Number;
use super::rounding::Rounding;
use crate::base::limits::{NUMBER_BITS, NUMBER_DIGITS};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

pub const SIGNIFICANT_DIGITS: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    TooLarge,
}

/// Reads `-12.5e3`, or a fraction of two such numbers.
impl FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        let Some((top, bottom)) = text.split_once('/') else { return decimal(text) };
        let quotient = decimal(top.trim_end())?.divided_by(&decimal(bottom.trim_start())?);
        quotient.ok_or(NumberError::Malformed)?.within_limit().map_err(|_| NumberError::TooLarge)
    }
}

fn decimal(text: &str) -> Result<Number, NumberError> {
    if let Ok(whole) = text.parse::<i64>() {
        return Ok(whole.into());
    }
    let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let power = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
    if whole.len() + fraction.len() == 0
        || power.is_empty()
        || ![whole, fraction, power].into_iter().all(all_digits)
    {
        return Err(NumberError::Malformed);
    }
    let fraction = fraction.trim_end_matches('0');
    let digits = [whole, fraction].concat();
    let digits = digits.trim_start_matches('0');
    if digits.is_empty() {
        return Ok(Number::ZERO);
    }
    let exponent =
        i64::from(exponent.parse::<i32>().map_err(|_| NumberError::TooLarge)?) - fraction.len() as i64;
    // Generous, since digits and exponent may cancel: 2^-4000 takes 4,000 decimal places.
    if digits.len() as u64 > 2 * NUMBER_BITS || exponent.unsigned_abs() > 2 * NUMBER_BITS {
        return Err(NumberError::TooLarge);
    }
    let digits = match digits.parse::<i64>() {
        Ok(small) => Number::from(small),
        Err(_) => digits.parse::<BigInt>().map_err(|_| NumberError::Malformed)?.into(),
    };
    let magnitude = &digits * &Number::power_of_ten(exponent);
    let number = if mantissa.starts_with('-') { -&magnitude } else { magnitude };
    number.within_limit().map_err(|_| NumberError::TooLarge)
}

impl Number {
    /// How many decimal places write this number in full; none for one like 1/3.
    pub fn decimal_places(&self) -> Option<i64> {
        if let Some((_, denominator)) = self.parts() {
            let twos = denominator.trailing_zeros();
            let odd = denominator >> twos;
            let fives = odd.ilog(5);
            return (5_i64.pow(fives) == odd).then_some(twos.max(fives).into());
        }
        let mut rest = self.big().denom().clone();
        let twos = rest.trailing_zeros().unwrap_or(0) as i64;
        rest >>= twos;
        let mut fives = 0;
        while (&rest % 5_u8).is_zero() {
            rest /= 5_u8;
            fives += 1;
        }
        rest.is_one().then_some(twos.max(fives))
    }

    pub fn significant(&self, digits: i64) -> Self {
        self.significant_by(Rounding::HalfEven, digits)
    }

    pub fn significant_by(&self, rounding: Rounding, digits: i64) -> Self {
        if self.is_zero() {
            return Self::ZERO;
        }
        let big = self.big();
        let length = |value: &BigInt| value.magnitude().to_string().len() as i64;
        let guess = length(big.numer()) - length(big.denom());
        let before_point = guess + i64::from(self.abs() >= Self::power_of_ten(guess));
        self.rounded_to(rounding, digits - before_point)
    }

    /// Decimal text: all of it where it ends, and otherwise 17 digits, which is all that a double holds.
    pub fn to_decimal(&self) -> String {
        if let Some(whole) = self.to_i64() {
            return whole.to_string();
        }
        let Some(places) = self.decimal_places() else { return self.significant(17).to_decimal() };
        let scaled = (self * &Self::power_of_ten(places)).big().numer().abs().to_string();
        let mut text = "0".repeat((places as usize + 1).saturating_sub(scaled.len())) + &scaled;
        if places > 0 {
            text.insert(text.len() - places as usize, '.');
        }
        if self.is_negative() { format!("-{text}") } else { text }
    }

    /// `1/3`, for a number that decimals cannot write.
    pub fn to_fraction(&self) -> Option<String> {
        self.decimal_places().is_none().then(|| self.big().to_string())
    }

    /// For people: `…` marks digits left out, so that a miss never looks like a match.
    pub fn brief(&self) -> String {
        let places = self.decimal_places();
        let decimal = self.to_decimal();
        if places.is_some() && decimal.len() <= 24 {
            return decimal;
        }
        let (whole, fraction) = decimal.split_once('.').unwrap_or((&decimal, ""));
        let sign = if self.is_negative() { "-" } else { "" };
        let whole = whole.trim_start_matches('-');
        let zeros = if whole == "0" { fraction.len() - fraction.trim_start_matches('0').len() } else { 0 };
        let scientific = |digits: &str, exponent: i64| {
            let digits = digits.trim_end_matches('0');
            let rest = &digits[1..digits.len().min(6)];
            let (point, cut) =
                (if rest.is_empty() { "" } else { "." }, if digits.len() > 6 { "…" } else { "" });
            format!("{sign}{}{point}{rest}{cut}e{exponent}", &digits[..1])
        };
        if whole.len() > 20 {
            scientific(&[whole, fraction].concat(), whole.len() as i64 - 1)
        } else if zeros > 8 {
            scientific(&fraction[zeros..], -(zeros as i64) - 1)
        } else {
            format!("{sign}{whole}.{}…", &fraction[..fraction.len().min(zeros + 4)])
        }
    }

    /// A count of decimal places that is safe to raise ten to.
    pub fn as_places(&self) -> Option<i64> {
        self.to_i64().filter(|places| places.abs() <= NUMBER_DIGITS)
    }
}

/// Exact text, which `from_str` reads back.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.to_i64() {
            Some(whole) => whole.fmt(f),
            None => f.write_str(&self.to_fraction().unwrap_or_else(|| self.to_decimal())),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|_| serde::de::Error::custom("not a number"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        text.parse().unwrap()
    }

    #[test]
    fn text_comes_back_exactly() {
        for text in ["0", "-0.05", "1/3", "9223372036854775808", "0.1000000000000000000001", "-7/6"] {
            assert_eq!(number(text).to_string(), text);
        }
        assert_eq!(number("12.50e-1"), Number::ratio(5, 4));
    }

    #[test]
    fn a_huge_exponent_is_refused_before_it_is_computed() {
        for text in ["1e999999999", "1e-999999999", "1e99999999999999999999", "1e1234"] {
            assert_eq!(text.parse::<Number>(), Err(NumberError::TooLarge));
        }
    }

    #[test]
    fn brief_text_marks_what_it_leaves_out() {
        assert_eq!(number("100/3").brief(), "33.3333…");
        assert_eq!(number("-1/3000").brief(), "-0.0003333…");
        assert_eq!(number("1e40").brief(), "1e40");
        assert_eq!(number("0.30000000000000004").brief(), "0.30000000000000004");
    }
}
