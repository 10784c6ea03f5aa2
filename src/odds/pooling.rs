//! Odds where an `any` or a hidden input is drawn too. Two values are one class if the same throw of the
//! dice can give both, and a class's chance then owes nothing to what was not seen.

use super::distribution::Distribution;
use crate::formula::{Throw, World, locate};
use crate::number::Number;
use indexmap::IndexMap;

pub(crate) enum Pooled {
    /// No dice were thrown for this reading.
    NotRandom,
    /// The chances depend on what was not seen, or every value is in one class.
    Unknown,
    /// The classes in order of their least values, and the one that was seen.
    Classes(Distribution, i64),
}

/// Some values from the first to the last, and a throw that gives them.
struct Stretch {
    first: Number,
    last: Number,
    throw: usize,
}

/// The chance of each throw, and the stretches in order; none if some draw has no answer.
fn stretches(worlds: &[World<Throw>], output: usize) -> Option<(Vec<f64>, Vec<Stretch>)> {
    let (mut throws, mut stretches) = (IndexMap::new(), Vec::new());
    for (parts, reading) in worlds {
        let (part, column) = locate(parts, output)?;
        for lane in part.lanes(*reading) {
            let throw = throws.insert_full(part.weights[lane].key, part.weights[lane].chance).0;
            let first = part.columns[column].get(lane).ok()?;
            let last = part.run(column, lane).map_or(first.clone(), |[_, last]| last.into());
            stretches.push(Stretch { first, last, throw });
        }
    }
    stretches.sort_by(|a, b| a.first.cmp(&b.first));
    Some((throws.into_values().collect(), stretches))
}

/// Union-find: each throw points toward another of its class.
fn leader(leaders: &mut [usize], mut throw: usize) -> usize {
    while leaders[throw] != throw {
        leaders[throw] = leaders[leaders[throw]];
        throw = leaders[throw];
    }
    throw
}

/// `seen` is a value that is possible.
pub(crate) fn pooled(worlds: &[World<Throw>], output: usize, seen: &Number) -> Pooled {
    let Some((chances, stretches)) = stretches(worlds, output) else { return Pooled::Unknown };
    if chances.len() == 1 {
        return Pooled::NotRandom;
    }
    // The throws of each world add up to 1, so there is more only if the worlds throw different dice.
    if chances.iter().sum::<f64>() > 1.0 + 1e-9 {
        return Pooled::Unknown;
    }
    let mut leaders: Vec<usize> = (0..chances.len()).collect();
    let mut furthest = &stretches[0];
    for stretch in &stretches[1..] {
        if stretch.first <= furthest.last {
            let own = leader(&mut leaders, stretch.throw);
            leaders[own] = leader(&mut leaders, furthest.throw);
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
