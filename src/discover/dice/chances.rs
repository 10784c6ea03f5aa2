//! The chance of an event: a constant, or a straight line in one input.

use crate::columns::Samples;
use crate::tree::{Mode, Op, Tape, Tree, input, length_in_bits, number, product, sum};
use research::plain_numbers::plain_numbers_near;

const MOST_DEVIATIONS: f64 = 3.5;
/// An input is tried only if its slope lies this many deviations from 0.
const DEVIATIONS_OF_A_SLOPE: f64 = 4.0;

/// `if happens(chance) then then else otherwise`, with the chance that best explains in which rows the event came.
pub fn with_chance_of(events: &[bool], samples: &Samples, otherwise: Tree, then: Tree) -> Tree {
    let count = events.len() as f64;
    let share = events.iter().filter(|event| **event).count() as f64 / count;
    let deviation = (share * (1.0 - share) / count).sqrt();
    let near = |value: f64, deviation: f64| {
        plain_numbers_near(value, MOST_DEVIATIONS * deviation).into_iter().map(|plain| plain.value)
    };
    let mut chances: Vec<Tree> = near(share, deviation).map(number).collect();
    for column in samples.number_columns() {
        let values = &samples.columns[column].values;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        let slope =
            values.iter().zip(events).map(|(value, event)| (value - mean) * f64::from(*event)).sum::<f64>()
                / count
                / variance;
        if slope.abs() < DEVIATIONS_OF_A_SLOPE * deviation / variance.sqrt() {
            continue;
        }
        for slope in near(slope, deviation / variance.sqrt()) {
            let line = |start: f64| {
                Mode::Fresh.tidied(&sum([product([number(slope), input(column)]), number(start)]))
            };
            chances.extend(near(share - slope * mean, deviation).map(line));
        }
    }

    let bits = |chance: &Tree| {
        let of_row = |(chance, event): (&f64, &bool)| match chance {
            0.0..=1.0 => -libm::log2(if *event { *chance } else { 1.0 - chance }),
            _ => f64::INFINITY,
        };
        length_in_bits(chance, samples)
            + Tape::default().evaluate(chance, samples).iter().zip(events).map(of_row).sum::<f64>()
    };
    let chance = chances.into_iter().min_by(|a, b| bits(a).total_cmp(&bits(b))).unwrap_or(number(share));
    match chance.constant() {
        Some(chance) => Tree::new(Op::Happens(chance), [otherwise, then]),
        None => Tree::new(Op::HappensWith(share > 0.5), [chance, otherwise, then]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_may_follow_an_input() {
        let samples = Samples::of_stat_and_choice(3000, 2, |stat, _| stat);
        let mut random = engine::base::seeded::Seeded::new(1);
        let mut chance_of = |of_stat: fn(f64) -> f64| {
            let events: Vec<bool> = samples
                .seen
                .iter()
                .map(|stat| (random.index(10_000) as f64) < 10_000.0 * of_stat(*stat))
                .collect();
            with_chance_of(&events, &samples, number(0.0), number(1.0))
        };
        assert_eq!(chance_of(|_| 0.25).op, Op::Happens(0.25));
        assert_eq!(chance_of(|stat| stat / 500.0).parts[0], product([number(0.002), input(0)]));
    }
}
