//! Sorts today's readings into tiers: accepted, known from elsewhere, and new.
//!
//! Unknowns are solved one tier after another, so that a new reading cannot change the values under which an accepted
//! reading is graded.

use crate::snapshot::{Line, LineWriter};
use engine::columns::Batch;
use engine::unknowns::Tier;
use std::collections::HashMap;
use std::sync::Arc;

/// Enough of a reading's snapshot line to recognise the reading again.
#[derive(Clone)]
pub struct ReadingIdentity {
    set: Arc<str>,
    texts: ReadingTexts,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ReadingTexts {
    /// Which reading it is: the id, the inputs, the look backs and the tally, as in [`Line::reading`].
    reading: String,
    /// What it shows: the inputs and the values seen, as in [`Line::content`].
    content: String,
}

impl ReadingTexts {
    fn of_row(writer: &LineWriter, batch: &Batch, row: usize) -> Self {
        Self { reading: writer.reading(batch, row), content: writer.content(batch, row) }
    }
}

impl ReadingIdentity {
    pub fn of_line(line: &Line) -> Self {
        let texts = ReadingTexts { reading: line.reading().to_owned(), content: line.content() };
        Self { set: line.set_lines.set.clone(), texts }
    }

    pub fn of_row(set: &str, writer: &LineWriter, batch: &Batch, row: usize) -> Self {
        Self { set: set.into(), texts: ReadingTexts::of_row(writer, batch, row) }
    }

    fn key(&self, rule: MatchRule) -> MatchKey<'_> {
        MatchKey {
            content: &self.texts.content,
            reading: if rule.same_reading { &self.texts.reading } else { "" },
            set: if rule.same_set { &self.set } else { "" },
        }
    }
}

/// What two readings must share, besides their content, to be taken for the same reading.
#[derive(Clone, Copy)]
struct MatchRule {
    /// Whether their ids, look backs and tallies must match too.
    same_reading: bool,
    same_set: bool,
}

/// From the surest match to the least sure.
const MATCH_RULES: [MatchRule; 4] = [
    MatchRule { same_reading: true, same_set: true },
    MatchRule { same_reading: true, same_set: false },
    MatchRule { same_reading: false, same_set: true },
    MatchRule { same_reading: false, same_set: false },
];

/// The parts of a reading that a rule compares. The others are left empty.
#[derive(PartialEq, Eq, Hash)]
struct MatchKey<'a> {
    content: &'a str,
    reading: &'a str,
    set: &'a str,
}

/// For each of today's readings, whether it is one of the old ones. An old reading matches only once, so a second
/// copy of it is new.
fn are_among(old: &[ReadingIdentity], today: &[ReadingIdentity]) -> Vec<bool> {
    let mut is_old = vec![false; today.len()];
    let mut is_matched = vec![false; old.len()];
    for rule in MATCH_RULES {
        let mut unmatched: HashMap<MatchKey, Vec<usize>> = HashMap::new();
        for (index, reading) in old.iter().enumerate() {
            if !is_matched[index] {
                unmatched.entry(reading.key(rule)).or_default().push(index);
            }
        }
        for (reading, is_old) in today.iter().zip(&mut is_old) {
            if !*is_old && let Some(index) = unmatched.get_mut(&reading.key(rule)).and_then(Vec::pop) {
                *is_old = true;
                is_matched[index] = true;
            }
        }
    }
    is_old
}

/// The readings that a suite already had before today's run.
#[derive(Default)]
pub struct OldReadings {
    /// For each version, the readings in its snapshots.
    pub accepted: HashMap<String, Vec<ReadingIdentity>>,
    pub at_base: Vec<ReadingIdentity>,
}

impl OldReadings {
    /// The tier of each of today's readings under this version.
    pub fn tiers(&self, version: &str, today: &[ReadingIdentity]) -> Vec<Tier> {
        let mut tiers = vec![Tier::New; today.len()];
        let mut promote = |old: &[ReadingIdentity], earlier_tier: Tier| {
            for (tier, is_old) in tiers.iter_mut().zip(are_among(old, today)) {
                if is_old {
                    *tier = earlier_tier.min(*tier);
                }
            }
        };
        for (accepted_under, readings) in &self.accepted {
            promote(readings, if accepted_under == version { Tier::Accepted } else { Tier::Known });
        }
        promote(&self.at_base, Tier::Known);
        tiers
    }
}

/// Looks up the tier of a row while it is graded. Readings that cannot be told apart share the earliest of their tiers.
#[derive(Default)]
pub struct ReadingTiers(HashMap<ReadingTexts, Tier>);

impl ReadingTiers {
    /// `tiers` has the tier of each of `readings`.
    pub fn new(readings: Vec<ReadingIdentity>, tiers: &[Tier]) -> Self {
        let mut by_texts = HashMap::new();
        for (reading, &tier) in readings.into_iter().zip(tiers) {
            let earliest = by_texts.entry(reading.texts).or_insert(tier);
            *earliest = tier.min(*earliest);
        }
        Self(by_texts)
    }

    pub fn of_row(&self, writer: &LineWriter, batch: &Batch, row: usize) -> Tier {
        self.0.get(&ReadingTexts::of_row(writer, batch, row)).copied().unwrap_or(Tier::New)
    }
}
