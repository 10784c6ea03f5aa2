//! Works out which old line and which new line are the same reading.

use crate::snapshot::Line;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash};

/// For each new line, the index of the old line that is the same reading, if there is one.
///
/// An old line is used only once. Each pass asks for less than the one before, so the most alike lines pair off first.
pub(crate) fn pair(old: &[Line], new: &[Line]) -> Vec<Option<usize>> {
    let mut pairing = Pairing::new(old, new);

    // The same reading, in the same set.
    pairing.pair_by(|line| Some((line.set(), line.reading(), line.values())));
    pairing.pair_by(|line| {
        Some((line.set(), line.reading(), line.values_seen().collect::<Vec<_>>(), line.is_disputed()))
    });
    pairing.pair_by(|line| Some((line.set(), line.id(), line.content(), line.times(), line.is_disputed())));
    pairing.pair_by(|line| Some((line.set(), line.id(), line.content())));

    // The same reading, moved to another set.
    pairing.pair_by(|line| Some((line.reading(), line.values())));
    pairing.pair_by(|line| Some((line.id(), line.content(), line.times(), line.is_disputed())));
    pairing.pair_by(|line| Some((line.id(), line.content())));

    // An edited reading, which only its id identifies.
    pairing.pair_by(|line| Some((line.set(), line.id()?)));
    pairing.pair_by(Line::id);

    pairing.partners
}

/// Like [`pair`], for lines that were made from the same files under two configs, which may write inputs differently.
pub(crate) fn pair_by_line_number(old: &[Line], new: &[Line]) -> Vec<Option<usize>> {
    let mut pairing = Pairing::new(old, new);
    pairing.pair_by(|line| Some((line.set(), line.line_number())));
    pairing.partners
}

struct Pairing<'a> {
    old: &'a [Line],
    new: &'a [Line],
    /// For each new line, the index of its old line.
    partners: Vec<Option<usize>>,
    /// For each old line, whether it has been paired.
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn new(old: &'a [Line], new: &'a [Line]) -> Self {
        Self { old, new, partners: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    /// Pairs the lines that are still unpaired and have equal keys, in their order. A line with no key is passed over.
    fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(&'a Line) -> Option<K>) {
        if !self.is_taken.contains(&false) || !self.partners.contains(&None) {
            return;
        }
        // The old lines with one hash form a linked list. Only the hashes are stored, since the keys would take more
        // memory than the lines do. The keys are still compared in full, so a collision changes nothing.
        let mut first_with_hash: FxHashMap<u64, Option<usize>> = FxHashMap::default();
        let mut next_with_hash = vec![None; self.old.len()];
        for (index, line) in self.old.iter().enumerate().rev() {
            if !self.is_taken[index]
                && let Some(key) = key_of(line)
            {
                next_with_hash[index] =
                    first_with_hash.insert(FxBuildHasher.hash_one(key), Some(index)).flatten();
            }
        }

        for (partner, line) in self.partners.iter_mut().zip(self.new) {
            if partner.is_some() {
                continue;
            }
            let Some(key) = key_of(line) else { continue };
            let Some(first) = first_with_hash.get_mut(&FxBuildHasher.hash_one(&key)) else { continue };
            let is_match =
                |index: &usize| !self.is_taken[*index] && key_of(&self.old[*index]).as_ref() == Some(&key);
            let mut candidates = std::iter::successors(*first, |index| next_with_hash[*index]);
            let Some(index) = candidates.find(is_match) else { continue };
            *partner = Some(index);
            self.is_taken[index] = true;
            if *first == Some(index) {
                *first = next_with_hash[index];
            }
        }
    }
}
