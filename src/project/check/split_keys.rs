//! Keys of unknowns that look like one key written in two ways. Each has its own unknowns, which may be meant.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::results::Report;
use crate::plan::Subject;
use engine::base::names::fold_text;
use engine::base::problem::Problem;
use engine::base::wording::{listed, quoted};
use engine::number::Number;
use engine::schema::{Cell, Kind};

/// Marks that slip in or out as a name is typed. Signs and symbols are not among them: `A+` is not `A`.
const PUNCTUATION: &str = ".,;:!?'\"`´‘’“”…*/\\()[]{}。、";

/// What is left of a key when the ways to write it are taken away.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Name(String),
    Number(Number),
}

/// Without accents or punctuation. A mark between digits stays, since `1.1` is not `11`.
fn bare_name(text: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let letters: Vec<char> = fold_text(text).nfd().filter(|c| !is_accent(c)).collect();
    let is_digit = |index: usize| letters.get(index).is_some_and(char::is_ascii_digit);
    let is_kept = |index: &usize| {
        !PUNCTUATION.contains(letters[*index]) || (*index > 0 && is_digit(index - 1) && is_digit(index + 1))
    };
    (0..letters.len()).filter(is_kept).map(|index| letters[index]).collect()
}

/// With no config a key is text, so `1` and `1.0` are two groups.
fn numbers(text: &str) -> impl Iterator<Item = Number> {
    // A comma may be a decimal mark, or stand between thousands.
    [".", ""].into_iter().filter_map(move |comma| text.replace(',', comma).parse().ok())
}

pub(super) fn warn_of_split_keys(subject: &Subject, report: &mut Report) {
    let schema = subject.schema();
    // By input and likeness: each key that is told apart, with its first spelling.
    let mut spellings: BTreeMap<(&str, Likeness), BTreeMap<String, &str>> = BTreeMap::new();
    for (name, cell) in report.results.iter().flat_map(|result| &result.unknowns).flat_map(|group| &group.key)
    {
        let (Cell::Text(text), Some(input)) = (cell, schema.input(name)) else { continue };
        let field = &schema.inputs[input];
        // The config lists a choice's values, so they are meant to differ.
        if field.kind != Kind::Text {
            continue;
        }
        let mut likenesses = vec![Likeness::Name(bare_name(text))];
        if field.inferred {
            likenesses.extend(numbers(text).map(Likeness::Number));
        }
        for likeness in likenesses {
            spellings.entry((name, likeness)).or_default().entry(fold_text(text)).or_insert(text);
        }
    }
    let alike: BTreeSet<(&str, BTreeSet<&str>)> =
        spellings.into_iter().map(|((name, _), texts)| (name, texts.into_values().collect())).collect();
    for (name, texts) in alike.into_iter().filter(|(_, texts)| texts.len() > 1) {
        let texts = listed(texts.into_iter().map(quoted), "and");
        let problem = Problem::new(format!(
            "{name}: {texts} are read as names that differ, so each has its own unknowns"
        ));
        report.problems.push(problem.help("if they mean the same, write them the same way").warning());
    }
}
