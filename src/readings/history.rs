//! Filling in what `previous` and `since` find, as the rows of a set go by in order.

use super::piece::Piece;
use super::set::Set;
use engine::columns::{Batch, Column};
use engine::grade::Condition;
use engine::schema::Cell;
use std::sync::Arc;

/// What `previous` finds after a blank, since a blank itself stands for the start of the set.
const NOT_RECORDED: Cell = Cell::Between(None, None);

/// What one input takes from the rows before.
pub enum Recall {
    /// Of this column of a batch.
    Previous(usize),
    Since(Box<Condition>),
}

/// Each input that looks back, after those that its condition reads.
#[derive(Default)]
pub struct History(pub Vec<(usize, Recall)>);

/// How far one set has been read.
pub(super) struct HistoryFiller {
    history: Arc<History>,
    set: Option<Arc<Set>>,
    /// For each of the history's inputs, its value in the next row.
    next: Vec<Cell>,
}

impl Recall {
    fn at_start(&self) -> Cell {
        match self {
            Self::Previous(_) => Cell::Blank,
            Self::Since(_) => Cell::Number(1.into()),
        }
    }

    fn column(&self, batch: &Batch, next: &mut Cell) -> Column {
        let rows = 0..batch.len();
        match self {
            Self::Previous(column) => {
                let recorded =
                    |row| Some(batch.columns[*column].get(row).plain()).filter(|cell| *cell != Cell::Blank);
                rows.map(|row| std::mem::replace(next, recorded(row).unwrap_or(NOT_RECORDED))).collect()
            }
            Self::Since(condition) => {
                let truths = condition.holds(&batch.columns, batch.len());
                let each = |row: usize| {
                    let waited = if truths[row] == Ok(true) { None } else { next.number() };
                    std::mem::replace(next, Cell::Number(waited.map_or(1.into(), |rows| &rows + &1.into())))
                };
                rows.map(each).collect()
            }
        }
    }
}

impl HistoryFiller {
    pub fn new(history: Arc<History>) -> Self {
        Self { history, set: None, next: Vec::new() }
    }

    /// The piece still has its rows with no value seen, which count here and are then dropped.
    pub fn fill(&mut self, mut piece: Piece) -> Piece {
        if !self.set.replace(piece.set.clone()).is_some_and(|before| Arc::ptr_eq(&before, &piece.set)) {
            self.next = self.history.0.iter().map(|(_, recall)| recall.at_start()).collect();
        }
        for mut batch in std::mem::take(&mut piece.batches) {
            for ((input, recall), next) in self.history.0.iter().zip(&mut self.next) {
                batch.columns[*input] = recall.column(&batch, next);
            }
            let (seen, unseen): (Vec<usize>, Vec<usize>) =
                (0..batch.len()).partition(|row| batch.has_value_seen(*row));
            unseen.iter().for_each(|row| piece.note_unseen(batch.lines[*row]));
            if !seen.is_empty() {
                piece.batches.push(if unseen.is_empty() { batch } else { batch.select(&seen) });
            }
        }
        piece
    }
}
