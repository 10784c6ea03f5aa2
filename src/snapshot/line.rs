//! One reading as one line: `"third" | DEF=30; skill="Scratch" | damage 452 -> 451 lenient`.
//!
//! Quoted text never holds a bare `"`, `|` or `;`, so a line can be split without a parser.

use crate::base::names::fold;
use crate::grade::{Grade, Graded, Standing, Target};
use crate::number::{Model, Number};
use crate::readings::Batch;
use crate::schema::{Cell, Field, Kind, Raw, Schema, Style};
use std::fmt::Write;

/// Stands for the outcome of a reading that this run did not cover. Never written to a file.
const UNCOVERED: &str = "?";
const NO_ID: &str = "no id";
const NO_INPUTS: &str = "no inputs";

fn push_text(line: &mut String, text: &str) {
    line.push('"');
    for c in text.chars() {
        if c.is_control()
            || matches!(c, '"' | '|' | ';' | '\\' | '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            line.extend(c.escape_unicode());
        } else {
            line.push(c);
        }
    }
    line.push('"');
}

fn unescaped(quoted: &str) -> Option<String> {
    let mut parts = quoted.strip_prefix('"')?.strip_suffix('"')?.split("\\u{");
    let mut text = parts.next()?.to_owned();
    for part in parts {
        let (code, rest) = part.split_once('}')?;
        text.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        text.push_str(rest);
    }
    Some(text)
}

/// A record's defaults are left out, so that declaring a new field changes no line.
fn push_cell(line: &mut String, cell: &Cell, field: &Field) {
    match (cell, &field.kind) {
        (Cell::Text(text), _) => push_text(line, text),
        (Cell::List(items), Kind::List(element)) => {
            line.push('[');
            for (index, item) in items.iter().enumerate() {
                line.push_str(if index == 0 { "" } else { ", " });
                push_cell(line, item, element);
            }
            line.push(']');
        }
        (Cell::Record(parts), Kind::Record(fields)) => {
            let mut parts: Vec<_> = parts
                .iter()
                .zip(fields)
                .filter(|((_, part), field)| field.when_blank().as_ref() != Some(part))
                .collect();
            parts.sort_by_key(|((name, _), _)| name);
            line.push('{');
            for (index, ((name, part), field)) in parts.into_iter().enumerate() {
                line.extend([if index == 0 { "" } else { " " }, name, ":"]);
                push_cell(line, part, field);
            }
            line.push('}');
        }
        _ => write!(line, "{cell}").unwrap_or_default(),
    }
}

/// Writes names in their sorted order, so that rearranging the config changes no snapshot.
pub(crate) struct LineWriter<'a> {
    schema: &'a Schema,
    inputs: Vec<usize>,
    outputs: Vec<usize>,
}

impl<'a> LineWriter<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        let sorted = |names: Vec<&str>| {
            let mut order: Vec<usize> = (0..names.len()).collect();
            order.sort_by_key(|index| names[*index]);
            order
        };
        Self {
            schema,
            inputs: sorted(schema.input_names().collect()),
            outputs: sorted(schema.output_names().collect()),
        }
    }

    /// The part of the line that is the same under every version.
    pub fn reading(&self, batch: &Batch, row: usize) -> String {
        let mut line = String::with_capacity(128);
        match &batch.remarks(row).id {
            Some(id) => push_text(&mut line, id),
            None => line.push_str(NO_ID),
        }
        let mut separator = " | ";
        for (field, cell) in self
            .inputs
            .iter()
            .filter_map(|i| Some((&self.schema.inputs[*i], batch.inputs()[*i].recorded(row)?)))
        {
            line.extend([std::mem::replace(&mut separator, "; "), &field.name, "="]);
            push_cell(&mut line, &cell, field);
        }
        if separator == "; " { line } else { format!("{line} | {NO_INPUTS}") }
    }

    /// `graded` is none for a reading that the run does not cover.
    pub fn line(&self, reading: &str, batch: &Batch, row: usize, graded: Option<&Graded>) -> String {
        let mut line = String::with_capacity(reading.len() + 40 * self.outputs.len());
        line.push_str(reading);
        let mut separator = " | ";
        for &output in self.outputs.iter().filter(|output| !batch.observed()[**output].is_blank(row)) {
            let name = &self.schema.outputs[output].field.name;
            write!(
                line,
                "{}{name} {} -> ",
                std::mem::replace(&mut separator, "; "),
                batch.observed()[output].get(row)
            )
            .unwrap_or_default();
            let Some(graded) = graded.filter(|graded| !graded.aside.is_left_out(row)) else {
                line.push_str(UNCOVERED);
                continue;
            };
            match graded.predicted(output, row) {
                Some(Ok(number)) => {
                    write!(line, "{number} {}", graded.grades[output][row].name()).unwrap_or_default()
                }
                None if graded.aside.0.get(&row) == Some(&Standing::Disputed) => line.push_str("disputed"),
                _ => line.push_str(graded.grades[output][row].name()),
            }
        }
        line
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Predicted(Number, Grade),
    Error,
    Skipped,
    Disputed,
    Uncovered,
}

impl Outcome {
    pub fn grade(&self) -> Grade {
        match self {
            Self::Predicted(_, grade) => *grade,
            Self::Error => Grade::Error,
            Self::Skipped | Self::Disputed => Grade::Skipped,
            Self::Uncovered => Grade::Unseen,
        }
    }

    pub fn predicted(&self) -> Option<&Number> {
        if let Self::Predicted(number, _) = self { Some(number) } else { None }
    }

    /// The grade decides what is exact, since a float model may not tell the two numbers apart.
    pub fn distance(&self, observed: &Cell) -> Option<Number> {
        let predicted = self.predicted()?;
        Some(if self.grade().is_exact() {
            Number::ZERO
        } else {
            Target::new(observed, Model::Exact)?.difference(predicted).abs()
        })
    }

    fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once(' ') {
            Some((number, grade)) => Self::Predicted(
                number.parse().ok()?,
                [Grade::Exact, Grade::Lenient, Grade::Failed].into_iter().find(|own| own.name() == grade)?,
            ),
            None => {
                [
                    ("error", Self::Error),
                    ("skipped", Self::Skipped),
                    ("disputed", Self::Disputed),
                    (UNCOVERED, Self::Uncovered),
                ]
                .into_iter()
                .find(|(word, _)| *word == text)?
                .1
            }
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub text: String,
    pub id: Option<String>,
    /// Name and value, as written.
    pub inputs: Vec<(String, String)>,
    pub values: Vec<(String, Cell, Outcome)>,
    /// The inputs and the values seen, with texts folded.
    pub content: String,
}

impl Entry {
    pub fn parse(text: &str) -> Option<Self> {
        let [id, inputs_text, values_text] = text.split(" | ").collect::<Vec<_>>()[..] else { return None };
        let id = if id == NO_ID { None } else { Some(unescaped(id)?) };
        let input =
            |input: &str| input.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
        let inputs =
            inputs_text.split("; ").filter(|input| *input != NO_INPUTS).map(input).collect::<Option<_>>()?;
        let number = Field::new("", Kind::Number);
        let value = |value: &str| {
            let (seen, outcome) = value.split_once(" -> ")?;
            let (name, observed) = seen.split_once(' ')?;
            let style = Style { decimal: Some(crate::schema::Decimal::Point), ..Style::AUTHORED };
            let observed = observed
                .parse()
                .map(Cell::Number)
                .or_else(|_| number.read_observed(&Raw::text(observed), style))
                .ok()?;
            Some((name.to_owned(), observed, Outcome::parse(outcome)?))
                .filter(|(_, observed, _)| *observed != Cell::Blank)
        };
        let values: Vec<_> = values_text.split("; ").map(value).collect::<Option<_>>()?;
        let folded = |(index, part): (usize, &str)| {
            if index % 2 == 1 { format!("\"{}\"", fold(part)) } else { part.to_owned() }
        };
        let mut content: String = inputs_text.split('"').enumerate().map(folded).collect();
        values
            .iter()
            .for_each(|(name, observed, _)| write!(content, "|{name} {observed}").unwrap_or_default());
        Some(Self { text: text.to_owned(), id, inputs, values, content })
    }

    pub fn grade(&self) -> Grade {
        self.values.iter().map(|(.., outcome)| outcome.grade()).max().unwrap_or_default()
    }

    pub fn is(&self, outcome: &Outcome) -> bool {
        self.values.iter().any(|(.., own)| own == outcome)
    }
}
