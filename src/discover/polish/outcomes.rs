//! What a finished formula predicts in each row, and where it misses.

use super::falls::falls;
use crate::columns::Samples;
use crate::tree::{Tape, Tree};
use engine::base::seeded::Seeded;
use research::miss_price::doublings;

/// A prediction is exact if it lies within this share of a step of the grid.
pub const EXACT_WITHIN: f64 = 1e-5;

#[derive(Clone, Copy)]
pub struct Miss {
    pub row: usize,
    /// How far off it is, in steps of the grid.
    pub distance: f64,
}

pub struct Outcomes {
    /// In each row, the possible result that is nearest to the value seen, or `f64::MAX` if there is none.
    pub nearest: Vec<f64>,
    /// In each row, the chance of the value seen.
    pub chances: Vec<f64>,
}

/// Runs the tree once for each way in which its draws can fall.
pub fn outcomes(tree: &Tree, samples: &Samples, tape: &mut Tape) -> Outcomes {
    let mut nearest = vec![f64::MAX; samples.len()];
    let mut chances = vec![0.0; samples.len()];
    let mut chances_of_fall = vec![0.0; samples.len()];
    tape.load(tree);
    for fall in falls(tree, samples, tape) {
        fall.run(samples, tape, &mut chances_of_fall);
        let rows = tape.values(0).iter().zip(&samples.seen).zip(&chances_of_fall);
        for (((result, seen), of_fall), (nearest, chance)) in rows.zip(nearest.iter_mut().zip(&mut chances)) {
            let distance = (result - seen).abs();
            *chance += if distance <= EXACT_WITHIN * samples.grid { *of_fall } else { 0.0 };
            *nearest = if *of_fall > 0.0 && distance < (*nearest - seen).abs() { *result } else { *nearest };
        }
    }
    Outcomes { nearest, chances }
}

/// In each row, the possible result that is nearest to the value seen.
pub fn predictions(tree: &Tree, samples: &Samples) -> Vec<f64> {
    outcomes(tree, samples, &mut Tape::default()).nearest
}

/// How far off each row is, in steps of the grid.
fn distances(tree: &Tree, samples: &Samples) -> impl Iterator<Item = f64> {
    let rows = predictions(tree, samples).into_iter().zip(&samples.seen);
    rows.map(|(predicted, seen)| (predicted - seen).abs() / samples.grid)
}

pub fn misses(tree: &Tree, samples: &Samples) -> Vec<Miss> {
    let rows = distances(tree, samples).enumerate().map(|(row, distance)| Miss { row, distance });
    rows.filter(|miss| miss.distance > EXACT_WITHIN).collect()
}

/// The typical size of the errors, as a logarithm. This compares formulas that are nowhere near exact.
pub fn mean_error_doublings(tree: &Tree, samples: &Samples) -> f64 {
    distances(tree, samples).map(doublings).sum::<f64>() / samples.len() as f64
}

/// In each row, how far the greatest possible result lies above the least.
pub fn spreads(tree: &Tree, samples: &Samples) -> Vec<f64> {
    const FAR_AWAY: f64 = 1e12;
    let nearest_to = |value: f64| predictions(tree, &samples.with_seen(vec![value; samples.len()]));
    nearest_to(FAR_AWAY).iter().zip(nearest_to(-FAR_AWAY)).map(|(greatest, least)| greatest - least).collect()
}

/// In each row, the chance of a lower result than the one seen, plus a random part of that value's own chance. None
/// for a miss.
pub fn ranks(tree: &Tree, samples: &Samples) -> Vec<Option<f64>> {
    const PARTS: usize = 1000;
    let mut tape = Tape::default();
    let chances = outcomes(tree, samples, &mut tape).chances;
    let mut lower = vec![0.0; samples.len()];
    let mut of_fall = vec![0.0; samples.len()];
    tape.load(tree);
    for fall in falls(tree, samples, &mut tape) {
        fall.run(samples, &mut tape, &mut of_fall);
        for (row, result) in tape.values(0).iter().enumerate() {
            lower[row] +=
                if *result < samples.seen[row] - EXACT_WITHIN * samples.grid { of_fall[row] } else { 0.0 };
        }
    }
    let mut random = Seeded::new(0);
    let rank = |(lower, chance): (f64, f64)| {
        (chance > 0.0).then(|| lower + chance * (random.index(PARTS) as f64 + 0.5) / PARTS as f64)
    };
    lower.into_iter().zip(chances).map(rank).collect()
}
