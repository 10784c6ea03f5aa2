//! Recognising cells that tell of the person who sent a reading.

use engine::base::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// Matches an e-mail address anywhere in a text.
pub static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w.+%-]+@[\w-]+(\.[\w-]+)*\.\p{L}{2,}"));

/// Whether most cells are a date and a time, as an online form writes them.
pub fn are_timestamps(cells: &[String]) -> bool {
    static TIMESTAMP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[ ,T]+\d{1,2}[:.]\d\d"));
    let timestamps = cells.iter().filter(|cell| TIMESTAMP.is_match(cell)).count();
    2 * timestamps > cells.len()
}

/// Whether the column holds timestamps or e-mail addresses.
pub fn is_personal(cells: &[String]) -> bool {
    are_timestamps(cells) || cells.iter().any(|cell| ADDRESS.is_match(cell))
}
