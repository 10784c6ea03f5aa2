//! Cells that tell of the person who sent a reading, known by what they hold.

use std::sync::LazyLock;

use regex::Regex;

use engine::base::pattern::pattern;

pub static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w.+%-]+@[\w-]+(\.[\w-]+)*\.\p{L}{2,}"));

/// Whether most cells are a date and a time, as a form writes them.
pub fn are_timestamps(cells: &[String]) -> bool {
    static MOMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[ ,T]+\d{1,2}[:.]\d\d"));
    2 * cells.iter().filter(|cell| MOMENT.is_match(cell)).count() > cells.len()
}

/// Whether the column holds timestamps or e-mail addresses.
pub fn is_personal(cells: &[String]) -> bool {
    are_timestamps(cells) || cells.iter().any(|cell| ADDRESS.is_match(cell))
}
