//! Whether an output looks random, under a formula that draws nothing for it.
//!
//! The best evidence is that readings with the same inputs disagree. Where too few readings share their inputs, an
//! output may still be random if its errors are large and follow no input.

use crate::study::Study;
use engine::schema::{Cell, Field, FieldKind, Schema};
use indexmap::IndexMap;
use project::check::ListedReading;

/// If fewer readings than this disagree with others, or fewer than one in `ONE_IN`, they may be mere mistakes.
const FEWEST_THAT_DISAGREE: u64 = 4;
const ONE_IN: u64 = 50;
/// With this many repeats of earlier inputs, it means something that hardly any disagree.
const ENOUGH_REPEATS: u64 = 16;

/// How many readings it takes to tell whether their errors follow an input.
const FEWEST_TO_SCATTER: usize = 30;
/// An error up to this size may come from a rounding, and such errors scatter too.
const LARGEST_ROUNDING_ERROR: f64 = 2.0;
/// Noise differs between neighbouring readings as much as between any two, which is a roughness of 1. An error that
/// follows an input has far less.
const LEAST_ROUGHNESS: f64 = 0.6;

pub struct Randomness {
    pub output: String,
    /// Among the readings that share their inputs with others, how many differ from the commonest value for those
    /// inputs, and how many there are in all. It is None where too few share their inputs to tell.
    pub disagreeing: Option<[u64; 2]>,
    /// The least and the greatest ratio of the value seen to the prediction.
    pub ratios: Option<[f64; 2]>,
}

/// Counts among the readings that share their inputs with others.
#[derive(Clone, Copy, Default)]
struct Disagreement {
    readings: u64,
    /// How many come after the first with their inputs.
    repeats: u64,
    /// How many differ from the commonest value for their inputs.
    disagreeing: u64,
}

impl Disagreement {
    fn count(study: &Study, inputs: &[Vec<Cell>], seen: &[Cell]) -> Self {
        let mut times_by_inputs: IndexMap<Vec<Cell>, IndexMap<&Cell, u64>> = IndexMap::new();
        for (reading, (cells, value)) in inputs.iter().zip(seen).enumerate() {
            let is_definite = value.code().is_some() && !cells.iter().any(Cell::is_hidden);
            if is_definite {
                let times_by_value =
                    times_by_inputs.entry(cells.iter().map(Cell::folded).collect()).or_default();
                *times_by_value.entry(value).or_default() += study.times(reading);
            }
        }
        let mut counts = Self::default();
        for times_by_value in times_by_inputs.values() {
            let times: u64 = times_by_value.values().sum();
            let commonest = times_by_value.values().max().copied().unwrap_or(0);
            if times > 1 {
                counts.readings += times;
                counts.repeats += times - 1;
                counts.disagreeing += times - commonest;
            }
        }
        counts
    }

    fn is_enough_to_tell(self) -> bool {
        self.disagreeing >= FEWEST_THAT_DISAGREE || self.repeats >= ENOUGH_REPEATS
    }

    fn is_more_than_mistakes(self) -> bool {
        self.disagreeing >= FEWEST_THAT_DISAGREE && ONE_IN * self.disagreeing >= self.readings
    }
}

/// How far one reading's value is from its prediction.
#[derive(Clone, Copy)]
struct Deviation {
    reading: usize,
    /// The value seen divided by the prediction.
    ratio: f64,
    error_size: f64,
}

impl Deviation {
    /// `listed` is None for a reading that is exact. There is no deviation for a flag, nor from a prediction of 0.
    fn of(reading: usize, output: &Field, seen: &Cell, listed: Option<&ListedReading>) -> Option<Self> {
        let seen = seen.number()?.to_f64();
        let listed_value =
            listed.and_then(|listed| listed.values.iter().find(|value| value.name == output.name));
        let predicted = match listed_value {
            Some(value) => value.predicted_number()?.to_f64(),
            None => seen,
        };
        if predicted == 0.0 || output.kind == FieldKind::Bool {
            return None;
        }
        Some(Self { reading, ratio: seen / predicted, error_size: (seen - predicted).abs() })
    }
}

/// Whether the ratios jump about, with the readings in the order of this input. The measure is von Neumann's ratio.
fn is_rough_along(input: usize, inputs: &[Vec<Cell>], deviations: &[Deviation]) -> bool {
    let mut sorted = deviations.to_vec();
    sorted.sort_by_key(|deviation| &inputs[deviation.reading][input]);
    let mean = deviations.iter().map(|deviation| deviation.ratio).sum::<f64>() / deviations.len() as f64;
    let from_the_mean: f64 = deviations.iter().map(|deviation| (deviation.ratio - mean).powi(2)).sum();
    let between_neighbours: f64 = sorted.windows(2).map(|pair| (pair[0].ratio - pair[1].ratio).powi(2)).sum();
    between_neighbours > LEAST_ROUGHNESS * 2.0 * from_the_mean
}

/// Whether most errors are too large to come from a rounding, and they follow no input.
fn errors_scatter(schema: &Schema, inputs: &[Vec<Cell>], deviations: &[Deviation]) -> bool {
    let large_errors =
        deviations.iter().filter(|deviation| deviation.error_size > LARGEST_ROUNDING_ERROR).count();
    deviations.len() >= FEWEST_TO_SCATTER
        && 2 * large_errors > deviations.len()
        && (0..schema.inputs.len()).all(|input| is_rough_along(input, inputs, deviations))
}

/// None unless the output looks random. `inputs` and `listed_if_missed` have an entry for each reading of the study.
pub(super) fn randomness(
    schema: &Schema,
    study: &Study,
    inputs: &[Vec<Cell>],
    listed_if_missed: &[Option<ListedReading>],
    output: usize,
) -> Option<Randomness> {
    let field = &schema.outputs[output].field;
    let readings = 0..inputs.len();
    let seen: Vec<Cell> = readings
        .clone()
        .map(|reading| study.observed(reading).swap_remove(output).without_trailing_zero())
        .collect();
    let deviations: Vec<Deviation> = readings
        .filter_map(|reading| {
            Deviation::of(reading, field, &seen[reading], listed_if_missed[reading].as_ref())
        })
        .collect();
    let counts = Disagreement::count(study, inputs, &seen);
    let looks_random = if counts.is_enough_to_tell() {
        counts.is_more_than_mistakes()
    } else {
        errors_scatter(schema, inputs, &deviations)
    };
    if !looks_random {
        return None;
    }
    let least_ratio = deviations.iter().map(|deviation| deviation.ratio).reduce(f64::min);
    let greatest_ratio = deviations.iter().map(|deviation| deviation.ratio).reduce(f64::max);
    Some(Randomness {
        output: field.name.clone(),
        disagreeing: counts.is_enough_to_tell().then_some([counts.disagreeing, counts.readings]),
        ratios: least_ratio.zip(greatest_ratio).map(|(least, greatest)| [least, greatest]),
    })
}
