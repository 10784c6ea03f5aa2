//! Whether the readings are random. Only readings with the same inputs can show it.

use crate::columns::Samples;
use crate::math::distinct;
use research::median;
use rustc_hash::FxHashMap;

/// Repeats show randomness if at least this many of them, and over one in four, saw another value.
const FEWEST_CONTRADICTIONS: usize = 5;
const REPEATS_PER_CONTRADICTION: usize = 4;
const STEP_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Randomness {
    /// The same inputs gave different values more often than mistakes would explain.
    Shown,
    /// The same inputs gave the same value. Or the readings are a table with a row for each level, whose values a
    /// designer may have typed.
    Absent,
    /// Too few readings have the same inputs.
    Untested,
}

impl Randomness {
    pub fn of(samples: &Samples) -> Self {
        let mut last_seen = FxHashMap::default();
        let mut repeats = 0;
        let mut contradictions = 0;
        for (row, seen) in samples.seen.iter().enumerate() {
            if let Some(earlier) = last_seen.insert(samples.inputs_as_bits(row), seen) {
                repeats += 1;
                contradictions += usize::from(earlier != seen);
            }
        }
        let often_differ = REPEATS_PER_CONTRADICTION * contradictions > repeats;
        if often_differ && contradictions >= FEWEST_CONTRADICTIONS {
            Self::Shown
        } else if !often_differ && (repeats >= FEWEST_CONTRADICTIONS || is_table_of_levels(samples)) {
            Self::Absent
        } else {
            Self::Untested
        }
    }
}

/// Whether the only input is a number, most of whose values follow each other in even steps.
fn is_table_of_levels(samples: &Samples) -> bool {
    let [level] = samples.number_columns()[..] else { return false };
    let steps: Vec<f64> =
        distinct(&samples.columns[level].values).windows(2).map(|pair| pair[1] - pair[0]).collect();
    let usual = median(&steps);
    let even = steps.iter().filter(|step| (**step / usual - 1.0).abs() < STEP_TOLERANCE).count();
    samples.choices_and_names().is_empty() && 2 * even > steps.len()
}
