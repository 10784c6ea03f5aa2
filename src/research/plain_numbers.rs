//! How plain a constant is: the bits that it takes to tell it to someone who knows how games are made.
//! So 100 and 1.5 take few bits, and 1.4873 takes many.

use crate::quick_log2;

/// What a number costs if it is no fraction of a sensible size.
const MOST_BITS: f64 = 60.0;
const MINUS_SIGN_BITS: f64 = 0.5;
/// Past these sizes, a double no longer tells which fraction it stands for.
const LARGEST_TOP: f64 = 1e15;
const LARGEST_BOTTOM: f64 = 1e12;
/// A double is a fraction if it lies within this share of it.
const FRACTION_TOLERANCE: f64 = 2e-14;
const MOST_DECIMAL_PLACES: u32 = 12;
/// Games that work in binary count in parts of these sizes.
const BINARY_BOTTOMS: [f64; 3] = [16.0, 256.0, 4096.0];
/// Some fraction lies within `1 / bottom ^ 2` of any number. Fractions are offered until the reach is this many times that.
const FINEST_FRACTION: f64 = 30.0;

/// A fraction in lowest terms, with no sign.
#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    pub top: u64,
    pub bottom: u64,
}

/// For 1.25, the digits are 125 and there are 2 places.
#[derive(Clone, Copy, Debug)]
pub struct Decimal {
    pub digits: u64,
    pub places: u32,
}

/// A number, and what it costs to tell it.
#[derive(Clone, Copy, Debug)]
pub struct PlainNumber {
    pub value: f64,
    pub bits: f64,
}

impl Fraction {
    /// The fraction that the size of this number stands for.
    pub fn of(value: f64) -> Option<Self> {
        let size = value.abs();
        convergents(size).find(|fraction| {
            let expected_top = size * fraction.bottom as f64;
            (fraction.top as f64 - expected_top).abs() <= expected_top * FRACTION_TOLERANCE
        })
    }

    pub fn to_f64(self) -> f64 {
        self.top as f64 / self.bottom as f64
    }

    /// None for a fraction such as 1/3, which no short decimal is equal to.
    pub fn to_decimal(self) -> Option<Decimal> {
        let places = (0..=MOST_DECIMAL_PLACES).find(|places| 10_u64.pow(*places) % self.bottom == 0)?;
        let digits = self.top.checked_mul(10_u64.pow(places) / self.bottom)?;
        Some(Decimal { digits, places })
    }

    /// The bits to write it as in `5 / 4`.
    pub fn bits_as_fraction(self) -> f64 {
        if self.bottom == 1 {
            return whole_bits(self.top);
        }
        let division_bits = if self.top == 1 { 0.7 } else { 2.0 };
        whole_bits(self.top) + whole_bits(self.bottom) + division_bits
    }

    /// The bits to write it as in `1.25`.
    pub fn bits_as_decimal(self) -> f64 {
        const POINT_BITS: f64 = 1.0;
        const BITS_PER_PLACE: f64 = 0.6;
        if self.bottom == 1 {
            return whole_bits(self.top);
        }
        let Some(Decimal { digits, places }) = self.to_decimal() else { return MOST_BITS };
        whole_bits(digits).max(1.0) + POINT_BITS + BITS_PER_PLACE * f64::from(places)
    }
}

/// The convergents of a positive number's continued fraction, which come ever nearer to it.
fn convergents(value: f64) -> impl Iterator<Item = Fraction> {
    let mut rest = value;
    let (mut earlier_top, mut top) = (0.0, 1.0);
    let (mut earlier_bottom, mut bottom) = (1.0, 0.0);
    std::iter::from_fn(move || {
        // Rounding errors may leave the rest just under a whole number.
        let whole = (rest * (1.0 + 1e-13)).floor();
        (earlier_top, top) = (top, whole * top + earlier_top);
        (earlier_bottom, bottom) = (bottom, whole * bottom + earlier_bottom);
        rest = 1.0 / (rest - whole).max(0.0);
        (top < LARGEST_TOP && bottom < LARGEST_BOTTOM)
            .then_some(Fraction { top: top as u64, bottom: bottom as u64 })
    })
}

/// The table of prices for whole numbers. Trailing zeros, multiples of five and powers of two are cheap.
fn whole_bits(whole: u64) -> f64 {
    let mut digits = whole;
    let mut zeros = 0.0;
    while digits > 0 && digits.is_multiple_of(10) {
        digits /= 10;
        zeros += 1.0;
    }
    let in_tens = match digits {
        0 | 1 if zeros == 0.0 => 0.0,
        1 => 2.0 + 0.6 * zeros,
        _ if digits.is_multiple_of(5) => 2.2 + 1.3 * quick_log2(digits as f64 / 5.0) + 0.9 * zeros,
        _ => 1.0 + 1.3 * quick_log2(digits as f64) + 1.2 * zeros,
    };
    match whole {
        255 => 7.0,
        _ if whole.is_power_of_two() => in_tens.min(2.0 + 0.5 * f64::from(whole.ilog2())),
        _ => in_tens,
    }
}

/// The bits for a constant, written in whichever way is cheaper.
pub fn constant_bits(value: f64) -> f64 {
    let size_bits = match Fraction::of(value) {
        Some(fraction) => MOST_BITS.min(fraction.bits_as_fraction()).min(fraction.bits_as_decimal()),
        None => MOST_BITS,
    };
    size_bits + if value < 0.0 { MINUS_SIGN_BITS } else { 0.0 }
}

/// `digits * 10 ^ exponent`, rounded only once.
pub fn times_power_of_ten(digits: f64, exponent: i32) -> f64 {
    if exponent < 0 { digits / 10_f64.powi(-exponent) } else { digits * 10_f64.powi(exponent) }
}

/// Offers the decimals on both sides of a positive number, in ever more digits, until they are finer than `reach`.
/// At each length, those with a further digit of 5 are offered too.
fn offer_decimals_near(size: f64, reach: f64, mut offer: impl FnMut(f64)) {
    const MOST_DIGITS: i32 = 11;
    let coarsest = libm::log10(size).floor() as i32 + 1;
    for exponent in (coarsest - MOST_DIGITS..=coarsest).rev() {
        let step = times_power_of_ten(1.0, exponent);
        let steps = (size / step).floor();
        let half_steps = (2.0 * size / step).floor();
        for tenths in [steps * 10.0, (steps + 1.0) * 10.0, half_steps * 5.0, (half_steps + 1.0) * 5.0] {
            offer(times_power_of_ten(tenths, exponent - 1));
        }
        if step < reach {
            break;
        }
    }
}

/// The plain numbers within `reach` of this one. Where there is none, the number itself stands in at the highest price.
pub fn plain_numbers_near(value: f64, reach: f64) -> Vec<PlainNumber> {
    const LEAST_RELATIVE_REACH: f64 = 1e-10;
    const SENSIBLE_SIZES: std::ops::Range<f64> = 1e-12..1e14;
    let size = value.abs();
    let reach = reach.max(size * LEAST_RELATIVE_REACH);
    let mut found: Vec<PlainNumber> = Vec::new();
    let mut offer = |plain_size: f64| {
        // Adding 0 turns -0 into 0.
        let signed = plain_size.copysign(value) + 0.0;
        if (plain_size - size).abs() <= reach && found.iter().all(|earlier| earlier.value != signed) {
            found.push(PlainNumber { value: signed, bits: constant_bits(signed) });
        }
    };
    offer(0.0);
    offer(1.0);
    if SENSIBLE_SIZES.contains(&size) {
        offer_decimals_near(size, reach, &mut offer);
        if size < 0.5 {
            offer_decimals_near(1.0 / size, reach / (size * size), |divisor| offer(1.0 / divisor));
        }
        let is_coarse = |fraction: &Fraction| (fraction.bottom as f64).powi(2) * reach < FINEST_FRACTION;
        for fraction in convergents(size).take_while(is_coarse) {
            offer(fraction.to_f64());
        }
        for bottom in BINARY_BOTTOMS {
            offer((size * bottom).round() / bottom);
        }
    }
    if found.is_empty() {
        found.push(PlainNumber { value, bits: MOST_BITS });
    }
    found
}

/// The plainest number from `low` to `high`, both included.
pub fn plainest_between(low: f64, high: f64) -> f64 {
    // A little more than half the width, so that rounding errors do not shut out the ends.
    let reach = (high - low) / 2.0 * (1.0 + 1e-9);
    let found = plain_numbers_near(low.midpoint(high), reach);
    found.into_iter().min_by(|a, b| a.bits.total_cmp(&b.bits)).map_or(low, |plainest| plainest.value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_number_is_one_that_a_designer_would_pick() {
        assert_eq!(plainest_between(1.149, 1.1512), 1.15);
        assert_eq!(plainest_between(0.10525, 0.10528), 2.0 / 19.0);
        assert_eq!(plainest_between(97.0, 104.0), 100.0);
        assert_eq!(plainest_between(-0.3, 0.2), 0.0);
        assert_eq!(plainest_between(1.0 / 5404.2, 1.0 / 5403.9), 1.0 / 5404.0);
    }
}
