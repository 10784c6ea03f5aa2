//! `--by`

use engine::columns::Batch;
use engine::grade::Expression;
use engine::schema::{Cell, Schema};

/// What a score is broken down by.
pub enum Breakdown {
    Input(usize),
    Expression(String, Box<Expression>),
}

impl Breakdown {
    pub fn name(&self, schema: &Schema) -> String {
        match self {
            Self::Input(input) => schema.inputs[*input].name.clone(),
            Self::Expression(text, _) => text.clone(),
        }
    }

    /// For each row.
    pub fn values(&self, batch: &Batch) -> Vec<Cell> {
        match self {
            Self::Input(input) => (0..batch.len()).map(|row| batch.inputs()[*input].get(row)).collect(),
            Self::Expression(_, expression) => expression.values(&batch.columns, batch.len()),
        }
    }
}
