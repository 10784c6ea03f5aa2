//! A rounding of one input at any rate, as in `140 * (focus - 390) // 1900`. No list of usual scales has such a rate,
//! so every period that the input's range can show is scanned.

use super::inner::{RoundedShape, Sawtooth, WeighedRounding, strength};
use super::parts::{RoundablePart, ScaledRounding};
use crate::math::{dot, is_nearly_whole, multiplied};
use crate::tree::{Op, Tree, free, number, product, sum};
use crate::workspace::Workspace;
use engine::number::Rounding;
use num_integer::Integer;
use research::plain_numbers::Fraction;

const WIDEST_RANGE: f64 = 6000.0;
/// The scan takes this many steps for each further tooth across the range.
const STEPS_PER_TOOTH: f64 = 3.0;
const FEWEST_TEETH: f64 = 2.0;
/// Noise alone gives a strength of this share of the squared pulls on average.
const STRENGTH_OF_NOISE: f64 = 1.0 / 24.0;
const LEAST_MULTIPLE_OF_NOISE: f64 = 10.0;
/// The rate is one of the first few fractions that lie within this many teeth of the scan's best.
const TEETH_OF_DOUBT: f64 = 0.25;
const MOST_FRACTIONS: usize = 4;
const LARGEST_DIVISOR: u64 = 600;
const MOST_PROPOSED: usize = 2;
const EFFORT_OF_A_STEP: u64 = 2;
const EFFORT_OF_WEIGHING: u64 = 10;

pub(super) fn with_the_input_rounded(
    workspace: &mut Workspace,
    part: &RoundablePart,
    sawtooth: &Sawtooth,
    snapped: &Tree,
) -> Vec<RoundedShape> {
    let values = sawtooth.values;
    let range =
        values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min);
    if range > WIDEST_RANGE || !values.iter().all(|value| is_nearly_whole(*value)) {
        return Vec::new();
    }
    workspace.spend_per_row(EFFORT_OF_A_STEP * (range * STEPS_PER_TOOTH / 2.0) as u64);
    let Some(rate) = strongest_rate(sawtooth, range) else { return Vec::new() };

    let mut roundings: Vec<WeighedRounding> = Vec::new();
    // At whole numbers, these rates all give teeth of the same period.
    for rate in [rate, 1.0 - rate, 1.0 + rate] {
        for fraction in fractions_near(rate, TEETH_OF_DOUBT / range).take(MOST_FRACTIONS) {
            let with_offset = |top: u64| ScaledRounding {
                rounding: Rounding::Floor,
                scale: fraction.to_f64(),
                offset: top as f64 / fraction.bottom as f64,
            };
            roundings.extend((0..fraction.bottom).map(|top| sawtooth.weighed(with_offset(top))));
            workspace.spend_per_row(EFFORT_OF_WEIGHING * fraction.bottom);
        }
    }
    roundings.retain(|weighed| weighed.worth > 0.0);
    roundings.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let shape = |weighed: &WeighedRounding| {
        let ScaledRounding { scale, offset, .. } = weighed.rounding;
        let Fraction { top, bottom } = Fraction::of(scale)?;
        let dividend = sum([
            product([number(top as f64), part.inside.clone()]),
            number((offset * bottom as f64).round()),
        ]);
        let rounded = product([number(1.0 / bottom as f64), dividend]).wrapped_in(Op::Round(Rounding::Floor));
        let node =
            part.with_inside(product([number(1.0 / scale), sum([rounded, free(-weighed.mean_effect)])]));
        Some(RoundedShape { tree: snapped.with_node_at(part.place, node), worth: weighed.worth })
    };
    roundings.iter().take(MOST_PROPOSED).filter_map(shape).collect()
}

/// The rate, up to a half, at which the errors rise and drop most strongly. None if noise could explain it.
fn strongest_rate(sawtooth: &Sawtooth, range: f64) -> Option<f64> {
    const FINER_STEPS: i32 = 8;
    let pulls = multiplied(&sawtooth.effect, sawtooth.errors);
    let strongest = |rates: &mut dyn Iterator<Item = f64>| {
        rates
            .map(|rate| (strength(sawtooth.values, &pulls, rate), rate))
            .max_by(|(a, _), (b, _)| a.total_cmp(b))
    };
    let step = 1.0 / (STEPS_PER_TOOTH * range);
    let rates = (0..).map(|steps| FEWEST_TEETH / range + f64::from(steps) * step);
    let (_, rough) = strongest(&mut rates.take_while(|rate| *rate <= 0.5))?;
    let (strength, rate) = strongest(
        &mut (-FINER_STEPS..=FINER_STEPS)
            .map(|steps| rough + f64::from(steps) * step / f64::from(FINER_STEPS)),
    )?;
    (strength > LEAST_MULTIPLE_OF_NOISE * STRENGTH_OF_NOISE * dot(&pulls, &pulls)).then_some(rate)
}

/// Those with the smallest divisors come first.
pub(super) fn fractions_near(value: f64, reach: f64) -> impl Iterator<Item = Fraction> {
    let nearest = (2..=LARGEST_DIVISOR)
        .map(move |bottom| Fraction { top: (value * bottom as f64).round() as u64, bottom });
    nearest.filter(move |near| near.top.gcd(&near.bottom) == 1 && (near.to_f64() - value).abs() <= reach)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_rate_is_found_from_its_teeth() {
        let values: Vec<f64> = (0..200).map(|row| f64::from(400 + row * row * 37 % 1801)).collect();
        let errors: Vec<f64> =
            values.iter().map(|value| 0.5 - (140.0 * (value - 390.0) / 1900.0).fract()).collect();
        let rate =
            strongest_rate(&Sawtooth { values: &values, effect: vec![1.0; 200], errors: &errors }, 1800.0)
                .unwrap();
        assert!(fractions_near(rate, TEETH_OF_DOUBT / 1800.0).any(|near| (near.top, near.bottom) == (7, 95)));
    }
}
