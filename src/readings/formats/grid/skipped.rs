//! What to say of the grids in a file that were not read.
//!
//! `reasons` are the errors that `read` gave. `noun` is what the file's format calls a grid: a sheet, or a table.

use crate::rows::RowReader;
use crate::sets::Set;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::listed;

/// For a file in which some other grid was read.
pub(crate) fn skipped_grid_warnings(noun: &str, reasons: Problems) -> Problems {
    let mut warnings = Problems::default();
    for mut reason in reasons.errors.listed {
        reason.0.message = format!("this {noun} is skipped, because {}", reason.0.message);
        warnings.push(reason.into_warning());
    }
    warnings
}

/// For a file in which no grid was read.
pub(crate) fn no_grid_errors(set: &Set, reader: &RowReader, noun: &str, reasons: Problems) -> Problems {
    let mut errors = Problems::default();
    for mut reason in reasons.errors.listed {
        reason.0.message = format!("this {noun} cannot be read, because {}", reason.0.message);
        errors.push(reason);
    }
    if !errors.has_errors() {
        let names = listed(reader.schema.fields().map(|field| &field.name), "and");
        let problem = Problem::new(format!("no {noun} in this file has the columns that the suite expects"));
        errors.push(problem.in_file(&set.name).help(format!("the suite's columns are {names}")));
    }
    errors
}
