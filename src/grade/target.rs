//! What was seen of one output, and how far a prediction is from it.

use super::grades::Grade;
use crate::number::{Model, Number, Rounding};
use crate::schema::{Cell, Tolerance};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    low: Option<Number>,
    high: Option<Number>,
    /// The least and the most whole number that is exact.
    pub wholes: [i64; 2],
    /// Its numbers are then the codes of texts, and every miss is as far off as any other.
    pub is_text: bool,
}

impl Target {
    /// None where nothing was seen.
    pub fn new(observed: &Cell, model: Model) -> Option<Self> {
        let perceived = |end: &Option<Number>| end.as_ref().map(|number| model.perceived(number));
        match observed {
            Cell::Number(number) => {
                let number = model.perceived(number);
                Some(Self::between(Some(number.clone()), Some(number)))
            }
            Cell::Text(_) => Some(Self { is_text: true, ..Self::between(observed.code(), observed.code()) }),
            Cell::Between(low, high) => Some(Self::between(perceived(low), perceived(high))),
            _ => None,
        }
    }

    fn between(low: Option<Number>, high: Option<Number>) -> Self {
        let whole = |end: &Option<Number>, rounding, open: i64| match end {
            None => open,
            Some(end) => end
                .to_i64()
                .or_else(|| end.rounded(rounding).to_i64())
                .unwrap_or(if end.is_negative() { i64::MIN } else { i64::MAX }),
        };
        Self {
            wholes: [whole(&low, Rounding::Ceil, i64::MIN), whole(&high, Rounding::Floor, i64::MAX)],
            low,
            high,
            is_text: false,
        }
    }

    /// None for a bound or a range.
    pub fn value(&self) -> Option<&Number> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    /// The one value seen, if it is whole.
    #[inline]
    pub fn whole(&self) -> Option<i64> {
        (self.wholes[0] == self.wholes[1] && self.is_whole()).then_some(self.wholes[0])
    }

    pub fn holds(&self, predicted: &Number) -> bool {
        self.nearest(predicted) == predicted
    }

    /// Of the whole numbers from `first` to `last`, the nearest; the least of several.
    pub fn nearest_within(&self, [first, last]: [i64; 2]) -> Number {
        let [below, above] = [self.wholes[0].saturating_sub(1), self.wholes[0]]
            .map(|whole| Number::from(whole.clamp(first, last)));
        if self.difference(&below).abs() <= self.difference(&above).abs() { below } else { above }
    }

    /// The value seen that is nearest to the prediction: for a bound or a range, maybe the prediction itself.
    pub fn nearest<'a>(&'a self, predicted: &'a Number) -> &'a Number {
        let low = self.low.as_ref().filter(|low| predicted < low);
        low.or(self.high.as_ref().filter(|high| predicted > high)).unwrap_or(predicted)
    }

    /// Predicted less observed; for text, 1 if they differ.
    pub fn difference(&self, predicted: &Number) -> Number {
        if self.is_text {
            return i64::from(!self.holds(predicted)).into();
        }
        predicted - self.nearest(predicted)
    }

    /// The difference, where it is one of numbers.
    pub fn error(&self, predicted: &Number) -> Option<Number> {
        (!self.is_text).then(|| self.difference(predicted))
    }

    /// The difference as a percentage of what was seen; none where that is 0.
    pub fn percent(&self, predicted: &Number) -> Option<Number> {
        (&self.error(predicted)? * &100.into()).divided_by(&self.nearest(predicted).abs())
    }

    pub fn grade(&self, predicted: &Number, tolerance: &Tolerance) -> Grade {
        match self.nearest(predicted) {
            seen if seen == predicted => Grade::Exact,
            seen if (predicted - seen).abs() <= tolerance.around(seen) => Grade::Lenient,
            _ => Grade::Failed,
        }
    }

    /// For predictions that are numerators over `denominator`: the least and most that are exact, and
    /// the least and most that are no worse than lenient.
    pub fn windows(&self, tolerance: &Tolerance, denominator: i64) -> [[i64; 2]; 2] {
        let edge = |end: &Option<Number>, slack: i64, rounding, open: i64| {
            let Some(end) = end else { return open };
            let edge =
                (&(end + &(&tolerance.around(end) * &slack.into())) * &denominator.into()).rounded(rounding);
            edge.to_i64().unwrap_or(if edge.is_negative() { i64::MIN } else { i64::MAX })
        };
        [0, 1].map(|slack| {
            [
                edge(&self.low, -slack, Rounding::Ceil, i64::MIN),
                edge(&self.high, slack, Rounding::Floor, i64::MAX),
            ]
        })
    }

    /// As `windows`, for predictions that are floats of this model.
    pub fn float_windows(&self, tolerance: &Tolerance, model: Model) -> [[f64; 2]; 2] {
        let edge = |end: &Option<Number>, slack: i64, open: f64| {
            end.as_ref().map_or(open, |end| model.float(&(end + &(&tolerance.around(end) * &slack.into()))))
        };
        [0, 1]
            .map(|slack| [edge(&self.low, -slack, f64::NEG_INFINITY), edge(&self.high, slack, f64::INFINITY)])
    }

    pub fn is_whole(&self) -> bool {
        !self.is_text && self.low.iter().chain(&self.high).all(|end| end.to_i64().is_some())
    }

    pub fn as_floats(&self) -> [f64; 2] {
        [
            self.low.as_ref().map_or(f64::NEG_INFINITY, Number::to_f64),
            self.high.as_ref().map_or(f64::INFINITY, Number::to_f64),
        ]
    }
}
