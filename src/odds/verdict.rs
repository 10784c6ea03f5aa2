//! The test: an exact binomial test of each event, with Bonferroni's correction for how many there are.

use super::count::Count;
use super::evidence::Evidence;
use super::inputs::Among;
use super::slicing::SLICES;
use crate::number::Number;
use crate::schema::{Field, Kind, Role};

const DOUBTFUL: f64 = 0.01;
const REJECTED: f64 = 0.000_001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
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
pub(crate) enum Event {
    /// A yes, or a success.
    Yes,
    Value(Number),
    Lowest,
    Highest,
    /// A value between these shares of the way from the lowest to the highest, by chance.
    Slice(f64, f64),
    /// One as far out as the furthest that was seen.
    Outlier,
}

/// Where what was seen is furthest from what was predicted.
#[derive(Clone, Debug)]
pub(crate) struct Gap {
    pub event: Event,
    /// An input, and the readings that this is about; none for all.
    pub among: Option<(String, Among)>,
    pub tries: f64,
    /// As shares of the tries.
    pub seen: f64,
    pub predicted: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Odds {
    pub output: String,
    pub verdict: Verdict,
    /// Neither is there where the verdict is `Untested`.
    pub p: Option<f64>,
    pub gap: Option<Gap>,
    pub tries: f64,
    pub left_out: u64,
}

struct Test {
    gap: Gap,
    p: f64,
    is_enough: bool,
}

impl Test {
    fn of(event: Event, among: Option<(String, Among)>, count: Count) -> Self {
        let gap = Gap {
            event,
            among,
            tries: count.tries,
            seen: count.seen / count.tries,
            predicted: count.expected / count.tries,
        };
        Self { gap, p: count.p(), is_enough: count.is_enough() }
    }
}

impl Evidence {
    fn test(&self, event: Event, [seen, expected]: [f64; 2]) -> Test {
        Test::of(event, None, Count { tries: self.tries, seen, expected })
    }

    fn sorted_values(&self) -> Vec<(&Number, &[f64; 2])> {
        let mut values: Vec<_> = self.values.iter().filter(|_| !self.has_too_many_values).collect();
        values.sort_by_key(|(value, _)| *value);
        values
    }

    /// What it is to lie in the upper half of the slices.
    fn upper_event(&self, output: &Field) -> Event {
        match self.sorted_values()[..] {
            _ if self.has_many => Event::Slice(0.5, 1.0),
            _ if self.has_successes || output.kind == Kind::Bool => Event::Yes,
            [_, (higher, _)] => Event::Value(higher.clone()),
            _ => Event::Highest,
        }
    }

    /// The plainest first, since of two that are as telling the first is shown.
    fn tests_of_all_readings(&self, output: &Field) -> Vec<Test> {
        if !self.has_many {
            return vec![self.test(self.upper_event(output), self.highest)];
        }
        let values = self.sorted_values().into_iter();
        let mut tests: Vec<Test> =
            values.map(|(value, both)| self.test(Event::Value(value.clone()), *both)).collect();
        tests.extend([self.test(Event::Highest, self.highest), self.test(Event::Lowest, self.lowest)]);
        let used: Vec<usize> = (0..SLICES).filter(|slice| self.slices[*slice][1] > 0.0).collect();
        let (share, mut so_far) = (|slice: usize| slice as f64 / SLICES as f64, [0.0; 2]);
        for (index, &slice) in used.iter().enumerate() {
            let own = self.slices[slice];
            so_far = [so_far[0] + own[0], so_far[1] + own[1]];
            tests.push(self.test(Event::Slice(share(slice), share(slice + 1)), own));
            if 0 < index && index + 2 < used.len() {
                tests.push(self.test(Event::Slice(0.0, share(slice + 1)), so_far));
            }
        }
        let chance = self.furthest_out.unwrap_or(1.0);
        let gap = Gap {
            event: Event::Outlier,
            among: None,
            tries: self.tries,
            seen: 1.0 / self.tries,
            predicted: chance,
        };
        tests.push(Test { gap, p: (2.0 * self.tries * chance).min(1.0), is_enough: false });
        tests
    }

    fn tests_by_input(&self, output: &Field, inputs: &[Field]) -> Vec<Test> {
        let (event, mut tests) = (self.upper_event(output), Vec::new());
        for (input, own) in inputs.iter().zip(&self.by_input) {
            if input.role != Role::Heading || own.is_mixed() {
                let test = |(among, count)| Test::of(event.clone(), Some((input.name.clone(), among)), count);
                tests.extend(own.counts().into_iter().map(test));
            }
        }
        tests
    }

    pub fn odds(&self, output: &Field, inputs: &[Field]) -> Odds {
        let mut odds = Odds {
            output: output.name.clone(),
            verdict: Verdict::Untested,
            p: None,
            gap: None,
            tries: self.tries,
            left_out: self.left_out,
        };
        if self.tries == 0.0 {
            return odds;
        }
        // Each family gets an equal share of the false alarms, however many tests the other has.
        let mut families = vec![self.tests_of_all_readings(output), self.tests_by_input(output, inputs)];
        families.retain(|tests| !tests.is_empty());
        let corrected = families.iter().flat_map(|tests| {
            let factor = (families.len() * tests.len()) as f64;
            tests.iter().map(move |test| (test.p * factor, test))
        });
        let Some((p, test)) =
            corrected.reduce(|best, next| if next.0 < best.0 * 0.999 { next } else { best })
        else {
            return odds;
        };
        odds.verdict = match p {
            _ if p < REJECTED => Verdict::Rejected,
            _ if !families[0].iter().any(|test| test.is_enough) => return odds,
            _ if p < DOUBTFUL => Verdict::Doubtful,
            _ => Verdict::Fits,
        };
        Odds { p: Some(p.min(1.0)), gap: Some(test.gap.clone()), ..odds }
    }
}
