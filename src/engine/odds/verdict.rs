//! The test: an exact binomial test of each event, with Bonferroni's correction for how many there are.

use std::sync::Arc;

use super::count::Count;
use super::evidence::EventCounts;
use super::inputs::Among;
use super::slicing::SLICES;
use crate::number::Number;
use crate::schema::{Field, Kind, Role};

const DOUBTFUL: f64 = 0.01;
const REJECTED: f64 = 0.000_001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Fits,
    Doubtful,
    Rejected,
    Untested,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["fits", "doubtful", "rejected", "untested"][self as usize]
    }
}

/// Something that either happens in a try or does not.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A yes, or a success.
    Yes,
    Value(Number),
    Text(Arc<str>),
    /// Stands for any of those that follow where the output is text, which has no order to speak of.
    SomeTexts,
    Lowest,
    Highest,
    /// A value between these shares of the way from the lowest to the highest, by chance.
    Slice(f64, f64),
    /// Successes more than a standard deviation from their mean.
    FarFromMean,
    /// One as far out as the furthest that was seen.
    Outlier,
}

/// Where what was seen is furthest from what was predicted.
#[derive(Clone, Debug)]
pub struct Gap {
    pub event: Event,
    /// An input, and the readings that this is about; none for all.
    pub among: Option<(String, Among)>,
    pub tries: f64,
    /// As shares of the tries.
    pub seen: f64,
    pub predicted: f64,
}

/// Why a formula's odds cannot be right, however well the values that were tested follow them.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    TooManyMisses,
    UnansweredDraws,
}

#[derive(Clone, Debug)]
pub struct Odds {
    pub output: String,
    pub verdict: Verdict,
    /// None where the verdict is `Untested`.
    pub p: Option<f64>,
    pub gap: Option<Gap>,
    pub tries: f64,
    pub left_out: u64,
    /// How many bounds and near misses were left out.
    pub unsure: f64,
    pub misses: f64,
    /// Where that is why the verdict is `Untested`.
    pub flaw: Option<Flaw>,
}

#[derive(Clone)]
struct EventTest {
    gap: Gap,
    p: f64,
    /// The same, if every bound and near miss fell as suits the prediction best.
    kindest_p: f64,
    is_enough: bool,
}

/// The most telling of some families of tests, with its p corrected for how many there are. Each family gets an
/// equal share of the false alarms.
fn most_telling(families: &[Vec<EventTest>], p_of: fn(&EventTest) -> f64) -> Option<(f64, &Gap)> {
    let corrected = families.iter().flat_map(|tests| {
        tests.iter().map(|test| (p_of(test) * (families.len() * tests.len()) as f64, &test.gap))
    });
    // One event may come under several names. The first is the plainest, so a later one must be clearly ahead.
    corrected.reduce(|best, next| if next.0 < best.0 * 0.999 { next } else { best })
}

impl EventCounts {
    fn test(&self, event: Event, among: Option<(String, Among)>, count: Count) -> EventTest {
        let gap = Gap {
            event,
            among,
            tries: count.tries,
            seen: count.seen / count.tries,
            predicted: count.expected / count.tries,
        };
        let p = count.p();
        EventTest {
            gap,
            p,
            kindest_p: p.max(count.with_unknown(self.unsure).p()),
            is_enough: count.is_enough(),
        }
    }

    fn test_of_all(&self, event: Event, [seen, expected]: [f64; 2]) -> EventTest {
        self.test(event, None, Count { tries: self.tries - self.successes.tries, seen, expected })
    }

    fn outlier_test(&self, readings: f64) -> EventTest {
        let chance = self.furthest_out.unwrap_or(1.0);
        let gap = Gap {
            event: Event::Outlier,
            among: None,
            tries: readings,
            seen: 1.0 / readings,
            predicted: chance,
        };
        let p = (2.0 * (readings + self.unsure) * chance).min(1.0);
        EventTest { gap, p, kindest_p: p, is_enough: false }
    }

    fn sorted_values(&self) -> Vec<(&Number, &[f64; 2])> {
        if self.skips_values {
            return Vec::new();
        }
        let mut values: Vec<_> = self.values.iter().collect();
        values.sort_by_key(|(value, _)| *value);
        values
    }

    /// What it is to lie in the upper half of the slices.
    fn upper_event(&self, output: &Field) -> Event {
        match self.sorted_values()[..] {
            _ if self.has_many => Event::Slice(0.5, 1.0),
            _ if self.successes.tries > 0.0 || output.kind == Kind::Bool => Event::Yes,
            [_, (higher, _)] => Event::Value(higher.clone()),
            _ => Event::Highest,
        }
    }

    fn tests_of_successes(&self) -> Vec<EventTest> {
        let mut tests = vec![self.test(Event::Yes, None, self.successes)];
        if self.far_from_mean.tries > 1.0 {
            tests.extend([
                self.test(Event::FarFromMean, None, self.far_from_mean),
                self.outlier_test(self.far_from_mean.tries),
            ]);
        }
        tests
    }

    fn tests_of_values(&self, output: &Field) -> Vec<EventTest> {
        let values = self.sorted_values().into_iter();
        let mut tests: Vec<EventTest> =
            values.map(|(value, both)| self.test_of_all(Event::Value(value.clone()), *both)).collect();
        if output.kind.is_text() && !tests.is_empty() {
            return tests;
        }
        tests.extend([
            self.test_of_all(Event::Highest, self.highest),
            self.test_of_all(Event::Lowest, self.lowest),
        ]);
        let used: Vec<usize> = (0..SLICES).filter(|slice| self.slices[*slice][1] > 0.0).collect();
        let (share, mut so_far) = (|slice: usize| slice as f64 / SLICES as f64, [0.0; 2]);
        for (index, &slice) in used.iter().enumerate() {
            let own = self.slices[slice];
            so_far = [so_far[0] + own[0], so_far[1] + own[1]];
            tests.push(self.test_of_all(Event::Slice(share(slice), share(slice + 1)), own));
            if 0 < index && index + 2 < used.len() {
                tests.push(self.test_of_all(Event::Slice(0.0, share(slice + 1)), so_far));
            }
        }
        tests.push(self.outlier_test(self.tries));
        tests
    }

    fn tests_of_all_readings(&self, output: &Field) -> Vec<EventTest> {
        let mut tests = if self.successes.tries > 0.0 { self.tests_of_successes() } else { Vec::new() };
        if self.has_many {
            tests.extend(self.tests_of_values(output));
        } else if self.tries > self.successes.tries {
            tests.push(self.test_of_all(self.upper_event(output), self.highest));
        }
        tests
    }

    fn tests_by_input(&self, output: &Field, inputs: &[Field]) -> Vec<EventTest> {
        let (event, mut tests) = (self.upper_event(output), Vec::new());
        for (input, own) in inputs.iter().zip(&self.by_input) {
            // A column that no formula reads may only describe the value seen. With two values, that shows.
            if input.role != Role::Heading || (!self.has_many && own.is_mixed()) {
                let test =
                    |(among, count)| self.test(event.clone(), Some((input.name.clone(), among)), count);
                tests.extend(own.counts().into_iter().map(test));
            }
        }
        tests
    }

    /// With the gap to name.
    fn verdict(&self, output: &Field, inputs: &[Field]) -> Option<(Verdict, f64, Gap)> {
        let mut families = vec![self.tests_of_all_readings(output), self.tests_by_input(output, inputs)];
        families.retain(|tests| !tests.is_empty());
        let ((p, gap), (kindest_p, sure_gap)) =
            (most_telling(&families, |test| test.p)?, most_telling(&families, |test| test.kindest_p)?);
        let overall_gap = most_telling(&families[..1], |test| test.p)?.1;
        let (verdict, p, gap) = match kindest_p {
            _ if kindest_p < REJECTED => (Verdict::Rejected, kindest_p, sure_gap),
            _ if !families[0].iter().any(|test| test.is_enough) => (Verdict::Untested, p, overall_gap),
            _ if kindest_p < DOUBTFUL => (Verdict::Doubtful, kindest_p, sure_gap),
            _ if p < DOUBTFUL => (Verdict::Untested, p, gap),
            _ => (Verdict::Fits, p, overall_gap),
        };
        Some((verdict, p.min(1.0), gap.clone()))
    }

    fn flaw(&self) -> Option<Flaw> {
        if self.miss_rate.is_too_high() {
            Some(Flaw::TooManyMisses)
        } else {
            self.has_unanswered_draws.then_some(Flaw::UnansweredDraws)
        }
    }

    pub fn odds(
        &self,
        output: &Field,
        inputs: &[Field],
        text_of: &dyn Fn(&Number) -> Option<Arc<str>>,
    ) -> Odds {
        let Self { tries, left_out, unsure, .. } = *self;
        let untested = Odds {
            output: output.name.clone(),
            verdict: Verdict::Untested,
            p: None,
            gap: None,
            tries,
            left_out,
            unsure,
            misses: self.miss_rate.misses,
            flaw: None,
        };
        let flaw = self.flaw();
        match self.verdict(output, inputs) {
            Some((verdict, ..)) if flaw.is_some() && verdict != Verdict::Rejected => {
                Odds { flaw, ..untested }
            }
            Some((verdict, p, mut gap)) => {
                if output.kind.is_text() {
                    let text = if let Event::Value(code) = &gap.event { text_of(code) } else { None };
                    gap.event = text.map_or(Event::SomeTexts, Event::Text);
                }
                Odds { verdict, p: (verdict != Verdict::Untested).then_some(p), gap: Some(gap), ..untested }
            }
            None => Odds { flaw, ..untested },
        }
    }
}
