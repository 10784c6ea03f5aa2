//! A logarithm for inner loops. It has no branch or call, so it compiles to vector instructions.

/// The logarithm to base 2 of a number that is at least 1, correct to within 0.0002.
#[inline(always)]
pub fn quick_log2(value: f64) -> f64 {
    const MANTISSA_MASK: u64 = (1 << 52) - 1;
    const TWO_TO_52: f64 = (1_u64 << 52) as f64;
    const EXPONENT_BIAS: f64 = 1023.0;
    // The exponent becomes a float by being written into the lowest bits of 2 ^ 52.
    let exponent = f64::from_bits(TWO_TO_52.to_bits() | value.to_bits() >> 52) - (TWO_TO_52 + EXPONENT_BIAS);
    let fraction = f64::from_bits(value.to_bits() & MANTISSA_MASK | 1_f64.to_bits()) - 1.0;
    // This polynomial is close to `log2(1 + fraction)` for fractions from 0 to 1.
    exponent + fraction * (1.438_07 + fraction * (-0.674_67 + fraction * (0.317_0 - fraction * 0.080_4)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_logarithm_is_as_near_as_it_says() {
        for step in 0..4000 {
            let value = 1.01_f64.powi(step);
            assert!((quick_log2(value) - value.log2()).abs() < 2e-4);
        }
    }
}
