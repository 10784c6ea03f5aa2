//! The values that one output can take for one reading, and how likely each is.

use crate::base::no_answer::NoAnswer;
use crate::formula::{Part, Values, World, locate};
use crate::number::{Binomial, Number};
use serde::{Deserialize, Serialize};

/// Values in a row that are all as likely.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub first: i64,
    pub last: i64,
    pub each: f64,
}

impl Run {
    #[inline]
    pub fn count(&self) -> u64 {
        self.last.abs_diff(self.first) + 1
    }

    #[inline]
    pub fn chance(&self) -> f64 {
        self.each * self.count() as f64
    }
}

/// The chances are those among the draws that have an answer.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    /// Of codes, in rising order and apart.
    pub(super) runs: Vec<Run>,
    /// The value of each code; empty where the values are whole, and are their own codes.
    table: Vec<Number>,
    /// If that is what the output is. The runs then say only what is possible.
    pub successes: Option<Binomial>,
    /// The first error met, and the chance of the draws that have one.
    pub error: Option<NoAnswer>,
    pub unanswered: f64,
}

/// How wide a prediction was: the wider, the less a match proves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub count: u64,
    pub least: Number,
    pub most: Number,
    /// Tells sets of values apart that are alike in the above. Snapshots hold it, so it must never change.
    pub digest: u32,
    /// The value seen is missed by as much from above as from below.
    pub is_midway: bool,
}

impl Distribution {
    /// Of classes that are numbered from 0.
    pub(super) fn of_classes(chances: impl Iterator<Item = f64>) -> Self {
        let runs = (0..).zip(chances).map(|(code, each)| Run { first: code, last: code, each }).collect();
        Self { runs, ..Self::default() }
    }

    /// Replaces this one, whose memory is used again.
    pub fn fill(&mut self, worlds: &[World], output: usize) {
        self.runs.clear();
        self.table.clear();
        (self.successes, self.error, self.unanswered) = (None, None, 0.0);

        let mut others = Vec::new();
        for (parts, reading) in worlds {
            if let Some((part, column)) = locate(parts, output) {
                self.add(part, column, *reading, &mut others);
            }
        }
        if !others.is_empty() {
            self.encode(others);
        }
        self.settle();
        if worlds.len() > 1 || self.error.is_some() {
            let scale = 1.0 / self.runs.iter().map(Run::chance).sum::<f64>().max(f64::MIN_POSITIVE);
            self.runs.iter_mut().for_each(|run| run.each *= scale);
        }
    }

    fn add(&mut self, part: &Part, column: usize, reading: usize, others: &mut Vec<(Number, f64)>) {
        let lanes = part.lanes(reading);
        if let (Values::Whole(wholes), false) = (&part.columns[column], part.is_open(column)) {
            let each = wholes[lanes.clone()].iter().zip(&part.weights[lanes]);
            return self.runs.extend(each.map(|(value, chance)| Run {
                first: *value,
                last: *value,
                each: chance.to_f64(),
            }));
        }
        for lane in lanes {
            let chance = part.weights[lane].to_f64();
            self.successes = part.successes(column, lane);
            match (part.run(column, lane), part.columns[column].get(lane)) {
                (Some([first, last]), _) => {
                    self.runs.push(Run { first, last, each: chance / (last - first + 1) as f64 })
                }
                (_, Ok(number)) => match number.to_i64() {
                    Some(whole) => self.runs.push(Run { first: whole, last: whole, each: chance }),
                    None => others.push((number, chance)),
                },
                (_, Err(cause)) => {
                    self.error.get_or_insert(cause);
                    self.unanswered += chance;
                }
            }
        }
    }

    /// Gives every value its rank as its code.
    fn encode(&mut self, mut values: Vec<(Number, f64)>) {
        values.extend(
            self.runs
                .drain(..)
                .flat_map(|run| (run.first..=run.last).map(move |whole| (whole.into(), run.each))),
        );
        values.sort_by(|a, b| a.0.cmp(&b.0));
        for (value, each) in values {
            if self.table.last() != Some(&value) {
                self.table.push(value);
            }
            let code = self.table.len() as i64 - 1;
            self.runs.push(Run { first: code, last: code, each });
        }
    }

    fn settle(&mut self) {
        if !self.runs.is_sorted_by_key(|run| run.first) {
            // The stable sort, since draws come as a few rising stretches, which it merges.
            self.runs.sort_by_key(|run| run.first);
        }
        self.runs.dedup_by(|next, kept| {
            let is_same = (next.first, next.last) == (kept.first, kept.last);
            kept.each += if is_same { next.each } else { 0.0 };
            is_same
        });
        if self.runs.windows(2).any(|pair| pair[0].last >= pair[1].first) {
            self.runs = apart(&self.runs);
        }
    }

    pub fn count(&self) -> u64 {
        self.runs.iter().map(Run::count).sum()
    }

    #[inline]
    pub(super) fn value(&self, code: i64) -> Number {
        if self.table.is_empty() { code.into() } else { self.table[code as usize].clone() }
    }

    /// The index of the first run that does not end before this code.
    #[inline]
    fn run_from(&self, code: i64) -> usize {
        // Halving waits for memory at every step, which among a few runs takes longer than reading them all.
        if self.runs.len() <= 32 {
            self.runs.iter().filter(|run| run.last < code).count()
        } else {
            self.runs.partition_point(|run| run.last < code)
        }
    }

    /// None for a value that is not possible.
    pub fn code_of(&self, value: &Number) -> Option<i64> {
        let code = if self.table.is_empty() {
            value.to_i64()?
        } else {
            self.table.binary_search(value).ok()? as i64
        };
        let run = self.runs.get(self.run_from(code))?;
        (run.first <= code).then_some(code)
    }

    pub fn is_whole(&self) -> bool {
        self.table.is_empty()
    }

    /// The nearest possible value to this whole number, and of two the lesser; with the number's chance, which is 0 for a
    /// miss. None unless the values are whole and their chances are at hand.
    #[inline]
    pub fn look_up(&self, value: i64) -> Option<(i64, f64)> {
        if !self.table.is_empty() || self.is_successes() {
            return None;
        }
        let next = self.run_from(value);
        match self.runs.get(next) {
            Some(run) if run.first <= value => run.each.is_normal().then_some((value, run.each)),
            above => {
                let below = next.checked_sub(1).map(|before| self.runs[before].last);
                below
                    .into_iter()
                    .chain(above.map(|run| run.first))
                    .min_by_key(|near| near.abs_diff(value))
                    .map(|near| (near, 0.0))
            }
        }
    }

    /// In rising order, each with its chance.
    pub fn values(&self) -> impl Iterator<Item = (Number, f64)> {
        self.runs
            .iter()
            .flat_map(move |run| (run.first..=run.last).map(move |code| (self.value(code), run.each)))
    }

    /// The chances of a value below this one, and of one above it.
    pub fn beyond(&self, code: i64) -> [f64; 2] {
        let share = |run: &Run, values: i64| run.each * (values.max(0) as u64).min(run.count()) as f64;
        self.runs.iter().fold([0.0; 2], |[below, above], run| {
            [
                below + share(run, code.saturating_sub(run.first)),
                above + share(run, run.last.saturating_sub(code)),
            ]
        })
    }

    /// The chance of this value or of one further out, on the side where that is less.
    pub(super) fn tail(&self, code: i64) -> f64 {
        let [below, above] = self.beyond(code);
        below.min(above) + self.runs[self.run_from(code)].each
    }

    /// How many values lie below this one.
    #[inline]
    pub(super) fn rank(&self, code: i64) -> u64 {
        self.runs.iter().map(|run| code.clamp(run.first, run.last + 1).abs_diff(run.first)).sum()
    }

    /// The first run and the last; none unless there are several values.
    #[inline]
    pub(super) fn ends(&self) -> Option<[&Run; 2]> {
        Some([self.runs.first()?, self.runs.last()?]).filter(|[lowest, highest]| lowest.first < highest.last)
    }

    /// A measure of its memory.
    pub fn size(&self) -> usize {
        self.runs.len() + self.table.len()
    }

    pub fn is_successes(&self) -> bool {
        self.successes.is_some()
    }

    /// Of the ends of each stretch of whole numbers, or else of the values' text.
    fn digest(&self) -> u32 {
        let mix = |word: u64| (word ^ (word >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27);
        let hash = |word: i64| mix(mix(word as u64));
        let mut sum = 0_u64;
        for value in &self.table {
            let own = match value.parts() {
                Some((top, bottom)) => hash(top ^ hash(bottom) as i64),
                None => value.to_string().bytes().fold(0, |own, byte| hash(own as i64 ^ i64::from(byte))),
            };
            sum = sum.wrapping_add(own);
        }
        // Where one run goes on from another, the two hashes between them cancel.
        for run in &self.runs {
            sum = sum.wrapping_add(hash(run.first)).wrapping_sub(hash(run.last.wrapping_add(1)));
        }
        (sum ^ (sum >> 32)) as u32
    }

    /// Whether the value seen is missed by as much from the other side.
    pub fn is_midway(&self, predicted: &Number, seen: &Number) -> bool {
        seen != predicted && self.code_of(&(&(seen + seen) - predicted)).is_some()
    }

    pub fn spread(&self, is_midway: bool) -> Option<Spread> {
        Some(Spread {
            count: self.count(),
            least: self.value(self.runs.first()?.first),
            most: self.value(self.runs.last()?.last),
            digest: self.digest(),
            is_midway,
        })
    }
}

/// Runs that overlap, cut wherever one starts or ends. They are sorted by their starts.
fn apart(runs: &[Run]) -> Vec<Run> {
    let mut cuts: Vec<i64> = runs.iter().flat_map(|run| [run.first, run.last + 1]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let (mut waiting, mut covering, mut pieces) = (runs.iter().peekable(), Vec::<&Run>::new(), Vec::new());
    for ends in cuts.windows(2) {
        covering.retain(|run| run.last >= ends[0]);
        covering.extend(std::iter::from_fn(|| waiting.next_if(|run| run.first == ends[0])));
        if !covering.is_empty() {
            pieces.push(Run {
                first: ends[0],
                last: ends[1] - 1,
                each: covering.iter().map(|run| run.each).sum(),
            });
        }
    }
    pieces
}
