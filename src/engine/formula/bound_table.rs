//! A table as a formula sees it: with a name, key columns, and the type that each column's cells suggest.

use super::syntax::quoted_literal;
use super::types::Type;
use crate::base::names::{fold_text, trim};
use crate::base::problem::{Problem, Problems};
use crate::base::wording::joined;
use crate::number::Number;
use crate::schema::{Cell, DecimalMark, Field, FieldKind, NumberStyle, RawCell, has_magnitude, parse_flag};
use crate::tables::Table;
use rustc_hash::FxHashSet;
use std::sync::{Arc, OnceLock};

/// What stands between the items of a list in one cell.
const ITEM_SEPARATOR: char = ';';

#[derive(Debug)]
pub struct BoundTable {
    pub name: String,
    pub table: Arc<Table>,
    pub key_columns: Vec<usize>,
    /// One for each column, worked out when it is first needed.
    contents: Vec<OnceLock<ColumnContents>>,
}

/// What a column's cells look like.
#[derive(Debug)]
struct ColumnContents {
    /// The type of the cells, or of their items if they are lists.
    item_type: Type,
    has_lists: bool,
    /// Whether every cell is blank or a plain number.
    has_only_numbers: bool,
}

/// The columns among which a value chooses by its heading, as `defender` does in `chart[attacker][defender]`.
pub(super) struct Grid {
    pub columns: Vec<GridColumn>,
    pub cell_type: Type,
}

pub(super) struct GridColumn {
    pub index: usize,
    pub heading: Cell,
}

/// Texts that are mostly numbers count as numbers, so that a typing mistake such as `1O` is reported and does
/// not turn the column into text.
fn guess_type<'a>(texts: impl Iterator<Item = &'a str>) -> Type {
    let texts: Vec<&str> = texts.map(trim).filter(|text| !text.is_empty()).collect();
    let number_field = Field::new("", FieldKind::Number);
    let style = NumberStyle { decimal: Some(DecimalMark::Point), ..NumberStyle::AUTHORED };
    let is_number =
        |text: &str| !has_magnitude(text) && number_field.read(&RawCell::text(text), style).is_ok();
    let number_count = texts.iter().filter(|text| is_number(text)).count();
    if 2 * number_count > texts.len() || texts.is_empty() {
        Type::Number
    } else if texts.iter().all(|text| parse_flag(text).is_some()) && texts.iter().any(|text| text.len() > 1) {
        Type::Bool
    } else {
        Type::TEXT
    }
}

impl BoundTable {
    pub(super) fn new(name: String, table: Arc<Table>, key_columns: Vec<usize>) -> Self {
        let contents = table.header.names.iter().map(|_| OnceLock::new()).collect();
        Self { name, table, key_columns, contents }
    }

    pub fn column_name(&self, column: usize) -> &str {
        trim(&self.table.header.names[column])
    }

    /// The row as a formula would ask for it, such as `rules["Water", "map"]`.
    pub fn row_name(&self, row: usize) -> String {
        let key = |column: &usize| match self.table.text(row, *column) {
            number if number.parse::<Number>().is_ok() => number.to_owned(),
            text => quoted_literal(text),
        };
        format!("{}[{}]", self.name, joined(self.key_columns.iter().map(key), ", "))
    }

    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> {
        (0..self.table.row_count()).map(move |row| self.table.text(row, column))
    }

    /// The column's texts, with each list cut into its items.
    fn item_texts(&self, column: usize) -> impl Iterator<Item = &str> {
        self.texts(column).flat_map(|text| text.split(ITEM_SEPARATOR))
    }

    fn contents(&self, column: usize) -> &ColumnContents {
        self.contents[column].get_or_init(|| ColumnContents {
            item_type: guess_type(self.item_texts(column)),
            has_lists: self.texts(column).any(|text| text.contains(ITEM_SEPARATOR)),
            has_only_numbers: self
                .texts(column)
                .all(|text| text.is_empty() || text.parse::<Number>().is_ok()),
        })
    }

    /// The type that a cell is read as where its use does not decide that.
    pub(super) fn default_type(&self, column: usize) -> Type {
        let item_type = self.default_item_type(column);
        if self.contents(column).has_lists { Type::list_of(item_type) } else { item_type }
    }

    pub(super) fn default_item_type(&self, column: usize) -> Type {
        self.contents(column).item_type.clone()
    }

    /// A type that every cell can be read as, to show it or to see whether it is blank.
    pub fn type_as_written(&self, column: usize) -> Type {
        if self.contents(column).has_only_numbers { Type::Number } else { Type::TEXT }
    }

    /// The type to give a key that is looked up in this column, if the key has no type yet.
    pub(super) fn default_key_type(&self, column: usize) -> Type {
        match guess_type(self.texts(column)) {
            Type::Bool => Type::Bool,
            _ => self.type_as_written(column),
        }
    }

    /// The columns that have a heading and are not keys.
    fn value_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.contents.len())
            .filter(|column| !self.key_columns.contains(column) && !self.column_name(*column).is_empty())
    }

    /// The type to give a value that chooses a column by its heading, if the value has no type yet.
    pub(super) fn default_heading_type(&self) -> Type {
        match guess_type(self.value_columns().map(|column| self.column_name(column))) {
            Type::Number => Type::Number,
            _ => Type::TEXT,
        }
    }

    /// The columns that a heading of this type may choose.
    pub(super) fn grid(&self, heading_type: &Type) -> Result<Grid, Problem> {
        let mut columns: Vec<GridColumn> =
            self.value_columns().filter_map(|index| self.grid_column(index, heading_type)).collect();
        let item_type = guess_type(columns.iter().flat_map(|column| self.item_texts(column.index)));
        columns.retain(|column| self.belongs_in_grid(column, &item_type));

        let mut headings = FxHashSet::default();
        if let Some(repeat) = columns.iter().find(|column| !headings.insert(column.heading.folded())) {
            return Err(self.heading_problem(format!("`{}` has two columns `{}`", self.name, repeat.heading)));
        }
        if columns.is_empty() {
            let message = format!(
                "the formula picks a column of `{}` by its heading, but no heading is {}",
                self.name,
                heading_type.describe()
            );
            return Err(self.heading_problem(message));
        }
        let has_lists = columns.iter().any(|column| self.contents(column.index).has_lists);
        Ok(Grid { columns, cell_type: if has_lists { Type::list_of(item_type) } else { item_type } })
    }

    /// None if the column's heading cannot be read as this type.
    fn grid_column(&self, index: usize, heading_type: &Type) -> Option<GridColumn> {
        let heading = match heading_type {
            Type::Number => Cell::Number(self.column_name(index).parse().ok()?),
            _ => Cell::Text(self.column_name(index).into()),
        };
        Some(GridColumn { index, heading })
    }

    /// A column whose cells are of another type than most, such as one of notes, is left out of a grid. But it
    /// stays if its heading is also the key of a row.
    fn belongs_in_grid(&self, column: &GridColumn, item_type: &Type) -> bool {
        let heading = column.heading.to_string();
        let mut row_keys = self.key_columns.iter().flat_map(|key_column| self.texts(*key_column));
        *item_type == Type::TEXT
            || row_keys.any(|key| fold_text(key) == fold_text(&heading))
            || self.default_item_type(column.index) == *item_type
            || self.texts(column.index).all(str::is_empty)
    }

    fn heading_problem(&self, message: String) -> Problem {
        self.table.source.problem(self.table.header.start..self.table.header.end, message)
    }

    /// The numbers in the one key column, each of which must be above the one before it.
    pub(super) fn rising_keys(&self) -> Result<Vec<Number>, Problems> {
        let column = self.key_columns[0];
        let mut keys: Vec<Number> = Vec::new();
        for (row, cell) in self.read(column, &Type::Number)?.iter().enumerate() {
            let problem =
                |message: String| self.table.source.problem(self.table.cell_span(row, column), message);
            let key = cell.number().ok_or_else(|| problem("this row has a blank key".into()))?;
            if let Some(before) = keys.last()
                && *before >= key
            {
                let message = format!(
                    "the keys of `{}` must rise from row to row, but {key} comes after {before}",
                    self.name
                );
                let help = "sort the rows with the smallest key first, and list each key once; `bracket` and `interpolate` need that";
                return Err(problem(message).help(help).into());
            }
            keys.push(key);
        }
        Ok(keys)
    }

    /// The field that reads a column as this type. An error about a blank cell uses the field's name.
    pub(super) fn field(&self, column: usize, ty: &Type) -> Field {
        let name = format!("{}[…].{}", self.name, self.column_name(column));
        Field::new(name, ty.cell_kind().unwrap_or(FieldKind::Text))
    }

    pub fn read(&self, column: usize, ty: &Type) -> Result<Vec<Cell>, Problems> {
        let mut cells = self.table.read_column(column, &self.field(column, ty))?;
        if *ty == Type::Bool {
            // As in a set, an unticked box is an empty cell.
            for cell in cells.iter_mut().filter(|cell| cell.is_empty()) {
                *cell = Cell::Bool(false);
            }
        }
        Ok(cells)
    }
}
