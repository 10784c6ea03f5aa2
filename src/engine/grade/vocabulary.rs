//! The texts behind the codes that a text output is predicted as.

use crate::columns::Column;
use crate::formula::Symbols;
use crate::number::Number;
use crate::schema::{Cell, Kind, Schema};
use std::sync::Arc;

/// Where a text is spelt in several ways, the earliest of these has it right.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(Vec<Arc<Symbols>>);

fn intern_texts(cell: &Cell, symbols: &mut Symbols) {
    match cell {
        Cell::Text(text) => _ = symbols.intern(text),
        Cell::List(items) => items.iter().for_each(|item| intern_texts(item, symbols)),
        Cell::Record(fields) => fields.iter().for_each(|(_, field)| intern_texts(field, symbols)),
        _ => {}
    }
}

impl Vocabulary {
    /// Of the outputs' choices, the version's `own` texts, and those that it may have passed on from the inputs.
    pub fn new(schema: &Schema, own: Arc<Symbols>, inputs: &[Column]) -> Self {
        if !schema.outputs.iter().any(|output| output.field.kind.is_text()) {
            return Self::default();
        }
        let (mut choices, mut given) = (Symbols::default(), Symbols::default());
        for output in &schema.outputs {
            if let Kind::Choice(values) = &output.field.kind {
                values.iter().for_each(|value| _ = choices.intern(value));
            }
        }
        inputs.iter().flat_map(|column| &column.pool).for_each(|cell| intern_texts(cell, &mut given));
        Self(vec![Arc::new(choices), own, Arc::new(given)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text, with a key that puts texts in the order in which they were written.
    pub fn find(&self, code: &Number) -> Option<([usize; 2], Arc<str>)> {
        let in_source = |(source, symbols): (usize, &Arc<Symbols>)| {
            symbols.get(code.to_i64()?).map(|(position, text)| ([source, position], text.clone()))
        };
        self.0.iter().enumerate().find_map(in_source)
    }

    /// A prediction as a value of the same kind as the one seen.
    pub fn like(&self, observed: &Cell, predicted: Number) -> Cell {
        match observed {
            Cell::Text(_) => Cell::Text(self.find(&predicted).map(|(_, text)| text).unwrap_or_default()),
            _ => Cell::Number(predicted),
        }
    }
}
