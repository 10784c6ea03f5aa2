//! What was seen of one output, and how far a prediction is from it.

use super::grades::Grade;
use crate::number::{Number, NumberModel, Rounding};
use crate::schema::{Cell, Tolerance};
use std::cmp::Ordering;

/// What a prediction has to hit in order to be exact: one value, a range, a bound, or what a displayed value stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The two ends are equal for one value. A bound lacks one of them.
    low: Option<Number>,
    high: Option<Number>,
    /// For a value that the game rounded or cut for display, the least and the most that are exact. A miss is still
    /// measured from the value itself.
    displayed_span: Option<Box<[Number; 2]>>,
    /// What the value's last digit stands for, if the number alone does not tell.
    step: Option<Box<Number>>,
    /// The least and the greatest whole number that are exact. The first is above the second if none is.
    pub exact_wholes: [i64; 2],
    /// Whether a text was seen. The numbers are then the codes of texts, and every miss is as far off as any other.
    pub is_text: bool,
}

/// The numbers from `low` to `high`. An end that is `None` is open.
struct Interval {
    low: Option<Number>,
    high: Option<Number>,
}

/// The least and the most that a game could display as this value, by rounding or by cutting digits off. The value's
/// last digit stands for `step`. So 12 with a step of 1 spans from 11.5 to just under 13.
pub fn displayed_span(value: &Number, step: &Number) -> [Number; 2] {
    // A number a whole step further would be cut to the next value. So that end stops short, by this share of a step.
    let shortfall = Number::power_of_ten(-30);
    let most_cut = step - &(step * &shortfall);
    let most_rounded = step * &Number::ratio(1, 2);
    match value.cmp(&Number::ZERO) {
        Ordering::Greater => [value - &most_rounded, value + &most_cut],
        Ordering::Less => [value - &most_cut, value + &most_rounded],
        Ordering::Equal => [-&most_cut, most_cut],
    }
}

/// The least and the greatest whole number from `low` to `high`, as far as an `i64` can hold them.
fn wholes_between(low: Option<&Number>, high: Option<&Number>) -> [i64; 2] {
    let least = low.map_or(i64::MIN, |low| saturating_round(low, Rounding::Ceil));
    let most = high.map_or(i64::MAX, |high| saturating_round(high, Rounding::Floor));
    [least, most]
}

fn saturating_round(number: &Number, rounding: Rounding) -> i64 {
    let whole = number.to_i64().or_else(|| number.rounded(rounding).to_i64());
    whole.unwrap_or(if number.is_negative() { i64::MIN } else { i64::MAX })
}

impl Target {
    /// The target for a cell, as a formula with this number model would hold it. It is `None` if nothing was seen.
    pub fn new(observed: &Cell, model: NumberModel) -> Option<Self> {
        match observed {
            Cell::Number(number) => Some(Self::exactly(model.as_stored(number))),
            Cell::NumberWithTrailingZero(written) => Some(Self {
                step: Some(Box::new(written.step.clone())),
                ..Self::exactly(model.as_stored(&written.value))
            }),
            Cell::Shown(shown) => {
                let [low, high] = displayed_span(&shown.value, &shown.step);
                Some(Self {
                    exact_wholes: wholes_between(Some(&low), Some(&high)),
                    displayed_span: Some(Box::new([low, high])),
                    step: Some(Box::new(shown.step.clone())),
                    ..Self::exactly(model.as_stored(&shown.value))
                })
            }
            Cell::Text(_) => Some(Self { is_text: true, ..Self::exactly(observed.code()?) }),
            Cell::Between(low, high) => {
                let in_model = |end: &Option<Number>| end.as_ref().map(|number| model.as_stored(number));
                Some(Self::between(in_model(low), in_model(high)))
            }
            _ => None,
        }
    }

    fn exactly(value: Number) -> Self {
        Self::between(Some(value.clone()), Some(value))
    }

    fn between(low: Option<Number>, high: Option<Number>) -> Self {
        let wholes = wholes_between(low.as_ref(), high.as_ref());
        Self { low, high, displayed_span: None, step: None, exact_wholes: wholes, is_text: false }
    }

    fn ends(&self) -> impl Iterator<Item = &Number> {
        self.low.iter().chain(&self.high)
    }

    /// The one value that is exact, or `None` for a bound, a range or a displayed value.
    pub fn value(&self) -> Option<&Number> {
        if self.low == self.high && self.displayed_span.is_none() { self.low.as_ref() } else { None }
    }

    /// Whether this is a number, a bound or a range whose ends are all `i64`s.
    pub fn is_whole(&self) -> bool {
        !self.is_text && self.displayed_span.is_none() && self.ends().all(|end| end.to_i64().is_some())
    }

    /// The one value that is exact, if it is an `i64`.
    #[inline]
    pub fn whole(&self) -> Option<i64> {
        let [least, most] = self.exact_wholes;
        (least == most && self.is_whole()).then_some(least)
    }

    /// The displayed value, if there is just one whole number that would be displayed so.
    pub(super) fn displayed_whole(&self) -> Option<&Number> {
        let [least, most] = self.exact_wholes;
        if self.displayed_span.is_some() && least == most { self.low.as_ref() } else { None }
    }

    /// The least and the most that are exact, as doubles. An open end is infinite.
    pub fn as_floats(&self) -> [f64; 2] {
        if let Some(span) = &self.displayed_span {
            return span.each_ref().map(Number::to_f64);
        }
        [
            self.low.as_ref().map_or(f64::NEG_INFINITY, Number::to_f64),
            self.high.as_ref().map_or(f64::INFINITY, Number::to_f64),
        ]
    }

    /// Whether the prediction is exact.
    pub fn is_hit_by(&self, predicted: &Number) -> bool {
        self.nearest(predicted) == predicted
    }

    /// The number to measure a prediction from. That is the prediction itself if it is exact, and otherwise the value
    /// seen or the nearer end.
    pub fn nearest<'a>(&'a self, predicted: &'a Number) -> &'a Number {
        if self.displayed_span.as_deref().is_some_and(|[low, high]| low <= predicted && predicted <= high) {
            return predicted;
        }
        match (&self.low, &self.high) {
            (Some(low), _) if predicted < low => low,
            (_, Some(high)) if predicted > high => high,
            _ => predicted,
        }
    }

    /// The whole number from `first` to `last` that is nearest to the target. Of several, it is the least.
    pub(super) fn nearest_whole_within(&self, first: i64, last: i64) -> Number {
        let [least_exact, _] = self.exact_wholes;
        let below = Number::from(least_exact.saturating_sub(1).clamp(first, last));
        let above = Number::from(least_exact.clamp(first, last));
        if self.difference(&below).abs() <= self.difference(&above).abs() { below } else { above }
    }

    /// The prediction minus what was seen. For a text, that is 1 if the two differ.
    pub fn difference(&self, predicted: &Number) -> Number {
        if self.is_text {
            return i64::from(!self.is_hit_by(predicted)).into();
        }
        predicted - self.nearest(predicted)
    }

    /// The prediction minus what was seen, or `None` for a text.
    pub fn numeric_difference(&self, predicted: &Number) -> Option<Number> {
        (!self.is_text).then(|| self.difference(predicted))
    }

    /// The difference as a percentage of what was seen, or `None` if that is 0 or a text.
    pub fn percent(&self, predicted: &Number) -> Option<Number> {
        (&self.numeric_difference(predicted)? * &100.into()).divided_by(&self.nearest(predicted).abs())
    }

    pub fn grade(&self, predicted: &Number, tolerance: &Tolerance) -> Grade {
        let seen = self.nearest(predicted);
        if seen == predicted {
            Grade::Exact
        } else if tolerance.allows(seen, self.step.as_deref(), predicted) {
            Grade::Lenient
        } else {
            Grade::Failed
        }
    }

    fn exact_interval(&self) -> Interval {
        match self.displayed_span.as_deref() {
            Some([low, high]) => Interval { low: Some(low.clone()), high: Some(high.clone()) },
            None => Interval { low: self.low.clone(), high: self.high.clone() },
        }
    }

    /// The predictions that are no worse than lenient.
    fn lenient_interval(&self, tolerance: &Tolerance) -> Interval {
        let allowed_from = |end: &Number| tolerance.distance_allowed(end, self.step.as_deref());
        let low = self.low.as_ref().map(|low| low - &allowed_from(low));
        let high = self.high.as_ref().map(|high| high + &allowed_from(high));
        if self.displayed_span.is_none() {
            return Interval { low, high };
        }
        // What is exact for a displayed value may reach further than the tolerance does.
        let exact = self.exact_interval();
        Interval { low: exact.low.min(low), high: exact.high.max(high) }
    }

    /// Whether [`Self::windows`] and [`Self::float_windows`] are right even for predictions that are not whole.
    pub fn has_windows_for_fractions(&self, tolerance: &Tolerance) -> bool {
        !self.ends().any(|end| tolerance.is_stricter_for_rates(end))
    }

    /// `[exact, lenient]`: the `[least, most]` predictions that are exact, and those that are no worse than lenient. The
    /// predictions are given as numerators over `denominator`. With these, many predictions can be graded quickly.
    pub fn windows(&self, tolerance: &Tolerance, denominator: i64) -> [[i64; 2]; 2] {
        let numerator = |end: Option<Number>| end.map(|end| &end * &denominator.into());
        let window =
            |Interval { low, high }| wholes_between(numerator(low).as_ref(), numerator(high).as_ref());
        [window(self.exact_interval()), window(self.lenient_interval(tolerance))]
    }

    /// As [`Self::windows`], for predictions that are floats of this model.
    pub fn float_windows(&self, tolerance: &Tolerance, model: NumberModel) -> [[f64; 2]; 2] {
        // An end of a displayed span stops just short of a value, so its nearest float may be that very value.
        let lies_outside = |float: f64, end: &Number, side: Ordering| {
            self.displayed_span.is_some()
                && float.is_finite()
                && model.shortest_decimal(float).cmp(end) == side
        };
        let least = |low: Number| {
            let float = model.nearest_float(&low);
            if lies_outside(float, &low, Ordering::Less) { float.next_up() } else { float }
        };
        let most = |high: Number| {
            let float = model.nearest_float(&high);
            if lies_outside(float, &high, Ordering::Greater) { float.next_down() } else { float }
        };
        let window =
            |Interval { low, high }| [low.map_or(f64::NEG_INFINITY, least), high.map_or(f64::INFINITY, most)];
        [window(self.exact_interval()), window(self.lenient_interval(tolerance))]
    }
}
