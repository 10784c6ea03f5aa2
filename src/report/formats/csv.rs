//! CSV that a spreadsheet can open safely.

use engine::base::escape::{csv_cell, csv_text};
use engine::base::wording::joined;
use engine::schema::Cell;
use std::io::{self, Write};

/// Writes numbers as numbers, and any other cell so that a spreadsheet keeps it as text.
pub struct CsvWriter<'a> {
    out: &'a mut dyn Write,
}

impl<'a> CsvWriter<'a> {
    pub fn new<T: AsRef<str>>(
        out: &'a mut dyn Write,
        headers: impl IntoIterator<Item = T>,
    ) -> io::Result<Self> {
        let mut writer = Self { out };
        writer.row(headers.into_iter().map(text_cell))?;
        Ok(writer)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> io::Result<()> {
        let line = joined(cells.into_iter().map(escaped), ",");
        if line.is_empty() {
            // An empty line would not be read as a row.
            return writeln!(self.out, "\"\"");
        }
        writeln!(self.out, "{line}")
    }

    pub fn finish(self) -> io::Result<()> {
        self.out.flush()
    }
}

fn escaped(cell: Cell) -> String {
    let text = match cell.into_plain_number() {
        Cell::Number(number) => number.to_decimal(),
        // A bound such as `>=212` holds nothing that a spreadsheet can run, and `check` must read it back.
        bound @ Cell::Between(..) => bound.to_string(),
        words => csv_text(&words.to_string()),
    };
    csv_cell(&text, b',').into_owned()
}

pub fn text_cell(text: impl AsRef<str>) -> Cell {
    Cell::Text(text.as_ref().into())
}

pub fn text_or_blank(text: &Option<String>) -> Cell {
    text.as_ref().map_or(Cell::Blank, text_cell)
}

pub fn count_cell(count: u64) -> Cell {
    Cell::Number((count as i64).into())
}
