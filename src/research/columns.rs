//! A study's inputs as columns of doubles, for the searches that work on those.

use super::study::Study;
use engine::base::names::fold_text;
use engine::schema::{Cell, Field, Kind, Schema};
use indexmap::IndexMap;

/// A column with a larger share of blank or hidden cells is set aside; otherwise those readings are.
const MOST_BLANKS: f64 = 0.2;
/// Text with more different values than this is names, and no choice.
const MOST_CHOICES: usize = 24;

/// Why an input cannot be searched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfit {
    NeverVaries,
    OftenBlank,
    TooManyValues,
    List,
}

pub struct InputColumn {
    pub input: usize,
    /// For each reading, its number or the index of its choice; NaN where it has none.
    pub values: Vec<f64>,
    /// Empty for a number.
    pub choices: Vec<Cell>,
}

fn float(cell: &Cell) -> f64 {
    cell.number().map_or(f64::NAN, |number| number.to_f64())
}

fn column(input: usize, field: &Field, cells: Vec<Cell>) -> Result<InputColumn, Unfit> {
    let mut texts: IndexMap<String, Cell> = IndexMap::new();
    let mut value = |cell: &Cell| match cell {
        Cell::Text(text) => {
            let entry = texts.entry(fold_text(text));
            let index = entry.index();
            entry.or_insert_with(|| cell.clone());
            index as f64
        }
        other => float(other),
    };
    let values: Vec<f64> = cells.iter().map(&mut value).collect();
    let given: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    match field.kind {
        Kind::List(_) => Err(Unfit::List),
        _ if (given.len() as f64) < (1.0 - MOST_BLANKS) * values.len() as f64 => Err(Unfit::OftenBlank),
        _ if given.iter().all(|value| *value == given[0]) => Err(Unfit::NeverVaries),
        _ if texts.len() > MOST_CHOICES.min(given.len() / 2) => Err(Unfit::TooManyValues),
        Kind::Bool => Ok(InputColumn { input, values, choices: vec![Cell::Bool(false), Cell::Bool(true)] }),
        _ => Ok(InputColumn { input, values, choices: texts.into_values().collect() }),
    }
}

/// One for each input.
pub fn input_columns(schema: &Schema, study: &Study) -> Vec<Result<InputColumn, Unfit>> {
    let rows: Vec<Vec<Cell>> = (0..study.readings.len()).map(|reading| study.inputs(reading)).collect();
    let each = |(input, field)| column(input, field, rows.iter().map(|row| row[input].clone()).collect());
    schema.inputs.iter().enumerate().map(each).collect()
}

/// For each reading; NaN where it is blank or only a bound.
pub fn values_seen(study: &Study, output: usize) -> Vec<f64> {
    study
        .readings
        .iter()
        .map(|(batch, row)| float(&study.batches[*batch].1.observed()[output].get(*row)))
        .collect()
}
