//! Lowering of tables. A column is read as whatever type the formula uses it as.

use super::calls::Arguments;
use super::types::general;
use super::{Compiler, Value};
use crate::base::names::trim;
use crate::base::wording::{counted, joined};
use crate::formula::ir::{BoundTable, Id, Index, Kind, Shape, Shared, Texts};
use crate::formula::run::{Lanes, encode};
use crate::formula::syntax::{Expr, Name, Span};
use crate::number::{Model, Number};
use crate::schema::{self, Cell, Field, Raw, Style};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Tables {
    pub bound: Vec<BoundTable>,
    /// By table and by the names of the kinds that the columns were read as.
    indexes: FxHashMap<(usize, String), Shared<Index>>,
    columns: FxHashMap<(usize, usize, String), Shared<Lanes>>,
    natural: FxHashMap<(usize, usize), Shape>,
}

pub(super) fn kind_for(shape: &Shape) -> Option<schema::Kind> {
    Some(match shape {
        Shape::Number => schema::Kind::Number,
        Shape::Bool => schema::Kind::Bool,
        Shape::Text(_) => schema::Kind::Text,
        Shape::List(element) if !matches!(**element, Shape::List(_)) => {
            schema::Kind::List(Box::new(Field::new("item", kind_for(element)?)))
        }
        _ => return None,
    })
}

/// What these cells look like. Mostly numbers counts as numbers, so that a slip such as `1O` is
/// reported and does not turn the column into text.
fn shape_of_texts<'t>(texts: impl Iterator<Item = &'t str>) -> Shape {
    let texts: Vec<&str> = texts.map(trim).filter(|text| !text.is_empty()).collect();
    let number = Field::new("", schema::Kind::Number);
    let style = Style { decimal: Some(schema::Decimal::Point), ..Style::AUTHORED };
    let numbers = texts.iter().filter(|text| number.read(&Raw::text(text), style).is_ok()).count();
    match () {
        () if 2 * numbers > texts.len() || texts.is_empty() => Shape::Number,
        () if texts.iter().all(|text| schema::parse_flag(text).is_some())
            && texts.iter().any(|text| text.len() > 1) =>
        {
            Shape::Bool
        }
        () => Shape::Text(Texts::Any),
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn table(&mut self, name: &str, keys: &[Name]) -> Value {
        if let Some(known) = self.tables.bound.iter().position(|bound| bound.name == name) {
            return Value::Table(known);
        }
        let table = self.formula.tables[name].clone();
        self.tables.bound.push(BoundTable {
            name: name.to_owned(),
            table,
            key_columns: Vec::new(),
            key_kinds: Vec::new(),
            reads: Vec::new(),
        });
        let index = self.tables.bound.len() - 1;
        self.tables.bound[index].key_columns =
            keys.iter().map(|key| self.column_named(index, key).unwrap_or(0)).collect();
        Value::Table(index)
    }

    fn column_named(&mut self, table: usize, name: &Name) -> Option<usize> {
        let table = self.bound(table).table.clone();
        let found = table.column_for(&Field::new(&name.text, schema::Kind::Text));
        found.map_err(|problem| self.complain(name.span, problem.0.message, problem.0.help)).ok()
    }

    pub(super) fn column(&mut self, table: usize, row: Id, name: &Name) -> Value {
        self.column_named(table, name)
            .map(|column| Value::Cell { table, column, row })
            .unwrap_or_else(|| self.unknown())
    }

    fn texts(&self, table: usize, column: usize) -> impl Iterator<Item = &str> {
        let table = &self.bound(table).table;
        (0..table.row_count()).map(move |row| table.text(row, column))
    }

    pub(super) fn natural_item_shape(&self, table: usize, column: usize) -> Shape {
        shape_of_texts(self.texts(table, column).flat_map(|text| text.split(';')))
    }

    pub(super) fn natural_shape(&mut self, table: usize, column: usize) -> Shape {
        if let Some(shape) = self.tables.natural.get(&(table, column)) {
            return shape.clone();
        }
        let item = self.natural_item_shape(table, column);
        let is_list = self.texts(table, column).any(|text| text.contains(';'));
        let shape = if is_list { Shape::List(Arc::new(item)) } else { item };
        self.tables.natural.insert((table, column), shape.clone());
        shape
    }

    /// The cell in a form that can always be read, to show it or to see whether it is blank.
    pub(super) fn cell_as_written(
        &mut self,
        table: usize,
        column: usize,
        row: Id,
        span: Span,
    ) -> (Id, Shape) {
        let is_plain =
            self.texts(table, column).all(|text| text.is_empty() || text.parse::<Number>().is_ok());
        let shape = if is_plain { Shape::Number } else { Shape::Text(Texts::Any) };
        (self.read_cell(table, column, row, &shape, span), shape)
    }

    pub(super) fn cell(&mut self, table: usize, column: usize, row: Id, shape: &Shape, span: Span) -> Id {
        let reads = &mut self.tables.bound[table].reads;
        reads.extend(kind_for(shape).map(|kind| (column, kind)).filter(|read| !reads.contains(read)));
        self.read_cell(table, column, row, shape, span)
    }

    fn read_cell(&mut self, table: usize, column: usize, row: Id, shape: &Shape, span: Span) -> Id {
        let key = (table, column, self.types.describe(shape));
        if !self.tables.columns.contains_key(&key) {
            let BoundTable { name, table, .. } = &self.tables.bound[table];
            let mut field = Field::new(
                format!("{name}[…].{}", trim(&table.heading.names[column])),
                kind_for(shape).unwrap_or(schema::Kind::Text),
            );
            // As in a set, an unticked box is an empty cell.
            field.default = (field.kind == schema::Kind::Bool).then_some(Cell::Bool(false));
            let cells = self.problems.keep(table.read_column(column, &field)).unwrap_or_default();
            let cells: Vec<&Cell> = cells
                .iter()
                .map(|cell| field.default.as_ref().filter(|_| cell.is_empty()).unwrap_or(cell))
                .collect();
            let lanes = encode(&field, &cells, self.graph.model, &mut |text| self.symbols.intern(text));
            self.tables.columns.insert(key.clone(), Shared::new(lanes));
        }
        let cell = self.emit(Kind::Cell(self.tables.columns[&key].clone()), &[row], span);
        if *shape == Shape::Number { self.varied_cell(table, column, row, cell) } else { cell }
    }

    pub(super) fn row(&mut self, name: &Name, keys: &'a [Expr], span: Span) -> Value {
        let keys = keys.iter().map(|key| self.spanned(key)).collect();
        match self.callable(&name.text) {
            Some(Value::Table(table)) => match self.keys(table, keys, span) {
                Some((index, keys)) => {
                    Value::Node(self.graph.emit(Kind::Lookup(index), &keys), Shape::Row(table))
                }
                None => self.unknown(),
            },
            Some(Value::Node(_, Shape::Open(_))) if self.local(&name.text).is_some() => self.unknown(),
            _ => self.complain(
                name.span,
                format!("`{}` is not a table", name.text),
                Some("only a table takes keys in [ ]".into()),
            ),
        }
    }

    pub(super) fn has(&mut self, mut arguments: Arguments, span: Span) -> Value {
        let found = match arguments.remove(0) {
            (Value::Table(table), _) => self.keys(table, arguments, span),
            (Value::Node(_, Shape::Open(_)), _) if !self.scope.locals.is_empty() => None,
            (_, span) => {
                return self.complain(
                    span,
                    "`has` takes a table first",
                    Some("to look in a list, use `in`".into()),
                );
            }
        };
        found
            .map(|(index, keys)| Value::Node(self.graph.emit(Kind::Has(index), &keys), Shape::Bool))
            .unwrap_or_else(|| self.unknown())
    }

    fn keys(&mut self, table: usize, keys: Arguments, span: Span) -> Option<(Shared<Index>, Vec<Id>)> {
        let BoundTable { name, table: data, key_columns, .. } = self.bound(table);
        let (data, columns) = (data.clone(), key_columns.clone());
        if keys.len() != columns.len() {
            let names = joined(columns.iter().map(|column| trim(&data.heading.names[*column])), ", ");
            let message =
                format!("`{name}` takes {}, and is given {}", counted(columns.len(), "key"), keys.len());
            self.complain(span, message, Some(format!("its keys are {names}")));
            return None;
        }
        let (mut ids, mut fields) = (Vec::new(), Vec::new());
        for ((value, span), column) in keys.into_iter().zip(&columns) {
            let (id, shape) = match self.settle(value, span) {
                (id, shape @ (Shape::Number | Shape::Bool | Shape::Text(_))) => (id, shape),
                (id, shape) => {
                    let is_numeric = self.texts(table, *column).all(|text| text.parse::<Number>().is_ok());
                    let natural = shape_of_texts(self.texts(table, *column));
                    let natural = if natural == Shape::Number && !is_numeric {
                        Shape::Text(Texts::Any)
                    } else {
                        natural
                    };
                    (self.coerce(Value::Node(id, shape), &natural, span), natural)
                }
            };
            ids.push(id);
            fields.push(Field::new("key", kind_for(&general(&shape))?));
        }
        self.locate(span, fields[0].kind == schema::Kind::Text);
        let key = (table, joined(fields.iter().map(|field| field.kind.name()), " "));
        if !self.tables.indexes.contains_key(&key) {
            let rows = self
                .problems
                .keep(data.index(&columns, &fields.iter().collect::<Vec<_>>()))
                .unwrap_or_default();
            self.tables.bound[table].key_kinds.push(fields.into_iter().map(|field| field.kind).collect());
            let index = self.index(table, &columns, rows.into_iter().collect());
            self.tables.indexes.insert(key.clone(), Shared::new(index));
        }
        Some((self.tables.indexes[&key].clone(), ids))
    }

    fn index(&mut self, table: usize, columns: &[usize], mut rows: Vec<(Vec<Cell>, usize)>) -> Index {
        const DENSE_KEYS: i64 = 1 << 16;
        let (data, model): (_, Model) = (self.bound(table).table.clone(), self.graph.model);
        // In the file's order, so that symbols get the same numbers in every run.
        rows.sort_by_key(|(_, row)| *row);
        let mut code = |cell: &Cell, text: &str| match cell {
            Cell::Number(number) => model.perceived(number),
            other => other.number().unwrap_or_else(|| self.symbols.intern(text).into()),
        };
        let mut entry = |(key, row): (Vec<Cell>, usize)| {
            (
                key.iter().zip(columns).map(|(cell, column)| code(cell, data.text(row, *column))).collect(),
                row as u32,
            )
        };
        let rows: FxHashMap<Vec<Number>, u32> = rows.into_iter().map(&mut entry).collect();
        let small = |(key, row): (&Vec<Number>, &u32)| {
            Some((
                key[0].to_i64().filter(|code| key.len() == 1 && (0..DENSE_KEYS).contains(code))? as usize,
                *row,
            ))
        };
        let dense = rows.iter().map(small).collect::<Option<Vec<_>>>().map(|entries| {
            let mut dense = vec![None; entries.iter().map(|(code, _)| code + 1).max().unwrap_or(0)];
            entries.into_iter().for_each(|(code, row)| dense[code] = Some(row));
            dense
        });
        Index { table, rows, dense }
    }
}
