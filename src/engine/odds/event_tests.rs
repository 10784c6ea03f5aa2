//! Choosing the events to test, and giving each an exact binomial test.

use super::by_input::Among;
use super::event_counts::{EventCounts, Occurrences};
use super::frequency::Frequency;
use super::slicing::SLICES;
use crate::number::Number;
use crate::schema::{Field, FieldKind, Role};
use std::sync::Arc;

/// Something that either happens in a try or does not.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A yes, or a success.
    Yes,
    Value(Number),
    Text(Arc<str>),
    /// Replaces any of the events below when the output is text, since texts have no order to speak of.
    SomeTexts,
    /// The lowest value possible for the reading.
    Lowest,
    Highest,
    /// A value between two quantiles of the reading's distribution. `Slice(0.5, 1.0)` is the upper half.
    Slice(f64, f64),
    /// A number of successes that is more than a standard deviation from its mean.
    FarFromMean,
    /// A value as far out as the furthest that was seen.
    Outlier,
}

/// How often an event was seen, beside how often it was predicted.
#[derive(Clone, Debug)]
pub struct Gap {
    pub event: Event,
    /// The name of an input and a group of its values, if this is about only those readings.
    pub among: Option<(String, Among)>,
    pub tries: f64,
    /// The share of the tries in which the event happened.
    pub seen: f64,
    /// The share in which it should have happened.
    pub predicted: f64,
}

pub(super) struct EventTest {
    pub gap: Gap,
    pub p: f64,
    /// The p-value if every bound and lenient miss had fallen in the way that suits the prediction best.
    pub best_case_p: f64,
    pub has_enough_tries: bool,
}

/// Makes the tests of one output.
pub(super) struct Tester<'a> {
    pub counts: &'a EventCounts,
    pub output: &'a Field,
}

impl Tester<'_> {
    /// The tests that take all the readings together.
    pub fn overall_tests(&self) -> Vec<EventTest> {
        let counts = self.counts;
        let mut tests = if counts.successes.tries > 0.0 { self.tests_of_successes() } else { Vec::new() };
        if counts.has_many_values {
            tests.extend(self.tests_of_many_values());
        } else if counts.tries > counts.successes.tries {
            tests.push(self.test_occurrences(self.high_value_event(), counts.highest));
        }
        tests
    }

    /// The tests of how often the value is high, for each group of values of each input.
    pub fn tests_by_input(&self, inputs: &[Field]) -> Vec<EventTest> {
        let event = self.high_value_event();
        let mut tests = Vec::new();
        for (input, by_input) in inputs.iter().zip(&self.counts.high_by_input) {
            // A column that no formula reads may only describe the value seen, and testing by it would then reject any
            // formula. That can be ruled out only for an output with two values.
            let may_describe_output = input.role == Role::TallyLabel
                && (self.counts.has_many_values || !by_input.has_mixed_outcomes());
            if may_describe_output {
                continue;
            }
            for (group, frequency) in by_input.groups() {
                tests.push(self.test(event.clone(), Some((input.name.clone(), group)), frequency));
            }
        }
        tests
    }

    fn tests_of_successes(&self) -> Vec<EventTest> {
        let counts = self.counts;
        let mut tests = vec![self.test(Event::Yes, None, counts.successes)];
        let readings = counts.far_from_mean.tries;
        if readings > 1.0 {
            tests.push(self.test(Event::FarFromMean, None, counts.far_from_mean));
            tests.push(self.test_outlier(readings));
        }
        tests
    }

    fn tests_of_many_values(&self) -> Vec<EventTest> {
        let mut tests = Vec::new();
        for (value, occurrences) in self.sorted_values() {
            tests.push(self.test_occurrences(Event::Value(value.clone()), *occurrences));
        }
        if self.output.kind.is_text() && !tests.is_empty() {
            return tests;
        }
        tests.push(self.test_occurrences(Event::Highest, self.counts.highest));
        tests.push(self.test_occurrences(Event::Lowest, self.counts.lowest));
        tests.extend(self.tests_of_slices());
        tests.push(self.test_outlier(self.counts.tries));
        tests
    }

    /// Tests each slice, and each slice together with all those below it.
    fn tests_of_slices(&self) -> Vec<EventTest> {
        let by_slice = &self.counts.by_slice;
        let used_slices: Vec<usize> = (0..SLICES).filter(|slice| by_slice[*slice].expected > 0.0).collect();
        let quantile = |slice: usize| slice as f64 / SLICES as f64;
        let mut tests = Vec::new();
        let mut so_far = Occurrences::default();
        for (index, &slice) in used_slices.iter().enumerate() {
            so_far.add(by_slice[slice]);
            tests.push(
                self.test_occurrences(Event::Slice(quantile(slice), quantile(slice + 1)), by_slice[slice]),
            );
            // The first sum is one slice, the last but one is the opposite of one slice, and the last is everything.
            if 0 < index && index + 2 < used_slices.len() {
                tests.push(self.test_occurrences(Event::Slice(0.0, quantile(slice + 1)), so_far));
            }
        }
        tests
    }

    /// The values that are counted singly, in rising order.
    fn sorted_values(&self) -> Vec<(&Number, &Occurrences)> {
        if self.counts.skips_values {
            return Vec::new();
        }
        let mut values: Vec<_> = self.counts.by_value.iter().collect();
        values.sort_by_key(|(value, _)| *value);
        values
    }

    /// The plainest way to describe a value in the upper half of the slices.
    fn high_value_event(&self) -> Event {
        if self.counts.has_many_values {
            Event::Slice(0.5, 1.0)
        } else if self.counts.successes.tries > 0.0 || self.output.kind == FieldKind::Bool {
            Event::Yes
        } else if let [_, (higher, _)] = self.sorted_values()[..] {
            Event::Value(higher.clone())
        } else {
            Event::Highest
        }
    }

    fn test(&self, event: Event, among: Option<(String, Among)>, frequency: Frequency) -> EventTest {
        let Frequency { tries, seen, expected } = frequency;
        let p = frequency.p_value();
        EventTest {
            gap: Gap { event, among, tries, seen: seen / tries, predicted: expected / tries },
            p,
            best_case_p: p.max(frequency.with_unknown_tries(self.counts.unsure_tries).p_value()),
            has_enough_tries: frequency.has_enough_tries(),
        }
    }

    /// Tests an event that was counted over all the readings, other than those of `successes`.
    fn test_occurrences(&self, event: Event, Occurrences { seen, expected }: Occurrences) -> EventTest {
        let tries = self.counts.tries - self.counts.successes.tries;
        self.test(event, None, Frequency { tries, seen, expected })
    }

    /// Tests whether so many readings are likely to hold a value as far out as the furthest seen, on either side.
    fn test_outlier(&self, readings: f64) -> EventTest {
        let tail = self.counts.smallest_tail.unwrap_or(1.0);
        let gap = Gap {
            event: Event::Outlier,
            among: None,
            tries: readings,
            seen: 1.0 / readings,
            predicted: tail,
        };
        let p = (2.0 * (readings + self.counts.unsure_tries) * tail).min(1.0);
        EventTest { gap, p, best_case_p: p, has_enough_tries: false }
    }
}
