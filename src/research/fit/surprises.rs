//! Scoring candidates by surprise, on all the readings that have the same inputs. Their outcomes are worked out once.

use super::candidates::Scores;
use super::interval::Told;
use engine::base::progress::Progress;
use engine::formula::{Block, Loaded, Runs, Staged, Values, World};
use engine::grade::{Logarithms, MISS_BITS, Seen, Target, judge_whole, miss_bits};
use engine::number::{Binomial, Number};
use engine::odds::Distribution;
use engine::schema::Tolerance;
use std::sync::OnceLock;

/// In simple operations: one on a running state, and one outcome held against a reading.
const EFFORT_PER_STATE: u64 = 30;
const EFFORT_PER_OUTCOME: u64 = 100;
/// Finding one value seen among sorted outcomes, and judging a reading without them.
const EFFORT_PER_LOOK_UP: u64 = 150;
const EFFORT_PER_READING: u64 = 2500;

/// What an event that came once costs beyond the logarithm of the tries, at the far end of its 95% range.
const RAREST_EVENT_BITS: f64 = 6.0;

/// Among millions of tries, an event that came once surprises more than a miss does. Misses must then cost more,
/// or the best candidate would be one that calls the event impossible.
pub(super) fn extra_miss_bits(tries: f64) -> f64 {
    (libm::log2(tries) + RAREST_EVENT_BITS - MISS_BITS).max(0.0)
}

/// What one candidate makes of one sighting.
#[derive(Clone, Copy, Default)]
struct Judged {
    bits: f64,
    misses: u32,
}

impl Judged {
    fn add(&mut self, bits: f64, is_miss: bool) {
        self.bits += bits;
        self.misses += u32::from(is_miss);
    }
}

/// Takes a candidate's lane, what it makes of each sighting, and its law if the one result is a count of successes.
type Taker<'a> = &'a mut dyn FnMut(usize, &[Judged], Option<Binomial>);

/// What one reading saw of each of the block's results, and how many times.
pub(super) type Sighting = (Vec<Option<Target>>, u64);

pub(super) struct Sightings {
    all: Vec<Sighting>,
    /// For each of the block's results.
    tolerances: Vec<Tolerance>,
    /// What each sighting saw, where there is one result and only whole numbers were seen of it.
    wholes: Option<Vec<i64>>,
    /// Made when it is first needed, since the block's arguments are numbered anew before that.
    staged: OnceLock<Staged>,
}

impl Sightings {
    pub fn new(all: Vec<Sighting>, tolerances: Vec<Tolerance>) -> Self {
        let whole = |(targets, _): &Sighting| match &targets[..] {
            [Some(target)] => target.whole(),
            _ => None,
        };
        Self { wholes: all.iter().map(whole).collect(), all, tolerances, staged: OnceLock::new() }
    }

    /// Adds to the scores of the loaded candidates, and returns how many outcomes they had.
    pub fn score(
        &self,
        block: &Block,
        loaded: &Loaded,
        extra_miss_bits: f64,
        scores: &mut Scores,
        progress: &Progress,
    ) -> u64 {
        let size = scores.costs.len();
        let mut effort = 0;
        let count = self.judge(block, loaded, size, &mut effort, progress, &mut |lane, judged, _| {
            let bits = |((_, times), one): (&Sighting, &Judged)| {
                *times as f64 * (one.bits + extra_miss_bits * f64::from(one.misses))
            };
            scores.add_bits(lane, self.all.iter().zip(judged).map(bits).sum());
        });
        scores.effort += effort;
        count
    }

    /// What the one candidate that is loaded makes of each sighting.
    pub fn told(&self, block: &Block, loaded: &Loaded, progress: &Progress) -> Vec<Told> {
        let mut told = Vec::new();
        self.judge(block, loaded, 1, &mut 0, progress, &mut |_, judged, law| {
            for (index, (one, (_, times))) in judged.iter().zip(&self.all).enumerate() {
                let seen = self.wholes.as_ref().and_then(|wholes| u64::try_from(wholes[index]).ok());
                let successes = if one.misses == 0 { law.zip(seen) } else { None };
                told.push(Told { bits: one.bits, times: *times as f64, successes });
            }
        });
        told
    }

    /// Hands each of the `size` loaded candidates to `take`, and returns how many outcomes they had.
    fn judge(
        &self,
        block: &Block,
        loaded: &Loaded,
        size: usize,
        effort: &mut u64,
        progress: &Progress,
        take: Taker,
    ) -> u64 {
        let mut judged = vec![Judged::default(); self.all.len()];
        if !block.draws() {
            let results: Vec<Values> =
                loaded.run(block).iter().map(|lanes| loaded.values(lanes, size)).collect();
            for lane in 0..size {
                self.judge_certain(|result| results[result].get(lane).ok(), &mut judged);
                take(lane, &judged, None);
            }
            *effort += (size * self.all.len()) as u64 * EFFORT_PER_LOOK_UP + loaded.take_extra().effort;
            return size as u64;
        }
        let mut distribution = Distribution::default();
        let mut logarithms = Logarithms::default();
        let mut count = 0;
        let staged = self.staged.get_or_init(|| Staged::new(block));
        let candidates: Vec<usize> = (0..size).collect();
        loaded.outcomes(staged, &candidates, Runs::Open, &mut |outcomes| {
            for (index, lane) in outcomes.rows.iter().enumerate() {
                let Ok(parts) = &outcomes.parts else {
                    self.judge_certain(|_| None, &mut judged);
                    take(*lane, &judged, None);
                    continue;
                };
                if self
                    .judge_wholes((parts, index), &mut distribution, &mut logarithms, &mut judged)
                    .is_none()
                {
                    self.judge_draws((parts, index), effort, &mut judged);
                }
                take(*lane, &judged, distribution.successes);
            }
            count += outcomes.parts.iter().flatten().map(|part| part.weights.len() as u64).sum::<u64>();
            !progress.is_interrupted()
        });
        let extra = loaded.take_extra();
        *effort += extra.draws * EFFORT_PER_STATE
            + extra.effort
            + count * EFFORT_PER_OUTCOME
            + (size * (4 + self.all.len())) as u64 * EFFORT_PER_LOOK_UP;
        count
    }

    /// Where each result has one value, or none.
    fn judge_certain(&self, predicted: impl Fn(usize) -> Option<Number>, judged: &mut [Judged]) {
        for ((targets, _), one) in self.all.iter().zip(judged) {
            *one = Judged::default();
            for (result, target) in targets.iter().enumerate() {
                let Some(target) = target else { continue };
                let bits = miss_bits(target, predicted(result).as_ref());
                one.add(bits, bits > 0.0);
            }
        }
    }

    /// None where the sorted outcomes alone do not tell.
    fn judge_wholes(
        &self,
        world: World,
        distribution: &mut Distribution,
        logarithms: &mut Logarithms,
        judged: &mut [Judged],
    ) -> Option<()> {
        let wholes = self.wholes.as_ref()?;
        distribution.fill(&[world], 0);
        if distribution.error.is_some() {
            return None;
        }
        for (seen, one) in wholes.iter().zip(judged) {
            let (nearest, bits) = judge_whole(distribution, *seen, logarithms)?;
            *one = Judged { bits, misses: u32::from(nearest != *seen) };
        }
        Some(())
    }

    fn judge_draws(&self, world @ (parts, candidate): World, effort: &mut u64, judged: &mut [Judged]) {
        let outcomes =
            parts.iter().map(|part| (part.lanes(candidate).len() * part.columns.len()) as u64).sum::<u64>();
        *effort += self.all.len() as u64
            * (EFFORT_PER_READING * self.tolerances.len() as u64 + outcomes * EFFORT_PER_OUTCOME);
        let (tolerances, order): (Vec<&Tolerance>, Vec<usize>) = self.tolerances.iter().zip(0..).unzip();
        let mut predicted = vec![Ok(Number::ZERO); order.len()];
        let mut bits = vec![0.0; order.len()];
        for ((targets, _), one) in self.all.iter().zip(judged) {
            let seen = Seen { targets, tolerances: &tolerances };
            seen.predict(&[world], &mut predicted);
            seen.surprise(&[world], &predicted, &order, &mut bits);
            *one = Judged::default();
            for (result, target) in targets.iter().enumerate() {
                let Some(target) = target else { continue };
                one.add(bits[result], !predicted[result].as_ref().is_ok_and(|value| target.holds(value)));
            }
        }
    }
}
