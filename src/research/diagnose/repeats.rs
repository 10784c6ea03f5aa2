//! Readings with the same inputs.

use crate::study::Study;
use engine::base::problem::Place;
use engine::grade::Target;
use engine::number::Model;
use engine::schema::{Cell, Schema};
use indexmap::IndexMap;

/// A reading, with what it saw of the outputs that are in dispute.
pub type Claim = (Place, Vec<(String, Cell)>);

#[derive(Default)]
pub struct Repeats {
    pub duplicates: Vec<Vec<Place>>,
    /// Readings with the same inputs that saw different things.
    pub contradictions: Vec<Vec<Claim>>,
}

/// Whether no one value could be all of these.
fn conflict<'a>(seen: impl Iterator<Item = &'a Cell>) -> bool {
    let ends = seen.filter_map(|cell| Target::new(cell, Model::Exact)).map(|target| target.as_floats());
    let [low, high] = ends.fold([f64::MIN, f64::MAX], |[low, high], own| [low.max(own[0]), high.min(own[1])]);
    low > high
}

impl Repeats {
    pub(super) fn find(schema: &Schema, study: &Study, inputs: &[Vec<Cell>], has_draws: bool) -> Self {
        let mut groups: IndexMap<Vec<Cell>, Vec<usize>> = IndexMap::new();
        for (reading, cells) in inputs.iter().enumerate() {
            groups.entry(cells.iter().map(Cell::folded).collect()).or_default().push(reading);
        }
        let mut repeats = Self::default();
        for (cells, readings) in groups.iter().filter(|(_, readings)| readings.len() > 1) {
            let mut by_seen: IndexMap<Vec<Cell>, Vec<Place>> = IndexMap::new();
            for reading in readings {
                let seen: Vec<Cell> = study.observed(*reading).into_iter().map(Cell::unpadded).collect();
                by_seen.entry(seen).or_default().push(study.place(*reading));
            }
            let outputs = schema.output_names().enumerate();
            let disputed: Vec<(usize, &str)> =
                outputs.filter(|(output, _)| conflict(by_seen.keys().map(|seen| &seen[*output]))).collect();
            // Where something is drawn or hidden, the same inputs may well give different values.
            if !disputed.is_empty() && !has_draws && !cells.iter().any(Cell::is_hidden) {
                let values = |seen: &[Cell]| {
                    disputed
                        .iter()
                        .map(|(output, name)| ((*name).to_owned(), seen[*output].clone()))
                        .collect()
                };
                repeats
                    .contradictions
                    .push(by_seen.iter().map(|(seen, places)| (places[0].clone(), values(seen))).collect());
            }
            repeats.duplicates.extend(by_seen.into_values().filter(|places| places.len() > 1));
        }
        repeats
    }
}
