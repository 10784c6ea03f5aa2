//! What the misses of an output have in common: an offset, a ratio, or an error of 1.

use engine::number::Number;
use engine::schema::Schema;
use indexmap::IndexMap;
use project::check::{Listed, ListedValue};
use std::collections::BTreeMap;

/// What most of the misses of one output have in common.
pub struct Trend {
    pub output: String,
    pub kind: TrendKind,
    /// How many misses follow it, of how many.
    pub count: usize,
    pub misses: usize,
}

pub enum TrendKind {
    /// Predicted less seen.
    Offset(Number),
    OneEachWay,
    /// Seen over predicted.
    Ratio(Number),
    /// Halfway between two values that are possible.
    Midway,
}

const CAUSES_SHOWN: usize = 5;

/// Seen and predicted.
type Miss = (Number, Number);

/// Enough to be no accident, with room for a few wrong readings.
fn is_most(count: usize, of: usize) -> bool {
    count >= 2 && 4 * count >= 3 * of
}

/// The ratio that the most misses agree on, give or take a rounding of 1, and how many do.
fn common_ratio(misses: &[Miss]) -> Option<(Number, usize)> {
    let span = |(seen, predicted): &Miss| {
        let slack = Number::power_of_ten(-seen.decimal_places().unwrap_or(0));
        let ends = [(seen - &slack).divided_by(predicted)?, (seen + &slack).divided_by(predicted)?];
        Some((ends.iter().min()?.clone(), ends.iter().max()?.clone()))
    };
    let spans: Vec<(Number, Number)> = misses.iter().take(500).filter_map(span).collect();
    let holding =
        |point: &Number| spans.iter().filter(|(low, high)| low <= point && point <= high).collect::<Vec<_>>();
    let agreeing = spans.iter().map(|(low, _)| holding(low)).max_by_key(Vec::len)?;
    let ratio = Number::simplest_between(
        agreeing.iter().map(|(low, _)| low).max()?,
        agreeing.iter().map(|(_, high)| high).min()?,
    );
    let count = misses.iter().filter_map(span).filter(|(low, high)| *low <= ratio && ratio <= *high).count();
    (ratio != Number::ONE).then_some((ratio, count))
}

fn trend(values: &[&ListedValue]) -> Option<(TrendKind, usize)> {
    // A value that is as near to one draw as to another is neither too high nor too low.
    let (midway, one_sided): (Vec<&ListedValue>, Vec<&ListedValue>) =
        values.iter().partition(|value| value.spread.as_ref().is_some_and(|spread| spread.is_midway));
    if is_most(midway.len(), values.len()) {
        return Some((TrendKind::Midway, midway.len()));
    }
    let miss = |value: &ListedValue| {
        let predicted = value.predicted_number()?;
        Some((&predicted - value.difference.as_ref()?, predicted))
    };
    let misses: Vec<Miss> = one_sided.into_iter().filter_map(miss).collect();
    let mut offsets: BTreeMap<Number, usize> = BTreeMap::new();
    for (seen, predicted) in &misses {
        *offsets.entry(predicted - seen).or_default() += 1;
    }
    let (offset, count) = offsets.iter().max_by_key(|(_, count)| **count)?;
    if is_most(*count, values.len()) {
        return Some((TrendKind::Offset(offset.clone()), *count));
    }
    let by_one: usize =
        offsets.iter().filter(|(offset, _)| offset.abs() == Number::ONE).map(|(_, count)| count).sum();
    if is_most(by_one, values.len()) && by_one >= 3 {
        return Some((TrendKind::OneEachWay, by_one));
    }
    let (ratio, count) = common_ratio(&misses)?;
    (is_most(count, values.len()) && count >= 3).then_some((TrendKind::Ratio(ratio), count))
}

fn missed_values<'a>(misses: &'a [&Listed]) -> impl Iterator<Item = &'a ListedValue> {
    misses.iter().flat_map(|listed| &listed.values).filter(|value| value.grade.is_miss())
}

pub(super) fn trends(schema: &Schema, misses: &[&Listed]) -> Vec<Trend> {
    let of_output = |output: &str| {
        let values: Vec<&ListedValue> =
            missed_values(misses).filter(|value| value.name == output && value.predicted.is_some()).collect();
        let (kind, count) = trend(&values)?;
        Some(Trend { output: output.to_owned(), kind, count, misses: values.len() })
    };
    schema.output_names().filter_map(of_output).collect()
}

/// The first few reasons for having no answer, each with how many values it holds for.
pub(super) fn error_causes(misses: &[&Listed]) -> Vec<(String, usize)> {
    let mut errors: IndexMap<&String, usize> = IndexMap::new();
    for error in missed_values(misses).filter_map(|value| value.error.as_ref()) {
        *errors.entry(error).or_default() += 1;
    }
    errors.into_iter().take(CAUSES_SHOWN).map(|(error, count)| (error.clone(), count)).collect()
}
