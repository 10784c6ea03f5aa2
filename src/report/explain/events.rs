//! One event of a formula's run, in words.

use engine::base::wording::joined;
use engine::formula::{EventKind, Program};
use engine::schema::Cell;

/// A branch gets no sentence, since the lines around it show which way it went.
pub fn sentence(program: &Program, event: &EventKind) -> Option<String> {
    Some(match event {
        EventKind::Step { name, value: Err(cause) } => format!("{name} has no answer: {cause}"),
        EventKind::Step { name, value } => format!("{name} = {}", value_text(value)),
        EventKind::Call { name, arguments, replaces, value } => {
            let arguments = arguments.iter().map(|(parameter, argument)| {
                if *replaces {
                    format!("{parameter} = {}", value_text(argument))
                } else {
                    value_text(argument)
                }
            });
            format!("{name}({}) = {}", joined(arguments, ", "), value_text(value))
        }
        EventKind::Rounding { name, before, after } => {
            format!("{name}: {} -> {}", value_text(before), value_text(after))
        }
        EventKind::Row { table, row } => {
            let cells =
                row_cells(program, *table, *row).into_iter().map(|(name, cell)| format!("{name} {cell}"));
            format!("row {}: {}", program.tree.tables[*table].row_name(*row), joined(cells, ", "))
        }
        EventKind::Draw { span, value } => {
            format!("{} drew {}", program.formula().snippet(*span), value_text(value))
        }
        EventKind::Branch(_) => return None,
    })
}

fn value_text(value: &Result<Cell, String>) -> String {
    value.as_ref().map_or("no answer".to_owned(), cell_text)
}

/// A record shows the names of its fields: `{kind = Light, power = 10}`.
pub fn cell_text(cell: &Cell) -> String {
    let Cell::Record(fields) = cell else {
        return cell.brief();
    };
    let fields = fields.iter().map(|(name, value)| format!("{name} = {}", cell_text(value)));
    format!("{{{}}}", joined(fields, ", "))
}

/// The cells of a row of one of the formula's tables, without its keys or its unnamed columns.
pub fn row_cells(program: &Program, table: usize, row: usize) -> Vec<(String, Cell)> {
    let bound = &program.tree.tables[table];
    let mut cells = Vec::new();
    for (column, name) in bound.table.header.names.iter().enumerate() {
        let name = name.trim();
        if !bound.key_columns.contains(&column) && !name.is_empty() {
            cells.push((name.to_owned(), Cell::Text(bound.table.text(row, column).into())));
        }
    }
    cells
}
