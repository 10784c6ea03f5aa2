//! The three claims, and whether a formula that is not exact explains anything.

use crate::columns::Samples;
use crate::polish::mean_error_doublings;
use crate::tree::{Tree, length_in_bits, number};
use research::median;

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

/// `Approximate` if the tree does better than a constant by more than its length could explain, and otherwise `None`.
pub fn status_if_inexact(tree: &Tree, samples: &Samples) -> Status {
    let rows = samples.len() as f64;
    let saved =
        mean_error_doublings(&number(median(&samples.seen)), samples) - mean_error_doublings(tree, samples);
    let needed =
        LEAST_DOUBLINGS_SAVED + DOUBLINGS_BY_LUCK / rows.sqrt() + length_in_bits(tree, samples) / rows / 2.0;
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
    pub fn new(tree: Option<Tree>, samples: &Samples) -> Self {
        match tree {
            Some(tree) if status_if_inexact(&tree, samples) == Status::Approximate => {
                Self { tree, status: Status::Approximate }
            }
            _ => Self { tree: number(median(&samples.seen)), status: Status::None },
        }
    }
}
