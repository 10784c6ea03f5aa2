//! Matching a file's column names to a suite's fields.

use super::row_kind::{RowCells, Spot};
use super::rows::RowReader;
use engine::base::names::{closest, trim};
use engine::base::problem::Problem;
use engine::base::wording::{listed, quoted};
use engine::schema::Raw;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Layout {
    /// For each try, and then each of the reader's slots, the file's column.
    pub tries: Vec<Vec<Option<usize>>>,
    /// For each of the file's columns, where its cell goes.
    spots: Vec<Vec<Spot>>,
}

/// A problem with a header, and the column to point at.
pub(super) type Objection = (Option<usize>, Problem);

impl Layout {
    fn new(tries: Vec<Vec<Option<usize>>>, width: usize) -> Self {
        let mut spots = vec![Vec::new(); width];
        for (try_index, columns) in tries.iter().enumerate() {
            for (slot, column) in
                columns.iter().enumerate().filter_map(|(slot, column)| Some((slot, (*column)?)))
            {
                spots[column].push(Spot { try_index, slot });
            }
        }
        Self { tries, spots }
    }

    /// Those of the first try.
    pub fn columns(&self) -> &[Option<usize>] {
        &self.tries[0]
    }

    pub(super) fn width(&self) -> usize {
        self.spots.len()
    }

    pub fn slot_of(&self, column: usize) -> Option<usize> {
        Some(self.spots.get(column)?.first()?.slot)
    }

    pub(super) fn column_of(&self, spot: Option<Spot>) -> Option<usize> {
        spot.and_then(|spot| self.tries[spot.try_index][spot.slot])
    }

    /// `row` has each cell with its column.
    pub(super) fn sort<'a>(&self, row: impl Iterator<Item = (usize, Raw<'a>)>) -> RowCells<'a> {
        let tries = vec![vec![Raw::BLANK; self.columns().len()]; self.tries.len()];
        let mut cells = RowCells { tries, others: Vec::new() };
        for (column, cell) in row.filter(|(_, cell)| !cell.is_blank()) {
            match self.spots.get(column).filter(|spots| !spots.is_empty()) {
                Some(spots) => {
                    spots.iter().for_each(|spot| cells.tries[spot.try_index][spot.slot] = cell.clone())
                }
                None => cells.others.push(cell),
            }
        }
        cells
    }

    fn matching(names: &[String], reader: &RowReader, objections: &mut Vec<Objection>) -> Self {
        let (mut bare, mut numbered) = (vec![None; reader.slot_count()], BTreeMap::new());
        for (column, name) in names.iter().enumerate().filter(|(_, name)| !trim(name).is_empty()) {
            let mut refuse_twin = |first: Option<usize>, name: &str| {
                if let Some(first) = first {
                    let message = format!("columns {} and {} are both `{name}`", first + 1, column + 1);
                    objections
                        .push((Some(column), Problem::new(message).help("rename or remove one of them")));
                }
            };
            for &slot in reader.slots_called(name) {
                refuse_twin(bare[slot].replace(column), reader.slot_name(slot));
            }
            if let Some(key) = reader.numbered(name) {
                refuse_twin(numbered.insert(key, column), trim(name));
            }
        }
        let layout = Self::new(reader.place_tries(bare, &numbered), names.len());
        for (column, name) in names.iter().enumerate().filter(|(column, _)| layout.slot_of(*column).is_none())
        {
            objections.extend(reader.unread_try(name).map(|warning| (Some(column), warning)));
        }
        layout
    }

    /// A warning for numbers under no name, just right of an output. `rows` are the first below the header.
    pub(super) fn unnamed_try(
        &self,
        names: &[String],
        rows: &[Vec<String>],
        reader: &RowReader,
    ) -> Option<Objection> {
        (1..=names.len()).find_map(|column| {
            let output = self.slot_of(column - 1).filter(|slot| reader.output_slots().contains(slot))?;
            let is_unnamed = names.get(column).is_none_or(|name| trim(name).is_empty());
            let has_number =
                rows.iter().filter_map(|row| row.get(column)).any(|cell| trim(cell).parse::<f64>().is_ok());
            let problem =
                Problem::new(format!("column {} has numbers and no name, so it is ignored", column + 1));
            (is_unnamed && has_number).then(|| (Some(column - 1), reader.naming_tries(problem, output)))
        })
    }

    /// Warnings come with a layout; errors come in its place.
    pub fn of(names: &[String], reader: &RowReader) -> (Option<Self>, Vec<Objection>) {
        let mut objections = Vec::new();
        let layout = Self::matching(names, reader, &mut objections);
        let columns: Vec<Option<usize>> =
            (0..reader.slot_count()).map(|slot| layout.tries.iter().find_map(|own| own[slot])).collect();
        let unknown: Vec<(usize, &str)> = names
            .iter()
            .map(|name| trim(name))
            .enumerate()
            .filter(|(column, name)| !name.is_empty() && layout.slot_of(*column).is_none())
            .collect();
        let near = |slot: usize| {
            let mut unknown = unknown.iter().copied();
            unknown.find(|(_, name)| closest(name, reader.slot_names(slot)).is_some())
        };
        let outputs = reader.output_slots();
        let has_output = outputs.clone().any(|slot| columns[slot].is_some());
        for slot in (0..reader.slot_count()).filter(|slot| columns[*slot].is_none()) {
            let name = reader.slot_name(slot);
            let help = near(slot).map(|(_, typed)| format!("did you mean `{name}` by {}?", quoted(typed)));
            if reader.needs_column(slot) {
                let problem = Problem::new(format!("there is no column `{name}`")).maybe_help(help);
                objections.push((near(slot).map(|(column, _)| column), problem));
            } else if has_output && let Some((column, typed)) = near(slot) {
                objections.extend(reader.near_miss(slot, typed).map(|warning| (Some(column), warning)));
            }
        }
        if !has_output {
            let wanted = listed(outputs.clone().map(|slot| quoted(reader.slot_name(slot))), "or");
            let slip = outputs.clone().find_map(|slot| Some((near(slot)?, reader.slot_name(slot))));
            let help = slip.map(|((_, typed), name)| format!("did you mean `{name}` by {}?", quoted(typed)));
            let problem =
                Problem::new(format!("there is no column {wanted} for what was seen")).maybe_help(help);
            objections.push((slip.map(|((column, _), _)| column), problem));
        }
        let usable = objections.iter().all(|(_, problem)| problem.0.is_warning);
        (usable.then_some(layout), objections)
    }
}

pub(super) fn above_header() -> Problem {
    Problem::new("this reading is above the row that names the columns").help("move it below that row")
}
