//! The steps of a reading, for a terminal.

use super::events;
use crate::check::{VALUE_COLUMNS, ValuesShown, reading_card};
use crate::formats::terminal::{BAD, BOLD, Card, DIM, DOUBTFUL, PLAIN, Screen};
use crate::phrases::readings;
use engine::base::advice::flag_hint;
use engine::formula::EventKind;
use engine::schema::Cell;
use research::explain::{Explanation, differing_values};
use std::io;

/// A long fold would otherwise push everything else out of the terminal's scrollback.
const MOST_EVENTS: usize = 2000;
const INDENT_PER_LEVEL: usize = 2;
const DEEPEST_INDENT: usize = 30;

/// One reading under each of several versions.
pub fn table(screen: &mut Screen, explanations: &[Explanation]) -> io::Result<()> {
    if let Some(listed) = explanations.iter().find_map(|explanation| explanation.listed.as_ref()) {
        screen.gap()?;
        screen.line(BOLD, &readings::place_and_id(listed))?;
        screen.text(PLAIN, 2, &readings::inputs(listed.identifying_inputs()))?;
    }
    for explanation in explanations {
        steps(screen, explanation)?;
        if let Some(listed) = &explanation.listed {
            let grades = Card { title: String::new(), ..reading_card(listed, ValuesShown::All) };
            screen.gap()?;
            screen.cards(&VALUE_COLUMNS, &[grades])?;
        }
    }
    first_differences(screen, explanations)
}

pub fn steps(screen: &mut Screen, explanation: &Explanation) -> io::Result<()> {
    screen.heading(&explanation.version)?;
    let Some(traced) = &explanation.traced else {
        return screen.text(DIM, 2, "This version is not a .formula file, so its steps cannot be shown.");
    };
    for (index, event) in explanation.events.iter().enumerate() {
        let is_first_difference = explanation.first_difference == Some(index);
        if index >= MOST_EVENTS && !is_first_difference {
            continue;
        }
        let Some(sentence) = events::sentence(traced.program(), &event.kind) else { continue };
        let indent = (INDENT_PER_LEVEL * (1 + event.depth)).min(DEEPEST_INDENT);
        if is_first_difference {
            screen.text(DOUBTFUL.bold(), indent, &format!("{sentence}   <- first difference"))?;
        } else if matches!(event.kind, EventKind::Step { value: Err(_), .. }) {
            screen.text(BAD, indent, &sentence)?;
        } else {
            screen.text(if event.depth == 0 { BOLD } else { PLAIN }, indent, &sentence)?;
        }
    }
    if explanation.events.len() > MOST_EVENTS {
        screen.text(
            DIM,
            2,
            &format!("… and more steps.{}", flag_hint(" Add --format json to list them all.")),
        )?;
    }
    Ok(())
}

/// Says where each later version first differs from the first one. Only formulas have steps to compare.
pub fn first_differences(screen: &mut Screen, explanations: &[Explanation]) -> io::Result<()> {
    let Some((first, rivals)) = explanations.split_first().filter(|(first, _)| first.traced.is_some()) else {
        return Ok(());
    };
    for rival in rivals.iter().filter(|rival| rival.traced.is_some()) {
        screen.gap()?;
        screen.say(&first_difference(first, rival))?;
    }
    Ok(())
}

fn first_difference(first: &Explanation, rival: &Explanation) -> String {
    let versions = format!("{} and {}", first.version, rival.version);
    let Some(difference) = rival.first_difference else {
        return format!("{versions} agree at every step that they share.");
    };
    let name_at = |index: usize| match &rival.events[index].kind {
        EventKind::Step { name, .. } | EventKind::Call { name, .. } => name.as_str(),
        _ => "",
    };
    let enclosing_step = (0..=difference).rfind(|index| rival.events[*index].depth == 0);
    let within = match enclosing_step {
        Some(step) if step != difference => format!(", in the step `{}`", name_at(step)),
        _ => String::new(),
    };
    let mut sentence = format!("{versions} first differ at `{}`{within}", name_at(difference));
    if let Some(values) = differing_values(first, rival) {
        let [in_first, in_rival] =
            values.map(|value| value.map_or("no answer".to_owned(), events::cell_text));
        sentence +=
            &format!(". There, {} gives {in_first} and {} gives {in_rival}", first.version, rival.version);
    }
    if predictions(first).is_some_and(|of_first| Some(of_first) == predictions(rival)) {
        sentence += ". Their predictions for this reading are still the same";
    }
    sentence + "."
}

/// None unless every value seen has a prediction.
fn predictions(explanation: &Explanation) -> Option<Vec<&Cell>> {
    let values = &explanation.listed.as_ref()?.values;
    if values.is_empty() {
        return None;
    }
    values.iter().map(|value| value.predicted.as_ref()).collect()
}
