//! What the readings say of one output's odds: for each of some events, how often it happened and how
//! often it should have. The events are fixed before any value is looked at, and the counts only add up.

use super::count::Count;
use super::distribution::Distribution;
use super::inputs::ByInput;
use crate::columns::Column;
use crate::number::Number;
use rustc_hash::FxHashMap;

/// A reading's values are laid out from the least to the greatest, each as wide as it is likely, and that
/// line is cut into this many slices. A value belongs to the slice that its middle lies in.
pub(super) const SLICES: usize = 32;
/// Past this many different values, none is counted by itself.
const VALUES: usize = 256;

/// One reading's value, which is possible.
pub(crate) struct Trial<'a> {
    pub distribution: &'a Distribution,
    /// Its code there.
    pub seen: i64,
    /// Whether the codes stand for classes of values.
    pub is_pooled: bool,
    pub times: u64,
    pub inputs: &'a [Column],
    pub row: usize,
}

/// Seen, and expected.
type Both = [f64; 2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub(super) tries: f64,
    pub(super) has_successes: bool,
    /// Whether some reading had more than two values.
    pub(super) has_many: bool,
    pub(super) lowest: Both,
    pub(super) highest: Both,
    pub(super) slices: [Both; SLICES],
    pub(super) values: FxHashMap<Number, Both>,
    pub(super) has_too_many_values: bool,
    /// The least chance that any value seen had of being so far out, on its side.
    pub(super) furthest_out: Option<f64>,
    /// For each input: whether the value lies in the upper half of the slices.
    pub(super) by_input: Vec<ByInput>,
    /// Rows whose chances depend on something that was not seen.
    pub left_out: u64,
}

fn add(sum: &mut Both, other: Both) {
    *sum = [sum[0] + other[0], sum[1] + other[1]];
}

fn slice_at(position: f64) -> usize {
    // Nudged, since the middles of even rolls fall just on the cuts.
    ((position * SLICES as f64 + 1e-9) as usize).min(SLICES - 1)
}

impl Evidence {
    pub fn note(&mut self, trial: &Trial) {
        let (distribution, times) = (trial.distribution, trial.times as f64);
        let upper = match (&distribution.runs[..], distribution.successes) {
            (_, Some(binomial)) => {
                let upper = Count {
                    tries: times * binomial.tries as f64,
                    seen: times * trial.seen as f64,
                    expected: times * binomial.mean(),
                };
                add(&mut self.highest, [upper.seen, upper.expected]);
                self.has_successes = true;
                upper
            }
            ([lowest, .., highest], None) | ([lowest @ highest], None) if lowest.first < highest.last => {
                add(
                    &mut self.lowest,
                    [if trial.seen == lowest.first { times } else { 0.0 }, times * lowest.each],
                );
                add(
                    &mut self.highest,
                    [if trial.seen == highest.last { times } else { 0.0 }, times * highest.each],
                );
                self.note_values(trial);
                self.note_slices(trial)
            }
            _ => return,
        };
        self.tries += upper.tries;
        self.by_input.resize_with(trial.inputs.len(), ByInput::default);
        for (own, column) in self.by_input.iter_mut().zip(trial.inputs) {
            own.note(column, trial.row, upper);
        }
    }

    fn note_values(&mut self, trial: &Trial) {
        let (distribution, times, count) =
            (trial.distribution, trial.times as f64, trial.distribution.count());
        self.has_many |= count > 2;
        self.has_too_many_values |= trial.is_pooled || count > VALUES as u64 || self.values.len() > VALUES;
        if self.has_too_many_values {
            return;
        }
        for (value, chance) in distribution.values() {
            self.values.entry(value).or_default()[1] += times * chance;
        }
        self.values.entry(distribution.value(trial.seen)).or_default()[0] += times;
    }

    /// Returns the count of the upper half.
    fn note_slices(&mut self, trial: &Trial) -> Count {
        let times = trial.times as f64;
        let (mut upper, mut below) = (Count { tries: times, ..Count::default() }, 0.0);
        for run in &trial.distribution.runs {
            let mut first = run.first;
            while first <= run.last {
                let slice = slice_at(below + run.each / 2.0);
                let mut values = 1;
                if first < run.last {
                    let fitting = ((slice + 1) as f64 / SLICES as f64 - below) / run.each + 0.5;
                    values = (fitting as i64).clamp(1, run.last - first + 1);
                }
                let chance = run.each * values as f64;
                let both =
                    [if (first..first + values).contains(&trial.seen) { times } else { 0.0 }, times * chance];
                add(&mut self.slices[slice], both);
                if slice >= SLICES / 2 {
                    upper.add(Count { tries: 0.0, seen: both[0], expected: both[1] });
                }
                if both[0] > 0.0 && (slice == 0 || slice == SLICES - 1) {
                    let [under, over] = trial.distribution.beyond(trial.seen);
                    self.note_how_far_out(under.min(over) + run.each);
                }
                (first, below) = (first + values, below + chance);
            }
        }
        upper
    }

    fn note_how_far_out(&mut self, chance: f64) {
        self.furthest_out = Some(self.furthest_out.map_or(chance, |known| known.min(chance)));
    }

    pub fn add(&mut self, other: &Self) {
        self.tries += other.tries;
        self.left_out += other.left_out;
        self.has_successes |= other.has_successes;
        self.has_many |= other.has_many;
        add(&mut self.lowest, other.lowest);
        add(&mut self.highest, other.highest);
        self.slices.iter_mut().zip(other.slices).for_each(|(own, other)| add(own, other));
        self.has_too_many_values |= other.has_too_many_values;
        if !self.has_too_many_values {
            other
                .values
                .iter()
                .for_each(|(value, both)| add(self.values.entry(value.clone()).or_default(), *both));
            self.has_too_many_values = self.values.len() > VALUES;
        }
        if let Some(chance) = other.furthest_out {
            self.note_how_far_out(chance);
        }
        self.by_input.resize_with(self.by_input.len().max(other.by_input.len()), ByInput::default);
        self.by_input.iter_mut().zip(&other.by_input).for_each(|(own, other)| own.add(other));
    }
}
