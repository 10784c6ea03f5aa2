//! Finding out whether a file writes any number with a decimal comma. If it has a `1,5`, its `1.200` may mean 1200.

use super::chunks::Chunks;
use crate::sets::Set;
use engine::base::pattern::pattern;
use engine::schema::has_decimal_comma;
use regex::Regex;
use std::sync::LazyLock;

/// Matches digits with a comma among them. Only `has_decimal_comma` can tell what the comma means.
pub(crate) const NUMBER_WITH_COMMA: &str = r"[0-9][0-9.]*,[0-9][0-9.,]*";

/// Which of a file's cells can hold a comma.
#[derive(Clone, Copy)]
pub(crate) enum CommaCells {
    /// As in JSON, and where commas separate the cells.
    QuotedOnly,
    Any,
}

/// The file is searched without being cut into cells, so that a large one is hardly slowed down.
pub(crate) fn file_has_decimal_comma(set: &Set, cells: CommaCells) -> bool {
    static QUOTED_CELL: LazyLock<Regex> = LazyLock::new(|| number_cell_after(r#"""#));
    static ANY_CELL: LazyLock<Regex> = LazyLock::new(|| number_cell_after(r#"(?m:^|["\t|;])"#));
    let cell = match cells {
        CommaCells::QuotedOnly => &QUOTED_CELL,
        CommaCells::Any => &ANY_CELL,
    };
    search_for_decimal_comma(set, |text| cell.captures_iter(text).any(|found| has_decimal_comma(&found[1])))
}

/// Captures a cell that starts with a number that has a comma. Signs and groups of thousands may come before it.
fn number_cell_after(cell_start: &str) -> Regex {
    pattern(&format!(r#"{cell_start}([-+−<>=≤≥$€£ \u{{a0}}\u{{202f}}'’0-9]*{NUMBER_WITH_COMMA}[^"\t|;\n]*)"#))
}

/// Asks `chunk_has_one` about each chunk of the file. A set whose decimal mark is declared is not searched.
pub(crate) fn search_for_decimal_comma(set: &Set, chunk_has_one: impl Fn(&str) -> bool) -> bool {
    if set.facts.decimal.is_some() {
        return false;
    }
    // Whatever cannot be read is reported later, when the rows are read.
    let Ok(chunks) = Chunks::open(set) else { return false };
    chunks.flatten().any(|chunk| chunk_has_one(&chunk.text()))
}
