//! How plain a constant is, in the bits that it takes to tell it to someone who knows how games are made.

use super::vectors::quick_log2;
use std::sync::LazyLock;

/// What a number costs that is no fraction of a sensible size.
const MOST_BITS: f64 = 60.0;

/// The fractions of a continued fraction, which come ever nearer to this positive number.
fn convergents(value: f64) -> impl Iterator<Item = (u64, u64)> {
    let (mut rest, mut before, mut last) = (value, (0.0, 1.0), (1.0, 0.0));
    std::iter::from_fn(move || {
        let whole = (rest * (1.0 + 1e-13)).floor();
        (before, last) = (last, (whole * last.0 + before.0, whole * last.1 + before.1));
        rest = 1.0 / (rest - whole).max(0.0);
        (last.0 < 1e15 && last.1 < 1e12).then_some((last.0 as u64, last.1 as u64))
    })
}

/// The size of the number as a fraction in lowest terms.
pub(super) fn fraction(value: f64) -> Option<(u64, u64)> {
    let size = value.abs();
    convergents(size)
        .find(|(top, bottom)| (*top as f64 - size * *bottom as f64).abs() <= size * *bottom as f64 * 2e-14)
}

fn whole_bits(whole: u64) -> f64 {
    let (mut digits, mut zeros) = (whole, 0.0);
    while digits > 0 && digits % 10 == 0 {
        (digits, zeros) = (digits / 10, zeros + 1.0);
    }
    let in_tens = match digits {
        0 | 1 if zeros == 0.0 => 0.0,
        1 => 2.0 + 0.6 * zeros,
        _ if digits % 5 == 0 => 2.2 + 1.3 * quick_log2(digits as f64 / 5.0) + 0.9 * zeros,
        _ => 1.0 + 1.3 * quick_log2(digits as f64) + 1.2 * zeros,
    };
    match whole {
        255 => 7.0,
        _ if whole.is_power_of_two() => in_tens.min(2.0 + 0.5 * f64::from(whole.ilog2())),
        _ => in_tens,
    }
}

/// The digits and the places of a fraction that decimals can write in few.
pub(super) fn decimal((top, bottom): (u64, u64)) -> Option<(u64, u32)> {
    let places = (0..=12).find(|places| 10_u64.pow(*places) % bottom == 0)?;
    Some((top.checked_mul(10_u64.pow(places) / bottom)?, places))
}

/// The bits of each way to write it: as a fraction, and as a decimal.
pub(super) fn spellings((top, bottom): (u64, u64)) -> [f64; 2] {
    if bottom == 1 {
        return [whole_bits(top); 2];
    }
    let as_decimal = decimal((top, bottom))
        .map_or(MOST_BITS, |(digits, places)| whole_bits(digits).max(1.0) + 1.0 + 0.6 * f64::from(places));
    [whole_bits(top) + whole_bits(bottom) + if top == 1 { 0.7 } else { 2.0 }, as_decimal]
}

pub(super) fn bits(value: f64) -> f64 {
    let size = fraction(value).map_or(MOST_BITS, |own| spellings(own).into_iter().fold(MOST_BITS, f64::min));
    size + if value < 0.0 { 0.5 } else { 0.0 }
}

/// `digits * 10 ^ exponent`, rounded once.
fn shifted(digits: f64, exponent: i32) -> f64 {
    if exponent < 0 { digits / 10_f64.powi(-exponent) } else { digits * 10_f64.powi(exponent) }
}

/// Tells the decimals next to a positive number, in ever more digits, until they are finer than `reach`.
fn decimals_near(size: f64, reach: f64, mut tell: impl FnMut(f64)) {
    let first = libm::log10(size).floor() as i32 + 1;
    for exponent in (first - 11..=first).rev() {
        let step = shifted(1.0, exponent);
        for (digits, per_digit) in [((size / step).floor(), 10.0), ((2.0 * size / step).floor(), 5.0)] {
            [digits, digits + 1.0]
                .into_iter()
                .for_each(|digits| tell(shifted(digits * per_digit, exponent - 1)));
        }
        if step < reach {
            break;
        }
    }
}

/// Plain numbers within `reach` of this one, each with its bits. There is always one.
pub(super) fn near(value: f64, reach: f64) -> Vec<(f64, f64)> {
    let (size, mut found) = (value.abs(), Vec::<(f64, f64)>::new());
    let reach = reach.max(size * 1e-10);
    let mut tell = |candidate: f64| {
        let signed = candidate.copysign(value) + 0.0;
        if (candidate - size).abs() <= reach && found.iter().all(|(known, _)| *known != signed) {
            found.push((signed, bits(signed)));
        }
    };
    [0.0, 1.0].into_iter().for_each(&mut tell);
    if (1e-12..1e14).contains(&size) {
        decimals_near(size, reach, &mut tell);
        if size < 0.5 {
            decimals_near(1.0 / size, reach / (size * size), |divisor| tell(1.0 / divisor));
        }
        for (top, bottom) in
            convergents(size).take_while(|(_, bottom)| (*bottom as f64).powi(2) * reach < 30.0)
        {
            tell(top as f64 / bottom as f64);
        }
        [16.0, 256.0, 4096.0].into_iter().for_each(|bottom| tell((size * bottom).round() / bottom));
    }
    if found.is_empty() { vec![(value, MOST_BITS)] } else { found }
}

/// The plainest number from `low` to `high`.
pub(super) fn between(low: f64, high: f64) -> f64 {
    let found = near(low.midpoint(high), (high - low) / 2.0 * (1.0 + 1e-9));
    found.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(low, |(value, _)| value)
}

/// What games multiply by before they round, in rising order.
pub(super) static SCALES: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let mut scales: Vec<f64> =
        (1..=12).flat_map(|top| (1..=20).map(move |bottom| f64::from(top) / f64::from(bottom))).collect();
    scales.extend((1..=300).flat_map(|whole| [f64::from(whole) / 100.0, 1.0 / f64::from(whole)]));
    for exponent in 1..=6 {
        let round = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 7.5, 8.0];
        scales.extend(
            round
                .into_iter()
                .flat_map(|digits| [1.0 / shifted(digits, exponent), shifted(digits, -exponent)]),
        );
    }
    scales.extend((9..=16).map(|exponent| 0.5_f64.powi(exponent)).chain([20.0, 100.0, 1000.0]));
    scales.sort_by(f64::total_cmp);
    scales.dedup_by(|a, b| (*a / *b - 1.0).abs() < 1e-12);
    scales
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_number_is_one_that_a_designer_would_pick() {
        for (low, high, plainest) in
            [(1.149, 1.1512, 1.15), (0.10525, 0.10528, 2.0 / 19.0), (97.0, 104.0, 100.0), (-0.3, 0.2, 0.0)]
        {
            assert_eq!(between(low, high), plainest);
        }
        assert_eq!(between(1.0 / 5404.2, 1.0 / 5403.9), 1.0 / 5404.0);
    }
}
