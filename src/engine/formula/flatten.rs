//! Writes a formula as one file that extends no other, with its authors' comments and layout.

use super::load::{Formula, FormulaFile};
use super::syntax::{Definition, Edits, Span};
use crate::number::NumberModel;
use std::collections::HashSet;

impl Formula {
    /// The definition's text once the edits are made.
    pub fn edited(&self, definition: &Definition, edits: &Edits) -> String {
        edits.print(definition, &self.files[definition.span.file].source.text)
    }

    /// The text of all the formula's files with the edits made, starting with the file that extends no other.
    /// `model` takes the place of every `numbers` statement.
    pub fn flattened(&self, edits: &Edits, model: NumberModel) -> String {
        let mut text = String::new();
        if model != NumberModel::Exact {
            text += &format!("numbers {}\n", model.name());
        }
        let mut written = HashSet::new();
        for file in self.files.iter().rev() {
            push_tidied(&mut text, &self.file_text(file, edits, &mut written));
        }
        text
    }

    /// One file's share of the text. A definition that a later file replaces keeps its place but takes the later
    /// text. `written` holds the names that have their place already.
    fn file_text<'a>(&self, file: &'a FormulaFile, edits: &Edits, written: &mut HashSet<&'a str>) -> String {
        let mut replacements: Vec<(Span, String)> = Vec::new();
        for statement in file.extends.iter().chain(&file.numbers) {
            replacements.push((*statement, String::new()));
        }
        for definition in &file.definitions {
            let in_force = &self.definitions[&definition.name.text];
            let new_text = if written.insert(&definition.name.text) {
                self.text(self.comment_above(in_force)).to_owned() + &self.edited(in_force, edits)
            } else {
                String::new()
            };
            replacements.push((self.comment_above(definition).to(definition.span), new_text));
        }
        replacements.sort();

        let mut text = String::new();
        let mut position = 0;
        for (span, new_text) in replacements {
            text += &file.source.text[position..span.start];
            text += &new_text;
            position = span.end;
        }
        text + &file.source.text[position..]
    }

    /// The comment lines directly above the definition. Those that open the file are about the whole file, and
    /// so do not count.
    pub fn comment_above(&self, definition: &Definition) -> Span {
        let Span { file, start: end, .. } = definition.span;
        let before = &self.files[file].source.text[..end];
        let comment_lines = before.split_inclusive('\n').rev().take_while(|line| line.starts_with('#'));
        let length: usize = comment_lines.map(str::len).sum();
        let opens_file = length == before.len();
        Span { file, start: if opens_file { end } else { end - length }, end }
    }
}

/// Adds a blank line and then a file's lines. It drops the stray separators and the runs of blank lines that are
/// left where statements were taken out.
fn push_tidied(text: &mut String, file_text: &str) {
    let mut needs_blank_line = true;
    for line in file_text.lines() {
        let line = line.trim_end().trim_start_matches("; ");
        if line.is_empty() {
            needs_blank_line = true;
            continue;
        }
        if needs_blank_line {
            text.push('\n');
        }
        text.push_str(line);
        text.push('\n');
        needs_blank_line = false;
    }
}
