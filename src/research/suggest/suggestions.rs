//! A whole run of `suggest`.

use super::domains::Domains;
use super::narrowing::{Narrowing, narrowing};
use super::reaching::reaching;
use super::separating::{inseparable_groups, separating, tries_needed};
use super::trials::Theory;
use super::trials::{Prospect, Trials, choose};
use crate::coverage::{Feature, all_parts, reached};
use crate::study::Study;
use crate::tracing::Traced;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::columns::Column;
use engine::formula::Runs;
use engine::schema::{Cell, Schema};
use engine::unknowns::Group;
use project::calculator::{Assignments, Possible, Predictor};
use project::plan::Subject;
use project::versions::ReadyVersion;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A space up to this size is tried whole, and a larger one by a sample of this size.
const WHOLE_SPACE: u64 = 1_000_000;
const SAMPLED: usize = 60_000;
/// Both, where each reading is slow: it is traced, or has draws.
const SLOW_TRIALS: usize = 12_000;
/// Where draws take many operations, there are only as many as take this many in all, and no fewer than a few.
const WORK_FOR_DRAWS: u64 = 300_000_000;
const FEW_TRIALS: usize = 16;
/// The most recorded readings that a sample starts from.
const SEEDS: usize = 200;

#[derive(Default)]
pub struct Suggestion {
    pub inputs: Vec<Cell>,
    /// By version, then output.
    pub predictions: Vec<Vec<Possible>>,
    /// What it would exercise for the first time.
    pub reaches: Vec<Feature>,
    /// Where it tells versions apart only by their odds, about how often it must be tried.
    pub tries: Option<u64>,
    pub narrows: Option<Narrowing>,
}

#[derive(Default)]
pub struct Suggestions {
    pub versions: Vec<String>,
    pub readings: Vec<Suggestion>,
    pub tried: u64,
    pub tried_all: bool,
    pub has_draws: bool,
    /// Groups of versions, by index, that nothing tried tells apart.
    pub inseparable: Vec<Vec<usize>>,
    /// For each version, whether it has an `applies`.
    pub is_limited: Vec<bool>,
    /// With one version: how many parts are unexercised, and those that nothing tried reaches.
    pub unexercised: usize,
    pub unreached: Vec<Feature>,
    /// The groups that allow several combinations, which nothing tried tells apart.
    pub unnarrowed: Vec<Group>,
}

pub fn suggest(
    subject: &Subject,
    versions: &[&ReadyVersion],
    assignments: &Assignments,
    limit: usize,
    problems: &mut Problems,
) -> Result<Suggestions, Problems> {
    let (schema, study) = (subject.schema(), Study::load(subject, false, problems)?);
    let seeds = (0..study.readings.len()).step_by(study.readings.len().div_ceil(SEEDS).max(1));
    let recorded: Vec<Vec<Cell>> = seeds.map(|reading| study.inputs(reading)).collect();
    let domains = Domains::new(schema, assignments, versions, recorded.first())?;
    let theories: Vec<Theory> = versions
        .iter()
        .map(|version| Ok(Theory { version, solution: study.solution(version)? }))
        .collect::<Result<_, Problem>>()?;
    let (most, sampled) =
        match work_for_draws(&theories, &Trials::new(&domains, recorded.clone(), 0, FEW_TRIALS)) {
            0 if versions.len() > 1 => (WHOLE_SPACE, SAMPLED),
            work => {
                let affordable = (WORK_FOR_DRAWS / work.max(1)).clamp(FEW_TRIALS as u64, SLOW_TRIALS as u64);
                (affordable, affordable as usize)
            }
        };
    let trials = Trials::new(&domains, recorded, most, sampled);
    let mut found = match &theories[..] {
        [only] => for_unexercised_parts(only, &study, &trials, limit)?,
        _ => for_telling_apart(schema, &theories, &trials, limit)?,
    };
    if let [only] = &theories[..] {
        let (readings, unnarrowed) = narrowing(only, schema, assignments, &trials, limit)?;
        found.readings.extend(readings.into_iter().map(|(inputs, own)| Suggestion {
            inputs,
            narrows: Some(own),
            ..Suggestion::default()
        }));
        found.unnarrowed = unnarrowed;
    }
    if !found.readings.is_empty() {
        add_predictions(&mut found.readings, schema, &theories)?;
    }
    let names = versions.iter().map(|version| version.name.clone()).collect();
    let has_draws = versions
        .iter()
        .filter_map(|version| version.compiled())
        .any(|compiled| compiled.program.block.draws());
    Ok(Suggestions {
        versions: names,
        has_draws,
        tried: trials.count() as u64,
        tried_all: trials.are_all,
        ..found
    })
}

/// The operations that a usual reading takes, under all the versions that draw.
fn work_for_draws(theories: &[Theory], trials: &Trials) -> u64 {
    let ((columns, count), mut work) = (trials.batch(0), 0_u64);
    for theory in theories {
        let Some(compiled) = theory.version.compiled().filter(|compiled| compiled.program.block.draws())
        else {
            continue;
        };
        compiled.outcomes(
            &theory.filled(&columns, count),
            count,
            &(0..count).collect::<Vec<_>>(),
            Runs::WrittenOut,
            &mut |outcomes| {
                work += outcomes.work.max(1);
                outcomes.parts.is_ok()
            },
        );
    }
    work.div_ceil(count.max(1) as u64)
}

fn goals_met<Goal: Ord + Copy>(prospects: &[Prospect<Goal>]) -> BTreeSet<Goal> {
    prospects.iter().flat_map(|prospect| &prospect.goals).map(|(goal, _)| *goal).collect()
}

fn for_unexercised_parts(
    theory: &Theory,
    study: &Study,
    trials: &Trials,
    limit: usize,
) -> Result<Suggestions, Problems> {
    let version = theory.version;
    version.formula_for("suggest")?;
    let Some(traced) = Traced::new(version)? else { return Ok(Suggestions::default()) };
    let program = traced.program();
    let exercised = study
        .traces(&traced, &Progress::default(), |events| reached(&events))
        .into_iter()
        .flatten()
        .collect();
    let wanted = &all_parts(program) - &exercised;
    let prospects = reaching(theory, program, &wanted, trials);
    let unreached =
        wanted.difference(&goals_met(&prospects)).map(|part| Feature::of(*part, program)).collect();
    let suggestion = |Prospect { inputs, goals, .. }| {
        let reaches = goals.into_iter().map(|(part, _)| Feature::of(part, program)).collect();
        Suggestion { inputs, reaches, ..Suggestion::default() }
    };
    let readings = choose(prospects, 0, limit).into_iter().map(suggestion).collect();
    Ok(Suggestions { readings, unexercised: wanted.len(), unreached, ..Suggestions::default() })
}

fn for_telling_apart(
    schema: &Arc<Schema>,
    versions: &[Theory],
    trials: &Trials,
    limit: usize,
) -> Result<Suggestions, Problem> {
    let prospects = separating(schema, versions, trials)?;
    let inseparable = inseparable_groups(versions.len(), &goals_met(&prospects));
    let suggestion = |chosen: Prospect<_>| Suggestion { inputs: chosen.inputs, ..Suggestion::default() };
    let readings = choose(prospects, 3, limit).into_iter().map(suggestion).collect();
    let is_limited = versions.iter().map(|own| own.version.applies.is_some()).collect();
    Ok(Suggestions { readings, inseparable, is_limited, ..Suggestions::default() })
}

fn add_predictions(
    readings: &mut [Suggestion],
    schema: &Arc<Schema>,
    theories: &[Theory],
) -> Result<(), Problem> {
    let inputs: Vec<Vec<Cell>> = readings.iter().map(|reading| reading.inputs.clone()).collect();
    let (columns, count) = (Column::of_readings(&inputs, schema.inputs.len()), inputs.len());
    for theory in theories {
        let columns = theory.filled(&columns, count);
        let predictor = Predictor::new(theory.version, schema, [Ok((columns.clone(), count))].into_iter())?;
        for (reading, predictions) in readings.iter_mut().zip(predictor.all_possible(0, &columns, count)?) {
            reading.predictions.push(predictions);
        }
    }
    for reading in readings {
        reading.tries = tries_needed(&reading.predictions);
    }
    Ok(())
}
