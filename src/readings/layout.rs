//! Matching a file's column names to a suite's fields.

use super::rows::RowReader;
use crate::base::names::{closest, trim};
use crate::base::problem::Problem;
use crate::base::wording::{listed, quoted};

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// For each of the reader's slots, the file's column.
    pub columns: Vec<Option<usize>>,
}

/// A problem with a header, and the column to point at.
pub(super) type Objection = (Option<usize>, Problem);

impl Layout {
    pub fn slot_of(&self, column: usize) -> Option<usize> {
        self.columns.iter().position(|own| *own == Some(column))
    }

    /// Warnings come with a layout; errors come in its place.
    pub(crate) fn of(names: &[String], reader: &RowReader) -> (Option<Self>, Vec<Objection>) {
        let mut columns = vec![None; reader.slot_count()];
        let mut objections = Vec::new();
        let mut unknown = Vec::new();
        for (column, name) in names.iter().enumerate().filter(|(_, name)| !trim(name).is_empty()) {
            let slots = reader.slots_called(name);
            if slots.is_empty() {
                unknown.push((column, trim(name)));
            }
            for &slot in slots {
                if let Some(first) = columns[slot].replace(column) {
                    let message = format!(
                        "columns {} and {} are both `{}`",
                        first + 1,
                        column + 1,
                        reader.slot_name(slot)
                    );
                    objections
                        .push((Some(column), Problem::new(message).help("rename or remove one of them")));
                }
            }
        }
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
        (usable.then_some(Self { columns }), objections)
    }
}

pub(super) fn above_header() -> Problem {
    Problem::new("this reading is above the row that names the columns").help("move it below that row")
}
