//! The numbers that the search works on.

use super::derived::Derivation;
use crate::math::{distinct, is_nearly_whole};
use std::sync::Arc;

/// At least this share of the values seen lie on their grid. The others may be mistakes.
const SHARE_ON_THE_GRID: f64 = 0.9;
const MOST_DECIMAL_PLACES: i32 = 9;
const FINEST_GRID: f64 = 1e-9;
/// The grid may be one of these multiples of the last decimal place, as where prices go in fives.
const COARSE_MULTIPLES: [f64; 7] = [1000.0, 500.0, 100.0, 50.0, 25.0, 10.0, 5.0];
/// Fewer different values than this could all be such multiples by luck.
const FEWEST_VALUES_FOR_A_COARSE_GRID: usize = 8;
/// A choice with more values than this is a column of names. It gets a table, and the search for shapes does not see it.
const MOST_CHOICES: usize = 24;

#[derive(Clone, Debug)]
pub struct Column {
    /// The number in each row, or for a choice the index of its value.
    pub values: Vec<f64>,
    /// How many values a choice or a flag has. None for a number.
    pub choice_count: Option<usize>,
    /// Whether the search may bring it into a formula. Otherwise it only stands for a part of the author's.
    pub is_offered: bool,
    /// Whether it is a number's second column, in which each value is a choice.
    pub repeats_a_number: bool,
    /// How it is worked out, if the search added it.
    pub derivation: Option<Arc<Derivation>>,
    /// What it takes to tell that derivation.
    pub bits: f64,
}

impl Column {
    pub fn new(values: Vec<f64>, choice_count: Option<usize>) -> Self {
        Self { values, choice_count, is_offered: true, repeats_a_number: false, derivation: None, bits: 0.0 }
    }

    pub fn with_values(&self, values: Vec<f64>) -> Self {
        Self { values, derivation: self.derivation.clone(), ..*self }
    }
}

/// The inputs and one output of some readings, with a row for each reading.
#[derive(Clone, Debug)]
pub struct Samples {
    pub columns: Vec<Column>,
    pub seen: Vec<f64>,
    /// The step that the values seen are multiples of, such as 1 or 0.01.
    pub grid: f64,
}

impl Samples {
    /// Samples that have no columns yet.
    pub fn new(seen: Vec<f64>) -> Self {
        Self { columns: Vec::new(), grid: grid_of(&seen), seen }
    }

    pub fn len(&self) -> usize {
        self.seen.len()
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let selected = |values: &[f64]| rows.iter().map(|row| values[*row]).collect();
        let columns = self.columns.iter().map(|column| column.with_values(selected(&column.values)));
        Self { columns: columns.collect(), seen: selected(&self.seen), grid: self.grid }
    }

    pub fn filtered(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let rows: Vec<usize> = (0..self.len()).filter(|row| is_kept(*row)).collect();
        self.select(&rows)
    }

    /// The same, with this column after the others.
    pub fn with_column(&self, column: Column) -> Self {
        let mut samples = self.clone();
        samples.columns.push(column);
        samples
    }

    /// The same, but the search may not use these columns.
    pub fn hiding(&self, columns: &[usize]) -> Self {
        let mut samples = self.clone();
        columns.iter().for_each(|column| samples.columns[*column].is_offered = false);
        samples
    }

    pub fn first_rows(&self, most: usize) -> Self {
        let rows: Vec<usize> = (0..self.len().min(most)).collect();
        self.select(&rows)
    }

    /// The same inputs and grid, with other values seen.
    pub fn with_seen(&self, seen: Vec<f64>) -> Self {
        Self { columns: self.columns.clone(), seen, grid: self.grid }
    }

    /// A row's inputs in a form that can be the key of a map.
    pub fn inputs_as_bits(&self, row: usize) -> Vec<u64> {
        self.columns.iter().map(|column| column.values[row].to_bits()).collect()
    }

    pub fn is_whole_column(&self, column: usize) -> bool {
        self.columns[column].values.iter().all(|value| value.fract() == 0.0)
    }

    fn usable_columns(&self) -> impl Iterator<Item = (usize, &Column)> {
        let varies = |column: &Column| column.values.iter().any(|value| *value != column.values[0]);
        self.columns.iter().enumerate().filter(move |(_, column)| column.is_offered && varies(column))
    }

    /// The columns of numbers that the search may use.
    pub fn number_columns(&self) -> Vec<usize> {
        self.usable_columns()
            .filter(|(_, column)| column.choice_count.is_none())
            .map(|(index, _)| index)
            .collect()
    }

    /// The columns of choices that the search may use, each with how many values it has.
    pub fn choice_columns(&self) -> Vec<(usize, usize)> {
        self.choices_and_names().into_iter().filter(|(_, count)| *count <= MOST_CHOICES).collect()
    }

    /// The same, with the columns of names too.
    pub fn choices_and_names(&self) -> Vec<(usize, usize)> {
        self.usable_columns().filter_map(|(index, column)| Some((index, column.choice_count?))).collect()
    }
}

/// The last decimal place that the values use, or a plain multiple of it that too many of them share for luck.
fn grid_of(seen: &[f64]) -> f64 {
    let different_values = distinct(seen);
    let is_grid_of = |grid: f64, values: &[f64]| {
        let on_grid = values.iter().filter(|value| is_nearly_whole(*value / grid)).count();
        on_grid as f64 >= SHARE_ON_THE_GRID * values.len() as f64
    };
    let is_grid = |grid: &f64| is_grid_of(*grid, seen) && is_grid_of(*grid, &different_values);
    let mut places = (0..=MOST_DECIMAL_PLACES).map(|places| 10_f64.powi(-places));
    let last_place = places.find(is_grid).unwrap_or(FINEST_GRID);
    if different_values.len() < FEWEST_VALUES_FOR_A_COARSE_GRID {
        return last_place;
    }
    COARSE_MULTIPLES.into_iter().map(|multiple| multiple * last_place).find(is_grid).unwrap_or(last_place)
}

#[cfg(test)]
impl Samples {
    /// A row for each level from 1 to `last`.
    pub fn of_levels(last: i32, seen: impl Fn(f64) -> f64) -> Self {
        let levels: Vec<f64> = (1..=last).map(f64::from).collect();
        Self::new(levels.iter().copied().map(seen).collect()).with_column(Column::new(levels, None))
    }

    /// Rows with a whole number from 20 to 400 in the first column, and a choice among `count` in the second.
    pub fn of_stat_and_choice(rows: usize, count: usize, seen: impl Fn(f64, usize) -> f64) -> Self {
        let stats: Vec<f64> = (0..rows).map(|row| (20 + (row * row * 31 + row * 97) % 381) as f64).collect();
        let choices = (0..rows).map(|row| (row % count) as f64).collect();
        Self::new((0..rows).map(|row| seen(stats[row], row % count)).collect())
            .with_column(Column::new(stats, None))
            .with_column(Column::new(choices, Some(count)))
    }
}
