//! A formula's tables. A column is written once for each type that it is read as.

use super::language::{TableCode, call};
use super::writer::{Writer, Written};
use crate::source::view_name;
use engine::base::problem::Problems;
use engine::formula::{Node, Side, Type};
use engine::schema::Cell;

impl Writer<'_, '_> {
    fn view(&mut self, table: usize, column: usize, ty: &Type) -> String {
        self.views[table].insert((column, ty.clone()));
        view_name(&self.tree.tables[table], column, ty)
    }

    /// With `row` or `has`.
    pub fn look_up(&mut self, helper: &str, table: usize, node: &Node) -> Written {
        let mut keys = Vec::new();
        for (column, key) in self.tree.tables[table].key_columns.iter().zip(&node.operands) {
            keys.push((self.view(table, *column, &key.ty), self.value(key)?));
        }
        Ok(call(helper, &[self.language.table(&self.table_names[table]), self.language.mapping(&keys)]))
    }

    pub fn nearest_row(&mut self, table: usize, side: Side, node: &Node) -> Written {
        let column = self.view(table, self.tree.tables[table].key_columns[0], &Type::Number);
        let arguments = [
            self.language.table(&self.table_names[table]),
            self.context.label(&column),
            self.value(&node.operands[0])?,
        ];
        Ok(call(if side == Side::Below { "row_below" } else { "row_above" }, &arguments))
    }

    /// A cell that is not read yet stands for its row.
    pub fn read(&mut self, node: &Node) -> Written {
        let Type::Cell { table, column } = node.operands[0].ty else { unreachable!("only a cell is read") };
        let (row, name) = (self.expr(&node.operands[0])?, self.view(table, column, &node.ty));
        let may_be_blank = matches!(node.ty, Type::Number | Type::Text(_))
            && self.tree.tables[table].texts(column).any(str::is_empty);
        let cell = self.language.field(&row, &name);
        Ok(if may_be_blank { call("needed", &[cell]) } else { cell })
    }

    /// Once everything that reads them has been written.
    pub fn tables(&mut self) -> Result<Vec<TableCode>, Problems> {
        let mut tables = Vec::new();
        for ((bound, views), name) in self.tree.tables.iter().zip(&self.views).zip(&self.table_names) {
            let cells =
                views.iter().map(|(column, ty)| bound.read(*column, ty)).collect::<Result<Vec<_>, _>>()?;
            let column = |((column, ty), cells): (&(usize, Type), &Vec<Cell>)| {
                (view_name(bound, *column, ty), ty.clone(), cells.contains(&Cell::Blank))
            };
            let columns: Vec<_> = views.iter().zip(&cells).map(column).collect();
            let row = |row: usize| {
                let members: Vec<_> = columns
                    .iter()
                    .zip(&cells)
                    .map(|((name, ..), cells)| (name.clone(), self.context.cell(&cells[row])))
                    .collect();
                self.language.mapping(&members)
            };
            let rows = (0..if views.is_empty() { 0 } else { bound.table.row_count() }).map(row).collect();
            tables.push(TableCode { name: name.clone(), columns, rows });
        }
        Ok(tables)
    }
}
