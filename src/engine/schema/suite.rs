//! The columns of a suite's readings.

use super::field::{Field, Role};
use super::tolerance::Tolerance;
use crate::base::names::fold_name;
use crate::number::Number;

/// Columns that a set of any suite may have, beside the suite's inputs and outputs.
pub const REMARK_COLUMNS: [&str; 4] = ["disputed", "note", "by", "link"];

/// What the readings of one suite hold.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub inputs: Vec<Field>,
    pub outputs: Vec<Output>,
    /// The columns that together name a reading.
    pub id: Vec<String>,
    pub times: Option<Times>,
}

/// The column that says how many identical readings a row stands for.
#[derive(Clone, Debug)]
pub struct Times {
    pub column: String,
    /// If it is not required, a set without the column has one reading in each row.
    pub is_required: bool,
}

impl Schema {
    /// An error message, if this column cannot hold the tally because it is also a field or a remark.
    pub fn tally_column_conflict(&self, column: &str) -> Option<String> {
        let field = self.fields().find(|field| field.is_called(column)).map(|field| field.name.as_str());
        let conflict =
            field.or(REMARK_COLUMNS.into_iter().find(|remark| fold_name(remark) == fold_name(column)))?;
        Some(format!(
            "`{column}` cannot be the column that counts how often each row was seen, because it is already read as `{conflict}`"
        ))
    }

    /// The position of the input with exactly this name.
    pub fn input(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.name == name)
    }

    /// Whether some input comes from earlier rows, through `previous` or `since`.
    pub fn looks_back(&self) -> bool {
        self.inputs.iter().any(|input| input.role == Role::LookBack)
    }

    /// The columns of dates that inputs are filled in from, one for each input that is `dated`.
    pub fn date_columns(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter_map(|input| Some(input.dated.as_ref()?.column.as_str()))
    }

    /// The position of the input that a typed name stands for. Aliases count, and case and spacing do not.
    pub fn input_called(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.is_called(name))
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| input.name.as_str())
    }

    pub fn output_names(&self) -> impl Iterator<Item = &str> {
        self.outputs.iter().map(|output| output.field.name.as_str())
    }

    /// The inputs that have a lookup, ordered so that each comes after those that it uses as keys. If lookups depend on
    /// each other in a circle, the error is the first input that could not be placed.
    pub fn lookup_order(&self) -> Result<Vec<usize>, usize> {
        let keys_of = |input: usize| self.inputs[input].lookup.iter().flat_map(|lookup| &lookup.by);
        let mut waiting: Vec<usize> =
            (0..self.inputs.len()).filter(|input| self.inputs[*input].lookup.is_some()).collect();
        let mut order = Vec::new();
        while !waiting.is_empty() {
            match waiting.iter().position(|input| keys_of(*input).all(|key| !waiting.contains(key))) {
                Some(ready) => order.push(waiting.remove(ready)),
                None => return Err(waiting[0]),
            }
        }
        Ok(order)
    }

    /// The inputs, then the outputs. That is the order of a batch's columns.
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
        // Only numbers have a tolerance: a yes is never nearly a no, and one text is never nearly another.
        let tolerance = if field.kind.is_numeric() { tolerance } else { Tolerance::Absolute(Number::ZERO) };
        Self { field, tolerance, baseline: None }
    }
}
