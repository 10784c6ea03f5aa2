//! A yes-or-no question about a reading: `applies`, or `--where`.

use crate::base::problem::Problems;
use crate::base::source::Source;
use crate::formula::{Formula, Loaded, Options, Program, Values, compile};
use crate::readings::Column;
use crate::schema::{Cell, Choices, Field, Kind, Schema};
use std::sync::Arc;

pub(crate) struct Condition {
    program: Program,
}

impl Condition {
    pub fn on_inputs(source: Arc<Source>, schema: &Arc<Schema>) -> Result<Self, Problems> {
        let formula = Arc::new(Formula::default().with_condition(source)?);
        let (program, _) =
            compile(&formula, schema, &[(Formula::CONDITION, Some(&Kind::Bool))], Options::default())?;
        if program.block.draws {
            return Err(formula
                .problem(formula.definitions[0].span, "a condition on readings cannot use `any`")
                .into());
        }
        Ok(Self { program })
    }

    /// Over a batch's whole columns: an output's name stands for the value seen.
    pub fn on_readings(source: Arc<Source>, schema: &Schema) -> Result<Self, Problems> {
        let seen = schema.outputs.iter().map(|output| Field { optional: true, ..output.field.clone() });
        Self::on_inputs(
            source,
            &Arc::new(Schema {
                inputs: schema.inputs.iter().cloned().chain(seen).collect(),
                ..Schema::default()
            }),
        )
    }

    pub fn text(&self) -> &str {
        self.program.formula.parts[0].source.text.trim()
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    fn values(&self, columns: &[Column], count: usize) -> Values {
        let loaded = Loaded::new(&self.program, columns, count);
        loaded.values(&loaded.run(&self.program.block)[0], count)
    }

    /// For each row. Where an input is hidden, the condition holds if it does for any of its values.
    pub fn holds(&self, columns: &[Column], count: usize) -> Vec<Result<bool, Arc<str>>> {
        let values = self.values(columns, count);
        let each = |row| match values.get(row) {
            Ok(value) => Ok(!value.is_zero()),
            Err(cause) => self.holds_for_some(columns, row).ok_or(cause),
        };
        (0..count).map(each).collect()
    }

    fn holds_for_some(&self, columns: &[Column], row: usize) -> Option<bool> {
        let mut choices = vec![Choices::Listed(vec![Cell::Blank]); columns.len()];
        for index in self.program.block.arguments() {
            choices[index] = self.program.schema.inputs[index].possible(&columns[index].get(row));
        }
        let count = Some(Choices::combinations(&choices))
            .filter(|count| (2..=crate::base::limits::DRAWS).contains(count))?;
        let values = self.values(&Column::combinations(&choices, 0..count), count as usize);
        (0..count as usize).filter_map(|lane| values.get(lane).ok()).map(|value| !value.is_zero()).max()
    }
}
