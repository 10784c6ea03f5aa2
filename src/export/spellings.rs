//! One spelling for each text.
//!
//! To the engine, `Fire-Ball` and `fire ball` are the same text. An export writes all such texts in one way, and
//! turns typed texts into that spelling too, so that it can compare them with its language's plain `==`.

use crate::source::ExportSource;
use engine::base::names::fold_text;
use engine::schema::{Cell, Field, FieldKind};
use indexmap::IndexMap;

/// The spelling that a choice declares wins, then that of a lookup's key, and otherwise the first that is met.
#[derive(Default)]
pub(crate) struct Spellings {
    by_folded_text: IndexMap<String, String>,
}

impl Spellings {
    pub fn of(source: &ExportSource) -> Self {
        let mut spellings = Self::default();
        for field in source.suite.schema().fields() {
            spellings.add_choices(field);
        }
        for input in &source.inputs {
            for key in source.suite.reader.rows.keys_of(*input).unwrap_or_default() {
                if let Cell::Text(text) = key {
                    spellings.spell(&text);
                }
            }
        }
        spellings
    }

    fn add_choices(&mut self, field: &Field) {
        match &field.kind {
            FieldKind::Choice(values) => {
                for value in values.iter() {
                    self.spell(value);
                }
            }
            FieldKind::List(item) => self.add_choices(item),
            FieldKind::Record(fields) => {
                for inner in fields {
                    self.add_choices(inner);
                }
            }
            _ => {}
        }
    }

    /// The one spelling of this text. A text that is new keeps its own, which is used from then on.
    pub fn spell(&mut self, text: &str) -> String {
        self.by_folded_text.entry(fold_text(text)).or_insert_with(|| text.to_owned()).clone()
    }

    /// The cells, with each text in its one spelling.
    pub fn spell_cells(&mut self, mut cells: Vec<Cell>) -> Vec<Cell> {
        for cell in &mut cells {
            if let Cell::Text(text) = cell {
                *text = self.spell(text).into();
            }
        }
        cells
    }

    /// Every text that has been met so far.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.by_folded_text.values().map(String::as_str)
    }
}
