//! A table as a formula sees it: with a name, keys, and a type that each column has by nature.

use crate::schema::has_magnitude;
use rustc_hash::FxHashSet;

use super::syntax::quoted_literal;
use super::types::Type;
use crate::base::names::fold_text;
use crate::base::names::trim;
use crate::base::problem::Problems;
use crate::base::wording::joined;
use crate::number::Number;
use crate::schema::{Cell, Decimal, Field, Kind, Raw, Style, parse_flag};
use crate::tables::Table;
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub struct BoundTable {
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

/// The columns of a table among which a value chooses.
pub struct Grid {
    /// Each with its heading.
    pub columns: Vec<(usize, Cell)>,
    pub cell_type: Type,
}

/// Mostly numbers counts as numbers, so that a slip such as `1O` is reported and does not turn the
/// column into text.
fn type_of_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Type {
    let texts: Vec<&str> = texts.map(trim).filter(|text| !text.is_empty()).collect();
    let number = Field::new("", Kind::Number);
    let style = Style { decimal: Some(Decimal::Point), ..Style::AUTHORED };
    let numbers = texts
        .iter()
        .filter(|text| !has_magnitude(text) && number.read(&Raw::text(text), style).is_ok())
        .count();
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

    fn value_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.natures.len())
            .filter(|column| !self.key_columns.contains(column) && !self.column_name(*column).is_empty())
    }

    /// What the headings of a grid are, where nothing else says.
    pub fn heading_type(&self) -> Type {
        match type_of_texts(self.value_columns().map(|column| self.column_name(column))) {
            Type::Number => Type::Number,
            _ => Type::TEXT,
        }
    }

    /// The columns that a heading of this type may choose. One of another kind than most, such as notes, is left out.
    pub fn grid(&self, heading_type: &Type) -> Result<Grid, Problems> {
        let heading_of = |column: usize| match heading_type {
            Type::Number => self.column_name(column).parse().ok().map(Cell::Number),
            _ => Some(Cell::Text(self.column_name(column).into())),
        };
        let mut columns: Vec<(usize, Cell)> =
            self.value_columns().filter_map(|column| Some((column, heading_of(column)?))).collect();
        let item = type_of_texts(
            columns.iter().flat_map(|(column, _)| self.texts(*column)).flat_map(|text| text.split(';')),
        );
        columns.retain(|(column, heading)| {
            let is_like_a_key = self
                .key_columns
                .iter()
                .any(|key| self.texts(*key).any(|text| fold_text(text) == fold_text(&heading.to_string())));
            item == Type::TEXT
                || is_like_a_key
                || self.natural_item_type(*column) == item
                || self.texts(*column).all(str::is_empty)
        });
        let problem = |message: String| {
            self.table.source.problem(self.table.heading.start..self.table.heading.end, message)
        };
        let mut headings = FxHashSet::default();
        if let Some((_, twin)) = columns.iter().find(|(_, heading)| !headings.insert(heading.folded())) {
            return Err(problem(format!("`{}` has two columns `{twin}`", self.name)).into());
        }
        if columns.is_empty() {
            return Err(problem(format!(
                "no column of `{}` has {} as its heading",
                self.name,
                heading_type.describe()
            ))
            .into());
        }
        let has_lists = columns.iter().any(|(column, _)| self.nature(*column).has_lists);
        Ok(Grid { columns, cell_type: if has_lists { Type::list_of(item) } else { item } })
    }

    /// The numbers in the one key column, each of which must be above the last.
    pub fn rising_keys(&self) -> Result<Vec<Number>, Problems> {
        let (column, mut keys) = (self.key_columns[0], Vec::new());
        for (row, cell) in self.read(column, &Type::Number)?.iter().enumerate() {
            let problem =
                |message: String| self.table.source.problem(self.table.cell_span(row, column), message);
            let key = cell.number().ok_or_else(|| problem("this row has a blank key".into()))?;
            if let Some(before) = keys.last().filter(|before| **before >= key) {
                let message = format!(
                    "the keys of `{}` must rise from row to row, but {key} comes after {before}",
                    self.name
                );
                return Err(problem(message)
                    .help("`bracket` and `interpolate` need the rows in order, the least key first")
                    .into());
            }
            keys.push(key);
        }
        Ok(keys)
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
