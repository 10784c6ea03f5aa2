//! What `suggest` prints in a terminal.

use super::reading;
use crate::formats::terminal::{DIM, PLAIN, Screen};
use crate::phrases::{features, unknowns};
use engine::base::advice::flag_hint;
use engine::base::wording::{counted, listed};
use engine::schema::Schema;
use research::suggest::Suggestions;
use std::io;

pub fn table(screen: &mut Screen, schema: &Schema, found: &Suggestions) -> io::Result<()> {
    show_purpose(screen, found)?;
    for (index, suggestion) in found.readings.iter().enumerate() {
        reading::show(screen, schema, found, index + 1, suggestion)?;
    }
    let covered: usize = found.readings.iter().map(|reading| reading.reaches.len()).sum();
    let unlisted = found.unexercised - found.unreached.len() - covered;
    if unlisted > 0 {
        let more = counted(unlisted, "more part");
        screen.gap()?;
        screen.text(
            DIM,
            0,
            &format!(
                "… and {more} of the formula can be tested.{}",
                flag_hint(" Add --limit N to list more readings.")
            ),
        )?;
    }
    show_what_was_not_found(screen, schema, found)
}

/// Says what the suggested readings are for, or that none are needed.
fn show_purpose(screen: &mut Screen, found: &Suggestions) -> io::Result<()> {
    let has_readings = !found.readings.is_empty();
    let has_open_unknowns =
        !found.unnarrowed.is_empty() || found.readings.iter().any(|reading| reading.narrows.is_some());
    match &found.versions[..] {
        [version] if !has_open_unknowns && found.unexercised == 0 => screen.say(&format!(
            "The readings already test every `if` branch, `match` case and table row that {version} has."
        )),
        _ if !has_readings => Ok(()),
        [version] if has_open_unknowns => {
            screen.heading(&format!("Readings that would tell more about {version} and its unknowns"))
        }
        [version] => {
            let parts = counted(found.unexercised, "part");
            screen.heading(&format!(
                "Readings that would test the {parts} of {version} that no reading uses yet"
            ))
        }
        versions => screen.heading(&format!("Readings that would tell {} apart", listed(versions, "and"))),
    }
}

fn show_what_was_not_found(screen: &mut Screen, schema: &Schema, found: &Suggestions) -> io::Result<()> {
    if found.unreached.is_empty() && found.unnarrowed.is_empty() && found.inseparable.is_empty() {
        return Ok(());
    }
    if !found.unreached.is_empty() {
        screen.heading("No inputs were found that would test these parts")?;
        features::show(screen, &found.unreached)?;
    }
    if !found.unnarrowed.is_empty() {
        screen.heading("No inputs were found that would narrow down these unknowns")?;
        for group in &found.unnarrowed {
            screen.text(PLAIN, 2, &unknowns::key_and_values(group))?;
        }
    }
    if !found.inseparable.is_empty() {
        screen.gap()?;
        for versions in &found.inseparable {
            screen.say(&inseparable(schema, found, versions))?;
        }
    }
    screen.say(&how_much_was_tried(found))
}

/// Says that nothing tells apart the versions with these indexes.
fn inseparable(schema: &Schema, found: &Suggestions, versions: &[usize]) -> String {
    let names = if versions.len() > 2 && versions.len() == found.versions.len() {
        format!("any of these {} versions", versions.len())
    } else {
        listed(versions.iter().map(|version| &found.versions[*version]), "and")
    };
    let verb = if found.tried_all { "can tell apart" } else { "were found that tell apart" };
    let mut sentence = format!("No inputs {verb} {names}");
    if versions.iter().any(|version| found.has_applies[*version]) {
        sentence += ". Only inputs that they all apply to count, and there may be none";
    }
    if found.has_draws && schema.outputs.len() > 1 {
        sentence += ". Each output was compared separately, so the versions may still differ in which values come up together";
    }
    sentence + "."
}

fn how_much_was_tried(found: &Suggestions) -> String {
    let combinations = counted(found.tried, "combination");
    if !found.tried_all {
        format!(
            "The search tried {combinations} of the inputs, but there are more.{}",
            flag_hint(" To try every one, give the inputs as ranges, such as STR=1..200.")
        )
    } else if found.tried == 1 {
        "There is only one combination of the inputs.".to_owned()
    } else {
        format!("All {combinations} of the inputs were tried.")
    }
}
