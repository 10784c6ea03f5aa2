//! What `suggest` prints.

use super::answers::{brief, named_inputs, with_outputs};
use super::clues;
use super::csv::Sheet;
use super::diagnosis::{feature_json, features};
use super::json::Node;
use super::terminal::{DIM, PLAIN, Screen};
use crate::base::problem::Problems;
use crate::base::wording::{counted, grouped, joined, listed};
use crate::research::suggest::{Suggestion, Suggestions};
use crate::schema::{Cell, Schema};
use std::collections::BTreeSet;
use std::io::{self, Write};

fn effort(found: &Suggestions) -> String {
    match found.tried_all {
        true => format!("All {} of the inputs were tried.", counted(found.tried, "combination")),
        false => format!(
            "{} were tried, which is not all; give inputs as ranges, such as STR=1..200, to try them all.",
            counted(found.tried, "combination")
        ),
    }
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
    screen.say(&format!(
        "{number}. {}",
        joined(inputs.map(|((name, cell), _)| format!("{name}={}", cell.brief())), " ")
    ))?;
    for (index, output) in schema.outputs.iter().enumerate() {
        let each = || {
            found.versions.iter().zip(&reading.predictions).map(|(version, own)| {
                (version, own.get(index).map_or("skipped".to_owned(), |possible| brief(output, possible)))
            })
        };
        let first = each().next().map(|(_, first)| first).unwrap_or_default();
        if found.versions.len() == 1 {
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
    }
    reading
        .reaches
        .iter()
        .try_for_each(|feature| screen.text(DIM, 3, &format!("exercises {}", clues::feature(feature))))
}

pub(crate) fn table(screen: &mut Screen, schema: &Schema, found: &Suggestions) -> io::Result<()> {
    match (&found.versions[..], found.readings.is_empty()) {
        ([only], _) if found.unexercised == 0 => screen
            .say(&format!("The readings already exercise every table row, arm and branch of {only}."))?,
        ([only], false) => screen.heading(&format!(
            "Readings for the {} of {only} that none exercises",
            counted(found.unexercised, "part")
        ))?,
        (several, false) => screen.heading(&format!(
            "Readings that would tell {} apart",
            crate::base::wording::listed(several, "and")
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
            screen.say(&format!("No inputs {verb} {names}{scope}."))?;
        }
    }
    if found.unreached.is_empty() && found.inseparable.is_empty() {
        Ok(())
    } else {
        screen.say(&effort(found))
    }
}

/// With the outputs blank, to be filled in and checked.
pub(crate) fn csv(out: &mut dyn Write, schema: &Schema, found: &Suggestions) -> io::Result<()> {
    let mut sheet = Sheet::new(out, schema.fields().map(|field| &field.name))?;
    found.readings.iter().try_for_each(|reading| {
        sheet.row(reading.inputs.iter().cloned().chain(schema.outputs.iter().map(|_| Cell::Blank)))
    })?;
    sheet.finish()
}

pub(crate) fn to_json<'a>(schema: &Schema, found: &Suggestions, problems: &Problems) -> Node<'a> {
    let readings = Node::list(&found.readings, |reading| {
        let predictions = Node::list(found.versions.iter().zip(&reading.predictions), |(version, own)| {
            with_outputs(Node::object().with("version", version), schema, own)
        });
        let node = Node::object().node("inputs", Node::cells(&named_inputs(schema, &reading.inputs)));
        node.node("predictions", predictions).node("exercises", Node::list(&reading.reaches, feature_json))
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
