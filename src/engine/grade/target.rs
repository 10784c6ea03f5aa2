//! What was seen of one output, and how far a prediction is from it.

use super::grades::Grade;
use crate::number::{Model, Number, Rounding};
use crate::schema::{Cell, Tolerance};
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    low: Option<Number>,
    high: Option<Number>,
    /// Where the value was only displayed: the least and the most that are exact. A miss is measured from the value.
    displayed: Option<Box<[Number; 2]>>,
    /// What the value's last digit stands for, where the number alone does not tell.
    step: Option<Box<Number>>,
    /// The least and the most whole number that is exact.
    pub wholes: [i64; 2],
    /// Its numbers are then the codes of texts, and every miss is as far off as any other.
    pub is_text: bool,
}

/// The least and the most that round or cut to this value, whose last digit stands for `step`.
pub fn displayed_span(value: &Number, step: &Number) -> [Number; 2] {
    // A whole step further would be cut to the next value, so that end stops a hair short.
    let (cut, rounded) = (step - &(step * &Number::power_of_ten(-30)), step * &Number::ratio(1, 2));
    match value.cmp(&Number::ZERO) {
        Ordering::Greater => [value - &rounded, value + &cut],
        Ordering::Less => [value - &cut, value + &rounded],
        Ordering::Equal => [-&cut, cut],
    }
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
            Cell::Padded(padded) => {
                let number = Some(model.perceived(&padded.value));
                Some(Self {
                    step: Some(Box::new(padded.step.clone())),
                    ..Self::between(number.clone(), number)
                })
            }
            Cell::Shown(shown) => {
                let ([low, high], value) =
                    (displayed_span(&shown.value, &shown.step), Some(model.perceived(&shown.value)));
                let wholes = Self::between(Some(low.clone()), Some(high.clone())).wholes;
                Some(Self {
                    displayed: Some(Box::new([low, high])),
                    step: Some(Box::new(shown.step.clone())),
                    wholes,
                    ..Self::between(value.clone(), value)
                })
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
            displayed: None,
            step: None,
            is_text: false,
        }
    }

    /// None for a bound, a range or a value that was only displayed.
    pub fn value(&self) -> Option<&Number> {
        if self.low == self.high && self.displayed.is_none() { self.low.as_ref() } else { None }
    }

    /// The value that was displayed, if only one whole number is displayed so.
    pub fn displayed_whole(&self) -> Option<&Number> {
        if self.displayed.is_some() && self.wholes[0] == self.wholes[1] { self.low.as_ref() } else { None }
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
        if self.displayed.as_deref().is_some_and(|[low, high]| low <= predicted && predicted <= high) {
            return predicted;
        }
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
            seen if tolerance.allows(seen, self.step.as_deref(), predicted) => Grade::Lenient,
            _ => Grade::Failed,
        }
    }

    /// The ends of what is exact, and of what is no worse than lenient.
    fn spans(&self, tolerance: &Tolerance) -> [[Option<Number>; 2]; 2] {
        let near_low = self.low.as_ref().map(|low| low - &tolerance.around(low, self.step.as_deref()));
        let near_high = self.high.as_ref().map(|high| high + &tolerance.around(high, self.step.as_deref()));
        match self.displayed.as_deref().cloned().map(|ends| ends.map(Some)) {
            Some([low, high]) => [[low.clone(), high.clone()], [low.min(near_low), high.max(near_high)]],
            None => [[self.low.clone(), self.high.clone()], [near_low, near_high]],
        }
    }

    /// Whether `windows` and `float_windows` hold for predictions with a fraction too.
    pub fn has_windows_for_fractions(&self, tolerance: &Tolerance) -> bool {
        !self.low.iter().chain(&self.high).any(|end| tolerance.may_narrow_at(end))
    }

    /// For predictions that are numerators over `denominator`: the least and most that are exact, and
    /// the least and most that are no worse than lenient.
    pub fn windows(&self, tolerance: &Tolerance, denominator: i64) -> [[i64; 2]; 2] {
        let edge = |end: Option<Number>, rounding, open: i64| {
            let Some(end) = end else { return open };
            let edge = (&end * &denominator.into()).rounded(rounding);
            edge.to_i64().unwrap_or(if edge.is_negative() { i64::MIN } else { i64::MAX })
        };
        self.spans(tolerance)
            .map(|[low, high]| [edge(low, Rounding::Ceil, i64::MIN), edge(high, Rounding::Floor, i64::MAX)])
    }

    /// As `windows`, for predictions that are floats of this model.
    pub fn float_windows(&self, tolerance: &Tolerance, model: Model) -> [[f64; 2]; 2] {
        let edge = |end: Option<Number>, open: f64, inward: fn(f64) -> f64| {
            let Some(end) = end else { return open };
            let float = model.float(&end);
            // The nearest float to an end that stops a hair short is the very value that it leaves out.
            let is_outside = self.displayed.is_some()
                && float.is_finite()
                && model.decimal(float).cmp(&end) == open.total_cmp(&0.0);
            if is_outside { inward(float) } else { float }
        };
        self.spans(tolerance).map(|[low, high]| {
            [edge(low, f64::NEG_INFINITY, f64::next_up), edge(high, f64::INFINITY, f64::next_down)]
        })
    }

    pub fn is_whole(&self) -> bool {
        !self.is_text
            && self.displayed.is_none()
            && self.low.iter().chain(&self.high).all(|end| end.to_i64().is_some())
    }

    pub fn as_floats(&self) -> [f64; 2] {
        if let Some(ends) = &self.displayed {
            return ends.each_ref().map(Number::to_f64);
        }
        [
            self.low.as_ref().map_or(f64::NEG_INFINITY, Number::to_f64),
            self.high.as_ref().map_or(f64::INFINITY, Number::to_f64),
        ]
    }
}
