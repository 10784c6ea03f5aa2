//! A workbook's sheets, each as a set.

use std::sync::Arc;

use super::archive::open_within_limit;
use super::cells::VisitSheet;
use super::{ods, xlsx};
use crate::grid::{self, Top};
use crate::header::IsKnown;
use crate::piece::Piece;
use crate::preview::Preview;
use crate::rows::RowReader;
use crate::set::{Format, Set};
use engine::base::problem::{Problem, Problems};

fn each_sheet(set: &Set, visit: VisitSheet) -> Result<(), Problem> {
    let archive = open_within_limit(set)?;
    if set.format == Format::Ods {
        ods::each_sheet(set, archive, visit)
    } else {
        xlsx::each_sheet(set, archive, visit)
    }
}

pub fn read(set: &Arc<Set>, reader: &RowReader) -> Vec<Piece> {
    let mut reader = reader.clone();
    reader.style.commas_are_no_separator = true;
    let (mut pieces, mut reasons) = (Vec::new(), Problems::default());
    let outcome = each_sheet(set, &mut |sheet, rows| {
        let own = Arc::new(Set::sheet_of(set, &sheet.name));
        let Some(mut piece) = reasons.keep(grid::read(&own, &reader, rows)) else { return };
        if sheet.visible != calamine::SheetVisible::Visible {
            let problem = Problem::new("this sheet is hidden, and is graded like the rest").at(own.place());
            piece.problems.push(problem.help("to leave it out, delete it").warning());
        }
        pieces.push(piece);
    });
    let problems = outcome.map_or_else(Problems::from, |()| {
        grid::passed_over(set, &reader, "sheet", reasons, !pieces.is_empty())
    });
    pieces.push(Piece { bytes: set.bytes, ..Piece::failed(set, problems) });
    pieces
}

/// The first of the sheets with the most known names.
pub fn preview(set: &Set, is_known: IsKnown) -> Result<Preview, Problems> {
    let mut best: Option<(usize, Result<Preview, Problem>)> = None;
    each_sheet(set, &mut |sheet, rows| {
        if let Some(top) = Top::find(&Set::sheet_of(set, &sheet.name), rows, is_known)
            && best.as_ref().is_none_or(|(score, _)| top.score > *score)
        {
            best = Some((top.score, top.preview(rows)));
        }
    })?;
    Ok(best.map(|(_, preview)| preview).transpose()?.unwrap_or_default())
}
