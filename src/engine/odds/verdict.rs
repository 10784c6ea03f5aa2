//! The verdict on one output's odds. It comes from the test with the least p-value, after Bonferroni's correction for
//! the number of tests.

use super::event_counts::EventCounts;
use super::event_tests::{Event, EventTest, Gap, Tester};
use crate::number::Number;
use crate::schema::Field;
use std::sync::Arc;

/// A true formula is called doubtful at most this often.
const DOUBTFUL_BELOW: f64 = 0.01;
/// A true formula is rejected at most this often.
const REJECTED_BELOW: f64 = 0.000_001;
/// One event may be tested under several names, and the first is the plainest. So a later test takes the lead only if
/// its p-value is below this share of the leader's.
const CLEARLY_LESS: f64 = 0.999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Fits,
    Doubtful,
    Rejected,
    Untested,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fits => "fits",
            Self::Doubtful => "doubtful",
            Self::Rejected => "rejected",
            Self::Untested => "untested",
        }
    }
}

/// Why a formula's odds cannot be right, however well the values that were tested follow them.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    TooManyMisses,
    UnansweredDraws,
}

/// The result of testing one output's odds.
#[derive(Clone, Debug)]
pub struct Odds {
    pub output: String,
    pub verdict: Verdict,
    /// The corrected p-value, which is `None` if the verdict is `Untested`.
    pub p: Option<f64>,
    /// The event on which what was seen is furthest from what was predicted.
    pub gap: Option<Gap>,
    pub tries: f64,
    /// How many rows were left out, because their chances depend on something that was not seen.
    pub left_out: u64,
    /// How many bounds and lenient misses were left out.
    pub unsure: f64,
    pub misses: f64,
    /// This is set if a flaw is the reason why the verdict is `Untested`.
    pub flaw: Option<Flaw>,
}

impl Odds {
    /// Tests the counts of one output. `text_of` gives the text that a code stands for.
    pub(crate) fn test(
        counts: &EventCounts,
        output: &Field,
        inputs: &[Field],
        text_of: &dyn Fn(&Number) -> Option<Arc<str>>,
    ) -> Self {
        let untested = Self {
            output: output.name.clone(),
            verdict: Verdict::Untested,
            p: None,
            gap: None,
            tries: counts.tries,
            left_out: counts.rows_left_out,
            unsure: counts.unsure_tries,
            misses: counts.miss_rate.misses,
            flaw: find_flaw(counts),
        };
        let Some((verdict, deciding_test)) = judge(&Tester { counts, output }, inputs) else {
            return untested;
        };
        // Odds with a flaw can be rejected, but cannot fit.
        if untested.flaw.is_some() && verdict != Verdict::Rejected {
            return untested;
        }
        let CorrectedTest { p, mut gap } = deciding_test;
        if output.kind.is_text() {
            let text = if let Event::Value(code) = &gap.event { text_of(code) } else { None };
            gap.event = text.map_or(Event::SomeTexts, Event::Text);
        }
        let p = (verdict != Verdict::Untested).then_some(p.min(1.0));
        Self { verdict, p, gap: Some(gap), flaw: None, ..untested }
    }
}

fn find_flaw(counts: &EventCounts) -> Option<Flaw> {
    if counts.miss_rate.is_too_high() {
        Some(Flaw::TooManyMisses)
    } else if counts.has_unanswered_draws {
        Some(Flaw::UnansweredDraws)
    } else {
        None
    }
}

/// A test's gap, with its p-value corrected for the number of tests.
struct CorrectedTest {
    p: f64,
    gap: Gap,
}

/// The verdict, with the p-value and the gap to report. The result is `None` if there is nothing to test.
fn judge(tester: &Tester, inputs: &[Field]) -> Option<(Verdict, CorrectedTest)> {
    let mut families = vec![tester.overall_tests(), tester.tests_by_input(inputs)];
    families.retain(|tests| !tests.is_empty());
    let worst = least_p(&families, |test| test.p)?;
    let worst_in_best_case = least_p(&families, |test| test.best_case_p)?;
    // When nothing is wrong, the report names a gap over all the readings and not that of some small group.
    let overall = CorrectedTest { p: worst.p, gap: least_p(&families[..1], |test| test.p)?.gap };
    let has_enough_tries = families[0].iter().any(|test| test.has_enough_tries);

    Some(if worst_in_best_case.p < REJECTED_BELOW {
        (Verdict::Rejected, worst_in_best_case)
    } else if !has_enough_tries {
        (Verdict::Untested, overall)
    } else if worst_in_best_case.p < DOUBTFUL_BELOW {
        (Verdict::Doubtful, worst_in_best_case)
    } else if worst.p < DOUBTFUL_BELOW {
        // There is a gap, but the bounds and lenient misses that were left out might close it.
        (Verdict::Untested, worst)
    } else {
        (Verdict::Fits, overall)
    })
}

/// The test with the least corrected p-value. Each family of tests gets an equal share of the false alarms, and
/// divides it equally among its tests.
fn least_p(families: &[Vec<EventTest>], p_of: fn(&EventTest) -> f64) -> Option<CorrectedTest> {
    let mut least: Option<CorrectedTest> = None;
    for tests in families {
        let correction = (families.len() * tests.len()) as f64;
        for test in tests {
            let p = p_of(test) * correction;
            if least.as_ref().is_none_or(|least| p < least.p * CLEARLY_LESS) {
                least = Some(CorrectedTest { p, gap: test.gap.clone() });
            }
        }
    }
    least
}
