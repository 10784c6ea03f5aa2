//! Lowering of tables: their keys as indexes, and their columns as constants.

use super::lowering::{Keyed, Lowering};
use crate::formula::checked::Node;
use crate::formula::ir::{Id, Kind, Shared};
use crate::formula::lanes::encode;
use crate::formula::lanes::lists::Index;
use crate::formula::lanes::lists::Side;
use crate::formula::syntax::Span;
use crate::formula::types::Type;
use crate::schema::{Cell, Field};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Lowering<'_> {
    pub(super) fn read(&mut self, node: &Node) -> Id {
        let row = self.register(&node.operands[0]);
        let Type::Cell { table, column } = node.operands[0].ty else { unreachable!("only a cell is read") };
        let cell = self.cell(table, column, row, &node.ty, node.span);
        if node.ty == Type::Number { self.with_cell_knobs(table, column, row, cell) } else { cell }
    }

    pub(super) fn cell(&mut self, table: usize, column: usize, row: Id, ty: &Type, span: Span) -> Id {
        let cells = self.columns.entry((table, column, ty.clone())).or_insert_with(|| {
            let bound = &self.tree.tables[table];
            let cells = self.problems.keep(bound.read(column, ty)).unwrap_or_default();
            let (field, cells): (_, Vec<&Cell>) = (bound.field(column, ty), cells.iter().collect());
            Shared::new(encode(&field, &cells, self.graph.model, &mut |text| self.symbols.intern(text)))
        });
        let kind = Kind::Cell(cells.clone());
        self.emit(kind, &[row], span)
    }

    pub(super) fn look_up(&mut self, node: &Node, table: usize, kind: fn(Shared<Index>) -> Kind) -> Id {
        let keys = self.operands(node);
        let key = (table, node.operands.iter().map(|key| key.ty.clone()).collect::<Vec<_>>());
        if !self.indexes.contains_key(&key) {
            let index = self.index(table, &key.1);
            self.indexes.insert(key.clone(), index);
        }
        let (index, known_texts) = self.indexes[&key].clone();
        self.locate_search(node.span, known_texts);
        self.graph.emit(kind(index), &keys)
    }

    pub(super) fn nearest_row(&mut self, node: &Node, table: usize, side: Side) -> Id {
        let sought = self.operands(node);
        let index = self.nearest_indexes.entry((table, side)).or_insert_with(|| {
            let keys = self.tree.tables[table].rising_keys().unwrap_or_default();
            Shared::new(Index::of_nearest(
                table,
                keys.iter().map(|key| self.graph.model.perceived(key)).collect(),
                side,
            ))
        });
        let kind = Kind::Lookup(index.clone());
        self.emit(kind, &sought, node.span)
    }

    fn index(&mut self, table: usize, types: &[Type]) -> Keyed {
        let bound = &self.tree.tables[table];
        let keys = || bound.key_columns.iter().copied().zip(types);
        let fields: Vec<Field> = keys().map(|(column, ty)| bound.field(column, ty)).collect();
        let rows = bound.table.index(&bound.key_columns, &fields.iter().collect::<Vec<_>>());
        let mut rows: Vec<(Vec<Cell>, usize)> =
            self.problems.keep(rows).unwrap_or_default().into_iter().collect();
        // In the file's order, so that symbols come in the same order in every run.
        rows.sort_by_key(|(_, row)| *row);
        let mut code = |cell: &Cell, text: &str| match cell {
            Cell::Number(number) => self.graph.model.perceived(number),
            other => other.number().unwrap_or_else(|| self.symbols.intern(text).into()),
        };
        let mut coded = FxHashMap::default();
        for (cells, row) in rows {
            let texts = bound.key_columns.iter().map(|column| bound.table.text(row, *column));
            coded.insert(cells.iter().zip(texts).map(|(cell, text)| code(cell, text)).collect(), row as u32);
        }
        let texts = |(column, ty): (usize, &Type)| {
            let distinct =
                || bound.texts(column).collect::<IndexSet<_>>().into_iter().map(Arc::from).collect();
            matches!(ty, Type::Text(_)).then(distinct)
        };
        (Shared::new(Index::new(table, coded)), keys().map(texts).collect())
    }
}
