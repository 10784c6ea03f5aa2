//! The readings of a batch that are not predicted, and why.

use super::condition::Condition;
use crate::base::no_answer::NoAnswer;
use crate::columns::{Batch, Remarks};
use std::collections::BTreeMap;

/// Why a reading is not predicted.
#[derive(Clone, Debug, PartialEq)]
pub enum Aside {
    /// By `--where`.
    LeftOut,
    Disputed,
    /// Its tally is 0.
    NeverSeen,
    NotApplicable,
    /// `applies` has no answer.
    Undecided(NoAnswer),
    /// Past a limit.
    Refused(NoAnswer),
}

/// The rows of a batch that are set aside; usually none.
#[derive(Clone, Debug, Default)]
pub struct Selection(pub BTreeMap<usize, Aside>);

impl Selection {
    pub fn new(batch: &Batch, condition: Option<&Condition>) -> Self {
        let reason = |(row, remarks): (usize, &Remarks)| match remarks {
            Remarks { disputed: Some(_), .. } => Some((row, Aside::Disputed)),
            Remarks { times: Some(0), .. } => Some((row, Aside::NeverSeen)),
            _ => None,
        };
        let mut aside: BTreeMap<_, _> = batch.remarked().filter_map(reason).collect();
        if let Some(condition) = condition {
            for (row, truth) in condition.holds(&batch.columns, batch.len()).into_iter().enumerate() {
                match truth {
                    Ok(true) => continue,
                    Err(limit) if limit.is_refusal() => aside.insert(row, Aside::Refused(limit)),
                    _ => aside.insert(row, Aside::LeftOut),
                };
            }
        }
        Self(aside)
    }

    /// With the readings that a version's `applies` sets aside too.
    pub fn under(&self, applies: Option<&Condition>, batch: &Batch) -> Self {
        let mut aside = self.0.clone();
        let truths = applies.map(|applies| applies.holds(batch.inputs(), batch.len()));
        for (row, truth) in truths.into_iter().flatten().enumerate() {
            let reason = match truth {
                Ok(true) => continue,
                Ok(false) => Aside::NotApplicable,
                Err(limit) if limit.is_refusal() => Aside::Refused(limit),
                Err(cause) => Aside::Undecided(format!("`applies` has no answer: {cause}").into()),
            };
            aside.entry(row).or_insert(reason);
        }
        Self(aside)
    }

    /// The rows that are left.
    pub fn rows(&self, count: usize) -> Vec<usize> {
        (0..count).filter(|row| !self.0.contains_key(row)).collect()
    }

    pub fn is_left_out(&self, row: usize) -> bool {
        self.0.get(&row) == Some(&Aside::LeftOut)
    }
}
