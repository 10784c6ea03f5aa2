//! Fetches the cells of columns that the config's `publish` names, but that the suite does not read.

use super::ready_suite::ReadySuite;
use engine::base::names::fold_name;
use engine::base::problem::Place;
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::schema::{Cell, Field, FieldKind, Output, Schema};
use readings::{Format, History, Pattern, Reader, Set, Wanted, preview};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The column name and the text of each cell in one row.
type RowCells = Vec<(String, String)>;

impl ReadySuite {
    /// Whether the suite reads a column of this name, or any of its sets has one.
    pub fn has_column(&self, name: &str) -> bool {
        self.reader.rows.is_column(name)
            || self
                .sets
                .iter()
                .flat_map(|set| column_names(self, set))
                .any(|column| fold_name(&column) == fold_name(name))
    }

    /// Reads the sets once more, for the unread but published cells of the readings at these places.
    pub fn unread_cells(&self, places: &HashSet<&Place>) -> HashMap<Place, RowCells> {
        let files: HashSet<&String> = places.iter().map(|place| &place.file).collect();
        let mut found = HashMap::new();
        for set in self.sets.iter().filter(|set| files.contains(&set.name)) {
            read_unread_cells(self, set, places, &mut found);
        }
        found
    }
}

/// The names in the set's header. For a log, they are the names of the patterns' groups.
fn column_names(suite: &ReadySuite, set: &Set) -> Vec<String> {
    if set.format == Format::Log
        && let Some(patterns) = &suite.config.patterns
    {
        let patterns = patterns.readings.iter().chain(&patterns.context);
        return patterns.flat_map(Pattern::groups).map(|(_, name)| name.to_owned()).collect();
    }
    preview(set, &Wanted::of_schema(suite.schema())).unwrap_or_default().titles()
}

/// A text input for each of the set's columns that is published but not read.
fn unread_columns(suite: &ReadySuite, set: &Set) -> Vec<Field> {
    let unread_names = suite.config.publish.iter().filter(|name| !suite.reader.rows.is_heading(name));
    let mut still_to_find: HashSet<String> = unread_names.map(|name| fold_name(name)).collect();
    if still_to_find.is_empty() {
        return Vec::new();
    }
    let names = column_names(suite, set).into_iter().filter(|name| still_to_find.remove(&fold_name(name)));
    names.map(|name| Field { optional: true, ..Field::new(name, FieldKind::Text) }).collect()
}

fn read_unread_cells(
    suite: &ReadySuite,
    set: &Set,
    places: &HashSet<&Place>,
    found: &mut HashMap<Place, RowCells>,
) {
    let inputs = unread_columns(suite, set);
    if inputs.is_empty() {
        return;
    }
    // A baseline is the index of an input, and this schema has other inputs.
    let outputs =
        suite.schema().outputs.iter().map(|output| Output { baseline: None, ..output.clone() }).collect();
    let schema = Arc::new(Schema { inputs, outputs, ..Schema::default() });
    let patterns = suite.config.patterns.clone();
    let Ok(reader) = Reader::new(&*suite.files, schema.clone(), patterns, History::default()) else { return };

    // Without the suite's real inputs, ordinary rows could be mistaken for rows of totals or averages.
    let mut set = set.clone();
    set.facts.summaries = Some(false);
    let pick_rows = |set: &Arc<Set>, _, batch: Batch| {
        let mut rows = Vec::new();
        for row in 0..batch.len() {
            let place = set.place().at(batch.lines[row]);
            if places.contains(&place) {
                rows.push((place, cells_of_row(&schema, &batch, row)));
            }
        }
        rows
    };
    reader.scan(&[Arc::new(set)], &Progress::default(), pick_rows, |piece| {
        for (place, cells) in piece.batches.into_iter().flatten() {
            // Several readings may share one line of JSON. Only a cell that they all have is sure to be the right one.
            let shared = found.entry(place).or_insert_with(|| cells.clone());
            shared.retain(|cell| cells.contains(cell));
        }
    });
}

fn cells_of_row(schema: &Schema, batch: &Batch, row: usize) -> RowCells {
    let mut cells = Vec::new();
    for (name, column) in schema.input_names().zip(batch.inputs()) {
        let cell = column.get(row);
        if cell != Cell::Blank {
            cells.push((name.to_owned(), cell.to_string()));
        }
    }
    cells
}
