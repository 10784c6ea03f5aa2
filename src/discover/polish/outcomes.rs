//! What a finished formula predicts in each row, and where it misses.

use crate::columns::Samples;
use crate::tree::{Op, Tape, Tree};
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

/// One way in which all the draws of a tree can fall.
#[derive(Clone)]
struct Fall {
    chance: f64,
    /// What then stands at the place of each draw.
    settled: Vec<(usize, Op)>,
}

fn falls(tree: &Tree) -> Vec<Fall> {
    let mut falls = vec![Fall { chance: 1.0, settled: Vec::new() }];
    for (place, node) in tree.nodes().into_iter().enumerate() {
        let results: Vec<(f64, Op)> = match node.op {
            Op::Roll(low, high) => {
                let chance = 1.0 / f64::from(high - low + 1);
                (low..=high).map(|roll| (chance, Op::Number(roll.into()))).collect()
            }
            Op::Happens(chance) => vec![(1.0 - chance, Op::Happens(0.0)), (chance, Op::Happens(1.0))],
            _ => continue,
        };
        let mut longer_falls = Vec::new();
        for fall in &falls {
            for (chance, op) in &results {
                let settled = [&fall.settled[..], &[(place, *op)]].concat();
                longer_falls.push(Fall { chance: fall.chance * chance, settled });
            }
        }
        falls = longer_falls;
    }
    falls
}

/// Runs the tree once for each way in which its draws can fall.
pub fn outcomes(tree: &Tree, samples: &Samples, tape: &mut Tape) -> Outcomes {
    let mut nearest = vec![f64::MAX; samples.len()];
    let mut chances = vec![0.0; samples.len()];
    tape.load(tree);
    for fall in falls(tree) {
        for (place, op) in fall.settled {
            tape.set(place, op);
        }
        let rows = tape.run(samples).iter().zip(&samples.seen);
        for ((result, seen), (nearest, chance)) in rows.zip(nearest.iter_mut().zip(&mut chances)) {
            let distance = (result - seen).abs();
            *chance += if distance <= EXACT_WITHIN * samples.grid { fall.chance } else { 0.0 };
            *nearest = if distance < (*nearest - seen).abs() { *result } else { *nearest };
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
