//! Checks tables, and the lookups of their rows and cells.

use super::checker::{Bindings, Checker};
use crate::base::problem::Problem;
use crate::base::wording::{counted, joined};
use crate::formula::bound_table::{BoundTable, GridColumn};
use crate::formula::checked::{Cases, Node, NodeKind};
use crate::formula::syntax::{Comparison, Name, Span};
use crate::formula::types::Type;
use crate::schema::{Field, FieldKind};
use crate::tables::Table;

/// A node that reads this column of the row as the type `ty`.
pub(super) fn read_cell(row: Node, table: usize, column: usize, ty: Type) -> Node {
    row.wrapped_in(NodeKind::Cell, Type::Cell { table, column }).wrapped_in(NodeKind::Read, ty)
}

fn find_column(table: &Table, name: &Name) -> Result<usize, Problem> {
    table.column_for(&Field::new(&name.text, FieldKind::Text))
}

impl Checker<'_> {
    /// The definition of a table.
    pub(super) fn table(&mut self, name: &Name, keys: &[Name]) -> Node {
        let table = self.formula.tables[&name.text].clone();
        let key_columns = match keys {
            // A chart's first heading may be blank, or read like `attacker / defender`. Any name will then do for it.
            [key] if table.has_grid_corner() && find_column(&table, key).is_err() => vec![0],
            _ => keys.iter().map(|key| self.require_column(&table, key).unwrap_or(0)).collect(),
        };
        self.tables.push(BoundTable::new(name.text.clone(), table, key_columns));
        Node::leaf(NodeKind::Table, Type::Table(self.tables.len() - 1), name.span)
    }

    /// If the table has no such column, this reports it where the formula names the column.
    fn require_column(&mut self, table: &Table, name: &Name) -> Option<usize> {
        match find_column(table, name) {
            Ok(column) => Some(column),
            Err(Problem(details)) => {
                self.report_with_any_help(name.span, details.message, details.help);
                None
            }
        }
    }

    /// `row.name`
    pub(super) fn cell(&mut self, table: usize, row: Node, name: &Name) -> Node {
        match self.require_column(&self.tables[table].table.clone(), name) {
            Some(column) => row.wrapped_in(NodeKind::Cell, Type::Cell { table, column }),
            None => self.invalid(name.span),
        }
    }

    /// `table.name`
    pub(super) fn whole_column(&mut self, table: usize, name: &Name) -> Node {
        match self.require_column(&self.tables[table].table.clone(), name) {
            Some(column) => Node::leaf(NodeKind::Table, Type::Column { table, column }, name.span),
            None => self.invalid(name.span),
        }
    }

    /// `table[keys]`
    pub(super) fn row(&mut self, table: usize, keys: Vec<Node>, span: Span) -> Node {
        self.with_keys(table, keys, Node::leaf(NodeKind::Row(table), Type::Row(table), span))
    }

    /// `row[heading]`. Unless the heading is a written text, this becomes a match with a case for each column.
    pub(super) fn cell_by_heading(&mut self, table: usize, row: Node, heading: Node, span: Span) -> Node {
        if let NodeKind::Text(text) = &heading.kind {
            return self.cell(table, row, &Name { text: text.clone(), span: heading.span });
        }
        let heading = self.expect_data(heading);
        let heading_type = match heading.ty {
            Type::Number => Type::Number,
            Type::Open(_) => self.tables[table].default_heading_type(),
            _ => Type::TEXT,
        };
        let heading = self.convert(heading, &heading_type);
        let Some(grid) = self.problems.ok_or_record(self.tables[table].grid(&heading_type)) else {
            return self.invalid(span);
        };
        let mut bindings = Bindings::default();
        let row = self.share(row, &mut bindings);
        let heading = self.share(heading, &mut bindings);
        let mut operands = vec![heading.clone()];
        for GridColumn { index, heading: column_heading } in grid.columns {
            let literal = match column_heading.number() {
                Some(number) => NodeKind::Number(number),
                None => NodeKind::Text(column_heading.to_string()),
            };
            let compared = vec![heading.clone(), Node::leaf(literal, heading_type.clone(), span)];
            operands.push(Node::new(NodeKind::Compare(Comparison::Equal), compared, Type::Bool, span));
            operands.push(read_cell(row.clone(), table, index, grid.cell_type.clone()));
        }
        bindings.around(Node::new(NodeKind::Match(Cases::Columns), operands, grid.cell_type, span))
    }

    /// `has(table, keys)`
    pub(super) fn has(&mut self, table: Node, keys: Vec<Node>, span: Span) -> Node {
        match table.ty {
            Type::Table(table) => {
                self.with_keys(table, keys, Node::leaf(NodeKind::Has(table), Type::Bool, span))
            }
            _ if self.may_be_anything(&table) => self.invalid(span),
            _ => self.report_with_help(
                table.span,
                "the first argument of `has` must be a table",
                "to look in a list, use `in`",
            ),
        }
    }

    /// Checks the keys against the table's key columns, and makes them the operands of `lookup`.
    fn with_keys(&mut self, table: usize, keys: Vec<Node>, mut lookup: Node) -> Node {
        let key_columns = self.tables[table].key_columns.clone();
        if keys.len() != key_columns.len() {
            return self.wrong_key_count(table, keys.len(), lookup.span);
        }
        for (key, column) in keys.into_iter().zip(key_columns) {
            let key = self.expect_data(key);
            lookup.operands.push(match key.ty {
                Type::Number | Type::Bool | Type::Text(_) => key,
                _ => self.convert(key, &self.tables[table].default_key_type(column)),
            });
        }
        lookup
    }

    fn wrong_key_count(&mut self, table: usize, given: usize, span: Span) -> Node {
        let table = &self.tables[table];
        let takes = counted(table.key_columns.len(), "key");
        let message = format!("`{}` takes {takes}, but is given {given}", table.name);
        let names = joined(table.key_columns.iter().map(|column| table.column_name(*column)), ", ");
        let help = if names.is_empty() { None } else { Some(format!("its keys are {names}")) };
        self.report_with_any_help(span, message, help)
    }
}
