//! Scoring candidates by surprise. Readings with the same inputs are scored together, so that each candidate's
//! outcomes are worked out only once for them.

use super::scores::Scores;
use crate::miss_price::MissPrice;
use engine::base::progress::Progress;
use engine::formula::{Block, LoadedProgram, ReadingOutcomes, Runs, Staged, Values};
use engine::grade::{Logarithms, Seen, Target, miss_bits, nearest_and_bits};
use engine::number::{Binomial, Number};
use engine::odds::Distribution;
use engine::schema::Tolerance;
use std::sync::OnceLock;

// These are in simple operations.
/// One operation on one running state of a draw.
const EFFORT_PER_STATE: u64 = 30;
/// Comparing one outcome with a reading.
const EFFORT_PER_OUTCOME: u64 = 100;
/// Finding one value seen among sorted outcomes.
const EFFORT_PER_LOOK_UP: u64 = 150;
/// Sorting one candidate's outcomes counts as this many look-ups.
const LOOK_UPS_PER_SORT: u64 = 4;
/// Judging one value of a reading where the sorted outcomes are no help.
const EFFORT_PER_VALUE: u64 = 2500;

/// What one reading saw, and how many times.
pub struct Sighting {
    /// For each of the block's results, the value seen, if there is one.
    pub targets: Vec<Option<Target>>,
    pub times: u64,
}

/// How surprising one sighting is under one candidate.
#[derive(Clone, Copy, Default)]
struct Surprise {
    bits: f64,
    misses: u32,
}

impl Surprise {
    fn add(&mut self, bits: f64, is_miss: bool) {
        self.bits += bits;
        self.misses += u32::from(is_miss);
    }
}

/// The same, with what it takes to work out a constant's 95% range.
pub struct ReadingSurprise {
    /// The bits for each time that it was seen.
    pub bits: f64,
    pub times: f64,
    /// Where the value seen is a count of successes: the candidate's distribution of that count, and the count.
    pub successes: Option<(Binomial, u64)>,
}

/// What judging some candidates took.
#[derive(Default)]
struct Work {
    outcomes: u64,
    effort: u64,
}

/// Takes a candidate's lane, the surprise of each sighting, and the distribution of a result that counts successes.
type Receiver<'a> = &'a mut dyn FnMut(usize, &[Surprise], Option<Binomial>);

/// All that was seen with one set of inputs.
pub struct Sightings {
    sightings: Vec<Sighting>,
    /// The tolerance of each of the block's results.
    tolerances: Vec<Tolerance>,
    /// What each sighting saw, where there is one result and only whole numbers were seen of it.
    whole_values: Option<Vec<i64>>,
    /// This is made when it is first needed, since the block's arguments are numbered anew before that.
    staged: OnceLock<Staged>,
}

impl Sightings {
    pub fn new(sightings: Vec<Sighting>, tolerances: Vec<Tolerance>) -> Self {
        let whole_value = |sighting: &Sighting| match &sighting.targets[..] {
            [Some(target)] => target.whole(),
            _ => None,
        };
        let whole_values = sightings.iter().map(whole_value).collect();
        Self { sightings, tolerances, whole_values, staged: OnceLock::new() }
    }

    /// Adds to the scores of the loaded candidates, and returns how many outcomes they had.
    pub fn score(
        &self,
        block: &Block,
        loaded: &LoadedProgram,
        miss_price: MissPrice,
        scores: &mut Scores,
        progress: &Progress,
    ) -> u64 {
        // The engine's price for each miss is in the surprise already.
        let bits = |(sighting, surprise): (&Sighting, &Surprise)| {
            sighting.times as f64 * (surprise.bits + miss_price.surcharge * f64::from(surprise.misses))
        };
        let work = self.judge(block, loaded, scores.costs.len(), progress, &mut |lane, surprises, _| {
            scores.add_bits(lane, self.sightings.iter().zip(surprises).map(bits).sum());
        });
        scores.effort += work.effort;
        work.outcomes
    }

    /// The surprise of each sighting under the one candidate that is loaded.
    pub fn surprises(
        &self,
        block: &Block,
        loaded: &LoadedProgram,
        progress: &Progress,
    ) -> Vec<ReadingSurprise> {
        let mut by_reading = Vec::new();
        self.judge(block, loaded, 1, progress, &mut |_, surprises, binomial| {
            for (index, (surprise, sighting)) in surprises.iter().zip(&self.sightings).enumerate() {
                let count = self.whole_values.as_ref().and_then(|values| u64::try_from(values[index]).ok());
                let successes = if surprise.misses == 0 { binomial.zip(count) } else { None };
                by_reading.push(ReadingSurprise {
                    bits: surprise.bits,
                    times: sighting.times as f64,
                    successes,
                });
            }
        });
        by_reading
    }

    /// Judges each of the `count` loaded candidates, and hands the result to `receive`.
    fn judge(
        &self,
        block: &Block,
        loaded: &LoadedProgram,
        count: usize,
        progress: &Progress,
        receive: Receiver,
    ) -> Work {
        if block.draws() {
            self.judge_with_draws(block, loaded, count, progress, receive)
        } else {
            self.judge_without_draws(block, loaded, count, receive)
        }
    }

    fn judge_without_draws(
        &self,
        block: &Block,
        loaded: &LoadedProgram,
        count: usize,
        receive: Receiver,
    ) -> Work {
        let mut surprises = vec![Surprise::default(); self.sightings.len()];
        let results: Vec<Values> =
            loaded.run(block).iter().map(|lanes| loaded.values(lanes, count)).collect();
        for lane in 0..count {
            self.judge_single_values(|result| results[result].get(lane).ok(), &mut surprises);
            receive(lane, &surprises, None);
        }
        let look_ups = count as u64 * self.sightings.len() as u64;
        Work {
            outcomes: count as u64,
            effort: look_ups * EFFORT_PER_LOOK_UP + loaded.take_extra_work().effort,
        }
    }

    fn judge_with_draws(
        &self,
        block: &Block,
        loaded: &LoadedProgram,
        count: usize,
        progress: &Progress,
        receive: Receiver,
    ) -> Work {
        let mut surprises = vec![Surprise::default(); self.sightings.len()];
        let mut distribution = Distribution::default();
        let mut logarithms = Logarithms::default();
        let mut work = Work::default();
        let staged = self.staged.get_or_init(|| Staged::new(block));
        let lanes: Vec<usize> = (0..count).collect();
        loaded.outcomes(staged, &lanes, Runs::Open, &mut |outcomes| {
            for (index, lane) in outcomes.rows.iter().enumerate() {
                let Ok(parts) = &outcomes.parts else {
                    // The draws went over a limit, so the candidate has no answer.
                    self.judge_single_values(|_| None, &mut surprises);
                    receive(*lane, &surprises, None);
                    continue;
                };
                let world: ReadingOutcomes = (parts, index);
                if !self.judge_by_look_up(world, &mut distribution, &mut logarithms, &mut surprises) {
                    work.effort += self.judge_outcome_by_outcome(world, &mut surprises);
                }
                receive(*lane, &surprises, distribution.successes);
            }
            work.outcomes +=
                outcomes.parts.iter().flatten().map(|part| part.weights.len() as u64).sum::<u64>();
            !progress.is_interrupted()
        });
        let extra = loaded.take_extra_work();
        let look_ups = count as u64 * (LOOK_UPS_PER_SORT + self.sightings.len() as u64);
        work.effort += extra.draws * EFFORT_PER_STATE
            + extra.effort
            + work.outcomes * EFFORT_PER_OUTCOME
            + look_ups * EFFORT_PER_LOOK_UP;
        work
    }

    /// For a candidate under which each result has one value, or none.
    fn judge_single_values(&self, predicted: impl Fn(usize) -> Option<Number>, surprises: &mut [Surprise]) {
        for (sighting, surprise) in self.sightings.iter().zip(surprises) {
            *surprise = Surprise::default();
            for (result, target) in sighting.targets.iter().enumerate() {
                let Some(target) = target else { continue };
                let bits = miss_bits(target, predicted(result).as_ref());
                surprise.add(bits, bits > 0.0);
            }
        }
    }

    /// The quick way, which finds each whole number seen among the sorted outcomes. Returns whether that worked.
    fn judge_by_look_up(
        &self,
        world: ReadingOutcomes,
        distribution: &mut Distribution,
        logarithms: &mut Logarithms,
        surprises: &mut [Surprise],
    ) -> bool {
        let Some(whole_values) = &self.whole_values else { return false };
        distribution.fill(&[world], 0);
        if distribution.error.is_some() {
            return false;
        }
        for (seen, surprise) in whole_values.iter().zip(surprises) {
            let Some((nearest, bits)) = nearest_and_bits(distribution, *seen, logarithms) else {
                return false;
            };
            *surprise = Surprise { bits, misses: u32::from(nearest != *seen) };
        }
        true
    }

    /// The way that always works. Returns the effort that it took.
    fn judge_outcome_by_outcome(&self, world: ReadingOutcomes, surprises: &mut [Surprise]) -> u64 {
        let tolerances: Vec<&Tolerance> = self.tolerances.iter().collect();
        let results: Vec<usize> = (0..tolerances.len()).collect();
        let mut predicted = vec![Ok(Number::ZERO); results.len()];
        let mut bits = vec![0.0; results.len()];
        for (Sighting { targets, .. }, surprise) in self.sightings.iter().zip(surprises) {
            let seen = Seen { targets, tolerances: &tolerances };
            seen.predict(&[world], &mut predicted);
            seen.surprise(&[world], &predicted, &results, &mut bits);
            *surprise = Surprise::default();
            for (result, target) in targets.iter().enumerate() {
                let Some(target) = target else { continue };
                let is_exact = predicted[result].as_ref().is_ok_and(|value| target.is_hit_by(value));
                surprise.add(bits[result], !is_exact);
            }
        }

        let (parts, candidate) = world;
        let outcomes: u64 =
            parts.iter().map(|part| part.lanes(candidate).len() as u64 * part.columns.len() as u64).sum();
        self.sightings.len() as u64
            * (EFFORT_PER_VALUE * results.len() as u64 + outcomes * EFFORT_PER_OUTCOME)
    }
}
