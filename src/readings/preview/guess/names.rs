//! Writing a column's name in a formula or in the config.

use engine::base::names::{RESERVED_WORDS, continues_identifier, is_identifier, tidy};

/// The text as a TOML string, with its quotes.
pub fn toml_text(text: &str) -> String {
    // A JSON string always keeps to one line, and is a TOML string too once DEL is escaped.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// A name that a formula can use for the column: `Enemy DEF` becomes `Enemy_DEF`.
pub fn identifier(column: &str) -> String {
    let column = tidy(column);
    let words: Vec<&str> =
        column.split(|c| !continues_identifier(c)).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if name.is_empty() {
        "column".to_owned()
    } else if RESERVED_WORDS.contains(&name.as_str()) {
        name + "_"
    } else if is_identifier(&name) {
        name
    } else {
        format!("_{name}")
    }
}
