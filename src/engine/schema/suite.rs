//! The columns of a suite's readings.

use super::field::{Field, Role};
use super::tolerance::Tolerance;
use crate::base::names::fold;
use crate::number::Number;

/// Columns that every suite has, beside its own.
pub const REMARK_COLUMNS: [&str; 4] = ["disputed", "note", "by", "link"];

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub inputs: Vec<Field>,
    pub outputs: Vec<Output>,
    /// The columns that together name a reading.
    pub id: Vec<String>,
    pub times: Option<Times>,
}

/// The column that says how many like readings a row stands for.
#[derive(Clone, Debug)]
pub struct Times {
    pub column: String,
    /// Otherwise a set without it has one reading to a row.
    pub is_required: bool,
}

impl Schema {
    /// Why the column cannot hold the tally, if it is also something else.
    pub fn objection_to_times(&self, column: &str) -> Option<String> {
        let field = self.fields().find(|field| field.answers_to(column)).map(|field| field.name.as_str());
        let other = field.or(REMARK_COLUMNS.into_iter().find(|remark| fold(remark) == fold(column)))?;
        Some(format!("`{column}` cannot be the tally, since it is also read as `{other}`"))
    }

    pub fn input(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.name == name)
    }

    /// Whether some input is found in the rows before its own.
    pub fn looks_back(&self) -> bool {
        self.inputs.iter().any(|input| input.role == Role::History)
    }

    /// The input that a typed column name stands for.
    pub fn input_called(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.answers_to(name))
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| input.name.as_str())
    }

    pub fn output_names(&self) -> impl Iterator<Item = &str> {
        self.outputs.iter().map(|output| output.field.name.as_str())
    }

    /// The inputs that have a lookup, each after any that it takes as a key; or one in a circle.
    pub fn lookup_order(&self) -> Result<Vec<usize>, usize> {
        let mut waiting: Vec<usize> =
            (0..self.inputs.len()).filter(|i| self.inputs[*i].lookup.is_some()).collect();
        let mut order = Vec::new();
        while let Some(first) = waiting.first() {
            let keys = |input: usize| self.inputs[input].lookup.iter().flat_map(|lookup| &lookup.by);
            let ready = waiting.iter().position(|input| keys(*input).all(|key| !waiting.contains(key)));
            let ready = ready.ok_or(*first)?;
            order.push(waiting.remove(ready));
        }
        Ok(order)
    }

    /// Inputs, then outputs: the order of a batch's columns.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.inputs.iter().chain(self.outputs.iter().map(|output| &output.field))
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub field: Field,
    pub tolerance: Tolerance,
    /// The input that this output equals when nothing happened.
    pub baseline: Option<usize>,
}

impl Output {
    pub fn new(field: Field, tolerance: Tolerance) -> Self {
        // A yes is never nearly a no, nor one text another.
        let tolerance = if field.kind.is_numeric() { tolerance } else { Tolerance::Absolute(Number::ZERO) };
        Self { field, tolerance, baseline: None }
    }
}
