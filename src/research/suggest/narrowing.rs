//! Finds readings that narrow down what a group's unknowns can be.
//!
//! The recorded readings leave each group some *combinations* of values for its unknowns. A new reading rules out the
//! combinations under which it could not have seen what it does. So the best reading is the one on which they differ most.

use super::candidates::Candidates;
use super::solved_version::SolvedVersion;
use engine::base::problem::Problem;
use engine::base::seeded::Seeded;
use engine::columns::Column;
use engine::number::Number;
use engine::schema::{Cell, Choices, Schema};
use engine::unknowns::Group;
use project::calculator::{Assignments, Possible, Predictor};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// If a group has more combinations than this, a sample of this many stands for them all.
const MOST_COMBINATIONS_TRIED: u64 = 256;
/// About this many predictions are made for each group, and fewer if the formula draws, since that is slower.
const PREDICTIONS_PER_GROUP: usize = 200_000;
const PREDICTIONS_PER_GROUP_WITH_DRAWS: usize = 20_000;
/// A reading that rules out a smaller share of the combinations than this does so only by the error of floats.
const LEAST_SHARE_RULED_OUT: f64 = 1e-9;

/// What a reading would tell about one group's unknowns.
pub struct Narrowing {
    pub group: Group,
    /// How many of the group's combinations would be left, on average.
    pub combinations_left: f64,
    /// For each output, every value that some combination predicts.
    pub values: Vec<Vec<Number>>,
    /// The reading may be in other groups too. These are their unsettled unknowns, with the values assumed for them.
    pub assumed: Vec<(String, Cell)>,
}

pub(super) struct NarrowingReading {
    pub inputs: Vec<Cell>,
    pub narrowing: Narrowing,
}

#[derive(Default)]
pub(super) struct NarrowingResults {
    pub readings: Vec<NarrowingReading>,
    /// The groups that no candidate narrows.
    pub unnarrowed: Vec<Group>,
}

/// The values that an output may have. There are none if it has no answer.
fn possible_values(possible: &Possible) -> &[Number] {
    possible.as_ref().map_or(&[], |prediction| &prediction.values)
}

/// Something that a player may see: the value of one output, or those of all outputs together.
type Outcome<'a> = Vec<&'a Number>;

/// The share of the combinations that one reading leaves, on average. `predictions` are by combination, and then by
/// output. Where an output is drawn, the outputs are not taken together, and only the most telling one counts.
fn share_left(predictions: &[Vec<Possible>]) -> f64 {
    let is_certain = predictions.iter().flatten().all(|possible| possible_values(possible).len() <= 1);
    if is_certain {
        let outputs_together =
            predictions.iter().map(|outputs| vec![outputs.iter().flat_map(possible_values).collect()]);
        return share_left_by_outcomes(outputs_together.collect());
    }
    let share_left_by_output = |output: usize| {
        let each_value = predictions
            .iter()
            .map(|outputs| possible_values(&outputs[output]).iter().map(|value| vec![value]).collect());
        share_left_by_outcomes(each_value.collect())
    };
    (0..predictions[0].len()).map(share_left_by_output).fold(1.0, f64::min)
}

/// Each combination is taken to be as likely as another, and so is each of the outcomes that it allows.
fn share_left_by_outcomes(outcomes_by_combination: Vec<Vec<Outcome>>) -> f64 {
    let combinations = outcomes_by_combination.len();
    let mut combinations_allowing: HashMap<&Outcome, u64> = HashMap::new();
    for outcome in outcomes_by_combination.iter().flatten() {
        *combinations_allowing.entry(outcome).or_default() += 1;
    }
    // How many combinations are left on average, if the true one is the one with these outcomes.
    let left_under = |outcomes: &Vec<Outcome>| {
        if outcomes.is_empty() {
            return combinations as f64;
        }
        outcomes.iter().map(|outcome| combinations_allowing[outcome]).sum::<u64>() as f64
            / outcomes.len() as f64
    };
    outcomes_by_combination.iter().map(left_under).sum::<f64>() / (combinations * combinations) as f64
}

pub(super) struct Narrower<'a> {
    pub solved: &'a SolvedVersion<'a>,
    pub schema: &'a Arc<Schema>,
    pub assignments: &'a Assignments,
}

impl Narrower<'_> {
    /// Looks for the best reading for each of the `limit` groups that have the most combinations.
    pub fn narrow(&self, candidates: &Candidates, limit: usize) -> Result<NarrowingResults, Problem> {
        let new_groups = self.new_groups_asked_for(limit);
        let mut groups: Vec<&Group> = self.solved.solution.groups.iter().chain(&new_groups).collect();
        groups.retain(|group| group.combinations() > 1 && self.is_asked_for(group));
        groups.sort_by_key(|group| Reverse(group.combinations()));
        let draws = self.solved.formula_that_draws().is_some();
        let predictions = if draws { PREDICTIONS_PER_GROUP_WITH_DRAWS } else { PREDICTIONS_PER_GROUP };
        let mut results = NarrowingResults::default();
        for group in groups.into_iter().take(limit) {
            let combinations_tried = group.combinations().min(MOST_COMBINATIONS_TRIED) as usize;
            let readings = candidates.with_values(&self.key_of(group), predictions / combinations_tried);
            match self.best_reading(group, &readings)? {
                Some(reading) => results.readings.push(reading),
                None => results.unnarrowed.push(group.clone()),
            }
        }
        Ok(results)
    }

    /// The inputs that put a reading in this group, with their values.
    fn key_of(&self, group: &Group) -> Vec<(usize, Cell)> {
        group.key.iter().filter_map(|(name, value)| Some((self.schema.input(name)?, value.clone()))).collect()
    }

    /// Whether the values that the user gave allow a reading in this group.
    fn is_asked_for(&self, group: &Group) -> bool {
        self.key_of(group).iter().all(|(input, key)| match &self.assignments.given[*input] {
            Some(given) => given.all().any(|value| value.folded() == key.folded()),
            None => true,
        })
    }

    /// Up to about `limit` groups that the user's values name, and that no recorded reading is in.
    fn new_groups_asked_for(&self, limit: usize) -> Vec<Group> {
        let unknowns = self.solved.version.compiled().map_or(&[][..], |compiled| &compiled.program.unknowns);
        let is_key = |input: usize| unknowns.iter().any(|unknown| unknown.by.contains(&input));
        let values_of = |input: usize| match &self.assignments.given[input] {
            Some(given) if is_key(input) => given.clone(),
            _ => Choices::Listed(vec![Cell::Blank]),
        };
        let keys: Vec<Choices> = (0..self.schema.inputs.len()).map(values_of).collect();
        let mut groups: Vec<Group> = Vec::new();
        for index in 0..Choices::combinations(&keys) {
            let reading = Choices::combination(&keys, index);
            for group in self.solved.solution.groups_begun_by(self.schema, |input| reading[input].clone()) {
                if !groups.iter().any(|earlier| earlier.has_key_of(&group)) {
                    groups.push(group);
                }
            }
            if groups.len() >= limit {
                break;
            }
        }
        groups
    }

    /// The first of the readings that leave the fewest combinations. None if none rules any out.
    fn best_reading(
        &self,
        group: &Group,
        readings: &[Vec<Cell>],
    ) -> Result<Option<NarrowingReading>, Problem> {
        let share_left_by = |reading: &Vec<Cell>| {
            let predictions = self.predictions(group, reading)?;
            let always_has_an_answer = predictions.iter().all(|outputs| outputs.iter().any(Result::is_ok));
            Ok(if always_has_an_answer { share_left(&predictions) } else { 1.0 })
        };
        let shares: Vec<f64> = readings.par_iter().map(share_left_by).collect::<Result<_, Problem>>()?;
        // Shares are compared in single precision, so that the error of floats does not break a tie.
        let best = readings.iter().zip(shares).min_by(|(_, a), (_, b)| (*a as f32).total_cmp(&(*b as f32)));
        let Some((reading, share)) = best.filter(|(_, share)| *share < 1.0 - LEAST_SHARE_RULED_OUT) else {
            return Ok(None);
        };
        let predictions = self.predictions(group, reading)?;
        let values_of = |output: usize| {
            let values = predictions.iter().flat_map(|outputs| possible_values(&outputs[output]));
            BTreeSet::from_iter(values).into_iter().cloned().collect()
        };
        let narrowing = Narrowing {
            group: group.clone(),
            combinations_left: share * group.combinations() as f64,
            values: (0..self.schema.outputs.len()).map(values_of).collect(),
            assumed: self.assumed_unknowns(group, reading),
        };
        Ok(Some(NarrowingReading { inputs: reading.clone(), narrowing }))
    }

    fn with_unknowns(&self, reading: &[Cell]) -> Vec<Cell> {
        let columns = self.solved.with_unknowns(&Column::of_reading(reading), 1);
        columns.iter().map(|column| column.get(0)).collect()
    }

    /// The reading's predictions, by the combination that is tried and then by output.
    fn predictions(&self, group: &Group, reading: &[Cell]) -> Result<Vec<Vec<Possible>>, Problem> {
        let with_unknowns = self.with_unknowns(reading);
        let combinations = group.combinations();
        let is_sampled = combinations > MOST_COMBINATIONS_TRIED;
        let mut random = Seeded::new(0);
        let mut readings = Vec::new();
        for index in 0..combinations.min(MOST_COMBINATIONS_TRIED) {
            let combination = if is_sampled { random.u64(..combinations) } else { index };
            let mut inputs = with_unknowns.clone();
            for (input, value) in group.combination(combination) {
                inputs[input] = value;
            }
            readings.push(inputs);
        }
        let predictor = Predictor::new(self.solved.version, self.schema, std::iter::empty())?;
        predictor.predict(0, &Column::of_readings(&readings, reading.len()), readings.len())
    }

    /// The unsettled unknowns of the reading's other groups, with the values that its predictions took for them.
    fn assumed_unknowns(&self, group: &Group, reading: &[Cell]) -> Vec<(String, Cell)> {
        let solution = &self.solved.solution;
        let value_of = |input: usize| reading[input].clone();
        let new_groups = solution.groups_begun_by(self.schema, value_of);
        let groups = solution.groups_of(value_of).into_iter().chain(&new_groups);
        let other_groups = groups.filter(|candidate| !candidate.has_key_of(group));
        let unsettled = other_groups.flat_map(Group::allowed).filter(|allowed| allowed.positions.len() > 1);
        let assumed = self.with_unknowns(reading);
        unsettled
            .map(|allowed| (allowed.unknown.name.clone(), assumed[allowed.unknown.input].clone()))
            .collect()
    }
}
