//! What the misses of an output have in common: an offset, a ratio, or an error of 1.

use crate::base::wording::counted;
use crate::check::Listed;
use crate::number::Number;
use crate::schema::Schema;

/// Seen and predicted.
type Miss = (Number, Number);

/// Enough to be no accident, with room for a few wrong readings.
fn is_most(count: usize, of: usize) -> bool {
    count >= 2 && 4 * count >= 3 * of
}

fn share(count: usize, of: usize) -> String {
    if count == of { format!("All {of} misses") } else { format!("{count} of the {of} misses") }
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

fn pattern(output: &str, misses: &[Miss]) -> Option<String> {
    let mut offsets: std::collections::BTreeMap<Number, usize> = std::collections::BTreeMap::new();
    misses.iter().for_each(|(seen, predicted)| *offsets.entry(predicted - seen).or_default() += 1);
    let (offset, count) = offsets.iter().max_by_key(|(_, count)| **count)?;
    let side = if offset.is_negative() { "low" } else { "high" };
    let by_one: usize =
        offsets.iter().filter(|(offset, _)| offset.abs() == Number::ONE).map(|(_, count)| count).sum();
    let total = misses.len();
    if is_most(*count, total) && offset.abs() == Number::ONE {
        return Some(format!(
            "{} of {output} are 1 too {side}. A one-sided error of 1 points to a rounding: try `theorycheck fit --rounding`.",
            share(*count, total)
        ));
    }
    if is_most(*count, total) {
        return Some(format!(
            "{} of {output} are {} too {side}: a constant offset.",
            share(*count, total),
            offset.abs().brief()
        ));
    }
    if is_most(by_one, total) && by_one >= 3 {
        return Some(format!(
            "{} of {output} are off by 1, some each way: try `theorycheck fit --rounding --order`.",
            share(by_one, total)
        ));
    }
    let (ratio, count) = common_ratio(misses).filter(|(_, count)| is_most(*count, total) && *count >= 3)?;
    Some(format!(
        "In {} of {output}, what was seen is {ratio} times the prediction: a constant ratio.",
        share(count, total).to_lowercase()
    ))
}

pub(super) fn find(schema: &Schema, misses: &[&Listed]) -> Vec<String> {
    let values = || misses.iter().flat_map(|listed| &listed.values).filter(|value| value.grade.is_miss());
    let of_output = |output: &str| {
        let each = |value: &crate::check::ListedValue| {
            Some((value.predicted.as_ref()? - value.difference.as_ref()?, value.predicted.clone()?))
        };
        pattern(
            output,
            &values().filter(|value| value.name == output).filter_map(each).collect::<Vec<Miss>>(),
        )
    };
    let mut errors: indexmap::IndexMap<&str, usize> = indexmap::IndexMap::new();
    values()
        .filter_map(|value| value.error.as_deref())
        .for_each(|error| *errors.entry(error).or_default() += 1);
    let errors = errors
        .into_iter()
        .take(5)
        .map(|(error, count)| format!("No answer for {}: {error}.", counted(count, "value")));
    schema.output_names().filter_map(of_output).chain(errors).collect()
}
