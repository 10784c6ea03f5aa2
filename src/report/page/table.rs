//! A table in the form that the `grid` macro of `page.html` draws.

use crate::formats::table::Table;
use engine::base::wording::shortened;
use serde::Serialize;

const LONGEST_CELL: usize = 300;
pub const MOST_ROWS: usize = 300;

#[derive(Serialize)]
pub struct PageTable {
    columns: Vec<PageColumn>,
    pub rows: Vec<PageRow>,
    /// How many of the first columns lead to their row's link.
    pub linked: usize,
}

#[derive(Serialize)]
struct PageColumn {
    name: String,
    numeric: bool,
}

#[derive(Serialize)]
pub struct PageRow {
    cells: Vec<String>,
    pub link: Option<String>,
}

impl PageTable {
    pub fn new(table: &Table) -> Self {
        let columns = table
            .columns
            .iter()
            .map(|column| PageColumn { name: column.title.to_owned(), numeric: column.is_numeric });
        let rows = table.rows.iter().take(MOST_ROWS).map(|cells| PageRow {
            cells: cells.iter().map(|cell| shortened(cell, LONGEST_CELL)).collect(),
            link: None,
        });
        Self { columns: columns.collect(), rows: rows.collect(), linked: 0 }
    }
}
