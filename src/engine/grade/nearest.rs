//! Of all a reading's draws, the one that best serves all its outputs at once.

use super::grades::Grade;
use super::target::Target;
use crate::base::no_answer::NoAnswer;
use crate::formula::{Part, Values, World};
use crate::number::Number;
use crate::schema::Tolerance;

pub type Predicted = Result<Number, NoAnswer>;

/// Lower is better: errors, failed, lenient, total error, and then the predictions themselves.
type Merit = ([u32; 3], Number, Vec<Number>);

/// What one reading saw, for each output.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub targets: &'a [Option<Target>],
    pub tolerances: &'a [&'a Tolerance],
}

impl<'a> Seen<'a> {
    /// The part's columns that were seen, each with its output and target.
    pub(super) fn columns(self, part: &'a Part) -> impl Iterator<Item = (usize, usize, &'a Target)> + Clone {
        let seen =
            move |(column, output): (usize, &usize)| Some((column, *output, self.targets[*output].as_ref()?));
        part.results.iter().enumerate().filter_map(seen)
    }

    /// A limit that some draw of a value seen has passed.
    pub fn refusal(self, worlds: &[World<'a>]) -> Option<NoAnswer> {
        let mut parts =
            worlds.iter().flat_map(|(parts, reading)| parts.iter().map(move |part| (part, *reading)));
        parts.find_map(|(part, reading)| {
            self.columns(part)
                .find_map(|(column, ..)| part.columns[column].refusal_among(part.lanes(reading)).cloned())
        })
    }

    /// Sets each output's prediction, and returns the index of the world that they come from.
    pub fn predict(self, worlds: &[World], predicted: &mut [Predicted]) -> usize {
        let mut best = 0;
        if worlds.len() > 1 {
            let merits = worlds.iter().map(|world| {
                self.predict_in(*world, predicted);
                self.merit(predicted.iter().cloned().enumerate())
            });
            best = merits.zip(0..).min().map_or(0, |(_, index)| index);
        }
        self.predict_in(worlds[best], predicted);
        best
    }

    fn predict_in(self, (parts, reading): World, predicted: &mut [Predicted]) {
        for part in parts {
            let lane = self.best_lane(part, reading);
            for (column, output) in part.results.iter().enumerate() {
                predicted[*output] = self.nearest_in_lane(part, column, lane);
            }
        }
    }

    fn nearest_in_lane(self, part: &Part, column: usize, lane: usize) -> Predicted {
        match (part.run(column, lane), &self.targets[part.results[column]]) {
            (Some(run), Some(target)) => Ok(target.nearest_within(run)),
            _ => part.columns[column].get(lane),
        }
    }

    fn merit(self, predictions: impl Iterator<Item = (usize, Predicted)>) -> Merit {
        let mut merit: Merit = ([0; 3], Number::ZERO, Vec::new());
        for (output, predicted) in predictions {
            let Some(target) = &self.targets[output] else { continue };
            let Ok(predicted) = predicted else {
                merit.0[0] += 1;
                continue;
            };
            let grade = target.grade(&predicted, self.tolerances[output]);
            if grade.is_miss() {
                merit.0[if grade == Grade::Failed { 1 } else { 2 }] += 1;
                merit.1 = &merit.1 + &target.difference(&predicted).abs();
            }
            merit.2.push(predicted);
        }
        merit
    }

    fn best_lane(self, part: &Part, reading: usize) -> usize {
        let (lanes, mut seen) = (part.lanes(reading), self.columns(part));
        let best = match (seen.next(), seen.next()) {
            _ if lanes.len() == 1 => None,
            (None, _) => None,
            (Some((column, _, target)), None) if target.value().is_some() => {
                nearest_lane(part, reading, column, target)
            }
            _ => self.best_of_wholes(part, reading).or_else(|| {
                let in_lane = |lane| {
                    self.columns(part)
                        .map(move |(column, output, _)| (output, self.nearest_in_lane(part, column, lane)))
                };
                lanes.clone().min_by_key(|lane| self.merit(in_lane(*lane)))
            }),
        };
        best.unwrap_or(lanes.start)
    }

    /// The same as by `merit`, in machine integers; none where those will not do.
    fn best_of_wholes(self, part: &Part, reading: usize) -> Option<usize> {
        let in_wholes = |(column, output, target): (usize, usize, &Target)| match &part.columns[column] {
            Values::Whole(wholes) if target.is_whole() && !part.is_open(column) => {
                Some((&wholes[..], target.windows(self.tolerances[output], 1)))
            }
            _ => None,
        };
        let columns: Vec<_> = self.columns(part).map(in_wholes).collect::<Option<_>>()?;
        let score = |lane: usize| {
            columns.iter().fold(0_u128, |score, (wholes, [[low, high], [near_low, near_high]])| {
                let value = wholes[lane];
                let distance = value.abs_diff(value.clamp(*low, *high));
                let failed = value < *near_low || value > *near_high;
                score
                    + (u128::from(failed) << 104)
                    + (u128::from(!failed && distance > 0) << 84)
                    + u128::from(distance)
            })
        };
        let predictions = |lane: usize| columns.iter().map(move |(wholes, _)| wholes[lane]);
        let scored = part.lanes(reading).map(|lane| (score(lane), lane));
        scored
            .min_by(|a, b| a.0.cmp(&b.0).then_with(|| predictions(a.1).cmp(predictions(b.1))))
            .map(|(_, lane)| lane)
    }
}

/// For one value seen: the nearest, and of two as near the lesser.
fn nearest_lane(part: &Part, reading: usize, column: usize, target: &Target) -> Option<usize> {
    let (lanes, [seen, also_seen]) = (part.lanes(reading), target.wholes);
    match &part.columns[column] {
        Values::Whole(wholes) if seen == also_seen && target.is_whole() => {
            let nearest = |lane: usize| {
                part.run(column, lane).map_or(wholes[lane], |[first, last]| seen.clamp(first, last))
            };
            if part.is_open(column) {
                return lanes.min_by_key(|lane| (nearest(*lane).abs_diff(seen), nearest(*lane)));
            }
            let exact = wholes[lanes.clone()].iter().position(|value| *value == seen);
            exact
                .map(|offset| lanes.start + offset)
                .or_else(|| lanes.min_by_key(|lane| (wholes[*lane].abs_diff(seen), wholes[*lane])))
        }
        values => {
            let nearest = |lane| {
                part.run(column, lane)
                    .map_or_else(|| values.get(lane).ok(), |run| Some(target.nearest_within(run)))
            };
            let distances = lanes
                .filter_map(|lane| nearest(lane).map(|value| (target.difference(&value).abs(), value, lane)));
            distances.min().map(|(.., lane)| lane)
        }
    }
}
