//! The values that one output can take for one reading, and how likely each is.

use crate::base::no_answer::NoAnswer;
use crate::formula::{JointOutcomes, ReadingOutcomes, Values, locate_result};
use crate::number::{Binomial, Number};
use serde::{Deserialize, Serialize};

/// Consecutive codes that are all equally likely, such as the 1 to 6 of a die.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub first: i64,
    pub last: i64,
    pub chance_each: f64,
}

impl Run {
    #[inline]
    fn single(code: i64, chance: f64) -> Self {
        Self { first: code, last: code, chance_each: chance }
    }

    #[inline]
    pub fn count(&self) -> u64 {
        self.last.abs_diff(self.first) + 1
    }

    #[inline]
    fn total_chance(&self) -> f64 {
        self.chance_each * self.count() as f64
    }
}

/// A value that is not an `i64`, before it has been given a code.
struct UncodedValue {
    value: Number,
    chance: f64,
}

/// The possible values and their chances, among the draws that have an answer.
///
/// Each value has a code, which is an `i64`. If all the values are whole, each is its own code. Otherwise a value's
/// code is its position among them in rising order.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    /// These are in rising order, and do not overlap.
    pub(super) runs: Vec<Run>,
    /// This is empty if the values are their own codes.
    values_by_code: Vec<Number>,
    /// This is set if the output is a call of `successes`. The runs then give the possible values, but not their chances.
    pub successes: Option<Binomial>,
    /// The first error among the draws.
    pub error: Option<NoAnswer>,
    /// The chance of the draws that have an error.
    pub chance_of_error: f64,
}

/// A summary of all the values that were possible. The more there were, the less a match proves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub count: u64,
    pub least: Number,
    pub most: Number,
    /// A hash of all the values, which tells apart spreads that agree in the fields above.
    pub digest: u32,
    /// Whether the prediction misses, and another possible value misses by just as much on the other side.
    pub is_midway: bool,
}

/// What [`Distribution::look_up_whole`] finds for a whole number.
#[derive(Clone, Copy)]
pub(crate) enum WholeLookup {
    Possible {
        chance: f64,
    },
    /// Of two possible values that are equally near, `nearest` is the lesser.
    Impossible {
        nearest: i64,
    },
}

impl Distribution {
    /// A distribution over the codes 0, 1, 2 and so on, which have these chances.
    pub(super) fn from_chances(chances: impl Iterator<Item = f64>) -> Self {
        let runs = (0..).zip(chances).map(|(code, chance)| Run::single(code, chance)).collect();
        Self { runs, ..Self::default() }
    }

    /// Replaces this distribution with that of one output over all these worlds. Its memory is used again.
    pub fn fill(&mut self, worlds: &[ReadingOutcomes], output: usize) {
        self.runs.clear();
        self.values_by_code.clear();
        self.successes = None;
        self.error = None;
        self.chance_of_error = 0.0;

        let mut uncoded = Vec::new();
        for (parts, reading) in worlds {
            if let Some((part, column)) = locate_result(parts, output) {
                self.add_outcomes(part, column, *reading, &mut uncoded);
            }
        }
        if !uncoded.is_empty() {
            self.assign_codes(uncoded);
        }
        self.sort_and_merge_runs();
        if worlds.len() > 1 || self.error.is_some() {
            self.scale_chances_to_one();
        }
    }

    /// Adds one reading's whole outcomes to the runs, and its other outcomes to `uncoded`.
    fn add_outcomes(
        &mut self,
        part: &JointOutcomes,
        column: usize,
        reading: usize,
        uncoded: &mut Vec<UncodedValue>,
    ) {
        let lanes = part.lanes(reading);
        if let Values::Whole(wholes) = &part.columns[column]
            && !part.is_open(column)
        {
            let outcomes = wholes[lanes.clone()].iter().zip(&part.weights[lanes]);
            self.runs.extend(outcomes.map(|(value, chance)| Run::single(*value, chance.to_f64())));
            return;
        }
        for lane in lanes {
            let chance = part.weights[lane].to_f64();
            self.successes = part.successes(column, lane);
            if let Some([first, last]) = part.open_range(column, lane) {
                self.runs.push(Run { first, last, chance_each: chance / (last - first + 1) as f64 });
                continue;
            }
            match part.columns[column].get(lane) {
                Ok(value) => match value.to_i64() {
                    Some(whole) => self.runs.push(Run::single(whole, chance)),
                    None => uncoded.push(UncodedValue { value, chance }),
                },
                Err(cause) => {
                    self.error.get_or_insert(cause);
                    self.chance_of_error += chance;
                }
            }
        }
    }

    /// Numbers these values, together with the whole ones already in the runs, in rising order.
    fn assign_codes(&mut self, mut uncoded: Vec<UncodedValue>) {
        for run in self.runs.drain(..) {
            let wholes = run.first..=run.last;
            uncoded.extend(wholes.map(|whole| UncodedValue { value: whole.into(), chance: run.chance_each }));
        }
        uncoded.sort_by(|a, b| a.value.cmp(&b.value));
        for UncodedValue { value, chance } in uncoded {
            if self.values_by_code.last() != Some(&value) {
                self.values_by_code.push(value);
            }
            self.runs.push(Run::single(self.values_by_code.len() as i64 - 1, chance));
        }
    }

    fn sort_and_merge_runs(&mut self) {
        if !self.runs.is_sorted_by_key(|run| run.first) {
            // Draws come as a few rising stretches, which the stable sort merges quickly.
            self.runs.sort_by_key(|run| run.first);
        }
        self.runs.dedup_by(|next, kept| {
            let is_same = (next.first, next.last) == (kept.first, kept.last);
            kept.chance_each += if is_same { next.chance_each } else { 0.0 };
            is_same
        });
        if self.runs.windows(2).any(|pair| pair[0].last >= pair[1].first) {
            self.runs = split_overlaps(&self.runs);
        }
    }

    fn scale_chances_to_one(&mut self) {
        let total: f64 = self.runs.iter().map(Run::total_chance).sum();
        let scale = 1.0 / total.max(f64::MIN_POSITIVE);
        for run in &mut self.runs {
            run.chance_each *= scale;
        }
    }

    /// How many values are possible.
    pub fn count(&self) -> u64 {
        self.runs.iter().map(Run::count).sum()
    }

    /// Whether all the values are whole, and so are their own codes.
    pub fn is_whole(&self) -> bool {
        self.values_by_code.is_empty()
    }

    pub fn is_successes(&self) -> bool {
        self.successes.is_some()
    }

    /// How many runs and values are stored, as a rough measure of memory.
    pub fn size(&self) -> usize {
        self.runs.len() + self.values_by_code.len()
    }

    #[inline]
    pub(super) fn value_of(&self, code: i64) -> Number {
        if self.is_whole() { code.into() } else { self.values_by_code[code as usize].clone() }
    }

    /// The value's code, or `None` if the value is not possible.
    pub fn code_of(&self, value: &Number) -> Option<i64> {
        let code = if self.is_whole() {
            value.to_i64()?
        } else {
            self.values_by_code.binary_search(value).ok()? as i64
        };
        let run = self.runs.get(self.runs_before(code))?;
        (run.first <= code).then_some(code)
    }

    /// How many runs end before this code. That is the index of the run that holds it, if any does.
    #[inline]
    fn runs_before(&self, code: i64) -> usize {
        // A binary search waits for memory at every step, so among a few runs it is slower than reading them all.
        const MAX_RUNS_SCANNED: usize = 32;
        if self.runs.len() <= MAX_RUNS_SCANNED {
            self.runs.iter().filter(|run| run.last < code).count()
        } else {
            self.runs.partition_point(|run| run.last < code)
        }
    }

    /// Finds a whole number's chance quickly. The result is `None` if the runs alone cannot tell: when some value is
    /// not whole, when the output is `successes`, or when the chance is too small for a double.
    #[inline]
    pub(crate) fn look_up_whole(&self, value: i64) -> Option<WholeLookup> {
        if !self.is_whole() || self.is_successes() {
            return None;
        }
        let index = self.runs_before(value);
        let next_run = self.runs.get(index);
        if let Some(run) = next_run
            && run.first <= value
        {
            return run.chance_each.is_normal().then_some(WholeLookup::Possible { chance: run.chance_each });
        }
        let below = index.checked_sub(1).map(|previous| self.runs[previous].last);
        let above = next_run.map(|run| run.first);
        let nearest = below.into_iter().chain(above).min_by_key(|possible| possible.abs_diff(value))?;
        Some(WholeLookup::Impossible { nearest })
    }

    /// Each value with its chance, in rising order.
    pub fn values(&self) -> impl Iterator<Item = (Number, f64)> {
        self.runs.iter().flat_map(move |run| {
            (run.first..=run.last).map(move |code| (self.value_of(code), run.chance_each))
        })
    }

    /// `[below, above]`: the chance of a value below the one with this code, and the chance of one above it.
    pub fn chances_below_and_above(&self, code: i64) -> [f64; 2] {
        let chance_of =
            |run: &Run, values: i64| run.chance_each * (values.max(0) as u64).min(run.count()) as f64;
        let mut below = 0.0;
        let mut above = 0.0;
        for run in &self.runs {
            below += chance_of(run, code.saturating_sub(run.first));
            above += chance_of(run, run.last.saturating_sub(code));
        }
        [below, above]
    }

    /// The chance of this value or one further out, on whichever side that chance is less.
    pub(super) fn tail(&self, code: i64) -> f64 {
        let [below, above] = self.chances_below_and_above(code);
        below.min(above) + self.runs[self.runs_before(code)].chance_each
    }

    /// How many possible values lie below the one with this code.
    #[inline]
    pub(super) fn rank(&self, code: i64) -> u64 {
        self.runs.iter().map(|run| code.max(run.first).abs_diff(run.first).min(run.count())).sum()
    }

    /// The lowest run and the highest, or `None` unless several values are possible.
    #[inline]
    pub(super) fn outer_runs(&self) -> Option<(&Run, &Run)> {
        let lowest = self.runs.first()?;
        let highest = self.runs.last()?;
        (lowest.first < highest.last).then_some((lowest, highest))
    }

    /// Whether the prediction misses, and another possible value misses by just as much on the other side.
    pub(crate) fn is_midway(&self, predicted: &Number, seen: &Number) -> bool {
        if seen == predicted {
            return false;
        }
        let mirrored = &(seen + seen) - predicted;
        self.code_of(&mirrored).is_some()
    }

    /// The summary of the possible values, with `is_midway` false. It is `None` if no value is possible.
    pub(crate) fn spread(&self) -> Option<Spread> {
        Some(Spread {
            count: self.count(),
            least: self.value_of(self.runs.first()?.first),
            most: self.value_of(self.runs.last()?.last),
            digest: self.digest(),
            is_midway: false,
        })
    }

    /// A hash of which values are possible, whatever their chances. Snapshots hold it, so it must never change.
    fn digest(&self) -> u32 {
        let mut sum = 0_u64;
        for value in &self.values_by_code {
            sum = sum.wrapping_add(hash_number(value));
        }
        // Where one run starts just after another ends, two hashes cancel. So it does not matter how the runs are cut.
        for run in &self.runs {
            sum = sum.wrapping_add(hash_whole(run.first)).wrapping_sub(hash_whole(run.last.wrapping_add(1)));
        }
        (sum ^ (sum >> 32)) as u32
    }
}

fn hash_whole(whole: i64) -> u64 {
    // The constants only scramble the bits.
    let mix = |word: u64| (word ^ (word >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27);
    mix(mix(whole as u64))
}

fn hash_number(number: &Number) -> u64 {
    match number.small_parts() {
        Some((numerator, denominator)) => hash_whole(numerator ^ hash_whole(denominator) as i64),
        None => number.to_string().bytes().fold(0, |hash, byte| hash_whole(hash as i64 ^ i64::from(byte))),
    }
}

/// Cuts overlapping runs wherever one starts or ends, and adds up their chances. They must be sorted by their starts.
fn split_overlaps(runs: &[Run]) -> Vec<Run> {
    // A run may end at the greatest `i64`, so the cut after it needs a wider type.
    let mut cuts: Vec<i128> =
        runs.iter().flat_map(|run| [run.first.into(), i128::from(run.last) + 1]).collect();
    cuts.sort_unstable();
    cuts.dedup();

    let mut upcoming = runs.iter().peekable();
    let mut covering: Vec<&Run> = Vec::new();
    let mut split = Vec::new();
    for pair in cuts.windows(2) {
        let first = pair[0] as i64;
        let last = (pair[1] - 1) as i64;
        covering.retain(|run| run.last >= first);
        while let Some(run) = upcoming.next_if(|run| run.first == first) {
            covering.push(run);
        }
        if !covering.is_empty() {
            split.push(Run { first, last, chance_each: covering.iter().map(|run| run.chance_each).sum() });
        }
    }
    split
}
