//! A table as a formula sees it: with a name, keys, and a type that each column has by nature.

use super::syntax::quoted_literal;
use super::types::Type;
use crate::base::names::trim;
use crate::base::problem::Problems;
use crate::base::wording::joined;
use crate::number::Number;
use crate::schema::{Cell, Decimal, Field, Kind, Raw, Style, parse_flag};
use crate::tables::Table;
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(crate) struct BoundTable {
    pub name: String,
    pub table: Arc<Table>,
    pub key_columns: Vec<usize>,
    natures: Vec<OnceLock<Nature>>,
}

/// What a column's cells look like.
#[derive(Debug)]
struct Nature {
    item: Type,
    has_lists: bool,
    /// Every cell is blank or a plain number.
    is_plain: bool,
}

/// Mostly numbers counts as numbers, so that a slip such as `1O` is reported and does not turn the
/// column into text.
fn type_of_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Type {
    let texts: Vec<&str> = texts.map(trim).filter(|text| !text.is_empty()).collect();
    let number = Field::new("", Kind::Number);
    let style = Style { decimal: Some(Decimal::Point), ..Style::AUTHORED };
    let numbers = texts.iter().filter(|text| number.read(&Raw::text(text), style).is_ok()).count();
    if 2 * numbers > texts.len() || texts.is_empty() {
        Type::Number
    } else if texts.iter().all(|text| parse_flag(text).is_some()) && texts.iter().any(|text| text.len() > 1) {
        Type::Bool
    } else {
        Type::TEXT
    }
}

impl BoundTable {
    pub fn new(name: String, table: Arc<Table>, key_columns: Vec<usize>) -> Self {
        let natures = table.heading.names.iter().map(|_| OnceLock::new()).collect();
        Self { name, table, key_columns, natures }
    }

    pub fn column_name(&self, column: usize) -> &str {
        trim(&self.table.heading.names[column])
    }

    /// `rules["Water", "map"]`, as a formula would ask for the row.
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

    fn nature(&self, column: usize) -> &Nature {
        self.natures[column].get_or_init(|| Nature {
            item: type_of_texts(self.texts(column).flat_map(|text| text.split(';'))),
            has_lists: self.texts(column).any(|text| text.contains(';')),
            is_plain: self.texts(column).all(|text| text.is_empty() || text.parse::<Number>().is_ok()),
        })
    }

    /// What a cell is read as where its use does not say.
    pub fn natural_type(&self, column: usize) -> Type {
        let Nature { item, has_lists, .. } = self.nature(column);
        if *has_lists { Type::list_of(item.clone()) } else { item.clone() }
    }

    pub fn natural_item_type(&self, column: usize) -> Type {
        self.nature(column).item.clone()
    }

    /// A type that every cell can be read as, to show it or to see whether it is blank.
    pub fn type_as_written(&self, column: usize) -> Type {
        if self.nature(column).is_plain { Type::Number } else { Type::TEXT }
    }

    /// The type of a key that is known by nothing but this column.
    pub fn key_type(&self, column: usize) -> Type {
        match type_of_texts(self.texts(column)) {
            Type::Bool => Type::Bool,
            _ => self.type_as_written(column),
        }
    }

    /// The field that reads a column as this type. Its name is what an error calls a blank cell.
    pub fn field(&self, column: usize, ty: &Type) -> Field {
        Field::new(
            format!("{}[…].{}", self.name, self.column_name(column)),
            ty.cell_kind().unwrap_or(Kind::Text),
        )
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
