//! Writes a formula's tables, each with its keys and the columns that the formula reads.

use super::literals::{cell_literal, identifier, string};
use crate::typed_column::TypedColumn;
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::{BoundTable, Checked, Node, NodeKind, Type};
use indexmap::IndexSet;

/// The string by which the runtime knows a column: its name, and its type if that is not the one it appears to have.
pub(super) fn column_key(table: &BoundTable, column: &TypedColumn) -> String {
    let name = table.column_name(column.index);
    if column.is_as_written(table) {
        string(name)
    } else {
        string(&format!("{name} as {}", column.ty.describe()))
    }
}

/// The columns that are compared with these keys, to find a row.
pub(super) fn searched_columns(table: &BoundTable, keys: &[Node]) -> Vec<TypedColumn> {
    table.key_columns.iter().zip(keys).map(|(column, key)| TypedColumn::new(*column, &key.ty)).collect()
}

/// For each table, its key columns as written, and then the columns that these nodes read.
fn columns_needed(tree: &Checked, nodes: &[&Node]) -> Vec<IndexSet<TypedColumn>> {
    let mut needed: Vec<IndexSet<TypedColumn>> = Vec::new();
    for table in &tree.tables {
        needed.push(table.key_columns.iter().map(|key| TypedColumn::as_written(table, *key)).collect());
    }
    for node in nodes {
        match node.kind {
            NodeKind::Row(table) | NodeKind::Has(table) | NodeKind::NearestRow(table, _) => {
                needed[table].extend(searched_columns(&tree.tables[table], &node.operands));
            }
            NodeKind::Cell if let Type::Cell { table, column } = node.ty => {
                needed[table].insert(TypedColumn::as_written(&tree.tables[table], column));
            }
            NodeKind::Read if let Type::Cell { table, column } = node.operands[0].ty => {
                needed[table].insert(TypedColumn::new(column, &node.ty));
            }
            _ => {}
        }
    }
    needed
}

/// A statement for each table. `nodes` are all those that the results need.
pub(super) fn table_statements(tree: &Checked, nodes: &[&Node]) -> Result<String, Problems> {
    let tables = tree.tables.iter().zip(columns_needed(tree, nodes));
    tables.map(|(table, columns)| table_statement(table, &columns)).collect()
}

fn table_statement(table: &BoundTable, columns: &IndexSet<TypedColumn>) -> Result<String, Problems> {
    let cells_by_column =
        columns.iter().map(|column| table.read(column.index, &column.ty)).collect::<Result<Vec<_>, _>>()?;
    let mut rows = String::new();
    for row in 0..table.table.row_count() {
        let cells = cells_by_column.iter().map(|cells| cell_literal(&cells[row]));
        rows += &format!("    [{}],\n", joined(cells, ", "));
    }
    let constant = identifier(&table.name);
    let name = string(&table.name);
    let titles = joined(columns.iter().map(|column| column_key(table, column)), ", ");
    let key_count = table.key_columns.len();
    Ok(format!("  const {constant} = $.table({name}, [{titles}], {key_count}, [\n{rows}  ]);\n"))
}
