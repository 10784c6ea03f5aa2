//! Adds inputs for the columns that no formula uses, where a command wants them.
//! Their types are guessed from the cells.

use crate::plan::request::Request;
use engine::base::names::{fold_name, tidy};
use engine::schema::{Cell, Field, FieldKind, NumberStyle, REMARK_COLUMNS, Role, Schema};
use readings::guess::{Guessed, guess, identifier};
use readings::personal::is_personal;
use readings::{Set, preview};

/// Adds the column that `--by` names, or every column if the request reads them all. `columns` are the names in the
/// sets' headers.
pub(super) fn add_other_columns(schema: &mut Schema, sets: &[Set], columns: &[String], request: &Request) {
    let is_column = |name: &str| columns.iter().any(|column| fold_name(column) == fold_name(name));
    for mut set in sets.iter().cloned() {
        set.facts.overlay(&request.facts);
        // A file that cannot be read is reported elsewhere.
        let Ok(mut preview) = preview(&set, &is_column) else { continue };
        let is_output = |name: &str| schema.outputs.iter().any(|output| output.field.is_called(name));
        preview.keep_readings(&is_output);
        preview.merge_tries(&is_output, &is_column);
        let style = preview.style(set.facts.decimal);
        for (index, title) in preview.names.iter().map(|title| tidy(title)).enumerate() {
            if title.is_empty() || is_read_already(&title, schema, request) || !is_requested(&title, request)
            {
                continue;
            }
            let cells = preview.cells(index);
            if request.reads_all_columns && is_personal(&cells) {
                continue;
            }
            schema.inputs.push(guessed_input(title, &cells, style));
        }
    }
}

fn is_read_already(title: &str, schema: &Schema, request: &Request) -> bool {
    let name = identifier(title);
    let mut reserved = REMARK_COLUMNS.into_iter().chain(request.times.as_deref());
    reserved.any(|reserved| fold_name(reserved) == fold_name(title))
        || schema.fields().any(|field| field.is_called(title) || field.is_called(&name))
}

fn is_requested(title: &str, request: &Request) -> bool {
    let names_it =
        |by: &str| fold_name(by) == fold_name(title) || fold_name(by) == fold_name(&identifier(title));
    request.reads_all_columns || request.by.as_deref().is_some_and(names_it)
}

fn guessed_input(title: String, cells: &[String], style: NumberStyle) -> Field {
    let name = identifier(&title);
    let guess = guess(cells, style);
    let typed = match guess.kind {
        Guessed::Flag => Field { default: Some(Cell::Bool(false)), ..Field::new(name, FieldKind::Bool) },
        Guessed::Whole | Guessed::Number => {
            Field { unit: guess.unit.filter(|unit| unit != "%"), ..Field::new(name, FieldKind::Number) }
        }
        _ => Field::new(name, FieldKind::Text),
    };
    Field { aliases: vec![title], optional: true, inferred: true, ..typed }
}

/// In a table of tallies the other columns say what each row counts, so the odds must hold for each of their values.
pub(super) fn add_tally_headings(schema: &mut Schema, columns: &[String], times: &str) {
    for column in columns.iter().filter(|column| fold_name(column) != fold_name(times)) {
        // A column that could hold the tallies is one that nothing else reads.
        let is_unused = schema.tally_column_conflict(column).is_none();
        if is_unused {
            schema.inputs.push(Field {
                optional: true,
                role: Role::TallyLabel,
                ..Field::new(column, FieldKind::Text)
            });
        }
    }
}
