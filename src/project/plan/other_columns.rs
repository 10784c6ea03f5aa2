//! With no config, what the cells say: the units of the columns that formulas use, and the types of the others.

use super::request::Request;
use engine::base::names::{fold, tidy};
use engine::schema::{Cell, Field, Kind, REMARK_COLUMNS, Schema, Style};
use readings::guess::{Guess, Guessed, column_unit, guess, identifier};
use readings::personal::is_personal;
use readings::{Preview, Set, preview};

/// Gives each number field the unit that its column is written with, as in `10m`. Times in any one set settle it for all.
pub(super) fn note_units<'a>(fields: impl Iterator<Item = &'a mut Field>, preview: &Preview, style: Style) {
    for field in fields.filter(|field| field.kind.is_numeric()) {
        let is_its_column = |name: &String| field.answers_to(name) || field.answers_to(&identifier(name));
        if let Some(column) = preview.names.iter().position(is_its_column) {
            let unit = column_unit(&preview.cells(column), style).map(String::from);
            if field.unit.is_none() || unit.as_deref() == Some("s") {
                field.unit = unit;
            }
        }
    }
}

/// `columns` are the names that the sets' headers hold.
pub(super) fn add_other_columns(schema: &mut Schema, sets: &[Set], columns: &[String], request: &Request) {
    let is_column = |name: &str| columns.iter().any(|column| fold(column) == fold(name));
    for mut set in sets.iter().cloned() {
        set.facts.overlay(&request.facts);
        // A file that cannot be read has been reported already.
        let Ok(mut preview) = preview(&set, &is_column) else { continue };
        let is_output = |name: &str| schema.outputs.iter().any(|output| output.field.answers_to(name));
        preview.keep_readings(&is_output);
        preview.merge_tries(&is_output, &is_column);
        let style = preview.style(set.facts.decimal);
        for (index, title) in preview.names.iter().map(|title| tidy(title)).enumerate() {
            let name = identifier(&title);
            let is_reserved = REMARK_COLUMNS
                .into_iter()
                .chain(request.times.as_deref())
                .any(|own| fold(own) == fold(&title));
            if title.is_empty()
                || is_reserved
                || schema.fields().any(|field| field.answers_to(&title) || field.answers_to(&name))
            {
                continue;
            }
            if !request.reads_all_columns
                && request
                    .by
                    .as_ref()
                    .is_none_or(|by| ![&title, &name].map(|own| fold(own)).contains(&fold(by)))
            {
                continue;
            }
            let cells = preview.cells(index);
            if request.reads_all_columns && is_personal(&cells) {
                continue;
            }
            let (kind, unit) = match guess(&cells, style) {
                Guess { kind: Guessed::Flag, .. } => (Kind::Bool, None),
                Guess { kind: Guessed::Whole | Guessed::Number, unit, .. } => {
                    (Kind::Number, unit.filter(|unit| unit != "%"))
                }
                _ => (Kind::Text, None),
            };
            let default = (kind == Kind::Bool).then_some(Cell::Bool(false));
            schema.inputs.push(Field {
                aliases: vec![title],
                unit,
                default,
                optional: true,
                inferred: true,
                ..Field::new(name, kind)
            });
        }
    }
}
