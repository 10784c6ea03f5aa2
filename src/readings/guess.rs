//! What a column holds, guessed from its cells. `init` writes the guess to the config for a person to check.

use crate::base::names::{continues_identifier, fold_text, is_identifier, tidy};
use crate::base::wording::joined;
use crate::schema::{Cell, Decimal, Field, Kind, Raw, Style, parse_flag};

/// More different texts than this are names, not a choice.
const CHOICES: usize = 20;
const INT: &str = "int";

pub(crate) fn toml_text(text: &str) -> String {
    // A JSON string is a TOML one too, but for DEL, and always keeps to one line.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// A name that a formula can use for the column.
pub(crate) fn identifier(column: &str) -> String {
    let words: Vec<String> = tidy(column)
        .split(|c| !continues_identifier(c))
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect();
    match words.join("_") {
        name if name.is_empty() => "column".to_owned(),
        name if crate::base::names::RESERVED.contains(&name.as_str()) => name + "_",
        name if is_identifier(&name) => name,
        name => format!("_{name}"),
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Guessed {
    Flag,
    Whole,
    Number,
    Choice(Vec<String>),
    Text,
    /// With the config's keys for its items.
    List(String),
}

pub(crate) struct Guess {
    pub kind: Guessed,
    pub unit: Option<&'static str>,
    pub has_blanks: bool,
    /// Whether the usual tolerance of 3 would be too wide for these numbers.
    pub is_small: bool,
}

/// Whether the cell is whole numbers; none if it is not numbers at all. `1,234` is not sure to be whole,
/// so its column asks for the decimal mark and does not assume one.
fn is_whole(text: &str, style: Style) -> Option<bool> {
    let field = Field { unit: Some("%".into()), ..Field::new("", Kind::Number) };
    let read = |style| field.read_observed(&Raw::text(text), style).ok();
    match read(style) {
        Some(Cell::Between(low, high)) => Some(low.iter().chain(&high).all(|end| end.is_whole())),
        Some(other) => other.number().map(|number| number.is_whole()),
        None => read(Style { decimal: Some(Decimal::Point), ..style }).map(|_| false),
    }
}

fn number_type(texts: &[&str], style: Style) -> Option<&'static str> {
    let read: Vec<_> = texts.iter().filter_map(|text| is_whole(text, style)).collect();
    // A few slips do not make a column text; they are reported when it is read.
    (2 * read.len() > texts.len()).then(|| if read.iter().all(|is_whole| *is_whole) { INT } else { "number" })
}

/// Whether most of the numbers are at most 3 or, where they have decimals, below 10.
fn is_small(texts: &[&str], style: Style, is_whole: bool) -> bool {
    let field = Field { unit: Some("%".into()), ..Field::new("", Kind::Number) };
    let sizes: Vec<f64> = texts
        .iter()
        .filter_map(|text| Some(field.read_observed(&Raw::text(text), style).ok()?.number()?.to_f64().abs()))
        .filter(|size| *size > 0.0)
        .collect();
    2 * sizes.iter().filter(|size| if is_whole { **size <= 3.0 } else { **size < 10.0 }).count() > sizes.len()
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
    Some(match (number_type(&items, style), amounts.and_then(|amounts| number_type(&amounts, style))) {
        (Some(kind), _) => format!("of = \"{kind}\""),
        (None, Some(kind)) => format!(
            "fields = [{{ name = \"name\", type = \"text\" }}, {{ name = \"amount\", type = \"{kind}\" }}]"
        ),
        (None, None) => "of = \"text\"".to_owned(),
    })
}

/// Whether some cells are times, and most are times or numbers.
fn are_times(texts: &[&str], style: Style) -> bool {
    let count = |unit: Option<&str>| {
        let field = Field { unit: unit.map(String::from), ..Field::new("", Kind::Number) };
        texts.iter().filter(|text| field.figure(&Raw::text(text), style).is_some()).count()
    };
    count(Some("s")) > count(None) && 2 * count(Some("s")) > texts.len()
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

pub(crate) fn guess(cells: &[String], style: Style) -> Guess {
    let texts: Vec<&str> = cells.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
    let flags: Option<Vec<bool>> = texts.iter().map(|text| parse_flag(text)).collect();
    let (number, is_time) = (number_type(&texts, style), are_times(&texts, style));
    // A column of nothing but 1 is more likely a level than a flag.
    let is_flag = |flags: Vec<bool>| {
        number.is_none() || (flags.contains(&true) && flags.contains(&false) && flags.len() > 2)
    };
    let kind = match number {
        _ if texts.is_empty() => Guessed::Text,
        _ if flags.is_some_and(is_flag) => Guessed::Flag,
        _ if let Some(keys) = list_keys(&texts, style) => Guessed::List(keys),
        _ if is_time => Guessed::Number,
        Some(INT) => Guessed::Whole,
        Some(_) => Guessed::Number,
        None => text_kind(&texts),
    };
    let unit = match kind {
        Guessed::Whole | Guessed::Number if texts.iter().any(|text| text.ends_with('%')) => Some("%"),
        Guessed::Number if is_time => Some("s"),
        _ => None,
    };
    Guess {
        is_small: is_small(&texts, style, number == Some(INT)),
        kind,
        unit,
        has_blanks: texts.len() < cells.len(),
    }
}
