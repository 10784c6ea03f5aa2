//! What `suggest` prints.

mod json;
mod reading;
mod terminal;

pub use json::to_json;
pub use terminal::table;

use crate::formats::csv::CsvWriter;
use engine::schema::{Cell, Schema};
use research::suggest::Suggestions;
use std::io::{self, Write};

/// The suggested readings with their outputs blank, to be filled in and checked.
pub fn csv(out: &mut dyn Write, schema: &Schema, found: &Suggestions) -> io::Result<()> {
    // Nobody types unknowns, or what `previous` and `since` find. They come last among the inputs.
    let typed_inputs = schema.inputs.iter().filter(|input| !input.role.is_derived()).count();
    let headers = schema.fields().filter(|field| !field.role.is_derived()).map(|field| &field.name);
    let mut csv = CsvWriter::new(out, headers)?;
    for reading in &found.readings {
        let mut row = reading.inputs[..typed_inputs].to_vec();
        row.resize(typed_inputs + schema.outputs.len(), Cell::Blank);
        csv.row(row)?;
    }
    csv.finish()
}
