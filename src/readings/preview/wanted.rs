//! What a command knows of a file's columns before it has a schema.

use super::guess::identifier;
use crate::formats::{GridTop, Needs};
use crate::headers::NumberedHeading;
use crate::rows::split_number;
use crate::sets::Facts;
use engine::base::names::trim;
use engine::schema::{Field, FieldKind, Schema};

#[derive(Clone, Default)]
pub struct Wanted {
    pub inputs: Vec<Field>,
    /// Any table suits a command that has none yet.
    pub outputs: Vec<Field>,
    /// Whether the command also reads the columns that it does not know, as `init` and `discover` do.
    pub takes_every_column: bool,
    is_grid: bool,
}

impl Wanted {
    pub fn new(inputs: Vec<Field>, outputs: Vec<Field>, takes_every_column: bool) -> Self {
        Self { inputs, outputs, takes_every_column, is_grid: false }
    }

    pub fn of_schema(schema: &Schema) -> Self {
        let outputs = schema.outputs.iter().map(|output| output.field.clone()).collect();
        Self::new(schema.inputs.clone(), outputs, false)
    }

    /// Every column of a table that has these outputs.
    pub fn everything_beside(outputs: &[String]) -> Self {
        Self::new(Vec::new(), outputs.iter().map(|name| Field::new(name, FieldKind::Number)).collect(), true)
    }

    pub(crate) fn everything() -> Self {
        Self::everything_beside(&[])
    }

    /// Adds what the flags say about the columns.
    pub(crate) fn with_facts(&self, facts: &Facts) -> Self {
        let mut wanted = Self { is_grid: facts.across.is_some(), ..self.clone() };
        for field in wanted.inputs.iter_mut().chain(&mut wanted.outputs) {
            field.aliases.extend(facts.headings_of(&field.name));
        }
        wanted
    }

    pub(crate) fn field_called(&self, heading: &str) -> Option<&Field> {
        self.inputs.iter().chain(&self.outputs).find(|field| is_column_of(field, heading))
    }

    pub(crate) fn has_input(&self, heading: &str) -> bool {
        self.inputs.iter().any(|input| is_column_of(input, heading))
    }

    pub(crate) fn has_output(&self, heading: &str) -> bool {
        self.outputs.iter().any(|output| is_column_of(output, heading))
    }
}

/// A formula has to write a column such as `Crit?` without its symbols.
pub fn is_column_of(field: &Field, heading: &str) -> bool {
    field.is_called(heading) || (!trim(heading).is_empty() && field.is_called(&identifier(heading)))
}

impl Needs for Wanted {
    fn is_known(&self, name: &str) -> bool {
        self.has_input(name) || self.is_output(name)
    }

    fn is_output(&self, name: &str) -> bool {
        self.has_output(name) || split_number(name).is_some_and(|(stem, _)| self.has_output(stem))
    }

    fn takes_every_column(&self) -> bool {
        self.takes_every_column
    }

    fn rank(&self, top: &GridTop) -> Option<usize> {
        if self.is_grid {
            // Of tables with as many known inputs, one whose headings are numbered alike is the likelier grid.
            let is_numbered = NumberedHeading::shared_by_most(&top.names).is_some();
            return Some(2 * top.known_name_count + usize::from(is_numbered));
        }
        let has_output = self.outputs.is_empty() || top.names.iter().any(|name| self.is_output(name));
        has_output.then_some(top.known_name_count)
    }
}
