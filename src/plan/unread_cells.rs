//! The cells of a set's columns that its suite does not read, so that the page can show and search them.

use super::subject::Subject;
use crate::base::names::tidy;
use crate::base::problem::Place;
use crate::columns::Batch;
use crate::config::Suite;
use crate::readings::personal::{is_comment, is_personal};
use crate::readings::{Format, History, Reader, Set, preview};
use crate::schema::{Cell, Field, Kind, Schema};
use crate::system::progress::Progress;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

const MOST_COLUMNS: usize = 12;

/// By a reading's place, each column's name and text.
pub(crate) type UnreadCells = HashMap<Place, Vec<(String, String)>>;

impl Subject {
    /// Less those that tell of people, or in which they write what they like.
    fn unread_columns(&self, set: &Set) -> Vec<Field> {
        let is_read = |name: &str| self.reader.rows.is_heading(name);
        let Ok(preview) = preview(set, &is_read) else { return Vec::new() };
        let is_pointed_to = |name: &str| {
            self.schema().fields().flat_map(|field| &field.from).any(|pointer| pointer[0] == name)
        };
        let is_public = |(index, name): &(usize, String)| {
            !name.is_empty()
                && !is_read(name)
                && !is_pointed_to(name)
                && !is_comment(name)
                && !is_personal(name, &preview.cells(*index))
        };
        let names =
            preview.names.iter().map(|name| tidy(name)).enumerate().filter(is_public).take(MOST_COLUMNS);
        names.map(|(_, name)| Field { optional: true, ..Field::new(name, Kind::Text) }).collect()
    }

    /// Reads the sets once more, for the readings at these places.
    pub fn unread_cells(&self, places: &HashSet<&Place>) -> UnreadCells {
        let (mut found, files) =
            (UnreadCells::new(), places.iter().map(|place| &place.file).collect::<HashSet<_>>());
        for set in self.sets.iter().filter(|set| set.format != Format::Log && files.contains(&set.name)) {
            let inputs = self.unread_columns(set);
            if inputs.is_empty() {
                continue;
            }
            let outputs = self
                .schema()
                .outputs
                .iter()
                .map(|output| crate::schema::Output { baseline: None, ..output.clone() })
                .collect();
            let schema = Arc::new(Schema { inputs, outputs, ..Schema::default() });
            let Ok(reader) =
                Reader::new(&Suite { schema: schema.clone(), ..self.suite.clone() }, History::default())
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
            reader.scan(std::slice::from_ref(set), &Progress::default(), pick, |piece| {
                found.extend(piece.batches.into_iter().flatten())
            });
        }
        found
    }
}
