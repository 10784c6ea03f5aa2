//! Writes the code that reads a formula's tables, and then the tables, with only the columns that it reads.

use super::parts::{TableCode, TypedField};
use super::snippet::{Code, call};
use super::writer::Writer;
use crate::typed_column::TypedColumn;
use engine::base::problem::{Problem, Problems};
use engine::formula::{Node, Side, Type};
use engine::schema::Cell;

impl Writer<'_, '_> {
    /// Notes that the export needs this column, and returns its name there.
    fn use_column(&mut self, table: usize, column: TypedColumn) -> String {
        let title = column.title(&self.tree.tables[table]);
        self.columns_read[table].insert(column);
        title
    }

    fn table_reference(&self, table: usize) -> Code {
        self.language.table(&self.table_names[table])
    }

    fn call_with_keys(&mut self, helper: &str, table: usize, keys: &[Node]) -> Result<Code, Problem> {
        let mut members = Vec::new();
        for (column, key) in self.tree.tables[table].key_columns.iter().zip(keys) {
            let title = self.use_column(table, TypedColumn::new(*column, &key.ty));
            members.push((title, self.value(key)?));
        }
        Ok(call(helper, &[self.table_reference(table), self.language.mapping(&members)]))
    }

    pub fn row(&mut self, table: usize, keys: &[Node]) -> Result<Code, Problem> {
        self.call_with_keys("row", table, keys)
    }

    /// `has` is false for a blank key.
    pub fn has_row(&mut self, table: usize, node: &Node) -> Result<Code, Problem> {
        let has = self.call_with_keys("has", table, &node.operands)?;
        if self.laziness.may_fail(node) {
            return Ok(call("unless_blank", &[self.language.delayed(&has)]));
        }
        Ok(has)
    }

    pub fn nearest_row(&mut self, table: usize, side: Side, number: &Node) -> Result<Code, Problem> {
        let key_column = self.tree.tables[table].key_columns[0];
        let title = self.use_column(table, TypedColumn::new(key_column, &Type::Number));
        let helper = if side == Side::Below { "row_below" } else { "row_above" };
        Ok(call(helper, &[self.table_reference(table), self.language.string(&title), self.value(number)?]))
    }

    /// Until a cell is read, its code is that of its whole row. Its type says which column is meant.
    pub fn read_cell(&mut self, cell: &Node, read_as: &Type) -> Result<Code, Problem> {
        let Type::Cell { table, column } = cell.ty else { unreachable!("only a cell is read") };
        let row = self.expression(cell)?;
        let title = self.use_column(table, TypedColumn::new(column, read_as));
        let value = self.language.field(&row, &title);
        let may_be_blank = matches!(read_as, Type::Number | Type::Text(_))
            && self.tree.tables[table].texts(column).any(str::is_empty);
        Ok(if may_be_blank { call("needed", &[value]) } else { value })
    }

    /// This must come after everything that reads the tables has been written.
    pub fn tables(&mut self) -> Result<Vec<TableCode>, Problems> {
        (0..self.tree.tables.len()).map(|table| self.table(table)).collect()
    }

    fn table(&mut self, table: usize) -> Result<TableCode, Problems> {
        let bound = &self.tree.tables[table];
        let mut columns = Vec::new();
        let mut cells_by_column = Vec::new();
        for column in &self.columns_read[table] {
            let cells = bound.read(column.index, &column.ty)?;
            let may_be_blank = cells.contains(&Cell::Blank);
            columns.push(TypedField { name: column.title(bound), ty: column.ty.clone(), may_be_blank });
            cells_by_column.push(cells);
        }
        let row_count = if columns.is_empty() { 0 } else { bound.table.row_count() };
        let mut rows = Vec::new();
        for row in 0..row_count {
            let mut members = Vec::new();
            for (column, cells) in columns.iter().zip(&cells_by_column) {
                members.push((column.name.clone(), self.context.cell(&cells[row])));
            }
            rows.push(self.language.mapping(&members));
        }
        Ok(TableCode { name: self.table_names[table].clone(), columns, rows })
    }
}
