//! Scoring candidates by surprise, on all the readings that have the same inputs. Their outcomes are worked out once.

use super::candidates::Scores;
use crate::formula::{Block, Loaded, Runs, Staged, Values, World};
use crate::grade::{Logarithms, Seen, Target, judge_whole, miss_bits};
use crate::number::Number;
use crate::odds::Distribution;
use crate::schema::Tolerance;
use crate::system::progress::Progress;
use std::sync::OnceLock;

/// In simple operations: one on a running state, and one outcome held against a reading.
const EFFORT_PER_STATE: u64 = 30;
const EFFORT_PER_OUTCOME: u64 = 100;
/// Finding one value seen among sorted outcomes, and judging a reading without them.
const EFFORT_PER_LOOK_UP: u64 = 150;
const EFFORT_PER_READING: u64 = 2500;

/// What one reading saw of each of the block's results, and how many times.
pub(super) type Sighting = (Vec<Option<Target>>, u64);

pub(super) struct Sightings {
    all: Vec<Sighting>,
    /// For each of the block's results.
    tolerances: Vec<Tolerance>,
    /// Where there is one result and only whole numbers were seen of it: each, and how many times.
    wholes: Option<Vec<(i64, f64)>>,
    /// Made when it is first needed, since the block's arguments are numbered anew before that.
    staged: OnceLock<Staged>,
}

impl Sightings {
    pub fn new(all: Vec<Sighting>, tolerances: Vec<Tolerance>) -> Self {
        let whole = |(targets, times): &Sighting| {
            Some((targets[0].as_ref().filter(|_| targets.len() == 1)?.whole()?, *times as f64))
        };
        Self { wholes: all.iter().map(whole).collect(), all, tolerances, staged: OnceLock::new() }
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
        let (mut distribution, mut logarithms, mut count) =
            (Distribution::default(), Logarithms::default(), 0);
        let (staged, candidates) =
            (self.staged.get_or_init(|| Staged::new(block)), (0..size).collect::<Vec<_>>());
        loaded.outcomes(staged, &candidates, Runs::Open, &mut |outcomes| {
            for (index, lane) in outcomes.rows.iter().enumerate() {
                let bits = match &outcomes.parts {
                    Ok(parts) => self
                        .bits_of_wholes((parts, index), &mut distribution, &mut logarithms)
                        .unwrap_or_else(|| self.bits_of_draws((parts, index), &mut scores.effort)),
                    Err(_) => self.bits(|_| None),
                };
                scores.add_bits(*lane, bits);
            }
            count += outcomes.parts.iter().flatten().map(|part| part.weights.len() as u64).sum::<u64>();
            !progress.is_interrupted()
        });
        let extra = loaded.take_extra();
        scores.effort += extra.draws * EFFORT_PER_STATE
            + extra.effort
            + count * EFFORT_PER_OUTCOME
            + (size * (4 + self.all.len())) as u64 * EFFORT_PER_LOOK_UP;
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

    fn bits_of_wholes(
        &self,
        world: World,
        distribution: &mut Distribution,
        logarithms: &mut Logarithms,
    ) -> Option<f64> {
        let wholes = self.wholes.as_ref()?;
        distribution.fill(&[world], 0);
        if distribution.error.is_some() {
            return None;
        }
        wholes.iter().map(|(seen, times)| Some(times * judge_whole(distribution, *seen, logarithms)?.1)).sum()
    }

    fn bits_of_draws(&self, world @ (parts, candidate): World, effort: &mut u64) -> f64 {
        let outcomes =
            parts.iter().map(|part| (part.lanes(candidate).len() * part.columns.len()) as u64).sum::<u64>();
        *effort += self.all.len() as u64
            * (EFFORT_PER_READING * self.tolerances.len() as u64 + outcomes * EFFORT_PER_OUTCOME);
        let (tolerances, order): (Vec<&Tolerance>, Vec<usize>) = self.tolerances.iter().zip(0..).unzip();
        let (mut predicted, mut bits) = (vec![Ok(Number::ZERO); order.len()], vec![0.0; order.len()]);
        let of_sighting = |(targets, times): &Sighting| {
            let seen = Seen { targets, tolerances: &tolerances };
            seen.predict(&[world], &mut predicted);
            seen.surprise(&[world], &predicted, &order, &mut bits);
            *times as f64 * bits.iter().sum::<f64>()
        };
        self.all.iter().map(of_sighting).sum()
    }
}
