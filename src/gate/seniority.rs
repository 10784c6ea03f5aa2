//! Which readings came first, so that a new one cannot change the values that an accepted one is graded under.

use std::collections::HashMap;
use std::sync::Arc;

use crate::snapshot::{Line, LineWriter};
use engine::columns::Batch;
use engine::unknowns::Tier;

/// A reading, as a snapshot line gives it.
#[derive(Clone)]
pub struct Identity {
    set: Arc<str>,
    /// Its id, inputs, look backs and tally.
    reading: String,
    /// Its inputs and values seen.
    content: String,
}

/// What two readings must share to be taken for one, from the surest to the least sure.
const LIKENESSES: [fn(&Identity) -> [&str; 3]; 4] = [
    |own| [&own.content, &own.reading, &own.set],
    |own| [&own.content, &own.reading, ""],
    |own| [&own.content, "", &own.set],
    |own| [&own.content, "", ""],
];

impl Identity {
    pub fn of_line(line: &Line) -> Self {
        Self { set: line.set_lines.set.clone(), reading: line.reading().to_owned(), content: line.content() }
    }

    pub fn of_row(set: &str, writer: &LineWriter, batch: &Batch, row: usize) -> Self {
        Self { set: set.into(), reading: writer.reading(batch, row), content: writer.content(batch, row) }
    }
}

#[derive(Default)]
pub struct Seniority {
    /// By version.
    pub accepted: HashMap<String, Vec<Identity>>,
    pub at_base: Vec<Identity>,
}

/// Which of today's readings are among the old ones. Each old one answers for only one, so a repeat is new.
fn among(old: &[Identity], today: &[Identity]) -> Vec<bool> {
    let (mut unclaimed, mut is_old): (Vec<&Identity>, _) = (old.iter().collect(), vec![false; today.len()]);
    for likeness in LIKENESSES {
        let mut waiting: HashMap<[&str; 3], Vec<&Identity>> = HashMap::new();
        for own in unclaimed {
            waiting.entry(likeness(own)).or_default().push(own);
        }
        for (own, is_old) in today.iter().zip(&mut is_old).filter(|(_, is_old)| !**is_old) {
            *is_old = waiting.get_mut(&likeness(own)).and_then(Vec::pop).is_some();
        }
        unclaimed = waiting.into_values().flatten().collect();
    }
    is_old
}

impl Seniority {
    /// The tier of each of today's readings.
    pub fn tiers(&self, version: &str, today: &[Identity]) -> Vec<Tier> {
        let mut tiers = vec![Tier::New; today.len()];
        let tier_under = |name: &str| if name == version { Tier::Accepted } else { Tier::Known };
        let snapshots = self.accepted.iter().map(|(name, old)| (tier_under(name), old));
        for (tier, old) in snapshots.chain([(Tier::Known, &self.at_base)]) {
            for (own, is_old) in tiers.iter_mut().zip(among(old, today)) {
                if is_old {
                    *own = tier.min(*own);
                }
            }
        }
        tiers
    }
}

/// The tier that each reading is graded by. Those that cannot be told apart share the earliest.
#[derive(Default)]
pub struct Tiers(HashMap<(String, String), Tier>);

impl Tiers {
    pub fn new(readings: Vec<Identity>, tiers: &[Tier]) -> Self {
        let mut all = HashMap::new();
        for (own, tier) in readings.into_iter().zip(tiers) {
            let known = all.entry((own.reading, own.content)).or_insert(*tier);
            *known = (*known).min(*tier);
        }
        Self(all)
    }

    pub fn of(&self, writer: &LineWriter, batch: &Batch, row: usize) -> Tier {
        self.0.get(&(writer.reading(batch, row), writer.content(batch, row))).copied().unwrap_or(Tier::New)
    }
}
