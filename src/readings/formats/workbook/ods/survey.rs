//! A pass over an ods's XML before calamine sees it. calamine expands repeated cells however many they are, and does
//! not say how a number is shown, which rows are hidden or which cells are merged.

use crate::formats::workbook::archive::{Archive, damaged, too_large};
use crate::formats::workbook::rows::{CellPosition, MergedCells, SheetStructure};
use crate::formats::workbook::values::{NumberDisplay, places_shown, seconds_in_iso_duration};
use crate::sets::Set;
use engine::base::limits::{MAX_ODS_CELLS, MAX_WORKBOOK_BYTES};
use engine::base::problem::Problem;
use quick_xml::events::{BytesStart, Event};
use std::collections::{HashMap, HashSet};
use std::io::BufReader;

#[derive(Default)]
pub(super) struct SheetSurvey {
    /// How each number is shown, where that is not plainly.
    pub displays: HashMap<CellPosition, NumberDisplay>,
    /// The cells that have neither a value nor a text, though they have something else, such as a formula.
    pub empty_cells: HashSet<CellPosition>,
    pub structure: SheetStructure,
    /// These two reach to the last cell that holds anything.
    pub row_count: u64,
    pub column_count: u64,
}

/// Returns a survey of each sheet, or a problem if the workbook would be too large once it is expanded.
pub(super) fn survey_sheets(set: &Set, archive: &mut Archive) -> Result<Vec<SheetSurvey>, Problem> {
    let content = archive.by_name("content.xml").map_err(|error| damaged(set, error))?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let mut surveyor = Surveyor { row_repeats: 1, ..Surveyor::default() };
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(|error| damaged(set, error))? {
            Event::Start(element) => match element.name().0 {
                "table:table-row" => surveyor.start_row(&element),
                "table:table-cell" | "table:covered-table-cell" => surveyor.start_cell(&element),
                // A comment is not part of what its cell shows.
                "office:annotation" => {
                    xml.read_to_end_into(element.name(), &mut Vec::new())
                        .map_err(|error| damaged(set, error))?;
                }
                _ => surveyor.start_cell_content(&element),
            },
            Event::Text(text) => {
                if let Some(cell) = &mut surveyor.cell {
                    cell.text.push_str(&text);
                }
            }
            Event::End(element) => match element.name().0 {
                "table:table-cell" | "table:covered-table-cell" => surveyor.end_cell(set)?,
                "table:table-row" => surveyor.end_row(),
                "table:table" => surveyor.end_sheet(),
                _ => {}
            },
            Event::Eof => return Ok(surveyor.finished_sheets),
            _ => {}
        }
    }
}

/// Follows the XML, in which one element may stand for many repeated rows or cells. The file states those counts, so
/// sums of them must saturate.
#[derive(Default)]
struct Surveyor {
    finished_sheets: Vec<SheetSurvey>,
    cells_in_finished_sheets: u64,
    /// How large the cells so far are, once they are repeated.
    expanded_bytes: u64,
    sheet: SheetSurvey,
    row: u64,
    row_repeats: u64,
    /// The column after the current cell and its repeats.
    next_column: u64,
    /// The current cell, if it holds anything.
    cell: Option<OpenCell>,
}

impl Surveyor {
    fn start_row(&mut self, element: &BytesStart) {
        self.row_repeats = count_attribute(element, "table:number-rows-repeated");
        self.next_column = 0;
        if attribute(element, "table:visibility").is_some_and(|visibility| visibility != "visible") {
            let last_row = self.row.saturating_add(self.row_repeats).saturating_sub(1);
            self.sheet.structure.hidden_rows.push(self.row as u32..=last_row as u32);
        }
    }

    fn start_cell(&mut self, element: &BytesStart) {
        let column = self.next_column;
        let repeats = count_attribute(element, "table:number-columns-repeated");
        self.next_column = column.saturating_add(repeats);
        self.cell = OpenCell::new(element, column, repeats);

        let height = count_attribute(element, "table:number-rows-spanned");
        let width = count_attribute(element, "table:number-columns-spanned");
        let last_row = self.row.saturating_add(height.saturating_sub(1));
        if last_row > self.row || width > 1 {
            self.sheet.structure.merges.push(MergedCells {
                columns: column as u32..column.saturating_add(width) as u32,
                rows: self.row as u32..=last_row as u32,
            });
        }
    }

    fn start_cell_content(&mut self, element: &BytesStart) {
        if let Some(cell) = &mut self.cell {
            cell.has_content = true;
            // An element may stand for any number of spaces.
            cell.markup_bytes = cell.markup_bytes.saturating_add(count_attribute(element, "text:c"));
        }
    }

    fn end_cell(&mut self, set: &Set) -> Result<(), Problem> {
        let Some(cell) = self.cell.take() else { return Ok(()) };
        let rows = self.row..self.row.saturating_add(self.row_repeats);
        let columns = cell.column..self.next_column;
        let sheet = &mut self.sheet;
        sheet.row_count = sheet.row_count.max(rows.end);
        sheet.column_count = sheet.column_count.max(columns.end);
        let cells_in_sheet = sheet.row_count.saturating_mul(sheet.column_count);
        if self.cells_in_finished_sheets.saturating_add(cells_in_sheet) > MAX_ODS_CELLS {
            let problem = Problem::new("this .ods workbook is over the limit of 1,000,000 cells");
            return Err(problem.in_file(&set.name).help("save it as .xlsx or .csv"));
        }
        let cell_bytes = cell.markup_bytes.saturating_add(cell.text.len() as u64);
        let copies = cell.repeats * self.row_repeats;
        self.expanded_bytes = self.expanded_bytes.saturating_add(cell_bytes.saturating_mul(copies));
        if self.expanded_bytes > MAX_WORKBOOK_BYTES as u64 {
            return Err(too_large(set));
        }

        let positions = rows.flat_map(|row| {
            columns.clone().map(move |column| CellPosition { row: row as u32, column: column as u32 })
        });
        if cell.value_type.is_none() && !cell.has_content {
            sheet.empty_cells.extend(positions);
        } else if let Some(display) = cell.display() {
            sheet.displays.extend(positions.map(|position| (position, display)));
        }
        Ok(())
    }

    fn end_row(&mut self) {
        self.row = self.row.saturating_add(self.row_repeats);
    }

    fn end_sheet(&mut self) {
        self.cells_in_finished_sheets += self.sheet.row_count * self.sheet.column_count;
        self.finished_sheets.push(std::mem::take(&mut self.sheet));
        self.row = 0;
    }
}

/// A cell that holds something, while its text is being read.
struct OpenCell {
    column: u64,
    repeats: u64,
    value_type: Option<String>,
    value: f64,
    /// The value of a cell that holds a time.
    seconds: Option<f64>,
    /// Whether any element, such as a paragraph, stands inside the cell.
    has_content: bool,
    /// What the cell shows.
    text: String,
    markup_bytes: u64,
}

impl OpenCell {
    /// Returns `None` for a cell that has neither a value nor a formula.
    fn new(element: &BytesStart, column: u64, repeats: u64) -> Option<Self> {
        let mut keys = element.attributes().flatten().map(|attribute| attribute.key.0);
        if !keys.any(|key| key.starts_with("office:") || key == "table:formula") {
            return None;
        }
        Some(Self {
            column,
            repeats,
            value_type: attribute(element, "office:value-type"),
            value: attribute(element, "office:value").and_then(|value| value.parse().ok()).unwrap_or(0.0),
            seconds: attribute(element, "office:time-value").and_then(|time| seconds_in_iso_duration(&time)),
            has_content: false,
            text: String::new(),
            markup_bytes: element.len() as u64,
        })
    }

    /// Works out from the cell's text how its number is shown. Returns `None` for an ordinary cell.
    fn display(&self) -> Option<NumberDisplay> {
        match self.value_type.as_deref()? {
            "percentage" => Some(NumberDisplay::Percent(places_shown(&self.text, 100.0 * self.value))),
            "float" if self.text.contains("E+") || self.text.contains("E-") => {
                let decimals = self.text.split_once(['.', ',']).map_or("", |(_, decimals)| decimals);
                Some(NumberDisplay::Scientific(decimals.bytes().take_while(u8::is_ascii_digit).count()))
            }
            "float" | "currency" => {
                let is_bare_number = self.text.replace(',', ".").parse::<f64>().is_ok();
                match places_shown(&self.text, self.value) {
                    0 => None,
                    places if is_bare_number => Some(NumberDisplay::FixedPlaces(places)),
                    places => Some(NumberDisplay::Amount(places)),
                }
            }
            "time" if seconds_in_hours_and_minutes(&self.text)? == self.seconds? => {
                Some(NumberDisplay::HoursAndMinutes)
            }
            _ => None,
        }
    }
}

/// Reads a text such as `1:30` as an hour and a half.
fn seconds_in_hours_and_minutes(text: &str) -> Option<f64> {
    let (hours, minutes) = text.split_once(':')?;
    Some(3600.0 * hours.parse::<f64>().ok()? + 60.0 * minutes.parse::<f64>().ok()?)
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.try_get_attribute(name).ok().flatten()?;
    Some(found.value.into_owned())
}

/// A count that is not stated is 1.
fn count_attribute(element: &BytesStart, name: &str) -> u64 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}
