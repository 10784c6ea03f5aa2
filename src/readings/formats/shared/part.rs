//! What comes of reading one part of a set.

use crate::rows::{CellIndex, RowKind};
use crate::sets::Set;
use engine::base::advice::advice;
use engine::base::problem::{Problem, Problems};
use engine::columns::{BATCH_ROWS, Batch, Row};
use engine::schema::{Cell, Schema};
use std::sync::Arc;

const SUMMARY_WARNING: &str = "this row is not graded, because it seems to hold";

/// Whether this is the warning that a row such as Total gets.
pub fn is_about_summary(problem: &Problem) -> bool {
    problem.message().starts_with(SUMMARY_WARNING)
}

/// The readings and problems of some consecutive rows of one set. `T` is a batch as it was read, or whatever a scan
/// has made of it.
#[derive(Clone)]
pub struct Piece<T = Batch> {
    pub set: Arc<Set>,
    pub batches: Vec<T>,
    pub problems: Problems,
    /// If some rows have no value seen: the line of the first, and how many there are.
    pub unseen: Option<(u64, u64)>,
    /// For a log, the count of its lines from the start of the file to the end of this part.
    pub log: Option<LogCount>,
    /// How much of the file this part stands for, for the progress bar.
    pub(crate) bytes: u64,
}

impl Piece {
    pub(crate) fn new(set: &Arc<Set>) -> Self {
        Self {
            set: set.clone(),
            batches: Vec::new(),
            problems: Problems::default(),
            unseen: None,
            log: None,
            bytes: 0,
        }
    }

    pub(crate) fn with_problems(set: &Arc<Set>, problems: impl Into<Problems>) -> Self {
        Self { problems: problems.into(), ..Self::new(set) }
    }

    pub(crate) fn push(&mut self, schema: &Schema, line: u64, reading: Row) {
        let outputs = &reading.cells[schema.inputs.len()..];
        // Where a formula looks back, a row with no value seen stays until it has been counted.
        if outputs.iter().all(|(cell, _)| *cell == Cell::Blank) && !schema.looks_back() {
            self.note_no_value_seen(line);
            return;
        }
        match self.batches.last_mut() {
            Some(batch) if batch.len() < BATCH_ROWS => batch.push(line, reading),
            _ => {
                let mut batch = Batch::new(schema);
                batch.push(line, reading);
                self.batches.push(batch);
            }
        }
    }

    /// Returns the row's readings, for the caller to push. If the row is anything else, that is noted here. `locate`
    /// gives a problem its place, from the cell at fault.
    pub(crate) fn readings_of(
        &mut self,
        line: u64,
        kind: RowKind,
        locate: impl Fn(Option<CellIndex>, Problem) -> Problem,
    ) -> Vec<Row> {
        match kind {
            RowKind::Readings(readings) => return readings,
            RowKind::Template => {}
            RowKind::NoValueSeen => self.note_no_value_seen(line),
            RowKind::Summary(statistic) => {
                let statistic = statistic.description();
                let message = format!("{SUMMARY_WARNING} {statistic} of the rows above");
                let help = advice(
                    "if it is a reading, write `summaries = false` for this set in a project's config",
                    "if it is a reading, give it another label",
                );
                self.problems.push(locate(None, Problem::new(message).help(help).into_warning()));
            }
            RowKind::Invalid(problems) => {
                for found in problems {
                    self.problems.push(locate(found.cell, found.problem));
                }
            }
        }
        Vec::new()
    }

    pub(crate) fn note_no_value_seen(&mut self, line: u64) {
        self.add_unseen(line, 1);
    }

    fn add_unseen(&mut self, first_line: u64, count: u64) {
        let (_, total) = self.unseen.get_or_insert((first_line, 0));
        *total += count;
    }

    /// Takes in a later part of the same set.
    pub(crate) fn append(&mut self, later: Self) {
        self.batches.extend(later.batches);
        self.problems.absorb(later.problems);
        if let Some((first_line, count)) = later.unseen {
            self.add_unseen(first_line, count);
        }
    }
}

/// How many of a log's lines were of each kind. Blank lines are not counted.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct LogCount {
    pub lines: u64,
    pub readings: u64,
    pub context: u64,
    /// The lines that look like readings, but that no pattern matches.
    pub doubtful: u64,
}
