//! A formula as one file that stands by itself, with its authors' comments and layout.

use super::load::{Formula, FormulaFile};
use super::syntax::{Definition, Edits, Span};
use crate::number::Model;
use std::collections::HashSet;

impl Formula {
    /// The definition's text once the edits are made.
    pub fn edited(&self, definition: &Definition, edits: &Edits) -> String {
        edits.print(definition, &self.parts[definition.span.file].source.text)
    }

    /// The files that it extends come first. `model` takes the place of every `numbers` statement.
    pub fn flattened(&self, edits: &Edits, model: Model) -> String {
        let mut written = HashSet::new();
        let files: Vec<String> =
            self.parts.iter().rev().map(|file| self.file_text(file, edits, &mut written)).collect();
        let mut text =
            if model == Model::Exact { String::new() } else { format!("numbers {}\n", model.name()) };
        let mut needs_gap = false;
        // What was taken out leaves stray separators and runs of blank lines.
        for line in files.iter().flat_map(|file| [""].into_iter().chain(file.lines())) {
            let line = line.trim_end().trim_start_matches("; ");
            if line.is_empty() {
                needs_gap = true;
            } else {
                text.extend([if needs_gap { "\n" } else { "" }, line, "\n"]);
                needs_gap = false;
            }
        }
        text
    }

    /// Each definition stands where the first file had it, as the last file has it.
    fn file_text<'a>(&self, file: &'a FormulaFile, edits: &Edits, written: &mut HashSet<&'a str>) -> String {
        let mut pieces: Vec<(Span, String)> =
            file.extends.iter().chain(&file.numbers).map(|span| (*span, String::new())).collect();
        for own in &file.definitions {
            let last = &self.definitions[&own.name.text];
            let text = match written.insert(&own.name.text) {
                true => self.text(self.comment_above(last)).to_owned() + &self.edited(last, edits),
                false => String::new(),
            };
            pieces.push((self.comment_above(own).to(own.span), text));
        }
        pieces.sort();
        let (mut text, mut position) = (String::new(), 0);
        for (span, piece) in pieces {
            text += &file.source.text[position..span.start];
            text += &piece;
            position = span.end;
        }
        text + &file.source.text[position..]
    }

    /// The comment lines directly above the definition, unless they open the file.
    pub fn comment_above(&self, definition: &Definition) -> Span {
        let Span { file, start: end, .. } = definition.span;
        let before = &self.parts[file].source.text[..end];
        let length: usize =
            before.split_inclusive('\n').rev().take_while(|line| line.starts_with('#')).map(str::len).sum();
        Span { file, start: if length < before.len() { end - length } else { end }, end }
    }
}
