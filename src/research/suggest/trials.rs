//! The readings that are tried, and the choice of a few of them.

use super::domains::Domains;
use super::sampling::sample_readings;
use crate::neighbours::reading_distance;
use engine::columns::{BATCH_ROWS, Column};
use engine::schema::{Cell, Choices, Schema};
use engine::unknowns::Solution;
use indexmap::IndexSet;
use project::versions::ReadyVersion;
use std::collections::BTreeSet;
use std::ops::Range;

pub(super) struct Trials<'a> {
    domains: &'a Domains<'a>,
    schema: &'a Schema,
    recorded: Vec<Vec<Cell>>,
    readings: Tried,
    /// Whether they are every combination of the inputs.
    pub are_all: bool,
}

enum Tried {
    Combinations(Vec<Choices>),
    Listed(Vec<Vec<Cell>>),
}

impl<'a> Trials<'a> {
    /// Every combination if there are no more than `most`, and otherwise a sample of `sampled`.
    pub fn new(domains: &'a Domains<'a>, recorded: Vec<Vec<Cell>>, most: u64, sampled: usize) -> Self {
        let all = domains.all().filter(|all| Choices::combinations(all) <= most);
        let are_all = all.is_some();
        let readings = match all {
            Some(all) if domains.has_lookups() => {
                let combinations =
                    (0..Choices::combinations(&all)).map(|number| Choices::combination(&all, number));
                let readings: IndexSet<Vec<Cell>> =
                    combinations.filter_map(|reading| domains.with_lookups(reading)).collect();
                Tried::Listed(readings.into_iter().collect())
            }
            Some(all) => Tried::Combinations(all),
            None => Tried::Listed(sample_readings(domains, &recorded, sampled)),
        };
        Self { domains, schema: domains.schema, recorded, readings, are_all }
    }

    pub fn count(&self) -> usize {
        match &self.readings {
            Tried::Combinations(all) => Choices::combinations(all) as usize,
            Tried::Listed(readings) => readings.len(),
        }
    }

    pub fn batch_numbers(&self) -> Range<usize> {
        0..self.count().div_ceil(BATCH_ROWS)
    }

    /// The columns, and how many rows they have.
    pub fn batch(&self, number: usize) -> (Vec<Column>, usize) {
        let rows = number * BATCH_ROWS..self.count().min((number + 1) * BATCH_ROWS);
        let columns = match &self.readings {
            Tried::Combinations(all) => Column::combinations(all, rows.start as u64..rows.end as u64),
            Tried::Listed(readings) => Column::of_readings(&readings[rows.clone()], self.schema.inputs.len()),
        };
        (columns, rows.len())
    }

    /// Up to `most` of the readings, evenly picked and given this key; the likest to those recorded first.
    pub fn with_key(&self, key: &[(usize, Cell)], most: usize) -> Vec<Vec<Cell>> {
        let keyed = |number: usize| {
            let mut reading = match &self.readings {
                Tried::Combinations(all) => Choices::combination(all, number as u64),
                Tried::Listed(readings) => readings[number].clone(),
            };
            key.iter().for_each(|(input, cell)| reading[*input] = cell.clone());
            self.domains.with_lookups(reading)
        };
        let distinct: IndexSet<Vec<Cell>> = (0..self.count()).filter_map(keyed).collect();
        let stride = distinct.len().div_ceil(most.max(1)).max(1);
        let mut readings: Vec<Vec<Cell>> = distinct.into_iter().step_by(stride).collect();
        readings.sort_by_cached_key(|reading| (1e6 * self.strangeness(reading)) as u64);
        readings
    }

    fn strangeness(&self, inputs: &[Cell]) -> f64 {
        let fields = self.schema.inputs.iter().zip(inputs);
        let unusual =
            fields.filter(|(field, cell)| field.when_blank().is_some_and(|blank| blank != **cell)).count();
        let distance =
            self.recorded.iter().map(|recorded| reading_distance(recorded, inputs)).reduce(f64::min);
        distance.unwrap_or(0.0) + 0.05 * unusual as f64
    }

    /// None for a row that meets no goal.
    pub fn prospect<Goal>(
        &self,
        columns: &[Column],
        row: usize,
        goals: Vec<(Goal, f64)>,
    ) -> Option<Prospect<Goal>> {
        if goals.is_empty() {
            return None;
        }
        let inputs: Vec<Cell> = columns.iter().map(|column| column.get(row)).collect();
        Some(Prospect { strangeness: self.strangeness(&inputs), inputs, goals })
    }
}

/// A reading worth recording.
pub(super) struct Prospect<Goal> {
    pub inputs: Vec<Cell>,
    /// The goals that it meets, each with how well.
    pub goals: Vec<(Goal, f64)>,
    /// How far it is from what has been recorded, or with nothing recorded how far from plain.
    strangeness: f64,
}

impl<Goal: Ord> Prospect<Goal> {
    /// Whether it meets a goal that none has met, and how good a choice it is.
    fn worth(&self, met: &BTreeSet<Goal>, chosen: &[Self]) -> (bool, f64) {
        let fresh: f64 =
            self.goals.iter().filter(|(goal, _)| !met.contains(goal)).map(|(_, strength)| strength).sum();
        let repeats =
            chosen.iter().filter(|other| reading_distance(&other.inputs, &self.inputs) < 1.0).count();
        let strength = self.goals.iter().map(|(_, strength)| *strength).fold(0.0, f64::max);
        (fresh > 0.0, (fresh + strength) / (2.0 + self.strangeness + repeats as f64))
    }
}

/// Few readings that meet every goal, and then, up to `least`, others unlike them.
pub(super) fn choose<Goal: Ord + Copy>(
    mut prospects: Vec<Prospect<Goal>>,
    least: usize,
    most: usize,
) -> Vec<Prospect<Goal>> {
    let (mut chosen, mut met) = (Vec::new(), BTreeSet::new());
    while chosen.len() < most {
        let worths = prospects.iter().map(|prospect| prospect.worth(&met, &chosen)).enumerate();
        let best = worths.rev().max_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let Some((index, _)) = best.filter(|(_, (is_fresh, _))| *is_fresh || chosen.len() < least) else {
            break;
        };
        let mut prospect = prospects.remove(index);
        if least == 0 {
            prospect.goals.retain(|(goal, _)| !met.contains(goal));
        }
        met.extend(prospect.goals.iter().map(|(goal, _)| *goal));
        chosen.push(prospect);
    }
    chosen
}

/// A version, with what the recorded readings say of its unknowns.
pub(super) struct Theory<'a> {
    pub version: &'a ReadyVersion,
    pub solution: Solution,
}

impl Theory<'_> {
    /// With its values in the columns of the unknowns, unless the user gave those.
    pub fn filled(&self, columns: &[Column], count: usize) -> Vec<Column> {
        let (mut solved, mut columns) = (self.solution.columns_for(columns, count), columns.to_vec());
        solved.columns.retain(|(input, _)| columns[*input].is_blank(0));
        solved.fill(&mut columns);
        columns
    }
}
