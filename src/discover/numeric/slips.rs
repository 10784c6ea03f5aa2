//! Whether a formula's misses may be slips in the readings, or are a rule that it lacks.

use super::exactness::missed;
use super::features::axes;
use super::samples::Samples;
use super::tape::Tape;
use super::term::Term;
use research::quantile;

/// At most this share of the readings may be given up.
pub const MOST_SLIPS: f64 = 0.06;
/// Misses lie together if luck would put them so close less often than this.
const LUCK: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misses {
    /// None, or few and scattered.
    Slips,
    /// As that, but mostly off by one, as a wrong rounding leaves them.
    NearSlips,
    /// They lie together, along this column if it is one.
    Together(Option<usize>),
    TooMany,
}

impl Misses {
    pub fn may_be_slips(self) -> bool {
        matches!(self, Self::Slips | Self::NearSlips)
    }
}

/// The chance that some stretch of these values holds as many of the misses as one does, by a union bound.
fn luck_of_closeness(values: &[f64], misses: &[usize]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let mut missed: Vec<f64> = misses.iter().map(|row| values[*row]).collect();
    missed.sort_by(f64::total_cmp);
    let (count, mut least) = (missed.len(), 1.0_f64);
    for (first, last) in (0..count).flat_map(|first| (first + 1..count).map(move |last| (first, last))) {
        let rows = sorted.partition_point(|value| *value <= missed[last])
            - sorted.partition_point(|value| *value < missed[first]);
        let is_at_an_end = missed[first] == sorted[0] || missed[last] == sorted[sorted.len() - 1];
        // The hypergeometric chance that so many of the misses fall among so few rows, times the places for those.
        let all_inside: f64 = (0..=last - first)
            .map(|taken| {
                (count - taken) as f64 / (taken + 1) as f64 * (rows - taken) as f64
                    / (values.len() - taken) as f64
            })
            .product();
        least =
            least.min(all_inside * if is_at_an_end { 2.0 } else { 2.0 * values.len() as f64 / rows as f64 });
    }
    least
}

pub fn misses_of(term: &Term, samples: &Samples) -> Misses {
    misses_among(&missed(term, samples), samples)
}

/// Each miss is a row, and how many steps of the grid it is off by.
pub fn misses_among(missed: &[(usize, f64)], samples: &Samples) -> Misses {
    // Where most values are the same, as under a cap, the others are what there is to explain.
    let commonest = quantile(&samples.seen, 0.5);
    let telling = samples.seen.iter().filter(|seen| **seen != commonest).count();
    if missed.len() as f64 > (MOST_SLIPS * samples.len() as f64).min(0.25 * telling as f64) {
        return Misses::TooMany;
    }
    let (rows, tape) =
        (missed.iter().map(|(row, _)| *row).take(200).collect::<Vec<_>>(), &mut Tape::default());
    let choices = samples.choices().into_iter().map(|(column, _)| super::term::input(column));
    let axes: Vec<Term> = axes(samples).into_iter().chain(choices).collect();
    for axis in &axes {
        if luck_of_closeness(tape.evaluate(axis, samples), &rows) * (axes.len() as f64) < LUCK {
            return Misses::Together(axis.parts.is_empty().then(|| axis.columns()[0]));
        }
    }
    let near = missed.iter().filter(|(_, distance)| *distance < 1.5).count();
    if near > 0 && 3 * near >= missed.len() { Misses::NearSlips } else { Misses::Slips }
}
