//! Which old line is which new one.

use crate::snapshot::Line;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash};

/// For each new line, the old one that it is. Equal readings pair off one for one, the likest first.
pub(super) fn pair(old: &[Line], new: &[Line]) -> Vec<Option<usize>> {
    let mut pairing = Pairing::new(old, new);
    pairing.by(|line| Some((line.set(), line.reading(), line.values())));
    pairing
        .by(|line| Some((line.set(), line.reading(), line.seen().collect::<Vec<_>>(), line.is_disputed())));
    pairing.by(|line| Some((line.set(), line.id(), line.content(), line.times(), line.is_disputed())));
    pairing.by(|line| Some((line.set(), line.id(), line.content())));
    pairing.by(|line| Some((line.reading(), line.values())));
    pairing.by(|line| Some((line.id(), line.content(), line.times(), line.is_disputed())));
    pairing.by(|line| Some((line.id(), line.content())));
    pairing.by(|line| Some((line.set(), line.id()?)));
    pairing.by(Line::id);
    pairing.partners
}

/// The same for two readings of the same files, whose configs may spell the inputs otherwise.
pub(super) fn pair_by_place(old: &[Line], new: &[Line]) -> Vec<Option<usize>> {
    let mut pairing = Pairing::new(old, new);
    pairing.by(|line| Some((line.set(), line.number())));
    pairing.partners
}

struct Pairing<'a> {
    old: &'a [Line],
    new: &'a [Line],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn new(old: &'a [Line], new: &'a [Line]) -> Self {
        Self { old, new, partners: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    /// Pairs the lines that are still single and have the same key, in their order.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&'a Line) -> Option<K>) {
        if !self.is_taken.contains(&false) || !self.partners.contains(&None) {
            return;
        }
        // Only hashes are kept, each with a chain through `next`: keys would take more memory than the lines.
        let mut first: FxHashMap<u64, Option<usize>> = FxHashMap::default();
        let mut next = vec![None; self.old.len()];
        for (index, line) in self.old.iter().enumerate().rev() {
            if !self.is_taken[index]
                && let Some(key) = key(line)
            {
                next[index] = first.insert(FxBuildHasher.hash_one(key), Some(index)).flatten();
            }
        }
        for (partner, line) in self.partners.iter_mut().zip(self.new).filter(|(partner, _)| partner.is_none())
        {
            let Some(own) = key(line) else { continue };
            let Some(head) = first.get_mut(&FxBuildHasher.hash_one(&own)) else { continue };
            let mut chain = std::iter::successors(*head, |index| next[*index]);
            *partner =
                chain.find(|index| !self.is_taken[*index] && key(&self.old[*index]).as_ref() == Some(&own));
            let Some(index) = *partner else { continue };
            self.is_taken[index] = true;
            if *head == Some(index) {
                *head = next[index];
            }
        }
    }
}
