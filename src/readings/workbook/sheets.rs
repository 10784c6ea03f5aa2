//! Finding each sheet's header, and reading the rows below it.

use super::archive::open_within_limit;
use super::cells::{SheetRow, SheetRows};
use super::{ods, xlsx};
use crate::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use crate::base::problem::{Place, Problem, Problems};
use crate::columns::Row;
use crate::readings::layout::{Layout, above_header};
use crate::readings::piece::Piece;
use crate::readings::preview::Preview;
use crate::readings::rows::RowReader;
use crate::readings::set::{Format, Set};
use crate::schema::Raw;
use crate::tables::{HEADER_SEARCH_ROWS, header_score};
use std::sync::Arc;

fn each_sheet(set: &Set, visit: &mut dyn FnMut(&str, SheetRows)) -> Result<(), Problem> {
    let archive = open_within_limit(set)?;
    if set.format == Format::Ods {
        ods::each_sheet(set, archive, visit)
    } else {
        xlsx::each_sheet(set, archive, visit)
    }
}

/// The first rows, and which of them is the header, with its score.
fn find_header<'a>(
    rows: SheetRows<'_, 'a>,
    is_known: &dyn Fn(&str) -> bool,
) -> (Vec<SheetRow<'a>>, usize, usize) {
    let top: Vec<SheetRow> = rows.take(HEADER_SEARCH_ROWS).collect();
    let scores = top.iter().map(|row| header_score(row.texts().iter().map(String::as_str), is_known));
    let (index, score) = scores.enumerate().rev().max_by_key(|(_, score)| *score).unwrap_or((0, 0));
    (top, index, score)
}

pub(crate) fn read(set: &Arc<Set>, reader: &RowReader) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut whole = Piece { bytes: set.bytes, ..Piece::new(set) };
    let mut passed_over = Problems::default();
    let outcome = each_sheet(set, &mut |name, rows| {
        let sheet = Arc::new(Set::sheet_of(set, name));
        match read_sheet(&sheet, reader, rows) {
            Ok(piece) => pieces.push(piece),
            Err(problems) => passed_over.absorb(problems),
        }
    });
    whole.problems.keep(outcome);
    if !pieces.is_empty() {
        for mut problem in passed_over.errors.listed {
            problem.0.message = format!("this sheet is passed over, since {}", problem.0.message);
            whole.problems.push(problem.warning());
        }
    } else if passed_over.any() {
        whole.problems.absorb(passed_over);
    } else if !whole.problems.any() {
        let names = crate::base::wording::listed(reader.schema.fields().map(|field| &field.name), "and");
        whole.problems.push(
            Problem::new("no sheet has this suite's columns")
                .in_file(&set.name)
                .help(format!("they are {names}")),
        );
    }
    pieces.push(whole);
    pieces
}

/// An error is a sheet that is something else, with the reason where it came close.
fn read_sheet(set: &Arc<Set>, reader: &RowReader, rows: SheetRows) -> Result<Piece, Problems> {
    let (mut top, index, score) = find_header(rows, &|name| reader.is_column(name));
    if score == 0 {
        return Err(Problems::default());
    }
    let below = top.split_off(index + 1);
    let (header, names) = (&top[index], top[index].texts());
    let place = |row: &SheetRow, column: Option<usize>| Place {
        column: column.map(|column| column as u32),
        ..set.place().at(u64::from(row.number) + 1)
    };
    let mut piece = Piece::new(set);
    let (layout, objections) = Layout::of(&names, reader);
    let has_slip = objections.iter().any(|(column, _)| column.is_some());
    objections
        .into_iter()
        .for_each(|(column, problem)| piece.problems.push(problem.at(place(header, column))));
    let Some(layout) = layout else {
        let has_output = names
            .iter()
            .flat_map(|name| reader.slots_called(name))
            .any(|slot| reader.output_slots().contains(slot));
        let missing = piece.problems.errors.listed.len();
        if !has_output && !has_slip {
            return Err(Problems::default());
        }
        return if score >= 2 * missing { Ok(piece) } else { Err(piece.problems) };
    };
    let reader = &reader.for_columns(&layout.columns);
    let read_row = |row: &SheetRow, problems: &mut Problems| -> Option<Row> {
        let (first, label) =
            row.cells.first().map(|(column, raw)| (*column as usize, raw.to_text().unwrap_or_default()))?;
        let size: usize =
            row.cells.iter().map(|(_, raw)| if let Raw::Text(text) = raw { text.len() } else { 0 }).sum();
        let refusal = (size > RECORD_BYTES).then(|| Problem::new(RECORD_TOO_LONG));
        if let Some(problem) = refusal.or_else(|| reader.refuse_total(&label, layout.slot_of(first))) {
            return problems.keep(Err(problem.at(place(row, Some(first)))));
        }
        // Jottings beside the table are no reading.
        row.cells.iter().find(|(column, _)| layout.slot_of(*column as usize).is_some())?;
        let faults =
            match reader.read(&|slot| layout.columns[slot].map_or(Raw::BLANK, |column| row.get(column))) {
                Ok(row) => return Some(row),
                Err(_) if row.texts() == names => return None,
                Err(faults) => faults,
            };
        faults
            .into_iter()
            .for_each(|(slot, problem)| problems.push(problem.at(place(row, layout.columns[slot]))));
        None
    };
    for title in &top[..index] {
        if read_row(title, &mut Problems::default()).is_some_and(|row| reader.is_reading(&row)) {
            piece.problems.push(above_header().at(place(title, None)));
        }
    }
    for row in below.into_iter().chain(rows) {
        if let Some(read) = read_row(&row, &mut piece.problems) {
            piece.push(&reader.schema, u64::from(row.number) + 1, read);
        }
    }
    Ok(piece)
}

/// The first of the sheets with the most known names.
pub(crate) fn preview(set: &Set, is_known: &dyn Fn(&str) -> bool) -> Result<Preview, Problems> {
    let mut best = (0, Preview::default());
    each_sheet(set, &mut |_, rows| {
        let (top, index, score) = find_header(rows, is_known);
        if score > best.0 || (best.1.names.is_empty() && !top.is_empty()) {
            let mut texts =
                top.into_iter().skip(index).chain(rows).take(Preview::ROWS).map(|row| row.texts());
            best = (
                score,
                Preview { names: texts.next().unwrap_or_default(), rows: texts.collect(), semicolons: false },
            );
        }
    })?;
    Ok(best.1)
}
