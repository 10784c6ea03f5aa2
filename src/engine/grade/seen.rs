//! What one reading saw, set beside all the outcomes that a version allows for it.
//!
//! `best_outcome` finds the outcome that matches best. This file works out how likely the values seen were.

use super::best_outcome::predict_from_worlds;
use super::surprise::{miss_bits, without_rounding_error};
use super::target::Target;
use crate::base::no_answer::NoAnswer;
use crate::formula::{JointOutcomes, ReadingOutcomes, Values};
use crate::number::{Chance, Number};
use crate::schema::Tolerance;

/// A predicted value, or why there is none.
pub type Predicted = Result<Number, NoAnswer>;

/// What one reading saw. Both lists are indexed by output.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    /// An output that was not seen has `None`.
    pub targets: &'a [Option<Target>],
    pub tolerances: &'a [&'a Tolerance],
}

/// A column of a part whose output was seen.
#[derive(Clone, Copy)]
pub(super) struct SeenColumn<'a> {
    /// The position among the part's columns.
    pub column: usize,
    pub output: usize,
    pub target: &'a Target,
}

impl<'a> Seen<'a> {
    pub(super) fn columns(self, part: &'a JointOutcomes) -> impl Iterator<Item = SeenColumn<'a>> + Clone {
        part.results.iter().enumerate().filter_map(move |(column, &output)| {
            Some(SeenColumn { column, output, target: self.targets[output].as_ref()? })
        })
    }

    /// A limit that some draw went over while working out a value that was seen.
    pub fn refusal(self, worlds: &[ReadingOutcomes<'a>]) -> Option<NoAnswer> {
        for (parts, reading) in worlds {
            for part in *parts {
                for seen in self.columns(part) {
                    if let Some(limit) = part.columns[seen.column].refusal_among(part.lanes(*reading)) {
                        return Some(limit.clone());
                    }
                }
            }
        }
        None
    }

    /// Sets each output's prediction from the outcome that matches best, and returns the index of that outcome's world.
    pub fn predict(self, worlds: &[ReadingOutcomes], predicted: &mut [Predicted]) -> usize {
        predict_from_worlds(self, worlds, predicted)
    }

    /// Sets each output's surprise in `bits`, given the predictions that [`Self::predict`] made.
    ///
    /// Outputs may share draws. So an exact value is charged for its chance given the exact values that come before it
    /// in `order`. A miss is charged [`miss_bits`].
    pub fn surprise(
        self,
        worlds: &[ReadingOutcomes],
        predicted: &[Predicted],
        order: &[usize],
        bits: &mut [f64],
    ) {
        let is_exact = |output: usize| match (&self.targets[output], &predicted[output]) {
            (Some(target), Ok(predicted)) => target.is_hit_by(predicted),
            _ => false,
        };
        let mut bits_so_far = None;
        for (position, &output) in order.iter().enumerate() {
            if !is_exact(output) {
                bits[output] = match &self.targets[output] {
                    Some(target) => miss_bits(target, predicted[output].as_ref().ok()),
                    None => 0.0,
                };
                continue;
            }
            let before = bits_so_far.unwrap_or_else(|| self.bits_of_having_answers(worlds, is_exact));
            let after = self.chance(worlds, is_exact, |output| order[..=position].contains(&output)).bits();
            bits[output] = without_rounding_error(after - before);
            bits_so_far = Some(after);
        }
    }

    /// The chance that this outcome comes about and gives the values seen.
    pub fn chance_in_lane(self, part: &JointOutcomes, lane: usize) -> Chance {
        self.columns(part).fold(part.weights[lane], |chance, seen| chance * exact_share(part, seen, lane))
    }

    /// The bits to subtract, so that chances are taken only among the draws in which the included outputs have answers.
    /// A value of an `any` or of a hidden input that gives no answer is simply ruled out, and should cost nothing.
    fn bits_of_having_answers(self, worlds: &[ReadingOutcomes], is_included: impl Fn(usize) -> bool) -> f64 {
        if let [(parts, reading)] = worlds
            && parts.iter().all(|part| !part.caveats[*reading].has_any || part.has_no_errors())
        {
            return 0.0;
        }
        self.chance(worlds, is_included, |_| false).bits()
    }

    /// The chance that every included output has an answer, and an exact one if it `must_be_exact`. The chances of the
    /// worlds are added up.
    fn chance(
        self,
        worlds: &[ReadingOutcomes],
        is_included: impl Fn(usize) -> bool,
        must_be_exact: impl Fn(usize) -> bool,
    ) -> Chance {
        let mut total = Chance::NEVER;
        for (parts, reading) in worlds {
            // The parts of a world are independent.
            let mut of_world = Chance::CERTAIN;
            for part in *parts {
                let columns = self.columns(part).filter(|seen| is_included(seen.output));
                of_world = of_world * chance_in_part(part, *reading, columns, &must_be_exact);
            }
            total += of_world;
        }
        total
    }
}

/// The chance that each of these columns has an answer, and an exact one if its output `must_be_exact`.
fn chance_in_part<'a>(
    part: &JointOutcomes,
    reading: usize,
    columns: impl Iterator<Item = SeenColumn<'a>> + Clone,
    must_be_exact: impl Fn(usize) -> bool,
) -> Chance {
    if columns.clone().next().is_none() {
        return Chance::CERTAIN;
    }
    let mut total = Chance::NEVER;
    for lane in part.lanes(reading) {
        let mut chance = part.weights[lane];
        for seen in columns.clone() {
            let share = if must_be_exact(seen.output) {
                exact_share(part, seen, lane)
            } else {
                certain_if(part.columns[seen.column].get(lane).is_ok())
            };
            chance = chance * share;
        }
        total += chance;
    }
    total
}

/// How much of a lane's chance falls on values that are exact. That is all or none of it, unless the lane stands for a
/// run of whole numbers.
fn exact_share(part: &JointOutcomes, SeenColumn { column, target, .. }: SeenColumn, lane: usize) -> Chance {
    let [least_exact, most_exact] = target.exact_wholes;
    let Some([first, last]) = part.open_range(column, lane) else {
        return certain_if(match &part.columns[column] {
            Values::Whole(wholes) => (least_exact..=most_exact).contains(&wholes[lane]),
            Values::Each(values) => values[lane].as_ref().is_ok_and(|value| target.is_hit_by(value)),
        });
    };
    let from = first.max(least_exact);
    let to = last.min(most_exact);
    if from > to {
        return Chance::NEVER;
    }
    match part.successes(column, lane) {
        Some(binomial) => binomial.between(from as u64, to as u64),
        None => Chance::new((to - from + 1) as f64 / (last - first + 1) as f64),
    }
}

fn certain_if(happens: bool) -> Chance {
    if happens { Chance::CERTAIN } else { Chance::NEVER }
}
