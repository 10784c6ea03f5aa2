//! The values that one output can take over all its draws.

use crate::base::no_answer::NoAnswer;
use crate::formula::Values;
use crate::number::Number;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct OutcomeSet {
    wholes: Vec<i64>,
    others: BTreeSet<Number>,
    /// The first error met.
    pub error: Option<NoAnswer>,
}

/// How wide a prediction was: the wider, the less a match proves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spread {
    pub count: u64,
    pub least: Number,
    pub most: Number,
    /// The value seen is missed by as much from above as from below.
    pub is_midway: bool,
}

impl OutcomeSet {
    pub fn add(&mut self, values: &Values, lanes: Range<usize>) {
        match values {
            Values::Whole(wholes) => self.wholes.extend_from_slice(&wholes[lanes]),
            Values::Each(each) => each[lanes].iter().for_each(|value| match value {
                Ok(number) => match number.to_i64() {
                    Some(whole) => self.wholes.push(whole),
                    None => drop(self.others.insert(number.clone())),
                },
                Err(cause) => drop(self.error.get_or_insert_with(|| cause.clone())),
            }),
        }
    }

    fn settle(&mut self) {
        // The stable sort, since draws come as a few rising runs, which it merges.
        self.wholes.sort();
        self.wholes.dedup();
    }

    pub fn sorted(mut self) -> Vec<Number> {
        self.settle();
        let mut numbers: Vec<Number> = self.wholes.into_iter().map(Number::from).chain(self.others).collect();
        numbers.sort();
        numbers
    }

    pub fn spread(mut self, predicted: &Number, seen: &Number) -> Option<Spread> {
        self.settle();
        let opposite = &(seen + seen) - predicted;
        let has_opposite = match opposite.to_i64() {
            Some(whole) => self.wholes.binary_search(&whole).is_ok(),
            None => self.others.contains(&opposite),
        };
        let ends =
            [self.wholes.first(), self.wholes.last()].into_iter().flatten().map(|whole| Number::from(*whole));
        let ends: Vec<Number> =
            ends.chain([self.others.first(), self.others.last()].into_iter().flatten().cloned()).collect();
        Some(Spread {
            count: (self.wholes.len() + self.others.len()) as u64,
            least: ends.iter().min()?.clone(),
            most: ends.iter().max()?.clone(),
            is_midway: has_opposite && seen != predicted,
        })
    }
}
