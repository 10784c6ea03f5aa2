//! Which readings came first, so that a new one cannot change the values that an accepted one is graded under.

use std::collections::HashMap;

use super::clues::Tier;

/// How many readings have each content, as snapshot lines give it.
pub(crate) type Contents = HashMap<String, u64>;

#[derive(Clone, Default)]
pub(crate) struct Seniority {
    /// By version.
    pub accepted: HashMap<String, Contents>,
    pub known: Contents,
}

fn take_one(contents: Option<&mut Contents>, content: &str) -> bool {
    let Some(left @ 1..) = contents.and_then(|contents| contents.get_mut(content)) else { return false };
    *left -= 1;
    true
}

impl Seniority {
    /// The tier of the first reading with this content.
    pub fn tier(&self, version: &str, content: &str) -> Tier {
        if self.accepted.get(version).is_some_and(|accepted| accepted.contains_key(content)) {
            Tier::Accepted
        } else if self.known.contains_key(content) {
            Tier::Known
        } else {
            Tier::New
        }
    }

    /// The tier of the next one, since a repeat of an accepted reading is new.
    pub fn take(&mut self, version: &str, content: &str) -> Tier {
        match (take_one(self.accepted.get_mut(version), content), take_one(Some(&mut self.known), content)) {
            (true, _) => Tier::Accepted,
            (false, true) => Tier::Known,
            (false, false) => Tier::New,
        }
    }
}
