//! xlsx, a cell at a time: calamine's whole-sheet range takes gigabytes for two distant cells.

use super::archive::{Archive, damaged};
use super::cells::{Merge, SheetRows, Shown, into_rows, never_calculated, to_raw};
use crate::base::problem::Problem;
use crate::readings::set::Set;
use crate::schema::Raw;
use calamine::{DataRef, Reader, SheetType, Xlsx, XlsxError};
use std::collections::HashSet;
use std::io::{Read, Seek};

pub(super) fn each_sheet(
    set: &Set,
    archive: Archive,
    visit: &mut dyn FnMut(&str, SheetRows),
) -> Result<(), Problem> {
    let mut book = Xlsx::new(archive.into_inner()).map_err(|error| damaged(set, error))?;
    for sheet in book.sheets_metadata().to_vec().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        visit_sheet(&mut book, &sheet.name, visit).map_err(|error| damaged(set, error))?;
    }
    Ok(())
}

fn visit_sheet<R: Read + Seek>(
    book: &mut Xlsx<R>,
    name: &str,
    visit: &mut dyn FnMut(&str, SheetRows),
) -> Result<(), XlsxError> {
    let merged = book.merge_cells_by_sheet_name(name)?;
    let merges =
        merged.iter().map(|area| Merge { column: area.start.1, rows: area.start.0..=area.end.0 }).collect();

    // calamine reads a formula with no stored value as blank, and gives formulas and styles in separate passes.
    let mut uncalculated = HashSet::new();
    let mut reader = book.worksheet_cells_reader(name)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            uncalculated.insert(cell.pos);
        }
    }
    drop(reader);

    let mut reader = book.worksheet_cells_reader(name)?;
    let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
    let styles: Vec<Shown> =
        formats.map(|format| format.map_or(Shown::Plain, |format| shown(&format.format_code))).collect();
    let mut failure = None;
    let cells = std::iter::from_fn(|| {
        let (cell, style) =
            reader.next_cell_with_style_id().map_err(|error| failure = Some(error)).ok()??;
        let (row, column) = cell.get_position();
        let raw = match cell.get_value() {
            _ if uncalculated.contains(&(row, column)) => never_calculated(),
            DataRef::SharedString(text) => Raw::text(text),
            other => to_raw(other.clone().into(), styles.get(style).copied().unwrap_or_default()),
        };
        Some((row, column, raw))
    });
    visit(name, &mut into_rows(cells.fuse(), merges));
    failure.map_or(Ok(()), Err)
}

fn shown(format: &str) -> Shown {
    // A % in quotes, or after a backslash, is only a label.
    let unquoted: String = format.split('"').step_by(2).collect();
    if unquoted.replace("\\%", "").replace("_%", "").contains('%') {
        return Shown::Percent;
    }
    let places = format.strip_prefix("0.").filter(|zeros| zeros.bytes().all(|byte| byte == b'0'));
    places.map_or(Shown::Plain, |zeros| Shown::Places(zeros.len()))
}
