//! What a column holds, guessed from its cells. `init` writes the guess to the config for a person to check.

use std::collections::{HashMap, HashSet};

use engine::base::names::{continues_identifier, fold_text, is_identifier, tidy};
use engine::base::wording::joined;
use engine::schema::{Cell, Decimal, Field, Kind, Raw, Style, is_clearly_time, parse_flag, unit_of};

/// More different texts than this are names, not a choice.
const CHOICES: usize = 20;
const INT: &str = "int";
const TEXT_ITEMS: &str = "of = \"text\"";

pub fn toml_text(text: &str) -> String {
    // A JSON string is a TOML one too, but for DEL, and always keeps to one line.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// A name that a formula can use for the column.
pub fn identifier(column: &str) -> String {
    let words: Vec<String> = tidy(column)
        .split(|c| !continues_identifier(c))
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect();
    match words.join("_") {
        name if name.is_empty() => "column".to_owned(),
        name if engine::base::names::RESERVED.contains(&name.as_str()) => name + "_",
        name if is_identifier(&name) => name,
        name => format!("_{name}"),
    }
}

#[derive(Clone, PartialEq)]
pub enum Guessed {
    Flag,
    Whole,
    Number,
    Choice(Vec<String>),
    Text,
    /// With the config's keys for its items.
    List(String),
}

pub struct Guess {
    pub kind: Guessed,
    pub unit: Option<String>,
    /// It may hold people's names or comments: its texts seldom repeat, or one is a sentence.
    pub is_free_text: bool,
    pub has_blanks: bool,
    /// Whether the default tolerance would be too wide for these numbers.
    pub is_small: bool,
}

impl Guess {
    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Guessed::Whole | Guessed::Number)
    }

    /// For a column that may yet be given values unlike those so far.
    pub fn loosen(&mut self) {
        match self.kind {
            Guessed::Whole => self.kind = Guessed::Number,
            Guessed::Choice(_) => self.kind = Guessed::Text,
            _ => {}
        }
        self.has_blanks = true;
    }
}

/// How one column writes its numbers.
struct Numerals {
    field: Field,
    style: Style,
}

impl Numerals {
    /// With no unit, a percentage is read as it is written.
    fn new(unit: Option<&str>, style: Style) -> Self {
        Self {
            field: Field { unit: Some(unit.unwrap_or("%").into()), ..Field::new("", Kind::Number) },
            style,
        }
    }

    fn read(&self, text: &str, style: Style) -> Option<Cell> {
        self.field.read_observed(&Raw::text(text), style).ok()
    }

    /// Whether the cell is whole numbers; none if it is not numbers at all. `1,234` is not sure to be whole,
    /// so its column asks for the decimal mark and does not assume one.
    fn is_whole(&self, text: &str) -> Option<bool> {
        match self.read(text, self.style) {
            Some(Cell::Between(low, high)) => Some(low.iter().chain(&high).all(|end| end.is_whole())),
            Some(other) => other.number().map(|number| number.is_whole()),
            None => self.read(text, Style { decimal: Some(Decimal::Point), ..self.style }).map(|_| false),
        }
    }

    fn type_of(&self, texts: &[&str]) -> Option<&'static str> {
        let read: Vec<_> = texts.iter().filter_map(|text| self.is_whole(text)).collect();
        // A few slips do not make a column text; they are reported when it is read.
        (2 * read.len() > texts.len())
            .then(|| if read.iter().all(|is_whole| *is_whole) { INT } else { "number" })
    }

    /// Whether most of the numbers are at most 3 or, where they have decimals, below 10.
    fn are_small(&self, texts: &[&str], is_whole: bool) -> bool {
        let sizes: Vec<f64> = texts
            .iter()
            .filter_map(|text| Some(self.read(text, self.style)?.number()?.to_f64().abs()))
            .filter(|size| *size > 0.0)
            .collect();
        2 * sizes.iter().filter(|size| if is_whole { **size <= 3.0 } else { **size < 10.0 }).count()
            > sizes.len()
    }
}

/// `s` for a column with a time such as `35:33` in it. Otherwise the unit that every number but 0 is written with.
pub fn column_unit(cells: &[String], style: Style) -> Option<&str> {
    let texts = filled(cells);
    if texts.iter().any(|text| is_clearly_time(text)) {
        return Numerals::new(Some("s"), style).type_of(&texts).map(|_| "s");
    }
    let unit = texts.iter().find_map(|text| unit_of(text))?;
    let numerals = Numerals::new(Some(unit), style);
    let has_unit = |text: &&str| {
        *text == "0"
            || (text.contains(unit)
                && unit_of(text).is_none_or(|other| other == unit)
                && numerals.is_whole(text).is_some())
    };
    texts.iter().all(has_unit).then_some(unit)
}

fn filled(cells: &[String]) -> Vec<&str> {
    cells.iter().map(String::as_str).filter(|text| !text.is_empty()).collect()
}

fn seldom_repeat<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for text in texts.map(str::trim).filter(|text| !text.is_empty()) {
        *counts.entry(fold_text(text)).or_default() += 1;
    }
    let lone = counts.values().filter(|count| **count == 1).count();
    counts.is_empty() || 2 * lone > counts.values().sum()
}

/// Whether some text occurs only once, and has more words than a name in a game would.
fn has_a_comment(texts: &[&str]) -> bool {
    const MOST_WORDS_IN_A_NAME: usize = 5;
    let is_long = |part: &str| part.split_whitespace().count() > MOST_WORDS_IN_A_NAME;
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for part in texts.iter().flat_map(|text| text.split([';', '\n'])).filter(|part| is_long(part)) {
        *counts.entry(part).or_default() += 1;
    }
    counts.values().any(|count| *count == 1)
}

/// Whether some cell is texts with commas between them that each also fill a cell, as a form's checkboxes give.
fn has_checkbox_answers(texts: &[&str]) -> bool {
    let alone: HashSet<String> = texts.iter().map(|text| fold_text(text)).collect();
    let is_answers = |text: &&str| {
        text.contains(',') && text.split(',').all(|part| alone.contains(&fold_text(part.trim())))
    };
    texts.iter().any(is_answers)
}

fn list_keys(texts: &[&str], style: Style) -> Option<String> {
    let from_json = |text: &&str| serde_json::from_str::<Vec<serde_json::Value>>(text).ok();
    if let Some(items) = texts.iter().map(from_json).collect::<Option<Vec<_>>>().map(|lists| lists.concat()) {
        let kind = |value: &serde_json::Value| {
            if value.is_string() {
                "text"
            } else if value.is_boolean() {
                "bool"
            } else {
                "number"
            }
        };
        let members: indexmap::IndexMap<&String, &str> = items
            .iter()
            .filter_map(|item| item.as_object())
            .flatten()
            .map(|(key, value)| (key, kind(value)))
            .collect();
        let fields = members
            .iter()
            .map(|(key, kind)| format!("{{ name = {}, type = \"{kind}\" }}", toml_text(&identifier(key))));
        return Some(if members.is_empty() {
            format!("of = \"{}\"", items.first().map_or("number", kind))
        } else {
            format!("fields = [{}]", joined(fields, ", "))
        });
    }
    texts.iter().find(|text| text.contains(';'))?;
    let items: Vec<&str> = texts
        .iter()
        .flat_map(|text| text.split(';'))
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .collect();
    let amounts: Option<Vec<&str>> = items.iter().map(|item| Some(item.rsplit_once(' ')?.1)).collect();
    let numerals = Numerals::new(None, style);
    Some(match (numerals.type_of(&items), amounts.and_then(|amounts| numerals.type_of(&amounts))) {
        (Some(kind), _) => format!("of = \"{kind}\""),
        (None, Some(kind)) => format!(
            "fields = [{{ name = \"name\", type = \"text\" }}, {{ name = \"amount\", type = \"{kind}\" }}]"
        ),
        (None, None) => TEXT_ITEMS.to_owned(),
    })
}

fn text_kind(texts: &[&str]) -> Guessed {
    let distinct: indexmap::IndexMap<String, &str> =
        texts.iter().rev().map(|text| (fold_text(text), *text)).collect();
    if !(2..=CHOICES).contains(&distinct.len()) || distinct.len() == texts.len() || distinct.contains_key("")
    {
        return Guessed::Text;
    }
    let mut values: Vec<String> = distinct.into_values().map(String::from).collect();
    values.sort();
    Guessed::Choice(values)
}

pub fn guess(cells: &[String], style: Style) -> Guess {
    let texts = filled(cells);
    let flags: Option<Vec<bool>> = texts.iter().map(|text| parse_flag(text)).collect();
    let unit = column_unit(cells, style);
    let numerals = Numerals::new(unit, style);
    let number = numerals.type_of(&texts);
    // A column of nothing but 1 is more likely a level than a flag.
    let is_flag = |flags: Vec<bool>| {
        number.is_none() || (flags.contains(&true) && flags.contains(&false) && flags.len() > 2)
    };
    let kind = match number {
        _ if texts.is_empty() => Guessed::Text,
        _ if flags.is_some_and(is_flag) => Guessed::Flag,
        _ if let Some(keys) = list_keys(&texts, style) => Guessed::List(keys),
        Some(INT) if unit != Some("s") => Guessed::Whole,
        Some(_) => Guessed::Number,
        None if has_checkbox_answers(&texts) => Guessed::List(TEXT_ITEMS.to_owned()),
        None => text_kind(&texts),
    };
    let percent = texts.iter().any(|text| text.ends_with('%')).then_some("%");
    let is_free_text = match &kind {
        Guessed::Text => seldom_repeat(texts.iter().copied()) || has_a_comment(&texts),
        Guessed::Choice(_) => has_a_comment(&texts),
        // A comment may have a semicolon too.
        Guessed::List(keys) if keys == TEXT_ITEMS && !texts[0].starts_with('[') => {
            seldom_repeat(texts.iter().flat_map(|text| text.split([';', ','])))
        }
        _ => false,
    };
    Guess {
        is_small: numerals.are_small(&texts, number == Some(INT)),
        unit: if matches!(kind, Guessed::Whole | Guessed::Number) {
            unit.or(percent).map(String::from)
        } else {
            None
        },
        is_free_text,
        kind,
        has_blanks: texts.len() < cells.len(),
    }
}
