//! Naming one table of a file in a message, with the flags that pick it.

use super::range::CellRange;
use super::set::Set;
use engine::base::advice::advice;
use engine::base::names::tidy;
use engine::base::problem::Problem;
use engine::base::wording::{joined, shell_word, shortened};

const MOST_TABLES_LISTED: usize = 12;
const MOST_CHARACTERS_OF_HEADINGS: usize = 50;

#[derive(Clone)]
pub(crate) struct TableName {
    sheet: Option<String>,
    pub range: CellRange,
    headings: String,
}

impl TableName {
    /// `set` is the table's sheet or file.
    pub fn new(set: &Set, range: CellRange, names: &[String]) -> Self {
        let names = names.iter().map(|name| tidy(name).replace('\n', " ")).filter(|name| !name.is_empty());
        let headings = shortened(&joined(names, ", "), MOST_CHARACTERS_OF_HEADINGS);
        Self { sheet: set.sheet.clone(), range, headings }
    }

    pub fn flags(&self) -> String {
        let sheet = self.sheet.iter().map(|sheet| format!("--sheet {} ", shell_word(sheet)));
        format!("{}--range {}", joined(sheet, ""), self.range.open_ended())
    }

    pub fn headings(&self) -> &str {
        &self.headings
    }
}

/// One line for each table, each after a line break.
pub(crate) fn list_of_tables<'t>(tables: impl IntoIterator<Item = &'t TableName>) -> String {
    let tables: Vec<&TableName> = tables.into_iter().collect();
    let mut list = String::new();
    for table in tables.iter().take(MOST_TABLES_LISTED) {
        list += &format!("\n{}  ({})", table.flags(), table.headings);
    }
    if tables.len() > MOST_TABLES_LISTED {
        list += &format!("\nand {} more", tables.len() - MOST_TABLES_LISTED);
    }
    list
}

pub(crate) fn ambiguous_tables<'t>(set: &Set, tables: impl IntoIterator<Item = &'t TableName>) -> Problem {
    let help = format!(
        "pick one with the flags below, or with `sheet` and `range` in the config:{}",
        list_of_tables(tables)
    );
    set.pointing_to_inspect(
        Problem::new("several tables here could hold the readings")
            .at(set.place())
            .help(advice(&help, "choose one of them")),
    )
}
