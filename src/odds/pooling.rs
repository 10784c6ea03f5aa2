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
type Span = (Number, Number, usize);

/// The chance of each throw, and the spans in order; none if some draw has no answer.
fn spans(worlds: &[World<Throw>], output: usize) -> Option<(Vec<f64>, Vec<Span>)> {
    let (mut throws, mut spans) = (IndexMap::new(), Vec::new());
    for (parts, reading) in worlds {
        let (part, column) = locate(parts, output)?;
        for lane in part.lanes(*reading) {
            let throw = throws.insert_full(part.weights[lane].key, part.weights[lane].chance).0;
            let first = part.columns[column].get(lane).ok()?;
            let last = part.run(column, lane).map_or(first.clone(), |[_, last]| last.into());
            spans.push((first, last, throw));
        }
    }
    spans.sort_by(|a, b| a.0.cmp(&b.0));
    Some((throws.into_values().collect(), spans))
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
    let Some((chances, spans)) = spans(worlds, output) else { return Pooled::Unknown };
    if chances.len() == 1 {
        return Pooled::NotRandom;
    }
    // The throws of each world add up to 1, so there is more only if the worlds throw different dice.
    if chances.iter().sum::<f64>() > 1.0 + 1e-9 {
        return Pooled::Unknown;
    }
    let mut leaders: Vec<usize> = (0..chances.len()).collect();
    let mut furthest = &spans[0];
    for span in &spans[1..] {
        if span.0 <= furthest.1 {
            let own = leader(&mut leaders, span.2);
            leaders[own] = leader(&mut leaders, furthest.2);
        }
        if span.1 > furthest.1 {
            furthest = span;
        }
    }
    let mut classes: IndexMap<usize, f64> =
        spans.iter().map(|span| (leader(&mut leaders, span.2), 0.0)).collect();
    for (throw, chance) in chances.iter().enumerate() {
        classes[&leader(&mut leaders, throw)] += chance;
    }
    let holding = spans.iter().find(|(first, last, _)| first <= seen && seen <= last);
    match holding.and_then(|span| classes.get_index_of(&leader(&mut leaders, span.2))) {
        Some(class) if classes.len() > 1 => {
            Pooled::Classes(Distribution::of_classes(classes.into_values()), class as i64)
        }
        _ => Pooled::Unknown,
    }
}
