//! The columns of a form's responses that tell of the respondent, and not of the game.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::names::fold;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

pub(crate) static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\w.+%-]+@[\w-]+(\.[\w-]+)*\.\p{L}{2,}"));

/// When each row was submitted: a date and a time, whatever the language of the title.
pub(crate) fn is_timestamp(title: &str, cells: &[String]) -> bool {
    static MOMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[ ,T]+\d{1,2}[:.]\d\d"));
    let are_numbers = cells.iter().all(|cell| cell.parse::<f64>().is_ok());
    (fold(title) == "timestamp" && !are_numbers)
        || 2 * cells.iter().filter(|cell| MOMENT.is_match(cell)).count() > cells.len()
}

pub(crate) fn is_personal(title: &str, cells: &[String]) -> bool {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(e-?mail|user ?name|discord|contact info\w*|who are you|your ((in-?game|full|real|reddit|player|character) )?(nick)?name)\b|^contact\b",
        )
    });
    let are_amounts = cells.iter().any(|cell| !cell.is_empty())
        && cells.iter().all(|cell| cell.is_empty() || (cell.len() < 7 && cell.parse::<f64>().is_ok()));
    (TITLE.is_match(title) && !are_amounts)
        || is_timestamp(title, cells)
        || cells.iter().any(|cell| ADDRESS.is_match(cell))
}

/// A form's last question, where people write what they like.
pub(crate) fn is_comment(title: &str) -> bool {
    static TITLE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(comments?|notes?|remarks?|feedback|anything else|screenshots?)\b"));
    TITLE.is_match(title)
}
