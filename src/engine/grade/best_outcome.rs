//! Finding, among all of a reading's outcomes, the one that best matches all its values seen at once.

use super::grades::Grade;
use super::seen::{Predicted, Seen, SeenColumn};
use super::target::Target;
use crate::formula::{JointOutcomes, ReadingOutcomes, Values};
use crate::number::Number;

/// How badly one outcome matches a reading. Outcomes compare field by field, and the lesser is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mismatch {
    errors: u32,
    failed: u32,
    lenient: u32,
    total_distance: Number,
    /// These only break ties, so that the choice does not depend on the order of the outcomes.
    predictions: Vec<Number>,
}

impl Mismatch {
    /// Each prediction is given with its output.
    fn of(seen: Seen, predictions: impl Iterator<Item = (usize, Predicted)>) -> Self {
        let mut mismatch =
            Self { errors: 0, failed: 0, lenient: 0, total_distance: Number::ZERO, predictions: Vec::new() };
        for (output, predicted) in predictions {
            let Some(target) = &seen.targets[output] else { continue };
            let Ok(predicted) = predicted else {
                mismatch.errors += 1;
                continue;
            };
            let grade = target.grade(&predicted, seen.tolerances[output]);
            if grade.is_miss() {
                mismatch.failed += u32::from(grade == Grade::Failed);
                mismatch.lenient += u32::from(grade == Grade::Lenient);
                mismatch.total_distance = &mismatch.total_distance + &target.difference(&predicted).abs();
            }
            mismatch.predictions.push(predicted);
        }
        mismatch
    }
}

/// Sets each output's prediction from the best outcome of the best world, and returns the index of that world.
pub(super) fn predict_from_worlds(
    seen: Seen,
    worlds: &[ReadingOutcomes],
    predicted: &mut [Predicted],
) -> usize {
    let mut best = 0;
    if worlds.len() > 1 {
        let mismatch_of = |index: &usize| {
            predict_from_world(seen, worlds[*index], predicted);
            Mismatch::of(seen, predicted.iter().cloned().enumerate())
        };
        best = (0..worlds.len()).min_by_key(mismatch_of).unwrap_or(0);
    }
    predict_from_world(seen, worlds[best], predicted);
    best
}

/// The parts of a world share no draw, so each one's best outcome is found separately.
fn predict_from_world(seen: Seen, (parts, reading): ReadingOutcomes, predicted: &mut [Predicted]) {
    for part in parts {
        let lane = best_lane(seen, part, reading).unwrap_or(part.lanes(reading).start);
        for (column, output) in part.results.iter().enumerate() {
            predicted[*output] = value_in_lane(part, column, lane, seen.targets[*output].as_ref());
        }
    }
}

/// The lane's value. If the lane stands for a run of whole numbers, that is the one nearest to the target.
fn value_in_lane(part: &JointOutcomes, column: usize, lane: usize, target: Option<&Target>) -> Predicted {
    match (part.open_range(column, lane), target) {
        (Some([first, last]), Some(target)) => Ok(target.nearest_whole_within(first, last)),
        _ => part.columns[column].get(lane),
    }
}

/// The lane of the outcome that matches best, or `None` if any lane will do.
fn best_lane(seen: Seen, part: &JointOutcomes, reading: usize) -> Option<usize> {
    let lanes = part.lanes(reading);
    if lanes.len() == 1 {
        return None;
    }
    let mut columns = seen.columns(part);
    let first = columns.next()?;
    if columns.next().is_none() && first.target.value().is_some() {
        return nearest_lane(part, reading, first);
    }
    if let Some(lane) = best_lane_of_wholes(seen, part, reading) {
        return Some(lane);
    }
    lanes.min_by_key(|&lane| {
        let predict =
            |SeenColumn { column, output, target }| (output, value_in_lane(part, column, lane, Some(target)));
        Mismatch::of(seen, seen.columns(part).map(predict))
    })
}

/// A column of whole predictions, with the least and most that are exact and that are no worse than lenient.
struct WholeColumn<'a> {
    predictions: &'a [i64],
    exact: [i64; 2],
    lenient: [i64; 2],
}

impl WholeColumn<'_> {
    /// This column's part of a [`Mismatch`], packed into one number so that it is quick to add up and to compare. From
    /// the highest bits down, it holds the failed values, the lenient values, and the total distance.
    #[inline]
    fn packed_mismatch(&self, lane: usize) -> u128 {
        // A distance takes 64 bits, and there are 20 more for adding up over the outputs. The count above also has 20.
        const LENIENT_SHIFT: u32 = 84;
        const FAILED_SHIFT: u32 = 104;
        let [least_exact, most_exact] = self.exact;
        let [least_lenient, most_lenient] = self.lenient;
        let value = self.predictions[lane];
        let distance = value.abs_diff(value.clamp(least_exact, most_exact));
        let is_failed = value < least_lenient || value > most_lenient;
        let is_lenient = !is_failed && distance > 0;
        (u128::from(is_failed) << FAILED_SHIFT)
            + (u128::from(is_lenient) << LENIENT_SHIFT)
            + u128::from(distance)
    }
}

/// The lane with the least [`Mismatch`], found in machine integers. The result is `None` if those will not do.
fn best_lane_of_wholes(seen: Seen, part: &JointOutcomes, reading: usize) -> Option<usize> {
    let mut columns = Vec::new();
    for SeenColumn { column, output, target } in seen.columns(part) {
        let Values::Whole(predictions) = &part.columns[column] else { return None };
        if !target.is_whole() || part.is_open(column) {
            return None;
        }
        let [exact, lenient] = target.windows(seen.tolerances[output], 1);
        columns.push(WholeColumn { predictions, exact, lenient });
    }
    let mismatch_in = |lane: usize| columns.iter().map(|column| column.packed_mismatch(lane)).sum::<u128>();
    let predictions_in = |lane: usize| columns.iter().map(move |column| column.predictions[lane]);
    let scored_lanes = part.lanes(reading).map(|lane| (mismatch_in(lane), lane));
    let (_, best) = scored_lanes.min_by(|(mismatch_a, lane_a), (mismatch_b, lane_b)| {
        mismatch_a.cmp(mismatch_b).then_with(|| predictions_in(*lane_a).cmp(predictions_in(*lane_b)))
    })?;
    Some(best)
}

/// The lane nearest to a single value seen. Of two that are equally near, it is the one with the lesser value.
fn nearest_lane(
    part: &JointOutcomes,
    reading: usize,
    SeenColumn { column, target, .. }: SeenColumn,
) -> Option<usize> {
    let lanes = part.lanes(reading);
    let (Values::Whole(wholes), Some(seen)) = (&part.columns[column], target.whole()) else {
        let ranked_lanes = lanes.filter_map(|lane| {
            let value = value_in_lane(part, column, lane, Some(target)).ok()?;
            Some((target.difference(&value).abs(), value, lane))
        });
        return ranked_lanes.min().map(|(.., lane)| lane);
    };
    if part.is_open(column) {
        return lanes.min_by_key(|&lane| {
            let nearest =
                part.open_range(column, lane).map_or(wholes[lane], |[first, last]| seen.clamp(first, last));
            (nearest.abs_diff(seen), nearest)
        });
    }
    match wholes[lanes.clone()].iter().position(|value| *value == seen) {
        Some(offset) => Some(lanes.start + offset),
        None => lanes.min_by_key(|&lane| (wholes[lane].abs_diff(seen), wholes[lane])),
    }
}
