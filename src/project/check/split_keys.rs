//! Warns of keys of unknowns that look like one key written in two ways, such as `Rat` and `Rat.`.
//!
//! Each spelling gets unknowns of its own. That may be what the user meant, so it is not an error.

use super::results::Report;
use crate::plan::ReadySuite;
use engine::base::names::fold_text;
use engine::base::problem::Problem;
use engine::base::wording::{listed, quoted};
use engine::number::Number;
use engine::schema::{Cell, Field, FieldKind};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use unicode_normalization::UnicodeNormalization;

/// Marks that are easily added or left out when a name is typed. Signs and symbols are not here: `A+` is not `A`.
const PUNCTUATION: &str = ".,;:!?'\"`´‘’“”…*/\\()[]{}。、";
const COMBINING_ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// What a key is taken to mean. Two keys look alike if they have a meaning in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Name(String),
    Number(Number),
}

/// The keys that have one meaning. Each key is in its folded form, with the first spelling that was seen.
type Spellings<'a> = BTreeMap<String, &'a str>;

pub(super) fn warn_of_split_keys(suite: &ReadySuite, report: &mut Report) {
    let schema = suite.schema();
    let mut by_input_and_meaning: BTreeMap<(&str, Meaning), Spellings> = BTreeMap::new();
    let groups = report.results.iter().flat_map(|result| &result.unknowns);
    for (input_name, cell) in groups.flat_map(|group| &group.key) {
        let Cell::Text(text) = cell else { continue };
        let Some(input) = schema.input(input_name) else { continue };
        for meaning in meanings(text, &schema.inputs[input]) {
            let spellings = by_input_and_meaning.entry((input_name, meaning)).or_default();
            spellings.entry(fold_text(text)).or_insert(text);
        }
    }

    // This is a set, since the same keys may have more than one meaning in common.
    let mut lookalikes: BTreeSet<(&str, BTreeSet<&str>)> = BTreeSet::new();
    for ((input_name, _), spellings) in by_input_and_meaning {
        if spellings.len() > 1 {
            lookalikes.insert((input_name, spellings.into_values().collect()));
        }
    }
    for (input_name, keys) in lookalikes {
        let keys = listed(keys.into_iter().map(quoted), "and");
        let problem = Problem::new(format!(
            "{input_name}: {keys} are treated as different names, so each has its own unknowns"
        ));
        report
            .problems
            .push(problem.help("if they mean the same thing, write them the same way").into_warning());
    }
}

fn meanings(key: &str, input: &Field) -> Vec<Meaning> {
    // The config lists the values of a choice, so those are meant to differ.
    if input.kind != FieldKind::Text {
        return Vec::new();
    }
    let mut meanings = vec![Meaning::Name(bare_name(key))];
    // With no config even a numeric key is read as text, so `1` and `1.0` are two groups.
    if input.inferred {
        let with_decimal_comma = key.replace(',', ".");
        let with_thousands_comma = key.replace(',', "");
        for text in [with_decimal_comma, with_thousands_comma] {
            meanings.extend(text.parse().ok().map(Meaning::Number));
        }
    }
    meanings
}

/// The name without accents or punctuation. A mark between two digits stays, since `1.1` is not `11`.
fn bare_name(text: &str) -> String {
    let chars: Vec<char> = fold_text(text).nfd().filter(|c| !COMBINING_ACCENTS.contains(c)).collect();
    let is_digit = |index: usize| chars.get(index).is_some_and(char::is_ascii_digit);
    let mut name = String::new();
    for (index, &c) in chars.iter().enumerate() {
        let is_between_digits = index > 0 && is_digit(index - 1) && is_digit(index + 1);
        if !PUNCTUATION.contains(c) || is_between_digits {
            name.push(c);
        }
    }
    name
}
