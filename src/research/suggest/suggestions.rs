//! A whole run of `suggest`.

use super::candidates::{Budget, Candidates};
use super::choosing::{UsefulReading, choose, goals_met_by};
use super::domains::Domains;
use super::narrowing::{Narrower, Narrowing, NarrowingReading};
use super::reaching::reaching_readings;
use super::separating::{inseparable_groups, separating_readings, tries_needed};
use super::solved_version::SolvedVersion;
use crate::coverage::{Feature, all_parts, parts_reached};
use crate::explain::TracedVersion;
use crate::study::Study;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::columns::Column;
use engine::formula::Runs;
use engine::schema::{Cell, Schema};
use engine::unknowns::Group;
use project::calculator::{Assignments, Possible, Predictor};
use project::plan::ReadySuite;
use project::versions::ReadyVersion;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The budget where a candidate is quick to try, since it is not traced and has no draws.
const QUICK_BUDGET: Budget = Budget { most_combinations: 1_000_000, sample_size: 60_000 };
/// Otherwise there are as many candidates as take `WORK_FOR_DRAWS` operations in all, within these two limits.
const MOST_SLOW_CANDIDATES: u64 = 12_000;
const FEWEST_SLOW_CANDIDATES: u64 = 16;
const WORK_FOR_DRAWS: u64 = 300_000_000;
/// A few sampled candidates show how much work one takes.
const BUDGET_FOR_MEASURING: Budget = Budget { most_combinations: 0, sample_size: 16 };

/// At most this many recorded readings serve as examples for the candidates.
const MOST_EXAMPLES: usize = 200;
/// This many readings are offered for telling versions apart, even if one would do.
const FEWEST_SEPARATING_READINGS: usize = 3;

/// A reading that is worth recording.
#[derive(Default)]
pub struct Suggestion {
    pub inputs: Vec<Cell>,
    /// The predictions by version, and then by output.
    pub predictions: Vec<Vec<Possible>>,
    /// The parts of the formula that it would be the first to exercise.
    pub reaches: Vec<Feature>,
    /// About how often it must be tried, if it tells versions apart only by their odds.
    pub tries: Option<u64>,
    pub narrows: Option<Narrowing>,
}

#[derive(Default)]
pub struct Suggestions {
    pub versions: Vec<String>,
    pub readings: Vec<Suggestion>,
    /// How many candidates were tried.
    pub tried: u64,
    /// Whether those were all the combinations of the inputs.
    pub tried_all: bool,
    pub has_draws: bool,
    /// With several versions: groups of them, by index, that no candidate tells apart.
    pub inseparable: Vec<Vec<usize>>,
    /// With several versions: for each, whether it has an `applies`.
    pub has_applies: Vec<bool>,
    /// With one version: how many of its parts no recorded reading exercises.
    pub unexercised: usize,
    /// With one version: those of the unexercised parts that no candidate reaches either.
    pub unreached: Vec<Feature>,
    /// With one version: the groups whose unknowns are unsettled, and that no candidate narrows.
    pub unnarrowed: Vec<Group>,
}

/// At most `limit` readings are suggested for each purpose.
pub fn suggest(
    suite: &ReadySuite,
    versions: &[&ReadyVersion],
    assignments: &Assignments,
    limit: usize,
    problems: &mut Problems,
) -> Result<Suggestions, Problems> {
    let schema = suite.schema();
    let study = Study::load(suite, false, problems)?;
    let examples = examples_from(&study);
    let domains = Domains::new(schema, assignments, versions, examples.first().map(Vec::as_slice))?;
    let mut solved_versions = Vec::new();
    for version in versions {
        solved_versions.push(SolvedVersion { version, solution: study.solution(version)? });
    }
    let budget = budget_for(&solved_versions, &Candidates::new(&domains, &examples, BUDGET_FOR_MEASURING));
    let candidates = Candidates::new(&domains, &examples, budget);

    let mut suggestions = Suggestions {
        versions: versions.iter().map(|version| version.name.clone()).collect(),
        has_draws: solved_versions.iter().any(|solved| solved.formula_that_draws().is_some()),
        tried: candidates.count() as u64,
        tried_all: candidates.are_all_combinations,
        ..Suggestions::default()
    };
    if let [solved] = &solved_versions[..] {
        suggestions.add_reaching(solved, &study, &candidates, limit)?;
        suggestions.add_narrowing(&Narrower { solved, schema, assignments }, &candidates, limit)?;
    } else {
        suggestions.add_separating(schema, &solved_versions, &candidates, limit)?;
    }
    suggestions.add_predictions(schema, &solved_versions)?;
    Ok(suggestions)
}

/// The inputs of some recorded readings, spread evenly over them all.
fn examples_from(study: &Study) -> Vec<Vec<Cell>> {
    let count = study.readings.len();
    let stride = count.div_ceil(MOST_EXAMPLES).max(1);
    (0..count).step_by(stride).map(|reading| study.inputs(reading)).collect()
}

/// `probes` are a few candidates on which the work is measured.
fn budget_for(versions: &[SolvedVersion], probes: &Candidates) -> Budget {
    let work = work_for_draws(versions, probes);
    // A single version is traced, which is slow too.
    if work == 0 && versions.len() > 1 {
        return QUICK_BUDGET;
    }
    let affordable = (WORK_FOR_DRAWS / work.max(1)).clamp(FEWEST_SLOW_CANDIDATES, MOST_SLOW_CANDIDATES);
    Budget { most_combinations: affordable, sample_size: affordable as usize }
}

/// How many operations a candidate takes on average, under all the versions that draw. It is 0 if none does.
fn work_for_draws(versions: &[SolvedVersion], probes: &Candidates) -> u64 {
    let (columns, count) = probes.batch(0);
    let rows: Vec<usize> = (0..count).collect();
    let mut work = 0_u64;
    for solved in versions {
        let Some(compiled) = solved.formula_that_draws() else { continue };
        let inputs = solved.with_unknowns(&columns, count);
        compiled.outcomes(&inputs, count, &rows, Runs::WrittenOut, &mut |outcomes| {
            work += outcomes.work.max(1);
            outcomes.parts.is_ok()
        });
    }
    work.div_ceil(count.max(1) as u64)
}

impl Suggestions {
    /// Adds readings for the parts of the formula that no recorded reading exercises.
    fn add_reaching(
        &mut self,
        solved: &SolvedVersion,
        study: &Study,
        candidates: &Candidates,
        limit: usize,
    ) -> Result<(), Problems> {
        // This refuses a version that is not a formula.
        solved.version.formula_for("suggest")?;
        let Some(traced) = TracedVersion::new(solved.version)? else { return Ok(()) };
        let program = traced.program();
        let reached_by_reading = study.traces(&traced, &Progress::default(), |events| parts_reached(&events));
        let exercised: BTreeSet<_> = reached_by_reading.into_iter().flatten().collect();
        let unexercised = &all_parts(program) - &exercised;
        let useful = reaching_readings(solved, program, &unexercised, candidates);

        self.unexercised = unexercised.len();
        let reachable = goals_met_by(&useful);
        self.unreached = unexercised.difference(&reachable).map(|part| Feature::of(*part, program)).collect();
        // Each part is credited only to the first reading that reaches it.
        let mut credited = BTreeSet::new();
        for UsefulReading { inputs, goals, .. } in choose(useful, 0, limit) {
            let new_parts = goals.into_iter().map(|(part, _)| part).filter(|part| credited.insert(*part));
            let reaches = new_parts.map(|part| Feature::of(part, program)).collect();
            self.readings.push(Suggestion { inputs, reaches, ..Suggestion::default() });
        }
        Ok(())
    }

    /// Adds readings that narrow down the formula's unknowns.
    fn add_narrowing(
        &mut self,
        narrower: &Narrower,
        candidates: &Candidates,
        limit: usize,
    ) -> Result<(), Problem> {
        let results = narrower.narrow(candidates, limit)?;
        for NarrowingReading { inputs, narrowing } in results.readings {
            self.readings.push(Suggestion { inputs, narrows: Some(narrowing), ..Suggestion::default() });
        }
        self.unnarrowed = results.unnarrowed;
        Ok(())
    }

    /// Adds readings that tell the versions apart.
    fn add_separating(
        &mut self,
        schema: &Arc<Schema>,
        versions: &[SolvedVersion],
        candidates: &Candidates,
        limit: usize,
    ) -> Result<(), Problem> {
        let useful = separating_readings(schema, versions, candidates)?;
        self.inseparable = inseparable_groups(versions.len(), &goals_met_by(&useful));
        self.has_applies = versions.iter().map(|solved| solved.version.applies.is_some()).collect();
        for reading in choose(useful, FEWEST_SEPARATING_READINGS, limit) {
            self.readings.push(Suggestion { inputs: reading.inputs, ..Suggestion::default() });
        }
        Ok(())
    }

    /// Gives each suggested reading its predictions, and the number of tries that they call for.
    fn add_predictions(&mut self, schema: &Arc<Schema>, versions: &[SolvedVersion]) -> Result<(), Problem> {
        if self.readings.is_empty() {
            return Ok(());
        }
        let inputs: Vec<Vec<Cell>> = self.readings.iter().map(|reading| reading.inputs.clone()).collect();
        let columns = Column::of_readings(&inputs, schema.inputs.len());
        let count = inputs.len();
        for solved in versions {
            let columns = solved.with_unknowns(&columns, count);
            let predictor =
                Predictor::new(solved.version, schema, std::iter::once(Ok((columns.clone(), count))))?;
            for (reading, predictions) in self.readings.iter_mut().zip(predictor.predict(0, &columns, count)?)
            {
                reading.predictions.push(predictions);
            }
        }
        for reading in &mut self.readings {
            reading.tries = tries_needed(&reading.predictions);
        }
        Ok(())
    }
}
