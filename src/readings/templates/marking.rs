//! Changing a template by marking the words of a line that it matches.

use super::syntax::{Part, Template};
use engine::base::names::{fold_name, tidy};
use regex::Regex;

/// A piece of an example line.
pub struct LinePiece {
    pub text: String,
    /// The name of the value or flag that the template takes from here.
    pub name: Option<String>,
    /// Whether other lines may have other text here.
    pub varies: bool,
    /// The template in which this piece is marked the other way. Spaces and punctuation have none.
    pub if_toggled: Option<Template>,
}

/// A part of a template, with the text that it stands for in the example.
#[derive(Clone)]
struct Matched {
    part: Part,
    text: String,
}

impl Template {
    /// Returns `None` if the template does not match the line.
    pub fn pieces_of(&self, line: &str) -> Option<Vec<LinePiece>> {
        let matched = self.matched_parts(&tidy(line))?;
        let piece = |(index, Matched { part, text }): (usize, &Matched)| LinePiece {
            text: text.clone(),
            name: match part {
                Part::Value(name) | Part::Flag { name, .. } => Some(name.clone()),
                _ => None,
            },
            varies: !matches!(part, Part::Fixed(_)),
            if_toggled: self.toggled(&matched, index),
        };
        Some(matched.iter().enumerate().map(piece).collect())
    }

    /// Fixed text is cut into words and what lies between them.
    fn matched_parts(&self, line: &str) -> Option<Vec<Matched>> {
        let loosely = |text: &str| regex::escape(text).replace(' ', r"\s+");
        let group = |part: &Part| match part {
            Part::Fixed(text) => format!("({})", loosely(text)),
            Part::Flag { text, .. } => format!("({})?", loosely(text)),
            Part::Value(_) => "(.+?)".to_owned(),
            Part::Skip => "(.*?)".to_owned(),
        };
        let source: String = self.parts.iter().map(group).collect();
        let captures_of = |source: String| Regex::new(&source).ok()?.captures(line);
        // A template need not reach the end of its line.
        let captures = captures_of(format!("{source}$")).or_else(|| captures_of(source))?;
        let words = Regex::new(r"\w+(?:['.,]\w+)*|\W+").ok()?;

        let mut matched = Vec::new();
        for (part, captured) in self.parts.iter().zip(captures.iter().skip(1)) {
            match part {
                Part::Fixed(text) => matched.extend(words.find_iter(text).map(|word| Matched {
                    part: Part::Fixed(word.as_str().to_owned()),
                    text: word.as_str().to_owned(),
                })),
                Part::Flag { text, .. } => matched.push(Matched { part: part.clone(), text: text.clone() }),
                _ => matched.push(Matched { part: part.clone(), text: captured?.as_str().to_owned() }),
            }
        }
        Some(matched)
    }

    /// A word or a skipped part becomes a value. A value or a flag becomes fixed text.
    fn toggled(&self, matched: &[Matched], index: usize) -> Option<Self> {
        let Matched { part, text } = &matched[index];
        let mut parts: Vec<Part> = matched.iter().map(|other| other.part.clone()).collect();
        parts[index] = match part {
            Part::Value(_) | Part::Flag { .. } => Part::Fixed(text.clone()),
            _ if text.contains(char::is_alphanumeric) => Part::Value(self.unused_name(text)),
            _ => return None,
        };
        parts.iter().map(written).collect::<String>().parse().ok()
    }

    fn unused_name(&self, example: &str) -> String {
        let stem = if example.starts_with(|c: char| c.is_ascii_digit()) { "number" } else { "name" };
        // Numbered names would be taken for several tries.
        let candidates = ('a'..='z').map(|letter| format!("{stem}_{letter}"));
        let is_free = |name: &String| self.names().all(|taken| fold_name(taken) != fold_name(name));
        [stem.to_owned()].into_iter().chain(candidates).find(is_free).unwrap_or_default()
    }
}

fn written(part: &Part) -> String {
    let escaped = |text: &str| text.replace('{', "{{").replace('}', "}}");
    match part {
        Part::Fixed(text) => escaped(text),
        Part::Value(name) => format!("{{{name}}}"),
        Part::Skip => "{}".to_owned(),
        Part::Flag { name, text } => format!("{{{name}?{}}}", escaped(text)),
    }
}
