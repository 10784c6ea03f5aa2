//! Counts a suite's readings while they are graded, and notices what no single batch can show, such as a repeated id.

use super::batch_results::BatchResults;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{counted, quoted};
use readings::{LogCount, Piece, Set};
use std::collections::HashMap;
use std::sync::Arc;

/// How much of a suite was read and graded.
#[derive(Clone, Debug, Default)]
pub struct ReadingTotals {
    pub sets: Vec<SetSummary>,
    pub readings: u64,
    /// How many more readings `--where` left out.
    pub left_out: u64,
    /// For each version, whether it stopped with a problem.
    pub stopped: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct SetSummary {
    pub set: Arc<Set>,
    pub readings: u64,
    /// Whether every row could be read and graded.
    pub is_fully_graded: bool,
    /// If the set is a log, what became of its lines.
    pub log: Option<LogCount>,
    rows_with_no_value: Option<RowsWithNoValue>,
}

/// The rows that have inputs, but no value seen.
#[derive(Clone, Copy, Debug)]
struct RowsWithNoValue {
    first_line: u64,
    count: u64,
}

/// What a worker thread passes on about one batch, along with the result of the caller's work on it.
pub(super) struct BatchSummary<T> {
    result: T,
    /// The id and the line number of each reading that has an id.
    ids: Vec<(String, u64)>,
    rows: u64,
    readings: u64,
    problems: Problems,
}

impl<T> BatchSummary<T> {
    pub fn new(batch_results: &BatchResults, result: T) -> Self {
        let batch = batch_results.batch;
        Self {
            result,
            ids: batch
                .rows_with_remarks()
                .filter_map(|(row, remarks)| Some((remarks.id.clone()?, batch.lines[row])))
                .collect(),
            rows: batch.len() as u64,
            readings: batch_results.reading_count(),
            problems: batch_results.problems(),
        }
    }
}

#[derive(Clone, Copy)]
struct IdLocation {
    /// An index into [`ReadingTotals::sets`].
    set: usize,
    line: u64,
}

/// Builds the totals from the pieces of the sets, which must come in order.
#[derive(Default)]
pub(super) struct TotalsCounter {
    totals: ReadingTotals,
    /// Where each id was last seen.
    ids: HashMap<String, IdLocation>,
}

impl TotalsCounter {
    /// Counts a piece of a set, and returns the result of the caller's work on each of its batches.
    pub fn add<T>(&mut self, mut piece: Piece<BatchSummary<T>>, problems: &mut Problems) -> Vec<T> {
        let set = self.index_of(&piece.set);
        let mut results = Vec::new();
        for batch in piece.batches {
            piece.problems.absorb(batch.problems);
            for (id, line) in batch.ids {
                piece.problems.extend(self.note_id(id, IdLocation { set, line }));
            }
            self.totals.sets[set].readings += batch.readings;
            self.totals.readings += batch.readings;
            self.totals.left_out += batch.rows - batch.readings;
            results.push(batch.result);
        }

        let summary = &mut self.totals.sets[set];
        summary.is_fully_graded &= !piece.problems.has_errors();
        summary.log = piece.log.or(summary.log);
        if let Some((first_line, count)) = piece.unseen {
            summary.rows_with_no_value.get_or_insert(RowsWithNoValue { first_line, count: 0 }).count += count;
        }
        piece.problems.sort();
        problems.absorb(piece.problems);
        results
    }

    /// The index of the set's summary, which is started if this is the set's first piece.
    fn index_of(&mut self, set: &Arc<Set>) -> usize {
        let sets = &mut self.totals.sets;
        if sets.last().is_none_or(|last| !Arc::ptr_eq(&last.set, set)) {
            sets.push(SetSummary {
                set: set.clone(),
                readings: 0,
                is_fully_graded: true,
                log: None,
                rows_with_no_value: None,
            });
        }
        sets.len() - 1
    }

    /// Returns a problem if the id has been seen before.
    fn note_id(&mut self, id: String, location: IdLocation) -> Option<Problem> {
        let earlier = self.ids.insert(id.clone(), location)?;
        let place = |location: IdLocation| self.totals.sets[location.set].set.place().at(location.line);
        let problem = Problem::new(format!(
            "the id {} is already used by the reading at {}",
            quoted(&id),
            place(earlier)
        ))
        .help("give each reading a different id, or leave the id blank")
        .at(place(location));
        // Across two sets this is only a warning, since two contributors may both have started from "test 1".
        Some(if earlier.set == location.set { problem } else { problem.into_warning() })
    }

    /// Warns of the rows that gave no readings. `stopped` says for each version whether it stopped.
    pub fn finish(self, stopped: Vec<bool>, problems: &mut Problems) -> ReadingTotals {
        for summary in &self.totals.sets {
            if let Some(rows) = summary.rows_with_no_value {
                let message = format!(
                    "{} cannot be graded, since no output is filled in; the first is on this line",
                    counted(rows.count, "row")
                );
                problems
                    .push(Problem::new(message).at(summary.set.place().at(rows.first_line)).into_warning());
            }
        }
        ReadingTotals { stopped, ..self.totals }
    }
}

/// The problem to report when none of these suites had a reading to grade.
pub fn no_readings<'a>(suites: impl Iterator<Item = &'a ReadingTotals>) -> Problem {
    let suites: Vec<&ReadingTotals> = suites.collect();
    if suites.iter().any(|totals| totals.left_out > 0) {
        return Problem::new("there are no readings to grade: none meets the condition of --where");
    }
    let sets: Vec<&SetSummary> = suites.iter().flat_map(|totals| &totals.sets).collect();
    let problem = Problem::new("there are no readings to grade");
    let what_a_reading_is = "a reading is a row below the column names, or a line of a log that a pattern matches, with at least one output filled in";
    match sets[..] {
        [] => problem.help("put a file of readings in fixtures/SUITE, where SUITE is the name of the suite"),
        [only] => problem.at(only.set.place()).help(what_a_reading_is),
        _ => problem.help(what_a_reading_is),
    }
}
