//! Small pieces of English that messages and reports share.

use std::fmt::Display;

/// `1234567` as `1,234,567`.
pub fn grouped(count: impl Display) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 reading`, `2 readings`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `a, b and c`.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Someone's text inside a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, 60))
}

/// One word of a command that the user is told to run.
pub fn shell_word(word: &str) -> String {
    if cfg!(windows) { windows_word(word) } else { posix_word(word) }
}

/// Double quotes are the only ones that cmd and PowerShell share.
fn windows_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./\\=:+".contains(c)) {
        word.to_owned()
    } else {
        format!("\"{}\"", word.replace('"', "\"\""))
    }
}

fn posix_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:@+,".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// With this many significant digits at most, but with every digit before the point.
pub fn rough(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if value.abs() >= 1e15 || (value != 0.0 && value.abs() < 1e-6) {
        format!("{rounded:e}")
    } else if value.abs() >= 10_f64.powi(digits as i32) {
        format!("{value:.0}")
    } else {
        rounded.to_string()
    }
}

/// A share as a percentage, which says 100% only if it is.
pub fn percent(share: f64) -> String {
    let digits = (3..12).find(|digits| rough(100.0 * share, *digits) != "100").unwrap_or(3);
    format!("{}%", rough(100.0 * share, digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_quoted_for_its_own_system() {
        let words = [r"a\b.csv", "x > 1", "it's", r#"t == "a""#];
        assert_eq!(words.map(posix_word), [r"'a\b.csv'", "'x > 1'", r"'it'\''s'", r#"'t == "a"'"#]);
        assert_eq!(words.map(windows_word), [r"a\b.csv", r#""x > 1""#, r#""it's""#, r#""t == ""a""""#]);
    }
}
