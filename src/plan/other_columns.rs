//! With no config, the columns that no formula uses, as inputs of the type that their cells suggest.

use super::request::Request;
use crate::base::names::{fold, tidy};
use crate::readings::guess::{Guess, Guessed, guess, identifier};
use crate::readings::personal::is_personal;
use crate::readings::{Set, preview};
use crate::schema::{Cell, Field, Kind, REMARK_COLUMNS, Schema};

/// `columns` are the names that the sets' headers hold.
pub(super) fn add_other_columns(schema: &mut Schema, sets: &[Set], columns: &[String], request: &Request) {
    let is_column = |name: &str| columns.iter().any(|column| fold(column) == fold(name));
    for mut set in sets.iter().cloned() {
        set.facts.overlay(&request.facts);
        // A file that cannot be read has been reported already.
        let Ok(mut preview) = preview(&set, &is_column) else { continue };
        let is_output = |name: &str| schema.outputs.iter().any(|output| output.field.answers_to(name));
        preview.merge_tries(&is_output, &is_column);
        preview.keep_readings(
            &(0..preview.names.len()).filter(|column| is_output(&preview.names[*column])).collect::<Vec<_>>(),
        );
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
            if request.reads_all_columns && is_personal(&title, &cells) {
                continue;
            }
            let (kind, unit) = match guess(&cells, style) {
                Guess { kind: Guessed::Flag, .. } => (Kind::Bool, None),
                Guess { kind: Guessed::Whole | Guessed::Number, unit, .. } => {
                    (Kind::Number, unit.filter(|unit| *unit != "%").map(String::from))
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
