//! Columns that follow from the output, such as its average or the sheet owner's guess at it. They would explain it
//! without saying anything about the game.

use research::columns::{InputColumn, Unfit};
use research::study::Study;
use std::collections::HashMap;

/// A column copies the output if it is this close to it in this share of the readings.
const SHARE_APART: f64 = 0.03;
const SHARE_OF_READINGS: f64 = 0.8;
/// An average may have been rounded to a whole number.
const ROUNDING_OF_A_MEAN: f64 = 0.5;

/// How the column follows from the values seen, if it does.
pub fn copy_of_output(column: &InputColumn, seen: &[f64], study: &Study) -> Option<Unfit> {
    let readings: Vec<usize> =
        (0..seen.len()).filter(|reading| (seen[*reading] + column.values[*reading]).is_finite()).collect();
    let mostly = |holds: &dyn Fn(usize) -> bool| {
        readings.iter().filter(|reading| holds(**reading)).count() as f64
            >= SHARE_OF_READINGS * readings.len() as f64
    };
    if !column.choices.is_empty() || readings.is_empty() {
        return None;
    }

    let row_of = |reading: usize| {
        let (set, batch, row) = study.batch(reading);
        (std::sync::Arc::as_ptr(set), batch.lines[row])
    };
    let mut tries: HashMap<_, Vec<f64>> = HashMap::new();
    readings.iter().for_each(|reading| tries.entry(row_of(*reading)).or_default().push(seen[*reading]));
    let is_mean = |reading: usize| {
        let tries = &tries[&row_of(reading)];
        tries.len() > 1
            && (column.values[reading] - tries.iter().sum::<f64>() / tries.len() as f64).abs()
                <= ROUNDING_OF_A_MEAN
    };
    if mostly(&is_mean) {
        return Some(Unfit::MeanOfTries);
    }
    mostly(&|reading| (column.values[reading] - seen[reading]).abs() <= SHARE_APART * seen[reading].abs())
        .then_some(Unfit::CopyOfOutput)
}
