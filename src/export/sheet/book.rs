//! What a workbook will hold: the calculator's rows, a sheet for each table, and a sheet of working cells.

use super::names::CellNames;
use super::scalar::{NO_ANSWER, SIZE_LIMIT, Scalar};
use crate::shared_syntax::ascii_identifier;
use engine::schema::Cell;
use indexmap::{IndexMap, IndexSet};
use rust_xlsxwriter::DataValidation;
use rust_xlsxwriter::utility::column_number_to_name;

pub(super) const CALCULATOR_SHEET: &str = "Calculator";
pub(super) const WORKING_SHEET: &str = "Working";
/// The row, counted from 1, of a table's first cells. The headings are above it.
pub(super) const FIRST_TABLE_ROW: usize = 2;
/// How many rows [`counting_range`] has.
pub(super) const COUNTED_ROWS: usize = 1000;

/// A formula with more characters than this gets a working cell, rather than be written twice.
const LONGEST_REPEATED: usize = 30;
/// A formula that is the same as one of this many of the latest working cells uses that cell.
const WORKING_CELLS_SEARCHED: usize = 50;
/// A sheet's name may have 31 characters, and a table's sheet has a number before the table's name.
const LONGEST_TABLE_NAME: usize = 24;

/// A row of the calculator.
pub(super) struct Row {
    pub name: String,
    pub content: Content,
    pub note: String,
}

pub(super) enum Content {
    Heading,
    /// A cell that the player types in.
    Input {
        initial: Cell,
        drop_down: Option<Box<DataValidation>>,
        is_percent: bool,
    },
    /// The formula of a step.
    Step(String),
    /// The formula of an output, which is set in bold.
    Output(String),
}

/// A cell that holds a part of a longer formula.
pub(super) struct WorkingCell {
    /// The name of the step or input that it is for.
    pub label: String,
    pub formula: String,
}

/// A name by which formulas refer to a cell.
pub(super) struct DefinedName {
    pub name: String,
    pub address: String,
}

/// The cells of each column of a table, by heading.
type Columns = IndexMap<String, Vec<Cell>>;

#[derive(Default)]
pub(super) struct Book {
    pub rows: Vec<Row>,
    pub working_cells: Vec<WorkingCell>,
    /// The label that new working cells get.
    pub working_label: String,
    /// The tables, by name.
    pub tables: IndexMap<String, Columns>,
    pub defined_names: Vec<DefinedName>,
    pub names: CellNames,
}

/// The address of the value in this row, counted from 0, of the calculator or of the working sheet.
pub(super) fn value_address(sheet: &str, row: usize) -> String {
    format!("{sheet}!$B${}", row + 1)
}

/// A range for which `ROW` gives the numbers from 1 to [`COUNTED_ROWS`]. What its cells hold does not matter.
pub(super) fn counting_range() -> String {
    format!("$A$1:$A${COUNTED_ROWS}")
}

impl Book {
    pub fn add_heading(&mut self, text: &str) {
        self.add_row(text, Content::Heading, String::new());
    }

    /// Returns the address of the row's value.
    pub fn add_row(&mut self, name: &str, content: Content, note: String) -> String {
        self.rows.push(Row { name: name.to_owned(), content, note });
        value_address(CALCULATOR_SHEET, self.rows.len() - 1)
    }

    pub fn define_name(&mut self, name: &str, address: String) {
        self.defined_names.push(DefinedName { name: name.to_owned(), address });
    }

    /// Gives the formula a working cell, and returns the cell's address.
    pub fn working_cell(&mut self, formula: String) -> String {
        let mut latest = (0..self.working_cells.len()).rev().take(WORKING_CELLS_SEARCHED);
        if let Some(row) = latest.find(|row| self.working_cells[*row].formula == formula) {
            return value_address(WORKING_SHEET, row);
        }
        self.working_cells.push(WorkingCell { label: self.working_label.clone(), formula });
        value_address(WORKING_SHEET, self.working_cells.len() - 1)
    }

    /// Builds the value's size checks into its formula, which then has no answer where one of them fails.
    pub fn with_checks_applied(&mut self, value: Scalar) -> Scalar {
        if value.size_checks.is_empty() {
            return value;
        }
        let checks: IndexSet<&String> = value.size_checks.iter().collect();
        let sizes: Vec<String> =
            checks.into_iter().map(|size| self.working_cell(format!("IFERROR({size},0)"))).collect();
        let largest = match &sizes[..] {
            [only] => only.clone(),
            _ => format!("MAX({})", sizes.join(",")),
        };
        value.rewritten_as(format!("IF({largest}<{SIZE_LIMIT:E},{},{NO_ANSWER})", value.text))
    }

    /// The value, with its checks applied, in a form that is short enough to be written several times.
    pub fn reusable(&mut self, value: Scalar) -> Scalar {
        let value = self.with_checks_applied(value);
        if value.text.len() <= LONGEST_REPEATED {
            return value;
        }
        let address = self.working_cell(value.text.clone());
        value.rewritten_as(address)
    }

    /// Adds a column to a table's sheet unless it is there already, and returns the range of its cells.
    pub fn table_column(&mut self, table: &str, heading: &str, cells: Vec<Cell>) -> String {
        let table = self.tables.entry(table.to_owned());
        let table_index = table.index();
        let column = table.or_default().entry(heading.to_owned());
        let column_index = column.index();
        column.or_insert(cells);
        self.column_range(table_index, column_index)
    }

    pub fn column_range(&self, table: usize, column: usize) -> String {
        let letter = column_number_to_name(column as u16);
        let last_row = FIRST_TABLE_ROW + self.tables[table][column].len() - 1;
        format!("'{}'!${letter}${FIRST_TABLE_ROW}:${letter}${last_row}", self.table_sheet_name(table))
    }

    /// A name such as `1 skills`. The number keeps it different from the others, however it is cut short.
    pub fn table_sheet_name(&self, table: usize) -> String {
        let mut name = ascii_identifier(&self.tables.keys()[table]);
        name.truncate(LONGEST_TABLE_NAME);
        format!("{} {name}", table + 1)
    }

    /// The formulas of all the calculator's rows and all the working cells.
    pub fn formulas(&self) -> impl Iterator<Item = &String> {
        let in_rows = self.rows.iter().filter_map(|row| match &row.content {
            Content::Step(formula) | Content::Output(formula) => Some(formula),
            Content::Heading | Content::Input { .. } => None,
        });
        in_rows.chain(self.working_cells.iter().map(|cell| &cell.formula))
    }
}
