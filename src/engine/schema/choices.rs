//! The values that an input or an unknown may take, and combinations of them.

use super::cell::Cell;
use crate::number::{Number, Steps};

/// A list of possible values. A range is kept as a range, since it may be too long to list.
#[derive(Clone, Debug, PartialEq)]
pub enum Choices {
    Steps(Steps),
    Listed(Vec<Cell>),
}

impl Choices {
    pub fn count(&self) -> u64 {
        match self {
            Self::Steps(steps) => steps.count,
            Self::Listed(cells) => cells.len() as u64,
        }
    }

    pub fn nth(&self, index: u64) -> Cell {
        match self {
            Self::Steps(steps) => Cell::Number(steps.nth(index)),
            Self::Listed(cells) => cells[index as usize].clone(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Cell> {
        (0..self.count()).map(|index| self.nth(index))
    }

    /// The first value and the last. Each is `None` if it is not a number.
    pub fn ends(&self) -> [Option<Number>; 2] {
        [0, self.count() - 1].map(|end| self.nth(end).number())
    }

    pub fn are_whole(&self) -> bool {
        match self {
            Self::Steps(steps) => steps.low.is_whole() && steps.step.is_whole(),
            Self::Listed(cells) => {
                cells.iter().all(|cell| cell.number().is_some_and(|number| number.is_whole()))
            }
        }
    }

    pub fn position(&self, cell: &Cell) -> Option<u64> {
        match (self, cell) {
            (Self::Steps(steps), Cell::Number(number)) => steps.position(number),
            (Self::Steps(_), _) => None,
            (Self::Listed(cells), _) => {
                cells.iter().position(|listed| listed == cell).map(|index| index as u64)
            }
        }
    }

    /// How many ways there are to pick one value from each list. The count stops at `u64::MAX`.
    pub fn combinations(lists: &[Self]) -> u64 {
        lists.iter().fold(1, |count, choices| count.saturating_mul(choices.count()))
    }

    /// One value from each list. The combinations are numbered from 0 like an odometer, with the last list changing
    /// fastest.
    pub fn combination(lists: &[Self], mut number: u64) -> Vec<Cell> {
        let mut cells = vec![Cell::Blank; lists.len()];
        for (cell, choices) in cells.iter_mut().zip(lists).rev() {
            *cell = choices.nth(number % choices.count());
            number /= choices.count();
        }
        cells
    }
}
