//! Changing a name throughout a formula's text.

use super::lexer::{TokenKind, tokenize};

/// Comments, texts, functions and the fields after a `.` stay as they are. Returns `None` if the formula uses both names, since
/// they would then become one.
pub fn with_name_changed(text: &str, old: &str, new: &str) -> Option<String> {
    let tokens = tokenize(text, 0);
    let is_field = |index: usize| index > 0 && tokens[index - 1].kind == TokenKind::Symbol(".");
    // The last token is no name, so a name always has one after it.
    let is_call =
        |index: usize| tokens[index + 1].kind == TokenKind::Symbol("(") && !tokens[index + 1].starts_line;
    let uses = |name: &str| -> Vec<usize> {
        let is_name = |index: &usize| matches!(&tokens[*index].kind, TokenKind::Name(other) if other == name);
        (0..tokens.len()).filter(is_name).filter(|index| !is_field(*index) && !is_call(*index)).collect()
    };
    if !uses(old).is_empty() && !uses(new).is_empty() {
        return None;
    }
    let mut changed = text.to_owned();
    for index in uses(old).into_iter().rev() {
        changed.replace_range(tokens[index].span.start..tokens[index].span.end, new);
    }
    Some(changed)
}
