//! Every outcome of some readings, each with its chance.

use super::states::{Caveats, OpenDraw};
use super::values::Values;
use crate::base::no_answer::NoAnswer;
use crate::formula::lanes::DrawOptions;
use crate::number::{Binomial, Chance, Number};
use std::ops::Range;

/// The outcomes of some of the readings that were asked for.
pub struct Outcomes<W = Chance> {
    pub rows: Vec<usize>,
    /// The outcomes, or the words for the limit that stopped the work.
    pub parts: Result<Vec<JointOutcomes<W>>, &'static str>,
    /// How many operations they took.
    pub work: u64,
}

/// Takes outcomes, and says whether more are wanted.
pub type Sink<'a> = &'a mut dyn FnMut(Outcomes) -> bool;

/// The outcomes of a group of results that share draws. Those of different groups are independent.
///
/// It is a table with a lane for each outcome of each reading. A last draw of consecutive whole numbers may be left
/// open: then one lane stands for all of them, so that `random(1..1000000)` needs no million lanes.
pub struct JointOutcomes<W = Chance> {
    /// Which result, or output, each of the columns is.
    pub results: Vec<usize>,
    /// Two lanes may hold the same outcome.
    pub columns: Vec<Values>,
    /// The weight of each lane, which is usually its chance.
    pub weights: Vec<W>,
    /// The caveats of each reading.
    pub caveats: Vec<Caveats>,
    /// The first lane of each reading, followed by the number of lanes.
    pub(super) starts: Vec<usize>,
    pub(super) open_draw: Option<OpenDraw>,
}

impl JointOutcomes {
    /// One result that has `counts[reading]` outcomes for each reading, all equally likely.
    pub fn equally_likely(result: usize, values: Values, counts: &[usize]) -> Self {
        let mut starts = vec![0];
        let mut weights = Vec::new();
        for count in counts {
            weights.resize(weights.len() + count, Chance::new(1.0 / *count as f64));
            starts.push(weights.len());
        }
        let caveats = counts
            .iter()
            .map(|count| Caveats { has_any: *count > 1, skips_unlikely_values: false })
            .collect();
        Self { results: vec![result], columns: vec![values], weights, caveats, starts, open_draw: None }
    }
}

impl<W> JointOutcomes<W> {
    /// The lanes that hold this reading's outcomes.
    pub fn lanes(&self, reading: usize) -> Range<usize> {
        self.starts[reading]..self.starts[reading + 1]
    }

    fn open_draw_in(&self, column: usize) -> Option<&OpenDraw> {
        self.open_draw.as_ref().filter(|open_draw| open_draw.column == column)
    }

    fn open_options(&self, column: usize, lane: usize) -> Option<&DrawOptions> {
        Some(&self.open_draw_in(column)?.options_by_lane[lane])
    }

    /// Whether the column is a draw that was left open.
    pub fn is_open(&self, column: usize) -> bool {
        self.open_draw_in(column).is_some()
    }

    /// The first and the last value, if the lane stands for several consecutive whole numbers. They are equally
    /// likely, unless they are `successes`.
    #[inline]
    pub fn open_range(&self, column: usize, lane: usize) -> Option<[i64; 2]> {
        self.open_options(column, lane)?.first_and_last().filter(|[first, last]| first < last)
    }

    /// The odds of the numbers that the lane stands for, if it is a `successes` that was left open.
    pub fn successes(&self, column: usize, lane: usize) -> Option<Binomial> {
        self.open_options(column, lane)?.binomial()
    }

    /// Whether every value is a machine integer, and so none is an error.
    pub fn has_no_errors(&self) -> bool {
        self.columns.iter().all(|column| matches!(column, Values::Whole(_)))
    }

    /// Whether the reading has several outcomes.
    pub fn has_choice(&self, reading: usize) -> bool {
        let lanes = self.lanes(reading);
        lanes.len() > 1
            || (0..self.columns.len()).any(|column| self.open_range(column, lanes.start).is_some())
    }

    /// Whether the lane has this value, or stands for it among others. Any two errors count as the same.
    pub(super) fn includes(&self, column: usize, lane: usize, value: &Result<Number, NoAnswer>) -> bool {
        match (self.open_range(column, lane), value) {
            (Some([first, last]), Ok(number)) => {
                number.to_i64().is_some_and(|whole| (first..=last).contains(&whole))
            }
            _ => self.columns[column].get(lane).ok() == value.clone().ok(),
        }
    }
}

/// One reading's outcomes under one draw of its hidden inputs: the groups of results, and the reading's index in them.
pub type ReadingOutcomes<'a, W = Chance> = (&'a [JointOutcomes<W>], usize);

/// The group that holds a result, and the result's column there.
pub fn locate_result<W>(parts: &[JointOutcomes<W>], result: usize) -> Option<(&JointOutcomes<W>, usize)> {
    parts.iter().find_map(|part| {
        let column = part.results.iter().position(|held| *held == result)?;
        Some((part, column))
    })
}
