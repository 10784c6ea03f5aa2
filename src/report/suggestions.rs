//! What `suggest` prints.

use super::answers::named_inputs;
use super::clues;
use super::csv::Sheet;
use super::diagnosis::{feature_json, features};
use super::json::Node;
use super::predictions::{brief, label, with_outputs};
use super::terminal::{DIM, PLAIN, Screen};
use super::unknowns;
use engine::base::problem::Problems;
use engine::base::wording::rough;
use engine::base::wording::{counted, grouped, joined, listed, percent};
use engine::schema::{Cell, Field, Schema};
use project::calculator::Prediction;
use research::suggest::Narrowing;
use research::suggest::{Suggestion, Suggestions};
use std::collections::BTreeSet;
use std::io::{self, Write};

fn effort(found: &Suggestions) -> String {
    match found.tried_all {
        true if found.tried == 1 => "There is only one combination of the inputs.".to_owned(),
        true => format!("All {} of the inputs were tried.", counted(found.tried, "combination")),
        false => format!(
            "{} were tried, which is not all; give inputs as ranges, such as STR=1..200, to try them all.",
            counted(found.tried, "combination")
        ),
    }
}

/// The value whose chance differs most among these versions, with its chance under each.
fn largest_gap(field: &Field, predictions: &[(&String, &Prediction)]) -> Option<String> {
    let odds: Vec<&[f64]> = predictions.iter().map(|(_, own)| own.odds()).collect::<Option<_>>()?;
    let chances_of = |value| -> Vec<f64> {
        let chance = |((_, own), odds): (&(_, &Prediction), &&[f64])| {
            own.position(value).map_or(0.0, |index| odds[index])
        };
        predictions.iter().zip(&odds).map(chance).collect()
    };
    let gap = |chances: &[f64]| {
        chances.iter().copied().fold(0.0, f64::max) - chances.iter().copied().fold(1.0, f64::min)
    };
    let values = predictions
        .iter()
        .flat_map(|(_, own)| own.values.iter().enumerate().map(move |(index, value)| (*own, index, value)));
    let (own, index, chances) = values
        .map(|(own, index, value)| (own, index, chances_of(value)))
        .max_by(|a, b| (gap(&a.2) as f32).total_cmp(&(gap(&b.2) as f32)))?;
    let each = predictions
        .iter()
        .zip(&chances)
        .map(|((version, _), chance)| format!("{} under {version}", percent(*chance)));
    (gap(&chances) > 1e-9)
        .then(|| format!("{} is {}: {}", field.name, label(field, own, index), joined(each, "; ")))
}

fn show(
    screen: &mut Screen,
    schema: &Schema,
    found: &Suggestions,
    number: usize,
    reading: &Suggestion,
) -> io::Result<()> {
    let inputs = named_inputs(schema, &reading.inputs)
        .into_iter()
        .zip(&schema.inputs)
        .filter(|((_, cell), field)| field.when_blank().as_ref() != Some(cell));
    screen.gap()?;
    let inputs = joined(inputs.map(|((name, cell), _)| format!("{name}={}", cell.brief())), " ");
    screen.say(&format!("{number}. {}", if inputs.is_empty() { "(no inputs to set)" } else { &inputs }))?;
    for (index, output) in schema.outputs.iter().enumerate() {
        let each = || {
            found.versions.iter().zip(&reading.predictions).map(|(version, own)| {
                (
                    version,
                    own.get(index).map_or("skipped".to_owned(), |possible| brief(&output.field, possible)),
                )
            })
        };
        let first = each().next().map(|(_, first)| first).unwrap_or_default();
        if let Some(values) =
            reading.narrows.as_ref().map(|own| &own.values[index]).filter(|values| values.len() > 1)
        {
            let span = if output.field.kind.is_numeric() {
                format!(", from {} to {}", values[0].brief(), values[values.len() - 1].brief())
            } else {
                String::new()
            };
            screen.text(
                PLAIN,
                3,
                &format!("{} is one of {}{span}", output.field.name, counted(values.len(), "value")),
            )?;
        } else if found.versions.len() == 1 {
            screen.text(PLAIN, 3, &format!("{} = {first}", output.field.name))?;
        } else if each().any(|(_, own)| own != first) {
            screen.text(
                PLAIN,
                3,
                &format!(
                    "{}: {}",
                    output.field.name,
                    joined(each().map(|(version, own)| format!("{own} under {version}")), "; ")
                ),
            )?;
        }
        let predictions = found.versions.iter().zip(&reading.predictions);
        let answered: Vec<_> = predictions
            .filter_map(|(version, own)| Some((version, own.get(index)?.as_ref().ok()?)))
            .collect();
        if let Some(gap) = largest_gap(&output.field, &answered).filter(|_| reading.tries.is_some()) {
            screen.text(PLAIN, 3, &gap)?;
        }
    }
    if let Some(Narrowing { group, left, assumed, .. }) = &reading.narrows {
        screen.text(
            PLAIN,
            3,
            &format!(
                "leaves about {} of {} ({})",
                rough(*left, 2),
                counted(group.combinations(), "combination"),
                unknowns::allowed(group)
            ),
        )?;
        if !assumed.is_empty() {
            let values = listed(assumed.iter().map(|(name, cell)| format!("{name}={}", cell.brief())), "and");
            screen.text(
                PLAIN,
                3,
                &format!("that assumes {values}, which the readings have not settled; so it may tell less"),
            )?;
        }
    }
    if let Some(tries) = reading.tries {
        screen.text(
            PLAIN,
            3,
            &format!("it takes about {} tries to tell them apart by their odds", grouped(tries)),
        )?;
    }
    reading
        .reaches
        .iter()
        .try_for_each(|feature| screen.text(DIM, 3, &format!("exercises {}", clues::feature(feature))))
}

pub fn table(screen: &mut Screen, schema: &Schema, found: &Suggestions) -> io::Result<()> {
    let has_groups =
        !found.unnarrowed.is_empty() || found.readings.iter().any(|reading| reading.narrows.is_some());
    match (&found.versions[..], found.readings.is_empty()) {
        ([only], false) if has_groups => {
            screen.heading(&format!("Readings that would tell more about {only} and its unknowns"))?
        }
        (_, true) if has_groups => {}
        ([only], _) if found.unexercised == 0 => screen
            .say(&format!("The readings already exercise every table row, arm and branch of {only}."))?,
        ([only], false) => screen.heading(&format!(
            "Readings for the {} of {only} that none exercises",
            counted(found.unexercised, "part")
        ))?,
        (several, false) => screen.heading(&format!(
            "Readings that would tell {} apart",
            engine::base::wording::listed(several, "and")
        ))?,
        (_, true) => {}
    }
    found
        .readings
        .iter()
        .enumerate()
        .try_for_each(|(index, reading)| show(screen, schema, found, index + 1, reading))?;
    let left = found.unexercised
        - found.unreached.len()
        - found.readings.iter().map(|reading| reading.reaches.len()).sum::<usize>();
    if left > 0 {
        screen.gap().and_then(|()| {
            screen.text(
                DIM,
                0,
                &format!("… and {} more can be reached; --limit N lists more readings", grouped(left)),
            )
        })?;
    }
    if !found.unreached.is_empty() {
        screen.heading("No inputs were found that reach")?;
        features(screen, &found.unreached)?;
    }
    if !found.unnarrowed.is_empty() {
        screen.heading("No inputs were found that narrow")?;
        found.unnarrowed.iter().try_for_each(|group| screen.text(PLAIN, 2, &unknowns::allowed(group)))?;
    }
    if !found.inseparable.is_empty() {
        screen.gap()?;
        let verb = if found.tried_all { "tell apart" } else { "were found that tell apart" };
        for group in &found.inseparable {
            let names = match group.len() {
                count @ 3.. if count == found.versions.len() => format!("any of these {count}"),
                _ => listed(group.iter().map(|version| &found.versions[*version]), "and"),
            };
            let is_limited = group.iter().any(|version| found.is_limited[*version]);
            let scope = if is_limited { " where they all apply, which may be nowhere" } else { "" };
            let how = if found.has_draws && schema.outputs.len() > 1 {
                " by any one output; how outputs go together is not looked at"
            } else {
                ""
            };
            screen.say(&format!("No inputs {verb} {names}{scope}{how}."))?;
        }
    }
    if found.unreached.is_empty() && found.inseparable.is_empty() && found.unnarrowed.is_empty() {
        Ok(())
    } else {
        screen.say(&effort(found))
    }
}

/// With the outputs blank, to be filled in and checked.
pub fn csv(out: &mut dyn Write, schema: &Schema, found: &Suggestions) -> io::Result<()> {
    // Unknowns and look backs are the last inputs, and no columns.
    let columns = schema.inputs.iter().filter(|input| !input.role.is_derived()).count();
    let mut sheet =
        Sheet::new(out, schema.fields().filter(|field| !field.role.is_derived()).map(|field| &field.name))?;
    found.readings.iter().try_for_each(|reading| {
        sheet.row(reading.inputs[..columns].iter().cloned().chain(schema.outputs.iter().map(|_| Cell::Blank)))
    })?;
    sheet.finish()
}

pub fn to_json<'a>(schema: &Schema, found: &Suggestions, problems: &Problems) -> Node<'a> {
    let fields: Vec<&Field> = schema.outputs.iter().map(|output| &output.field).collect();
    let readings = Node::list(&found.readings, |reading| {
        let predictions = Node::list(found.versions.iter().zip(&reading.predictions), |(version, own)| {
            with_outputs(Node::object().with("version", version), &fields, own)
        });
        let node = Node::object().node("inputs", Node::cells(&named_inputs(schema, &reading.inputs)));
        node.node("predictions", predictions)
            .node("exercises", Node::list(&reading.reaches, feature_json))
            .maybe("tries", reading.tries)
            .maybe_node(
                "narrows",
                reading.narrows.as_ref().map(|own| {
                    super::json::group(&own.group)
                        .node("expected_left", Node::float(own.left))
                        .node("assumes", Node::cells(&own.assumed))
                }),
            )
    });
    let node = Node::document()
        .with_problems(problems)
        .with("tried", found.tried)
        .with("tried_all", found.tried_all)
        .node("readings", readings);
    let mut pairs = BTreeSet::new();
    for group in &found.inseparable {
        pairs.extend(group.iter().flat_map(|second| {
            group.iter().filter(move |first| *first < second).map(move |first| (second, first))
        }));
    }
    let pairs: Vec<[&String; 2]> = pairs
        .into_iter()
        .map(|(second, first)| [&found.versions[*first], &found.versions[*second]])
        .collect();
    node.with("inseparable", pairs).node("unreached", Node::list(&found.unreached, feature_json))
}
