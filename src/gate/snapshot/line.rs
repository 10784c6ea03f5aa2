//! One reading as one line: `"third" | DEF=30; skill="Scratch" | damage 452 -> 451 lenient`.
//!
//! Quoted text never holds a bare `"`, `|` or `;`, so a line can be split without a parser.

use super::allowance;
use super::draws::Draws;
use super::reading::{NO_ID, NO_INPUTS, Reading, TALLY};
use engine::columns::Batch;
use engine::grade::{Aside, Graded};
use engine::schema::Role;
use engine::schema::{Cell, Field, Kind, Schema};
use std::fmt::Write;

/// Stands for the outcome of a reading that this run did not cover. Never written to a file.
pub(super) const UNCOVERED: &str = "?";

fn push_text(line: &mut String, text: &str) {
    push_quoted(line, text, &[]);
}

fn push_quoted(line: &mut String, text: &str, also_escaped: &[char]) {
    line.push('"');
    for c in text.chars() {
        if c.is_control()
            || also_escaped.contains(&c)
            || matches!(c, '"' | '|' | ';' | '\\' | '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            line.extend(c.escape_unicode());
        } else {
            line.push(c);
        }
    }
    line.push('"');
}

/// A value seen or predicted. Among those, `->` and `#` are marks too.
fn push_value(line: &mut String, value: &Cell) {
    match value {
        Cell::Text(text) => push_quoted(line, text, &['>', '#']),
        other => write!(line, "{other}").unwrap_or_default(),
    }
}

pub(super) fn unescaped(quoted: &str) -> Option<String> {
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
pub struct LineWriter<'a> {
    schema: &'a Schema,
    inputs: Vec<usize>,
    /// What `previous` and `since` found. These follow the other inputs, with their names in quotes.
    history: Vec<usize>,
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
            inputs: sorted(schema.input_names().collect())
                .into_iter()
                .filter(|input| !schema.inputs[*input].role.is_derived())
                .collect(),
            history: Vec::new(),
            outputs: sorted(schema.output_names().collect()),
        }
    }

    /// For a version that looks back in these inputs; none if it reads no such input.
    pub fn looking_back(schema: &'a Schema, reads: impl Fn(usize) -> bool) -> Option<Self> {
        let mut history: Vec<usize> = (0..schema.inputs.len())
            .filter(|input| schema.inputs[*input].role == Role::History && reads(*input))
            .collect();
        history.sort_by_key(|input| &schema.inputs[*input].name);
        (!history.is_empty()).then(|| Self { history, ..Self::new(schema) })
    }

    /// What `Line::content` will be for this row.
    pub fn content(&self, batch: &Batch, row: usize) -> String {
        Reading::of(&self.reading(batch, row)).content(&self.values(batch, row, None))
    }

    /// The id and the inputs.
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
        for input in &self.history {
            let (field, cell) = (&self.schema.inputs[*input], batch.inputs()[*input].get(row));
            line.push_str(std::mem::replace(&mut separator, "; "));
            push_text(&mut line, &field.name);
            line.push('=');
            push_cell(&mut line, &cell, field);
        }
        if batch.times(row) != 1 {
            line.extend([std::mem::replace(&mut separator, "; "), TALLY, "=", &batch.times(row).to_string()]);
        }
        if separator == "; " { line } else { format!("{line} | {NO_INPUTS}") }
    }

    /// The rest of the line. `graded` is none for a reading that the run does not cover.
    pub fn values(&self, batch: &Batch, row: usize, graded: Option<&Graded>) -> String {
        let mut line = String::with_capacity(40 * self.outputs.len());
        let mut separator = "";
        for &output in self.outputs.iter().filter(|output| !batch.observed()[**output].is_blank(row)) {
            let name = &self.schema.outputs[output].field.name;
            let observed = batch.observed()[output].get(row);
            line.extend([std::mem::replace(&mut separator, "; "), name, " "]);
            push_value(&mut line, &observed);
            line.push_str(" -> ");
            let Some(graded) = graded.filter(|graded| !graded.aside.is_left_out(row)) else {
                line.push_str(UNCOVERED);
                continue;
            };
            match graded.predicted_cell(batch, output, row) {
                Some(predicted) => {
                    let grade = graded.grades[output][row];
                    push_value(&mut line, &predicted);
                    line.extend([" ", grade.name()]);
                    let bits = || grade.is_exact().then(|| graded.bits(batch, output, row));
                    let draws_of = |spread| Draws::new(spread, &observed, bits(), graded.claim(output, row));
                    if let Some(draws) = graded.spread(output, row).and_then(draws_of) {
                        write!(line, "{draws}").unwrap_or_default();
                    }
                }
                None if graded.aside.0.get(&row) == Some(&Aside::Disputed) => line.push_str("disputed"),
                None => line.push_str(graded.grades[output][row].name()),
            }
        }
        if let Some(allowed) = graded.and_then(|graded| graded.allowance(row)) {
            line.push_str(&allowance::written(&allowed));
        }
        line
    }
}
