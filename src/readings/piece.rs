//! What reading a stretch of a set gives, and the work of reading it.

use super::row_kind::{RowKind, Spot};
use super::set::Set;
use engine::base::problem::Problem;
use engine::base::problem::Problems;
use engine::columns::{BATCH_ROWS, Batch, Row};
use engine::schema::{Cell, Schema};
use std::sync::Arc;

const SUMMARY_HELP: &str = "if it is a reading, give this set `summaries = false` in a project's config";

/// A stretch of one set, with each batch as it was read or as what the work made of it.
pub struct Piece<T = Batch> {
    pub set: Arc<Set>,
    pub batches: Vec<T>,
    pub problems: Problems,
    /// The first line and the count of rows that have no value seen.
    pub unseen: Option<(u64, u64)>,
    /// For a log, its lines so far.
    pub log: Option<LogCount>,
    pub(super) bytes: u64,
}

impl Piece {
    pub(super) fn new(set: &Arc<Set>) -> Self {
        Self {
            set: set.clone(),
            batches: Vec::new(),
            problems: Problems::default(),
            unseen: None,
            log: None,
            bytes: 0,
        }
    }

    pub(super) fn push(&mut self, schema: &Schema, line: u64, row: Row) {
        if row.cells[schema.inputs.len()..].iter().all(|(cell, _)| *cell == Cell::Blank)
            && !schema.looks_back()
        {
            return self.note_unseen(line);
        }
        match self.batches.last_mut().filter(|batch| batch.len() < BATCH_ROWS) {
            Some(batch) => batch.push(line, row),
            None => {
                let mut batch = Batch::new(schema);
                batch.push(line, row);
                self.batches.push(batch);
            }
        }
    }

    /// The row's readings. Whatever else it is, is noted.
    pub(super) fn settle(
        &mut self,
        line: u64,
        kind: RowKind,
        locate: impl Fn(Option<Spot>, Problem) -> Problem,
    ) -> Vec<Row> {
        match kind {
            RowKind::Readings(rows) => return rows,
            RowKind::Template => {}
            RowKind::Unseen => self.note_unseen(line),
            RowKind::Summary(statistic) => {
                let message =
                    format!("this row is passed over, since it holds {} of the rows above", statistic.name());
                self.problems.push(locate(None, Problem::new(message).help(SUMMARY_HELP).warning()));
            }
            RowKind::Faulty(faults) => {
                self.problems.extend(faults.into_iter().map(|(spot, problem)| locate(spot, problem)))
            }
        }
        Vec::new()
    }

    pub(super) fn note_unseen(&mut self, line: u64) {
        self.unseen.get_or_insert((line, 0)).1 += 1;
    }

    /// Takes in a later piece of the same set.
    pub(super) fn append(&mut self, other: Self) {
        self.batches.extend(other.batches);
        self.problems.absorb(other.problems);
        if let Some((line, count)) = other.unseen {
            self.unseen.get_or_insert((line, 0)).1 += count;
        }
    }

    pub(super) fn failed(set: &Arc<Set>, problems: impl Into<Problems>) -> Self {
        Self { problems: problems.into(), ..Self::new(set) }
    }
}

pub(super) type Job = Box<dyn FnOnce() -> Vec<Piece> + Send>;

pub(super) type Jobs = Box<dyn Iterator<Item = Job> + Send>;

pub(super) fn ready(piece: Piece) -> Job {
    Box::new(|| vec![piece])
}

/// What became of a log's lines, blank ones aside.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct LogCount {
    pub lines: u64,
    pub readings: u64,
    pub context: u64,
    /// Matched by nothing, though they look like readings.
    pub doubtful: u64,
}
