//! The made-up readings among which `suggest` looks for useful ones.

use super::choosing::UsefulReading;
use super::domains::Domains;
use super::sampling::sample_readings;
use crate::neighbours::reading_distance;
use engine::columns::{BATCH_ROWS, Column};
use engine::schema::{Cell, Choices};
use indexmap::IndexSet;
use std::ops::Range;

/// Each input that differs from its default makes a reading this much less familiar. It is small, and so mostly
/// breaks ties.
const UNFAMILIARITY_PER_CHANGED_DEFAULT: f64 = 0.05;
/// Readings are sorted by their unfamiliarity in millionths, since a float cannot be a key.
const MILLIONTHS: f64 = 1e6;

/// How many candidates to make.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// Every combination of the inputs' values is tried if there are at most this many.
    pub most_combinations: u64,
    /// Otherwise a sample of this size is.
    pub sample_size: usize,
}

pub(super) struct Candidates<'a> {
    domains: &'a Domains<'a>,
    /// The inputs of some of the recorded readings.
    recorded: &'a [Vec<Cell>],
    readings: Readings,
    pub are_all_combinations: bool,
}

enum Readings {
    /// Every combination of these values, one for each input. They are not written out.
    Combinations(Vec<Choices>),
    Listed(Vec<Vec<Cell>>),
}

impl<'a> Candidates<'a> {
    pub fn new(domains: &'a Domains<'a>, recorded: &'a [Vec<Cell>], budget: Budget) -> Self {
        let values = domains
            .listed_values()
            .filter(|values| Choices::combinations(values) <= budget.most_combinations);
        let are_all_combinations = values.is_some();
        let readings = match values {
            Some(values) if domains.has_lookups() => {
                let combinations =
                    (0..Choices::combinations(&values)).map(|index| Choices::combination(&values, index));
                let distinct: IndexSet<Vec<Cell>> =
                    combinations.filter_map(|reading| domains.with_lookups(reading)).collect();
                Readings::Listed(distinct.into_iter().collect())
            }
            Some(values) => Readings::Combinations(values),
            None => Readings::Listed(sample_readings(domains, recorded, budget.sample_size)),
        };
        Self { domains, recorded, readings, are_all_combinations }
    }

    pub fn count(&self) -> usize {
        match &self.readings {
            Readings::Combinations(values) => Choices::combinations(values) as usize,
            Readings::Listed(readings) => readings.len(),
        }
    }

    pub fn batch_numbers(&self) -> Range<usize> {
        0..self.count().div_ceil(BATCH_ROWS)
    }

    /// A column for each input, and how many rows the columns have.
    pub fn batch(&self, number: usize) -> (Vec<Column>, usize) {
        let start = number * BATCH_ROWS;
        let end = self.count().min(start + BATCH_ROWS);
        let columns = match &self.readings {
            Readings::Combinations(values) => Column::combinations(values, start as u64..end as u64),
            Readings::Listed(readings) => {
                Column::of_readings(&readings[start..end], self.domains.schema.inputs.len())
            }
        };
        (columns, end - start)
    }

    fn nth(&self, index: usize) -> Vec<Cell> {
        match &self.readings {
            Readings::Combinations(values) => Choices::combination(values, index as u64),
            Readings::Listed(readings) => readings[index].clone(),
        }
    }

    /// Up to `most` evenly spread candidates, each with these values for these inputs. The most familiar come first.
    pub fn with_values(&self, values: &[(usize, Cell)], most: usize) -> Vec<Vec<Cell>> {
        let mut distinct: IndexSet<Vec<Cell>> = IndexSet::new();
        for index in 0..self.count() {
            let mut reading = self.nth(index);
            for (input, value) in values {
                reading[*input] = value.clone();
            }
            distinct.extend(self.domains.with_lookups(reading));
        }
        let stride = distinct.len().div_ceil(most.max(1)).max(1);
        let mut readings: Vec<Vec<Cell>> = distinct.into_iter().step_by(stride).collect();
        readings.sort_by_cached_key(|reading| (MILLIONTHS * self.unfamiliarity(reading)) as u64);
        readings
    }

    /// How far the inputs are from the nearest recorded reading, and from their defaults.
    fn unfamiliarity(&self, inputs: &[Cell]) -> f64 {
        let fields = self.domains.schema.inputs.iter().zip(inputs);
        let changed_defaults = fields
            .filter(|(field, cell)| field.value_when_blank().is_some_and(|default| default != **cell))
            .count();
        let distances = self.recorded.iter().map(|recorded| reading_distance(recorded, inputs));
        distances.reduce(f64::min).unwrap_or(0.0)
            + UNFAMILIARITY_PER_CHANGED_DEFAULT * changed_defaults as f64
    }

    /// The candidate in this row of a batch, with the goals that it meets. None if it meets none.
    pub fn if_useful<Goal>(
        &self,
        columns: &[Column],
        row: usize,
        goals: Vec<(Goal, f64)>,
    ) -> Option<UsefulReading<Goal>> {
        if goals.is_empty() {
            return None;
        }
        let inputs: Vec<Cell> = columns.iter().map(|column| column.get(row)).collect();
        Some(UsefulReading { unfamiliarity: self.unfamiliarity(&inputs), inputs, goals })
    }
}
