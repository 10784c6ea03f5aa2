//! With no config, the columns that no formula uses, as inputs of the type that their cells suggest.

use super::request::Request;
use crate::base::names::{fold, tidy};
use crate::readings::guess::{Guess, guess, identifier};
use crate::readings::{Set, preview};
use crate::schema::{Cell, Field, Kind, REMARK_COLUMNS, Schema, Style};

/// `columns` are the names that the sets' headers hold.
pub(super) fn add_other_columns(schema: &mut Schema, sets: &[Set], columns: &[String], request: &Request) {
    let is_column = |name: &str| columns.iter().any(|column| fold(column) == fold(name));
    for mut set in sets.iter().cloned() {
        set.facts.overlay(&request.facts);
        // A file that cannot be read has been reported already.
        let Ok(preview) = preview(&set, &is_column) else { continue };
        let style = Style { decimal: set.facts.decimal, semicolons: preview.semicolons, is_authored: false };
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
            let cells: Vec<String> = preview
                .rows
                .iter()
                .map(|row| row.get(index).map(|cell| tidy(cell)).unwrap_or_default())
                .collect();
            let kind = match guess(&cells, style) {
                Guess { is_flag: true, .. } => Kind::Bool,
                Guess { is_numeric: true, .. } => Kind::Number,
                _ => Kind::Text,
            };
            let default = (kind == Kind::Bool).then_some(Cell::Bool(false));
            schema.inputs.push(Field {
                aliases: vec![title],
                default,
                optional: true,
                inferred: true,
                ..Field::new(name, kind)
            });
        }
    }
}
