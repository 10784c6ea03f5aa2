//! Small pieces of English that messages and reports share.

use std::fmt::Display;

/// Writes `1234567` as `1,234,567`.
pub fn with_commas(count: impl Display) -> String {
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

/// A count with its noun, as in `1 reading` and `2 readings`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = with_commas(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A list in a sentence, as in `a, b and c`, where the conjunction is `and`.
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

/// The help, if there is any, followed by another thing to try.
pub fn with_alternative(help: Option<String>, alternative: &str) -> String {
    match help {
        Some(question) if question.ends_with('?') => format!("{question} Or {alternative}"),
        Some(help) => format!("{help}; or {alternative}"),
        None => alternative.to_owned(),
    }
}

/// A spreadsheet's name for a column that is counted from 0: `A` for 0, and `AA` for 26.
pub fn column_letters(column: u32) -> String {
    const ALPHABET_LENGTH: u64 = 26;
    let mut letters = String::new();
    let mut rest = u64::from(column) + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % ALPHABET_LENGTH) as u8));
        rest = (rest - 1) / ALPHABET_LENGTH;
    }
    letters
}

/// Cuts a longer text to this many characters, and marks the cut with `…`.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A user's text as a message shows it: in backticks, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    format!("`{}`", shortened(text, MAX_CHARS))
}

/// One word of a command that the user is told to run, in quotes if this system's shell needs them.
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

/// Writes a number with at most this many significant digits, except that no digit before the point is dropped.
/// With 3 digits, 0.12345 is `0.123` and 12345.6 is `12346`.
pub fn rough(value: f64, digits: usize) -> String {
    const SCIENTIFIC_FROM: f64 = 1e15;
    const SCIENTIFIC_BELOW: f64 = 1e-6;
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if value.abs() >= SCIENTIFIC_FROM || (value != 0.0 && value.abs() < SCIENTIFIC_BELOW) {
        format!("{rounded:e}")
    } else if value.abs() >= 10_f64.powi(digits as i32) {
        format!("{value:.0}")
    } else {
        rounded.to_string()
    }
}

/// Writes a share as a percentage. One that would round to 100% gets more digits, as in `99.97%`.
pub fn percent(share: f64) -> String {
    const USUAL_DIGITS: usize = 3;
    const MAX_DIGITS: usize = 11;
    let percentage = 100.0 * share;
    let digits = (USUAL_DIGITS..=MAX_DIGITS)
        .find(|digits| rough(percentage, *digits) != "100")
        .unwrap_or(USUAL_DIGITS);
    format!("{}%", rough(percentage, digits))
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
