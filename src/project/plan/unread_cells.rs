//! The cells of a set's columns that its suite does not read but does publish.

use super::subject::Subject;
use engine::base::names::{fold, tidy};
use engine::base::problem::Place;
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::schema::{Cell, Field, Kind, Schema};
use readings::{Format, History, Reader, Set, preview};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// By a reading's place, each column's name and text.
pub type UnreadCells = HashMap<Place, Vec<(String, String)>>;

impl Subject {
    /// The names in its header, or for a log its patterns' groups.
    fn columns_of(&self, set: &Set) -> Vec<String> {
        if let (Format::Log, Some(patterns)) = (set.format, &self.suite.patterns) {
            let all = patterns.readings.iter().chain(&patterns.context);
            return all
                .flat_map(|pattern| pattern.regex.capture_names().flatten())
                .map(String::from)
                .collect();
        }
        let names = preview(set, &|name| self.reader.rows.is_heading(name)).unwrap_or_default().names;
        names.iter().map(|name| tidy(name)).collect()
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.reader.rows.is_column(name)
            || self.sets.iter().flat_map(|set| self.columns_of(set)).any(|column| fold(&column) == fold(name))
    }

    fn unread_columns(&self, set: &Set) -> Vec<Field> {
        let mut wanted: HashSet<String> = self
            .suite
            .publish
            .iter()
            .filter(|name| !self.reader.rows.is_heading(name))
            .map(|name| fold(name))
            .collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let names = self.columns_of(set).into_iter().filter(|name| wanted.remove(&fold(name)));
        names.map(|name| Field { optional: true, ..Field::new(name, Kind::Text) }).collect()
    }

    /// Reads the sets once more, for the readings at these places.
    pub fn unread_cells(&self, places: &HashSet<&Place>) -> UnreadCells {
        let (mut found, files) =
            (UnreadCells::new(), places.iter().map(|place| &place.file).collect::<HashSet<_>>());
        for set in self.sets.iter().filter(|set| files.contains(&set.name)) {
            let inputs = self.unread_columns(set);
            if inputs.is_empty() {
                continue;
            }
            let outputs = self
                .schema()
                .outputs
                .iter()
                .map(|output| engine::schema::Output { baseline: None, ..output.clone() })
                .collect();
            let schema = Arc::new(Schema { inputs, outputs, ..Schema::default() });
            let Ok(reader) =
                Reader::new(&*self.files, schema.clone(), self.suite.patterns.clone(), History::default())
            else {
                continue;
            };
            let pick = |set: &Arc<Set>, _, batch: Batch| {
                let cells = |row: usize| {
                    let all = schema
                        .input_names()
                        .zip(batch.inputs())
                        .map(|(name, column)| (name, column.get(row)));
                    all.filter(|(_, cell)| *cell != Cell::Blank)
                        .map(|(name, cell)| (name.to_owned(), cell.to_string()))
                        .collect()
                };
                let rows = (0..batch.len()).map(|row| (set.place().at(batch.lines[row]), row));
                rows.filter(|(place, _)| places.contains(place))
                    .map(|(place, row)| (place, cells(row)))
                    .collect::<Vec<_>>()
            };
            // With other inputs, other rows would pass for summaries.
            let mut set = Set::clone(set);
            set.facts.summaries = Some(false);
            reader.scan(&[Arc::new(set)], &Progress::default(), pick, |piece| {
                for (place, cells) in piece.batches.into_iter().flatten() {
                    // Several readings may share a line of JSON. Only what they all have is known to be each one's.
                    let shared = found.entry(place).or_insert_with(|| Vec::clone(&cells));
                    shared.retain(|cell| cells.contains(cell));
                }
            });
        }
        found
    }
}
