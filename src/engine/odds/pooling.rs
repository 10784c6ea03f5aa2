//! Testing odds when a value depends both on random draws and on something that was not seen: an `any`, or a hidden
//! input.
//!
//! A throw is one way for all the random draws to fall. Two values are pooled into one class if the same throw can give
//! both. The chance of a class then does not depend on what was not seen, so it can be tested.
//!
//! For example, a hit has a chance of 90% and does any of 10 to 12, and a miss does 0. The classes are 0 and 10 to 12.

use super::claim::OddsClaim;
use super::distribution::Distribution;
use super::frequency::ROUNDING_ERROR;
use crate::base::union_find::UnionFind;
use crate::formula::{ReadingOutcomes, Throw, locate_result};
use crate::number::Number;
use indexmap::IndexMap;

pub enum Pooled {
    /// This reading had no random draw.
    NotRandom,
    /// The chances depend on what was not seen, or every value is in one class.
    Untestable,
    /// The classes are numbered from 0, in the order of their least values.
    Classes { distribution: Distribution, seen_class: i64 },
}

/// One throw can give every value from `first` to `last`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ValueRange {
    first: Number,
    last: Number,
    throw: usize,
}

/// The values of one output that each throw can give.
pub struct ValuesByThrow {
    throw_chances: Vec<f64>,
    /// These are sorted.
    ranges: Vec<ValueRange>,
    has_unanswered_draws: bool,
}

impl ValuesByThrow {
    pub fn new(worlds: &[ReadingOutcomes<Throw>], output: usize) -> Option<Self> {
        let mut chances_by_key = IndexMap::new();
        let mut ranges = Vec::new();
        let mut has_unanswered_draws = false;
        for (parts, reading) in worlds {
            let (part, column) = locate_result(parts, output)?;
            for lane in part.lanes(*reading) {
                let (throw, _) =
                    chances_by_key.insert_full(part.weights[lane].key, part.weights[lane].chance);
                let Ok(first) = part.columns[column].get(lane) else {
                    has_unanswered_draws = true;
                    continue;
                };
                let last = part.open_range(column, lane).map_or(first.clone(), |[_, last]| last.into());
                ranges.push(ValueRange { first, last, throw });
            }
        }
        ranges.sort();
        ranges.dedup();
        Some(Self { throw_chances: chances_by_key.into_values().collect(), ranges, has_unanswered_draws })
    }

    /// How many different sets of dice may have been thrown. That is more than 1 if what was not seen decides which
    /// dice are thrown. The chances of each set's throws add up to 1, so their sum counts the sets.
    fn sets_of_dice(&self) -> u64 {
        (self.throw_chances.iter().sum::<f64>() - ROUNDING_ERROR).ceil() as u64
    }

    pub fn claim(&self) -> OddsClaim {
        if self.throw_chances.len() == 1 {
            return OddsClaim::NoOdds;
        }
        let mut value_counts = vec![0_u64; self.throw_chances.len()];
        for ValueRange { first, last, throw } in &self.ranges {
            let values = (last - first).to_i64().map_or(u64::MAX, |width| width.unsigned_abs() + 1);
            value_counts[*throw] = value_counts[*throw].saturating_add(values);
        }
        let most_values_of_a_throw = value_counts.into_iter().max().unwrap_or(0);
        match most_values_of_a_throw.saturating_mul(self.sets_of_dice()) {
            0 | 1 => OddsClaim::AllOdds,
            open => OddsClaim::SomeOdds { open: Some(open) },
        }
    }

    /// Pools the values into classes, and finds the class of `seen`, which must be a possible value.
    pub fn pool(&self, seen: &Number) -> Pooled {
        if self.has_unanswered_draws || self.sets_of_dice() > 1 {
            return Pooled::Untestable;
        }
        if self.throw_chances.len() == 1 {
            return Pooled::NotRandom;
        }
        let mut linked = self.link_overlapping_throws();
        // A class is keyed by its first throw.
        let mut class_chances: IndexMap<usize, f64> =
            self.ranges.iter().map(|range| (linked.first_of_group(range.throw), 0.0)).collect();
        for (throw, chance) in self.throw_chances.iter().enumerate() {
            class_chances[&linked.first_of_group(throw)] += chance;
        }
        let seen_range = self.ranges.iter().find(|range| range.first <= *seen && *seen <= range.last);
        match seen_range.and_then(|range| class_chances.get_index_of(&linked.first_of_group(range.throw))) {
            Some(class) if class_chances.len() > 1 => Pooled::Classes {
                distribution: Distribution::from_chances(class_chances.into_values()),
                seen_class: class as i64,
            },
            _ => Pooled::Untestable,
        }
    }

    /// Links the throws that can give the same value.
    fn link_overlapping_throws(&self) -> UnionFind {
        let mut linked = UnionFind::new(self.throw_chances.len());
        let mut highest_so_far = &self.ranges[0];
        for range in &self.ranges[1..] {
            if range.first <= highest_so_far.last {
                linked.join(range.throw, highest_so_far.throw);
            }
            if range.last > highest_so_far.last {
                highest_so_far = range;
            }
        }
        linked
    }
}
