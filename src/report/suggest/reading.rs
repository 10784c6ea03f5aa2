//! One suggested reading: the inputs to set, and what it would show.

use crate::formats::terminal::{DIM, PLAIN, Screen};
use crate::phrases::readings::assignment;
use crate::phrases::{features, predictions, unknowns};
use engine::base::wording::{counted, joined, listed, percent, rough, with_commas};
use engine::schema::{Field, Schema};
use project::calculator::Prediction;
use research::suggest::{Narrowing, Suggestion, Suggestions};
use std::io;

/// The details line up with the text after `1. `.
const INDENT: usize = 3;
/// Chances that differ by no more than this count as the same.
const SAME_CHANCE: f64 = 1e-9;

pub fn show(
    screen: &mut Screen,
    schema: &Schema,
    found: &Suggestions,
    number: usize,
    reading: &Suggestion,
) -> io::Result<()> {
    screen.gap()?;
    screen.say(&format!("{number}. {}", inputs_to_set(schema, reading)))?;
    let mut details = Vec::new();
    for (index, output) in schema.outputs.iter().enumerate() {
        details.extend(expected_values(&found.versions, reading, index, &output.field));
        if reading.tries.is_some() {
            details.extend(most_telling_value(&found.versions, reading, index, &output.field));
        }
    }
    details.extend(reading.narrows.iter().flat_map(narrowing_details));
    if let Some(tries) = reading.tries {
        details.push(format!("it takes about {} tries to tell them apart by their odds", with_commas(tries)));
    }
    for detail in details {
        screen.text(PLAIN, INDENT, &detail)?;
    }
    for feature in &reading.reaches {
        screen.text(DIM, INDENT, &format!("tests {}", features::with_place(feature)))?;
    }
    Ok(())
}

/// The inputs that differ from what a blank cell would give.
fn inputs_to_set(schema: &Schema, reading: &Suggestion) -> String {
    let mut inputs = Vec::new();
    for (field, cell) in schema.inputs.iter().zip(&reading.inputs) {
        if field.value_when_blank().as_ref() != Some(cell) {
            inputs.push(assignment(&field.name, cell));
        }
    }
    if inputs.is_empty() { "(no inputs to set)".to_owned() } else { inputs.join(" ") }
}

/// What the output at this index may turn out to be. If several versions all agree, there is nothing to say.
fn expected_values(
    versions: &[String],
    reading: &Suggestion,
    output: usize,
    field: &Field,
) -> Option<String> {
    let name = &field.name;
    if let Some(narrowing) = &reading.narrows
        && let values @ [least, .., most] = &narrowing.values[output][..]
    {
        let mut text = format!("{name} will be one of {}", counted(values.len(), "value"));
        if field.kind.is_numeric() {
            text += &format!(", from {} to {}", least.brief(), most.brief());
        }
        return Some(text);
    }
    // A version that does not apply has no outputs.
    let by_version: Vec<String> = reading
        .predictions
        .iter()
        .map(|outputs| {
            outputs.get(output).map_or("skipped".to_owned(), |possible| predictions::values(field, possible))
        })
        .collect();
    if versions.len() == 1 {
        return Some(format!("{name} = {}", by_version.first().map_or("", String::as_str)));
    }
    if by_version.iter().all(|values| *values == by_version[0]) {
        return None;
    }
    let parts = versions.iter().zip(&by_version).map(|(version, values)| format!("{values} under {version}"));
    Some(format!("{name}: {}", joined(parts, "; ")))
}

/// What one version says of the chances of an output's values.
struct Chances<'a> {
    version: &'a str,
    prediction: &'a Prediction,
    by_value: &'a [f64],
}

/// The value whose chance differs most between the versions, with its chance under each.
fn most_telling_value(
    versions: &[String],
    reading: &Suggestion,
    output: usize,
    field: &Field,
) -> Option<String> {
    let mut answers = Vec::new();
    for (version, outputs) in versions.iter().zip(&reading.predictions) {
        if let Some(Ok(prediction)) = outputs.get(output) {
            answers.push(Chances { version, prediction, by_value: prediction.odds()? });
        }
    }
    let chances_of = |prediction: &Prediction, index: usize| -> Vec<f64> {
        let value = &prediction.values[index];
        let chance =
            |answer: &Chances| answer.prediction.position(value).map_or(0.0, |at| answer.by_value[at]);
        answers.iter().map(chance).collect()
    };
    let candidates = answers.iter().flat_map(|Chances { prediction, .. }| {
        (0..prediction.values.len()).map(|index| (*prediction, index, chances_of(prediction, index)))
    });
    // The gaps are compared as `f32`, so that those which differ only by rounding errors tie.
    let (prediction, index, chances) = candidates
        .max_by(|(.., first), (.., second)| (gap(first) as f32).total_cmp(&(gap(second) as f32)))?;
    (gap(&chances) > SAME_CHANCE).then(|| {
        let value = predictions::value_at(field, prediction, index);
        let parts = answers
            .iter()
            .zip(&chances)
            .map(|(answer, chance)| format!("{} under {}", percent(*chance), answer.version));
        format!("chance that {} is {value}: {}", field.name, joined(parts, "; "))
    })
}

/// The highest of the chances less the lowest.
fn gap(chances: &[f64]) -> f64 {
    chances.iter().copied().fold(0.0, f64::max) - chances.iter().copied().fold(1.0, f64::min)
}

/// How far the reading would narrow down a group's unknowns.
fn narrowing_details(Narrowing { group, combinations_left: left, assumed, .. }: &Narrowing) -> Vec<String> {
    let mut details = vec![format!(
        "{} has {} possibilities; on average, this reading would leave {}",
        unknowns::key_and_values(group),
        with_commas(group.combinations()),
        rough(*left, 2)
    )];
    if !assumed.is_empty() {
        let values = listed(assumed.iter().map(|(name, cell)| assignment(name, cell)), "and");
        details.push(format!(
            "this assumes {values}, which is not certain yet, so the reading may tell you less"
        ));
    }
    details
}
