//! The readings of a batch that are not predicted, and why.

use super::condition::Condition;
use super::grades::Grade;
use crate::base::no_answer::NoAnswer;
use crate::columns::Batch;
use std::collections::BTreeMap;

/// Why a reading is not predicted.
#[derive(Clone, Debug, PartialEq)]
pub enum Aside {
    /// `--where` leaves it out.
    LeftOut,
    Disputed,
    /// Its tally is 0.
    NeverSeen,
    /// The version's `applies` does not hold for it.
    NotApplicable,
    /// The version's `applies` has no answer for it.
    Undecided(NoAnswer),
    /// It goes over a limit.
    Refused(NoAnswer),
}

impl Aside {
    /// The grade that each of the reading's values gets.
    pub(super) fn grade(&self) -> Grade {
        match self {
            Self::LeftOut => Grade::Unseen,
            Self::Disputed | Self::NotApplicable | Self::NeverSeen => Grade::Skipped,
            Self::Undecided(_) | Self::Refused(_) => Grade::Error,
        }
    }
}

/// The rows of a batch that are set aside, each with its reason. Usually there are none.
#[derive(Clone, Debug, Default)]
pub struct SetAsideRows(pub BTreeMap<usize, Aside>);

impl SetAsideRows {
    /// The rows that are set aside under every version. `condition` is that of `--where`.
    pub fn new(batch: &Batch, condition: Option<&Condition>) -> Self {
        let mut reasons = BTreeMap::new();
        for (row, remarks) in batch.rows_with_remarks() {
            if remarks.disputed.is_some() {
                reasons.insert(row, Aside::Disputed);
            } else if remarks.times == Some(0) {
                reasons.insert(row, Aside::NeverSeen);
            }
        }
        if let Some(condition) = condition {
            for (row, truth) in condition.holds(&batch.columns, batch.len()).into_iter().enumerate() {
                let reason = match truth {
                    Ok(true) => continue,
                    Err(limit) if limit.is_refusal() => Aside::Refused(limit),
                    Ok(false) | Err(_) => Aside::LeftOut,
                };
                reasons.insert(row, reason);
            }
        }
        Self(reasons)
    }

    /// These rows, and also those that a version's `applies` sets aside.
    pub fn with_applies(&self, applies: Option<&Condition>, batch: &Batch) -> Self {
        let mut reasons = self.0.clone();
        let Some(applies) = applies else { return Self(reasons) };
        for (row, truth) in applies.holds(batch.inputs(), batch.len()).into_iter().enumerate() {
            let reason = match truth {
                Ok(true) => continue,
                Ok(false) => Aside::NotApplicable,
                Err(limit) if limit.is_refusal() => Aside::Refused(limit),
                Err(cause) => Aside::Undecided(format!("`applies` has no answer: {cause}").into()),
            };
            reasons.entry(row).or_insert(reason);
        }
        Self(reasons)
    }

    /// The rows that are not set aside, in a batch of `count` rows.
    pub fn remaining_rows(&self, count: usize) -> Vec<usize> {
        (0..count).filter(|row| !self.0.contains_key(row)).collect()
    }

    pub fn is_left_out(&self, row: usize) -> bool {
        self.0.get(&row) == Some(&Aside::LeftOut)
    }
}
