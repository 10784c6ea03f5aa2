//! Compiles tables. Their keys become indexes, and their columns become constants.

use super::compiler::{Compiler, KeyIndex};
use crate::formula::bound_table::BoundTable;
use crate::formula::checked::Node;
use crate::formula::ir::{ByAddress, KnownTexts, OpId, OpKind, Origin};
use crate::formula::lanes::{Side, TableIndex, encode};
use crate::formula::syntax::Span;
use crate::formula::types::Type;
use crate::number::Number;
use crate::schema::{Cell, Field};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Compiler<'_> {
    pub(super) fn read(&mut self, node: &Node) -> OpId {
        let row = self.register(&node.operands[0]);
        let Type::Cell { table, column } = node.operands[0].ty else { unreachable!("only a cell is read") };
        let cell = self.cell(table, column, row, &node.ty, node.span);
        if node.ty == Type::Number { self.with_cell_knobs(table, column, row, cell) } else { cell }
    }

    /// The cell of this column in the register's row, read as the type `ty`.
    pub(super) fn cell(&mut self, table: usize, column: usize, row: OpId, ty: &Type, span: Span) -> OpId {
        let lanes = self.columns.entry((table, column, ty.clone())).or_insert_with(|| {
            let table = &self.tree.tables[table];
            let cells = self.problems.ok_or_record(table.read(column, ty)).unwrap_or_default();
            let cells: Vec<&Cell> = cells.iter().collect();
            ByAddress::new(encode(&table.field(column, ty), &cells, self.graph.model, &mut self.symbols))
        });
        let kind = OpKind::Cell(lanes.clone());
        self.emit(kind, &[row], span)
    }

    /// `kind` is `OpKind::Lookup` or `OpKind::Has`.
    pub(super) fn look_up(
        &mut self,
        node: &Node,
        table: usize,
        kind: fn(ByAddress<TableIndex>) -> OpKind,
    ) -> OpId {
        let keys = self.operands(node);
        let key_types = node.operands.iter().map(|key| key.ty.clone()).collect();
        let KeyIndex { index, known_texts } = self.key_index(table, key_types);
        self.set_origin(Origin { known_texts, ..self.origin_at(node.span) });
        self.graph.emit(kind(index), &keys)
    }

    pub(super) fn nearest_row(&mut self, node: &Node, table: usize, side: Side) -> OpId {
        let sought = self.operands(node);
        let index = self.nearest_indexes.entry((table, side)).or_insert_with(|| {
            // The checker has made sure that the keys rise.
            let keys = self.tree.tables[table].rising_keys().unwrap_or_default();
            let keys = keys.iter().map(|key| self.graph.model.as_stored(key)).collect();
            ByAddress::new(TableIndex::by_nearest_key(table, keys, side))
        });
        let kind = OpKind::Lookup(index.clone());
        self.emit(kind, &sought, node.span)
    }

    fn key_index(&mut self, table: usize, key_types: Vec<Type>) -> KeyIndex {
        if let Some(index) = self.key_indexes.get(&(table, key_types.clone())) {
            return index.clone();
        }
        let bound_table = &self.tree.tables[table];
        let index = KeyIndex {
            index: ByAddress::new(TableIndex::by_keys(table, self.rows_by_keys(bound_table, &key_types))),
            known_texts: texts_of_keys(bound_table, &key_types),
        };
        self.key_indexes.insert((table, key_types), index.clone());
        index
    }

    /// Each row of the table, by its keys as registers hold them.
    fn rows_by_keys(&mut self, table: &BoundTable, key_types: &[Type]) -> FxHashMap<Vec<Number>, u32> {
        let key_columns = &table.key_columns;
        let fields: Vec<Field> =
            key_columns.iter().zip(key_types).map(|(column, ty)| table.field(*column, ty)).collect();
        let rows = table.table.index(key_columns, &fields.iter().collect::<Vec<_>>());
        let mut rows: Vec<(Vec<Cell>, usize)> =
            self.problems.ok_or_record(rows).unwrap_or_default().into_iter().collect();
        // The rows are put in the file's order, so that their texts become symbols in the same order in every run.
        rows.sort_by_key(|(_, row)| *row);

        let mut rows_by_keys = FxHashMap::default();
        for (cells, row) in rows {
            let mut keys = Vec::new();
            for (cell, column) in cells.iter().zip(key_columns) {
                keys.push(self.key_as_number(cell, table.table.text(row, *column)));
            }
            rows_by_keys.insert(keys, row as u32);
        }
        rows_by_keys
    }

    fn key_as_number(&mut self, key: &Cell, written: &str) -> Number {
        match key {
            Cell::Number(number) => self.graph.model.as_stored(number),
            _ => key.number().unwrap_or_else(|| self.symbols.intern(written).into()),
        }
    }
}

/// For each key that is a text, the different texts that its column has.
fn texts_of_keys(table: &BoundTable, key_types: &[Type]) -> KnownTexts {
    let texts_of = |(column, ty): (&usize, &Type)| {
        let Type::Text(_) = ty else { return None };
        let distinct: IndexSet<&str> = table.texts(*column).collect();
        Some(distinct.into_iter().map(Arc::from).collect())
    };
    table.key_columns.iter().zip(key_types).map(texts_of).collect()
}
