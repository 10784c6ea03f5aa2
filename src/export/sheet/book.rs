//! What a workbook will hold, and writing it out.

use rust_xlsxwriter::utility::column_number_to_name;
use rust_xlsxwriter::{
    Color, DataValidation, DocProperties, ExcelDateTime, Format, FormatBorder, Formula, Workbook, Worksheet,
    XlsxError,
};

use super::names::Names;
use super::scalar::{LIMIT, Scalar};
use super::stored::Cells;
use crate::code::identifier;
use engine::schema::Cell;

const MAIN: &str = "Calculator";
const WORKING: &str = "Working";
/// A longer formula gets a cell of its own, and is not written twice.
const LONGEST_REPEATED: usize = 30;
const COUNTED_ROWS: usize = 1000;

pub(super) enum Content {
    Heading,
    Typed { start: Cell, list: Option<Box<DataValidation>>, is_percent: bool },
    Formula(String),
    Output(String),
}

pub(super) struct Row {
    pub name: String,
    pub content: Content,
    pub note: String,
}

struct Table {
    name: String,
    /// Each with its heading.
    columns: Vec<(String, Vec<Cell>)>,
}

#[derive(Default)]
pub(super) struct Book {
    /// Of the calculator.
    pub rows: Vec<Row>,
    /// Formulas that others need, each with the name of what it is for.
    working: Vec<(String, String)>,
    tables: Vec<Table>,
    /// Each with its address.
    names: Vec<(String, String)>,
    reserved: Names,
    /// What the formulas in hand are for.
    pub owner: String,
}

/// Of the value in the row with this index.
fn address(sheet: &str, index: usize) -> String {
    format!("{sheet}!$B${}", index + 1)
}

/// Cells whose row numbers serve to count from 1.
pub(super) fn counting_range() -> String {
    format!("$A$1:$A${COUNTED_ROWS}")
}

impl Book {
    pub fn define(&mut self, name: &str, address: &str) {
        self.names.push((name.to_owned(), address.to_owned()));
    }

    /// A name like `wanted` that a cell may have.
    pub fn reserve_name(&mut self, wanted: &str) -> String {
        self.reserved.reserve(wanted)
    }

    /// Returns the address of its value.
    pub fn push(&mut self, name: &str, content: Content, note: String) -> String {
        self.rows.push(Row { name: name.to_owned(), content, note });
        address(MAIN, self.rows.len() - 1)
    }

    /// Returns its address.
    pub fn work_out(&mut self, formula: String) -> String {
        let known = self.working.iter().rev().take(50).position(|(_, own)| *own == formula);
        if known.is_none() {
            self.working.push((self.owner.clone(), formula));
        }
        address(WORKING, self.working.len() - 1 - known.unwrap_or(0))
    }

    /// With its checks made part of it: it is an error where one fails.
    pub fn sealed(&mut self, value: Scalar) -> Scalar {
        if value.checks.is_empty() {
            return value;
        }
        let sizes: indexmap::IndexSet<&str> = value.checks.iter().map(String::as_str).collect();
        let sizes: Vec<String> =
            sizes.into_iter().map(|size| self.work_out(format!("IFERROR({size},0)"))).collect();
        let largest =
            if let [only] = &sizes[..] { only.clone() } else { format!("MAX({})", sizes.join(",")) };
        value.called(format!("IF({largest}<{LIMIT:E},{},NA())", value.text))
    }

    /// In a form that is short enough to write several times.
    pub fn shared(&mut self, value: Scalar) -> Scalar {
        let value = self.sealed(value);
        if value.text.len() <= LONGEST_REPEATED {
            value
        } else {
            value.called(self.work_out(value.text.clone()))
        }
    }

    /// Adds a column to a table's sheet unless it is there, and returns the range of its cells.
    pub fn column(&mut self, table: &str, heading: &str, cells: Vec<Cell>) -> String {
        let index = self.tables.iter().position(|own| own.name == table).unwrap_or(self.tables.len());
        if index == self.tables.len() {
            self.tables.push(Table { name: table.to_owned(), columns: Vec::new() });
        }
        let columns = &mut self.tables[index].columns;
        let column = columns.iter().position(|(own, _)| own == heading).unwrap_or(columns.len());
        if column == columns.len() {
            columns.push((heading.to_owned(), cells));
        }
        self.range(index, column)
    }

    fn range(&self, table: usize, column: usize) -> String {
        let letter = column_number_to_name(column as u16);
        let last = self.tables[table].columns[column].1.len() + 1;
        format!("'{}'!${letter}$2:${letter}${last}", self.sheet_name(table))
    }

    fn cells(&self) -> Cells<'_> {
        let mut cells = Cells::default();
        for (index, row) in self.rows.iter().enumerate() {
            match &row.content {
                Content::Heading => {}
                Content::Typed { start, .. } => cells.add_value(address(MAIN, index), start),
                Content::Formula(formula) | Content::Output(formula) => {
                    cells.add_formula(address(MAIN, index), formula)
                }
            }
        }
        for (index, (_, formula)) in self.working.iter().enumerate() {
            cells.add_formula(address(WORKING, index), formula);
        }
        for (name, address) in &self.names {
            cells.add_formula(name.clone(), address);
        }
        for (index, table) in self.tables.iter().enumerate() {
            for (column, (_, values)) in table.columns.iter().enumerate() {
                cells.add_column(self.range(index, column), 2, values);
            }
        }
        cells.add_column(counting_range(), 1, &vec![Cell::Blank; COUNTED_ROWS]);
        cells
    }

    fn sheet_name(&self, table: usize) -> String {
        format!(
            "{} {}",
            table + 1,
            identifier(&self.tables[table].name, |_| false).chars().take(24).collect::<String>()
        )
    }

    fn write_calculator(&self, sheet: &mut Worksheet, cells: &mut Cells) -> Result<(), XlsxError> {
        let bold = Format::new().set_bold();
        let typed =
            Format::new().set_background_color(Color::RGB(0x00FF_F8DC)).set_border(FormatBorder::Thin);
        // A spreadsheet stores a typed 10% as 0.1. With this format the cell then shows 0.1%, which is what is used.
        let percent = typed.clone().set_num_format("General\"%\"");
        sheet
            .set_name(MAIN)?
            .set_formula_result_default("")
            .set_column_width(0, 26)?
            .set_column_width(1, 18)?
            .set_column_width(2, 70)?;
        for (index, Row { name, content, note }) in (0..).zip(&self.rows) {
            sheet.write_string(index, 0, name)?.write_string_with_format(
                index,
                2,
                note,
                &Format::new().set_font_color(Color::Gray),
            )?;
            let mut with_result = |formula: &str| {
                Formula::new(formula).set_result(cells.result_at(&address(MAIN, index as usize)))
            };
            match content {
                Content::Heading => sheet.write_string_with_format(index, 0, name, &bold)?,
                Content::Formula(formula) => sheet.write_formula(index, 1, with_result(formula))?,
                Content::Output(formula) => {
                    sheet.write_formula_with_format(index, 1, with_result(formula), &bold)?
                }
                Content::Typed { start, list, is_percent } => {
                    if let Some(list) = list {
                        sheet.add_data_validation(index, 1, index, 1, list)?;
                    }
                    write_cell(sheet, (index, 1), start, if *is_percent { &percent } else { &typed })?
                }
            };
        }
        Ok(())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, XlsxError> {
        let mut book = Workbook::new();
        // A fixed date, so that the same formula gives the same file.
        book.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2020, 1, 1)?),
        );
        let mut cells = self.cells();
        self.write_calculator(book.add_worksheet(), &mut cells)?;
        for (index, table) in self.tables.iter().enumerate() {
            let sheet = book.add_worksheet().set_name(self.sheet_name(index))?;
            for (column, (heading, cells)) in (0..).zip(&table.columns) {
                sheet.set_column_width(column, 16)?.write_string_with_format(
                    0,
                    column,
                    heading,
                    &Format::new().set_bold(),
                )?;
                for (row, cell) in (1..).zip(cells) {
                    write_cell(sheet, (row, column), cell, &Format::new())?;
                }
            }
        }
        let working = book
            .add_worksheet()
            .set_name(WORKING)?
            .set_formula_result_default("")
            .set_column_width(0, 26)?
            .set_column_width(1, 18)?;
        for (row, (owner, formula)) in (0..).zip(&self.working) {
            let result = cells.result_at(&address(WORKING, row as usize));
            working.write_string(row, 0, owner)?.write_formula(
                row,
                1,
                Formula::new(formula).set_result(result),
            )?;
        }
        for (name, address) in &self.names {
            book.define_name(name, &format!("={address}"))?;
        }
        book.save_to_buffer()
    }

    pub fn formulas(&self) -> impl Iterator<Item = &str> {
        let steps = self.rows.iter().filter_map(|row| {
            if let Content::Formula(text) | Content::Output(text) = &row.content { Some(text) } else { None }
        });
        steps.chain(self.working.iter().map(|(_, text)| text)).map(String::as_str)
    }

    pub fn working_cells(&self) -> usize {
        self.working.len()
    }
}

/// Text is always stored as text, so that `=1+1` stays what it is.
fn write_cell<'a>(
    sheet: &'a mut Worksheet,
    (row, column): (u32, u16),
    cell: &Cell,
    format: &Format,
) -> Result<&'a mut Worksheet, XlsxError> {
    match cell {
        Cell::Number(number) => sheet.write_number_with_format(row, column, number.to_f64(), format),
        Cell::Bool(flag) => sheet.write_boolean_with_format(row, column, *flag, format),
        Cell::Text(text) => {
            sheet.write_string_with_format(row, column, &**text, &format.clone().set_num_format("@"))
        }
        _ => sheet.write_blank(row, column, format),
    }
}
