//! Writing a table of text as a CSV file or a workbook. Each row keeps its number, so that its owner can still find it.

use engine::base::problem::Problem;
use readings::{TextRow, TextTable};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, Worksheet, XlsxError};

/// Rows that come from sheets give a workbook.
pub fn is_workbook(table: &TextTable) -> bool {
    table.rows.first().is_some_and(|row| row.sheet.is_some())
}

pub fn file_of(table: &TextTable) -> Result<Vec<u8>, Problem> {
    let written = if is_workbook(table) {
        as_workbook(table).map_err(|error| error.to_string())
    } else {
        as_csv(table).map_err(|error| error.to_string())
    };
    written.map_err(|error| Problem::new(format!("the file could not be written: {error}")))
}

/// A row that was too short or too long stays so, and is still a problem.
fn as_csv(table: &TextTable) -> csv::Result<Vec<u8>> {
    let width = table.headings.len();
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .delimiter(table.separator.unwrap_or(b','))
        .from_writer(&mut bytes);
    let mut next_line = 1;
    let mut write_at = |line: u64, cells: &[String]| {
        for _ in next_line..line {
            writer.write_record(vec![""; width])?;
        }
        next_line = next_line.max(line) + 1 + cells.iter().flat_map(|cell| cell.matches('\n')).count() as u64;
        writer.write_record(cells)
    };
    // In other formats a row may take several lines, or share one.
    let line_of = |row: &TextRow| if table.separator.is_some() { row.line } else { 0 };
    write_at(table.rows.first().map_or(0, line_of).saturating_sub(1), &table.headings)?;
    for row in &table.rows {
        let filled = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let mut cells = row.cells.clone();
        cells.resize(if row.is_short { filled } else { filled.max(width) }, String::new());
        write_at(line_of(row), &cells)?;
    }
    writer.flush()?;
    drop(writer);
    Ok(bytes)
}

fn as_workbook(table: &TextTable) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    // With a fixed date the same table always gives the same bytes, which shows that a file is plain already.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    for rows in table.rows.chunk_by(|above, below| above.sheet == below.sheet) {
        let sheet = book.add_worksheet().set_name(rows[0].sheet.as_deref().unwrap_or_default())?;
        write_row(sheet, rows[0].line - 1, &table.headings)?;
        for row in rows {
            write_row(sheet, row.line, &row.cells)?;
        }
    }
    book.save_to_buffer()
}

/// A number that would be shown otherwise, such as `0.50`, stays a text.
fn write_row(sheet: &mut Worksheet, number: u64, cells: &[String]) -> Result<(), XlsxError> {
    const MOST_EXACT_DIGITS: usize = 15;
    let row = number.saturating_sub(1) as u32;
    for (column, cell) in (0..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
        let is_faithful = |value: &f64| {
            value.is_finite()
                && value.to_string() == *cell
                && cell.matches(char::is_numeric).count() <= MOST_EXACT_DIGITS
        };
        match cell.parse().ok().filter(is_faithful) {
            Some(value) => sheet.write_number(row, column, value)?,
            None => sheet.write_string(row, column, cell)?,
        };
    }
    Ok(())
}
