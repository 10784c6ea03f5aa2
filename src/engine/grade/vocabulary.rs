//! Turning codes back into texts. A text output is predicted as a code, which is a hash of the text.

use crate::columns::Column;
use crate::formula::Symbols;
use crate::number::Number;
use crate::schema::{Cell, FieldKind, Schema};
use std::sync::Arc;

/// Every text that a version may predict.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// If these spell one text in several ways, the earliest source has it right.
    sources: Vec<Arc<Symbols>>,
}

impl Vocabulary {
    /// Gathers the outputs' declared choices, the texts in the version itself, and the texts in the inputs, which the
    /// version may pass on. The vocabulary is empty if no output is text.
    pub(super) fn new(schema: &Schema, version_texts: Arc<Symbols>, inputs: &[Column]) -> Self {
        if !schema.outputs.iter().any(|output| output.field.kind.is_text()) {
            return Self::default();
        }
        let mut declared_texts = Symbols::default();
        for output in &schema.outputs {
            if let FieldKind::Choice(choices) = &output.field.kind {
                for choice in choices.iter() {
                    declared_texts.intern(choice);
                }
            }
        }
        let mut input_texts = Symbols::default();
        for cell in inputs.iter().flat_map(|column| &column.pool) {
            add_texts(cell, &mut input_texts);
        }
        Self { sources: vec![Arc::new(declared_texts), version_texts, Arc::new(input_texts)] }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// The text with this code, after a key that sorts texts into the order in which they were written.
    pub fn find(&self, code: &Number) -> Option<([usize; 2], Arc<str>)> {
        let code = code.to_i64()?;
        for (source, symbols) in self.sources.iter().enumerate() {
            if let Some((position, text)) = symbols.get(code) {
                return Some(([source, position], text.clone()));
            }
        }
        None
    }

    pub(super) fn text_of(&self, code: &Number) -> Option<Arc<str>> {
        self.find(code).map(|(_, text)| text)
    }
}

fn add_texts(cell: &Cell, symbols: &mut Symbols) {
    match cell {
        Cell::Text(text) => _ = symbols.intern(text),
        Cell::List(items) => items.iter().for_each(|item| add_texts(item, symbols)),
        Cell::Record(fields) => fields.iter().for_each(|(_, field)| add_texts(field, symbols)),
        _ => {}
    }
}
