//! Recognising a line that no pattern matches, but that was probably meant to match one.

use super::patterns::{Pattern, first_line_break};

/// Shorter words, such as "to" and "of", are in too many lines to show anything.
const SHORTEST_WORD_BYTES: usize = 3;

/// The words that the first line of a reading pattern spells out.
pub(super) struct PatternWords {
    words: Vec<String>,
    spans_lines: bool,
}

impl PatternWords {
    pub fn of(pattern: &Pattern) -> Self {
        let source = pattern.regex.as_str();
        let first_line = &source[..first_line_break(source).unwrap_or(source.len())];
        Self { words: literal_words(first_line), spans_lines: pattern.spans_lines() }
    }

    /// Whether the text has a digit, and every one of the words.
    pub fn are_all_in(&self, text: &str) -> bool {
        let has_words = |text: String| self.words.iter().all(|word| text.contains(word.as_str()));
        !self.words.is_empty()
            && text.contains(|c: char| c.is_ascii_digit())
            && has_words(text.to_lowercase())
    }
}

pub(super) fn looks_like_reading(line: &str, patterns: &[PatternWords]) -> bool {
    let line = line.to_lowercase();
    let has_digit = line.contains(|c: char| c.is_ascii_digit());
    patterns.iter().any(|PatternWords { words, spans_lines }| {
        let shared_count = words.iter().filter(|word| line.contains(word.as_str())).count();
        if shared_count == 0 {
            false
        } else if *spans_lines {
            // The first line of a longer record need have no number, so it must have every word.
            shared_count == words.len()
        } else {
            has_digit && 2 * shared_count >= words.len()
        }
    })
}

/// The words outside a pattern's groups, classes and escapes, in lower case.
fn literal_words(pattern: &str) -> Vec<String> {
    let mut letters = String::new();
    let mut depth = 0_usize;
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => {
                let _escaped = chars.next();
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letters.push(if depth == 0 && c.is_alphabetic() { c } else { ' ' });
    }
    let letters = letters.to_lowercase();
    letters.split_whitespace().filter(|word| word.len() >= SHORTEST_WORD_BYTES).map(str::to_owned).collect()
}
