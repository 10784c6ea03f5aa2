//! Numbers to and from plain decimal text, never through a float.

use super::fraction::Number;
use super::rounding::Rounding;
use crate::base::limits::{MAX_NUMBER_BITS, MAX_NUMBER_DIGITS};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

/// How many significant digits are kept of a result that no fraction can hold, such as `sqrt(2)`.
pub const SIGNIFICANT_DIGITS: i64 = 12;
/// No double needs more significant digits than this.
const DOUBLE_DIGITS: i64 = 17;
/// Longer digits or a larger exponent are refused before any arithmetic is done. The bound is generous, since digits
/// and exponent may cancel: 2^-4000 takes 4,000 decimal places.
const MAX_WRITTEN_DIGITS: u64 = 2 * MAX_NUMBER_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    TooLarge,
}

/// Reads a number such as `-12.5e3`, or a fraction of two such numbers.
impl FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        let Some((numerator, denominator)) = text.split_once('/') else { return parse_decimal(text) };
        let numerator = parse_decimal(numerator.trim_end())?;
        let denominator = parse_decimal(denominator.trim_start())?;
        let quotient = numerator.divided_by(&denominator).ok_or(NumberError::Malformed)?;
        quotient.within_limit().map_err(|_| NumberError::TooLarge)
    }
}

fn parse_decimal(text: &str) -> Result<Number, NumberError> {
    if let Ok(whole) = text.parse::<i64>() {
        return Ok(whole.into());
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = without_sign(mantissa);
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let exponent_digits = without_sign(exponent);
    let lacks_digits = (whole.is_empty() && decimals.is_empty()) || exponent_digits.is_empty();
    if lacks_digits || ![whole, decimals, exponent_digits].into_iter().all(is_all_digits) {
        return Err(NumberError::Malformed);
    }

    let decimals = decimals.trim_end_matches('0');
    let digits = [whole, decimals].concat();
    let digits = digits.trim_start_matches('0');
    if digits.is_empty() {
        return Ok(Number::ZERO);
    }
    let exponent: i32 = exponent.parse().map_err(|_| NumberError::TooLarge)?;
    let exponent = i64::from(exponent) - decimals.len() as i64;
    if digits.len() as u64 > MAX_WRITTEN_DIGITS || exponent.unsigned_abs() > MAX_WRITTEN_DIGITS {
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

fn without_sign(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

fn is_all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Number {
    /// How many decimal places it takes to write this number in full, or `None` for one like 1/3.
    pub fn decimal_places(&self) -> Option<i64> {
        // The decimals end only if the denominator has no factors but 2 and 5.
        if let Some((_, denominator)) = self.small_parts() {
            let twos = denominator.trailing_zeros();
            let odd = denominator >> twos;
            let fives = odd.ilog(5);
            return (5_i64.pow(fives) == odd).then_some(twos.max(fives).into());
        }
        let mut rest = self.to_big().denom().clone();
        let twos = rest.trailing_zeros().unwrap_or(0) as i64;
        rest >>= twos;
        let mut fives = 0;
        while (&rest % 5_u8).is_zero() {
            rest /= 5_u8;
            fives += 1;
        }
        rest.is_one().then_some(twos.max(fives))
    }

    /// Rounds to this many significant digits, with halves going to the even digit.
    pub fn significant(&self, digits: i64) -> Self {
        self.significant_by(Rounding::HalfEven, digits)
    }

    pub(super) fn significant_by(&self, rounding: Rounding, digits: i64) -> Self {
        if self.is_zero() {
            return Self::ZERO;
        }
        let big = self.to_big();
        let length = |value: &BigInt| value.magnitude().to_string().len() as i64;
        // The true number of digits before the point is this, or one more.
        let guess = length(big.numer()) - length(big.denom());
        let before_point = guess + i64::from(self.abs() >= Self::power_of_ten(guess));
        self.rounded_to(rounding, digits - before_point)
    }

    /// The number in decimals. If they never end, it is rounded to as many digits as a double holds.
    pub fn to_decimal(&self) -> String {
        if let Some(whole) = self.to_i64() {
            return whole.to_string();
        }
        let Some(places) = self.decimal_places() else { return self.significant(DOUBLE_DIGITS).to_decimal() };
        let scaled = (self * &Self::power_of_ten(places)).to_big().numer().abs().to_string();
        let mut text = "0".repeat((places as usize + 1).saturating_sub(scaled.len())) + &scaled;
        if places > 0 {
            text.insert(text.len() - places as usize, '.');
        }
        if self.is_negative() { format!("-{text}") } else { text }
    }

    /// Text such as `1/3`, but only for a number whose decimals never end.
    pub fn to_fraction(&self) -> Option<String> {
        self.decimal_places().is_none().then(|| self.to_big().to_string())
    }

    /// A short form for people to read, such as `33.3333…`. The `…` marks digits that are left out, so that a miss
    /// never looks like a match.
    pub fn brief(&self) -> String {
        const MAX_LENGTH_IN_FULL: usize = 24;
        const MAX_WHOLE_DIGITS: usize = 20;
        const MAX_LEADING_ZEROS: usize = 8;
        const DECIMALS_SHOWN: usize = 4;

        let decimal = self.to_decimal();
        if self.decimal_places().is_some() && decimal.len() <= MAX_LENGTH_IN_FULL {
            return decimal;
        }
        let sign = if self.is_negative() { "-" } else { "" };
        let unsigned = decimal.trim_start_matches('-');
        let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let leading_zeros =
            if whole == "0" { decimals.len() - decimals.trim_start_matches('0').len() } else { 0 };
        if whole.len() > MAX_WHOLE_DIGITS {
            scientific(sign, &[whole, decimals].concat(), whole.len() as i64 - 1)
        } else if leading_zeros > MAX_LEADING_ZEROS {
            scientific(sign, &decimals[leading_zeros..], -(leading_zeros as i64) - 1)
        } else {
            format!("{sign}{whole}.{}…", &decimals[..decimals.len().min(leading_zeros + DECIMALS_SHOWN)])
        }
    }

    /// This number as a count of decimal places, if it is whole and small enough to raise ten to.
    pub fn as_decimal_places(&self) -> Option<i64> {
        self.to_i64().filter(|places| places.abs() <= MAX_NUMBER_DIGITS)
    }
}

/// Text such as `1.23456…e40`. The point goes after the first of the digits.
fn scientific(sign: &str, digits: &str, exponent: i64) -> String {
    const DIGITS_SHOWN: usize = 6;
    let digits = digits.trim_end_matches('0');
    let first = &digits[..1];
    let rest = &digits[1..digits.len().min(DIGITS_SHOWN)];
    let point = if rest.is_empty() { "" } else { "." };
    let ellipsis = if digits.len() > DIGITS_SHOWN { "…" } else { "" };
    format!("{sign}{first}{point}{rest}{ellipsis}e{exponent}")
}

/// Writes the number exactly, in a form that `from_str` reads back.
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
