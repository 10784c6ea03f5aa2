//! Checking the use of tables.

use super::checker::Bindings;
use super::checker::Checker;
use crate::base::wording::{counted, joined};
use crate::formula::bound_table::BoundTable;
use crate::formula::checked::Cases;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::Comparison;
use crate::formula::syntax::{Name, Span};
use crate::formula::types::Type;
use crate::schema::{Field, Kind};
use crate::tables::Table;

impl Checker<'_> {
    pub(super) fn table(&mut self, name: &Name, keys: &[Name]) -> Node {
        let table = self.formula.tables[&name.text].clone();
        let key_columns = match keys {
            [key]
                if table.has_bare_corner()
                    && table.column_for(&Field::new(&key.text, Kind::Text)).is_err() =>
            {
                vec![0]
            }
            _ => keys.iter().map(|key| self.column(&table, key).unwrap_or(0)).collect(),
        };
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

    pub(super) fn whole_column(&mut self, table: usize, name: &Name) -> Node {
        match self.column(&self.tables[table].table.clone(), name) {
            Some(column) => Node::leaf(NodeKind::Table, Type::Column { table, column }, name.span),
            None => self.invalid(name.span),
        }
    }

    pub(super) fn row(&mut self, table: usize, keys: Vec<Node>, span: Span) -> Node {
        self.with_keys(table, keys, Node::leaf(NodeKind::Row(table), Type::Row(table), span))
    }

    /// `row[heading]`: a match of the heading against those of the grid's columns.
    pub(super) fn in_grid(&mut self, table: usize, row: Node, heading: Node, span: Span) -> Node {
        if let NodeKind::Text(text) = &heading.kind {
            return self.cell(table, row, &Name { text: text.clone(), span: heading.span });
        }
        let (heading, mut bindings) = (self.plain(heading), Bindings::default());
        let heading_type = match heading.ty {
            Type::Number => Type::Number,
            Type::Open(_) => self.tables[table].heading_type(),
            _ => Type::TEXT,
        };
        let heading = self.convert(heading, &heading_type);
        let Some(grid) = self.problems.keep(self.tables[table].grid(&heading_type)) else {
            return self.invalid(span);
        };
        let [row, heading] = [row, heading].map(|node| self.share(node, &mut bindings));
        let mut operands = vec![heading.clone()];
        for (column, own) in grid.columns {
            let kind = own.number().map_or_else(|| NodeKind::Text(own.to_string()), NodeKind::Number);
            let pair = vec![heading.clone(), Node::leaf(kind, heading_type.clone(), span)];
            operands.push(Node::new(NodeKind::Compare(Comparison::Equal), pair, Type::Bool, span));
            operands.push(
                row.clone()
                    .within(NodeKind::Cell, Type::Cell { table, column })
                    .within(NodeKind::Read, grid.cell_type.clone()),
            );
        }
        bindings.around(Node::new(NodeKind::Match(Cases::Columns), operands, grid.cell_type, span))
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
            return self.complain(
                lookup.span,
                message,
                (!names.is_empty()).then(|| format!("its keys are {names}")),
            );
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
