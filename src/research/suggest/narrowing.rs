//! Readings that narrow what a group's unknowns can be.

use engine::base::seeded::Seeded;
use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::trials::{Theory, Trials};
use engine::base::problem::Problem;
use engine::columns::Column;
use engine::number::Number;
use engine::schema::{Cell, Choices, Schema};
use engine::unknowns::Group;
use project::calculator::{Assignments, Possible, Predictor};

/// Of a group that allows more combinations, this many stand for them all.
const COMBINATIONS_TRIED: u64 = 256;
/// For each group, about this many predictions are made.
const PREDICTIONS: usize = 200_000;
const PREDICTIONS_WITH_DRAWS: usize = 20_000;

pub struct Narrowing {
    pub group: Group,
    /// How many of its combinations would be left, on average.
    pub left: f64,
    /// For each output, what those combinations predict.
    pub values: Vec<Vec<Number>>,
    /// The open unknowns of the reading's other groups, with the values that they were held at.
    pub assumed: Vec<(String, Cell)>,
}

/// The inputs of a reading to take, and what it would tell.
type NarrowingReading = (Vec<Cell>, Narrowing);

/// The share of the combinations that one reading leaves on average. Each has its predictions, by output.
fn share_left(predictions: &[Vec<Possible>]) -> f64 {
    let values = |possible: &Possible| possible.as_ref().map(|own| own.values.clone()).unwrap_or_default();
    let all: Vec<Vec<Vec<Number>>> =
        predictions.iter().map(|outputs| outputs.iter().map(values).collect()).collect();
    // What each combination may show: all its outputs together if they are certain, or else any one value.
    let mut sights: Vec<Vec<Vec<Vec<&Number>>>> = Vec::new();
    if all.iter().flatten().all(|values| values.len() <= 1) {
        sights.push(all.iter().map(|outputs| vec![outputs.iter().flatten().collect()]).collect());
    } else {
        for output in 0..all[0].len() {
            sights.push(
                all.iter().map(|outputs| outputs[output].iter().map(|value| vec![value]).collect()).collect(),
            );
        }
    }
    let share = |by_combination: &Vec<Vec<Vec<&Number>>>| {
        let mut counts: HashMap<&[&Number], usize> = HashMap::new();
        by_combination.iter().flatten().for_each(|sight| *counts.entry(sight).or_default() += 1);
        let left = |own: &Vec<Vec<&Number>>| match own.len() {
            0 => all.len() as f64,
            count => own.iter().map(|sight| counts[&sight[..]]).sum::<usize>() as f64 / count as f64,
        };
        by_combination.iter().map(left).sum::<f64>() / (all.len() * all.len()) as f64
    };
    sights.iter().map(share).fold(1.0, f64::min)
}

/// The reading under each combination that is tried: by combination, then output.
fn predictions(
    theory: &Theory,
    schema: &Arc<Schema>,
    group: &Group,
    reading: &[Cell],
) -> Result<Vec<Vec<Possible>>, Problem> {
    let solved: Vec<Cell> =
        theory.filled(&Column::of_reading(reading), 1).iter().map(|column| column.get(0)).collect();
    let (all, mut random) = (group.combinations(), Seeded::new(0));
    let under = |number: u64| {
        let mut cells = solved.clone();
        for (input, cell) in
            group.combination(if all > COMBINATIONS_TRIED { random.u64(..all) } else { number })
        {
            cells[input] = cell;
        }
        cells
    };
    let readings: Vec<Vec<Cell>> = (0..all.min(COMBINATIONS_TRIED)).map(under).collect();
    Predictor::new(theory.version, schema, std::iter::empty())?.all_possible(
        0,
        &Column::of_readings(&readings, reading.len()),
        readings.len(),
    )
}

fn narrowest(
    theory: &Theory,
    schema: &Arc<Schema>,
    group: &Group,
    readings: &[Vec<Cell>],
) -> Result<Option<(Vec<Cell>, Narrowing)>, Problem> {
    let tried = |reading: &Vec<Cell>| {
        let predictions = predictions(theory, schema, group, reading)?;
        let is_answered = predictions.iter().all(|outputs| outputs.iter().any(Result::is_ok));
        Ok(if is_answered { share_left(&predictions) } else { 1.0 })
    };
    let shares: Vec<f64> = readings.par_iter().map(tried).collect::<Result<_, Problem>>()?;
    let best = readings.iter().zip(shares).min_by(|(_, a), (_, b)| (*a as f32).total_cmp(&(*b as f32)));
    let Some((reading, share)) = best.filter(|(_, share)| *share < 1.0 - 1e-9) else { return Ok(None) };
    let predictions = predictions(theory, schema, group, reading)?;
    let of_output = |output: usize| {
        let values = predictions
            .iter()
            .filter_map(|outputs| outputs[output].as_ref().ok())
            .flat_map(|own| own.values.clone());
        values.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    };
    let values = (0..schema.outputs.len()).map(of_output).collect();
    let (left, assumed) = (share * group.combinations() as f64, assumed(theory, schema, group, reading));
    Ok(Some((reading.clone(), Narrowing { group: group.clone(), left, values, assumed })))
}

fn assumed(theory: &Theory, schema: &Schema, group: &Group, reading: &[Cell]) -> Vec<(String, Cell)> {
    let cell = |input: usize| reading[input].clone();
    let begun = theory.solution.groups_begun_by(schema, cell);
    let others =
        theory.solution.groups_of(cell).into_iter().chain(&begun).filter(|other| !other.has_key_of(group));
    let held = theory.filled(&Column::of_reading(reading), 1);
    let open = others.flat_map(Group::allowed).filter(|own| own.positions.len() > 1);
    open.map(|own| (own.unknown.name.clone(), held[own.unknown.input].get(0))).collect()
}

/// Up to about `limit` groups that the user names and no reading is in.
fn unseen_groups(theory: &Theory, schema: &Schema, assignments: &Assignments, limit: usize) -> Vec<Group> {
    let unknowns = theory.version.compiled().map_or(&[][..], |compiled| &compiled.program.unknowns);
    let values_of = |input: usize| match &assignments.given[input] {
        Some(given) if unknowns.iter().any(|own| own.by.contains(&input)) => given.clone(),
        _ => Choices::Listed(vec![Cell::Blank]),
    };
    let keys: Vec<Choices> = (0..schema.inputs.len()).map(values_of).collect();
    let mut unseen: Vec<Group> = Vec::new();
    for number in 0..Choices::combinations(&keys) {
        let reading = Choices::combination(&keys, number);
        for group in theory.solution.groups_begun_by(schema, |input| reading[input].clone()) {
            if !unseen.iter().any(|own| own.has_key_of(&group)) {
                unseen.push(group);
            }
        }
        if unseen.len() >= limit {
            break;
        }
    }
    unseen
}

/// The best reading for each of the `limit` groups that allow the most, and those groups that nothing narrows.
pub(super) fn narrowing(
    theory: &Theory,
    schema: &Arc<Schema>,
    assignments: &Assignments,
    trials: &Trials,
    limit: usize,
) -> Result<(Vec<NarrowingReading>, Vec<Group>), Problem> {
    let key_of = |group: &Group| -> Vec<(usize, Cell)> {
        group.key.iter().filter_map(|(name, cell)| Some((schema.input(name)?, cell.clone()))).collect()
    };
    let is_asked_for = |(input, cell): &(usize, Cell)| {
        assignments.given[*input]
            .as_ref()
            .is_none_or(|given| given.all().any(|own| own.folded() == cell.folded()))
    };
    let unseen = unseen_groups(theory, schema, assignments, limit);
    let mut groups: Vec<&Group> = theory
        .solution
        .groups
        .iter()
        .chain(&unseen)
        .filter(|group| group.combinations() > 1 && key_of(group).iter().all(is_asked_for))
        .collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.combinations()));
    let draws = theory.version.compiled().is_some_and(|compiled| compiled.program.block.draws());
    let (mut found, mut stuck) = (Vec::new(), Vec::new());
    for group in groups.into_iter().take(limit) {
        let room = if draws { PREDICTIONS_WITH_DRAWS } else { PREDICTIONS }
            / group.combinations().min(COMBINATIONS_TRIED) as usize;
        match narrowest(theory, schema, group, &trials.with_key(&key_of(group), room))? {
            Some(reading) => found.push(reading),
            None => stuck.push(group.clone()),
        }
    }
    Ok((found, stuck))
}
