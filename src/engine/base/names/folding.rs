//! Folding: removing the differences of spelling that should not matter, so that two texts can be compared.

use super::identifiers::continues_identifier;
use unicode_normalization::UnicodeNormalization;

const NO_BREAK_SPACE: char = '\u{a0}';
/// How far above its ASCII form Unicode puts a full-width character.
const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;

/// Whether the character takes no room, so that nobody can have seen it or meant it.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}')
}

/// The text without spaces or invisible characters at either end.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// The text as we store it: trimmed, with composed accents, ordinary spaces, and `\n` for every line end.
pub fn tidy(text: &str) -> String {
    let text = trim(text);
    if text.is_ascii() && !text.contains('\r') {
        return text.to_owned();
    }
    text.replace("\r\n", "\n").replace('\r', "\n").replace(NO_BREAK_SPACE, " ").nfc().collect()
}

/// The ASCII form of a full-width letter, digit or mark, such as East Asian keyboards type: `Ａ` becomes `A`.
pub fn from_full_width(c: char) -> char {
    if ('！'..='～').contains(&c) {
        char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET).unwrap_or(c)
    } else {
        c
    }
}

fn dash_to_hyphen(c: char) -> char {
    if matches!(c, '\u{2010}'..='\u{2014}' | '\u{2212}') { '-' } else { c }
}

/// The text in lower case, with no invisible characters, and with one form for each letter, accent and dash.
pub fn caseless(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let visible = text.chars().map(from_full_width).map(dash_to_hyphen).filter(|c| !is_invisible(*c));
    // Going through upper case makes `ß` equal to `SS`, and `ς` equal to `Σ`.
    visible.flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '_' | '-')
}

/// The form in which column names are compared: without case, spaces, `_` or `-`. So `Max HP` equals `max_hp`.
pub fn fold_name(name: &str) -> String {
    let mut folded = caseless(name);
    folded.retain(|c| !is_separator(c));
    folded
}

/// The form in which text values are compared.
///
/// Separators that only join words are dropped, so `Fire-Ball` equals `fire ball`. Those that carry meaning are kept,
/// so `A-` is not `A`, `-1` is not `1`, and `1-11` is not `11-1`.
pub fn fold_text(text: &str) -> String {
    let text = caseless(text);
    let mut folded = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(start) = rest.find(is_separator) {
        folded.push_str(&rest[..start]);
        let after = rest[start..].trim_start_matches(is_separator);
        let separators = &rest[start..rest.len() - after.len()];
        let hyphens = hyphens_to_keep(folded.chars().next_back(), separators, after.chars().next());
        folded.extend(std::iter::repeat_n('-', hyphens));
        rest = after;
    }
    folded + rest
}

/// How many `-` replace a run of separators, given the characters on either side of it.
fn hyphens_to_keep(before: Option<char>, separators: &str, after: Option<char>) -> usize {
    let hyphens = separators.matches('-').count();
    let (Some(before), Some(after)) = (before, after) else { return hyphens };
    if before.is_ascii_digit() && after.is_ascii_digit() {
        // Two numbers must stay apart, or `1 2` would equal `12`.
        return hyphens.max(1);
    }
    let has_space = hyphens < separators.chars().count();
    let starts_number = after.is_ascii_digit() || after == '.';
    // As in `Sword -1`.
    let is_sign = separators.ends_with('-') && starts_number && (has_space || !continues_identifier(before));
    // As in `A- tier`.
    let is_suffix = separators.starts_with('-') && (has_space || !continues_identifier(after));
    if is_sign || is_suffix { hyphens } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_case_spacing_and_accent_form() {
        assert_eq!(fold_name(" Max\u{a0}HP "), fold_name("max_hp"));
        assert_eq!(fold_name("De\u{301}fense"), fold_name("DÉFENSE"));
        assert_eq!(fold_name("Straße"), fold_name("STRASSE"));
        assert_ne!(fold_name("5.1"), fold_name("51"));
    }

    #[test]
    fn a_hyphen_counts_unless_it_only_joins_words() {
        for (a, b) in [
            ("Fire-Ball", "fire ball"),
            ("Fire - Ball", "FIRE_BALL"),
            ("AK-47", "ak 47"),
            ("1-2", "1_2"),
            (" a- ", "A-"),
        ] {
            assert_eq!(fold_text(a), fold_text(b));
        }
        for (a, b) in [
            ("A-", "A"),
            ("A--", "A-"),
            ("-1", "1"),
            ("1-11", "11-1"),
            ("1-2", "12"),
            ("Sword -1", "Sword 1"),
            ("A- tier", "A tier"),
            ("(A-)", "(A)"),
            ("-", ""),
        ] {
            assert_ne!(fold_text(a), fold_text(b));
        }
    }
}
