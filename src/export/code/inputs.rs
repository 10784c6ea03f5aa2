//! The code that checks an export's inputs, and fills in their defaults and lookups.

use super::language::{Code, call};
use super::writer::Context;
use crate::source::Roster;
use engine::number::Model;
use engine::schema::{Cell, Field, Kind};

/// The names of the fields of records that may be blank.
pub(super) fn optional_fields(field: &Field) -> Vec<String> {
    match &field.kind {
        Kind::List(item) => optional_fields(item),
        Kind::Record(fields) => fields
            .iter()
            .filter(|own| own.when_blank() == Some(Cell::Blank))
            .map(|own| own.name.clone())
            .collect(),
        _ => Vec::new(),
    }
}

pub(super) fn has_free_text(field: &Field) -> bool {
    match &field.kind {
        Kind::List(item) => has_free_text(item),
        Kind::Record(fields) => fields.iter().any(has_free_text),
        other => *other == Kind::Text,
    }
}

impl Context<'_> {
    fn declared_texts(&mut self, field: &Field) -> Code {
        let Kind::Choice(values) = &field.kind else { return self.list(&[]) };
        let values: Vec<Code> = values.iter().map(|value| self.text(value)).collect();
        self.list(&values)
    }

    fn reader(&mut self, field: &Field) -> Code {
        match &field.kind {
            Kind::Bool => Code::atom("flag"),
            Kind::Text => Code::atom("text"),
            Kind::Choice(_) => call("choice", &[self.declared_texts(field)]),
            Kind::List(item) if item.kind.is_text() => {
                call("list_of_texts", &[self.reader(item), self.declared_texts(item)])
            }
            Kind::List(item) => call("list_of", &[self.reader(item)]),
            Kind::Record(fields) => {
                let mut parts = Vec::new();
                for own in fields {
                    // Only texts and choices are marked, since a reader gives an item's spare words to those.
                    let mut options = Vec::new();
                    if own.kind.is_text() {
                        options.push(("kind".to_owned(), self.text(own.kind.name())));
                    }
                    parts.push(self.entry(own, &own.name, options));
                }
                call("record_of", &[self.list(&parts)])
            }
            Kind::Int | Kind::Number => {
                let [low, high] = [&field.min, &field.max]
                    .map(|end| self.cell(&end.clone().map_or(Cell::Blank, Cell::Number)));
                let read = call(
                    if field.kind == Kind::Int { "whole_number" } else { "number" },
                    &[low, high, self.flag(field.is_percent())],
                );
                if self.model == Model::F32 { call("as_single", &[read]) } else { read }
            }
        }
    }

    /// `name` is what the code calls the field.
    fn entry(&mut self, field: &Field, name: &str, mut options: Vec<(String, Code)>) -> Code {
        let aliases: Vec<Code> =
            field.names().filter(|own| *own != name).map(|own| self.label(own)).collect();
        if !aliases.is_empty() {
            options.insert(0, ("aliases".to_owned(), self.list(&aliases)));
        }
        match field.when_blank() {
            Some(Cell::Blank) => options.insert(0, ("optional".to_owned(), self.flag(true))),
            Some(default) => options.insert(0, ("default".to_owned(), self.cell(&default))),
            None => {}
        }
        let read = self.reader(field);
        self.language.input(self.label(name), read, &options)
    }

    pub fn input(&mut self, field: &Field, roster: Option<Roster>) -> Code {
        let mut options = Vec::new();
        if let Some(Roster { by, rows }) = roster {
            let keys: Vec<Code> =
                by.iter().map(|key| self.label(&self.language.member_name(&key.name))).collect();
            let row = |cells: &Vec<Cell>| {
                let cells: Vec<Code> = cells
                    .iter()
                    .map(|cell| self.cell(if cell.is_empty() { &Cell::Blank } else { cell }))
                    .collect();
                Code::atom(format!("\n        {}", self.list(&cells).text))
            };
            let rows: Vec<Code> = rows.iter().map(row).collect();
            let rows = Code::atom(self.list(&rows).text.replace(", \n", ",\n"));
            options = vec![
                ("look_up".to_owned(), Code::atom("looked_up")),
                ("by".to_owned(), self.list(&keys)),
                ("rows".to_owned(), rows),
            ];
        }
        self.entry(field, &self.language.member_name(&field.name), options)
    }
}
