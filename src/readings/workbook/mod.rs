//! Workbooks: each sheet that has the suite's columns is a set.

mod ods;
mod xlsx;

use super::layout::{HEADER_SEARCH_ROWS, above_header, header_score};
use super::{Format, Layout, Piece, Row, RowReader, Sample, Set};
use crate::base::files::cannot;
use crate::base::limits::{RECORD_BYTES, RECORD_TOO_LONG, WORKBOOK_BYTES};
use crate::base::problem::{Place, Problem, Problems};
use crate::number::Number;
use crate::schema::Raw;
use calamine::Data;
use std::fs::File;
use std::io::{BufReader, Read};
use std::sync::Arc;

/// The cells of one row that hold anything, by column. Rows and columns count from 0.
struct SheetRow<'a> {
    number: u32,
    cells: Vec<(u32, Raw<'a>)>,
}

impl<'a> SheetRow<'a> {
    fn get(&self, column: usize) -> Raw<'a> {
        self.cells.iter().find(|(own, _)| *own as usize == column).map_or(Raw::BLANK, |(_, raw)| raw.clone())
    }

    fn texts(&self) -> Vec<String> {
        let width = self.cells.iter().map(|(column, _)| *column as usize + 1).max().unwrap_or(0);
        let mut texts = vec![String::new(); width.min(1 << 14)];
        for (column, raw) in &self.cells {
            texts
                .get_mut(*column as usize)
                .into_iter()
                .for_each(|text| *text = raw.to_text().unwrap_or_default());
        }
        texts
    }
}

/// Cells merged down a column: they show one value beside several rows.
struct Merge {
    column: u32,
    rows: std::ops::RangeInclusive<u32>,
}

type SheetRows<'r, 'a> = &'r mut dyn Iterator<Item = SheetRow<'a>>;
type Archive = zip::ZipArchive<BufReader<File>>;

fn damaged(set: &Set, cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("this workbook cannot be read: {cause}"))
        .in_file(&set.name)
        .help("save it again, or as .csv")
}

fn too_large(set: &Set) -> Problem {
    Problem::new("this workbook is past the limit of 256 MiB unpacked")
        .in_file(&set.name)
        .help("save it as .csv")
}

/// Unpacks to nowhere, since the sizes that an archive states may be false.
fn open_within_limit(set: &Set) -> Result<Archive, Problem> {
    let file = File::open(&set.path).map_err(|error| cannot("read", &set.name, &error))?;
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(set, error))?;
    let mut room = WORKBOOK_BYTES as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(set, error))?;
        if entry.size() > room {
            return Err(too_large(set));
        }
        let size = std::io::copy(&mut entry.take(room + 1), &mut std::io::sink())
            .map_err(|error| damaged(set, error))?;
        room = room.checked_sub(size).ok_or_else(|| too_large(set))?;
    }
    Ok(archive)
}

fn each_sheet(set: &Set, visit: &mut dyn FnMut(&str, SheetRows)) -> Result<(), Problem> {
    let archive = open_within_limit(set)?;
    if set.format == Format::Ods {
        ods::each_sheet(set, archive, visit)
    } else {
        xlsx::each_sheet(set, archive, visit)
    }
}

/// How a sheet shows a number, as far as that changes what it means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Shown {
    #[default]
    Plain,
    Percent,
    /// With at least this many decimal places, as the patch `5.0` is.
    Places(usize),
}

fn to_raw(data: Data, shown: Shown) -> Raw<'static> {
    let number = |value: f64| {
        // A spreadsheet shows 15 digits; the rest is the noise of binary fractions.
        let Ok(number) = format!("{value:.14e}").parse::<Number>() else {
            return Raw::Text(value.to_string().into());
        };
        let places = number.decimal_places().unwrap_or(0) as usize;
        Raw::Number(match shown {
            Shown::Percent => format!("{}%", &number * &100.into()).into(),
            Shown::Places(least) if places < least => {
                format!("{number}{}{}", if places == 0 { "." } else { "" }, "0".repeat(least - places)).into()
            }
            _ => number.to_string().into(),
        })
    };
    match data {
        Data::Int(whole) => number(whole as f64),
        Data::Float(value) => number(value),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Raw::Text(text.into()),
        Data::Bool(flag) => Raw::Bool(flag),
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let time = if (hour, minute, second) == (0, 0, 0) {
                String::new()
            } else {
                format!("T{hour:02}:{minute:02}:{second:02}")
            };
            Raw::Text(format!("{year}-{month:02}-{day:02}{time}").into())
        }
        Data::Error(error) => Raw::Unusable(format!("the spreadsheet left the error `{error}` here")),
        Data::Empty => Raw::BLANK,
    }
}

fn never_calculated() -> Raw<'static> {
    Raw::Unusable(
        "this cell has a formula and no stored value; open the workbook in a spreadsheet and save it"
            .to_owned(),
    )
}

/// Groups cells, which come in order, into rows, and repeats merged cells down their rows.
fn into_rows<'a>(
    cells: impl Iterator<Item = (u32, u32, Raw<'a>)>,
    merges: Vec<Merge>,
) -> impl Iterator<Item = SheetRow<'a>> {
    let ends: std::collections::HashMap<_, _> =
        merges.iter().map(|m| ((*m.rows.start(), m.column), *m.rows.end())).collect();
    let mut open: Vec<(u32, u32, Raw)> = Vec::new();
    let mut cells = cells.filter(|(_, _, raw)| !raw.is_blank()).peekable();
    std::iter::from_fn(move || {
        let number = cells.peek()?.0;
        open.retain(|(last, ..)| *last >= number);
        let mut row =
            SheetRow { number, cells: open.iter().map(|(_, column, raw)| (*column, raw.clone())).collect() };
        while let Some((_, column, raw)) = cells.next_if(|(own, ..)| *own == number) {
            open.extend(ends.get(&(number, column)).map(|last| (*last, column, raw.clone())));
            row.cells.push((column, raw));
        }
        row.cells.sort_by_key(|(column, _)| *column);
        Some(row)
    })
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

pub(super) fn read(set: &Arc<Set>, reader: &RowReader) -> Vec<Piece> {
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
        passed_over.errors.listed.into_iter().for_each(|mut problem| {
            problem.0.message = format!("this sheet is passed over, since {}", problem.0.message);
            whole.problems.push(problem.warning());
        });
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
        return match () {
            () if score >= 2 * missing && (has_output || has_slip) => Ok(piece),
            () if has_output || has_slip => Err(piece.problems),
            () => Err(Problems::default()),
        };
    };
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
pub(super) fn sample(set: &Set, is_known: &dyn Fn(&str) -> bool) -> Result<Sample, Problems> {
    let mut best = (0, Sample::default());
    each_sheet(set, &mut |_, rows| {
        let (top, index, score) = find_header(rows, is_known);
        if score > best.0 || (best.1.names.is_empty() && !top.is_empty()) {
            let mut texts = top.into_iter().skip(index).chain(rows).take(Sample::ROWS).map(|row| row.texts());
            best = (
                score,
                Sample { names: texts.next().unwrap_or_default(), rows: texts.collect(), semicolons: false },
            );
        }
    })?;
    Ok(best.1)
}
