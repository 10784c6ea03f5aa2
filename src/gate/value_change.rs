//! How the prediction for one value of a reading changed.

use crate::change_kind::ChangeKind;
use crate::snapshot::{Detail, Draws, Line, Outcome, ParsedLine};
use engine::grade::Grade;
use engine::odds::OddsClaim;
use engine::schema::Cell;
use std::cmp::Ordering;

/// One output of a reading, before and after. `old` or `new` is `None` where that line has no such value.
#[derive(Clone, Debug)]
pub struct ValueChange {
    pub name: String,
    pub observed: Cell,
    pub old: Option<Outcome>,
    pub new: Option<Outcome>,
}

/// Every value of the latest line, changed or not, with its outcome in each line.
pub(crate) fn compare_values(old: Option<&Line>, new: Option<&Line>) -> Vec<ValueChange> {
    // An older snapshot is compared only on what it records.
    let detail = old.map_or(Detail::Full, |old| old.set_lines.detail);
    let old = old.map(|line| line.parse_with_detail(detail));
    let new = new.map(|line| line.parse_with_detail(detail));
    let Some(latest) = new.as_ref().or(old.as_ref()) else { return Vec::new() };
    let outcome_in =
        |line: &Option<ParsedLine>, name: &str| Some(line.as_ref()?.value(name)?.outcome.clone());
    latest
        .values
        .iter()
        .map(|value| ValueChange {
            name: value.name.clone(),
            observed: value.observed.clone(),
            old: outcome_in(&old, &value.name),
            new: outcome_in(&new, &value.name),
        })
        .collect()
}

impl ValueChange {
    fn old_draws(&self) -> Option<&Draws> {
        self.old.as_ref()?.draws()
    }

    fn new_draws(&self) -> Option<&Draws> {
        self.new.as_ref()?.draws()
    }

    /// Whether the version now says less about how often each possible value comes, as when `random` became `any`.
    pub fn withdraws_a_claim(&self) -> bool {
        self.old_draws().zip(self.new_draws()).is_some_and(|(old, new)| new.claims_less_than(old))
    }

    /// Whether the value used to be drawn with stated chances, and is now not drawn at all.
    pub(crate) fn is_no_longer_random(&self) -> bool {
        self.new_draws().is_none() && self.old_draws().is_some_and(|old| old.claim != Some(OddsClaim::NoOdds))
    }

    /// How many bits more surprising the value has become, if it was graded both times.
    pub(crate) fn added_surprise(&self) -> Option<f64> {
        let after = self.new.as_ref()?.surprise(&self.observed)?;
        let before = self.old.as_ref()?.surprise(&self.observed)?;
        Some(after - before)
    }

    /// Whether the value regressed, improved or shifted. Returns `None` if it did none of these.
    pub(crate) fn kind(&self) -> Option<ChangeKind> {
        if self.withdraws_a_claim() {
            return Some(ChangeKind::Regressed);
        }
        let old = self.old.as_ref()?;
        let new = self.new.as_ref()?;
        // An outcome with no prediction, such as an error, has no distance.
        match (old.distance(&self.observed), new.distance(&self.observed)) {
            (Some(before), Some(after)) => match after.cmp(&before) {
                Ordering::Greater => Some(ChangeKind::Regressed),
                Ordering::Less => Some(ChangeKind::Improved),
                Ordering::Equal if has_other_prediction(old, new) => Some(ChangeKind::Shifted),
                Ordering::Equal => None,
            },
            _ if old == new => None,
            // A value that was skipped and now fails has gained a prediction, but that is no improvement.
            (None, Some(_)) if *old == Outcome::Skipped && new.grade() == Grade::Failed => {
                Some(ChangeKind::Regressed)
            }
            (None, Some(_)) => Some(ChangeKind::Improved),
            (_, None) => Some(ChangeKind::Regressed),
        }
    }
}

fn has_other_prediction(old: &Outcome, new: &Outcome) -> bool {
    old.predicted().map(Cell::code) != new.predicted().map(Cell::code) || old.draws() != new.draws()
}
