//! The statistics that people work out below a column of a spreadsheet.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// A written statistic may have been rounded either way, so it may be off by almost a whole unit of its last digit.
const ALMOST_ONE: f64 = 1.0 - 1e-6;
/// However many digits are written, a statistic may be off by this share of itself, since floats are not exact.
const FLOAT_NOISE: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Statistic {
    Sum,
    Mean,
    Median,
    Minimum,
    Maximum,
    Count,
    StandardDeviation,
    /// Whatever a workbook's formula, such as `=SUM(B2:B9)`, makes of the column.
    WorkbookFormula,
}

impl Statistic {
    /// Whether this statistic of the numbers could have been written as `value`, whose last digit stands for `precision`.
    pub fn is_of(self, numbers: impl Iterator<Item = f64>, value: f64, precision: f64) -> bool {
        let mut statistics = RunningStatistics::new(self == Self::Median);
        numbers.for_each(|number| statistics.push(number));
        statistics.matches(self, value, precision)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Sum => "the sum",
            Self::Mean => "the average",
            Self::Median => "the median",
            Self::Minimum => "the minimum",
            Self::Maximum => "the maximum",
            Self::Count => "the count",
            Self::StandardDeviation => "the standard deviation",
            Self::WorkbookFormula => "a summary",
        }
    }
}

/// The statistics of the numbers that one column has held so far.
pub(super) struct RunningStatistics {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
    minimum: f64,
    maximum: f64,
    /// A median needs every number to be kept, so it is tracked only in a table that has a row labelled as one.
    median: Option<RunningMedian>,
}

impl RunningStatistics {
    pub fn new(tracks_median: bool) -> Self {
        Self {
            count: 0.0,
            sum: 0.0,
            sum_of_squares: 0.0,
            minimum: f64::INFINITY,
            maximum: f64::NEG_INFINITY,
            median: tracks_median.then(RunningMedian::default),
        }
    }

    pub fn push(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.sum_of_squares += value * value;
        self.minimum = self.minimum.min(value);
        self.maximum = self.maximum.max(value);
        if let Some(median) = &mut self.median {
            median.push(value);
        }
    }

    pub fn is_always(&self, value: f64) -> bool {
        self.minimum == value && self.maximum == value
    }

    /// Whether the statistic could have been written as `value`, whose last digit stands for `precision`.
    pub fn matches(&self, statistic: Statistic, value: f64, precision: f64) -> bool {
        let tolerance = (precision * ALMOST_ONE).max(FLOAT_NOISE * value.abs());
        let is_near = |exact: f64| (exact - value).abs() <= tolerance;
        match statistic {
            Statistic::Sum => is_near(self.sum),
            Statistic::Mean => is_near(self.sum / self.count),
            Statistic::Median => self.median.as_ref().and_then(RunningMedian::value).is_some_and(is_near),
            Statistic::Minimum => is_near(self.minimum),
            Statistic::Maximum => is_near(self.maximum),
            Statistic::Count => is_near(self.count),
            Statistic::StandardDeviation => {
                let squared_deviations = (self.sum_of_squares - self.sum * self.sum / self.count).max(0.0);
                let of_population = (squared_deviations / self.count).sqrt();
                let of_sample = (squared_deviations / (self.count - 1.0)).sqrt();
                is_near(of_population) || is_near(of_sample)
            }
            Statistic::WorkbookFormula => false,
        }
    }
}

/// Keeps numbers in two halves, so that their median is always at hand. If their count is odd, the lower half has one more.
#[derive(Default)]
struct RunningMedian {
    lower: BinaryHeap<OrderedFloat>,
    upper: BinaryHeap<Reverse<OrderedFloat>>,
}

impl RunningMedian {
    fn push(&mut self, value: f64) {
        self.lower.push(OrderedFloat(value));
        if let Some(greatest) = self.lower.pop() {
            self.upper.push(Reverse(greatest));
        }
        if self.upper.len() > self.lower.len()
            && let Some(Reverse(least)) = self.upper.pop()
        {
            self.lower.push(least);
        }
    }

    fn value(&self) -> Option<f64> {
        let OrderedFloat(below) = *self.lower.peek()?;
        if self.lower.len() > self.upper.len() {
            return Some(below);
        }
        let Reverse(OrderedFloat(above)) = *self.upper.peek()?;
        Some(below.midpoint(above))
    }
}

/// A float that a heap can hold.
#[derive(Clone, Copy, PartialEq)]
struct OrderedFloat(f64);

impl Eq for OrderedFloat {}

impl Ord for OrderedFloat {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for OrderedFloat {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
