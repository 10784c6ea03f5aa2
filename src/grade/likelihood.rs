//! How likely a version makes the values seen: their surprise, and the evidence on its odds.

use crate::odds::{Evidence, Odds};
use crate::schema::Schema;

#[derive(Clone, Debug, Default)]
pub(crate) struct Likelihood {
    /// In bits.
    pub surprise: f64,
    /// Whether the version draws, or some reading has a hidden input.
    pub has_draws: bool,
    /// For each output; none for one that no random draw touches.
    pub(super) evidence: Vec<Option<Evidence>>,
}

impl Likelihood {
    /// Without `tests_odds`, the other's readings count only toward the surprise.
    pub fn add(&mut self, other: &Self, tests_odds: bool) {
        self.surprise += other.surprise;
        self.has_draws |= other.has_draws;
        self.evidence.resize(self.evidence.len().max(other.evidence.len()), None);
        for (own, other) in self.evidence.iter_mut().zip(&other.evidence) {
            let Some(other) = other else { continue };
            let own = own.get_or_insert_default();
            if tests_odds {
                own.add(other);
            }
        }
    }

    pub fn odds(&self, schema: &Schema) -> Vec<Odds> {
        let outputs = schema.outputs.iter().zip(&self.evidence);
        outputs
            .filter_map(|(output, evidence)| Some(evidence.as_ref()?.odds(&output.field, &schema.inputs)))
            .collect()
    }
}
