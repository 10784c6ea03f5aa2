//! A whole run of `fit`: choosing the readings, searching on them, and grading the best candidate.

mod unknowns;

use super::findings::{Attempt, Fit, Regraded, missed_readings};
use super::sampling::{Split, WeightedReading, grouped_by_inputs, sample_favouring_misses, sample_of_inputs};
use super::scoring::{ScoringUnit, scoring_units};
use super::search::{Budget, DEFAULT_EFFORT, SpaceResult, refine, search};
use super::settings::FitSettings;
use super::space::{Axis, Measure, Rewrite, Space};
use crate::miss_price::MissPrice;
use crate::study::{Study, only_version};
use engine::base::advice::advice;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::sampling::evenly_spread;
use engine::formula::Freedom;
use engine::grade::{CompiledFormula, Counts, GradedBatch};
use engine::number::NumberModel;
use project::plan::ReadySuite;
use project::versions::ReadyVersion;
use std::cmp::Ordering;

/// With more different readings than this, or more operations in their programs, the search is run on samples.
const MOST_READINGS: u64 = 2000;
const MOST_OPERATIONS: u64 = 400_000;
/// The programs may have this many operations if the budget then pays for every candidate.
const MOST_OPERATIONS_IF_COMPLETE: u64 = 1_200_000;
/// The operations are counted on about this many readings.
const READINGS_MEASURED: usize = 8;
/// Comparing a prediction with the value seen counts as this many operations.
const OPERATIONS_OF_COMPARING: usize = 2;
const SMALLEST_SAMPLE: u64 = 50;
const LARGEST_SAMPLE: u64 = 500;
const MOST_SAMPLES: u64 = 3;
/// Where the measure is surprise, the work goes by the different sets of inputs. With more than this many, the search
/// is run on a sample of that size, and what it finds is refined on a larger one.
const MOST_INPUTS: usize = 200;
const MOST_INPUTS_TO_REFINE: usize = 5000;
/// The default effort is for this many readings. It grows with more, up to the second number, so that the count of
/// candidates shrinks only beyond that.
const USUAL_READINGS: u64 = 200;
const MOST_READINGS_PAID_FOR: u64 = 1000;
/// Where the best has a smaller share of the values exact, those are chance hits, and the errors' size decides.
const LUCKY_SHARE: f64 = 0.25;
/// Fewer values than this are too few to tell that from.
const FEWEST_VALUES_TO_TELL_LUCK: u64 = 10;

pub fn fit(
    suite: &ReadySuite,
    settings: &FitSettings,
    progress: &Progress,
    problems: &mut Problems,
) -> Result<Fit, Problems> {
    let version = only_version(suite, "fit")?;
    let compiled = version.formula_for("fit")?;
    let freedom = settings.freedom(&compiled.program.tree)?;
    let study = &Study::load(suite, true, problems)?;
    let grades_before = &study.grades(version, suite.schema())?;
    let mut spaces = spaces(compiled, &freedom, settings, study, grades_before)?;
    if spaces[0].axes.is_empty() && !settings.numbers {
        let help = advice(
            "mark a number that you are not sure of, as in `param bonus = 12 in 0..40`, or add --rounding, --order, --numbers or --vary; to look for a whole new formula, run `theorycheck discover`",
            "mark a number that you are not sure of, as in `param bonus = 12 in 0..40`, or let Fit try other roundings",
        );
        return Err(Problem::new("`fit` has nothing to change in this formula").help(help).into());
    }
    problems.extend(spaces[0].axes.iter().filter_map(Axis::warning));

    // Each cell of a table has readings of its own, which a sample would lose.
    let may_sample = freedom.cells.is_empty();
    let run = |spaces: &[Space]| {
        let split = Split::new(study, settings.holdout, settings.seed, spaces[0].measure);
        Run { suite, version, settings, progress, study, split, spaces, grades_before, may_sample }.fit()
    };
    let mut best = run(&spaces)?;
    let may_try_again = !version.has_unknowns() && !best.is_by_surprise && !best.was_interrupted;
    if !may_try_again || !has_only_chance_hits(best.grades.searched.after) {
        return Ok(best);
    }
    for space in &mut spaces {
        space.measure = Measure::ErrorSize;
    }
    let nearest = run(&spaces)?;
    if nearest.was_interrupted {
        best.was_interrupted = true;
        return Ok(best);
    }
    Ok(nearest)
}

/// A space for each number model that is to be tried, with the formula's own model first.
fn spaces(
    compiled: &CompiledFormula,
    freedom: &Freedom,
    settings: &FitSettings,
    study: &Study,
    grades: &[GradedBatch],
) -> Result<Vec<Space>, Problems> {
    let written_model = compiled.program.model;
    let mut models = vec![written_model];
    if settings.numbers {
        models.extend(NumberModel::ALL.into_iter().filter(|model| *model != written_model));
    }
    let has_draws = grades.iter().any(|graded| graded.likelihood.has_draws);
    let measure = if has_draws { Measure::Surprise } else { Measure::Misses };
    let miss_price = MissPrice::among(study.tries());
    models.into_iter().map(|model| Space::new(compiled, freedom, model, measure, miss_price)).collect()
}

fn has_only_chance_hits(counts: Counts) -> bool {
    counts.graded() >= FEWEST_VALUES_TO_TELL_LUCK
        && (counts.exact as f64) < LUCKY_SHARE * counts.graded() as f64
}

/// The search of all the spaces by one measure.
struct Run<'a> {
    suite: &'a ReadySuite,
    version: &'a ReadyVersion,
    settings: &'a FitSettings,
    progress: &'a Progress,
    study: &'a Study,
    split: Split,
    spaces: &'a [Space],
    /// The grades of each batch under the formula as it is written.
    grades_before: &'a [GradedBatch],
    may_sample: bool,
}

impl<'a> Run<'a> {
    fn fit(&self) -> Result<Fit, Problems> {
        let attempt = match self.sample_size() {
            None if self.is_slow_to_solve() => self.attempt_on_some_groups()?,
            None => self.attempt(&self.split.searched, self.budget_for_all_readings())?,
            Some(size) if self.measure() == Measure::Surprise => {
                self.refined(self.attempt_on_samples(size)?)?
            }
            Some(size) => self.attempt_on_samples(size)?,
        };
        Ok(attempt.into_fit(self.suite, self.version, self.spaces, self.settings.ties, self.progress))
    }

    /// The space of the formula's own number model.
    fn first_space(&self) -> &'a Space {
        &self.spaces[0]
    }

    fn measure(&self) -> Measure {
        self.first_space().measure
    }

    fn units(&self, space: &Space, readings: &[WeightedReading]) -> Vec<ScoringUnit> {
        scoring_units(space, self.study, self.version, readings)
    }

    /// The budget that the user gave, or else this much effort.
    fn budget_or(&self, effort: u64) -> Budget {
        self.settings.budget.map_or(Budget::Effort(effort), Budget::Candidates)
    }

    fn budget_for_all_readings(&self) -> Budget {
        let readings = (self.split.searched.len() as u64).clamp(USUAL_READINGS, MOST_READINGS_PAID_FOR);
        match self.measure() {
            Measure::Surprise => self.budget_or(DEFAULT_EFFORT),
            Measure::Misses | Measure::ErrorSize => {
                self.budget_or(DEFAULT_EFFORT / USUAL_READINGS * readings)
            }
        }
    }

    /// None where the search is to see every reading.
    fn sample_size(&self) -> Option<usize> {
        if !self.may_sample || self.version.has_unknowns() {
            return None;
        }
        let readings = &self.split.searched;
        if self.measure() == Measure::Surprise {
            return (grouped_by_inputs(self.study, readings).len() > MOST_INPUTS).then_some(MOST_INPUTS);
        }
        let measured: Vec<WeightedReading> =
            evenly_spread(readings.iter(), READINGS_MEASURED).copied().collect();
        let units = self.units(self.first_space(), &measured);
        let measured_operations: usize =
            units.iter().map(|unit| unit.block.ops.len() + OPERATIONS_OF_COMPARING).sum();
        let measured_effort: u64 = units.iter().map(|unit| unit.effort).sum();

        let count = readings.len() as u64;
        let operations_per_reading = measured_operations.div_ceil(measured.len()).max(1) as u64;
        let operations = count * operations_per_reading;
        let affordable =
            self.budget_for_all_readings().in_candidates(measured_effort * count / measured.len() as u64);
        let is_small = count <= MOST_READINGS && operations <= MOST_OPERATIONS;
        let can_be_complete =
            operations <= MOST_OPERATIONS_IF_COMPLETE && self.first_space().size() <= affordable as f64;
        let size = (MOST_OPERATIONS / operations_per_reading).clamp(SMALLEST_SAMPLE, LARGEST_SAMPLE);
        (!is_small && !can_be_complete && size < count).then_some(size as usize)
    }

    fn is_last_attempt(&self, attempt: &Attempt) -> bool {
        let has_gained = self.change_in_rank(&attempt.grades) != Ordering::Equal;
        attempt.grades.searched.after.misses() == 0 || !has_gained || self.progress.is_interrupted()
    }

    /// Searches on one sample after another, for as long as that helps. Each takes in what the last search missed.
    fn attempt_on_samples(&self, size: usize) -> Result<Attempt<'a>, Problems> {
        let space = self.first_space();
        let mut best = self.attempt_on_sample(size, &missed_readings(self.study, self.grades_before), 0)?;
        for round in 1..MOST_SAMPLES {
            if self.is_last_attempt(&best) {
                break;
            }
            let next = self.attempt_on_sample(size, &best.is_miss, round)?;
            if next.grades.searched.rank_after(space) >= best.grades.searched.rank_after(space) {
                break;
            }
            best = next;
        }
        Ok(best)
    }

    fn attempt_on_sample(&self, size: usize, is_miss: &[bool], round: u64) -> Result<Attempt<'a>, Problems> {
        let seed = self.settings.seed.wrapping_add(round);
        let sample = sample_favouring_misses(&self.split.searched, is_miss, size, seed);
        let attempt = self.attempt(&sample, self.budget_or(DEFAULT_EFFORT / 2))?;
        Ok(Attempt { sample: Some(sample.len()), ..attempt })
    }

    /// A rate that was found from few readings is only rough, so the best of a small sample is moved to fit more.
    fn refined(&self, rough: Attempt<'a>) -> Result<Attempt<'a>, Problems> {
        let searched = &self.split.searched;
        let readings = sample_of_inputs(self.study, searched, MOST_INPUTS_TO_REFINE, self.settings.seed);
        let earlier = &rough.results[rough.winner];
        let result = refine(earlier, self.units(earlier.space, &readings), self.settings, self.progress);
        if self.progress.is_interrupted() {
            return Ok(rough);
        }
        let refined = self.graded(vec![result], 0, rough.budget)?;
        if self.change_in_rank(&refined.grades) == Ordering::Greater {
            return Ok(rough);
        }
        Ok(Attempt { sample: (readings.len() < searched.len()).then_some(readings.len()), ..refined })
    }

    fn attempt(&self, readings: &[WeightedReading], budget: Budget) -> Result<Attempt<'a>, Problems> {
        self.attempt_on_units(|space| self.units(space, readings), budget)
    }

    fn attempt_on_units(
        &self,
        units: impl Fn(&Space) -> Vec<ScoringUnit>,
        budget: Budget,
    ) -> Result<Attempt<'a>, Problems> {
        let spaces = self.spaces.iter().map(|space| (space, units(space))).collect();
        let (results, budget) = search(spaces, budget, self.settings, self.progress);
        // Every space but the first has another number model, which counts as one more change.
        let rank = |index: &usize| {
            (results[*index].cost(), results[*index].change_count() + usize::from(*index > 0))
        };
        let winner = (0..results.len()).min_by_key(rank).unwrap_or(0);
        let attempt = self.graded(results, winner, budget)?;
        if self.change_in_rank(&attempt.grades) != Ordering::Greater {
            return Ok(attempt);
        }
        // What is best on a sample, or after Ctrl-C, may be worse than the formula as it is written.
        let mut results = attempt.results;
        results.truncate(1);
        results[0].forget();
        self.graded(results, 0, budget)
    }

    /// `Less` if the best formula is better than the one written, and `Greater` if it is worse.
    fn change_in_rank(&self, grades: &Regraded) -> Ordering {
        let space = self.first_space();
        grades.searched.rank_after(space).cmp(&grades.searched.rank_before(space))
    }

    fn best_version(&self, result: &SpaceResult) -> Result<ReadyVersion, Problems> {
        Rewrite::new(result.space, &result.best()).version("fitted".into(), self.version.applies.clone())
    }

    /// Writes the winner's best candidate out as text, and grades that on every reading.
    fn graded(
        &self,
        results: Vec<SpaceResult<'a>>,
        winner: usize,
        budget: u64,
    ) -> Result<Attempt<'a>, Problems> {
        let version = self.best_version(&results[winner])?;
        let after = self.study.grades(&version, self.suite.schema())?;
        let is_held_out = &self.split.is_held_out;
        let grades = Regraded::new(
            self.suite,
            self.study,
            self.grades_before,
            &after,
            is_held_out,
            self.settings.listed,
        );
        Ok(Attempt {
            results,
            winner,
            budget,
            sample: None,
            grades,
            is_miss: missed_readings(self.study, &after),
        })
    }
}
