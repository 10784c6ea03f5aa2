//! Checking the use of tables.

use super::checker::Checker;
use crate::base::wording::{counted, joined};
use crate::formula::bound_table::BoundTable;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Expr, Name, Span};
use crate::formula::types::Type;
use crate::schema::{Field, Kind};
use crate::tables::Table;

impl Checker<'_> {
    pub(super) fn table(&mut self, name: &Name, keys: &[Name]) -> Node {
        let table = self.formula.tables[&name.text].clone();
        let key_columns = keys.iter().map(|key| self.column(&table, key).unwrap_or(0)).collect();
        self.tables.push(BoundTable::new(name.text.clone(), table, key_columns));
        Node::leaf(NodeKind::Table, Type::Table(self.tables.len() - 1), name.span)
    }

    fn column(&mut self, table: &Table, name: &Name) -> Option<usize> {
        let found = table.column_for(&Field::new(&name.text, Kind::Text));
        found.map_err(|problem| self.complain(name.span, problem.0.message, problem.0.help)).ok()
    }

    pub(super) fn cell(&mut self, table: usize, row: Node, name: &Name) -> Node {
        match self.column(&self.tables[table].table.clone(), name) {
            Some(column) => row.within(NodeKind::Cell, Type::Cell { table, column }),
            None => self.invalid(name.span),
        }
    }

    pub(super) fn row(&mut self, name: &Name, keys: &[Expr], span: Span) -> Node {
        let (keys, table) = (self.all(keys), self.name(name));
        match table.ty {
            Type::Table(table) => {
                self.with_keys(table, keys, Node::leaf(NodeKind::Row(table), Type::Row(table), span))
            }
            _ if self.may_be_anything(&table) => self.invalid(span),
            _ => {
                let help = Some("only a table takes keys in [ ]".into());
                self.complain(name.span, format!("`{}` is not a table", name.text), help)
            }
        }
    }

    pub(super) fn has(&mut self, table: Node, keys: Vec<Node>, span: Span) -> Node {
        match table.ty {
            Type::Table(table) => {
                self.with_keys(table, keys, Node::leaf(NodeKind::Has(table), Type::Bool, span))
            }
            _ if self.may_be_anything(&table) => self.invalid(span),
            _ => self.complain(
                table.span,
                "`has` takes a table first",
                Some("to look in a list, use `in`".into()),
            ),
        }
    }

    fn with_keys(&mut self, table: usize, keys: Vec<Node>, mut lookup: Node) -> Node {
        let bound = &self.tables[table];
        let columns = bound.key_columns.clone();
        if keys.len() != columns.len() {
            let message = format!(
                "`{}` takes {}, and is given {}",
                bound.name,
                counted(columns.len(), "key"),
                keys.len()
            );
            let names = joined(columns.iter().map(|column| bound.column_name(*column)), ", ");
            return self.complain(lookup.span, message, Some(format!("its keys are {names}")));
        }
        for (key, column) in keys.into_iter().zip(columns) {
            let key = self.plain(key);
            lookup.operands.push(match key.ty {
                Type::Number | Type::Bool | Type::Text(_) => key,
                _ => self.convert(key, &self.tables[table].key_type(column)),
            });
        }
        lookup
    }
}
