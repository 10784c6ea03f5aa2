//! Whether the readings are random. Only readings with the same inputs can show it.

use crate::columns::Samples;
use rustc_hash::FxHashMap;

/// Repeats show randomness if at least this many of them, and over one in four, saw another value.
const FEWEST_CONTRADICTIONS: usize = 5;
const REPEATS_PER_CONTRADICTION: usize = 4;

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
        } else if !often_differ && (repeats >= FEWEST_CONTRADICTIONS || samples.number_columns().len() < 2) {
            Self::Absent
        } else {
            Self::Untested
        }
    }
}
