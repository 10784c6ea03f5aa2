//! Guessing a column's type.

use super::lists::{TEXT_ITEMS, describe_items, has_checkbox_answers};
use super::numbers::{NumberReader, NumberType, SECONDS, column_unit, non_empty, with_values};
use engine::base::names::fold_text;
use engine::schema::{NumberStyle, parse_flag};
use indexmap::IndexMap;
use std::collections::HashMap;

/// A column with more different texts than this holds names, and not a choice.
const MOST_CHOICES: usize = 20;
/// A text with more words than this is a comment, and not the name of something in a game.
const MOST_WORDS_IN_A_NAME: usize = 5;

#[derive(Clone, PartialEq)]
pub enum Guessed {
    Flag,
    Whole,
    Number,
    Choice(Vec<String>),
    Text,
    /// Holds the config's line that describes the items, such as `of = "int"`.
    List(String),
}

impl Guessed {
    /// The `type` that a config would give.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Flag => "bool",
            Self::Whole => "int",
            Self::Number => "number",
            Self::Choice(_) => "choice",
            Self::Text => "text",
            Self::List(_) => "list",
        }
    }
}

pub struct Guess {
    pub kind: Guessed,
    pub unit: Option<String>,
    /// Whether the column may hold people's names or comments: its texts seldom repeat, or one is a sentence.
    pub is_free_text: bool,
    pub has_blanks: bool,
    /// Whether the default tolerance would be too wide for these numbers.
    pub is_small: bool,
    /// One of the cells that are not numbers, for messages.
    pub non_number: Option<String>,
}

impl Guess {
    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Guessed::Whole | Guessed::Number)
    }

    /// Widens the guess, for a column that may later be given values unlike those that it has so far.
    pub fn loosen(&mut self) {
        match self.kind {
            Guessed::Whole => self.kind = Guessed::Number,
            Guessed::Choice(_) => self.kind = Guessed::Text,
            _ => {}
        }
        self.has_blanks = true;
    }
}

pub fn guess(cells: &[String], style: NumberStyle) -> Guess {
    let unit = column_unit(cells, style);
    let numbers = NumberReader::new(unit, style);
    let number_type = numbers.type_of_column(&with_values(cells));
    let is_all_missing = with_values(cells).is_empty() && !non_empty(cells).is_empty();
    // In a column of texts, a dash or `NA` is a text like any other.
    let texts = if number_type.is_some() { with_values(cells) } else { non_empty(cells) };
    let kind = if is_all_missing {
        Guessed::Number
    } else if texts.is_empty() {
        Guessed::Text
    } else if are_flags(&non_empty(cells), number_type) {
        Guessed::Flag
    } else if let Some(items) = describe_items(&texts, style) {
        Guessed::List(items)
    } else if number_type == Some(NumberType::Whole) && unit != Some(SECONDS) {
        Guessed::Whole
    } else if number_type.is_some() {
        Guessed::Number
    } else if has_checkbox_answers(&texts) {
        Guessed::List(TEXT_ITEMS.to_owned())
    } else {
        choice_or_text(&texts)
    };
    let mut guess = Guess {
        unit: None,
        is_free_text: is_free_text(&kind, &texts),
        has_blanks: is_all_missing || texts.len() < cells.len(),
        is_small: numbers.are_small(&texts, number_type),
        non_number: numbers.non_number(&texts).map(String::from),
        kind,
    };
    if guess.is_numeric() {
        let percent = texts.iter().any(|text| text.ends_with('%')).then_some("%");
        guess.unit = unit.or(percent).map(String::from);
    }
    guess
}

fn are_flags(texts: &[&str], number_type: Option<NumberType>) -> bool {
    let flags: Option<Vec<bool>> = texts.iter().map(|text| parse_flag(text)).collect();
    let Some(flags) = flags else { return false };
    // Flags written as 0 and 1 need more proof: a column of nothing but 1 is more likely a level.
    number_type.is_none() || (flags.contains(&true) && flags.contains(&false) && flags.len() > 2)
}

fn choice_or_text(texts: &[&str]) -> Guessed {
    // The texts go in backwards, so that the first spelling of each is the one that stays.
    let spellings: IndexMap<String, &str> = texts.iter().rev().map(|text| (fold_text(text), *text)).collect();
    let has_repeats = spellings.len() < texts.len();
    let is_choice =
        (2..=MOST_CHOICES).contains(&spellings.len()) && has_repeats && !spellings.contains_key("");
    if !is_choice {
        return Guessed::Text;
    }
    let mut choices: Vec<String> = spellings.into_values().map(String::from).collect();
    choices.sort();
    Guessed::Choice(choices)
}

fn is_free_text(kind: &Guessed, texts: &[&str]) -> bool {
    match kind {
        Guessed::Text => seldom_repeat(texts.iter().copied()) || has_a_comment(texts),
        Guessed::Choice(_) => has_a_comment(texts),
        // What looks like a list of texts may be a comment with a semicolon in it.
        Guessed::List(items) if items == TEXT_ITEMS && !texts[0].starts_with('[') => {
            seldom_repeat(texts.iter().flat_map(|text| text.split([';', ','])))
        }
        _ => false,
    }
}

/// Whether most of the texts occur only once, or there are none.
fn seldom_repeat<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for text in texts.map(str::trim).filter(|text| !text.is_empty()) {
        *counts.entry(fold_text(text)).or_default() += 1;
    }
    let unique_count = counts.values().filter(|count| **count == 1).count();
    counts.is_empty() || 2 * unique_count > counts.values().sum()
}

/// Whether some text occurs only once, and has more words than a name in a game would.
fn has_a_comment(texts: &[&str]) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for phrase in texts.iter().flat_map(|text| text.split([';', '\n'])) {
        if phrase.split_whitespace().count() > MOST_WORDS_IN_A_NAME {
            *counts.entry(phrase).or_default() += 1;
        }
    }
    counts.values().any(|count| *count == 1)
}
