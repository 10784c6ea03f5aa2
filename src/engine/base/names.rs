//! Comparing names as people type them.

use unicode_normalization::UnicodeNormalization;

/// The words of the formula language that are never names.
pub const RESERVED: [&str; 11] =
    ["if", "then", "else", "match", "for", "in", "and", "or", "not", "true", "false"];

/// Characters that take no room, and so cannot be seen or meant.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// Text as it is kept: trimmed, with composed accents and one kind of line end.
pub fn tidy(text: &str) -> String {
    let text = trim(text);
    if text.is_ascii() && !text.contains('\r') {
        return text.to_owned();
    }
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ").nfc().collect()
}

/// The plain form of a full-width letter, digit or mark, as East Asian keyboards type them.
pub fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c) } else { c }
}

/// Without case, invisible marks, full-width forms, kinds of dash, or differences in how accents are composed.
pub fn caseless(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain_dash = |c| if matches!(c, '\u{2010}'..='\u{2014}' | '\u{2212}') { '-' } else { c };
    let visible = text.chars().map(narrow).map(plain_dash).filter(|c| !is_invisible(*c));
    // Through upper case, so that `ß` meets `SS` and `ς` meets `Σ`.
    visible.flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '_' | '-')
}

/// The form in which the names of two columns are equal: no case, spaces, `_` or `-`.
pub fn fold(name: &str) -> String {
    let mut folded = caseless(name);
    folded.retain(|c| !is_separator(c));
    folded
}

/// The form in which two values are equal. Separators that only join words are dropped, so that
/// `Fire-Ball` is `fire ball`; but `A-` is not `A`, `-1` is not `1`, and `1-11` is not `11-1`.
pub fn fold_text(text: &str) -> String {
    let text = caseless(text);
    let (mut folded, mut rest) = (String::with_capacity(text.len()), text.as_str());
    while let Some(start) = rest.find(is_separator) {
        folded.push_str(&rest[..start]);
        let after = rest[start..].trim_start_matches(is_separator);
        let gap = &rest[start..rest.len() - after.len()];
        let hyphens = meaningful_hyphens(folded.chars().next_back(), gap, after.chars().next());
        folded.extend(std::iter::repeat_n('-', hyphens));
        rest = after;
    }
    folded + rest
}

/// 60 bits. Snapshots depend on it, so it must never change.
pub fn stable_hash(text: &str) -> i64 {
    let mix = |hash: u64, byte: u8| {
        let hash = (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ (hash >> 32)
    };
    (text.bytes().chain([0xff; 2]).fold(0xcbf2_9ce4_8422_2325, mix) >> 4) as i64
}

/// The number that stands for a text wherever only numbers go.
pub fn text_code(text: &str) -> i64 {
    stable_hash(&fold_text(text))
}

/// How many `-` stand for a run of separators between these two characters.
fn meaningful_hyphens(before: Option<char>, gap: &str, after: Option<char>) -> usize {
    let written = gap.matches('-').count();
    let (Some(before), Some(after)) = (before, after) else { return written };
    if before.is_ascii_digit() && after.is_ascii_digit() {
        return written.max(1);
    }
    let has_space = written < gap.chars().count();
    let starts_number = after.is_ascii_digit() || after == '.';
    let is_sign = gap.ends_with('-') && starts_number && (has_space || !continues_identifier(before));
    let is_suffix = gap.starts_with('-') && (has_space || !continues_identifier(after));
    if is_sign || is_suffix { written } else { 0 }
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(starts_identifier) && name.chars().all(continues_identifier)
}

pub fn starts_identifier(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn continues_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
}

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = fold(name);
    let length = name.chars().count();
    if length > 100 {
        return None;
    }
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        let other = candidate.chars().count();
        let allowed = if length.min(other) < 2 { 0 } else { length.max(other).max(3) / 3 };
        let distance = strsim::osa_distance(&name, &candidate);
        let abbreviates =
            length.min(other) >= 3 && (name.starts_with(&candidate) || candidate.starts_with(&name));
        (distance <= allowed || abbreviates).then_some(distance)
    };
    let near = candidates.into_iter().filter(|candidate| candidate.len() <= 400);
    near.filter_map(|candidate| Some((distance(candidate)?, candidate))).min().map(|(_, candidate)| candidate)
}

/// "did you mean", or else the whole choice where it is short enough to read.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match closest(name, candidates.iter().copied()) {
        Some(near) => Some(format!("did you mean `{near}`?")),
        None if (1..=24).contains(&candidates.len()) => {
            Some(format!("choose from {}", candidates.join(", ")))
        }
        None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_case_spacing_and_accent_form() {
        assert_eq!(fold(" Max\u{a0}HP "), fold("max_hp"));
        assert_eq!(fold("De\u{301}fense"), fold("DÉFENSE"));
        assert_eq!(fold("Straße"), fold("STRASSE"));
        assert_ne!(fold("5.1"), fold("51"));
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

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(closest("SRT", ["DEF", "STR"]), Some("STR"));
        assert_eq!(closest("critcal", ["crit", "element"]), Some("crit"));
        assert_eq!(closest("date", ["crit", "element"]), None);
    }
}
