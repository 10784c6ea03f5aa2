//! ods. calamine expands repeated cells without asking and does not say which show a percentage, so
//! the sheet's XML is surveyed first.

use super::archive::{Archive, damaged, too_large};
use super::cells::{
    Merge, Shown, Traits, VisitSheet, into_rows, is_aggregate, iso_seconds, never_calculated, places_shown,
    to_raw,
};
use crate::set::Set;
use calamine::{Data, Ods, Reader};
use engine::base::limits::{ODS_CELLS, WORKBOOK_BYTES};
use engine::base::problem::Problem;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashMap;
use std::io::BufReader;

#[derive(Default)]
struct Survey {
    shown: HashMap<(u32, u32), Shown>,
    traits: Traits,
    rows: u64,
    columns: u64,
}

pub(super) fn each_sheet(set: &Set, mut archive: Archive, visit: VisitSheet) -> Result<(), Problem> {
    let surveys = survey(set, &mut archive)?;
    let mut book = Ods::new(archive.into_inner()).map_err(|error| damaged(set, error))?;
    for (sheet, mut survey) in book.sheets_metadata().to_vec().iter().zip(surveys) {
        let name = &sheet.name;
        let values = book.worksheet_range(name).map_err(|error| damaged(set, error))?;
        let formulas = book.worksheet_formula(name).map_err(|error| damaged(set, error))?;
        let (top, left) = formulas.start().unwrap_or_default();
        for (row, column, formula) in formulas.used_cells() {
            let place = (top + row as u32, left + column as u32);
            survey.traits.aggregates.extend(is_aggregate(formula, place.1).then_some(place));
        }
        let places = (0..survey.rows as u32)
            .flat_map(|row| (0..survey.columns as u32).map(move |column| (row, column)));
        let cells = places.map(|place| {
            let raw = match values.get_value(place).unwrap_or(&Data::Empty) {
                Data::Empty
                    if formulas.get_value(place).is_some_and(|formula| !formula.is_empty())
                        && survey.shown.contains_key(&place) =>
                {
                    never_calculated()
                }
                data => to_raw(data.clone(), survey.shown.get(&place).copied().unwrap_or_default()),
            };
            (place.0, place.1, raw)
        });
        visit(sheet, &mut into_rows(cells, survey.traits));
    }
    Ok(())
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}

fn count(element: &BytesStart, name: &str) -> u64 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// A cell that holds something, while its text is being read.
struct Open {
    column: u64,
    repeats: u64,
    kind: Option<String>,
    value: f64,
    seconds: Option<f64>,
    has_paragraph: bool,
    text: String,
    bytes: u64,
}

impl Open {
    /// None for an ordinary cell. A formula with nothing to show is noted as `Plain`.
    fn shown(&self) -> Option<Shown> {
        let in_minutes = || {
            let (hours, minutes) = self.text.split_once(':')?;
            Some(3600.0 * hours.parse::<f64>().ok()? + 60.0 * minutes.parse::<f64>().ok()?)
        };
        match self.kind.as_deref() {
            Some("percentage") => Some(Shown::Percent(places_shown(&self.text, 100.0 * self.value))),
            Some("float") if self.text.contains("E+") || self.text.contains("E-") => {
                let decimals = self.text.split_once(['.', ',']).map_or("", |(_, decimals)| decimals);
                Some(Shown::Scientific(decimals.bytes().take_while(u8::is_ascii_digit).count()))
            }
            Some("float" | "currency") => match places_shown(&self.text, self.value) {
                0 => None,
                places if self.text.replace(',', ".").parse::<f64>().is_ok() => Some(Shown::Places(places)),
                places => Some(Shown::Amount(places)),
            },
            Some("time") if self.seconds.is_some() && in_minutes() == self.seconds => {
                Some(Shown::HoursAndMinutes)
            }
            None if !self.has_paragraph => Some(Shown::Plain),
            _ => None,
        }
    }
}

fn survey(set: &Set, archive: &mut Archive) -> Result<Vec<Survey>, Problem> {
    let content = archive.by_name("content.xml").map_err(|error| damaged(set, error))?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let (mut surveys, mut sheet) = (Vec::<Survey>::new(), Survey::default());
    let (mut row, mut row_repeats, mut column) = (0_u64, 1_u64, 0_u64);
    let (mut cells, mut bytes, mut buffer) = (0_u64, 0_u64, Vec::new());
    let mut open: Option<Open> = None;
    let is_cell = |name: &str| matches!(name, "table:table-cell" | "table:covered-table-cell");
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(|error| damaged(set, error))? {
            Event::Start(element) if element.name().0 == "table:table-row" => {
                (row_repeats, column) = (count(&element, "table:number-rows-repeated"), 0);
                if attribute(&element, "table:visibility").is_some_and(|visibility| visibility != "visible") {
                    sheet
                        .traits
                        .hidden_rows
                        .push(row as u32..=row.saturating_add(row_repeats).saturating_sub(1) as u32);
                }
            }
            Event::Start(element) if is_cell(element.name().0) => {
                let repeats = count(&element, "table:number-columns-repeated");
                let holds = |key: &str| key.starts_with("office:") || key == "table:formula";
                open = element.attributes().flatten().any(|attribute| holds(attribute.key.0)).then(|| Open {
                    kind: attribute(&element, "office:value-type"),
                    value: attribute(&element, "office:value")
                        .and_then(|value| value.parse().ok())
                        .unwrap_or(0.0),
                    seconds: attribute(&element, "office:time-value").and_then(|time| iso_seconds(&time)),
                    bytes: element.len() as u64,
                    has_paragraph: false,
                    text: String::new(),
                    column,
                    repeats,
                });
                let last = row.saturating_add(count(&element, "table:number-rows-spanned").saturating_sub(1));
                let width = count(&element, "table:number-columns-spanned");
                if last > row || width > 1 {
                    let columns = column as u32..column.saturating_add(width) as u32;
                    sheet.traits.merges.push(Merge { columns, rows: row as u32..=last as u32 });
                }
                column = column.saturating_add(repeats);
            }
            // A comment is no part of what its cell shows.
            Event::Start(element) if element.name().0 == "office:annotation" => {
                xml.read_to_end_into(element.name(), &mut Vec::new()).map_err(|error| damaged(set, error))?;
            }
            Event::Start(element) => open.iter_mut().for_each(|cell| {
                cell.has_paragraph = true;
                cell.bytes = cell.bytes.saturating_add(count(&element, "text:c"));
            }),
            Event::Text(text) => open.iter_mut().for_each(|cell| cell.text.push_str(&text)),
            Event::End(element) if is_cell(element.name().0) => {
                let Some(cell) = open.take() else { continue };
                let (rows, columns) = (row..row.saturating_add(row_repeats), cell.column..column);
                (sheet.rows, sheet.columns) = (sheet.rows.max(rows.end), sheet.columns.max(columns.end));
                if cells.saturating_add(sheet.rows.saturating_mul(sheet.columns)) > ODS_CELLS {
                    let problem = Problem::new("this ods workbook is past the limit of 1,000,000 cells");
                    return Err(problem.in_file(&set.name).help("save it as .xlsx or .csv"));
                }
                let size = cell.bytes.saturating_add(cell.text.len() as u64);
                bytes = bytes.saturating_add(size.saturating_mul(cell.repeats * row_repeats));
                if bytes > WORKBOOK_BYTES as u64 {
                    return Err(too_large(set));
                }
                if let Some(shown) = cell.shown() {
                    let places =
                        rows.flat_map(|row| columns.clone().map(move |column| (row as u32, column as u32)));
                    sheet.shown.extend(places.map(|place| (place, shown)));
                }
            }
            Event::End(element) if element.name().0 == "table:table-row" => {
                row = row.saturating_add(row_repeats)
            }
            Event::End(element) if element.name().0 == "table:table" => {
                (cells, row) = (cells + sheet.rows * sheet.columns, 0);
                surveys.push(std::mem::take(&mut sheet));
            }
            Event::Eof => return Ok(surveys),
            _ => {}
        }
    }
}
