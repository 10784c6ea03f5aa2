//! One spelling for each text, so that an export can compare texts plainly.

use indexmap::IndexMap;

use super::source::ExportSource;
use engine::base::names::fold_text;
use engine::schema::{Cell, Field, Kind};

/// By folded form. A choice's spelling comes first, and otherwise the first that is met.
#[derive(Default)]
pub(super) struct Spellings(IndexMap<String, String>);

impl Spellings {
    pub fn of(source: &ExportSource) -> Self {
        let mut spellings = Self::default();
        for field in source.subject.schema().fields() {
            spellings.note_choices(field);
        }
        for key in
            source.inputs.iter().filter_map(|input| source.subject.reader.rows.keys_of(*input)).flatten()
        {
            if let Cell::Text(text) = key {
                spellings.spell(&text);
            }
        }
        spellings
    }

    fn note_choices(&mut self, field: &Field) {
        match &field.kind {
            Kind::Choice(values) => values.iter().for_each(|value| drop(self.spell(value))),
            Kind::List(item) => self.note_choices(item),
            Kind::Record(fields) => fields.iter().for_each(|own| self.note_choices(own)),
            _ => {}
        }
    }

    pub fn spell(&mut self, text: &str) -> String {
        self.0.entry(fold_text(text)).or_insert_with(|| text.to_owned()).clone()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }
}
