//! A formula's tables as JavaScript. A column is written once for each type that it is read as.

use super::literals::{identifier, literal, text};
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::{BoundTable, Checked, Node, NodeKind, Type};
use indexmap::IndexSet;

/// What the runtime calls a column that is read as this type.
pub(super) fn view_name(bound: &BoundTable, column: usize, ty: &Type) -> String {
    match bound.column_name(column) {
        name if *ty == bound.type_as_written(column) => name.to_owned(),
        name => format!("{name} as {}", ty.describe()),
    }
}

/// For each table, the columns that these nodes read, each with its type.
fn views(tree: &Checked, nodes: &[&Node]) -> Vec<IndexSet<(usize, Type)>> {
    let as_written = |table: usize, column: usize| (column, tree.tables[table].type_as_written(column));
    let keys = |(table, bound): (usize, &BoundTable)| {
        bound.key_columns.iter().map(|key| as_written(table, *key)).collect()
    };
    let mut views: Vec<IndexSet<(usize, Type)>> = tree.tables.iter().enumerate().map(keys).collect();
    for node in nodes {
        match (&node.kind, &node.ty, node.operands.first().map(|first| &first.ty)) {
            (NodeKind::Row(table) | NodeKind::Has(table) | NodeKind::NearestRow(table, _), ..) => {
                let columns = tree.tables[*table].key_columns.iter().copied();
                views[*table].extend(columns.zip(node.operands.iter().map(|key| key.ty.clone())));
            }
            (NodeKind::Cell, &Type::Cell { table, column }, _) => {
                _ = views[table].insert(as_written(table, column))
            }
            (NodeKind::Read, ty, Some(&Type::Cell { table, column })) => {
                _ = views[table].insert((column, ty.clone()))
            }
            _ => {}
        }
    }
    views
}

/// A statement for each table.
pub(super) fn table_statements(tree: &Checked, nodes: &[&Node]) -> Result<String, Problems> {
    let mut code = String::new();
    for (bound, views) in tree.tables.iter().zip(views(tree, nodes)) {
        let columns =
            views.iter().map(|(column, ty)| bound.read(*column, ty)).collect::<Result<Vec<_>, _>>()?;
        let titles = joined(views.iter().map(|(column, ty)| text(&view_name(bound, *column, ty))), ", ");
        let (name, keys) = (&bound.name, bound.key_columns.len());
        code += &format!("  const {} = $.table({}, [{titles}], {keys}, [\n", identifier(name), text(name));
        for row in 0..bound.table.row_count() {
            code += &format!("    [{}],\n", joined(columns.iter().map(|cells| literal(&cells[row])), ", "));
        }
        code += "  ]);\n";
    }
    Ok(code)
}
