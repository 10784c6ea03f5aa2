//! Every reading of the open suite with its grade, and the row of a file that it comes from.

use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::Grade;
use project::plan::{BatchResults, ReadySuite};
use readings::{Format, Set};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tsify::Tsify;

/// Names a row of a table, whether or not it could be read.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
pub struct RowKey {
    /// An index into the suite's sets.
    pub set: usize,
    #[tsify(type = "string | undefined")]
    pub sheet: Option<Arc<str>>,
    pub line: u64,
    /// In JSON and in a log, each reading is a row, and several may share a line. This counts those before it.
    pub nth: usize,
}

pub struct GradedReading {
    pub key: RowKey,
    /// An index into [`GradedRows::batches`].
    pub batch: usize,
    pub row: usize,
    /// `None` if no version ran.
    pub grade: Option<Grade>,
}

#[derive(Default)]
pub struct GradedRows {
    pub batches: Vec<(Arc<Set>, Batch)>,
    pub readings: Vec<GradedReading>,
    pub problems: Problems,
}

impl GradedRows {
    pub fn of(suite: &ReadySuite) -> Self {
        let mut rows = Self::default();
        let mut problems = Problems::default();
        let keep = |results: &BatchResults| {
            let grades = results.ran().next().map(|(_, graded)| graded.worst_grades().into_owned());
            (results.batch.clone(), grades)
        };
        suite.grade(suite.solutions(), &Progress::default(), &mut problems, keep, |set, (batch, grades)| {
            rows.add(index_of_set(suite, set), set, batch, grades);
        });
        Self { problems, ..rows }
    }

    fn add(&mut self, set_index: usize, set: &Arc<Set>, batch: Batch, grades: Option<Vec<Grade>>) {
        let sheet = set.sheet.as_deref().map(Arc::from);
        let is_made_of_cells = !matches!(set.format, Format::Json | Format::JsonLines | Format::Log);
        for (row, line) in batch.lines.iter().enumerate() {
            let nth = match self.readings.last() {
                Some(last) if !is_made_of_cells && (last.key.set, last.key.line) == (set_index, *line) => {
                    last.key.nth + 1
                }
                _ => 0,
            };
            self.readings.push(GradedReading {
                key: RowKey { set: set_index, sheet: sheet.clone(), line: *line, nth },
                batch: self.batches.len(),
                row,
                grade: grades.as_ref().map(|grades| grades[row]),
            });
        }
        self.batches.push((set.clone(), batch));
    }

    /// A row holds several readings if it has several tries, or is part of a grid.
    pub fn in_row<'a>(&'a self, key: &'a RowKey) -> impl Iterator<Item = &'a GradedReading> {
        self.readings.iter().filter(move |reading| reading.key == *key)
    }

    /// A batch that holds only this reading, and its set.
    pub fn alone(&self, reading: &GradedReading) -> (Arc<Set>, Batch) {
        let (set, batch) = &self.batches[reading.batch];
        (set.clone(), batch.select(&[reading.row]))
    }
}

/// Each sheet of a workbook is read as a copy of the suite's set.
fn index_of_set(suite: &ReadySuite, read: &Set) -> usize {
    let is_source = |set: &Arc<Set>| {
        set.name == read.name && set.facts.range == read.facts.range && set.facts.sheet == read.facts.sheet
    };
    suite.sets.iter().position(is_source).unwrap_or_default()
}
