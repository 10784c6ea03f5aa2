//! Scoring candidates by surprise, on all the readings that have the same inputs. Their outcomes are worked out once.

use super::candidates::Scores;
use crate::formula::{Block, Loaded, Part, Runs, Staged, Values};
use crate::grade::{ERROR_BITS, Seen, Target, miss_bits};
use crate::number::Number;
use crate::odds::Distribution;
use crate::schema::Tolerance;
use crate::system::progress::Progress;
use std::sync::OnceLock;

/// In simple operations: one on a running state, one outcome held against a reading, and finding a value by itself.
const EFFORT_PER_STATE: u64 = 12;
const EFFORT_PER_OUTCOME: u64 = 8;
const EFFORT_PER_LOOK_UP: u64 = 150;

/// What one reading saw of each of the block's results, and how many times.
pub(super) type Sighting = (Vec<Option<Target>>, u64);

pub(super) struct Sightings {
    all: Vec<Sighting>,
    /// For each of the block's results.
    tolerances: Vec<Tolerance>,
    /// Made when it is first needed, since the block's arguments are numbered anew before that.
    staged: OnceLock<Staged>,
}

impl Sightings {
    pub fn new(all: Vec<Sighting>, tolerances: Vec<Tolerance>) -> Self {
        Self { all, tolerances, staged: OnceLock::new() }
    }

    /// Adds to the scores of the loaded candidates, and returns how many outcomes they had.
    pub fn score(&self, block: &Block, loaded: &Loaded, scores: &mut Scores, progress: &Progress) -> u64 {
        let size = scores.costs.len();
        if !block.draws() {
            let results: Vec<Values> =
                loaded.run(block).iter().map(|lanes| loaded.values(lanes, size)).collect();
            (0..size)
                .for_each(|lane| scores.add_bits(lane, self.bits(|result| results[result].get(lane).ok())));
            scores.effort += (size * self.all.len()) as u64 * EFFORT_PER_LOOK_UP + loaded.take_extra().effort;
            return size as u64;
        }
        let (mut distribution, mut count) = (Distribution::default(), 0);
        let (staged, candidates) =
            (self.staged.get_or_init(|| Staged::new(block)), (0..size).collect::<Vec<_>>());
        loaded.outcomes(staged, &candidates, Runs::Open, &mut |outcomes| {
            for (index, lane) in outcomes.rows.iter().enumerate() {
                let bits = match &outcomes.parts {
                    Ok(parts) => self.bits_of_draws(parts, index, &mut distribution, &mut scores.effort),
                    Err(_) => self.bits(|_| None),
                };
                scores.add_bits(*lane, bits);
            }
            count += outcomes.parts.iter().flatten().map(|part| part.weights.len() as u64).sum::<u64>();
            !progress.is_interrupted()
        });
        let extra = loaded.take_extra();
        scores.effort += extra.draws * EFFORT_PER_STATE + extra.effort;
        count
    }

    /// Where each result has one value, or none.
    fn bits(&self, predicted: impl Fn(usize) -> Option<Number>) -> f64 {
        let of_sighting = |(targets, times): &Sighting| {
            let each = targets
                .iter()
                .enumerate()
                .filter_map(|(result, target)| Some(miss_bits(target.as_ref()?, predicted(result).as_ref())));
            *times as f64 * each.sum::<f64>()
        };
        self.all.iter().map(of_sighting).sum()
    }

    fn bits_of_draws(
        &self,
        parts: &[Part],
        candidate: usize,
        distribution: &mut Distribution,
        effort: &mut u64,
    ) -> f64 {
        let (worlds, results) = ([(parts, candidate)], self.tolerances.len());
        let outcomes = parts.iter().map(|part| part.lanes(candidate).len() as u64).sum::<u64>();
        // Sorting the outcomes pays where several values of one output are to be found among them.
        let is_sorted = results == 1 && self.all.len() > 2;
        if is_sorted {
            distribution.fill(&worlds, 0);
            *effort += 4 * outcomes * EFFORT_PER_OUTCOME;
        }
        let (tolerances, order): (Vec<&Tolerance>, Vec<usize>) = self.tolerances.iter().zip(0..).unzip();
        let (mut predicted, mut bits, mut total) = (vec![Ok(Number::ZERO); results], vec![0.0; results], 0.0);
        for (targets, times) in &self.all {
            *effort += EFFORT_PER_LOOK_UP;
            let found =
                targets[0].as_ref().filter(|_| is_sorted).and_then(|target| looked_up(distribution, target));
            total += *times as f64
                * found.unwrap_or_else(|| {
                    *effort += 3 * EFFORT_PER_LOOK_UP + outcomes * EFFORT_PER_OUTCOME;
                    let seen = Seen { targets, tolerances: &tolerances };
                    seen.predict(&worlds, &mut predicted);
                    seen.surprise(&worlds, &predicted, &order, &mut bits);
                    bits.iter().sum()
                });
        }
        total
    }
}

/// None where the distribution alone does not tell.
fn looked_up(distribution: &Distribution, target: &Target) -> Option<f64> {
    match distribution.look_up(target.value().filter(|_| !distribution.is_successes())?) {
        None => Some(ERROR_BITS),
        Some(Err(nearest)) => Some(miss_bits(target, Some(&nearest))),
        Some(Ok(chance)) => chance.is_normal().then(|| -libm::log2(chance)),
    }
}
