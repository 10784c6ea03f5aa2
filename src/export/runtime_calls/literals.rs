//! Names and values as JavaScript writes them.

use crate::shared_syntax::{DIGITS_OF_A_DOUBLE, comment_text, is_among};
use engine::base::escape::script_json;
use engine::base::wording::joined;
use engine::number::Number;
use engine::schema::Cell;

/// JavaScript's reserved words that a formula could use as names, and the two names that the written code uses.
const RESERVED_NAMES: &str = "arguments await break case catch class const continue debugger default delete do enum \
    eval export extends finally function implements import instanceof interface let new null package private \
    protected public return static super switch this throw try typeof undefined var void while with yield \
    input steps";

/// Latin, Greek, Cyrillic, Japanese, Chinese and Korean letters are kept as they are, so that names stay readable.
fn is_kept_in_names(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || c == '_'
        || matches!(c, 'À'..='ʯ' | 'Α'..='ω' | 'А'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿐' | '가'..='힣')
}

/// The name as JavaScript can have it: `max hp` is `max$20$hp`, and `class` is `class$`. No name in a formula has a
/// `$`, so these clash with none.
pub(super) fn identifier(name: &str) -> String {
    let mut identifier = String::new();
    for c in name.chars() {
        if is_kept_in_names(c) {
            identifier.push(c);
        } else {
            identifier += &format!("${:x}$", u32::from(c));
        }
    }
    if is_among(&identifier, RESERVED_NAMES) {
        identifier.push('$');
    }
    identifier
}

pub(super) fn string(text: &str) -> String {
    script_json(&text)
}

/// A number that a double might change is passed as a string.
pub(super) fn number(number: &Number) -> String {
    let text = number.to_string();
    if text.len() <= DIGITS_OF_A_DOUBLE && !text.contains('/') {
        format!("$.n({text})")
    } else {
        format!("$.n(\"{text}\")")
    }
}

pub(super) fn comment(text: &str) -> String {
    format!("// {}", comment_text(text)).trim_end().to_owned()
}

pub(super) fn cell_literal(cell: &Cell) -> String {
    match cell {
        Cell::Number(value) => number(value),
        Cell::Text(text) => string(text),
        Cell::List(items) => format!("[{}]", joined(items.iter().map(cell_literal), ", ")),
        Cell::Bool(flag) => flag.to_string(),
        _ => "null".to_owned(),
    }
}
