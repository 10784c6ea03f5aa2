//! What a workbook will hold, and writing it out.

use std::collections::HashSet;

use rust_xlsxwriter::utility::column_number_to_name;
use rust_xlsxwriter::{
    Color, DataValidation, DocProperties, ExcelDateTime, Format, FormatBorder, Formula, Workbook, Worksheet,
    XlsxError,
};

use super::scalar::{LIMIT, Scalar};
use crate::export::code::identifier;
use crate::schema::Cell;

const MAIN: &str = "Calculator";
const WORKING: &str = "Working";
/// A longer formula gets a cell of its own, and is not written twice.
const LONGEST_REPEATED: usize = 30;
const FUNCTIONS: &str = "abs and cos degrees radians exp false if index int ln log lower max min mod na not or pi r c round row sign sin sqrt sum tan trim true";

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
    taken: HashSet<String>,
    /// What the formulas in hand are for.
    pub owner: String,
}

/// A spreadsheet takes `hp2` and `R1C1` for addresses.
fn is_address(name: &str) -> bool {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_a1 =
        letters.len() < name.len() && letters.len() <= 3 && letters.chars().all(|c| c.is_ascii_alphabetic());
    is_a1 || name.chars().all(|c| c.is_ascii_digit() || "rc".contains(c))
}

impl Book {
    pub fn define(&mut self, name: &str, address: &str) {
        self.names.push((name.to_owned(), address.to_owned()));
    }

    /// A name like `wanted` that a cell may have.
    pub fn reserve_name(&mut self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            let name = name.to_lowercase();
            self.taken.contains(&name) || is_address(&name) || FUNCTIONS.split(' ').any(|own| own == name)
        };
        let mut name = identifier(&wanted.chars().take(30).collect::<String>(), |_| false);
        // Even with more after it, a name may not start like `R1`.
        if name.starts_with(['r', 'R', 'c', 'C']) && name[1..].starts_with(|c: char| c.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while is_taken(&name) {
            name.push('_');
        }
        self.taken.insert(name.to_lowercase());

        name
    }

    /// Returns the address of its value.
    pub fn push(&mut self, name: &str, content: Content, note: String) -> String {
        self.rows.push(Row { name: name.to_owned(), content, note });
        format!("{MAIN}!$B${}", self.rows.len())
    }

    /// Returns its address.
    pub fn work_out(&mut self, formula: String) -> String {
        let known = self.working.iter().rev().take(50).position(|(_, own)| *own == formula);
        if known.is_none() {
            self.working.push((self.owner.clone(), formula));
        }
        format!("{WORKING}!$B${}", self.working.len() - known.unwrap_or(0))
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
        let (last, columns) = (cells.len() + 1, &mut self.tables[index].columns);
        let column = columns.iter().position(|(own, _)| own == heading).unwrap_or(columns.len());
        if column == columns.len() {
            columns.push((heading.to_owned(), cells));
        }
        let letter = column_number_to_name(column as u16);
        format!("'{}'!${letter}$2:${letter}${last}", self.sheet_name(index))
    }

    fn sheet_name(&self, table: usize) -> String {
        format!(
            "{} {}",
            table + 1,
            identifier(&self.tables[table].name, |_| false).chars().take(24).collect::<String>()
        )
    }

    fn write_calculator(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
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
            match content {
                Content::Heading => sheet.write_string_with_format(index, 0, name, &bold)?,
                Content::Formula(formula) => sheet.write_formula(index, 1, Formula::new(formula))?,
                Content::Output(formula) => {
                    sheet.write_formula_with_format(index, 1, Formula::new(formula), &bold)?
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
        self.write_calculator(book.add_worksheet())?;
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
            working.write_string(row, 0, owner)?.write_formula(row, 1, Formula::new(formula))?;
        }
        for (name, address) in &self.names {
            book.define_name(name, &format!("={address}"))?;
        }
        book.save_to_buffer()
    }

    pub fn longest_formula(&self) -> usize {
        let own = self.rows.iter().filter_map(|row| {
            if let Content::Formula(text) | Content::Output(text) = &row.content { Some(text) } else { None }
        });
        own.chain(self.working.iter().map(|(_, text)| text)).map(String::len).max().unwrap_or(0)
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
