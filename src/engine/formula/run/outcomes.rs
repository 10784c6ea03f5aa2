//! Every outcome of some readings, each with its chance.

use super::states::draws::Open;
use super::states::table::Caveats;
use super::values::Values;
use crate::base::no_answer::NoAnswer;
use crate::formula::lanes::Offer;
use crate::number::{Binomial, Chance, Number};
use std::ops::Range;

/// The outcomes of results that share draws. Those of different parts are independent.
pub struct Part<W = Chance> {
    /// Which results, or outputs, its columns are.
    pub results: Vec<usize>,
    /// A lane for each outcome. Two lanes may hold the same.
    pub columns: Vec<Values>,
    pub weights: Vec<W>,
    /// For each reading.
    pub caveats: Vec<Caveats>,
    /// The first lane of each reading, and last the number of lanes.
    pub(super) starts: Vec<usize>,
    pub(super) open: Option<Open>,
}

impl Part {
    /// One result, with this many outcomes for each reading that are all as likely.
    pub fn even(result: usize, values: Values, counts: &[usize]) -> Self {
        let (mut starts, mut weights) = (vec![0], Vec::new());
        for count in counts {
            weights.resize(weights.len() + count, Chance::new(1.0 / *count as f64));
            starts.push(weights.len());
        }
        let caveats = counts.iter().map(|count| Caveats { has_any: *count > 1, is_cut: false }).collect();
        Self { results: vec![result], columns: vec![values], weights, caveats, starts, open: None }
    }
}

impl<W> Part<W> {
    pub fn lanes(&self, reading: usize) -> Range<usize> {
        self.starts[reading]..self.starts[reading + 1]
    }

    fn offer(&self, column: usize, lane: usize) -> Option<&Offer> {
        Some(&self.open.as_ref().filter(|open| open.result == column)?.offers[lane])
    }

    pub fn is_open(&self, column: usize) -> bool {
        self.open.as_ref().is_some_and(|open| open.result == column)
    }

    /// Where the lane stands for a run of several whole numbers, the first and the last. They are even,
    /// unless they are `successes`.
    #[inline]
    pub fn run(&self, column: usize, lane: usize) -> Option<[i64; 2]> {
        self.offer(column, lane)?.ends().filter(|[first, last]| first < last)
    }

    pub fn has_no_errors(&self) -> bool {
        self.columns.iter().all(|column| matches!(column, Values::Whole(_)))
    }

    /// Whether the reading has several outcomes.
    pub fn has_choice(&self, reading: usize) -> bool {
        let lanes = self.lanes(reading);
        lanes.len() > 1 || (0..self.columns.len()).any(|column| self.run(column, lanes.start).is_some())
    }

    pub fn successes(&self, column: usize, lane: usize) -> Option<Binomial> {
        self.offer(column, lane)?.binomial()
    }

    /// Whether the lane is, or stands for, this value.
    pub(super) fn holds(&self, column: usize, lane: usize, value: &Result<Number, NoAnswer>) -> bool {
        match (self.run(column, lane), value) {
            (Some([first, last]), Ok(number)) => {
                number.to_i64().is_some_and(|whole| (first..=last).contains(&whole))
            }
            _ => self.columns[column].get(lane).ok() == value.clone().ok(),
        }
    }
}

/// One reading's outcomes under one draw of its hidden inputs: the parts, and its index in them.
pub type World<'a, W = Chance> = (&'a [Part<W>], usize);

/// The part that holds a result, and its column there.
pub fn locate<W>(parts: &[Part<W>], result: usize) -> Option<(&Part<W>, usize)> {
    parts.iter().find_map(|part| Some((part, part.results.iter().position(|own| *own == result)?)))
}

/// Some of the readings that were asked for.
pub struct Outcomes<W = Chance> {
    pub rows: Vec<usize>,
    /// Or the limit that stopped them.
    pub parts: Result<Vec<Part<W>>, &'static str>,
    pub work: u64,
}

/// Takes outcomes, and says whether more are wanted.
pub type Sink<'a> = &'a mut dyn FnMut(Outcomes) -> bool;
