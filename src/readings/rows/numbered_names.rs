//! Column names that have a number, such as `damage 2`.

use engine::base::names::{fold_name, trim};
use std::collections::BTreeSet;

const WORDS_FOR_TRY: [&str; 3] = ["try", "attempt", "trial"];

pub(crate) fn is_word_for_try(word: &str) -> bool {
    WORDS_FOR_TRY.contains(&fold_name(word).as_str())
}

/// Splits `damage 2`, `damage #2`, `damage (2)`, `damage try 2` or `2nd damage` into its stem, `damage`, and 2.
pub fn split_number(name: &str) -> Option<(&str, u32)> {
    let name = trim(name);
    let (stem, number) = split_leading_ordinal(name).or_else(|| split_trailing_number(name))?;
    match stem.rsplit_once([' ', '_', '(']) {
        Some((before, last_word)) if is_word_for_try(last_word) => {
            Some((before.trim_end_matches([' ', ',', '-']), number))
        }
        _ => Some((stem, number)),
    }
}

fn split_leading_ordinal(name: &str) -> Option<(&str, u32)> {
    let (ordinal, stem) = name.split_once(' ')?;
    let digits = ["st", "nd", "rd", "th"].into_iter().find_map(|ending| ordinal.strip_suffix(ending))?;
    Some((stem, digits.parse().ok()?))
}

fn split_trailing_number(name: &str) -> Option<(&str, u32)> {
    let name = name.strip_suffix(')').unwrap_or(name);
    let before_digits = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[before_digits.len()..].parse().ok()?;
    let stem = before_digits.trim_end_matches([' ', '#', '(', '_', '-', '.']);
    if stem.is_empty() { None } else { Some((stem, number)) }
}

/// Whether the numbers of the columns with one stem count tries. They do if none is more than twice the count of
/// columns. Those of `damage 50` and `damage 100` more likely stand for levels.
pub(crate) fn are_try_numbers(numbers: &BTreeSet<u32>, has_unnumbered_column: bool) -> bool {
    let column_count = numbers.len() + usize::from(has_unnumbered_column);
    numbers.last().is_some_and(|highest| *highest as usize <= 2 * column_count)
}
