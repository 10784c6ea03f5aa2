//! Readings that have the same inputs, and so are either duplicates or may contradict each other.

use crate::study::Study;
use engine::base::problem::Place;
use engine::grade::Target;
use engine::number::NumberModel;
use engine::schema::{Cell, Schema};
use indexmap::IndexMap;

/// The place of a reading, and the name and value of each output on which other readings contradict it.
pub type Claim = (Place, Vec<(String, Cell)>);

#[derive(Default)]
pub struct Repeats {
    /// Groups of readings that have the same inputs and saw the same values.
    pub duplicates: Vec<Vec<Place>>,
    /// Groups of readings that have the same inputs but saw values that cannot all be right.
    pub contradictions: Vec<Vec<Claim>>,
}

/// The places of some readings, by the values that they saw of all the outputs.
type PlacesByValuesSeen = IndexMap<Vec<Cell>, Vec<Place>>;

impl Repeats {
    /// `inputs` has an entry for each reading of the study.
    pub(super) fn find(schema: &Schema, study: &Study, inputs: &[Vec<Cell>], has_draws: bool) -> Self {
        let mut readings_by_inputs: IndexMap<Vec<Cell>, Vec<usize>> = IndexMap::new();
        for (reading, cells) in inputs.iter().enumerate() {
            readings_by_inputs.entry(cells.iter().map(Cell::folded).collect()).or_default().push(reading);
        }
        let mut repeats = Self::default();
        for (shared_inputs, readings) in readings_by_inputs.iter().filter(|(_, readings)| readings.len() > 1)
        {
            let mut places = PlacesByValuesSeen::new();
            for reading in readings {
                let seen = study.observed(*reading).into_iter().map(Cell::without_trailing_zero).collect();
                places.entry(seen).or_default().push(study.place(*reading));
            }
            // Where something is drawn or hidden, the same inputs may well give different values.
            if !has_draws && !shared_inputs.iter().any(Cell::is_hidden) {
                repeats.contradictions.extend(contradiction(schema, &places));
            }
            repeats.duplicates.extend(places.into_values().filter(|places| places.len() > 1));
        }
        repeats
    }
}

/// Whether no one value fits all of these. A value seen may be a bound or a range, so values that differ may agree.
fn are_in_conflict<'a>(seen: impl Iterator<Item = &'a Cell>) -> bool {
    let mut highest_low = f64::MIN;
    let mut lowest_high = f64::MAX;
    for target in seen.filter_map(|cell| Target::new(cell, NumberModel::Exact)) {
        let [low, high] = target.as_floats();
        highest_low = highest_low.max(low);
        lowest_high = lowest_high.min(high);
    }
    highest_low > lowest_high
}

/// The first reading of each kind, if they are in conflict over some output.
fn contradiction(schema: &Schema, places: &PlacesByValuesSeen) -> Option<Vec<Claim>> {
    let outputs = schema.output_names().enumerate();
    let disputed: Vec<(usize, &str)> =
        outputs.filter(|(output, _)| are_in_conflict(places.keys().map(|seen| &seen[*output]))).collect();
    if disputed.is_empty() {
        return None;
    }
    let mut readings = Vec::new();
    for (seen, places) in places {
        let values = disputed.iter().map(|(output, name)| ((*name).to_owned(), seen[*output].clone()));
        readings.push((places[0].clone(), values.collect()));
    }
    Some(readings)
}
