//! A finished formula against the values seen: what it misses, and what it takes to tell that.

use super::fitting::Bench;
use super::length::length;
use super::samples::Samples;
use super::tape::Tape;
use super::term::{Op, Term};
use super::vectors::{quick_log2, total};

/// Nearer than this share of the grid is the same.
const SAME: f64 = 1e-5;
const CHANCE_OF_A_MISS: f64 = 1.0 / 256.0;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub term: Term,
    pub misses: usize,
    /// For the formula, its misses and its draws together. Lower is better.
    pub bits: f64,
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn count_and_size(predicted: &[f64], seen: &[f64], grid: f64) -> [f64; 2] {
    // No answer is as far off as can be.
    let distance =
        |own: f64, seen: f64| if (own - seen).abs() < 1e15 { (own - seen).abs() / grid } else { 1e15 };
    let size = |own: f64, seen: f64| {
        if distance(own, seen) > SAME {
            1.0 + 2.0 * quick_log2(1.0 + distance(own, seen).max(1.0))
        } else {
            0.0
        }
    };
    [
        total(predicted, seen, |own, seen| if distance(own, seen) > SAME { 1.0 } else { 0.0 }),
        total(predicted, seen, size),
    ]
}

/// What it takes to say which rows miss. Past half of them it stays at a bit a row, so that more is never cheaper.
fn placing_bits(misses: f64, rows: f64) -> f64 {
    let share = (misses / rows).min(0.5);
    if misses == 0.0 {
        0.0
    } else {
        4.0 - rows * (share * libm::log2(share) + (1.0 - share) * libm::log2(1.0 - share))
    }
}

/// For each row, the prediction nearest to the value seen, and the chance of that value.
pub(super) fn outcomes(term: &Term, samples: &Samples, tape: &mut Tape) -> (Vec<f64>, Vec<f64>) {
    tape.load(term);
    // Each way for the draws to fall: its chance, and what stands at their places.
    let mut ways: Vec<(f64, Vec<(usize, Op)>)> = vec![(1.0, Vec::new())];
    for (place, node) in term.nodes().into_iter().enumerate() {
        let falls: Vec<(f64, Op)> = match node.op {
            Op::Roll(low, high) => {
                (low..=high).map(|roll| (1.0 / f64::from(high - low + 1), Op::Number(roll.into()))).collect()
            }
            Op::Happens(chance) => vec![(1.0 - chance, Op::Happens(0.0)), (chance, Op::Happens(1.0))],
            _ => continue,
        };
        let with = |(chance, ops): &(f64, Vec<(usize, Op)>), (own, op): &(f64, Op)| {
            (chance * own, [&ops[..], &[(place, *op)]].concat())
        };
        ways = ways.iter().flat_map(|way| falls.iter().map(move |fall| with(way, fall))).collect();
    }
    let (mut nearest, mut chances) = (vec![f64::MAX; samples.len()], vec![0.0; samples.len()]);
    for (chance, ops) in ways {
        ops.into_iter().for_each(|(place, op)| tape.set(place, op));
        for (((own, seen), nearest), all) in
            tape.run(samples).iter().zip(&samples.seen).zip(&mut nearest).zip(&mut chances)
        {
            *all += if (own - seen).abs() <= SAME * samples.grid { chance } else { 0.0 };
            *nearest = if (own - seen).abs() < (*nearest - seen).abs() { *own } else { *nearest };
        }
    }
    (nearest, chances)
}

/// Each row that the term misses, with how many steps of the grid it is off by.
pub(super) fn missed(term: &Term, samples: &Samples) -> Vec<(usize, f64)> {
    let distances = outcomes(term, samples, &mut Tape::default())
        .0
        .into_iter()
        .zip(&samples.seen)
        .map(|(own, seen)| (own - seen).abs() / samples.grid);
    distances.enumerate().filter(|(_, distance)| *distance > SAME).collect()
}

/// The mean logarithm of the errors, in steps of the grid.
pub(super) fn log_error(term: &Term, samples: &Samples) -> f64 {
    let predicted = outcomes(term, samples, &mut Tape::default()).0;
    let size = |(own, seen): (&f64, &f64)| libm::log2(1.0 + ((own - seen).abs() / samples.grid).min(1e15));
    predicted.iter().zip(&samples.seen).map(size).sum::<f64>() / samples.len() as f64
}

impl Bench<'_> {
    pub fn judged(&mut self, term: Term) -> Candidate {
        let Samples { seen, grid, .. } = self.samples;
        let ([misses, sizes], draws) = if term.draws() {
            let (nearest, chances) = outcomes(&term, self.samples, &mut self.tape);
            // A miss has to pay for its draw too, or a narrow roll with many misses would look cheap. It pays the same
            // under any chance of a critical hit, or that chance would be bent to suit the misses.
            let bits =
                |chance: &f64| quick_log2(1.0 / if *chance > 0.0 { *chance } else { CHANCE_OF_A_MISS });
            (count_and_size(&nearest, seen, *grid), chances.iter().map(bits).sum())
        } else {
            (count_and_size(self.tape.evaluate(&term, self.samples), seen, *grid), 0.0)
        };
        self.tape.effort += 6 * seen.len() as u64 + 400 * term.size() as u64;
        let bits = length(&term, self.samples) + placing_bits(misses, seen.len() as f64) + sizes + draws;
        Candidate { term, misses: misses as usize, bits }
    }
}
