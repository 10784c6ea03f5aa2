//! How likely a version makes the values seen: their surprise, and the counts that its odds are tested on.

use super::vocabulary::Vocabulary;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problem;
use crate::odds::{EventCounts, Odds};
use crate::schema::Schema;

#[derive(Clone, Debug, Default)]
pub struct Likelihood {
    /// The surprise of all the values seen, in bits.
    pub surprise: f64,
    /// Whether the version draws, or some reading has a hidden input.
    pub has_draws: bool,
    /// Why some random draw has no answer, though others of its reading have.
    pub unanswered: Option<NoAnswer>,
    /// Names the texts that were predicted.
    pub(super) vocabulary: Vocabulary,
    /// Indexed by output. An output that depends on no random draw has `None`.
    pub(super) event_counts: Vec<Option<EventCounts>>,
}

impl Likelihood {
    /// Adds further readings. Unless `tests_odds`, they count only toward the surprise.
    pub fn add(&mut self, more: &Self, tests_odds: bool) {
        self.surprise += more.surprise;
        self.has_draws |= more.has_draws;
        if self.vocabulary.is_empty() {
            self.vocabulary = more.vocabulary.clone();
        }
        if self.unanswered.is_none() {
            self.unanswered = more.unanswered.clone();
        }
        self.event_counts.resize(self.event_counts.len().max(more.event_counts.len()), None);
        for (total, counts) in self.event_counts.iter_mut().zip(&more.event_counts) {
            let Some(counts) = counts else { continue };
            let total = total.get_or_insert_default();
            if tests_odds {
                total.add(counts);
            }
        }
    }

    pub(super) fn has_random_draws(&self, output: usize) -> bool {
        self.event_counts.get(output).is_some_and(Option::is_some)
    }

    /// Drops all the counts, which leaves the odds of every output untested.
    pub fn forget_odds(&mut self) {
        for counts in self.event_counts.iter_mut().flatten() {
            *counts = EventCounts::default();
        }
    }

    /// A warning, if some of this version's random draws have no answer.
    pub fn warning(&self, version: &str) -> Option<Problem> {
        let cause = self.unanswered.as_ref()?;
        let problem = Problem::new(format!("under `{version}`, some random draws have no answer: {cause}"))
            .help("change the formula so that every draw has an answer; until then its odds can be rejected, but are never said to fit");
        Some(problem.into_warning())
    }

    /// Tests the odds of each output that depends on a random draw.
    pub fn odds(&self, schema: &Schema) -> Vec<Odds> {
        let mut odds = Vec::new();
        for (output, counts) in schema.outputs.iter().zip(&self.event_counts) {
            if let Some(counts) = counts {
                odds.push(Odds::test(counts, &output.field, &schema.inputs, &|code| {
                    self.vocabulary.text_of(code)
                }));
            }
        }
        odds
    }
}
