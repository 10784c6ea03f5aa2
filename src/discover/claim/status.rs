//! The three claims, and whether a formula that is not exact explains anything.

use crate::polish::mean_error_doublings;
use crate::readings::SampleSets;
use crate::tree::{Tree, number};
use research::median;

/// With fewer rows held out, a formula is tested on the rows shown.
const FEWEST_HELD_OUT_TO_TEST_ON: usize = 8;
/// A formula's typical error must be smaller than a constant's by this many doublings, and by this many more over the
/// root of the number of rows, which allows for luck.
const LEAST_DOUBLINGS_SAVED: f64 = 0.1;
const DOUBLINGS_BY_LUCK: f64 = 2.0;

/// The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Every value is exact, except for a few that may be mistakes.
    Exact,
    /// The formula explains much, but is not exact.
    Approximate,
    /// There is no formula to show.
    None,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Approximate => "approximate",
            Self::None => "none",
        }
    }
}

/// `Approximate` if the tree does clearly better than a constant, and otherwise `None`.
pub fn status_if_inexact(tree: &Tree, sets: &SampleSets) -> Status {
    let tested_on =
        if sets.held_out.len() >= FEWEST_HELD_OUT_TO_TEST_ON { &sets.held_out } else { &sets.shown };
    let constant = number(median(&sets.shown.seen));
    let saved = mean_error_doublings(&constant, tested_on) - mean_error_doublings(tree, tested_on);
    let needed = LEAST_DOUBLINGS_SAVED + DOUBLINGS_BY_LUCK / (tested_on.len() as f64).sqrt();
    let reads_inputs = !tree.columns().is_empty();
    if reads_inputs && saved > needed { Status::Approximate } else { Status::None }
}

/// A formula that is not exact.
pub struct Approximation {
    pub tree: Tree,
    pub status: Status,
}

impl Approximation {
    /// The tree if it explains something, and otherwise the median of the values seen.
    pub fn new(tree: Option<Tree>, sets: &SampleSets) -> Self {
        match tree {
            Some(tree) if status_if_inexact(&tree, sets) == Status::Approximate => {
                Self { tree, status: Status::Approximate }
            }
            _ => Self { tree: number(median(&sets.all.seen)), status: Status::None },
        }
    }
}
