//! One reading under one version, with everything that a report may show about it.

use crate::plan::BatchResults;
use engine::base::problem::Place;
use engine::columns::{Batch, Remarks};
use engine::grade::{Grade, GradedBatch, Target};
use engine::number::Number;
use engine::odds::Spread;
use engine::schema::{Cell, Schema};
use readings::{Evidence, Set};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedReading {
    pub place: Place,
    pub remarks: Remarks,
    pub evidence: Evidence,
    /// The worst grade among the values.
    pub grade: Grade,
    /// The inputs that are not blank, with defaults and lookups filled in.
    pub inputs: Vec<(String, Cell)>,
    /// The names of the inputs that were not recorded, and so have their default.
    pub defaulted: Vec<String>,
    pub values: Vec<ListedValue>,
    /// The values of the hidden inputs that give the nearest prediction.
    pub hidden: Vec<(String, Cell)>,
    /// Whether the reading is compared with the snapshots. If so, it fails a run by a change and not by its grade.
    pub is_tracked: bool,
}

/// One output of a listed reading.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedValue {
    pub name: String,
    pub observed: Cell,
    pub grade: Grade,
    pub predicted: Option<Cell>,
    /// Why the version has no answer.
    pub error: Option<String>,
    /// The prediction minus the value seen. Text has no difference.
    pub difference: Option<Number>,
    /// The difference as a percentage of the value seen.
    pub percent: Option<Number>,
    /// The values that were possible, if the formula draws.
    pub spread: Option<Spread>,
}

impl ListedValue {
    /// How many significant digits of `percent` are kept.
    const PERCENT_DIGITS: i64 = 6;

    /// Returns `None` if the row has no value seen for this output.
    fn new(schema: &Schema, batch: &Batch, graded: &GradedBatch, output: usize, row: usize) -> Option<Self> {
        let observed = batch.observed()[output].get(row);
        let target = Target::new(&observed, graded.model)?;
        let (number, error) = match graded.predicted(output, row) {
            Some(Ok(number)) => (Some(number), None),
            Some(Err(cause)) => (None, Some(cause.to_string())),
            None => (None, None),
        };
        let percent = number.as_ref().and_then(|number| target.percent(number));
        Some(Self {
            name: schema.outputs[output].field.name.clone(),
            grade: graded.grades[output][row],
            difference: number.as_ref().and_then(|number| target.numeric_difference(number)),
            percent: percent.map(|percent| percent.significant(Self::PERCENT_DIGITS)),
            spread: graded.spread(output, row).cloned(),
            observed,
            predicted: graded.predicted_cell(batch, output, row),
            error,
        })
    }

    pub fn predicted_number(&self) -> Option<Number> {
        self.predicted.as_ref()?.number()
    }

    /// The least and the greatest value that were possible. Text has neither.
    pub fn ends(&self) -> Option<[&Number; 2]> {
        let spread = self.spread.as_ref()?;
        (!matches!(self.observed, Cell::Text(_))).then_some([&spread.least, &spread.most])
    }
}

impl ListedReading {
    /// `graded` holds the batch's grades under the version with the index `version`.
    pub fn new(batch_results: &BatchResults, version: usize, graded: &GradedBatch, row: usize) -> Self {
        let suite = batch_results.suite;
        let batch = batch_results.batch;
        let hidden = graded.hidden_values(suite.versions[version].compiled(), suite.schema(), batch, row);
        Self { hidden, ..Self::without_hidden_values(suite.schema(), batch_results.set, batch, graded, row) }
    }

    pub fn without_hidden_values(
        schema: &Schema,
        set: &Set,
        batch: &Batch,
        graded: &GradedBatch,
        row: usize,
    ) -> Self {
        let mut inputs = Vec::new();
        let mut defaulted = Vec::new();
        for (field, column) in schema.inputs.iter().zip(batch.inputs()) {
            let cell = column.get(row);
            if column.as_in_file(row).is_none() && field.value_when_blank().as_ref() == Some(&cell) {
                defaulted.push(field.name.clone());
            }
            if cell != Cell::Blank {
                inputs.push((field.name.clone(), cell));
            }
        }
        let outputs = 0..schema.outputs.len();
        Self {
            place: set.place().at(batch.lines[row]),
            remarks: batch.remarks(row).clone(),
            evidence: set.facts.evidence.unwrap_or_default(),
            grade: graded.worst(row),
            inputs,
            defaulted,
            values: outputs
                .filter_map(|output| ListedValue::new(schema, batch, graded, output, row))
                .collect(),
            hidden: Vec::new(),
            is_tracked: false,
        }
    }

    /// The inputs that are worth showing to identify the reading: not defaults, empty lists or flags that are off.
    pub fn identifying_inputs(&self) -> impl Iterator<Item = &(String, Cell)> {
        self.inputs.iter().filter(|(name, cell)| !self.defaulted.contains(name) && *cell != Cell::Bool(false))
    }
}
