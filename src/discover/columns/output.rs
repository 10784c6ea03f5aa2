//! One output of a suite, with its readings both as the engine has them and as the search has them.

use super::named::NamedColumns;
use engine::schema::{Field, Schema};
use project::plan::ReadySuite;
use research::columns::{InputColumn, values_seen};
use research::study::Study;

pub struct OutputReadings<'a> {
    pub suite: &'a ReadySuite,
    pub study: &'a Study,
    /// Which of the schema's outputs it is.
    pub index: usize,
    pub columns: NamedColumns,
}

impl<'a> OutputReadings<'a> {
    pub fn new(suite: &'a ReadySuite, study: &'a Study, inputs: &[&InputColumn], index: usize) -> Self {
        let columns = NamedColumns::new(suite.schema(), inputs, &values_seen(study, index));
        Self { suite, study, index, columns }
    }

    pub fn schema(&self) -> &'a Schema {
        self.suite.schema()
    }

    pub fn field(&self) -> &'a Field {
        &self.schema().outputs[self.index].field
    }

    pub fn name(&self) -> &'a str {
        &self.field().name
    }
}
