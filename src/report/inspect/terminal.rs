//! What `inspect` prints for people.

use super::init_command;
use crate::formats::table::{Column, Table};
use crate::formats::terminal::{BOLD, DIM, PLAIN, Screen, cut_to_width};
use engine::base::wording::{counted, joined, shell_word};
use readings::GuessedColumn;
use readings::inspect::{InspectedLine, InspectedTable, Inspection};
use std::io;

const EXAMPLES_WIDTH: usize = 28;

pub fn table(screen: &mut Screen, file: &str, found: &Inspection) -> io::Result<()> {
    if found.lines.is_empty() {
        screen.say(&format!("{file} has {}.", counted(found.tables.len(), "table")))?;
    } else {
        screen.say(&format!("{file} is a log. These are its commonest lines that hold numbers."))?;
    }
    for table in &found.tables {
        show_table(screen, table)?;
    }
    for line in &found.lines {
        show_line(screen, line)?;
    }

    screen.gap()?;
    let Some(reading) = &found.next else {
        return screen.say("No column has both numbers and a heading that no other column has. Use --range to look at a part of the file, or name a column of yes and no after `theorycheck init FILE --outputs`.");
    };
    if reading.flags.decimal.is_some() {
        screen.say("Some numbers read two ways, as 1,234 and 1.234 do. Check that --decimal gives the mark that comes before the decimals.")?;
    }
    screen.say(if !found.lines.is_empty() {
        "You may rename the parts in braces. After --outputs, name the one that your formula should predict. \
         To start a project from the commonest line, run:"
    } else if found.tables.len() > 1 {
        "Use the flags of the table that you want. After --outputs, name what your formula should predict. \
         To start a project from the largest table, and any that have the same columns, run:"
    } else {
        "After --outputs, name what your formula should predict. To start a project, run:"
    })?;
    screen.line(PLAIN, &format!("  {}", init_command(file, reading).unwrap_or_default()))
}

fn show_table(screen: &mut Screen, table: &InspectedTable) -> io::Result<()> {
    let sheet = table.sheet.iter().map(|sheet| format!("sheet {sheet}"));
    let place =
        sheet.chain(table.range.map(|range| range.to_string())).chain([counted(table.row_count, "row")]);
    screen.heading(&joined(place, ", "))?;
    let mut columns = Table::new(["column", "type", "unit", "examples"].map(Column::text));
    columns.rows = table.columns.iter().map(row_of).collect();
    screen.table(&columns)?;
    let flags = &table.reading.flags;
    if !flags.as_flags().is_empty() {
        screen.line(BOLD, &format!("flags:{}", flags.as_flags()))?;
    }
    if table.is_guessed_to_be_grid
        && let Some(across) = &flags.across
    {
        screen.text(
            DIM,
            0,
            &format!(
                "This looks like a grid: --across takes each numbered heading as a value of `{across}`."
            ),
        )?;
    }
    Ok(())
}

fn row_of(column: &GuessedColumn) -> Vec<String> {
    let kind = column.guess.kind.name();
    vec![
        column.title.clone(),
        if column.is_computed { format!("{kind}, computed") } else { kind.to_owned() },
        column.guess.unit.clone().unwrap_or_default(),
        cut_to_width(&column.examples.join("; ").replace('\n', " "), EXAMPLES_WIDTH),
    ]
}

fn show_line(screen: &mut Screen, InspectedLine { kind, .. }: &InspectedLine) -> io::Result<()> {
    screen.heading(&format!("{}, such as", counted(kind.count, "line")))?;
    screen.line(DIM, &format!("  {}", kind.example))?;
    screen.line(PLAIN, &format!("  --line {}", shell_word(kind.template.text())))
}
