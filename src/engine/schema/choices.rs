//! The values that something may take.

use super::cell::Cell;
use crate::number::{Number, Steps};

/// The values that something may take, without listing a long range.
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

    /// The first and the last, where they are numbers.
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
            (Self::Listed(cells), _) => cells.iter().position(|own| own == cell).map(|index| index as u64),
        }
    }

    /// How many combinations these make, saturating.
    pub fn combinations(all: &[Self]) -> u64 {
        all.iter().fold(1, |count, choices| count.saturating_mul(choices.count()))
    }

    /// The combination with this number, counting with the last varying fastest.
    pub fn combination(all: &[Self], mut index: u64) -> Vec<Cell> {
        let mut cells = vec![Cell::Blank; all.len()];
        for (cell, choices) in cells.iter_mut().zip(all).rev() {
            *cell = choices.nth(index % choices.count());
            index /= choices.count();
        }
        cells
    }
}
