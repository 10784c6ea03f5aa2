//! Asks any kind of version for its predictions, for inputs that come from no set.

use super::prediction::{Possible, PredictionCollector};
use crate::versions::{ReadyVersion, Recorder, Recording, Replay};
use engine::base::problem::Problem;
use engine::columns::Column;
use engine::formula::Runs;
use engine::schema::Schema;
use readings::BatchKey;
use std::sync::Arc;

/// The rows that the version applies to. If its `applies` has no answer for a row, as when the input that names the
/// game's patch is not given, the row is included.
pub fn applicable(version: &ReadyVersion, columns: &[Column], row_count: usize) -> Vec<usize> {
    let Some(applies) = &version.applies else { return (0..row_count).collect() };
    let holds = applies.holds(columns, row_count);
    (0..row_count).filter(|row| holds[*row] != Ok(false)).collect()
}

/// Predicts for numbered batches of inputs. Each batch is a column for every input, and its number of rows.
pub struct Predictor<'a> {
    version: &'a ReadyVersion,
    schema: Arc<Schema>,
    /// The answers of an outside version.
    recording: Option<Recording>,
}

impl<'a> Predictor<'a> {
    /// An outside version is run on all the batches now. For a formula they are not looked at.
    pub fn new(
        version: &'a ReadyVersion,
        schema: &Arc<Schema>,
        batches: impl Iterator<Item = Result<(Vec<Column>, usize), Problem>>,
    ) -> Result<Self, Problem> {
        let Some(mut recorder) = Recorder::start(version, schema) else {
            return Ok(Self { version, schema: schema.clone(), recording: None });
        };
        for (batch_number, batch) in batches.enumerate() {
            let (columns, row_count) = batch?;
            let rows = applicable(version, &columns, row_count);
            let can_go_on = recorder.ask(BatchKey::numbered(batch_number), &columns, &rows);
            if !can_go_on {
                break;
            }
        }
        Ok(Self { version, schema: schema.clone(), recording: Some(recorder.finish()?) })
    }

    /// For each row of the batch, a prediction for each output. A row that the version does not apply to has none.
    pub fn predict(
        &self,
        batch_number: usize,
        columns: &[Column],
        row_count: usize,
    ) -> Result<Vec<Vec<Possible>>, Problem> {
        self.predict_rows(batch_number, columns, row_count, &applicable(self.version, columns, row_count))
    }

    /// The same, but a formula is run only on `rows`. An outside version has already answered for every row that it
    /// applies to, and its answers can only be replayed in full.
    pub(super) fn predict_rows(
        &self,
        batch_number: usize,
        columns: &[Column],
        row_count: usize,
        rows: &[usize],
    ) -> Result<Vec<Vec<Possible>>, Problem> {
        let mut replay = Replay::default();
        let mut rows = rows.to_vec();
        if let Some(recording) = &self.recording {
            replay = recording.replay(BatchKey::numbered(batch_number));
            rows = applicable(self.version, columns, row_count);
        }
        let drawing_of =
            |output| self.version.compiled().map(|compiled| compiled.drawing(output)).unwrap_or_default();
        let drawing = (0..self.schema.outputs.len()).map(drawing_of).collect();
        let mut collector = PredictionCollector::new(row_count, drawing);
        let mut predictions = self.version.predictions(&mut replay);
        predictions
            .outcomes(columns, row_count, &rows, Runs::WrittenOut, &mut |outcomes| collector.add(outcomes));
        let mut by_row = collector.finish()?;

        let vocabulary = predictions.vocabulary(&self.schema, columns);
        for row in &mut by_row {
            for (result, output) in row.iter_mut().zip(&self.schema.outputs) {
                if output.field.kind.is_text()
                    && let Ok(prediction) = result
                {
                    prediction.fill_in_texts(|code| vocabulary.find(code));
                }
            }
        }
        Ok(by_row)
    }
}
