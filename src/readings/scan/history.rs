//! Filling in what `previous` and `since` find, as the rows of a set go by in order.

use crate::formats::Piece;
use crate::sets::Set;
use engine::columns::{Batch, Column};
use engine::grade::Condition;
use engine::schema::Cell;
use std::sync::Arc;

/// What `previous` finds after a blank cell. It cannot be a blank, since that stands for the start of the set.
const NOT_RECORDED: Cell = Cell::Between(None, None);

/// What one input takes from the rows before.
pub enum Recall {
    /// The value that this column of a batch had in the row before.
    Previous(usize),
    /// How many rows ago the condition last held.
    Since(Box<Condition>),
}

/// Each input that looks back, by its index. An input comes after those that its condition reads.
#[derive(Default)]
pub struct History(pub Vec<(usize, Recall)>);

impl Recall {
    fn value_in_first_row(&self) -> Cell {
        match self {
            Self::Previous(_) => Cell::Blank,
            Self::Since(_) => Cell::Number(1.into()),
        }
    }

    /// The input's column for this batch. `upcoming` holds its value in the batch's first row, and is left holding
    /// its value in the row after the last.
    fn column(&self, batch: &Batch, upcoming: &mut Cell) -> Column {
        let rows = 0..batch.len();
        match self {
            Self::Previous(column) => {
                let advance = |row: usize| {
                    let cell = batch.columns[*column].get(row).into_plain_number();
                    std::mem::replace(upcoming, if cell == Cell::Blank { NOT_RECORDED } else { cell })
                };
                rows.map(advance).collect()
            }
            Self::Since(condition) => {
                let holds = condition.holds(&batch.columns, batch.len());
                let advance = |row: usize| {
                    let rows_since = match upcoming.number() {
                        Some(so_far) if holds[row] != Ok(true) => &so_far + &1.into(),
                        _ => 1.into(),
                    };
                    std::mem::replace(upcoming, Cell::Number(rows_since))
                };
                rows.map(advance).collect()
            }
        }
    }
}

/// Fills in the inputs that look back. It must be given the parts of a file in order.
pub(super) struct HistoryFiller {
    history: Arc<History>,
    /// The set of the latest part. Each sheet of a workbook is a set, and starts afresh.
    current_set: Option<Arc<Set>>,
    /// For each of the history's inputs, its value in the next row.
    upcoming: Vec<Cell>,
}

impl HistoryFiller {
    pub fn new(history: Arc<History>) -> Self {
        Self { history, current_set: None, upcoming: Vec::new() }
    }

    /// The part still has its rows with no value seen. They count for looking back, and are then dropped.
    pub fn fill(&mut self, mut part: Piece) -> Piece {
        let is_same_set = self.current_set.as_ref().is_some_and(|set| Arc::ptr_eq(set, &part.set));
        if !is_same_set {
            self.current_set = Some(part.set.clone());
            self.upcoming = self.history.0.iter().map(|(_, recall)| recall.value_in_first_row()).collect();
        }
        for mut batch in std::mem::take(&mut part.batches) {
            for ((input, recall), upcoming) in self.history.0.iter().zip(&mut self.upcoming) {
                batch.columns[*input] = recall.column(&batch, upcoming);
            }
            let mut kept_rows = Vec::new();
            for row in 0..batch.len() {
                if batch.has_value_seen(row) {
                    kept_rows.push(row);
                } else {
                    part.note_no_value_seen(batch.lines[row]);
                }
            }
            if !kept_rows.is_empty() {
                let keeps_every_row = kept_rows.len() == batch.len();
                part.batches.push(if keeps_every_row { batch } else { batch.select(&kept_rows) });
            }
        }
        part
    }
}
