//! Other formulas that fit the readings as well as the best, and a reading that would tell them from it.

use super::exactness::{Candidate, outcomes};
use super::samples::{Column, Samples, distinct, is_whole};
use super::tape::Tape;
use super::term::Term;
use engine::base::seeded::Seeded;

const RIVALS: usize = 3;
/// A rival may be this many bits longer than the best: more where the readings are few.
const LONGER: [f64; 2] = [7.0, 14.0];
const FEW_READINGS: usize = 20;
const PROBES: usize = 3000;

#[derive(Clone, Debug, Default)]
pub struct Rivals {
    pub terms: Vec<Term>,
    /// A value for each column, on which as many of them differ as can.
    pub reading: Vec<f64>,
}

/// Readings that nobody has made, within the span of those that have been.
fn probes(samples: &Samples) -> Samples {
    let mut random = Seeded::new(0);
    let column = |column: &Column| {
        let values = distinct(&column.values);
        let step = values.iter().fold(0.0, |step, value| common_step(step, value - values[0]));
        let steps = if values.iter().all(|value| is_whole(*value)) && step > 0.0 {
            (values[values.len() - 1] - values[0]) / step
        } else {
            0.0
        };
        let value = |_| {
            if steps >= 1.0 {
                values[0] + step * random.u64(..=steps as u64) as f64
            } else {
                values[random.index(values.len())]
            }
        };
        Column { values: (0..PROBES).map(value).collect(), ..*column }
    };
    Samples {
        columns: samples.columns.iter().map(column).collect(),
        seen: vec![0.0; PROBES],
        grid: samples.grid,
    }
}

fn common_step(first: f64, second: f64) -> f64 {
    if second < 0.5 { first } else { common_step(second, first % second) }
}

/// `others` are in order of their bits.
pub(super) fn rivals(best: &Candidate, others: &[Candidate], samples: &Samples) -> Rivals {
    let (probes, tape) = (probes(samples), &mut Tape::default());
    let mut predictions = |term: &Term| outcomes(term, &probes, tape).0;
    let differ = |a: f64, b: f64| (a - b).abs() > 1e-4 * samples.grid && a.abs().max(b.abs()) < 1e30;
    let (mut all, mut terms) = (vec![predictions(&best.term)], Vec::new());
    for other in others
        .iter()
        .filter(|other| {
            other.misses <= best.misses
                && other.bits <= best.bits + LONGER[usize::from(samples.len() < FEW_READINGS)]
        })
        .take(200)
    {
        // A part of the author's formula follows from the inputs, and so cannot be probed apart from them.
        if [best, other]
            .iter()
            .flat_map(|own| own.term.columns())
            .any(|column| !samples.columns[column].is_offered)
        {
            continue;
        }
        let own = predictions(&other.term);
        if terms.len() < RIVALS && all.iter().all(|known| known.iter().zip(&own).any(|(a, b)| differ(*a, *b)))
        {
            all.push(own);
            terms.push(other.term.clone());
        }
    }
    let pairs_told_apart = |row: &usize| {
        all.iter()
            .enumerate()
            .map(|(index, own)| {
                all[index..].iter().filter(|other| differ(own[*row], other[*row])).count()
                    * if index == 0 { 10 } else { 1 }
            })
            .sum::<usize>()
    };
    let row = (0..PROBES).rev().max_by_key(pairs_told_apart).unwrap_or(0);
    Rivals { terms, reading: probes.columns.iter().map(|column| column.values[row]).collect() }
}
