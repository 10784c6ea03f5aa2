//! Whether values look random, under a formula that draws nothing for them.

use crate::study::Study;
use engine::schema::{Cell, Kind, Schema};
use indexmap::IndexMap;
use project::check::Listed;

/// Fewer readings that disagree with others may be slips.
const FEWEST_THAT_DISAGREE: u64 = 4;
const FEWEST_TO_SCATTER: usize = 30;
/// Noise differs between neighbours as much as between any two. A smooth error differs by far less.
const ROUGHNESS: f64 = 0.6;

pub struct Randomness {
    pub output: String,
    /// Of the readings that share their inputs with others: how many differ from their commonest value, and how many there are.
    pub disagreeing: Option<[u64; 2]>,
    /// The least and the most of seen over predicted.
    pub ratios: Option<[f64; 2]>,
}

/// `listed` has each reading that misses.
pub(super) fn randomness(
    schema: &Schema,
    study: &Study,
    inputs: &[Vec<Cell>],
    listed: &[Option<Listed>],
    output: usize,
) -> Option<Randomness> {
    let field = &schema.outputs[output].field;
    let seen: Vec<Cell> =
        (0..inputs.len()).map(|reading| study.observed(reading).swap_remove(output).unpadded()).collect();
    let ratio = |reading: usize| {
        let (value, missed) = (
            seen[reading].number()?.to_f64(),
            listed[reading].iter().flat_map(|own| &own.values).find(|own| own.name == field.name),
        );
        let predicted = missed.map_or(Some(value), |own| Some(own.predicted_number()?.to_f64()))?;
        (predicted != 0.0 && field.kind != Kind::Bool).then_some((
            reading,
            value / predicted,
            (value - predicted).abs(),
        ))
    };
    let ratios: Vec<(usize, f64, f64)> = (0..inputs.len()).filter_map(ratio).collect();
    let disagreeing = disagreeing(study, inputs, &seen);
    // An error of 1 or 2 comes from a rounding, which scatters too.
    let scatters = ratios.len() >= FEWEST_TO_SCATTER
        && 2 * ratios.iter().filter(|(.., error)| *error > 2.0).count() > ratios.len()
        && (0..schema.inputs.len()).all(|input| is_rough(&ratios, |reading| &inputs[reading][input]));
    let is_random =
        disagreeing.map_or(scatters, |[some, all]| some >= FEWEST_THAT_DISAGREE && 50 * some >= all);
    let ends = [f64::min, f64::max].map(|end| ratios.iter().map(|(_, ratio, _)| *ratio).reduce(end));
    is_random.then(|| Randomness {
        output: field.name.clone(),
        disagreeing,
        ratios: ends[0].zip(ends[1]).map(Into::into),
    })
}

/// None where too few readings share their inputs to tell.
fn disagreeing(study: &Study, inputs: &[Vec<Cell>], seen: &[Cell]) -> Option<[u64; 2]> {
    let mut groups: IndexMap<Vec<Cell>, IndexMap<&Cell, u64>> = IndexMap::new();
    for (reading, cells) in inputs.iter().enumerate() {
        if seen[reading].code().is_some() && !cells.iter().any(Cell::is_hidden) {
            let counts = groups.entry(cells.iter().map(Cell::folded).collect()).or_default();
            *counts.entry(&seen[reading]).or_default() += study.times(reading);
        }
    }
    let (mut some, mut all, mut repeats) = (0, 0, 0);
    for counts in groups.values() {
        let (total, commonest) = (counts.values().sum::<u64>(), counts.values().max().copied().unwrap_or(0));
        if total > 1 {
            (some, all, repeats) = (some + total - commonest, all + total, repeats + total - 1);
        }
    }
    (some >= FEWEST_THAT_DISAGREE || repeats >= 4 * FEWEST_THAT_DISAGREE).then_some([some, all])
}

/// Von Neumann's ratio, with the readings in the order of one input.
fn is_rough<'a>(ratios: &[(usize, f64, f64)], key: impl Fn(usize) -> &'a Cell) -> bool {
    let mut sorted = ratios.to_vec();
    sorted.sort_by_key(|(reading, ..)| key(*reading));
    let mean = ratios.iter().map(|own| own.1).sum::<f64>() / ratios.len() as f64;
    let spread: f64 = ratios.iter().map(|own| (own.1 - mean).powi(2)).sum();
    let steps: f64 = sorted.windows(2).map(|pair| (pair[0].1 - pair[1].1).powi(2)).sum();
    steps > ROUGHNESS * 2.0 * spread
}
