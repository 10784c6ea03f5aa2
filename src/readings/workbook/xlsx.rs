//! xlsx, a cell at a time: calamine's whole-sheet range takes gigabytes for two distant cells.

use super::archive::{Archive, damaged};
use super::cells::{Merge, Traits, VisitSheet, into_rows, is_aggregate, never_calculated, to_raw};
use super::hidden_rows::hidden_rows;
use super::number_format::NumberFormat;
use crate::set::Set;
use calamine::{DataRef, DataType, Reader, SheetType, Xlsx, XlsxError, XlsxFormulaMetadata};
use engine::base::problem::Problem;
use engine::schema::Raw;
use std::collections::HashSet;
use std::io::{Read, Seek};

pub(super) fn each_sheet(set: &Set, mut archive: Archive, visit: VisitSheet) -> Result<(), Problem> {
    let mut hidden = hidden_rows(&mut archive).into_iter();
    let mut book = Xlsx::new(archive.into_inner()).map_err(|error| damaged(set, error))?;
    for sheet in book.sheets_metadata().to_vec() {
        let traits = Traits { hidden_rows: hidden.next().unwrap_or_default(), ..Traits::default() };
        if sheet.typ == SheetType::WorkSheet {
            visit_sheet(&mut book, &sheet, traits, visit).map_err(|error| damaged(set, error))?;
        }
    }
    Ok(())
}

fn visit_sheet<R: Read + Seek>(
    book: &mut Xlsx<R>,
    sheet: &calamine::Sheet,
    mut traits: Traits,
    visit: VisitSheet,
) -> Result<(), XlsxError> {
    let name = &sheet.name;
    let merged = book.merge_cells_by_sheet_name(name)?;
    traits.merges = merged
        .iter()
        .map(|area| Merge {
            columns: area.start.1..area.end.1.saturating_add(1),
            rows: area.start.0..=area.end.0,
        })
        .collect();

    // calamine reads a formula with no stored value as blank, and gives formulas and styles in separate passes.
    let (mut uncalculated, mut shared_aggregates) = (HashSet::new(), HashSet::new());
    let mut reader = book.worksheet_cells_reader(name)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            uncalculated.insert(cell.pos);
        }
        let sums_up = match cell.formula {
            Some(XlsxFormulaMetadata::Normal { formula }) => is_aggregate(&formula, cell.pos.1),
            Some(XlsxFormulaMetadata::Shared { shared_index, formula, .. }) => {
                shared_aggregates.extend(is_aggregate(&formula, cell.pos.1).then_some(shared_index));
                shared_aggregates.contains(&shared_index)
            }
            Some(XlsxFormulaMetadata::SharedDerived { shared_index }) => {
                shared_aggregates.contains(&shared_index)
            }
            _ => false,
        };
        traits.aggregates.extend(sums_up.then_some(cell.pos));
    }
    drop(reader);

    let mut reader = book.worksheet_cells_reader(name)?;
    let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
    let styles: Vec<NumberFormat> =
        formats.map(|format| NumberFormat::new(format.map_or("", |own| &own.format_code))).collect();
    let mut failure = None;
    let cells = std::iter::from_fn(|| {
        let (cell, style) =
            reader.next_cell_with_style_id().map_err(|error| failure = Some(error)).ok()??;
        let (row, column) = cell.get_position();
        let raw = match cell.get_value() {
            _ if uncalculated.contains(&(row, column)) => never_calculated(),
            DataRef::SharedString(text) => Raw::text(text),
            other => {
                let shown = styles.get(style).map(|format| format.shown(other.as_f64().unwrap_or(0.0)));
                to_raw(other.clone().into(), shown.unwrap_or_default())
            }
        };
        Some((row, column, raw))
    });
    visit(sheet, &mut into_rows(cells.fuse(), traits));
    failure.map_or(Ok(()), Err)
}
