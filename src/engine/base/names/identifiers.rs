//! Which words can be names in a formula.

/// The words of the formula language that are never names.
pub const RESERVED_WORDS: [&str; 11] =
    ["if", "then", "else", "match", "for", "in", "and", "or", "not", "true", "false"];

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(starts_identifier) && name.chars().all(continues_identifier)
}

pub fn starts_identifier(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn continues_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
}
