//! Reading each of a workbook's sheets as a set.

use super::archive::open_within_limit;
use super::rows::VisitSheet;
use super::{ods, xlsx};
use crate::formats::grid::{self, VisitGrid, no_grid_errors, skipped_grid_warnings};
use crate::formats::shared::Piece;
use crate::rows::RowReader;
use crate::sets::{Format, Set};
use engine::base::problem::{Problem, Problems};
use std::sync::Arc;

/// Returns a part for each sheet that was read, and a last one with the problems of the workbook as a whole.
pub(crate) fn read(set: &Arc<Set>, reader: &RowReader) -> Vec<Piece> {
    let mut reader = reader.clone();
    reader.style.separator_is_not_comma = true;
    let mut parts = Vec::new();
    let mut reasons_for_skipping = Problems::default();
    let outcome = visit_sheets(set, &mut |sheet, rows| {
        let sheet_set = Arc::new(set.for_sheet(&sheet.name));
        let Some(mut part) =
            reasons_for_skipping.ok_or_record(grid::read(&sheet_set, &reader, rows.collect()))
        else {
            return;
        };
        if sheet.visible != calamine::SheetVisible::Visible && set.facts.sheet.is_none() {
            let problem = Problem::new("this sheet is hidden, and hidden sheets are graded too")
                .at(sheet_set.place())
                .help("to leave it out, delete it");
            part.problems.push(problem.into_warning());
        }
        parts.push(part);
    });
    let problems = match outcome {
        Err(problem) => problem.into(),
        Ok(()) if parts.is_empty() => no_grid_errors(set, &reader, "sheet", reasons_for_skipping),
        Ok(()) => skipped_grid_warnings("sheet", reasons_for_skipping),
    };
    parts.push(Piece { bytes: set.bytes, ..Piece::with_problems(set, problems) });
    parts
}

/// Visits each sheet as a grid.
pub(crate) fn visit_grids(set: &Set, visit: VisitGrid) -> Result<(), Problem> {
    visit_sheets(set, &mut |sheet, rows| visit(&set.for_sheet(&sheet.name), rows))
}

fn visit_sheets(set: &Set, visit: VisitSheet) -> Result<(), Problem> {
    let archive = open_within_limit(set)?;
    if set.format == Format::Ods {
        ods::visit_sheets(set, archive, visit)
    } else {
        xlsx::visit_sheets(set, archive, visit)
    }
}
