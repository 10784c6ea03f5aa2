//! The `name=value` words that `add` and `--seen` take.

/// Splits a word into its name and its value. In `damage>=212` the value is the bound `>=212`.
pub(crate) fn split_assignment(word: &str) -> Option<(&str, &str)> {
    let (before, value) = word.split_once('=')?;
    Some(match before.strip_suffix(['>', '<']) {
        Some(name) => (name, &word[name.len()..]),
        None => (before, value),
    })
}
