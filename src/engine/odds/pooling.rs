//! Odds where an `any` or a hidden input is drawn too. Two values are one class if the same throw of the
//! dice can give both, and a class's chance then owes nothing to what was not seen.

use super::claim::Claim;
use super::distribution::Distribution;
use crate::formula::{Throw, World, locate};
use crate::number::Number;
use indexmap::IndexMap;

/// What adding up chances can be off by.
const ROUNDING: f64 = 1e-9;

pub enum Pooled {
    /// No dice were thrown for this reading.
    NotRandom,
    /// The chances depend on what was not seen, or every value is in one class.
    Unknown,
    /// The classes in order of their least values, and the one that was seen.
    Classes(Distribution, i64),
}

/// Some values from the first to the last, and a throw that gives them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    first: Number,
    last: Number,
    throw: usize,
}

/// The values of one output that each throw of the dice can give.
pub struct Throws {
    /// Of each throw.
    chances: Vec<f64>,
    /// In order.
    stretches: Vec<Stretch>,
    /// Whether some draw has no answer.
    has_gaps: bool,
}

/// Union-find: each throw points toward another of its class.
fn leader(leaders: &mut [usize], mut throw: usize) -> usize {
    while leaders[throw] != throw {
        leaders[throw] = leaders[leaders[throw]];
        throw = leaders[throw];
    }
    throw
}

impl Throws {
    pub fn new(worlds: &[World<Throw>], output: usize) -> Option<Self> {
        let mut throws = IndexMap::new();
        let mut stretches = Vec::new();
        let mut has_gaps = false;
        for (parts, reading) in worlds {
            let (part, column) = locate(parts, output)?;
            for lane in part.lanes(*reading) {
                let throw = throws.insert_full(part.weights[lane].key, part.weights[lane].chance).0;
                let Ok(first) = part.columns[column].get(lane) else {
                    has_gaps = true;
                    continue;
                };
                let last = part.run(column, lane).map_or(first.clone(), |[_, last]| last.into());
                stretches.push(Stretch { first, last, throw });
            }
        }
        stretches.sort();
        stretches.dedup();
        Some(Self { chances: throws.into_values().collect(), stretches, has_gaps })
    }

    /// More than 1 where what was not seen decides which dice are thrown, since each set's throws add up to 1.
    fn sets_of_dice(&self) -> u64 {
        (self.chances.iter().sum::<f64>() - ROUNDING).ceil() as u64
    }

    pub fn claim(&self) -> Claim {
        if self.chances.len() == 1 {
            return Claim::Nothing;
        }
        let mut values_by_throw = vec![0_u64; self.chances.len()];
        for Stretch { first, last, throw } in &self.stretches {
            let length = (last - first).to_i64().map_or(u64::MAX, |gap| gap.unsigned_abs() + 1);
            values_by_throw[*throw] = values_by_throw[*throw].saturating_add(length);
        }
        match values_by_throw.into_iter().max().unwrap_or(0).saturating_mul(self.sets_of_dice()) {
            0 | 1 => Claim::Whole,
            open => Claim::Part { open: Some(open) },
        }
    }

    /// `seen` is a value that is possible.
    pub fn pooled(&self, seen: &Number) -> Pooled {
        let Self { chances, stretches, has_gaps } = self;
        if *has_gaps || self.sets_of_dice() > 1 {
            return Pooled::Unknown;
        }
        if chances.len() == 1 {
            return Pooled::NotRandom;
        }
        let mut leaders: Vec<usize> = (0..chances.len()).collect();
        let mut furthest = &stretches[0];
        for stretch in &stretches[1..] {
            if stretch.first <= furthest.last {
                let class = leader(&mut leaders, stretch.throw);
                leaders[class] = leader(&mut leaders, furthest.throw);
            }
            if stretch.last > furthest.last {
                furthest = stretch;
            }
        }
        let mut classes: IndexMap<usize, f64> =
            stretches.iter().map(|stretch| (leader(&mut leaders, stretch.throw), 0.0)).collect();
        for (throw, chance) in chances.iter().enumerate() {
            classes[&leader(&mut leaders, throw)] += chance;
        }
        let holding = stretches.iter().find(|stretch| stretch.first <= *seen && *seen <= stretch.last);
        match holding.and_then(|stretch| classes.get_index_of(&leader(&mut leaders, stretch.throw))) {
            Some(class) if classes.len() > 1 => {
                Pooled::Classes(Distribution::of_classes(classes.into_values()), class as i64)
            }
            _ => Pooled::Unknown,
        }
    }
}
