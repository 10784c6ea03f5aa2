//! What a formula predicts for one set of inputs, as JSON.

use super::values::{CellJson, Float, Object};
use crate::phrases::predictions;
use engine::schema::Field;
use project::calculator::{Possible, Prediction};
use serde::Serialize;

/// Each field is an object by the name of the output. All but the first leave out the outputs that have none.
#[derive(Serialize)]
pub struct OutputsJson {
    outputs: Object<CellJson>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    errors: Object<String>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    chances: Object<Vec<ChanceJson>>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    means: Object<Float>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    fractions: Object<String>,
}

#[derive(Serialize)]
struct ChanceJson {
    value: CellJson,
    chance: Float,
}

impl OutputsJson {
    pub fn new(fields: &[&Field], outputs: &[Possible]) -> Self {
        Self {
            outputs: by_name(fields, outputs, |possible| Some(CellJson(predictions::as_cell(possible)))),
            errors: by_name(fields, outputs, |possible| Some(possible.as_ref().err()?.to_string())),
            chances: by_name(fields, outputs, |possible| chances(possible.as_ref().ok()?)),
            means: by_name(fields, outputs, |possible| possible.as_ref().ok()?.mean().map(Float)),
            fractions: by_name(fields, outputs, |possible| predictions::fraction(possible.as_ref().ok()?)),
        }
    }
}

fn by_name<T>(fields: &[&Field], outputs: &[Possible], member: impl Fn(&Possible) -> Option<T>) -> Object<T> {
    fields
        .iter()
        .zip(outputs)
        .filter_map(|(field, possible)| Some((&field.name, member(possible)?)))
        .collect()
}

fn chances(prediction: &Prediction) -> Option<Vec<ChanceJson>> {
    let chances = prediction.chances.as_ref()?;
    let pairs = predictions::value_cells(prediction).into_iter().zip(chances);
    Some(pairs.map(|(value, chance)| ChanceJson { value: CellJson(value), chance: Float(*chance) }).collect())
}
