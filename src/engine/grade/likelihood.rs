//! How likely a version makes the values seen: their surprise, and the evidence on its odds.

use super::vocabulary::Vocabulary;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problem;
use crate::number::Number;
use crate::odds::{EventCounts, Odds};
use crate::schema::Schema;

#[derive(Clone, Debug, Default)]
pub struct Likelihood {
    /// In bits.
    pub surprise: f64,
    /// Whether the version draws, or some reading has a hidden input.
    pub has_draws: bool,
    /// Why some random draw has no answer, though others of its reading have.
    pub unanswered: Option<NoAnswer>,
    /// Names the texts that were predicted.
    pub(super) vocabulary: Vocabulary,
    /// For each output; none for one that no random draw touches.
    pub(super) evidence: Vec<Option<EventCounts>>,
}

impl Likelihood {
    /// Without `tests_odds`, the other's readings count only toward the surprise.
    pub fn add(&mut self, other: &Self, tests_odds: bool) {
        self.surprise += other.surprise;
        self.has_draws |= other.has_draws;
        if self.vocabulary.is_empty() {
            self.vocabulary = other.vocabulary.clone();
        }
        self.unanswered = self.unanswered.take().or_else(|| other.unanswered.clone());
        self.evidence.resize(self.evidence.len().max(other.evidence.len()), None);
        for (own, other) in self.evidence.iter_mut().zip(&other.evidence) {
            let Some(other) = other else { continue };
            let own = own.get_or_insert_default();
            if tests_odds {
                own.add(other);
            }
        }
    }

    /// Leaves every output untested.
    pub fn forget_odds(&mut self) {
        self.evidence.iter_mut().flatten().for_each(|own| *own = EventCounts::default());
    }

    pub fn warning(&self, version: &str) -> Option<Problem> {
        let message =
            format!("under `{version}`, some random draws have no answer: {}", self.unanswered.as_ref()?);
        Some(
            Problem::new(message)
                .help("until every draw has an answer, its odds can be rejected but cannot fit")
                .warning(),
        )
    }

    pub fn odds(&self, schema: &Schema) -> Vec<Odds> {
        let text_of = |code: &Number| self.vocabulary.find(code).map(|(_, text)| text);
        let outputs = schema.outputs.iter().zip(&self.evidence);
        outputs
            .filter_map(|(output, evidence)| {
                Some(evidence.as_ref()?.odds(&output.field, &schema.inputs, &text_of))
            })
            .collect()
    }
}
