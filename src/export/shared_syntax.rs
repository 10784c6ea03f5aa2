//! Small pieces of syntax that several targets share.

use engine::base::escape::terminal_safe;
use engine::formula::builtins::{Action, BUILTINS};
use engine::formula::syntax::Comparison;
use unicode_normalization::UnicodeNormalization;

/// A number that is written with more characters than this may not come back unchanged from a double.
pub(crate) const DIGITS_OF_A_DOUBLE: usize = 15;

/// Targets differ only in how they write "equal" and "not equal".
pub(crate) fn comparison_sign<'a>(comparison: Comparison, equal: &'a str, not_equal: &'a str) -> &'a str {
    match comparison {
        Comparison::Equal => equal,
        Comparison::NotEqual => not_equal,
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}

/// The name by which a formula calls this built-in function. A helper that does its work has the same name.
pub(crate) fn builtin_name(action: Action) -> &'static str {
    BUILTINS.iter().find(|builtin| builtin.action == action).map_or("", |builtin| builtin.name)
}

/// The text on one line, with nothing in it that could end a page's `<script>`.
pub(crate) fn comment_text(text: &str) -> String {
    terminal_safe(text).replace("</", "< /").replace("<!", "< !")
}

/// Whether `word` is one of the words in a list that is separated by spaces.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The name in ASCII letters, digits and `_`, starting with a letter. `max hp` becomes `max_hp`, and `é` becomes
/// `e_e9`, with its code point so that it stays different from `e`.
pub(crate) fn ascii_identifier(name: &str) -> String {
    let mut identifier = String::new();
    for c in name.chars() {
        if c.is_ascii_alphanumeric() {
            identifier.push(c);
        } else if c.is_ascii() {
            identifier.push('_');
        } else {
            let without_accent = c.nfd().next().filter(char::is_ascii_alphabetic);
            identifier.extend(without_accent);
            identifier += &format!("_{:x}", u32::from(c));
        }
    }
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier.insert(0, 'n');
    }
    identifier
}

/// The name, with as many `_` after it as are needed to make it one that is not taken.
pub(crate) fn first_free(mut name: String, is_taken: impl Fn(&str) -> bool) -> String {
    while is_taken(&name) {
        name.push('_');
    }
    name
}
