//! The report of `compare` for a terminal.

use super::{breakdowns, differences, ranking};
use crate::check::scores::CURRENT_STAR;
use crate::formats::table::Table;
use crate::formats::terminal::{DIM, Screen, WIDTH};
use crate::phrases::odds::OddsSection;
use crate::phrases::unknowns;
use crate::view::View;
use research::compare::Comparison;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

const GROUPS_SHOWN: usize = 5;
const COLUMN_GAP: usize = 2;

pub fn write(comparisons: &[Comparison], view: &View, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(out, view.color);
    comparisons.iter().try_for_each(|comparison| show(screen, comparison))
}

pub fn show(screen: &mut Screen, comparison: &Comparison) -> io::Result<()> {
    screen.heading(&ranking::title(comparison))?;
    screen.table(&ranking::table(comparison, CURRENT_STAR))?;
    if comparison.versions.iter().any(|version| version.current) {
        screen.line(DIM, "* current")?;
    }
    for remark in ranking::remarks(comparison) {
        screen.say(&remark)?;
    }
    for version in comparison.ranked() {
        OddsSection::new(&version.name, &version.odds, comparison.has_observed_readings()).show(screen)?;
        unknowns::show(screen, &version.name, &version.unknowns, GROUPS_SHOWN)?;
    }
    show_breakdowns(screen, &breakdowns::all(comparison))?;
    for pair in differences::pairs(comparison) {
        let cards = pair.cards();
        screen.heading(&pair.sentence())?;
        screen.cards(&pair.columns(), &cards)?;
        if let Some(more) = pair.unlisted(&cards) {
            screen.line(DIM, &more)?;
        }
    }
    Ok(())
}

/// Only the tables that `--by` adds, with the ratios first.
pub fn show_groups(screen: &mut Screen, comparison: &Comparison) -> io::Result<()> {
    let mut groups = breakdowns::by_groups(comparison);
    groups.reverse();
    show_breakdowns(screen, &groups)
}

fn show_breakdowns(screen: &mut Screen, breakdowns: &[breakdowns::Breakdown]) -> io::Result<()> {
    for breakdown in breakdowns {
        screen.heading(&breakdown.title)?;
        show_in_parts(screen, &breakdown.table())?;
    }
    Ok(())
}

/// A table that is too wide for the screen is shown a few columns at a time. Each part repeats the first column.
pub fn show_in_parts(screen: &mut Screen, table: &Table) -> io::Result<()> {
    if !screen.is_terminal() {
        return screen.table(table);
    }
    let width_of = |column: usize| {
        let cells = table.rows.iter().map(|row| row[column].width());
        cells.fold(table.columns[column].title.width(), usize::max)
    };
    let room = WIDTH.saturating_sub(width_of(0));
    let mut parts: Vec<Vec<usize>> = Vec::new();
    let mut room_left = 0;
    for column in 1..table.columns.len() {
        let width = COLUMN_GAP + width_of(column);
        match parts.last_mut() {
            Some(part) if width <= room_left => part.push(column),
            _ => {
                parts.push(vec![0, column]);
                room_left = room;
            }
        }
        room_left = room_left.saturating_sub(width);
    }
    for (index, columns) in parts.iter().enumerate() {
        if index > 0 {
            screen.gap()?;
        }
        let cells_of = |row: &Vec<String>| columns.iter().map(|column| row[*column].clone()).collect();
        screen.table(&Table {
            columns: columns.iter().map(|column| table.columns[*column]).collect(),
            rows: table.rows.iter().map(cells_of).collect(),
        })?;
    }
    Ok(())
}
